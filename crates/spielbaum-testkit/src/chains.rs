//! Proptest strategies for Markov chains, decision processes and games with dice.

use std::fmt;
use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use spielbaum_core::process::{Process, StepOf};

/// A process that is given as a table. States and choices are numbers from 0, and it starts in 0.
///
/// It comes from [`chains`], [`decision_processes`] or [`dice_games`]. Ends, loops, cycles, states
/// that are never reached and parallel transitions are all common, and some weights are a million
/// times the others. A failing case shrinks towards fewer states, choices and transitions, equal
/// weights and no rewards.
///
/// Its `Debug` form has a line for each state, with the transitions of each choice in brackets:
/// `0: [to 1 weight 2 earns -3, to 0 weight 1]`.
#[derive(Clone, PartialEq, Eq)]
pub struct TableProcess {
    players: usize,
    has_choices: bool,
    /// Who chooses in each state, and the transitions of each choice.
    states: Vec<(usize, Vec<Vec<Transition>>)>,
}

/// One outcome of a choice in a [`TableProcess`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// The state that follows.
    pub next: usize,
    /// A positive weight, relative to the others of its choice.
    pub weight: u64,
    /// What player 0 earns.
    pub reward: i64,
}

impl TableProcess {
    /// The number of states, reached or not.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// Who chooses in a state.
    ///
    /// # Panics
    /// If there is no such state.
    pub fn turn(&self, state: usize) -> usize {
        self.states[state].0
    }

    /// The transitions of each choice in a state. An end has no choice, and a chain at most one.
    ///
    /// # Panics
    /// If there is no such state.
    pub fn choices(&self, state: usize) -> &[Vec<Transition>] {
        &self.states[state].1
    }
}

impl fmt::Debug for TableProcess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let transition = |&Transition { next, weight, reward }: &Transition| match reward {
            0 => format!("to {next} weight {weight}"),
            _ => format!("to {next} weight {weight} earns {reward}"),
        };
        let choice = |transitions: &Vec<_>| {
            format!("[{}]", transitions.iter().map(transition).collect::<Vec<_>>().join(", "))
        };
        let mut table = f.debug_map();
        for (state, (turn, choices)) in self.states.iter().enumerate() {
            let row = choices.iter().map(choice).collect::<Vec<_>>().join(" or ");
            match (choices.is_empty(), self.players) {
                (true, _) => table.entry(&state, &format_args!("end")),
                (false, 1) => table.entry(&state, &format_args!("{row}")),
                (false, _) => table.entry(&state, &format_args!("player {turn} takes {row}")),
            };
        }
        table.finish()
    }
}

impl Process for TableProcess {
    type State = usize;
    type Weight = u64;
    type Choice = usize;
    type Label = ();

    fn start(&self) -> usize {
        0
    }

    fn players(&self) -> usize {
        self.players
    }

    fn step(&self, &state: &usize, step: &mut StepOf<Self>) {
        step.turn(self.turn(state));
        for (choice, transitions) in self.choices(state).iter().enumerate() {
            if self.has_choices {
                step.choice(choice);
            }
            for transition in transitions {
                step.outcome(transition.weight, transition.next).reward(transition.reward);
            }
        }
    }
}

/// Markov chains of 1 to `max_states` states. Half of the rewards are 0, and the others are from
/// `rewards`.
///
/// ```
/// use proptest::prelude::*;
/// use spielbaum_testkit::chains;
///
/// proptest!(|(chain in chains(8, 0..=3))| {
///     prop_assert!(chain.choices(0).len() <= 1);
/// });
/// ```
///
/// # Panics
/// If `max_states` is zero or `rewards` is empty.
pub fn chains(
    max_states: usize,
    rewards: RangeInclusive<i64>,
) -> impl Strategy<Value = TableProcess> {
    tables(max_states, None, 1, rewards)
}

/// Like [`chains`], with up to `max_choices` choices in a state.
///
/// # Panics
/// If a maximum is zero or `rewards` is empty.
pub fn decision_processes(
    max_states: usize,
    max_choices: usize,
    rewards: RangeInclusive<i64>,
) -> impl Strategy<Value = TableProcess> {
    tables(max_states, Some(max_choices), 1, rewards)
}

/// Like [`decision_processes`], with two players who each choose in some of the states. Only
/// player 0 earns, so a reward is that player's lead.
///
/// # Panics
/// If a maximum is zero or `rewards` is empty.
pub fn dice_games(
    max_states: usize,
    max_choices: usize,
    rewards: RangeInclusive<i64>,
) -> impl Strategy<Value = TableProcess> {
    tables(max_states, Some(max_choices), 2, rewards)
}

fn tables(
    max_states: usize,
    max_choices: Option<usize>,
    players: usize,
    rewards: RangeInclusive<i64>,
) -> impl Strategy<Value = TableProcess> {
    let (has_choices, max_choices) = (max_choices.is_some(), max_choices.unwrap_or(1));
    assert!(max_states > 0 && max_choices > 0, "a process needs room for a state and a choice");
    assert!(!rewards.is_empty(), "there is no reward in {rewards:?}");
    let weight = prop_oneof![9 => 1..=6_u64, 1 => 1..=1_u64 << 20];
    let transition = (any::<Index>(), weight, prop_oneof![Just(0), rewards]);
    let choices = vec(vec(transition, 1..=3), 1..=max_choices);
    let state = (0..players, proptest::option::weighted(0.8, choices));
    // A target is a share of the list, so it stays valid when shrinking takes states away.
    vec(state, 1..=max_states).prop_map(move |states| {
        let count = states.len();
        let transition = |(next, weight, reward): (Index, _, _)| Transition {
            next: next.index(count),
            weight,
            reward,
        };
        let choice = |transitions: Vec<_>| transitions.into_iter().map(transition).collect();
        let state = |(turn, choices): (_, Option<Vec<_>>)| {
            (turn, choices.into_iter().flatten().map(choice).collect())
        };
        TableProcess { players, has_choices, states: states.into_iter().map(state).collect() }
    })
}

#[cfg(test)]
mod tests {
    use super::{TableProcess, Transition};

    #[test]
    fn a_failing_case_is_short_to_read() {
        let to = |next, reward| Transition { next, weight: 2, reward };
        let states = vec![(1, vec![vec![to(1, -3), to(0, 0)], vec![to(1, 0)]]), (0, vec![])];
        assert_eq!(
            format!("{:?}", TableProcess { players: 2, has_choices: true, states }),
            "{0: player 1 takes [to 1 weight 2 earns -3, to 0 weight 2] or [to 1 weight 2], 1: end}"
        );
    }
}
