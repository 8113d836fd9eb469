//! What `solve` found out about one position.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value as Json, json};
use spielbaum::any::{Answer, AnyGame, AnyPosition};
use spielbaum::solve::Tried;
use spielbaum::{Meter, Outcome, ScoreRange, Value};

use crate::frame::{Failure, List, Table, grouped};
use crate::games::words;

#[derive(Debug)]
pub(super) struct Report {
    pub(super) answer: Answer,
    pub(super) moves: Option<Vec<Answer>>,
    /// The moves that were solved because a file names them.
    pub(super) named_moves: Vec<Answer>,
    pub(super) solver: &'static str,
    pub(super) with_score: bool,
    pub(super) nimber: Option<u64>,
    pub(super) line: Option<Vec<String>>,
    pub(super) tried: Option<Vec<Tried>>,
    pub(super) proof: Option<Stored>,
}

/// A certificate that was built and saved.
#[derive(Debug)]
pub(super) struct Stored {
    pub(super) path: PathBuf,
    pub(super) positions: usize,
    pub(super) bytes: u64,
    pub(super) time: Duration,
}

/// The answer for a position, from those for its moves. Their cost is booked on `meter`.
pub(super) fn best_of(moves: &[Answer], meter: &Meter) -> Option<Answer> {
    let best = moves.iter().rev().max_by_key(|answer| words::merit(answer))?;
    let upper = moves.iter().map(|answer| answer.value.scores().upper()).max()?;
    let scores = ScoreRange::new(best.value.scores().lower(), upper);
    let limit = moves.iter().find_map(|answer| answer.limit);
    moves.iter().for_each(|answer| meter.absorb(answer.cost));
    // A move of the same outcome and unknown length might be quicker, or hold out longer.
    let mut rivals = moves.iter().filter(|answer| answer.value.outcome() == best.value.outcome());
    let is_timed = limit.is_none() && rivals.all(|answer| answer.plies.is_some());
    let is_known = limit.is_none() || best.value.at_least() > Outcome::Loss;
    let mut answer = best.clone();
    answer.value = Value::new(best.value.player(), scores);
    answer.best = answer.best.filter(|_| is_known);
    answer.plies = best.plies.filter(|_| is_timed);
    (answer.limit, answer.cost) = (limit, meter.cost());
    Some(answer)
}

impl Report {
    fn value_json(&self, answer: &Answer) -> Json {
        let mut keys = words::value_json(answer.value, self.with_score);
        keys.extend(answer.plies.map(|plies| ("plies".to_owned(), plies.into())));
        keys.into()
    }

    /// All keys but `moves`.
    pub(super) fn json(&self, game: &AnyGame) -> Json {
        let Answer { value, best, cost, .. } = &self.answer;
        let json = words::joined(json!({ "game": game.name() }), self.value_json(&self.answer));
        let mut json = words::joined(
            json,
            json!({
                "best": best,
                "mover": value.player(),
                "solver": self.solver,
                "nodes": cost.nodes,
                "seconds": cost.time.as_secs_f64(),
            }),
        );
        if let Some(nimber) = self.nimber {
            json["nimber"] = nimber.into();
        }
        if let Some(Stored { path, positions, bytes, time }) = &self.proof {
            json["proof"] = json!({
                "path": path.display().to_string(),
                "positions": positions,
                "bytes": bytes,
                "seconds": time.as_secs_f64(),
            });
        }
        if let Some(line) = &self.line {
            json["best_line"] = json!(line);
        }
        if let Some(tried) = &self.tried {
            let entry = |tried: &Tried| {
                json!({
                    "solver": tried.method(),
                    "reason": tried.reason(),
                    "answered": tried.answered(),
                    "setback": tried.setback(),
                    "cost": words::cost_json(tried.cost()),
                })
            };
            json["tried"] = tried.iter().map(entry).collect();
        }
        json
    }

    pub(super) fn text(&self, game: &AnyGame, position: &AnyPosition) -> String {
        let answer = &self.answer;
        let mut facts = vec![("game", words::title(game))];
        facts.extend(
            game.write_position(position).filter(|text| !text.is_empty()).map(|t| ("position", t)),
        );
        let turn = if game.ending(position).is_some() { "game over" } else { "to move" };
        let (outcome, mover) = (words::outcome(answer.value), game.mover(position));
        facts.push(("value", format!("{outcome} for the {mover} player ({turn})")));
        facts.extend(self.with_score.then(|| ("score", answer.value.scores().to_string())));
        facts.extend(answer.plies.filter(|&n| n > 0).map(|n| ("ends in", words::plies(n))));
        facts.extend(self.nimber.map(|nimber| ("nimber", nimber.to_string())));
        let best = if answer.limit.is_some() { "best so far" } else { "best move" };
        facts.extend(answer.best.clone().map(|name| (best, name)));
        facts.extend(
            self.line
                .as_ref()
                .filter(|line| !line.is_empty())
                .map(|line| ("best line", line.join(" "))),
        );
        facts.extend(self.tried.iter().flatten().map(|tried| ("tried", tried.to_string())));
        facts.push(("cost", format!("{} by {}", words::cost(answer.cost), self.solver)));
        facts.extend(self.proof.as_ref().map(|Stored { path, positions, bytes, time }| {
            let (path, size, time) = (path.display(), words::bytes(*bytes), time.as_secs_f64());
            ("proof", format!("{path}: {} positions, {size}, in {time:.2} s", grouped(positions)))
        }));
        format!("{}\n\n{}", game.draw(position), Table::facts(facts))
    }

    /// Prints the value of every move, as a table of its own or with an `indent` under a line.
    pub(super) fn print_moves(&self, list: &mut List, indent: &str) -> Result<(), Failure> {
        let moves = self.moves.as_deref().unwrap_or_default();
        let name = |mv: &Answer| mv.best.clone().unwrap_or_default();
        let width =
            moves.iter().map(|mv| name(mv).chars().count()).fold("move".len(), usize::max).min(100);
        if indent.is_empty() && !moves.is_empty() {
            list.line(format_args!("\n{:width$}  value", "move"))?;
        }
        moves.iter().try_for_each(|mv| {
            list.item(
                || words::joined(json!({ "move": mv.best }), self.value_json(mv)),
                || format!("{indent}{:width$}  {}", name(mv), words::answer(mv, self.with_score)),
            )
        })
    }

    /// What is known about the move of this name. The best move has the value of the position.
    pub(super) fn of_move(&self, name: &str) -> Option<&Answer> {
        let best = Some(&self.answer).filter(|answer| answer.limit.is_none());
        let mut known = self.moves.iter().flatten().chain(&self.named_moves).chain(best);
        known.find(|mv| mv.best.as_deref() == Some(name))
    }
}
