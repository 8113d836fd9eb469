//! Threat-space search with relevance zones, for games of winning sets.

mod arena;
mod attack;
mod defence;
mod export;
mod forcing;
mod learning;
mod outlook;
mod prover;
mod replay;
mod rules;
mod search;
mod sets;
mod zone;

use std::fmt;

use spielbaum_board::Bits;
use spielbaum_core::ability::Positional;
use spielbaum_core::erased::{Erased, ErasedMove, ErasedPosition};
use spielbaum_core::notation::move_name;
use spielbaum_core::{Budget, Game, Limit, Meter, Outcome, Precision, ScoreRange};
use spielbaum_proof::ZoneStrategy;

use crate::{Checkpoint, Error, Solution, Solver, Weights};
use prover::{AnyProver, Finding};
use rules::{Rules, sides};

pub(crate) use learning::learn;
pub(crate) use outlook::Networks;
pub(crate) use rules::cells_if_suited;

const NAME: &str = "threat-space";
/// The words of a family of sets: enough for gomoku, and for any rows on 19×19.
const NARROW: usize = 9;
const WIDE: usize = 20;

/// Proves wins in a [`Positional`] game, such as gomoku, on boards that are far too large to search.
///
/// Forcing lines of fours and threes are found by a search in which each threat builds on the last.
/// Above that a best-first search lets the attacker make quiet moves too. Each proof comes with its
/// *relevance zone*, and answers all replies outside it. The others first try the proofs of their
/// neighbours.
///
/// A small neural network says which moves and replies to try first. It sees only how the sets cross,
/// so it serves any game, though it has learned on gomoku. For a game that is far from that, learn
/// others with [`Learner::for_threat_space`](crate::Learner::for_threat_space), and give them to
/// [`Solver::steer`]. No weights change an answer.
///
/// It looks for a win of either player, on all threads. A [`Certifier`](crate::Certifier) takes the
/// proof as it is, as a [`ZoneStrategy`]. It cannot prove a draw: once it has tried everything it
/// returns [`Error::Unsupported`], as it does for a game without that ability, or with more than 383
/// cells, 1,280 sets or 7 cells in a set. A checkpoint holds the proofs along the most promising
/// moves, and they are verified again when it is resumed.
///
/// ```
/// use spielbaum_core::{Budget, Outcome, Precision, notation};
/// use spielbaum_games::mnk::Mnk;
/// use spielbaum_solve::{Certifier, ThreatSpace};
///
/// // Two stones in a row are enough, against an opponent who stays in the corners.
/// let (game, budget) = (Mnk::gomoku(), Budget::new());
/// let position = notation::parse_position(&game, "h8 a1 h9 a15")?;
/// let solver = &mut ThreatSpace::new(&game);
/// let certificate = Certifier::new(&game).certify(solver, &position, Precision::Outcome, &budget)?;
/// assert_eq!(certificate.check(&budget)?.value().outcome(), Some(Outcome::Win));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # References
/// Allis, van den Herik and Huntjens, "Go-Moku Solved by New Search Techniques", 1993.
/// Wu and Lin, "Relevance-Zone-Oriented Proof Search for Connect6", 2010.
#[doc(alias = "threat-space search", alias = "relevance zone", alias = "VCT")]
pub struct ThreatSpace<'g, G> {
    game: &'g G,
    engine: Engine,
}

impl<'g, G: Game> ThreatSpace<'g, G> {
    /// A solver for `game`.
    pub fn new(game: &'g G) -> Self {
        Self { game, engine: Engine::default() }
    }

    /// [`Solver::solve`] on a running budget, which a failure is then charged to as well.
    pub(crate) fn solve_within(
        &mut self,
        position: &G::Position,
        meter: &Meter,
    ) -> Result<Solution<G::Move>, Error> {
        let erased = ErasedPosition::new(position.clone());
        Ok(self.engine.solve(Erased::new(self.game), &erased, meter)?.revealed(self.game, position))
    }
}

impl<G: Game> Solver<G> for ThreatSpace<'_, G> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn game(&self) -> &G {
        self.game
    }

    fn solve(
        &mut self,
        position: &G::Position,
        _: Precision,
        budget: &Budget,
    ) -> Result<Solution<G::Move>, Error> {
        self.solve_within(position, &budget.start())
    }

    fn zone_strategy(
        &mut self,
        position: &G::Position,
        meter: &Meter,
    ) -> Result<Option<ZoneStrategy>, Error> {
        if self.game.ending(position).is_some() {
            return Ok(None);
        }
        match self.solve_within(position, meter).map(|solution| solution.limit()) {
            Err(Error::Unsupported { .. }) => Ok(None),
            Err(error) => Err(error),
            Ok(Some(limit)) => Err(limit.into()),
            Ok(None) => self
                .engine
                .prover(Erased::new(self.game))?
                .strategy(self.game.mover(position), meter),
        }
    }

    fn clear(&mut self) {
        self.engine.prover = None;
    }

    fn steer(&mut self, weights: Option<&Weights>) -> Result<(), Error> {
        self.engine = Engine { prover: None, weights: weights.cloned() };
        Ok(())
    }

    fn checkpoint(&self) -> Result<Checkpoint, Error> {
        let mut checkpoint = Checkpoint::new(NAME, self.game)?;
        let sketch = self.engine.prover.as_ref().map(|prover| prover.sketch());
        sketch
            .into_iter()
            .filter(|bytes| !bytes.is_empty())
            .for_each(|bytes| checkpoint.insert(bytes, ScoreRange::ANY));
        Ok(checkpoint)
    }

    fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        let prover = self.engine.prover(Erased::new(self.game))?;
        let resumed =
            checkpoint.entries(NAME, self.game)?.try_for_each(|(bytes, _)| prover.resume(bytes));
        resumed.ok_or_else(|| Error::Checkpoint("an entry is no part of a proof".into()))
    }
}

impl<G> fmt::Debug for ThreatSpace<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreatSpace").finish_non_exhaustive()
    }
}

/// The part that is compiled once for all games.
#[derive(Default)]
struct Engine {
    prover: Option<Box<dyn AnyProver>>,
    weights: Option<Weights>,
}

impl Engine {
    fn prover(&mut self, game: Erased<'_>) -> Result<&mut dyn AnyProver, Error> {
        let prover = match self.prover.take() {
            Some(prover) => prover,
            None => Rules::of(game)?.prover(learning::networks(self.weights.as_ref())),
        };
        Ok(&mut **self.prover.insert(prover))
    }

    fn solve<'g>(
        &mut self,
        game: Erased<'g>,
        position: &ErasedPosition<'g>,
        meter: &Meter,
    ) -> Result<Solution<ErasedMove<'g>>, Error> {
        let prover = self.prover(game)?;
        let (Some(positional), None) = (game.positional(), game.ending(position)) else {
            return Solution::of_ending(&game, position, meter)
                .ok_or_else(|| unsupported("the game lists no sets"));
        };
        let [own, other] = sides(game, position);
        let claim = |cell: usize| positional.claim(position, cell);
        prover.pose([own, other]);
        let (scores, mut phase) = (game.properties().scores(), String::new());
        let finding: Result<(Outcome, usize), Limit> = loop {
            match prover.work(meter) {
                Ok(Finding::MoverWins(line)) => break Ok((Outcome::Win, line.answer.into())),
                Ok(Finding::MoverLoses(_)) => break Ok((Outcome::Loss, (!(own | other)).lowest())),
                Ok(Finding::Neither) => {
                    return Err(unsupported(
                        "neither player can force a win, and it proves no draws",
                    ));
                }
                Err(limit) => break Err(limit),
                Ok(Finding::Open) => {}
            }
            let Some((cell, unanswered, mut open)) = prover.progress() else { continue };
            let name = |cell: u16| move_name(&game, position, claim(cell.into()));
            open.sort_unstable();
            open.dedup();
            let open = Vec::from_iter(open.into_iter().map(name)).join(" ");
            let now = format!(
                "trying {}, with {} replies left; now {open}",
                name(cell),
                unanswered.count()
            );
            if now != phase {
                meter.phase(now.clone(), None);
                phase = now;
            }
        };
        Ok(match finding {
            Ok((outcome, cell)) => {
                Solution::of_range(&game, position, scores.intersect(outcome.into()), meter)
                    .with_best(Some(claim(cell)))
            }
            Err(limit) => {
                Solution::of_range(&game, position, scores, meter).with_limit(Some(limit))
            }
        })
    }
}

fn unsupported(reason: &str) -> Error {
    Error::Unsupported { solver: NAME, reason: reason.into() }
}
