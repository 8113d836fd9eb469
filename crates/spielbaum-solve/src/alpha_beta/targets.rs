//! Which score to probe next.

use spielbaum_core::{Score, ScoreRange};

/// A rule that picks targets until the range of possible scores is one score.
#[derive(Clone, Copy, Debug)]
pub(super) enum Targets {
    /// Tests for a win, steps away from zero with strides that grow, and then bisects.
    Galloping,
    /// For scores that reward speed. A large target allows only short games and is quick to
    /// test, so this comes in from both ends before it finds the sign.
    Deepening,
    /// Starts at a game's estimate, and moves away from it with strides that begin at one.
    Around(Score),
    /// MTD(f): starts at a guess, and then always tests the bound that was found last.
    Stepping(Score),
}

impl Targets {
    /// A target above `range.lower()` and at most `range.upper()`. `start` was the range before
    /// the first probe.
    pub(super) fn next(self, start: ScoreRange, range: ScoreRange) -> Score {
        let (lower, upper) = (range.lower(), range.upper());
        let middle = (lower + upper + 1).div_euclid(2);
        let target = match self {
            Self::Stepping(guess) => guess,
            Self::Around(guess) if lower < guess && guess <= upper => guess,
            Self::Around(guess) if guess <= lower => middle.min(lower + 1 + (lower - guess) / 4),
            Self::Around(guess) => middle.max(upper - (guess - upper) / 4),
            Self::Deepening if lower < 0 && upper > 0 && upper - lower > 8 => {
                if upper >= -lower {
                    (upper * 2 / 3).max(4)
                } else {
                    (lower * 2 / 3).min(-4) + 1
                }
            }
            Self::Deepening if range.outcome().is_none() => sign_target(range),
            Self::Deepening => middle,
            Self::Galloping if lower <= 0 && upper > 0 => 1,
            Self::Galloping if lower > 0 && upper == start.upper() => {
                middle.min(lower + 3 + lower / 4)
            }
            Self::Galloping if upper <= 0 && lower == start.lower() => {
                middle.max(upper - 2 + upper / 4)
            }
            Self::Galloping => middle,
        };
        target.clamp(lower + 1, upper)
    }
}

/// The next target for the outcome alone: is it a win, and then is it at least a draw?
pub(super) fn sign_target(range: ScoreRange) -> Score {
    range.upper().min(1)
}
