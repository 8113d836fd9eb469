use spielbaum_core::ability::{Encoding, Threats};
use spielbaum_core::{Budget, Game, Player, notation};
use spielbaum_games::ParameterError;
use spielbaum_games::mnk::{Mnk, Position};
use spielbaum_testkit::{BruteForce, Conformance};

use crate::figures::{assert_refused, perfts, position, set_up_boards};

#[test]
fn tic_tac_toe_has_its_known_counts() {
    let game = Mnk::tic_tac_toe();
    let solved = BruteForce::solve(&game, &game.start(), &Budget::new()).unwrap();
    let count =
        |test: &dyn Fn(&Position) -> bool| solved.positions().iter().filter(|p| test(p)).count();
    assert_eq!(count(&|p| game.ending(p).is_some()), 958);
    assert_eq!(
        [1, 0, -1].map(|score| count(&|p| solved.score(p) == Some(score))),
        [2836, 1068, 1574]
    );

    // The plays of n plies that end are those that have no next ply.
    let plays = perfts(&game, 9);
    let ended = (1..9).map(|ply| plays[ply - 1] - plays[ply] / (9 - ply as u64));
    assert_eq!(ended.sum::<u64>() + plays[8], 255_168);
}

#[test]
fn small_boards_conform_in_every_position() {
    for (width, height, k) in [(3, 3, 3), (1, 1, 1), (3, 2, 2), (1, 7, 3), (7, 1, 2), (2, 2, 5)] {
        let game = Mnk::new(width, height, k).unwrap();
        assert!(Conformance::new(&game).with_search_nodes(6000).assert().exhaustive);
    }
}

#[test]
fn larger_boards_conform() {
    for (width, height, k, playouts) in
        [(5, 4, 4, 12), (5, 5, 4, 6), (8, 8, 7, 2), (9, 8, 6, 2), (19, 19, 5, 1)]
    {
        let game = Mnk::new(width, height, k).unwrap();
        assert!(Conformance::new(&game).with_playouts(playouts).assert().values > 0);
    }
}

#[test]
fn rows_count_in_every_direction_and_never_wrap() {
    let game = Mnk::gomoku();
    let winner = |row: &str| {
        let replies = ["a8", "c8", "e8", "g8", "i8", ""];
        let moves: Vec<_> = row.split(' ').zip(replies).map(|(a, b)| format!("{a} {b}")).collect();
        let text = moves.join(" ");
        let end = position(
            &game,
            text.trim().rsplit_once(' ').filter(|_| moves.len() == 5).map_or(&text, |t| t.0),
        );
        game.ending(&end).and_then(|ending| ending.winner())
    };
    for row in [
        "k15 l15 m15 n15 o15",
        "o1 o2 o3 o4 o5",
        "k1 l2 m3 n4 o5",
        "a15 b14 c13 d12 e11",
        "a1 b1 c1 e1 f1 d1",
    ] {
        assert_eq!(winner(row), Some(Player::First), "{row}");
    }
    for row in ["m1 n1 o1 a2 b2", "m1 n2 o3 a5 b6", "b1 a2 o2 n3 m4", "a1 b1 c1 d1 f1"] {
        assert_eq!(winner(row), None, "{row}");
    }
}

#[test]
fn forcing_moves_are_the_fours_and_open_threes() {
    let game = Mnk::gomoku();
    let forcing = |text| {
        let (at, mut names) = (position(&game, text), Vec::new());
        game.threats()
            .unwrap()
            .forcing_moves(&at, |mv| names.push(notation::move_name(&game, &at, mv)));
        names.join(" ")
    };
    assert_eq!(forcing("h8 a1 i8 a15"), "f8 g8 j8 k8");
    assert_eq!(forcing("h8 g8 i8 a1 j8 a15"), "k8 l8");
    assert_eq!(forcing("h8 g8 i8 a1 j8 a15 k8"), "l8");
    assert_eq!(forcing("h8 a1"), "");
    let threatened = |text| game.threats().unwrap().is_under_threat(&position(&game, text));
    assert!(threatened("h8 a1 i8 a15 k8") && !threatened("h8 g8 i8 a1 j8"));
}

#[test]
fn moves_are_read_as_people_write_them() {
    let game = Mnk::gomoku();
    for text in ["H8 I9 h10", "h8,i9, h10", "h8i9h10"] {
        assert_eq!(position(&game, text), position(&game, "h8 i9 h10"));
    }
    assert_refused(
        &Mnk::tic_tac_toe(),
        &[
            ("b2 b2", "move 2: b2 is already taken"),
            ("d1", "off the board"),
            ("2b", "column letter"),
            ("a1 b1 a2 b2 a3 b3", "after the end"),
        ],
    );
    let game = Mnk::tic_tac_toe();
    assert_eq!(
        notation::draw(&game, &position(&game, "a1 c3")),
        "3 . . O\n2 . . .\n1 X . .\n  a b c"
    );
}

#[test]
fn sizes_are_checked_and_named() {
    assert!(matches!(Mnk::new(20, 3, 3), Err(ParameterError::TooLarge { limit: 19, .. })));
    assert!(matches!(Mnk::new(3, 3, 0), Err(ParameterError::TooSmall { .. })));
    let name = |w, h, k| Mnk::new(w, h, k).unwrap().encoding().unwrap().name();
    assert_eq!(
        [name(3, 3, 3), name(15, 15, 5), name(6, 5, 4)],
        ["tic-tac-toe", "gomoku", "mnk:6x5x4"]
    );
}

#[test]
fn a_board_is_set_up_from_its_top_row() {
    let game = Mnk::new(4, 2, 3).unwrap();
    assert_eq!(position(&game, "...O/X... X"), position(&game, "a1 d2"));
    assert_eq!(game.mover(&position(&game, "..../.... O")), Player::Second);
    assert_refused(
        &game,
        &[("XXX./OOO. O", "both X and O have won"), ("..../.OOO O", "O has already")],
    );
}

#[test]
fn set_up_boards_conform() {
    for (width, height, k) in [(3, 3, 3), (4, 4, 4), (5, 4, 4)] {
        let game = Mnk::new(width, height, k).unwrap();
        let starts = set_up_boards(&game, [width, height], 16);
        let suite = Conformance::new(&game).with_search_nodes(300).with_starts(starts);
        assert!(suite.assert().values > 0);
    }
}
