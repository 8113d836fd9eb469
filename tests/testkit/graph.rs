use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};
use spielbaum_core::{Budget, Game, Limit, Player, Score};
use spielbaum_testkit::{BruteForce, GraphGame, Node, RandomGames, plays, seeded};

/// Minimax in which a repetition scores 0. That is right at the root, though not below it.
fn by_paths(game: &GraphGame, position: (u32, Player), path: &mut Vec<(u32, Player)>) -> Score {
    if let Some(ending) = game.ending(&position) {
        return ending.score(Player::First);
    }
    if path.contains(&position) {
        return 0;
    }
    path.push(position);
    let moves = game.legal_moves(&position).into_iter();
    let scores = moves.map(|mv| by_paths(game, game.play(&position, mv), path));
    let score = if position.1 == Player::First { scores.max() } else { scores.min() };
    path.pop();
    score.unwrap()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn values_agree_with_a_search_of_all_paths(game in RandomGames::new().with_max_nodes(8)) {
        let start = game.start();
        prop_assert_eq!(game.score(&start), by_paths(&game, start, &mut Vec::new()));
        let solved = BruteForce::solve(&game, &start, &Budget::new()).unwrap();
        for position in solved.positions() {
            prop_assert_eq!(solved.score(position), Some(game.score(position)));
            prop_assert_eq!(solved.plies(position), game.plies(position));
        }
    }

    #[test]
    fn a_narrow_family_is_normal_play(
        game in RandomGames::new().without_cycles().without_extra_turns().without_scores()
            .without_draws().without_misere()
    ) {
        prop_assert!(game.properties().is_acyclic() && !game.properties().has_draws());
        for position in game.positions() {
            prop_assert!(game.ending(&position).is_none_or(|end| end.score(position.1) == -1));
            for mv in game.legal_moves(&position) {
                prop_assert_ne!(game.play(&position, mv).1, position.1);
            }
        }
    }

    #[test]
    fn a_play_leads_to_its_position((moves, position) in plays(RandomGames::new().generate(3), 9)) {
        let game = RandomGames::new().generate(3);
        let end = moves.into_iter().try_fold(game.start(), |at, mv| game.try_play(&at, mv));
        prop_assert_eq!(end, Ok(position));
    }
}

#[test]
fn the_winner_hurries_and_the_loser_delays() {
    let game = GraphGame::new([
        Node::moves([1]),
        Node::moves([0, 2]).with_extra_turn(3),
        Node::moves([3]).with_extra_turn(4),
        Node::end(2),
        Node::end(-2),
    ]);
    let values =
        [0, 1, 2].map(|node| (node, Player::First)).map(|p| (game.score(&p), game.plies(&p)));
    assert_eq!(values, [(-2, Some(2)), (2, Some(1)), (-2, Some(1))]);
}

#[test]
fn random_games_are_varied() {
    let games: Vec<_> = (0..400).map(|seed| RandomGames::new().generate(seed)).collect();
    let count = |test: &dyn Fn(&GraphGame) -> bool| games.iter().filter(|game| test(game)).count();
    for sign in [-1, 0, 1] {
        assert!(count(&|game| game.score(&game.start()).signum() == sign) > 50);
    }
    assert!((100..300).contains(&count(&GraphGame::has_cycles)));
    assert!(count(&|game| game.has_cycles() && game.plies(&game.start()) > Some(3)) > 10);
}

#[test]
fn a_failing_game_shrinks_to_the_least_that_fails() {
    let failure = TestRunner::new(seeded(100)).run(&RandomGames::new(), |game| {
        prop_assert!(game.plies(&game.start()) < Some(3));
        Ok(())
    });
    let Err(TestError::Fail(_, game)) = failure else { panic!("no game is long enough") };
    assert_eq!(game.positions().count(), 2 * 4, "{game:?}");
    assert!(!format!("{game:?}").contains("Ability"));
}

#[test]
fn brute_force_keeps_to_its_budget() {
    let game = GraphGame::new((1..50).map(|next| Node::moves([next])).chain([Node::end(1)]));
    let limit = BruteForce::solve(&game, &game.start(), &Budget::new().with_nodes(10));
    assert_eq!(limit.err(), Some(Limit::Nodes));
}
