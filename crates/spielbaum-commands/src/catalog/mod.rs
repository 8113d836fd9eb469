//! The `catalog` command.

use serde_json::{Value, json};
use spielbaum::games::catalog::{self, Entry};

use crate::frame::{Context, Failure, Run, Table};

#[derive(Debug, clap::Args)]
pub(crate) struct Command {
    /// Show only this game [default: all thirteen]
    game: Option<String>,
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let Some(game) = self.game else {
            let entries = catalog::entries();
            let games: Vec<Value> = entries.iter().map(object).collect();
            return cx.answer(json!({ "games": games }), || {
                let pages = entries.iter().map(page).collect::<Vec<_>>().join("\n");
                format!("{}\n{pages}", overview(entries))
            });
        };
        let entry = catalog::entry(&game).ok_or_else(|| {
            let family = game.split([':', '/']).next().unwrap_or_default();
            Failure::unknown("game", family, catalog::entries().iter().flat_map(Entry::names))
        })?;
        cx.answer(object(entry), || page(entry))
    }
}

fn object(entry: &Entry) -> Value {
    let mut object = json!(entry);
    object["partly_solved"] = entry.is_partly_solved().into();
    object
}

fn status(entry: &Entry) -> String {
    if entry.is_partly_solved() { "partly solved".into() } else { entry.level().to_string() }
}

fn overview(entries: &[Entry]) -> Table {
    let mut table = Table::new(["game", "names", "in the literature"]);
    for entry in entries {
        table.row([entry.title(), &entry.names().join(", "), &status(entry)]);
    }
    table
}

fn page(entry: &Entry) -> String {
    let mut rows = Vec::new();
    let mut section = |label, lines: Vec<String>| {
        rows.extend(std::iter::once(label).chain(std::iter::repeat("")).zip(lines));
    };
    section("  known", entry.literature().iter().map(ToString::to_string).collect());
    let derived = entry.derived().iter();
    section(
        "  derived",
        derived.flat_map(|one| [one.to_string(), format!("  $ {}", one.command())]).collect(),
    );
    section("  note", entry.remark().map(str::to_owned).into_iter().collect());
    format!("{}: {}\n{}", entry.title(), status(entry), Table::facts(rows))
}
