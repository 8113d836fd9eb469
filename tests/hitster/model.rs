//! The published formulas and the forecast.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use spielbaum_hitster::published::*;
use spielbaum_hitster::{Earn, Error, Forecast, Rules};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn the_forecast_gives_the_reference_rows() {
    let rows = [
        (66, 3.5, 0.25, Some(5), 33, 23.639_136, 20.661_038),
        (66, 3.5, 0.25, None, 38, 26.254_371, 22.429_335),
        (60, 3.0, 0.5, Some(5), 54, 35.857_043, 27.656_634),
        (60, 2.5, 0.6, Some(5), 87, 57.072_706, 37.334_413),
        (60, 2.0, 0.7, Some(5), 264, 165.364_814, 56.306_506),
    ];
    for (years, sigma, naming, cap, rounds, hits, distinct) in rows {
        let forecast = Forecast::new(years, sigma, naming, Rules::default().with_cap(cap).unwrap());
        let forecast = forecast.unwrap();
        let end = forecast.end().unwrap();
        assert_eq!((end.round, forecast.trajectory().len() as u64), (rounds, rounds));
        assert_near(end.hits, hits, 1e-6);
        assert_near(end.distinct_years, distinct, 1e-6);
    }
}

#[test]
fn the_small_formulas_give_the_published_figures() {
    assert_near(rule_of_thumb(3.0, 5.0), 0.3, 1e-12);
    assert_eq!((rule_of_thumb(30.0, 5.0), full_table_chance(20.0)), (1.0, 0.1));
    assert_eq!(
        (random_year_chance(&[10.0, 30.0]), widest_gap_chance(&[10.0, 30.0])),
        (0.625, 0.75)
    );
    assert_eq!(distinct_years_approximately(60, 60.0), 29.5);
    assert_near(distinct_years(60, 60.0) / 60.0, 0.64, 0.005);
    assert_near(gap_chance(2.0, 1.0), 0.682_689_492_137, 1e-12);
    assert_near(level_naming(1.0 / 3.0, Earn::Always).unwrap(), 2.0 / 3.0, 1e-12);
    assert_eq!([0.49, 0.5].map(|chance| level_naming(chance, Earn::Placed)), [None, Some(1.0)]);
}

#[test]
fn the_shortcut_for_tokens_ends_the_published_example_early() {
    let forecast = Forecast::new(66, 3.5, 0.25, Rules::default()).unwrap();
    let mut rounds = forecast.trajectory().iter();
    let end =
        rounds.find(|now| 5.0 + tokens_by_shortcut(now.round as u32, now.chance, 0.25) <= 0.0);
    assert_near(end.unwrap().hits, 17.4, 0.05);
}

#[test]
fn bad_parameters_are_named() {
    let error =
        |years, sigma, naming| Forecast::new(years, sigma, naming, Rules::default()).unwrap_err();
    for sigma in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(error(60, sigma, 0.5).to_string().starts_with("sigma must be"));
    }
    for naming in [-0.1, 1.1, f64::NAN] {
        assert!(error(60, 3.0, naming).to_string().starts_with("the naming rate must be"));
    }
    assert!(matches!(error(0, 3.0, 0.5), Error::Parameter { .. }));
    assert!(matches!(error(2_001, 3.0, 0.5), Error::TooLarge { .. }));
    assert!(
        Rules::default().with_tokens(0).is_err() && Rules::default().with_cap(Some(0)).is_err()
    );
}

/// The forecast with no leap and no test for endlessness: its rounds and hits, if it ends in time.
fn plain_forecast(years: f64, sigma: f64, naming: f64, cap: f64) -> Option<(u64, f64)> {
    let (mut distinct, mut tokens, mut hits) = (1.0, 5.0_f64, 0.0);
    (1..=20_000).find_map(|round| {
        let chance = hit_chance(distinct, years, sigma);
        distinct = next_distinct_years(distinct, years, chance);
        hits += chance;
        tokens = (tokens + token_drift(chance, naming)).min(cap);
        (tokens <= 0.0).then_some((round, hits))
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_forecast_ends_where_the_plain_loop_does(
        years in 1..40_u32, sigma in 0.4..2.5, naming in 0.0..1.0, capped: bool,
    ) {
        let rules = Rules::default().with_cap(capped.then_some(5)).unwrap();
        let forecast = Forecast::new(years, sigma, naming, rules).unwrap();
        let plain = plain_forecast(years.into(), sigma, naming, if capped { 5.0 } else { f64::INFINITY });
        let end = forecast.end().filter(|end| end.round <= 20_000);
        prop_assert_eq!(end.map(|end| end.round), plain.map(|plain| plain.0));
        prop_assert!(end.zip(plain).is_none_or(|(end, plain)| (end.hits - plain.1).abs() < 1e-6));
    }

    #[test]
    fn the_closed_form_of_distinct_years_is_the_recurrence(cards in 0..200_u32, years in 1..100_u32) {
        let plain = (0..cards).fold(1.0, |so_far, _| next_distinct_years(so_far, years.into(), 1.0));
        assert_near(distinct_years(cards, years.into()), plain, 1e-9);
    }

    #[test]
    fn the_widest_gap_is_never_worse(widths in prop::collection::vec(0.1..30.0, 1..20)) {
        prop_assert!(widest_gap_chance(&widths) >= random_year_chance(&widths) - 1e-12);
    }
}
