//! The level that a budget buys.

use spielbaum_core::{Budget, Game, Level, Outcome};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_games::hex::Hex;
use spielbaum_games::mnk::Mnk;
use spielbaum_proof::check_stealing;
use spielbaum_solve::{Evidence, classify};
use spielbaum_testkit::RandomGames;

use super::budget;

fn reached(game: &impl Game, budget: Budget) -> (Level, Option<Evidence>, [Outcome; 2]) {
    let found = classify(game, &budget).unwrap();
    assert_eq!(found.table().is_some(), found.evidence() == Some(Evidence::Table));
    assert_eq!(found.certificate().is_some(), found.evidence() == Some(Evidence::Certificate));
    (found.level(), found.evidence(), [found.value().at_least(), found.value().at_most()])
}

#[test]
fn a_larger_budget_buys_a_higher_level() {
    let (game, draw) = (ConnectFour::new(4, 4).unwrap(), [Outcome::Draw; 2]);
    assert_eq!(reached(&game, budget()), (Level::Strong, Some(Evidence::Table), draw));
    let game = ConnectFour::new(5, 4).unwrap();
    let without_room = budget().with_memory(2 << 20).with_nodes(2_000_000);
    assert_eq!(reached(&game, without_room), (Level::Weak, Some(Evidence::Certificate), draw));
    let (level, evidence, [least, most]) = reached(&game, budget().with_nodes(10));
    assert_eq!((level, evidence), (Level::Unsolved, None));
    assert!(least < most && (least..=most).contains(&Outcome::Draw));
}

/// Enough for the game's argument, and for hardly any search.
fn brief(game: &impl Game) -> Budget {
    budget().with_nodes(check_stealing(game, &budget()).unwrap().cost().nodes + 100)
}

#[test]
fn stealing_wins_hex_and_only_bounds_a_game_with_draws() {
    let (hex, gomoku) = (Hex::new(11).unwrap(), Mnk::gomoku());
    let argument = Some(Evidence::Argument);
    assert_eq!(reached(&hex, brief(&hex)), (Level::UltraWeak, argument, [Outcome::Win; 2]));
    let bound = [Outcome::Draw, Outcome::Win];
    assert_eq!(reached(&gomoku, brief(&gomoku)), (Level::Unsolved, argument, bound));
}

#[test]
fn no_budget_makes_it_wrong_about_a_random_game() {
    for seed in 0..1_000 {
        let game = RandomGames::new().generate(seed);
        let nodes = [1, 20, 100, 400, u64::MAX][seed as usize % 5];
        let found = classify(&game, &budget().with_nodes(nodes));
        let found = found.unwrap_or_else(|error| panic!("{error}: {nodes} nodes, {game:?}"));
        assert!(found.value().scores().contains(game.score(&game.start())), "{game:?}");
        assert!(found.level() < Level::Weak || found.value().outcome().is_some(), "{game:?}");
        assert!(nodes < u64::MAX || found.level() == Level::Strong, "{game:?}");
    }
}
