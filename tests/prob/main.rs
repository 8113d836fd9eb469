//! Distributions and dice.

mod construction;
mod dice;
mod laws;
mod notation;
mod numbers;
mod pools;
mod sampling;
mod storage;
mod text;

use spielbaum_prob::{BigRational, parse_exact};

fn exact(text: &str) -> BigRational {
    parse_exact(text).unwrap()
}
