//! The card-level game.

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, check_count, check_naming};
use crate::guess::Guesser;
use crate::{Deck, Rules, Timeline};

/// A group, a deck and the rules: the game as it is played, card by card.
///
/// The first card is laid out and is no hit. Each round draws a song, which the group places by its
/// [`Guesser`] and, independently, names at its naming rate. A hit joins the timeline and a miss is
/// discarded. The game ends with the last token or the last card, and its score is the hits.
#[derive(Clone)]
pub struct Hitster {
    pub(crate) deck: Deck,
    pub(crate) guesser: Arc<dyn Guesser>,
    pub(crate) naming: f64,
    pub(crate) rules: Rules,
    pub(crate) max_rounds: u32,
}

impl Hitster {
    /// The rounds after which a game is cut off, unless set otherwise.
    pub(crate) const DEFAULT_MAX_ROUNDS: u32 = 10_000;

    /// The most rounds that a game can be followed for.
    pub(crate) const MAX_ROUNDS: u32 = 1_000_000;

    /// The game of a group that names the share `naming` of all songs, under the default [`Rules`].
    ///
    /// # Errors
    /// If `naming` is not from 0 to 1.
    pub fn new(deck: Deck, guesser: impl Guesser + 'static, naming: f64) -> Result<Self, Error> {
        check_naming(naming)?;
        let (guesser, rules) = (Arc::new(guesser), Rules::default());
        Ok(Self { deck, guesser, naming, rules, max_rounds: Self::DEFAULT_MAX_ROUNDS })
    }

    /// Sets the token rules.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the rounds after which a game that could go on for ever is cut off, in place of 10,000. A
    /// game with a real deck is always played to its end.
    ///
    /// # Errors
    /// If they are not from 1 to 1,000,000.
    pub fn with_max_rounds(self, rounds: u32) -> Result<Self, Error> {
        check_count("the number of rounds", rounds.into(), Self::MAX_ROUNDS.into())?;
        Ok(Self { max_rounds: rounds, ..self })
    }

    /// The deck.
    pub fn deck(&self) -> &Deck {
        &self.deck
    }

    /// The share of songs that the group names.
    pub fn naming(&self) -> f64 {
        self.naming
    }

    /// The token rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The guesser's chance, checked.
    pub(crate) fn chance(&self, year: i32, timeline: &Timeline) -> Result<f64, Error> {
        checked(year, self.guesser.chance(year, timeline, &self.deck))
    }

    /// The guesser's chance of a miss, checked.
    pub(crate) fn miss_chance(&self, year: i32, timeline: &Timeline) -> Result<f64, Error> {
        let miss = self.guesser.miss_chance(year, timeline, &self.deck);
        checked(year, 1.0 - miss).map(|_| miss.clamp(0.0, 1.0))
    }
}

/// A chance from a user's guesser, which may be off by rounding but by no more.
pub(crate) fn checked(year: i32, chance: f64) -> Result<f64, Error> {
    if (-1e-9..=1.0 + 1e-9).contains(&chance) {
        Ok(chance.clamp(0.0, 1.0))
    } else {
        Err(Error::Chance { year, chance })
    }
}

impl fmt::Debug for Hitster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hitster")
            .field("deck", &self.deck)
            .field("naming", &self.naming)
            .field("rules", &self.rules)
            .field("max_rounds", &self.max_rounds)
            .finish_non_exhaustive()
    }
}
