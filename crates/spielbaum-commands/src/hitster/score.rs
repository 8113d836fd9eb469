//! `spielbaum hitster exact` and `simulate`: the distribution of the score.

use std::path::PathBuf;

use serde_json::{Value, json};
use spielbaum::hitster::{Deck, Hitster, Record, Simulated};
use spielbaum::prob::{Tally, Truncated};

use super::flags::{Group, Seed, Source, Tokens, described, size};
use crate::frame::{Context, Export, Failure, Histogram, Run, Table, grouped, number, percent};

/// The most games that are written to a file.
const MAX_RECORDS: u64 = 100_000;

#[derive(Debug, clap::Args)]
pub(crate) struct Exact {
    /// The span of years
    #[arg(long, value_name = "B", value_parser = size)]
    years: u32,
    #[command(flatten)]
    group: Group,
    #[command(flatten)]
    tokens: Tokens,
    #[command(flatten)]
    export: Export,
}

impl Run for Exact {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.group.game(Deck::uniform(self.years)?)?.with_rules(self.tokens.rules(cx)?);
        let exact = game.exact(&cx.budget())?;
        let (hits, bounds) = (exact.hits(), exact.mean_hits());
        let mean = bounds.filter(|mean| mean.width() <= 1e-5 * mean.lower().max(1.0));
        let mean = mean.map(|mean| mean.midpoint());
        let at_least = bounds.filter(|_| mean.is_none()).map(|mean| *mean.lower());
        let histogram = Histogram::new("hits", hits);
        self.export.save(cx, &title(&game), &histogram);
        let mut json = json!({
            "mean_hits": mean,
            "endless": bounds.is_none(),
            "states": exact.states(),
            "hits": histogram.json(),
            "cut_off": hits.cut_off(),
        });
        if let Some(bound) = at_least {
            json["mean_hits_at_least"] = bound.into();
        }
        cx.answer_so_far(exact.limit(), json, || {
            let mean = match (mean, at_least) {
                (Some(mean), _) if mean < 1e6 => format!("{mean:.6} hits"),
                (Some(mean), _) => format!("{mean:.5e} hits"),
                (None, Some(_)) => "finite, but too large to compute".to_owned(),
                (None, None) => "infinite".to_owned(),
            };
            text(&histogram, mean, hits, "endless, or higher than is listed")
        })
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Simulate {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    group: Group,
    #[command(flatten)]
    tokens: Tokens,
    /// The number of games
    #[arg(long, value_name = "G", default_value = "100000", value_parser = number::count::<u64>)]
    games: u64,
    #[command(flatten)]
    seed: Seed,
    /// Cut a game off after so many rounds; a real deck is always played to its end
    #[arg(long, value_name = "N", default_value = "10000", value_parser = size)]
    max_rounds: u32,
    /// Write each game's hits and named songs to a CSV file, as `fit` reads them
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    #[command(flatten)]
    export: Export,
}

impl Run for Simulate {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.group.game(self.source.required(cx)?)?;
        let game = game.with_rules(self.tokens.rules(cx)?).with_max_rounds(self.max_rounds)?;
        if self.records.is_some() && self.games > MAX_RECORDS {
            return Err(Failure::limit(format!("--records takes at most {MAX_RECORDS} games")));
        }
        let played = game.simulate(self.games, self.seed.seed, &cx.budget())?;
        let histogram = Histogram::new("hits", played.hits());
        self.export.save(cx, &title(&game), &histogram);
        if let Some(path) = &self.records {
            let records = game.records(self.games, self.seed.seed, &cx.budget());
            cx.save(
                path,
                records.map_err(Failure::from).and_then(|records| listed(&records).csv()),
            );
        }
        let mut json = summary(&played);
        json["hits"] = histogram.json();
        cx.answer_so_far(played.limit(), json, || {
            let fate = format!("still going after {} rounds", grouped(self.max_rounds));
            text(&histogram, mean_text(&played), played.hits(), &fate)
        })
    }
}

fn listed(records: &Tally<Record>) -> Table {
    let mut table = Table::new(["hits", "named"]);
    for (record, times) in records.iter() {
        (0..times).for_each(|_| _ = table.row([record.hits(), record.named()]));
    }
    table
}

/// With games cut off the mean is unknown, and a lower bound stands beside it.
pub(super) fn summary(played: &Simulated) -> Value {
    let (mean, so_far) = (played.mean_hits(), played.mean_hits_so_far());
    let mut json = json!({
        "mean_hits": mean.map(|mean| mean.value()),
        "standard_error": so_far.standard_error(),
        "games": played.games(),
        "cut_off": played.hits().cut_off(),
    });
    if mean.is_none() {
        json["mean_hits_at_least"] = so_far.value().into();
    }
    json
}

pub(super) fn mean_text(played: &Simulated) -> String {
    let bound = if played.mean_hits().is_some() { "" } else { "at least " };
    format!("{bound}{} hits, in {} games", played.mean_hits_so_far(), grouped(played.games()))
}

fn title(game: &Hitster) -> String {
    format!("The score with {}", described(game.deck()))
}

fn text(histogram: &Histogram, mean: String, hits: &Truncated<u32, f64>, fate: &str) -> String {
    let quantile = |level: f64| {
        let mut mass = 0.0;
        let mut reached = hits.iter().skip_while(|&(_, chance)| {
            mass += chance;
            mass < level
        });
        reached.next().map(|(hits, _)| *hits)
    };
    let mut facts = vec![("mean", mean)];
    facts.extend(quantile(0.5).map(|median| ("median", median.to_string())));
    let usual = quantile(0.05).zip(quantile(0.95));
    facts.extend(usual.map(|(low, high)| ("9 games in 10", format!("{low} to {high}"))));
    if *hits.cut_off() > 1e-9 {
        facts.push(("cut off", format!("{} of games are {fate}", percent(*hits.cut_off()))));
    }
    let chart = if hits.iter().len() == 0 { String::new() } else { format!("{histogram}\n") };
    format!("{chart}{}", Table::facts(facts))
}
