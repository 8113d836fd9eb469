//! Why a game could not be set up.

use std::ops::RangeInclusive;

/// A size or another parameter that a game does not take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// The game exists, but is larger than this crate's stated limit.
    #[error("{parameter} can be at most {limit}, and is {value}")]
    #[non_exhaustive]
    TooLarge {
        /// What was too large, such as `the width of a Go board`.
        parameter: &'static str,
        /// What was asked for.
        value: u64,
        /// The greatest value that it takes.
        limit: u64,
    },
    /// The value is too small to make a game.
    #[error("{parameter} must be at least {limit}, and is {value}")]
    #[non_exhaustive]
    TooSmall {
        /// What was too small.
        parameter: &'static str,
        /// What was asked for.
        value: u64,
        /// The least value that makes a game.
        limit: u64,
    },
    /// The parameters make no game, for the reason given.
    #[error("{0}")]
    Invalid(String),
}

impl ParameterError {
    /// Checks that `value` lies in `range`. `parameter` starts the sentence of the error.
    #[allow(dead_code, reason = "not every game has a parameter")]
    pub(crate) fn check<T: Copy + TryInto<u64>>(
        parameter: &'static str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        let widen = |number: T| number.try_into().unwrap_or(u64::MAX);
        let (value, min, max) = (widen(value), widen(*range.start()), widen(*range.end()));
        if value < min {
            Err(Self::TooSmall { parameter, value, limit: min })
        } else if value > max {
            Err(Self::TooLarge { parameter, value, limit: max })
        } else {
            Ok(())
        }
    }
}
