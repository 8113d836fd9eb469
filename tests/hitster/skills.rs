//! Fitting and planning.

use spielbaum_hitster::guess::Normal;
use spielbaum_hitster::{
    Deck, Edition, Error, Forecast, Goal, Hitster, Record, Requirement, Rules, Skill,
};

use crate::cards::{always, budget, span};
use crate::model::assert_near;

fn played(game: &Hitster, games: u64, seed: u64) -> Vec<(&Deck, Record)> {
    let records = game.records(games, seed, &budget()).unwrap();
    let each =
        records.iter().flat_map(|(&record, times)| (0..times).map(move |_| (game.deck(), record)));
    each.collect()
}

fn fit(games: &[(&Deck, Record)], rules: Rules) -> Result<Skill, Error> {
    Skill::fit(games, rules, 0.95, &budget())
}

#[test]
fn many_games_give_back_their_parameters() {
    let short = Deck::from_years((0..24).map(|card| card * card / 20)).unwrap();
    let ends_often = Hitster::new(short, Normal::new(1.3).unwrap(), 0.4).unwrap();
    for (game, sigma) in [
        (span(20, 3.2, 0.3), 3.2),
        (span(12, 4.0, 0.15).with_rules(always()), 4.0),
        (ends_often, 1.3),
    ] {
        let skill = Skill::fit(&played(&game, 1_000, 1), game.rules(), 0.99, &budget()).unwrap();
        assert!(
            skill.sigma().contains(sigma) && skill.naming().contains(game.naming()),
            "{skill:?}"
        );
        assert!(skill.sigma().upper() / skill.sigma().lower() < 1.15, "{skill:?}");
        assert!(skill.naming().upper() - skill.naming().lower() < 0.04, "{skill:?}");
    }
}

#[test]
fn intervals_cover_as_often_as_they_claim() {
    let game = span(10, 2.5, 0.25).with_rules(Rules::default().with_tokens(3).unwrap());
    let (mut sigma, mut naming) = (0.0, 0.0);
    for seed in 0..60 {
        let skill = Skill::fit(&played(&game, 4, seed), game.rules(), 0.7, &budget()).unwrap();
        sigma += f64::from(u8::from(skill.sigma().contains(2.5))) / 60.0;
        naming += f64::from(u8::from(skill.naming().contains(0.25))) / 60.0;
    }
    assert_near(sigma, 0.7, 0.15);
    assert_near(naming, 0.7, 0.15);
}

#[test]
fn extreme_games_give_open_intervals() {
    let (years, cards) = (Deck::uniform(60).unwrap(), Deck::from_years(0..12).unwrap());
    let hopeless = fit(&[(&years, Record::new(0, 0))], Rules::default()).unwrap();
    assert_eq!(hopeless.sigma().upper(), f64::INFINITY);
    assert_eq!((hopeless.naming().lower(), hopeless.naming().upper()), (0.0, 1.0));
    let flawless = fit(&[(&cards, Record::new(11, 11))], Rules::default()).unwrap();
    assert_eq!((flawless.sigma().lower(), flawless.naming().value()), (0.0, 1.0));
}

#[test]
fn impossible_games_are_refused() {
    let deck = Edition::Bayern1.deck();
    let after_a_good_one =
        |record| fit(&[(&deck, Record::new(1, 0)), (&deck, record)], Rules::default());
    assert!(matches!(after_a_good_one(Record::new(5, 6)), Err(Error::Impossible { game: 2, .. })));
    assert!(matches!(
        after_a_good_one(Record::new(154, 6)),
        Err(Error::Impossible { game: 2, .. })
    ));
    assert!(matches!(after_a_good_one(Record::new(501, 6)), Err(Error::TooLarge { .. })));
    assert!(matches!(fit(&[], Rules::default()), Err(Error::Parameter { .. })));
}

#[test]
fn what_a_goal_needs_meets_it_in_the_chain() {
    let goal = Goal::new(Deck::uniform(6).unwrap(), 20, 0.3).unwrap();
    let chance = |sigma, naming| {
        let exact = span(6, sigma, naming).exact(&budget()).unwrap();
        *exact.hits().probability_that(|&hits| hits >= 20).upper()
    };
    let Ok(Requirement::Needs(sigma)) = goal.sigma_for(0.4, &budget()) else { panic!() };
    let Ok(Requirement::Needs(naming)) = goal.naming_for(2.0, &budget()) else { panic!() };
    let (sigma, naming) = (sigma.interval(4.0), naming.interval(4.0));
    let by_sigma = chance(*sigma.end(), 0.4)..chance(*sigma.start(), 0.4);
    let by_naming = chance(2.0, *naming.start())..chance(2.0, *naming.end());
    for chances in [by_sigma, by_naming] {
        assert!(chances.contains(&0.3), "{chances:?}");
        // The error of the skill must be worth that of a chance seen in 10,000 games.
        assert_near((chances.end - chances.start) / 8.0, (0.3 * 0.7 / 1e4_f64).sqrt(), 0.001);
    }

    let estimate = span(6, 2.0, 0.5).chance_of(20, 20_000, 1, &budget()).unwrap();
    assert!(estimate.interval(4.0).contains(&chance(2.0, 0.5)));
}

#[test]
fn a_goal_can_be_out_of_reach_or_certain() {
    let goal = |deck| Goal::new(deck, 30, 0.5).unwrap().with_sample(100, 0);
    let short = goal(Deck::from_years(0..30).unwrap());
    assert_eq!(short.sigma_for(1.0, &budget()), Ok(Requirement::OutOfReach));
    let long = goal(Deck::uniform(30).unwrap());
    assert_eq!(long.naming_for(0.2, &budget()), Ok(Requirement::Anything));
}

#[test]
fn a_fit_by_the_forecast_gives_the_score_back() {
    let (deck, budget) = (Deck::uniform(66).unwrap(), budget());
    let always = always();
    for rules in [Rules::default(), always] {
        for (hits, named) in [(25, 5), (8, 0), (60, 40)] {
            let games = [(&deck, Record::new(hits, named))];
            let skill = Skill::fit_forecast(&games, rules, 0.95, &budget).unwrap();
            let (sigma, naming) = (skill.sigma(), skill.naming());
            let forecast = Forecast::new(66, sigma.value(), naming.value(), rules).unwrap();
            // The forecast moves by whole rounds, each of which brings less than one hit.
            let end = forecast.end().unwrap();
            assert!((0.0..1.0).contains(&(end.hits - f64::from(hits))), "{rules:?}: {end:?}");
            let trials = if rules == always { end.round as f64 } else { hits.into() };
            assert!((naming.value() * trials - f64::from(named)).abs() < 1.0, "{skill:?}");
            assert!(sigma.contains(sigma.value()) && naming.contains(naming.value()));
        }
    }
}

/// The twin plays games in which every song has the forecast's chance of a hit.
#[test]
fn the_intervals_of_the_forecast_hold_the_truth_about_as_often_as_they_say() {
    use spielbaum_hitster::published::{distinct_years, hit_chance};
    let (deck, rules) = (Deck::uniform(66).unwrap(), Rules::default().with_cap(None).unwrap());
    let mut rng = spielbaum_prob::Rng::stream(1, 0);
    let mut happens = |chance: f64| (rng.next_u64() as f64) < chance * u64::MAX as f64;
    let mut held = [0, 0];
    for _ in 0..200 {
        let (mut hits, mut named, mut misses) = (0, 0, 0);
        while misses < rules.tokens() + named {
            if happens(hit_chance(distinct_years(hits, 66.0), 66.0, 3.5)) {
                (hits, named) = (hits + 1, named + u32::from(happens(0.25)));
            } else {
                misses += 1;
            }
        }
        let games = [(&deck, Record::new(hits, named))];
        let skill = Skill::fit_forecast(&games, rules, 0.9, &budget()).unwrap();
        held[0] += u32::from(skill.sigma().contains(3.5));
        held[1] += u32::from(skill.naming().contains(0.25));
    }
    assert!(held.iter().all(|times| (168..=194).contains(times)), "{held:?}");
}

#[test]
fn a_goal_by_the_forecast_is_the_edge_of_its_target() {
    let goal = Goal::new(Deck::uniform(60).unwrap(), 100, 0.5).unwrap().by_forecast();
    let hits = |sigma, naming| Forecast::new(60, sigma, naming, Rules::default()).unwrap().hits();
    let Ok(Requirement::Needs(sigma)) = goal.sigma_for(0.7, &budget()) else { panic!() };
    assert!(hits(sigma.value(), 0.7) >= 100.0 && hits(sigma.value() + 1e-6, 0.7) < 100.0);
    let Ok(Requirement::Needs(naming)) = goal.naming_for(2.0, &budget()) else { panic!() };
    assert!(hits(2.0, naming.value()) >= 100.0 && hits(2.0, naming.value() - 1e-6) < 100.0);
    assert_eq!(goal.naming_for(8.0, &budget()), Ok(Requirement::OutOfReach));
}
