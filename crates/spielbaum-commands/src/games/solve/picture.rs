//! The picture of `solve --svg`.

use spielbaum::Outcome;
use spielbaum::any::{Answer, AnyGame, AnyPosition};
use spielbaum::picture::Label;

use super::report::Report;
use crate::frame::Failure;

/// The position with a label on every move that was solved, or else on the best one.
pub(super) fn svg(
    game: &AnyGame,
    position: &AnyPosition,
    report: &Report,
) -> Result<String, Failure> {
    let moves = report.moves.as_deref().unwrap_or(std::slice::from_ref(&report.answer));
    let labelled =
        moves.iter().filter_map(|mv| Some((mv.best.as_deref()?, label(mv, report.with_score))));
    Ok(game.svg(position, &Vec::from_iter(labelled))?)
}

/// `+4` for a score, or the like of `W`, `D` and `L 12` with the plies.
fn label(answer: &Answer, with_score: bool) -> Label {
    let outcome = answer.value.outcome();
    let letter = match outcome {
        Some(Outcome::Win) => "W",
        Some(Outcome::Draw) => "D",
        Some(Outcome::Loss) => "L",
        None => "?",
    };
    let text = match (answer.value.score().filter(|&score| with_score && score != 0), answer.plies)
    {
        (Some(score), _) => format!("{score:+}"),
        (None, Some(plies)) if outcome != Some(Outcome::Draw) => format!("{letter} {plies}"),
        (None, _) => letter.to_owned(),
    };
    Label::new(text, outcome)
}
