//! Chains and decision processes against plain twins.

mod chains;
mod decisions;
mod drn;
mod export;
mod faults;
mod games;
mod large;
mod plain;
mod prism;

use num_rational::BigRational;
use spielbaum_core::Budget;
use spielbaum_prob::Bounded;

fn budget() -> Budget {
    Budget::new()
}

fn ratio(above: i64, below: i64) -> BigRational {
    BigRational::new(above.into(), below.into())
}

/// Compares without rounding.
#[track_caller]
fn assert_encloses(bounds: &Bounded, value: &BigRational) {
    let [lower, upper] =
        [bounds.lower(), bounds.upper()].map(|&end| BigRational::from_float(end).unwrap());
    assert!(lower <= *value && *value <= upper, "{value} is not within {bounds}");
}
