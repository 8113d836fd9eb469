//! What can go wrong, and the checks on parameters.

use spielbaum_core::Limit;

/// Why a question about Hitster has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of its range.
    #[error("{name} must be {range}, not {value}")]
    #[non_exhaustive]
    Parameter {
        /// What it stands for.
        name: &'static str,
        /// The values it may have.
        range: &'static str,
        /// The value it has.
        value: f64,
    },
    /// A size is past its stated limit.
    #[error("{name} is {value}, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        name: &'static str,
        /// The size.
        value: u64,
        /// The limit.
        limit: u64,
    },
    /// The exact chain was asked for a deck whose cards run out.
    #[error("the exact chain needs a span of years; simulate a real deck")]
    RealDeck,
    /// A way of guessing gave a chance that is not from 0 to 1.
    #[error("the way of guessing gives a song of {year} the chance {chance}")]
    #[non_exhaustive]
    Chance {
        /// The year of the song.
        year: i32,
        /// What was given as its chance.
        chance: f64,
    },
    /// No game under these rules ends like this one.
    #[error("game {game} cannot have happened: {reason}")]
    #[non_exhaustive]
    Impossible {
        /// Its place in the list, from 1.
        game: usize,
        /// The rule that it breaks.
        reason: &'static str,
    },
    /// No card fits what is known about the song.
    #[error("no card that is left in the deck fits what is known about the song")]
    NoCard,
    /// A distribution could not be formed.
    #[error(transparent)]
    Distribution(#[from] spielbaum_prob::Error),
    /// The Markov chain could not be solved, for another reason than the budget.
    #[error(transparent)]
    Chain(spielbaum_markov::Error),
    /// The budget ran out before anything was known.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl From<spielbaum_markov::Error> for Error {
    fn from(error: spielbaum_markov::Error) -> Self {
        match error {
            spielbaum_markov::Error::Limit(limit) => Self::Limit(limit),
            other => Self::Chain(other),
        }
    }
}

impl Error {
    pub(crate) fn unless(
        valid: bool,
        name: &'static str,
        range: &'static str,
        value: f64,
    ) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self::Parameter { name, range, value }) }
    }
}

/// Checks that there is at least one of something, and no more than `limit`.
pub(crate) fn check_count(name: &'static str, value: u64, limit: u64) -> Result<(), Error> {
    Error::unless(value > 0, name, "at least 1", 0.0)?;
    if value > limit { Err(Error::TooLarge { name, value, limit }) } else { Ok(()) }
}

pub(crate) fn check_sigma(sigma: f64) -> Result<(), Error> {
    let valid = (0.0..f64::INFINITY).contains(&sigma);
    Error::unless(valid, "sigma", "a number of years, 0 or more", sigma)
}

pub(crate) fn check_naming(naming: f64) -> Result<(), Error> {
    Error::unless((0.0..=1.0).contains(&naming), "the naming rate", "from 0 to 1", naming)
}

/// Checks a probability that is neither impossible nor certain.
pub(crate) fn check_level(name: &'static str, level: f64) -> Result<(), Error> {
    Error::unless((0.001..=0.999).contains(&level), name, "from 0.001 to 0.999", level)
}
