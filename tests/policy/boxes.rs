//! A duel whose turn repeats.

use spielbaum_core::Budget;
use spielbaum_core::ability::Symmetry;
use spielbaum_core::process::{Process, StepOf, Turns, offer};
use spielbaum_policy::{Error, Solver};
use spielbaum_testkit::{ProcessConformance, Subject, assert_process_conforms};

use crate::assert_agrees;

/// Each player fills three boxes, which multiply a die. A first roll may be handed to the opponent,
/// who either pays 1 for a second roll or leaves a 3. With `has_cycles` a second roll of 1 passes.
#[derive(Clone, Copy, Debug, Default)]
struct Boxes {
    has_cycles: bool,
    has_tiers: bool,
    mistake: Option<Mistake>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    /// One turn has a loaded die.
    LoadedDie,
    /// `carry` bars a box that the rules offer.
    BarsTooMuch,
    /// Only the first seat earns a bonus.
    Lopsided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Between,
    Rolled { pips: u8, is_last: bool },
    Handed,
    Entered { pips: u8, place: u8 },
    Passed,
}

/// The filled boxes of the mover and of the other, and the mover's seat.
type State = (([u8; 2], usize), Phase);

impl Process for Boxes {
    type State = State;
    type Weight = u64;
    type Choice = u8;
    type Label = ();

    fn start(&self) -> State {
        (([0, 0], 0), Phase::Between)
    }

    fn step(&self, &(sheet @ ([own, other], seat), phase): &State, step: &mut StepOf<Self>) {
        let is_loaded = self.mistake == Some(Mistake::LoadedDie) && own == 5;
        let rolled = |pips, is_last| (sheet, Phase::Rolled { pips, is_last });
        step.turn(seat);
        match phase {
            Phase::Between if own == 7 => {}
            Phase::Between => (1..=6).for_each(|pips| {
                step.outcome(if is_loaded { pips.into() } else { 1 }, rolled(pips, false));
            }),
            Phase::Rolled { pips: 1, is_last: true } if self.has_cycles => {
                step.outcome(1, (sheet, Phase::Passed));
            }
            Phase::Rolled { pips, is_last } => {
                for place in (0..3).filter(|place| own >> place & 1 == 0) {
                    step.choice(place).outcome(1, (sheet, Phase::Entered { pips, place }));
                }
                if !is_last {
                    step.choice(9).outcome(1, (sheet, Phase::Handed));
                }
            }
            Phase::Handed => {
                step.turn(1 - seat);
                step.choice(0).outcome(1, rolled(3, true));
                step.choice(1);
                (1..=4).for_each(|pips| _ = step.outcome(1, rolled(pips, true)).reward_to(seat, 1));
            }
            Phase::Entered { pips, place } => {
                let bonus = u8::from(self.mistake == Some(Mistake::Lopsided) && seat == 0);
                let next = (([other, own | 1 << place], 1 - seat), Phase::Between);
                step.outcome(1, next).reward_to(seat, (pips * (place + 1) + bonus).into());
            }
            Phase::Passed => _ = step.outcome(1, (([other, own], 1 - seat), Phase::Between)),
        }
    }

    fn players(&self) -> usize {
        2
    }

    fn tier_of(&self, (([own, other], _), _): &State) -> u64 {
        if self.has_tiers { (own.count_ones() + other.count_ones()).into() } else { 0 }
    }

    fn seat_of(&self, &((_, seat), _): &State) -> usize {
        seat
    }

    offer!(self: turns, symmetry);
}

impl Turns<State> for Boxes {
    fn is_between(&self, state: &State) -> bool {
        state.1 == Phase::Between
    }

    fn pattern(&self) -> Option<State> {
        Some(self.start())
    }

    fn carry(&self, &(_, phase): &State, &(sheet @ ([own, _], _), _): &State) -> Option<State> {
        let barred = own | u8::from(self.mistake == Some(Mistake::BarsTooMuch) && own == 2) << 2;
        let is_barred = matches!(phase, Phase::Entered { place, .. } if barred >> place & 1 == 1);
        (!is_barred).then_some((sheet, phase))
    }
}

impl Symmetry<State> for Boxes {
    fn count(&self) -> usize {
        2
    }

    fn apply(&self, &((filled, seat), phase): &State, map: usize) -> State {
        ((filled, seat ^ map), phase)
    }

    fn canonical(&self, &((filled, _), phase): &State) -> State {
        ((filled, usize::from(filled[0] & 1)), phase)
    }
}

#[test]
fn a_turn_that_repeats_has_the_values_of_the_plain_rules() {
    for (has_cycles, has_tiers) in [(false, false), (false, true), (true, false), (true, true)] {
        let (game, budget) = (Boxes { has_cycles, has_tiers, mistake: None }, &Budget::new());
        assert!(assert_process_conforms(&game).exhaustive);
        let policy = Solver::new(&game).solve(budget).unwrap();
        let exact = assert_agrees(&game, &policy);
        assert_eq!(policy.check(budget).unwrap().states, policy.states());
        assert_eq!(Solver::new(&game).exact(budget).ok(), (!has_cycles).then_some(exact));
    }
}

#[test]
fn a_start_inside_a_turn_needs_only_what_follows_it() {
    let (game, budget) = (Boxes { has_tiers: true, ..Boxes::default() }, &Budget::new());
    let late = (([1, 3], 1), Phase::Rolled { pips: 5, is_last: true });
    let [whole, part] = [Solver::new(&game), Solver::new(&game).starting_at(late)]
        .map(|solver| solver.solve(budget).unwrap());
    assert_eq!(part.advice(&late).unwrap().best(), Some(&2));
    let [of_whole, of_part] = [&whole, &part].map(|policy| policy.value(&late).unwrap().midpoint());
    assert!((of_whole - of_part).abs() < 1e-9 && part.states() < whole.states() / 2);
    assert!(matches!(part.value(&game.start()), Err(Error::UnknownState { .. })));
}

#[test]
fn the_checker_and_the_suite_both_find_a_false_ability() {
    let symmetry = Subject::Ability(spielbaum_core::ability::Ability::Symmetry);
    for (mistake, subject) in [
        (Mistake::LoadedDie, Subject::Turns),
        (Mistake::BarsTooMuch, Subject::Turns),
        (Mistake::Lopsided, symmetry),
    ] {
        let game = Boxes { mistake: Some(mistake), ..Boxes::default() };
        let checked = Solver::new(&game).solve(&Budget::new()).unwrap().check(&Budget::new());
        assert!(matches!(checked, Err(Error::Flaw(_))), "{mistake:?}: {checked:?}");
        assert_eq!(ProcessConformance::new(&game).check().unwrap_err().subject(), subject);
    }
}
