//! One scale for the entries of several tiers.

use std::fmt;

use spielbaum_core::ability::{Grade, Grades, Sweep};

use super::entry::Entry;
use super::tier::Entries;
use crate::sorted_distinct;

/// The entries of some tiers as the [`Grade`]s that a [`Sweep`] compares.
pub struct Grading<'t> {
    /// The entry of each grade.
    entries: Vec<Entry>,
    tiers: Vec<(u64, Graded<'t>)>,
}

enum Graded<'t> {
    Bytes(&'t [u8], Box<[Grade; 256]>),
    Wider(Box<dyn Fn(u64) -> Grade + Sync + 't>),
}

impl<'t> Grading<'t> {
    /// The scale for some tiers, each with its number. It is `None` if they have more different
    /// entries than there are grades.
    pub fn new(tiers: &[(u64, Entries<'t>)]) -> Option<Self> {
        let all = tiers.iter().flat_map(|(_, tier)| tier.palette.iter().flatten().copied());
        let entries = sorted_distinct(all);
        if entries.len() > Grades::NONE.into() {
            return None;
        }
        let graded = |&(number, tier): &(u64, Entries<'t>)| {
            let grade = |code| {
                let place = tier.entry(code).and_then(|entry| entries.binary_search(&entry).ok());
                place.map_or(Grades::NONE, |place| place as Grade)
            };
            if tier.width == 1 {
                return (number, Graded::Bytes(tier.bytes, Box::new(std::array::from_fn(grade))));
            }
            let grades = Vec::from_iter((0..tier.palette.len()).map(grade));
            let of_slot = move |slot| grades.get(tier.code(slot)).copied().unwrap_or(Grades::NONE);
            (number, Graded::Wider(Box::new(of_slot)))
        };
        let tiers = tiers.iter().map(graded).collect();
        Some(Self { entries, tiers })
    }

    /// A sweep of the tier with this number, which need not be among those of the scale.
    pub fn sweep(&self, tier: u64) -> Sweep<'_> {
        let tiers = self.tiers.iter().map(|(number, graded)| match graded {
            Graded::Bytes(codes, grades) => (*number, Grades::from_codes(codes, grades)),
            Graded::Wider(of_slot) => (*number, Grades::from_fn(of_slot)),
        });
        Sweep::new(tier, tiers)
    }

    /// The entry that has this grade.
    #[inline(always)]
    pub fn entry(&self, grade: Grade) -> Option<Entry> {
        self.entries.get(usize::from(grade)).copied()
    }
}

impl fmt::Debug for Grading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grading").field("entries", &self.entries).finish_non_exhaustive()
    }
}
