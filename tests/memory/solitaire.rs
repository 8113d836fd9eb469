use spielbaum_core::{Budget, Limit};
use spielbaum_memory::table::play_every_deal;
use spielbaum_memory::{Case, Chronicle, Error, Memory, State, Strategy, Turn, formula};
use spielbaum_prob::{BigRational, BigUint, Dist, Number};

use crate::{exact, game};

const DEALS: [u32; 8] = [1, 168, 9_156, 175_364, 930_580, 832_992, 78_510, 254];

#[test]
fn eight_pairs_give_the_published_table() {
    let misses = game(8).misses(Strategy::Optimal, &Budget::new()).unwrap();
    assert_eq!(misses, Dist::from_counts((0..).zip(DEALS)).unwrap());
    assert_eq!(misses.mean(), exact("197882/45045"));
    let percent: Vec<_> =
        misses.iter().map(|(_, p)| format!("{:.5}", 100.0 * p.as_f64())).collect();
    assert_eq!(
        percent.join(" "),
        "0.00005 0.00829 0.45170 8.65130 45.90866 41.09431 3.87316 0.01253"
    );
}

#[test]
fn chain_chronicles_formula_and_every_deal_agree() {
    let budget = Budget::new();
    for game in (1..=8).map(game) {
        let chain = game.misses(Strategy::Optimal, &budget).unwrap();
        let listed = game.chronicles(&budget).unwrap().map(Result::unwrap);
        let listed =
            Dist::from_probabilities(listed.map(|c| (c.misses(), c.probability().clone())));
        assert_eq!(listed.unwrap(), chain);
        assert_eq!(game.misses_of_chronicles(&budget).unwrap(), chain);
        let deals = play_every_deal(game, Strategy::Optimal, &budget).unwrap();
        assert_eq!(deals.to_dist().as_ref(), Ok(&chain));
        let counts = formula::deal_counts(game, &budget).unwrap();
        assert!(deals.iter().map(|(_, count)| BigUint::from(count)).eq(counts));
    }
}

#[test]
fn the_formulas_equal_the_chain_up_to_forty_pairs() {
    let budget = Budget::new();
    for game in (1..=40).map(game) {
        let chain = game.misses(Strategy::Optimal, &budget).unwrap();
        assert_eq!(formula::misses(game, &budget).unwrap(), chain);
        assert_eq!(formula::mean(game, &budget).unwrap(), chain.mean());
        assert_eq!(game.mean_misses(Strategy::Optimal, &budget).unwrap(), chain.mean());
        assert!((formula::float_mean(game) - chain.mean().as_f64()).abs() < 1e-13);
        let float = game.float_misses(Strategy::Optimal, &budget).unwrap();
        assert!(chain.iter().all(|(k, p)| (float.probability(k) / p.as_f64() - 1.0).abs() < 1e-12));
    }
}

fn binomial(n: usize, k: usize) -> BigUint {
    (0..k).fold(1_u8.into(), |product: BigUint, i| product * n.saturating_sub(i) / (i + 1))
}

#[test]
fn the_fast_recurrence_equals_the_formula_as_it_is_written() {
    const PAIRS: usize = 24;
    let mut g = vec![vec![BigUint::ZERO; PAIRS + 1]; 2 * PAIRS + 1];
    g[0][0] = 1_u8.into();
    for m in 3..g.len() {
        for c in 1..=PAIRS {
            let term =
                |j: usize| binomial(m - 1, j - 1) * ((1_u64 << (j - 1)) - 2) * &g[m - j][c - 1];
            g[m][c] = (3..=m).map(term).sum();
        }
    }
    assert_eq!(
        [&g[6][1], &g[8][2], &g[10][3], &g[12][4]].map(BigUint::to_string),
        ["30", "2828", "50400", "246400"]
    );
    for n in 2..=PAIRS {
        let counts = formula::deal_counts(game(n as u32), &Budget::new()).unwrap();
        for (k, count) in counts.iter().enumerate() {
            let term = |c: usize| binomial(n + c, k + 2 * c) * &g[k + 2 * c][c];
            assert_eq!(*count, (0..=k.min(n - k)).map(term).sum());
        }
        assert_eq!(counts[1], binomial(n + 1, 3) * 2_u8);
        assert_eq!(counts[n - 1], ((1_u64 << n) - 2).into());
    }
}

#[test]
fn large_games_have_the_mean_turns_of_topcoder() {
    for (pairs, turns) in
        [(12, 18.849790540892975), (100, 160.858877139804), (1_250, 2016.6207229777651)]
    {
        let mean = formula::mean(game(pairs), &Budget::new()).unwrap().as_f64();
        assert!((mean + f64::from(pairs) - turns).abs() < 1e-9);
        assert!((formula::float_mean(game(pairs)) / mean - 1.0).abs() < 1e-14);
    }
    let largest = game(1_000_000);
    assert!((formula::float_mean(largest) - formula::asymptotic_mean(largest)).abs() < 1e-6);
}

#[test]
fn chronicles_are_counted_without_listing_them() {
    let budget = Budget::new();
    let counts = [1_u32, 2, 7, 27, 108, 450, 1_939, 8_567, 38_593, 176_596];
    for (pairs, count) in (1..).zip(counts) {
        assert_eq!(game(pairs).count_chronicles(&budget).unwrap(), count.into());
    }
    let grouped = game(8).count_chronicles_by_misses(&budget).unwrap();
    for (misses, count) in (0..).zip([1, 84, 882, 2_718, 3_181, 1_465, 229, 7, 0]) {
        assert_eq!(grouped.count(&misses), BigUint::from(count));
        let listed = game(8).chronicles_with_misses(misses, &budget).unwrap();
        assert_eq!(listed.filter(|c| c.as_ref().unwrap().misses() == misses).count(), count);
    }
    assert_eq!(game(60).chronicles_with_misses(0, &budget).unwrap().count(), 1);
}

#[test]
fn three_pairs_have_these_chronicles() {
    let tell = |chronicle: Result<Chronicle, Error>| {
        let chronicle = chronicle.unwrap();
        let cases: String = chronicle.cases().iter().map(Case::to_string).collect();
        format!("{cases} {}", chronicle.probability())
    };
    let all: Vec<_> = game(3).chronicles(&Budget::new()).unwrap().map(tell).collect();
    let expected =
        ["2115 2/15", "2136 2/15", "2146 2/15", "235 4/15", "245 2/15", "425 2/15", "445 1/15"];
    assert_eq!(all, expected);
    let likeliest = game(3).likeliest_chronicles(1, &Budget::new()).unwrap();
    assert_eq!(likeliest.map(tell).collect::<Vec<_>>(), ["235 4/15"]);
    let dot = game(3).to_dot(&Budget::new()).unwrap();
    assert_eq!(dot.matches("fillcolor").count(), 7);
    assert!(dot.contains(r"2 misses\n4/15") && dot.contains(r"case 2, miss\n4/5"));
}

#[test]
fn unseen_cards_are_strictly_best_wherever_a_new_picture_is_left() {
    let policy = game(60).best_policy(&Budget::new()).unwrap();
    assert_eq!(*policy.mean(), formula::mean(game(60), &Budget::new()).unwrap());
    for unseen in 1..=60 {
        for state in (0..unseen).filter_map(|known| State::new(known, unseen)) {
            assert_eq!(policy.best_turns(state), [Turn::UnseenThenUnseen], "{state:?}");
        }
    }
    let all_known = policy.best_turns(State::new(5, 5).unwrap());
    assert_eq!(all_known, [Turn::UnseenThenUnseen, Turn::UnseenThenKnown]);
}

#[test]
fn mistakes_cost_the_same_in_the_chain_and_on_the_table() {
    let budget = Budget::new();
    assert_eq!(game(8).mean_misses(Strategy::KnownFirst, &budget).unwrap(), exact("8000/693"));
    for strategy in [Strategy::KnownFirst, Strategy::KnownSecond] {
        for game in (1..=6).map(game) {
            let deals = play_every_deal(game, strategy, &budget).unwrap();
            assert_eq!(game.misses(strategy, &budget).unwrap(), deals.to_dist().unwrap());
        }
    }
}

#[test]
fn games_are_rated_against_the_exact_table() {
    let share = |deals: u32| BigRational::ratio(deals.into(), 2_027_025);
    let rating = game(8).rate(&[7, 6], &Budget::new()).unwrap();
    assert_eq!(*rating.games()[0].at_least(), share(254));
    assert_eq!(*rating.games()[1].at_most(), share(2_027_025 - 254));
    let thirteen_or_more = share(254) * share(254 + 2 * 78_510);
    assert!((rating.p_value() / thirteen_or_more.as_f64() - 1.0).abs() < 1e-12);
    assert!(rating.could_be_perfect());
    assert!(!game(8).rate(&[0, 8], &Budget::new()).unwrap().could_be_perfect());
    assert_eq!(game(8).rate(&[], &Budget::new()), Err(Error::NoGames));
}

#[test]
fn sizes_and_budgets_are_enforced() {
    assert_eq!(Memory::new(0), Err(Error::NoPairs));
    assert!(matches!(Memory::new(u32::MAX), Err(Error::TooLarge { .. })));
    let errors = |game: Memory, budget: &Budget| {
        [
            game.misses(Strategy::Optimal, budget).err(),
            game.best_policy(budget).err(),
            game.count_chronicles(budget).err(),
            formula::mean(game, budget).err(),
            formula::misses(game, budget).err(),
            play_every_deal(game, Strategy::Optimal, budget).err(),
            spielbaum_memory::duel::Duel::new(game).solve(budget).err(),
        ]
    };
    for error in errors(game(1_000_000), &Budget::new()) {
        assert!(matches!(error, Some(Error::TooLarge { .. })));
    }
    for error in errors(game(10), &Budget::new().with_nodes(2)) {
        assert_eq!(error, Some(Error::Limit(Limit::Nodes)));
    }
}

#[test]
fn the_terms_add_up_to_the_formulas() {
    let budget = Budget::new();
    for game in (1..=20).chain([100]).map(game) {
        let terms = formula::mean_terms(game).unwrap();
        let mean: BigRational = terms.iter().map(formula::MeanTerm::value).sum();
        assert_eq!(mean, formula::mean(game, &budget).unwrap());
        let count = |terms: Vec<formula::DealTerm>| -> BigUint {
            terms.into_iter().map(|term| term.binomial * term.weight).sum()
        };
        let counts: Vec<_> = formula::deal_terms(game).unwrap().into_iter().map(count).collect();
        assert_eq!(counts, formula::deal_counts(game, &budget).unwrap());
    }
    assert!(matches!(formula::deal_terms(game(101)), Err(Error::TooLarge { limit: 100, .. })));
}

#[test]
fn the_paths_of_the_merged_tree_are_the_chronicles() {
    let end = State::new(0, 0).unwrap();
    let tree = game(8).merged_tree().unwrap();
    let mut paths = std::collections::BTreeMap::from([(tree[0].from, 1_u32)]);
    for branch in &tree {
        *paths.entry(branch.to).or_default() += paths[&branch.from];
    }
    assert_eq!(paths[&end], 8_567);
    assert_eq!(game(8).to_merged_dot().unwrap().matches(" -> ").count(), tree.len());

    for chronicle in game(5).chronicles(&Budget::new()).unwrap().map(Result::unwrap) {
        assert_eq!(game(5).after(chronicle.cases()), Ok((end, chronicle.probability().clone())));
    }
    let early = game(5).after(&[Case::LuckyPair, Case::FirstMatchesKnown]);
    assert_eq!(early.unwrap_err().to_string(), "case 1 cannot happen at step 2");
}
