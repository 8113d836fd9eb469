//! Df-pn against retrograde analysis, on random games with cycles.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use spielbaum_core::{Budget, Game, Outcome, Precision};
use spielbaum_solve::{Dfpn, Method, Retrograde, Solver};
use spielbaum_testkit::{GraphGame, Node, RandomGames};

use crate::agreement::{TABLES, Vertex, assert_true, budget, for_all};

/// One solver answers for all `positions`, so that each meets what the others left in its table.
fn assert_agrees(
    game: &GraphGame,
    positions: impl Iterator<Item = Vertex>,
    (table, threads): (Option<u64>, usize),
    precision: Precision,
) {
    let mut search = table.into_iter().fold(Dfpn::new(game), Dfpn::with_table_size);
    let mut retrograde = Retrograde::new(game);
    for at in positions {
        let found = search.solve(&at, precision, &budget(Method::Dfpn, threads)).unwrap();
        let known = retrograde.solve(&at, Precision::Distance, &Budget::new()).unwrap();
        let case = || format!("{found:?} at {at:?} of {game:?} with {table:?}");
        assert_eq!((found.limit(), found.score()), (None, known.score()), "{}", case());
        assert_true(game, &at, precision, &found, Method::Dfpn);
        let is_timed = precision == Precision::Distance && !game.properties().has_scores();
        if let Some(best) = found.best().filter(|_| is_timed && known.score() != Some(0)) {
            assert_eq!(found.plies(), known.plies(), "{}", case());
            assert!(game.is_best(&at, best, Precision::Distance), "{}", case());
        }
    }
}

#[test]
fn every_position_has_its_score() {
    for_all(RandomGames::new(), 400, &[Method::Dfpn], |game, _| {
        for table in TABLES {
            assert_agrees(game, game.positions(), (table, 1), Precision::Score);
        }
        true
    });
}

#[test]
fn every_win_has_its_distance_and_a_quickest_move() {
    for_all(RandomGames::new().without_scores(), 600, &[Method::Dfpn], |game, _| {
        let game = game.clone().with_promises(true);
        for table in TABLES {
            assert_agrees(&game, game.positions(), (table, 1), Precision::Distance);
        }
        true
    });
}

/// A game whose moves lead a little back or further ahead, to endings at the far end.
fn tangle(seed: u32) -> GraphGame {
    const NODES: u32 = 3_000;
    let roll = |about, sides: u32| {
        (FixedState::default().hash_one((seed, about)) % u64::from(sides)) as u32
    };
    let node = |number: u32| {
        let target = |mv| (number + roll((number, mv), 700)).saturating_sub(40 + 20 * (seed % 4));
        if number >= NODES {
            Node::end(2 * roll((number, 9), 2) as i16 - 1)
        } else {
            Node::moves((0..1 + roll((number, 8), 3)).map(target))
        }
    };
    GraphGame::new((0..NODES + 700).map(node))
}

#[test]
fn threads_agree_on_games_that_outgrow_the_table() {
    let mut outcomes = Vec::new();
    for seed in 0..8 {
        let game = tangle(seed);
        let positions = || game.positions().step_by(101).take(6);
        assert!(game.has_cycles());
        outcomes.extend(positions().map(|at| Outcome::of(game.score(&at))));
        for table in [Some(1 << 18), None] {
            let precision = [Precision::Score, Precision::Distance][seed as usize / 4];
            assert_agrees(&game, positions(), (table, 3), precision);
        }
    }
    assert!([Outcome::Win, Outcome::Draw, Outcome::Loss].iter().all(|one| outcomes.contains(one)));
}
