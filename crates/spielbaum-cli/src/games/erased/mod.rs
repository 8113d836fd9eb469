//! Any game behind object-safe traits.
//!
//! This folder is the only code of the commands that is compiled once for each game, so it does
//! little more than forward.

mod evidence;
mod solver;

use std::any::Any;
use std::path::Path;
use std::rc::Rc;

use spielbaum::ability::{Ability, Encoding, Notation};
use spielbaum::notation::{self, NotationError, Record};
use spielbaum::prob::{BigRational, Dist};
use spielbaum::proof::Table;
use spielbaum::solve::odds::{Matchup, Play};
use spielbaum::solve::{self, Method, Retrograde};
use spielbaum::{Budget, Ending, Game, Limit, Outcome, Player, Precision, Properties, Score};

pub(crate) use evidence::{AnyEvidence, Book, Findings, Tabulated};
pub(crate) use solver::{Answer, AnySolver, Stored};

/// A position of the game that made it.
#[derive(Clone, Debug)]
pub(crate) struct Position(Rc<dyn Any>);

impl Position {
    fn of<G: Game + 'static>(position: G::Position) -> Self {
        Self(Rc::new(position))
    }

    fn get<G: Game + 'static>(&self) -> &G::Position {
        self.0.downcast_ref().expect("the games of a command have one type")
    }
}

/// The terms of a [`Matchup`].
#[derive(Debug)]
pub(crate) struct Pairing {
    pub(crate) perfect: Player,
    pub(crate) blunder: BigRational,
    pub(crate) play: Play,
    pub(crate) precision: Precision,
}

/// The [`Odds`](solve::odds::Odds) of a matchup, with the perfect side's moves where it begins.
#[derive(Debug)]
pub(crate) struct Chances {
    pub(crate) outcomes: Dist<Outcome>,
    pub(crate) scores: Dist<Score>,
    pub(crate) endless: BigRational,
    pub(crate) moves: Vec<String>,
}

/// What the commands ask of a game.
pub(crate) trait AnyGame: AnyEvidence {
    /// The full name, if the game has an encoding.
    fn name(&self) -> Option<String>;
    fn properties(&self) -> Properties;
    fn offers(&self, ability: Ability) -> bool;
    /// Reads a position. No text is the start.
    fn position(&self, text: &str) -> Result<Position, NotationError>;
    fn record<'t>(&self, line: &'t str) -> Result<Record<'t>, NotationError>;
    fn draw(&self, position: &Position) -> String;
    fn write(&self, position: &Position) -> Option<String>;
    fn mover(&self, position: &Position) -> Player;
    fn ending(&self, position: &Position) -> Option<Ending>;
    fn move_names(&self, position: &Position, budget: &Budget) -> Result<Vec<String>, Limit>;
    /// Reads a move, and gives its proper name and the position after it.
    fn play(&self, position: &Position, text: &str) -> Result<(String, Position), NotationError>;
    fn perft(&self, position: &Position, depth: u32, budget: &Budget) -> Result<u64, Limit>;
    fn solver(&self, method: Method, table_size: Option<u64>) -> Box<dyn AnySolver + '_>;
    /// A solver that reads the table in `folder`.
    fn table_solver(&self, folder: &Path) -> Result<Box<dyn AnySolver + '_>, solve::Error>;
    fn nimber(&self, position: &Position, budget: &Budget) -> Result<u64, solve::Error>;
    fn odds(
        &self,
        position: &Position,
        pairing: Pairing,
        budget: &Budget,
    ) -> Result<Chances, solve::Error>;
}

/// Hides the type of a game.
pub(crate) fn erase(game: impl Game + 'static) -> Rc<dyn AnyGame> {
    Rc::new(Erased(game))
}

struct Erased<G>(G);

impl<G: Game + 'static> AnyGame for Erased<G> {
    fn name(&self) -> Option<String> {
        self.0.encoding().map(Encoding::name)
    }

    fn properties(&self) -> Properties {
        self.0.properties()
    }

    fn offers(&self, ability: Ability) -> bool {
        Ability::offered_by(&self.0).contains(&ability)
    }

    fn position(&self, text: &str) -> Result<Position, NotationError> {
        notation::parse_position(&self.0, text).map(Position::of::<G>)
    }

    fn record<'t>(&self, line: &'t str) -> Result<Record<'t>, NotationError> {
        notation::parse_record(&self.0, line)
    }

    fn draw(&self, position: &Position) -> String {
        notation::draw(&self.0, position.get::<G>())
    }

    fn write(&self, position: &Position) -> Option<String> {
        self.0.notation()?.write_position(position.get::<G>())
    }

    fn mover(&self, position: &Position) -> Player {
        self.0.mover(position.get::<G>())
    }

    fn ending(&self, position: &Position) -> Option<Ending> {
        self.0.ending(position.get::<G>())
    }

    fn move_names(&self, position: &Position, budget: &Budget) -> Result<Vec<String>, Limit> {
        let (game, position) = (&self.0, position.get::<G>());
        budget.start().admit(game, position)?;
        let mut names = Vec::new();
        for mv in game.legal_moves(position) {
            names.push(notation::move_name(game, position, mv));
        }
        Ok(names)
    }

    fn play(&self, position: &Position, text: &str) -> Result<(String, Position), NotationError> {
        let (game, position) = (&self.0, position.get::<G>());
        let mv = notation::parse_move(game, position, text)?;
        Ok((notation::move_name(game, position, mv), Position::of::<G>(game.play(position, mv))))
    }

    fn perft(&self, position: &Position, depth: u32, budget: &Budget) -> Result<u64, Limit> {
        spielbaum::tree::perft(&self.0, position.get::<G>(), depth, budget)
    }

    fn solver(&self, method: Method, table_size: Option<u64>) -> Box<dyn AnySolver + '_> {
        solver::erase(&self.0, method.solver(&self.0, table_size))
    }

    fn table_solver(&self, folder: &Path) -> Result<Box<dyn AnySolver + '_>, solve::Error> {
        let table = Table::open(&self.0, folder)?;
        Ok(solver::erase(&self.0, Box::new(Retrograde::from_table(table))))
    }

    fn odds(
        &self,
        position: &Position,
        pairing: Pairing,
        budget: &Budget,
    ) -> Result<Chances, solve::Error> {
        let (game, position) = (&self.0, position.get::<G>());
        let matchup = Matchup::new(game, pairing.perfect, pairing.blunder)?;
        let odds = matchup
            .with_play(pairing.play)
            .with_precision(pairing.precision)
            .solve(position, budget)?;
        let moves =
            odds.moves(position).into_iter().map(|mv| notation::move_name(game, position, mv));
        let (outcomes, scores, endless) = (odds.outcomes(), odds.scores(), odds.endless());
        Ok(Chances { outcomes, scores, endless, moves: moves.collect() })
    }

    fn nimber(&self, position: &Position, budget: &Budget) -> Result<u64, solve::Error> {
        solve::SpragueGrundy::new(&self.0).nimber(position.get::<G>(), budget)
    }
}
