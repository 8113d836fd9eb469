//! The tree with its equal subtrees merged.

use std::hash::Hash;
use std::ops::Range;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use num_traits::One;
use spielbaum_core::process::{OutcomeOf, Process, Step};
use spielbaum_core::{Meter, Reservation};
use spielbaum_prob::{BigInt, Number};

use super::{Error, Fork, NumberOf, Tree, name};

/// An acyclic graph whose paths from node 0 are those of the tree.
///
/// Two nodes of the tree are merged when they agree in the state, in a value `A` that is folded
/// along the path, and in whatever the cut-offs look at.
pub(super) struct Graph<S, A> {
    pub(super) nodes: Vec<Merged<S, A>>,
    /// For each node, the targets of the outcomes of its open choices, in the order of its step.
    pub(super) targets: Vec<usize>,
    /// Every node stands after all that it leads to.
    pub(super) leaves_first: Vec<usize>,
    pub(super) memory: Reservation,
}

pub(super) struct Merged<S, A> {
    pub(super) state: S,
    pub(super) folded: A,
    pub(super) fork: Fork,
    pub(super) targets: Range<usize>,
}

impl<S, A> Graph<S, A> {
    pub(super) fn targets_of(&self, node: usize) -> &[usize] {
        &self.targets[self.nodes[node].targets.clone()]
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key<S, A> {
    state: S,
    folded: A,
    depth: usize,
    probability: Option<Box<(BigInt, BigInt)>>,
}

enum Visit<N> {
    Waiting { depth: usize, probability: N },
    OnPath,
    Done,
}

pub(super) fn grow(memory: &mut Reservation, bytes: usize) -> Result<(), Error> {
    Ok(memory.resize(memory.bytes() + bytes as u64)?)
}

impl<P: Process> Tree<'_, P> {
    /// Explores the tree depth first.
    pub(super) fn merge<A: Clone + Eq + Hash>(
        &self,
        start: A,
        mut fold: impl FnMut(&A, &OutcomeOf<'_, P>) -> A,
        meter: &Meter,
    ) -> Result<Graph<P::State, A>, Error> {
        meter.phase("exploring the tree", None);
        let unexplored = |state, folded| Merged { state, folded, fork: Fork::End, targets: 0..0 };
        let mut graph = Graph {
            nodes: vec![unexplored(self.process.start(), start)],
            targets: Vec::new(),
            leaves_first: Vec::new(),
            memory: meter.reserve(0)?,
        };
        let mut visits = vec![Visit::Waiting { depth: 0, probability: NumberOf::<P>::one() }];
        let mut known = HashMap::new();
        // A folded value may grow on every round of a loop, so loops are found by state alone.
        let mut on_path = HashMap::new();
        let mut path = vec![(0, 0)];
        let mut step = Step::new();
        while let Some((node, next_target)) = path.last_mut() {
            let node = *node;
            if let Visit::Waiting { depth, probability } =
                std::mem::replace(&mut visits[node], Visit::OnPath)
            {
                meter.tick(1)?;
                let Merged { state, folded, .. } = &graph.nodes[node];
                if self.depth.is_none() {
                    self.enter(&mut on_path, state, node, &probability, &visits)?;
                }
                let fork = self.fork(&mut step, state, depth, &probability)?;
                let (folded, first) = (folded.clone(), graph.targets.len());
                let open = if let Fork::Choices(open) = &fork { open.clone() } else { 0..0 };
                for outcome in open.flat_map(|choice| step.choice_at(choice).outcomes()) {
                    let probability = match self.min_probability {
                        Some(_) => probability.times(&outcome.probability()),
                        None => probability.clone(),
                    };
                    let key =
                        self.key(outcome.next(), fold(&folded, &outcome), depth, &probability);
                    let mut bytes = 2 * size_of::<usize>();
                    let target = *known.entry(key).or_insert_with_key(|key| {
                        bytes += self.node_bytes::<A>(&key.state, &probability);
                        graph.nodes.push(unexplored(key.state.clone(), key.folded.clone()));
                        visits.push(Visit::Waiting { depth: depth + 1, probability });
                        visits.len() - 1
                    });
                    graph.targets.push(target);
                    grow(&mut graph.memory, bytes)?;
                }
                graph.nodes[node].fork = fork;
                graph.nodes[node].targets = first..graph.targets.len();
            }
            let Some(&target) = graph.targets_of(node).get(*next_target) else {
                visits[node] = Visit::Done;
                graph.leaves_first.push(node);
                path.pop();
                continue;
            };
            *next_target += 1;
            match visits[target] {
                Visit::Waiting { .. } => path.push((target, 0)),
                Visit::OnPath => {
                    return Err(Error::Endless { state: name(&graph.nodes[target].state) });
                }
                Visit::Done => {}
            }
        }
        Ok(graph)
    }

    /// Notes the latest node that has `state`, and fails if the path came back to it unchanged.
    fn enter(
        &self,
        latest: &mut HashMap<P::State, (usize, NumberOf<P>)>,
        state: &P::State,
        node: usize,
        probability: &NumberOf<P>,
        visits: &[Visit<NumberOf<P>>],
    ) -> Result<(), Error> {
        let entry = latest.entry(state.clone());
        if let Entry::Occupied(earlier) = &entry
            && matches!(visits[earlier.get().0], Visit::OnPath)
            && earlier.get().1 == *probability
        {
            return Err(Error::Endless { state: name(state) });
        }
        entry.insert((node, probability.clone()));
        Ok(())
    }

    fn key<A>(
        &self,
        state: &P::State,
        folded: A,
        depth: usize,
        probability: &NumberOf<P>,
    ) -> Key<P::State, A> {
        let exact = self.min_probability.as_ref().and_then(|_| probability.to_rational());
        Key {
            state: state.clone(),
            folded,
            depth: self.depth.map_or(0, |_| depth),
            probability: exact.map(|fraction| Box::new(fraction.into_raw())),
        }
    }

    /// What a node adds to the lists and maps, each of which may be half empty.
    fn node_bytes<A>(&self, state: &P::State, probability: &NumberOf<P>) -> usize {
        let fixed = size_of::<Merged<P::State, A>>()
            + size_of::<(Key<P::State, A>, usize)>()
            + size_of::<(P::State, Visit<NumberOf<P>>, Visit<NumberOf<P>>)>()
            + 3 * size_of::<usize>();
        2 * fixed + 3 * (self.process.heap_size(state) + probability.heap_size())
    }
}
