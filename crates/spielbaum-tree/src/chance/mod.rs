//! The tree of a process with chance.

mod chronicle;
mod dot;
mod error;
mod expectiminimax;
mod explicit;
mod fold;
mod graph;
mod likeliest;
mod walk;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use num_traits::{One, Zero};
use spielbaum_core::process::{Process, StepOf, Weight};

pub use chronicle::{Chronicle, ChronicleOf};
pub use error::Error;
pub use expectiminimax::Evaluation;
pub use explicit::{Branch, ExplicitTree, Node, NodeKind};
pub use fold::Counts;
pub use likeliest::Likeliest;
pub use walk::Chronicles;

/// The type of the probabilities of the process `P`: `BigRational` or `f64`.
pub type NumberOf<P> = <<P as Process>::Weight as Weight>::Number;

type Policy<'a, P> =
    dyn Fn(&<P as Process>::State) -> Option<<P as Process>::Choice> + Send + Sync + 'a;

/// All the ways in which a process can go. Nothing is computed until a method asks for it.
///
/// A *chronicle* is one path from the start to an end. A process that can go on forever needs a
/// cut-off, [`with_depth`](Self::with_depth) or
/// [`with_min_probability`](Self::with_min_probability), and every answer then says how much
/// probability it leaves out. A process with choices needs [`with_policy`](Self::with_policy),
/// except for [`expectiminimax`](Self::expectiminimax) and [`unfold`](Self::unfold).
///
/// No method recurses, so a deep tree does not overflow the stack. The policy may borrow for `'a`.
#[derive(Clone)]
pub struct Tree<'a, P: Process> {
    process: P,
    depth: Option<usize>,
    min_probability: Option<NumberOf<P>>,
    policy: Option<Arc<Policy<'a, P>>>,
}

/// What follows a node of the tree.
enum Fork {
    End,
    CutOff,
    /// The choices of the loaded step that are still open.
    Choices(Range<usize>),
}

impl<'a, P: Process> Tree<'a, P> {
    /// The whole tree of `process`, which may be a reference.
    pub fn new(process: P) -> Self {
        Self { process, depth: None, min_probability: None, policy: None }
    }

    /// Cuts off the chronicles of more than `steps` steps.
    #[must_use]
    pub fn with_depth(self, steps: usize) -> Self {
        Self { depth: Some(steps), ..self }
    }

    /// Cuts off the chronicles that are less likely than `probability`.
    ///
    /// # Errors
    /// [`Error::CutOff`] unless the probability is above 0 and at most 1.
    pub fn with_min_probability(self, probability: NumberOf<P>) -> Result<Self, Error> {
        if probability > Zero::zero() && probability <= One::one() {
            Ok(Self { min_probability: Some(probability), ..self })
        } else {
            Err(Error::CutOff { probability: probability.to_string() })
        }
    }

    /// Lets `policy` decide wherever a player has several choices. Where it returns `None`, the
    /// choice stays open.
    #[must_use]
    pub fn with_policy(
        self,
        policy: impl Fn(&P::State) -> Option<P::Choice> + Send + Sync + 'a,
    ) -> Self {
        Self { policy: Some(Arc::new(policy)), ..self }
    }

    fn load(&self, step: &mut StepOf<P>, state: &P::State) -> Result<(), Error> {
        step.load(&self.process, state).map_err(|fault| Error::Step { state: name(state), fault })
    }

    /// Loads the step of a node at `depth` that is reached with `probability`, and applies the
    /// cut-offs and the policy.
    fn fork(
        &self,
        step: &mut StepOf<P>,
        state: &P::State,
        depth: usize,
        probability: &NumberOf<P>,
    ) -> Result<Fork, Error> {
        if self.min_probability.as_ref().is_some_and(|least| probability < least) {
            return Ok(Fork::CutOff);
        }
        self.load(step, state)?;
        if step.is_end() {
            return Ok(Fork::End);
        }
        if self.depth == Some(depth) {
            return Ok(Fork::CutOff);
        }
        let policy = self.policy.as_ref().filter(|_| step.choices().len() > 1);
        let Some(chosen) = policy.and_then(|policy| policy(state)) else {
            return Ok(Fork::Choices(0..step.choices().len()));
        };
        match step.choices().position(|choice| choice.name() == Some(&chosen)) {
            Some(index) => Ok(Fork::Choices(index..index + 1)),
            None => Err(Error::Policy { state: name(state), choice: name(&chosen) }),
        }
    }

    /// The bytes that a copy of `state` takes.
    fn state_bytes(&self, state: &P::State) -> usize {
        size_of::<P::State>() + self.process.heap_size(state)
    }
}

/// The one choice that a chronicle can follow.
fn only(choices: &Range<usize>, state: &impl fmt::Debug) -> Result<usize, Error> {
    if choices.len() == 1 { Ok(choices.start) } else { Err(Error::Choice { state: name(state) }) }
}

fn name(value: &impl fmt::Debug) -> String {
    format!("{value:?}")
}

impl<P: Process> fmt::Debug for Tree<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree")
            .field("start", &self.process.start())
            .field("depth", &self.depth)
            .field("min_probability", &self.min_probability)
            .finish_non_exhaustive()
    }
}
