//! The card-level game: the chain, the simulator and the ways of guessing.

use proptest::prelude::*;
use spielbaum_core::{Budget, Limit};
use spielbaum_hitster::guess::{Belief, Guesser, Lopsided, Normal, RandomYear, WidestGap};
use spielbaum_hitster::{Deck, Earn, Edition, Error, Hitster, Rules, Timeline};

use crate::model::{assert_near, seeded};

pub(crate) fn budget() -> Budget {
    Budget::new().with_threads(1)
}

pub(crate) fn span(years: u32, sigma: f64, naming: f64) -> Hitster {
    Hitster::new(Deck::uniform(years).unwrap(), Normal::new(sigma).unwrap(), naming).unwrap()
}

pub(crate) fn always() -> Rules {
    Rules::default().with_earn(Earn::Always)
}

fn no_cap() -> Rules {
    Rules::default().with_cap(None).unwrap()
}

fn any_rules() -> impl Strategy<Value = Rules> {
    (1..7_u32, prop::option::of(1..7_u32), any::<bool>()).prop_map(|(tokens, cap, misses_pay)| {
        let rules = if misses_pay { always() } else { Rules::default() };
        rules.with_tokens(tokens).unwrap().with_cap(cap).unwrap()
    })
}

/// A guesser without its belief, which leaves the simulator only the plain way.
struct Hidden<G>(G);

impl<G: Guesser> Guesser for Hidden<G> {
    fn chance(&self, year: i32, timeline: &Timeline, deck: &Deck) -> f64 {
        self.0.chance(year, timeline, deck)
    }
}

#[test]
fn the_chain_gives_the_reference_means() {
    let rows = [
        (span(8, 1.5, 0.25), 16.269_058),
        (span(8, 1.5, 0.25).with_rules(always()), 21.348_830),
        (span(12, 2.0, 0.5), 16.127_404),
    ];
    for (game, mean) in rows {
        let exact = game.exact(&budget()).unwrap();
        assert_near(exact.mean_hits().unwrap().midpoint(), mean, 1e-6);
        assert_near(exact.hits().given_finished().unwrap().mean(), mean, 1e-6);
    }
}

#[test]
fn a_group_that_hardly_ever_misses_has_its_finite_mean() {
    // Three years with one token: on the full table, four of the six ways to err by a year miss.
    let (rules, tail) = (Rules::default().with_tokens(1).unwrap(), 7.619_853_024_160_526e-24);
    let exact = span(3, 0.1, 0.0).with_rules(rules).exact(&budget()).unwrap();
    assert_near(exact.mean_hits().unwrap().midpoint() * tail * 4.0 / 3.0, 1.0, 1e-6);
    let beyond_floats = span(3, 0.05, 0.9).exact(&budget()).unwrap();
    assert_eq!(*beyond_floats.mean_hits().unwrap().upper(), f64::INFINITY);
}

#[test]
fn the_simulator_gives_the_reference_means() {
    let original = Hitster::new(Edition::Original.deck(), Normal::new(3.5).unwrap(), 0.25).unwrap();
    let usual = span(66, 3.5, 0.25);
    let rows = [
        (usual.clone().with_rules(always()), 23.06),
        (usual.clone().with_rules(no_cap()), 22.74),
        (usual, 19.27),
        (original, 19.43),
    ];
    for (game, expected) in rows {
        let mean = game.simulate(100_000, 1, &budget()).unwrap().mean_hits().unwrap();
        assert_near(mean.value(), expected, 0.03 + 3.0 * mean.standard_error());
    }
}

#[test]
fn the_simulator_draws_from_the_distribution_of_the_chain() {
    let deck = || Deck::uniform(6).unwrap();
    let games = [
        span(6, 1.5, 0.25),
        span(6, 2.0, 0.1).with_rules(no_cap()),
        span(5, 2.0, 0.3).with_rules(always().with_cap(Some(2)).unwrap()),
        Hitster::new(deck(), Lopsided::new(2.0, 2.5).unwrap(), 0.4).unwrap(),
        Hitster::new(deck(), RandomYear, 0.5).unwrap(),
        Hitster::new(deck(), WidestGap, 0.5).unwrap(),
    ];
    for game in games {
        let exact = game.exact(&budget()).unwrap().hits().given_finished().unwrap();
        let fit = game.simulate(20_000, 2, &budget()).unwrap().tally().goodness_of_fit(&exact);
        assert!(fit.p_value() > 0.001, "{game:?}: {fit:?}");
    }
}

#[test]
fn a_seed_gives_one_result_at_any_thread_count() {
    let game = Hitster::new(Edition::Soundtracks.deck(), Normal::new(3.0).unwrap(), 0.4).unwrap();
    let all = |threads, seed| {
        let budget = Budget::new().with_threads(threads);
        (
            game.simulate(3_000, seed, &budget).unwrap(),
            game.course(50, 3_000, seed, &budget).unwrap(),
        )
    };
    assert_eq!(all(1, 7), all(5, 7));
    assert_ne!(all(1, 7), all(1, 8));
}

#[test]
fn the_course_ends_at_the_mean_score() {
    let game = span(30, 3.0, 0.25);
    let course = game.course(1_000, 2_000, 3, &budget()).unwrap();
    let mean = game.simulate(2_000, 3, &budget()).unwrap().mean_hits().unwrap().value();
    let (first, last) = (course[0], course[course.len() - 1]);
    assert_eq!((first.playing, last.tokens), (1.0, 0.0));
    assert_near(last.hits, mean, 1e-9);
}

#[test]
fn endless_games_are_cut_off_and_reported() {
    let perfect = span(4, 0.0, 0.0).with_max_rounds(50).unwrap();
    let played = perfect.simulate(10, 0, &budget()).unwrap();
    assert_eq!((played.mean_hits(), *played.hits().cut_off()), (None, 1.0));
    assert_eq!(played.mean_hits_so_far().value(), 50.0);
    for game in [perfect, span(4, 9.0, 1.0).with_rules(always())] {
        let exact = game.exact(&budget()).unwrap();
        assert_eq!(exact.mean_hits(), None);
        assert_near(*exact.hits().cut_off(), 1.0, 1e-9);
    }
}

#[test]
fn without_a_cap_a_good_group_may_run_away() {
    let one_token = no_cap().with_tokens(1).unwrap();
    let game = span(3, 1.0, 0.8).with_rules(one_token).with_max_rounds(300).unwrap();
    let (exact, played) =
        (game.exact(&budget()).unwrap(), game.simulate(5_000, 0, &budget()).unwrap());
    assert_eq!(exact.mean_hits(), None);
    assert!(*exact.hits().cut_off() < 0.9);
    assert_near(*played.hits().cut_off(), *exact.hits().cut_off(), 0.02);
}

#[test]
fn the_last_card_ends_the_game() {
    for cards in [1, 2, 40] {
        let game =
            Hitster::new(Deck::from_years(0..cards).unwrap(), Normal::new(0.0).unwrap(), 0.0);
        let played = game.unwrap().with_max_rounds(5).unwrap().simulate(10, 0, &budget()).unwrap();
        assert_eq!(played.tally().count(&(cards as u32 - 1)), 10);
    }
}

#[test]
fn a_budget_stops_the_games_and_keeps_those_played() {
    let played = span(60, 3.0, 0.2).simulate(1_000_000, 0, &budget().with_nodes(2_000)).unwrap();
    assert_eq!(played.limit(), Some(Limit::Nodes));
    assert!((1..=2_000).contains(&played.games()));
    let exact = span(12, 2.0, 0.5).exact(&budget().with_memory(1 << 16));
    assert!(matches!(exact, Err(Error::Limit(Limit::Memory { .. }))));
    assert!(matches!(span(17, 2.0, 0.5).exact(&budget()), Err(Error::TooLarge { .. })));
}

#[test]
fn a_guesser_that_gives_no_chance_is_an_error() {
    struct Falling;
    impl Belief for Falling {
        fn below(&self, _: i32, bound: f64) -> f64 {
            1.0 / bound
        }
    }
    let deck = || Deck::uniform(5).unwrap();
    for game in [Hitster::new(deck(), Falling, 0.0), Hitster::new(deck(), Hidden(Falling), 0.0)] {
        let game = game.unwrap();
        assert!(matches!(game.simulate(100, 0, &budget()), Err(Error::Chance { .. })));
        assert!(matches!(game.exact(&budget()), Err(Error::Chance { .. })));
    }
}

#[test]
fn blind_guesses_on_a_full_table_hit_two_years_in_the_span() {
    let (deck, full) = (Deck::uniform(60).unwrap(), Timeline::from_iter(1..=60));
    for guesser in [&RandomYear as &dyn Guesser, &WidestGap] {
        let mean = (1..=60).map(|year| guesser.chance(year, &full, &deck)).sum::<f64>() / 60.0;
        assert_near(mean, 2.0 / 60.0, 1e-3);
    }
}

#[test]
fn a_lopsided_belief_is_bounded_and_has_the_stated_mean_and_spread() {
    let belief = Lopsided::new(3.0, 5.0).unwrap();
    let moment = |power| -> f64 {
        let mass = |error: f64| belief.below(0, error + 0.005) - belief.below(0, error - 0.005);
        (-20_000..=500).map(|step| f64::from(step) / 100.0).map(|e| mass(e) * e.powi(power)).sum()
    };
    assert_eq!(belief.below(1980, 1985.0), 1.0);
    assert_near(moment(1), 0.0, 1e-3);
    assert_near(moment(2).sqrt(), 3.0, 1e-3);
    let (wide, normal) = (Lopsided::new(3.0, 1e6).unwrap(), Normal::new(3.0).unwrap());
    assert_near(wide.below(0, 2.0), normal.below(0, 2.0), 1e-5);
}

#[test]
fn a_belief_and_the_deck_together_choose_the_gap() {
    let timeline = Timeline::from_iter([1990, 1970]);
    let deck = Deck::from_years([1960, 1970, 1970, 1980, 1990, 2000, 2001, 2002]).unwrap();
    let blind = deck.next_year(timeline.years()).unwrap();
    let sixths: Vec<_> = timeline.gaps().map(|gap| (gap.chance(&blind) * 6.0).round()).collect();
    assert_eq!(sixths, [2.0, 2.0, 3.0]);
    let heard = deck.next_year_given(timeline.years(), &Normal::new(3.0).unwrap(), 1982.0).unwrap();
    assert_eq!(timeline.best_gap(&heard).0.to_string(), "1970 to 1990");
    assert_eq!(deck.next_year_given(&[], &Normal::new(0.0).unwrap(), 1982.0), Err(Error::NoCard));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_bit_table_plays_the_same_games_as_the_plain_one(
        years in prop::collection::vec(1900..2030, 1..400),
        span in prop::option::of(prop_oneof![1..130_u32, 124..130_u32]),
        sigma in 0.0..6.0, naming in 0.0..0.9, rules in any_rules(), seed: u64,
    ) {
        let deck = span.map_or(Deck::from_years(years), Deck::uniform).unwrap();
        let belief = Lopsided::new(sigma, 6.0).unwrap();
        let records = |game: Result<Hitster, Error>| {
            let game = game.unwrap().with_rules(rules).with_max_rounds(300).unwrap();
            game.records(60, seed, &budget()).unwrap()
        };
        let fast = records(Hitster::new(deck.clone(), belief, naming));
        prop_assert_eq!(fast, records(Hitster::new(deck, Hidden(belief), naming)));
    }
}
