//! A small network that guesses the score of a 6×6 position, to order moves.
//!
//! A position picks rows of a table: one for the discs of each row and column of the board, one
//! for the moves in each row, and one for the number of discs. Their sum, with negative entries
//! set to zero, is weighed by an output row for that number of discs. That is a few dozen vector
//! instructions. A guess only steers a search, and no result depends on it.
//!
//! The weights come from self-play. `cargo learn` makes them again.

use super::bitboard::image;
use super::{Position, count};

/// The length of a row.
pub(super) const WIDTH: usize = 32;
/// The rows that a position picks.
pub(super) const PICKED: usize = 19;
const FIRST_MOVES: usize = 12 * 729;
const FIRST_PHASE: usize = FIRST_MOVES + 6 * 64;
/// The output rows follow the inputs, one for each number of discs.
pub(super) const FIRST_OUTPUT: usize = FIRST_PHASE + 37;
pub(super) const ROWS: usize = FIRST_OUTPUT + 37;
/// The squares of the board that the network is for.
pub(super) const BOARD: u64 = 0x007e_7e7e_7e7e_7e00;

/// The table, row by row, as signed bytes.
pub(super) static WEIGHTS: &[u8; ROWS * WIDTH] = include_bytes!("weights.bin");

/// Six bits read as the digits of a number in base 3.
const TERNARY: [u16; 64] = {
    let mut table = [0; 64];
    let mut bits = 1;
    while bits < 64 {
        table[bits] = 3 * table[bits / 2] + bits as u16 % 2;
        bits += 1;
    }
    table
};

/// The input rows of a position, and its output row.
#[inline(always)]
pub(super) fn rows(position: &Position) -> ([usize; PICKED], usize) {
    let Position { own, other, moves, .. } = *position;
    let line = |set: u64, row: usize| (set >> (8 * row + 9) & 63) as usize;
    let views = [(own, other), (image(own, 4), image(other, 4))];
    let discs = (count(own | other) as usize).min(36);
    let mut rows = [FIRST_PHASE + discs; PICKED];
    for (place, row) in rows[..12].iter_mut().enumerate() {
        let (own, other) = views[place / 6];
        let digits = TERNARY[line(own, place % 6)] + 2 * TERNARY[line(other, place % 6)];
        *row = 729 * place + usize::from(digits);
    }
    for (place, row) in rows[12..18].iter_mut().enumerate() {
        *row = FIRST_MOVES + 64 * place + line(moves, place);
    }
    (rows, FIRST_OUTPUT + discs)
}

/// The likely score of the mover, times [`ESTIMATE_SCALE`](spielbaum_core::ability::ESTIMATE_SCALE).
#[inline(always)]
pub(super) fn guess(position: &Position) -> i32 {
    let table = WEIGHTS.as_chunks::<WIDTH>().0;
    let widen = |byte: u8| i16::from(byte.cast_signed());
    let (inputs, output) = rows(position);
    let mut sums = [0_i16; WIDTH];
    for row in inputs {
        for (sum, &weight) in sums.iter_mut().zip(&table[row]) {
            *sum = sum.wrapping_add(widen(weight));
        }
    }
    let mut total = 0_i32;
    for (&sum, &weight) in sums.iter().zip(&table[output]) {
        total = total.wrapping_add(i32::from(sum.max(0)) * i32::from(widen(weight)));
    }
    total
}
