//! Proof-number search on real games, and what those games know.

mod chess;
mod gomoku;
mod hex;

use std::collections::HashMap;

use proptest::prelude::*;
use spielbaum_core::ability::{Bounds, Dominance, Key};
use spielbaum_core::{Budget, Ending, Game, Limit, Outcome, Player, Precision, Score};
use spielbaum_games::hex::Hex;
use spielbaum_games::mnk::Mnk;
use spielbaum_solve::{Dfpn, ProofNumber, Solver, ThreatSearch};
use spielbaum_testkit::{GraphGame, Node, seeded};

fn outcome<G: Game>(mut solver: impl Solver<G>) -> Option<Outcome> {
    let start = solver.game().start();
    solver.solve(&start, Precision::Outcome, &Budget::new()).unwrap().outcome()
}

#[test]
fn small_mnk_games_have_their_known_values() {
    for (width, height, k, value) in
        [(3, 3, 3, Outcome::Draw), (4, 4, 3, Outcome::Win), (4, 4, 4, Outcome::Draw)]
    {
        let game = Mnk::new(width, height, k).unwrap();
        assert_eq!([outcome(Dfpn::new(&game)), outcome(ProofNumber::new(&game))], [Some(value); 2]);
    }
    let game = Mnk::new(5, 5, 4).unwrap();
    assert_eq!(outcome(Dfpn::new(&game)), Some(Outcome::Draw));
}

/// The mover's score by the bare rules, in a game of alternating turns and scores within 1.
fn plain<G: Game>(game: &G, at: &G::Position, known: &mut HashMap<G::Position, Score>) -> Score {
    if let Some(score) = game.ending(at).map(|e| e.score(game.mover(at))).or(known.get(at).copied())
    {
        return score;
    }
    let mut best = -1;
    for mv in game.legal_moves(at) {
        if best < 1 {
            best = best.max(-plain(game, &game.play(at, mv), known));
        }
    }
    known.insert(at.clone(), best);
    best
}

/// Plays the choices, and unless that ends the game compares what the game says of every
/// position that the plain search meets. This goes far deeper than the conformance suite.
fn assert_knowledge_holds<G: Game>(game: &G, choices: &[usize]) {
    let mut root = game.start();
    for choice in choices {
        let moves = game.legal_moves(&root);
        let child = game.play(&root, moves[choice % moves.len()]);
        if game.ending(&child).is_some() {
            return;
        }
        root = child;
    }
    let (known, mut keys) = (&mut HashMap::new(), HashMap::new());
    let score = plain(game, &root, known);
    let found = Dfpn::new(game).solve(&root, Precision::Score, &Budget::new()).unwrap();
    assert_eq!(found.score(), Some(score), "{root:?}");
    assert_eq!(plain(game, &game.play(&root, found.best().unwrap()), known), -score, "{root:?}");

    for (at, score) in known.clone() {
        let mut moves = Vec::new();
        let said = game.dominance().unwrap().candidates(&at, |mv| moves.push(mv));
        let after = moves.into_iter().map(|mv| -plain(game, &game.play(&at, mv), known));
        assert_eq!(said.or(after.max()), Some(score), "{at:?}");
        assert_eq!(*keys.entry(game.key().unwrap().key_of(&at)).or_insert(score), score, "{at:?}");
        let holds =
            |target| game.bounds().is_none_or(|b| b.score_range(&at, target).contains(score));
        assert!(holds(0) && holds(1), "{at:?}");
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn what_hex_knows_is_true(size in 4..=6_usize, choices in prop::collection::vec(0..720_usize, 26)) {
        assert_knowledge_holds(&Hex::new(size).unwrap(), &choices[..size * size - 10]);
    }

    #[test]
    fn what_mnk_knows_is_true(width in 4..=5_usize, choices in prop::collection::vec(0..720_usize, 11)) {
        assert_knowledge_holds(&Mnk::new(width, 4, 4).unwrap(), &choices[..4 * width - 9]);
    }
}

#[test]
fn a_long_game_needs_no_stack() {
    const PLIES: u32 = 100_001;
    let game = Countdown(PLIES);
    assert_eq!(
        [outcome(Dfpn::new(&game)), outcome(ProofNumber::new(&game))],
        [Some(Outcome::Win); 2]
    );
}

/// So many forced moves, of which the last one wins.
struct Countdown(u32);

impl Game for Countdown {
    type Position = u32;
    type Move = ();

    fn start(&self) -> u32 {
        0
    }

    fn mover(&self, &plies: &u32) -> Player {
        Player::after(plies)
    }

    fn ending(&self, plies: &u32) -> Option<Ending> {
        (*plies == self.0).then(|| Ending::win(self.mover(plies).other()))
    }

    fn moves(&self, _: &u32, mut emit: impl FnMut(())) {
        emit(());
    }

    fn play(&self, plies: &u32, (): ()) -> u32 {
        plies + 1
    }
}

#[test]
fn memory_stops_the_best_first_form_and_not_the_depth_first_one() {
    const LIMIT: u64 = 1 << 20;
    let (game, budget) = (Mnk::new(5, 5, 4).unwrap(), Budget::new().with_memory(LIMIT));
    let found = ProofNumber::new(&game).solve(&game.start(), Precision::Outcome, &budget).unwrap();
    assert!(matches!(found.limit(), Some(Limit::Memory { .. })), "{found:?}");
    let found = Dfpn::new(&game).solve(&game.start(), Precision::Outcome, &budget).unwrap();
    assert!(found.outcome() == Some(Outcome::Draw) && found.cost().memory <= LIMIT, "{found:?}");
}

#[test]
fn threat_search_says_what_it_lacks() {
    let game = GraphGame::new([Node::moves([1]), Node::end(-1)]);
    let error = ThreatSearch::new(&game).solve(&game.start(), Precision::Outcome, &Budget::new());
    assert!(error.unwrap_err().to_string().contains("`threats`"));
}
