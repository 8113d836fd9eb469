use std::collections::HashMap;

use proptest::prelude::*;
use spielbaum_core::ability::{Dominance, Theory};
use spielbaum_core::notation::{parse_move, parse_position};
use spielbaum_core::{Game, Player};
use spielbaum_games::ParameterError;
use spielbaum_games::nim::{Heaps, Kayles, Nim, Take};
use spielbaum_testkit::{Conformance, seeded};

fn nim(heaps: &[u64]) -> Nim {
    Nim::new(heaps.iter().copied()).unwrap()
}

fn value(game: &impl Game<Position = Heaps>, heaps: &Heaps) -> i32 {
    match game.ending(heaps) {
        Some(ending) => ending.score(game.mover(heaps)),
        None => game.theory().unwrap().value(heaps),
    }
}

fn recommended<G: Game>(game: &G, position: &G::Position) -> G::Move {
    let mut moves = Vec::new();
    game.dominance().unwrap().candidates(position, |mv| moves.push(mv));
    assert_eq!(moves.len(), 1);
    moves[0]
}

/// The theory's move is legal, and leaves a loss exactly if the theory calls the position a win.
fn assert_move_fits_value(game: &impl Game<Position = Heaps>) {
    let start = game.start();
    if game.ending(&start).is_none() {
        let child = game.try_play(&start, recommended(game, &start)).unwrap();
        assert_eq!(value(game, &child), -value(game, &start), "{start:?}");
    }
}

/// Plain search, in which the order of the heaps does not matter. Checks the theory on the way.
fn search(
    game: &impl Game<Position = Heaps>,
    heaps: &Heaps,
    seen: &mut HashMap<Vec<u64>, i32>,
) -> i32 {
    let mut key = heaps.sizes().to_vec();
    key.sort_unstable();
    if let Some(&score) = seen.get(&key) {
        return score;
    }
    let children = game.legal_moves(heaps).into_iter().map(|mv| game.play(heaps, mv));
    let best = children.map(|child| -search(game, &child, seen)).max();
    let score = best.unwrap_or_else(|| value(game, heaps));
    assert_eq!(value(game, heaps), score, "{heaps:?}");
    seen.insert(key, score);
    score
}

fn mex(values: impl Iterator<Item = u64>) -> u64 {
    let values: Vec<u64> = values.collect();
    (0..).find(|number| !values.contains(number)).unwrap()
}

#[test]
fn every_variant_conforms() {
    fn conforms(game: &impl Game) {
        assert!(Conformance::new(game).with_playouts(6).check().unwrap().values > 0);
    }
    for game in [nim(&[1, 3, 5, 7]), nim(&[9, 0, 12]).with_takes([2, 5, 7]).unwrap()] {
        conforms(&game);
        conforms(&game.misere());
    }
    let kayles = Kayles::new([9]).unwrap();
    conforms(&kayles);
    conforms(&kayles.misere());
}

#[test]
fn the_misere_rule_flips_only_when_no_heap_exceeds_one() {
    for (heaps, normal, misere) in
        [(&[1, 3, 5, 7][..], -1, -1), (&[3, 4, 5], 1, 1), (&[1, 1, 1], 1, -1), (&[1, 1], -1, 1)]
    {
        let game = nim(heaps);
        assert_eq!(value(&game, &game.start()), normal);
        assert_eq!(value(&game.clone().misere(), &game.start()), misere);
    }
}

#[test]
fn kayles_has_period_twelve_from_seventy_one_on() {
    let nimbers = Kayles::nimbers();
    assert_eq!((nimbers.preperiod(), nimbers.period()), (71, 12));
    let mut plain = vec![0];
    for size in 1..400_usize {
        let rests = (1..=size.min(2)).map(|pins| size - pins);
        let splits = rests.flat_map(|rest| (0..=rest).map(move |left| (left, rest - left)));
        plain.push(mex(splits.map(|(left, right)| plain[left] ^ plain[right])));
        assert_eq!(nimbers.of(size as u64), plain[size]);
    }
}

#[test]
fn misere_kayles_agrees_with_plain_search() {
    let mut seen = HashMap::new();
    // Between them these reach a position of each of the nine kinds of exception.
    for rows in [&[25, 9, 1][..], &[20, 4]] {
        let game = Kayles::new(rows.iter().copied()).unwrap().misere();
        search(&game, &game.start(), &mut seen);
    }
    assert!(seen.len() > 20_000);
}

#[test]
fn a_huge_heap_is_played_without_listing_its_moves() {
    let game = nim(&[u64::MAX, 1 << 63, 5]);
    let start = game.start();
    assert_eq!(game.move_count(&start), Some(u64::MAX));
    assert_eq!(recommended(&game, &start), Take::new(0, (1 << 63) - 6));
    assert_eq!(parse_move(&game, &start, "2:1000000000000"), Ok(Take::new(1, 1_000_000_000_000)));
    let kayles = Kayles::new([u64::MAX]).unwrap();
    let split = parse_position(&kayles, "1:11-10").unwrap();
    assert_eq!((split.sizes(), kayles.mover(&split)), (&[9, u64::MAX - 11][..], Player::Second));
}

#[test]
fn bad_text_and_bad_parameters_name_their_fault() {
    let game = nim(&[4, 9]).with_takes([2, 3]).unwrap();
    assert_eq!(parse_position(&game, " 3, 4 5 ").unwrap().sizes(), [3, 4, 5]);
    for (text, fault) in [
        ("3,-4", "a heap must be a whole number from 0 up, and is `-4`"),
        ("18446744073709551616", "a heap can be at most 18446744073709551615"),
        (",", "the number of heaps must be at least 1"),
        ("3:2", "there is no heap 3"),
        ("1:5", "heap 1 holds only 4"),
        ("1:2 2:4", "move 2: a move takes one of 2,3"),
    ] {
        let error = parse_position(&game, text).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    let kayles = Kayles::new([5]).unwrap();
    for (text, fault) in [("1:5-6", "the pins 1 to 5"), ("1:1-3", "two neighbours")] {
        assert!(parse_position(&kayles, text).unwrap_err().to_string().contains(fault));
    }
    assert!(matches!(nim(&[4]).with_takes([0, 1]), Err(ParameterError::TooSmall { .. })));
    assert!(matches!(nim(&[4]).with_takes([]), Err(ParameterError::TooSmall { .. })));
    assert!(matches!(nim(&[4]).with_takes([u64::MAX]), Err(ParameterError::TooLarge { .. })));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn subtraction_games_agree_with_plain_search(
        amounts in prop::collection::vec(1..14_u64, 1..5),
        heaps in prop::collection::vec(0..16_u64, 1..4),
    ) {
        let game = nim(&heaps).with_takes(amounts.clone()).unwrap();
        let mut plain = Vec::new();
        for size in 0..1000_u64 {
            let left = amounts.iter().filter_map(|&amount| size.checked_sub(amount));
            plain.push(mex(left.map(|left| plain[left as usize])));
            prop_assert_eq!(game.nimber(size), Some(plain[size as usize]));
        }
        for game in [game.clone(), game.misere()] {
            search(&game, &game.start(), &mut HashMap::new());
            assert_move_fits_value(&game);
        }
    }

    #[test]
    fn the_theory_finds_its_move_on_heaps_of_any_size(
        heaps in prop::collection::vec(prop_oneof![any::<u64>(), 0..3_u64, 0..200_u64], 1..5),
    ) {
        let kayles = Kayles::new(heaps.clone()).unwrap();
        assert_move_fits_value(&kayles);
        assert_move_fits_value(&kayles.misere());
        for game in [nim(&heaps), nim(&heaps).with_takes([2, 4, 7]).unwrap()] {
            assert_move_fits_value(&game);
            assert_move_fits_value(&game.misere());
        }
    }
}
