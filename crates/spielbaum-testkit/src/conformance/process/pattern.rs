//! Testing that every turn is the pattern's.

use foldhash::HashMap;
use spielbaum_core::process::{Process, StepOf, Turns};

use super::step_of;
use crate::conformance::finding::Check;

/// The most states of a pattern's turn that are explored.
const MAX_STATES: usize = 1 << 20;

/// The turn of [`Turns::pattern`].
pub(super) struct Pattern<P: Process> {
    first: P::State,
    /// The step of each state before the ends.
    steps: HashMap<P::State, StepOf<P>>,
}

impl<P: Process> Pattern<P> {
    pub(super) fn explore(
        process: &P,
        turns: &impl Turns<P::State>,
        first: P::State,
    ) -> Result<Self, String> {
        let (mut steps, mut open) = (HashMap::default(), vec![first.clone()]);
        while let Some(state) = open.pop() {
            if steps.contains_key(&state) {
                continue;
            }
            require!(steps.len() < MAX_STATES, "the pattern's turn has over a million states");
            let step = step_of(process, &state)?;
            let has_ended = step.successors().all(|next| *next == state);
            if !has_ended && !step.successors().any(|next| turns.is_between(next)) {
                open.extend(step.successors().cloned());
                steps.insert(state, step);
            }
        }
        require!(turns.is_between(&first), "the pattern {first:?} is not between turns");
        require!(
            steps.contains_key(&first),
            "one step can leave the turn of the pattern {first:?}"
        );
        Ok(Self { first, steps })
    }

    /// Tests `state`, which has this `step` and belongs to the turn that begins at `first`.
    pub(super) fn check(
        &self,
        process: &P,
        turns: &impl Turns<P::State>,
        [first, state]: [&P::State; 2],
        step: &StepOf<P>,
    ) -> Check {
        if step.successors().all(|next| next == state) && first == state {
            return Ok(());
        }
        let begins = turns.carry(&self.first, state);
        require!(
            begins.as_ref() == Some(first),
            "its turn begins at {first:?}, but `carry` takes the pattern to {begins:?}"
        );
        let twin =
            if first == state { Some(self.first.clone()) } else { turns.carry(state, &self.first) };
        let Some((twin, model)) = twin.and_then(|twin| self.steps.get_key_value(&twin)) else {
            return Ok(());
        };
        let is_own = |step: &StepOf<P>, first| step.chooser() == Some(process.seat_of(first));
        require!(
            step.choices().len() < 2 || is_own(step, first) == is_own(model, &self.first),
            "the other player chooses in the pattern's {twin:?}"
        );
        let is_swapped = process.seat_of(first) != process.seat_of(&self.first);
        let mut choices = step.choices();
        let mut lacks = HashMap::default();
        for (place, wanted) in model.choices().enumerate() {
            if wanted.outcomes().any(|o| self.lacks(turns, o.next(), first, &mut lacks)) {
                continue;
            }
            let Some(choice) = choices.next() else {
                return Err(format!(
                    "it lacks choice {place} of the pattern's {twin:?}, and `carry` does not"
                ));
            };
            let is_alike = choice.outcomes().len() == wanted.outcomes().len()
                && choice.outcomes().zip(wanted.outcomes()).all(|(ours, theirs)| {
                    let mut rewards = theirs.rewards().to_vec();
                    rewards.rotate_left(usize::from(is_swapped));
                    turns.carry(theirs.next(), first).as_ref() == Some(ours.next())
                        && !turns.is_between(ours.next())
                        && turns.carry(ours.next(), &self.first).as_ref() == Some(theirs.next())
                        && ours.weight() == theirs.weight()
                        && ours.rewards() == rewards
                });
            require!(
                is_alike,
                "its choice {:?} is not choice {place} of the pattern's {twin:?}",
                choice.name()
            );
        }
        require!(
            choices.next().is_none(),
            "it has a choice that is not carried over from the pattern's {twin:?}"
        );
        Ok(())
    }

    /// Whether the turn of `first` lacks this state of the pattern: an end that is not carried over,
    /// or a state with no choice that avoids those.
    fn lacks<'s>(
        &'s self,
        turns: &impl Turns<P::State>,
        state: &'s P::State,
        first: &P::State,
        known: &mut HashMap<&'s P::State, bool>,
    ) -> bool {
        let Some(step) = self.steps.get(state) else { return turns.carry(state, first).is_none() };
        if let Some(&lacks) = known.get(state) {
            return lacks;
        }
        // This entry ends a cycle, which another test reports.
        known.insert(state, false);
        let lacks = step
            .choices()
            .all(|choice| choice.outcomes().any(|o| self.lacks(turns, o.next(), first, known)));
        known.insert(state, lacks);
        lacks
    }
}
