//! Seeded simulation of the card-level game.

mod course;
mod dealer;
mod table;

use spielbaum_core::{Budget, Limit};
use spielbaum_prob::{Estimate, Tally, Truncated};

use crate::{Error, Hitster, Record};
pub use course::Course;
use dealer::{Observer, Score, deal};

/// The scores of many games. See [`Hitster::simulate`].
#[derive(Clone, Debug, PartialEq)]
pub struct Simulated {
    tally: Tally<u32>,
    hits: Truncated<u32, f64>,
    mean_so_far: Estimate,
    games: u64,
    limit: Option<Limit>,
}

impl Simulated {
    /// The games that were played, including those cut off.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// How often each score ended a game.
    pub fn tally(&self) -> &Tally<u32> {
        &self.tally
    }

    /// The share of games with each score. Games that were cut off have no score.
    pub fn hits(&self) -> &Truncated<u32, f64> {
        &self.hits
    }

    /// The mean score, or `None` if a game was cut off, since that might have scored anything.
    pub fn mean_hits(&self) -> Option<Estimate> {
        self.hits.is_complete().then_some(self.mean_so_far)
    }

    /// The mean if games that were cut off count with the hits they had: a lower bound.
    pub fn mean_hits_so_far(&self) -> Estimate {
        self.mean_so_far
    }

    /// The limit that ran out before all games were played, if one did.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }
}

/// Low scores are counted in an array, since a map would cost as much as the game.
#[derive(Clone)]
struct Scores {
    low: [u64; 256],
    high: Tally<u32>,
    cut_off: Tally<u32>,
}

impl Observer for Scores {
    #[inline(always)]
    fn game(&mut self, score: Score, ended: bool) {
        match self.low.get_mut(score.hits as usize) {
            Some(count) if ended => *count += 1,
            None if ended => self.high.add(score.hits),
            _ => self.cut_off.add(score.hits),
        }
    }
}

#[derive(Clone)]
struct Reaching {
    target: u32,
    reached: u64,
}

impl Observer for Reaching {
    #[inline(always)]
    fn round(&mut self, score: Score) -> bool {
        score.hits < self.target
    }

    #[inline(always)]
    fn game(&mut self, score: Score, _: bool) {
        self.reached += u64::from(score.hits >= self.target);
    }
}

impl Observer for Tally<Record> {
    fn game(&mut self, score: Score, ended: bool) {
        if ended {
            self.add(Record::new(score.hits, score.named));
        }
    }
}

impl Hitster {
    /// The most games in one simulation.
    pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;

    /// Plays `games` games. One `seed` gives one result, at any number of threads.
    ///
    /// A round takes a few nanoseconds for a [`Belief`](crate::guess::Belief) and up to 126
    /// distinct years, and otherwise one call of the guesser. If the budget runs out, the result
    /// covers the games played until then.
    ///
    /// # Errors
    /// If `games` is not from 1 to 10¹², the guesser gives something that is no chance, or the
    /// budget runs out before the first game ends.
    pub fn simulate(&self, games: u64, seed: u64, budget: &Budget) -> Result<Simulated, Error> {
        let empty = Scores { low: [0; 256], high: Tally::new(), cut_off: Tally::new() };
        let (parts, limit) = deal(self, (games, seed), &empty, budget)?;
        let (mut tally, mut all) = (Tally::new(), Tally::new());
        for part in parts {
            (0..).zip(part.low).for_each(|(hits, count)| tally.add_many(hits, count));
            tally.merge(part.high);
            all.merge(part.cut_off);
        }
        let cut_off = all.total();
        all.merge(tally.clone());
        let games = all.total();
        if let (0, Some(limit)) = (games, limit) {
            return Err(limit.into());
        }
        let share = |count| count as f64 / games as f64;
        let shares = tally.iter().map(|(&hits, count)| (hits, share(count)));
        let hits = Truncated::new(shares, share(cut_off))?;
        Ok(Simulated { hits, mean_so_far: all.mean()?, tally, games, limit })
    }

    /// What a group would note down after each of the games that [`simulate`](Self::simulate) plays
    /// with this seed. Games that are cut off leave no record.
    ///
    /// # Errors
    /// As for `simulate`, and whenever the budget runs out.
    pub fn records(&self, games: u64, seed: u64, budget: &Budget) -> Result<Tally<Record>, Error> {
        let mut records = Tally::new();
        for part in deal_all(self, (games, seed), &records, budget)? {
            records.merge(part);
        }
        Ok(records)
    }

    /// Estimates the chance of at least `target` hits from `games` games. Each stops at the target,
    /// so that endless games cost nothing more.
    ///
    /// The standard error counts one more success and one more failure than were seen, so that a
    /// target which no game reached is not called impossible.
    ///
    /// # Errors
    /// As for [`records`](Self::records).
    pub fn chance_of(
        &self,
        target: u32,
        games: u64,
        seed: u64,
        budget: &Budget,
    ) -> Result<Estimate, Error> {
        crate::plan::check_target(target)?;
        let patient = Self { max_rounds: Self::MAX_ROUNDS, ..self.clone() };
        let empty = Reaching { target, reached: 0 };
        let parts = deal_all(&patient, (games, seed), &empty, budget)?;
        let reached = parts.iter().map(|part| part.reached).sum::<u64>() as f64;
        let games = games as f64;
        let cautious = (reached + 1.0) / (games + 2.0);
        Ok(Estimate::new(reached / games, libm::sqrt(cautious * (1.0 - cautious) / games))?)
    }
}

/// Like [`deal`], for results that need every game.
fn deal_all<O: Observer>(
    game: &Hitster,
    sample: (u64, u64),
    observer: &O,
    budget: &Budget,
) -> Result<Vec<O>, Error> {
    let (parts, limit) = deal(game, sample, observer, budget)?;
    limit.map_or(Ok(parts), |limit| Err(limit.into()))
}
