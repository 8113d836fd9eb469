//! Sets, shifts, patterns and symmetries against work that goes cell by cell.

use proptest::collection::vec;
use proptest::prelude::*;
use spielbaum_board::{Bits, Grid, GridShifts, Move, Patterns, Shape, Wide};
use spielbaum_testkit::seeded;

fn set_of<B: Bits>(words: [u64; 6], cells: usize) -> B {
    B::from_cells((0..cells).filter(|cell| words[cell / 64] >> (cell % 64) & 1 == 1))
}

fn agrees_cell_by_cell<B: Bits>(grid: Grid, words: [u64; 6]) {
    let (shifts, symmetries) = (GridShifts::<B>::new(grid), grid.symmetries::<B>());
    let set: B = set_of(words, grid.cells());
    let cells: Vec<usize> = (0..grid.cells()).filter(|&cell| set.has(cell)).collect();
    assert!(set.cells().eq(cells.iter().copied()) && set.count() as usize == cells.len());
    assert_eq!(set.cells().fold(Vec::new(), |all, cell| [all, vec![cell]].concat()), cells);
    assert_eq!(set.resize::<Wide<7>>().resize::<B>(), set);
    assert_eq!(set.resize::<u16>(), set_of(words, grid.cells().min(16)));

    let moved = |x, y| B::from_cells(set.cells().filter_map(|cell| grid.step(cell, x, y)));
    assert_eq!(shifts.next_column(set), moved(1, 0));
    assert_eq!(shifts.previous_column(set), moved(-1, 0));
    assert_eq!(shifts.next_row(set), moved(0, 1));
    assert_eq!(shifts.previous_row(set), moved(0, -1));

    let image = |map| B::from_cells(set.cells().map(|cell| grid.image(cell, map)));
    let maps = 0..symmetries.count();
    assert!(maps.clone().all(|map| symmetries.apply(set, map) == image(map)));
    assert_eq!(symmetries.apply_to_all([B::EMPTY, set], 1), [B::EMPTY, image(1)]);
    assert_eq!(Some(symmetries.least([set]).0[0]), maps.map(image).min());

    let mut bytes = Vec::new();
    set.encode(grid.cells(), &mut bytes);
    assert_eq!(B::decode(grid.cells(), &mut &bytes[..]), Some(set));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn bitboards_agree_with_coordinates(words: [u64; 6]) {
        agrees_cell_by_cell::<u16>(Grid::new(4, 4), words);
        agrees_cell_by_cell::<u64>(Grid::new(7, 5), words);
        agrees_cell_by_cell::<u128>(Grid::new(11, 11), words);
        agrees_cell_by_cell::<Wide<6>>(Grid::new(19, 19), words);
    }

    #[test]
    fn wide_shifts_like_an_integer(set: u128) {
        let wide = u128::resize::<Wide<2>>;
        for by in 0..128 {
            prop_assert_eq!((wide(set) << by, wide(set) >> by), (wide(set << by), wide(set >> by)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_shift_takes_each_cell_one_step(
        pieces: u64,
        targets: u64,
        holes: u64,
        offset in vec(-2..=2_isize, 1..=3),
    ) {
        let cube = Shape::cuboid(4, 4, 4)?;
        let riddled = cube.clone().retain(|[x, y, z]| (holes | 1).has(x + 4 * y + 16 * z))?;
        for shape in [cube, riddled, Shape::hexagon(5)?, Shape::rectangle(7, 3)?] {
            let (shift, pieces) = (shape.shift(&offset), pieces & shape.select::<u64>(|_| true));
            let steps = pieces.cells().filter_map(|from| Some((from, shape.step(from, &offset)?)));
            prop_assert_eq!(shift.apply(pieces), u64::from_cells(steps.clone().map(|step| step.1)));
            let mut moves = Vec::new();
            shift.moves(pieces, targets, |mv| moves.push(mv));
            moves.sort_by_key(|mv| mv.from());
            let expected = steps.filter(|step| targets.has(step.1)).map(|(a, b)| Move::slide(a, b));
            prop_assert_eq!(moves, expected.collect::<Vec<_>>());
        }
    }

    #[test]
    fn patterns_agree_with_counting(sets in vec(1..64_u16, 0..20), pieces in 0..64_u16) {
        let patterns = Patterns::new(sets.clone());
        let lacking = |count| {
            let sets = sets.iter().filter(|&set| (set & !pieces).count() == count);
            sets.fold(0, |all, set| all | set)
        };
        prop_assert_eq!(patterns.sets(), &sets[..]);
        prop_assert_eq!(patterns.filled(pieces), lacking(0));
        prop_assert_eq!(patterns.any_filled(pieces), lacking(0) != 0);
        prop_assert_eq!(patterns.completions(pieces), lacking(1) & !pieces);
    }
}

#[test]
fn bytes_off_the_board_are_refused() {
    assert_eq!(u16::decode(9, &mut &[0, 2][..]), None);
    assert_eq!(u16::decode(9, &mut &[0][..]), None);
}
