//! The properties that the fuzz targets assert. Each module is one target: `check` takes an input
//! and panics if the property fails, and `seeds` gives inputs to start from.
//!
//! `cargo xtask fuzz` runs them all. `RUSTC_BOOTSTRAP=1 cargo fuzz run TARGET` runs one under
//! AddressSanitizer.

pub mod certificate;
pub mod checker;
pub mod checkpoint;
pub mod deck;
pub mod dice;
pub mod drn;
pub mod encoding;
pub mod game_name;
pub mod game_record;
pub mod notation;
pub mod number;
pub mod policy;
pub mod prism;
pub mod serde_form;
pub mod solvers;
pub mod table;
pub mod weights;

// The command line's reader of numbers is private there, so its file is shared.
#[allow(dead_code, reason = "the commands that use the rest are not here")]
#[path = "../../crates/spielbaum-commands/src/frame/number.rs"]
mod flags;
mod games;
mod graph;
mod pieces;
mod stored;

use std::path::PathBuf;

use spielbaum::Budget;

/// Writes the seeds into the corpus folder on the command line, if there is one.
///
/// They are made by the writers of today, so they cannot go stale as files would.
pub fn sow(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(corpus) = std::env::args_os().skip(1).map(PathBuf::from).find(|path| path.is_dir())
    else {
        return;
    };
    for (number, seed) in seeds().into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).expect("a writable corpus");
    }
}

/// Room for any seed. It has no time limit, so that a run repeats exactly.
fn budget() -> Budget {
    Budget::new().with_threads(1).with_nodes(50_000).with_memory(64 << 20)
}

/// One of `choices` by the first byte, and the other bytes.
fn choose<'a, 'b, T>(choices: &'a [T], input: &'b [u8]) -> Option<(&'a T, &'b [u8])> {
    let (&first, rest) = input.split_first()?;
    Some((&choices[usize::from(first) % choices.len()], rest))
}

/// The input from which [`choose`] takes `choice` and `rest`.
fn chosen(choice: usize, rest: impl AsRef<[u8]>) -> Vec<u8> {
    [&[choice as u8], rest.as_ref()].concat()
}
