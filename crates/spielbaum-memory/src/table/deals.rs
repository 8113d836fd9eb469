//! Playing out every deal.

use spielbaum_core::{Budget, Meter};
use spielbaum_prob::{Rng, Tally};

use super::{Perfect, Stop, Table};
use crate::{Error, Memory, Strategy, limits};

const EMPTY: usize = usize::MAX;

/// Lets a [`Perfect`] player play each of the (2n−1)(2n−3)…1 deals, and counts them by misses.
///
/// Deals that differ only in the names of the pictures count as one. Eight pairs have 2,027,025.
///
/// # Errors
/// There are more than 10 pairs, or the budget runs out.
pub fn play_every_deal(
    game: Memory,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Tally<u32>, Error> {
    limits::check(game.pairs(), limits::DEALS, "playing every deal")?;
    let meter = budget.start();
    let deals = (1..2 * u64::from(game.pairs())).step_by(2).product();
    meter.phase("playing every deal", Some(deals));
    let mut table = Table::new(game);
    table.pictures.fill(EMPTY);
    let (player, tally) = (Perfect::new(strategy), Tally::new());
    let mut dealer = Dealer { table, player, rng: Rng::new(0), tally, meter };
    dealer.deal(0)?;
    Ok(dealer.tally)
}

struct Dealer {
    table: Table,
    player: Perfect,
    rng: Rng,
    tally: Tally<u32>,
    meter: Meter,
}

impl Dealer {
    /// Puts `picture` on the first empty place, and its partner on each other one in turn.
    fn deal(&mut self, picture: usize) -> Result<(), Error> {
        let Some(first) = self.table.pictures.iter().position(|&other| other == EMPTY) else {
            self.meter.tick(1)?;
            match self.table.play(&mut self.player, u32::MAX, &mut self.rng, &self.meter) {
                Ok(misses) => self.tally.add(misses),
                Err(Stop::Limit(limit)) => return Err(limit.into()),
                Err(Stop::Pick(place)) => return Err(Error::Pick { place }),
                Err(Stop::Misses) => unreachable!("every miss shows a new card"),
            }
            return Ok(());
        };
        self.table.pictures[first] = picture;
        for second in first + 1..self.table.pictures.len() {
            if self.table.pictures[second] == EMPTY {
                self.table.pictures[second] = picture;
                self.deal(picture + 1)?;
                self.table.pictures[second] = EMPTY;
            }
        }
        self.table.pictures[first] = EMPTY;
        Ok(())
    }
}
