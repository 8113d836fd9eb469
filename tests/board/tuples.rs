//! Patterns that are read by tables, against reading them cell by cell.

use std::collections::HashMap;

use proptest::prelude::*;
use spielbaum_board::{Bits, Board, Grid, Map, Piece, Position, Shape, Tuples};
use spielbaum_core::ability::{Encoding, Features};
use spielbaum_testkit::seeded;

fn read<B: Bits, const KINDS: usize>(tuples: &Tuples<B, KINDS>, pieces: [B; KINDS]) -> Vec<usize> {
    let mut features = Vec::new();
    tuples.read(pieces, |feature| features.push(feature));
    features
}

/// `kinds` has the content of each cell, where 0 is empty.
fn pieces<B: Bits, const KINDS: usize>(kinds: &[usize]) -> [B; KINDS] {
    std::array::from_fn(|kind| {
        B::from_cells((0..kinds.len()).filter(|&cell| kinds[cell] == kind + 1))
    })
}

fn assert_reads_digits<B: Bits, const KINDS: usize>(patterns: &[Vec<usize>], kinds: &[usize]) {
    let on_board = |cells: &Vec<usize>| B::from_cells(cells.iter().map(|cell| cell % B::CAPACITY));
    let patterns = Vec::from_iter(patterns.iter().map(on_board));
    let kinds = Vec::from_iter(kinds[..B::CAPACITY].iter().map(|kind| kind % (KINDS + 1)));
    let (mut expected, mut first) = (Vec::new(), 0);
    for pattern in &patterns {
        let digits =
            pattern.cells().zip(0..).map(|(cell, place)| kinds[cell] * (KINDS + 1).pow(place));
        expected.push(first + digits.sum::<usize>());
        first += (KINDS + 1).pow(pattern.count());
    }
    let tuples = Tuples::<B, KINDS>::new(patterns).unwrap();
    assert_eq!((read(&tuples, pieces(&kinds)), tuples.count()), (expected, first));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_feature_has_a_digit_for_each_cell(
        patterns in prop::collection::vec(prop::collection::vec(0..128_usize, 0..=8), 0..40),
        kinds in prop::collection::vec(0..12_usize, 128),
    ) {
        assert_reads_digits::<u16, 3>(&patterns, &kinds);
        assert_reads_digits::<u64, 2>(&patterns, &kinds);
        assert_reads_digits::<u128, 1>(&patterns, &kinds);
    }

    #[test]
    fn images_have_the_same_shared_features(
        patterns in prop::collection::vec(prop::collection::vec(0..16_usize, 1..=6), 1..5),
        kinds in prop::collection::vec(0..3_usize, 16),
        map in 0..8_usize,
    ) {
        let symmetries = Grid::new(4, 4).symmetries::<u16>();
        let patterns = patterns.into_iter().map(u16::from_cells);
        let (tuples, pieces) = (Tuples::shared(patterns, &symmetries)?, pieces::<u16, 2>(&kinds));
        let [mut own, mut image] = [pieces, symmetries.apply_to_all(pieces, map)].map(|sets| read(&tuples, sets));
        own.sort_unstable();
        image.sort_unstable();
        prop_assert!(own == image && own.iter().all(|&feature| feature < tuples.count()));
    }
}

#[test]
fn only_mirror_images_of_a_content_share_a_feature() {
    let tuples = Tuples::<u16>::shared([0b1111], &Grid::new(4, 4).symmetries()).unwrap();
    let mut seen = HashMap::new();
    for content in 0..81_usize {
        let row = [1, 3, 9, 27].map(|digit| content / digit % 3);
        let least = row.min([row[3], row[2], row[1], row[0]]);
        assert_eq!(*seen.entry(read(&tuples, pieces(&row))[0]).or_insert(least), least);
    }
    assert_eq!([seen.len(), tuples.count()], [45; 2]);
    assert!(Tuples::<u16>::new([0x7ff]).unwrap_err().to_string().contains("at most 10 cells"));
}

#[test]
fn the_default_features_see_every_cell_from_the_movers_side() {
    let shapes = [
        Shape::rectangle(9, 2),
        Shape::hexagon(3),
        Shape::cuboid(3, 3, 3).map(Shape::with_diagonals),
    ];
    for shape in shapes {
        let board = Board::<u32>::new("stones", shape.unwrap(), Piece::STONES).unwrap();
        let board = board.with_player_swap(Map::Identity).unwrap();
        let features = |position: Position<u32>| {
            let mut features = Vec::new();
            board.features_of(&position, |feature| features.push(feature));
            assert!(features.iter().all(|&feature| feature < Features::feature_count(&board)));
            features
        };
        let mut all = Vec::from_iter((0..board.shape().cells()).map(|cell| {
            let own = features(Position::new([1 << cell, 0]));
            assert_eq!(features(Position::new([0, 1 << cell]).passed()), own);
            own
        }));
        all.sort_unstable();
        all.dedup();
        assert_eq!(all.len(), board.shape().cells());
    }
}

#[test]
fn a_board_takes_its_own_patterns_weights_and_version() {
    let board = Board::<u16>::new("row", Shape::rectangle(4, 1).unwrap(), Piece::STONES).unwrap();
    let board = board.with_tuples(Tuples::new([0b0110]).unwrap());
    let board = board.with_stored_weights(b"weights").with_version(3);
    let mut features = Vec::new();
    board.features_of(&Position::new([0b0011, 0b0100]), |feature| features.push(feature));
    assert_eq!(features[0], 1 + 2 * 3);
    assert_eq!((board.stored_weights(), board.version()), (Some(&b"weights"[..]), 3));
}
