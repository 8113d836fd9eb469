//! Forced wins on the 15×15 board, and a plain account of how hard they are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use spielbaum_core::ability::{Dominance, Order};
use spielbaum_core::{Budget, Game, Outcome, Precision, notation};
use spielbaum_games::mnk::{Cell, Mnk, Position};
use spielbaum_solve::{Error, Solver, ThreatSearch};

/// The positions, each after a comment that gives its seed.
const WINS: &str = include_str!("gomoku-wins.txt");

#[test]
fn ten_wins_from_self_play_take_nine_plies_or_more() {
    let (game, lines) = (Mnk::gomoku(), Vec::from_iter(WINS.lines()));
    let mut by_fours = Vec::new();
    for pair in lines.chunks(2) {
        let seed = pair[0].strip_prefix("# seed ").unwrap().parse().unwrap();
        let at = notation::parse_position(&game, pair[1]).unwrap();
        assert!(self_play(&game, seed).iter().any(|(position, _)| *position == at), "{pair:?}");

        let found =
            ThreatSearch::new(&game).solve(&at, Precision::Outcome, &Budget::new()).unwrap();
        assert_eq!(found.outcome(), Some(Outcome::Win), "{pair:?}");
        let after_best = game.play(&at, found.best().unwrap());
        let found = ThreatSearch::new(&game).solve(&after_best, Precision::Outcome, &Budget::new());
        assert_eq!(found.unwrap().outcome(), Some(Outcome::Loss), "{pair:?}");

        let rows = open_rows(&game, &at);
        assert!(!completes_within(&rows, 4), "{pair:?} is won in seven plies");
        by_fours.push(completes_by_fours(&rows));
    }
    assert_eq!(by_fours.len(), 10);
    assert!(by_fours.iter().filter(|&&suffice| !suffice).count() >= 5, "few need an open three");
}

#[test]
fn the_plain_measures_tell_a_double_three() {
    let game = Mnk::gomoku();
    let rows = |text| open_rows(&game, &notation::parse_position(&game, text).unwrap());
    let double_three = rows("h8 a1 i8 a15 j9 o1 j10 o15");
    assert!(completes_within(&double_three, 3) && !completes_within(&double_three, 2));
    assert!(!completes_by_fours(&double_three) && completes_by_fours(&rows("h8 a1 i8 a15 j8 o1")));
}

#[test]
fn a_quiet_position_is_left_open() {
    let game = Mnk::gomoku();
    let found = ThreatSearch::new(&game).solve(&game.start(), Precision::Outcome, &Budget::new());
    assert!(matches!(found, Err(Error::Unsupported { .. })), "{found:?}");
}

/// A game in which both players take one of their three most promising moves, as the digits of a
/// number that is made from `seed` say.
fn self_play(game: &Mnk, seed: u64) -> Vec<(Position, Cell)> {
    let (mut line, mut at) = (Vec::new(), game.start());
    let mut digits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    while game.ending(&at).is_none() {
        let mut moves = Vec::new();
        if game.dominance().unwrap().candidates(&at, |mv| moves.push(mv)).is_some() {
            break;
        }
        moves.sort_by_cached_key(|&mv| {
            let (column, row) = (mv.index() % 15, mv.index() / 15);
            let priority = game.order().unwrap().priority(&at, mv, &game.play(&at, mv));
            (Reverse(priority), column.abs_diff(7) + row.abs_diff(7))
        });
        let mv = moves[(digits % 3) as usize % moves.len()];
        line.push((at, mv));
        (at, digits) = (game.play(&at, mv), digits / 3);
    }
    line
}

/// The empty cells of each row of five that the mover could still fill.
fn open_rows(game: &Mnk, at: &Position) -> Vec<Vec<Cell>> {
    let row = |first: usize, (columns, rows): (isize, isize)| {
        let mut gaps = Vec::new();
        for step in 0..5 {
            let column = (first % 15).checked_add_signed(step * columns)?;
            let cell = game.cell(column, (first / 15).checked_add_signed(step * rows)?)?;
            match at.owner(cell) {
                None => gaps.push(cell),
                Some(owner) if owner == game.mover(at) => {}
                Some(_) => return None,
            }
        }
        Some(gaps)
    };
    let directions = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    (0..225).flat_map(|first| directions.map(|step| row(first, step))).flatten().collect()
}

/// The rows with at most `gaps` gaps after the attacker takes `own` and the defender `block`.
fn after(
    rows: &[Vec<Cell>],
    own: Option<Cell>,
    block: Option<Cell>,
    gaps: usize,
) -> Vec<Vec<Cell>> {
    let open = rows.iter().filter(|row| block.is_none_or(|block| !row.contains(&block)));
    let near = open
        .filter(|row| row.len() <= gaps + usize::from(own.is_some_and(|own| row.contains(&own))));
    near.map(|row| row.iter().copied().filter(|&cell| Some(cell) != own).collect()).collect()
}

/// The cells of `rows`, those of the fullest rows first.
fn cells(rows: &[Vec<Cell>]) -> Vec<Cell> {
    let mut weights = BTreeMap::<Cell, u32>::new();
    for row in rows {
        row.iter().for_each(|&cell| *weights.entry(cell).or_default() += 1 << (10 - 2 * row.len()));
    }
    let mut cells: Vec<Cell> = weights.keys().copied().collect();
    cells.sort_by_key(|cell| Reverse(weights[cell]));
    cells
}

/// Whether the mover fills a row with at most `stones` more, against an opponent who only blocks.
/// That is easier than winning the game as soon, so `false` holds for the game too.
fn completes_within(rows: &[Vec<Cell>], stones: usize) -> bool {
    let rows = after(rows, None, None, stones);
    cells(&rows).into_iter().any(|cell| {
        let rows = after(&rows, Some(cell), None, stones - 1);
        let in_vain =
            |block| completes_within(&after(&rows, None, Some(block), stones - 1), stones - 1);
        rows.iter().any(Vec::is_empty) || !rows.is_empty() && cells(&rows).into_iter().all(in_vain)
    })
}

/// Whether fours alone fill a row, against the same opponent.
fn completes_by_fours(rows: &[Vec<Cell>]) -> bool {
    cells(&after(rows, None, None, 2)).into_iter().any(|cell| {
        match cells(&after(rows, Some(cell), None, 1))[..] {
            [block] => completes_by_fours(&after(rows, Some(cell), Some(block), 5)),
            _ => true,
        }
    })
}
