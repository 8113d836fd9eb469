//! Players, endings, and what is known about a position.

use std::fmt;
use std::ops::Neg;

/// How far a player is ahead when the game ends: positive for a win, zero for a draw.
///
/// A game that only knows wins and losses scores them 1 and −1.
pub type Score = i32;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Player {
    /// The player who usually starts.
    First,
    /// The other one.
    Second,
}

impl Player {
    /// The opponent.
    #[inline]
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 for the first player and 1 for the second, to index an array of two.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Who is to move after `plies` plies, in a game where the players strictly alternate.
    #[inline]
    pub const fn after(plies: u32) -> Self {
        if plies.is_multiple_of(2) { Self::First } else { Self::Second }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::First => "first",
            Self::Second => "second",
        })
    }
}

/// The result of a game for one player, ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Outcome {
    /// A negative score.
    Loss,
    /// A score of zero, or endless play.
    Draw,
    /// A positive score.
    Win,
}

impl Outcome {
    /// The outcome that goes with `score`.
    #[inline]
    pub const fn of(score: Score) -> Self {
        match score {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }

    /// −1, 0 or 1.
    #[inline]
    pub const fn sign(self) -> Score {
        self as Score - 1
    }
}

/// The same outcome as the opponent sees it.
impl Neg for Outcome {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::of(-self.sign())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// How a finished game came out. It names a player, so it never depends on whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ending {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "read_score"))]
    first_leads_by: Score,
}

impl Ending {
    /// Nobody won.
    pub const DRAW: Self = Self { first_leads_by: 0 };

    /// `winner` won, in a game without scores.
    #[inline]
    pub const fn win(winner: Player) -> Self {
        Self::lead(winner, 1)
    }

    /// `player` is ahead by `margin`, or behind if it is negative.
    #[inline]
    pub const fn lead(player: Player, margin: i16) -> Self {
        let margin = margin as Score;
        Self { first_leads_by: if matches!(player, Player::First) { margin } else { -margin } }
    }

    /// The score of `player`.
    #[inline]
    pub const fn score(self, player: Player) -> Score {
        if matches!(player, Player::First) { self.first_leads_by } else { -self.first_leads_by }
    }

    /// The outcome for `player`.
    #[inline]
    pub const fn outcome(self, player: Player) -> Outcome {
        Outcome::of(self.score(player))
    }

    /// The winner, unless it is a draw.
    pub const fn winner(self) -> Option<Player> {
        match self.outcome(Player::First) {
            Outcome::Win => Some(Player::First),
            Outcome::Draw => None,
            Outcome::Loss => Some(Player::Second),
        }
    }
}

/// Writes `a draw`, or the like of `a win by 3 for the second player`. A margin of 1 is left out.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner() {
            Some(winner) => Value::new(winner, ScoreRange::exact(self.score(winner))).fmt(f),
            None => f.pad("a draw"),
        }
    }
}

#[cfg(feature = "serde")]
fn read_score<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Score, D::Error> {
    match serde::Deserialize::deserialize(deserializer)? {
        score if ScoreRange::ANY.contains(score) => Ok(score),
        score => Err(serde::de::Error::custom(format!("no game can end with the score {score}"))),
    }
}

/// The scores from a lower to an upper bound, both included.
///
/// Keep both within [`ANY`](Self::ANY): for an open end use [`at_least`](Self::at_least) or
/// [`at_most`](Self::at_most), not the ends of `i32`. Deserialising refuses other bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ScoreRange {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "read_score"))]
    lower: Score,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "read_score"))]
    upper: Score,
}

impl ScoreRange {
    /// Every score that an [`Ending`] can hold: −32,768 to 32,768.
    pub const ANY: Self = Self::new(-(1 << 15), 1 << 15);

    /// The scores from `lower` to `upper`.
    #[inline]
    pub const fn new(lower: Score, upper: Score) -> Self {
        Self { lower, upper }
    }

    /// Only `score`.
    #[inline]
    pub const fn exact(score: Score) -> Self {
        Self::new(score, score)
    }

    /// `lower` or more.
    #[inline]
    pub const fn at_least(lower: Score) -> Self {
        Self::new(lower, Self::ANY.upper)
    }

    /// `upper` or less.
    #[inline]
    pub const fn at_most(upper: Score) -> Self {
        Self::new(Self::ANY.lower, upper)
    }

    /// The least score.
    #[inline]
    pub const fn lower(self) -> Score {
        self.lower
    }

    /// The greatest score.
    #[inline]
    pub const fn upper(self) -> Score {
        self.upper
    }

    /// Whether `score` lies in the range.
    #[inline]
    pub const fn contains(self, score: Score) -> bool {
        self.lower <= score && score <= self.upper
    }

    /// Whether it holds no score, as when two ranges that contradict each other are intersected.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.lower > self.upper
    }

    /// The scores in both ranges.
    #[inline]
    #[must_use]
    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.lower.max(other.lower), self.upper.min(other.upper))
    }

    /// The score, if the range holds only one.
    #[inline]
    pub const fn score(self) -> Option<Score> {
        if self.lower == self.upper { Some(self.lower) } else { None }
    }

    /// The outcome, if all scores in the range share it.
    #[inline]
    pub const fn outcome(self) -> Option<Outcome> {
        if self.lower.signum() == self.upper.signum() {
            Some(Outcome::of(self.lower))
        } else {
            None
        }
    }
}

/// Writes `+3`, `-2 to +5`, `at least +1`, `at most 0` or `unknown`.
impl fmt::Display for ScoreRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lower, upper] = [self.lower, self.upper]
            .map(|score| if score == 0 { "0".to_owned() } else { format!("{score:+}") });
        f.pad(&match (self.lower > Self::ANY.lower, self.upper < Self::ANY.upper) {
            _ if self.lower == self.upper => lower,
            (true, true) => format!("{lower} to {upper}"),
            (true, false) => format!("at least {lower}"),
            (false, true) => format!("at most {upper}"),
            (false, false) => "unknown".to_owned(),
        })
    }
}

/// The scores that go with an outcome.
impl From<Outcome> for ScoreRange {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Loss => Self::at_most(-1),
            Outcome::Draw => Self::exact(0),
            Outcome::Win => Self::at_least(1),
        }
    }
}

/// The same range as the opponent sees it.
impl Neg for ScoreRange {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.upper, -self.lower)
    }
}

/// What is proved about a position under best play, as one player sees it.
///
/// It is a range of scores. Finished work narrows it to an outcome or to one score, whichever was
/// asked for, and work that ran out of budget leaves it wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Value {
    player: Player,
    scores: ScoreRange,
}

impl Value {
    /// The score of `player` lies in `scores`, which is a [`ScoreRange`] or an [`Outcome`].
    pub fn new(player: Player, scores: impl Into<ScoreRange>) -> Self {
        Self { player, scores: scores.into() }
    }

    /// Whose view this is.
    pub const fn player(self) -> Player {
        self.player
    }

    /// The same value as `player` sees it.
    #[must_use]
    pub fn seen_by(self, player: Player) -> Self {
        Self::new(player, if player == self.player { self.scores } else { -self.scores })
    }

    /// The scores that are still possible.
    pub const fn scores(self) -> ScoreRange {
        self.scores
    }

    /// The exact score, if it is known.
    pub const fn score(self) -> Option<Score> {
        self.scores.score()
    }

    /// The outcome, if it is known.
    pub const fn outcome(self) -> Option<Outcome> {
        self.scores.outcome()
    }

    /// The worst outcome that is still possible.
    pub const fn at_least(self) -> Outcome {
        Outcome::of(self.scores.lower)
    }

    /// The best outcome that is still possible.
    pub const fn at_most(self) -> Outcome {
        Outcome::of(self.scores.upper)
    }
}

/// Writes the like of `a win by 3 for the first player` or `at least a draw for the first player`.
/// The margin is there if it is known exactly, and is more than 1.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = match (self.at_least(), self.at_most(), self.score().map(Score::unsigned_abs)) {
            (outcome, _, Some(margin @ 2..)) => format!("a {outcome} by {margin}"),
            (least, most, _) if least == most => format!("a {least}"),
            (Outcome::Draw, ..) => "at least a draw".to_owned(),
            (_, Outcome::Draw, _) => "at most a draw".to_owned(),
            _ => return f.pad("unknown"),
        };
        f.pad(&format!("{known} for the {} player", self.player))
    }
}

/// How much of a position's value is asked for, or is kept by an ability.
///
/// Each includes those before it, so an ability serves a question if its precision is at least as
/// great.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Precision {
    /// Win, draw or loss.
    Outcome,
    /// The exact score.
    Score,
    /// The score, and the plies to the end when the winner hurries and the loser delays.
    Distance,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Outcome => "outcome",
            Self::Score => "score",
            Self::Distance => "distance",
        })
    }
}

/// How far a game is solved, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Level {
    /// The value of the start is not known.
    Unsolved,
    /// The value of the start is known, but no way to reach it.
    UltraWeak,
    /// Best play from the start is known, for either side.
    Weak,
    /// Best play is known in every position.
    Strong,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unsolved => "unsolved",
            Self::UltraWeak => "ultra-weak",
            Self::Weak => "weak",
            Self::Strong => "strong",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_read_as_words() {
        let value = |lower, upper| Value::new(Player::First, ScoreRange::new(lower, upper));
        assert_eq!(value(-2, -2).to_string(), "a loss by 2 for the first player");
        assert_eq!(value(2, 5).to_string(), "a win for the first player");
        assert_eq!(value(0, 5).to_string(), "at least a draw for the first player");
        assert_eq!(format!("{:>8}", value(-1, 1)), " unknown");
        assert_eq!(Ending::lead(Player::First, -3).to_string(), "a win by 3 for the second player");
        let ranges = [ScoreRange::new(-2, 5), ScoreRange::at_most(0), ScoreRange::exact(3)];
        assert_eq!(ranges.map(|range| range.to_string()), ["-2 to +5", "at most 0", "+3"]);
    }

    #[cfg(feature = "serde")]
    #[test]
    fn a_value_round_trips_and_an_impossible_score_is_refused() {
        let text = r#"{"player":"second","scores":{"lower":1,"upper":32768}}"#;
        let value = Value::new(Player::Second, Outcome::Win);
        assert_eq!(serde_json::to_string(&value).unwrap(), text);
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), value);
        assert!(serde_json::from_str::<ScoreRange>(r#"{"lower":-2147483648,"upper":0}"#).is_err());
        assert!(serde_json::from_str::<Ending>(r#"{"first_leads_by":40000}"#).is_err());
    }
}
