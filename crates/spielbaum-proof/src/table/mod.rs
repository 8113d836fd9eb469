//! Tables: the value of every position, which makes a game strongly solved.
//!
//! The crate's root exports what users need. The rest of this module, and the hidden methods of
//! [`Table`], serve the builder in `spielbaum-solve`, which depends on this exact version. They may
//! change in any release.

mod census;
mod check;
mod entry;
mod list;
mod lookup;
mod packed;
mod shards;
mod slots;
mod store;
mod tier;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use spielbaum_core::ability::{Encoding, Index, Pace, Symmetry};
use spielbaum_core::{Game, Outcome};

use self::packed::{BLOCK, Packed, code_in};
use self::tier::Codes;
use crate::fingerprint::encoding_of;
use crate::{Error, Fingerprint};

pub use census::{Census, Counts};
pub use check::TableReport;
pub use entry::Entry;
pub use list::PositionList;
pub use shards::in_shards;
pub use slots::tiers_in_order;
pub use tier::Tier;

/// The unpacked blocks that probes may keep, in bytes.
const CACHE: usize = 8 << 20;

/// The value and the distance to the end for every position of a game, or of some of its tiers.
///
/// `Retrograde` in `spielbaum-solve` builds one.
///
/// | The game has | Its table |
/// |---|---|
/// | an [`Index`] | has a compressed file for each tier, with a code for each slot |
/// | no index | lists its positions, one for all images under a [`Symmetry`] |
/// | no [`Encoding`] | works in memory, but cannot be saved |
/// | a [`Pace`] | holds only outcomes and plies, and works scores out when it is probed |
///
/// A table lives in memory or in a folder. A probe unpacks one block of 32 KiB or so, and the
/// latest 8 MiB of blocks are kept, so a table may be far larger than memory. Threads can share it.
///
/// Opening a table checks that its files are whole and belong to the game, and reading a block
/// checks its checksum. Only [`check`](Self::check) shows that the entries are true.
pub struct Table<'g, G: Game> {
    game: &'g G,
    layout: Layout,
    folder: Option<(PathBuf, Fingerprint)>,
    /// The tiers of an index. A stored list of positions is tier 0.
    tiers: BTreeMap<u64, Packed>,
    /// A list of positions that is in memory.
    list: Option<Listed<G>>,
    cache: Mutex<Cache>,
}

/// The positions of a table without an index, and their entries.
type Listed<G> = (PositionList<<G as Game>::Position>, Tier);

/// A move, and what it is worth.
type RatedMove<G> = (<G as Game>::Move, Entry);

/// Which of the game's abilities a table uses, and what it claims.
#[derive(Clone, Copy, Debug)]
struct Layout {
    indexed: bool,
    /// A list holds only canonical positions.
    folded: bool,
    paced: bool,
    /// The table is meant to cover the start and the game's scope, not just some positions.
    whole: bool,
}

#[derive(Default)]
struct Cache {
    blocks: BTreeMap<(u64, usize), Arc<[u8]>>,
    bytes: usize,
}

impl<'g, G: Game> Table<'g, G> {
    /// An empty table in memory, for a builder to fill.
    #[doc(hidden)]
    pub fn new(game: &'g G) -> Self {
        let indexed = game.index().is_some();
        let folds =
            game.symmetry().is_some_and(|maps| maps.count_at(&game.start()) == maps.count());
        let paced = game.pace().is_some();
        let layout = Layout { indexed, folded: folds && !indexed, paced, whole: false };
        let (tiers, cache) = Default::default();
        Self { game, layout, folder: None, tiers, list: None, cache }
    }

    /// The game that it is for.
    pub fn game(&self) -> &'g G {
        self.game
    }

    /// The entry of `position`, or `None` if the table does not cover it.
    ///
    /// # Errors
    /// The block with the entry cannot be read, or is damaged.
    pub fn probe(&self, position: &G::Position) -> Result<Option<Entry>, Error> {
        let stored = if let Some(index) = self.index() {
            self.probe_index(index, position)?
        } else if let Some((list, tier)) = &self.list {
            list.slot(&self.listed_form(position.clone())).and_then(|slot| tier.get(slot.into()))
        } else if let Some(packed) = self.tiers.get(&0) {
            let mut key = Vec::new();
            encoding_of(self.game)?.encode(&self.listed_form(position.clone()), &mut key);
            list::find(packed, &key, |number| self.cached((0, number), || packed.block(number)))?
        } else {
            None
        };
        Ok(stored.map(|stored| self.with_pace(position, stored)))
    }

    fn probe_index(
        &self,
        index: &impl Index<G::Position>,
        position: &G::Position,
    ) -> Result<Option<Entry>, Error> {
        let tier = index.tier(position);
        let Some(packed) = self.tiers.get(&tier) else { return Ok(None) };
        packed.expect_slots(index.size(tier))?;
        let slot = index.rank(position);
        let owner = (slot < packed.slots).then(|| index.unrank(tier, slot)).flatten();
        if !owner.is_some_and(|owner| slots::stands_for(self.game, &owner, position)) {
            return Ok(None);
        }
        let number = (slot / BLOCK) as usize;
        let raw = self.cached((tier, number), || packed.block_of_codes(number))?;
        let code = code_in(&raw[(slot % BLOCK) as usize * packed.width()..][..packed.width()]);
        Ok(packed.palette.get(code as usize).copied().flatten())
    }

    fn cached(
        &self,
        key: (u64, usize),
        read: impl FnOnce() -> Result<Vec<u8>, Error>,
    ) -> Result<Arc<[u8]>, Error> {
        let lock = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(raw) = lock().blocks.get(&key) {
            return Ok(Arc::clone(raw));
        }
        let raw: Arc<[u8]> = read()?.into();
        let mut cache = lock();
        if cache.bytes + raw.len() > CACHE {
            *cache = Cache::default();
        }
        cache.bytes += raw.len();
        cache.blocks.insert(key, Arc::clone(&raw));
        Ok(raw)
    }

    /// The legal moves of `position` in the game's order, each with what it is worth to the mover.
    /// The plies count the move itself.
    ///
    /// # Errors
    /// As for [`probe`](Self::probe), and [`Error::Unsupported`] if the table does not cover a
    /// successor.
    pub fn moves(&self, position: &G::Position) -> Result<Vec<RatedMove<G>>, Error> {
        let game = self.game;
        let rate = |mv| {
            let child = game.play(position, mv);
            let entry = self.probe(&child)?.ok_or_else(|| {
                Error::Unsupported(format!("the table does not cover the position {child:?}"))
            })?;
            Ok((mv, entry.before_move(game.mover(&child) != game.mover(position))))
        };
        game.legal_moves(position).into_iter().map(rate).collect()
    }

    /// The first of the best moves, or `None` if the game has ended or the table does not cover
    /// `position`. It gets the highest score, and with that wins soonest or loses latest.
    ///
    /// # Errors
    /// As for [`moves`](Self::moves).
    pub fn best_move(&self, position: &G::Position) -> Result<Option<G::Move>, Error> {
        if self.probe(position)?.is_none() {
            return Ok(None);
        }
        let best = self.moves(position)?.into_iter().rev().max_by_key(|&(_, entry)| entry);
        Ok(best.map(|(mv, _)| mv))
    }

    /// The bytes that it holds in memory, without the blocks that probes keep.
    pub fn memory(&self) -> u64 {
        let list = self.list.as_ref().map_or(0, |(list, tier)| list.memory() + tier.memory());
        list + self.tiers.values().map(Packed::memory).sum::<u64>()
    }

    /// The game's index, unless the table lists its positions.
    #[inline(always)]
    #[doc(hidden)]
    pub fn index(&self) -> Option<&'g (impl Index<G::Position> + use<'g, G>)> {
        self.game.index().filter(|_| self.layout.indexed)
    }

    /// The position that a [`PositionList`] of this table holds for `position`.
    #[inline]
    #[doc(hidden)]
    pub fn listed_form(&self, position: G::Position) -> G::Position {
        match self.game.symmetry() {
            Some(symmetry) if self.layout.folded => symmetry.canonical(&position),
            _ => position,
        }
    }

    /// What a [`Tier`] of this table holds for `position` if the game has ended there.
    #[inline(always)]
    #[doc(hidden)]
    pub fn ending_entry(&self, position: &G::Position) -> Option<Entry> {
        let score = self.game.ending(position)?.score(self.game.mover(position));
        Some(Entry::new(if self.layout.paced { score.signum() } else { score }, 0))
    }

    /// The entry of `position`, given what its tier holds.
    #[inline(always)]
    fn with_pace(&self, position: &G::Position, stored: Entry) -> Entry {
        match (self.game.pace(), stored.outcome(), stored.plies()) {
            (Some(pace), outcome @ (Outcome::Win | Outcome::Loss), Some(plies))
                if self.layout.paced =>
            {
                Entry::new(pace.score(position, outcome, plies), plies)
            }
            _ => stored,
        }
    }
}

impl<G: Game> fmt::Debug for Table<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("layout", &self.layout)
            .field("folder", &self.folder.as_ref().map(|(folder, _)| folder))
            .field("tiers", &self.tiers.keys())
            .finish_non_exhaustive()
    }
}
