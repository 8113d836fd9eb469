//! The perfect opponent.

use std::path::Path;
use std::time::Duration;

use spielbaum::ability::Ability;
use spielbaum::any::{Answer, AnyCertificate, AnyGame, AnyPosition, AnySolver};
use spielbaum::solve::Method;
use spielbaum::{Budget, Outcome, Precision};

use crate::frame::Failure;
use crate::games::words;

/// How long it tries for what only makes play more elegant: a table, or the quickest win.
const POLISH: Duration = Duration::from_secs(1);
const POLISH_MEMORY: u64 = 256 << 20;

pub(super) struct Engine<'g> {
    game: &'g AnyGame,
    solver: AnySolver<'g>,
    precision: Precision,
    /// The limits for each question.
    budget: Budget,
    book: Option<AnyCertificate<'g>>,
}

impl<'g> Engine<'g> {
    pub(super) fn new(
        game: &'g AnyGame,
        table: Option<&Path>,
        book: Option<AnyCertificate<'g>>,
        from: &AnyPosition,
        budget: Budget,
    ) -> Result<Self, Failure> {
        let properties = game.properties();
        let may_tabulate = !game.offers(Ability::Theory) && !properties.has_history();
        let (solver, precision) = if let Some(folder) = table {
            (game.open_table(folder)?.into_solver(), Precision::Distance)
        } else if may_tabulate && words::is_tabular(game) {
            (game.solver(Method::Auto, None), Precision::Distance)
        } else if let Some(solver) =
            may_tabulate.then(|| quick_table(game, from, &budget)).flatten()
        {
            (solver, Precision::Distance)
        } else {
            let precision =
                if words::is_scored(game) { Precision::Distance } else { Precision::Outcome };
            (game.solver(Method::Auto, None), precision)
        };
        Ok(Self { game, solver, precision, budget, book })
    }

    /// Whether it plays from a certificate, and so should not search unless it is asked to.
    pub(super) fn has_book(&self) -> bool {
        self.book.is_some()
    }

    /// The value of `position`, and a best move.
    pub(super) fn solve(&mut self, position: &AnyPosition) -> Result<Answer, Failure> {
        let answer = self.solver.solve(position, self.precision, &self.budget)?;
        answer.limit.map_or(Ok(()), Err)?;
        if self.precision == Precision::Outcome
            && self.game.offers(Ability::Pace)
            && answer.value.outcome() != Some(Outcome::Draw)
        {
            let brief = self.budget.clone().with_time(POLISH);
            let timed = self.solver.solve(position, Precision::Distance, &brief)?;
            return Ok(if timed.limit.is_none() { timed } else { answer });
        }
        Ok(answer)
    }

    /// Every move with its value, the best first.
    pub(super) fn moves(&mut self, position: &AnyPosition) -> Result<Vec<Answer>, Failure> {
        let mut moves = self.solver.solve_moves(position, self.precision, &self.budget)?;
        moves.sort_by_key(|answer| std::cmp::Reverse(words::merit(answer)));
        Ok(moves)
    }

    /// The move to play in an unfinished position.
    pub(super) fn choose(&mut self, position: &AnyPosition) -> Result<String, Failure> {
        if let Some(name) = self.book.as_ref().and_then(|book| book.best_move(position)) {
            return Ok(name);
        }
        let best = self.solve(position)?.best;
        best.ok_or_else(|| Failure::limit(format!("{} found no move", self.solver.name())))
    }
}

/// A solver with a table of all that follows `from`, if that is quickly made. It knows distances,
/// which a search for the outcome does not.
fn quick_table<'g>(
    game: &'g AnyGame,
    from: &AnyPosition,
    budget: &Budget,
) -> Option<AnySolver<'g>> {
    let memory = budget.memory().map_or(POLISH_MEMORY, |bytes| bytes.min(POLISH_MEMORY));
    let brief = budget.clone().with_time(POLISH).with_memory(memory);
    let mut solver = game.solver(Method::Retrograde, None);
    let answer = solver.solve(from, Precision::Distance, &brief).ok()?;
    answer.limit.is_none().then_some(solver)
}
