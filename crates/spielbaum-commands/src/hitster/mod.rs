//! `spielbaum hitster`.

mod deck;
mod fit;
mod flags;
mod forecast;
mod gaps;
mod guess;
mod map;
mod plan;
mod score;

use spielbaum::hitster::Error;

use crate::frame::{Context, Failure, Run};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// The average game of the published model ("Hitster extrem"), beside the game as it is played
    Forecast(forecast::Command),
    /// The published model's small formulas: distinct years, the mean gap and the rule of thumb
    Gaps(gaps::Command),
    /// The distribution of the score for a span of up to 16 years, from a Markov chain
    Exact(score::Exact),
    /// The distribution of the score for any deck, from simulated games
    Simulate(score::Simulate),
    /// The expected score over sigma and the naming rate
    Map(map::Command),
    /// Estimate a group's sigma and naming rate from its games
    Fit(fit::Command),
    /// The chance of a target score, and the skills it takes
    Plan(plan::Command),
    /// The chance of each gap in a timeline, and the best one
    Guess(guess::Command),
    /// Count the cards of a deck by year
    Deck(deck::Command),
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        match self {
            Self::Forecast(command) => command.run(cx),
            Self::Gaps(command) => command.run(cx),
            Self::Exact(command) => command.run(cx),
            Self::Simulate(command) => command.run(cx),
            Self::Map(command) => command.run(cx),
            Self::Fit(command) => command.run(cx),
            Self::Plan(command) => command.run(cx),
            Self::Guess(command) => command.run(cx),
            Self::Deck(command) => command.run(cx),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Limit(limit) => limit.into(),
            // `flags::size` gives this for any larger count, so it is not what the user typed.
            Error::TooLarge { name, value, limit, .. } if value == u64::from(u32::MAX) => {
                Self::limit(format!("{name} is too large: the limit is {limit}"))
            }
            Error::TooLarge { .. } => Self::limit(error),
            _ => Self::usage(error),
        }
    }
}

/// Sets a limit that ran out aside in `stopped`, so that what is known can still be printed.
fn so_far<T>(
    result: Result<T, Error>,
    stopped: &mut Option<spielbaum::Limit>,
) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Limit(limit)) => {
            *stopped = Some(limit);
            Ok(None)
        }
        other => other.map(Some),
    }
}
