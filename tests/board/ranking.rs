//! Ranks against counting.

use std::collections::BTreeSet;

use spielbaum_board::ranking::*;
use spielbaum_board::{Bits, Grid, Map, Shape, Symmetries};

#[test]
fn ranks_count_the_smaller_sets() {
    for taken in [0, 0b1, 0b10_0110_0100, 0b11_1000_0011] {
        for size in 0..=5 {
            let sets = (0..1_u64 << 10).filter(|set| set.count() == size && set & taken == 0);
            assert_eq!(sets.clone().count() as u64, binomial(10 - taken.count(), size));
            for (set, number) in sets.zip(0..) {
                assert_eq!(rank_avoiding(set, taken), number);
                assert_eq!(unrank_avoiding(size, number, taken), set);
                assert_eq!(unrank(size, rank(set)), set);
            }
        }
    }
    for size in 0..=3 {
        for number in 0..binomial(64, size) {
            let set = unrank(size, number);
            assert_eq!((set.count(), rank(set)), (size, number));
        }
    }
    assert_eq!(unrank(32, binomial(64, 32) - 1), !0 << 32);
}

#[test]
fn placements_are_numbered_in_the_order_of_their_sets() {
    let (sizes, taken) = ([2, 0, 1, 3], 0b1_0000);
    assert_eq!(placements(7, &sizes), 21 * 5 * 4);
    let mut previous = [0; 4];
    for number in 0..placements(7, &sizes) {
        let mut sets = [0; 4];
        unrank_placement(8, &sizes, number, taken, &mut sets);
        let all = sets.iter().fold(taken, |all, set| all | set);
        assert!(sets > previous && sets.map(u64::count) == sizes && all.count() == 7 && all < 256);
        assert_eq!(rank_placement(8, &sets, taken), number);
        previous = sets;
    }
    assert_eq!((placements(3, &[2, 2]), placements(64, &[20, 20])), (0, u64::MAX));
}

#[test]
fn orbits_number_each_least_image_once() {
    let cube = Shape::cuboid(3, 3, 3).unwrap().permutations(&Map::All).unwrap();
    let cube = Symmetries::<u32>::new(27, cube.len(), |cell, map| cube[map][cell]);
    for symmetries in [Grid::new(4, 4).symmetries(), cube] {
        let (orbits, cells) = (Orbits::new(symmetries.clone()), symmetries.cells() as u32);
        for size in 0..=3 {
            let mut seen = BTreeSet::new();
            for set in (0..binomial(cells, size)).map(|number| unrank(size, number) as u32) {
                let other = set.wrapping_mul(0x9e37_79b9) >> (32 - cells) & !set;
                let (orbit, least) = orbits.reduce([set, other]);
                assert_eq!(least, symmetries.least([set, other]).0);
                assert_eq!(orbits.least(size, orbit), least[0]);
                let pair = [least[0], other & !least[0]];
                assert_eq!(orbits.is_least(orbit, pair), symmetries.least(pair).0 == pair);
                seen.insert((least[0], orbit));
            }
            assert!(seen.iter().map(|&(_, orbit)| orbit).eq(0..orbits.count(size)));
        }
    }
}

#[test]
fn tables_give_the_ranks_of_the_loops() {
    for (cells, size) in [(1, 0), (9, 9), (16, 3), (24, 9), (25, 4), (32, 5)] {
        let subsets = Subsets::new(cells, size);
        let taken = if size + 3 <= cells { 0b10_0101 } else { 0 };
        let count = binomial(cells - u32::count_ones(taken), size);
        for rank in (0..count).step_by(count as usize / 500 + 1).chain([count - 1]) {
            let set = unrank_avoiding(size, rank, taken.into()) as u32;
            assert_eq!(subsets.unrank_avoiding(rank, taken), set);
            assert_eq!(subsets.rank_avoiding(set, taken), rank);
        }
    }
}
