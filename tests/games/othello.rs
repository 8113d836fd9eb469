//! Othello against its published counts and its plain rules.

use spielbaum_core::notation::{parse_position, parse_record};
use spielbaum_core::{Budget, Game, Player, ScoreRange};
use spielbaum_games::othello::{Othello, Scoring};
use spielbaum_testkit::Conformance;

fn perft(game: &Othello, depth: u32) -> u64 {
    spielbaum_tree::perft(game, &game.start(), depth, &Budget::new()).unwrap()
}

#[test]
fn perft_counts() {
    let standard = [4, 12, 56, 244, 1_396, 8_200, 55_092, 390_216, 3_005_288, 24_571_284];
    assert!((1..=10).map(|depth| perft(&Othello::standard(), depth)).eq(standard));
    let small = [4, 12, 56, 244, 1_364, 7_604, 47_740, 308_716];
    assert!((1..=8).map(|depth| perft(&Othello::new(6, 6).unwrap(), depth)).eq(small));
}

#[test]
fn every_size_conforms() {
    for (width, height) in [(4, 4), (4, 6), (8, 4), (6, 6), (6, 8), (8, 8)] {
        let game = Othello::new(width, height).unwrap();
        assert!(Conformance::new(&game).check().unwrap().values > 0);
    }
    Conformance::new(&Othello::new(4, 4).unwrap().with_scoring(Scoring::DiscsOnly)).assert();
}

#[test]
fn a_perfect_game_on_6x6_ends_16_to_20() {
    let game = Othello::new(6, 6).unwrap();
    let line = "c2 b4 c5 d2 e4 e3 d1 c1 b1 d5 d6 f4 b3 b2 f3 f2 e2 b6 a4 c6 a6 a2 b5 a5 e6 e5 a3 a1 f5 f6 pass e1 f1";
    let end = parse_position(&game, line).unwrap();
    assert_eq!(game.ending(&end).unwrap().score(Player::First), -4);
    let transcript = line.replace("pass", "").replace(' ', "").to_uppercase();
    assert_eq!(parse_position(&game, &transcript), Ok(end));
}

#[test]
fn a_record_expects_its_best_score() {
    let game = Othello::new(4, 4).unwrap();
    let record = parse_record(&game, "-----OX--XO----- X; A2:-12; B1:-10;").unwrap();
    assert_eq!(parse_position(&game, record.position()), Ok(game.start()));
    assert_eq!(record.expected(), Some(ScoreRange::exact(-10)));
}

#[test]
fn faults_are_named() {
    let game = Othello::new(4, 4).unwrap();
    for (text, cause) in [
        ("a1", "a1 turns no disc over"),
        ("b1 b2", "move 2: b2 is taken"),
        ("e1", "off the board"),
        ("pass", "may not pass"),
        ("-----OX--XO-----", "16 squares and then X or O"),
        ("-----OX--X------ X", "c3 is empty"),
        ("-----OX--XO---?- X", "`?` is not X, O or -"),
    ] {
        let message = parse_position(&game, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let apart = format!("X{0}OX------XO{0}- X", "-".repeat(26));
    assert!(
        parse_position(&Othello::standard(), &apart).unwrap_err().to_string().contains("a1 holds")
    );
    assert!(Othello::new(5, 6).is_err() && Othello::new(10, 10).is_err());
}
