use proptest::collection::vec;
use proptest::prelude::*;
use spielbaum_prob::dice::Pool;
use spielbaum_prob::{BigRational, Dist, Error, Number};
use spielbaum_testkit::{dists, seeded};

use crate::dice::rolls;

/// Every hand, each sorted, by drawing one card after another.
fn hands(deck: &[i64], size: u32) -> Dist<Vec<i64>> {
    if size == 0 {
        return Dist::certain(Vec::new());
    }
    Dist::uniform(0..deck.len()).unwrap().bind(|&drawn| {
        let rest = [&deck[..drawn], &deck[drawn + 1..]].concat();
        hands(&rest, size - 1).map(|hand| joined(hand, &[deck[drawn]]))
    })
}

fn joined(a: &[i64], b: &[i64]) -> Vec<i64> {
    let mut both = [a, b].concat();
    both.sort_unstable();
    both
}

fn longest(roll: &[i64], together: fn(&i64, &i64) -> bool) -> u32 {
    roll.chunk_by(together).map(<[_]>::len).max().unwrap_or(0) as u32
}

fn append(roll: &[i64], face: i64, count: u32) -> Vec<i64> {
    [roll, &vec![face; count as usize]].concat()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn cards_and_mixed_dice_match_the_list_of_all_rolls(
        deck in vec((-2..5_i64, 0..3_u32), 0..4), hand in 0..4_u32,
        dice in vec((dists(-2..5_i64, 4), 0..3_u32), 0..3), keep in 0..6_u32,
    ) {
        let cards = deck.iter().fold(Vec::new(), |all, &(card, copies)| append(&all, card, copies));
        let hand = hand.min(cards.len() as u32);
        let mut pool = Pool::deal(deck.clone(), hand).unwrap();
        let (mut float, mut all) = (Pool::<_, f64>::deal(deck, hand).unwrap(), hands(&cards, hand));
        for (die, count) in dice {
            (pool, float) = (pool.with(&die, count), float.with(&die.to_f64(), count));
            all = all.combine(&rolls(&die, count), |a, b| joined(a, b));
        }
        let list = |roll: &Vec<i64>, face: &i64, count| append(roll, *face, count);
        prop_assert_eq!(&pool.fold(Vec::new(), list).unwrap(), &all);
        let falling = all.map(|roll| Vec::from_iter(roll.iter().rev().copied()));
        prop_assert_eq!(&pool.fold_descending(Vec::new(), list).unwrap(), &falling);
        prop_assert!(float.fold(Vec::new(), list).unwrap().total_variation(&all.to_f64()) < 1e-12);

        prop_assert_eq!(pool.largest_set().unwrap(), all.map(|roll| longest(roll, |a, b| a == b)));
        let straight = all.map(|roll| {
            let mut faces = roll.clone();
            faces.dedup();
            longest(&faces, |a, b| a + 1 == *b)
        });
        prop_assert_eq!(pool.longest_straight().unwrap(), straight);
        let high = all.map(|roll| roll.iter().filter(|&&face| face > 1).count() as u32);
        prop_assert_eq!(pool.successes(|&face| face > 1).unwrap(), high);
        let first = |rolls: &Dist<Vec<i64>>| rolls.map(|roll| roll.iter().take(keep as usize).sum());
        prop_assert_eq!(pool.keep_highest(keep).unwrap(), first(&falling));
        prop_assert_eq!(pool.keep_lowest(keep).unwrap(), first(&all));
    }
}

fn dice(count: u32, sides: u32) -> Pool<u32> {
    Pool::of(&Dist::die(sides).unwrap(), count)
}

#[test]
fn sets_and_straights_have_their_known_odds() {
    let counts = Dist::from_counts((1..).zip([720_u32, 5400, 1500, 150, 6]));
    assert_eq!(dice(5, 6).largest_set(), counts);
    // These two means are icepool's.
    assert_eq!(dice(20, 10).largest_set().unwrap().mean().as_f64(), 4.409_855_528_042_919);
    assert_eq!(dice(20, 10).longest_straight().unwrap().mean().as_f64(), 6.948_708_436_980_739);
}

#[test]
fn pools_of_more_rolls_than_a_machine_integer_counts_stay_exact() {
    for count in [126, 127, 128, 200] {
        let coin = Dist::<u32>::die(2).unwrap();
        let sum = Pool::of(&coin, count).fold(0, |sum, face, count| sum + face * count);
        assert_eq!(sum, coin.sum_of(count));
    }
    let hand = Pool::<bool>::deal([(true, 400), (false, 600)], 500).unwrap();
    assert_eq!(hand.successes(|&red| red).unwrap().mean(), BigRational::integer(200));
    let float = Pool::<bool, f64>::deal([(true, 4000), (false, 6000)], 5000).unwrap();
    assert!((float.successes(|&red| red).unwrap().mean() - 2000.0).abs() < 1e-8);
}

#[test]
fn impossible_and_oversized_pools_are_refused() {
    let short = Pool::<u8>::deal([(1, 2), (2, 2)], 5).unwrap_err();
    assert_eq!(short.to_string(), "cannot deal 5 cards from a deck of 4");
    assert!(matches!(dice(u32::MAX, 6).largest_set(), Err(Error::TooLarge { .. })));
    assert!(matches!(dice(1_000_000, 6).largest_set(), Err(Error::TooLarge { .. })));
    let many = (2..70).fold(dice(1, 1), |pool, sides| pool.with(&Dist::die(sides).unwrap(), 1));
    assert!(matches!(many.largest_set(), Err(Error::TooLarge { .. })));
}
