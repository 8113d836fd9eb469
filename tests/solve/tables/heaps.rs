//! A small game whose abilities can be made to lie. A stored table depends on it, so it must stay.

use spielbaum_core::ability::{Encoding, Index, Symmetry};
use spielbaum_core::{Ending, Game, Player};

const FULL: u8 = 6;

/// Two heaps of six. Whoever takes the last counter wins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heaps {
    /// The most that a move takes from each heap. The heaps are alike only if these are.
    pub(super) takes: [u8; 2],
    pub(super) has_index: bool,
    /// The index gives both players the slots of the first.
    pub(super) forgets_the_mover: bool,
    pub(super) version: u32,
}

impl Heaps {
    pub(super) const LISTED: Self =
        Self { takes: [2, 2], has_index: false, forgets_the_mover: false, version: 1 };
    pub(super) const INDEXED: Self = Self { has_index: true, ..Self::LISTED };
}

type Position = ([u8; 2], Player);

impl Game for Heaps {
    type Position = Position;
    type Move = (usize, u8);

    fn start(&self) -> Position {
        ([FULL; 2], Player::First)
    }

    fn mover(&self, position: &Position) -> Player {
        position.1
    }

    fn ending(&self, &(heaps, mover): &Position) -> Option<Ending> {
        (heaps == [0; 2]).then_some(Ending::win(mover.other()))
    }

    fn moves(&self, (heaps, _): &Position, mut emit: impl FnMut((usize, u8))) {
        for (heap, (&left, most)) in heaps.iter().zip(self.takes).enumerate() {
            (1..=left.min(most)).for_each(|count| emit((heap, count)));
        }
    }

    fn play(&self, &(mut heaps, mover): &Position, (heap, count): (usize, u8)) -> Position {
        heaps[heap] -= count;
        (heaps, mover.other())
    }

    fn encoding(&self) -> Option<&impl Encoding<Position>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Position>> {
        Some(self)
    }

    fn index(&self) -> Option<&impl Index<Position>> {
        self.has_index.then_some(self)
    }
}

impl Encoding<Position> for Heaps {
    fn name(&self) -> String {
        "two-heaps".into()
    }

    fn version(&self) -> u32 {
        self.version
    }

    fn encode(&self, &([a, b], mover): &Position, bytes: &mut Vec<u8>) {
        bytes.extend([a, b, mover as u8]);
    }

    fn decode(&self, bytes: &[u8]) -> Option<Position> {
        let &[a @ ..=FULL, b @ ..=FULL, mover @ ..2] = bytes else { return None };
        Some(([a, b], Player::after(mover.into())))
    }
}

impl Symmetry<Position> for Heaps {
    fn count(&self) -> usize {
        2
    }

    fn apply(&self, &([a, b], mover): &Position, map: usize) -> Position {
        (if map == 0 { [a, b] } else { [b, a] }, mover)
    }

    fn canonical(&self, position: &Position) -> Position {
        self.apply(position, 1).min(*position)
    }
}

/// The tier is the larger heap.
impl Index<Position> for Heaps {
    fn tier(&self, &([a, b], _): &Position) -> u64 {
        a.max(b).into()
    }

    fn next_tiers(&self, tier: u64, emit: impl FnMut(u64)) {
        (0..tier).for_each(emit);
    }

    fn size(&self, tier: u64) -> u64 {
        2 * (tier + 1)
    }

    fn rank(&self, &([a, b], mover): &Position) -> u64 {
        2 * u64::from(a.min(b)) + if self.forgets_the_mover { 0 } else { mover as u64 }
    }

    fn unrank(&self, tier: u64, slot: u64) -> Option<Position> {
        let position = ([slot as u8 / 2, tier as u8], Player::after(slot as u32));
        (self.rank(&position) == slot).then_some(position)
    }
}
