use std::collections::HashSet;

use spielbaum_core::ability::{Bounds, Index, Notation, Symmetry, Unmoves};
use spielbaum_core::{Budget, Game, Player};
use spielbaum_games::go::{Go, Ko};
use spielbaum_testkit::{BruteForce, Conformance};

use crate::figures::*;

fn go(width: usize, height: usize, ko: Ko) -> Go {
    Go::new(width, height, ko).unwrap()
}

#[test]
fn conforms() {
    for ko in [Ko::Superko, Ko::Simple] {
        for (width, height) in [(1, 1), (3, 1), (2, 2), (3, 4), (6, 5)] {
            Conformance::new(&go(width, height, ko)).with_playouts(6).with_max_plies(60).assert();
        }
    }
    Conformance::new(&go(16, 8, Ko::Simple)).with_playouts(1).with_max_plies(6).assert();
}

#[test]
fn perft() {
    // Nothing is captured in two plies: 9 stones with 9 replies each, and a pass with 10.
    assert_eq!(perfts(&go(3, 3, Ko::Superko), 2), [10, 91]);
}

fn legal_boards(width: usize, height: usize) -> usize {
    let game = go(width, height, Ko::Simple);
    let finished = game.tier(&position(&game, "pass pass"));
    let images = |board| {
        let images = (0..game.count()).map(|map| game.apply(&board, map));
        images.filter(|image| game.mover(image) == Player::First).collect::<HashSet<_>>().len()
    };
    slots(&game, finished).map(images).sum()
}

#[test]
fn the_index_holds_the_known_legal_boards() {
    for (width, height, legal) in [(2, 2, 57), (2, 3, 489), (3, 3, 12_675), (3, 4, 321_689)] {
        assert_eq!(legal_boards(width, height), legal);
    }
}

#[test]
#[ignore = "visits 24 million boards"]
fn the_index_holds_the_legal_boards_of_four_by_four() {
    assert_eq!(legal_boards(4, 4), 24_318_165);
}

#[test]
fn unmoves_are_exactly_the_moves_backwards() {
    let game = go(2, 4, Ko::Simple);
    let tier = game.tier(&game.start());
    let images =
        |position| (0..game.count()).map(|map| game.apply(&position, map)).collect::<Vec<_>>();
    let all: HashSet<_> = slots(&game, tier).flat_map(images).collect();
    let (mut forwards, mut backwards) = (HashSet::new(), HashSet::new());
    for position in &all {
        let children = game.legal_moves(position).into_iter().map(|mv| game.play(position, mv));
        let inner = children.filter(|child| game.tier(child) == tier);
        forwards.extend(inner.map(|child| (position.clone(), child)));
        game.parents(position, |parent| _ = backwards.insert((parent, position.clone())));
    }
    assert!(forwards == backwards);
}

fn assert_bounds_hold(game: Go) {
    let truth = BruteForce::solve(&game, &game.start(), &Budget::new()).unwrap();
    for position in truth.positions().iter().filter(|position| game.ending(position).is_none()) {
        let score = truth.score(position).unwrap();
        assert!(game.score_range(position, 0).contains(score), "{}", game.draw(position));
    }
}

#[test]
fn bounds_hold_everywhere() {
    [go(2, 4, Ko::Simple), go(7, 1, Ko::Simple), go(3, 1, Ko::Superko)]
        .into_iter()
        .for_each(assert_bounds_hold);
}

#[test]
#[ignore = "solves millions of positions by brute force"]
fn bounds_hold_everywhere_on_twelve_points() {
    [go(3, 4, Ko::Simple), go(2, 6, Ko::Simple)].into_iter().for_each(assert_bounds_hold);
}

#[test]
fn life_brings_the_area_that_can_be_cleared() {
    let black = |ko, text: &str| {
        let game = go(4, 4, ko);
        let position = position(&game, text);
        let range = game.score_range(&position, 0);
        if game.mover(&position) == Player::First { range.lower() } else { -range.upper() }
    };
    for (text, score) in [
        ("..../..../XXXX/..X. O", 0),
        // One eye is not life.
        ("..../..../XXXX/.... O", -16),
        // Only the corner touches no black stone, so White cannot live.
        (".OX./O.X./XXXX/..X. O", 16),
        // After Black's pass, White's pass would leave those stones standing.
        (".OX./O.X./XXXX/..X. O passes=1", 13 - 4),
        // Benson's life: the region on the left is vital, but only until the corner is taken.
        ("XXXX/XXX./.XXX/O.XX O", 13 - 3),
    ] {
        for ko in [Ko::Superko, Ko::Simple] {
            assert_eq!(black(ko, text), score, "{text}");
        }
    }
    // Once an earlier board has had the living stones, superko might forbid a capture.
    let lived = "a2 pass b2 pass c2 pass d2 pass c1";
    assert_eq!([black(Ko::Superko, lived), black(Ko::Simple, &format!("{lived} a1"))], [0, 0]);
    assert_eq!(black(Ko::Superko, &format!("{lived} a1")), 6 - 10);
}

#[test]
fn the_ko_rules_differ() {
    let (simple, superko) = (go(2, 1, Ko::Simple), go(2, 1, Ko::Superko));
    assert_refused(&simple, &[("a1 b1 a1", "retakes the ko")]);
    assert_refused(&superko, &[("a1 b1 a1", "superko forbids")]);
    assert_eq!(simple.write_position(&position(&simple, "a1 b1")).unwrap(), ".O/ X ko=a1");
    // Three stones taken, and the first board comes back.
    let cycle = "a1 b2 b1 a2 a1 b1 a1";
    assert!(position(&go(2, 2, Ko::Simple), cycle).on_board(Player::Second) == 0);
    assert_refused(&go(2, 2, Ko::Superko), &[(cycle, "move 7")]);
}

#[test]
fn scores_area() {
    let game = go(3, 3, Ko::Simple);
    let black = |text| game.ending(&position(&game, text)).unwrap().score(Player::First);
    assert_eq!(black("pass pass"), 0);
    assert_eq!(black("b2 pass pass"), 9);
    assert_eq!(black(".XO/.X./.XO O passes=2"), 6 - 2);
    assert_eq!(black(".XO .X. .XO O passes=2"), 6 - 2);
    assert_eq!(black("1. B2, Pass 2. pass"), 9);
}

#[test]
fn columns_skip_the_letter_i() {
    let (nine, eleven) = (go(9, 1, Ko::Simple), go(11, 1, Ko::Simple));
    assert!(eleven.draw(&position(&eleven, "J1 l1")).contains(". X . O\n  a b c d e f g h j k l"));
    assert_eq!(position(&nine, "i1"), position(&nine, "j1"));
    assert_refused(&eleven, &[("i1", "no column i"), ("m1", "runs from a1 to l1")]);
}

#[test]
fn errors_say_what_is_wrong() {
    let positions = [
        ("XO./O../... X", "Black's group at a3 has no liberty"),
        (".../.../... X ko=b2", "no ko at b2"),
        (".../... X", "3 rows, not 2"),
        (".../..../...", "does not have 3 cells"),
        (".../.../... Z", "`Z` is not the mover"),
        ("b2 b2", "occupied"),
        ("a2 pass b1 a1", "would have no liberty"),
        ("d1", "off the board"),
        ("pass pass a1", "after the end"),
    ];
    assert_refused(&go(3, 3, Ko::Simple), &positions);
    assert!(Go::new(0, 3, Ko::Simple).is_err() && Go::new(19, 19, Ko::Simple).is_err());
}

#[test]
fn stones_are_read_by_column_and_row() {
    use spielbaum_core::Player::{First, Second};
    let game = Go::new(3, 2, Ko::Superko).unwrap();
    let position = spielbaum_core::notation::parse_position(&game, "c1 a2").unwrap();
    let stones = [(2, 0), (0, 1), (0, 0), (3, 0)].map(|(x, y)| game.stone(&position, x, y));
    assert_eq!(stones, [Some(First), Some(Second), None, None]);
}
