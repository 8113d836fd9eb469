use spielbaum_prob::{BigRational, Bounded, Dist, Error, Estimate, Truncated};

use crate::exact;

fn floats(weights: &[f64]) -> impl Iterator<Item = (usize, f64)> {
    weights.iter().copied().enumerate()
}

#[test]
fn outcomes_are_sorted_and_merged_and_impossible_ones_dropped() {
    let dist: Dist<char> = Dist::from_counts([('c', 1_u8), ('a', 2), ('b', 0), ('c', 3)]).unwrap();
    assert_eq!(dist.to_string(), "{a: 1/3, c: 2/3}");
    assert_eq!(format!("{dist:#}"), "a   33.33333 %  1/3\nc   66.66667 %  2/3");
    assert_eq!(dist.probability(&'b'), exact("0"));
}

#[test]
fn faulty_weights_are_named() {
    let message = |weights| Dist::from_weights(floats(weights)).unwrap_err().to_string();
    assert_eq!(message(&[1.0, -2.0]), "the weight at index 1 is negative: -2");
    assert_eq!(message(&[f64::NAN]), "the weight at index 0 is NaN, which is not a finite number");
    assert!(message(&[1.0, f64::INFINITY]).contains("index 1 is inf"));
    assert_eq!(message(&[0.0, -0.0]), "all weights are zero");
    assert_eq!(Dist::from_weights(floats(&[])), Err(Error::Empty));
    assert_eq!(Dist::from_probabilities(floats(&[])), Err(Error::Empty));
    assert_eq!(Dist::<u8>::uniform([]), Err(Error::Empty));
    assert_eq!(Dist::<i8>::die(0), Err(Error::Empty));
    assert_eq!(Dist::<i8>::die(-3), Err(Error::Empty));
    assert_eq!(Dist::<u8>::mixture([]), Err(Error::Empty));
    assert!(matches!(Dist::bernoulli(1.5), Err(Error::NotAProbability { .. })));
    assert!(matches!(Dist::bernoulli(f64::NAN), Err(Error::NotAProbability { .. })));
}

#[test]
fn only_floats_may_miss_the_total_and_only_by_rounding() {
    assert!(Dist::from_probabilities(floats(&[0.1; 10])).is_ok());
    let scaled = Dist::from_probabilities(floats(&[0.5, 0.5 + 1e-10])).unwrap();
    assert!((scaled.probability_that(|_| true) - 1.0).abs() < 1e-15);
    let short = Dist::from_probabilities(floats(&[0.5, 0.25])).unwrap_err();
    assert_eq!(short.to_string(), "the probabilities add up to 0.75, not to 1");
    let nearly = [(0, exact("1")), (1, exact("1e-400"))];
    assert!(matches!(Dist::from_probabilities(nearly), Err(Error::Total { .. })));
}

#[test]
fn float_weights_may_be_huge_or_tiny() {
    for weight in [f64::MAX, 5e-324] {
        assert_eq!(Dist::from_weights(floats(&[weight; 2])).unwrap().probability(&0), 0.5);
    }
}

#[test]
fn the_impossible_is_no_condition() {
    let die: Dist<u8> = Dist::die(6).unwrap();
    assert_eq!(die.condition(|&pips| pips > 6), Err(Error::Impossible));
    assert_eq!(die.condition(|&pips| pips > 4), Dist::uniform([5, 6]));
}

#[test]
fn statistics_of_a_die() {
    let die: Dist<u8> = Dist::die(6).unwrap();
    assert_eq!((die.mean(), die.variance()), (exact("7/2"), exact("35/12")));
    assert_eq!((die.cdf(&0), die.cdf(&2), die.cdf(&9)), (exact("0"), exact("1/3"), exact("1")));
    let quantiles = ["0", "1/6", "0.17", "1"].map(|level| *die.quantile(&exact(level)).unwrap());
    assert_eq!(quantiles, [1, 1, 2, 6]);
    assert!(die.quantile(&exact("1.01")).is_err());
    assert_eq!((*die.median(), *die.mode(), *die.sum_of(2).unwrap().mode()), (3, 1, 7));
    assert_eq!(*Dist::<u8, f64>::die(12).unwrap().median(), 6);
    assert!((die.entropy() - 6_f64.log2()).abs() < 1e-15);
    assert_eq!(die.total_variation(&Dist::die(4).unwrap()), exact("1/3"));
}

#[test]
fn a_float_variance_survives_a_large_mean() {
    let dist: Dist<i64, f64> = Dist::uniform([1_000_000_000_000, 1_000_000_000_002]).unwrap();
    assert_eq!(dist.variance(), 1.0);
}

#[test]
fn a_truncated_distribution_accounts_for_all_its_mass() {
    let part = Truncated::new([(1, exact("1/2")), (2, exact("1/4"))], exact("1/4")).unwrap();
    assert_eq!(part.to_string(), "{1: 1/2, 2: 1/4, cut off: 1/4}");
    assert_eq!(part.probability_that(|&n| n > 1).to_string(), "[1/4, 1/2]");
    assert_eq!(part.given_finished().unwrap().to_string(), "{1: 2/3, 2: 1/3}");
    assert!(matches!(part.into_dist(), Err(Error::Incomplete { cut_off, .. }) if cut_off == "1/4"));
    assert!(Truncated::new([(1, 0.5)], 0.25).is_err());
    assert!(Truncated::new([(1, 1.5)], -0.5).is_err());
    let nothing = Truncated::<u8, BigRational>::new([], exact("1")).unwrap();
    assert_eq!(nothing.given_finished(), Err(Error::Impossible));
}

#[test]
fn bounds_and_estimates_are_checked() {
    assert!(Bounded::new(2.0, 1.0).is_err());
    assert!(Bounded::new(f64::NAN, 1.0).is_err());
    assert_eq!(Bounded::new(f64::MAX / 2.0, f64::MAX).unwrap().midpoint(), 0.75 * f64::MAX);
    assert_eq!(Bounded::exact(f64::INFINITY).width(), 0.0);
    assert!(Estimate::new(1.0, -1.0).is_err());
    assert!(Estimate::new(f64::NAN, 1.0).is_err());
    assert_eq!(Estimate::new(4.39312, 0.00231).unwrap().to_string(), "4.3931 ± 0.0023");
}
