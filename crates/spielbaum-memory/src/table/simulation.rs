//! Many shuffled games.

use spielbaum_core::simulation::{Simulated, play_games};
use spielbaum_core::{Budget, Meter};
use spielbaum_prob::{Rng, Tally};

use super::{Forgetful, Perfect, Player, Stop, Table};
use crate::{Error, Memory, formula};

/// What a table and one of our players hold for each pair.
const BYTES_PER_PAIR: u64 = 320;

/// A plan to play many shuffled games. One seed gives one result on any number of threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simulation {
    game: Memory,
    games: u64,
    seed: u64,
    max_misses: u32,
}

impl Simulation {
    /// So many games with the seed 0.
    pub fn new(game: Memory, games: u64) -> Self {
        let generous = 100 * formula::mean_without_recall(game) + 1_000;
        Self { game, games, seed: 0, max_misses: generous.try_into().unwrap_or(u32::MAX) }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Cuts off a game with more misses than this, so that a player who never finishes does not
    /// hold things up. The default is over 100 times the mean of a player without recall, up to
    /// `u32::MAX`.
    #[must_use]
    pub fn with_max_misses(self, max_misses: u32) -> Self {
        Self { max_misses, ..self }
    }

    /// Plays the games, and counts their misses. Each thread has its own clone of `player`. Without
    /// the feature `threads` there is one.
    ///
    /// If the budget runs out, the result holds the games that were finished by then.
    ///
    /// # Errors
    /// There are no games, the player picks a card that is not there, or the budget runs out before
    /// the first game is over.
    pub fn run<P>(&self, player: &P, budget: &Budget) -> Result<Simulated<u32>, Error>
    where
        P: Player + Clone + Send + Sync,
    {
        if self.games == 0 {
            return Err(Error::NoGames);
        }
        let each = BYTES_PER_PAIR * u64::from(self.game.pairs());
        budget.start().reserve(each).map(drop)?;
        let wanted = if cfg!(feature = "threads") { budget.threads() } else { 1 };
        let room = budget.memory().and_then(|bytes| usize::try_from(bytes / each).ok());
        let budget = budget.clone().with_threads(wanted.min(room.unwrap_or(usize::MAX)));

        let new_worker = || (Table::new(self.game), player.clone(), Tally::new(), 0);
        let play = |worker: &mut (Table, P, Tally<u32>, u64), rng: &mut Rng, meter: &Meter| {
            let (table, player, misses, cut_off) = worker;
            table.shuffle(rng);
            match table.play(player, self.max_misses, rng, meter) {
                Ok(count) => misses.add(count),
                Err(Stop::Misses) => *cut_off += 1,
                Err(Stop::Limit(limit)) => return Err(limit.into()),
                Err(Stop::Pick(place)) => return Err(Error::Pick { place }),
            }
            Ok(())
        };
        let (workers, stopped) = play_games(self.games, self.seed, new_worker, play, &budget);
        let limit = match stopped {
            None => None,
            Some(Error::Limit(limit)) => Some(limit),
            Some(fault) => return Err(fault),
        };
        let parts = workers.into_iter().map(|(_, _, misses, cut_off)| (misses, cut_off));
        Ok(Simulated::from_parts(parts, limit)?)
    }

    /// [`run`](Self::run), compiled in this crate, for a caller that is not optimised.
    #[doc(hidden)]
    #[inline(never)]
    pub fn run_perfect(&self, player: &Perfect, budget: &Budget) -> Result<Simulated<u32>, Error> {
        self.run(player, budget)
    }

    /// The same for a player who forgets.
    #[doc(hidden)]
    #[inline(never)]
    pub fn run_forgetful(
        &self,
        player: &Forgetful,
        budget: &Budget,
    ) -> Result<Simulated<u32>, Error> {
        self.run(player, budget)
    }
}
