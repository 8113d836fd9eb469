//! Processes with chance: the rules of a solitaire, a dice game or any other system that moves
//! from state to state at random.
//!
//! A [`Process`] writes into a [`Step`] what can happen in one state: who chooses there, if
//! anyone, and the outcomes of each choice, with their weights, labels and rewards. That one
//! description is what gets explored into a Markov chain, unfolded into a tree or
//! [simulated](crate::simulation).
//!
//! A closure is enough. Here a die is rolled until it shows a six, and each roll earns its pips:
//!
//! ```
//! use spielbaum_core::process::{self, Step};
//!
//! let until_six = process::from_fn(false, |&done, step: &mut Step<_>| {
//!     if !done {
//!         for pips in 1..=6 {
//!             step.outcome(1, pips == 6).reward(pips);
//!         }
//!     }
//! });
//!
//! let mut step = Step::new();
//! step.load(&until_six, &false)?;
//! assert_eq!(step.choice_at(0).total(), &6);
//! step.load(&until_six, &true)?;
//! assert!(step.is_end());
//! # Ok::<(), process::StepError>(())
//! ```
//!
//! [`Step::draw`] takes the outcomes from a distribution, such as that of several dice. See
//! [`Process`] for a game with several players, choices and labels.

mod choice;
mod error;
mod notation;
mod offer;
mod step;
mod turns;
mod weight;

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

#[doc(inline)]
pub use crate::__offer_of_process as offer;
pub use choice::{ChoiceRef, OutcomeRef, Rewards};
pub use error::StepError;
pub use notation::{Notation, choice_name, draw, parse_state};
pub use step::Step;
pub use turns::Turns;
pub use weight::Weight;

use crate::ability::{Encoding, Index, Never, Symmetry};

/// The rules of a process with chance.
///
/// Players are numbered by seat from 0. In this race they take turns to walk one square or to
/// gamble on three, and whoever reaches the tenth square first earns a point:
///
/// ```
/// use spielbaum_core::process::{Process, Step};
///
/// struct Race { players: usize }
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Track { squares: Vec<u8>, turn: usize }
///
/// #[derive(Clone, Debug, PartialEq)]
/// enum Pace { Walk, Gamble }
///
/// impl Process for Race {
///     type State = Track;
///     type Weight = u64;
///     type Choice = Pace;
///     type Label = u8; // the squares gained
///
///     fn start(&self) -> Track {
///         Track { squares: vec![0; self.players], turn: 0 }
///     }
///
///     fn players(&self) -> usize {
///         self.players
///     }
///
///     fn step(&self, track: &Track, step: &mut Step<Track, u64, Pace, u8>) {
///         if track.squares.iter().any(|&square| square >= 10) {
///             return;
///         }
///         step.turn(track.turn);
///         for (pace, odds) in [(Pace::Walk, &[(1, 1)][..]), (Pace::Gamble, &[(0, 2), (3, 1)])] {
///             step.choice(pace);
///             for &(gain, weight) in odds {
///                 let mut next = track.clone();
///                 next.squares[track.turn] += gain;
///                 next.turn = (track.turn + 1) % self.players;
///                 let won = next.squares[track.turn] >= 10;
///                 step.labelled(gain, weight, next).reward_to(track.turn, won.into());
///             }
///         }
///     }
///
///     fn heap_size(&self, track: &Track) -> usize {
///         track.squares.capacity()
///     }
/// }
///
/// let race = Race { players: 3 };
/// let mut step = Step::new();
/// step.load(&race, &Track { squares: vec![0, 0, 8], turn: 2 })?;
/// assert_eq!(step.chooser(), Some(2));
/// let lucky = step.choice_at(1).outcome_at(1);
/// assert_eq!(lucky.probability().to_string(), "1/3");
/// assert_eq!(lucky.rewards(), [0, 0, 1]);
/// # Ok::<(), spielbaum_core::process::StepError>(())
/// ```
///
/// # Abilities
///
/// The methods from [`tier_of`](Self::tier_of) on are optional knowledge, with which
/// `spielbaum-policy` solves a process that is too large to list. Like the
/// [abilities of a game](crate::ability) they never change a result, and the conformance suite tests
/// each against the plain rules. A reference to a process, which may be a `dyn Process`, keeps only
/// the tiers and the seats.
pub trait Process {
    /// All that the future depends on. Errors show it with [`Debug`](fmt::Debug).
    type State: Clone + Eq + Hash + fmt::Debug;

    /// How likely an outcome is: `u64`, `BigRational` or `f64`. See [`Weight`].
    type Weight: Weight;

    /// What a player can choose, or `()` if nobody ever chooses.
    type Choice: Clone + PartialEq + fmt::Debug;

    /// What an outcome is called in a chronicle, or `()`.
    type Label: Clone + fmt::Debug;

    /// The first state.
    fn start(&self) -> Self::State;

    /// Writes what can happen in `state` into the empty `step`. Writing nothing ends the process.
    ///
    /// The same state must always give the same step.
    fn step(&self, state: &Self::State, step: &mut StepOf<Self>);

    /// The number of players: at least 1, which is the default. Each has an account of rewards.
    fn players(&self) -> usize {
        1
    }

    /// The bytes that `state` holds on the heap, so that a memory limit can count them.
    fn heap_size(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }

    /// The *tier* of a state: a number that never falls, such as the sum of the tiles in 2048.
    ///
    /// Tiers are solved one at a time, from the highest down, and the smaller they are the faster.
    /// The default puts all states into one. An [`index`](Self::index) has tiers of its own, which
    /// take the place of these.
    #[inline]
    fn tier_of(&self, _state: &Self::State) -> u64 {
        0
    }

    /// The seat from whose side a state is seen, 0 or 1: usually that of the player whose turn it is.
    ///
    /// Values are stored for this seat. So only a process whose [`symmetry`](Self::symmetry) swaps
    /// the players, or whose [turn repeats](Turns) for both, needs to say it.
    #[inline]
    fn seat_of(&self, _state: &Self::State) -> usize {
        0
    }

    /// Which states lie inside a turn, and whether all turns are alike.
    #[inline]
    fn turns(&self) -> Option<&impl Turns<Self::State>>
    where
        Self: Sized,
    {
        None::<&Never>
    }

    /// Dense numbers for the states between turns, so that only their values are stored.
    ///
    /// What [`Index`] says of a move holds for a whole turn. Only its five required methods and its
    /// version are used. A tier with cycles is swept from its last slot to its first, so it settles
    /// sooner if play mostly leads to higher slots.
    #[inline]
    fn index(&self) -> Option<&impl Index<Self::State>>
    where
        Self: Sized,
    {
        None::<&Never>
    }

    /// Maps of the states between turns that leave the process as it is, so that one image of each
    /// is stored.
    ///
    /// An image has the same choices, in any order and by any name, and they lead to the images of
    /// the same states with the same weights and rewards. A map that changes the
    /// [seat](Self::seat_of) swaps the players: their choices, and their rewards.
    #[inline]
    fn symmetry(&self) -> Option<&impl Symmetry<Self::State>>
    where
        Self: Sized,
    {
        None::<&Never>
    }

    /// A name for the process and stable bytes for its states between turns. Storing a policy
    /// needs it.
    fn encoding(&self) -> Option<&impl Encoding<Self::State>>
    where
        Self: Sized,
    {
        None::<&Never>
    }

    /// How players write choices and states.
    fn notation(&self) -> Option<&impl Notation<Self::State, Self::Choice, Self::Label>>
    where
        Self: Sized,
    {
        None::<&Never>
    }
}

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

impl<S, W: Weight, C, L> Step<S, W, C, L> {
    /// Forgets what was written, asks `process` about `state`, and checks the answer.
    ///
    /// # Errors
    /// The first fault in what the process wrote. The step is then empty.
    #[inline(always)]
    pub fn load<P>(&mut self, process: &P, state: &S) -> Result<(), StepError>
    where
        P: Process<State = S, Weight = W, Choice = C, Label = L> + ?Sized,
    {
        /// Only the types of a process are known to have equality.
        #[inline(always)]
        fn load<P: Process + ?Sized>(
            step: &mut StepOf<P>,
            process: &P,
            state: &P::State,
        ) -> Result<(), StepError> {
            step.begin(process.players());
            process.step(state, step);
            step.finish()
        }
        load(self, process, state)
    }
}

impl<P: Process + ?Sized> Process for &P {
    type State = P::State;
    type Weight = P::Weight;
    type Choice = P::Choice;
    type Label = P::Label;

    fn start(&self) -> Self::State {
        (**self).start()
    }

    #[inline]
    fn step(&self, state: &Self::State, step: &mut StepOf<Self>) {
        (**self).step(state, step);
    }

    fn players(&self) -> usize {
        (**self).players()
    }

    fn heap_size(&self, state: &Self::State) -> usize {
        (**self).heap_size(state)
    }

    #[inline]
    fn tier_of(&self, state: &Self::State) -> u64 {
        (**self).tier_of(state)
    }

    #[inline]
    fn seat_of(&self, state: &Self::State) -> usize {
        (**self).seat_of(state)
    }
}

/// Makes a process from its first state and a closure that does the work of [`Process::step`].
///
/// The type of the closure's second argument settles the rest: `&mut Step<_>` has whole-number
/// weights and no choices, and `&mut Step<_, f64, Move>` has float probabilities and choices.
pub fn from_fn<S, W, C, L, F>(start: S, step: F) -> FromFn<S, W, C, L, F>
where
    W: Weight,
    F: Fn(&S, &mut Step<S, W, C, L>),
{
    FromFn { start, step, players: 1, heap_size: |_| 0, tier_of: |_| 0, types: PhantomData }
}

/// The process that [`from_fn`] makes.
#[derive(Clone)]
pub struct FromFn<S, W, C, L, F> {
    start: S,
    step: F,
    players: usize,
    heap_size: fn(&S) -> usize,
    tier_of: fn(&S) -> u64,
    types: PhantomData<fn(W, C, L)>,
}

impl<S, W, C, L, F> FromFn<S, W, C, L, F> {
    /// Sets [`Process::players`].
    #[must_use]
    pub fn with_players(self, players: usize) -> Self {
        Self { players, ..self }
    }

    /// Sets [`Process::heap_size`].
    #[must_use]
    pub fn with_heap_size(self, heap_size: fn(&S) -> usize) -> Self {
        Self { heap_size, ..self }
    }

    /// Sets [`Process::tier_of`].
    #[must_use]
    pub fn with_tiers(self, tier_of: fn(&S) -> u64) -> Self {
        Self { tier_of, ..self }
    }
}

impl<S: fmt::Debug, W, C, L, F> fmt::Debug for FromFn<S, W, C, L, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn")
            .field("start", &self.start)
            .field("players", &self.players)
            .finish_non_exhaustive()
    }
}

impl<S, W, C, L, F> Process for FromFn<S, W, C, L, F>
where
    S: Clone + Eq + Hash + fmt::Debug,
    W: Weight,
    C: Clone + PartialEq + fmt::Debug,
    L: Clone + fmt::Debug,
    F: Fn(&S, &mut Step<S, W, C, L>),
{
    type State = S;
    type Weight = W;
    type Choice = C;
    type Label = L;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn step(&self, state: &S, step: &mut Step<S, W, C, L>) {
        (self.step)(state, step);
    }

    fn players(&self) -> usize {
        self.players
    }

    fn heap_size(&self, state: &S) -> usize {
        (self.heap_size)(state)
    }

    #[inline]
    fn tier_of(&self, state: &S) -> u64 {
        (self.tier_of)(state)
    }
}
