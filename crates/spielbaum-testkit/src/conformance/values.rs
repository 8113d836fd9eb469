//! Checks of the abilities that claim something about values.

use std::fmt::Debug;

use foldhash::HashMap;
use spielbaum_core::ability::{Bounds, Dominance, Key, Pace, Theory};
use spielbaum_core::{Game, Outcome, Precision, Score, ScoreRange};

use super::finding::Check;
use super::survey::{Survey, Truth};
use crate::brute_force::settle;
use crate::node::Node;

/// The key of a position, if it has one, after a check of its width.
pub(super) fn key<G: Game>(game: &G, at: &G::Position) -> Result<Option<u128>, String> {
    let Some(key) = game.key().filter(|_| game.ending(at).is_none()) else { return Ok(None) };
    let (bits, own) = (key.bits(), key.key_of(at));
    require!(bits <= 128, "`bits` is {bits}, and can be at most 128");
    require!(128 - own.leading_zeros() <= bits, "the key {own:#x} has more than {bits} bits");
    Ok(Some(own))
}

/// For each key, the position of which the most is known.
pub(super) struct Keys<P>(HashMap<u128, (P, Truth)>);

impl<P: Clone + Debug> Keys<P> {
    pub(super) fn new() -> Self {
        Self(HashMap::default())
    }

    pub(super) fn check<G: Game<Position = P>>(&mut self, game: &G, at: &P, own: Truth) -> Check {
        key(game, at)?;
        let Some(key) = game.key() else { return Ok(()) };
        let (other, known) = self.0.entry(key.key_of(at)).or_insert_with(|| (at.clone(), own));
        let distances_differ = own.plies.zip(known.plies).is_some_and(|(a, b)| a != b);
        require!(
            own.allows(known.scores, key.preserves())
                && !(key.preserves() == Precision::Distance && distances_differ),
            "the mover scores {own} here, and {known} in {other:?}, which has the same key"
        );
        let doubt =
            |truth: Truth| (truth.scores.upper() - truth.scores.lower(), truth.plies.is_none());
        if doubt(own) < doubt(*known) {
            (*other, *known) = (at.clone(), own);
        }
        Ok(())
    }
}

pub(super) fn bounds<G: Game>(game: &G, at: &G::Position, truth: Truth) -> Check {
    let Some(bounds) = game.bounds() else { return Ok(()) };
    let (possible, near) = (game.properties().scores(), truth.scores);
    for target in [0, 1, near.lower(), near.upper() + 1, possible.lower() + 1, possible.upper()] {
        let target = target.min(possible.upper()).max(possible.lower());
        let claim = bounds.score_range(at, target);
        require!(
            truth.allows(claim, Precision::Score),
            "the mover scores {truth}, and the bounds for the target {target} are {} to {}",
            claim.lower(),
            claim.upper()
        );
    }
    if let Some((plies, score)) =
        truth.plies.zip(truth.scores.score()).filter(|&(_, score)| score != 0)
    {
        let winner = if score > 0 { game.mover(at) } else { game.mover(at).other() };
        for horizon in [0, 1, 2, plies.saturating_sub(1), plies] {
            let fewest = bounds.fewest_plies(at, winner, horizon);
            require!(fewest <= plies, "the mover scores {truth}, and `fewest_plies` is {fewest}");
        }
    }
    Ok(())
}

/// What [`Dominance`] says of a position.
pub(super) enum Pruning {
    Nothing,
    Score(Score),
    /// The places of the candidates among the legal moves.
    Moves(Vec<usize>),
}

pub(super) fn candidates<G: Game>(game: &G, at: &G::Position) -> Result<Pruning, String> {
    let Some(dominance) = game.dominance().filter(|_| game.ending(at).is_none()) else {
        return Ok(Pruning::Nothing);
    };
    let mut moves = Vec::new();
    if let Some(score) = dominance.candidates(at, |mv| moves.push(mv)) {
        return Ok(Pruning::Score(score));
    }
    require!(!moves.is_empty(), "there is neither a candidate nor a score");
    let legal = game.legal_moves(at);
    let place = |mv| {
        let place = legal.iter().position(|&other| other == mv);
        place.ok_or_else(|| format!("the candidate {mv:?} is not legal"))
    };
    moves.into_iter().map(place).collect::<Result<_, _>>().map(Pruning::Moves)
}

/// The place among the legal moves of the move that [`Dominance::forced`] names.
pub(super) fn forced<G: Game>(game: &G, at: &G::Position) -> Result<Option<usize>, String> {
    let dominance = game.dominance().filter(|_| game.ending(at).is_none());
    let Some(mv) = dominance.and_then(|dominance| dominance.forced(at)) else { return Ok(None) };
    let place = game.legal_moves(at).iter().position(|&other| other == mv);
    place.map(Some).ok_or_else(|| format!("the forced move {mv:?} is not legal"))
}

/// `after` gives the value of a move for its mover, by its place among the legal moves.
pub(super) fn dominance<G: Game>(
    game: &G,
    at: &G::Position,
    truth: Truth,
    after: &dyn Fn(usize) -> Truth,
) -> Check {
    let Some(precision) = game.dominance().map(Dominance::preserves) else { return Ok(()) };
    let may_be_best = |&place: &usize| {
        let after = after(place);
        truth.allows(after.scores, precision)
            && (precision < Precision::Distance || truth.plies == after.plies)
    };
    if let Some(place) = forced(game, at)?.filter(|place| !may_be_best(place)) {
        let mv = game.legal_moves(at)[place];
        return Err(format!("the mover scores {truth}, but not by the forced move {mv:?}"));
    }
    super::analysis::check(game, at, truth, after)?;
    match candidates(game, at)? {
        Pruning::Nothing => {}
        Pruning::Score(score) => require!(
            truth.allows(ScoreRange::exact(score), precision),
            "the mover scores {truth}, and `candidates` says {score}"
        ),
        Pruning::Moves(places) => {
            if !places.iter().any(may_be_best) {
                let legal = game.legal_moves(at);
                let moves: Vec<_> = places.iter().map(|&place| legal[place]).collect();
                return Err(format!("the mover scores {truth}, but by none of {moves:?}"));
            }
        }
    }
    Ok(())
}

/// With cycles, each candidate may keep a win and yet none bring it nearer. Sets `at` to the
/// number of the position in hand.
pub(super) fn pruned_play_progresses<G: Game>(
    game: &G,
    survey: &Survey<G>,
    at: &mut usize,
) -> Check {
    let applies = survey.is_complete() && survey.has_cycles();
    let Some(dominance) = game.dominance().filter(|_| applies) else { return Ok(()) };
    let mut nodes = Vec::new();
    for (number, node) in survey.nodes().iter().enumerate() {
        *at = number;
        nodes.push(match candidates(game, survey.position(number))? {
            Pruning::Nothing => node.clone(),
            Pruning::Score(score) => Node { score, edges: Vec::new() },
            Pruning::Moves(places) => {
                Node { score: 0, edges: places.into_iter().map(|i| node.edges[i]).collect() }
            }
        });
    }
    for (number, pruned) in settle(&nodes).into_iter().enumerate() {
        *at = number;
        let truth = survey.truth(number);
        require!(
            truth.allows(ScoreRange::exact(pruned.score), dominance.preserves()),
            "the mover scores {truth}, but {} if both keep to the candidates, which go in circles",
            pruned.score
        );
    }
    Ok(())
}

pub(super) fn pace<G: Game>(game: &G, at: &G::Position, truth: Truth) -> Check {
    let (Some(pace), Some(score), Some(plies)) = (game.pace(), truth.scores.score(), truth.plies)
    else {
        return Ok(());
    };
    let claim = pace.plies(at, score);
    require!(claim == plies, "the mover scores {truth}, and `plies` says {claim}");
    let claim = pace.score(at, Outcome::of(score), plies);
    require!(claim == score, "the mover scores {truth}, and `score` says {claim}");
    Ok(())
}

pub(super) fn theory<G: Game>(game: &G, at: &G::Position, truth: Truth) -> Check {
    let Some(theory) = game.theory() else { return Ok(()) };
    let claim = theory.value(at);
    require!(
        truth.allows(ScoreRange::exact(claim), theory.preserves()),
        "the mover scores {truth}, and {} says {claim}",
        theory.rule()
    );
    Ok(())
}

pub(super) fn stealing<G: Game>(game: &G, at: &G::Position, truth: Truth) -> Check {
    let refuted = game.stealing().is_some() && truth.scores.upper() < 0 && *at == game.start();
    require!(!refuted, "whoever starts loses, so no strategy can be stolen");
    Ok(())
}
