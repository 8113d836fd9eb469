//! Games that the networks play against each other, and the lessons from them.
//!
//! At each position a few moves are appraised, and one is played. When the game is over its result
//! is backed up, much as in Sutton's TD(λ): the attacker gets the least outlook of those moves, and
//! the defender the logarithm of the sum of their work.

use spielbaum_board::Bits;
use spielbaum_prob::Rng;

use super::super::forcing::Forcing;
use super::super::sets::{ATTACKER, Cells, DEFENDER, Stones, System};
use super::{Appraiser, Choices, HOPELESS, Networks, SCALE, sort_moves};

/// A game ends after so many moves, at such an outlook, or when a search of so many nodes wins it.
const PLIES: u32 = 56;
const GIVEN_UP: f32 = 26.0;
const THREAT_NODES: u64 = 400;
/// So many moves are appraised, chosen with so much noise, and one more of so many next ones.
const APPRAISED: usize = 6;
const CURIOSITY: f32 = 0.7;
const RUNNERS_UP: usize = 30;
/// The noise in the choice of a move is the first number, plus the second over the moves so far.
const HEAT: (f32, f32) = (0.4, 8.0);
/// The chance that any appraised move is played, among the first four and later.
const WILD: (f64, f64) = (0.15, 0.05);
/// The weight of the rest of a game against the appraisal of the move that was played.
const TRUST: f32 = 0.7;
/// Moves in one position are misjudged alike, so the others share this part of its surprise.
const SHARED: f32 = 0.6;
/// The replies that are not appraised count like so many of the weakest, and a pass like so many.
const UNSEEN: usize = 8;
const PASSES: f32 = 20.0;
/// The least outlook of a position that the search for threats does not win.
const UNFORCED: f32 = 0.7;

/// A position with what a game has taught about it.
pub(in super::super) struct Lesson<const W: usize> {
    pub(in super::super) stones: Stones<W>,
    pub(in super::super) side: usize,
    pub(in super::super) outlook: f32,
    /// The moves that do not lose at once.
    pub(super) cells: Cells,
    /// Those that were appraised, with the outlooks after them.
    pub(super) moves: Vec<(u16, f32)>,
}

/// Plays both sides.
pub(in super::super) struct Player<'p, const W: usize> {
    system: &'p System<W>,
    start: Stones<W>,
    appraiser: Appraiser,
    forcing: Forcing,
    rng: Rng,
    lessons: Vec<Lesson<W>>,
}

/// The appraised moves of one position.
struct Options {
    side: usize,
    moves: Vec<(u16, f32)>,
    /// How many others there are.
    unseen: usize,
    /// The outlook after a pass of the defender, if nothing is threatened.
    pass: Option<f32>,
}

impl Options {
    fn outlook(&self) -> f32 {
        let outlooks = self.moves.iter().map(|&(_, outlook)| outlook);
        let least = outlooks.clone().fold(HOPELESS, f32::min);
        if self.side == ATTACKER {
            return least.max(UNFORCED);
        }
        let rest = self.unseen.min(UNSEEN) as f32 * libm::expf(least)
            + self.pass.map_or(0.0, |pass| PASSES * libm::expf(pass));
        libm::log1pf(outlooks.map(libm::expf).sum::<f32>() + rest).min(HOPELESS)
    }

    /// Takes in that the game after a move has come to the outlook `found`.
    fn revise(&mut self, place: usize, found: f32, others: impl Iterator<Item = usize>) {
        let expected = self.moves[place].1;
        let surprise = SHARED * (found.min(2.5 * SCALE) - expected.min(2.5 * SCALE));
        for other in others {
            // A move that is seen to decide the game is not in doubt.
            let outlook = &mut self.moves[other].1;
            *outlook = (*outlook + surprise * (*outlook / 4.0).min(1.0)).clamp(0.0, HOPELESS);
        }
        let mixed = (1.0 - TRUST) * chance(expected) + TRUST * chance(found);
        self.moves[place].1 = (-SCALE * libm::logf(mixed)).min(HOPELESS);
    }
}

/// What a network is to give for an outlook.
pub(super) fn chance(outlook: f32) -> f32 {
    libm::expf(-outlook / SCALE)
}

/// An outlook as a side sees it: the lower the better.
pub(super) fn cost_for(side: usize, outlook: f32) -> f32 {
    if side == ATTACKER { outlook } else { -outlook }
}

impl<'p, const W: usize> Player<'p, W> {
    /// A player of games from `start`, where the attacker is to move.
    pub(in super::super) fn new(system: &'p System<W>, start: &Stones<W>, rng: Rng) -> Self {
        let (appraiser, lessons) = Default::default();
        Self { system, start: *start, appraiser, forcing: Forcing::new(), rng, lessons }
    }

    /// The lessons of one more game, from its end to its start.
    pub(in super::super) fn game(&mut self, networks: &Networks) -> Vec<Lesson<W>> {
        let Self { system, start, .. } = *self;
        // Mostly it begins with the best first move, and otherwise with one of the best quarter.
        let firsts = self.appraiser.ranked(networks, system, &start, (ATTACKER, start.empty));
        let among = if self.rng.chance(0.7) { 1 } else { 1 + self.rng.index(firsts.len() / 4 + 1) };
        if let Some(&(_, cell)) = firsts.iter().nth_back(self.rng.index(among)) {
            self.play(networks, &system.play(&start, ATTACKER, cell.into()), DEFENDER);
        }
        std::mem::take(&mut self.lessons)
    }

    /// Plays on from a position, and gives the outlook that the rest of the game suggests.
    fn play(&mut self, networks: &Networks, stones: &Stones<W>, side: usize) -> f32 {
        let (system, ply) = (self.system, (self.start.empty ^ stones.empty).count());
        let cells = match Choices::of(system, stones, side) {
            Choices::Decided(outlook) => return outlook,
            Choices::Forced(cell) => {
                return self.play(networks, &system.play(stones, side, cell), 1 - side);
            }
            Choices::Among(cells) => cells,
        };
        if side == ATTACKER
            && let Some(cell) = self.forcing.find(system, stones, THREAT_NODES)
        {
            let moves = vec![(cell as u16, 0.0)];
            self.lessons.push(Lesson { stones: *stones, side, outlook: 0.0, cells, moves });
            return 0.0;
        }
        let mut options = self.options(networks, stones, side, cells);
        let mut unplayed = Vec::from_iter(0..options.moves.len());
        let mut is_wild = self.rng.chance(if ply < 4 { WILD.0 } else { WILD.1 });
        while ply < PLIES && options.outlook() < GIVEN_UP {
            let heat = if is_wild { 1e3 } else { HEAT.0 + HEAT.1 / (1.0 + ply as f32) };
            let costs = unplayed.iter().map(|&place| cost_for(side, options.moves[place].1));
            let noisy = costs.map(|cost| cost + heat * noise(&mut self.rng)).enumerate();
            let Some((chosen, _)) = noisy.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (place, before) = (unplayed.swap_remove(chosen), self.lessons.len());
            let after = system.play(stones, side, options.moves[place].0.into());
            let found = self.play(networks, &after, 1 - side);
            if self.lessons.len() > before + 1 {
                options.revise(place, found, unplayed.into_iter().filter(|_| !is_wild));
                break;
            }
            // A move that loses at once is taken back.
            (options.moves[place].1, is_wild) = (found, false);
            let is_best = options.moves.iter().all(|&(_, outlook)| found <= outlook);
            if if side == ATTACKER { is_best } else { options.moves.len() - unplayed.len() >= 4 } {
                break;
            }
        }
        let outlook = options.outlook();
        self.lessons.push(Lesson { stones: *stones, side, outlook, cells, moves: options.moves });
        outlook
    }

    fn options(
        &mut self,
        networks: &Networks,
        stones: &Stones<W>,
        side: usize,
        cells: Cells,
    ) -> Options {
        let Self { system, appraiser, rng, .. } = self;
        let distinct = cells & system.distinct(stones);
        let mut moves = appraiser.ranked(networks, system, stones, (side, distinct));
        moves.iter_mut().for_each(|(shortfall, _)| *shortfall += CURIOSITY * noise(rng));
        sort_moves(&mut moves);
        let unseen = moves.len().saturating_sub(APPRAISED);
        if unseen > 0 {
            moves.swap(APPRAISED, APPRAISED + rng.index(unseen.min(RUNNERS_UP)));
        }
        let may_pass = side == DEFENDER && cells == stones.empty;
        let pass = may_pass.then(|| appraiser.outlook(networks, system, stones, ATTACKER));
        let appraised = moves.iter().take(APPRAISED + 1).map(|&(_, cell)| {
            let after = system.play(stones, side, cell.into());
            (cell, appraiser.outlook(networks, system, &after, 1 - side))
        });
        Options { side, moves: appraised.collect(), unseen, pass }
    }
}

/// Gumbel's noise, for minima: the least of some costs with it is drawn by their softmin.
fn noise(rng: &mut Rng) -> f32 {
    libm::log(-libm::log(rng.unit().clamp(1e-9, 1.0 - 1e-9))) as f32
}
