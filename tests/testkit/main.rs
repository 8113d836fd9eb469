//! The conformance suites on sound games and on games with a planted fault.

mod breakthrough;
mod broken;
mod conformance;
mod graph;
mod kalah;
mod large_games;
mod process;
mod repetition;
