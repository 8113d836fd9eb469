//! Rank 0, which hands out the tiers.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::thread;
use std::time::Instant;

use spielbaum::any::AnyGame;
use spielbaum::store::Schedule;

use super::Cluster;
use super::mail::{BEAT, Done, Mail, NAP, Order, Reply, SILENCE, Task};
use super::worker::Worker;
use crate::frame::{Context, Failure};

/// All ranks, as rank 0 sees them.
pub(in crate::games) struct Crew<'c> {
    cluster: &'c dyn Cluster,
    /// The ranks that have stopped answering.
    absent: RefCell<BTreeSet<usize>>,
}

/// Work that is shared out by tiers.
pub(in crate::games) struct Work<'w> {
    pub(in crate::games) game: &'w AnyGame,
    pub(in crate::games) folder: &'w Path,
    pub(in crate::games) schedule: Schedule<'w>,
    /// What is to be done with a tier.
    pub(in crate::games) task: &'w dyn Fn(u64) -> Result<Task, Failure>,
    /// Takes what has come of it.
    pub(in crate::games) collect: &'w mut dyn FnMut(u64, Done) -> Result<(), Failure>,
}

impl<'c> Crew<'c> {
    pub(super) fn new(cluster: &'c dyn Cluster) -> Self {
        Self { cluster, absent: RefCell::default() }
    }

    /// Gives each tier to a rank as soon as both are ready, until all are done or one has failed.
    ///
    /// After a failure the running tiers are still finished, unless the table has been rejected.
    /// The tier of a rank that falls silent goes to another.
    pub(in crate::games) fn share(&self, mut work: Work<'_>, cx: &Context) -> Result<(), Failure> {
        let folder = std::path::absolute(work.folder)
            .map_err(|error| Failure::file("find", work.folder, &error))?;
        let game = work.game.name().unwrap_or_default();
        // For each busy rank its tier, and when it was last heard of.
        let mut running = BTreeMap::<usize, (u64, Instant)>::new();
        let (mut orphans, mut first_failure) = (Vec::new(), None);
        Worker::with(work.game, &folder, |own_worker| {
            loop {
                for rank in (0..self.cluster.ranks()).filter(|_| first_failure.is_none()) {
                    if running.contains_key(&rank) || self.absent.borrow().contains(&rank) {
                        continue;
                    }
                    let ready =
                        orphans.pop().or_else(|| work.schedule.start_next().map(|job| job.tier()));
                    let Some(tier) = ready else { break };
                    let order = Order {
                        game: game.clone(),
                        folder: folder.clone(),
                        tier,
                        task: (work.task)(tier)?,
                    };
                    match rank {
                        0 => own_worker.start(order, cx),
                        _ => Mail::Order(order).send(self.cluster, rank)?,
                    }
                    running.insert(rank, (tier, Instant::now()));
                }
                if running.is_empty() || matches!(first_failure, Some(Failure::Rejected(_))) {
                    return first_failure.map_or(Ok(()), Err);
                }

                let own = || own_worker.reply(cx).map(|reply| (0, Mail::Reply(reply)));
                match Mail::receive(self.cluster)?.or_else(own) {
                    Some((rank, Mail::Reply(Reply { done, failure }))) => {
                        let Some((tier, _)) = running.remove(&rank) else { continue };
                        let verb = done.as_ref().map(Done::verb).filter(|_| failure.is_none());
                        done.map_or(Ok(()), |done| (work.collect)(tier, done))?;
                        if let Some(verb) = verb {
                            work.schedule.finish(tier);
                            cx.note(format_args!(
                                "rank {rank} has {verb} {}",
                                work.game.tier_name(tier)
                            ));
                        }
                        first_failure = first_failure.or(failure);
                    }
                    Some((rank, _)) => {
                        running.entry(rank).and_modify(|job| job.1 = Instant::now());
                    }
                    // Only with all mail read is a silence the other rank's.
                    None => {
                        let is_silent = |&rank: &usize, job: &mut (u64, Instant)| {
                            rank > 0
                                && job.1.elapsed()
                                    >= if cx.is_cancelled() { 2 * BEAT } else { SILENCE }
                        };
                        for (rank, (tier, _)) in running.extract_if(.., is_silent) {
                            let name = work.game.tier_name(tier);
                            cx.warn(format_args!(
                                "rank {rank} has stopped answering, and loses {name}"
                            ));
                            self.absent.borrow_mut().insert(rank);
                            orphans.push(tier);
                        }
                    }
                }
            }
        })
    }

    /// Lets the other ranks go, and reads what they have still to say.
    pub(super) fn dismiss(self, cx: &Context) {
        let absent = self.absent.into_inner();
        let mut present = BTreeSet::from_iter(1..self.cluster.ranks());
        let dismissal = Mail::Dismissal { with_absences: !absent.is_empty() };
        present
            .retain(|&rank| dismissal.send(self.cluster, rank).is_ok() && !absent.contains(&rank));
        let (sent, patience) = (Instant::now(), if cx.is_cancelled() { BEAT } else { SILENCE });
        while !present.is_empty() && sent.elapsed() < patience {
            match Mail::receive(self.cluster) {
                Ok(Some((rank, Mail::Farewell))) => drop(present.remove(&rank)),
                Ok(None) => thread::sleep(NAP),
                _ => {}
            }
        }
        if !absent.is_empty() || !present.is_empty() {
            self.cluster.expect_absences();
        }
    }
}

impl Done {
    fn verb(&self) -> &'static str {
        match self {
            Self::Built(_) => "built",
            Self::Counted(_) => "counted",
            Self::Checked(_) => "checked",
        }
    }
}
