//! Mates by search.

use spielbaum_core::{Budget, Game, Outcome, Precision, notation};
use spielbaum_games::chess::Chess;
use spielbaum_solve::{Auto, Dfpn, Retrograde, Solver};

#[test]
fn mates_with_a_rook_are_as_long_as_the_table_says() {
    let (game, budget) = (Chess::new(), Budget::new().with_threads(2));
    let (mut table, mut search) = (Retrograde::new(&game), Dfpn::new(&game));
    let mut at = notation::parse_position(&game, "8/1k6/8/2K5/8/8/8/7R b").unwrap();
    let mut plies = 0;
    while game.ending(&at).is_none() {
        let known = table.solve(&at, Precision::Distance, &budget).unwrap();
        let found = search.solve(&at, Precision::Distance, &budget).unwrap();
        assert_eq!((found.score(), found.plies()), (known.score(), known.plies()), "{at}");
        (at, plies) = (game.play(&at, found.best().unwrap()), plies + 1);
    }
    assert!(plies >= 8, "{plies}");
}

#[test]
fn auto_finds_a_mate_with_all_the_material() {
    // Edward Lasker against Thomas, London 1912. The game took a move longer than it had to.
    const GAME: &str = "d4 e6 Nf3 f5 Nc3 Nf6 Bg5 Be7 Bxf6 Bxf6 e4 fxe4 Nxe4 b6 Ne5 O-O Bd3 Bb7 Qh5 Qe7 \
        Qxh7 Kxh7 Nxf6 Kh6 Neg4 Kg5";
    let game = Chess::new();
    let (at, mut auto) = (notation::parse_position(&game, GAME).unwrap(), Auto::new(&game));
    let found = auto.solve(&at, Precision::Distance, &Budget::new().with_nodes(1 << 20)).unwrap();
    assert_eq!(
        (found.outcome(), found.plies(), auto.name()),
        (Some(Outcome::Win), Some(7), "dfpn")
    );
}

#[test]
fn a_bare_king_cannot_win() {
    let game = Chess::new();
    let at = notation::parse_position(&game, "k7/1Q6/8/8/8/8/8/K6N b").unwrap();
    let found = Dfpn::new(&game).solve(&at, Precision::Distance, &Budget::new().with_nodes(1_000));
    assert_eq!(found.unwrap().outcome(), Some(Outcome::Draw));
}
