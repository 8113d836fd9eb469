//! The `perft` command.

use serde_json::json;
use spielbaum::any::AnyGame;

use super::words;
use crate::frame::{Context, Failure, grouped, number};

#[derive(Debug, clap::Args)]
pub(crate) struct Perft {
    /// The number of plies in each sequence
    #[arg(long, value_name = "N", value_parser = number::count::<u32>)]
    depth: u32,
    /// Count from this position [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Also count the sequences that begin with each move
    #[arg(long)]
    divide: bool,
}

impl Perft {
    pub(super) fn run(self, game: &AnyGame, cx: &Context) -> Result<(), Failure> {
        let position = words::position(game, self.position.as_deref(), cx)?;
        let mut moves = Vec::new();
        if self.divide && self.depth > 0 {
            for name in game.moves(&position, &cx.budget())? {
                let next = game.play(&position, &name)?.1;
                moves.push((name, game.perft(&next, self.depth - 1, &cx.budget())?));
            }
        }
        let leaves = if moves.is_empty() {
            game.perft(&position, self.depth, &cx.budget())?
        } else {
            moves.iter().map(|(_, leaves)| leaves).sum()
        };
        let json = json!({ "game": game.name(), "depth": self.depth, "leaves": leaves });
        let total = || format!("{} sequences of {}", grouped(leaves), words::plies(self.depth));
        if !self.divide {
            return cx.answer(json, total);
        }
        let width = moves
            .iter()
            .map(|(name, _)| name.chars().count())
            .fold("move".len(), usize::max)
            .min(100);
        let row = |name: &str, count: &str| format!("{name:width$}  {count:>15}");
        let mut list = cx.answer_with_list(&json, "moves", || row("move", "sequences"))?;
        for (name, leaves) in &moves {
            list.item(|| json!([name, leaves]), || row(name, &grouped(leaves)))?;
        }
        list.line(format_args!("\n{}", total()))
    }
}
