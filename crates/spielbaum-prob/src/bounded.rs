//! A value that is known to lie in an interval.

use std::fmt::{self, Display, Formatter};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, pow};

use crate::{Error, Number};

/// A value that certainly lies between two bounds, both included. Float bounds may be infinite.
///
/// It shows as `[lower, upper]`, or as one number if the bounds meet. A precision, as in `{:.3}`,
/// rounds two bounds outwards, so that they still hold. With the feature `serde` it has
/// the keys `lower` and `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounded<P = f64> {
    lower: P,
    upper: P,
}

impl<P: Number> Bounded<P> {
    /// A value from `lower` to `upper`.
    ///
    /// # Errors
    /// [`Error::Bounds`] if `lower` is above `upper`, or either is NaN.
    pub fn new(lower: P, upper: P) -> Result<Self, Error> {
        if lower <= upper {
            Ok(Self { lower, upper })
        } else {
            Err(Error::Bounds { lower: lower.to_string(), upper: upper.to_string() })
        }
    }

    /// A value that is known exactly.
    ///
    /// # Panics
    /// If it is NaN.
    pub fn exact(value: P) -> Self {
        Self::ordered(value.clone(), value)
    }

    pub(crate) fn ordered(lower: P, upper: P) -> Self {
        assert!(lower <= upper, "{lower} and {upper} are not bounds");
        Self { lower, upper }
    }

    /// The value is at least this.
    pub fn lower(&self) -> &P {
        &self.lower
    }

    /// The value is at most this.
    pub fn upper(&self) -> &P {
        &self.upper
    }

    /// Whether the bounds meet.
    pub fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    /// The distance between the bounds.
    pub fn width(&self) -> P {
        if self.is_exact() { P::zero() } else { self.upper.clone() - &self.lower }
    }

    /// The middle between the bounds. It is infinite if one bound is, and zero if they are opposite.
    pub fn midpoint(&self) -> P {
        if self.is_exact() {
            return self.lower.clone();
        }
        if self.lower == -self.upper.clone() {
            return P::zero();
        }
        let half = |bound: &P| bound.clone() / P::integer(2);
        half(&self.lower) + half(&self.upper)
    }

    /// Whether `value` lies between the bounds.
    pub fn contains(&self, value: &P) -> bool {
        self.lower <= *value && *value <= self.upper
    }
}

impl<P: Number> Display for Bounded<P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (lower, upper) = (&self.lower, &self.upper);
        match (f.precision(), self.is_exact()) {
            (None, true) => Display::fmt(lower, f),
            (None, false) => write!(f, "[{lower}, {upper}]"),
            (Some(digits), true) => f.write_str(&decimal(lower, digits, BigRational::round)),
            (Some(digits), false) => {
                let lower = decimal(lower, digits, BigRational::floor);
                write!(f, "[{lower}, {}]", decimal(upper, digits, BigRational::ceil))
            }
        }
    }
}

/// `value` with so many digits after the point. `round` settles the last one.
fn decimal<P: Number>(value: &P, digits: usize, round: fn(&BigRational) -> BigRational) -> String {
    let Some(exact) = value.to_rational() else { return value.to_string() };
    let units = round(&(exact * pow(BigInt::from(10), digits))).to_integer();
    let mut text = units.magnitude().to_string();
    if digits > 0 {
        text.insert_str(0, &"0".repeat((digits + 1).saturating_sub(text.len())));
        text.insert(text.len() - digits, '.');
    }
    if units.is_negative() { format!("-{text}") } else { text }
}
