//! The probabilities of one action, checked and turned into weights.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use spielbaum_core::{Limit, Meter};
use spielbaum_prob::{Number, fraction, parse_exact};

use crate::graph::{Column, Scalar};

/// A decimal may be off by one part in this many: half a unit in the sixth place.
const ROUNDING: u32 = 2_000_000;

#[derive(Debug)]
enum Probability {
    /// A numerator and a denominator. Most rows need no long numbers at all.
    Short(u32, u32),
    Long(BigRational),
}

/// How the probabilities of a row add up.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Sum {
    One,
    /// To 1, within the rounding of the decimals.
    Rounded,
    /// To this, given as text.
    Other(String),
}

#[derive(Debug, Default)]
pub(super) struct Row {
    probabilities: Vec<Probability>,
    decimals: usize,
    heap_bytes: usize,
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.probabilities.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.probabilities[..]) + self.heap_bytes
    }

    /// Adds a probability, and tells whether it is positive. Zero is left out.
    pub(super) fn push(&mut self, text: &str) -> Result<bool, String> {
        self.decimals += usize::from(text.contains(['.', ',', 'e', 'E']));
        let probability = match short(text) {
            Some((0, _)) => return Ok(false),
            Some((above, below)) => Probability::Short(above, below),
            None => match parse_exact(text).map_err(|error| error.to_string())? {
                zero if zero.is_zero() => return Ok(false),
                negative if negative.is_negative() => {
                    return Err(format!("the probability {} is negative", brief(&negative)));
                }
                positive => {
                    self.heap_bytes += positive.heap_size();
                    Probability::Long(positive)
                }
            },
        };
        self.probabilities.push(probability);
        Ok(true)
    }

    /// Moves the row to `weights`, unless its sum is wrong.
    pub(super) fn finish(&mut self, weights: &mut Column, meter: &Meter) -> Result<Sum, Limit> {
        let sum = match self.short_weights() {
            Some(all) => {
                all.for_each(|weight| weights.push(Scalar::Whole(weight.into())));
                Sum::One
            }
            None => self.finish_long(weights, meter)?,
        };
        self.probabilities.clear();
        (self.decimals, self.heap_bytes) = (0, 0);
        Ok(sum)
    }

    /// The weights, if all is short and sums to 1.
    fn short_weights(&self) -> Option<impl Iterator<Item = u32>> {
        let parts = || {
            self.probabilities.iter().map(|probability| match *probability {
                Probability::Short(above, below) => Some((above, below)),
                Probability::Long(_) => None,
            })
        };
        let common = parts().try_fold(1_u32, |common, part| {
            let (_, below) = part?;
            common.checked_mul(below / common.gcd(&below))
        })?;
        let weight = move |part: Option<(u32, u32)>| part?.0.checked_mul(common / part?.1);
        let total = parts().try_fold(0_u32, |total, part| total.checked_add(weight(part)?))?;
        (total == common).then(|| parts().filter_map(weight))
    }

    fn finish_long(&self, weights: &mut Column, meter: &Meter) -> Result<Sum, Limit> {
        let exact = |probability: &Probability| match probability {
            &Probability::Short(above, below) => fraction::reduced(above, below),
            Probability::Long(ratio) => ratio.clone(),
        };
        let row: Vec<_> = self.probabilities.iter().map(exact).collect();
        // The exact sum of many unrelated fractions is long, so a plainly wrong one is not formed.
        let roughly: f64 = row.iter().map(Number::as_f64).sum();
        if row.len() > 16 && (roughly - 1.0).abs() > 1e-6 * row.len() as f64 {
            return Ok(Sum::Other(format!("about {roughly:.6}")));
        }
        let (mut common, mut memory) = (BigInt::one(), meter.reserve(0)?);
        for probability in &row {
            let below = probability.denom();
            common *= below
                / BigInt::from(fraction::gcd(below.magnitude(), (&common % below).magnitude()));
            memory.resize(row.len() as u64 * common.bits() / 8)?;
            meter.tick(0)?;
        }
        let total = BigRational::total(&row);
        let missing = (total.numer() - total.denom()).abs();
        if &missing * ROUNDING > total.denom() * self.decimals || total.is_zero() {
            return Ok(Sum::Other(brief(&total)));
        }
        weights.push_weights(row.len(), |index| row[index].clone().into());
        Ok(if missing.is_zero() { Sum::One } else { Sum::Rounded })
    }
}

/// Reads `3`, `1/6` or `0.25`.
fn short(text: &str) -> Option<(u32, u32)> {
    if let Some(digits) = text.strip_prefix("0.").filter(|digits| !digits.starts_with('+')) {
        return Some((digits.parse().ok()?, 10_u32.checked_pow(digits.len().try_into().ok()?)?));
    }
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some((above.parse().ok()?, below.parse().ok().filter(|&below| below > 0)?))
}

fn brief(number: &BigRational) -> String {
    match number.numer().bits() + number.denom().bits() {
        ..128 => number.to_string(),
        _ if number.as_f64() == 1.0 => "a near miss".to_owned(),
        _ => format!("about {:e}", number.as_f64()),
    }
}
