//! Solving a tier in place, with no memory beyond a code for each slot.
//!
//! A first pass gives each position the value of its ending or of its best move out of the tier.
//! Then the entries are settled level by level, a level being one value of [`Entry::abs`]. The
//! positions of a level are played backwards: a parent that gains by the move is won, and any
//! other is suspect. A suspect is lost if all its moves lead to settled entries. No move is ever
//! counted, so un-moves may repeat and symmetry needs no care.

use std::collections::BTreeMap;
use std::ops::Range;

use spielbaum_core::ability::{Glance, Index, SlotMoves, Survey, Unmoves};
use spielbaum_core::{Game, Limit, dispatch};
use spielbaum_proof::table::{Entry, in_shards};

use super::cells::{Cells, Code, DRAWN, GROUP, OPEN, SAFE, SUSPECT, Store, UNUSED, Width};
use super::no_slot;
use super::palette::{Memo, Palette};
use super::standings::{BATCH, Changes, IS_OPEN, IS_SETTLED, Standings, WOULD_GAIN};
use super::tiers::{Solved, Work};
use crate::Error;

const SHARD: u64 = 64 * GROUP;

/// Why a tier was not solved.
pub(super) enum Stop {
    /// It has more different entries than the cells can tell apart.
    OutOfCodes,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Failed(limit.into())
    }
}

/// What a thread keeps from shard to shard.
#[derive(Default)]
struct Scratch {
    memo: Memo,
    slots: Vec<u64>,
    /// The slots of parents whose cells are being fetched, and whether the move wins for them.
    parents: Vec<(u64, bool)>,
}

struct Levels<'w, G: Game, I, S> {
    work: &'w Work<'w, G, I>,
    slot_moves: Option<S>,
    cells: Cells<'w>,
    palette: Palette,
    /// The entries of the codes that were handed out before this pass. Later codes are those of
    /// entries that are not settled yet.
    known: Vec<Entry>,
    /// The standing of the known codes.
    standings: Vec<u8>,
    /// The levels still to come, and the codes of the win and the loss at each.
    pending: BTreeMap<Entry, Vec<Code>>,
    level: Entry,
}

pub(super) fn solve<G: Game, I: Index<G::Position>>(
    work: &Work<'_, G, I>,
    width: Width,
) -> Result<Solved, Stop> {
    let has_inner_moves = work.index.has_inner_moves(work.tier);
    let store = Store::new(work.size, width, has_inner_moves, work.meter)?;
    let cells = store.cells();
    let (slot_moves, palette) = (work.index.slot_moves(work.tier), Palette::new(width));
    let (known, standings, pending) = Default::default();
    let mut levels =
        Levels { work, slot_moves, cells, palette, known, standings, pending, level: Entry::DRAW };
    levels.pass(&Levels::begin)?;
    while has_inner_moves && let Some((level, codes)) = levels.pending.pop_last() {
        levels.enter(level);
        if work.has_unmoves() {
            for code in codes {
                levels.pass(&|levels, slots, scratch| levels.play_back(code, slots, scratch))?;
            }
            levels.pass(&Levels::try_suspects)?;
        } else {
            levels.pass(&Levels::sweep)?;
        }
    }
    let palette = levels
        .known
        .into_iter()
        .zip(0..)
        .map(|(entry, code)| (code != UNUSED as usize).then_some(entry));
    let palette = palette.collect();
    Ok(Solved::Cells(store, palette))
}

/// The work of a pass on one shard.
type Pass<'p, L> = dyn Fn(&L, Range<u64>, &mut Scratch) -> Result<(), Stop> + Sync + 'p;

impl<G: Game, I: Index<G::Position>, S: SlotMoves> Levels<'_, G, I, S> {
    /// Runs `shard` over the tier, and then takes note of the new codes.
    fn pass(&mut self, shard: &Pass<'_, Self>) -> Result<(), Stop> {
        let run = |scratch: &mut Scratch, slots| shard(self, slots, scratch);
        in_shards(self.work.size, SHARD, self.work.meter, Scratch::default, run)?;
        for entry in self.palette.entries_from(self.known.len()) {
            if entry != Entry::DRAW {
                self.pending.entry(entry.abs()).or_default().push(self.known.len() as Code);
            }
            self.known.push(entry);
        }
        Ok(())
    }

    fn enter(&mut self, level: Entry) {
        self.level = level;
        self.work.meter.phase(format!("{}, back from {level}", self.work.name), None);
        let standing = |(code, &entry): (usize, &Entry)| match code as Code {
            UNUSED => IS_SETTLED,
            OPEN => IS_OPEN | WOULD_GAIN,
            SAFE | SUSPECT => WOULD_GAIN,
            _ if entry.abs() >= level => IS_SETTLED,
            _ if Entry::DRAW < entry && entry < self.win() && entry.plies() != Some(0) => {
                WOULD_GAIN
            }
            _ => 0,
        };
        self.standings = self.known.iter().enumerate().map(standing).collect();
    }

    #[inline(always)]
    fn standings(&self) -> Standings<'_> {
        Standings { cells: self.cells, by_code: &self.standings }
    }

    /// The entry that a move to this level gives a winner.
    #[inline(always)]
    fn win(&self) -> Entry {
        self.level.before_move(false)
    }

    #[inline(always)]
    fn code(&self, entry: Entry, memo: &mut Memo) -> Result<Code, Stop> {
        self.palette.code(entry, memo).ok_or(Stop::OutOfCodes)
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Result<G::Position, Error> {
        self.work.index.unrank(self.work.tier, slot).ok_or_else(|| vanished(slot))
    }

    /// The value of the ending in `slot` or of its best move out of the tier, and whether a move
    /// stays in the tier. It is `None` for an unused slot.
    #[inline(always)]
    fn survey(&self, slot: u64) -> Result<Option<(Option<Entry>, bool)>, Error> {
        if let Some(slot_moves) = &self.slot_moves {
            let mut best = None;
            let survey = slot_moves.survey(
                slot,
                #[inline(always)]
                |tier, slot| {
                    best = best.max(self.work.next_entry(tier, slot).map(|e| e.before_move(true)));
                },
            );
            match survey {
                Survey::Unused => return Ok(None),
                Survey::Stays => return Ok(Some((best, true))),
                _ => {}
            }
        }
        let Some(position) = self.work.index.unrank(self.work.tier, slot) else { return Ok(None) };
        let mut stays = false;
        Ok(Some((self.work.exit(&position, |_, _| stays = true)?, stays)))
    }

    /// The first pass.
    fn begin(&self, slots: Range<u64>, scratch: &mut Scratch) -> Result<(), Stop> {
        let (cells, may_stay) = (self.cells, self.work.index.has_inner_moves(self.work.tier));
        self.work.meter.tick(slots.end - slots.start)?;
        dispatch::run(
            #[inline(always)]
            || {
                for first in slots.clone().step_by(64) {
                    let glance = match &self.slot_moves {
                        Some(slot_moves) if may_stay => slot_moves.glance(first),
                        _ => Glance::new(),
                    };
                    let within = u64::MAX >> (64 - (slots.end - first).min(64));
                    for slot in members(first, within & glance.enclosed()) {
                        cells.set(slot, OPEN);
                    }
                    for slot in members(first, within & !(glance.enclosed() | glance.unused())) {
                        let Some((exit, stays)) = self.survey(slot)? else { continue };
                        let code = match exit {
                            _ if stays && !may_stay => {
                                return Err(stays_anyway(&self.position(slot)?).into());
                            }
                            Some(Entry::DRAW) if stays => SAFE,
                            Some(Entry::DRAW) => DRAWN,
                            Some(exit) if exit > Entry::DRAW || !stays => {
                                self.code(exit, &mut scratch.memo)?
                            }
                            _ => OPEN,
                        };
                        cells.set(slot, code);
                    }
                }
                Ok(())
            },
        )
    }

    /// Plays back from the positions with `code`, which is one of this level.
    fn play_back(&self, code: Code, slots: Range<u64>, scratch: &mut Scratch) -> Result<(), Stop> {
        let Scratch { memo, slots: found, parents } = scratch;
        let is_won = self.known[code as usize] > Entry::DRAW;
        let mut applied = Ok(());
        let mut apply = |changes: &[u64]| {
            if let Err(stop) = self.apply(changes, memo) {
                applied = Err(stop);
            }
        };
        dispatch::run(
            #[inline(always)]
            || {
                self.cells.find(slots, code, found);
                if found.is_empty() {
                    return Ok(());
                }
                let mut changes =
                    Changes { standings: self.standings(), list: &mut [0; BATCH], length: 0 };
                if let Some(slot_moves) = &self.slot_moves {
                    for &slot in &*found {
                        slot_moves.parents(
                            slot,
                            #[inline(always)]
                            |parent| changes.offer(parent, !is_won, &mut apply),
                        );
                    }
                } else {
                    for batch in found.chunks(BATCH / 16) {
                        parents.clear();
                        for &slot in batch {
                            self.list_parents(slot, is_won, parents)?;
                        }
                        for &(parent, wins) in &*parents {
                            changes.offer(parent, wins, &mut apply);
                        }
                    }
                }
                apply(&changes.list[..changes.length]);
                Ok::<_, Stop>(self.work.meter.tick(0)?)
            },
        )?;
        applied
    }

    /// Appends the parents of `slot` by the game's un-moves, and starts to fetch their cells.
    #[inline(always)]
    fn list_parents(
        &self,
        slot: u64,
        is_won: bool,
        parents: &mut Vec<(u64, bool)>,
    ) -> Result<(), Error> {
        let Work { index, tier, .. } = *self.work;
        let game = self.work.table.game();
        let Some(unmoves) = game.unmoves() else { return Ok(()) };
        let (position, mut stray) = (self.position(slot)?, false);
        unmoves.parents(
            &position,
            #[inline(always)]
            |parent| {
                if index.tier(&parent) != tier {
                    return stray = true;
                }
                let slot = index.rank(&parent);
                self.cells.prefetch(slot);
                parents.push((slot, is_won == (game.mover(&parent) == game.mover(&position))));
            },
        );
        if stray {
            return Err(Error::Rules(format!("an un-move from {position:?} leaves its tier")));
        }
        Ok(())
    }

    /// Makes each of these [`Changes`] a win or a suspect, unless another has come first.
    #[inline(never)]
    fn apply(&self, changes: &[u64], memo: &mut Memo) -> Result<(), Stop> {
        let (cells, standings, mut win) = (self.cells, self.standings(), None);
        for &change in changes {
            if change & 1 == 0 {
                cells.replace(change >> 1, SUSPECT, |old| old == OPEN);
                continue;
            }
            let code = match win {
                Some(code) => code,
                None => *win.insert(self.code(self.win(), memo)?),
            };
            cells.replace(change >> 1, code, |old| standings.of_code(old) & WOULD_GAIN != 0);
        }
        Ok(())
    }

    /// Enters a position whose moves all lose, the last of them at this level.
    #[inline(always)]
    fn lose(&self, slot: u64, memo: &mut Memo) -> Result<(), Stop> {
        let (exit, _) = self.survey(slot)?.ok_or_else(|| vanished(slot))?;
        let inner = self.level.before_move(true);
        self.cells.set(slot, self.code(exit.map_or(inner, |exit| exit.max(inner)), memo)?);
        Ok(())
    }

    /// Whether all moves from `slot` that stay in the tier lead to settled entries.
    #[inline(always)]
    fn is_lost(&self, slot: u64) -> Result<bool, Error> {
        let standings = self.standings();
        if let Some(slot_moves) = &self.slot_moves {
            return Ok(slot_moves.all_children(
                slot,
                #[inline(always)]
                |child| standings.has(child, IS_SETTLED),
            ));
        }
        let Work { index, tier, .. } = *self.work;
        let (game, position, mut is_lost) = (self.work.table.game(), self.position(slot)?, true);
        game.moves(
            &position,
            #[inline(always)]
            |mv| {
                if is_lost {
                    let child = game.play(&position, mv);
                    is_lost =
                        index.tier(&child) != tier || standings.has(index.rank(&child), IS_SETTLED);
                }
            },
        );
        Ok(is_lost)
    }

    fn try_suspects(&self, slots: Range<u64>, scratch: &mut Scratch) -> Result<(), Stop> {
        let Scratch { memo, slots: found, .. } = scratch;
        dispatch::run(
            #[inline(always)]
            || {
                self.cells.find(slots, SUSPECT, found);
                for &slot in &*found {
                    if self.is_lost(slot)? {
                        self.lose(slot, memo)?;
                    } else {
                        self.cells.set(slot, OPEN);
                    }
                }
                Ok::<_, Stop>(())
            },
        )?;
        if !found.is_empty() {
            self.work.meter.tick(0)?;
        }
        Ok(())
    }

    /// Settles a level without un-moves, by trying the moves of all that may change.
    fn sweep(&self, slots: Range<u64>, scratch: &mut Scratch) -> Result<(), Stop> {
        let (index, standings) = (self.work.index, self.standings());
        for slot in slots {
            let standing = standings.of_code(self.cells.get(slot));
            if standing & WOULD_GAIN == 0 {
                continue;
            }
            let (mut is_won, mut is_lost) = (false, standing & IS_OPEN != 0);
            let exit = self.work.exit(&self.position(slot)?, |child, turn_passes| {
                let code = self.cells.get(index.rank(child));
                if standings.of_code(code) & IS_SETTLED == 0 {
                    is_lost = false;
                } else {
                    is_won |= self.known[code as usize].before_move(turn_passes) > Entry::DRAW;
                }
            })?;
            let entry = match (is_won, is_lost) {
                (true, _) => self.win(),
                (false, true) => exit.into_iter().fold(self.level.before_move(true), Ord::max),
                (false, false) => continue,
            };
            self.cells.set(slot, self.code(entry, &mut scratch.memo)?);
        }
        Ok(self.work.meter.tick(0)?)
    }
}

/// The slots of a set in a [`Glance`].
#[inline(always)]
fn members(first: u64, mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| first + u64::from(set.trailing_zeros()));
        set &= set.wrapping_sub(1);
        slot
    })
}

#[cold]
fn stays_anyway(position: &dyn std::fmt::Debug) -> Error {
    Error::Rules(format!("a move from {position:?} stays in a tier that has no inner moves"))
}

#[cold]
fn vanished(slot: u64) -> Error {
    no_slot(&format_args!("what it once had in slot {slot}"))
}
