//! The positions behind the nodes of a [`Graph`](super::graph::Graph), and the calls to the game.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use spielbaum_core::ability::{Ability, Key, Symmetry};
use spielbaum_core::{Game, Precision, ScoreRange, notation};

use super::graph::{Facts, Id, Rules};
use crate::conformance::fault::Subject;
use crate::conformance::finding::{Flaw, Trail, caught, check_abilities, guard};
use crate::conformance::rules;
use crate::conformance::survey::Truth;
use crate::conformance::values::{self, Pruning};

/// Numbers positions in the order in which they turn up.
pub(super) struct Positions<'g, G: Game> {
    game: &'g G,
    starts: &'g [G::Position],
    positions: Vec<G::Position>,
    ids: HashTable<Id>,
}

impl<'g, G: Game> Positions<'g, G> {
    pub(super) fn new(game: &'g G, starts: &'g [G::Position]) -> Self {
        Self { game, starts, positions: Vec::new(), ids: HashTable::new() }
    }

    fn id(&mut self, position: G::Position) -> Id {
        let hash = |position: &G::Position| FixedState::default().hash_one(position);
        let known = &self.positions;
        let entry = self.ids.entry(
            hash(&position),
            |&id| known[id as usize] == position,
            |&id| hash(&known[id as usize]),
        );
        let id = *entry.or_insert(known.len() as Id).get();
        if id as usize == known.len() {
            self.positions.push(position);
        }
        id
    }

    fn at(&self, id: Id) -> &G::Position {
        &self.positions[id as usize]
    }

    /// The moves along `path`, which begins at a start.
    pub(super) fn trail(&self, path: &[Id]) -> Trail<G::Move> {
        let start = self.starts.iter().position(|start| start == self.at(path[0])).unwrap_or(0);
        let step = |pair: &[Id]| {
            let (from, to) = (self.at(pair[0]), self.at(pair[1]));
            self.game.legal_moves(from).into_iter().find(|&mv| self.game.play(from, mv) == *to)
        };
        Trail { start, moves: path.windows(2).map_while(step).collect() }
    }
}

impl<G: Game> Rules for Positions<'_, G> {
    fn starts(&mut self) -> Vec<Id> {
        self.starts.iter().map(|start| self.id(start.clone())).collect()
    }

    fn scores(&self) -> ScoreRange {
        self.game.properties().scores()
    }

    fn key_precision(&self) -> Precision {
        self.game.key().map_or(Precision::Outcome, Key::preserves)
    }

    fn facts(&self, id: Id) -> Result<Facts, Flaw> {
        let (game, at) = (self.game, self.at(id));
        let (mover, ending) = guard(Subject::Rules, &mut || Ok((game.mover(at), game.ending(at))))?;
        let key = match ending {
            Some(_) => guard(Subject::Properties, &mut || rules::promises(game, at).map(|()| None)),
            None => guard(Subject::Ability(Ability::Key), &mut || values::key(game, at)),
        }?;
        let bytes = size_of::<G::Position>() + game.heap_size(at);
        Ok(Facts { mover, score: ending.map(|ending| ending.score(mover)), key, bytes })
    }

    fn play(&mut self, id: Id, pick: Option<u64>, children: &mut Vec<Id>) -> Result<(), Flaw> {
        guard(Subject::Rules, &mut || {
            let all = self.game.legal_moves(self.at(id));
            require!(
                !all.is_empty(),
                "there is no ending and no move; a forced pass must be a move"
            );
            let place = pick.map(|pick| (pick % all.len() as u64) as usize);
            for &mv in place.map_or(&all[..], |place| &all[place..=place]) {
                let child = self.game.play(self.at(id), mv);
                children.push(self.id(child));
            }
            Ok(())
        })
    }

    fn are_images(&self, a: Id, b: Id) -> bool {
        let Some(symmetry) = self.game.symmetry() else { return false };
        caught(&mut || Ok(symmetry.canonical(self.at(a)) == symmetry.canonical(self.at(b))))
            == Ok(true)
    }

    fn recommended(&self, id: Id) -> Result<[Vec<usize>; 2], Flaw> {
        guard(Subject::Ability(Ability::Dominance), &mut || {
            let forced = Vec::from_iter(values::forced(self.game, self.at(id))?);
            match values::candidates(self.game, self.at(id))? {
                Pruning::Moves(places) => Ok([forced, places]),
                Pruning::Nothing | Pruning::Score(_) => Ok([forced, Vec::new()]),
            }
        })
    }

    fn compare(&self, id: Id, truth: Truth, after: &dyn Fn(usize) -> Truth) -> Result<(), Flaw> {
        let (game, at) = (self.game, self.at(id));
        check_abilities!(game, {
            Bounds by bounds => values::bounds(game, at, truth),
            Dominance by dominance => values::dominance(game, at, truth, after),
            Theory by theory => values::theory(game, at, truth),
        });
        Ok(())
    }

    fn draw(&self, id: Id) -> String {
        let at = self.at(id);
        caught(&mut || Ok(notation::draw(self.game, at))).unwrap_or_else(|_| format!("{at:?}"))
    }
}
