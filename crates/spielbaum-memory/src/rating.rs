//! Real games beside perfect play.

use num_traits::Zero;
use spielbaum_core::Budget;
use spielbaum_prob::{BigInt, BigRational, Dist, Estimate, Number, Tally};

use crate::{Error, Memory, formula};

/// How some games compare with perfect play. See [`Memory::rate`].
#[derive(Clone, Debug, PartialEq)]
pub struct Rating {
    games: Vec<GameRating>,
    mean: BigRational,
    perfect_mean: BigRational,
    excess: Estimate,
    p_value: f64,
}

/// How one game compares with perfect play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRating {
    misses: u32,
    at_most: BigRational,
    at_least: BigRational,
}

impl Memory {
    /// Compares games with these numbers of misses with the games of a perfect player.
    ///
    /// ```
    /// # use spielbaum_core::Budget;
    /// # use spielbaum_memory::Memory;
    /// let rating = Memory::new(8)?.rate(&[5, 6, 4, 6], &Budget::new())?;
    /// assert_eq!(rating.mean().to_string(), "21/4");
    /// assert!(rating.p_value() < 0.05); // hardly just bad luck
    /// # Ok::<(), spielbaum_memory::Error>(())
    /// ```
    ///
    /// # Errors
    /// There are no games or more than 2,000 pairs, there are millions of games, or the budget runs
    /// out.
    pub fn rate(self, misses: &[u32], budget: &Budget) -> Result<Rating, Error> {
        if misses.is_empty() {
            return Err(Error::NoGames);
        }
        let perfect = formula::misses(self, budget)?;
        let tally: Tally<u32> = misses.iter().copied().collect();
        let rate = |(&misses, _): (&u32, u64)| GameRating {
            misses,
            at_most: perfect.cdf(&misses),
            at_least: perfect.probability_that(|&other| other >= misses),
        };
        let distinct: Vec<_> = tally.iter().map(rate).collect();
        let rating_of =
            |&misses: &u32| distinct[distinct.partition_point(|game| game.misses < misses)].clone();
        let total: u64 = misses.iter().copied().map(u64::from).sum();
        let games = u32::try_from(misses.len()).unwrap_or(u32::MAX);
        let totals: Dist<u64, f64> = perfect.to_f64().map(|&k| k.into()).sum_of(games)?;
        let mean = BigRational::new(total.into(), BigInt::from(games));
        let perfect_mean = perfect.mean();
        let excess = (&mean - &perfect_mean).as_f64();
        Ok(Rating {
            games: misses.iter().map(rating_of).collect(),
            excess: Estimate::new(excess, tally.mean()?.standard_error())?,
            p_value: totals.probability_that(|&other| other >= total).min(1.0),
            mean,
            perfect_mean,
        })
    }
}

impl Rating {
    /// Each game, in the order given.
    pub fn games(&self) -> &[GameRating] {
        &self.games
    }

    /// The mean misses of these games.
    pub fn mean(&self) -> &BigRational {
        &self.mean
    }

    /// The mean misses of a perfect player.
    pub fn perfect_mean(&self) -> &BigRational {
        &self.perfect_mean
    }

    /// How many more misses a game this player makes than a perfect one.
    pub fn excess(&self) -> Estimate {
        self.excess
    }

    /// The probability that a perfect player makes at least as many misses in as many games.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }

    /// Whether a perfect player could have played all these games.
    pub fn could_be_perfect(&self) -> bool {
        self.games.iter().all(|game| !game.at_least.is_zero())
    }
}

impl GameRating {
    /// The misses of this game.
    pub fn misses(&self) -> u32 {
        self.misses
    }

    /// The probability that a perfect player makes at most as many.
    pub fn at_most(&self) -> &BigRational {
        &self.at_most
    }

    /// The probability that a perfect player makes at least as many.
    pub fn at_least(&self) -> &BigRational {
        &self.at_least
    }
}
