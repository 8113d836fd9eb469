//! The game of one perfect player, as a chance process.

use std::fmt;

use spielbaum_core::process::{Process, StepOf};

use crate::{Error, limits};

/// A game of Memory with some number of pairs.
///
/// As a [`Process`] it is the game of one player who forgets nothing and plays best. Each step is
/// labelled with its [`Case`], and earns 1 for a *miss*: a turn whose two cards differ. A game takes
/// as many turns as it has misses and pairs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "u32", into = "u32"))]
pub struct Memory {
    pairs: u32,
}

impl Memory {
    /// The game with so many pairs. A square of 4×4 cards has 8.
    ///
    /// # Errors
    /// There are no pairs, or more than 1,000,000.
    pub fn new(pairs: u32) -> Result<Self, Error> {
        limits::check(pairs, limits::PAIRS, "a game")?;
        if pairs == 0 { Err(Error::NoPairs) } else { Ok(Self { pairs }) }
    }

    /// The number of pairs.
    pub fn pairs(self) -> u32 {
        self.pairs
    }
}

impl TryFrom<u32> for Memory {
    type Error = Error;

    fn try_from(pairs: u32) -> Result<Self, Error> {
        Self::new(pairs)
    }
}

impl From<Memory> for u32 {
    fn from(game: Memory) -> Self {
        game.pairs
    }
}

/// What a player with perfect recall knows between two turns. Known pairs have been taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct State {
    pub(crate) known: u32,
    pub(crate) unseen: u32,
}

impl State {
    pub(crate) const END: Self = Self { known: 0, unseen: 0 };

    /// The state with these cards, if there is one: every known card has its partner among the
    /// unseen ones, and the other unseen cards form pairs.
    pub fn new(known: u32, unseen: u32) -> Option<Self> {
        let possible = unseen <= 2 * limits::PAIRS && unseen.checked_sub(known)? % 2 == 0;
        possible.then_some(Self { known, unseen })
    }

    /// The cards that have been seen, and whose partners have not.
    pub fn known(self) -> u32 {
        self.known
    }

    /// The cards that have never been turned.
    pub fn unseen(self) -> u32 {
        self.unseen
    }

    /// The four ways in which turning unseen cards can go, with their weights and next states.
    pub(crate) fn unseen_cards(self) -> impl Iterator<Item = (Case, u64, Self)> {
        let (known, unseen) = (u64::from(self.known), u64::from(self.unseen));
        let new = unseen - known;
        // A last card has no second one to count.
        let seconds = (unseen - 1).max(1);
        let cases = [
            (Case::FirstMatchesKnown, known * seconds, -1, 1),
            (Case::BothNew, new * new.saturating_sub(2), 2, 2),
            (Case::SecondMatchesKnown, new * known, 0, 2),
            (Case::LuckyPair, new, 0, 2),
        ];
        let possible = cases.into_iter().filter(|&(_, weight, ..)| weight > 0);
        possible.map(move |(case, weight, learnt, seen)| (case, weight, self.after(learnt, seen)))
    }

    /// With `learnt` more known cards, and `seen` fewer unseen ones.
    pub(crate) fn after(self, learnt: i32, seen: u32) -> Self {
        Self { known: self.known.strict_add_signed(learnt), unseen: self.unseen - seen }
    }
}

/// The six things that can happen to a perfect player, with B known and U unseen cards.
///
/// Cases 5 and 6 go before the others, and case 5 before case 6. With the feature `serde`, and in
/// `Display`, a case is its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(into = "u8"))]
pub enum Case {
    /// 1: the first card is the partner of a known one. The chance is B/U.
    FirstMatchesKnown = 1,
    /// 2: a miss with two new cards. The chance is (U−B)/U · (U−B−2)/(U−1).
    BothNew,
    /// 3: a miss in which the second card is the partner of a known one. That pair is taken in the
    /// next turn, which belongs to this case. The chance is (U−B)/U · B/(U−1).
    SecondMatchesKnown,
    /// 4: a new card and, by luck, its partner. The chance is (U−B)/U · 1/(U−1).
    LuckyPair,
    /// 5: two cards are unseen, and the rest is taken without a miss.
    TwoUnseen,
    /// 6: every unseen card has a known partner, and the rest is taken without a miss.
    AllPartnersKnown,
}

impl Case {
    /// All six, in the order of their numbers.
    pub const ALL: [Self; 6] = [
        Self::FirstMatchesKnown,
        Self::BothNew,
        Self::SecondMatchesKnown,
        Self::LuckyPair,
        Self::TwoUnseen,
        Self::AllPartnersKnown,
    ];

    /// Its number, from 1 to 6.
    pub fn number(self) -> u8 {
        self as u8
    }

    /// Whether it costs a miss.
    pub fn is_miss(self) -> bool {
        matches!(self, Self::BothNew | Self::SecondMatchesKnown)
    }

    /// What happens, in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::FirstMatchesKnown => "the first card is the partner of a known one",
            Self::BothNew => "two new cards: a miss",
            Self::SecondMatchesKnown => "a new card, then the partner of a known one: a miss",
            Self::LuckyPair => "a new card, then its partner",
            Self::TwoUnseen => "only two cards are unseen: no more misses",
            Self::AllPartnersKnown => "every unseen card has a known partner: no more misses",
        }
    }
}

impl From<Case> for u8 {
    fn from(case: Case) -> Self {
        case.number()
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl Process for Memory {
    type State = State;
    type Weight = u64;
    type Choice = ();
    type Label = Case;

    fn start(&self) -> State {
        State { known: 0, unseen: 2 * self.pairs }
    }

    #[inline]
    fn step(&self, &state: &State, step: &mut StepOf<Self>) {
        match state.unseen {
            0 => {}
            2 => _ = step.labelled(Case::TwoUnseen, 1, State::END),
            all if all == state.known => _ = step.labelled(Case::AllPartnersKnown, 1, State::END),
            _ => {
                for (case, weight, next) in state.unseen_cards() {
                    step.labelled(case, weight, next).reward(case.is_miss().into());
                }
            }
        }
    }
}
