//! The checker of tables. It trusts the five methods of the rules, and nothing else.
//!
//! A table *covers* the owner of each slot, and the images of the owner that share its slot. The
//! checker shows that play never leaves the covered positions, and that each has the entry of its
//! best successor, one ply further from the end. Only the true values satisfy both: along a
//! claimed win the score never falls and otherwise the plies do, so the win arrives, and a side
//! that is not claimed to lose always has a move that is not claimed to lose.

use std::collections::BTreeSet;
use std::ops::Range;

use spielbaum_core::{Budget, Cost, Game, Meter, ScoreRange, Value, dispatch};

use super::lookup::Lookup;
use super::slots::{Loaded, Place, Slots, image, map_count, stands_for};
use super::store::missing;
use super::{Entry, Table, in_shards};
use crate::Error;

const SHARD: u64 = 1 << 12;

/// What [`Table::check`] has proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct TableReport {
    value: Option<Value>,
    positions: u64,
    tiers: usize,
    cost: Cost,
}

impl TableReport {
    /// The value of the start. With it the game is strongly solved. It is `None` for a table that
    /// was built only for some later positions.
    pub fn value(&self) -> Option<Value> {
        self.value
    }

    /// The entries that were checked, in all tiers. Images that share a slot count once.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The tiers that were checked.
    pub fn tiers(&self) -> usize {
        self.tiers
    }

    /// What checking cost.
    pub fn cost(&self) -> Cost {
        self.cost
    }
}

impl<G: Game> Table<'_, G> {
    /// Checks every entry against the rules, without trusting the game's index, symmetry or pace.
    ///
    /// It plays every move of every position that the table covers, so with a symmetry of `n` maps
    /// `n` times for each entry. It holds one tier and its next tiers in memory, and uses threads.
    ///
    /// # Errors
    /// [`Flaw::Table`](crate::Flaw::Table) names a position whose entry is wrong or missing, or at which an ability
    /// is false. Otherwise a file is damaged, or the budget ran out.
    pub fn check(&self, budget: &Budget) -> Result<TableReport, Error> {
        let meter = budget.start();
        let slots = Slots::new(self, &meter)?;
        let mut tiers = BTreeSet::new();
        if self.layout.whole || !self.layout.indexed {
            tiers.extend(slots.roots());
        }
        // A tier without any entry claims nothing.
        let claims = self.tiers.values().filter(|packed| packed.palette.len() > 1);
        tiers.extend(claims.map(|packed| packed.tier));
        if self.layout.indexed {
            let mut needed = tiers.iter().flat_map(|&tier| slots.next_tiers(tier));
            let lacks = |tier: &u64| !self.has_tier(*tier);
            if let Some(tier) = tiers.iter().copied().find(lacks).or_else(|| needed.find(lacks)) {
                return Err(missing(&slots.name(tier)));
            }
        }

        let total = tiers.iter().fold(0, |total, &tier| slots.size(tier).saturating_add(total));
        meter.phase("checking the table", Some(total));
        let mut checker = Checker { slots: &slots, game: self.game, hand: Vec::new() };
        let mut all = Findings::default();
        for &tier in &tiers {
            for findings in checker.check_tier(tier, &meter)? {
                all.positions += findings.positions;
                all.shared = all.shared.or(findings.shared);
                all.apart = all.apart.or(findings.apart);
            }
        }
        if let (Some(shared), Some(apart)) = (all.shared, all.apart) {
            return Err(Error::wrong_table(format!(
                "{shared:?} shares its slot with an image, but {apart:?} does not"
            )));
        }

        let start = self.game.start();
        let is_covered = !self.layout.indexed
            && slots
                .locate(&start)
                .and_then(|place| slots.owner(place))
                .is_some_and(|owner| stands_for(self.game, &owner, &start));
        let entry = self.probe(&start)?.filter(|_| self.layout.indexed || is_covered);
        if entry.is_none() && (self.layout.whole || all.positions == 0) {
            return Err(missing("the start"));
        }
        let mover = self.game.mover(&start);
        let value = entry.map(|entry| Value::new(mover, ScoreRange::exact(entry.score())));
        Ok(TableReport { value, positions: all.positions, tiers: tiers.len(), cost: meter.cost() })
    }
}

struct Checker<'t, G: Game> {
    slots: &'t Slots<'t, G>,
    game: &'t G,
    /// The tier that is being checked, and its next tiers.
    hand: Vec<(u64, Loaded<'t>)>,
}

/// What one thread has seen, and its room to work.
struct Findings<P> {
    positions: u64,
    /// A position that shares its slot with an image, and one that does not. The argument for
    /// images needs that only one of these exists.
    shared: Option<P>,
    apart: Option<P>,
    successors: Vec<Successor>,
    /// The images of the owners of these slots, and the number of the successor for each.
    images: Lookup<P>,
}

impl<P> Default for Findings<P> {
    fn default() -> Self {
        let (positions, shared, apart, successors, images) = Default::default();
        Self { positions, shared, apart, successors, images }
    }
}

/// A slot that moves lead to.
struct Successor {
    place: Place,
    /// Where the images of its owner stand in the list.
    images: Range<usize>,
    /// Bit 0: a move there keeps the turn. Bit 1: a move there passes it.
    turns: u8,
    /// The same for the moves of an image.
    turns_of_image: u8,
}

impl<G: Game> Checker<'_, G> {
    fn check_tier(
        &mut self,
        tier: u64,
        meter: &Meter,
    ) -> Result<Vec<Findings<G::Position>>, Error> {
        let needed = BTreeSet::from_iter(self.slots.next_tiers(tier).into_iter().chain([tier]));
        self.hand.retain(|(tier, _)| needed.contains(tier));
        for tier in needed {
            if self.hand.iter().all(|(held, _)| *held != tier) {
                self.hand.push((tier, self.slots.load(tier, meter)?));
            }
        }
        // Most moves stay in the tier, so it is looked at first.
        let own = self.hand.iter().position(|(held, _)| *held == tier);
        self.hand.swap(0, own.unwrap_or(0));
        in_shards(self.slots.size(tier), SHARD, meter, Findings::default, |findings, slots| {
            meter.tick(slots.end - slots.start)?;
            dispatch::run(
                #[inline(always)]
                || {
                    for slot in slots {
                        self.check_slot((tier, slot), findings).map_err(Error::wrong_table)?;
                    }
                    Ok(())
                },
            )
        })
    }

    #[inline(always)]
    fn stored(&self, (tier, slot): Place) -> Option<Entry> {
        self.hand.iter().find(|(held, _)| *held == tier)?.1.0.get(slot)
    }

    #[inline(always)]
    fn check_slot(&self, place: Place, findings: &mut Findings<G::Position>) -> Result<(), String> {
        let (position, stored) = match (self.slots.owner(place), self.stored(place)) {
            (Some(position), Some(stored)) => (position, stored),
            (None, None) => return Ok(()),
            (Some(position), None) => return Err(format!("{position:?} has no entry")),
            (None, Some(_)) => {
                let (name, slot) = (self.slots.name(place.0), place.1);
                return Err(format!("slot {slot} of {name} has an entry, but no position"));
            }
        };
        if self.slots.locate(&position) != Some(place) {
            return Err(format!("{position:?} is not in the slot where a probe looks for it"));
        }
        findings.positions += 1;
        let entry = self.slots.table.with_pace(&position, stored);
        let ending = self.ending(&position);
        let due = match ending {
            Some(ending) => ending,
            None => self.best_successor(&position, findings)?,
        };
        if entry != due {
            return Err(format!("{position:?} is entered as {entry}, but the rules make it {due}"));
        }

        for map in 1..map_count(self.game, &position) {
            let image = image(self.game, &position, map);
            if image == position {
                continue;
            }
            if self.slots.locate(&image) != Some(place) {
                findings.apart.get_or_insert_with(|| position.clone());
                continue;
            }
            findings.shared.get_or_insert_with(|| position.clone());
            let is_alike = self.ending(&image) == ending
                && self.slots.table.with_pace(&image, stored) == entry
                && (ending.is_some() || self.has_the_same_successors(&image, findings));
            if !is_alike {
                return Err(format!(
                    "the symmetry is false: map {map} takes {position:?} to {image:?}, \
                     which has other moves or another ending"
                ));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn ending(&self, position: &G::Position) -> Option<Entry> {
        Some(Entry::new(self.game.ending(position)?.score(self.game.mover(position)), 0))
    }

    /// What the best move is worth, by the entries of the successors, which it notes.
    #[inline(always)]
    fn best_successor(
        &self,
        position: &G::Position,
        findings: &mut Findings<G::Position>,
    ) -> Result<Entry, String> {
        findings.successors.clear();
        findings.images.clear();
        let (mut best, mut gap) = (None, None);
        self.game.moves(
            position,
            #[inline(always)]
            |mv| {
                let child = self.game.play(position, mv);
                let passes = self.game.mover(&child) != self.game.mover(position);
                match self.note_successor(&child, passes, findings) {
                    Some(entry) => best = best.max(Some(entry.before_move(passes))),
                    None => gap = Some(child),
                }
            },
        );
        match gap {
            Some(child) => Err(format!("no entry stands for {child:?}, a move from {position:?}")),
            None => best.ok_or_else(|| format!("{position:?} has no ending and no move")),
        }
    }

    /// The entry of `child`, provided that it is an image of the owner of its slot.
    #[inline(always)]
    fn note_successor(
        &self,
        child: &G::Position,
        turn_passes: bool,
        Findings { successors, images, .. }: &mut Findings<G::Position>,
    ) -> Option<Entry> {
        let place = self.slots.locate(child)?;
        let stored = self.stored(place)?;
        let number =
            successors.iter().position(|known| known.place == place).unwrap_or(successors.len());
        if number == successors.len() {
            let (owner, first) = (self.slots.owner(place)?, images.positions().len());
            for map in 0..map_count(self.game, &owner) {
                images.push(image(self.game, &owner, map), number);
            }
            let images = first..images.positions().len();
            successors.push(Successor { place, images, turns: 0, turns_of_image: 0 });
        }
        let successor = &mut successors[number];
        successor.turns |= 1 << u8::from(turn_passes);
        let is_covered = images.positions()[successor.images.clone()].contains(child);
        is_covered.then_some(self.slots.table.with_pace(child, stored))
    }

    /// Whether the moves of `image` lead to the noted successors' slots, all of them and no others.
    #[inline(always)]
    fn has_the_same_successors(
        &self,
        image: &G::Position,
        Findings { successors, images, .. }: &mut Findings<G::Position>,
    ) -> bool {
        let (number_of, successors, mut all_known) = (images.search(), &mut successors[..], true);
        self.game.moves(
            image,
            #[inline(always)]
            |mv| {
                let child = self.game.play(image, mv);
                let passes = self.game.mover(&child) != self.game.mover(image);
                match number_of(&child) {
                    Some(number) => successors[number].turns_of_image |= 1 << u8::from(passes),
                    None => all_known = false,
                }
            },
        );
        all_known && successors.iter_mut().all(|s| std::mem::take(&mut s.turns_of_image) == s.turns)
    }
}
