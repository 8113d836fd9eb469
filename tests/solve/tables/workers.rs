//! Tables that several builders make in one folder, and tiers with many different entries.

use spielbaum_core::ability::Ability;
use spielbaum_core::{Budget, Game};
use spielbaum_games::chess::Chess;
use spielbaum_proof::{Check, Entry, Journal};
use spielbaum_solve::Retrograde;
use spielbaum_testkit::{GraphGame, Node};

use super::limits::contents;

#[test]
fn builders_that_take_turns_give_the_bytes_of_one() {
    let (game, budget) = (Chess::endgame("KPK").unwrap(), Budget::new());
    let [alone, shared] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    Retrograde::in_folder(&game, &alone).unwrap().build(&budget).unwrap();

    let mut builders = [(); 2].map(|()| Retrograde::in_folder(&game, &shared).unwrap());
    let plan = builders[0].plan(&budget).unwrap();
    let last = plan.jobs().last().unwrap();
    let early = builders[0].build_tier(last.tier(), &budget).unwrap_err().to_string();
    assert!(early.contains("KPK needs the tier KK, which is not built yet"), "{early}");
    for (turn, job) in plan.jobs().iter().enumerate() {
        let builder = &mut builders[turn % 2];
        assert!(builder.build_tier(job.tier(), &budget).unwrap().memory >= builder.memory_for(job));
    }
    assert!(contents(shared.path()) == contents(alone.path()));
}

/// A corridor that leads out of a loop has a distance for each of its nodes, all in one tier.
#[test]
fn cells_grow_a_second_byte_in_the_middle_of_a_tier() {
    const LENGTH: u32 = 300;
    // Each node of the corridor could also give the win away, by a move back to the entrance.
    let node = |number: u32| match (LENGTH - number) % 2 {
        1 => Node::moves([number + 1, 0]),
        _ => Node::moves([number + 1]),
    };
    let nodes = (0..LENGTH).map(node).chain([Node::end(-1)]);
    let abilities = [Ability::Index, Ability::Unmoves, Ability::Symmetry];
    let (game, budget) = (GraphGame::new(nodes).with_abilities(&abilities), Budget::new());
    let table = super::build(&game);
    let start = game.start();
    let truth = Entry::new(game.score(&start), game.plies(&start).unwrap());
    assert_eq!((table.probe(&start).unwrap(), truth.plies()), (Some(truth), Some(LENGTH)));
    table.check_with(&Check::quick(), &mut Journal::new(), &budget).unwrap();
}
