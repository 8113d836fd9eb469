//! The tree written out node by node.

use std::ops::Range;

use num_traits::One;
use spielbaum_core::Budget;
use spielbaum_core::process::{Process, Step, Weight};
use spielbaum_prob::Number;

use super::graph::grow;
use super::{Error, Fork, Tree};

/// A tree that is held in memory, to look through or to draw. See [`Tree::unfold`].
#[derive(Clone, Debug)]
pub struct ExplicitTree<S, W: Weight = u64, C = (), L = ()> {
    nodes: Vec<Node<S, W, C, L>>,
}

/// A node of an [`ExplicitTree`].
#[derive(Clone, Debug)]
pub struct Node<S, W: Weight = u64, C = (), L = ()> {
    state: S,
    kind: NodeKind,
    depth: usize,
    probability: W::Number,
    branch: Option<Branch<W, C, L>>,
    children: Range<usize>,
}

/// What happens at a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// Chance decides, perhaps after a choice that is forced or made by the policy.
    Chance,
    /// This player has several open choices.
    Choice(usize),
    /// The process ends.
    End,
    /// The tree is cut off.
    CutOff,
}

/// The way from a [`Node`] to one of its children.
#[derive(Clone, Debug)]
pub struct Branch<W: Weight = u64, C = (), L = ()> {
    parent: usize,
    pub(super) choice_index: usize,
    choice: Option<C>,
    label: L,
    probability: W::Number,
    rewards: Vec<W::Reward>,
}

type ExplicitTreeOf<P> = ExplicitTree<
    <P as Process>::State,
    <P as Process>::Weight,
    <P as Process>::Choice,
    <P as Process>::Label,
>;

impl<P: Process> Tree<'_, P> {
    /// Writes the tree out, with every open choice. Its size is often exponential in its depth.
    ///
    /// # Errors
    /// The process is faulty or endless, or the budget runs out. A tree that has too many nodes for
    /// the memory limit is refused before it is built.
    pub fn unfold(&self, budget: &Budget) -> Result<ExplicitTreeOf<P>, Error> {
        let meter = budget.start();
        let graph = self.merge((), |(), _| (), &meter)?;
        let mut sizes = vec![0_u64; graph.nodes.len()];
        for &index in &graph.leaves_first {
            let below = graph.targets_of(index).iter().map(|&target| sizes[target]);
            sizes[index] = below.fold(1, u64::saturating_add);
        }
        let node_bytes = size_of::<Node<P::State, P::Weight, P::Choice, P::Label>>();
        let mut memory = meter.reserve(sizes[0].saturating_mul(node_bytes as u64))?;
        meter.phase("unfolding the tree", Some(sizes[0]));
        let leaf = |state, depth, probability, branch| Node {
            state,
            kind: NodeKind::End,
            depth,
            probability,
            branch,
            children: 0..0,
        };
        let mut nodes = vec![leaf(self.process.start(), 0, One::one(), None)];
        let mut step = Step::new();
        let mut parent = 0;
        while let Some(Node { state, depth, probability, .. }) = nodes.get(parent) {
            meter.tick(1)?;
            let (kind, open) = match self.fork(&mut step, state, *depth, probability)? {
                Fork::End => (NodeKind::End, 0..0),
                Fork::CutOff => (NodeKind::CutOff, 0..0),
                Fork::Choices(open) => {
                    let chooser = step.chooser().filter(|_| open.len() > 1);
                    (chooser.map_or(NodeKind::Chance, NodeKind::Choice), open)
                }
            };
            let (depth, here, first) = (*depth, probability.clone(), nodes.len());
            for choice_index in open {
                let choice = step.choice_at(choice_index);
                for outcome in choice.outcomes() {
                    let branch = Branch {
                        parent,
                        choice_index,
                        choice: choice.name().cloned(),
                        label: outcome.label().clone(),
                        probability: outcome.probability(),
                        rewards: outcome.rewards().to_vec(),
                    };
                    let probability = here.times(&branch.probability);
                    let heap = self.process.heap_size(outcome.next()) + probability.heap_size();
                    grow(&mut memory, heap + size_of_val(outcome.rewards()) + 128)?;
                    nodes.push(leaf(outcome.next().clone(), depth + 1, probability, Some(branch)));
                }
            }
            (nodes[parent].kind, nodes[parent].children) = (kind, first..nodes.len());
            parent += 1;
        }
        Ok(ExplicitTree { nodes })
    }
}

impl<S, W: Weight, C, L> ExplicitTree<S, W, C, L> {
    /// The nodes level by level. The root has the index 0.
    pub fn nodes(&self) -> &[Node<S, W, C, L>] {
        &self.nodes
    }

    /// The probability that was cut off, or `None` if that depends on an open choice.
    pub fn cut_off(&self) -> Option<W::Number> {
        if self.nodes.iter().any(|node| matches!(node.kind, NodeKind::Choice(_))) {
            return None;
        }
        let cut = self.nodes.iter().filter(|node| node.kind == NodeKind::CutOff);
        Some(Number::total(cut.map(Node::probability)))
    }
}

impl<S, W: Weight, C, L> Node<S, W, C, L> {
    /// The state of the process.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// What happens here.
    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    /// The number of steps from the root.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The probability of getting here, if the players choose to.
    pub fn probability(&self) -> &W::Number {
        &self.probability
    }

    /// The way from the parent, or `None` at the root.
    pub fn branch(&self) -> Option<&Branch<W, C, L>> {
        self.branch.as_ref()
    }

    /// The indices of the children in [`ExplicitTree::nodes`].
    pub fn children(&self) -> Range<usize> {
        self.children.clone()
    }
}

impl<W: Weight, C, L> Branch<W, C, L> {
    /// The index of the node where it begins.
    pub fn parent(&self) -> usize {
        self.parent
    }

    /// The choice that it follows, or `None` where chance alone decides.
    pub fn choice(&self) -> Option<&C> {
        self.choice.as_ref()
    }

    /// The label of the outcome.
    pub fn label(&self) -> &L {
        &self.label
    }

    /// The probability of the outcome, given the parent and the choice.
    pub fn probability(&self) -> &W::Number {
        &self.probability
    }

    /// The reward of each player.
    pub fn rewards(&self) -> &[W::Reward] {
        &self.rewards
    }
}
