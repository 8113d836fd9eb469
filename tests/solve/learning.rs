//! Learned weights: that they help, that they only steer, and their file.

use proptest::prelude::*;
use spielbaum_core::ability::{Ability, Features};
use spielbaum_core::{Budget, Cancel, Game, Limit, Precision, Restricted, notation};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_games::othello::Othello;
use spielbaum_prob::Rng;
use spielbaum_solve::{AlphaBeta, Error, Learner, Method, Solver, Weights};
use spielbaum_testkit::{GraphGame, Node, RandomGames, seeded};

fn one_thread() -> Budget {
    Budget::new().with_threads(1)
}

fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// Weights for `game`, written by the layout in `docs/file-formats.md`. They are random or extreme,
/// and on any scale, whether or not that suits the game.
fn hostile<G: Game>(game: &G, seed: u64) -> Weights {
    let (features, mut rng) = (game.features().unwrap(), Rng::new(seed));
    let [kind, point] = [[0, 1], [0, 20_000], [0, u32::MAX], [1, 0], [2, 0]][rng.index(5)];
    let (rows, stages) =
        (features.feature_count(), features.stages() * if kind == 2 { 2 } else { 1 });
    let header = [1, kind, point, 0, rows as u32, stages as u32];
    let mut file = [b"SPBMWGTS", header.map(u32::to_le_bytes).as_flattened()].concat();
    let style = rng.index(3);
    file.extend((0..32 * rows + 266 * stages).map(|_| match style {
        0 => rng.index(256) as u8,
        1 => [0x7f, 0x80, 0xff, 0][rng.index(4)],
        _ => [0, 0, 0, 1, 0xff][rng.index(5)],
    }));
    Weights::from_bytes(&sealed(file)).unwrap()
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn no_weights_change_an_answer(
        game in RandomGames::new().without_cycles().with_ability(Ability::Features),
        seed: u64,
        threads in 1..=2_usize,
    ) {
        let (start, weights) = (game.start(), hostile(&game, seed));
        for method in [Method::AlphaBeta, Method::Mtdf, Method::Dfpn, Method::ProofNumber, Method::Auto] {
            let mut solver = method.solver(&game, None);
            solver.steer(Some(&weights))?;
            let solution = solver.solve(&start, Precision::Score, &Budget::new().with_threads(threads))?;
            prop_assert_eq!(solution.score(), Some(game.score(&start)), "{}", method);
            if let Some(child) = solution.best().map(|mv| game.play(&start, mv)) {
                let sign = if game.mover(&child) == game.mover(&start) { 1 } else { -1 };
                prop_assert_eq!(sign * game.score(&child), game.score(&start), "{}", method);
            }
        }
    }
}

/// The score and the nodes.
fn solved<G: Game>(game: &G, moves: &str, weights: Option<Option<&Weights>>) -> (i32, u64) {
    let mut solver = AlphaBeta::new(game);
    weights.into_iter().for_each(|weights| solver.steer(weights).unwrap());
    let position = notation::parse_position(game, moves).unwrap();
    let budget = one_thread().with_nodes(3_000_000);
    let solution = solver.solve(&position, Precision::Score, &budget).unwrap();
    (solution.score().unwrap(), solution.cost().nodes)
}

const FEINSTEIN: &str = "c2 b4 c5 d2 e4 e3 d1 c1 b1 d5 d6 f4 b3 b2";

#[test]
fn hostile_weights_change_no_score_of_a_real_game() {
    let (othello, connect_four) = (Othello::new(6, 6).unwrap(), ConnectFour::new(6, 4).unwrap());
    let moves = format!("{FEINSTEIN} f3 f2 e2 b6 a4 c6");
    for seed in 0..6 {
        assert_eq!(solved(&othello, &moves, Some(Some(&hostile(&othello, seed)))).0, -4);
        let weights = hostile(&connect_four, seed);
        let expected = solved(&connect_four, "33443", Some(None)).0;
        assert_eq!(solved(&connect_four, "33443", Some(Some(&weights))).0, expected);
    }
}

#[test]
fn the_stored_weights_fit_their_games_and_save_nodes() {
    let small = Othello::new(6, 6).unwrap();
    let moves = FEINSTEIN.strip_suffix(" b3 b2").unwrap();
    let (with, without) = (solved(&small, moves, None), solved(&small, moves, Some(None)));
    assert!([with.0, without.0] == [-4; 2] && 4 * with.1 < 3 * without.1, "{with:?} {without:?}");

    fn size<G: Game>(game: &G, name: &str) -> usize {
        let file = game.features().unwrap().stored_weights().unwrap();
        let weights = Weights::from_bytes(file).unwrap();
        assert_eq!(weights.game(), Some(name));
        AlphaBeta::new(game).steer(Some(&weights)).unwrap();
        file.len()
    }
    let mut total = size(&small, "othello:6x6") + size(&Othello::standard(), "othello:8x8");
    for (width, height) in [(7, 6), (8, 5), (6, 7), (9, 5), (7, 7), (8, 6)] {
        let name = format!("connect-four:{width}x{height}");
        total += size(&ConnectFour::new(width, height).unwrap(), &name);
    }
    assert!(total <= 3_000_000, "{total}");
}

#[test]
fn learning_saves_nodes_on_positions_that_it_did_not_see() {
    let game = Othello::new(6, 6).unwrap();
    let game = Restricted::new(&game).without(Ability::Order);
    let learned = Learner::new(&game).with_positions(150_000).learn(&Budget::new()).unwrap();
    assert!(learned.positions >= 150_000 && learned.trials >= 30, "{learned:?}");
    assert!(5 * learned.nodes_after < 4 * learned.nodes_before, "{learned:?}");
}

#[test]
fn proof_numbers_start_from_the_weights() {
    let game = Othello::new(6, 6).unwrap();
    let position = notation::parse_position(&game, &format!("{FEINSTEIN} f3 f2")).unwrap();
    for method in [Method::Dfpn, Method::ProofNumber] {
        let [with, without] = [true, false].map(|uses_weights| {
            let mut solver = method.solver(&game, None);
            if !uses_weights {
                solver.steer(None).unwrap();
            }
            solver.solve(&position, Precision::Outcome, &one_thread()).unwrap()
        });
        assert_eq!(with.outcome(), without.outcome());
        assert!(with.cost().nodes < without.cost().nodes, "{with:?} {without:?}");
    }
}

fn learned(seed: u64, threads: usize) -> Weights {
    let (game, budget) = (ConnectFour::new(5, 4).unwrap(), Budget::new().with_threads(threads));
    Learner::new(&game).with_seed(seed).with_positions(5_000).learn(&budget).unwrap().weights
}

#[test]
fn a_seed_gives_the_same_weights_at_any_number_of_threads() {
    assert_eq!(learned(1, 1), learned(1, 3));
    assert_ne!(learned(1, 1), learned(2, 1));
}

#[test]
fn a_file_is_read_back_and_a_damaged_one_is_refused() {
    let (weights, refusal) =
        (learned(0, 1), |file: &[u8]| Weights::from_bytes(file).unwrap_err().to_string());
    let file = weights.to_bytes();
    assert_eq!(Weights::from_bytes(&file).unwrap(), weights);
    assert!(refusal(b"").contains("no file of weights"));
    for cut in [8, 11, 20, 40, file.len() / 2, file.len() - 1] {
        assert!(refusal(&file[..cut]).contains("truncated or altered"));
    }
    // Each word of the header in turn, under a checksum that is right.
    for place in (8..32).step_by(4) {
        let mut altered = file[..file.len() - 4].to_vec();
        altered[place] += 1;
        let cause = if place == 8 { "newer format" } else { "truncated or altered" };
        assert!(refusal(&sealed(altered)).contains(cause), "{place}");
    }
}

#[test]
fn weights_for_another_game_are_refused() {
    let (weights, game) = (learned(0, 1), ConnectFour::new(6, 4).unwrap());
    let unnamed = Restricted::new(&game).without(Ability::Encoding);
    for (game, cause) in [
        (Restricted::new(&game), "for connect-four:5x4, not for connect-four:6x4"),
        (unnamed, "learn them again"),
        (unnamed.without(Ability::Features), "does not offer the ability `features`"),
    ] {
        let error = AlphaBeta::new(&game).steer(Some(&weights)).unwrap_err();
        assert!(matches!(error, Error::Weights(_)) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn learning_keeps_to_its_budget_and_refuses_what_it_cannot_do() {
    let (game, cancel) = (Othello::standard(), Cancel::new());
    let learn = |budget: Budget| Learner::new(&game).learn(&budget);
    assert!(matches!(
        learn(Budget::new().with_memory(1 << 20)),
        Err(Error::Limit(Limit::Memory { .. }))
    ));
    assert!(learn(Budget::new().with_nodes(2_000)).unwrap().positions < 5_000);
    cancel.cancel();
    let cancelled = learn(Budget::new().with_cancel(cancel)).unwrap();
    assert_eq!((cancelled.positions, cancelled.limit), (0, Some(Limit::Cancelled)));

    let circle = GraphGame::new([Node::moves([1]), Node::moves([0])]);
    assert!(matches!(Learner::new(&circle).learn(&Budget::new()), Err(Error::Unsupported { .. })));
    let circle = circle.with_abilities(&[Ability::Features]);
    assert!(matches!(Learner::new(&circle).learn(&Budget::new()), Err(Error::Cycle { .. })));
}
