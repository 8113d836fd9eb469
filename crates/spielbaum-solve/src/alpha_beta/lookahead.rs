//! Short searches on a game's estimates, to order the moves whose subtrees are large.

use spielbaum_core::ability::{ESTIMATE_SCALE, Order};
use spielbaum_core::{Game, Score, dispatch};

/// A game's wish is only a hint, and the budget is not looked at in here.
const MAX_PLIES: u32 = 12;
const BEYOND: i32 = i32::MAX;
/// A lead of this many points over the target is taken as safe.
const MARGIN: Score = 6;

/// How far to look where a game wishes for `wish` plies. Where no cut-off is expected, the order
/// matters only if that expectation is wrong, and a far shorter look will do.
#[inline(always)]
pub(super) fn plies(wish: u32, expects_cut_off: bool) -> Option<u32> {
    if expects_cut_off { Some(wish) } else { (wish > 0).then_some(wish.saturating_sub(4)) }
}

/// What an estimate adds to the priority of a move that has to reach `target`.
#[inline(always)]
pub(super) fn merit(estimate: i32, target: Score) -> i32 {
    let surplus = estimate.saturating_sub((target + MARGIN) * ESTIMATE_SCALE);
    if surplus > 0 { surplus / 8 * 3 } else { surplus }
}

pub(super) struct Lookahead<'g, G: Game> {
    game: &'g G,
    /// The children of each position on the line, with their estimates as its mover sees them.
    children: Vec<(i32, G::Position)>,
}

impl<'g, G: Game> Lookahead<'g, G> {
    pub(super) fn new(game: &'g G) -> Self {
        Self { game, children: Vec::new() }
    }

    /// The mover's estimate after `plies` of best play, at least one.
    pub(super) fn estimate(&mut self, position: &G::Position, plies: u32) -> i32 {
        self.search(position, plies.min(MAX_PLIES), -BEYOND, BEYOND)
    }

    /// The likely score of `position`, if its search is long enough for the game to wish for a
    /// lookahead there.
    pub(super) fn guess(&mut self, position: &G::Position) -> Option<Score> {
        let plies = self.game.order()?.lookahead(position).filter(|&plies| plies > 0)?;
        Some(
            self.estimate(position, plies)
                .saturating_add(ESTIMATE_SCALE / 2)
                .div_euclid(ESTIMATE_SCALE),
        )
    }

    fn search(&mut self, position: &G::Position, plies: u32, alpha: i32, beta: i32) -> i32 {
        let game = self.game;
        let Some(order) = game.order() else { return 0 };
        let (mover, first) = (game.mover(position), self.children.len());
        let mut best = -BEYOND;
        dispatch::run(
            #[inline(always)]
            || {
                if game.ending(position).is_some() {
                    best = order.estimate(position).max(best);
                    return;
                }
                game.moves(
                    position,
                    #[inline(always)]
                    |mv| {
                        if best < beta {
                            let child = game.play(position, mv);
                            let estimate = order.estimate(&child).max(-BEYOND);
                            let estimate =
                                if game.mover(&child) == mover { estimate } else { -estimate };
                            if plies > 1 {
                                self.children.push((estimate, child));
                            } else {
                                best = best.max(estimate);
                            }
                        }
                    },
                );
            },
        );
        // The most promising child comes last.
        self.children[first..].sort_unstable_by_key(|&(estimate, _)| estimate);
        while best < beta
            && self.children.len() > first
            && let Some((_, child)) = self.children.pop()
        {
            let alpha = alpha.max(best);
            best = best.max(if game.mover(&child) == mover {
                self.search(&child, plies - 1, alpha, beta)
            } else {
                -self.search(&child, plies - 1, -beta, -alpha)
            });
        }
        self.children.truncate(first);
        best
    }
}
