//! Reading numbers as people write them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use crate::{Number, fraction};

const MAX_LENGTH: usize = 1_000_000;
const MAX_EXPONENT: u32 = 10_000;

/// Why a text is not a number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text has none of the accepted forms.
    #[error("{text:?} is not a number: write it like 3, 0.25, 1/4 or 25%")]
    #[non_exhaustive]
    Malformed {
        /// The text, or its beginning.
        text: String,
    },
    /// A fraction has the denominator zero.
    #[error("{text:?} divides by zero")]
    #[non_exhaustive]
    ZeroDenominator {
        /// The text, or its beginning.
        text: String,
    },
    /// The text is longer than a million bytes, has an exponent beyond ±10,000, or was wanted as a
    /// float and is too large for one.
    #[error("{text:?} is out of range: it has too many digits or too large an exponent")]
    #[non_exhaustive]
    OutOfRange {
        /// The text, or its beginning.
        text: String,
    },
}

/// Reads a number without rounding: `0.1`, `0,1`, `1/10`, `1e-1` and `10%` are all a tenth.
///
/// Surrounding spaces and a byte-order mark do not matter. A comma is always a decimal mark.
///
/// ```
/// use spielbaum_prob::parse_exact;
///
/// assert_eq!(parse_exact("0,125")?.to_string(), "1/8");
/// # Ok::<(), spielbaum_prob::ParseError>(())
/// ```
///
/// # Errors
/// See [`ParseError`]. NaN and the infinities are not numbers.
pub fn parse_exact(text: &str) -> Result<BigRational, ParseError> {
    let whole = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if whole.len() > MAX_LENGTH {
        return Err(ParseError::OutOfRange { text: excerpt(whole) });
    }
    let (body, scale) = whole.strip_suffix('%').map_or((whole, 1), |body| (body, 100));
    let (above, below) = body.split_once('/').unwrap_or((body, "1"));
    let ((a, b), (c, d)) = (decimal(above.trim(), whole)?, decimal(below.trim(), whole)?);
    if c.is_zero() {
        return Err(ParseError::ZeroDenominator { text: excerpt(whole) });
    }
    Ok(fraction::reduced(a * d, b * c * scale))
}

/// Reads what [`parse_exact`] reads, and rounds it to the nearest `f64`, which is finite.
///
/// # Errors
/// See [`ParseError`].
pub fn parse_float(text: &str) -> Result<f64, ParseError> {
    let value = parse_exact(text)?.as_f64();
    if value.is_finite() { Ok(value) } else { Err(ParseError::OutOfRange { text: excerpt(text) }) }
}

/// A decimal number as a numerator and a power of ten to divide it by.
fn decimal(text: &str, whole: &str) -> Result<(BigInt, BigInt), ParseError> {
    let malformed = || ParseError::Malformed { text: excerpt(whole) };
    let are_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let ((negative, mantissa), (shrinks, exponent)) = (signed(mantissa), signed(exponent));
    let (units, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let digits = [units, decimals].concat();
    if !are_digits(&digits) || !are_digits(exponent) {
        return Err(malformed());
    }
    let exponent = (exponent.parse().ok())
        .filter(|&exponent| exponent <= MAX_EXPONENT)
        .ok_or_else(|| ParseError::OutOfRange { text: excerpt(whole) })?;
    let magnitude: BigInt = digits.parse().map_err(|_| malformed())?;
    let (up, down) = if shrinks { (0, exponent) } else { (exponent, 0) };
    let ten = BigInt::from(10);
    let numerator = if negative { -magnitude } else { magnitude } * ten.pow(up);
    Ok((numerator, ten.pow(down + decimals.len() as u32)))
}

fn signed(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
