//! Attack tables, on plain numbers. Square 0 is a1, square 7 is h1, and a set has a bit for each.

use spielbaum_core::Player;

use super::Piece;

const FILE_A: u64 = 0x0101_0101_0101_0101;

/// The first and the last rank.
pub(super) const BACK_RANKS: u64 = 0xff00_0000_0000_00ff;

static KNIGHT: [u64; 64] = leaps(5, 5);
static KING: [u64; 64] = leaps(1, 2);

/// For each square, those whose squared distance from it lies in this range.
const fn leaps(least: usize, most: usize) -> [u64; 64] {
    let (mut sets, mut pair) = ([0; 64], 0_usize);
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let distance = (from % 8).abs_diff(to % 8).pow(2) + (from / 8).abs_diff(to / 8).pow(2);
        sets[from] |= ((least <= distance && distance <= most) as u64) << to;
        pair += 1;
    }
    sets
}

/// For each square, its rank, its file and its two diagonals, each as the squares below and above it.
///
/// Magic tables would take fewer operations, but 700 KiB of the cache that a table build needs.
static LINES: [[[u64; 2]; 4]; 64] = {
    let (mut lines, mut pair) = ([[[0; 2]; 4]; 64], 0);
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        let (files, ranks) = (to as i32 % 8 - from as i32 % 8, to as i32 / 8 - from as i32 / 8);
        if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
            let line = if files * ranks == 0 {
                (files == 0) as usize
            } else {
                2 + (files == ranks) as usize
            };
            lines[from][line][(to > from) as usize] |= 1 << to;
        }
        pair += 1;
    }
    lines
};

static BETWEEN: [[u64; 64]; 64] = {
    let (mut sets, mut case) = ([[0; 64]; 64], 0);
    while case < 64 * 64 * 4 {
        let (a, b, line) = (case / 256, case / 4 % 64, case % 4);
        sets[a][b] |= LINES[a][line][(a < b) as usize] & LINES[b][line][(a >= b) as usize];
        case += 1;
    }
    sets
};

/// The squares of a line up to the nearest blocker in each direction, by *obstruction difference*:
/// subtracting the blocker below from those above changes exactly the bits between.
#[inline(always)]
fn slide([below, above]: [u64; 2], occupied: u64) -> u64 {
    let (low, high) = (1 << (below & occupied | 1).ilog2(), above & occupied);
    (high ^ high.wrapping_sub(low)) & (below | above)
}

#[inline(always)]
pub(super) fn straight(from: usize, occupied: u64) -> u64 {
    let [rank, file, ..] = LINES[from % 64];
    slide(rank, occupied) | slide(file, occupied)
}

#[inline(always)]
pub(super) fn diagonal(from: usize, occupied: u64) -> u64 {
    let [.., falling, rising] = LINES[from % 64];
    slide(falling, occupied) | slide(rising, occupied)
}

#[inline(always)]
pub(super) fn knight(from: usize) -> u64 {
    KNIGHT[from % 64]
}

#[inline(always)]
pub(super) fn king(from: usize) -> u64 {
    KING[from % 64]
}

/// `set` one rank further from the home of `player`.
#[inline(always)]
pub(super) fn forward(player: Player, set: u64) -> u64 {
    if player == Player::First { set << 8 } else { set >> 8 }
}

/// The squares that the pawns in `set` attack.
#[inline(always)]
pub(super) fn pawns(player: Player, set: u64) -> u64 {
    let ahead = forward(player, set);
    (ahead & !FILE_A) >> 1 | ahead << 1 & !FILE_A
}

/// `set` moved by some files and ranks, without what leaves the board.
#[inline(always)]
pub(super) fn shifted(set: u64, files: i32, ranks: i32) -> u64 {
    let staying = if files < 0 { 0xff << -files & 0xff } else { 0xff >> files };
    let (set, offset) = (set & (FILE_A * staying), 8 * ranks + files);
    if offset < 0 { set >> -offset } else { set << offset }
}

/// The squares that any piece attacks.
#[inline(always)]
pub(super) fn of((player, piece): (Player, Piece), from: usize, occupied: u64) -> u64 {
    match piece {
        Piece::Pawn => pawns(player, 1 << from),
        Piece::Knight => knight(from),
        Piece::Bishop => diagonal(from, occupied),
        Piece::Rook => straight(from, occupied),
        Piece::Queen => straight(from, occupied) | diagonal(from, occupied),
        Piece::King => king(from),
    }
}

/// The squares between two that share a line, and none otherwise.
#[inline(always)]
pub(super) fn between(a: usize, b: usize) -> u64 {
    BETWEEN[a % 64][b % 64]
}

/// The rank with this number, counted from 0 at the home of `player`.
#[inline(always)]
pub(super) fn rank_of(player: Player, rank: usize) -> u64 {
    0xff << from_home(player, 8 * rank)
}

/// The square that is to `player` what `square` is to White.
#[inline(always)]
pub(super) fn from_home(player: Player, square: usize) -> usize {
    square ^ (56 * player.index())
}

/// `set` with the files in reverse.
#[inline(always)]
pub(super) fn mirrored(set: u64) -> u64 {
    set.reverse_bits().swap_bytes()
}

/// `set` with files and ranks exchanged.
#[inline(always)]
pub(super) fn transposed(set: u64) -> u64 {
    let set = delta_swap(set, 0x0000_0000_f0f0_f0f0, 28);
    delta_swap(delta_swap(set, 0x0000_cccc_0000_cccc, 14), 0x00aa_00aa_00aa_00aa, 7)
}

/// Exchanges each bit of `set` that is in `mask` with the one `distance` places above it.
#[inline(always)]
fn delta_swap(set: u64, mask: u64, distance: u32) -> u64 {
    let differing = (set ^ set >> distance) & mask;
    set ^ differing ^ differing << distance
}
