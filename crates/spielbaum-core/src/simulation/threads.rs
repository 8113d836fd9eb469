//! Playing many random games on several threads, with one result for one seed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use spielbaum_prob::Rng;

use crate::threads::on_threads;
use crate::{Budget, Limit, Meter};

/// The most games that a thread takes at one time.
const BATCH: u64 = 256;

/// More threads than this only cost memory.
const MAX_THREADS: usize = 1024;

/// Plays `games` games on the threads of the budget. Each game counts as a node.
///
/// Every thread makes a worker with `new_worker`, which holds its scratch space and its counts, and
/// calls `play` once for each game. Game `i` gets [`Rng::stream(seed, i)`](Rng::stream), whichever
/// thread plays it. So counts that are merged from the workers do not depend on the number of
/// threads, provided that no game depends on what an earlier one left in the worker.
///
/// A game that can take long should call `tick(0)` on the meter now and then, and pass on its error.
///
/// Returns the workers, at least one, and the error that stopped the work early, if any did. Where
/// threads cannot be started, the calling thread plays all games.
///
/// # Panics
/// If `new_worker` or `play` does.
pub fn play_games<W: Send, E: From<Limit> + Send + Sync>(
    games: u64,
    seed: u64,
    new_worker: impl Fn() -> W + Sync,
    play: impl Fn(&mut W, &mut Rng, &Meter) -> Result<(), E> + Sync,
    budget: &Budget,
) -> (Vec<W>, Option<E>) {
    let play = |worker: &mut W, (): &mut (), rng: &mut Rng, meter: &Meter| play(worker, rng, meter);
    play_with_scratch(games, seed, new_worker, play, budget)
}

/// Like [`play_games`], with scratch space that stays on its thread and so need not be `Send`.
pub(super) fn play_with_scratch<W: Send, S: Default, E: From<Limit> + Send + Sync>(
    games: u64,
    seed: u64,
    new_worker: impl Fn() -> W + Sync,
    play: impl Fn(&mut W, &mut S, &mut Rng, &Meter) -> Result<(), E> + Sync,
    budget: &Budget,
) -> (Vec<W>, Option<E>) {
    let meter = budget.start();
    meter.phase("playing games", Some(games));
    let threads = budget.threads().min(MAX_THREADS).min(games.try_into().unwrap_or(usize::MAX));
    let batch = (games / (16 * threads.max(1) as u64)).clamp(1, BATCH);
    let (next_batch, stopped) = (AtomicU64::new(0), OnceLock::new());
    let work = |_| {
        let (mut worker, mut scratch) = (new_worker(), S::default());
        while stopped.get().is_none() {
            let first = next_batch.fetch_add(1, Relaxed).saturating_mul(batch);
            if first >= games {
                break;
            }
            let size = batch.min(games - first);
            let played = meter.tick(size).map_err(E::from).and_then(|()| {
                (first..first + size).try_for_each(|game| {
                    play(&mut worker, &mut scratch, &mut Rng::stream(seed, game), &meter)
                })
            });
            if let Err(error) = played {
                stopped.get_or_init(|| error);
            }
        }
        worker
    };
    let workers = on_threads(threads, work);
    (workers, stopped.into_inner())
}
