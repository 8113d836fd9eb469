//! The conformance suite for a process.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use proptest::prelude::*;
use spielbaum_core::process::{self, Step};
use spielbaum_testkit::{ProcessConformance, assert_process_conforms, dice_games, seeded};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_processes_conform(game in dice_games(12, 3, -2..=2)) {
        prop_assert!(assert_process_conforms(&game).exhaustive);
    }
}

type Turn = Step<u32, u64, char>;

/// A walk by one or two squares, in which `mistake` adds to the step on square `at`. Gives the
/// message and the length of the way there.
fn fault(at: u32, mistake: impl Fn(&mut Turn)) -> (String, usize) {
    let walk = process::from_fn(0, |&square, step: &mut Step<_, u64, char>| {
        step.choice('a').outcome(1, square + 1);
        step.choice('b').outcome(1, square + 2);
        if square == at { mistake(step) } else { step.turn(square as usize % 2) }
    });
    let fault = ProcessConformance::new(&walk.with_players(2)).with_states(50).check().unwrap_err();
    assert!(fault.to_string().ends_with(&format!(":\n{at}")), "{fault}");
    (fault.message().to_owned(), fault.moves().len())
}

#[test]
fn each_mistake_is_found_near_the_start_and_far_from_it() {
    let calls = Cell::new(0);
    type Mistake<'a> = &'a dyn Fn(&mut Turn);
    let mistakes: [(Mistake<'_>, _); 4] = [
        (&|_| {}, "no call of `turn`"),
        (&|step| step.turn(2), "no player 2"),
        (&|step| _ = step.choice('a').outcome(1, 0), "both called 'a'"),
        (&|step| step.turn(calls.replace(1 - calls.get())), "differ"),
    ];
    for (mistake, words) in mistakes {
        let (near, far) = (fault(6, mistake), fault(300, mistake));
        assert!(near.0.contains(words) && near.1 == 3 && far.0.contains(words), "{near:?} {far:?}");
    }
}

#[test]
fn equality_that_leaves_out_what_matters_is_found() {
    #[derive(Clone, Debug, Eq)]
    struct Purse {
        square: u8,
        coins: i64,
    }
    impl PartialEq for Purse {
        fn eq(&self, other: &Self) -> bool {
            self.square == other.square
        }
    }
    impl Hash for Purse {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.square.hash(state);
        }
    }
    let walk = process::from_fn(Purse { square: 0, coins: 0 }, |at, step: &mut Step<_>| {
        for pips in (1..=2).filter(|_| at.square < 9) {
            step.outcome(1, Purse { square: at.square + pips, coins: at.coins + 1 })
                .reward(at.coins);
        }
    });
    let fault = ProcessConformance::new(&walk).check().unwrap_err();
    assert!(fault.message().contains("equals Purse { square: 2, coins: 2 }"), "{fault}");
}
