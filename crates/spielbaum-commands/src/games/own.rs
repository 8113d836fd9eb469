//! The game commands for a game of the user's.

use std::fmt::Display;
use std::process::ExitCode;

use spielbaum::Game;
use spielbaum::any::AnyGame;

use super::choice::{Choice, Maker, Named, Only};
use crate::frame::{Completions, Failure, Program, Run};

/// The commands for one game.
pub fn run_game(game: impl Game + 'static) -> ExitCode {
    launch_only(&kept(game))
}

/// The commands for the games that `make` makes from their names.
pub fn run_games<G: Game + 'static, E: Display>(make: impl Fn(&str) -> Result<G, E>) -> ExitCode {
    launch_named(&|name| make(name).map(kept).map_err(Failure::usage))
}

/// A command makes only a few games. Keeping them to its end spares them being `Send`.
pub(super) fn kept(game: impl Game + 'static) -> AnyGame {
    AnyGame::from_static(Box::leak(Box::new(game)))
}

#[derive(Debug, clap::Subcommand)]
enum Command<C: Choice> {
    #[command(flatten)]
    Game(Box<super::Command<C>>),
    /// Print a script that completes these commands in a shell
    Completions(Completions),
}

// These two are not generic, so a user's crate does not compile the commands again at every edit.
#[inline(never)]
fn launch_only(game: &AnyGame) -> ExitCode {
    launch::<Only>(&|_| Ok(game.clone()))
}

#[inline(never)]
fn launch_named(make: Maker) -> ExitCode {
    launch::<Named>(make)
}

fn launch<C: Choice>(make: Maker) -> ExitCode {
    Program::own("Solves this game, proves its value and plays it").launch_with(
        |command: Command<C>, cx| match command {
            Command::Game(command) => command.run_with(make, cx),
            Command::Completions(command) => command.run(cx),
        },
    )
}
