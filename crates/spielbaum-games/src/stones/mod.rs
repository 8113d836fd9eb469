//! What Hex and the m,n,k games share: players take turns to put a stone on an empty cell, and the
//! first whose stones meet a goal wins.

mod forms;
mod index;

use std::fmt;

use spielbaum_core::Player;
use spielbaum_core::ability::Symmetry;

use crate::grid::{Bits, Grid, Symmetries, Wide};

/// The most columns, and the most rows.
pub(crate) const MAX_SIDE: usize = 19;

/// A set of cells on a board of any size.
pub(crate) type Set = Wide<6>;

/// A form of [`Set`] to compute in. Boards of up to 64 cells use a single word.
pub(crate) trait Cells: Bits + 'static {
    fn narrow(set: Set) -> Self;
    fn widen(self) -> Set;
}

impl Cells for u64 {
    #[inline(always)]
    fn narrow(set: Set) -> Self {
        set.0[0]
    }

    #[inline(always)]
    fn widen(self) -> Set {
        Wide([self, 0, 0, 0, 0, 0])
    }
}

impl Cells for Set {
    #[inline(always)]
    fn narrow(set: Set) -> Self {
        set
    }

    #[inline(always)]
    fn widen(self) -> Set {
        self
    }
}

/// A move: the cell that gets a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    #[inline(always)]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u16)
    }

    /// The number of the cell, `row * width + column`, where `a1` is 0.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The stones on the board, and whose turn it is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) stones: [Set; 2],
    pub(crate) mover: Player,
    /// Whether the player who is not to move has met the goal.
    pub(crate) won: bool,
}

impl Position {
    pub(crate) const EMPTY: Self =
        Self { stones: [Set::EMPTY; 2], mover: Player::First, won: false };

    /// Whose stone is on `cell`.
    pub fn owner(&self, cell: Cell) -> Option<Player> {
        [Player::First, Player::Second]
            .into_iter()
            .find(|p| self.stones[p.index()].has(cell.index()))
    }

    /// The stones of the mover, and those of the opponent.
    #[inline(always)]
    #[cfg(feature = "mnk")]
    pub(crate) fn sides<B: Cells>(&self) -> (B, B) {
        let own = self.mover.index();
        (B::narrow(self.stones[own]), B::narrow(self.stones[1 - own]))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.stones.map(|stones| stones.cells().collect::<Vec<_>>());
        write!(f, "Position {{ first: {first:?}, second: {second:?}, mover: {:?} }}", self.mover)
    }
}

/// What tells one game of stones from another.
pub(crate) trait Goal: Sync {
    /// The game's name on the command line.
    fn name(&self, grid: Grid) -> String;

    /// Whether `stones` win for `player`, by way of the one on `cell`.
    fn is_met_at(&self, stones: &Set, player: Player, cell: usize) -> bool;

    /// Whether `stones` win for `player`.
    fn is_met(&self, stones: &Set, player: Player) -> bool;

    /// The board as text, given the symbol of each cell.
    fn draw(&self, grid: Grid, symbol: &dyn Fn(usize) -> char) -> String;
}

/// The rules of a game of stones, with its notation, encoding, symmetry and index.
#[derive(Clone)]
pub(crate) struct Board<G> {
    pub(crate) grid: Grid,
    pub(crate) goal: G,
    all: Set,
    /// Where each symmetry takes each cell.
    maps: Vec<Vec<u16>>,
    /// The same maps as tables, on a board of up to 64 cells.
    small: Option<Symmetries<u64>>,
}

impl<G: Goal> Board<G> {
    /// `maps` are the game's symmetries, numbered as in [`Grid::image`].
    pub(crate) fn new(grid: Grid, goal: G, maps: &[usize]) -> Self {
        let cells = grid.cells();
        let image = |cell, map: usize| grid.image(cell, maps[map]);
        let small = (cells <= 64).then(|| Symmetries::new(cells, maps.len(), image));
        let maps = maps.iter().map(|&map| images(grid, map)).collect();
        Self { grid, goal, all: grid.select(|_, _| true), maps, small }
    }

    /// The board, if it has at most 64 cells and so has keys and an index.
    #[inline(always)]
    pub(crate) fn if_small(&self) -> Option<&Self> {
        self.small.as_ref().map(|_| self)
    }

    pub(crate) fn cell(&self, column: usize, row: usize) -> Option<Cell> {
        let inside = column < self.grid.width() && row < self.grid.height();
        inside.then(|| Cell::new(self.grid.cell(column, row)))
    }

    #[inline(always)]
    pub(crate) fn empty(&self, position: &Position) -> Set {
        self.all & !(position.stones[0] | position.stones[1])
    }

    #[inline(always)]
    pub(crate) fn play(&self, position: &Position, cell: Cell) -> Position {
        let (mut stones, mover, cell) = (position.stones, position.mover, cell.index());
        stones[mover.index()].0[cell / 64] |= 1 << (cell % 64);
        let won = self.goal.is_met_at(&stones[mover.index()], mover, cell);
        Position { stones, mover: mover.other(), won }
    }

    /// The position with these stones, unless they overlap or the mover has already won.
    fn position(&self, stones: [Set; 2], mover: Player) -> Option<Position> {
        let has_won = |player: Player| self.goal.is_met(&stones[player.index()], player);
        let sound = (stones[0] & stones[1]).is_empty() && !has_won(mover);
        sound.then(|| Position { stones, mover, won: has_won(mover.other()) })
    }

    /// The least image of two sets on a small board.
    #[inline(always)]
    fn least(&self, sets: [u64; 2]) -> [u64; 2] {
        self.small.as_ref().map_or(sets, |symmetries| symmetries.least(sets).0)
    }

    /// The bits that [`ternary`](Self::ternary) needs.
    pub(crate) fn ternary_bits(&self) -> u32 {
        3_u128.pow(self.grid.cells() as u32).ilog2() + 1
    }

    /// Two disjoint sets on a small board as one number, which their images share.
    #[inline]
    pub(crate) fn ternary(&self, sets: [u64; 2]) -> u128 {
        /// Each byte's binary digits, read in base 3.
        const DIGITS: [u16; 256] = {
            let (mut digits, mut byte) = ([0; 256], 1);
            while byte < 256 {
                digits[byte] = 3 * digits[byte / 2] + byte as u16 % 2;
                byte += 1;
            }
            digits
        };
        let [ones, twos] = self.least(sets);
        (0..self.grid.cells().div_ceil(8)).rev().fold(0, |number, index| {
            let digits = |set: u64| DIGITS[usize::from(set.byte(index))];
            number * 3_u128.pow(8) + u128::from(digits(ones) + 2 * digits(twos))
        })
    }
}

/// Calls `emit` with each cell of `set`, in rising order.
#[inline(always)]
pub(crate) fn emit_cells(set: Set, mut emit: impl FnMut(Cell)) {
    for (index, word) in set.0.into_iter().enumerate() {
        for bit in word.cells() {
            emit(Cell::new(64 * index + bit));
        }
    }
}

/// Where one of the grid's [symmetries](Grid::image) takes each cell.
pub(crate) fn images(grid: Grid, map: usize) -> Vec<u16> {
    (0..grid.cells()).map(|cell| grid.image(cell, map) as u16).collect()
}

/// The set with each cell moved as such a list says.
pub(crate) fn moved(set: Set, images: &[u16]) -> Set {
    let mut image = Set::EMPTY;
    emit_cells(set, |cell| {
        let cell = usize::from(images[cell.index()]);
        image.0[cell / 64] |= 1 << (cell % 64);
    });
    image
}

impl<G: Goal> Symmetry<Position> for Board<G> {
    fn count(&self) -> usize {
        self.maps.len()
    }

    fn apply(&self, position: &Position, map: usize) -> Position {
        let image = |stones: Set| match &self.small {
            Some(symmetries) => symmetries.apply(u64::narrow(stones), map).widen(),
            None => moved(stones, &self.maps[map]),
        };
        Position { stones: position.stones.map(image), ..*position }
    }

    fn canonical(&self, position: &Position) -> Position {
        let stones = if self.small.is_some() {
            self.least(position.stones.map(u64::narrow)).map(u64::widen)
        } else {
            (1..self.count())
                .map(|map| self.apply(position, map).stones)
                .fold(position.stones, Ord::min)
        };
        Position { stones, ..*position }
    }
}
