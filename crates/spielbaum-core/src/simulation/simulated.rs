//! The results of many random games.

use spielbaum_prob::{Dist, Estimate, Fit, Number, Quantity, Tally, Truncated};

use crate::Limit;

/// The results of many random games. A game that was cut off before its end has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Simulated<T> {
    finished: Tally<T>,
    cut_off: u64,
    limit: Option<Limit>,
}

impl<T: Ord + Clone> Simulated<T> {
    /// Merges the finished games and the number of cut-off games of each thread. It is for the other
    /// spielbaum crates.
    ///
    /// # Errors
    /// The limit, if it left no game.
    #[doc(hidden)]
    pub fn from_parts(
        parts: impl IntoIterator<Item = (Tally<T>, u64)>,
        limit: Option<Limit>,
    ) -> Result<Self, Limit> {
        let mut all = Self { finished: Tally::new(), cut_off: 0, limit };
        for (finished, cut_off) in parts {
            all.finished.merge(finished);
            all.cut_off += cut_off;
        }
        limit.filter(|_| all.games() == 0).map_or(Ok(all), Err)
    }

    /// The games that were played, including those cut off.
    pub fn games(&self) -> u64 {
        self.finished.total() + self.cut_off
    }

    /// The limit that ran out before all games were played, if one did.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// How many of the finished games had each result.
    pub fn tally(&self) -> &Tally<T> {
        &self.finished
    }

    /// The share of the games with each result, and of those that were cut off. Without a game,
    /// everything is cut off.
    pub fn distribution(&self) -> Truncated<T, f64> {
        Truncated::from_options(self.all().to_dist().unwrap_or_else(|_| Dist::certain(None)))
    }

    /// The mean result, or `None` if it is unknown: a game was cut off, there was none, or a result
    /// is too large for `f64`.
    pub fn mean(&self) -> Option<Estimate>
    where
        T: Quantity,
    {
        self.finished.mean().ok().filter(|_| self.cut_off == 0)
    }

    /// The same games with `f(result)` as their result, such as one player's part of it.
    #[must_use]
    pub fn map<U: Ord>(&self, f: impl FnMut(&T) -> U) -> Simulated<U> {
        Simulated { finished: self.finished.map(f), cut_off: self.cut_off, limit: self.limit }
    }

    /// Tests whether the results could have been drawn from `expected`. A game that was cut off
    /// counts as an impossible result.
    pub fn goodness_of_fit<P: Number>(&self, expected: &Dist<T, P>) -> Fit {
        self.all().goodness_of_fit(&expected.map(|result| Some(result.clone())))
    }

    fn all(&self) -> Tally<Option<T>> {
        let mut all = self.finished.map(|result| Some(result.clone()));
        all.add_many(None, self.cut_off);
        all
    }
}
