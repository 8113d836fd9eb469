//! Numbers as people type them. Each function is a clap `value_parser`.

use std::time::Duration;

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};
use spielbaum::prob::{parse_exact, parse_float};

/// An exact number: `0.1`, `0,1`, `1/10`, `10%` and `1e-1` are all a tenth.
pub(crate) fn fraction(text: &str) -> Result<BigRational, String> {
    parse_exact(text).map_err(|error| error.to_string())
}

/// An exact number from 0 to 1, in any form that [`fraction`] reads.
pub(crate) fn probability(text: &str) -> Result<BigRational, String> {
    Some(fraction(text)?)
        .filter(|p| !p.is_negative() && *p <= BigRational::one())
        .ok_or_else(|| "a probability must be from 0 to 1".to_owned())
}

/// A finite real number, in any form that [`fraction`] reads.
pub(crate) fn real(text: &str) -> Result<f64, String> {
    parse_float(text).map_err(|error| error.to_string())
}

/// A whole number that is not negative: `1500000`, `1_500_000` or `1.5e6`.
pub(crate) fn count<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    // `1.000` is a thousand to some people and one to others.
    let ambiguous = text.contains(['.', ',']) && !text.contains(['e', 'E']);
    let number = parse_exact(&text.replace('_', ""))
        .ok()
        .filter(|number| !ambiguous && number.is_integer() && !number.is_negative())
        .ok_or("expected a whole number that is not negative, such as 1000, 1_000 or 1e3")?;
    number.to_u64().and_then(|n| T::try_from(n).ok()).ok_or_else(|| "too large".to_owned())
}

/// A size: `64MiB`, `1,5 GB`, or plain bytes.
pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    let size = text.trim().replace(',', ".").parse::<bytesize::ByteSize>();
    size.map(|size| size.as_u64()).map_err(|_| "expected a size such as 64MiB or 2GiB".to_owned())
}

/// A span of time: `30s`, `1,5h`, `2m 30s`, or plain seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().replace(',', ".").to_lowercase();
    match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    }
    .ok_or_else(|| "expected a time such as 500ms, 30s, 10m or 2h".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_tenth_is_exact() {
        for text in ["0.1", " 0,1 ", "1/10", "1 / 10", "10%", "10 %", "1e-1", ".1", "+0.10"] {
            assert_eq!(fraction(text), Ok(BigRational::new(1.into(), 10.into())), "{text}");
        }
        assert_eq!(real("-0,5"), Ok(-0.5));
    }

    #[test]
    fn what_is_no_number_is_refused() {
        for text in ["", ".", "-", "NaN", "inf", "1/0", "1.2.3", "1.-2", "1e999999999", "1e400"] {
            assert!(real(text).is_err(), "{text}");
        }
        assert!(probability("1.01").is_err() && probability("-0.1").is_err());
    }

    #[test]
    fn counts_are_whole_and_unambiguous() {
        for text in ["1500000", "1_500_000", "1.5e6", " 1500000\r"] {
            assert_eq!(count::<u64>(text), Ok(1_500_000), "{text}");
        }
        for text in ["1.000", "1,000", "-1", "1e-1", "256"] {
            assert!(count::<u8>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_and_times_take_units() {
        assert_eq!(bytes("1,5 gib"), Ok(3 << 29));
        assert_eq!(duration("1,5M"), Ok(Duration::from_secs(90)));
        assert_eq!(duration("0.25"), Ok(Duration::from_millis(250)));
        assert!(duration("-1").is_err() && bytes("-1").is_err());
    }
}
