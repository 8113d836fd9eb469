//! How a command learns which of the built-in games it is about.

use clap::{Args, ValueEnum};
use spielbaum::any::{self, AnyGame, Family};

use crate::frame::Failure;
pub(super) use crate::frame::choice::{About, Choice, Named, Only, Side};

/// Makes the game that has a full name.
pub(crate) type Maker<'m> = &'m dyn Fn(&str) -> Result<AnyGame, Failure>;

/// One of the games that are built in.
#[derive(Debug, Args)]
pub(crate) struct BuiltIn {
    #[arg(help = format!("The game: {}", Vec::from_iter(any::families().map(Family::usage)).join(", ")))]
    game: String,
    /// Whoever makes the last move loses (Nim, Kayles, Sprouts)
    #[arg(long, help_heading = "Rules")]
    misere: bool,
    /// The amounts that a move may take, such as 1,2,3 (Nim)
    #[arg(long, value_name = "AMOUNTS", help_heading = "Rules")]
    take: Option<String>,
    /// The rule against repetition (Go) [default: superko]
    #[arg(long, value_name = "RULE", help_heading = "Rules")]
    ko: Option<Ko>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Ko {
    Superko,
    Simple,
}

impl Choice for BuiltIn {
    fn name(&self) -> String {
        let take = self.take.as_ref().map(|amounts| format!("take-{}", amounts.trim()));
        let ko = self.ko.map(|ko| if matches!(ko, Ko::Simple) { "simple-ko" } else { "superko" });
        let parts = [Some(&*self.game), take.as_deref(), self.misere.then_some("misere"), ko];
        parts.into_iter().flatten().collect::<Vec<_>>().join("/")
    }

    fn rules_of(name: &str) -> &str {
        let is_endgame_of =
            |whole: &&str| name.strip_prefix(whole).is_some_and(|rest| rest.starts_with(':'));
        ["chess", "checkers", "morris:6", "morris:9"]
            .into_iter()
            .find(is_endgame_of)
            .unwrap_or(name)
    }
}
