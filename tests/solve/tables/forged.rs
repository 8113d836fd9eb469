//! Wrong tables whose checksums are right, because the library itself wrote them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use spielbaum_core::ability::{Ability, Index};
use spielbaum_core::{Budget, Game};
use spielbaum_games::chess::Chess;
use spielbaum_games::morris::Morris;
use spielbaum_proof::table::{Entry, Table, Tier};
use spielbaum_proof::{Check, Error, Flaw, Journal};
use spielbaum_testkit::{GraphGame, Node, RandomGames, seeded};

use super::heaps::Heaps;
use super::slope::Slope;
use super::{build, rejection};

/// Rewrites the entries of the start's tier, or of the list of positions.
pub(super) fn forge<G: Game>(table: &mut Table<'_, G>, change: impl FnOnce(&mut [Option<Entry>])) {
    let (game, meter) = (table.game(), &Budget::new().start());
    let changed = |tier: Tier| {
        let mut entries: Vec<_> = (0..tier.slots()).map(|slot| tier.get(slot)).collect();
        change(&mut entries);
        Tier::from_entries(entries.into_iter(), meter).unwrap()
    };
    if let Some(number) = game.index().map(|index| index.tier(&game.start())) {
        let tier = changed(table.tiers().load(number, meter).unwrap());
        table.tiers().insert(number, &tier, meter).unwrap();
    } else {
        let (list, tier) = table.load_list(meter).unwrap();
        table.insert_list(list, changed(tier), meter).unwrap();
    }
}

/// Entries that differ from `entry` in outcome or distance, or in being there at all.
fn lies(entry: Option<Entry>) -> [Option<Entry>; 3] {
    match entry.map(|entry| (entry.score(), entry.plies())) {
        None => [Entry::DRAW, Entry::new(1, 1), Entry::new(-1, 0)].map(Some),
        Some((_, None)) => [None, Some(Entry::new(1, 3)), Some(Entry::new(-1, 2))],
        Some((score, Some(plies))) => {
            [Entry::DRAW, Entry::new(-score, plies), Entry::new(score, plies + 2)].map(Some)
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_changed_entry_is_found(game in RandomGames::new(), slot: prop::sample::Index, lie in 0..3_usize) {
        let mut table = build(&game);
        forge(&mut table, |entries| {
            let entry = slot.get_mut(entries);
            *entry = lies(*entry)[lie];
        });
        for check in [Check::full(), Check::quick()] {
            let verified = table.check_with(&check, &mut Journal::new(), &Budget::new().with_threads(1));
            prop_assert!(matches!(verified, Err(Error::Flaw(Flaw::Table(_)))), "{verified:?}");
        }
    }
}

/// Plants each kind of lie in a slot of each kind of entry, away from the quick check's sample.
fn assert_the_quick_check_finds_every_lie<G: Game>(game: &G) {
    let (mut table, meter) = (build(game), &Budget::new().start());
    let number = game.index().unwrap().tier(&game.start());
    let truth = table.tiers().load(number, meter).unwrap();
    let check = Check::quick().with_only_tier(number);
    table.check_with(&check, &mut Journal::new(), &Budget::new()).unwrap();
    let kind = |slot| truth.get(slot).map(|entry| (entry.outcome(), entry.plies() > Some(1)));
    let slots = (0..truth.slots()).rev().map(|slot| slot * 7919 % truth.slots());
    let slot_of_each_kind = BTreeMap::from_iter(slots.map(|slot| (kind(slot), slot)));
    assert!(slot_of_each_kind.len() >= 4, "{slot_of_each_kind:?}");
    for slot in slot_of_each_kind.into_values() {
        for lie in lies(truth.get(slot)) {
            let entry =
                |other: usize| if other as u64 == slot { lie } else { truth.get(other as u64) };
            let forged = Tier::from_entries((0..truth.slots() as usize).map(entry), meter).unwrap();
            table.tiers().insert(number, &forged, meter).unwrap();
            let verified = table.check_with(&check, &mut Journal::new(), &Budget::new());
            assert!(matches!(verified, Err(Error::Flaw(_))), "{lie:?} in {slot}: {verified:?}");
        }
    }
}

#[test]
fn the_quick_check_finds_a_changed_entry_among_moves_on_slots() {
    assert_the_quick_check_finds_every_lie(&Chess::endgame("KRK").unwrap());
    assert_the_quick_check_finds_every_lie(&Chess::endgame("KPK").unwrap());
    assert_the_quick_check_finds_every_lie(&Morris::endgame(6, 4, 3).unwrap());
}

/// One position in a thousand is decided, so most draws are not followed.
#[test]
fn the_quick_check_finds_a_changed_entry_in_a_tier_that_is_nearly_all_drawn() {
    assert_the_quick_check_finds_every_lie(&Slope);
}

#[test]
fn a_flipped_entry_is_named() {
    let game = Chess::endgame("KRK").unwrap();
    let mut table = build(&game);
    let slot = game.rank(&"8/8/8/8/8/1k6/7r/1K6 b".parse().unwrap());
    forge(&mut table, |entries| entries[slot as usize] = Some(Entry::DRAW));
    let reason = rejection(&game, &table.to_bytes().unwrap());
    assert!(reason.contains("is entered as a draw, but the rules make it a win"), "{reason}");
}

#[test]
fn a_win_that_circles_is_rejected() {
    let circle =
        GraphGame::new([Node::moves([1]), Node::moves([0])]).with_abilities(&[Ability::Encoding]);
    for plies in [[1, 0], [3, 2], [3, 4], [7, 7]] {
        let mut table = build(&circle);
        let claim = [Entry::new(1, plies[0]), Entry::new(-1, plies[1])];
        forge(&mut table, |entries| entries.copy_from_slice(&claim.map(Some)));
        assert!(rejection(&circle, &table.to_bytes().unwrap()).contains("the rules make it"));
    }
}

#[test]
fn a_missing_tier_is_rejected() {
    let files = build(&Heaps::INDEXED).to_bytes().unwrap();
    for lost in 1..files.len() {
        let rest = [&files[..lost], &files[lost + 1..]].concat();
        assert!(rejection(&Heaps::INDEXED, &rest).contains(&format!("lacks tier {}", lost - 1)));
    }
}

#[test]
fn a_false_symmetry_or_index_is_rejected() {
    for honest in [Heaps::LISTED, Heaps::INDEXED] {
        let unlike = Heaps { takes: [2, 3], ..honest };
        let reason = rejection(&unlike, &build(&unlike).to_bytes().unwrap());
        assert!(reason.contains("the symmetry is false"), "{reason}");
    }
    let careless = Heaps { forgets_the_mover: true, ..Heaps::INDEXED };
    let reason = rejection(&careless, &build(&careless).to_bytes().unwrap());
    assert!(reason.contains("no entry stands for"), "{reason}");
}

#[test]
fn the_table_of_another_game_is_refused() {
    let files = build(&Heaps::INDEXED).to_bytes().unwrap();
    assert!(rejection(&Chess::new(), &files).contains("is for two-heaps, not for chess"));
    for (game, difference) in [
        (Heaps { version: 2, ..Heaps::INDEXED }, "version 1 of the rules"),
        (Heaps { takes: [3, 3], ..Heaps::INDEXED }, "other rules of two-heaps"),
        (Heaps::LISTED, "this game has no index"),
    ] {
        assert!(rejection(&game, &files).contains(difference), "{difference}");
    }
}
