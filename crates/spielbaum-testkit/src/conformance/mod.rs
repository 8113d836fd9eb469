//! Testing a game against the contracts of [`Game`] and its abilities.

/// Ends a check with a message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

mod analysis;
mod examiner;
mod fault;
mod finding;
mod forms;
mod impartial;
mod index;
mod positional;
mod process;
mod refutation;
mod repetition;
mod rules;
mod selection;
mod shorten;
mod slot_moves;
mod survey;
mod symmetry;
mod values;

use std::fmt;

use foldhash::HashSet;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spielbaum_core::Game;

use examiner::{Depth, Examiner};
pub use fault::{Fault, Report, Subject};
use finding::{Finding, Trail};
pub use process::{ProcessConformance, assert_process_conforms};

/// Runs the [`Conformance`] suite with its defaults.
///
/// # Panics
/// The game has a [`Fault`], which the message describes.
#[track_caller]
pub fn assert_conforms(game: &impl Game) -> Report {
    Conformance::new(game).assert()
}

/// Tests that a game keeps the contract of [`Game`], its promises, and the contract of every
/// ability that it offers.
///
/// The suite looks at the positions nearest to the start and at those of random playouts. Abilities
/// that claim something about values are compared with a plain search, near the start and near the
/// end of each playout. Where that search cannot finish, as in a large game with cycles, the bounds
/// that it proves are used. A panic in the game counts as a fault. Runs repeat exactly.
///
/// A wrong key, bound or dominance rule gives a wrong answer even if it errs in few positions. So
/// in a game that is too large to test whole, the suite then tries to refute them. It solves the
/// ends of some hundred more playouts by alpha-beta. It also looks for different positions with
/// one key, and plays each such pair on side by side until their values can be compared.
///
/// | Subject | What is tested |
/// |---|---|
/// | rules | there is a move or an ending; moves are distinct and repeat; equal positions behave alike |
/// | properties | no cycle, no draw and no score beyond what was promised |
/// | notation, encoding | what is written reads back; damaged bytes cause no panic |
/// | symmetry, stealing | the maps take moves to moves and endings to endings |
/// | key, bounds, dominance, pace, theory | they agree with the plain values |
/// | order, threats | they work in every position, and name legal moves |
/// | index, unmoves | slots lead back to their positions; tiers are never re-entered; un-moves are the moves reversed |
/// | sums, conflicts | normal play; nimbers add up; conflicts predict the next moves |
///
/// It samples, so it can miss a fault unless the [`Report`] says that it was exhaustive. The smaller
/// the board, the less it misses, so also test a game on a board that is smaller than the one to
/// be solved. The defaults play about two million moves.
pub struct Conformance<'g, G: Game> {
    game: &'g G,
    starts: Vec<G::Position>,
    playouts: usize,
    max_plies: usize,
    search_nodes: usize,
    seed: u64,
}

impl<'g, G: Game> Conformance<'g, G> {
    /// A suite of 16 playouts of at most 400 plies, with searches of 1,000 positions.
    pub fn new(game: &'g G) -> Self {
        let starts = vec![game.start()];
        Self { game, starts, playouts: 16, max_plies: 400, search_nodes: 1000, seed: 0 }
    }

    /// Starts from these positions instead of the game's start. Use it for endgames that random
    /// play would not reach. An empty list changes nothing.
    #[must_use]
    pub fn with_starts(self, starts: impl IntoIterator<Item = G::Position>) -> Self {
        let starts: Vec<_> = starts.into_iter().collect();
        if starts.is_empty() { self } else { Self { starts, ..self } }
    }

    /// Sets the number of playouts, which take the starts in turn.
    #[must_use]
    pub fn with_playouts(self, playouts: usize) -> Self {
        Self { playouts, ..self }
    }

    /// Cuts a playout off after this many plies.
    #[must_use]
    pub fn with_max_plies(self, max_plies: usize) -> Self {
        Self { max_plies, ..self }
    }

    /// Sets how many positions one plain search may hold. A game with no more than these is tested
    /// exhaustively. The time grows with this number times the playouts.
    #[must_use]
    pub fn with_search_nodes(self, search_nodes: usize) -> Self {
        Self { search_nodes, ..self }
    }

    /// Draws other playouts.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the suite.
    ///
    /// # Errors
    /// The first fault, with the shortest play that was found to show it.
    pub fn check(&self) -> Result<Report, Fault> {
        let mut examiner = Examiner::new(self.game, &self.starts, self.search_nodes);
        let finding = match self.run(&mut examiner) {
            Ok(true) => return Ok(examiner.report(true)),
            Ok(false) => match refutation::attempt(self.game, &self.starts, self.effort()) {
                Ok(values) => {
                    examiner.values += values;
                    return Ok(examiner.report(false));
                }
                Err(finding) => finding,
            },
            Err(finding) => finding,
        };
        let finding = examiner.shorten(finding);
        Err(examiner.describe(finding))
    }

    /// Runs the suite in a test.
    ///
    /// # Panics
    /// The game has a [`Fault`], which the message describes.
    #[track_caller]
    pub fn assert(&self) -> Report {
        match self.check() {
            Ok(report) => report,
            Err(fault) => panic!("{fault}"),
        }
    }

    fn effort(&self) -> refutation::Effort {
        let Self { playouts, max_plies, search_nodes, seed, .. } = *self;
        refutation::Effort { playouts, max_plies, search_nodes, seed }
    }

    /// Says whether every reachable position was examined.
    fn run(&self, examiner: &mut Examiner<'_, G>) -> Result<bool, Finding<G::Move>> {
        let mut open = Vec::new();
        for (start, position) in self.starts.iter().enumerate() {
            let survey = examiner.survey(position, Trail::new(start), Depth::Everything)?;
            examiner.compare_values(&survey)?;
            if !survey.is_complete() {
                open.push(start);
            }
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for &start in open.iter().cycle().take(self.playouts) {
            let (trail, line) = self.playout(examiner, start, &mut rng)?;
            search_the_end(examiner, &trail, &line)?;
        }
        Ok(open.is_empty())
    }

    fn playout(
        &self,
        examiner: &mut Examiner<'_, G>,
        start: usize,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<Playout<G>, Finding<G::Move>> {
        let (mut trail, mut line) = (Trail::new(start), Vec::new());
        let mut position = self.starts[start].clone();
        let mut visited = HashSet::default();
        loop {
            examiner.examine(&position, Depth::Everything).map_err(|flaw| flaw.after(&trail))?;
            if !visited.insert(position.clone()) {
                rules::cycle(self.game).map_err(|text| Finding::broken_promise(text, &trail))?;
            }
            line.push(position.clone());
            let moves = self.game.legal_moves(&position);
            if moves.is_empty() || line.len() > self.max_plies {
                return Ok((trail, line));
            }
            let mv = moves[rng.random_range(0..moves.len() as u64) as usize];
            position = self.game.play(&position, mv);
            trail.moves.push(mv);
        }
    }
}

/// The moves of a playout, and the positions before and after each.
type Playout<G> = (Trail<<G as Game>::Move>, Vec<<G as Game>::Position>);

/// Steps back from the end of a playout until a search no longer finishes, and compares values in
/// that search and in the one before.
fn search_the_end<G: Game>(
    examiner: &mut Examiner<'_, G>,
    trail: &Trail<G::Move>,
    line: &[G::Position],
) -> Result<(), Finding<G::Move>> {
    let mut last = None;
    for back in std::iter::successors(Some(2), |back| Some(back + 1 + back / 3)) {
        let ply = line.len().saturating_sub(back);
        let trail = Trail { start: trail.start, moves: trail.moves[..ply].to_vec() };
        let survey = examiner.survey(&line[ply], trail, Depth::Rules)?;
        if !survey.is_complete() || ply == 0 {
            return last.iter().chain([&survey]).try_for_each(|s| examiner.compare_values(s));
        }
        last = Some(survey);
    }
    Ok(())
}

impl<G: Game> fmt::Debug for Conformance<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conformance")
            .field("starts", &self.starts)
            .field("playouts", &self.playouts)
            .field("max_plies", &self.max_plies)
            .field("search_nodes", &self.search_nodes)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
