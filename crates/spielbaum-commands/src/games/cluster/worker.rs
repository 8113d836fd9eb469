//! A rank at work.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use spielbaum::any::{AnyGame, AnyTable};
use spielbaum::proof::{Check, Journal};
use spielbaum::{Budget, Cancel};

use super::Cluster;
use super::mail::{BEAT, Done, Mail, NAP, Order, Reply, Task};
use crate::frame::{Context, Failure};
use crate::games::choice::Maker;

/// A thread that works on the tiers of one table, one at a time.
pub(super) struct Worker {
    orders: Sender<(Order, Budget)>,
    replies: Receiver<Reply>,
    cancel: Cancel,
}

impl Worker {
    /// Calls `direct` with a worker for the table in `folder`. Work that is still running when that
    /// returns is cancelled.
    pub(super) fn with<T>(game: &AnyGame, folder: &Path, direct: impl FnOnce(&Self) -> T) -> T {
        let ((orders, to_do), (done, replies)) =
            (mpsc::channel::<(Order, Budget)>(), mpsc::channel());
        thread::scope(|scope| {
            scope.spawn(move || {
                let mut table = None;
                for (order, budget) in to_do {
                    let table = table
                        .get_or_insert_with(|| game.new_table(Some(folder)).map_err(Failure::from));
                    let mut result = None;
                    let carried_out = match table {
                        Ok(table) => carry_out(table, order, &budget, &mut result),
                        Err(failure) => Err(failure.clone()),
                    };
                    // Nobody listens to a worker that has been cancelled.
                    let _ = done.send(Reply { done: result, failure: carried_out.err() });
                }
            });
            let worker = Self { orders, replies, cancel: Cancel::new() };
            let result = direct(&worker);
            worker.cancel.cancel();
            result
        })
    }

    pub(super) fn start(&self, order: Order, cx: &Context) {
        // The thread ends early only by a panic, which the scope passes on.
        let _ = self.orders.send((order, cx.budget().with_cancel(self.cancel.clone())));
    }

    /// The reply to the last order, if it comes within a nap. A signal is passed on to the work.
    pub(super) fn reply(&self, cx: &Context) -> Option<Reply> {
        if cx.is_cancelled() {
            self.cancel.cancel();
        }
        match self.replies.recv_timeout(NAP) {
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                Some(Reply { done: None, failure: Some(Failure::usage("a worker has panicked")) })
            }
            reply => reply.ok(),
        }
    }
}

fn carry_out(
    table: &mut AnyTable,
    Order { tier, task, .. }: Order,
    budget: &Budget,
    done: &mut Option<Done>,
) -> Result<(), Failure> {
    match task {
        Task::Build => *done = Some(Done::Built(table.build_tier(tier, budget)?)),
        Task::Count => {
            // This finds the tier if another rank has built it.
            table.build_tier(tier, budget)?;
            *done = Some(Done::Counted(Box::new(table.tier_census(tier, budget)?)));
        }
        Task::Check { is_quick, journal } => {
            let check = if is_quick { Check::quick() } else { Check::full() };
            let mut journal = Journal::from_bytes(&journal)?;
            let checked = table.check_with(&check.with_only_tier(tier), &mut journal, budget);
            *done = Some(Done::Checked(journal.to_bytes()?));
            checked?;
        }
    }
    Ok(())
}

/// Carries out the orders of rank 0, until that dismisses this rank.
pub(super) fn serve(cluster: &dyn Cluster, make: Maker, cx: &Context) -> Result<(), Failure> {
    let with_absences = loop {
        match Mail::receive(cluster)? {
            Some((_, Mail::Dismissal { with_absences })) => break with_absences,
            Some((_, Mail::Order(order))) => match make(&order.game) {
                Ok(game) => {
                    let folder = order.folder.clone();
                    break Worker::with(&game, &folder, |worker| {
                        relay(cluster, worker, order, cx)
                    })?;
                }
                Err(failure) => {
                    Mail::Reply(Reply { done: None, failure: Some(failure) }).send(cluster, 0)?
                }
            },
            _ => thread::sleep(NAP),
        }
    };
    if with_absences {
        cluster.expect_absences();
    }
    Mail::Farewell.send(cluster, 0)
}

/// Passes orders to `worker` and its replies back, from the `first` order to the dismissal.
fn relay(
    cluster: &dyn Cluster,
    worker: &Worker,
    first: Order,
    cx: &Context,
) -> Result<bool, Failure> {
    worker.start(first, cx);
    let mut last_beat = Some(Instant::now());
    loop {
        match Mail::receive(cluster)? {
            Some((_, Mail::Dismissal { with_absences })) => return Ok(with_absences),
            Some((_, Mail::Order(order))) => {
                worker.start(order, cx);
                last_beat = Some(Instant::now());
            }
            _ => {}
        }
        if let Some(reply) = worker.reply(cx) {
            if last_beat.take().is_some() {
                Mail::Reply(reply).send(cluster, 0)?;
            }
        } else if last_beat.is_some_and(|beat| beat.elapsed() >= BEAT) {
            Mail::Heartbeat.send(cluster, 0)?;
            last_beat = Some(Instant::now());
        }
    }
}
