//! Captures and promotions on [digits](super::digits).

use spielbaum_core::Player::{self, First};

use super::Piece;
use super::digits::{DIGIT, Numbering};
use super::material::Material;

/// One change of material.
pub(super) struct Exit {
    pub(super) next: Numbering,
    /// For each digit afterwards, from the highest: where it was before.
    shifts: Vec<u32>,
}

impl Exit {
    /// The move of `side` that takes the piece whose digit is the `victim`, and turns the pawn with
    /// another digit into a piece. `men` are the kinds of all digits.
    pub(super) fn new(
        men: &[(Player, Piece)],
        side: Player,
        victim: Option<usize>,
        promotion: Option<(usize, Piece)>,
    ) -> Self {
        let after = |(digit, &(player, piece)): (usize, &(Player, Piece))| match promotion {
            Some((pawn, becomes)) if pawn == digit => Some(((player, becomes), digit)),
            _ => (victim != Some(digit)).then_some(((player, piece), digit)),
        };
        let mut men = Vec::from_iter(men.iter().enumerate().filter_map(after));
        men.sort_unstable_by_key(|&((player, piece), at)| (player == First, piece as u32, at));
        let material = men.iter().fold(Material::KINGS, |material, &(man, _)| material.with(man));
        let shifts = men.iter().rev().map(|&(_, digit)| DIGIT * digit as u32).collect();
        Self { next: Numbering::new(material, side.other()), shifts }
    }

    /// The tier and the slot, once the kings and the digits have the move made on them.
    #[inline(always)]
    pub(super) fn place(&self, kings: [usize; 2], digits: u64) -> (u64, u64) {
        (self.next.tier, self.next.around(kings)(self.rearranged(digits)))
    }

    /// The digits in the order of the next tier. It only moves bits and drops some.
    #[inline(always)]
    pub(super) fn rearranged(&self, digits: u64) -> u64 {
        let left = self.shifts.iter().fold(0, |left, shift| left << DIGIT | digits >> shift & 63);
        self.next.ordered(left)
    }
}
