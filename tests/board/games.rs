//! Keys, slots and images of every placement on small boards, and whole games.

use std::collections::{HashMap, HashSet};

use spielbaum_board::{
    Bits, Board, BoardError, Map, Material, Move, Patterns, Piece, Position, Shape, Wide, offer,
};
use spielbaum_core::Player::{First, Second};
use spielbaum_core::ability::{Index, Key, Symmetry};
use spielbaum_core::{Ending, Game, Player};
use spielbaum_testkit::Conformance;

/// Two positions share a key, a slot and a canonical image exactly if one is an image of the other,
/// and no slot holds anything else. It returns the number of classes and of slots.
fn classes_and_slots<const KINDS: usize>(board: &Board<u16, KINDS>) -> (usize, u64) {
    let (index, key, cells) = (board.index().unwrap(), board.key().unwrap(), board.shape().cells());
    let mut names = HashMap::new();
    for number in 0..2 * (KINDS + 1).pow(cells as u32) {
        let digit = |cell: usize| number / 2 / (KINDS + 1).pow(cell as u32) % (KINDS + 1);
        let cells_of = |kind| u16::from_cells((0..cells).filter(|&cell| digit(cell) == kind + 1));
        let at =
            Position { pieces: std::array::from_fn(cells_of), mover: Player::after(number as u32) };
        let images = (0..board.count()).map(|map| board.apply(&at, map));
        let least = images.min_by_key(|image| (image.mover, image.pieces)).unwrap();
        assert_eq!(board.canonical(&at), least);
        let name = (key.key_of(&at), index.tier(&at), index.rank(&at));
        assert_eq!(*names.entry(least).or_insert(name), name);
        assert!(name.0 >> key.bits() == 0 && name.2 < index.size(name.1));
        assert_eq!(index.unrank(name.1, name.2), Some(least));
    }
    assert_eq!(names.values().map(|name| name.0).collect::<HashSet<_>>().len(), names.len());
    let tiers: HashSet<u64> = names.values().map(|name| name.1).collect();
    let used =
        |&tier: &u64| (0..index.size(tier)).filter_map(|slot| index.unrank(tier, slot)).count();
    assert_eq!(tiers.iter().map(used).sum::<usize>(), names.len());
    let tier_names: HashSet<String> = tiers.iter().map(|&tier| index.tier_name(tier)).collect();
    assert_eq!(tier_names.len(), tiers.len());
    (names.len(), tiers.iter().map(|&tier| index.size(tier)).sum())
}

#[test]
fn every_placement_has_its_own_key_and_slot_up_to_symmetry() -> Result<(), BoardError> {
    let board = |shape| Board::<u16>::new("test", shape, Piece::STONES);
    let (square, oblong) = (board(Shape::rectangle(3, 3)?)?, board(Shape::rectangle(2, 3)?)?);
    let (placing, capturing) =
        (|now: Material| [now.placed()], |now: Material| [now.passed(), now.captured()]);

    // Without symmetry the index is perfect.
    assert_eq!(classes_and_slots(&oblong.clone().with_index(placing)?), (2 * 729, 2 * 729));
    // By Burnside's lemma, 3×3 has 2,862 colourings in three colours up to symmetry.
    let symmetric = square.with_symmetry(Map::All)?;
    assert_eq!(classes_and_slots(&symmetric.clone().with_index(placing)?).0, 2 * 2862);
    let swapped = symmetric.with_player_swap(Map::Identity)?.with_index(capturing)?;
    assert_eq!(classes_and_slots(&swapped).0, 2862);
    let pawns = oblong.with_symmetry(Map::MirrorColumns)?.with_player_swap(Map::MirrorRows)?;
    assert_eq!(classes_and_slots(&pawns.with_index(capturing)?).0, (729 + 27) / 2);

    let kinds = [Piece::neutral('n'), Piece::of(Second, 'O'), Piece::of(First, 'X')];
    let three = Board::<u16, 3>::new("test", Shape::rhombus(3, 2)?, kinds)?;
    let three =
        three.with_player_swap(Map::HalfTurn)?.with_index(|now| [now.passed().with_more(0)])?;
    assert_eq!(classes_and_slots(&three), (4096, 4096));
    Ok(())
}

#[test]
fn materials_that_lead_to_each_other_share_a_tier() -> Result<(), BoardError> {
    let board = Board::<u16>::new("test", Shape::rectangle(2, 2)?, Piece::STONES)?;
    let go_like = board.clone().with_index(|now| [now.placed(), now.captured(), now.passed()])?;
    let index = go_like.index().unwrap();
    assert_eq!(index.size(index.tier(&Position::EMPTY)), 2 * 81);

    let version = |board: Board<u16>| board.index().unwrap().index_version();
    let placing = |board: Board<u16>| board.with_index(|now| [now.placed()]).map(version);
    let mirrored = |map| placing(board.clone().with_symmetry(map)?);
    let versions = [
        placing(board.clone())?,
        mirrored(Map::MirrorRows)?,
        mirrored(Map::MirrorColumns)?,
        version(go_like),
    ];
    assert_eq!(HashSet::from(versions).len(), 4);
    // Stored tables depend on this number, and on the slots that it stands for.
    assert_eq!(versions[1], 1_018_334_916);
    Ok(())
}

/// Place so many stones and then slide them, until a player has a line or cannot move.
struct Lines<B> {
    board: Board<B>,
    stones: u32,
    lines: Patterns<B>,
}

impl<B: Bits> Lines<B> {
    fn new(shape: Shape, stones: u32, length: usize) -> Result<Self, BoardError> {
        let (lines, is_small) = (Patterns::new(shape.lines(length)), shape.cells() <= 64);
        let mut board =
            Board::new("lines", shape, Piece::STONES.map(|stone| stone.at_most(stones)))?
                .with_symmetry(Map::All)?
                .with_player_swap(Map::Identity)?;
        if is_small {
            board = board
                .with_index(|now| [if now.own() < stones { now.placed() } else { now.passed() }])?;
        }
        Ok(Self { board, stones, lines })
    }
}

impl<B: Bits> Game for Lines<B> {
    type Position = Position<B>;
    type Move = Move;

    fn start(&self) -> Position<B> {
        Position::EMPTY
    }

    fn mover(&self, position: &Position<B>) -> Player {
        position.mover
    }

    fn ending(&self, position: &Position<B>) -> Option<Ending> {
        let mut can_move = false;
        self.moves(position, |_| can_move = true);
        let is_lost = !can_move || self.lines.any_filled(position.sides()[1]);
        is_lost.then(|| Ending::win(position.mover.other()))
    }

    fn moves(&self, position: &Position<B>, emit: impl FnMut(Move)) {
        if position.sides()[0].count() < self.stones {
            self.board.placements(position, emit);
        } else {
            self.board.slides(position, emit);
        }
    }

    fn play(&self, position: &Position<B>, mv: Move) -> Position<B> {
        self.board.play(position, mv)
    }

    offer!(board: notation, encoding, symmetry, key, index, unmoves);
}

#[test]
fn games_on_every_shape_conform() -> Result<(), BoardError> {
    // The last has too many sets of stones to list their orbits.
    for (shape, stones, length) in [
        (Shape::hexagon(2)?, 2, 2),
        (Shape::cuboid(3, 3, 3)?.with_diagonals(), 3, 3),
        (Shape::graph(["a3 a1", "a1 c1", "c1 c3", "a1 b2 c3", "a3 b2 c1"])?, 2, 3),
        (Shape::rhombus(4, 3)?.with_names(1..=12)?, 3, 3),
        (Shape::rectangle(8, 8)?, 5, 2),
    ] {
        let game = Lines::<u64>::new(shape, stones, length)?;
        Conformance::new(&game).with_playouts(4).with_max_plies(30).with_search_nodes(300).assert();
    }
    let game = Lines::<Wide<3>>::new(Shape::rectangle(13, 13)?, 3, 2)?;
    assert!(game.key().is_none());
    Conformance::new(&game).with_playouts(1).with_max_plies(10).with_search_nodes(100).assert();
    Ok(())
}

#[test]
fn impossible_boards_are_refused() -> Result<(), BoardError> {
    let board = |side, pieces| Board::<u128>::new("test", Shape::rectangle(side, side)?, pieces);
    let [x, o] = Piece::STONES;
    let placing = |now: Material| [now.placed()];
    let indexed = board(3, [x, o])?.with_index(placing)?;
    let many = Board::<u64, 4>::new(
        "test",
        Shape::rectangle(8, 8)?,
        ['a', 'b', 'c', 'd'].map(Piece::neutral),
    )?;
    let shuffle = |cells: &[usize]| Map::Cells(cells.to_vec());
    let cycled = board(3, [x, o])?.with_symmetry(shuffle(&[1, 2, 3, 4, 5, 6, 7, 8, 0]))?;
    for (error, cause) in [
        (board(12, [x, o]).err(), "144 cells, and its sets hold only 128"),
        (board(3, [x, x]).err(), "the symbol 'X'"),
        (board(3, [x, Piece::neutral('.')]).err(), "'.' cannot"),
        (
            board(3, [x, o.at_most(2)])?.with_player_swap(Map::Identity).err(),
            "same kinds and limits",
        ),
        (board(9, [x, o])?.with_index(placing).err(), "at most 64 cells"),
        (board(3, [x, o])?.with_counted_placements([1, 1]).err(), "declare the index"),
        (indexed.clone().with_counted_placements([5, 5]).err(), "cannot hold"),
        (indexed.with_symmetry(Map::All).err(), "before the index"),
        (many.with_index(|now| [now.passed()]).err(), "at_most"),
        (cycled.with_symmetry(shuffle(&[1, 0, 2, 3, 4, 5, 6, 7, 8])).err(), "more than 256"),
    ] {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
    Ok(())
}
