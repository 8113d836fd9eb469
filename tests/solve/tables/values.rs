//! Known values, and the same values by every way to a table.

use spielbaum_core::ability::{Ability, Index};
use spielbaum_core::{Budget, Ending, Game, Outcome, Player, Precision, Restricted};
use spielbaum_games::chess::{Chess, Position};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_proof::Entry;
use spielbaum_solve::{Retrograde, Solver};
use spielbaum_testkit::{GraphGame, Node};

use super::build;

#[test]
fn connect_four_comes_out_the_same_with_and_without_an_index() {
    let game = ConnectFour::new(4, 4).unwrap();
    let indexed = build(&game);
    let census = indexed.census(&Budget::new()).unwrap();
    assert_eq!(census.plain().positions(), 161_029);
    assert_eq!(
        indexed.check(&Budget::new()).unwrap().value().unwrap().outcome(),
        Some(Outcome::Draw)
    );

    let [bare, folded] = [Restricted::bare(&game), Restricted::new(&game).without(Ability::Index)];
    assert_eq!(build(&bare).census(&Budget::new()).unwrap().plain(), census.plain());
    assert_eq!(build(&folded).census(&Budget::new()).unwrap(), census);
}

#[test]
fn three_piece_endings_have_the_known_counts_and_longest_mates() {
    let game = Chess::endgames(3).unwrap();
    let table = build(&game);
    for (name, longest, counts) in [
        ("KQK", 10, [[18_081, 0, 0], [0, 2_896, 25_160]]),
        ("KRK", 16, [[21_959, 0, 0], [0, 2_796, 25_260]]),
        ("KPK", 28, [[62_480, 19_184, 0], [0, 35_210, 48_802]]),
    ] {
        let tier = game.tier(&Chess::endgame(name).unwrap().start());
        let sides = table.tier_census(tier, &Budget::new()).unwrap();
        assert_eq!(sides[0].longest().div_ceil(2), longest);
        let found = sides.each_ref().map(|side| side.canonical());
        assert_eq!(found.map(|side| [side.wins(), side.draws(), side.losses()]), counts);
    }
}

#[test]
fn the_table_mates_in_the_promised_plies_also_with_a_right_to_castle() {
    let game = Chess::new();
    let mut solver = Retrograde::new(&game);
    for (text, winner) in
        [("8/8/8/8/3k4/8/8/R3K3 w Q", Player::First), ("k7/1r6/8/3K4/8/8/8/8 w", Player::Second)]
    {
        let mut position: Position = text.parse().unwrap();
        let plies = solver.solve(&position, Precision::Distance, &Budget::new()).unwrap().plies();
        for _ in 0..plies.unwrap() {
            position = game.play(&position, solver.table().best_move(&position).unwrap().unwrap());
        }
        assert_eq!(game.ending(&position), Some(Ending::win(winner)));
    }
    solver.table().check(&Budget::new()).unwrap();
}

#[test]
fn a_tier_may_have_more_distances_than_a_byte_counts() {
    // The first player walks a line of extra turns, and could always go back to its start.
    const LENGTH: u32 = 300;
    let line = (0..LENGTH).map(|node| Node::moves([]).with_extra_turn(node + 1).with_extra_turn(0));
    let game = GraphGame::new(line.chain([Node::end(1)]))
        .with_abilities(&[Ability::Index, Ability::Unmoves]);
    let table = build(&game);
    assert_eq!(table.probe(&game.start()).unwrap(), Some(Entry::new(1, LENGTH)));
    table.check(&Budget::new()).unwrap();
}
