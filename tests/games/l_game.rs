use spielbaum_core::ability::Notation;
use spielbaum_core::{Game, notation};
use spielbaum_games::l_game::LGame;
use spielbaum_testkit::Conformance;

use crate::figures::*;

#[test]
fn conforms() {
    Conformance::new(&LGame::new()).with_playouts(4).with_max_plies(20).assert();
}

#[test]
fn has_its_known_arrangements() {
    let game = LGame::new();
    assert_eq!(game.write_position(&game.start()).unwrap(), "nAA./.BA./.BA./.BBn A");
    assert_eq!(perfts(&game, 1), [65]);
    assert_eq!(slots(&game, 0).count(), 2_296);
    assert_eq!(slots(&game, 0).filter(|position| game.ending(position).is_some()).count(), 15);
}

#[test]
fn reads_cells_in_any_order() {
    let game = LGame::new();
    let mv = notation::parse_move(&game, &game.start(), "D3 c3 c2 c1 a1-b1").unwrap();
    assert_eq!(notation::move_name(&game, &game.start(), mv), "c1c2c3d3,a1-b1");
    let after = position(&game, ".nA./.BA./.BAA/.BBn B");
    assert_eq!(position(&game, "c1c2c3d3 a1-b1"), after);
    assert_eq!(position(&game, ".nA. .BA.\n.BAA .BBn b"), after);
    assert_eq!(position(&game, "c1c2c3d3, a1-b1 a2a3a4b4"), position(&game, ".nA./B.A./B.AA/BB.n"));
}

#[test]
fn errors_say_what_is_wrong() {
    let game = LGame::new();
    let positions = [
        ("nAA./.BA./.BA./.BB.", "2 neutral stones, not 1"),
        ("nA../.BAA/.BA./.BBn", "cells of A do not form an L"),
        ("nAA./.BA./.BA.", "4 rows, not 3"),
        ("nAA./.BA./.BA./.BBn C", "`C` is not the mover"),
        ("nAA./.BA./.BA./.BB?", "`?` is not"),
    ];
    assert_refused(&game, &positions);
    let moves = [
        ("b1c1c2c3", "new place"),
        ("c1c2d1d2", "do not form an L"),
        ("a1b1c1c2", "a1 is occupied"),
        ("c1c2c3d3,a2-a3", "a2 has no neutral stone"),
        ("c1c2c3d3,a1-d3", "d3 is occupied"),
    ];
    assert_moves_refused(&game, "", &moves);
}
