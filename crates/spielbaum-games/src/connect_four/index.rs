//! A tier for each ply, with mirror images in one slot.
//!
//! A slot is an outline (the heights of the columns) and a colouring of its stones. An outline is
//! a pair of halves, each read from the edge inwards, and a middle column whose height follows from
//! the ply. Halves are numbered in the order of their stone counts, and the larger comes first.

use std::ops::Range;
use std::sync::OnceLock;

use spielbaum_board::ranking::{binomial, rank, unrank};
use spielbaum_core::ability::Index;

use super::{Bitboard, ConnectFour, Position};

/// Boards with more halves than this, or more than 64 cells, have no index.
const MAX_HALVES: usize = 1 << 14;

/// The numbering of halves, made on first use.
#[derive(Clone, Debug, Default)]
pub(super) struct Halves(OnceLock<Numbering>);

#[derive(Clone, Debug)]
struct Numbering {
    /// By number: the heights as the digits of a number, and their sum.
    halves: Vec<(usize, usize)>,
    /// The number of each half, by its digits.
    numbers: Vec<usize>,
    /// How many halves have fewer stones than so many.
    fewer: Vec<usize>,
    /// For each ply, the outlines before those with a given first half, and lastly all.
    before: Vec<Vec<u64>>,
}

impl Numbering {
    fn new(width: usize, height: usize) -> Self {
        let (base, columns) = (height + 1, (width / 2) as u32);
        let sum = |digits: usize| (0..columns).map(|place| digits / base.pow(place) % base).sum();
        let mut halves: Vec<(usize, usize)> = (0..base.pow(columns)).map(|d| (d, sum(d))).collect();
        halves.sort_unstable_by_key(|&(digits, sum)| (sum, digits));
        let mut numbers = vec![0; halves.len()];
        for (number, &(digits, _)) in halves.iter().enumerate() {
            numbers[digits] = number;
        }
        let cells = width * height;
        let fewer = (0..=cells + 1).map(|n| halves.partition_point(|half| half.1 < n)).collect();
        let mut numbering = Self { halves, numbers, fewer, before: Vec::new() };
        for ply in 0..=cells {
            let mut before = vec![0];
            for first in 0..numbering.halves.len() {
                let partners = numbering.partners(ply, first, width % 2 * height);
                before.push(before[first] + partners.len() as u64);
            }
            numbering.before.push(before);
        }
        numbering
    }

    /// The second halves that go with `first`, when the middle holds up to `middle` stones.
    #[inline(always)]
    fn partners(&self, ply: usize, first: usize, middle: usize) -> Range<usize> {
        let Some(left) = ply.checked_sub(self.halves[first].1) else { return 0..0 };
        self.fewer[left.saturating_sub(middle)]..self.fewer[left + 1].min(first + 1)
    }
}

impl<B: Bitboard> ConnectFour<B> {
    pub(super) fn has_index(&self) -> bool {
        let halves = self.shape.stride().checked_pow(self.width() as u32 / 2);
        self.shape.cells() <= 64 && halves.is_some_and(|halves| halves <= MAX_HALVES)
    }

    #[inline(always)]
    fn numbering(&self) -> &Numbering {
        self.halves.0.get_or_init(|| Numbering::new(self.width(), self.height()))
    }

    #[inline(always)]
    fn partners(&self, ply: usize, first: usize) -> Range<usize> {
        self.numbering().partners(ply, first, self.width() % 2 * self.height())
    }
}

#[inline(always)]
fn colourings(ply: u64) -> u64 {
    binomial(ply as u32, ply as u32 / 2)
}

impl<B: Bitboard> Index<Position<B>> for ConnectFour<B> {
    #[inline(always)]
    fn tier(&self, position: &Position<B>) -> u64 {
        position.stones.count().into()
    }

    fn next_tiers(&self, tier: u64, mut emit: impl FnMut(u64)) {
        if tier < self.shape.cells().into() {
            emit(tier + 1);
        }
    }

    fn size(&self, tier: u64) -> u64 {
        let outlines = self.numbering().before.get(tier as usize).and_then(|before| before.last());
        outlines.map_or(0, |outlines| outlines.saturating_mul(colourings(tier)))
    }

    #[inline(always)]
    fn rank(&self, position: &Position<B>) -> u64 {
        let (shape, numbering) = (&self.shape, self.numbering());
        let (stride, half) = (shape.stride(), shape.width / 2);
        // The digits of both halves, and the mover's stones packed from the left and the right.
        let (mut left, mut right, mut place) = (0, 0, 1);
        let (mut from_left, mut from_right, mut ply) = (0_u64, 0_u64, 0);
        for column in 0..shape.width {
            let part = |set: B| (set >> (column * stride) & shape.column).word(0);
            let height = part(position.stones).count_ones();
            if column < half {
                left += place * height as usize;
                place *= stride;
            } else if column >= shape.width - half {
                right = right * stride + height as usize;
            }
            from_left |= part(position.own).wrapping_shl(ply);
            from_right = from_right << height | part(position.own);
            ply += height;
        }
        let ((second, _), (first, colours)) = {
            let left = (numbering.numbers[left], from_left);
            let right = (numbering.numbers[right], from_right);
            (left.min(right), left.max(right))
        };
        let tier = ply as usize;
        let outline =
            numbering.before[tier][first] + (second - self.partners(tier, first).start) as u64;
        outline.wrapping_mul(colourings(ply.into())).wrapping_add(rank(colours))
    }

    #[inline(always)]
    fn unrank(&self, tier: u64, slot: u64) -> Option<Position<B>> {
        let (shape, numbering, ply) = (&self.shape, self.numbering(), tier as usize);
        let (stride, half) = (shape.stride(), shape.width / 2);
        let outline = slot / colourings(tier);
        let before = &numbering.before[ply];
        let first = before.partition_point(|&outlines| outlines <= outline) - 1;
        let second = self.partners(ply, first).start + (outline - before[first]) as usize;
        let ((mut left, in_left), (mut right, in_right)) =
            (numbering.halves[first], numbering.halves[second]);
        let mut heights = [ply - in_left - in_right; ConnectFour::MAX_SIDE];
        for column in 0..half {
            (heights[column], left) = (left % stride, left / stride);
            (heights[shape.width - 1 - column], right) = (right % stride, right / stride);
        }
        let colours = unrank(tier as u32 / 2, slot % colourings(tier));
        let (mut own, mut stones, mut rest, mut from_right) = (B::EMPTY, B::EMPTY, colours, 0_u64);
        for (column, &height) in heights[..shape.width].iter().enumerate() {
            let filled = (1 << height) - 1;
            stones |= B::from(filled) << (column * stride);
            own |= B::from(rest & filled) << (column * stride);
            from_right = from_right << height | rest & filled;
            rest >>= height;
        }
        if first == second && from_right > colours {
            return None;
        }
        let position = self.position(own, stones);
        (own & position.own_fours).is_empty().then_some(position)
    }

    fn has_inner_moves(&self, _: u64) -> bool {
        false
    }

    fn tier_name(&self, tier: u64) -> String {
        format!("ply {tier}")
    }
}
