//! The token rules.

use crate::error::{Error, check_count};

/// When naming a song's title and artist earns a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Earn {
    /// Only together with a hit, as in the published model.
    #[default]
    Placed,
    /// With a miss too, as in the printed rules.
    Always,
}

/// How tokens are won and lost. The default is five tokens, a cap of five and [`Earn::Placed`].
///
/// Each round a miss costs a token and a named song earns one. Then the cap is applied, and only
/// then does the game end if no token is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Unchecked"))]
pub struct Rules {
    tokens: u32,
    cap: Option<u32>,
    earn: Earn,
}

impl Rules {
    /// The most tokens to start with, and the highest cap.
    pub(crate) const MAX_TOKENS: u32 = 1_000;

    /// Sets the tokens at the start. Any above the cap are gone after the first round.
    ///
    /// # Errors
    /// If they are not from 1 to 1,000.
    pub fn with_tokens(self, tokens: u32) -> Result<Self, Error> {
        check_count("the number of tokens", tokens.into(), Self::MAX_TOKENS.into())?;
        Ok(Self { tokens, ..self })
    }

    /// Sets the most tokens that can be held, or lifts the cap.
    ///
    /// # Errors
    /// If it is not from 1 to 1,000.
    pub fn with_cap(self, cap: Option<u32>) -> Result<Self, Error> {
        check_count("the cap on tokens", cap.unwrap_or(1).into(), Self::MAX_TOKENS.into())?;
        Ok(Self { cap, ..self })
    }

    /// Sets when naming earns a token.
    #[must_use]
    pub fn with_earn(self, earn: Earn) -> Self {
        Self { earn, ..self }
    }

    /// The tokens at the start.
    pub fn tokens(&self) -> u32 {
        self.tokens
    }

    /// The most tokens that can be held.
    pub fn cap(&self) -> Option<u32> {
        self.cap
    }

    /// When naming earns a token.
    pub fn earn(&self) -> Earn {
        self.earn
    }

    /// Whether naming the song counts in a round with this result.
    #[inline(always)]
    pub(crate) fn pays(&self, hit: bool) -> bool {
        hit | (self.earn == Earn::Always)
    }

    /// The tokens after a round that began with at least one.
    #[inline(always)]
    pub(crate) fn after(&self, tokens: u32, hit: bool, earned: bool) -> u32 {
        (tokens + u32::from(hit) + u32::from(earned) - 1).min(self.cap.unwrap_or(u32::MAX))
    }

    /// The mean change of the tokens in a round, before the cap.
    pub(crate) fn drift(&self, chance: f64, naming: f64) -> f64 {
        match self.earn {
            Earn::Placed => crate::published::token_drift(chance, naming),
            Earn::Always => chance + naming - 1.0,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { tokens: 5, cap: Some(5), earn: Earn::Placed }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    tokens: u32,
    cap: Option<u32>,
    earn: Earn,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for Rules {
    type Error = Error;

    fn try_from(rules: Unchecked) -> Result<Self, Error> {
        Self::default().with_earn(rules.earn).with_tokens(rules.tokens)?.with_cap(rules.cap)
    }
}
