//! The best choices in a game with chance.

use num_traits::{One, Zero};
use spielbaum_core::Budget;
use spielbaum_core::process::{OutcomeOf, Process, Step, Weight};
use spielbaum_prob::{BigRational, Number};

use super::graph::grow;
use super::{Error, Fork, NumberOf, Tree};

/// What the start of a tree is worth under best play. See [`Tree::expectiminimax`].
///
/// Every value is the expected lead of player 0: their rewards less those of all others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evaluation<C, N = BigRational> {
    value: N,
    cut_off: N,
    choices: Vec<(C, N)>,
}

impl<C, N: Number> Evaluation<C, N> {
    /// The value of the start. It is the true one if the tree has no cut-off.
    pub fn value(&self) -> &N {
        &self.value
    }

    /// The probability that best play runs into a cut-off.
    pub fn cut_off(&self) -> &N {
        &self.cut_off
    }

    /// The first of the best choices at the start, or `None` if nobody chooses there.
    pub fn best(&self) -> Option<&C> {
        self.choices.iter().find(|(_, value)| *value == self.value).map(|(choice, _)| choice)
    }

    /// Each open choice at the start with its value.
    pub fn choices(&self) -> impl ExactSizeIterator<Item = (&C, &N)> {
        self.choices.iter().map(|(choice, value)| (choice, value))
    }
}

impl<P: Process> Tree<'_, P> {
    /// Finds the best play: player 0 maximises their expected lead, and all others minimise it. In a
    /// solitaire the lead is just the reward.
    ///
    /// Nothing more is earned past a cut-off. A policy takes the choices that it makes out of the
    /// search, which gives the best reply to it. Equal subtrees are evaluated once.
    ///
    /// # Errors
    /// The process is faulty or endless, or the budget runs out.
    pub fn expectiminimax(
        &self,
        budget: &Budget,
    ) -> Result<Evaluation<P::Choice, NumberOf<P>>, Error> {
        self.expectiminimax_with(|_| Zero::zero(), budget)
    }

    /// [`expectiminimax`](Self::expectiminimax), where `guess` gives the lead that is still to come
    /// in a state that is cut off.
    ///
    /// # Errors
    /// The process is faulty or endless, or the budget runs out.
    pub fn expectiminimax_with(
        &self,
        mut guess: impl FnMut(&P::State) -> NumberOf<P>,
        budget: &Budget,
    ) -> Result<Evaluation<P::Choice, NumberOf<P>>, Error> {
        let meter = budget.start();
        let mut graph = self.merge((), |(), _| (), &meter)?;
        meter.phase("evaluating the tree", None);
        grow(&mut graph.memory, 2 * graph.nodes.len() * size_of::<NumberOf<P>>())?;
        let mut values = vec![NumberOf::<P>::zero(); graph.nodes.len()];
        let mut cut_offs = values.clone();
        let (mut step, mut choices) = (Step::new(), Vec::new());
        for &index in &graph.leaves_first {
            meter.tick(0)?;
            let node = &graph.nodes[index];
            let open = match &node.fork {
                Fork::End => continue,
                Fork::CutOff => {
                    (values[index], cut_offs[index]) = (guess(&node.state), One::one());
                    continue;
                }
                Fork::Choices(open) => open.clone(),
            };
            self.load(&mut step, &node.state)?;
            let mut targets = graph.targets_of(index);
            for choice in open.clone() {
                let (first, choice) = (choice == open.start, step.choice_at(choice));
                let ours;
                (ours, targets) = targets.split_at(choice.outcomes().len());
                let odds: Vec<_> = choice.outcomes().map(|outcome| outcome.probability()).collect();
                let leads: Vec<_> = (choice.outcomes().zip(ours))
                    .map(|(outcome, &target)| lead::<P>(&outcome).plus(&values[target]))
                    .collect();
                let value = Number::dot(odds.iter().zip(&leads));
                if index == 0 {
                    choices.extend(choice.name().map(|name| (name.clone(), value.clone())));
                }
                let maximises = step.chooser() == Some(0);
                if first || if maximises { value > values[index] } else { value < values[index] } {
                    values[index] = value;
                    cut_offs[index] =
                        Number::dot(odds.iter().zip(ours.iter().map(|&target| &cut_offs[target])));
                }
            }
            grow(&mut graph.memory, values[index].heap_size() + cut_offs[index].heap_size())?;
        }
        Ok(Evaluation { value: values.swap_remove(0), cut_off: cut_offs.swap_remove(0), choices })
    }
}

fn lead<P: Process>(outcome: &OutcomeOf<'_, P>) -> NumberOf<P> {
    let rewards = outcome.rewards().iter().map(P::Weight::reward_as_number);
    rewards.reduce(|lead, other| lead.plus(&-other)).unwrap_or_else(Zero::zero)
}
