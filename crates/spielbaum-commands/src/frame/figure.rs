//! How numbers are shown.

use std::fmt::Display;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde_json::Value;

/// Longer fractions are left to `--json` and `--csv`.
pub(super) const READABLE_FRACTION: usize = 48;

/// A probability or a mean, exact or not.
pub(crate) trait Figure {
    /// The nearest float.
    fn float(&self) -> f64;

    /// The fraction in lowest terms, if this is exact.
    fn fraction(&self) -> Option<String>;

    /// A string if this is exact or infinite, and otherwise a number.
    fn json(&self) -> Value {
        match (self.fraction(), self.float()) {
            (Some(fraction), _) => fraction.into(),
            (None, float) if float.is_infinite() => float.to_string().into(),
            (None, float) => float.into(),
        }
    }

    /// For a person: `197882/45045 = 4.392985`, or only the decimal if the fraction is long.
    fn text(&self) -> String {
        self.beside(decimal(self.float()))
    }

    /// For a person: `1/3 = 33.33%`, or only the percentage if the fraction is long.
    fn chance(&self) -> String {
        self.beside(percent(self.float()))
    }

    /// A rounded form, after the fraction where that is short and says something else.
    fn beside(&self, rounded: String) -> String {
        match self.fraction() {
            Some(exact) if exact.len() <= READABLE_FRACTION && exact != rounded => {
                format!("{exact} = {rounded}")
            }
            _ => rounded,
        }
    }
}

impl Figure for f64 {
    fn float(&self) -> f64 {
        *self
    }

    fn fraction(&self) -> Option<String> {
        None
    }
}

impl Figure for BigRational {
    fn float(&self) -> f64 {
        self.to_f64().unwrap_or(f64::NAN)
    }

    fn fraction(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl<F: Figure> Figure for &F {
    fn float(&self) -> f64 {
        F::float(self)
    }

    fn fraction(&self) -> Option<String> {
        F::fraction(self)
    }
}

fn decimal(x: f64) -> String {
    if x != 0.0 && x.is_finite() && !(1e-3..1e15).contains(&x.abs()) {
        format!("{x:.6e}")
    } else if x.fract() == 0.0 {
        format!("{x:.0}")
    } else {
        format!("{x:.6}")
    }
}

/// A probability in percent. Only 0 and 1 are shown as impossible and certain, and a small one
/// keeps three digits.
pub(crate) fn percent(probability: f64) -> String {
    match probability * 100.0 {
        p if p > 0.0 && p < 0.001 => format!("{p:.2e}%"),
        p if p > 0.0 && p < 0.01 => format!("{p:.5}%"),
        p if p > 0.0 && p < 0.1 => format!("{p:.4}%"),
        p if p > 99.99 && p < 100.0 => ">99.99%".to_owned(),
        p => format!("{p:.2}%"),
    }
}

/// The same with five decimals, for exact results.
pub(crate) fn fine_percent(probability: f64) -> String {
    match probability * 100.0 {
        p if p > 0.0 && p < 1e-5 => percent(probability),
        p if p > 99.999_99 && p < 100.0 => ">99.99999%".to_owned(),
        p => format!("{p:.5}%"),
    }
}

/// A cost with its time in seconds, and its sizes in bytes.
#[cfg(any(feature = "solve", feature = "process"))]
pub(crate) fn cost_json(cost: spielbaum::Cost) -> Value {
    let spielbaum::Cost { time, nodes, memory, disk, .. } = cost;
    serde_json::json!({ "seconds": time.as_secs_f64(), "nodes": nodes, "memory": memory, "disk": disk })
}

/// A whole number with commas between the thousands.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if (digits.len() - index).is_multiple_of(3) && text.ends_with(|c: char| c.is_ascii_digit())
        {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_figures_keep_their_fraction() {
        let third = BigRational::new(1.into(), 3.into());
        assert_eq!((third.text().as_str(), third.json()), ("1/3 = 0.333333", "1/3".into()));
        assert_eq!(third.chance(), "1/3 = 33.33%");
        assert_eq!(BigRational::from_integer(48.into()).text(), "48");
        assert_eq!((0.5.json(), f64::INFINITY.json()), (0.5.into(), "inf".into()));
    }

    #[test]
    fn rounding_never_claims_certainty() {
        assert_eq!([1e-9, 0.999_999, 1.0].map(percent), ["1.00e-7%", ">99.99%", "100.00%"]);
        assert_eq!([1e-9, 1.0 - 1e-9].map(fine_percent), ["1.00e-7%", ">99.99999%"]);
    }

    #[test]
    fn small_chances_stay_apart() {
        assert_eq!([0.000_082_9, 0.000_125_3].map(percent), ["0.00829%", "0.0125%"]);
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([999, -123_456, 8_567].map(grouped), ["999", "-123,456", "8,567"]);
    }
}
