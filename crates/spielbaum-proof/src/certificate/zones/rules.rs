//! The winning sets of a game, as the checker holds them.

use spielbaum_core::ability::Positional;
use spielbaum_core::erased::{Erased, ErasedPosition};
use spielbaum_core::notation::{describe, move_name};
use spielbaum_core::{Ending, Game, Meter, Player};

use crate::sorted_distinct;
use crate::{Error, Flaw};

/// The most cells. Each level of the checker's recursion takes one.
const MAX_CELLS: usize = 512;
/// The playouts that test the list, beside one for each set.
const PLAYOUTS: usize = 64;

pub(in crate::certificate) struct Rules {
    pub(super) sets: Vec<Vec<usize>>,
    /// The numbers of the sets through each cell.
    pub(super) through: Vec<Vec<usize>>,
    /// Who has each cell at the root.
    pub(in crate::certificate) owners: Vec<Option<Player>>,
    /// The name of the move to each cell that is empty at the root.
    pub(in crate::certificate) names: Vec<String>,
}

impl Rules {
    pub(in crate::certificate) fn of<'g>(
        game: Erased<'g>,
        root: &ErasedPosition<'g>,
    ) -> Result<Self, Flaw> {
        let premise = |text: &str| Flaw::Premise(text.into());
        let positional =
            game.positional().ok_or_else(|| premise("the game lists no winning sets"))?;
        let (cells, mut sets) = (positional.cell_count(), Vec::new());
        positional.winning_sets(|set| sets.push(sorted_distinct(set.to_vec())));
        let fits =
            |set: &Vec<usize>| set.len() < 256 && set.last().is_some_and(|&last| last < cells);
        if cells > MAX_CELLS || !sets.iter().all(fits) {
            return Err(premise(
                "a board has at most 512 cells, and a winning set 1 to 255 of them",
            ));
        } else if game.ending(root).is_some() {
            return Err(premise("the game is over at the root"));
        }
        let mut through = vec![Vec::new(); cells];
        for (number, set) in sets.iter().enumerate() {
            set.iter().for_each(|&cell| through[cell].push(number));
        }
        let owners = Vec::from_iter((0..cells).map(|cell| positional.owner(root, cell)));
        let name = |cell: usize| match owners[cell] {
            None => move_name(&game, root, positional.claim(root, cell)),
            Some(_) => format!("cell {cell}"),
        };
        Ok(Self { sets, through, names: (0..cells).map(name).collect(), owners })
    }

    /// Whether `map` is a permutation of the cells that takes the sets to themselves.
    pub(super) fn is_symmetry(&self, map: &[u16]) -> bool {
        let (cells, sets) = (0..self.through.len(), sorted_distinct(&self.sets));
        let image = |set: &mut dyn Iterator<Item = usize>| {
            sorted_distinct(set.map(|cell| usize::from(map[cell])))
        };
        map.len() == cells.len()
            && image(&mut cells.clone()).into_iter().eq(cells)
            && self
                .sets
                .iter()
                .all(|set| sets.binary_search(&&image(&mut set.iter().copied())).is_ok())
    }

    /// Compares the list with the five methods of the rules, in plays from the root. In each, one
    /// player goes for one of the sets, and all other moves are scattered over the board.
    pub(super) fn test<'g>(
        &self,
        game: Erased<'g>,
        root: &ErasedPosition<'g>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let Some(positional) = game.positional() else { return Ok(()) };
        let mut random = 0_u64;
        for playout in 0..self.sets.len() + PLAYOUTS {
            let (mut position, mut owners) = (root.clone(), self.owners.clone());
            let mut empty =
                Vec::from_iter((0..owners.len()).filter(|&cell| owners[cell].is_none()));
            let mut changed = Vec::from_iter(0..self.sets.len());
            let mut mover = game.mover(root);
            loop {
                let filled_by = |set: &Vec<usize>| {
                    owners[set[0]]
                        .filter(|_| set.iter().all(|&cell| owners[cell] == owners[set[0]]))
                };
                let winner = changed.iter().find_map(|&set| filled_by(&self.sets[set]));
                let ending = (winner.is_some() || empty.is_empty()).then_some(winner);
                let mut moves = empty.len();
                if game.ending(&position).is_none() && playout % 16 == 0 {
                    moves = game.legal_moves(&position).len();
                }
                if game.ending(&position).map(Ending::winner) != ending
                    || moves != empty.len()
                    || game.mover(&position) != mover
                {
                    let place = describe(&game, &position);
                    return Err(Flaw::Premise(format!(
                        "the winning sets differ from the rules at {place}"
                    ))
                    .into());
                } else if ending.is_some() {
                    break;
                }
                random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let goal = self.sets.get(playout).filter(|_| mover.index() == playout % 2);
                let wanted = goal.and_then(|set| empty.iter().position(|cell| set.contains(cell)));
                let cell =
                    empty.swap_remove(wanted.unwrap_or((random >> 33) as usize % empty.len()));
                position = game.play(&position, positional.claim(&position, cell));
                (owners[cell], mover) = (Some(mover), mover.other());
                changed.clone_from(&self.through[cell]);
                meter.tick(0)?;
            }
        }
        Ok(())
    }
}
