//! Alpha-beta search with null windows, a transposition table and threads.

mod engine;
mod knowledge;
mod lookahead;
mod shallow;
mod table;
mod targets;
mod team;
mod worker;

use std::fmt;

use spielbaum_core::ability::Pace;
use spielbaum_core::{Budget, Game, Meter, Precision, Score, ScoreRange, Value};

use crate::{Checkpoint, Error, Solution, Solver};
use engine::Engine;
use lookahead::Lookahead;
use targets::{Targets, sign_target};

const NAME: &str = "alpha-beta";

/// The bound of `range` that answers whether the score reaches `target`, if one does.
#[inline(always)]
fn decide(range: ScoreRange, target: Score) -> Option<Score> {
    if range.lower() >= target {
        Some(range.lower())
    } else if range.upper() < target {
        Some(range.upper())
    } else {
        None
    }
}

/// Alpha-beta search: the solver to try first on a game without cycles.
///
/// It narrows the score with null-window probes, each of which asks whether the mover gets at
/// least some target. A transposition table with exact keys carries results from probe to probe
/// and from call to call. It uses the abilities `Key`, `Symmetry`, `Order`, `Bounds`, `Dominance`
/// and `Pace` where the game has them, and as many threads as the budget gives.
///
/// In a game that does not promise to be [acyclic](spielbaum_core::Properties::acyclic) it
/// watches for a repeated position, and returns [`Error::Cycle`] if it meets one.
///
/// The value never depends on the number of threads. With more than one, the node count and the
/// choice among equally good moves may vary from run to run.
pub struct AlphaBeta<'g, G: Game> {
    engine: Engine<'g, G>,
}

impl<'g, G: Game> AlphaBeta<'g, G> {
    /// A solver for `game`. Its table starts small and grows with the search, up to 1 GiB or half
    /// the memory of the budget.
    pub fn new(game: &'g G) -> Self {
        Self { engine: Engine::new(game) }
    }

    /// Fixes the size of the transposition table, and empties it. It has at least one bucket, and
    /// for short keys the size is rounded down to a power of two.
    #[must_use]
    pub fn with_table_size(mut self, bytes: u64) -> Self {
        self.engine.table_size = Some(bytes);
        self.engine.clear();
        self
    }

    fn solve_with(
        &mut self,
        targets: Targets,
        position: &G::Position,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Solution<G::Move>, Error> {
        let game = self.engine.game;
        let meter = budget.start();
        let mover = game.mover(position);
        if let Some(ending) = game.ending(position) {
            let value = Value::new(mover, ScoreRange::exact(ending.score(mover)));
            return Ok(Solution::new(value, meter.cost()).with_plies(Some(0)));
        }
        let knowledge = self.engine.knowledge(precision);
        let start = knowledge.range(position, 1);
        let (mut range, mut best, mut limit) = (start, None, None);
        loop {
            if !game.properties().has_draws() {
                range = without_zero(range);
            }
            let target = match precision {
                Precision::Outcome if range.outcome().is_none() => sign_target(range),
                Precision::Score | Precision::Distance if range.score().is_none() => {
                    targets.next(start, range)
                }
                // The value is known, but no probe has shown a move that secures it.
                Precision::Outcome if best.is_none() && range.upper() < 0 => {
                    range = ScoreRange::new(-knowledge.mode.max_score, range.upper());
                    range.lower()
                }
                _ if best.is_none() => range.lower(),
                _ => break,
            };
            meter.phase(format!("searching for a score of {target} or more"), None);
            match self.engine.probe(knowledge, position, target, &meter) {
                Ok(verdict) if verdict.score >= target => {
                    range = range.intersect(ScoreRange::at_least(verdict.score));
                    best = verdict.best;
                }
                Ok(verdict) => range = range.intersect(ScoreRange::at_most(verdict.score)),
                Err(Error::Limit(reached)) => {
                    limit = Some(reached);
                    break;
                }
                Err(error) => return Err(error),
            }
            if range.lower() > range.upper() {
                let fault =
                    format!("its properties or abilities contradict its rules at {position:?}");
                return Err(Error::Rules(fault));
            }
        }
        let range = knowledge.mode.outward(range).intersect(game.properties().scores());
        let score = range.score().filter(|&score| score != 0);
        let plies = game.pace().zip(score).map(|(pace, score)| pace.plies(position, score));
        let solution = Solution::new(Value::new(mover, range), meter.cost());
        Ok(solution.with_best(best).with_plies(plies).with_limit(limit))
    }
}

fn without_zero(range: ScoreRange) -> ScoreRange {
    let lower = if range.lower() == 0 { 1 } else { range.lower() };
    ScoreRange::new(lower, if range.upper() == 0 { -1 } else { range.upper() })
}

impl<G: Game> Solver<G> for AlphaBeta<'_, G> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn game(&self) -> &G {
        self.engine.game
    }

    fn solve(
        &mut self,
        position: &G::Position,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Solution<G::Move>, Error> {
        let game = self.engine.game;
        let targets = if game.pace().is_some() {
            Targets::Deepening
        } else if precision == Precision::Outcome || game.ending(position).is_some() {
            Targets::Galloping
        } else {
            Lookahead::new(game).guess(position).map_or(Targets::Galloping, Targets::Around)
        };
        self.solve_with(targets, position, precision, budget)
    }

    fn move_reaching(
        &mut self,
        position: &G::Position,
        target: Score,
        meter: &Meter,
    ) -> Result<Option<G::Move>, Error> {
        if self.engine.game.ending(position).is_some() {
            return Ok(None);
        }
        let precision = if matches!(target, 0 | 1) { Precision::Outcome } else { Precision::Score };
        let knowledge = self.engine.knowledge(precision);
        let target = target.clamp(-knowledge.mode.max_score, knowledge.mode.max_score + 1);
        Ok(self.engine.probe(knowledge, position, target, meter)?.best)
    }

    fn clear(&mut self) {
        self.engine.clear();
    }

    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        self.engine.checkpoint()
    }

    fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.engine.resume(checkpoint)
    }
}

impl<G: Game> fmt::Debug for AlphaBeta<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AlphaBeta")
            .field("table_size", &self.engine.table_size)
            .finish_non_exhaustive()
    }
}

/// MTD(f): the probes of [`AlphaBeta`], started at a guess and moved one bound at a time.
///
/// It is the quicker of the two when the guess is close to the score.
pub struct Mtdf<'g, G: Game> {
    search: AlphaBeta<'g, G>,
    guess: Score,
}

impl<'g, G: Game> Mtdf<'g, G> {
    /// A solver for `game` that guesses a draw.
    pub fn new(game: &'g G) -> Self {
        Self { search: AlphaBeta::new(game), guess: 0 }
    }

    /// Sets the score that the first probe tests.
    #[must_use]
    pub fn with_guess(self, guess: Score) -> Self {
        Self { guess, ..self }
    }

    /// See [`AlphaBeta::with_table_size`].
    #[must_use]
    pub fn with_table_size(self, bytes: u64) -> Self {
        Self { search: self.search.with_table_size(bytes), ..self }
    }
}

impl<G: Game> Solver<G> for Mtdf<'_, G> {
    fn name(&self) -> &'static str {
        "mtdf"
    }

    fn game(&self) -> &G {
        self.search.game()
    }

    fn solve(
        &mut self,
        position: &G::Position,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Solution<G::Move>, Error> {
        let solved =
            self.search.solve_with(Targets::Stepping(self.guess), position, precision, budget);
        solved.map_err(|error| match error {
            Error::Cycle { position, .. } => Error::Cycle { solver: self.name(), position },
            other => other,
        })
    }

    fn move_reaching(
        &mut self,
        position: &G::Position,
        target: Score,
        meter: &Meter,
    ) -> Result<Option<G::Move>, Error> {
        self.search.move_reaching(position, target, meter)
    }

    fn clear(&mut self) {
        self.search.clear();
    }

    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        self.search.checkpoint()
    }

    fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        self.search.resume(checkpoint)
    }
}

impl<G: Game> fmt::Debug for Mtdf<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mtdf").field("search", &self.search).field("guess", &self.guess).finish()
    }
}
