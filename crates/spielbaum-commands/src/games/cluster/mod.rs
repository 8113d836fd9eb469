//! The commands `table` and `verify` on several processes that share a folder.
//!
//! Every process gets the same arguments. Rank 0 runs the command, and hands out its tiers. All
//! ranks work on tiers, rank 0 too, each on a thread beside the one that sends and receives.

mod crew;
mod mail;
#[cfg(test)]
mod tests;
mod worker;

use std::fmt::Display;
use std::process::ExitCode;

use spielbaum::Game;

use super::choice::{About, BuiltIn, Choice, Maker, Named, Only};
use super::own::kept;
use super::{table, verify};
use crate::frame::{Context, Failure, Program};
pub(super) use crew::{Crew, Work};
pub(super) use mail::{Done, Task};

/// Processes that can send bytes to each other, each known by its *rank*.
///
/// `spielbaum-mpi` implements it with MPI. All methods are called on the thread that runs the
/// program. Messages from one rank to another arrive whole and in order.
pub trait Cluster {
    /// The number of this process, counted from 0.
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn ranks(&self) -> usize;

    /// Sends a message of at most some tens of KiB to another rank.
    fn send(&self, rank: usize, message: &[u8]);

    /// A message that has arrived and the rank that sent it, if there is one. It does not wait.
    fn receive(&self) -> Option<(usize, Vec<u8>)>;

    /// Says that some rank has stopped answering, so that the program's end must not wait for all.
    fn expect_absences(&self) {}
}

/// Runs `table` or `verify` for a built-in game on all processes of `cluster`, by the arguments of
/// this one. Only rank 0 prints the answer and has the exit status.
pub fn run_on(cluster: &dyn Cluster) -> ExitCode {
    launch::<BuiltIn>(cluster, &|name| Ok(spielbaum::any::open(name)?))
}

/// Like [`run_on`] for your game, as [`run_game`](crate::run_game) is for one process.
pub fn run_game_on(cluster: &dyn Cluster, game: impl Game + 'static) -> ExitCode {
    let game = kept(game);
    launch::<Only>(cluster, &|_| Ok(game.clone()))
}

/// Like [`run_on`] for your game that comes in sizes, as [`run_games`](crate::run_games) is for one
/// process.
pub fn run_games_on<G: Game + 'static, E: Display>(
    cluster: &dyn Cluster,
    make: impl Fn(&str) -> Result<G, E>,
) -> ExitCode {
    launch::<Named>(cluster, &|name| make(name).map(kept).map_err(Failure::usage))
}

#[derive(Debug, clap::Subcommand)]
enum Command<C: Choice> {
    /// Solve every position of a game or endgame, and store the table in a folder that all ranks share
    Table(About<C, table::Tabulate>),
    /// Check a stored table against the rules
    Verify(verify::Verify),
}

fn launch<C: Choice>(cluster: &dyn Cluster, make: Maker) -> ExitCode {
    Program::own("Builds and checks a table on several processes")
        .silent(cluster.rank() > 0)
        .launch_with(|command: Command<C>, cx| command.run(cluster, make, cx))
}

impl<C: Choice> Command<C> {
    fn run(self, cluster: &dyn Cluster, make: Maker, cx: &Context) -> Result<(), Failure> {
        if cluster.rank() > 0 {
            return worker::serve(cluster, make, cx);
        }
        let crew = Crew::new(cluster);
        let outcome = match self {
            Self::Table(About { choice, command }) => {
                make(&choice.name()).and_then(|game| command.run(&game, Some(&crew), cx))
            }
            Self::Verify(command) => command.run(make, Some(&crew), cx),
        };
        crew.dismiss(cx);
        outcome
    }
}
