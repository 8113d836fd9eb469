//! The transposition table, in three layouts. None ever takes one position for another.

mod narrow;
mod positions;
mod wide;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::fast::FixedState;
use spielbaum_core::{Game, Limit, Meter, Reservation, Score, ScoreRange};

use narrow::Narrow;
use positions::Positions;
use wide::Wide;

/// The greatest score that the packed layouts hold.
const PACKED_SCORE: Score = 127;
/// The size of a part for cheap positions. These come on top of the size asked for.
const SMALL_BYTES: usize = 256 << 10;
const MOST_SMALL_PARTS: usize = 32;
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// What the table knows about a position.
///
/// It holds no best move. A position is searched again only for a harder target, and the move that
/// reached the easier one is then a worse first try than the game's own order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) range: ScoreRange,
    /// The logarithm of the nodes that it cost. The cheapest entry of a bucket gives way.
    pub(super) work: u8,
}

impl Entry {
    /// The size of a packed entry: 8 bits for each bound, and 5 for the work.
    const BITS: u32 = 21;
    pub(super) const MAX_WORK: u8 = 31;

    /// Never zero, which marks a free place: the upper bound is stored as at least 1.
    #[inline(always)]
    fn pack(self) -> u32 {
        let byte = |score: Score| (score + PACKED_SCORE + 1) as u32;
        byte(self.range.lower()) | byte(self.range.upper()) << 8 | u32::from(self.work) << 16
    }

    #[inline(always)]
    fn unpack(bits: u32) -> Self {
        let score = |byte: u32| (byte & 0xff) as Score - PACKED_SCORE - 1;
        Self {
            range: ScoreRange::new(score(bits), score(bits >> 8)),
            work: (bits >> 16 & 31) as u8,
        }
    }

    /// This new result together with an older one for the same position.
    #[inline(always)]
    fn merge(self, old: Self) -> Self {
        Self { range: self.range.intersect(old.range), work: self.work.max(old.work) }
    }
}

/// What a position is filed under: its key, scrambled without loss, or else its hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Name {
    /// Evenly spread in its top bits, which choose the bucket.
    pub(super) spread: u64,
    /// The part of a key beyond 64 bits.
    rest: u64,
    /// The small part of the table that it belongs in, if there is one of that number.
    part: u8,
}

impl Name {
    pub(super) const LARGE_PART: u8 = u8::MAX;

    #[inline(always)]
    fn new(spread: u64, rest: u64) -> Self {
        Self { spread, rest, part: Self::LARGE_PART }
    }

    #[inline(always)]
    pub(super) fn in_part(self, part: u8) -> Self {
        Self { part, ..self }
    }

    #[inline(always)]
    pub(super) fn of_key(key: u128, bits: u32) -> Self {
        if bits <= 64 {
            // Multiplying by an odd number permutes the keys, and leaves the low bits zero.
            return Self::new(((key as u64) << (64 - bits.max(1))).wrapping_mul(GOLDEN), 0);
        }
        let rest = (key >> 64) as u64;
        let low = key as u64 ^ rest.wrapping_mul(GOLDEN).rotate_left(29);
        Self::new((low ^ low >> 32).wrapping_mul(GOLDEN), rest)
    }

    #[inline(always)]
    pub(super) fn of_position(position: &impl std::hash::Hash) -> Self {
        Self::new(FixedState::default().hash_one(position).wrapping_mul(GOLDEN), 0)
    }

    /// One of `buckets` buckets.
    #[inline(always)]
    fn bucket(self, buckets: usize) -> usize {
        ((u128::from(self.spread) * buckets as u128) >> 64) as usize
    }
}

enum Layout<P> {
    Narrow(Narrow),
    Wide(Wide),
    Positions(Positions<P>),
}

impl<P: Clone + Eq> Layout<P> {
    fn new(key_bits: Option<u32>, bytes: usize, heap_size: usize) -> Option<Self> {
        match key_bits {
            Some(bits) if Narrow::fits(bits, bytes) => Narrow::new(bytes).map(Self::Narrow),
            Some(_) => Wide::new(bytes).map(Self::Wide),
            None => Positions::new(bytes, heap_size).map(Self::Positions),
        }
    }

    fn clear(&mut self) {
        match self {
            Self::Narrow(table) => table.clear(),
            Self::Wide(table) => table.clear(),
            Self::Positions(table) => table.clear(),
        }
    }
}

/// Bounds on the scores of positions, shared by all threads.
pub(super) struct Table<P> {
    layout: Layout<P>,
    /// Whether `layout` has an entry. A short search makes none, and clearing takes far longer.
    is_written: AtomicBool,
    /// For cheap positions, beside a table that is too large for the cache. Each thread has its
    /// own, since lines that two processors write to stay in the cache of neither.
    small: Vec<Layout<P>>,
    bytes: u64,
}

impl<P: Clone + Eq> Table<P> {
    /// Whether scores up to `max_score` can be filed under keys.
    pub(super) fn takes_keys(max_score: Score) -> bool {
        max_score <= PACKED_SCORE
    }

    /// A table of at most `bytes`, and at least one bucket, for keys of `key_bits` or for whole
    /// positions like `sample`.
    pub(super) fn new<G: Game<Position = P>>(
        game: &G,
        sample: &P,
        key_bits: Option<u32>,
        bytes: u64,
        meter: &Meter,
    ) -> Result<(Self, Reservation), Limit> {
        let held = meter.reserve(bytes)?;
        let refused = Limit::Memory { needed: bytes, allowed: 0 };
        let size = usize::try_from(bytes).map_err(|_| refused)?;
        let layout = |bytes| Layout::new(key_bits, bytes, game.heap_size(sample));
        let parts = match size / (8 * SMALL_BYTES) {
            0 => 0,
            room => room.min(meter.budget().threads()).min(MOST_SMALL_PARTS),
        };
        let small = (0..parts).map_while(|_| layout(SMALL_BYTES)).collect();
        let (layout, is_written) = (layout(size).ok_or(refused)?, AtomicBool::new(false));
        Ok((Self { layout, is_written, small, bytes }, held))
    }

    #[inline(always)]
    fn part(&self, name: Name) -> &Layout<P> {
        self.small.get(usize::from(name.part)).unwrap_or(&self.layout)
    }

    /// The part for the cheap positions of the thread with this number.
    pub(super) fn part_of(&self, thread: usize) -> u8 {
        thread.checked_rem(self.small.len()).map_or(Name::LARGE_PART, |part| part as u8)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many entries fit.
    pub(super) fn capacity(&self) -> u64 {
        match &self.layout {
            Layout::Narrow(table) => table.capacity(),
            Layout::Wide(table) => table.capacity(),
            Layout::Positions(table) => table.capacity(),
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, name: Name) {
        match self.part(name) {
            Layout::Narrow(table) => table.prefetch(name),
            Layout::Wide(table) => table.prefetch(name),
            Layout::Positions(table) => table.prefetch(name),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, name: Name, position: &P) -> Option<Entry> {
        match self.part(name) {
            Layout::Narrow(table) => table.get(name),
            Layout::Wide(table) => table.get(name),
            Layout::Positions(table) => table.get(name, position),
        }
    }

    #[inline(always)]
    pub(super) fn put<G: Game<Position = P>>(
        &self,
        game: &G,
        name: Name,
        position: &P,
        entry: Entry,
    ) {
        if !self.is_written.load(Relaxed) && usize::from(name.part) >= self.small.len() {
            self.is_written.store(true, Relaxed);
        }
        match self.part(name) {
            Layout::Narrow(table) => table.put(name, entry),
            Layout::Wide(table) => table.put(name, entry),
            Layout::Positions(table) => table.put(game, name, position, entry),
        }
    }

    /// Takes over the entries of a smaller table for the same names.
    pub(super) fn absorb<G: Game<Position = P>>(&self, game: &G, sample: &P, smaller: Self) {
        let keyed = |name, entry| self.put(game, name, sample, entry);
        match smaller.layout {
            Layout::Narrow(table) => table.for_each(keyed),
            Layout::Wide(table) => table.for_each(keyed),
            Layout::Positions(table) => {
                table.for_each(|name, position, entry| self.put(game, name, position, entry));
            }
        }
    }

    pub(super) fn clear(&mut self) {
        if std::mem::take(self.is_written.get_mut()) {
            self.layout.clear();
        }
        self.small.iter_mut().for_each(Layout::clear);
    }
}
