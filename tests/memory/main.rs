//! The models of Memory.

mod duel;
mod solitaire;
mod table;

use spielbaum_memory::Memory;
use spielbaum_prob::{BigRational, parse_exact};

fn game(pairs: u32) -> Memory {
    Memory::new(pairs).unwrap()
}

fn exact(text: &str) -> BigRational {
    parse_exact(text).unwrap()
}
