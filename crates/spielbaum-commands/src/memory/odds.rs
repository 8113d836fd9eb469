//! `memory` and `memory mean`.

use serde_json::json;
use spielbaum::memory::{Memory, formula, table};
use spielbaum::prob::{BigRational, Dist, Number};

use super::{Habit, Size, title};
use crate::frame::{Context, Export, Failure, Figure, Histogram, Run, Table, fine_percent};

/// Past this size the chain takes a hundred times as long as the formula, and soon minutes.
const MOST_BY_CHAIN: u32 = 200;

#[derive(Debug, clap::Args)]
pub(super) struct Odds {
    #[command(flatten)]
    size: Size,
    /// How the player chooses cards
    #[arg(long, value_enum, ignore_case = true, default_value = "optimal")]
    strategy: Habit,
    /// How to compute the table; all give the same [default: chain; formula for perfect play with
    /// more than 200 pairs]
    #[arg(long, value_enum, ignore_case = true)]
    method: Option<Method>,
    /// Give floats in place of exact fractions
    #[arg(long)]
    float: bool,
    #[command(flatten)]
    export: Export,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Method {
    /// Solve the Markov chain of the rules, up to 2,000 pairs
    Chain,
    /// Use the closed formula, which is fastest, up to 2,000 pairs
    Formula,
    /// Add up the tree of chronicles, up to 200 pairs
    Chronicles,
    /// Play every deal with real cards, up to 10 pairs
    Deals,
}

impl Run for Odds {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let (game, strategy, budget) = (self.size.game()?, self.strategy.strategy(), cx.budget());
        let large = self.strategy == Habit::Optimal && game.pairs() > MOST_BY_CHAIN;
        let usual = if large { Method::Formula } else { Method::Chain };
        let exact = match self.method.unwrap_or(usual) {
            Method::Chain if self.float => {
                return self.show(cx, game, &game.float_misses(strategy, &budget)?);
            }
            Method::Chain => game.misses(strategy, &budget)?,
            Method::Deals => {
                let deals = table::play_every_deal(game, strategy, &budget)?;
                deals.to_dist().map_err(Failure::usage)?
            }
            _ if self.strategy != Habit::Optimal => {
                return Err(Failure::usage(
                    "the formula and the chronicles describe only --strategy optimal",
                ));
            }
            Method::Formula => formula::misses(game, &budget)?,
            Method::Chronicles => game.misses_of_chronicles(&budget)?,
        };
        if self.float { self.show(cx, game, &exact.to_f64()) } else { self.show(cx, game, &exact) }
    }
}

impl Odds {
    /// Whether an option was given that a subcommand would pass over.
    pub(super) fn has_options(&self) -> bool {
        (self.strategy, self.method) != (Habit::Optimal, None) || self.float || self.export.wanted()
    }

    fn show<P: Number + Figure>(
        &self,
        cx: &Context,
        game: Memory,
        misses: &Dist<u32, P>,
    ) -> Result<(), Failure> {
        let title = title(game, self.strategy.words());
        let histogram = Histogram::new("misses", misses.iter()).with_percent(fine_percent);
        self.export.save(cx, &title, &histogram);
        let (mean, variance) = (misses.mean(), misses.variance());
        let json = json!({
            "pairs": game,
            "strategy": self.strategy.strategy(),
            "mean": mean.json(),
            "variance": variance.json(),
            "misses": histogram.json(),
        });
        cx.answer(json, || {
            let facts = Table::facts([
                ("mean misses", mean.text()),
                ("mean turns", turns(game, &mean).text()),
                ("variance", variance.text()),
            ]);
            format!("{title}\nA miss is a turn whose two cards differ.\n\n{histogram}\n{facts}")
        })
    }
}

fn turns<P: Number>(game: Memory, misses: &P) -> P {
    misses.plus(&P::integer(game.pairs().into()))
}

#[derive(Debug, clap::Args)]
pub(super) struct Mean {
    #[command(flatten)]
    size: Size,
    /// Give a float, which raises the limit from 100,000 pairs to 1,000,000
    #[arg(long)]
    float: bool,
}

impl Run for Mean {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        if self.float {
            show_mean(cx, game, &formula::float_mean(game))
        } else {
            show_mean::<BigRational>(cx, game, &formula::mean(game, &cx.budget())?)
        }
    }
}

fn show_mean<P: Number + Figure>(cx: &Context, game: Memory, mean: &P) -> Result<(), Failure> {
    let turns = turns(game, mean);
    cx.answer(json!({ "pairs": game, "mean": mean.json(), "turns": turns.json() }), || {
        let facts = Table::facts([("mean misses", mean.text()), ("mean turns", turns.text())]);
        format!("{}\n\n{facts}", title(game, "perfect play"))
    })
}
