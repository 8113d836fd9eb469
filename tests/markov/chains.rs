//! Random chains against dense elimination.

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use proptest::prelude::*;
use spielbaum_markov::{Chain, Cutoff, Exact, Expectation, Float};
use spielbaum_prob::Number;
use spielbaum_testkit::{chains, seeded};

use crate::plain::{Plain, among};
use crate::{assert_encloses, budget, ratio};

/// A set of about a quarter of the states.
pub(crate) fn sets() -> impl Strategy<Value = u8> {
    any::<(u8, u8)>().prop_map(|(a, b)| a & b)
}

#[track_caller]
fn assert_near(float: f64, exact: &BigRational) {
    assert!((float - exact.as_f64()).abs() <= 1e-9 * exact.as_f64(), "{float} is not {exact}");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn reaching_and_avoiding(table in chains(8, 0..=0), target in sets(), avoided in sets()) {
        let (target, avoided) = (among(target), among(avoided));
        let expected = Plain::of(&table).reach(target, avoided);
        let chain = Chain::explore(&table, &budget())?;
        let question = chain.reach(|&state| target(state)).avoiding(|&state| avoided(state));
        let floats = question.solve(Float, &budget())?;
        for (state, value) in question.solve(Exact, &budget())?.iter() {
            assert_eq!(value, expected[*state]);
            assert_eq!(question.clone().starting_at(state)?.probability(Exact, &budget())?, value);
            assert_encloses(&floats.value(state)?, &value);
            assert!(!value.is_integer() || floats.value(state)?.is_exact());
        }
    }

    #[test]
    fn means_and_variances(table in chains(7, -4..=9), target in any::<u8>()) {
        let (plain, target) = (Plain::of(&table), among(target & !1));
        let chain = Chain::explore(&table, &budget())?;
        for (total, is_steps) in [(chain.reward(), false), (chain.steps(), true)] {
            let earned = |reward| ratio(if is_steps { 1 } else { reward }, 1);
            let means = plain.total(target, |arrow| earned(arrow.2));
            let squares = plain.total(target, |&(next, _, reward)| {
                earned(reward) * (earned(reward) + means[next].clone().unwrap_or_default() * ratio(2, 1))
            });
            let variance = squares[0].clone().zip(means[0].clone()).map(|(square, mean)| square - mean.pow(2));
            let total = total.until(|&state| target(state));
            assert_eq!(total.mean(Exact, &budget())?.finite(), means[0]);
            assert_eq!(total.variance(Exact, &budget())?.finite(), variance);
            let floats = [total.mean(Float, &budget())?, total.variance(Float, &budget())?];
            for (bounds, exact) in floats.into_iter().zip([&means[0], &variance]) {
                assert_eq!(bounds == Expectation::Infinite, exact.is_none());
                exact.iter().zip(bounds.finite()).for_each(|(exact, bounds)| assert_encloses(&bounds, exact));
            }
        }
    }

    #[test]
    fn absorption_and_visits(table in chains(7, 0..=0)) {
        let (plain, chain) = (Plain::of(&table), Chain::explore(&table, &budget())?);
        let (exact, float) = (chain.absorption(Exact, &budget())?, chain.absorption(Float, &budget())?);
        let floats = chain.visits(Float, &budget())?;
        assert_eq!(floats.len(), chain.states().len());
        for ((&state, visits), (_, bounds)) in chain.visits(Exact, &budget())?.into_iter().zip(floats) {
            let (hits, arrows) = (plain.reach(|other| other == state, |_| false), &plain.0[state]);
            let absorbs = arrows.iter().all(|arrow| arrow.0 == state);
            assert_eq!(exact.probability(&state), if absorbs { hits[0].clone() } else { Zero::zero() });
            assert_near(float.probability(&state), &exact.probability(&state));
            let returns: BigRational = arrows.iter().map(|arrow| &arrow.1 * &hits[arrow.0]).sum();
            let expected = (!returns.is_one()).then(|| &hits[0] / (ratio(1, 1) - returns));
            assert_eq!(visits.finite(), expected);
            expected.iter().for_each(|exact| assert_encloses(&bounds.finite().unwrap(), exact));
        }
    }

    #[test]
    fn the_state_after_some_steps(table in chains(7, 0..=0), steps in 0..6_u64) {
        let (plain, chain) = (Plain::of(&table), Chain::explore(&table, &budget())?);
        let start = (0..table.state_count()).map(|state| ratio((state == 0).into(), 1)).collect();
        let masses: Vec<_> = (0..steps).fold(start, |masses: Vec<_>, _| plain.step(&masses));
        let (exact, float) = (chain.after(steps, Exact, &budget())?, chain.after(steps, Float, &budget())?);
        for (state, mass) in masses.iter().enumerate() {
            assert_eq!(exact.probability(&state), *mass);
            assert_near(float.probability(&state), mass);
        }
    }

    /// Only the long-run distribution is stationary and gives each closed class its due.
    #[test]
    fn the_long_run(table in chains(7, 0..=0)) {
        let (plain, chain) = (Plain::of(&table), Chain::explore(&table, &budget())?);
        let (exact, float) = (chain.long_run(Exact, &budget())?, chain.long_run(Float, &budget())?);
        let shares: Vec<_> = (0..table.state_count()).map(|state| exact.probability(&state)).collect();
        assert_eq!(plain.step(&shares), shares);
        shares.iter().enumerate().for_each(|(state, share)| assert_near(float.probability(&state), share));
        let (classes, by_class) = (chain.classes(&budget())?, chain.stationary_by_class(Exact, &budget())?);
        assert_eq!(classes.iter().filter(|class| class.is_closed()).count(), by_class.len());
        for (class, own) in classes.iter().filter(|class| class.is_closed()).zip(by_class) {
            let due = &plain.reach(|state| class.states().contains(&&state), |_| false)[0];
            class.states().iter().for_each(|&state| assert_eq!(own.probability(state) * due, shares[*state]));
        }
    }

    #[test]
    fn classes_and_periods(table in chains(8, 0..=0)) {
        let (plain, chain) = (Plain::of(&table), Chain::explore(&table, &budget())?);
        let step = |set: &u8| {
            let next = |state: usize| match &plain.0[state][..] {
                [] => 1 << state,
                arrows => arrows.iter().fold(0, |all, arrow| all | 1 << arrow.0),
            };
            Some((0..plain.0.len()).filter(|&state| among(*set)(state)).fold(0, |all, s| all | next(s)))
        };
        let later = |state: usize| std::iter::successors(Some(1_u8 << state), step).take(32);
        let leads = |from: usize, to: usize| later(from).any(|set| among(set)(to));
        let classes = chain.classes(&budget())?;
        assert_eq!(classes.iter().map(|class| class.states().len()).sum::<usize>(), chain.states().len());
        for (place, class) in classes.iter().enumerate() {
            let first = *class.states()[0];
            let ahead: Vec<_> = chain.states().iter().filter(|&&to| leads(first, to)).collect();
            let members: Vec<_> = ahead.iter().copied().filter(|&&from| leads(from, first)).collect();
            assert_eq!((class.states(), class.is_closed()), (&members[..], members == ahead));
            let returns = (0..).zip(later(first)).filter(|&(_, set)| among(set)(first));
            assert_eq!(class.period().unwrap_or(0), returns.fold(0_u32, |all, (steps, _)| all.gcd(&steps)));
            assert!(classes[..place].iter().all(|earlier| !leads(first, *earlier.states()[0])));
        }
    }

    /// The twin is the chain over pairs of a state and a total.
    #[test]
    fn the_distribution_of_a_total(table in chains(5, 0..=2), target in any::<u8>()) {
        let (plain, target, size) = (Plain::of(&table), among(target & !1), table.state_count());
        let pair = |at: usize| {
            let arrows = plain.0[at % size].iter().filter(|_| at / size < 4 && !target(at % size));
            arrows.map(|(next, p, r)| ((at / size + *r as usize).min(4) * size + next, p.clone(), 0)).collect()
        };
        let pairs = Plain((0..5 * size).map(pair).collect());
        let chain = Chain::explore(&table, &budget())?;
        let total = chain.reward().until(|&state| target(state));
        let exact = total.distribution(Cutoff::above(3), Exact, &budget())?;
        let float = total.distribution(Cutoff::above(3), Float, &budget())?;
        assert!(exact.iter().all(|(total, _)| (0..=3).contains(total)));
        for sum in 0..4 {
            let expected = &pairs.reach(|at| at / size == sum && target(at % size), |_| false)[0];
            assert_eq!(exact.probability(&(sum as i64)), *expected);
            assert_near(float.probability(&(sum as i64)), expected);
        }
        assert_near(*float.cut_off(), exact.cut_off());
    }
}
