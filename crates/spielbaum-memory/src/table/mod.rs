//! Memory with real cards: a table, players, and many games.
//!
//! Nothing here knows the six cases, so it is an independent check on them. It also plays what the
//! chain cannot: a player who forgets.
//!
//! ```
//! use spielbaum_core::Budget;
//! use spielbaum_memory::table::{Forgetful, Simulation};
//! use spielbaum_memory::Memory;
//!
//! let simulation = Simulation::new(Memory::new(8)?, 10_000).with_seed(1);
//! let games = simulation.run(&Forgetful::new().with_recall(4), &Budget::new())?;
//! let mean = games.mean().unwrap().value();
//! assert!(6.0 < mean && mean < 7.0); // perfect recall has 4.4
//! # Ok::<(), spielbaum_memory::Error>(())
//! ```

mod deals;
mod forgetful;
mod perfect;
mod places;
mod simulation;

use spielbaum_core::{Limit, Meter};
use spielbaum_prob::Rng;

pub use deals::play_every_deal;
pub use forgetful::Forgetful;
pub use perfect::Perfect;
pub use simulation::Simulation;

use crate::Memory;
use places::Places;

/// A card that has been turned over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    place: usize,
    picture: usize,
}

impl Card {
    /// Where it lies: a number below twice the pairs.
    pub fn place(self) -> usize {
        self.place
    }

    /// What it shows: a number below the pairs, which only its partner shares.
    pub fn picture(self) -> usize {
        self.picture
    }
}

/// Somebody who plays Memory alone.
///
/// This one remembers nothing, and takes n² turns on average:
///
/// ```
/// use spielbaum_core::Budget;
/// use spielbaum_memory::Memory;
/// use spielbaum_memory::table::{Card, Player, Simulation, Table};
/// use spielbaum_prob::Rng;
///
/// #[derive(Clone)]
/// struct Goldfish;
///
/// impl Player for Goldfish {
///     fn begin(&mut self, _: Memory) {}
///
///     fn pick(&mut self, table: &Table, rng: &mut Rng) -> usize {
///         table.face_down()[rng.index(table.face_down().len())]
///     }
///
///     fn see(&mut self, _: Card, _: Card, _: &mut Rng) {}
/// }
///
/// let games = Simulation::new(Memory::new(5)?, 5_000).run(&Goldfish, &Budget::new())?;
/// assert!(games.mean().unwrap().interval(4.0).contains(&(25.0 - 5.0)));
/// # Ok::<(), spielbaum_memory::Error>(())
/// ```
pub trait Player {
    /// A new game begins. Forget all about the last one, or results will depend on the threads.
    fn begin(&mut self, game: Memory);

    /// The place of the next card to turn. For the second of a turn, [`Table::face_up`] shows the
    /// first.
    fn pick(&mut self, table: &Table, rng: &mut Rng) -> usize;

    /// The two cards of the turn that just ended. If their pictures are equal, they are gone.
    fn see(&mut self, first: Card, second: Card, rng: &mut Rng);
}

/// What a player can see of the cards.
#[derive(Clone)]
pub struct Table {
    game: Memory,
    pictures: Vec<usize>,
    face_down: Places,
    face_up: Option<Card>,
}

/// Why a game did not come to its end.
enum Stop {
    Misses,
    Pick(usize),
    Limit(Limit),
}

impl Table {
    fn new(game: Memory) -> Self {
        let pictures = vec![0; 2 * game.pairs() as usize];
        Self { game, pictures, face_down: Places::default(), face_up: None }
    }

    /// The places of the cards that can be turned, in no particular order.
    pub fn face_down(&self) -> &[usize] {
        self.face_down.as_slice()
    }

    /// Whether a card lies face down at `place`.
    pub fn is_face_down(&self, place: usize) -> bool {
        self.face_down.contains(place)
    }

    /// The first card of this turn, once it has been turned.
    pub fn face_up(&self) -> Option<Card> {
        self.face_up
    }

    fn shuffle(&mut self, rng: &mut Rng) {
        self.pictures.iter_mut().enumerate().for_each(|(place, picture)| *picture = place / 2);
        rng.shuffle(&mut self.pictures);
    }

    /// Plays the cards as they lie, and counts the misses.
    fn play(
        &mut self,
        player: &mut impl Player,
        max_misses: u32,
        rng: &mut Rng,
        meter: &Meter,
    ) -> Result<u32, Stop> {
        self.face_down.fill(self.pictures.len());
        player.begin(self.game);
        let mut misses = 0;
        while !self.face_down().is_empty() {
            self.face_up = None;
            let first = self.turn_over(player.pick(self, rng))?;
            self.face_up = Some(first);
            let second = self.turn_over(player.pick(self, rng))?;
            player.see(first, second, rng);
            if first.picture != second.picture {
                if misses == max_misses {
                    return Err(Stop::Misses);
                }
                misses += 1;
                self.face_down.insert(first.place);
                self.face_down.insert(second.place);
                if misses % 4096 == 0 {
                    meter.tick(0).map_err(Stop::Limit)?;
                }
            }
        }
        Ok(misses)
    }

    #[inline]
    fn turn_over(&mut self, place: usize) -> Result<Card, Stop> {
        if !self.face_down.remove(place) {
            return Err(Stop::Pick(place));
        }
        Ok(Card { place, picture: self.pictures[place] })
    }
}

/// It leaves out the pictures, which a player must not see.
impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table")
            .field("face_down", &self.face_down())
            .field("face_up", &self.face_up)
            .finish_non_exhaustive()
    }
}
