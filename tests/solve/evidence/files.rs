//! Stored certificates: old, damaged, and not written.

use std::ops::Range;

use spielbaum_core::{Game, Limit, Outcome, Precision};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_proof::{Certificate, Error};

use super::{budget, certified};

/// Written when format version 1 was new. If it stops opening, so do users' files.
const VERSION_1: &[u8] = include_bytes!("connect-four-4x4.proof");

fn game() -> ConnectFour {
    ConnectFour::new(4, 4).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    let error = Certificate::from_bytes(&game(), bytes, &budget()).unwrap_err();
    assert!(error.is_rejection(), "{error}");
    error.to_string()
}

#[test]
fn a_file_of_format_version_1_opens_and_verifies() {
    assert_eq!(VERSION_1[8..12], 1_u32.to_le_bytes());
    let game = game();
    let certificate = Certificate::from_bytes(&game, VERSION_1, &budget()).unwrap();
    assert!(certificate.positions() > 100 && certificate.strategies().all(|s| s.leaf_nodes() > 0));
    assert_eq!(certificate.check(&budget()).unwrap().value().outcome(), Some(Outcome::Draw));
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    for length in 0..VERSION_1.len() {
        assert!(refusal(&VERSION_1[..length]).contains("truncated"), "at {length}");
        let mut bytes = VERSION_1.to_vec();
        bytes[length] ^= 1 << (length % 8);
        refusal(&bytes);
    }
    assert!(refusal(&[VERSION_1, b"\n"].concat()).contains("should end after"));
    assert!(refusal(b"4453 1\n4454 0\n").contains("is not a spielbaum certificate"));
    let newer = [&VERSION_1[..8], &[5], &VERSION_1[9..]].concat();
    assert!(refusal(&newer).contains("has format version 5"));
}

/// Where the content of each section lies.
fn sections(bytes: &[u8]) -> Vec<Range<usize>> {
    let after = |start: usize| {
        let length = u32::from_le_bytes(*bytes[start..].first_chunk()?) as usize;
        Some(start + 4..start + 4 + length)
    };
    std::iter::successors(after(12), |section| after(section.end + 4)).collect()
}

#[test]
fn a_changed_byte_under_a_mended_checksum_proves_nothing_false() {
    let (game, budget) = (game(), budget().with_nodes(1_000_000).with_memory(64 << 20));
    let mut flaws = 0;
    for section in sections(VERSION_1) {
        for place in section.clone() {
            let mut bytes = VERSION_1.to_vec();
            bytes[place] ^= 1 << (place % 3);
            let checksum = crc32fast::hash(&bytes[section.clone()]);
            bytes[section.end..][..4].copy_from_slice(&checksum.to_le_bytes());
            let read = Certificate::from_bytes(&game, &bytes, &budget);
            match read.and_then(|read| Ok((read.check(&budget)?, *read.root()))) {
                Ok((verdict, root)) => {
                    assert!(root != game.start() || verdict.value().scores().contains(0))
                }
                Err(error) => flaws += usize::from(matches!(error, Error::Flaw(_))),
            }
        }
    }
    assert!(flaws > 0);
}

#[test]
fn a_full_disk_leaves_the_earlier_file_whole() {
    let (game, folder) = (game(), tempfile::tempdir().unwrap());
    let path = folder.path().join("start.proof");
    std::fs::write(&path, VERSION_1).unwrap();
    let certificate = certified(&game, Precision::Outcome, 0);

    let error = certificate.save(&path, &budget().with_disk(200)).unwrap_err();
    assert!(matches!(error, Error::Limit(Limit::Disk { .. })), "{error}");
    assert_eq!(std::fs::read(&path).unwrap(), VERSION_1);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    let error = Certificate::open(&game, folder.path(), &budget()).unwrap_err();
    assert!(error.to_string().ends_with("a certificate is a file"), "{error}");

    let written = certificate.save(&path, &budget()).unwrap().disk;
    assert_eq!(written, path.metadata().unwrap().len());
    assert!(Certificate::open(&game, &path, &budget()).unwrap().check(&budget()).is_ok());
}
