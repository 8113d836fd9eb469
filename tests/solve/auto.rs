//! Which method `Auto` gives the answer of, and lines of best play.

use proptest::prelude::*;
use spielbaum_core::{Budget, Game, Limit, Outcome, Precision, notation};
use spielbaum_games::chess::Chess;
use spielbaum_games::mnk::Mnk;
use spielbaum_games::morris::Morris;
use spielbaum_solve::{Auto, Method, Solver, Tried, best_line};
use spielbaum_testkit::{GraphGame, Node, RandomGames, seeded};

/// The method that answers, with the outcome and the distance.
fn answer<G: Game>(
    game: &G,
    position: &str,
    precision: Precision,
) -> (Method, Outcome, Option<u32>) {
    let (mut auto, position) = (Auto::new(game), notation::parse_position(game, position).unwrap());
    let found = auto.solve(&position, precision, &Budget::new().with_nodes(10_000_000)).unwrap();
    let answered =
        Vec::from_iter(auto.tried().iter().filter(|tried| tried.answered()).map(Tried::method));
    assert_eq!(answered, [auto.name().parse().unwrap()]);
    assert_eq!(
        auto.tried().iter().map(|tried| tried.cost().nodes).sum::<u64>(),
        found.cost().nodes
    );
    (answered[0], found.outcome().unwrap(), found.plies())
}

#[test]
fn a_short_win_needs_no_table() {
    let chess = |fen| answer(&Chess::new(), fen, Precision::Distance);
    let win_in = |plies| (Method::Deepening, Outcome::Win, Some(plies));
    assert_eq!(chess("k7/7R/1K6/8/8/8/5Br1/8 w"), (Method::Dfpn, Outcome::Win, Some(3)));
    assert_eq!(chess("6k1/5ppp/8/8/8/8/5PPP/R5K1 w"), win_in(1));
    assert_eq!(chess("6k1/5p1p/3p1Pp1/5NQ1/1rn1pR2/B3N3/PP5B/K7 w").1, Outcome::Win);
    let morris = Morris::new(9).unwrap();
    assert_eq!(answer(&morris, "W:Wa1,d1,g4,b2,f6,c3:Ba7,d7,e5", Precision::Distance), win_in(1));
}

#[test]
fn a_small_table_is_built_at_once() {
    let found = answer(&Chess::new(), "k7/7R/1K6/8/8/8/8/8 w", Precision::Outcome);
    assert_eq!(found, (Method::Retrograde, Outcome::Win, Some(1)));
}

#[test]
fn threats_win_where_no_full_search_could() {
    let found = answer(&Mnk::gomoku(), "h8 a1 i8 a15 j9 o1 j10 o15", Precision::Outcome);
    assert_eq!((found.0, found.1), (Method::ThreatSpace, Outcome::Win));
}

#[test]
fn a_cycle_hands_over_from_alpha_beta() {
    // The first player can only circle or lose, and the second can also enter a long corridor.
    let corridor = (4..20_004).map(|next| Node::moves([next])).chain([Node::end(0)]);
    let start = [Node::moves([1, 2]), Node::moves([0, 3]), Node::end(1)];
    let game = GraphGame::new(start.into_iter().chain(corridor));
    let mut auto = Auto::new(&game);
    let found = auto.solve(&game.start(), Precision::Score, &Budget::new()).unwrap();
    let search = auto.tried().iter().find(|tried| tried.method() == Method::AlphaBeta).unwrap();
    assert_eq!((found.score(), search.setback()), (Some(0), Some("it met a cycle")));
}

#[test]
fn where_no_table_fits_and_nothing_is_near_it_says_so() {
    let game = Chess::new();
    let mut auto = Auto::new(&game);
    let found = auto.solve(&game.start(), Precision::Outcome, &Budget::new()).unwrap();
    assert!(matches!(found.limit(), Some(Limit::Memory { .. })), "{found:?}");
    let table = auto.tried().iter().find(|tried| tried.method() == Method::Retrograde).unwrap();
    assert!(table.to_string().contains("of memory"), "{table}");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_line_of_best_play_keeps_the_score_to_the_end(game in RandomGames::new()) {
        let (mut position, budget) = (game.start(), Budget::new().with_threads(1));
        let line = best_line(&mut Auto::new(&game), &position, Precision::Score, &budget).unwrap();
        let mut seen = Vec::new();
        for &mv in &line {
            prop_assert!(game.is_best(&position, mv, Precision::Score) && !seen.contains(&position));
            seen.push(position);
            position = game.play(&position, mv);
        }
        prop_assert!(game.ending(&position).is_some() || game.score(&position) == 0 && seen.contains(&position));
    }
}
