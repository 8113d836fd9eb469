//! Checks that are stopped, shared out, and taken up again.

use std::fs;

use spielbaum_core::ability::Index;
use spielbaum_core::{Budget, Game, Limit};
use spielbaum_games::chess::Chess;
use spielbaum_proof::{Assurance, Check, Entry, Error, Journal, Table};

use super::build;
use super::forged::forge;
use super::heaps::Heaps;

#[test]
fn a_stopped_check_goes_on_from_its_file() {
    let (game, folder) = (Heaps::INDEXED, tempfile::tempdir().unwrap());
    let (table, path) = (build(&game), folder.path().join("journal"));
    let whole = table.check(&Budget::new()).unwrap();
    let check = |check, budget| table.check_with(&check, &mut Journal::in_file(&path)?, &budget);

    let stopped = check(Check::full(), Budget::new().with_nodes(30));
    assert!(matches!(stopped, Err(Error::Limit(Limit::Nodes))), "{stopped:?}");
    let rest = check(Check::full(), Budget::new()).unwrap();
    assert_eq!((rest.value(), rest.positions()), (whole.value(), whole.positions()));
    assert_eq!(rest.cost().nodes, whole.cost().nodes - 30);
    let quick = check(Check::quick(), Budget::new()).unwrap();
    assert_eq!((quick.cost().nodes, quick.assurance()), (0, Assurance::Tested));
}

#[test]
fn a_journal_vouches_neither_for_more_strength_nor_for_other_bytes() {
    let (game, budget, mut journal) = (Heaps::INDEXED, Budget::new(), Journal::new());
    let mut table = build(&game);
    let quick = table.check_with(&Check::quick(), &mut journal, &budget).unwrap();
    let full = table.check_with(&Check::full(), &mut journal, &budget).unwrap();
    assert_eq!(full.cost().nodes, quick.cost().nodes);

    forge(&mut table, |entries| entries[3] = Some(Entry::DRAW));
    let pending = table.check_plan(&Check::full(), &journal, &budget).unwrap();
    assert_eq!(Vec::from_iter(pending.jobs().iter().map(|job| job.tier())), [6]);
    assert!(matches!(table.check_with(&Check::full(), &mut journal, &budget), Err(Error::Flaw(_))));

    let chess = Chess::endgame("KK").unwrap();
    let refused = build(&chess).check_with(&Check::full(), &mut journal, &budget).unwrap_err();
    assert!(refused.to_string().contains("is for two-heaps"), "{refused}");
}

#[test]
fn tiers_that_are_checked_apart_add_up_to_the_whole() {
    let (game, budget, mut all) = (Heaps::INDEXED, Budget::new(), Journal::new());
    let table = build(&game);
    for job in table.check_plan(&Check::full(), &all, &budget).unwrap().jobs() {
        let (check, mut part) = (Check::full().with_only_tier(job.tier()), Journal::new());
        let report = table.check_with(&check, &mut part, &budget).unwrap();
        assert_eq!((report.value(), report.tiers(), report.positions()), (None, 1, job.slots()));
        all.merge(&Journal::from_bytes(&part.to_bytes().unwrap()).unwrap()).unwrap();
    }
    let report = table.check_with(&Check::full(), &mut all, &budget).unwrap();
    assert_eq!((report.value(), report.cost().nodes), (table.check(&budget).unwrap().value(), 0));
}

#[test]
fn a_check_that_cannot_fit_is_refused_before_any_work() {
    let (game, folder) = (Chess::endgame("KRK").unwrap(), tempfile::tempdir().unwrap());
    build(&game).save(&folder, &Budget::new()).unwrap();
    let size = game.size(game.tier(&game.start()));
    let budget = Budget::new().with_memory(size).with_nodes(0);
    let refused = Table::open(&game, &folder).unwrap().check(&budget);
    assert!(matches!(refused, Err(Error::Limit(Limit::Memory { .. }))), "{refused:?}");
}

#[test]
fn another_file_is_not_taken_for_a_journal() {
    let file = tempfile::NamedTempFile::new().unwrap();
    Journal::in_file(&file).unwrap();
    fs::write(&file, &build(&Heaps::INDEXED).to_bytes().unwrap()[0]).unwrap();
    let refused = Journal::in_file(&file).unwrap_err().to_string();
    assert!(refused.contains("is a table, not the journal of a check"), "{refused}");
}
