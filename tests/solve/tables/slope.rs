//! A game with one long tier, which is nearly all drawn and has moves on slots.

use spielbaum_core::ability::{Index, SlotMoves, Survey, Symmetry};
use spielbaum_core::{Ending, Game, Player};

const PLACES: u64 = 8000;
/// The token's last places before it falls off, where it cannot step back.
const SLOPE: u64 = 8;

/// A token steps up or down a line, and whoever finds it at place 0 has lost. Above the slope both
/// can keep it up for ever.
pub(super) struct Slope;

type Position = (u64, Player);

fn steps(place: u64) -> impl Iterator<Item = u64> {
    let up = (place > SLOPE && place + 1 < PLACES).then_some(place + 1);
    place.checked_sub(1).into_iter().chain(up)
}

impl Game for Slope {
    type Position = Position;
    type Move = u64;

    fn start(&self) -> Position {
        (PLACES - 1, Player::First)
    }

    fn mover(&self, position: &Position) -> Player {
        position.1
    }

    fn ending(&self, &(place, mover): &Position) -> Option<Ending> {
        (place == 0).then_some(Ending::win(mover.other()))
    }

    fn moves(&self, &(place, _): &Position, emit: impl FnMut(u64)) {
        steps(place).for_each(emit);
    }

    fn play(&self, &(_, mover): &Position, to: u64) -> Position {
        (to, mover.other())
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Position>> {
        Some(self)
    }

    fn index(&self) -> Option<&impl Index<Position>> {
        Some(self)
    }
}

impl Symmetry<Position> for Slope {
    fn count(&self) -> usize {
        2
    }

    fn apply(&self, &(place, mover): &Position, map: usize) -> Position {
        (place, if map == 0 { mover } else { mover.other() })
    }

    fn canonical(&self, &(place, _): &Position) -> Position {
        (place, Player::First)
    }
}

/// Slots count down, so that the decided ones lie in a row that is followed in no sample.
impl Index<Position> for Slope {
    fn tier(&self, _: &Position) -> u64 {
        0
    }

    fn next_tiers(&self, _: u64, _: impl FnMut(u64)) {}

    fn size(&self, _: u64) -> u64 {
        PLACES
    }

    fn rank(&self, &(place, _): &Position) -> u64 {
        PLACES - 1 - place
    }

    fn unrank(&self, _: u64, slot: u64) -> Option<Position> {
        Some((PLACES - 1 - slot, Player::First))
    }

    fn slot_moves(&self, _: u64) -> Option<impl SlotMoves> {
        Some(Self)
    }
}

fn children(slot: u64) -> impl Iterator<Item = u64> {
    steps(PLACES - 1 - slot).map(|place| PLACES - 1 - place)
}

impl SlotMoves for Slope {
    fn survey(&self, slot: u64, _: impl FnMut(u64, u64)) -> Survey {
        if slot == PLACES - 1 { Survey::Unknown } else { Survey::Stays }
    }

    fn all_children(&self, slot: u64, test: impl FnMut(u64) -> bool) -> bool {
        children(slot).all(test)
    }

    fn parents(&self, slot: u64, emit: impl FnMut(u64)) {
        let near = slot.saturating_sub(1)..PLACES.min(slot + 2);
        near.filter(|&parent| children(parent).any(|child| child == slot)).for_each(emit);
    }
}
