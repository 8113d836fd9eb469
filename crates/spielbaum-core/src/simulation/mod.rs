//! Playing a [`Process`] many times at random, for games with too many states to solve.
//!
//! A [`Simulation`] holds no states, and one seed gives one result on any number of threads. How
//! many rolls does it take to see every face of a die?
//!
//! ```
//! use spielbaum_core::Budget;
//! use spielbaum_core::process::{self, Step};
//! use spielbaum_core::simulation::Simulation;
//!
//! let collect = process::from_fn(0_u8, |&seen, step: &mut Step<_>| {
//!     for face in (0..6).filter(|_| seen != 0b11_1111) {
//!         step.outcome(1, seen | 1 << face);
//!     }
//! });
//! let rolls = Simulation::new(collect, 10_000).fold(0, |rolls, _| rolls + 1, &Budget::new())?;
//! assert!(rolls.mean().unwrap().interval(4.0).contains(&14.7));
//! # Ok::<(), spielbaum_core::simulation::Error>(())
//! ```

mod error;
mod simulated;
mod threads;

use std::fmt;
use std::sync::Arc;

use spielbaum_prob::{Rng, Tally};

pub use error::Error;
pub use simulated::Simulated;
#[doc(hidden)]
pub use threads::play_games;

use crate::process::{OutcomeOf, Process, StepOf};
use crate::{Budget, Meter, Reservation};

/// The steps of one game between two looks at the budget.
const STRETCH: usize = 1 << 10;

type Policy<'a, P> = dyn Fn(&<P as Process>::State) -> <P as Process>::Choice + Send + Sync + 'a;

/// A plan to play a process many times. The policy may borrow for `'a`.
#[derive(Clone)]
#[must_use = "a simulation does nothing until it is asked for a result"]
pub struct Simulation<'a, P: Process> {
    process: P,
    games: u64,
    seed: u64,
    depth: usize,
    policy: Option<Arc<Policy<'a, P>>>,
}

/// What one thread has counted.
struct Counts<A> {
    finished: Tally<A>,
    cut_off: u64,
    memory: Option<Reservation>,
}

impl<A: Ord> Counts<A> {
    fn add(&mut self, result: Option<A>, meter: &Meter) -> Result<(), Error> {
        match result {
            Some(result) => self.finished.add(result),
            None => self.cut_off += 1,
        }
        // The nodes of a tally may be half empty.
        let bytes = (2 * self.finished.iter().len() * size_of::<(A, u64)>()) as u64;
        match &mut self.memory {
            Some(memory) if memory.bytes() == bytes => {}
            Some(memory) => memory.resize(bytes)?,
            None => self.memory = Some(meter.reserve(bytes)?),
        }
        Ok(())
    }
}

impl<'a, P: Process> Simulation<'a, P> {
    /// So many games of `process`, which may be a reference, with the seed 0.
    pub fn new(process: P, games: u64) -> Self {
        Self { process, games, seed: 0, depth: 1_000_000, policy: None }
    }

    /// Sets the seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Cuts off the games of more than `steps` steps, in place of a million.
    pub fn with_depth(self, steps: usize) -> Self {
        Self { depth: steps, ..self }
    }

    /// Lets `policy` make the choice wherever there are several.
    pub fn with_policy(self, policy: impl Fn(&P::State) -> P::Choice + Send + Sync + 'a) -> Self {
        Self { policy: Some(Arc::new(policy)), ..self }
    }

    /// Plays the games, and counts a result that is folded over each.
    ///
    /// The result begins as `start`, and `fold` takes it and an outcome to the next. A step costs
    /// one call of [`Process::step`]. The games are shared among the threads of the budget, or
    /// played on the calling thread where no other can be started.
    ///
    /// Each game counts as a node. If the budget runs out, the answer holds the games that were
    /// over by then. The memory limit does not see what a result holds on the heap.
    ///
    /// # Errors
    /// The process is faulty, a choice is left open or is not on offer, or the budget runs out
    /// before the first game is over.
    pub fn fold<A: Clone + Ord + Send + Sync>(
        &self,
        start: A,
        fold: impl Fn(&A, &OutcomeOf<'_, P>) -> A + Sync,
        budget: &Budget,
    ) -> Result<Simulated<A>, Error>
    where
        P: Sync,
    {
        let new_counts = || Counts { finished: Tally::new(), cut_off: 0, memory: None };
        let play = |counts: &mut Counts<A>, step: &mut StepOf<P>, rng: &mut Rng, meter: &Meter| {
            counts.add(self.play(start.clone(), &fold, step, rng, meter)?, meter)
        };
        let (parts, stopped) =
            threads::play_with_scratch(self.games, self.seed, new_counts, play, budget);
        let limit = match stopped {
            None => None,
            Some(Error::Limit(limit)) => Some(limit),
            Some(fault) => return Err(fault),
        };
        let parts = parts.into_iter().map(|part| (part.finished, part.cut_off));
        Ok(Simulated::from_parts(parts, limit)?)
    }

    /// The result of one game, or `None` if it is cut off.
    fn play<A>(
        &self,
        mut result: A,
        fold: impl Fn(&A, &OutcomeOf<'_, P>) -> A,
        step: &mut StepOf<P>,
        rng: &mut Rng,
        meter: &Meter,
    ) -> Result<Option<A>, Error> {
        let (mut state, mut depth) = (self.process.start(), 0);
        loop {
            step.load(&self.process, &state)
                .map_err(|fault| Error::Step { state: name(&state), fault })?;
            if step.is_end() {
                return Ok(Some(result));
            }
            if depth == self.depth {
                return Ok(None);
            }
            let outcome = step.choice_at(self.choose(step, &state)?).sample(rng);
            result = fold(&result, &outcome);
            state.clone_from(outcome.next());
            depth += 1;
            if depth % STRETCH == 0 {
                meter.tick(0)?;
            }
        }
    }

    fn choose(&self, step: &StepOf<P>, state: &P::State) -> Result<usize, Error> {
        if step.choices().len() == 1 {
            return Ok(0);
        }
        let policy = self.policy.as_ref().ok_or_else(|| Error::Choice { state: name(state) })?;
        let chosen = policy(state);
        let index = step.choices().position(|choice| choice.name() == Some(&chosen));
        index.ok_or_else(|| Error::Policy { state: name(state), choice: name(&chosen) })
    }
}

fn name(value: &impl fmt::Debug) -> String {
    format!("{value:?}")
}

impl<P: Process> fmt::Debug for Simulation<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("games", &self.games)
            .field("seed", &self.seed)
            .field("depth", &self.depth)
            .finish_non_exhaustive()
    }
}
