//! `spielbaum memory`: the odds of the card game.

mod chronicles;
mod duel;
mod formula;
mod odds;
mod rate;
mod simulate;
mod strategy;
mod tree;

use spielbaum::memory::{Error, Memory, Strategy};

use crate::frame::{Context, Failure, Run, grouped, number};

#[derive(Debug, clap::Args)]
#[command(after_help = "The six cases and the table for 8 pairs come from the article \
    \"Durchschnittliche Fehlerzahl beim 4x4 Memory\".")]
pub(crate) struct Command {
    #[command(subcommand)]
    question: Option<Question>,
    #[command(flatten)]
    odds: odds::Odds,
}

#[derive(Debug, clap::Subcommand)]
enum Question {
    /// The mean misses of a perfect player, by formula
    Mean(odds::Mean),
    /// Write out the closed formulas with the numbers of this game
    Formula(formula::Formula),
    /// List, count or draw the ways a perfect game can go
    Chronicles(chronicles::Chronicles),
    /// Derive the best way to play, and what the common mistakes cost
    Strategy(strategy::Derive),
    /// Compare your games with perfect play
    Rate(rate::Rate),
    /// Two perfect players: who leads, and the best moves
    Duel(duel::Duel),
    /// Play shuffled games, also with limited or fading recall
    Simulate(simulate::Simulate),
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        match self.question {
            None => self.odds.run(cx),
            Some(_) if self.odds.has_options() => Err(Failure::usage(
                "--strategy, --method, --float, --svg and --csv go after the subcommand",
            )),
            Some(Question::Mean(command)) => command.run(cx),
            Some(Question::Formula(command)) => command.run(cx),
            Some(Question::Chronicles(command)) => command.run(cx),
            Some(Question::Strategy(command)) => command.run(cx),
            Some(Question::Rate(command)) => command.run(cx),
            Some(Question::Duel(command)) => command.run(cx),
            Some(Question::Simulate(command)) => command.run(cx),
        }
    }
}

#[derive(Debug, clap::Args)]
struct Size {
    /// The number of pairs; a square of 4×4 cards has 8
    #[arg(long, global = true, value_name = "N", default_value = "8")]
    #[arg(value_parser = number::count::<u64>)]
    pairs: u64,
}

impl Size {
    fn game(&self) -> Result<Memory, Failure> {
        Memory::new(u32::try_from(self.pairs).unwrap_or(u32::MAX)).map_err(|error| match error {
            Error::TooLarge { limit, .. } if self.pairs > u32::MAX.into() => {
                Failure::limit(format!("{} pairs are too many: the limit is {limit}", self.pairs))
            }
            error => error.into(),
        })
    }
}

/// The strategies of a player who forgets nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Habit {
    /// Turn unseen cards
    Optimal,
    /// Turn a known card first, and hunt for its partner
    KnownFirst,
    /// Follow a new card with a known one
    KnownSecond,
}

impl Habit {
    fn strategy(self) -> Strategy {
        match self {
            Self::Optimal => Strategy::Optimal,
            Self::KnownFirst => Strategy::KnownFirst,
            Self::KnownSecond => Strategy::KnownSecond,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Optimal => "perfect play",
            Self::KnownFirst => "a known card first",
            Self::KnownSecond => "a known card second",
        }
    }
}

/// `1 pair` or `1,000 pairs`.
fn counted(count: impl ToString, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{} {}", grouped(&count), if count == "1" { one } else { many })
}

fn title(game: Memory, about: &str) -> String {
    format!("Memory with {}, {about}", counted(game.pairs(), "pair", "pairs"))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Limit(limit) => limit.into(),
            Error::TooLarge { .. }
            | Error::Distribution(spielbaum::prob::Error::TooLarge { .. }) => Self::limit(error),
            _ => Self::usage(error),
        }
    }
}
