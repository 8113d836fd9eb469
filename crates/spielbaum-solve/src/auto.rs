//! The solver that chooses a solver.

use std::fmt;

use spielbaum_core::{Budget, Game, Limit, Meter, Precision, Score};

use crate::{Checkpoint, Error, Method, ProofNumber, Solution, Solver, ThreatSearch};

/// The search over threats gets one part in this many of the memory.
const THREAT_SHARE: u64 = 16;
/// What it gets if memory has no limit.
const THREAT_BYTES: u64 = 256 << 20;

/// The nodes spent on looking for a short proof in a game that is too large for a table.
const GLANCE_NODES: u64 = 10_000;

/// Solves any game, with the [method that suits it](Method::for_game).
///
/// | When | Then |
/// |---|---|
/// | an acyclic game offers `Threats` | [`ThreatSearch`] has the first try |
/// | a search meets a cycle | [`Retrograde`](crate::Retrograde) takes over for good |
/// | a table does not fit in memory | [`ProofNumber`] looks for a short proof, for 10,000 nodes |
///
/// [`name`](Solver::name) gives the solver that answered last. To play out a win in a game with
/// cycles, ask for [`Precision::Distance`]: a move that only keeps the win may go in a circle.
pub struct Auto<'g, G: Game> {
    game: &'g G,
    table_size: Option<u64>,
    method: Method,
    solver: Box<dyn Solver<G> + Send + 'g>,
    met_cycle: bool,
    threats: Option<ThreatSearch<'g, G>>,
    glance: ProofNumber<'g, G>,
    name: &'static str,
}

/// A question to put to one solver after another. It books what each of them spends.
type Work<'w, G, T> = &'w mut dyn FnMut(&mut dyn Solver<G>, &Meter) -> Result<T, Error>;

impl<'g, G: Game> Auto<'g, G> {
    /// A solver for `game`.
    pub fn new(game: &'g G) -> Self {
        Self::sized(game, None)
    }

    /// Fixes the bytes of the transposition table, for the solvers that have one.
    #[must_use]
    pub fn with_table_size(self, bytes: u64) -> Self {
        Self::sized(self.game, Some(bytes))
    }

    fn sized(game: &'g G, table_size: Option<u64>) -> Self {
        let method = Method::for_game(game, Precision::Outcome);
        let (solver, name) = (method.solver(game, table_size), method.name());
        let glance = ProofNumber::new(game);
        Self { game, table_size, method, solver, met_cycle: false, threats: None, glance, name }
    }

    /// The answer of the search over threats, if that is worth a try and has one.
    fn attack<T>(
        &mut self,
        precision: Precision,
        meter: &Meter,
        work: impl FnOnce(&mut ThreatSearch<'g, G>) -> Result<T, Error>,
    ) -> Option<Result<T, Error>> {
        let (game, properties) = (self.game, self.game.properties());
        let is_promising = game.threats().is_some()
            && properties.is_acyclic()
            && (precision == Precision::Outcome || !properties.has_scores())
            && matches!(Method::for_game(game, precision), Method::AlphaBeta | Method::Dfpn);
        if !is_promising {
            return None;
        }
        let share = meter.budget().memory().map_or(THREAT_BYTES, |bytes| bytes / THREAT_SHARE);
        let bytes = self.table_size.map_or(share, |bytes| bytes.min(share));
        let search =
            self.threats.get_or_insert_with(|| ThreatSearch::new(game).with_table_size(bytes));
        self.name = search.name();
        Some(work(search)).filter(|answer| !matches!(answer, Err(Error::Unsupported { .. })))
    }

    fn switch_to(&mut self, method: Method) -> &mut (dyn Solver<G> + 'g) {
        if method != self.method {
            (self.method, self.solver) = (method, method.solver(self.game, self.table_size));
        }
        self.name = method.name();
        &mut *self.solver
    }

    /// Runs `work` on the solver for `precision`, and on another if that cannot cope.
    fn run<T>(
        &mut self,
        precision: Precision,
        meter: &Meter,
        work: Work<'_, G, T>,
        limit_of: fn(&T) -> Option<Limit>,
    ) -> Result<T, Error> {
        let _threats = meter.reserve(self.threats.as_ref().map_or(0, ThreatSearch::memory));
        let method = Method::for_game(self.game, precision);
        if method != Method::Retrograde && !self.met_cycle {
            match work(self.switch_to(method), meter) {
                Err(Error::Cycle { .. }) => self.met_cycle = true,
                result => return result,
            }
        }
        let result = work(self.switch_to(Method::Retrograde), meter);
        let limit = match &result {
            Ok(answer) => limit_of(answer),
            Err(Error::Limit(limit)) => Some(*limit),
            Err(_) => None,
        };
        if !matches!(limit, Some(Limit::Memory { .. })) {
            return result;
        }

        let left = meter.remaining();
        let nodes = left.nodes().map_or(GLANCE_NODES, |nodes| nodes.min(GLANCE_NODES));
        let brief = left.with_nodes(nodes).start();
        let glanced = work(&mut self.glance, &brief);
        meter.absorb(brief.cost());
        if glanced.as_ref().is_ok_and(|answer| limit_of(answer).is_none()) {
            self.name = self.glance.name();
            return glanced;
        }
        self.glance.clear();
        result
    }
}

impl<G: Game> Solver<G> for Auto<'_, G> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn game(&self) -> &G {
        self.game
    }

    fn solve(
        &mut self,
        position: &G::Position,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Solution<G::Move>, Error> {
        let meter = &budget.start();
        let attack = |search: &mut ThreatSearch<G>| search.solve_within(position, precision, meter);
        if let Some(answer) = self.attack(precision, meter, attack) {
            return answer;
        }
        let work: Work<G, _> = &mut |solver, meter| {
            let solution = solver.solve(position, precision, &meter.remaining());
            solution.inspect(|solution| meter.absorb(solution.cost()))
        };
        let found = self.run(precision, meter, work, Solution::limit)?;
        let solution = Solution::new(found.value(), meter.cost()).with_best(found.best());
        Ok(solution.with_plies(found.plies()).with_limit(found.limit()))
    }

    fn move_reaching(
        &mut self,
        position: &G::Position,
        target: Score,
        meter: &Meter,
    ) -> Result<Option<G::Move>, Error> {
        let precision = if matches!(target, 0 | 1) { Precision::Outcome } else { Precision::Score };
        let work: Work<G, _> = &mut |solver, meter| solver.move_reaching(position, target, meter);
        let attacked = self.attack(precision, meter, |search| work(search, meter));
        attacked.unwrap_or_else(|| self.run(precision, meter, work, |_| None))
    }

    fn clear(&mut self) {
        self.solver.clear();
        self.glance.clear();
        self.threats = None;
    }

    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        self.solver.checkpoint()
    }

    fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.solver.resume(checkpoint)
    }
}

impl<G: Game> fmt::Debug for Auto<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auto").field("method", &self.method).finish_non_exhaustive()
    }
}

/// A solver can move to another thread, whatever its game.
const fn _is_send<G: Game>() {
    const fn check<T: Send>() {}
    check::<Auto<'_, G>>();
}
