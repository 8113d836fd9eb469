//! The commands for a process of the user's: a solitaire or a duel with chance.

mod play;
mod simulate;
mod solve;
mod stored;
mod words;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use spielbaum::Budget;
use spielbaum::policy::{self, Policy, Solver};
use spielbaum::process::{self, Process};

use crate::frame::choice::{About, Choice, Named, Only};
use crate::frame::{Completions, Context, Failure, Program, Run, number};

/// Gives your process the commands `solve`, `table`, `verify`, `simulate` and `play`.
///
/// Make it the whole of `main`: `spielbaum_cli::run_process(MyGame)`. It has one player or two.
/// States and choices are written in its [`Notation`](process::Notation), or else in their `Debug`
/// forms. Storing a policy needs an [encoding](Process::encoding).
pub fn run_process<P>(process: P) -> ExitCode
where
    P: Process<State: Send + Sync, Choice: Send, Label: Send> + Sync,
{
    let process = std::cell::Cell::new(Some(process));
    launch::<Only, P>(&|_| Ok(process.take().expect("a command makes one process")))
}

/// Like [`run_process`], for a process that comes in variants. Each command then takes a name such as
/// `ur:3`, from which `make` makes the process.
///
/// `verify` passes the name that a stored policy carries, so `make` must read whatever the process's
/// [`Encoding::name`](spielbaum::ability::Encoding::name) gives. An error is shown to the user, with
/// exit status 2.
pub fn run_processes<P, E: Display>(make: impl Fn(&str) -> Result<P, E>) -> ExitCode
where
    P: Process<State: Send + Sync, Choice: Send, Label: Send> + Sync,
{
    launch::<Named, P>(&|name| make(name).map_err(Failure::usage))
}

/// A process that threads can share.
trait Shared: Process<State: Send + Sync, Choice: Send, Label: Send> + Sync {}

impl<P: Process<State: Send + Sync, Choice: Send, Label: Send> + Sync> Shared for P {}

/// Makes the process that has a name.
type Maker<'m, P> = &'m dyn Fn(&str) -> Result<P, Failure>;

#[derive(Debug, clap::Subcommand)]
enum Command<C: Choice> {
    /// Find the value of a position under best play, and a best choice
    Solve(About<C, solve::Solve>),
    /// Solve every state, and store the policy
    Table(About<C, stored::Tabulate>),
    /// Check the bounds of a stored policy against the rules
    Verify(stored::Verify),
    /// Play many games by the best policy
    Simulate(About<C, simulate::Simulate>),
    /// Play a game, with advice and the cost of each choice
    Play(About<C, play::Play>),
    /// Print a script that completes these commands in a shell
    Completions(Completions),
}

fn launch<C: Choice, P: Shared>(make: Maker<P>) -> ExitCode {
    let program =
        Program::own("Finds the best play of this game of chance, checks it and plays it");
    program.launch_with(|command: Command<C>, cx| match command {
        Command::Solve(About { choice, command }) => command.run(&make(&choice.name())?, cx),
        Command::Table(About { choice, command }) => command.run(&make(&choice.name())?, cx),
        Command::Verify(command) => command.run(make, cx),
        Command::Simulate(About { choice, command }) => command.run(&make(&choice.name())?, cx),
        Command::Play(About { choice, command }) => command.run(&make(&choice.name())?, cx),
        Command::Completions(command) => command.run(cx),
    })
}

#[derive(Debug, clap::Args)]
struct Tolerance {
    /// Keep the bounds of every state this close
    #[arg(long, value_name = "WIDTH", default_value = "1e-9", value_parser = tolerance)]
    tolerance: f64,
}

fn tolerance(text: &str) -> Result<f64, String> {
    Some(number::real(text)?).filter(|&width| width > 0.0).ok_or("it must be above 0".into())
}

/// Where a command begins, and where its policy comes from.
#[derive(Debug, clap::Args)]
struct Origin {
    /// Begin at this position [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Use this stored policy, and solve nothing
    #[arg(long, value_name = "DIR", conflicts_with = "tolerance")]
    table: Option<PathBuf>,
    #[command(flatten)]
    tolerance: Tolerance,
}

/// How a solver is asked for a policy.
type Solving<'p, P> = fn(&Solver<'p, P>, &Budget) -> Result<Policy<'p, P>, policy::Error>;

impl Origin {
    /// The policy that starts at the position. Without `--table` it comes from `solve`.
    fn policy<'p, P: Shared>(
        &self,
        process: &'p P,
        solve: Solving<'p, P>,
        budget: &Budget,
        cx: &Context,
    ) -> Result<Policy<'p, P>, Failure> {
        let position = process::parse_state(process, self.position.as_deref().unwrap_or_default());
        let position = position.map_err(|error| Failure::usage(error).at("--position"))?;
        let Some(folder) = &self.table else {
            let solver = Solver::new(process).with_tolerance(self.tolerance.tolerance);
            return Ok(solve(&solver.starting_at(position), budget)?);
        };
        cx.reads(folder);
        Ok(Policy::open(process, folder)?.starting_at(position))
    }
}

impl From<policy::Error> for Failure {
    fn from(error: policy::Error) -> Self {
        match error {
            policy::Error::Limit(limit) => limit.into(),
            policy::Error::Imprecise { .. } => {
                Self::limit(format!("{error}; a larger --tolerance would help"))
            }
            policy::Error::Unsettled { .. } => Self::limit(error),
            policy::Error::Unfinished { .. } => {
                Self::rejected(format!("{error}; the command `table` goes on from there"))
            }
            other if other.is_rejection() => Self::rejected(other),
            other => Self::usage(other),
        }
    }
}
