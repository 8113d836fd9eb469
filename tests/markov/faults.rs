//! One test for each kind of fault that other tools for chains have had.

use num_rational::BigRational;
use num_traits::Signed;
use spielbaum_core::process::{self, Step, StepError};
use spielbaum_markov::{Chain, Cutoff, Error, Exact, Expectation, Float, Mdp};

use crate::{assert_encloses, budget, ratio};

/// A decision process from a list of state, choice, next state, weight and reward.
fn listed(list: &[(u8, char, u8, u64, i64)]) -> Mdp<u8, char> {
    let process = process::from_fn(0, |&state: &u8, step: &mut Step<u8, u64, char>| {
        let mut open = None;
        for &(_, choice, next, weight, reward) in list.iter().filter(|entry| entry.0 == state) {
            if open.replace(choice) != Some(choice) {
                step.choice(choice);
            }
            step.outcome(weight, next).reward(reward);
        }
    });
    Mdp::explore(&process, &budget()).unwrap()
}

#[test]
fn rows_that_sum_to_one_within_rounding_lose_nothing() -> Result<(), Error> {
    let third = 0.333_333_333_3;
    let chain = Chain::from_matrix(&[[third, third, third], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
    assert!(chain.absorption(Exact, &budget())?.is_complete());
    assert_eq!(chain.reach(|&state| state == 1).probability(Exact, &budget())?, ratio(1, 2));
    assert_encloses(&chain.steps().mean(Float, &budget())?.finite().unwrap(), &ratio(3, 2));
    Ok(())
}

#[test]
fn rows_that_are_no_distributions_are_refused() {
    let fault = |row: [f64; 2]| match Chain::from_matrix(&[[1.0, 0.0], row]) {
        Err(Error::Step { state, fault, .. }) if state == "1" => fault,
        other => panic!("{other:?}"),
    };
    assert_eq!(fault([0.5, 0.25]), StepError::Total("0.75".into()));
    assert_eq!(fault([1.5, -0.5]), StepError::Probability("-0.5".into()));
    assert_eq!(fault([f64::NAN, 1.0]), StepError::Probability("NaN".into()));
    assert_eq!(fault([0.0, 0.0]), StepError::NoOutcome);
    let nearly = Chain::from_matrix(&[[ratio((1 << 60) - 1, 1 << 60)]]);
    assert!(matches!(nearly, Err(Error::Step { fault: StepError::Total(_), .. })));
    assert!(matches!(Chain::from_matrix(&[[1_u64, 1]]), Err(Error::Shape { .. })));
    assert!(matches!(Chain::from_matrix::<u64, [u64; 0]>(&[]), Err(Error::Shape { .. })));
}

#[test]
fn an_edge_of_probability_zero_is_no_edge() -> Result<(), Error> {
    let chain = Chain::from_matrix(&[[1_u64, 1, 0], [0, 1, 0], [1, 0, 1]])?;
    let steps = chain.steps().until(|&state| state == 1).mean(Exact, &budget())?;
    assert_eq!((steps.finite(), chain.classes(&budget())?.len()), (Some(ratio(2, 1)), 3));
    assert!(chain.reach(|&state| state == 2).probability(Float, &budget())?.is_exact());
    Ok(())
}

#[test]
fn negative_rewards_count() -> Result<(), Error> {
    let mdp = listed(&[(0, 'a', 1, 1, 2), (0, 'b', 0, 1, -3), (0, 'b', 1, 1, 1)]);
    let least = mdp.minimize().reward().solve(Exact, &budget())?;
    assert_eq!((least.value(&0)?.finite(), least.choice(&0)?), (Some(ratio(-2, 1)), Some(&'b')));
    assert_encloses(
        &mdp.minimize().reward().mean(Float, &budget())?.finite().unwrap(),
        &ratio(-2, 1),
    );
    let totals =
        least.chain(&budget())?.reward().distribution(Cutoff::tail(1e-3), Exact, &budget())?;
    assert_eq!([1, -2, -5].map(|total| totals.probability(&total)), [2, 4, 8].map(|n| ratio(1, n)));
    assert!(totals.cut_off().is_positive() && *totals.cut_off() <= ratio(1, 1_000));

    let pump = listed(&[(0, 'a', 1, 1, 0), (0, 'b', 0, 1, -1)]);
    assert!(matches!(
        pump.minimize().reward().mean(Float, &budget()),
        Err(Error::Unbounded { state, .. }) if state == "0"));
    Ok(())
}

#[test]
fn an_infinite_optimum_has_a_policy_that_attains_it() -> Result<(), Error> {
    // Each choice leads to a state of infinite value, but only `b` in both states never arrives.
    let mdp = listed(&[
        (0, 'a', 1, 1, 9),
        (0, 'a', 2, 1, 9),
        (0, 'b', 1, 1, 0),
        (1, 'a', 0, 1, 9),
        (1, 'a', 2, 1, 9),
        (1, 'b', 0, 1, 0),
    ]);
    let most = mdp.maximize().reward().solve(Float, &budget())?;
    assert_eq!(most.value(&0)?, Expectation::Infinite);
    assert_eq!(most.chain(&budget())?.reward().mean(Exact, &budget())?, Expectation::Infinite);
    Ok(())
}

#[test]
fn a_free_cycle_is_no_way_to_arrive() -> Result<(), Error> {
    let mdp = listed(&[
        (0, 'w', 1, 1, 0),
        (0, 'g', 2, 1, 7),
        (1, 'w', 0, 1, 0),
        (1, 'g', 2, 1, 5),
        (1, 'g', 3, 2, 5),
    ]);
    let least = mdp.minimize().reward().solve(Float, &budget())?;
    assert_encloses(&least.value(&0)?.finite().unwrap(), &ratio(5, 1));
    assert_eq!([least.choice(&0)?, least.choice(&1)?], [Some(&'w'), Some(&'g')]);
    let likeliest = mdp.maximize().reach(|&state| state == 3).solve(Float, &budget())?;
    assert_encloses(&likeliest.value(&0)?, &ratio(2, 3));
    assert_eq!((likeliest.choice(&1)?, likeliest.ties(&1)?), (Some(&'g'), vec![&'w', &'g']));
    Ok(())
}

/// Haddad and Monmege's chain: two arms, on which every step falls back to the middle half of the
/// time. Value iteration seems to converge on it at once.
fn two_arms(length: i32) -> Result<Chain<i32>, Error> {
    let process = process::from_fn(0, |&at: &i32, step: &mut Step<_>| {
        let outcomes = if at == 0 { [(7, 1), (3, -1)] } else { [(1, at + at.signum()), (1, 0)] };
        for (weight, next) in outcomes.into_iter().filter(|_| at.abs() < length) {
            step.outcome(weight, next);
        }
    });
    Chain::explore(&process, &budget())
}

#[test]
fn slow_convergence_does_not_fool_floats() -> Result<(), Error> {
    // With the longer arms, the chance to leave is below the range of a float.
    for length in [100, 1_500] {
        let chain = two_arms(length)?;
        let right = chain.reach(|&at| at == length);
        assert_encloses(&right.probability(Float, &budget())?, &ratio(7, 10));
        assert_eq!(right.probability(Exact, &budget())?, ratio(7, 10));
    }
    Ok(())
}

#[test]
fn floats_say_when_they_fail() -> Result<(), Error> {
    let chain = two_arms(1_500)?;
    let steps = chain.steps().mean(Float, &budget());
    assert!(
        matches!(steps, Err(Error::Imprecise { bounds, .. }) if *bounds.upper() == f64::INFINITY),
        "{steps:?}"
    );
    let exact = ratio(3, 1) * ratio(2, 1).pow(1_499) - ratio(2, 1);
    assert_eq!(chain.steps().mean(Exact, &budget())?.finite(), Some(exact));
    Ok(())
}

#[test]
fn reducible_and_periodic_chains_have_a_long_run() -> Result<(), Error> {
    let chain = Chain::from_matrix(&[[0_u64, 1, 0, 3], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])?;
    assert!(matches!(chain.stationary(Exact, &budget()), Err(Error::Reducible { classes: 2, .. })));
    let shares = chain.long_run(Exact, &budget())?;
    assert_eq!([1, 2, 3].map(|state| shares.probability(&state)), [1, 1, 6].map(|n| ratio(n, 8)));
    assert_eq!(chain.after(1_001, Exact, &budget())?.probability(&2), ratio(0, 1));
    assert_eq!(*chain.absorption(Exact, &budget())?.cut_off(), ratio(1, 4));
    assert!(chain.classes(&budget())?.iter().any(|class| class.period() == Some(2)));
    Ok(())
}

#[test]
fn shares_of_many_magnitudes_are_positive_and_precise() -> Result<(), Error> {
    for (up, down) in [(1, 1_000_000), (1_000_000, 1)] {
        let process = process::from_fn(0, |&at: &i32, step: &mut Step<_>| {
            step.outcome(up, (at + 1).min(2_500));
            step.outcome(down, (at - 1).max(0));
        });
        let shares = Chain::explore(&process, &budget())?.stationary(Float, &budget())?;
        for distance in 0..40 {
            let share = shares.probability(&if up == 1 { distance } else { 2_500 - distance });
            assert!(
                (share / (1e-6_f64.powi(distance) * (1.0 - 1e-6)) - 1.0).abs() < 1e-9,
                "{share}"
            );
        }
    }
    let tiny = ratio(1, 10).pow(400);
    let rare = Chain::from_matrix(&[
        [ratio(1, 1) - &tiny, tiny.clone()],
        [ratio(1, 1), BigRational::default()],
    ])?;
    assert_eq!(
        rare.steps().until(|&state| state == 1).mean(Exact, &budget())?.finite(),
        Some(tiny.recip())
    );
    Ok(())
}

#[test]
fn two_choices_with_one_name() {
    let game = spielbaum_core::process::from_fn(7, |&at: &u8, step: &mut Step<_, u64, char>| {
        for reward in (1..=2).filter(|_| at == 7) {
            step.choice('a').outcome(1, 0).reward(reward);
        }
    });
    let error = Mdp::explore(&game, &budget()).unwrap_err();
    assert_eq!(error.to_string(), "in state 7: two different choices are both called 'a'");
}
