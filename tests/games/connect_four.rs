//! Connect Four against its published counts and its plain rules.

use std::collections::HashSet;

use spielbaum_core::ability::{Bounds, Pace};
use spielbaum_core::notation::{draw, parse_position, parse_record};
use spielbaum_core::{Budget, Game, Outcome, Score, ScoreRange};
use spielbaum_games::ParameterError;
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_testkit::{BruteForce, Conformance};

#[test]
fn distinct_positions_by_ply() {
    let game = ConnectFour::standard();
    let mut positions = HashSet::from([game.start()]);
    for count in [7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275] {
        let children = |p| game.legal_moves(&p).into_iter().map(move |mv| (p, mv));
        positions =
            positions.into_iter().flat_map(children).map(|(p, mv)| game.play(&p, mv)).collect();
        assert_eq!(positions.len(), count);
    }
    assert_eq!(spielbaum_tree::perft(&game, &game.start(), 7, &Budget::new()), Ok(823_536));
}

#[test]
fn small_boards_conform() {
    for (width, height) in [(1, 5), (5, 1), (3, 4), (4, 3), (4, 4), (5, 5), (4, 7), (7, 6), (8, 7)]
    {
        let game = ConnectFour::new(width, height).unwrap();
        assert!(Conformance::new(&game).check().unwrap().values > 0);
    }
}

#[test]
fn bounds_hold_in_every_position_of_some_endgames() {
    let mut decided_by_zugzwang = 0;
    for (width, height, moves) in [(4, 4, "2"), (5, 5, "3333322222441"), (4, 6, "22222233331")] {
        let game = ConnectFour::new(width, height).unwrap();
        let start = parse_position(&game, moves).unwrap();
        let solved = BruteForce::solve(&game, &start, &Budget::new()).unwrap();
        for position in solved.positions().iter().filter(|at| game.ending(at).is_none()) {
            let score = solved.score(position).unwrap();
            let unasked = game.score_range(position, Score::MAX);
            for target in -2..=1 {
                let range = game.score_range(position, target);
                assert!(range.contains(score), "{range:?}\n{}", draw(&game, position));
                decided_by_zugzwang += usize::from(range != unasked);
            }
        }
    }
    assert!(decided_by_zugzwang > 1000, "{decided_by_zugzwang}");
}

#[test]
fn large_boards_conform() {
    for (width, height) in [(5, 4), (8, 8), (9, 7), (16, 7)] {
        Conformance::new(&ConnectFour::large(width, height).unwrap()).with_playouts(4).assert();
    }
}

#[test]
fn scores_and_distances_convert_both_ways() {
    for (game, moves) in [(ConnectFour::standard(), "4"), (ConnectFour::new(5, 5).unwrap(), "")] {
        let position = parse_position(&game, moves).unwrap();
        for plies in 1..=24 {
            let outcome = if plies % 2 == 1 { Outcome::Win } else { Outcome::Loss };
            assert_eq!(game.plies(&position, game.score(&position, outcome, plies)), plies);
        }
    }
    let game = ConnectFour::standard();
    assert_eq!(game.plies(&game.start(), 1), 41);
}

#[test]
fn illegal_moves_are_explained() {
    let error = |text| parse_position(&ConnectFour::standard(), text).unwrap_err().to_string();
    assert_eq!(error("4444444"), "move 7: column 4 is full");
    assert_eq!(error("48"), "move 2: `8` is not a column from 1 to 7");
    assert_eq!(error("12121212"), "move 8: `2` comes after the end of the game");
}

#[test]
fn sizes_past_the_limit_are_refused() {
    assert!(matches!(ConnectFour::new(8, 8), Err(ParameterError::TooLarge { limit: 64, .. })));
    assert!(matches!(ConnectFour::large(12, 12), Err(ParameterError::TooLarge { limit: 128, .. })));
    assert!(matches!(ConnectFour::new(0, 4), Err(ParameterError::TooSmall { .. })));
}

#[test]
fn lines_and_pictures() {
    let game = ConnectFour::new(4, 2).unwrap();
    for line in ["221 -3", " 221\t-3 ", "221;-3", "\"221\",\"-3\""] {
        let record = parse_record(&game, line).unwrap();
        assert_eq!((record.position(), record.expected()), ("221", Some(ScoreRange::exact(-3))));
    }
    assert_eq!(draw(&game, &parse_position(&game, "221").unwrap()), ". O . .\nX X . .\n1 2 3 4");
}
