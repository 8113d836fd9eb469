//! The board's fast paths against plain twins, and games on it against the conformance suite.

mod games;
mod ranking;
mod sets;
mod shapes;
mod text;
mod tuples;
