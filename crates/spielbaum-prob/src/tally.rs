//! Counting the outcomes of a simulation.

use std::collections::BTreeMap;

use crate::{Dist, Error, Estimate, Fit, Number, Quantity};

/// How often each outcome was seen.
///
/// The counts are integers, so tallies give one result in whatever order threads merge them. A sample
/// stops growing at `u64::MAX`. With the feature `serde` it is a list of `[outcome, count]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tally<T> {
    counts: BTreeMap<T, u64>,
    total: u64,
}

impl<T: Ord> Tally<T> {
    /// A tally of nothing.
    pub fn new() -> Self {
        Self { counts: BTreeMap::new(), total: 0 }
    }

    /// Counts `outcome` once.
    pub fn add(&mut self, outcome: T) {
        self.add_many(outcome, 1);
    }

    /// Counts `outcome` so many times.
    pub fn add_many(&mut self, outcome: T, times: u64) {
        let times = times.min(u64::MAX - self.total);
        if times > 0 {
            self.total += times;
            *self.counts.entry(outcome).or_default() += times;
        }
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: Self) {
        for (outcome, times) in other.counts {
            self.add_many(outcome, times);
        }
    }

    /// How often `outcome` was seen.
    pub fn count(&self, outcome: &T) -> u64 {
        self.counts.get(outcome).copied().unwrap_or(0)
    }

    /// The size of the sample.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The outcomes that were seen with their counts, in ascending order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&T, u64)> + ExactSizeIterator {
        self.counts.iter().map(|(outcome, &times)| (outcome, times))
    }

    /// The tally of `f(outcome)`.
    #[must_use]
    pub fn map<U: Ord>(&self, mut f: impl FnMut(&T) -> U) -> Tally<U> {
        let mut mapped = Tally::new();
        self.iter().for_each(|(outcome, times)| mapped.add_many(f(outcome), times));
        mapped
    }

    /// The relative frequencies.
    ///
    /// # Errors
    /// [`Error::Empty`] if nothing was counted.
    pub fn to_dist<P: Number>(&self) -> Result<Dist<T, P>, Error>
    where
        T: Clone,
    {
        Dist::from_counts(self.iter().map(|(outcome, times)| (outcome.clone(), times)))
    }

    /// The mean of the sample. Its standard error is infinite for a sample of one.
    ///
    /// # Errors
    /// [`Error::Empty`] if nothing was counted, and [`Error::Estimate`] if an outcome is too large
    /// for `f64`.
    pub fn mean(&self) -> Result<Estimate, Error>
    where
        T: Quantity + Clone,
    {
        let sample: Dist<T> = self.to_dist()?;
        let standard_error = match self.total() - 1 {
            0 => f64::INFINITY,
            freedom => (sample.variance().as_f64() / freedom as f64).sqrt(),
        };
        Estimate::new(sample.mean().as_f64(), standard_error)
    }

    /// Tests whether the sample could have been drawn from `expected`.
    pub fn goodness_of_fit<P: Number>(&self, expected: &Dist<T, P>) -> Fit {
        let total = self.total();
        let cell = |(outcome, p): (&T, &P)| (self.count(outcome), p.as_f64() * total as f64);
        let cells: Vec<_> = expected.iter().map(cell).collect();
        let impossible = total - cells.iter().map(|&(seen, _)| seen).sum::<u64>();
        Fit::pearson(&cells, impossible)
    }
}

impl<T: Ord> Default for Tally<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Ord> Extend<T> for Tally<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, outcomes: I) {
        outcomes.into_iter().for_each(|outcome| self.add(outcome));
    }
}

impl<T: Ord> FromIterator<T> for Tally<T> {
    fn from_iter<I: IntoIterator<Item = T>>(outcomes: I) -> Self {
        let mut tally = Self::new();
        tally.extend(outcomes);
        tally
    }
}
