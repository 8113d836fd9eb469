//! The threads of one probe, and what they share.
//!
//! Every thread searches the same root with the same table. A thread claims the positions that it
//! has been in for a while, and the others try a claimed move last, so they spread over the moves
//! of those nodes where all moves are expected to need a search.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;
use spielbaum_core::threads::on_threads;
use spielbaum_core::{Game, Meter, Score, ScoreRange};

use super::knowledge::Knowledge;
use super::table::{Name, Table};
use super::worker::{SLICE, Verdict, Worker};
use crate::Error;

/// A probe gets more threads once it has taken this many nodes, since starting them takes time.
const SOLO_NODES: u64 = 4 * SLICE;
const CLAIM_BITS: u32 = 14;

/// The real scores of costly positions, for checkpoints.
pub(super) type Milestones<P> = Mutex<HashMap<P, ScoreRange>>;

/// `None` if the probe was stopped without an error.
type Ending<M> = Result<Option<Verdict<M>>, Error>;

pub(super) struct Team<'t, G: Game> {
    pub(super) knowledge: Knowledge<'t, G>,
    pub(super) table: &'t Table<G::Position>,
    pub(super) meter: &'t Meter,
    pub(super) root: &'t G::Position,
    pub(super) target: Score,
    milestones: &'t Milestones<G::Position>,
    /// How many threads are in a position, by its hash. A collision only changes the order.
    claims: OnceLock<Box<[AtomicU8]>>,
    stop: AtomicBool,
}

impl<'t, G: Game> Team<'t, G> {
    /// The nodes that make a result worth a place in a checkpoint.
    pub(super) const MILESTONE: u64 = 1 << 17;

    pub(super) fn new(
        knowledge: Knowledge<'t, G>,
        table: &'t Table<G::Position>,
        milestones: &'t Milestones<G::Position>,
        meter: &'t Meter,
        (root, target): (&'t G::Position, Score),
    ) -> Self {
        let (claims, stop) = (OnceLock::new(), AtomicBool::new(false));
        Self { knowledge, table, meter, root, target, milestones, claims, stop }
    }

    /// Runs the probe to its end, or until one thread has spent `patience` nodes.
    pub(super) fn run(&self, patience: u64) -> Ending<G::Move> {
        let mut worker = Worker::new(self, 0)?;
        let solo = patience.min(SOLO_NODES);
        if let Some(verdict) = self.work(&mut worker, solo)? {
            return Ok(Some(verdict));
        }
        let threads = if cfg!(feature = "threads") { self.meter.budget().threads() } else { 1 };
        if threads == 1 {
            return self.work(&mut worker, patience - solo);
        }
        self.claims.get_or_init(|| (0..1 << CLAIM_BITS).map(|_| AtomicU8::new(0)).collect());
        let first = Mutex::new(worker);
        let endings = on_threads(threads, |thread| {
            let _stop = StopOnDrop(&self.stop);
            match thread {
                0 => self.work(
                    &mut first.lock().unwrap_or_else(PoisonError::into_inner),
                    patience - solo,
                ),
                _ => self.work(&mut Worker::new(self, thread)?, u64::MAX),
            }
        });
        // A verdict counts for more than an error, and an error for more than nothing.
        let weight =
            |ending: &Ending<_>| ending.as_ref().map_or(1, |found| 2 * u8::from(found.is_some()));
        endings.into_iter().max_by_key(weight).unwrap_or(Ok(None))
    }

    fn work(&self, worker: &mut Worker<'_, G>, nodes: u64) -> Ending<G::Move> {
        for _ in 0..nodes.div_ceil(SLICE) {
            if self.stop.load(Relaxed) {
                break;
            }
            if let Some(verdict) = worker.advance()? {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn is_shared(&self) -> bool {
        self.claims.get().is_some()
    }

    #[inline(always)]
    fn claims_on(&self, name: Name) -> Option<&AtomicU8> {
        self.claims.get()?.get((name.spread >> (64 - CLAIM_BITS)) as usize)
    }

    #[inline(always)]
    pub(super) fn is_claimed(&self, name: Name) -> bool {
        self.claims_on(name).is_some_and(|claims| claims.load(Relaxed) != 0)
    }

    pub(super) fn claim(&self, name: Name) {
        if let Some(claims) = self.claims_on(name) {
            claims.fetch_add(1, Relaxed);
        }
    }

    pub(super) fn release(&self, name: Name) {
        if let Some(claims) = self.claims_on(name) {
            claims.fetch_sub(1, Relaxed);
        }
    }

    #[cold]
    pub(super) fn note_milestone(&self, position: &G::Position, range: ScoreRange) {
        /// Enough for days of search, and for a game that is one very long line.
        const MOST: usize = 1 << 18;
        let range = self.knowledge.mode.outward(range);
        let mut milestones = self.milestones.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = milestones.get_mut(position) {
            *known = known.intersect(range);
        } else if milestones.len() < MOST {
            milestones.insert(position.clone(), range);
        }
    }
}

/// Stops the other threads when one ends, even by a panic in the game's code.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
