//! Planted faults in a rule against repetition.

use spielbaum_core::ability::{Ability, Guarantee, Layout, Repetition};
use spielbaum_core::{Ending, Game, Player, Properties};
use spielbaum_testkit::{Conformance, Subject, assert_conforms};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    ForgetsTheStart,
    LacksASuccessor,
    KeepsTheHistory,
    StuckPlayerDraws,
    MapFlipsBits,
    MapIsNoSymmetry,
    PromisesTooMuch,
}

/// A move flips one of three switches, and no setting may come back. Turning on just the lower two
/// wins.
struct Switches(Bug);

/// The setting, a bit for each earlier one, and the mover.
type Position = (u8, u8, Player);

impl Game for Switches {
    type Position = Position;
    type Move = u8;

    fn start(&self) -> Position {
        (0, 0, Player::First)
    }

    fn mover(&self, at: &Position) -> Player {
        at.2
    }

    fn ending(&self, at: &Position) -> Option<Ending> {
        let mut is_stuck = true;
        self.moves(at, |_| is_stuck = false);
        if is_stuck && at.0 != 0b011 && self.0 == Bug::StuckPlayerDraws {
            return Some(Ending::lead(at.2, 0));
        }
        (is_stuck || at.0 == 0b011).then_some(Ending::win(at.2.other()))
    }

    fn moves(&self, &(setting, seen, _): &Position, emit: impl FnMut(u8)) {
        (0..3).filter(|switch| seen >> (setting ^ 1 << switch) & 1 == 0).for_each(emit);
    }

    fn play(&self, &(setting, seen, mover): &Position, switch: u8) -> Position {
        (setting ^ 1 << switch, seen | 1 << setting, mover.other())
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().scores_within(1).with_history()
    }

    fn repetition(&self) -> Option<&impl Repetition<Position, u8>> {
        Some(self)
    }
}

impl Repetition<Position, u8> for Switches {
    fn layout(&self, at: &Position) -> Layout {
        [at.0.into(), 0]
    }

    fn earlier(&self, at: &Position, emit: impl FnMut(Layout)) {
        let settings = u64::from(self.0 == Bug::ForgetsTheStart)..8;
        settings
            .filter(|setting| at.1 >> setting & 1 == 1)
            .map(|setting| [setting, 0])
            .for_each(emit);
    }

    fn successors(&self, at: &Position, mut emit: impl FnMut((u8, Position))) {
        for switch in u8::from(self.0 == Bug::LacksASuccessor)..3 {
            let (setting, seen, mover) = self.play(at, switch);
            emit((switch, (setting, if self.0 == Bug::KeepsTheHistory { seen } else { 0 }, mover)));
        }
    }

    fn maps(&self) -> usize {
        2
    }

    fn image(&self, [bits, _]: Layout, map: usize) -> Layout {
        let swap = |low: u32| bits ^ (((bits >> low ^ bits >> (low + 1)) & 1) * (3 << low));
        let image = match self.0 {
            _ if map == 0 => bits,
            Bug::MapFlipsBits => bits ^ 0b100,
            Bug::MapIsNoSymmetry => swap(1),
            _ => swap(0),
        };
        [image, 0]
    }

    fn guarantee(&self, _: &Position, _: Player) -> Option<Guarantee> {
        let score = if self.0 == Bug::PromisesTooMuch { 1 } else { -1 };
        Some(Guarantee { score, lasting: [u64::MAX; 2] })
    }
}

#[test]
fn faults_in_a_repetition_rule_are_found() {
    assert_conforms(&Switches(Bug::None));
    for (bug, words) in [
        (Bug::ForgetsTheStart, "the earlier layouts"),
        (Bug::LacksASuccessor, "the legal moves are"),
        (Bug::KeepsTheHistory, "has a history"),
        (Bug::StuckPlayerDraws, "the history decides the ending"),
        (Bug::MapFlipsBits, "does not just permute"),
        (Bug::MapIsNoSymmetry, "the successors differ"),
        (Bug::PromisesTooMuch, "is guaranteed 1"),
    ] {
        let fault = Conformance::new(&Switches(bug)).check().expect_err(words);
        assert_eq!(fault.subject(), Subject::Ability(Ability::Repetition), "{fault}");
        assert!(fault.message().contains(words), "{bug:?}: {fault}");
    }
}
