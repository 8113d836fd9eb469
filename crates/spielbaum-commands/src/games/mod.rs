//! The commands that every game has.

mod choice;
mod classify;
mod cluster;
mod failures;
mod learn;
mod odds;
mod own;
mod perft;
mod play;
mod solve;
mod table;
mod verify;
mod words;

use std::path::Path;

use spielbaum::any::{self, AnyGame};
use spielbaum::proof;

use crate::frame::{Context, Failure, Run};
pub(crate) use choice::BuiltIn;
use choice::{About, Choice, Maker};
pub use cluster::{Cluster, run_game_on, run_games_on, run_on};
pub use own::{run_game, run_games};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command<C: Choice> {
    /// Find the value of a position, and a best move
    Solve(About<C, solve::Solve>),
    /// Learn a move order that makes searches of a game shorter
    Learn(About<C, learn::Learn>),
    /// Solve every position of a game or endgame, and store the table
    Table(About<C, table::Tabulate>),
    /// Solve a game as far as a budget allows, and give the level with its evidence
    Classify(About<C, classify::Classify>),
    /// Check a stored certificate or table against the rules
    Verify(verify::Verify),
    /// Give the exact odds of a perfect player against one who blunders
    Odds(About<C, odds::Odds>),
    /// Count the move sequences of a given length, to test the rules
    Perft(About<C, perft::Perft>),
    /// Play against a perfect opponent
    Play(About<C, play::Play>),
}

impl<C: Choice> Command<C> {
    fn run_with(self, make: Maker, cx: &Context) -> Result<(), Failure> {
        let game = |choice: C| make(&choice.name());
        match self {
            Self::Solve(About { choice, command }) => {
                let game = game(choice)?;
                let owner = Self::owner(command.stored(), &game, make);
                command.run(&game, &owner, cx)
            }
            Self::Learn(About { choice, command }) => command.run(&game(choice)?, cx),
            Self::Table(About { choice, command }) => command.run(&game(choice)?, None, cx),
            Self::Classify(About { choice, command }) => command.run(&game(choice)?, cx),
            Self::Verify(command) => command.run(make, None, cx),
            Self::Odds(About { choice, command }) => command.run(&game(choice)?, cx),
            Self::Perft(About { choice, command }) => command.run(&game(choice)?, cx),
            Self::Play(About { choice, command }) => {
                let game = game(choice)?;
                let owner = Self::owner(command.stored(), &game, make);
                command.run(&game, &owner, cx)
            }
        }
    }

    /// The game to open `stored` with: the one that it names if that has the rules of `game`, as
    /// `chess:KQKR` has those of `chess`. Otherwise it is `game`, and opening says what is wrong.
    fn owner(stored: Option<&Path>, game: &AnyGame, make: Maker) -> AnyGame {
        let named = || {
            let (_, fingerprint) = proof::identify(stored?).ok()?;
            let name = fingerprint.name();
            (C::rules_of(name) == C::rules_of(&game.name()?)).then(|| make(name).ok())?
        };
        named().unwrap_or_else(|| game.clone())
    }
}

impl Run for Command<BuiltIn> {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        self.run_with(&|name| Ok(any::open(name)?), cx)
    }
}
