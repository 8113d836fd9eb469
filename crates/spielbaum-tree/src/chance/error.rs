//! Why a question about a tree has no answer.

use spielbaum_core::Limit;
use spielbaum_core::process::StepError;

/// Why a question about a [`Tree`](super::Tree) has no answer. States are given in their `Debug`
/// form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The process wrote a faulty step.
    #[error("in the state {state}, {fault}")]
    #[non_exhaustive]
    Step {
        /// Where it did.
        state: String,
        /// What is wrong there.
        fault: StepError,
    },
    /// The process can return to a state, and no cut-off ends the loop.
    #[error("the process can go on forever through the state {state}; set a depth to cut it off")]
    #[non_exhaustive]
    Endless {
        /// A state on the loop.
        state: String,
    },
    /// A player has a choice, so the chronicles have no probabilities.
    #[error("a player has a choice in the state {state}; give the tree a policy that makes it")]
    #[non_exhaustive]
    Choice {
        /// Where the choice is open.
        state: String,
    },
    /// The policy made a choice that is not on offer.
    #[error("the policy chose {choice} in the state {state}, which does not offer it")]
    #[non_exhaustive]
    Policy {
        /// Where it did.
        state: String,
        /// What it chose.
        choice: String,
    },
    /// A player is not part of the process.
    #[error("there is no player {player}: the process has {players}, counted from 0")]
    #[non_exhaustive]
    UnknownPlayer {
        /// The seat that was asked for.
        player: usize,
        /// The number of players.
        players: usize,
    },
    /// A probability cut-off is out of range.
    #[error("a cut-off probability must be above 0 and at most 1, and {probability} is not")]
    #[non_exhaustive]
    CutOff {
        /// The probability, written out.
        probability: String,
    },
    /// The budget ran out.
    #[error(transparent)]
    Limit(#[from] Limit),
}
