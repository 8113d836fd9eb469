//! Counting and summing up chronicles without listing them.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem;

use num_traits::{One, Zero};
use spielbaum_core::process::{OutcomeOf, Process, Step, Weight};
use spielbaum_core::{Budget, Meter};
use spielbaum_prob::{BigRational, BigUint, Dist, Number, Truncated};

use super::graph::{Graph, grow};
use super::{Error, Fork, NumberOf, Tree, only};

/// How many chronicles have each result. See [`Tree::count_by`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts<A, N = BigRational> {
    counts: BTreeMap<A, BigUint>,
    cut_off: N,
}

impl<A: Ord, N> Counts<A, N> {
    /// The number of chronicles that are not cut off.
    pub fn total(&self) -> BigUint {
        self.counts.values().sum()
    }

    /// The number of chronicles with this result.
    pub fn count(&self, result: &A) -> BigUint {
        self.counts.get(result).cloned().unwrap_or_default()
    }

    /// The results that occur with their counts, in ascending order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&A, &BigUint)> + ExactSizeIterator {
        self.counts.iter()
    }

    /// The probability of all chronicles that were cut off, and so not counted.
    pub fn cut_off(&self) -> &N {
        &self.cut_off
    }
}

/// The probability of each leaf, with its folded value unless it is cut off.
type Leaves<A, N> = Vec<(Option<A>, N)>;

impl<P: Process> Tree<'_, P> {
    /// Counts the chronicles, in time proportional to the number of distinct states.
    ///
    /// # Errors
    /// As for [`fold`](Self::fold).
    #[expect(clippy::unit_return_expecting_ord, reason = "all chronicles share one result")]
    pub fn count(&self, budget: &Budget) -> Result<Counts<(), NumberOf<P>>, Error> {
        self.count_by((), |&same, _| same, budget)
    }

    /// Counts the chronicles by their result, which is folded as in [`fold`](Self::fold).
    ///
    /// # Errors
    /// As for [`fold`](Self::fold).
    pub fn count_by<A: Clone + Ord + Hash>(
        &self,
        start: A,
        fold: impl FnMut(&A, &OutcomeOf<'_, P>) -> A,
        budget: &Budget,
    ) -> Result<Counts<A, NumberOf<P>>, Error> {
        let meter = budget.start();
        let mut graph = self.merge(start, fold, &meter)?;
        meter.phase("counting chronicles", None);
        grow(&mut graph.memory, graph.nodes.len() * size_of::<BigUint>())?;
        let mut in_use = meter.reserve(0)?;
        let mut paths = vec![BigUint::zero(); graph.nodes.len()];
        paths[0] = BigUint::one();
        let mut counts = BTreeMap::<A, BigUint>::new();
        let mut words = 1;
        for &index in graph.leaves_first.iter().rev() {
            meter.tick(0)?;
            let (node, here) = (&graph.nodes[index], mem::take(&mut paths[index]));
            match &node.fork {
                Fork::End => *counts.entry(node.folded.clone()).or_default() += &here,
                Fork::CutOff => {}
                Fork::Choices(open) => _ = only(open, &node.state)?,
            }
            for &target in graph.targets_of(index) {
                words -= paths[target].iter_u64_digits().len();
                paths[target] += &here;
                words += paths[target].iter_u64_digits().len();
            }
            words -= here.iter_u64_digits().len();
            in_use.resize(16 * words as u64)?;
        }
        let cut_off = self.mass_cut_off(&graph, &meter)?;
        Ok(Counts { counts, cut_off })
    }

    /// The distribution of a result that is folded over each chronicle.
    ///
    /// The result begins as `start`, and `fold` takes it and an outcome to the next. Paths that meet
    /// in one state with one result are followed once, so the cost is proportional to the number of
    /// such pairs. A depth cut-off keeps paths of different length apart, and a probability cut-off
    /// those of different probability. The memory limit does not see what a result holds on the heap.
    ///
    /// # Errors
    /// The process is faulty, endless or has an open choice, or the budget runs out.
    pub fn fold<A: Clone + Ord + Hash>(
        &self,
        start: A,
        fold: impl FnMut(&A, &OutcomeOf<'_, P>) -> A,
        budget: &Budget,
    ) -> Result<Truncated<A, NumberOf<P>>, Error> {
        let meter = budget.start();
        let leaves = self.leaves(&self.merge(start, fold, &meter)?, &meter)?;
        let all = Dist::from_weights(leaves).expect("the leaves share the mass of the root");
        Ok(Truncated::from_options(all))
    }

    /// The distribution of all that `player` earns.
    ///
    /// Sums are exact fractions even where rewards are floats, so that equal sums meet.
    ///
    /// # Errors
    /// [`Error::UnknownPlayer`], and as for [`fold`](Self::fold).
    pub fn rewards(
        &self,
        player: usize,
        budget: &Budget,
    ) -> Result<Truncated<BigRational, NumberOf<P>>, Error> {
        let players = self.process.players();
        if player >= players {
            return Err(Error::UnknownPlayer { player, players });
        }
        let add = |sum: &BigRational, outcome: &OutcomeOf<'_, P>| {
            let reward = outcome.rewards().get(player).map(P::Weight::reward_as_number);
            reward.and_then(|r| r.to_rational()).map_or_else(|| sum.clone(), |r| sum.plus(&r))
        };
        self.fold(BigRational::zero(), add, budget)
    }

    pub(super) fn mass_cut_off<A: Clone>(
        &self,
        graph: &Graph<P::State, A>,
        meter: &Meter,
    ) -> Result<NumberOf<P>, Error> {
        if !graph.nodes.iter().any(|node| matches!(node.fork, Fork::CutOff)) {
            return Ok(Zero::zero());
        }
        let leaves = self.leaves(graph, meter)?;
        Ok(Number::total(leaves.iter().filter(|(end, _)| end.is_none()).map(|(_, mass)| mass)))
    }

    /// Lets the probability flow from the root to the leaves.
    fn leaves<A: Clone>(
        &self,
        graph: &Graph<P::State, A>,
        meter: &Meter,
    ) -> Result<Leaves<A, NumberOf<P>>, Error> {
        meter.phase("adding up probabilities", None);
        let fixed = graph.nodes.len() * size_of::<(NumberOf<P>, Option<A>, NumberOf<P>)>();
        let mut memory = meter.reserve(fixed as u64)?;
        let mut masses = vec![NumberOf::<P>::zero(); graph.nodes.len()];
        masses[0] = One::one();
        let (mut leaves, mut step) = (Vec::new(), Step::new());
        let mut heap = masses.iter().map(Number::heap_size).sum::<usize>();
        for &index in graph.leaves_first.iter().rev() {
            meter.tick(0)?;
            let (node, mass) =
                (&graph.nodes[index], mem::replace(&mut masses[index], Zero::zero()));
            let Fork::Choices(open) = &node.fork else {
                leaves.push((matches!(node.fork, Fork::End).then(|| node.folded.clone()), mass));
                continue;
            };
            self.load(&mut step, &node.state)?;
            let outcomes = step.choice_at(only(open, &node.state)?).outcomes();
            for (outcome, &target) in outcomes.zip(graph.targets_of(index)) {
                let sum = masses[target].plus(&mass.times(&outcome.probability()));
                heap = heap + sum.heap_size() - masses[target].heap_size();
                masses[target] = sum;
            }
            heap -= mass.heap_size();
            memory.resize((fixed + heap) as u64)?;
        }
        Ok(leaves)
    }
}
