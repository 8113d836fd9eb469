//! Processes that have no answer, and budgets that run out.

use spielbaum_core::process::{self, Process, Step, StepOf, Turns, offer};
use spielbaum_core::{Budget, Limit};
use spielbaum_policy::{Error, Solver};
use spielbaum_testkit::{ProcessConformance, Subject};

fn failure<P: Process<State: Send + Sync> + Sync>(solver: Solver<'_, P>, budget: Budget) -> Error {
    solver.solve(&budget).unwrap_err()
}

/// A player may stop for 5, or earn `reward` and choose again.
fn stalling(reward: i64) -> impl Process<State = bool> + Sync {
    process::from_fn(false, move |&is_over, step: &mut Step<_, u64, bool>| {
        if !is_over {
            step.choice(true).outcome(1, true).reward(5);
            step.choice(false).outcome(1, false).reward(reward);
        }
    })
}

#[test]
fn play_that_may_go_on_for_ever_has_a_value_only_if_that_loses() {
    for reward in [0, 1] {
        let error = failure(Solver::new(&stalling(reward)), Budget::new());
        assert!(matches!(&error, Error::Unsettled { state, .. } if state == "false"), "{error}");
    }
    let game = stalling(-1);
    assert!(
        Solver::new(&game).solve(&Budget::new()).unwrap().value(&false).unwrap().contains(&5.0)
    );
}

#[test]
fn a_state_that_stays_for_good_has_ended() {
    let game = process::from_fn(0, |&at: &u8, step: &mut Step<_>| {
        step.outcome(1, 3.min(at + 1)).reward((at < 3).into());
    });
    assert_eq!(Solver::new(&game).exact(&Budget::new()).unwrap().to_string(), "3");
    let policy = Solver::new(&game).solve(&Budget::new()).unwrap();
    assert!(policy.advice(&3).unwrap().has_ended() && policy.check(&Budget::new()).is_ok());
}

#[test]
fn a_cycle_that_is_rarely_left_is_within_the_tolerance_too() {
    let game = process::from_fn(false, |&is_over, step: &mut Step<_>| {
        if !is_over {
            step.outcome(1999, false);
            step.outcome(1, true).reward(1);
        }
    });
    let policy = Solver::new(&game).with_tolerance(1e-7).solve(&Budget::new()).unwrap();
    let checked = policy.check(&Budget::new()).unwrap();
    assert!(checked.value.contains(&1.0) && checked.width <= 1e-7);
}

#[test]
fn a_request_that_cannot_be_met_says_why() {
    let (game, budget) = (stalling(-1), Budget::new);
    let with_tolerance =
        |tolerance| failure(Solver::new(&game).with_tolerance(tolerance), budget());
    assert!(matches!(with_tolerance(1e-18), Error::Imprecise { .. }));
    assert!(
        [0.0, -1.0, f64::NAN]
            .map(with_tolerance)
            .iter()
            .all(|e| e.to_string().contains("positive"))
    );
    let crowd = process::from_fn(0, |_, _: &mut Step<u8>| ()).with_players(3);
    assert!(failure(Solver::new(&crowd), budget()).to_string().contains("there are 3"));
    let error = Solver::new(&game).store("unused", &budget()).unwrap_err();
    assert!(error.to_string().contains("encoding"));
    let huge = process::from_fn(0, |&at: &u8, step: &mut Step<_, f64>| {
        (at < 3).then(|| step.outcome(1.0, at + 1).reward(f64::MAX));
    });
    assert!(matches!(failure(Solver::new(&huge), budget()), Error::Imprecise { .. }));
}

#[test]
fn an_endless_space_ends_at_a_limit() {
    let rules =
        |&at: &u64, step: &mut Step<_>| (1..4).for_each(|n| _ = step.outcome(1, 3 * at + n));
    let game = process::from_fn(0, rules);
    let error = failure(Solver::new(&game), Budget::new().with_memory(1 << 20));
    assert!(matches!(error, Error::Limit(Limit::Memory { .. })));
    let error = failure(Solver::new(&game), Budget::new().with_nodes(5000));
    assert!(matches!(error, Error::Limit(Limit::Nodes)));
}

/// A walk on a ring, of which only square 0 is between turns.
struct Ring;

impl Process for Ring {
    type State = u8;
    type Weight = u64;
    type Choice = ();
    type Label = ();

    fn start(&self) -> u8 {
        0
    }

    fn step(&self, &at: &u8, step: &mut StepOf<Self>) {
        step.outcome(1, at % 3 + 1);
    }

    offer!(self: turns);
}

impl Turns<u8> for Ring {
    fn is_between(&self, &at: &u8) -> bool {
        at == 0
    }
}

#[test]
fn a_falling_tier_and_a_cycle_inside_a_turn_are_named() {
    let countdown = process::from_fn(3, |&at: &u64, step: &mut Step<_>| {
        at.checked_sub(1).map(|next| step.outcome(1, next));
    });
    let countdown = countdown.with_tiers(|&at| at);
    let error = failure(Solver::new(&countdown), Budget::new()).to_string();
    assert_eq!(error, "the state 1 is in tier 1, and follows one in tier 2");
    assert!(failure(Solver::new(&Ring), Budget::new()).to_string().contains("lies on a cycle"));
    assert_eq!(ProcessConformance::new(&countdown).check().unwrap_err().subject(), Subject::Tiers);
    assert_eq!(ProcessConformance::new(&Ring).check().unwrap_err().subject(), Subject::Turns);
}
