//! Tests of the commands for a process, on the examples Yahtzee, Ur and 2048.
//!
//! The commands read the arguments of their process, so this program has no test harness. It runs
//! the tests, and each starts it again with a variable that makes it one of the examples.

mod commands;
mod rules;
#[path = "../../examples/2048/rules.rs"]
mod tiles;
#[path = "../../examples/ur/rules.rs"]
mod ur;
#[path = "../../examples/yahtzee/rules.rs"]
mod yahtzee;

use std::process::ExitCode;

use spielbaum::process::{self, Step};
use spielbaum_cli::{run_process, run_processes};

/// The variable that names the example.
const EXAMPLE: &str = "SPIELBAUM_EXAMPLE";

fn main() -> ExitCode {
    match std::env::var(EXAMPLE).as_deref() {
        Ok("2048") => run_processes(tiles::Tiles::named),
        Ok("ur") => run_processes(ur::Ur::named),
        Ok("yahtzee") => run_processes(yahtzee::Yahtzee::named),
        // A process with no ability: take 3, or the pips of a die.
        Ok(_) => run_process(process::from_fn(false, |&is_over, step: &mut Step<_, u64, bool>| {
            if !is_over {
                step.choice(false).outcome(1, true).reward(3);
                step.choice(true);
                (1..=6).for_each(|pips| _ = step.outcome(1, true).reward(pips));
            }
        })),
        Err(_) => {
            std::thread::scope(|scope| {
                rules::TESTS.iter().chain(commands::TESTS).for_each(|test| _ = scope.spawn(test));
            });
            ExitCode::SUCCESS
        }
    }
}
