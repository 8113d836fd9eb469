//! Shapes against known counts of their cells, lines and symmetries.

use spielbaum_board::{Bits, BoardError, Map, Shape};

fn petersen() -> Shape {
    let outer = ["a1 e1", "e1 e4", "e4 c5", "c5 a4", "a4 a1"];
    let spokes = ["a1 b2", "e1 d2", "e4 d3", "c5 c4", "a4 b3"];
    let star = ["b2 d3", "d3 b3", "b3 d2", "d2 c4", "c4 b2"];
    Shape::graph([outer, spokes, star].concat()).unwrap()
}

#[test]
fn shapes_have_their_known_counts() -> Result<(), BoardError> {
    let dark_squares =
        Shape::rectangle(8, 8)?.with_diagonals().retain(|[x, y, _]| (x + y) % 2 == 0)?;
    // Cells, edges, lines of three, and symmetries.
    for (shape, counts) in [
        (Shape::rectangle(1, 1)?, [1, 0, 0, 1]),
        (Shape::rectangle(5, 1)?, [5, 4, 3, 2]),
        (Shape::rectangle(4, 3)?, [12, 17, 10, 4]),
        (Shape::rectangle(3, 3)?.with_diagonals(), [9, 20, 8, 8]),
        (Shape::rhombus(3, 3)?, [9, 16, 7, 4]),
        (Shape::rhombus(4, 2)?, [8, 13, 4, 2]),
        (Shape::hexagon(3)?, [19, 42, 27, 12]),
        (Shape::cuboid(3, 3, 3)?.with_diagonals(), [27, 158, 49, 48]),
        (Shape::cuboid(2, 2, 3)?, [12, 20, 4, 16]),
        (dark_squares, [32, 49, 36, 4]),
        (petersen(), [10, 15, 0, 120]),
    ] {
        let (neighbours, maps) = (shape.neighbours::<u64>(), shape.permutations(&Map::All)?);
        let edges = neighbours.iter().map(|set| set.count() as usize).sum::<usize>() / 2;
        assert_eq!([shape.cells(), edges, shape.lines::<u64>(3).len(), maps.len()], counts);
        assert!(maps[0].iter().copied().eq(0..shape.cells()));
        for (map, cell) in maps.iter().flat_map(|map| (0..shape.cells()).map(move |c| (map, c))) {
            let moved = u64::from_cells(neighbours[cell].cells().map(|cell| map[cell]));
            assert_eq!(moved, neighbours[map[cell]]);
        }
        for cell in 0..shape.cells() {
            assert_eq!(shape.cell(shape.coordinates(cell)), Some(cell));
            assert_eq!(shape.parse(&shape.name(cell).to_uppercase()), Ok(cell));
        }
    }
    Ok(())
}

#[test]
fn a_graph_keeps_its_lines_apart_from_its_edges() -> Result<(), BoardError> {
    let maps =
        |lines: &[&str]| Ok::<_, BoardError>(Shape::graph(lines)?.permutations(&Map::All)?.len());
    assert_eq!(maps(&["a2 b2", "b2 c2", "b1 b2", "b2 b3"])?, 24);
    assert_eq!(maps(&["a2 b2 c2", "b1 b2 b3"])?, 8);
    let cut = Shape::graph(["a1 b1 c1 d1"])?.with_names(["w", "x", "y", "z"])?;
    let cut = cut.retain(|[column, ..]| column != 1)?;
    assert_eq!((cut.neighbours::<u16>(), cut.name(1)), (vec![0, 0b100, 0b010], "y".into()));
    Ok(())
}

#[test]
fn a_pattern_need_not_hold_its_own_origin() -> Result<(), BoardError> {
    let shape = Shape::rectangle(3, 2)?;
    assert_eq!(shape.translates::<u16, 2>(&[[5, 1], [6, 0]]), [0b001_010, 0b010_100]);
    Ok(())
}

#[test]
fn impossible_shapes_and_maps_are_refused() -> Result<(), BoardError> {
    let (oblong, rhombus) = (Shape::rectangle(3, 2)?, Shape::rhombus(3, 3)?);
    let lone_cells = Shape::graph(["a1", "b1", "c1", "d1", "e1", "f1"])?;
    for (error, cause) in [
        (Shape::rectangle(0, 3).err(), "1 to 26 columns, not 0"),
        (Shape::cuboid(1, 1, usize::MAX).err(), "1 to 26 layers"),
        (Shape::hexagon(14).err(), "1 to 13"),
        (Shape::graph([""]).err(), "needs a cell"),
        (Shape::graph(["a1 north"]).err(), "`north`"),
        (Shape::graph(["a1 b1 a1"]).err(), "twice"),
        (oblong.clone().retain(|_| false).err(), "needs a cell"),
        (oblong.clone().with_names(1..6).err(), "5 names for 6 cells"),
        (oblong.clone().with_names("abcdeA".chars()).err(), "`A` is taken"),
        (oblong.clone().with_names("abcde-".chars()).err(), "letters and digits"),
        (oblong.permutations(&Map::Transpose).err(), "Transpose is no symmetry"),
        (rhombus.permutations(&Map::MirrorRows).err(), "MirrorRows is no symmetry"),
        (oblong.permutations(&Map::Cells(vec![0, 1, 2, 3, 4, 4])).err(), "each of the 6 cells"),
        (lone_cells.permutations(&Map::All).err(), "over 256"),
    ] {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    Ok(())
}
