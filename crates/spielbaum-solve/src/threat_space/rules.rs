//! A game as a system of winning sets.

use std::collections::BTreeSet;
use std::sync::Arc;

use spielbaum_board::Bits;
use spielbaum_core::Game;
use spielbaum_core::ability::{Positional, Symmetry};
use spielbaum_core::erased::{Erased, ErasedPosition};

use super::outlook::Networks;
use super::prover::{AnyProver, Prover};
use super::sets::{Cells, MAX_SET, System};
use super::{NARROW, WIDE, unsupported};
use crate::Error;

/// The distinct sets of a game, in a fixed order, and its symmetries.
pub(super) struct Rules {
    cells: usize,
    sets: Vec<Vec<usize>>,
    maps: Vec<Vec<u16>>,
}

impl Rules {
    pub(super) fn of(game: Erased<'_>) -> Result<Self, Error> {
        let (positional, cells) = game.positional().zip(cells_if_suited(game)).ok_or_else(|| {
            unsupported("it needs the ability `positional`, with at most 383 cells, 1,280 sets and 7 cells in a set")
        })?;
        let mut sets = BTreeSet::new();
        positional.winning_sets(|set| sets.extend([Cells::from_cells(set.iter().copied())]));
        let maps = permutations(game, &sets);
        Ok(Self { cells, sets: sets.iter().map(|set| set.cells().collect()).collect(), maps })
    }

    pub(super) fn is_narrow(&self) -> bool {
        self.sets.len() <= 64 * NARROW
    }

    pub(super) fn system<const W: usize>(&self) -> System<W> {
        System::new(self.cells, &self.sets, self.maps.clone())
    }

    pub(super) fn prover(&self, networks: Arc<Networks>) -> Box<dyn AnyProver> {
        match self.is_narrow() {
            true => Box::new(Prover::new(self.system::<NARROW>(), networks)),
            false => Box::new(Prover::new(self.system::<WIDE>(), networks)),
        }
    }
}

/// The stones of the mover and of the opponent.
pub(super) fn sides<'g>(game: Erased<'g>, position: &ErasedPosition<'g>) -> [Cells; 2] {
    let (Some(positional), mover) = (game.positional(), game.mover(position)) else {
        return [Cells::EMPTY; 2];
    };
    [mover, mover.other()].map(|player| {
        let is_owned = |&cell: &usize| positional.owner(position, cell) == Some(player);
        Cells::from_cells((0..positional.cell_count()).filter(is_owned))
    })
}

/// The cells of a game that the solver applies to.
pub(crate) fn cells_if_suited(game: Erased<'_>) -> Option<usize> {
    let (positional, mut sets) = (game.positional()?, 0);
    let cells = positional.cell_count();
    let mut fits = cells < Cells::CAPACITY;
    positional.winning_sets(|set| {
        sets += 1;
        fits &= (1..=MAX_SET).contains(&set.len()) && set.iter().all(|&cell| cell < cells);
    });
    (fits && sets <= 64 * WIDE).then_some(cells)
}

/// The game's symmetries as permutations of the cells, seen from where they take a first stone.
/// Only those are kept that take the sets to themselves, and the identity is left out.
fn permutations(game: Erased<'_>, sets: &BTreeSet<Cells>) -> Vec<Vec<u16>> {
    let (Some(positional), Some(symmetry), start) =
        (game.positional(), game.symmetry(), game.start())
    else {
        return Vec::new();
    };
    let cells = 0..positional.cell_count();
    let stone =
        |position: &_| cells.clone().find(|&cell| positional.owner(position, cell).is_some());
    if stone(&start).is_some() || game.ending(&start).is_some() {
        return Vec::new();
    }
    let openings =
        Vec::from_iter(cells.clone().map(|cell| game.play(&start, positional.claim(&start, cell))));
    let permutation = |map| {
        let images =
            openings.iter().map(|opening| Some(stone(&symmetry.apply(opening, map))? as u16));
        let images: Vec<u16> = images.collect::<Option<_>>()?;
        let image = |set: Cells| Cells::from_cells(set.cells().map(|cell| images[cell].into()));
        let board = Cells::from_cells(cells.clone());
        let moves_some = cells.clone().any(|cell| usize::from(images[cell]) != cell);
        (moves_some && image(board) == board && sets.iter().all(|&set| sets.contains(&image(set))))
            .then_some(images)
    };
    let mut maps = Vec::from_iter((1..symmetry.count()).filter_map(permutation));
    maps.sort_unstable();
    maps.dedup();
    maps
}
