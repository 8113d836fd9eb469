//! Kalah, which has scores and extra turns, with the mistakes that are easy to make in its
//! abilities.

use spielbaum_core::ability::{Bounds, Dominance, Key, Theory};
use spielbaum_core::{Ending, Game, Player, Precision, Properties, Score, ScoreRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bug {
    None,
    KeyWithoutMover,
    KeyWithoutStores,
    /// A pit gets three bits of the key, and may hold more than seven seeds.
    NarrowKeyFields,
    /// The bounds forget that the mover can win seeds from the other side.
    OwnSeedsOnly,
    /// A move that gives another turn is played as forced.
    ExtraTurnIsForced,
    /// A theory says that whoever has more seeds, in store and pits, wins.
    LeaderWins,
}

const PITS: usize = 5;
const SEEDS: u8 = 3;
/// The pits of a player, and then their store.
const SIDE: usize = PITS + 1;

pub(crate) struct Kalah(pub(crate) Bug);

type Board = ([u8; 2 * SIDE], Player);

/// The seeds in the pits and in the store of `player`.
fn seeds((cells, _): &Board, player: Player) -> (Score, Score) {
    let side = &cells[player.index() * SIDE..][..SIDE];
    (side[..PITS].iter().sum::<u8>().into(), side[PITS].into())
}

/// How many more seeds the mover has than the opponent.
fn lead(board: &Board) -> Score {
    let [own, other] = [board.1, board.1.other()].map(|player| seeds(board, player));
    own.0 + own.1 - other.0 - other.1
}

impl Game for Kalah {
    type Position = Board;
    type Move = usize;

    fn start(&self) -> Board {
        (std::array::from_fn(|cell| if cell % SIDE == PITS { 0 } else { SEEDS }), Player::First)
    }

    fn mover(&self, board: &Board) -> Player {
        board.1
    }

    fn ending(&self, board: &Board) -> Option<Ending> {
        let is_over = [Player::First, Player::Second].iter().any(|&p| seeds(board, p).0 == 0);
        is_over.then(|| Ending::lead(board.1, lead(board) as i16))
    }

    fn moves(&self, (cells, mover): &Board, emit: impl FnMut(usize)) {
        (0..PITS).filter(|pit| cells[mover.index() * SIDE + pit] > 0).for_each(emit);
    }

    fn play(&self, &(mut cells, mover): &Board, pit: usize) -> Board {
        let first = mover.index() * SIDE;
        let (store, mut cell) = (first + PITS, first + pit);
        for _ in 0..std::mem::take(&mut cells[cell]) {
            cell = (cell + 1) % (2 * SIDE);
            if cell % SIDE == PITS && cell != store {
                cell = first;
            }
            cells[cell] += 1;
        }
        if (first..store).contains(&cell) && cells[cell] == 1 && cells[2 * PITS - cell] > 0 {
            cells[store] += std::mem::take(&mut cells[2 * PITS - cell]) + 1;
            cells[cell] = 0;
        }
        (cells, if cell == store { mover } else { mover.other() })
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().scores_within(2 * PITS as i16 * i16::from(SEEDS))
    }

    fn key(&self) -> Option<&impl Key<Board>> {
        Some(self)
    }

    fn bounds(&self) -> Option<&impl Bounds<Board>> {
        Some(self)
    }

    fn dominance(&self) -> Option<&impl Dominance<Board, usize>> {
        Some(self)
    }

    fn theory(&self) -> Option<&impl Theory<Board>> {
        (self.0 == Bug::LeaderWins).then_some(self)
    }
}

impl Key<Board> for Kalah {
    fn bits(&self) -> u32 {
        5 * 2 * SIDE as u32 + 1
    }

    fn key_of(&self, (cells, mover): &Board) -> u128 {
        let field = |(cell, &seeds): (usize, &u8)| match self.0 {
            Bug::KeyWithoutStores if cell % SIDE == PITS => 0,
            Bug::NarrowKeyFields => seeds % 8,
            _ => seeds,
        };
        let mover = if self.0 == Bug::KeyWithoutMover { 0 } else { mover.index() as u128 };
        cells.iter().enumerate().map(field).fold(mover, |key, seeds| key << 5 | u128::from(seeds))
    }
}

impl Bounds<Board> for Kalah {
    fn score_range(&self, board: &Board, _: Score) -> ScoreRange {
        let [own, other] = [board.1, board.1.other()].map(|player| seeds(board, player).0);
        let gain = if self.0 == Bug::OwnSeedsOnly { own + other } else { 2 * other };
        ScoreRange::new(lead(board) - 2 * own, lead(board) + gain)
    }
}

impl Dominance<Board, usize> for Kalah {
    fn candidates(&self, board: &Board, emit: impl FnMut(usize)) -> Option<Score> {
        self.moves(board, emit);
        None
    }

    fn forced(&self, board: &Board) -> Option<usize> {
        let mut moves = self.legal_moves(board).into_iter();
        moves.rfind(|&pit| self.0 == Bug::ExtraTurnIsForced && self.play(board, pit).1 == board.1)
    }
}

impl Theory<Board> for Kalah {
    fn rule(&self) -> String {
        "the count of seeds".to_owned()
    }

    fn value(&self, board: &Board) -> Score {
        lead(board).signum()
    }

    fn preserves(&self) -> Precision {
        Precision::Outcome
    }
}
