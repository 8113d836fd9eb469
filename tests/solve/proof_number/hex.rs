//! Hex, which df-pn solves by the game's own analysis.

use std::collections::HashMap;

use proptest::prelude::*;
use spielbaum_core::ability::{Analysis, Dominance};
use spielbaum_core::{Budget, Game, Limit, Outcome, Precision, notation};
use spielbaum_games::hex::{Hex, Position};
use spielbaum_solve::{Auto, Checkpoint, Dfpn, Method, Solver};
use spielbaum_testkit::seeded;

#[test]
fn small_boards_have_their_known_openings() {
    for (size, winning) in [
        (3, "..W WWW W.."),
        (4, "...W ..W. .W.. W..."),
        (5, "....W .WWWW .WWW. WWWW. W...."),
        (6, ".....W .WWWWW WWWWWW WWWWWW WWWWW. W....."),
    ] {
        let game = Hex::new(size).unwrap();
        assert_eq!(Method::for_game(&game, Precision::Outcome), Method::Dfpn);
        let budget = Budget::new().with_threads(2);
        let moves = Dfpn::new(&game).solve_moves(&game.start(), Precision::Outcome, &budget);
        let mark = |outcome| if outcome == Some(Outcome::Win) { 'W' } else { '.' };
        let found: String = moves.unwrap().iter().map(|(_, found)| mark(found.outcome())).collect();
        assert_eq!(found, winning.replace(' ', ""));
    }
}

#[test]
fn a_checkpoint_spares_the_work_that_it_holds() {
    let (game, budget) = (Hex::new(7).unwrap(), Budget::new().with_threads(1));
    let at = notation::parse_position(&game, "c3").unwrap();
    let mut first = Auto::new(&game);
    let stopped = first.solve(&at, Precision::Outcome, &budget.clone().with_nodes(200)).unwrap();
    assert_eq!((stopped.outcome(), stopped.limit()), (None, Some(Limit::Nodes)));
    let whole = first.solve(&at, Precision::Outcome, &budget).unwrap();

    let checkpoint = Checkpoint::from_bytes(&first.checkpoint().unwrap().to_bytes()).unwrap();
    let mut second = Auto::new(&game);
    second.resume(&checkpoint).unwrap();
    let resumed = second.solve(&at, Precision::Outcome, &budget).unwrap();
    assert_eq!([whole.outcome(), resumed.outcome()], [Some(Outcome::Loss); 2]);
    assert!(2 * resumed.cost().nodes < whole.cost().nodes, "{resumed:?} {whole:?}");
}

#[test]
fn the_shortest_win_is_found_only_when_dfpn_itself_is_asked() {
    let (game, budget) = (Hex::new(3).unwrap(), Budget::new());
    let found = Dfpn::new(&game).solve(&game.start(), Precision::Distance, &budget).unwrap();
    assert_eq!((found.plies(), found.best()), (Some(5), game.cell(1, 1)));
    let found = Auto::new(&game).solve(&game.start(), Precision::Distance, &budget).unwrap();
    assert_eq!((found.outcome(), found.plies()), (Some(Outcome::Win), None));
}

/// Whether the mover wins, by the bare rules.
fn wins(game: &Hex, at: &Position, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(wins) = game.ending(at).map(|_| false).or(known.get(at).copied()) {
        return wins;
    }
    let found = game.legal_moves(at).into_iter().any(|mv| !wins(game, &game.play(at, mv), known));
    known.insert(*at, found);
    found
}

/// A board with ten empty cells, on which nobody has won yet. The stones go where `choices` say, each
/// to the player whom it does not connect.
fn crowded(game: &Hex, choices: &[usize]) -> Option<Position> {
    let size = game.size();
    let mut cells = vec![b'.'; size * size];
    let read = |cells: &[u8], mover| {
        let rows = Vec::from_iter(cells.chunks(size).map(String::from_utf8_lossy));
        let position = notation::parse_position(game, &format!("{} {mover}", rows.join("/"))).ok();
        position.filter(|position| game.ending(position).is_none())
    };
    for choice in &choices[..size * size - 10] {
        let empty = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell] == b'.'));
        let cell = empty[choice / 2 % empty.len()];
        [choice % 2, 1 - choice % 2].into_iter().find(|&player| {
            cells[cell] = b"XO"[player];
            read(&cells, 'X').is_some()
        })?;
    }
    read(&cells, if choices[0] < 360 { 'X' } else { 'O' })
}

proptest! {
    #![proptest_config(seeded(300))]

    /// In every position that the plain search meets, and for every stand-in.
    #[test]
    fn what_the_analysis_says_is_true(size in 4..=7_usize, choices in prop::collection::vec(0..720_usize, 39)) {
        let (game, known) = (&Hex::new(size).unwrap(), &mut HashMap::new());
        let Some(root) = crowded(game, &choices) else { return Ok(()) };
        wins(game, &root, known);
        for (at, is_won) in known.clone() {
            let mut leads = Vec::new();
            match game.dominance().unwrap().analyse(&at, 1, |lead| leads.push(lead)).unwrap() {
                Analysis::Reached(mv) => {
                    prop_assert!(!wins(game, &game.try_play(&at, mv).unwrap(), known), "{at:?}");
                }
                Analysis::Leads => {
                    let mut has_win = false;
                    for lead in leads {
                        let fails = wins(game, &game.try_play(&at, lead.mv).unwrap(), known);
                        prop_assert_eq!(wins(game, &lead.position, known), fails, "{:?}", at);
                        has_win |= !fails;
                    }
                    prop_assert_eq!(has_win, is_won, "{:?}", at);
                }
            }
        }
    }
}
