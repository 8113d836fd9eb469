//! Files that were cut or altered, and files from an earlier release.

use std::fs;
use std::ops::Range;
use std::path::Path;

use spielbaum_core::ability::Index;
use spielbaum_core::{Budget, Game, Player};
use spielbaum_games::chess::{Chess, Position};
use spielbaum_proof::{Entry, Table};

use super::heaps::Heaps;
use super::{build, rejection};

/// Calls `test` with each game, the files of its table, and the number of the first or last file.
fn each_file(test: impl Fn(&Heaps, &[Vec<u8>], usize)) {
    for game in [Heaps::LISTED, Heaps::INDEXED] {
        let files = build(&game).to_bytes().unwrap();
        [0, files.len() - 1].into_iter().for_each(|file| test(&game, &files, file));
    }
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    each_file(|game, files, file| {
        for at in 0..files[file].len() {
            let (mut cut, mut altered) = (files.to_vec(), files.to_vec());
            cut[file].truncate(at);
            let reason = rejection(game, &cut);
            assert!(reason.contains("is truncated"), "{reason}");
            altered[file][at] ^= 1 << (at % 8);
            rejection(game, &altered);
        }
        let (mut longer, mut newer) = (files.to_vec(), files.to_vec());
        longer[file].push(0);
        assert!(rejection(game, &longer).contains("was altered"));
        newer[file][8] = 5;
        assert!(rejection(game, &newer).contains("has format version 5"));
    });
}

/// The content of the section whose length stands at `start`.
fn section(file: &[u8], start: usize) -> Range<usize> {
    start + 4..start + 4 + u32::from_le_bytes(file[start..][..4].try_into().unwrap()) as usize
}

#[test]
fn a_field_changed_under_a_right_checksum_never_gives_a_wrong_value() {
    each_file(|game, files, file| {
        let truth = build(game);
        let header = section(&files[file], 12);
        for content in [section(&files[file], header.end + 4), header] {
            for (at, byte) in
                content.clone().flat_map(|at| [(at, 0), (at, 1), (at, 0x7f), (at, 0xff)])
            {
                let mut files = files.to_vec();
                files[file][at] = byte;
                let checksum = crc32fast::hash(&files[file][content.clone()]);
                files[file][content.end..][..4].copy_from_slice(&checksum.to_le_bytes());

                let budget = Budget::new().with_memory(1 << 20).with_threads(1);
                let table = Table::from_bytes(game, &files);
                match table.and_then(|table| table.check(&budget).map(|_| table)) {
                    Err(error) => assert!(error.is_rejection(), "byte {at}: {error}"),
                    Ok(table) => {
                        let start = game.start();
                        assert_eq!(table.moves(&start).unwrap(), truth.moves(&start).unwrap());
                    }
                }
            }
        }
    });
}

#[test]
fn a_renamed_tier_is_refused_and_other_files_are_ignored() {
    let (game, folder) = (Heaps::INDEXED, tempfile::tempdir().unwrap());
    let tier = |number: u64| folder.path().join(format!("tier-{number:016x}.spielbaum"));
    build(&game).save(&folder, &Budget::new()).unwrap();
    for name in [".DS_Store", "notes.txt", "tier-0000000000000001 (copy).spielbaum"] {
        fs::write(folder.path().join(name), "?").unwrap();
    }
    Table::open(&game, &folder).unwrap().check(&Budget::new()).unwrap();
    fs::rename(tier(2), tier(3)).unwrap();
    assert!(Table::open(&game, &folder).unwrap_err().to_string().contains("was renamed"));
}

/// These files stand for the tables that users keep. They must never be written anew.
#[test]
fn tables_of_format_version_1_open_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("solve/tables/version-1");
    let chess = Chess::endgame("KQK").unwrap();
    let table = Table::open(&chess, folder.join("chess-KQK")).unwrap();
    assert_eq!(table.check(&Budget::new()).unwrap().positions(), 462 + 18_081 + 28_056);
    let mate = "k7/7Q/1K6/8/8/8/8/8 w".parse().unwrap();
    assert_eq!(table.probe(&mate).unwrap(), Some(Entry::new(1, 1)));

    // The game has gained an index since its positions were listed.
    let table = Table::open(&Heaps::INDEXED, folder.join("two-heaps")).unwrap();
    assert!(table.index().is_none() && table.check(&Budget::new()).unwrap().value().is_some());
    assert_eq!(table.probe(&([2, 1], Player::Second)).unwrap(), Some(Entry::new(1, 3)));
}

/// Stored tables rely on these numbers, also where no such table is kept here.
#[test]
fn chess_keeps_its_tiers_and_slots() {
    for (text, tier, slot) in [
        ("8/3B4/8/1R6/5r2/8/3K4/5k2 w", 0x1100000010000, 77208797),
        ("8/5k2/2PK4/5r2/8/8/8/8 w", 0x1000000000010, 8865429),
        ("7k/8/8/8/8/2N5/1N6/K6b b", 0x100000000200, 4144356),
        ("8/8/8/8/8/2k3P1/6P1/K7 w", 0x2000000000, 15889),
        ("8/8/8/8/1pP4k/8/8/K7 b - c3", 0x1000000010, 3012693),
        ("4k3/8/8/8/8/8/5b2/R3K3 w Q", 0x1000200001000, 3853),
    ] {
        let (game, position) = (Chess::new(), text.parse::<Position>().unwrap());
        assert_eq!((game.tier(&position), game.rank(&position)), (tier, slot), "{text}");
    }
}
