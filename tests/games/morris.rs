use std::collections::BTreeSet;

use spielbaum_core::ability::{Index, Notation};
use spielbaum_core::{Game, Player};
use spielbaum_games::morris::Morris;
use spielbaum_testkit::Conformance;

use crate::figures::*;

fn nine() -> Morris {
    Morris::new(9).unwrap()
}

fn tier(white: u32, black: u32) -> u64 {
    nine().tier(&Morris::endgame(9, white, black).unwrap().start())
}

#[test]
fn conforms() {
    for game in [
        Morris::new(3),
        Morris::new(6),
        Morris::new(9),
        Morris::endgame(9, 4, 3),
        Morris::endgame(9, 8, 7),
    ] {
        Conformance::new(&game.unwrap()).with_playouts(6).with_max_plies(80).assert();
    }
}

#[test]
fn perft() {
    assert_eq!(perfts(&nine(), 5), [24, 552, 12_144, 255_024, 5_140_800]);
}

#[test]
fn three_against_three_has_its_known_classes() {
    assert_eq!(slots(&nine(), tier(3, 3)).count(), 169_626);
}

#[test]
fn the_whole_game_fits_in_24_gib() {
    let game = nine();
    // The moving phase has 8,904,593,601 classes, and under 4% more slots.
    let moving = (3..=9).flat_map(|white| (3..=white).map(move |black| tier(white, black)));
    let slots: u64 = moving.map(|tier| game.size(tier)).sum();
    assert!((8_904_593_601..9_250_000_000).contains(&slots), "{slots}");

    let (mut open, mut seen) = (vec![game.tier(&game.start())], BTreeSet::new());
    while let Some(tier) = open.pop() {
        let mut in_hand = BTreeSet::from([tier]);
        game.next_tiers(tier, |next| _ = in_hand.insert(next));
        assert!(2 * in_hand.iter().map(|&tier| game.size(tier)).sum::<u64>() < 8 << 30);
        open.extend(in_hand.into_iter().filter(|&next| seen.insert(next)));
    }
}

#[test]
fn mills_follow_gassers_rules() {
    let game = nine();
    let closing = |text, start| -> Vec<String> {
        move_names(&game, text).into_iter().filter(|name| name.starts_with(start)).collect()
    };
    // A double mill takes one stone, and not from a mill while there is another.
    assert_eq!(closing("W:Wd1,g1,a4,a7+4:Bb2,d2,f2,g7+4", "a1"), ["a1xg7"]);
    assert_eq!(closing("W:Wd1,g1+4:Bb2,d2,f2+4", "a1"), ["a1xb2", "a1xd2", "a1xf2"]);
    // A stone that slides along a line does not fill it.
    assert_eq!(closing("W:Wd1,g1,c5,e5:Bb2,d2,f2", "d1"), ["d1-a1"]);
    assert_eq!(move_names(&game, "W:Wa1,d2,e3:Bb6,d7,g7,c5").len(), 3 * 17);
    assert_eq!(move_names(&Morris::new(6).unwrap(), "W:Wa1,e1,a5:Bb2,d2,d4").len(), 6);
    let blocked = position(&game, "W:Wa1,g1,a7,g7:Bd1,a4,g4,d7");
    assert_eq!(game.ending(&blocked).unwrap().winner(), Some(Player::Second));
}

#[test]
fn draws_its_lines() {
    let game = Morris::new(3).unwrap();
    let picture = "\
3 .--.--B
  |\\ | /|
2 .--W--.
  |/ | \\|
1 .--.--.
  a  b  c
White to move; in hand: White 2, Black 2";
    assert_eq!(game.draw(&position(&game, "b2 c3")), picture);
    assert_eq!(game.write_position(&position(&game, "B2")).unwrap(), "B:Wb2+2:B+3");
}

#[test]
fn errors_say_what_is_wrong() {
    let game = nine();
    let positions = [
        ("W:Wa1+9:B+9", "White has 10 stones"),
        ("W:Wa1+5:Bd1+7", "as many as the other or one more"),
        ("W:Wa1,d1,g1:Bd2,d3", "Black is down to 2"),
        ("W:Wa1+8:B+8", "Black lacks 1 of 9 stones, but White can have taken only 0"),
        ("W:Wa1+8:Ba1+8", "a1 has two stones"),
        ("W:Wd4+8:Ba1+8", "`d4` is not a cell"),
        ("W:W+300:B+9", "from 0 to 9"),
        ("a1 a1", "a1 is occupied"),
        ("a1 d1 a1-a4", "still has stones to place"),
    ];
    assert_refused(&game, &positions);
    let moves = [
        ("a4-a1", "closes a mill"),
        ("a4-a1xb2", "b2 is in a mill"),
        ("a4-a1xd7", "Black has no stone on d7"),
        ("a4-a7xg7", "without closing"),
        ("a4-d7", "not next to"),
        ("b2-b4", "White has no stone on b2"),
        ("a7", "no stone left"),
    ];
    assert_moves_refused(&game, "W:Wd1,g1,a4,c5:Bb2,d2,f2,g7", &moves);
    assert_refused(&Morris::new(3).unwrap(), &[("W:Wa1,b1,c1:Ba2,b2,c3", "would have won")]);
    assert!(Morris::new(4).is_err() && Morris::endgame(9, 2, 3).is_err());
}
