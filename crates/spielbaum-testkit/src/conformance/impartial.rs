//! Checks of the abilities of impartial games.

use std::hash::Hash;

use foldhash::HashMap;
use spielbaum_core::ability::{Conflicts, Sums};
use spielbaum_core::{Game, Outcome};

use super::finding::Check;
use super::selection::{seed_of, some_of};
use super::survey::Survey;
use crate::brute_force::{Region, components};

fn normal_play<G: Game>(game: &G, at: &G::Position) -> Check {
    let mover = game.mover(at);
    let outcome = game.ending(at).map_or(Outcome::Loss, |ending| ending.outcome(mover));
    require!(outcome == Outcome::Loss, "it needs normal play, and the mover ends with a {outcome}");
    for mv in game.legal_moves(at) {
        require!(
            game.mover(&game.play(at, mv)) != mover,
            "it needs alternation, and {mv:?} keeps the turn"
        );
    }
    Ok(())
}

fn parts_of<P>(sums: &impl Sums<P>, position: &P) -> Vec<P> {
    let mut parts = Vec::new();
    sums.parts(position, |part| parts.push(part));
    parts
}

pub(super) fn parts<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(sums) = game.sums() else { return Ok(()) };
    normal_play(game, at)?;
    for part in parts_of(sums, at).into_iter().filter(|part| game.ending(part).is_none()) {
        sums.difficulty(&part);
        let mut own = parts_of(sums, &part);
        own.retain(|part| game.ending(part).is_none());
        require!(own == std::slice::from_ref(&part), "the part {part:?} has the parts {own:?}");
    }
    Ok(())
}

/// Nimbers by their definition. `None` stands for a position that is too large for that.
pub(super) struct Nimbers<P> {
    known: HashMap<P, Option<u32>>,
    search_nodes: usize,
}

impl<P: Clone + Eq + Hash + std::fmt::Debug> Nimbers<P> {
    pub(super) fn new(search_nodes: usize) -> Self {
        Self { known: HashMap::default(), search_nodes }
    }

    pub(super) fn check<G>(&mut self, game: &G, survey: &Survey<G>, number: usize) -> Check
    where
        G: Game<Position = P>,
    {
        let Some(sums) = game.sums() else { return Ok(()) };
        require!(!survey.is_on_cycle(number), "it needs finite play, and play can return here");
        if number == 0 {
            self.learn(survey.region());
        }
        let at = survey.position(number);
        let Some(&Some(whole)) = self.known.get(at) else { return Ok(()) };
        let parts = parts_of(sums, at);
        let nimbers: Option<Vec<u32>> = parts.iter().map(|part| self.nimber(game, part)).collect();
        let Some(nimbers) = nimbers else { return Ok(()) };
        for (part, &nimber) in parts.iter().zip(&nimbers) {
            let claim = sums.known_nimber(part).filter(|_| game.ending(part).is_none());
            require!(
                claim.is_none_or(|claim| claim == u64::from(nimber)),
                "the part {part:?} has the nimber {nimber}, and `known_nimber` says {claim:?}"
            );
        }
        require!(
            nimbers.iter().fold(0, |sum, nimber| sum ^ nimber) == whole,
            "the nimber is {whole}, and the parts {parts:?} have the nimbers {nimbers:?}"
        );
        Ok(())
    }

    fn nimber(&mut self, game: &impl Game<Position = P>, position: &P) -> Option<u32> {
        if !self.known.contains_key(position) {
            let mut region = Region::new(position.clone());
            while region.next_position().is_some() && region.positions.len() <= self.search_nodes {
                region.expand(game);
            }
            self.learn(&region);
        }
        *self.known.entry(position.clone()).or_default()
    }

    /// Notes the nimber of each position of `region` from which no play reaches the frontier.
    fn learn(&mut self, region: &Region<P>) {
        let mut nodes = region.nodes.clone();
        nodes.resize(region.positions.len(), crate::Node::end(0));
        let component = components(&nodes);
        let mut order: Vec<usize> = (0..region.nodes.len()).collect();
        order.sort_by_key(|&number| component[number]);
        let mut nimbers = vec![None; nodes.len()];
        for number in order {
            let edges = nodes[number].edges.iter();
            let below: Option<Vec<u32>> = edges.map(|edge| nimbers[edge.target as usize]).collect();
            nimbers[number] = below.and_then(|below| (0..).find(|nimber| !below.contains(nimber)));
            if nimbers[number].is_some() {
                self.known.insert(region.positions[number].clone(), nimbers[number]);
            }
        }
    }
}

pub(super) fn conflicts<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(conflicts) = game.conflicts() else { return Ok(()) };
    normal_play(game, at)?;
    let moves = game.legal_moves(at);
    for &a in some_of(&moves, (4096 / moves.len().max(1)).clamp(1, 16), seed_of(at)) {
        let child = game.play(at, a);
        let left = game.legal_moves(&child);
        require!(!left.contains(&a), "{a:?} can be played twice");
        let mut kept = 0;
        for &b in moves.iter().filter(|&&b| b != a) {
            let conflict = conflicts.conflict(at, a, b);
            require!(
                conflicts.conflict(at, b, a) == conflict,
                "the conflict of {a:?} and {b:?} depends on their order"
            );
            require!(
                conflict != left.contains(&b),
                "`conflict({a:?}, {b:?})` is {conflict}, and playing the first says otherwise"
            );
            kept += usize::from(!conflict);
        }
        require!(kept == left.len(), "{a:?} makes a new move legal");
        for pair in some_of(&left, 16, seed_of(at)).collect::<Vec<_>>().windows(2) {
            let (b, c) = (*pair[0], *pair[1]);
            require!(
                conflicts.conflict(at, b, c) == conflicts.conflict(&child, b, c),
                "{a:?} changes whether {b:?} and {c:?} conflict"
            );
        }
    }
    Ok(())
}
