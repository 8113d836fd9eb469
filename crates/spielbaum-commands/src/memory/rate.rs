//! `memory rate`.

use serde_json::{Value, json};
use spielbaum::memory::{GameRating, Memory, Rating, formula};

use super::{Size, counted, title};
use crate::frame::{Context, Failure, Figure, Run, Table, grouped, number, percent};

#[derive(Debug, clap::Args)]
pub(super) struct Rate {
    #[command(flatten)]
    size: Size,
    /// The misses of each game, that is the turns whose cards differed: 9 12 7
    #[arg(required = true, value_parser = list)]
    misses: Vec<List>,
    /// The numbers count all turns, also those that found a pair
    #[arg(long)]
    turns: bool,
}

#[derive(Clone, Debug)]
struct List(Vec<u32>);

/// One number, or several as they come from a sentence or a spreadsheet.
fn list(text: &str) -> Result<List, String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;\u{feff}".contains(c));
    words.filter(|word| !word.is_empty()).map(number::count).collect::<Result<_, _>>().map(List)
}

impl Run for Rate {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        let found = if self.turns { game.pairs() } else { 0 };
        let misses = self.misses.iter().flat_map(|list| &list.0).map(|count| {
            count.checked_sub(found).ok_or_else(|| {
                Failure::usage(format!("{found} pairs cannot be found in {count} turns"))
            })
        });
        let rating = game.rate(&misses.collect::<Result<Vec<_>, _>>()?, &cx.budget())?;
        let entry = |game: &GameRating| {
            let (at_most, at_least) = (game.at_most().json(), game.at_least().json());
            json!({ "misses": game.misses(), "at_most": at_most, "at_least": at_least })
        };
        let json = json!({
            "pairs": game,
            "games": rating.games().iter().map(entry).collect::<Value>(),
            "mean": rating.mean().json(),
            "perfect_mean": rating.perfect_mean().json(),
            "excess": rating.excess().value(),
            "standard_error": rating.excess().standard_error().json(),
            "p_value": rating.p_value(),
            "could_be_perfect": rating.could_be_perfect(),
        });
        cx.answer(json, || text(game, &rating))
    }
}

fn text(game: Memory, rating: &Rating) -> String {
    let mut games = Table::new(["misses", "perfect games with no more", "with no fewer"]);
    for game in rating.games() {
        let (few, many) = (percent(game.at_most().float()), percent(game.at_least().float()));
        games.row([grouped(game.misses()), few, many]);
    }
    let excess = match rating.games() {
        [_] => format!("{:.2}", rating.excess().value()),
        _ => format!("{:.2}", rating.excess()),
    };
    let facts = Table::facts([
        ("your mean misses", rating.mean().text()),
        ("with perfect play", rating.perfect_mean().text()),
        ("with no recall", grouped(formula::mean_without_recall(game))),
        ("extra misses a game", excess),
    ]);
    let verdict = if !rating.could_be_perfect() {
        let most = counted(game.pairs() - 1, "miss", "misses");
        format!("This was not perfect play, which never has more than {most}.")
    } else {
        let chance = match rating.p_value() {
            tiny if tiny < 1e-300 => "next to nothing".to_owned(),
            p => percent(p),
        };
        let judgement = match rating.p_value() {
            ..0.05 => "That is hardly just bad luck.",
            _ => "This may well have been perfect play.",
        };
        format!("The chance that perfect play misses at least as often is {chance}.\n{judgement}")
    };
    let heading = title(game, &counted(rating.games().len(), "game", "games"));
    format!("{heading}\n\n{games}\n{facts}\n{verdict}")
}
