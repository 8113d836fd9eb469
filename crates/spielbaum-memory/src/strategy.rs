//! Ways to play with perfect recall: what each costs, and which is best.

use std::collections::BTreeMap;
use std::fmt;

use spielbaum_core::Budget;
use spielbaum_core::process::{Process, StepOf};
use spielbaum_markov::{Chain, Cutoff, Exact, Float, Mdp};
use spielbaum_prob::{BigRational, Dist, Number, Truncated};

use crate::{Error, Memory, State, limits};

/// Which cards to turn when no pair is known.
///
/// If the first card shows the picture of a known one, that is always the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Turn {
    /// Two unseen cards.
    UnseenThenUnseen,
    /// An unseen card, and then a known one.
    UnseenThenKnown,
    /// A known card, and then an unseen one.
    KnownThenUnseen,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::UnseenThenUnseen => "unseen, then unseen",
            Self::UnseenThenKnown => "unseen, then known",
            Self::KnownThenUnseen => "known, then unseen",
        })
    }
}

/// A habit of a player who forgets nothing, and who takes a known pair at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Strategy {
    /// Turns unseen cards. [`Memory::best_policy`] shows that nothing is better.
    #[default]
    Optimal,
    /// The common mistake: turns a known card first, and hunts for its partner.
    KnownFirst,
    /// Follows a new card with a known one. It is sound against an opponent, and wasteful alone.
    KnownSecond,
}

impl Strategy {
    /// The turn that it makes whenever a card is known.
    pub fn turn(self) -> Turn {
        match self {
            Self::Optimal => Turn::UnseenThenUnseen,
            Self::KnownFirst => Turn::KnownThenUnseen,
            Self::KnownSecond => Turn::UnseenThenKnown,
        }
    }
}

/// Memory as a decision process: the player chooses each [`Turn`], and earns 1 for a miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decisions(Memory);

impl Process for Decisions {
    type State = State;
    type Weight = u64;
    type Choice = Turn;
    type Label = ();

    fn start(&self) -> State {
        self.0.start()
    }

    fn step(&self, &state: &State, step: &mut StepOf<Self>) {
        if state.unseen == 0 {
            return;
        }
        step.choice(Turn::UnseenThenUnseen);
        for (case, weight, next) in state.unseen_cards() {
            step.outcome(weight, next).reward(case.is_miss().into());
        }
        if state.known == 0 {
            return;
        }
        let (known, new) = (u64::from(state.known), u64::from(state.unseen - state.known));
        let (taken, learnt) = (state.after(-1, 1), state.after(1, 1));
        step.choice(Turn::UnseenThenKnown);
        step.outcome(known, taken);
        step.outcome(new, learnt).reward(1);
        step.choice(Turn::KnownThenUnseen);
        step.outcome(1, taken);
        // The partner of another known card: a miss, and that pair is taken next.
        step.outcome(known - 1, taken).reward(1);
        step.outcome(new, learnt).reward(1);
    }
}

/// The best turns in every state of a game. See [`Memory::best_policy`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    mean: BigRational,
    turns: BTreeMap<State, Vec<Turn>>,
}

impl Policy {
    /// The least mean number of misses that any way of playing has.
    pub fn mean(&self) -> &BigRational {
        &self.mean
    }

    /// All turns that are best in `state`. There are none at the end, or in a state that the game
    /// cannot reach.
    pub fn best_turns(&self, state: State) -> &[Turn] {
        self.turns.get(&state).map_or(&[], Vec::as_slice)
    }

    /// Every state that can come before the end, with its best turns.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (State, &[Turn])> {
        self.turns.iter().map(|(&state, turns)| (state, turns.as_slice()))
    }
}

impl Memory {
    /// The game with its choices left open.
    pub fn decisions(self) -> Decisions {
        Decisions(self)
    }

    /// The exact distribution of the misses, from the Markov chain of the rules.
    ///
    /// The cost grows with the fourth power of the pairs. For the optimal strategy,
    /// [`formula::misses`](crate::formula::misses) is much faster.
    ///
    /// # Errors
    /// There are more than 2,000 pairs, or the budget runs out.
    pub fn misses(self, strategy: Strategy, budget: &Budget) -> Result<Dist<u32>, Error> {
        let (chain, budget) = self.chain(strategy, budget)?;
        whole(chain.reward().distribution(Cutoff::default(), Exact, &budget)?)
    }

    /// [`misses`](Self::misses) in floats. The cost grows with the cube of the pairs.
    ///
    /// # Errors
    /// There are more than 2,000 pairs, or the budget runs out.
    pub fn float_misses(
        self,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Dist<u32, f64>, Error> {
        let (chain, budget) = self.chain(strategy, budget)?;
        whole(chain.reward().distribution(Cutoff::default(), Float, &budget)?)
    }

    /// The exact mean of the misses, from the Markov chain of the rules.
    ///
    /// # Errors
    /// There are more than 2,000 pairs, or the budget runs out.
    pub fn mean_misses(self, strategy: Strategy, budget: &Budget) -> Result<BigRational, Error> {
        let (chain, budget) = self.chain(strategy, budget)?;
        Ok(chain.reward().mean(Exact, &budget)?.finite().expect("every step shows a new card"))
    }

    /// Solves the [`decisions`](Self::decisions) for the fewest misses, exactly.
    ///
    /// # Errors
    /// There are more than 500 pairs, or the budget runs out.
    pub fn best_policy(self, budget: &Budget) -> Result<Policy, Error> {
        limits::check(self.pairs(), limits::DECISIONS, "finding the best strategy")?;
        let meter = budget.start();
        let process = Mdp::explore(&self.decisions(), budget)?;
        let solution = process.minimize().reward().solve(Exact, &meter.remaining())?;
        let mean = solution.value(process.start())?.finite().expect("every step shows a new card");
        let mut turns = BTreeMap::new();
        for &state in process.states().iter().filter(|&&state| state != State::END) {
            turns.insert(state, solution.ties(&state)?.into_iter().copied().collect());
        }
        Ok(Policy { mean, turns })
    }

    /// The chain, and the budget that is left.
    fn chain(self, strategy: Strategy, budget: &Budget) -> Result<(Chain<State>, Budget), Error> {
        limits::check(self.pairs(), limits::DISTRIBUTION, "the chain")?;
        let meter = budget.start();
        let habit =
            |state: &State| if state.known == 0 { Turn::UnseenThenUnseen } else { strategy.turn() };
        let chain = match strategy {
            Strategy::Optimal => Chain::explore(&self, budget)?,
            _ => Chain::explore_with(&self.decisions(), habit, budget)?,
        };
        Ok((chain, meter.remaining()))
    }
}

fn whole<P: Number>(misses: Truncated<i64, P>) -> Result<Dist<u32, P>, Error> {
    Ok(misses.into_dist()?.map(|&misses| misses as u32))
}
