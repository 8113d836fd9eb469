//! The kinds of fault that game solvers are known to have had with real games.

use spielbaum_core::ability::Index;
use spielbaum_core::{Budget, Game, Outcome, Precision, notation};
use spielbaum_games::mnk::Mnk;
use spielbaum_games::othello::{self, Othello};
use spielbaum_proof::table::{Entry, Tier};
use spielbaum_solve::{AlphaBeta, Certifier, Error, Retrograde, Solver};
use spielbaum_testkit::BruteForce;

#[test]
fn passes_counted_differently_in_two_components() {
    let game = Othello::new(4, 4).unwrap();
    let solved = BruteForce::solve(&game, &game.start(), &Budget::new()).unwrap();
    let must_pass = |at: &&othello::Position| game.legal_moves(at) == [othello::Move::PASS];
    let passes = Vec::from_iter(solved.positions().iter().filter(must_pass).step_by(400));
    assert!(passes.len() >= 5);
    for at in passes {
        // To the rules, the notation, perft, a search, a table and the checker, it is one ply.
        assert_eq!(notation::parse_move(&game, at, "pass").unwrap(), othello::Move::PASS);
        let replies = game.legal_moves(&game.play(at, othello::Move::PASS)).len() as u64;
        let perft = |depth| spielbaum_tree::perft(&game, at, depth, &Budget::new()).unwrap();
        assert_eq!([perft(1), perft(2)], [1, replies]);
        let found = AlphaBeta::new(&game).solve(at, Precision::Score, &Budget::new()).unwrap();
        assert_eq!((found.score(), found.best()), (solved.score(at), Some(othello::Move::PASS)));

        let mut table = Retrograde::new(&game);
        let found = table.solve(at, Precision::Distance, &Budget::new()).unwrap();
        assert!(found.score() == Some(0) || found.plies() == solved.plies(at), "{found:?}");
        let certifier = Certifier::new(&game).with_leaf_nodes(0);
        let proof = certifier.certify(&mut table, at, Precision::Score, &Budget::new()).unwrap();
        assert_eq!(proof.check(&Budget::new()).unwrap().value().score(), solved.score(at));
    }
}

#[test]
fn wrong_entries_in_a_published_database() {
    let (game, budget) = (Mnk::tic_tac_toe(), Budget::new().with_threads(1));
    let (index, meter) = (game.index().unwrap(), budget.start());
    let mut builder = Retrograde::new(&game);
    builder.build(&budget).unwrap();
    let mut table = builder.into_table();
    for text in ["", "b2", "b2 b1", "a1 b1 c3", "a1 b1 a2 b2 a3"] {
        let at = notation::parse_position(&game, text).unwrap();
        let (number, slot) = (index.tier(&at), index.rank(&at));
        let tier = table.tiers().load(number, &meter).unwrap();
        let right = tier.get(slot).unwrap();
        let other_outcome = Entry::new(if right.outcome() == Outcome::Win { -1 } else { 1 }, 1);
        let other_distance = right.plies().map(|plies| Entry::new(right.score(), plies + 2));
        let other_distance = other_distance.filter(|_| right.outcome() != Outcome::Draw);
        for wrong in [Some(other_outcome), other_distance] {
            let entry = |n: usize| if n as u64 == slot { wrong } else { tier.get(n as u64) };
            let altered =
                Tier::from_entries((0..tier.slots() as usize).map(entry), &meter).unwrap();
            table.tiers().insert(number, &altered, &meter).unwrap();
            let rejected = table.check(&budget).map_err(Error::from);
            assert!(matches!(rejected, Err(Error::Proof(_))), "{wrong:?} after `{text}`");
        }
        table.tiers().insert(number, &tier, &meter).unwrap();
        table.check(&budget).unwrap();
    }
}
