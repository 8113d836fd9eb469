//! Going through a table's positions, and exploring a game without an index in pieces.

use std::collections::HashSet;

use proptest::prelude::*;
use spielbaum_core::ability::Ability;
use spielbaum_core::{Budget, Game, Limit, Outcome, Precision, Restricted};
use spielbaum_games::morris::Morris;
use spielbaum_proof::Table;
use spielbaum_solve::{Retrograde, Solver};
use spielbaum_testkit::{RandomGames, seeded};

use super::build;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn each_entry_is_listed_once_under_its_outcome_and_distance(game in RandomGames::new(), split in 0..6_u32) {
        let mut tables = vec![build(&game)];
        tables.extend(tables[0].to_bytes().ok().map(|files| Table::from_bytes(&game, files).unwrap()));
        for table in tables {
            let mut seen = HashSet::new();
            for outcome in [Outcome::Loss, Outcome::Draw, Outcome::Win] {
                for plies in [0..split, split..u32::MAX] {
                    for (position, entry) in table.positions(outcome, plies.clone()).map(Result::unwrap) {
                        prop_assert_eq!((entry.score(), entry.outcome()), (game.score(&position), outcome));
                        prop_assert!(plies.contains(&game.plies(&position).unwrap_or(0)) && seen.insert(position));
                    }
                }
            }
            prop_assert_eq!(seen.len() as u64, table.check(&Budget::new().with_threads(1)).unwrap().positions());
        }
    }
}

#[test]
fn an_exploration_goes_on_where_it_was_stopped_on_any_number_of_threads() {
    let morris = Morris::new(3).unwrap();
    let game = Restricted::bare(&morris).with(Ability::Encoding);
    let mut whole = Retrograde::new(&game);
    let nodes = whole
        .solve(&game.start(), Precision::Distance, &Budget::new().with_threads(1))
        .unwrap()
        .cost()
        .nodes;

    let (mut pieces, budget) =
        (Retrograde::new(&game), Budget::new().with_threads(2).with_nodes(nodes / 3));
    let mut spent = Vec::new();
    while let Ok(solution) = pieces.solve(&game.start(), Precision::Distance, &budget) {
        spent.push(solution.cost().nodes);
        if solution.limit() != Some(Limit::Nodes) || spent.len() > 4 {
            break;
        }
    }
    assert!(spent.len() > 1 && spent.iter().sum::<u64>() == nodes, "{spent:?} for {nodes}");
    assert_eq!(pieces.table().to_bytes().unwrap(), whole.table().to_bytes().unwrap());
}
