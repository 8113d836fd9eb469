#![doc = include_str!("../README.md")]

mod chance;
mod minimax;
mod perft;

pub use chance::{
    Branch, Chronicle, ChronicleOf, Chronicles, Counts, Error, Evaluation, ExplicitTree, Likeliest,
    Node, NodeKind, NumberOf, Tree,
};
pub use minimax::{MinimaxError, MinimaxResult, minimax};
pub use perft::perft;
