//! Two players with perfect recall, after Zwick and Paterson (1993).
//!
//! A pair earns another turn, and each player wants the greatest expected lead in pairs. Since a new
//! card also informs the opponent, it can be best to turn only one, or none.
//!
//! ```
//! use spielbaum_core::Budget;
//! use spielbaum_memory::Memory;
//! use spielbaum_memory::duel::{Duel, Move};
//!
//! let solution = Duel::new(Memory::new(8)?).solve(&Budget::new())?;
//! assert_eq!(solution.lead().to_string(), "-2512/75075"); // better to go second
//! assert_eq!(solution.at(8, 2).unwrap().best(), Move::One);
//! # Ok::<(), spielbaum_memory::Error>(())
//! ```

use std::fmt;

use spielbaum_core::Budget;
use spielbaum_core::process::{self, Process, StepOf};
use spielbaum_markov::{Chain, Cutoff, Exact, Mdp};
use spielbaum_prob::{BigRational, Dist, Number};

use crate::{Case, Error, Memory, State, limits};

/// The game for two. As a [`Process`] it rewards each pair with 1, and player 0 starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Duel(Memory);

/// How many unseen cards a turn shows. With the feature `serde`, and in `Display`, it is that number.
///
/// If the first is the partner of a known card, the player takes that pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(into = "u8"))]
pub enum Move {
    /// Two known cards. If the other player passes too, the game ends as it stands.
    Pass,
    /// An unseen card, and then a known one.
    One,
    /// Two unseen cards.
    Two,
}

impl From<Move> for u8 {
    fn from(turn: Move) -> Self {
        turn as u8
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

/// A state of a [`Duel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    cards: State,
    mover: u8,
    passes: u8,
}

impl Position {
    fn new(pairs: u32, known: u32) -> Self {
        Self { cards: State { known, unseen: 2 * pairs - known }, mover: 0, passes: 0 }
    }

    /// The pairs on the table.
    pub fn pairs(self) -> u32 {
        (self.cards.known + self.cards.unseen) / 2
    }

    /// The cards that both players know. No two of them are a pair.
    pub fn known(self) -> u32 {
        self.cards.known
    }

    /// The player to move: 0 or 1.
    pub fn mover(self) -> usize {
        self.mover.into()
    }

    /// How many of the last moves in a row were passes.
    pub fn passes(self) -> u8 {
        self.passes
    }

    fn write_moves(self, step: &mut StepOf<Duel>) {
        let Self { cards, mover, passes } = self;
        if cards.unseen == 0 || passes == 2 {
            return;
        }
        // Whoever takes a pair is the next to move.
        let outcome = |step: &mut StepOf<Duel>, weight, cards, missed: bool| {
            let next = Self { cards, mover: mover ^ u8::from(missed), passes: 0 };
            let taken = self.pairs() - next.pairs();
            step.outcome(weight, next).reward_to(next.mover(), taken.into());
        };
        step.turn(self.mover());
        step.choice(Move::Two);
        for (case, weight, next) in cards.unseen_cards() {
            outcome(step, weight, next, Case::is_miss(case));
        }
        if cards.known >= 1 {
            step.choice(Move::One);
            outcome(step, cards.known.into(), cards.after(-1, 1), false);
            outcome(step, (cards.unseen - cards.known).into(), cards.after(1, 1), true);
        }
        if cards.known >= 2 {
            step.choice(Move::Pass)
                .outcome(1, Self { cards, mover: 1 - mover, passes: passes + 1 });
        }
    }
}

impl Process for Duel {
    type State = Position;
    type Weight = u64;
    type Choice = Move;
    type Label = ();

    fn start(&self) -> Position {
        Position::new(self.0.pairs(), 0)
    }

    fn players(&self) -> usize {
        2
    }

    fn step(&self, position: &Position, step: &mut StepOf<Self>) {
        position.write_moves(step);
    }
}

impl Duel {
    /// The game for two with the cards of `game`.
    pub fn new(game: Memory) -> Self {
        Self(game)
    }

    /// Finds the exact lead and the best moves of every position with at most these pairs.
    ///
    /// # Errors
    /// There are more than 500 pairs, or the budget runs out.
    pub fn solve(self, budget: &Budget) -> Result<Solution, Error> {
        let pairs = self.0.pairs();
        limits::check(pairs, limits::DECISIONS, "the game for two")?;
        let meter = budget.start();
        // A game never comes to some positions, such as a full table with one known card. So the
        // process gets a first step that leads to all that have a full table.
        let before_start = Position { passes: u8::MAX, ..self.start() };
        let all = process::from_fn(before_start, |&position, step: &mut StepOf<Self>| {
            if position == before_start {
                (0..=pairs).for_each(|known| _ = step.outcome(1, Position::new(pairs, known)));
            } else {
                position.write_moves(step);
            }
        });
        let game = Mdp::explore(&all.with_players(2), budget)?;
        let solved = game.duel(0)?.reward().solve(Exact, &meter.remaining())?;

        let count = u64::from(pairs) * u64::from(pairs + 3) / 2;
        meter.phase("reducing the leads", Some(count));
        let (mut outlooks, mut memory) = (Vec::new(), meter.reserve(0)?);
        for position in (1..=pairs).flat_map(|n| (0..=n).map(move |k| Position::new(n, k))) {
            meter.tick(1)?;
            let lead = solved.value(&position)?.finite().expect("two passes end the game");
            let mut ties: Vec<Move> = solved.ties(&position)?.into_iter().copied().collect();
            if position.known() == position.pairs() {
                // The first card finds its partner, so no second unseen one is ever turned.
                ties.sort_unstable();
            }
            memory.resize(memory.bytes() + (2 * size_of::<Outlook>() + lead.heap_size()) as u64)?;
            outlooks.push(Outlook { lead, ties });
        }
        Ok(Solution { duel: self, outlooks })
    }
}

/// The leads and best moves of a [`Duel`]. See [`Duel::solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    duel: Duel,
    /// By pairs from 1, and then by known cards from 0.
    outlooks: Vec<Outlook>,
}

impl Solution {
    /// The expected lead of the starter, in pairs.
    pub fn lead(&self) -> &BigRational {
        &self.outlook(self.duel.start()).lead
    }

    /// The outlook of the player to move, with so many pairs left and so many cards known.
    ///
    /// It is `None` without pairs, with more pairs than the game has, or with more known cards than
    /// pairs.
    pub fn at(&self, pairs: u32, known: u32) -> Option<&Outlook> {
        let exists = (1..=self.duel.0.pairs()).contains(&pairs) && known <= pairs;
        exists.then(|| self.outlook(Position::new(pairs, known)))
    }

    /// The distribution of the starter's lead at the end, if both always make the
    /// [`best`](Outlook::best) move. The cost grows with the fourth power of the pairs.
    ///
    /// # Errors
    /// The budget runs out.
    pub fn final_lead(&self, budget: &Budget) -> Result<Dist<i32>, Error> {
        let meter = budget.start();
        let chain = Chain::explore_with(&self.duel, |&at| self.outlook(at).best(), budget)?;
        let leads = chain.sum(|from, to| {
            let taken = i64::from(from.pairs() - to.pairs());
            if to.mover == 0 { taken } else { -taken }
        });
        let leads = leads.distribution(Cutoff::default(), Exact, &meter.remaining())?;
        Ok(leads.into_dist()?.map(|&lead| lead as i32))
    }

    fn outlook(&self, position: Position) -> &Outlook {
        let (pairs, known) = (position.pairs() as usize, position.known() as usize);
        &self.outlooks[pairs * (pairs + 1) / 2 - 1 + known]
    }
}

/// What one position holds for the player to move. See [`Solution::at`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outlook {
    lead: BigRational,
    ties: Vec<Move>,
}

impl Outlook {
    /// How many more of the remaining pairs the mover can expect than the opponent.
    pub fn lead(&self) -> &BigRational {
        &self.lead
    }

    /// The best move. Of equally good ones it is that with the most unseen cards, except that it is
    /// [`Move::One`] when a card of every pair is known.
    pub fn best(&self) -> Move {
        self.ties[0]
    }

    /// All moves that are as good as [`best`](Self::best), which comes first.
    pub fn ties(&self) -> &[Move] {
        &self.ties
    }
}
