//! How values and costs are shown, for a person and as JSON.

use bytesize::ByteSize;
use serde_json::{Map, Value as Json, json};
use spielbaum::ability::Ability;
use spielbaum::any::{Answer, AnyGame, AnyPosition};
use spielbaum::notation::Note;
use spielbaum::{Budget, Cost, Outcome, Score, ScoreRange, Value};

pub(super) use crate::frame::cost_json;
use crate::frame::{Context, Failure, Table, grouped};

/// The game's name, for a heading.
pub(super) fn title(game: &AnyGame) -> String {
    game.name().unwrap_or_else(|| "the game".to_owned())
}

/// Refuses a game whose proofs cannot be stored, before any long work.
pub(super) fn storable(game: &AnyGame) -> Result<(), Failure> {
    let refusal = || Failure::usage("a proof can be stored only if its game offers an encoding");
    game.name().map(drop).ok_or_else(refusal)
}

/// Reads `--position`, and warns where a record of a game follows other rules.
pub(super) fn position(
    game: &AnyGame,
    text: Option<&str>,
    cx: &Context,
) -> Result<AnyPosition, Failure> {
    let text = text.unwrap_or_default();
    let position = game.position(text)?;
    for note in game.entries(text.as_bytes()).flatten().flat_map(|entry| entry.notes().to_vec()) {
        if let Note::Caveat(caveat) = note {
            cx.warn(caveat);
        }
    }
    Ok(position)
}

/// Whether the game's score says more than who won and how soon.
pub(super) fn is_scored(game: &AnyGame) -> bool {
    game.properties().has_scores() && !game.offers(Ability::Pace)
}

/// `a win for the first player, score +3`.
pub(super) fn value(value: Value, with_score: bool) -> String {
    let outcomes = ScoreRange::new(value.at_least().sign(), value.at_most().sign());
    let outcome = Value::new(value.player(), outcomes);
    if with_score && value.outcome() != Some(Outcome::Draw) {
        format!("{outcome}, score {}", value.scores())
    } else {
        outcome.to_string()
    }
}

/// `a1 b2 c3`, cut short if there are many.
pub(super) fn some_of(names: &[String]) -> String {
    const LISTED: usize = 16;
    match names.split_at_checked(LISTED) {
        Some((listed, rest @ [_, ..])) => format!("{} and {} more", listed.join(" "), rest.len()),
        _ => names.join(" "),
    }
}

/// `win`, `at least a draw` or `unknown`.
pub(super) fn outcome(value: Value) -> String {
    match (value.at_least(), value.at_most()) {
        (least, most) if least == most => least.to_string(),
        (Outcome::Draw, _) => "at least a draw".to_owned(),
        (_, Outcome::Draw) => "at most a draw".to_owned(),
        _ => "unknown".to_owned(),
    }
}

fn bounds(range: ScoreRange) -> (Option<Score>, Option<Score>) {
    let lower = Some(range.lower()).filter(|&lower| lower > ScoreRange::ANY.lower());
    (lower, Some(range.upper()).filter(|&upper| upper < ScoreRange::ANY.upper()))
}

/// `1 ply` or `12 plies`.
pub(super) fn plies(count: u32) -> String {
    if count == 1 { "1 ply".to_owned() } else { format!("{count} plies") }
}

/// An answer in a few words: `win (+3) in 12 plies`.
pub(super) fn answer(answer: &Answer, with_score: bool) -> String {
    let mut text = outcome(answer.value);
    if with_score && answer.value.outcome() != Some(Outcome::Draw) {
        text += &format!(" ({})", answer.value.scores());
    }
    if let Some(count) = answer.plies.filter(|&count| count > 0) {
        text += &format!(" in {}", plies(count));
    }
    text
}

/// Greater is better: a higher score, then a quicker win or a slower loss.
pub(super) fn merit(answer: &Answer) -> (Score, i64) {
    let lower = answer.value.scores().lower();
    (lower, -i64::from(lower.signum()) * i64::from(answer.plies.unwrap_or(u32::MAX)))
}

/// Whether the game's positions are meant for tables, which give distances at no extra cost.
pub(super) fn is_tabular(game: &AnyGame) -> bool {
    let properties = game.properties();
    game.offers(Ability::Index) && !properties.is_acyclic() && !properties.has_history()
}

/// Each move with its value.
pub(super) fn moves(moves: &[Answer], with_score: bool) -> Table {
    let mut table = Table::new(["move", "value"]);
    for mv in moves {
        table.row([mv.best.clone().unwrap_or_default(), answer(mv, with_score)]);
    }
    table
}

/// `1,234 nodes in 0.52 s`.
pub(super) fn cost(cost: Cost) -> String {
    format!("{} nodes in {:.3} s", grouped(cost.nodes), cost.time.as_secs_f64())
}

/// `1.5 MiB`.
pub(super) fn bytes(count: u64) -> String {
    ByteSize(count).to_string()
}

/// The key `value`, and `score` if it is wanted. What is unknown is null, and has its bounds
/// beside it.
pub(super) fn value_json(value: Value, with_score: bool) -> Map<String, Json> {
    let mut keys = Map::new();
    keys.insert("value".into(), json!(value.outcome()));
    if value.outcome().is_none() {
        keys.insert("at_least".into(), json!(value.at_least()));
        keys.insert("at_most".into(), json!(value.at_most()));
    }
    if with_score {
        keys.insert("score".into(), json!(value.score()));
        if value.score().is_none() {
            let (lower, upper) = bounds(value.scores());
            keys.insert("lower".into(), json!(lower));
            keys.insert("upper".into(), json!(upper));
        }
    }
    keys
}

/// The keys of `first`, and then those of `second`.
pub(super) fn joined(mut first: Json, second: impl Into<Json>) -> Json {
    if let (Json::Object(keys), Json::Object(more)) = (&mut first, second.into()) {
        keys.extend(more);
    }
    first
}

/// The bytes of unpacked blocks that a search may keep of the table that it stands on.
pub(super) fn table_cache(budget: &Budget) -> usize {
    budget.memory().and_then(|bytes| (bytes / 2).try_into().ok()).unwrap_or(usize::MAX)
}
