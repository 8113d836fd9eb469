//! How promising a position and a move look. Nothing here affects what is proved.
//!
//! The *outlook* of a position is the logarithm of the work that its proof is expected to take, in
//! searches for threats, with a surcharge for the risk that there is none.

mod gradient;
mod graph;
mod network;
mod practice;
mod row;
mod study;

use spielbaum_board::Bits;

use super::sets::{ATTACKER, Cells, DEFENDER, Stones, System};
use crate::dispatch;
use network::{Activations, Network};

pub(super) use graph::Bundles;
pub(super) use practice::Player;
pub(super) use study::learn;

/// A network gives the logit of a *chance*, which falls by a factor of e with so much outlook.
const SCALE: f32 = 8.0;
/// The outlook where the attacker cannot win.
const HOPELESS: f32 = 4.0 * SCALE;
/// The preference for a cell in no live set, and what each set within its reach adds.
const REMOTE: (f32, f32) = (-30.0, 0.01);

/// A network for each side to move.
pub(crate) struct Networks([Box<Network>; 2]);

impl Networks {
    /// How many weights they have.
    pub(crate) const LEN: usize = 2 * Network::LEN;
    /// A stored weight counts in units of one over this.
    const UNIT: f32 = 2048.0;

    /// The networks with these [`LEN`](Self::LEN) stored weights.
    pub(super) fn from_numbers(numbers: &[i16]) -> Self {
        let mut networks = [Network::zero(), Network::zero()];
        let weights = networks.iter_mut().flat_map(|network| network.weights_mut());
        weights.zip(numbers).for_each(|(weight, &number)| *weight = f32::from(number) / Self::UNIT);
        Self(networks)
    }

    /// The weights, rounded for storing.
    pub(super) fn numbers(&self) -> Vec<i16> {
        let weights = self.0.iter().flat_map(|network| network.weights());
        weights.map(|weight| libm::roundf(weight * Self::UNIT) as i16).collect()
    }
}

/// What a position leaves to the side to move.
enum Choices {
    /// No move matters, and this is the outlook.
    Decided(f32),
    /// The block of a four.
    Forced(usize),
    /// The moves that do not lose at once.
    Among(Cells),
}

impl Choices {
    fn of<const W: usize>(system: &System<W>, stones: &Stones<W>, side: usize) -> Self {
        let won_by = |side| Self::Decided(if side == ATTACKER { 0.0 } else { HOPELESS });
        let (blocks, fours) = (system.wins(stones, 1 - side), system.fours(stones, side));
        match blocks.count() {
            _ if !stones.with_gaps(side, 1).is_empty() => won_by(side),
            _ if stones.open[ATTACKER].is_empty() || stones.empty.is_empty() => won_by(DEFENDER),
            0 if fours.fork.is_some() => won_by(side),
            0 => match system.fours(stones, 1 - side).spoilers | fours.cells {
                cells if cells.is_empty() => won_by(1 - side),
                cells => Self::Among(cells),
            },
            1 => Self::Forced(blocks.lowest()),
            _ => won_by(1 - side),
        }
    }
}

/// Looks at one position after another.
#[derive(Default)]
pub(super) struct Appraiser(Activations);

impl Appraiser {
    /// The outlook with `side` to move, once the forced moves have been made.
    pub(super) fn outlook<const W: usize>(
        &mut self,
        networks: &Networks,
        system: &System<W>,
        stones: &Stones<W>,
        side: usize,
    ) -> f32 {
        match Choices::of(system, stones, side) {
            Choices::Decided(outlook) => outlook,
            Choices::Forced(cell) => {
                self.outlook(networks, system, &system.play(stones, side, cell), 1 - side)
            }
            Choices::Among(_) => {
                let logit = self.logit(&networks.0[side], system, stones);
                (SCALE * libm::log1pf(libm::expf(-logit))).min(HOPELESS)
            }
        }
    }

    /// The cells as moves of `side`, the best last. Each has its *shortfall*: how much less it is
    /// preferred than the best.
    pub(super) fn ranked<const W: usize>(
        &mut self,
        networks: &Networks,
        system: &System<W>,
        stones: &Stones<W>,
        (side, cells): (usize, Cells),
    ) -> Vec<(f32, u16)> {
        if cells.count() < 2 {
            return cells.cells().map(|cell| (0.0, cell as u16)).collect();
        }
        self.logit(&networks.0[side], system, stones);
        let preference = |cell: usize| match self.0.graph.vertices[cell] {
            0 => REMOTE.0 + REMOTE.1 * system.reach[cell],
            vertex => networks.0[side].preference(&self.0, vertex),
        };
        let mut ranked = Vec::from_iter(cells.cells().map(|cell| (preference(cell), cell as u16)));
        sort_moves(&mut ranked);
        let best = ranked.last().map_or(0.0, |best| best.0);
        ranked.iter_mut().for_each(|(preference, _)| *preference = best - *preference);
        ranked
    }

    #[inline(never)]
    fn logit<const W: usize>(
        &mut self,
        network: &Network,
        system: &System<W>,
        stones: &Stones<W>,
    ) -> f32 {
        dispatch::run(
            #[inline(always)]
            || self.0.graph.set_to(system, stones),
        );
        network.forward(&system.bundles, &mut self.0)
    }
}

/// Sorts cells by their ratings, the least first. Equal ones keep their order.
pub(super) fn sort_moves(moves: &mut [(f32, u16)]) {
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
}
