//! The buffer that a process writes one step into, and the views that read it.

use num_traits::Zero;
use spielbaum_prob::Rng;

use super::{Process, Weight};

/// The [`Step`] that the process `P` writes.
pub type StepOf<P> = Step<
    <P as Process>::State,
    <P as Process>::Weight,
    <P as Process>::Choice,
    <P as Process>::Label,
>;

/// One outcome of the process `P`, with its label, rewards and next state.
pub type OutcomeOf<'a, P> =
    OutcomeRef<'a, <P as Process>::State, <P as Process>::Weight, <P as Process>::Label>;

/// What can happen in one state.
///
/// A process writes it with [`turn`](Self::turn), [`choice`](Self::choice) and
/// [`outcome`](Self::outcome) or [`labelled`](Self::labelled). Code that runs a process calls
/// [`load`](Self::load) and reads the [`choices`](Self::choices). A step that is used again keeps
/// its memory, so a walk through many states does not allocate.
#[derive(Clone, Debug)]
pub struct Step<S, W: Weight = u64, C = (), L = ()> {
    players: usize,
    turn: usize,
    choices: Vec<Choice<W, C>>,
    outcomes: Vec<Outcome<S, W, L>>,
    rewards: Vec<W::Reward>,
    error: Option<StepError>,
}

#[derive(Clone, Debug)]
struct Choice<W, C> {
    /// `None` where chance alone decides.
    name: Option<C>,
    first: usize,
    total: W,
}

#[derive(Clone, Debug)]
struct Outcome<S, W, L> {
    next: S,
    weight: W,
    label: L,
}

/// What is wrong with a step that a process wrote.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// A probability is negative, infinite or not a number. It is given as text.
    #[error("{0} is not a probability")]
    Probability(String),
    /// The probabilities of one choice have this total, given as text.
    #[error("the probabilities sum to {0}, not to 1")]
    Total(String),
    /// The whole-number weights of one choice sum to more than `u64::MAX`.
    #[error("the weights sum to more than 64 bits hold; use BigRational probabilities")]
    Overflow,
    /// A choice has no outcome with a positive weight.
    #[error("no outcome has a positive weight")]
    NoOutcome,
    /// A reward is infinite or not a number. It is given as text.
    #[error("{0} is not a finite reward")]
    Reward(String),
    /// A turn or a reward went to a player who does not exist. See [`Process::players`].
    #[error("there is no player {player}: the process says it has {players}, counted from 0")]
    #[non_exhaustive]
    Player {
        /// The seat that was named.
        player: usize,
        /// The number of players.
        players: usize,
    },
    /// An outcome was written before the first choice of a state that has choices.
    #[error("an outcome stands before the first choice")]
    OutcomeBeforeChoice,
}

impl<S, W: Weight, C, L> Step<S, W, C, L> {
    /// An empty step.
    pub fn new() -> Self {
        let (choices, outcomes, rewards) = Default::default();
        Self { players: 1, turn: 0, choices, outcomes, rewards, error: None }
    }

    /// Says who makes the choice in this state. Without this call it is player 0.
    #[inline]
    pub fn turn(&mut self, player: usize) {
        self.turn = player;
    }

    /// Offers a choice. The outcomes written from here to the next choice belong to it.
    #[inline]
    pub fn choice(&mut self, choice: C) -> &mut Self {
        if self.choices.first().is_some_and(|first| first.name.is_none()) {
            self.fail(StepError::OutcomeBeforeChoice);
        }
        self.open(Some(choice));
        self
    }

    /// Adds an outcome with a label. One of weight zero is left out.
    #[inline]
    pub fn labelled(&mut self, label: L, weight: W, next: S) -> Rewards<'_, W> {
        if self.choices.is_empty() {
            self.open(None);
        }
        let first = self.rewards.len();
        let open = self.choices.len() - 1;
        if !weight.is_zero() {
            if let Err(error) = weight.add_to(&mut self.choices[open].total) {
                self.fail(error);
            }
            self.outcomes.push(Outcome { next, weight, label });
            for _ in 0..self.players {
                self.rewards.push(Zero::zero());
            }
        }
        Rewards { earned: &mut self.rewards[first..], error: &mut self.error }
    }

    #[inline]
    fn open(&mut self, name: Option<C>) {
        self.choices.push(Choice { name, first: self.outcomes.len(), total: W::zero() });
    }

    #[cold]
    fn fail(&mut self, error: StepError) {
        self.error.get_or_insert(error);
    }

    /// Forgets what was written, asks `process` about `state`, and checks the answer.
    ///
    /// # Errors
    /// The first fault in what the process wrote. The step is then empty.
    #[inline]
    pub fn load<P>(&mut self, process: &P, state: &S) -> Result<(), StepError>
    where
        P: Process<State = S, Weight = W, Choice = C, Label = L> + ?Sized,
    {
        self.clear();
        self.players = process.players();
        process.step(state, self);
        self.check().inspect_err(|_| self.clear())
    }

    #[inline]
    fn clear(&mut self) {
        self.turn = 0;
        self.choices.clear();
        self.outcomes.clear();
        self.rewards.clear();
    }

    #[inline]
    fn check(&mut self) -> Result<(), StepError> {
        if self.error.is_some() {
            self.error.take().map_or(Ok(()), Err)?;
        }
        if self.turn >= self.players {
            return Err(StepError::Player { player: self.turn, players: self.players });
        }
        self.choices.iter().try_for_each(|choice| match choice.total.is_zero() {
            true => Err(StepError::NoOutcome),
            false => choice.total.check_total(),
        })
    }

    /// Whether the process ends here.
    #[inline]
    pub fn is_end(&self) -> bool {
        self.choices.is_empty()
    }

    /// The player who chooses, or `None` at the end and where chance alone decides.
    #[inline]
    pub fn chooser(&self) -> Option<usize> {
        self.choices.first()?.name.as_ref().map(|_| self.turn)
    }

    /// The choices in the order written: none at the end, and a single one without a name where
    /// chance alone decides.
    #[inline]
    pub fn choices(&self) -> impl ExactSizeIterator<Item = ChoiceRef<'_, S, W, C, L>> {
        (0..self.choices.len()).map(|index| self.choice_at(index))
    }

    /// One of the [`choices`](Self::choices).
    ///
    /// # Panics
    /// If there are not that many.
    #[inline]
    pub fn choice_at(&self, index: usize) -> ChoiceRef<'_, S, W, C, L> {
        let choice = &self.choices[index];
        let end = self.choices.get(index + 1).map_or(self.outcomes.len(), |next| next.first);
        let start = choice.first;
        ChoiceRef {
            choice,
            outcomes: &self.outcomes[start..end],
            rewards: &self.rewards[start * self.players..end * self.players],
            players: self.players,
        }
    }
}

impl<S, W: Weight, C> Step<S, W, C> {
    /// Adds an outcome. One of weight zero is left out, and several may lead to one state.
    #[inline]
    pub fn outcome(&mut self, weight: W, next: S) -> Rewards<'_, W> {
        self.labelled((), weight, next)
    }
}

impl<S, W: Weight, C, L> Default for Step<S, W, C, L> {
    fn default() -> Self {
        Self::new()
    }
}

/// The rewards of the outcome that was just written. They are zero until they are set.
#[derive(Debug)]
pub struct Rewards<'a, W: Weight> {
    /// Empty if the outcome was left out.
    earned: &'a mut [W::Reward],
    error: &'a mut Option<StepError>,
}

impl<W: Weight> Rewards<'_, W> {
    /// Sets the reward of player 0, who is the only player of a solitaire.
    #[inline]
    pub fn reward(self, reward: W::Reward) -> Self {
        self.reward_to(0, reward)
    }

    /// Sets the reward of one player. A second call for that player replaces it.
    #[inline]
    pub fn reward_to(self, player: usize, reward: W::Reward) -> Self {
        let players = self.earned.len();
        if players > 0 {
            let set = match self.earned.get_mut(player) {
                Some(slot) => W::check_reward(&reward).map(|()| *slot = reward),
                None => Err(StepError::Player { player, players }),
            };
            if let Err(error) = set {
                self.error.get_or_insert(error);
            }
        }
        self
    }

    /// Sets the rewards of the players in the order of their seats, from player 0.
    #[inline]
    pub fn rewards(self, rewards: impl IntoIterator<Item = W::Reward>) -> Self {
        // One more than there are players is enough to report the fault.
        let seats = 0..=self.earned.len();
        seats.zip(rewards).fold(self, |all, (player, reward)| all.reward_to(player, reward))
    }
}

/// One choice of a [`Step`], with at least one outcome.
#[derive(Debug)]
pub struct ChoiceRef<'a, S, W: Weight, C, L> {
    choice: &'a Choice<W, C>,
    outcomes: &'a [Outcome<S, W, L>],
    rewards: &'a [W::Reward],
    players: usize,
}

impl<S, W: Weight, C, L> Clone for ChoiceRef<'_, S, W, C, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, W: Weight, C, L> Copy for ChoiceRef<'_, S, W, C, L> {}

impl<'a, S, W: Weight, C, L> ChoiceRef<'a, S, W, C, L> {
    /// What the player chooses, or `None` where chance alone decides.
    #[inline]
    pub fn name(self) -> Option<&'a C> {
        self.choice.name.as_ref()
    }

    /// The sum of the weights of the outcomes. It is positive.
    #[inline]
    pub fn total(self) -> &'a W {
        &self.choice.total
    }

    /// The outcomes in the order written. All have a positive weight.
    #[inline]
    pub fn outcomes(self) -> impl ExactSizeIterator<Item = OutcomeRef<'a, S, W, L>> {
        (0..self.outcomes.len()).map(move |index| self.outcome_at(index))
    }

    /// One of the [`outcomes`](Self::outcomes).
    ///
    /// # Panics
    /// If there are not that many.
    #[inline]
    pub fn outcome_at(self, index: usize) -> OutcomeRef<'a, S, W, L> {
        OutcomeRef {
            outcome: &self.outcomes[index],
            total: &self.choice.total,
            rewards: &self.rewards[index * self.players..][..self.players],
        }
    }

    /// Draws an outcome, in time linear in their number. The weights are rounded to `f64`.
    pub fn sample(self, rng: &mut Rng) -> OutcomeRef<'a, S, W, L> {
        let mut left = rng.unit() * self.total().to_float();
        let found = self.outcomes.iter().position(|outcome| {
            left -= outcome.weight.to_float();
            left < 0.0
        });
        self.outcome_at(found.unwrap_or(self.outcomes.len() - 1))
    }
}

/// One outcome of a choice.
#[derive(Debug)]
pub struct OutcomeRef<'a, S, W: Weight, L> {
    outcome: &'a Outcome<S, W, L>,
    total: &'a W,
    rewards: &'a [W::Reward],
}

impl<S, W: Weight, L> Clone for OutcomeRef<'_, S, W, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, W: Weight, L> Copy for OutcomeRef<'_, S, W, L> {}

impl<'a, S, W: Weight, L> OutcomeRef<'a, S, W, L> {
    /// The state that follows.
    #[inline]
    pub fn next(&self) -> &'a S {
        &self.outcome.next
    }

    /// The label.
    #[inline]
    pub fn label(&self) -> &'a L {
        &self.outcome.label
    }

    /// The weight as it was written.
    #[inline]
    pub fn weight(&self) -> &'a W {
        &self.outcome.weight
    }

    /// The weight over the total of its choice. For whole-number weights this costs a gcd.
    pub fn probability(&self) -> W::Number {
        self.outcome.weight.over(self.total)
    }

    /// The reward of each player.
    #[inline]
    pub fn rewards(&self) -> &'a [W::Reward] {
        self.rewards
    }
}
