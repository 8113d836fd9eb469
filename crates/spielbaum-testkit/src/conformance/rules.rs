//! Checks of the rules, of the promises, and of the abilities that are only hints.

use foldhash::HashMap;
use spielbaum_core::ability::{Features, Order, Threats};
use spielbaum_core::{Ending, Game, Player};

use super::finding::Check;
use super::selection::{seed_of, some_of};

pub(super) fn contract<G: Game>(game: &G, at: &G::Position) -> Check {
    let _ = (game.mover(at), game.heap_size(at));
    let listed = game.legal_moves(at);
    if game.ending(at).is_some() {
        require!(listed.is_empty(), "`legal_moves` lists moves after the end");
        return Ok(());
    }
    let mut moves = Vec::with_capacity(listed.len());
    game.moves(at, |mv| moves.push(mv));
    require!(!moves.is_empty(), "there is no ending and no move; a forced pass must be a move");
    require!(moves == listed, "the moves are {listed:?} one time and {moves:?} the next");
    distinct(&moves, seed_of(at))?;
    if let Some(count) = game.move_count(at) {
        require!(count == moves.len() as u64, "`move_count` says {count} of the moves {moves:?}");
    }
    for &mv in some_of(&moves, 2, seed_of(at)) {
        require!(game.try_play(at, mv).is_ok(), "`try_play` refuses the legal move {mv:?}");
    }
    for mv in moves {
        let child = game.play(at, mv);
        let _ = (game.mover(&child), game.ending(&child));
    }
    Ok(())
}

fn distinct<M: Eq + std::fmt::Debug>(moves: &[M], seed: usize) -> Check {
    for mv in some_of(moves, 32, seed) {
        require!(moves.iter().filter(|&m| m == mv).count() == 1, "the move {mv:?} comes twice");
    }
    Ok(())
}

pub(super) fn promises<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(ending) = game.ending(at) else { return Ok(()) };
    let (properties, score) = (game.properties(), ending.score(Player::First));
    let max = properties.scores().upper();
    require!(
        score.abs() <= max,
        "the game ends {} apart, beyond `scores_within({max})`",
        score.abs()
    );
    require!(properties.has_draws() || score != 0, "the game ends drawn, against `without_draws`");
    Ok(())
}

/// What follows from play returning to a position.
pub(super) fn cycle(game: &impl Game) -> Check {
    let properties = game.properties();
    require!(!properties.is_acyclic(), "play can return to this position, against `acyclic`");
    require!(properties.has_draws(), "play can go on for ever, against `without_draws`");
    Ok(())
}

/// How the positions met so far behaved, to see that equality leaves nothing out.
pub(super) struct Behaviours<G: Game>(HashMap<G::Position, Behaviour<G::Move>>);

type Behaviour<M> = (Player, Option<Ending>, Vec<M>);

impl<G: Game> Behaviours<G> {
    const REMEMBERED: usize = 20_000;

    pub(super) fn new() -> Self {
        Self(HashMap::default())
    }

    pub(super) fn check(&mut self, game: &G, at: &G::Position) -> Check {
        for &mv in some_of(&game.legal_moves(at), 16, seed_of(at)) {
            let (child, again) = (game.play(at, mv), game.play(at, mv));
            require!(child == again, "{mv:?} leads to {child:?} one time and {again:?} the next");
            require!(
                seed_of(&child) == seed_of(&again),
                "after {mv:?}, equal positions hash differently"
            );
            let behaviour = (game.mover(&child), game.ending(&child), game.legal_moves(&child));
            require!(
                behaviour.2 == game.legal_moves(&again),
                "after {mv:?}, the moves are unsteady"
            );
            if let Some((earlier, known)) = self.0.get_key_value(&child) {
                require!(
                    *known == behaviour,
                    "{mv:?} leads to {child:?}, which equals {earlier:?} and yet has another mover, \
                     another ending or other moves"
                );
            } else if self.0.len() < Self::REMEMBERED {
                self.0.insert(child, behaviour);
            }
        }
        Ok(())
    }
}

/// Any order is right, so only a panic is a fault.
pub(super) fn order<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(order) = game.order().filter(|_| game.ending(at).is_none()) else { return Ok(()) };
    let _ = (order.is_shallow(at), order.is_cheap(at), order.lookahead(at), order.estimate(at));
    for &mv in some_of(&game.legal_moves(at), 32, seed_of(at)) {
        let child = game.play(at, mv);
        let _ = (order.priority(at, mv, &child), order.estimate(&child));
    }
    Ok(())
}

pub(super) fn features<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(features) = game.features().filter(|_| game.ending(at).is_none()) else {
        return Ok(());
    };
    let (mut highest, count) = (0, features.feature_count());
    features.features_of(at, |feature| highest = highest.max(feature));
    require!(highest < count, "the feature {highest} is not below the count {count}");
    let (stage, stages) = (features.stage(at), features.stages());
    require!(stage < stages, "the stage {stage} is not below the count {stages}");
    Ok(())
}

pub(super) fn threats<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(threats) = game.threats().filter(|_| game.ending(at).is_none()) else { return Ok(()) };
    let (legal, mut forcing) = (game.legal_moves(at), Vec::new());
    threats.is_under_threat(at);
    threats.forcing_moves(at, |mv| forcing.push(mv));
    for mv in &forcing {
        require!(legal.contains(mv), "the forcing move {mv:?} is not legal");
    }
    distinct(&forcing, seed_of(at))
}
