//! The likeliest chronicles, by best-first search.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::fmt;
use std::iter::FusedIterator;

use hashbrown::HashMap;
use num_traits::One;
use spielbaum_core::process::{Process, Step, StepOf};
use spielbaum_core::{Budget, Meter, Reservation};
use spielbaum_prob::Number;

use super::graph::grow;
use super::{Chronicle, ChronicleOf, Error, Fork, NumberOf, Tree, only};

/// The likeliest chronicles of a tree, the likeliest first. See [`Tree::likeliest`].
pub struct Likeliest<'a, P: Process> {
    tree: Tree<'a, P>,
    wanted: usize,
    found: usize,
    prefixes: Vec<Prefix<P::State>>,
    queue: BinaryHeap<Queued<NumberOf<P>>>,
    /// How many prefixes were continued from each state, and depth if that matters.
    continued: HashMap<(P::State, usize), usize>,
    step: StepOf<P>,
    meter: Meter,
    memory: Option<Reservation>,
}

/// The beginning of a chronicle: a shorter one and one more outcome.
struct Prefix<S> {
    state: S,
    depth: usize,
    parent: usize,
    choice: usize,
    outcome: usize,
}

struct Queued<N> {
    /// Rounding keeps the order, and spares most comparisons of fractions.
    rounded: f64,
    probability: N,
    prefix: usize,
}

impl<N: Number> Ord for Queued<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        let exactly =
            || self.probability.partial_cmp(&other.probability).unwrap_or(Ordering::Equal);
        self.rounded
            .total_cmp(&other.rounded)
            .then_with(exactly)
            .then(other.prefix.cmp(&self.prefix))
    }
}

impl<N: Number> PartialOrd for Queued<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<N> PartialEq for Queued<N> {
    fn eq(&self, other: &Self) -> bool {
        self.prefix == other.prefix
    }
}

impl<N> Eq for Queued<N> {}

impl<'a, P: Process + Clone> Tree<'a, P> {
    /// Lists the `k` likeliest chronicles lazily, or all if there are fewer. Ties come in a fixed
    /// order.
    ///
    /// It continues at most `k` paths from any state, and none that is less likely than the last
    /// chronicle it lists. So it needs no cut-off for an endless process.
    ///
    /// An item is an error if the process is faulty or has an open choice, or if the budget runs
    /// out. The chronicles before it stand.
    pub fn likeliest(&self, k: usize, budget: &Budget) -> Likeliest<'a, P> {
        let root =
            Prefix { state: self.process.start(), depth: 0, parent: 0, choice: 0, outcome: 0 };
        let meter = budget.start();
        meter.phase("searching for the likeliest chronicles", None);
        Likeliest {
            tree: self.clone(),
            wanted: k,
            found: 0,
            prefixes: vec![root],
            queue: BinaryHeap::from([Queued { rounded: 1.0, probability: One::one(), prefix: 0 }]),
            continued: HashMap::new(),
            step: Step::new(),
            memory: meter.reserve(0).ok(),
            meter,
        }
    }
}

impl<P: Process> Likeliest<'_, P> {
    fn advance(&mut self) -> Result<Option<ChronicleOf<P>>, Error> {
        while self.found < self.wanted
            && let Some(Queued { probability, prefix, .. }) = self.queue.pop()
        {
            self.meter.tick(1)?;
            let Prefix { ref state, depth, .. } = self.prefixes[prefix];
            let place = (state.clone(), self.tree.depth.map_or(0, |_| depth));
            let continued = self.continued.entry(place).or_default();
            if *continued == self.wanted {
                continue;
            }
            *continued += 1;
            let choice = match self.tree.fork(&mut self.step, state, depth, &probability)? {
                Fork::CutOff => continue,
                Fork::End => {
                    self.found += 1;
                    return Ok(Some(self.retell(prefix)?.finish(probability)));
                }
                Fork::Choices(open) => only(&open, state)?,
            };
            for (index, outcome) in self.step.choice_at(choice).outcomes().enumerate() {
                let (state, probability) =
                    (outcome.next(), probability.times(&outcome.probability()));
                if let Some(memory) = &mut self.memory {
                    let fixed = size_of::<(Prefix<()>, Queued<NumberOf<P>>, [usize; 2])>();
                    let bytes = 2 * fixed + 4 * self.tree.state_bytes(state);
                    grow(memory, bytes + probability.heap_size())?;
                }
                let rounded = probability.as_f64();
                self.queue.push(Queued { rounded, probability, prefix: self.prefixes.len() });
                let (state, depth) = (state.clone(), depth + 1);
                self.prefixes.push(Prefix { state, depth, parent: prefix, choice, outcome: index });
            }
        }
        Ok(None)
    }

    fn retell(&mut self, last: usize) -> Result<ChronicleOf<P>, Error> {
        let parent = |prefix: &&Prefix<_>| Some(&self.prefixes[prefix.parent]);
        let end = &self.prefixes[last];
        let backwards: Vec<_> = std::iter::successors(Some(end), parent).take(end.depth).collect();
        let mut chronicle = Chronicle::new(self.tree.process.start(), self.tree.process.players());
        for prefix in backwards.into_iter().rev() {
            self.tree.load(&mut self.step, &self.prefixes[prefix.parent].state)?;
            chronicle.push(self.step.choice_at(prefix.choice), prefix.outcome);
        }
        Ok(chronicle)
    }
}

impl<P: Process> Iterator for Likeliest<'_, P> {
    type Item = Result<ChronicleOf<P>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().inspect_err(|_| self.queue.clear()).transpose()
    }
}

impl<P: Process> FusedIterator for Likeliest<'_, P> {}

impl<P: Process> fmt::Debug for Likeliest<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Likeliest").field("tree", &self.tree).finish_non_exhaustive()
    }
}
