//! Listing chronicles one at a time.

use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use num_traits::{One, Zero};
use spielbaum_core::process::{OutcomeOf, Process, StepOf};
use spielbaum_core::{Budget, Meter, Reservation};
use spielbaum_prob::Number;

use super::{Chronicle, ChronicleOf, Error, Fork, NumberOf, Tree, name, only};

/// The chronicles of a tree, depth first and in the order in which the process writes its outcomes.
///
/// It holds only the current path. After an error it ends. See [`Tree::chronicles`].
pub struct Chronicles<'a, P: Process> {
    tree: Tree<'a, P>,
    guide: Option<Guide>,
    path: Vec<Frame<P>>,
    /// The node to look at next.
    pending: Option<Place<P>>,
    spare_steps: Vec<StepOf<P>>,
    cut_off: NumberOf<P>,
    meter: Meter,
}

/// Knows which branches hold a wanted chronicle.
struct Guide {
    /// For each merged node, where its targets begin.
    first_target: Vec<usize>,
    targets: Vec<usize>,
    fruitful: Vec<bool>,
    _memory: Reservation,
}

struct Place<P: Process> {
    state: P::State,
    probability: NumberOf<P>,
    /// The merged node, where there is a guide.
    node: usize,
}

struct Frame<P: Process> {
    place: Place<P>,
    step: StepOf<P>,
    choice: usize,
    /// How many outcomes have been taken or passed over.
    taken: usize,
    _memory: Reservation,
}

impl<'a, P: Process + Clone> Tree<'a, P> {
    /// Lists the chronicles lazily. The clock of the budget starts now.
    ///
    /// An item is an error if the process is faulty, endless or has an open choice, or if the budget
    /// runs out.
    pub fn chronicles(&self, budget: &Budget) -> Chronicles<'a, P> {
        self.walk(None, Zero::zero(), budget.start())
    }

    /// Lists the chronicles whose result is `wanted`. The result is folded as in
    /// [`fold`](Self::fold).
    ///
    /// It first does the work of a fold, and then enters only branches that hold such a chronicle.
    /// So it finds a few among astronomically many.
    ///
    /// # Errors
    /// As for [`fold`](Self::fold).
    pub fn chronicles_where<A: Clone + Eq + Hash>(
        &self,
        start: A,
        fold: impl FnMut(&A, &OutcomeOf<'_, P>) -> A,
        mut wanted: impl FnMut(&A) -> bool,
        budget: &Budget,
    ) -> Result<Chronicles<'a, P>, Error> {
        let meter = budget.start();
        let graph = self.merge(start, fold, &meter)?;
        let mut fruitful = vec![false; graph.nodes.len()];
        for &index in &graph.leaves_first {
            let node = &graph.nodes[index];
            fruitful[index] = match &node.fork {
                Fork::End => wanted(&node.folded),
                Fork::CutOff => false,
                Fork::Choices(open) => {
                    only(open, &node.state)?;
                    graph.targets_of(index).iter().any(|&target| fruitful[target])
                }
            };
        }
        let cut_off = self.mass_cut_off(&graph, &meter)?;
        let first_target = graph.nodes.iter().map(|node| node.targets.start).collect();
        let guide = Guide { first_target, targets: graph.targets, fruitful, _memory: graph.memory };
        Ok(self.walk(Some(guide), cut_off, meter))
    }

    fn walk(&self, guide: Option<Guide>, cut_off: NumberOf<P>, meter: Meter) -> Chronicles<'a, P> {
        meter.phase("listing chronicles", None);
        let root = Place { state: self.process.start(), probability: One::one(), node: 0 };
        let pending = guide.as_ref().is_none_or(|guide| guide.fruitful[0]).then_some(root);
        let (path, spare_steps) = (Vec::new(), Vec::new());
        Chronicles { tree: self.clone(), guide, path, pending, spare_steps, cut_off, meter }
    }
}

impl<P: Process> Chronicles<'_, P> {
    /// The probability that was cut off. It is complete once the last chronicle has been listed.
    pub fn cut_off(&self) -> &NumberOf<P> {
        &self.cut_off
    }

    fn advance(&mut self) -> Result<Option<ChronicleOf<P>>, Error> {
        while let Some(place) = self.pending.take().or_else(|| self.next_place()) {
            self.meter.tick(1)?;
            let mut step = self.spare_steps.pop().unwrap_or_default();
            match self.tree.fork(&mut step, &place.state, self.path.len(), &place.probability)? {
                Fork::Choices(open) => {
                    self.refuse_loop(&place)?;
                    let choice = only(&open, &place.state)?;
                    let states = 1 + step.choice_at(choice).outcomes().len();
                    let bytes = 2 * size_of::<Frame<P>>()
                        + 2 * states * (self.tree.state_bytes(&place.state) + 64)
                        + place.probability.heap_size();
                    let _memory = self.meter.reserve(bytes as u64)?;
                    self.path.push(Frame { place, step, choice, taken: 0, _memory });
                }
                Fork::CutOff => {
                    self.spare_steps.push(step);
                    self.cut_off = self.cut_off.plus(&place.probability);
                }
                Fork::End => {
                    self.spare_steps.push(step);
                    let process = &self.tree.process;
                    let mut chronicle = Chronicle::new(process.start(), process.players());
                    for frame in &self.path {
                        chronicle.push(frame.step.choice_at(frame.choice), frame.taken - 1);
                    }
                    return Ok(Some(chronicle.finish(place.probability)));
                }
            }
        }
        Ok(None)
    }

    /// Backs up to the nearest outcome that has not been taken, and takes it.
    fn next_place(&mut self) -> Option<Place<P>> {
        loop {
            let frame = self.path.last_mut()?;
            let choice = frame.step.choice_at(frame.choice);
            let index = frame.taken;
            if index == choice.outcomes().len() {
                self.spare_steps.extend(self.path.pop().map(|frame| frame.step));
                continue;
            }
            frame.taken += 1;
            let mut node = 0;
            if let Some(guide) = &self.guide {
                node = guide.targets[guide.first_target[frame.place.node] + index];
                if !guide.fruitful[node] {
                    continue;
                }
            }
            let outcome = choice.outcome_at(index);
            let probability = frame.place.probability.times(&outcome.probability());
            return Some(Place { state: outcome.next().clone(), probability, node });
        }
    }

    /// Brent's cycle test. A depth-first walk that never comes back repeats one loop, so one
    /// comparison with the node at the last power of two finds it.
    fn refuse_loop(&self, place: &Place<P>) -> Result<(), Error> {
        let Some(level) = self.path.len().checked_ilog2() else { return Ok(()) };
        let earlier = &self.path[(1 << level) - 1].place;
        let repeats = self.tree.depth.is_none()
            && earlier.state == place.state
            && (self.tree.min_probability.is_none() || earlier.probability == place.probability);
        if repeats { Err(Error::Endless { state: name(&place.state) }) } else { Ok(()) }
    }
}

impl<P: Process> Iterator for Chronicles<'_, P> {
    type Item = Result<ChronicleOf<P>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().inspect_err(|_| self.path.clear()).transpose()
    }
}

impl<P: Process> FusedIterator for Chronicles<'_, P> {}

impl<P: Process> fmt::Debug for Chronicles<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chronicles").field("tree", &self.tree).finish_non_exhaustive()
    }
}
