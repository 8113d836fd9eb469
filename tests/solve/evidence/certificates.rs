//! What the builder makes is accepted, and plays.

use spielbaum_core::ability::Ability;
use spielbaum_core::{Game, Limit, Outcome, Precision, notation};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_prob::Rng;
use spielbaum_proof::{Assurance, Certificate};
use spielbaum_solve::{AlphaBeta, Certifier, Error, Method};
use spielbaum_testkit::{GraphGame, Node, RandomGames};

use super::{budget, certified};

/// Lets each strategy play against random moves.
fn assert_plays<G: Game>(game: &G, certificate: &Certificate<G>, seed: u64) {
    let mut rng = Rng::new(seed);
    for strategy in certificate.strategies() {
        let mut position = certificate.root().clone();
        for _ in 0..200 {
            let moves = game.legal_moves(&position);
            if moves.is_empty() {
                break;
            }
            let mv = if game.mover(&position) == strategy.player() {
                certificate.best_move(&position).expect("the strategy has a move")
            } else {
                moves[rng.index(moves.len())]
            };
            position = game.try_play(&position, mv).unwrap();
        }
        let score = game.ending(&position).map_or(0, |ending| ending.score(strategy.player()));
        assert!(score >= strategy.target(), "seed {seed}: {strategy:?} got {score}");
    }
}

#[test]
fn every_certificate_of_a_random_game_verifies_survives_a_file_and_plays() {
    let methods = [Method::Auto, Method::AlphaBeta, Method::Retrograde, Method::Mtdf, Method::Auto];
    let mut with_cycles = 0;
    for seed in 0..3_000 {
        let game = RandomGames::new().generate(seed);
        let precision = if seed % 2 == 0 { Precision::Outcome } else { Precision::Score };
        let certifier = Certifier::new(&game).with_leaf_nodes([0, 6, 300][seed as usize % 3]);
        let tiny_table = (seed % 7 == 0).then_some(64);
        let solver = &mut *methods[seed as usize % 5].solver(&game, tiny_table);
        let budget = budget().with_threads(1 + seed as usize / 2 % 2);
        let mut certificate = match certifier.certify(solver, &game.start(), precision, &budget) {
            Err(Error::Cycle { .. }) if game.has_cycles() => continue,
            made => made.unwrap_or_else(|error| panic!("{error}: {game:?}")),
        };
        if Ability::offered_by(&game).contains(&Ability::Encoding) {
            let bytes = certificate.to_bytes(&budget).unwrap();
            certificate = Certificate::from_bytes(&game, &bytes, &budget).unwrap();
            assert_eq!(certificate.to_bytes(&budget).unwrap(), bytes, "{game:?}");
        }
        let verdict =
            certificate.check(&budget).unwrap_or_else(|error| panic!("{error}: {game:?}"));
        let score = game.score(&game.start());
        assert_eq!(verdict.value().outcome(), Some(Outcome::of(score)), "{game:?}");
        if precision == Precision::Score && game.properties().has_scores() {
            assert_eq!(verdict.value().score(), Some(score), "{game:?}");
        }
        assert_plays(&game, &certificate, seed);
        with_cycles += usize::from(game.has_cycles());
    }
    assert!(with_cycles > 300, "only {with_cycles} games had cycles");
}

#[test]
fn connect_four_is_proved_with_leaves_of_any_size() {
    let game = ConnectFour::new(5, 4).unwrap();
    let sizes = [0, 40, 1_000].map(|leaf_nodes| {
        let certificate = certified(&game, Precision::Outcome, leaf_nodes);
        let verdict = certificate.check(&budget()).unwrap();
        assert_eq!((verdict.value().score(), verdict.assurance()), (Some(0), Assurance::Proved));
        (0..20).for_each(|seed| assert_plays(&game, &certificate, seed));
        certificate.positions()
    });
    assert!(sizes.is_sorted_by(|a, b| a > b), "{sizes:?}");
}

#[test]
fn a_score_is_proved_from_both_sides() {
    // The first player has an open three, and wins with their fourth stone.
    let game = ConnectFour::standard();
    let position = notation::parse_position(&game, "44556").unwrap();
    let solver = &mut AlphaBeta::new(&game);
    let certificate = Certifier::new(&game).certify(solver, &position, Precision::Score, &budget());
    let certificate = certificate.unwrap();
    assert_eq!(certificate.strategies().count(), 2);
    assert_eq!(certificate.check(&budget()).unwrap().value().score(), Some(-18));
}

#[test]
fn building_and_checking_stop_at_the_budget() {
    let game = ConnectFour::new(5, 4).unwrap();
    let certifier = Certifier::new(&game).with_leaf_nodes(0);
    let cramped = budget().with_memory(200_000);
    let built =
        certifier.certify(&mut AlphaBeta::new(&game), &game.start(), Precision::Outcome, &cramped);
    assert!(matches!(built, Err(Error::Limit(Limit::Memory { .. }))), "{built:?}");

    let certificate = certified(&game, Precision::Outcome, 0);
    let stopped = |budget| certificate.check(&budget).map_err(Error::from);
    assert!(matches!(stopped(budget().with_nodes(50)), Err(Error::Limit(Limit::Nodes))));
    assert!(matches!(stopped(cramped), Err(Error::Limit(Limit::Memory { .. }))));
}

#[test]
fn a_small_proof_is_drawn_with_one_move_for_the_winner_and_all_for_the_loser() {
    let nodes =
        [Node::moves([3, 1]), Node::moves([2, 4]), Node::end(1), Node::end(1), Node::end(2)];
    let game = GraphGame::new(nodes);
    let certificate = certified(&game, Precision::Outcome, 0);
    let dot = certificate.to_dot(4).unwrap();
    assert_eq!((dot.matches("n0 -> ").count(), dot.matches("n1 -> ").count()), (1, 2), "{dot}");
    assert_eq!(certificate.to_dot(3), None);
}
