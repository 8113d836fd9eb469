use proptest::prelude::*;
use spielbaum_core::simulation::Simulated;
use spielbaum_core::{Budget, Limit};
use spielbaum_memory::table::{Card, Forgetful, Perfect, Player, Simulation, Table};
use spielbaum_memory::{Error, Memory, Strategy, formula};
use spielbaum_prob::Rng;
use spielbaum_testkit::seeded;

use crate::game;

fn play(pairs: u32, games: u64, player: &(impl Player + Clone + Send + Sync)) -> Simulated<u32> {
    Simulation::new(game(pairs), games).with_seed(5).run(player, &Budget::new()).unwrap()
}

#[test]
fn simulated_games_fit_their_own_chain_and_no_other() {
    let all = [Strategy::Optimal, Strategy::KnownFirst, Strategy::KnownSecond];
    for played in all {
        let games = play(8, 20_000, &Perfect::new(played));
        for assumed in all {
            let fit = games.goodness_of_fit(&game(8).misses(assumed, &Budget::new()).unwrap());
            assert_eq!(fit.p_value() > 1e-4, played == assumed, "{played:?}, {assumed:?}");
        }
    }
}

#[test]
fn recall_ranges_from_none_to_perfect() {
    let perfect = formula::misses(game(8), &Budget::new()).unwrap();
    for player in [Forgetful::new(), Forgetful::new().with_recall(9)] {
        assert!(play(8, 20_000, &player).goodness_of_fit(&perfect).p_value() > 1e-4);
    }
    assert_eq!(formula::mean_without_recall(game(8)) + 8, 64);
    for player in [Forgetful::new().with_recall(0), Forgetful::new().with_fading(1.0).unwrap()] {
        assert!(play(8, 5_000, &player).mean().unwrap().interval(4.0).contains(&56.0));
    }
    for chance in [-0.1, 1.1, f64::NAN] {
        assert!(matches!(Forgetful::new().with_fading(chance), Err(Error::Forgetting(_))));
    }
}

/// The plain twin of `Forgetful`: a list of cards, and a toss for each after every turn.
#[derive(Clone)]
struct Listing {
    recall: usize,
    fading: f64,
    cards: Vec<Card>,
}

impl Player for Listing {
    fn begin(&mut self, _: Memory) {
        self.cards.clear();
    }

    fn pick(&mut self, table: &Table, rng: &mut Rng) -> usize {
        let partner = |card: Card| {
            self.cards.iter().find(|c| c.picture() == card.picture() && c.place() != card.place())
        };
        let sure = match table.face_up() {
            Some(card) => partner(card),
            None => self.cards.iter().find_map(|&card| partner(card)),
        };
        let mut unknown = table.face_down().to_vec();
        unknown.retain(|&place| self.cards.iter().all(|card| card.place() != place));
        sure.map_or_else(|| unknown[rng.index(unknown.len())], |card| card.place())
    }

    fn see(&mut self, first: Card, second: Card, rng: &mut Rng) {
        self.cards.retain(|&card| card != first && card != second);
        if first.picture() != second.picture() {
            self.cards.extend([first, second]);
        }
        self.cards.retain(|_| !rng.chance(self.fading));
        self.cards.drain(..self.cards.len().saturating_sub(self.recall));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn forgetting_agrees_with_a_plain_list(pairs in 2..7_u32, recall in 1..8_usize, tenths in 0..7) {
        let fading = f64::from(tenths) / 10.0;
        let fast = Forgetful::new().with_recall(recall).with_fading(fading)?;
        let fast = play(pairs, 4_000, &fast).mean().unwrap();
        let plain = play(pairs, 4_000, &Listing { recall, fading, cards: Vec::new() }).mean().unwrap();
        let error = fast.standard_error().hypot(plain.standard_error());
        prop_assert!((fast.value() - plain.value()).abs() <= 4.0 * error, "{fast} and {plain}");
    }
}

#[test]
fn a_seed_gives_one_result_at_any_thread_count() {
    let player = Forgetful::new().with_recall(5).with_fading(0.2).unwrap();
    let run = |seed, threads| {
        let simulation = Simulation::new(game(6), 3_001).with_seed(seed);
        simulation.run(&player, &Budget::new().with_threads(threads)).unwrap()
    };
    assert_eq!(run(1, 1).games(), 3_001);
    assert_eq!([run(1, 2), run(1, 7)], [run(1, 1), run(1, 1)]);
    assert_ne!(run(1, 1), run(2, 1));
}

/// Turns the same two places for ever.
#[derive(Clone)]
struct Stubborn(usize, usize);

impl Player for Stubborn {
    fn begin(&mut self, _: Memory) {}

    fn pick(&mut self, table: &Table, _: &mut Rng) -> usize {
        if table.face_up().is_none() { self.0 } else { self.1 }
    }

    fn see(&mut self, _: Card, _: Card, _: &mut Rng) {}
}

#[test]
fn a_faulty_player_is_reported() {
    let run =
        |player| Simulation::new(game(500), 1).with_max_misses(50).run(&player, &Budget::new());
    assert!(matches!(run(Stubborn(3, 3)), Err(Error::Pick { place: 3, .. })));
    assert!(matches!(run(Stubborn(0, 1_000)), Err(Error::Pick { place: 1_000, .. })));
    let endless = run(Stubborn(0, 1)).unwrap();
    assert_eq!((*endless.distribution().cut_off(), endless.mean()), (1.0, None));
}

#[test]
fn a_budget_keeps_the_games_so_far() {
    let run = |games, budget| Simulation::new(game(4), games).run(&Perfect::default(), &budget);
    let some = run(u64::MAX, Budget::new().with_nodes(2_000)).unwrap();
    assert_eq!(some.limit(), Some(Limit::Nodes));
    assert!((1..=2_000).contains(&some.games()));
    assert_eq!(run(0, Budget::new()), Err(Error::NoGames));
    assert!(matches!(
        run(9, Budget::new().with_memory(9)),
        Err(Error::Limit(Limit::Memory { .. }))
    ));
}
