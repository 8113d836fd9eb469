//! Random games, beside the exact solver that lists all transitions.

use proptest::prelude::*;
use spielbaum_core::Budget;
use spielbaum_core::process::{self, Process, Step};
use spielbaum_policy::{Error, Solver};
use spielbaum_prob::Number;
use spielbaum_testkit::{assert_process_conforms, seeded};

use crate::tower::towers;
use crate::{assert_agrees, contains};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_bounds_contain_the_exact_values_and_pass_the_check(
        tower in towers(),
        tolerance in prop::sample::select(&[1e-9, 1e-9, 1e-2][..]),
    ) {
        let (solver, budget) = (Solver::new(&tower).with_tolerance(tolerance), &Budget::new());
        let policy = solver.solve(budget)?;
        let exact = assert_agrees(&tower, &policy);
        prop_assert!(contains(policy.check(budget)?.value, &exact));
        let start = tower.start();
        prop_assert_eq!(solver.solve_start(budget)?.advice(&start)?, policy.advice(&start)?);
        match solver.exact(budget) {
            Ok(fraction) => prop_assert_eq!(fraction, exact),
            Err(error) => prop_assert!(tower.has_cycles && matches!(error, Error::Unsupported(_))),
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_games_conform_and_simulate_to_their_values(tower in towers()) {
        assert_process_conforms(&tower);
        let policy = Solver::new(&tower).solve(&Budget::new())?;
        let [one, three] = [1, 3].map(|n| policy.simulate(1500, 7, &Budget::new().with_threads(n)));
        let (one, value) = (one?, policy.value(policy.start())?.midpoint());
        let mean = one.mean().unwrap();
        prop_assert!((mean.value() - value).abs() <= 5.0 * mean.standard_error() + 1e-6);
        prop_assert_eq!(one, three?);
    }
}

#[test]
fn float_weights_and_huge_rewards_that_cancel_are_bounded() {
    // The floats 0.1, 0.2 and 0.7 do not sum to 1, and count relative to their total.
    let game = process::from_fn(0, |&at: &u8, step: &mut Step<_, f64>| {
        if at < 20 {
            step.outcome(0.1, at + 1).rewards([1e5 + 0.3, 1e5]);
            step.outcome(0.2, at + 2).rewards([-0.7, 0.1]);
            step.outcome(0.7, at / 4 * 4).rewards([1.0 / 3.0, 0.0]);
        }
    });
    let game = game.with_players(2).with_tiers(|&at| u64::from(at) / 4);
    let policy = Solver::new(&game).with_tolerance(1e-6).solve(&Budget::new()).unwrap();
    assert!(assert_agrees(&game, &policy).as_f64() > 1.0);
    policy.check(&Budget::new()).unwrap();
}
