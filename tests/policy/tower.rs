//! A random table as a game with any of the abilities.

use proptest::prelude::*;
use spielbaum_core::ability::{Encoding, Index, Symmetry};
use spielbaum_core::process::{Process, StepOf, Turns};
use spielbaum_testkit::{TableProcess, dice_games};

const FLOORS: u8 = 3;

/// Each floor is a copy of the table, and every choice may lead up, so play ends. A turn draws one of
/// two rooms and then makes a choice of that room. The players swap roles at random.
#[derive(Clone, Debug)]
pub(crate) struct Tower {
    table: TableProcess,
    pub(crate) has_cycles: bool,
    is_duel: bool,
    has_tiers: bool,
    has_turns: bool,
    pub(crate) has_index: bool,
    has_symmetry: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    floor: u8,
    room: u8,
    seat: u8,
    is_drawn: bool,
}

pub(crate) fn towers() -> impl Strategy<Value = Tower> {
    (dice_games(7, 3, -5..=5), any::<[bool; 6]>()).prop_map(|(table, flags)| {
        let [has_cycles, is_duel, has_tiers, has_turns, has_index, has_symmetry] = flags;
        Tower { table, has_cycles, is_duel, has_tiers, has_turns, has_index, has_symmetry }
    })
}

impl Tower {
    fn rooms(&self) -> u8 {
        self.table.state_count() as u8
    }

    /// How many seats have slots of their own.
    fn seats(&self) -> u64 {
        if self.is_duel && !self.has_symmetry { 2 } else { 1 }
    }
}

impl Process for Tower {
    type State = Spot;
    type Weight = u64;
    type Choice = usize;
    type Label = ();

    fn start(&self) -> Spot {
        Spot::default()
    }

    fn step(&self, &spot: &Spot, step: &mut StepOf<Self>) {
        let (room, seat, duel) = (usize::from(spot.room), spot.seat, u8::from(self.is_duel));
        if spot.floor == FLOORS {
            return;
        } else if !spot.is_drawn {
            step.outcome(2, Spot { is_drawn: true, ..spot });
            let room = (spot.room + 1).min(self.rooms() - 1);
            step.outcome(1, Spot { room, is_drawn: true, ..spot }).reward_to(seat.into(), 1);
            return;
        }
        step.turn((self.table.turn(room) ^ usize::from(seat)) & usize::from(duel));
        for (choice, transitions) in self.table.choices(room).iter().enumerate() {
            let up = Spot {
                floor: spot.floor + 1,
                room: choice as u8 % self.rooms(),
                seat,
                is_drawn: false,
            };
            step.choice(choice).outcome(1, up);
            for transition in transitions {
                let floor = spot.floor + u8::from(!self.has_cycles && transition.next <= room);
                let (room, swaps) = (transition.next as u8, transition.weight as u8 & duel);
                let next = Spot { floor, room, seat: seat ^ swaps, is_drawn: false };
                let earner = usize::from(seat ^ choice as u8 & duel);
                step.outcome(transition.weight % 7 + 1, next).reward_to(earner, transition.reward);
            }
        }
    }

    fn players(&self) -> usize {
        1 + usize::from(self.is_duel)
    }

    fn tier_of(&self, spot: &Spot) -> u64 {
        if self.has_tiers { spot.floor.into() } else { 0 }
    }

    fn seat_of(&self, spot: &Spot) -> usize {
        spot.seat.into()
    }

    fn turns(&self) -> Option<&impl Turns<Spot>> {
        self.has_turns.then_some(self)
    }

    fn index(&self) -> Option<&impl Index<Spot>> {
        self.has_index.then_some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Spot>> {
        (self.has_symmetry && self.is_duel).then_some(self)
    }

    fn encoding(&self) -> Option<&impl Encoding<Spot>> {
        Some(self)
    }
}

impl Turns<Spot> for Tower {
    fn is_between(&self, spot: &Spot) -> bool {
        !spot.is_drawn
    }
}

impl Symmetry<Spot> for Tower {
    fn count(&self) -> usize {
        2
    }

    fn apply(&self, &spot: &Spot, map: usize) -> Spot {
        Spot { seat: spot.seat ^ map as u8, ..spot }
    }

    fn canonical(&self, &spot: &Spot) -> Spot {
        Spot { seat: spot.room & 1, ..spot }
    }
}

/// Rooms are numbered against the order of play, and with turns every other slot is unused.
impl Index<Spot> for Tower {
    fn tier(&self, spot: &Spot) -> u64 {
        100 - u64::from(spot.floor)
    }

    fn next_tiers(&self, tier: u64, emit: impl FnMut(u64)) {
        (tier > 100 - u64::from(FLOORS)).then_some(tier - 1).into_iter().for_each(emit);
    }

    fn size(&self, _: u64) -> u64 {
        2 * self.seats() * u64::from(self.rooms())
    }

    fn rank(&self, spot: &Spot) -> u64 {
        let room = u64::from(self.rooms() - 1 - spot.room);
        2 * (room * self.seats() + u64::from(spot.seat) % self.seats()) + u64::from(spot.is_drawn)
    }

    fn unrank(&self, tier: u64, slot: u64) -> Option<Spot> {
        let (room, seat) = ((slot / 2 / self.seats()) as u8, (slot / 2 % self.seats()) as u8);
        let spot = Spot {
            floor: 100 - tier as u8,
            room: self.rooms() - 1 - room,
            seat,
            is_drawn: slot & 1 == 1,
        };
        Some(spot).filter(|spot| !(spot.is_drawn && self.has_turns))
    }
}

/// Spots have encodings of different lengths.
impl Encoding<Spot> for Tower {
    fn name(&self) -> String {
        "tower".into()
    }

    fn encode(&self, spot: &Spot, bytes: &mut Vec<u8>) {
        bytes.extend(
            [spot.room, spot.floor, spot.seat].into_iter().chain(spot.is_drawn.then_some(0)),
        );
    }

    fn decode(&self, bytes: &[u8]) -> Option<Spot> {
        let &[room, floor @ ..=FLOORS, seat, ref rest @ ..] = bytes else { return None };
        let fits =
            room < self.rooms() && usize::from(seat) < self.players() && matches!(rest, [] | [0]);
        fits.then_some(Spot { floor, room, seat, is_drawn: !rest.is_empty() })
    }
}
