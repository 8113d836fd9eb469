//! Breakthrough, with the mistakes that are easy to make in its abilities.

use spielbaum_core::ability::{Bounds, Dominance, Key, Symmetry};
use spielbaum_core::{Ending, Game, Player, Properties, Score, ScoreRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bug {
    None,
    KeyWithoutMover,
    /// The key leaves out the pawns on this cell.
    KeyWithoutCell(u32),
    /// The two sets of pawns share a bit of the key.
    OverlappingKey,
    /// The bounds take a lead of three pawns for a win.
    MaterialWins,
    /// The bounds take a pawn on the last row but one for a win, although it can be captured.
    RunnerWins,
    /// Whoever can capture is given no other candidate.
    CapturesOnly,
    /// The pawns of the home row are no candidates while another can move.
    HomeRowStays,
    /// The mirror leaves the top row as it is.
    HalfMirror,
}

/// Pawns step ahead or diagonally, and capture diagonally. Whoever reaches the far row wins, and
/// whoever cannot move loses.
pub(crate) struct Breakthrough {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) bug: Bug,
}

/// The pawns of each player, and the mover.
type Board = ([u64; 2], Player);

impl Breakthrough {
    /// The cells of a row, which `player` counts from their own side.
    fn row(&self, player: Player, row: u32) -> u64 {
        let row = if player == Player::First { row } else { self.height - 1 - row };
        ((1 << self.width) - 1) << (row * self.width)
    }

    fn has_pawn_in(&self, (pawns, _): &Board, player: Player, row: u32) -> bool {
        pawns[player.index()] & self.row(player, row) != 0
    }

    fn mirror(&self, pawns: u64) -> u64 {
        let top = self.height - 1;
        let mirrored = |row| {
            let cells = (pawns & self.row(Player::First, row)) >> (row * self.width);
            let stays = self.bug == Bug::HalfMirror && row == top;
            (if stays { cells } else { cells.reverse_bits() >> (64 - self.width) })
                << (row * self.width)
        };
        (0..=top).map(mirrored).sum()
    }
}

impl Game for Breakthrough {
    type Position = Board;
    type Move = (u32, u32);

    fn start(&self) -> Board {
        let pawns = |player| self.row(player, 0) | self.row(player, 1);
        ([Player::First, Player::Second].map(pawns), Player::First)
    }

    fn mover(&self, board: &Board) -> Player {
        board.1
    }

    fn ending(&self, board @ &(pawns, mover): &Board) -> Option<Ending> {
        let is_through = self.has_pawn_in(board, mover.other(), self.height - 1);
        (is_through || pawns[mover.index()] == 0).then_some(Ending::win(mover.other()))
    }

    fn moves(&self, &(pawns, mover): &Board, mut emit: impl FnMut((u32, u32))) {
        let (own, mut left) = (pawns[mover.index()], pawns[mover.index()]);
        while left != 0 {
            let from = left.trailing_zeros();
            left &= left - 1;
            let ahead = if mover == Player::First { from + self.width } else { from - self.width };
            let column = from % self.width;
            for to in ahead - u32::from(column > 0)..=ahead + u32::from(column + 1 < self.width) {
                let blockers = if to == ahead { pawns[0] | pawns[1] } else { own };
                if blockers >> to & 1 == 0 {
                    emit((from, to));
                }
            }
        }
    }

    fn play(&self, &(mut pawns, mover): &Board, (from, to): (u32, u32)) -> Board {
        pawns[mover.index()] ^= 1 << from | 1 << to;
        pawns[mover.other().index()] &= !(1 << to);
        (pawns, mover.other())
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().without_draws().scores_within(1)
    }

    fn key(&self) -> Option<&impl Key<Board>> {
        Some(self)
    }

    fn bounds(&self) -> Option<&impl Bounds<Board>> {
        Some(self)
    }

    fn dominance(&self) -> Option<&impl Dominance<Board, (u32, u32)>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Board>> {
        Some(self)
    }
}

impl Key<Board> for Breakthrough {
    fn bits(&self) -> u32 {
        2 * self.width * self.height + 1
    }

    fn key_of(&self, &(pawns, mover): &Board) -> u128 {
        let (mut kept, mut shift) = (u64::MAX, self.width * self.height);
        match self.bug {
            Bug::KeyWithoutCell(cell) => kept ^= 1 << cell,
            Bug::OverlappingKey => shift -= 2 * self.width + 1,
            _ => {}
        }
        let mover = if self.bug == Bug::KeyWithoutMover { 0 } else { mover.index() as u128 };
        (u128::from(pawns[1] & kept) << shift | u128::from(pawns[0] & kept)) << 1 | mover
    }
}

impl Bounds<Board> for Breakthrough {
    fn score_range(&self, board @ &(pawns, mover): &Board, _: Score) -> ScoreRange {
        let is_about_to_win = |player| self.has_pawn_in(board, player, self.height - 2);
        let [own, other] = [mover, mover.other()].map(|player| pawns[player.index()].count_ones());
        match self.bug {
            _ if is_about_to_win(mover) => ScoreRange::exact(1),
            Bug::RunnerWins if is_about_to_win(mover.other()) => ScoreRange::exact(-1),
            Bug::MaterialWins if own >= other + 3 => ScoreRange::exact(1),
            _ => ScoreRange::ANY,
        }
    }
}

impl Dominance<Board, (u32, u32)> for Breakthrough {
    fn candidates(&self, board: &Board, emit: impl FnMut((u32, u32))) -> Option<Score> {
        let (moves, &(pawns, mover)) = (self.legal_moves(board), board);
        let wins = |&(_, to): &(u32, u32)| self.row(mover, self.height - 1) >> to & 1 == 1;
        let is_preferred = |&(from, to): &(u32, u32)| match self.bug {
            Bug::CapturesOnly => pawns[mover.other().index()] >> to & 1 == 1,
            Bug::HomeRowStays => self.row(mover, 0) >> from & 1 == 0,
            _ => true,
        };
        let filters: [&dyn Fn(&_) -> bool; 3] = [&wins, &is_preferred, &|_| true];
        let filter = filters.into_iter().find(|filter| moves.iter().any(filter))?;
        moves.iter().copied().filter(filter).for_each(emit);
        None
    }
}

impl Symmetry<Board> for Breakthrough {
    fn count(&self) -> usize {
        2
    }

    fn apply(&self, &(pawns, mover): &Board, map: usize) -> Board {
        (if map == 0 { pawns } else { pawns.map(|pawns| self.mirror(pawns)) }, mover)
    }

    fn canonical(&self, board: &Board) -> Board {
        self.apply(board, 1).min(*board)
    }
}
