//! The `learn` command, and the files that it writes.

use std::path::{Path, PathBuf};

use serde_json::json;
use spielbaum::any::AnyGame;
use spielbaum::solve::{Learned, Weights};

use super::words;
use crate::frame::{Context, Failure, Table, grouped, input, number, output};

/// The largest file of weights that is read.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Debug, clap::Args)]
pub(crate) struct Learn {
    /// Store the weights in this file, for `solve --weights`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The seed of all random choices. Without a time limit it gives the same file at any number
    /// of threads
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Learn from so many positions [default: as many as --time-limit allows, or else 10 million]
    #[arg(long, value_name = "N", value_parser = number::count::<u64>)]
    positions: Option<u64>,
    /// Learn for threat-space search, in a game of winning sets [default positions: 200,000]
    #[arg(long)]
    threat_space: bool,
}

impl Learn {
    pub(super) fn run(self, game: &AnyGame, cx: &Context) -> Result<(), Failure> {
        cx.may_write(&self.out)?;
        if output::has_contents(&self.out) && load(&self.out, cx).is_err() {
            let cause = "it holds something else than weights; delete it or choose another name";
            return Err(Failure::usage(format!("cannot write {}: {cause}", self.out.display())));
        }
        cx.updates(&self.out);
        let learner = game.learner().with_seed(self.seed);
        let learner = if self.threat_space { learner.for_threat_space() } else { learner };
        let learner =
            self.positions.into_iter().fold(learner, |learner, n| learner.with_positions(n));
        let learned = learner.learn(&cx.budget())?;
        let bytes = learned.weights.to_bytes();
        cx.write_file(&self.out, |file| file.write_all(&bytes))?;
        let json = json!({
            "game": game.name(),
            "positions": learned.positions,
            "trials": learned.trials,
            "nodes_before": learned.nodes_before,
            "nodes_after": learned.nodes_after,
            "bytes": bytes.len(),
            "cost": words::cost_json(learned.cost),
        });
        cx.answer_so_far(learned.limit, json, || self.text(game, &learned, bytes.len() as u64))
    }

    fn text(&self, game: &AnyGame, learned: &Learned, bytes: u64) -> impl std::fmt::Display {
        let (before, after) = (learned.nodes_before, learned.nodes_after);
        let trial = match learned.trials {
            0 => "no position was tried".to_owned(),
            trials => format!(
                "{} in place of {} ({:.0}%), on {trials} positions that it did not learn from",
                grouped(after),
                grouped(before),
                100.0 * after as f64 / before.max(1) as f64
            ),
        };
        let time = learned.cost.time.as_secs_f64();
        Table::facts([
            ("game", words::title(game)),
            ("learned from", format!("{} positions in {time:.1} s", grouped(learned.positions))),
            ("nodes", trial),
            ("stored in", format!("{} ({})", self.out.display(), words::bytes(bytes))),
        ])
    }
}

/// The weights in a file.
pub(super) fn load(path: &Path, cx: &Context) -> Result<Weights, Failure> {
    let bytes = input::bytes(cx, path, MOST_BYTES)?;
    Weights::from_bytes(&bytes).map_err(|error| Failure::from(error).at(path.display()))
}
