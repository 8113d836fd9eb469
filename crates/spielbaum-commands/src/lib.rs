#![doc = include_str!("../README.md")]

#[cfg(feature = "solve")]
mod catalog;
mod dice;
// A build with few features leaves parts of the frame unused.
#[cfg_attr(
    not(all(feature = "hitster", feature = "markov", feature = "memory", feature = "solve")),
    allow(dead_code, unused_imports)
)]
mod frame;
#[cfg(feature = "solve")]
mod games;
#[cfg(feature = "hitster")]
mod hitster;
#[cfg(feature = "markov")]
mod markov;
#[cfg(feature = "memory")]
mod memory;
#[cfg(feature = "process")]
mod processes;

use std::process::ExitCode;

use frame::{Completions, Context, Failure, Program, Run};

#[cfg(feature = "solve")]
pub use games::{Cluster, run_game, run_game_on, run_games, run_games_on, run_on};
#[cfg(feature = "process")]
pub use processes::{run_process, run_processes};

/// Runs the `spielbaum` command on the arguments of this process.
pub fn run() -> ExitCode {
    let about = "Exact odds and proven winners for games";
    Program::new("spielbaum", about).version(env!("CARGO_PKG_VERSION")).launch::<Command>()
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Give the odds of Memory under perfect play
    #[cfg(feature = "memory")]
    Memory(Box<memory::Command>),
    /// Forecast and simulate a cooperative game of Hitster
    #[cfg(feature = "hitster")]
    #[command(subcommand)]
    Hitster(Box<hitster::Command>),
    /// Give the exact odds of dice, such as 4d6kh3
    Dice(Box<dice::Command>),
    /// Solve a Markov chain or decision process from the files of Storm or PRISM
    #[cfg(feature = "markov")]
    Markov(Box<markov::Command>),
    /// Show what is known about each game, and what spielbaum derives
    #[cfg(feature = "solve")]
    Catalog(Box<catalog::Command>),
    #[cfg(feature = "solve")]
    #[command(flatten)]
    Game(Box<games::Command<games::BuiltIn>>),
    /// Print a script that completes these commands in a shell
    Completions(Completions),
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        match self {
            #[cfg(feature = "memory")]
            Self::Memory(command) => command.run(cx),
            #[cfg(feature = "hitster")]
            Self::Hitster(command) => command.run(cx),
            Self::Dice(command) => command.run(cx),
            #[cfg(feature = "markov")]
            Self::Markov(command) => command.run(cx),
            #[cfg(feature = "solve")]
            Self::Catalog(command) => command.run(cx),
            #[cfg(feature = "solve")]
            Self::Game(command) => command.run(cx),
            Self::Completions(command) => command.run(cx),
        }
    }
}
