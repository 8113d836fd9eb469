//! `spielbaum hitster fit`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use spielbaum::hitster::file::{self, Sheet};
use spielbaum::hitster::{Deck, Fitted, Record, Skill};

use super::flags::{self, Model, NO_DECK, Source, Tokens, size};
use crate::frame::{Context, Failure, Run, Table, input, number};

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("games").required(true).multiple(true).args(["file", "hits"]))]
pub(crate) struct Command {
    /// A table of games with the columns `hits` and `named`, and perhaps `years` or `edition`
    file: Option<PathBuf>,
    /// The score of each game, such as 25 or 25,19,31
    #[arg(long, value_name = "H", value_delimiter = ',', value_parser = size, requires = "named")]
    hits: Vec<u32>,
    /// The named songs of each game that earned a token, or would have but for the cap
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = size, requires = "hits")]
    named: Vec<u32>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    tokens: Tokens,
    #[command(flatten)]
    model: Model,
    /// How often the intervals should hold the truth
    #[arg(long, value_name = "P", default_value = "0.95", value_parser = number::real)]
    level: f64,
}

/// Games by the name of their deck. The empty name is the deck of the flags.
#[derive(Default)]
struct Games {
    records: Vec<(String, Record)>,
    decks: BTreeMap<String, Deck>,
}

impl Games {
    fn read(&mut self, cx: &Context, path: &Path) -> Result<(), Failure> {
        let bytes = input::bytes(cx, path, file::max_bytes() as u64)?;
        let sheet = Sheet::read(&bytes, "hits", &cx.budget())?;
        let (hits, named) = (sheet.column("hits")?, sheet.column("named")?);
        let (years, edition) = (sheet.column("years").ok(), sheet.column("edition").ok());
        for row in sheet.rows() {
            let count = |at: usize| {
                row.count(at).map_err(|error| {
                    Failure::from(error).at(format!("column {:?}", sheet.header()[at]))
                })
            };
            let filled = |column: Option<usize>| column.filter(|&at| !row.cell(at).is_empty());
            let name = filled(edition).or(filled(years)).map_or("", |at| row.cell(at));
            if !self.decks.contains_key(name) {
                let deck = match (filled(edition), filled(years)) {
                    (Some(_), _) => flags::edition(name),
                    (None, Some(at)) => Deck::uniform(count(at)?).map_err(Failure::from),
                    (None, None) => Err(Failure::usage(NO_DECK)),
                };
                let deck = deck.map_err(|failure| failure.at(format!("line {}", row.line())))?;
                self.decks.insert(name.to_owned(), deck);
            }
            self.records.push((name.to_owned(), Record::new(count(hits)?, count(named)?)));
        }
        Ok(())
    }
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        if self.hits.len() != self.named.len() {
            let (hits, named) = (self.hits.len(), self.named.len());
            return Err(Failure::usage(format!("--hits has {hits} numbers, and --named {named}")));
        }
        let mut games = Games::default();
        games.decks.extend(self.source.deck(cx)?.map(|deck| (String::new(), deck)));
        if let Some(path) = &self.file {
            games.read(cx, path).map_err(|failure| failure.at(path.display()))?;
        }
        let typed = self.hits.iter().zip(&self.named);
        games
            .records
            .extend(typed.map(|(&hits, &named)| (String::new(), Record::new(hits, named))));
        let played =
            games.records.iter().map(|(name, record)| Some((games.decks.get(name)?, *record)));
        let played: Vec<_> = played.collect::<Option<_>>().ok_or(Failure::usage(NO_DECK))?;

        let fit = if self.model.is_forecast() { Skill::fit_forecast } else { Skill::fit };
        let skill = fit(&played, self.tokens.rules(cx)?, self.level, &cx.budget())?;
        let (sigma, naming) = (skill.sigma(), skill.naming());
        let json = json!({
            "sigma": sigma.value(),
            "sigma_interval": [sigma.lower(), sigma.upper()],
            "naming": naming.value(),
            "naming_interval": [naming.lower(), naming.upper()],
            "level": self.level,
            "games": played.len(),
        });
        cx.answer(json, || {
            let interval = format!("{}% interval", crate::frame::plot::tick(&(self.level * 100.0)));
            let mut table = Table::new(["", "estimate", &interval]);
            table.row(row("sigma in years", sigma)).row(row("naming rate", naming));
            let games = if played.len() == 1 {
                "one game".to_owned()
            } else {
                format!("{} games", played.len())
            };
            format!("{table}\nFrom {games}. Four times as many would about halve the intervals.")
        })
    }
}

fn row(name: &str, fitted: Fitted) -> [String; 3] {
    let upper = Some(fitted.upper()).filter(|upper| upper.is_finite());
    let upper = upper.map_or("or more".to_owned(), |upper| format!("to {upper:.2}"));
    [name.to_owned(), format!("{:.2}", fitted.value()), format!("{:.2} {upper}", fitted.lower())]
}
