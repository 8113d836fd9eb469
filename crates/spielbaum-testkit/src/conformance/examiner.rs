//! Running the checks on a position, and keeping track of how play got there.

use std::panic::{AssertUnwindSafe, catch_unwind};

use spielbaum_core::ability::Ability;
use spielbaum_core::erased::if_offered;
use spielbaum_core::{Game, notation};

use super::fault::{Fault, Report, Subject};
use super::finding::{Finding, Flaw, Trail, check_abilities, guard};
use super::survey::Survey;
use super::{forms, impartial, index, positional, repetition, rules, symmetry, values};
use crate::brute_force::Region;

/// How closely to look at a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Only whether it is safe to search on.
    Rules,
    Everything,
}

/// The game, and what checks remember from one position to the next.
pub(super) struct Examiner<'g, G: Game> {
    pub(super) game: &'g G,
    pub(super) starts: &'g [G::Position],
    pub(super) search_nodes: usize,
    behaviours: rules::Behaviours<G>,
    tiers: index::Tiers,
    keys: values::Keys<G::Position>,
    nimbers: impartial::Nimbers<G::Position>,
    futures: repetition::Futures<G::Position>,
    positions: u64,
    pub(super) values: u64,
}

impl<'g, G: Game> Examiner<'g, G> {
    pub(super) fn new(game: &'g G, starts: &'g [G::Position], search_nodes: usize) -> Self {
        Self {
            game,
            starts,
            search_nodes,
            behaviours: rules::Behaviours::new(),
            tiers: index::Tiers::default(),
            keys: values::Keys::new(),
            nimbers: impartial::Nimbers::new(search_nodes),
            futures: repetition::Futures::new(),
            positions: 0,
            values: 0,
        }
    }

    pub(super) fn report(&self, exhaustive: bool) -> Report {
        Report { positions: self.positions, values: self.values, exhaustive }
    }

    /// The checks that need no search.
    pub(super) fn examine(&mut self, at: &G::Position, depth: Depth) -> Result<(), Flaw> {
        let game = self.game;
        guard(Subject::Rules, &mut || rules::contract(game, at))?;
        guard(Subject::Properties, &mut || rules::promises(game, at))?;
        if depth == Depth::Rules {
            return Ok(());
        }
        self.positions += 1;
        guard(Subject::Rules, &mut || self.behaviours.check(game, at))?;
        check_abilities!(game, {
            Notation by notation => forms::notation(game, at),
            Encoding by encoding => forms::encoding(game, at),
            Symmetry by symmetry => symmetry::symmetry(game, at),
            Stealing by stealing => symmetry::stealing(game, at),
            Key by key => values::key(game, at).map(drop),
            Order by order => rules::order(game, at),
            Dominance by dominance => {
                values::candidates(game, at).and(values::forced(game, at)).map(drop)
            },
            Threats by threats => rules::threats(game, at),
            Features by features => rules::features(game, at),
            Positional by positional => positional::positional(game, at),
            Index by index => self.tiers.check(game, at),
            Unmoves by unmoves => index::unmoves(game, at),
            Sums by sums => impartial::parts(game, at),
            Conflicts by conflicts => impartial::conflicts(game, at),
            Repetition by repetition => self.futures.check(game, at),
        });
        Ok(())
    }

    /// Examines the positions nearest to `root`, and solves them as far as that is possible.
    pub(super) fn survey(
        &mut self,
        root: &G::Position,
        trail: Trail<G::Move>,
        depth: Depth,
    ) -> Result<Survey<G>, Finding<G::Move>> {
        let mut region = Region::new(root.clone());
        while let Some(position) = region.next_position() {
            if region.positions.len() > self.search_nodes.max(1) {
                break;
            }
            if let Err(flaw) = self.examine(position, depth) {
                return Err(flaw.after(&region.trail(self.game, &trail, region.nodes.len())));
            }
            region.expand(self.game);
        }
        Ok(Survey::new(self.game, region, trail))
    }

    /// The checks against plain values, in every position that the survey expanded.
    pub(super) fn compare_values(&mut self, survey: &Survey<G>) -> Result<(), Finding<G::Move>> {
        for number in 0..survey.nodes().len() {
            self.compare_value(survey, number)
                .map_err(|flaw| flaw.after(&survey.trail(self.game, number)))?;
        }
        let mut circling = 0;
        guard(Subject::Ability(Ability::Dominance), &mut || {
            let check = |_| values::pruned_play_progresses(self.game, survey, &mut circling);
            if_offered(self.game.dominance(), check).unwrap_or(Ok(()))
        })
        .map_err(|flaw| flaw.after(&survey.trail(self.game, circling)))
    }

    pub(super) fn compare_value(&mut self, survey: &Survey<G>, number: usize) -> Result<(), Flaw> {
        let game = self.game;
        if survey.nodes().get(number).is_none_or(|node| node.edges.is_empty()) {
            return Ok(());
        }
        if survey.is_on_cycle(number) {
            guard(Subject::Properties, &mut || rules::cycle(game))?;
        }
        let (at, truth) = (survey.position(number), survey.truth(number));
        self.values += u64::from(truth.scores.outcome().is_some());
        let after = |place: usize| {
            let edge = survey.nodes()[number].edges[place];
            survey.truth(edge.target as usize).before(edge.extra_turn)
        };
        check_abilities!(game, {
            Key by key => self.keys.check(game, at, truth),
            Bounds by bounds => values::bounds(game, at, truth),
            Dominance by dominance => values::dominance(game, at, truth, &after),
            Pace by pace => values::pace(game, at, truth),
            Theory by theory => values::theory(game, at, truth),
            Stealing by stealing => values::stealing(game, at, truth),
            Sums by sums => self.nimbers.check(game, survey, number),
            Repetition by repetition => repetition::guarantees(game, at, &after),
        });
        Ok(())
    }

    /// Puts a finding in words, in the game's notation as far as that works.
    pub(super) fn describe(&self, Finding { flaw, trail }: Finding<G::Move>) -> Fault {
        let write = |own: &dyn Fn() -> String, plain: String| match flaw.subject {
            Subject::Ability(Ability::Notation) => plain,
            _ => catch_unwind(AssertUnwindSafe(own)).unwrap_or(plain),
        };
        let mut position = self.starts[trail.start].clone();
        let mut moves = Vec::new();
        for mv in trail.moves {
            moves.push(write(&|| notation::move_name(self.game, &position, mv), format!("{mv:?}")));
            position = self.game.play(&position, mv);
        }
        let picture = write(&|| notation::draw(self.game, &position), format!("{position:?}"));
        Fault { subject: flaw.subject, message: flaw.message, start: trail.start, moves, picture }
    }
}
