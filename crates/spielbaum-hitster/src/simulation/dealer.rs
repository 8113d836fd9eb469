//! Playing games, one round at a time.

use std::sync::OnceLock;

use spielbaum_core::simulation::play_games;
use spielbaum_core::{Budget, Limit, Meter};
use spielbaum_prob::Rng;

use super::table::{self, Bits, Plain, Table, threshold};
use crate::error::check_count;
use crate::{Error, Hitster};

/// The rounds that are played between two looks at the budget.
const STRETCH: u32 = 1 << 12;

/// A game so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Score {
    pub(super) rounds: u32,
    pub(super) hits: u32,
    /// The named songs that counted.
    pub(super) named: u32,
    pub(super) tokens: u32,
}

/// What one thread collects from its games.
pub(super) trait Observer: Clone + Send + Sync {
    /// Sees a game after a round, and says whether to go on with it.
    #[inline(always)]
    fn round(&mut self, _: Score) -> bool {
        true
    }

    /// Sees a game that stopped, and whether that was its real end.
    fn game(&mut self, score: Score, ended: bool);
}

/// Plays `games` games, each thread with a copy of `observer`.
pub(super) fn deal<O: Observer>(
    game: &Hitster,
    (games, seed): (u64, u64),
    observer: &O,
    budget: &Budget,
) -> Result<(Vec<O>, Option<Limit>), Error> {
    check_count("the number of games", games, Hitster::MAX_GAMES)?;
    let budget =
        &if cfg!(feature = "threads") { budget.clone() } else { budget.clone().with_threads(1) };
    let rows = game.guesser.belief().map(|belief| table::rows(belief, &game.deck)).transpose()?;
    let counts = game.deck.counts().iter().zip(0..);
    let cards: Vec<u16> =
        counts.flat_map(|(&(_, count), card)| std::iter::repeat_n(card, count as usize)).collect();
    let real = game.deck.cards().is_some();
    let last_round = if real { cards.len() as u32 - 1 } else { game.max_rounds };
    let dealer = Dealer { game, cards: &cards, last_round };
    let fault = OnceLock::new();

    let new_worker = || (observer.clone(), cards.clone(), Plain::new(game, &fault));
    let play = |worker: &mut (O, Vec<u16>, Plain), rng: &mut Rng, meter: &Meter| {
        let (observer, pile, plain) = worker;
        let rng = rng.clone();
        match (&rows, real) {
            (Some(Some(rows)), false) => {
                dealer.play::<false>(&mut Bits::new(rows), pile, rng, observer, meter)
            }
            (Some(Some(rows)), true) => {
                dealer.play::<true>(&mut Bits::new(rows), pile, rng, observer, meter)
            }
            _ if fault.get().is_some() => Err(Limit::Cancelled),
            (_, false) => dealer.play::<false>(plain, pile, rng, observer, meter),
            (_, true) => dealer.play::<true>(plain, pile, rng, observer, meter),
        }
    };
    let (workers, limit) = play_games(games, seed, new_worker, play, budget);
    let observers = workers.into_iter().map(|(observer, ..)| observer).collect();
    fault.into_inner().map_or(Ok((observers, limit)), Err)
}

struct Dealer<'a> {
    game: &'a Hitster,
    cards: &'a [u16],
    last_round: u32,
}

impl Dealer<'_> {
    /// Plays one game. `REAL` says that a card which is drawn leaves the pile.
    #[inline(always)]
    fn play<const REAL: bool>(
        &self,
        table: &mut impl Table,
        pile: &mut [u16],
        mut rng: Rng,
        observer: &mut impl Observer,
        meter: &Meter,
    ) -> Result<(), Limit> {
        if REAL {
            pile.copy_from_slice(self.cards);
        }
        let mut left = pile.len();
        // Scaling a random word by the cards gives a card as the whole part. The fraction that
        // remains is uniform to within 2⁻⁴⁷, and serves as the luck.
        let mut draw = |word: u64| {
            let scaled = u128::from(word) * left as u128;
            let place = (scaled >> 64) as usize;
            let card = if REAL {
                left -= 1;
                let top = pile[left];
                std::mem::replace(&mut pile[place], top).into()
            } else {
                place
            };
            (card, scaled as u64 >> 1)
        };

        let (rules, naming) = (self.game.rules, threshold(self.game.naming));
        table.start(draw(rng.next_u64()).0);
        let mut score = Score { rounds: 0, hits: 0, named: 0, tokens: rules.tokens() };
        'game: while score.rounds < self.last_round {
            let pause = self.last_round.min(score.rounds + STRETCH);
            while score.rounds < pause {
                let (card, luck) = draw(rng.next_u64());
                let hit = table.place(card, luck);
                let earned = rules.pays(hit) & (rng.next_u64() >> 1 < naming);
                score.rounds += 1;
                score.hits += u32::from(hit);
                score.named += u32::from(earned);
                score.tokens = rules.after(score.tokens, hit, earned);
                if !observer.round(score) || score.tokens == 0 {
                    break 'game;
                }
            }
            meter.tick(0)?;
        }
        observer.game(score, score.tokens == 0 || REAL && score.rounds == self.last_round);
        Ok(())
    }
}
