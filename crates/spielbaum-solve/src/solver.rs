//! The interface that all solvers share.

use spielbaum_core::{
    Budget, Cost, Game, Limit, Meter, Outcome, Precision, Score, ScoreRange, Value,
};

use crate::{Checkpoint, Error};

/// A way to find the value of positions of one game.
///
/// A solver borrows its game, and may keep what it learns from one call for the next. The trait
/// can be used as `dyn Solver<G>`.
pub trait Solver<G: Game> {
    /// The solver's name in lower case, as in `alpha-beta`.
    fn name(&self) -> &'static str;

    /// The game that it solves.
    fn game(&self) -> &G;

    /// Finds the value of `position` for its mover, and a move that keeps it.
    ///
    /// A solver that knows no distances treats [`Precision::Distance`] as [`Precision::Score`].
    /// If the budget runs out, the solution holds the bounds proved so far and says which
    /// [limit](Solution::limit) it was.
    ///
    /// # Errors
    /// The solver does not apply to the game, or the game breaks its contract.
    fn solve(
        &mut self,
        position: &G::Position,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Solution<G::Move>, Error>;

    /// A move that gets the mover of `position` a score of at least `target`, if there is one.
    ///
    /// For a search this is less work than the value. It spends from a running budget, so that
    /// many calls can share one.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), and [`Error::Limit`] if the budget runs out.
    fn move_reaching(
        &mut self,
        position: &G::Position,
        target: Score,
        meter: &Meter,
    ) -> Result<Option<G::Move>, Error> {
        let solution = self.solve(position, Precision::Distance, &meter.remaining())?;
        meter.absorb(solution.cost);
        let scores = solution.value.scores();
        match solution.limit {
            Some(limit) => Err(limit.into()),
            None if scores.lower() >= target => Ok(solution.best),
            None if scores.upper() < target => Ok(None),
            None => Err(Error::Unsupported {
                solver: self.name(),
                reason: "it found only a bound".into(),
            }),
        }
    }

    /// Forgets what earlier calls have learnt.
    fn clear(&mut self) {}

    /// The costly results of the calls so far, finished or not, to [resume](Self::resume) from.
    ///
    /// # Errors
    /// The solver keeps none, or the game has no [`Encoding`](spielbaum_core::ability::Encoding).
    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        Err(Error::Unsupported { solver: self.name(), reason: "it keeps no checkpoints".into() })
    }

    /// Takes over the results of a checkpoint, and trusts them.
    ///
    /// # Errors
    /// The solver keeps no checkpoints, or this one is of another solver or game.
    fn resume(&mut self, _checkpoint: &Checkpoint) -> Result<(), Error> {
        Err(Error::Unsupported { solver: self.name(), reason: "it keeps no checkpoints".into() })
    }

    /// Solves every legal move of `position`, within one budget for all of them.
    ///
    /// Each value is seen by the mover of `position`, each distance counts the move itself, and
    /// each best move is the best continuation.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), and [`Error::Limit`] if the moves are too many to list.
    fn solve_moves(
        &mut self,
        position: &G::Position,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Vec<SolvedMove<G::Move>>, Error> {
        let meter = budget.start();
        meter.admit(self.game(), position)?;
        let mover = self.game().mover(position);
        let moves = self.game().legal_moves(position);
        let solve = |mv| {
            let child = self.game().play(position, mv);
            let mut solution = self.solve(&child, precision, &meter.remaining())?;
            meter.absorb(solution.cost);
            solution.value = solution.value.seen_by(mover);
            solution.plies = solution.plies.map(|plies| plies + 1);
            Ok((mv, solution))
        };
        moves.into_iter().map(solve).collect()
    }
}

type SolvedMove<M> = (M, Solution<M>);

/// What a [`Solver`] proved about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Solution<M> {
    value: Value,
    best: Option<M>,
    plies: Option<u32>,
    limit: Option<Limit>,
    cost: Cost,
}

impl<M: Copy> Solution<M> {
    /// A solution with only a value. This and the `with_` methods are for writing a solver.
    pub fn new(value: Value, cost: Cost) -> Self {
        Self { value, best: None, plies: None, limit: None, cost }
    }

    /// The solution of `position` if the game has ended there.
    pub(crate) fn of_ending<G: Game<Move = M>>(
        game: &G,
        position: &G::Position,
        meter: &Meter,
    ) -> Option<Self> {
        let mover = game.mover(position);
        let value = Value::new(mover, ScoreRange::exact(game.ending(position)?.score(mover)));
        Some(Self::new(value, meter.cost()).with_plies(Some(0)))
    }

    /// Sets the [best move](Self::best).
    #[must_use]
    pub fn with_best(self, best: Option<M>) -> Self {
        Self { best, ..self }
    }

    /// Sets the [distance](Self::plies).
    #[must_use]
    pub fn with_plies(self, plies: Option<u32>) -> Self {
        Self { plies, ..self }
    }

    /// Sets the [limit](Self::limit) that ran out.
    #[must_use]
    pub fn with_limit(self, limit: Option<Limit>) -> Self {
        Self { limit, ..self }
    }

    /// What is proved, for the player to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// The outcome for the player to move, if it is proved.
    pub fn outcome(&self) -> Option<Outcome> {
        self.value.outcome()
    }

    /// The exact score of the player to move, if it is proved.
    pub fn score(&self) -> Option<Score> {
        self.value.score()
    }

    /// A move that secures the lower bound of the value. A finished solution has one unless the
    /// game has ended.
    pub fn best(&self) -> Option<M> {
        self.best
    }

    /// The plies to the end under best play, where the solver knows them.
    pub fn plies(&self) -> Option<u32> {
        self.plies
    }

    /// The limit that stopped the solver, or `None` if it finished.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// What the call spent.
    pub fn cost(&self) -> Cost {
        self.cost
    }
}
