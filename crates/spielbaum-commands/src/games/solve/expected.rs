//! What a file expects of a position, against what was found.

use serde_json::{Map, Value as Json, json};
use spielbaum::any::{Answer, AnyGame, AnySolver};
use spielbaum::notation::Note;
use spielbaum::{Outcome, Precision, ScoreRange, Value};

use super::lines::Line;
use super::report::Report;
use crate::frame::{Context, Failure};
use crate::games::words;

#[derive(Debug, Default)]
pub(super) struct Comparison {
    /// The keys that repeat what the file says.
    keys: Map<String, Json>,
    /// What the file has wrong, in words.
    pub(super) wrong: Vec<String>,
    /// The expectations that were confirmed, and those on which there is no telling.
    confirmed: usize,
    open: usize,
    /// The scores of moves that were not solved.
    pub(super) skipped_moves: usize,
}

impl Comparison {
    /// Compares all that `report` can tell. A best move that it lacks stays open.
    pub(super) fn new(line: &Line, report: &Report) -> Self {
        let mut comparison = Self::default();
        line.notes().iter().for_each(|note| comparison.note(note, report));
        comparison
    }

    /// Whether the file is right, as far as was asked. `None` if there is no telling.
    pub(super) fn agrees(&self) -> Option<bool> {
        let is_right = self.wrong.is_empty();
        (!is_right || self.confirmed > 0 && self.open == 0).then_some(is_right)
    }

    pub(super) fn json(&self) -> Json {
        let mut keys = self.keys.clone();
        if self.wrong.len() + self.confirmed + self.open > 0 {
            keys.insert("agrees".into(), json!(self.agrees()));
        }
        keys.into()
    }

    fn note(&mut self, note: &Note, report: &Report) {
        let answer = &report.answer;
        match note {
            Note::Score(range) => {
                self.keys.entry("expected").or_insert_with(|| range_json(*range));
                self.judge(fits(answer, *range, report.with_score), || range_text(*range));
            }
            Note::Plies(plies) => {
                self.keys.insert("expected_plies".into(), json!(plies));
                let is_right = answer.plies.map(|found| found == *plies);
                // A wrong outcome says it all, and a draw has no length.
                if self.wrong.is_empty() {
                    self.judge(is_right, || format!("the end in {}", words::plies(*plies)));
                }
            }
            Note::Nimber(nimber) => {
                self.keys.insert("expected_nimber".into(), json!(nimber));
                self.judge(report.nimber.map(|found| found == *nimber), || {
                    format!("nimber {nimber}")
                });
            }
            Note::BestMove(name) => {
                self.push("expected_best", json!(name));
                let best = known(answer.value, report.with_score);
                let found = report.of_move(name).filter(|_| answer.limit.is_none());
                let is_right = found.and_then(|mv| fits(mv, best, report.with_score));
                self.judge(is_right, || format!("{name} to be a best move"));
            }
            Note::MoveScore(name, range) => {
                self.push("expected_moves", json!([name, range_json(*range)]));
                match report.of_move(name) {
                    Some(mv) => self.judge(fits(mv, *range, report.with_score), || {
                        format!("{} for {name}", range_text(*range))
                    }),
                    None => self.skipped_moves += 1,
                }
            }
            Note::Comment(text) => {
                let earlier = self.keys.get("comment").and_then(Json::as_str);
                let all = earlier.map_or_else(|| text.clone(), |first| format!("{first}; {text}"));
                self.keys.insert("comment".into(), all.into());
            }
            _ => {}
        }
    }

    fn judge(&mut self, is_right: Option<bool>, expected: impl FnOnce() -> String) {
        match is_right {
            Some(true) => self.confirmed += 1,
            Some(false) => self.wrong.push(expected()),
            None => self.open += 1,
        }
    }

    fn push(&mut self, key: &str, item: Json) {
        if let Json::Array(list) = self.keys.entry(key).or_insert_with(|| json!([])) {
            list.push(item);
        }
    }
}

/// Solves the moves that the line calls best, unless the report has them already.
pub(super) fn solve_best_moves(
    line: &Line,
    report: &mut Report,
    game: &AnyGame,
    solver: &mut AnySolver,
    cx: &Context,
) -> Result<(), Failure> {
    let precision = if report.with_score { Precision::Score } else { Precision::Outcome };
    for note in line.notes() {
        if let Note::BestMove(name) = note
            && report.of_move(name).is_none()
        {
            let (_, next) = game.play(line.position(), name)?;
            let mut answer = solver.solve(&next, precision, &cx.budget())?;
            cx.spend(answer.cost);
            answer.limit.map_or(Ok(()), Err)?;
            answer.value = answer.value.seen_by(report.answer.value.player());
            answer.best = Some(name.clone());
            report.named_moves.push(answer);
        }
    }
    Ok(())
}

/// What a search for the outcome learns about the score depends on chance, so it is left out.
fn known(value: Value, with_score: bool) -> ScoreRange {
    value.outcome().filter(|_| !with_score).map_or(value.scores(), ScoreRange::from)
}

fn fits(answer: &Answer, expected: ScoreRange, with_score: bool) -> Option<bool> {
    let fits = !known(answer.value, with_score).intersect(expected).is_empty();
    (!fits || answer.limit.is_none()).then_some(fits)
}

fn range_json(range: ScoreRange) -> Json {
    let outcome = range.outcome().filter(|&outcome| outcome != Outcome::Draw);
    match (range.score(), outcome.filter(|&outcome| range == outcome.into())) {
        (Some(score), _) => json!(score),
        (None, Some(outcome)) => json!(outcome.to_string()),
        (None, None) => json!(range.to_string()),
    }
}

fn range_text(range: ScoreRange) -> String {
    range_json(range).to_string().trim_matches('"').to_owned()
}
