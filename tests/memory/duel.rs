use spielbaum_core::Budget;
use spielbaum_memory::duel::{Duel, Move, Solution};
use spielbaum_prob::{BigRational, Number};
use spielbaum_tree::Tree;

use crate::{exact, game};

fn solve(pairs: u32) -> Solution {
    Duel::new(game(pairs)).solve(&Budget::new()).unwrap()
}

#[test]
fn the_starter_has_the_published_leads() {
    let leads = ["1", "-2/3", "-1/5", "-4/35", "-1/35", "2/1155", "61/1155", "-2512/75075"];
    for (pairs, lead) in (1..).zip(leads.map(exact)) {
        let solution = solve(pairs);
        assert_eq!(*solution.lead(), lead);
        assert_eq!(solution.final_lead(&Budget::new()).unwrap().mean(), lead);
        let searched = Tree::new(Duel::new(game(pairs))).expectiminimax(&Budget::new()).unwrap();
        assert_eq!(*searched.value(), lead);
    }
    assert_eq!(solve(2).final_lead(&Budget::new()).unwrap().to_string(), "{-2: 2/3, 2: 1/3}");
}

#[test]
fn the_best_moves_follow_the_rule_of_zwick_and_paterson() {
    let solution = solve(100);
    let moves: String = (0..=8).map(|k| solution.at(8, k).unwrap().best().to_string()).collect();
    assert_eq!(moves, "221212101");
    for n in 1..=100 {
        for k in 0..=n {
            let rule = match (n + k) % 2 {
                1 if 3 * k >= 2 * (n + 1) => Move::Pass,
                0 if k >= 1 => Move::One,
                _ if (n, k) == (6, 1) => Move::One,
                _ => Move::Two,
            };
            let outlook = solution.at(n, k).unwrap();
            assert_eq!(outlook.best(), rule, "{n} pairs, {k} known");
            assert_eq!(
                outlook.ties().len() > 1,
                k == n || (n, k) == (4, 3),
                "{n} pairs, {k} known"
            );
        }
    }
    assert!(solution.at(101, 0).or(solution.at(3, 4)).or(solution.at(0, 0)).is_none());
}

#[test]
fn every_lead_satisfies_the_plain_recurrence() {
    let solution = solve(20);
    let lead = |n: i64, k: i64| {
        solution.at(n as u32, k as u32).map_or(exact("0"), |outlook| outlook.lead().clone())
    };
    let ratio = |a: i64, b: i64| BigRational::ratio(a, b.max(1) as u64);
    for n in 1..=20 {
        for k in 0..=n {
            let (unseen, one) = (2 * n - k, exact("1"));
            let found = ratio(k, unseen) * (&one + lead(n - 1, k - 1));
            let second = ratio(1 - k, unseen - 1) * (&one + lead(n - 1, k))
                - ratio(2 * (n - k - 1), unseen - 1) * lead(n, k + 2);
            let new = ratio(2 * (n - k), unseen);
            let moves = [&found + &new * second, &found - &new * lead(n, k + 1), exact("0")];
            assert_eq!(moves.into_iter().take(k as usize + 1).max(), Some(lead(n, k)));
        }
    }
}
