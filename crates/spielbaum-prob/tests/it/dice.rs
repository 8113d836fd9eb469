use proptest::prelude::*;
use spielbaum_prob::{Dist, Error, Number};
use spielbaum_testkit::{dists, seeded};

use crate::exact;

/// Every roll of so many dice, each sorted.
fn rolls(die: &Dist<i64>, copies: u32) -> Dist<Vec<i64>> {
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
