//! `spielbaum hitster gaps`: the published model's small formulas.

use serde::Serialize;
use serde_json::json;
use spielbaum::hitster::guess::Normal;
use spielbaum::hitster::{Deck, published};

use super::flags::size;
use crate::frame::{Context, Curves, Export, Failure, Run, Table, grouped, number, percent};

/// As many as the largest deck has.
const MOST_CARDS: u32 = 100_000;

#[derive(Debug, clap::Args)]
pub(crate) struct Command {
    /// The span of years
    #[arg(long, value_name = "B", value_parser = size)]
    years: u32,
    /// The most cards on the table beyond the first [default: B]
    #[arg(long, value_name = "N", value_parser = size)]
    cards: Option<u32>,
    /// Add the rule of thumb's chance of a hit, for a guess that is within R years
    #[arg(long, value_name = "R", value_parser = number::real)]
    sigma: Option<f64>,
    #[command(flatten)]
    export: Export,
}

#[derive(Serialize)]
struct Row {
    cards: u32,
    distinct_years: f64,
    approximation: f64,
    mean_gap: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<f64>,
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let years = f64::from(Deck::uniform(self.years)?.span());
        self.sigma.map(Normal::new).transpose()?;
        let most = self.cards.unwrap_or(self.years);
        if most > MOST_CARDS {
            return Err(Failure::limit(format!("--cards is at most {}", grouped(MOST_CARDS))));
        }
        let row = |cards| {
            let distinct_years = published::distinct_years(cards, years);
            let approximation = published::distinct_years_approximately(cards, years);
            let mean_gap = published::mean_gap(distinct_years, years);
            let chance = self.sigma.map(|sigma| published::rule_of_thumb(mean_gap, sigma.abs()));
            Row { cards, distinct_years, approximation, mean_gap, chance }
        };
        let rows: Vec<Row> = (0..=most).map(row).collect();
        let title = format!("The timeline with {years} years, if every card is placed");
        self.export.save(cx, &title, &curves(&rows));
        let json = json!({ "years": self.years, "rows": rows });
        cx.answer(json, || format!("{title}\n\n{}", text(&rows, years)))
    }
}

fn curves(rows: &[Row]) -> Curves {
    let of = |of: fn(&Row) -> Option<f64>| {
        rows.iter().filter_map(move |row| Some((row.cards.into(), of(row)?)))
    };
    let curves = Curves::new("cards", "distinct years")
        .line("distinct_years", of(|row| Some(row.distinct_years)))
        .line("approximation", of(|row| Some(row.approximation)))
        .panel("mean gap in years")
        .line("mean_gap", of(|row| Some(row.mean_gap)));
    match rows[0].chance {
        Some(_) => curves.panel("chance of a hit").line("chance", of(|row| row.chance)),
        None => curves,
    }
}

fn text(rows: &[Row], years: f64) -> String {
    let chance = rows[0].chance.map(|_| "chance");
    let header = ["cards", "distinct years", "approximation", "mean gap"];
    let mut table = Table::new(header.into_iter().chain(chance));
    for row in rows {
        let figures = [row.distinct_years, row.approximation, row.mean_gap];
        let cells = [row.cards.to_string()].into_iter().chain(figures.map(|x| format!("{x:.2}")));
        table.row(cells.chain(row.chance.map(percent)));
    }
    let blind = percent(published::full_table_chance(years));
    let formulas = [
        ("distinct years", "L = Σ (1 − 1/B)^i for i from 0 to n, with n cards beyond the first"),
        ("approximation", "n − n(n+1)/(2B), which lacks the first card and holds only for small n"),
        ("mean gap", "W = 1 + B/L"),
    ];
    let rule = chance.map(|name| (name, "W/(2R), at most 1"));
    let formulas = Table::facts(formulas.into_iter().chain(rule));
    format!(
        "{table}\n{formulas}\nWith every year on the table, a blind guess hits with 2/B: {blind}."
    )
}
