//! The checks of a table, tier by tier. The loops over slots are in [`full`] and [`quick`].

mod full;
mod images;
mod journal;
mod quick;
mod report;

use std::collections::BTreeSet;
use std::ops::Range;

use spielbaum_core::notation::describe;
use spielbaum_core::{Game, Meter, ScoreRange, Value};
use spielbaum_store::{Job, Plan, Resident, TierGraph, in_shards};

use super::entry::Entry;
use super::files::missing;
use super::grading::Grading;
use super::slots::{Numbering, Place, Slots, stands_for};
use super::tier::{Entries, Tier};
use crate::{Assurance, Error};
pub use journal::Journal;
use journal::{Findings, Progress};
pub use report::TableReport;

const SHARD: u64 = 1 << 14;
/// The shards for each thread between two notes in the journal.
const STRETCH: u64 = 64;

/// How a table is to be checked: how strictly, and which tiers.
///
/// | Check | Visits | Trusts | Assurance |
/// |---|---|---|---|
/// | [`full`](Self::full) | every move of every image of every position | the five methods of the rules | proved |
/// | [`quick`](Self::quick) | every move of one image of every position | also the symmetry, the index and the pace, which it tests on a sample | tested |
///
/// Either finds any entry that does not follow from those of its successors, and neither uses a
/// solver. Where an index has [`SlotMoves`](spielbaum_core::ability::SlotMoves) the quick check
/// follows those.
///
/// ```
/// use spielbaum_core::Budget;
/// use spielbaum_games::chess::Chess;
/// use spielbaum_proof::{Assurance, Check, Journal};
/// use spielbaum_solve::Retrograde;
///
/// let (game, budget) = (Chess::endgame("KRK")?, Budget::new());
/// let mut builder = Retrograde::new(&game);
/// builder.build(&budget)?;
/// let report = builder.table().check_with(&Check::quick(), &mut Journal::new(), &budget)?;
/// assert_eq!((report.assurance(), report.tiers()), (Assurance::Tested, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    strength: Assurance,
    only: Option<u64>,
}

/// The loops of the checks, compiled for one type of game.
pub(super) trait CheckSlots: Sync {
    /// The loop for the loaded tier at a strength.
    fn checker_of<'c>(&'c self, strength: Assurance, loaded: &'c Loaded<'c>) -> Checker<'c>;
}

/// Checks some slots of a tier. An error is the flaw.
type Checker<'c> = Box<dyn Fn(Range<u64>, &mut Findings) -> Result<(), String> + Sync + 'c>;

impl<N: Numbering> CheckSlots for N {
    fn checker_of<'c>(&'c self, strength: Assurance, loaded: &'c Loaded<'c>) -> Checker<'c> {
        let moves = self.slot_moves(loaded.tier).filter(|_| strength == Assurance::Tested);
        let shortcut = moves.and_then(|moves| Some((moves, loaded.grading()?)));
        Box::new(move |slots, findings| {
            let mut full = full::Full::new(self, loaded);
            match strength {
                Assurance::Proved => slots.into_iter().try_for_each(|s| full.check(s, findings)),
                Assurance::Tested => quick::check(&mut full, shortcut.as_ref(), slots, findings),
            }
        })
    }
}

/// The tier that is being checked and its next tiers, unpacked.
pub(super) struct Loaded<'l> {
    tier: u64,
    size: u64,
    own: Entries<'l>,
    next: Vec<(u64, Entries<'l>)>,
}

impl<'l> Loaded<'l> {
    fn grading(&self) -> Option<Grading<'l>> {
        Grading::new(&[&[(self.tier, self.own)], &self.next[..]].concat())
    }

    #[inline(always)]
    fn get(&self, (tier, slot): Place) -> Option<Entry> {
        if tier == self.tier {
            return self.own.get(slot);
        }
        self.next.iter().find(|(next, _)| *next == tier)?.1.get(slot)
    }
}

impl Check {
    /// The check that trusts only the rules.
    pub fn full() -> Self {
        Self { strength: Assurance::Proved, only: None }
    }

    /// The check that takes about as long as building.
    pub fn quick() -> Self {
        Self { strength: Assurance::Tested, only: None }
    }

    /// Checks only that the entries of one tier follow from those of its next tiers. The table
    /// needs no others for that.
    #[must_use]
    pub fn with_only_tier(self, tier: u64) -> Self {
        Self { only: Some(tier), ..self }
    }

    /// A job for each tier that the table holds or claims.
    fn plan(&self, slots: Slots<'_>, meter: &Meter) -> Result<Plan, Error> {
        let (files, mut tiers) = (slots.files, BTreeSet::new());
        tiers.extend(self.only);
        if self.only.is_none() {
            if files.layout.whole || !files.layout.indexed {
                tiers.extend(slots.roots());
            }
            tiers.extend(files.claims().map(|packed| packed.tier));
        }
        let lacks =
            |tier: &u64| if files.layout.indexed { !files.has_tier(*tier) } else { *tier > 0 };
        if let Some(tier) = tiers.iter().copied().find(lacks) {
            return Err(missing(&slots.name(tier)));
        }
        let plan = Plan::of_tiers(&slots, tiers);
        if let Some(tier) = plan.jobs().iter().flat_map(Job::needs).copied().find(lacks) {
            return Err(missing(&slots.name(tier)));
        }
        meter.tick(0)?;
        Ok(plan)
    }

    /// The jobs that `journal` has not finished.
    pub(super) fn pending(
        &self,
        slots: Slots<'_>,
        journal: &Journal,
        meter: &Meter,
    ) -> Result<Plan, Error> {
        journal.expect(slots)?;
        let mut plan = self.plan(slots, meter)?;
        plan.retain(|job| journal.progress(slots, job, self.strength).done < job.slots());
        Ok(plan)
    }

    pub(super) fn run(
        &self,
        slots: Slots<'_>,
        loops: &dyn CheckSlots,
        journal: &mut Journal,
        meter: &Meter,
    ) -> Result<TableReport, Error> {
        let pending = self.pending(slots, journal, meter)?;
        let bytes = |tier: &u64| slots.files.tiers.get(tier).map_or(0, |t| t.unpacked_bytes());
        let memory = |job: &Job| {
            job.needs().iter().chain([&job.tier()]).map(bytes).fold(0, u64::saturating_add)
        };
        for job in pending.jobs().iter().filter(|_| slots.list.is_none()) {
            for &tier in job.needs().iter().chain([&job.tier()]) {
                slots.files.tiers[&tier].expect_slots(slots.slots(tier))?;
            }
            drop(meter.reserve(memory(job))?);
        }
        let left = |job: &Job| job.slots() - journal.progress(slots, job, self.strength).done;
        let total = pending.jobs().iter().map(left).fold(0, u64::saturating_add);
        meter.phase("checking the table", Some(total));
        let mut resident = Resident::default();
        let mut jobs = pending.jobs().iter();
        let checked = jobs
            .try_for_each(|job| self.check_tier(slots, loops, job, &mut resident, journal, meter));
        // What has passed is kept, whatever stopped the rest.
        checked.and(journal.save(meter))?;
        self.conclude(slots, journal, meter)
    }

    fn check_tier(
        &self,
        slots: Slots<'_>,
        loops: &dyn CheckSlots,
        job: &Job,
        resident: &mut Resident<Tier>,
        journal: &mut Journal,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (tier, size) = (job.tier(), job.slots());
        resident.hold(&[&[tier], job.needs()].concat(), |tier| slots.load(tier, meter))?;
        let mut next = Vec::from_iter(resident.iter().map(|(tier, held)| (tier, held.entries())));
        let loaded = Loaded { tier, size, own: next.remove(0).1, next };
        let checker = loops.checker_of(self.strength, &loaded);

        let mut progress =
            Progress { strength: self.strength, ..journal.progress(slots, job, self.strength) };
        while progress.done < size {
            let first = progress.done;
            let length = (size - first).min(SHARD * STRETCH * meter.budget().threads() as u64);
            let shard = |findings: &mut Findings, range: Range<u64>| {
                meter.tick(range.end - range.start)?;
                let checked = checker(first + range.start..first + range.end, findings);
                checked.map_err(|flaw| Error::wrong_table(format!("{}: {flaw}", slots.name(tier))))
            };
            for findings in in_shards(length, SHARD, meter, Findings::default, shard)? {
                progress.findings.merge(findings);
            }
            progress.done += length;
            // The quick check passes over the slots that the index knows to be unused.
            let positions = progress.findings.positions;
            if progress.done == size && positions != loaded.own.used() {
                let (name, entries) = (slots.name(tier), loaded.own.used());
                let flaw = format!("{name} has {entries} entries for {positions} positions");
                return Err(Error::wrong_table(flaw));
            }
            journal.note(slots, tier, progress, meter)?;
        }
        Ok(())
    }

    /// What follows once every tier has passed.
    fn conclude(
        &self,
        slots: Slots<'_>,
        journal: &Journal,
        meter: &Meter,
    ) -> Result<TableReport, Error> {
        let (game, layout, plan) = (&slots.game, slots.files.layout, self.plan(slots, meter)?);
        let (mut positions, mut shared, mut apart) = (0_u64, None, None);
        for job in plan.jobs() {
            let findings = journal.progress(slots, job, self.strength).findings;
            let place = |slot: Option<u64>| Some((job.tier(), slot.filter(|&s| s < job.slots())?));
            positions = positions.saturating_add(findings.positions);
            (shared, apart) = (shared.or(place(findings.shared)), apart.or(place(findings.apart)));
        }
        let named = |place: Option<Place>| Some(describe(game, &slots.owner(place?)?));
        if let (Some(shared), Some(apart)) = (named(shared), named(apart)) {
            return Err(Error::wrong_table(format!(
                "{shared} shares its slot with an image, but {apart} does not"
            )));
        }

        let start = game.start();
        let owner = || slots.owner(slots.locate(&start)?);
        let is_covered = self.only.is_none()
            && (layout.indexed || owner().is_some_and(|owner| stands_for(game, &owner, &start)));
        let entry = if is_covered { slots.probe(&start)? } else { None };
        if self.only.is_none() && entry.is_none() && (layout.whole || positions == 0) {
            return Err(missing("the start"));
        }
        let value = entry.map(|e| Value::new(game.mover(&start), ScoreRange::exact(e.score())));
        let (assurance, tiers) = (self.strength, plan.jobs().len());
        Ok(TableReport { value, assurance, positions, tiers, cost: meter.cost() })
    }
}
