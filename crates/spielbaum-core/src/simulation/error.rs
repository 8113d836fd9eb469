//! Why a simulation has no result.

use crate::Limit;
use crate::process::StepError;

/// Why a [`Simulation`](super::Simulation) has no result. States are given in their `Debug` form.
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
    /// A player has several choices, and there is no policy.
    #[error("a player has a choice in the state {state}; give the simulation a policy")]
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
    /// The budget ran out before the first game was over.
    #[error(transparent)]
    Limit(#[from] Limit),
}
