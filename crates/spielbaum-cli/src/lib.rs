#![doc = include_str!("../README.md")]

use std::process::ExitCode;

#[cfg(feature = "solve")]
#[doc(inline)]
pub use spielbaum_commands::{Cluster, run_game_on, run_games_on, run_on};
#[cfg(feature = "process")]
#[doc(inline)]
pub use spielbaum_commands::{run_process, run_processes};

/// Runs the `spielbaum` command on the arguments of this process.
pub fn run() -> ExitCode {
    spielbaum_commands::run()
}

/// Gives your game the commands `solve`, `learn`, `table`, `classify`, `verify`, `odds`, `perft`
/// and `play`.
///
/// Make it the whole of `main`: `spielbaum_cli::run_game(MyGame)`. It reads the arguments of the
/// process, which are those of `spielbaum` without the name of a game. Boards and moves are written
/// in the game's [`Notation`](spielbaum::ability::Notation), or else in their `Debug` forms. Storing
/// a proof needs an [`Encoding`](spielbaum::ability::Encoding).
#[cfg(feature = "solve")]
pub fn run_game(game: impl spielbaum::Game + 'static) -> ExitCode {
    spielbaum_commands::run_game(game)
}

/// Like [`run_game`], for a game that comes in sizes. Each command then takes a name such as
/// `chomp:4x3`, from which `make` makes the game.
///
/// `verify` passes the name that a stored proof carries, so `make` must read whatever the game's
/// [`Encoding::name`](spielbaum::ability::Encoding::name) gives. An error is shown to the user,
/// with exit status 2.
#[cfg(feature = "solve")]
pub fn run_games<G: spielbaum::Game + 'static, E: std::fmt::Display>(
    make: impl Fn(&str) -> Result<G, E>,
) -> ExitCode {
    spielbaum_commands::run_games(make)
}
