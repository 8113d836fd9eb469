//! Sharing work among threads, for the other spielbaum crates.

use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// Calls `work` on up to `count` threads with the number of each, and returns the results in any
/// order. Thread 0 is the calling one, and always runs. Where the system refuses a thread, the
/// others must do its share.
///
/// # Panics
/// If `work` does, once all threads have ended.
pub fn on_threads<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let results = Mutex::new(Vec::new());
    spread(count, &|number| {
        let result = work(number);
        results.lock().unwrap_or_else(PoisonError::into_inner).push(result);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// It is not generic, so that the code to start a thread is compiled once and not for every game.
fn spread(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if count <= 1 {
        return work(0);
    }
    thread::scope(|scope| {
        let spawn = |number| thread::Builder::new().spawn_scoped(scope, move || work(number)).ok();
        let others: Vec<_> = (1..count).map_while(spawn).collect();
        work(0);
        for other in others {
            other.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}
