//! The census of the positions that play reaches from the start.
//!
//! Where images share a slot, play may reach only some of them, because the start need not be
//! symmetric. So a slot has a mark for each image of the start, which says that play from that
//! image reaches the slot's owner. Mapping both back gives the positions that the start reaches.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use spielbaum_core::ability::Symmetry;
use spielbaum_core::erased::ErasedPosition;
use spielbaum_core::notation::describe;
use spielbaum_core::{Game, Limit, Meter, Reservation};
use spielbaum_store::{Plan, TierGraph, in_shards};

use super::counts::{Census, Tally};
use crate::Error;
use crate::table::files::missing;
use crate::table::list::PositionList;
use crate::table::slots::{Numbering, Place, Position, Slots, images};
use crate::table::tier::Tier;

const SHARD: u64 = 1 << 14;
/// The marks that a thread follows at once. Others wait for the next sweep.
const STACK: usize = 1 << 16;

pub(in crate::table) struct Bits {
    words: Vec<AtomicU64>,
    _held: Reservation,
}

impl Bits {
    fn new(bits: u64, meter: &Meter) -> Result<Self, Limit> {
        let held = meter.reserve(bits.div_ceil(64) * 8)?;
        Ok(Self { words: (0..bits.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(), _held: held })
    }

    /// Sets a bit, and says whether it was clear.
    #[inline(always)]
    fn set(&self, bit: u64) -> bool {
        let (word, mask) = (&self.words[(bit / 64) as usize], 1 << (bit % 64));
        word.load(Relaxed) & mask == 0 && word.fetch_or(mask, Relaxed) & mask == 0
    }

    #[inline(always)]
    fn has(&self, bit: u64) -> bool {
        self.words[(bit / 64) as usize].load(Relaxed) >> (bit % 64) & 1 == 1
    }

    /// The bits in `range`, which starts a word, that are set here and not in `other`.
    fn without(&self, other: &Self, range: Range<u64>) -> impl Iterator<Item = u64> {
        (range.start / 64..range.end.div_ceil(64)).flat_map(move |word| {
            let at = word as usize;
            let mut bits = self.words[at].load(Relaxed) & !other.words[at].load(Relaxed);
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| word * 64 + u64::from(bits.trailing_zeros()))?;
                bits &= bits - 1;
                Some(bit)
            })
        })
    }
}

pub(in crate::table) struct Reach<'t> {
    slots: Slots<'t>,
    /// The number of distinct images of the start. Number 0 is the start itself.
    starts: u64,
    /// For each map, the image of the start that it takes each image to.
    moved: Vec<Vec<u64>>,
    /// The size and the marks of each tier that has been reached and not yet counted.
    marks: BTreeMap<u64, (u64, Bits)>,
    /// The classes counted so far, where images have slots of their own.
    classes: Mutex<(PositionList<ErasedPosition<'t>>, Reservation)>,
}

/// The loops of this census.
pub(in crate::table) trait CountReached: Sync {
    /// Follows the moves from the marks in `range` of `tier` that are not `followed` yet.
    fn follow(
        &self,
        reach: &Reach<'_>,
        tier: u64,
        range: Range<u64>,
        followed: &Bits,
        meter: &Meter,
    ) -> Result<(), Error>;

    /// Counts the reached positions in some slots.
    fn count(
        &self,
        reach: &Reach<'_>,
        tier: (u64, &Tier),
        slots: Range<u64>,
        tally: &mut Tally,
    ) -> Result<(), Error>;
}

impl<N: Numbering> CountReached for N {
    fn follow(
        &self,
        reach: &Reach<'_>,
        tier: u64,
        range: Range<u64>,
        followed: &Bits,
        meter: &Meter,
    ) -> Result<(), Error> {
        let marks = reach.marks[&tier].1.without(followed, range);
        reach.follow_all(self, tier, marks, followed, meter)
    }

    fn count(
        &self,
        reach: &Reach<'_>,
        tier: (u64, &Tier),
        slots: Range<u64>,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        reach.count(self, tier, slots, tally)
    }
}

pub(super) fn census(
    slots: Slots<'_>,
    loops: &dyn CountReached,
    meter: &Meter,
) -> Result<Census, Error> {
    let start = slots.game.start();
    if slots.probe(&start)?.is_none() {
        return Err(missing("the start"));
    }
    let plan = Plan::new(&slots, &slots.roots(), meter)?;
    let mut tiers = plan.jobs().iter().map(|job| job.tier()).filter(|_| slots.index().is_some());
    if let Some(tier) = tiers.find(|&tier| !slots.files.has_tier(tier)) {
        return Err(missing(&slots.name(tier)));
    }
    let mut reach = Reach::new(slots, meter)?;
    meter.phase("counting", None);
    let mut census = Census::default();
    for (job, turn) in plan.jobs().iter().rev().zip(0..) {
        let number = job.tier();
        for &tier in job.needs().iter().chain([&number]) {
            if !reach.marks.contains_key(&tier) {
                let size = slots.slots(tier);
                let bits = Bits::new(size.saturating_mul(reach.starts), meter)?;
                reach.marks.insert(tier, (size, bits));
            }
        }
        if turn == 0 {
            reach.mark(&slots, &start, 0).ok_or_else(|| missing("the start"))?;
        }
        reach.follow(loops, number, meter)?;
        let tier = slots.load(number, meter)?;
        let empty = || vec![[0; 2]; tier.palette.len()];
        let count = |tally: &mut Tally, range| {
            loops.count(&reach, (number, &tier), range, tally)?;
            Ok::<_, Error>(meter.tick(0)?)
        };
        for tally in in_shards(tier.slots(), SHARD, meter, empty, count)? {
            census.add(&tier, &tally);
        }
        reach.marks.remove(&number);
    }
    Ok(census)
}

impl<'t> Reach<'t> {
    fn new(slots: Slots<'t>, meter: &Meter) -> Result<Self, Error> {
        let (game, start) = (&slots.game, slots.game.start());
        let mut starts = vec![start.clone()];
        let mut moved = vec![vec![0]];
        let has_images = slots.files.layout.indexed || slots.files.layout.folded;
        if let Some(symmetry) = game.symmetry().filter(|_| has_images) {
            for image in images(game, &start) {
                if !starts.contains(&image) {
                    starts.push(image);
                }
            }
            let number = |start, map| {
                let image = (map < symmetry.count_at(start)).then(|| symmetry.apply(start, map))?;
                Some(starts.iter().position(|other| *other == image)? as u64)
            };
            let row = |map| starts.iter().map(|start| number(start, map)).collect();
            moved = (0..symmetry.count()).map(row).collect::<Option<_>>().ok_or_else(|| {
                let reason = "reachable positions are counted only if all maps of the symmetry \
                              apply to the start and form a group";
                Error::Unsupported(reason.into())
            })?;
        }
        let classes = Mutex::new((PositionList::default(), meter.reserve(0)?));
        let (starts, marks) = (starts.len() as u64, BTreeMap::new());
        Ok(Self { slots, starts, moved, marks, classes })
    }

    /// Marks that image number `start` of the start reaches `position`. It returns the tier and the
    /// mark if that is new, and `None` if the position has no slot.
    #[inline(always)]
    fn mark<N: Numbering>(
        &self,
        slots: &N,
        position: &Position<N>,
        mut start: u64,
    ) -> Option<Option<Place>> {
        let (tier, slot) = slots.locate(position)?;
        let (_, marks) = self.marks.get(&tier).filter(|&&(size, _)| slot < size)?;
        if self.starts > 1 {
            let owner = slots.owner((tier, slot))?;
            let map = images(slots.game(), position).position(|image| image == owner)?;
            start = self.moved[map][start as usize];
        }
        let mark = slot * self.starts + start;
        Some(marks.set(mark).then_some((tier, mark)))
    }

    /// Follows the moves from every mark in `tier`, until no new one appears there.
    fn follow(&self, loops: &dyn CountReached, tier: u64, meter: &Meter) -> Result<(), Error> {
        let (size, marks) = &self.marks[&tier];
        let followed = Bits::new(size * self.starts, meter)?;
        while marks.without(&followed, 0..size * self.starts).next().is_some() {
            let follow = |(): &mut (), range| loops.follow(self, tier, range, &followed, meter);
            in_shards(size * self.starts, SHARD, meter, || (), follow)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn follow_all<N: Numbering>(
        &self,
        slots: &N,
        tier: u64,
        marks: impl Iterator<Item = u64>,
        followed: &Bits,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (mut stack, mut batch) = (Vec::new(), 0);
        for mark in marks {
            stack.push(mark);
            while let Some(mark) = stack.pop() {
                if followed.set(mark) {
                    self.follow_one(slots, tier, mark, &mut stack)?;
                    batch += 1;
                }
                if batch == SHARD {
                    meter.tick(std::mem::take(&mut batch))?;
                }
            }
        }
        Ok(meter.tick(batch)?)
    }

    #[inline(always)]
    fn follow_one<N: Numbering>(
        &self,
        slots: &N,
        tier: u64,
        mark: u64,
        stack: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let (slot, start) = (mark / self.starts, mark % self.starts);
        let position = slots.owner((tier, slot)).ok_or_else(|| missing("a position"))?;
        let mut gap = None;
        if slots.game().ending(&position).is_none() {
            slots.game().moves(
                &position,
                #[inline(always)]
                |mv| {
                    let child = slots.game().play(&position, mv);
                    match self.mark(slots, &child, start) {
                        Some(Some((next, mark))) if next == tier && stack.len() < STACK => {
                            stack.push(mark);
                        }
                        Some(_) => {}
                        None => gap = Some(child),
                    }
                },
            );
        }
        gap.map_or(Ok(()), |child| {
            Err(Error::wrong_table(format!(
                "no entry stands for {}",
                describe(slots.game(), &child)
            )))
        })
    }

    #[inline(always)]
    fn count<N: Numbering>(
        &self,
        slots: &N,
        (number, tier): (u64, &Tier),
        range: Range<u64>,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let ((_, marks), mut reached) = (&self.marks[&number], Vec::new());
        for slot in range {
            let is_marked = |start| marks.has(slot * self.starts + start);
            if !(0..self.starts).any(is_marked) {
                continue;
            }
            let code = tier.get(slot).map(|_| tier.entries().code(slot));
            let found = code.zip(slots.owner((number, slot)));
            let (code, owner) = found.ok_or_else(|| missing("a position"))?;
            let other = images(slots.game(), &owner).find(|image| *image != owner);
            let shares = slots.locate(other.as_ref().unwrap_or(&owner)) == Some((number, slot));
            let (plain, is_new_class) = if shares {
                reached.clear();
                for (image, moved) in images(slots.game(), &owner).zip(&self.moved) {
                    let from_start =
                        (0..).zip(moved).any(|(start, &to)| to == 0 && is_marked(start));
                    if from_start && !reached.contains(&image) {
                        reached.push(image);
                    }
                }
                (reached.len() as u64, true)
            } else {
                let is_first = match slots.game().symmetry() {
                    None => true,
                    Some(maps) if self.starts == 1 && self.moved.len() == maps.count() => {
                        maps.canonical(&owner) == owner
                    }
                    Some(_) => self.is_first_of_its_class((number, slot))?,
                };
                (1, is_first)
            };
            tally[code][0] += plain;
            tally[code][1] += u64::from(is_new_class);
        }
        Ok(())
    }

    /// Whether no image of the owner of `place` has been counted, where each has a slot of its own.
    fn is_first_of_its_class(&self, place: Place) -> Result<bool, Limit> {
        let game = &self.slots.game;
        let Some((maps, owner)) = game.symmetry().zip(self.slots.owner(place)) else {
            return Ok(true);
        };
        let mut guard = self.classes.lock().unwrap_or_else(|poison| poison.into_inner());
        let (classes, held) = &mut *guard;
        let known = classes.positions().len();
        Ok(classes.insert(game, maps.canonical(&owner), held)? as usize == known)
    }
}
