use std::collections::HashSet;

use spielbaum_core::Game;
use spielbaum_core::ability::Symmetry;
use spielbaum_core::notation::{draw, parse_position};
use spielbaum_games::ParameterError;
use spielbaum_games::pentominoes::{Pentominoes, Piece};
use spielbaum_testkit::Conformance;

fn board(width: usize, height: usize) -> Pentominoes {
    Pentominoes::new(width, height).unwrap()
}

#[test]
fn it_conforms_on_square_oblong_and_the_largest_boards() {
    for (width, height, playouts) in [(1, 5, 1), (4, 4, 3), (6, 3, 3), (23, 5, 1)] {
        let game = board(width, height);
        let conformance = Conformance::new(&game).with_playouts(playouts).with_search_nodes(100);
        assert!(conformance.check().unwrap().values > 0);
    }
}

#[test]
fn the_first_moves_are_as_published() {
    for (width, height, moves) in [(2, 2, 0), (4, 4, 244), (5, 5, 571), (6, 5, 766), (6, 6, 1024)] {
        let game = board(width, height);
        assert_eq!(game.legal_moves(&game.start()).len(), moves);
    }
    let game = board(8, 8);
    let start = game.start();
    let moves = game.legal_moves(&start);
    let children = || moves.iter().map(|&mv| game.play(&start, mv));
    assert_eq!(moves.len(), 2308);
    assert_eq!(children().map(|child| game.canonical(&child)).collect::<HashSet<_>>().len(), 296);
    let replies: Vec<usize> = children().map(|child| game.legal_moves(&child).len()).collect();
    assert_eq!(replies.iter().sum::<usize>(), 3_418_576);
    let (&fewest, tightest) = replies.iter().zip(&moves).min_by_key(|pair| pair.0).unwrap();
    assert_eq!((fewest, tightest.piece()), (1181, Piece::L));
}

#[test]
fn a_position_can_be_written_in_several_ways() {
    let game = board(5, 3);
    let position = parse_position(&game, "P:a1,b1,c1,a2,b2 I:a3,b3,c3,d3,e3").unwrap();
    for text in [
        "B2 a1 b1 c1 a2, i: e3, d3, c3, b3, a3",
        "###../##.../##### IP",
        "PPP../pp.../IIIII",
        "###../##.../IIIII p, i",
    ] {
        assert_eq!(parse_position(&game, text), Ok(position), "{text}");
    }
    assert_eq!(
        draw(&game, &position),
        "  a b c d e\n1 # # # . .\n2 # # . . .\n3 # # # # #\nunused: FLNTUVWXYZ"
    );
}

#[test]
fn bad_text_and_bad_sizes_name_their_fault() {
    let game = board(5, 4);
    for (text, fault) in [
        ("I:a1,b1,c1,d1,f1", "`f1` is off the board"),
        ("a1,b1,c1,d1", "5 different cells, not 4"),
        ("a1,b1,c1,d1,e2", "do not hang together"),
        ("N:a1,b1,c1,d1,e1", "form the I, not the N"),
        ("Q:a1,b1,c1,d1,e1", "`Q` is not a piece"),
        ("a1,b1,c1,d1,e1 a4,b4,c4,d4,e4", "move 2: the I is already on the board"),
        ("a1,b1,c1,d1,e1 a1,a2,a3,a4,b4", "another piece covers a1"),
        ("#####/.....", "4 rows of 5 cells"),
        ("#####/...../...../.....", "5 cells are marked"),
        ("#####/...../...../..... X", "the pieces X cannot cover"),
    ] {
        let error = parse_position(&game, text).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    assert!(matches!(Pentominoes::new(0, 8), Err(ParameterError::TooSmall { .. })));
    assert!(matches!(Pentominoes::new(11, 11), Err(ParameterError::TooLarge { .. })));
}
