//! How a command learns which game it is about, and which side.

use clap::{Args, ValueEnum};
use spielbaum::Player;

/// The arguments that name a game.
pub(crate) trait Choice: Args {
    /// The full name.
    fn name(&self) -> String;

    /// A full name without the part that only picks an endgame. Games for which this is equal have
    /// one type, and can take each other's positions.
    fn rules_of(name: &str) -> &str {
        name
    }
}

/// A command with the arguments that name its game.
#[derive(Debug, Args)]
pub(crate) struct About<C: Choice, A: Args> {
    #[command(flatten)]
    pub(crate) choice: C,
    #[command(flatten)]
    pub(crate) command: A,
}

/// One of a user's games.
#[derive(Debug, Args)]
pub(crate) struct Named {
    /// The game, with its size
    game: String,
}

impl Choice for Named {
    fn name(&self) -> String {
        self.game.trim().to_owned()
    }
}

/// A user's only game.
#[derive(Debug, Args)]
pub(crate) struct Only {}

impl Choice for Only {
    fn name(&self) -> String {
        String::new()
    }
}

/// A player, as the value of a flag.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Side {
    First,
    Second,
}

impl From<Side> for Player {
    fn from(side: Side) -> Self {
        match side {
            Side::First => Self::First,
            Side::Second => Self::Second,
        }
    }
}
