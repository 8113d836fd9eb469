use proptest::prelude::*;
use spielbaum_prob::dice::Pool;
use spielbaum_prob::{Bounded, Dist, Error, Number, Truncated};
use spielbaum_testkit::{dists, seeded};

use crate::exact;

/// Every roll of so many dice, each sorted.
pub(crate) fn rolls(die: &Dist<i64>, copies: u32) -> Dist<Vec<i64>> {
    (0..copies).fold(Dist::certain(Vec::new()), |rolls, _| {
        rolls.combine(die, |roll, &face| {
            let mut longer = [&roll[..], &[face]].concat();
            longer.sort_unstable();
            longer
        })
    })
}

fn faces() -> impl Strategy<Value = i64> {
    prop_oneof![8 => -3..4_i64, 1 => -1_000_000_000..1_000_000_000_i64]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn sums_and_pools_match_all_rolls(
        die in dists(faces(), 5), stride in 1..4_i64, copies in 0..6_u32, keep in 0..7_u32,
    ) {
        let die = die.map(|face| face * stride);
        let all = rolls(&die, copies);
        let kept = keep as usize;
        prop_assert_eq!(die.sum_of(copies).unwrap(), all.map(|roll| roll.iter().sum()));
        let highest = all.map(|roll| roll.iter().rev().take(kept).sum());
        prop_assert_eq!(die.keep_highest(copies, keep).unwrap(), highest);
        let lowest = all.map(|roll| roll.iter().take(kept).sum());
        prop_assert_eq!(die.keep_lowest(copies, keep).unwrap(), lowest);
    }
}

#[test]
fn many_dice_have_the_moments_of_a_sum() {
    let sum = Dist::<u32>::die(6).unwrap().sum_of(200).unwrap();
    assert_eq!((sum.len(), sum.mean(), sum.variance()), (1001, exact("700"), exact("1750/3")));
    let float = Dist::<u32, f64>::die(6).unwrap().sum_of(10_000).unwrap();
    assert!((float.mean() - 35_000.0).abs() < 1e-8);
    assert!((float.variance() - 350_000.0 / 12.0).abs() < 1e-6);
}

#[test]
fn a_large_float_pool_neither_overflows_nor_loses_its_tail() {
    let exact = Dist::<u32>::die(6).unwrap().keep_highest(2_000, 2).unwrap();
    let float = Dist::<u32, f64>::die(6).unwrap().keep_highest(2_000, 2).unwrap();
    for sum in [10, 11, 12] {
        assert!((float.probability(&sum) / exact.probability(&sum).as_f64() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn sums_reach_the_ends_of_their_type_and_no_further() {
    let coin = Dist::<i8>::uniform([-64, 63]).unwrap();
    assert_eq!(coin.sum_of(2).unwrap().to_string(), "{-128: 1/4, -1: 1/2, 126: 1/4}");
    assert!(matches!(coin.sum_of(3), Err(Error::Overflow { outcome_type: "i8", .. })));
    assert!(coin.keep_highest(300, 2).is_ok());
    let wide = Dist::<i128>::uniform([i128::MIN, 0, i128::MAX]).unwrap();
    assert_eq!(wide.sum_of(1).as_ref(), Ok(&wide));
    let top = Dist::<u128>::uniform([1, u128::MAX]).unwrap();
    assert_eq!(top.sum_of(1).as_ref(), Ok(&top));
    assert_eq!(
        Dist::<u64>::certain(3).sum_of(u32::MAX),
        Ok(Dist::certain(3 * u64::from(u32::MAX)))
    );
    let sure = Dist::<u64>::certain(3);
    assert_eq!(sure.keep_lowest(u32::MAX, 1 << 30), Ok(Dist::certain(3 << 30)));
}

#[test]
fn work_past_the_limits_is_refused() {
    let die = Dist::<u64>::die(6).unwrap();
    assert!(matches!(die.sum_of(1_000_000), Err(Error::TooLarge { .. })));
    assert!(matches!(die.to_f64().sum_of(u32::MAX), Err(Error::TooLarge { .. })));
    assert!(matches!(die.keep_highest(u32::MAX, 3), Err(Error::TooLarge { .. })));
    assert!(matches!(die.to_f64().keep_highest(200_000_000, 1), Err(Error::TooLarge { .. })));
    assert!(matches!(Dist::<u64>::die(u64::MAX), Err(Error::TooLarge { .. })));
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Runs of equally likely faces and many kept dice take the methods that are made for them.
    #[test]
    fn long_dice_match_a_pool_of_two_kinds(
        runs in proptest::collection::vec((1..14_usize, 0..3_u8), 1..3), copies in 2..8_u32,
        keep in 1..8_u32,
    ) {
        let weights = runs.iter().flat_map(|&(length, weight)| vec![weight; length]).chain([1]);
        let die = Dist::<i64>::from_counts((-3..).zip(weights)).unwrap();
        let pool = Pool::of(&die, copies).with(&Dist::certain(0), 0);
        prop_assert_eq!(die.sum_of(copies), pool.sum());
        prop_assert_eq!(die.keep_highest(copies, keep), pool.keep_highest(keep));
        prop_assert_eq!(die.keep_lowest(copies, keep), pool.keep_lowest(keep));
    }

    #[test]
    fn operators_take_independent_draws(a in dists(-9..9_i64, 4), b in dists(-9..9_i64, 4)) {
        let (a, b): (Dist<i64>, Dist<i64>) = (a, b);
        let plain = |f: fn(i64, i64) -> i64| a.bind(|&x| b.map(|&y| f(x, y)));
        prop_assert_eq!(&a + &b, plain(|x, y| x + y));
        prop_assert_eq!(a.clone() - &b, plain(|x, y| x - y));
        prop_assert_eq!(-(&a * 2) * b.clone() + 1, plain(|x, y| 1 - 2 * x * y));
    }

    #[test]
    fn rerolls_and_explosions_match_rolling_again(
        die in dists(-2..5_i64, 5), from in -2..6_i64, depth in 0..4_u32, copies in 0..3_u32,
    ) {
        let again = |face: &i64| *face >= from;
        let once = die.bind(|&face| if again(&face) { die.clone() } else { Dist::certain(face) });
        prop_assert_eq!(die.reroll_once(again), once);
        let plain = (0..=depth).fold(Dist::certain(None), |rest: Dist<Option<i64>>, _| {
            die.bind(|&face| match again(&face) {
                true => rest.map(|sum| sum.map(|sum| sum + face)),
                false => Dist::certain(Some(face)),
            })
        });
        let exploded = die.explode(again, depth).unwrap();
        prop_assert_eq!(&exploded, &Truncated::from_options(plain));
        let nothing = Truncated::from(Dist::certain(0));
        let sum = (0..copies).fold(nothing, |sum, _| sum.combine(&exploded, |a, b| a + b));
        prop_assert_eq!(exploded.sum_of(copies).unwrap(), sum);
    }
}

#[test]
fn an_overflow_is_an_error_or_a_panic_and_never_wraps() {
    let die = Dist::<u8>::die(200).unwrap();
    assert!(matches!(die.checked_add(&die), Err(Error::Overflow { outcome_type: "u8", .. })));
    assert!(matches!(die.explode(|&face| face == 200, 1), Err(Error::Overflow { .. })));
    assert!(std::panic::catch_unwind(|| &die - 2).is_err());
    let wide = Dist::<u64>::die(200).unwrap();
    assert!(matches!(wide.explode(|&face| face == 200, u32::MAX), Err(Error::TooLarge { .. })));
}

#[test]
fn what_is_cut_off_is_bounded_and_never_rounded_away() {
    let die = Dist::<u32>::die(6).unwrap().explode(|&face| face == 6, 1).unwrap();
    assert_eq!(die.cdf(&7).to_string(), "[31/36, 8/9]");
    let missing = Bounded::new(exact("13"), exact("18")).unwrap();
    assert_eq!(die.mean_within(&missing).to_string(), "[37/9, 17/4]");
    let deep = Dist::<u32, f64>::die(6).unwrap().explode(|&face| face == 6, 29).unwrap();
    let cut_off = deep.sum_of(3).unwrap().cut_off() * 6_f64.powi(30);
    assert!((cut_off - 3.0).abs() < 1e-9, "{cut_off}");
}
