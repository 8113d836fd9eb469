//! Limits on long work, and reports of its progress.

mod meter;
#[cfg(test)]
mod tests;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytesize::ByteSize;

pub use meter::{Meter, Reservation};

type Observer = dyn Fn(&Progress) + Send + Sync;

/// How much a piece of work may spend.
///
/// Everything that can take long accepts a budget, and stops with a [`Limit`] when it runs out.
/// A budget is only a description: each call that receives it starts its own clock.
///
/// ```
/// use spielbaum_core::{Budget, Limit};
///
/// let meter = Budget::new().with_nodes(1_000).start();
/// assert_eq!(meter.tick(600), Ok(()));
/// assert_eq!(meter.tick(600), Err(Limit::Nodes));
/// ```
#[derive(Clone)]
pub struct Budget {
    time: Option<Duration>,
    memory: Option<u64>,
    disk: Option<u64>,
    nodes: Option<u64>,
    threads: Option<NonZeroUsize>,
    cancel: Option<Cancel>,
    observer: Option<Arc<Observer>>,
}

impl Budget {
    /// All cores, 4 GiB of memory, and no other limit.
    pub fn new() -> Self {
        Self::unlimited().with_memory(4 << 30)
    }

    /// All cores and no limit at all.
    pub fn unlimited() -> Self {
        Self {
            time: None,
            memory: None,
            disk: None,
            nodes: None,
            threads: None,
            cancel: None,
            observer: None,
        }
    }

    /// Limits the wall-clock time.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Limits the bytes held in memory at one time.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Limits the bytes written to disk.
    #[must_use]
    pub fn with_disk(self, bytes: u64) -> Self {
        Self { disk: Some(bytes), ..self }
    }

    /// Limits the nodes, positions or states visited. Work counts them in small batches, so it
    /// may pass the limit by one batch.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets the number of threads. Zero stands for all cores.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// Lets `cancel` stop the work from another thread.
    #[must_use]
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Calls `observer` about ten times a second while work runs, from any of its threads.
    #[must_use]
    pub fn with_progress(self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The time limit.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> Option<u64> {
        self.memory
    }

    /// The disk limit in bytes.
    pub fn disk(&self) -> Option<u64> {
        self.disk
    }

    /// The limit on nodes, positions or states.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// The number of threads to use, at least 1.
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    /// Starts the clock. Only code that spends a budget needs this.
    pub fn start(&self) -> Meter {
        Meter::new(self.clone())
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time", &self.time)
            .field("memory", &self.memory)
            .field("disk", &self.disk)
            .field("nodes", &self.nodes)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// A switch that stops work. Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that holds this switch to stop with [`Limit::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The part of a [`Budget`] that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Limit {
    /// The time is up.
    #[error("the time limit ran out")]
    Time,
    /// The work needs more memory.
    #[error("{}", shortfall(*needed, *allowed, "of memory"))]
    Memory {
        /// The bytes that the next step would have held in all.
        needed: u64,
        /// The limit in bytes.
        allowed: u64,
    },
    /// The work needs more disk space.
    #[error("{}", shortfall(*needed, *allowed, "on disk"))]
    Disk {
        /// The bytes that the next step would have written in all.
        needed: u64,
        /// The limit in bytes.
        allowed: u64,
    },
    /// Too many nodes, positions or states were visited.
    #[error("the limit on nodes or states ran out")]
    Nodes,
    /// The [`Cancel`] switch was thrown.
    #[error("the work was cancelled")]
    Cancelled,
}

fn shortfall(needed: u64, allowed: u64, kind: &str) -> String {
    let [needed, allowed] = [needed, allowed].map(|bytes| ByteSize(bytes).to_string());
    let degree = if needed == allowed { "more than" } else { "at least" };
    format!("this needs {degree} {needed} {kind}, and the limit is {allowed}")
}

/// What a piece of work has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Cost {
    /// Wall-clock time.
    pub time: Duration,
    /// Nodes, positions or states visited.
    pub nodes: u64,
    /// The most bytes reserved at one time.
    pub memory: u64,
    /// Bytes written.
    pub disk: u64,
}

/// A report from running work. See [`Budget::with_progress`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in words for a person.
    pub phase: String,
    /// The nodes, positions or states visited in this phase.
    pub done: u64,
    /// How many there will be, where that is known.
    pub total: Option<u64>,
    /// The cost of all phases so far.
    pub cost: Cost,
}
