use spielbaum_core::ability::{Dominance, Notation};
use spielbaum_core::{Game, Player, notation};
use spielbaum_games::ParameterError;
use spielbaum_games::hex::Hex;
use spielbaum_testkit::Conformance;

use crate::figures::{assert_refused, position, set_up_boards};

#[test]
fn small_boards_conform_in_every_position() {
    for size in 1..=3 {
        let game = Hex::new(size).unwrap();
        assert!(Conformance::new(&game).with_search_nodes(6000).assert().exhaustive);
    }
}

#[test]
fn larger_boards_conform() {
    for (size, playouts) in [(4, 12), (5, 12), (6, 6), (8, 2), (9, 2), (19, 1)] {
        let game = Hex::new(size).unwrap();
        assert!(Conformance::new(&game).with_playouts(playouts).assert().values > 0);
    }
}

#[test]
fn only_the_short_diagonal_is_a_chain() {
    let game = Hex::new(3).unwrap();
    let winner = |text| game.ending(&position(&game, text)).and_then(|ending| ending.winner());
    assert_eq!(winner("c1 a1 b2 b1 a3"), Some(Player::First));
    assert_eq!(winner("a1 c1 b2 b1 c3"), None);
    assert_eq!(winner("a1 a2 b1 b2 c1"), None);
    assert_eq!(winner("a1 a2 b1 b2 c1 c2"), Some(Player::Second));
}

#[test]
fn templates_are_found_without_search() {
    let verdict = |size, text| {
        let game = Hex::new(size).unwrap();
        game.dominance().unwrap().candidates(&position(&game, text), |_| ())
    };
    // The centre of 5×5 reaches both edges through third-row templates.
    assert_eq!(verdict(5, "c3"), Some(-1));
    assert_eq!(verdict(8, ""), None);
}

#[test]
fn bad_input_is_refused() {
    assert!(matches!(Hex::new(20), Err(ParameterError::TooLarge { limit: 19, .. })));
    assert!(matches!(Hex::new(0), Err(ParameterError::TooSmall { .. })));
    assert_refused(&Hex::new(5).unwrap(), &[("c3 C3", "already taken"), ("a6", "a1 to e5")]);
}

#[test]
fn a_board_is_set_up_with_any_stones_and_either_mover() {
    let game = Hex::new(3).unwrap();
    let played = position(&game, "b2 b1 c3");
    assert_eq!(game.notation().unwrap().write_position(&played).unwrap(), ".O./.X./..X O");
    for text in [".O./.X./..X O", ".o. .x. ..x w", ".O./.X./..X", &notation::draw(&game, &played)] {
        assert_eq!(position(&game, text), played, "{text}");
    }
    assert_eq!(game.mover(&position(&game, "OO./O../... O")), Player::Second);
    assert_eq!(
        game.ending(&position(&game, "X../X../X.. O")).unwrap().winner(),
        Some(Player::First)
    );
    assert_refused(
        &game,
        &[
            ("X../X../X.. X", "X has already won"),
            ("OO./O../...", "with 0 of X and 3 of O, the rows must be followed by the mover"),
            (".../... X", "3 rows, not 2"),
            (".../..../... X", "does not have 3 cells"),
            (".../.Z./... X", "`Z` is not `X`, `O` or `.`"),
            (".../.../... Y", "`Y` is not the mover"),
        ],
    );
}

#[test]
fn set_up_boards_conform() {
    for size in [3, 4, 5] {
        let game = Hex::new(size).unwrap();
        let starts = set_up_boards(&game, [size; 2], 16);
        let suite = Conformance::new(&game).with_search_nodes(300).with_starts(starts);
        assert!(suite.assert().values > 0);
    }
}
