//! Searches and certificates that stand on a table.

use proptest::prelude::*;
use spielbaum_core::ability::Ability;
use spielbaum_core::{Budget, Game, Precision};
use spielbaum_proof::{Assurance, Certificate, OnTable, Table, identify};
use spielbaum_solve::{Certifier, Method, Retrograde, Solver};
use spielbaum_testkit::{RandomGames, seeded};

use super::heaps::Heaps;

/// The table of all that `position` leads to.
fn table_from<'g, G: Game>(game: &'g G, position: &G::Position) -> Table<'g, G> {
    let mut builder = Retrograde::new(game);
    builder.solve(position, Precision::Distance, &Budget::new().with_threads(1)).unwrap();
    builder.into_table()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_search_on_any_part_of_the_table_finds_and_proves_the_true_score(
        game in RandomGames::new().with_ability(Ability::Encoding),
        from: prop::sample::Index,
    ) {
        let (start, budget) = (game.start(), Budget::new().with_threads(1));
        let on_table = OnTable::new(table_from(&game, from.get(&Vec::from_iter(game.positions()))));
        for method in [Method::Auto, Method::Retrograde] {
            let solution = method.solver(&on_table, None).solve(&start, Precision::Score, &budget).unwrap();
            prop_assert_eq!(solution.score(), Some(game.score(&start)));
        }
        let solver = &mut *Method::Auto.solver(&on_table, None);
        let certificate = Certifier::new(&on_table).certify(solver, &start, Precision::Score, &budget).unwrap();
        let read = Certificate::from_bytes(&on_table, &certificate.to_bytes(&budget).unwrap(), &budget);
        let verdict = read.unwrap().check(&budget).unwrap();
        prop_assert!(verdict.value().scores().contains(game.score(&start)));
        prop_assert_eq!((verdict.value().outcome().is_some(), verdict.assurance()), (true, Assurance::Tested));
    }
}

#[test]
fn a_certificate_names_its_tiers_and_opens_only_on_those() {
    let (game, budget, folder) = (Heaps::INDEXED, Budget::new(), tempfile::tempdir().unwrap());
    let (start, path) = (game.start(), folder.path().join("heaps.proof"));
    let up_to = |heap| OnTable::new(table_from(&game, &([heap; 2], start.1)));
    let on_table = up_to(4);
    let solver = &mut *Method::Auto.solver(&on_table, None);
    let certifier = Certifier::new(&on_table).with_leaf_nodes(0);
    let certificate = certifier.certify(solver, &start, Precision::Outcome, &budget).unwrap();
    certificate.save(&path, &budget).unwrap();
    assert_eq!(std::fs::read(&path).unwrap()[8..12], 3_u32.to_le_bytes());
    let (_, fingerprint) = identify(&path).unwrap();
    let tiers = fingerprint.stands_on().unwrap();
    assert_eq!(tiers, [(0, 2), (1, 4), (2, 6), (3, 8), (4, 10)]);

    let bare = Certificate::open(&game, &path, &budget).unwrap_err().to_string();
    assert!(bare.contains("on its table, which must be given with it"), "{bare}");
    let grown = up_to(5);
    let other = Certificate::open(&grown, &path, &budget).unwrap_err().to_string();
    assert!(other.contains("on other tiers"), "{other}");
    let grown = grown.with_tiers(tiers).unwrap();
    let verdict = Certificate::open(&grown, &path, &budget).unwrap().check(&budget).unwrap();
    assert_eq!(verdict.value(), certificate.claim());
    assert!(up_to(3).with_tiers(tiers).unwrap_err().to_string().contains("lacks 1 of the 5 tiers"));
}

#[test]
fn a_damaged_block_answers_nothing_and_is_reported() {
    let game = Heaps::INDEXED;
    let mut files = super::build(&game).to_bytes().unwrap();
    *files.last_mut().unwrap().last_mut().unwrap() ^= 1;
    let on_table = OnTable::new(Table::from_bytes(&game, files).unwrap());
    assert_eq!(on_table.ending(&game.start()), None);
    assert!(on_table.take_error().unwrap().to_string().contains("fails its checksum"));
}
