//! Every game's picture shows its pieces, and its moves where they are played.

use spielbaum_core::Game;
use spielbaum_core::ability::Notation;
use spielbaum_core::picture::{self, Label, Mark};
use spielbaum_games::checkers::Checkers;
use spielbaum_games::chess::Chess;
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_games::go::{Go, Ko};
use spielbaum_games::hex::Hex;
use spielbaum_games::l_game::LGame;
use spielbaum_games::mnk::Mnk;
use spielbaum_games::morris::Morris;
use spielbaum_games::nim::Nim;
use spielbaum_games::othello::Othello;
use spielbaum_games::pentominoes::Pentominoes;

use crate::figures::position;

/// The middles of the pieces in the picture of a position.
fn pieces<G: Game>(game: &G, at: &G::Position) -> Vec<String> {
    let svg = picture::svg(game, at, []);
    let discs = svg.lines().filter_map(|line| Some(line.split_once(r#" r="21.3""#)?.0.to_owned()));
    discs.collect()
}

/// The numbers of pieces and of labels on the board. Each move must bring a piece to its mark.
fn shown<G: Game>(game: &G, text: &str) -> [usize; 2] {
    let (at, notation) = (position(game, text), game.notation().unwrap());
    for mv in game.legal_moves(&at) {
        let cell = match notation.mark(&at, mv) {
            Some(Mark::Cell(cell)) => cell,
            Some(Mark::Path(cells)) => cells[cells.len() - 1],
            _ => continue,
        };
        let mut marked = notation.picture(&at).unwrap();
        marked.add_token(cell, picture::Token::of(None));
        let svg = marked.to_svg();
        let disc = svg.lines().rfind(|line| line.starts_with("<circle")).unwrap();
        assert!(
            pieces(game, &game.play(&at, mv)).iter().any(|piece| disc.starts_with(piece)),
            "{mv:?}"
        );
    }
    let labels = game.legal_moves(&at).into_iter().map(|mv| (mv, Label::new("?", None)));
    let svg = picture::svg(game, &at, labels);
    assert_eq!(svg.matches(" ?</text>").count(), game.legal_moves(&at).len());
    [pieces(game, &at).len(), svg.matches(">?</text>").count()]
}

#[test]
fn pictures_show_pieces_and_moves() {
    assert_eq!(shown(&Checkers::new(), "11-15"), [24, 7]);
    assert_eq!(shown(&Chess::new(), "e4"), [32, 20]);
    assert_eq!(shown(&ConnectFour::standard(), "4443"), [4, 7]);
    assert_eq!(shown(&Go::new(3, 2, Ko::Superko).unwrap(), "a1"), [1, 5]);
    assert_eq!(shown(&Hex::new(4).unwrap(), "b1 c2"), [2, 14]);
    assert_eq!(shown(&LGame::new(), ""), [10, 0]);
    assert_eq!(shown(&Mnk::new(4, 3, 3).unwrap(), "b1"), [1, 11]);
    assert_eq!(shown(&Morris::new(9).unwrap(), "a1 b2 d1 d2"), [4, 20]);
    assert_eq!(shown(&Othello::new(6, 4).unwrap(), ""), [4, 4]);
    assert_eq!(shown(&Pentominoes::new(3, 3).unwrap(), ""), [0, 0]);
    assert_eq!(shown(&Nim::new([1, 2]).unwrap(), ""), [0, 0]);
}
