use spielbaum_core::ability::{Index, Notation, Scope};
use spielbaum_core::{Game, Player, notation};
use spielbaum_games::checkers::Checkers;
use spielbaum_testkit::Conformance;

use crate::figures::*;

fn tiers(game: &Checkers) -> Vec<u64> {
    let Scope::Placements(tiers) = game.scope() else { panic!("an endgame") };
    tiers
}

#[test]
fn conforms() {
    Conformance::new(&Checkers::new()).with_playouts(30).assert();
    let game = Checkers::endgames(5).unwrap();
    let starts = ["W:WK10,22:BK3", "B:W30,31:B9,14,K1"].map(|fen| position(&game, fen));
    Conformance::new(&game).with_starts(starts).with_playouts(30).assert();
}

#[test]
fn perft() {
    assert_eq!(perfts(&Checkers::new(), 8), [7, 49, 302, 1_469, 7_361, 36_768, 179_740, 845_931]);
}

#[test]
fn the_index_has_a_slot_for_each_placement_and_no_more() {
    let placements = [
        (1, 1, 3_488),
        (2, 1, 98_016),
        (2, 2, 2_662_932),
        (3, 1, 1_773_192),
        (3, 2, 46_520_744),
        (4, 1, 23_204_660),
    ];
    for (black, white, count) in placements {
        let game = Checkers::endgame(black, white).unwrap();
        let size: u64 = tiers(&game).into_iter().map(|tier| game.size(tier)).sum();
        assert_eq!(size, if black == white { count } else { 2 * count });
    }
    let game = Checkers::endgames(3).unwrap();
    let used: usize = tiers(&game).into_iter().map(|tier| slots(&game, tier).count()).sum();
    assert_eq!(used, 3_488 + 2 * 98_016);
}

#[test]
fn jumps_follow_the_english_rules() {
    let game = Checkers::new();
    // Crowning ends the move, although a king could jump on over 27.
    assert_eq!(move_names(&game, "B:W26,27:B22"), ["22x31"]);
    assert_eq!(move_names(&game, "B:W26,27:BK22"), ["22x31x24"]);
    // A man does not jump backwards, and the shorter jump is allowed.
    assert_eq!(move_names(&game, "B:W10:B15"), ["15-18", "15-19"]);
    assert_eq!(move_names(&game, "B:W9,10,19:B6"), ["6x13", "6x15x24"]);
    // A king may go round to where it began, either way.
    let round = "B:W14,15,22,23:BK10";
    assert_eq!(move_names(&game, round), ["10x17x26x19x10", "10x19x26x17x10"]);
    assert_moves_refused(&game, round, &[("10x10", "could be"), ("10x17", "goes on")]);
    let blocked = position(&game, "W:W29:B22,25");
    assert_eq!(game.ending(&blocked).unwrap().winner(), Some(Player::First));
}

#[test]
fn reads_pdn_as_people_write_it() {
    let game = Checkers::new();
    assert_eq!(position(&game, "[FEN \"B:W21-32:B1-12.\"]"), game.start());
    let fen = |text| game.write_position(&position(&game, text)).unwrap();
    assert_eq!(fen(" w: bk3 : w22, k10 "), "W:WK10,22:BK3");
    assert_eq!(fen("1. 11-15 22-18 2.15x22 2... 25-18"), fen("11-15 22-18 15x22 25x18"));
    assert_eq!(fen("11–15! {Note: best} 22-18, 15×22? 1/2-1/2"), fen("11-15 22-18 15x22"));
    assert_refused(&game, &[("11-15 {22-18", "not closed")]);
    let jump = notation::parse_move(&game, &position(&game, "B:W10,19:B6"), "6X24").unwrap();
    assert_eq!(jump.captures(), 2);
    assert!(game.draw(&position(&game, "W:WK10,22:BK3")).starts_with("  .   .   B   .      1   2"));
}

#[test]
fn errors_say_what_is_wrong() {
    let game = Checkers::new();
    let positions = [
        ("W:W3:B12", "White's man on 3 would have been crowned"),
        ("W:W22:B22", "square 22 has two pieces"),
        ("W:W33:B1", "`33` is not a square"),
        ("B:W30:B1-13", "Black has 13 pieces"),
        ("B:W:B1", "White has no pieces"),
        ("X:W30:B1", "side to move"),
        ("W:W30", "three fields"),
        ("11-15 22-18 12-16", "move 3: `12-16` is not a legal move: Black must jump: 15x22"),
    ];
    assert_refused(&game, &positions);
    let moves = [("1-5", "blocked"), ("22-18", "no piece on 22"), ("9-15", "9-13 or 9-14")];
    assert_moves_refused(&game, "", &moves);
    assert_refused(
        &Checkers::endgames(2).unwrap(),
        &[("W:WK10,22:BK3", "too many for checkers:2")],
    );
    assert!(Checkers::endgames(25).is_err() && Checkers::endgame(0, 1).is_err());
}
