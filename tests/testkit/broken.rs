//! A small game with every ability, and one switch for each way to get it wrong.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use spielbaum_core::ability::*;
use spielbaum_core::notation::NotationError;
use spielbaum_core::{Ending, Game, Outcome, Player, Precision, Properties, Score, ScoreRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bug {
    None,
    NoMove,
    RepeatedMove,
    WrongMoveCount,
    ShuffledMoves,
    RandomPlay,
    PanicInPlay,
    EqualityIgnoresMover,
    Cycle,
    LargeScore,
    Draw,
    SharedName,
    NameWithSpace,
    FinalLineBreak,
    MisreadPosition,
    PanicOnText,
    BytesWithoutMover,
    OverwrittenBytes,
    TrailingBytes,
    PanicOnBytes,
    NoIdentity,
    FalseSymmetry,
    ForeignCanonical,
    UnsteadyCanonical,
    SwapKeepsMover,
    NothingToSteal,
    WideKey,
    CoarseKey,
    PanicInOrder,
    FeatureOutOfRange,
    TightBounds,
    NoCandidate,
    IllegalCandidate,
    PrunedBestMove,
    WrongVerdict,
    IllegalForcedMove,
    PoorForcedMove,
    IllegalThreat,
    WrongPlies,
    WrongPaceScore,
    WrongTheory,
    SmallTier,
    SharedSlot,
    MissingTier,
    ReenteredTier,
    HiddenInnerMove,
    MissingParent,
    FalseParent,
    Misere,
    LostPart,
    UnsplitPart,
    WrongNimber,
    MissedConflict,
    LopsidedConflict,
}

/// Dominoes on a ring of cells: move `i` covers cells `i` and `i + 1`, and whoever cannot move
/// loses. With pace, the winner scores 1 more than the number of cells left.
#[derive(Debug)]
pub(crate) struct Ring {
    cells: u32,
    bug: Bug,
    calls: AtomicU32,
}

#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Board {
    free: u32,
    mover: Player,
    careless: bool,
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.free == other.free && (self.careless || self.mover == other.mover)
    }
}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.free.hash(state);
    }
}

impl Ring {
    pub(crate) fn new(cells: u32, bug: Bug) -> Self {
        Self { cells, bug, calls: AtomicU32::new(0) }
    }

    fn board(&self, free: u32, mover: Player) -> Board {
        Board { free, mover, careless: self.bug == Bug::EqualityIgnoresMover }
    }

    fn all(&self) -> u32 {
        (1 << self.cells) - 1
    }

    fn turn(&self, set: u32, by: u32) -> u32 {
        (set << by | set >> (self.cells - by)) & self.all()
    }

    fn fitting(&self, free: u32) -> impl Iterator<Item = u32> {
        (0..self.cells).filter(move |&i| self.turn(3, i) & !free == 0)
    }

    /// Whether the bug is `bug`, and enough has been played for it to show.
    fn has(&self, bug: Bug, board: &Board) -> bool {
        self.bug == bug && board.free.count_ones() + 4 <= self.cells
    }

    fn value(&self, board: &Board) -> Score {
        match self.ending(board) {
            Some(ending) => ending.score(board.mover),
            None => self.fitting(board.free).map(|mv| self.value_of(board, mv)).max().unwrap(),
        }
    }

    fn value_of(&self, board: &Board, mv: u32) -> Score {
        -self.value(&self.board(board.free & !self.turn(3, mv), board.mover.other()))
    }

    /// The abilities stay hidden while the rules are what is broken.
    fn offer(&self) -> Option<&Self> {
        (self.bug == Bug::None || self.bug as u8 > Bug::Draw as u8).then_some(self)
    }

    /// Those that use the game's own slow search are for small rings only.
    fn offer_if_small(&self) -> Option<&Self> {
        self.offer().filter(|_| self.cells <= 9 && self.bug != Bug::Misere)
    }
}

impl Game for Ring {
    type Position = Board;
    type Move = u32;

    fn start(&self) -> Board {
        self.board(self.all(), Player::First)
    }

    fn mover(&self, board: &Board) -> Player {
        board.mover
    }

    fn ending(&self, board: &Board) -> Option<Ending> {
        let margin = board.free.count_ones() as i16 + 1;
        let ending =
            Ending::lead(board.mover, if self.bug == Bug::Misere { margin } else { -margin });
        match self.bug {
            _ if self.fitting(board.free).next().is_some() => None,
            Bug::NoMove => None,
            Bug::Draw => Some(Ending::DRAW),
            _ => Some(ending),
        }
    }

    fn moves(&self, board: &Board, emit: impl FnMut(u32)) {
        let mut moves: Vec<u32> = self.fitting(board.free).collect();
        if self.has(Bug::RepeatedMove, board) {
            moves.push(moves[0]);
        }
        if self.has(Bug::ShuffledMoves, board) && self.calls.fetch_add(1, Relaxed) % 2 == 1 {
            moves.reverse();
        }
        moves.into_iter().for_each(emit);
    }

    fn play(&self, board: &Board, mv: u32) -> Board {
        assert!(!self.has(Bug::PanicInPlay, board), "out of dominoes");
        let again = self.has(Bug::EqualityIgnoresMover, board) && mv == 0
            || self.has(Bug::RandomPlay, board) && self.calls.fetch_add(1, Relaxed) % 2 == 1;
        let covered = if self.has(Bug::Cycle, board) { 0 } else { self.turn(3, mv) };
        self.board(board.free & !covered, if again { board.mover } else { board.mover.other() })
    }

    fn move_count(&self, _: &Board) -> Option<u64> {
        (self.bug == Bug::WrongMoveCount).then_some(self.cells.into())
    }

    fn properties(&self) -> Properties {
        let max = if self.bug == Bug::LargeScore { 1 } else { self.cells as i16 };
        Properties::new().acyclic().without_draws().scores_within(max)
    }

    fn notation(&self) -> Option<&impl Notation<Board, u32>> {
        self.offer()
    }

    fn encoding(&self) -> Option<&impl Encoding<Board>> {
        self.offer()
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Board>> {
        self.offer()
    }

    fn key(&self) -> Option<&impl Key<Board>> {
        self.offer()
    }

    fn features(&self) -> Option<&impl Features<Board>> {
        self.offer()
    }

    fn order(&self) -> Option<&impl Order<Board, u32>> {
        self.offer()
    }

    fn bounds(&self) -> Option<&impl Bounds<Board>> {
        self.offer()
    }

    fn dominance(&self) -> Option<&impl Dominance<Board, u32>> {
        self.offer_if_small()
    }

    fn pace(&self) -> Option<&impl Pace<Board>> {
        self.offer()
    }

    fn index(&self) -> Option<&impl Index<Board>> {
        self.offer()
    }

    fn unmoves(&self) -> Option<&impl Unmoves<Board>> {
        self.offer()
    }

    fn sums(&self) -> Option<&impl Sums<Board>> {
        self.offer()
    }

    fn conflicts(&self) -> Option<&impl Conflicts<Board, u32>> {
        self.offer()
    }

    fn threats(&self) -> Option<&impl Threats<Board, u32>> {
        self.offer()
    }

    fn theory(&self) -> Option<&impl Theory<Board>> {
        self.offer_if_small()
    }

    fn stealing(&self) -> Option<&impl Stealing<Board>> {
        self.offer()
            .filter(|_| matches!(self.bug, Bug::None | Bug::SwapKeepsMover | Bug::NothingToSteal))
    }
}

impl Notation<Board, u32> for Ring {
    fn move_name(&self, board: &Board, mv: u32) -> String {
        match self.bug {
            Bug::SharedName if self.has(self.bug, board) => ["a", "A"][mv as usize % 2].to_owned(),
            Bug::NameWithSpace => format!("cell {mv}"),
            _ => format!("d{mv}"),
        }
    }

    fn draw(&self, board: &Board) -> String {
        format!("{:b}{}", board.free, if self.bug == Bug::FinalLineBreak { "\n" } else { "" })
    }

    fn write_position(&self, board: &Board) -> Option<String> {
        Some(format!("{}/{}", board.free, board.mover.index()))
    }

    fn read_position(&self, text: &str) -> Option<Result<Board, NotationError>> {
        let (free, mover) = text.split_once('/')?;
        assert!(self.bug != Bug::PanicOnText || text.is_ascii());
        let mover = if self.bug == Bug::MisreadPosition { 0 } else { mover.parse().ok()? };
        Some(Ok(self.board(free.parse().ok()?, Player::after(mover))))
    }
}

impl Encoding<Board> for Ring {
    fn name(&self) -> String {
        format!("ring:{}", self.cells)
    }

    fn encode(&self, board: &Board, bytes: &mut Vec<u8>) {
        if self.bug == Bug::OverwrittenBytes {
            bytes.clear();
        }
        let mover = if self.bug == Bug::BytesWithoutMover { 0 } else { board.mover.index() as u32 };
        bytes.extend((2 * board.free + mover).to_le_bytes());
    }

    fn decode(&self, bytes: &[u8]) -> Option<Board> {
        let own = match self.bug {
            Bug::TrailingBytes => bytes.get(..4)?,
            Bug::PanicOnBytes => &bytes[..bytes.len().max(4)],
            _ => bytes,
        };
        let number = u32::from_le_bytes(own.try_into().ok()?);
        (number / 2 <= self.all()).then(|| self.board(number / 2, Player::after(number)))
    }
}

impl Symmetry<Board> for Ring {
    fn count(&self) -> usize {
        self.cells as usize
    }

    fn apply(&self, board: &Board, map: usize) -> Board {
        let free = match self.bug {
            Bug::NoIdentity => self.turn(board.free, map as u32 + 1),
            Bug::FalseSymmetry => board.free << map & self.all(),
            _ => self.turn(board.free, map as u32),
        };
        self.board(free, board.mover)
    }

    fn canonical(&self, board: &Board) -> Board {
        let images = (0..self.count()).map(|map| self.apply(board, map));
        match self.bug {
            Bug::ForeignCanonical => self.start(),
            Bug::UnsteadyCanonical => *board,
            _ => images.min_by_key(|image| image.free).unwrap(),
        }
    }
}

impl Stealing<Board> for Ring {
    fn swap_roles(&self, board: &Board) -> Board {
        let keeps = self.bug == Bug::SwapKeepsMover;
        self.board(board.free, if keeps { board.mover } else { board.mover.other() })
    }
}

impl Key<Board> for Ring {
    fn bits(&self) -> u32 {
        self.cells - u32::from(self.bug == Bug::WideKey)
    }

    fn key_of(&self, board: &Board) -> u128 {
        if self.bug == Bug::CoarseKey { board.free.count_ones() } else { board.free }.into()
    }

    fn preserves(&self) -> Precision {
        Precision::Distance
    }
}

impl Features<Board> for Ring {
    fn feature_count(&self) -> usize {
        1
    }

    fn features_of(&self, board: &Board, mut emit: impl FnMut(usize)) {
        emit(self.has(Bug::FeatureOutOfRange, board).into());
    }
}

impl Order<Board, u32> for Ring {
    fn priority(&self, _: &Board, mv: u32, child: &Board) -> i32 {
        assert!(!self.has(Bug::PanicInOrder, child));
        mv as i32
    }
}

impl Bounds<Board> for Ring {
    fn score_range(&self, board: &Board, _: Score) -> ScoreRange {
        let max =
            board.free.count_ones() as Score - if self.bug == Bug::TightBounds { 2 } else { 1 };
        ScoreRange::new(-max, max)
    }
}

impl Dominance<Board, u32> for Ring {
    fn candidates(&self, board: &Board, mut emit: impl FnMut(u32)) -> Option<Score> {
        let moves = self.fitting(board.free);
        match self.bug {
            Bug::NoCandidate => {}
            Bug::IllegalCandidate => emit(0),
            Bug::WrongVerdict => return Some(1),
            Bug::PrunedBestMove => moves.take(1).for_each(emit),
            _ => emit(moves.max_by_key(|&mv| self.value_of(board, mv))?),
        }
        None
    }

    fn forced(&self, board: &Board) -> Option<u32> {
        match self.bug {
            Bug::IllegalForcedMove => Some(0),
            Bug::PoorForcedMove => self.fitting(board.free).next(),
            _ => None,
        }
    }
}

impl Threats<Board, u32> for Ring {
    fn forcing_moves(&self, board: &Board, emit: impl FnMut(u32)) {
        let free = if self.bug == Bug::IllegalThreat { self.all() } else { board.free };
        self.fitting(free).take(2).for_each(emit);
    }
}

impl Pace<Board> for Ring {
    fn plies(&self, board: &Board, score: Score) -> u32 {
        let cells = board.free.count_ones() + 1 - score.unsigned_abs();
        if self.bug == Bug::WrongPlies { cells } else { cells / 2 }
    }

    fn score(&self, board: &Board, outcome: Outcome, plies: u32) -> Score {
        let margin = (board.free.count_ones() + 1 - 2 * plies) as Score;
        if self.bug == Bug::WrongPaceScore { margin } else { outcome.sign() * margin }
    }
}

impl Theory<Board> for Ring {
    fn rule(&self) -> String {
        "the rule of the ring".to_owned()
    }

    fn value(&self, board: &Board) -> Score {
        if self.has(Bug::WrongTheory, board) { 1 } else { self.value(board).signum() }
    }

    fn preserves(&self) -> Precision {
        Precision::Outcome
    }
}

/// A tier holds two plies, so it has inner moves.
impl Index<Board> for Ring {
    fn tier(&self, board: &Board) -> u64 {
        (board.free.count_ones() / 4).into()
    }

    fn next_tiers(&self, tier: u64, emit: impl FnMut(u64)) {
        let next = match self.bug {
            Bug::MissingTier => None,
            Bug::ReenteredTier => Some(tier.checked_sub(1).unwrap_or(1)),
            _ => tier.checked_sub(1),
        };
        next.into_iter().for_each(emit);
    }

    fn size(&self, _: u64) -> u64 {
        if self.bug == Bug::SmallTier { 1 << self.cells } else { 2 << self.cells }
    }

    fn rank(&self, board: &Board) -> u64 {
        let mover = if self.bug == Bug::SharedSlot { 0 } else { board.mover.index() };
        2 * u64::from(board.free) + mover as u64
    }

    fn unrank(&self, tier: u64, slot: u64) -> Option<Board> {
        let board = self.board(slot as u32 / 2, Player::after(slot as u32));
        (self.tier(&board) == tier && self.rank(&board) == slot).then_some(board)
    }

    fn has_inner_moves(&self, _: u64) -> bool {
        self.bug != Bug::HiddenInnerMove
    }
}

impl Unmoves<Board> for Ring {
    fn parents(&self, board: &Board, emit: impl FnMut(Board)) {
        let covered = self.fitting(!board.free).skip(usize::from(self.bug == Bug::MissingParent));
        let parents =
            covered.map(|mv| self.board(board.free | self.turn(3, mv), board.mover.other()));
        let itself = (self.bug == Bug::FalseParent).then_some(*board);
        parents.chain(itself).filter(|parent| self.tier(parent) == self.tier(board)).for_each(emit);
    }
}

impl Sums<Board> for Ring {
    fn known_nimber(&self, part: &Board) -> Option<u64> {
        let longest = if self.bug == Bug::WrongNimber { 4 } else { 3 };
        (2..=longest).contains(&part.free.count_ones()).then_some(1)
    }

    fn parts(&self, board: &Board, mut emit: impl FnMut(Board)) {
        let mut rest = board.free;
        while rest != 0 {
            let grow =
                |run: u32, _| run | (self.turn(run, 1) | self.turn(run, self.cells - 1)) & rest;
            let run = (0..self.cells).fold(1 << rest.ilog2(), grow);
            emit(self.board(run, Player::First));
            rest &= !run;
            match self.bug {
                Bug::LostPart => return,
                Bug::UnsplitPart => return emit(self.board(rest, Player::First)),
                _ => {}
            }
        }
    }
}

impl Conflicts<Board, u32> for Ring {
    fn conflict(&self, _: &Board, a: u32, b: u32) -> bool {
        match self.bug {
            Bug::MissedConflict => a.abs_diff(b) == 1,
            Bug::LopsidedConflict => b == (a + 1) % self.cells,
            _ => self.turn(3, a) & self.turn(3, b) != 0,
        }
    }
}
