//! `spielbaum hitster deck`.

use std::path::PathBuf;

use serde_json::json;
use spielbaum::hitster::Deck;

use super::flags::{Choice, described};
use crate::frame::{Chart, Context, Export, Failure, Histogram, Run, Table};

#[derive(Debug, clap::Args)]
pub(crate) struct Command {
    /// A CSV, JSON or text file of songs
    file: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    export: Export,
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let file = self.file.as_ref().map(|path| self.choice.read(cx, path)).transpose()?;
        let deck = match &file {
            Some(file) => file.deck().clone(),
            None => self.choice.built_in()?.ok_or(Failure::usage("name a file or an --edition"))?,
        };
        let skipped = file.as_ref().map_or(0, |file| file.skipped());
        self.export.save(cx, &described(&deck), &Years(&deck));
        let json = json!({ "cards": deck.cards(), "skipped": skipped, "years": deck.counts() });
        cx.answer(json, || {
            let mut facts = vec![
                ("deck", described(&deck)),
                ("distinct years", deck.counts().len().to_string()),
            ];
            facts.extend(
                file.as_ref()
                    .and_then(|file| Some(("year column", format!("{:?}", file.year_column()?)))),
            );
            facts.extend((skipped > 0).then(|| ("skipped", skipped.to_string())));
            format!("{}\n{}", Table::facts(facts), decades(&deck))
        })
    }
}

/// The cards of each year, a decade to a row.
fn decades(deck: &Deck) -> Table {
    let digits = (0..10).map(|digit| format!("'{digit}"));
    let mut table =
        Table::new(["decade".to_owned()].into_iter().chain(digits).chain(["all".to_owned()]));
    let most = deck.cards().unwrap_or(1);
    for years in deck.counts().chunk_by(|a, b| a.0 / 10 == b.0 / 10) {
        let decade = years[0].0 / 10 * 10;
        let count =
            |year| years.iter().find(|entry| entry.0 == year).map(|entry| entry.1.to_string());
        let counts = (decade..decade + 10).map(|year| count(year).unwrap_or_default());
        let all: u32 = years.iter().map(|entry| entry.1).sum();
        let bar = "#".repeat((all * 60).div_ceil(most) as usize);
        table.row([format!("{decade}s")].into_iter().chain(counts).chain([all.to_string(), bar]));
    }
    table
}

/// Its CSV is a deck file again.
struct Years<'a>(&'a Deck);

impl Chart for Years<'_> {
    fn svg(&self, title: &str) -> Result<String, Failure> {
        Histogram::new("year", &self.0.next_year(&[])?).svg(title)
    }

    fn data(&self) -> Table {
        let mut table = Table::new(["year", "count"]);
        for (year, count) in self.0.counts() {
            table.row([year.to_string(), count.to_string()]);
        }
        table
    }
}
