//! Positions and moves as people write them.

use spielbaum_board::{Board, BoardError, Grid, Move, Piece, Position, Shape};
use spielbaum_core::Player::{First, Second};
use spielbaum_core::ability::Notation;

const KINDS: [Piece; 4] = [
    Piece::of(First, 'K').at_most(1),
    Piece::of(First, 'P'),
    Piece::of(Second, 'k'),
    Piece::neutral('#'),
];

#[test]
fn every_shape_is_drawn_and_read_back() -> Result<(), BoardError> {
    let position = Position::<u32, 4>::new([0b1, 0b10, 0b100, 0b1000]).passed();
    for (shape, drawing, rows) in [
        (Shape::rectangle(3, 2)?, "2 # . .\n1 K P k\n  a b c", "#../KPk"),
        (Shape::rectangle(4, 1)?, "1 K P k #\n  a b c d", "KPk#/"),
        (Grid::new(2, 2).with_row_one_on_top().into(), "  a b\n1 K P\n2 k #", "KP/k#"),
        (Shape::hexagon(2)?, "  a b c\n1   K P\n 2 k # .\n  3 . .", "KP/k#./.."),
        (
            Shape::cuboid(2, 2, 2)?,
            "  A     B\n2 k #   . .\n1 K P   . .\n  a b   a b",
            "k#/KP/../..",
        ),
        (
            Shape::graph(["a1 c1", "a1 a3", "a1 b2 c3"])?,
            "3 #     .\n  |    /\n2 |  k\n  |/\n1 K-----P\n  a  b  c",
            "#./k/KP",
        ),
    ] {
        let board = Board::new("test", shape, KINDS)?;
        let (drawing, line) = (format!("{drawing}\nk to move"), format!("{rows} k"));
        assert_eq!(board.draw(&position), drawing);
        assert_eq!(board.write_position(&position).as_ref(), Some(&line));
        let spaced = format!(" {} SECOND ", rows.replace('/', " \t"));
        for text in [drawing.replace('\n', " \r\n"), line.replace('P', "p"), spaced] {
            assert_eq!(board.read_position(&text), Some(Ok(position)), "{text}");
        }
    }
    Ok(())
}

#[test]
fn a_wrong_board_is_refused_with_its_cause() -> Result<(), BoardError> {
    let board = Board::<u16, 4>::new("test", Shape::rectangle(3, 2)?, KINDS)?;
    for (text, cause) in [
        (".../.../... K", "has 2 rows, not 3"),
        ("...", "has 2 rows, not 1"),
        (".../.... K", "`....` does not have 3 cells"),
        (".é./... K", "`é` is not `K`, `P`, `k`, `#` or `.`"),
        ("KK./... K", "has 2 of `K`, and there are only 1"),
        (".../...", "must be followed by the mover, K or k"),
        (".../... #", "`#` is not the mover"),
        (".../... K a1", "`K a1` is not the mover"),
    ] {
        let message = board.read_position(text).expect(text).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    for moves in ["a1 b2", "1. a1-b2", "pass", "K@a1", ""] {
        assert_eq!(board.read_position(moves), None, "{moves}");
    }
    Ok(())
}

#[test]
fn moves_are_named_and_played() -> Result<(), BoardError> {
    let board = Board::<u16, 4>::new("test", Shape::rectangle(3, 2)?, KINDS)?;
    let start = board.read_position("k../.P. K").unwrap().unwrap();
    for (mv, name, after) in [
        (Move::PASS, "pass", "k../.P. k"),
        (Move::place(2), "c1", "k../.PK k"),
        (Move::place_kind(3, 0), "#@a1", "k../#P. k"),
        (Move::slide(1, 5), "b1-c2", "k.P/... k"),
        (Move::slide(1, 3), "b1xa2", "P../... k"),
    ] {
        assert_eq!(board.move_name(&start, mv), name);
        assert_eq!(board.write_position(&board.play(&start, mv)).unwrap(), after);
    }
    for text in ["b1a2", "B1-A2", "b1 × a2"] {
        assert_eq!(board.read_move(&start, text), Some(Ok(Move::slide(1, 3))));
    }
    assert!(
        board.read_move(&start, "c1-c2").unwrap().unwrap_err().to_string().contains("no piece")
    );
    assert_eq!(board.split_moves("1. a1, b1-c2 2.pass"), ["a1", "b1-c2", "pass"]);
    Ok(())
}
