//! What ranks say to each other.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use spielbaum::Cost;
use spielbaum::proof::Census;

use super::Cluster;
use crate::frame::Failure;

/// How long a rank sleeps when it has no mail. Waiting in MPI itself would keep a core busy.
pub(super) const NAP: Duration = Duration::from_millis(1);
/// How often a rank at work says that it is alive.
pub(super) const BEAT: Duration = Duration::from_millis(if cfg!(test) { 20 } else { 2000 });
/// After so long a silence it is taken for dead.
pub(super) const SILENCE: Duration = BEAT.saturating_mul(30);

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Mail {
    /// From rank 0.
    Order(Order),
    /// From rank 0, when the command is over.
    Dismissal {
        with_absences: bool,
    },
    Heartbeat,
    Reply(Reply),
    /// The answer to a dismissal, after which a rank sends nothing.
    Farewell,
}

/// The work on one tier. All orders of a command are for one table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) game: String,
    pub(super) folder: PathBuf,
    pub(super) tier: u64,
    pub(super) task: Task,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::games) enum Task {
    Build,
    Count,
    /// With the bytes of a journal that has what is known of the tier.
    Check {
        is_quick: bool,
        journal: Vec<u8>,
    },
}

/// What became of an order. A check that fails has a result too.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) done: Option<Done>,
    pub(super) failure: Option<Failure>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::games) enum Done {
    Built(Cost),
    Counted(Box<[Census; 2]>),
    /// The bytes of the journal.
    Checked(Vec<u8>),
}

impl Mail {
    pub(super) fn send(&self, cluster: &dyn Cluster, rank: usize) -> Result<(), Failure> {
        let bytes = serde_json::to_vec(self);
        let bytes = bytes
            .map_err(|error| Failure::usage(format!("cannot write to rank {rank}: {error}")))?;
        cluster.send(rank, &bytes);
        Ok(())
    }

    pub(super) fn receive(cluster: &dyn Cluster) -> Result<Option<(usize, Self)>, Failure> {
        let Some((rank, bytes)) = cluster.receive() else { return Ok(None) };
        let mail = serde_json::from_slice(&bytes).map_err(|error| {
            Failure::usage(format!("rank {rank} runs another version of this program: {error}"))
        })?;
        Ok(Some((rank, mail)))
    }
}
