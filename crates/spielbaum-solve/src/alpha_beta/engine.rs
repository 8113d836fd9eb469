//! Probes with a table that lasts between them, and grows as they fill it.

use std::sync::PoisonError;

use spielbaum_core::{Game, Meter, Precision, Score};

use super::NAME;
use super::knowledge::{Knowledge, Mode};
use super::table::{Entry, Table};
use super::team::{Milestones, Team};
use super::worker::Verdict;
use crate::{Checkpoint, Error};

/// A table of no stated size starts this small, grows by this factor, and stops at this size.
const FIRST_BYTES: u64 = 1 << 16;
const GROWTH: u64 = 8;
const MOST_BYTES: u64 = 1 << 30;
/// It grows after so many nodes for each entry. Most results are cheap and soon of no more use, so
/// a full table loses little, and a larger one is slower to reach.
const NODES_PER_ENTRY: u64 = 4;

pub(super) struct Engine<'g, G: Game> {
    pub(super) game: &'g G,
    pub(super) table_size: Option<u64>,
    table: Option<(Mode, Table<G::Position>)>,
    /// The nodes searched since the table was made or cleared, while it may grow.
    load: u64,
    milestones: Milestones<G::Position>,
    /// Whether the table lacks the milestones, because it is new or they came from a checkpoint.
    unseeded: bool,
}

impl<'g, G: Game> Engine<'g, G> {
    pub(super) fn new(game: &'g G) -> Self {
        let milestones = Milestones::default();
        Self { game, table_size: None, table: None, load: 0, milestones, unseeded: false }
    }

    /// The abilities for a question. A table that was filled for scores serves outcomes too.
    pub(super) fn knowledge(&self, precision: Precision) -> Knowledge<'g, G> {
        let fine = Mode::new(self.game, Precision::Score);
        let kept = self.table.as_ref().is_some_and(|(mode, _)| *mode == fine);
        Knowledge {
            game: self.game,
            mode: if kept { fine } else { Mode::new(self.game, precision) },
        }
    }

    /// Tests whether the mover of an unfinished position gets `target`.
    pub(super) fn probe(
        &mut self,
        knowledge: Knowledge<'g, G>,
        position: &G::Position,
        target: Score,
        meter: &Meter,
    ) -> Result<Verdict<G::Move>, Error> {
        meter.admit(self.game, position)?;
        let mut may_grow = self.table_size.is_none();
        loop {
            let table = match self.table.take() {
                Some((mode, table)) if mode == knowledge.mode => table,
                other => {
                    drop(other);
                    (self.load, self.unseeded) = (0, true);
                    let small = FIRST_BYTES.min(meter.budget().memory().unwrap_or(u64::MAX) / 4);
                    let bytes = self.table_size.unwrap_or(small);
                    Table::new(self.game, position, knowledge.mode.key_bits, bytes, meter)?.0
                }
            };
            let table = &mut self.table.insert((knowledge.mode, table)).1;
            let _held = meter.reserve(table.bytes())?;
            if std::mem::take(&mut self.unseeded) {
                seed(table, knowledge, &mut self.milestones);
            }
            let full_load = NODES_PER_ENTRY * table.capacity();
            if may_grow && self.load >= full_load {
                may_grow = grow(table, knowledge, position, meter);
                continue;
            }
            let patience = if may_grow { full_load - self.load } else { u64::MAX };
            // The cost includes a look at the clock, which shows in a probe of a few nodes.
            let nodes = || if may_grow { meter.cost().nodes } else { 0 };
            let before = nodes();
            let ending = Team::new(knowledge, table, &self.milestones, meter, (position, target))
                .run(patience);
            self.load += nodes() - before;
            if let Some(verdict) = ending? {
                return Ok(verdict);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.milestones = Milestones::default();
        self.load = 0;
        match &mut self.table {
            Some((_, table)) if Some(table.bytes()) == self.table_size => table.clear(),
            table => *table = None,
        }
    }

    pub(super) fn checkpoint(&self) -> Result<Checkpoint, Error> {
        let milestones = self.milestones.lock().unwrap_or_else(PoisonError::into_inner);
        let entries = milestones.iter().map(|(position, &range)| (position, range));
        Checkpoint::of_positions(NAME, self.game, entries)
    }

    pub(super) fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        let entries = checkpoint.positions(NAME, self.game, Some)?;
        if entries.iter().any(|(position, _)| self.game.ending(position).is_some()) {
            return Err(Error::Checkpoint("an entry is a finished game".into()));
        }
        self.milestones.get_mut().unwrap_or_else(PoisonError::into_inner).extend(entries);
        self.unseeded = true;
        Ok(())
    }
}

fn seed<G: Game>(
    table: &Table<G::Position>,
    knowledge: Knowledge<'_, G>,
    milestones: &mut Milestones<G::Position>,
) {
    for (position, &range) in &*milestones.get_mut().unwrap_or_else(PoisonError::into_inner) {
        let (name, position) = knowledge.name(position.clone());
        let entry = Entry { range: knowledge.mode.inward(range), work: Entry::MAX_WORK };
        table.put(knowledge.game, name, &position, entry);
    }
}

/// Moves the entries to a larger table, if one fits in half the budget.
fn grow<G: Game>(
    table: &mut Table<G::Position>,
    knowledge: Knowledge<'_, G>,
    sample: &G::Position,
    meter: &Meter,
) -> bool {
    let most = MOST_BYTES.min(meter.budget().memory().unwrap_or(u64::MAX) / 2);
    let bytes = (table.bytes() * GROWTH).min(1 << most.max(1).ilog2());
    if bytes <= table.bytes() {
        return false;
    }
    let Ok((larger, _held)) =
        Table::new(knowledge.game, sample, knowledge.mode.key_bits, bytes, meter)
    else {
        return false;
    };
    let smaller = std::mem::replace(table, larger);
    table.absorb(knowledge.game, sample, smaller);
    true
}
