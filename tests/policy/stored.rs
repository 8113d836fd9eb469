//! Policies in folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::Index;
use spielbaum_core::Budget;
use spielbaum_core::process::Process;
use spielbaum_policy::{Error, Policy, Solver, process_name};
use spielbaum_store::Blocks;
use spielbaum_store::file::{self, Fields, Kind, Reader};
use spielbaum_testkit::seeded;

use crate::assert_agrees;
use crate::tower::towers;

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap())).collect()
}

/// Changes the bounds of one state in a tier of a single block, and makes all checksums right.
fn alter(path: &Path, has_index: bool, state: Index, change: impl Fn([f64; 2]) -> [f64; 2]) {
    let mut reader = Reader::open(path).unwrap();
    let rest = |fields: &mut Fields<'_>| Some(Vec::from_iter(std::iter::from_fn(|| fields.u8())));
    let header = reader.header_of(Kind::PolicyTier, rest).unwrap();
    let front = |fields: &mut Fields<'_>| {
        let mut front = fields.bytes(40)?.to_vec();
        for item in [8, 1].into_iter().take(if has_index { 1 } else { 2 }) {
            let count = fields.u32()?;
            front.extend(count.to_le_bytes().iter().chain(fields.bytes(item * count as usize)?));
        }
        Some(front)
    };
    let (front, blocks) = Blocks::in_file(reader, front).unwrap();
    let slots = Fields::new(&front[8..]).u64().unwrap() as usize;
    let mut block = blocks.unpack(0).unwrap();
    let bounds = |slot| {
        let word =
            |first| u64::from_le_bytes(std::array::from_fn(|n| block[(first + n) * slots + slot]));
        [word(0), word(0) ^ word(8)].map(f64::from_bits)
    };
    let slot = *state.get(&Vec::from_iter((0..slots).filter(|&slot| !bounds(slot)[0].is_nan())));
    let [lower, upper] = change(bounds(slot)).map(f64::to_bits);
    for (plane, byte) in
        [lower, lower ^ upper].map(u64::to_le_bytes).concat().into_iter().enumerate()
    {
        block[plane * slots + slot] = byte;
    }
    let meter = &Budget::new().start();
    let blocks = Blocks::pack(1, meter, &|_, bytes| bytes.extend(&block)).unwrap();
    let write =
        |w: &mut _| file::Writer::header(w, Kind::PolicyTier, &header).and(blocks.write(w, &front));
    file::save(path, meter, write).unwrap();
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_checker_rejects_a_policy_with_one_altered_value(
        tower in towers(),
        (tier, state, way) in (any::<Index>(), any::<Index>(), 0..5_usize),
    ) {
        let (folder, budget) = (tempfile::tempdir()?, &Budget::new());
        let policy = Solver::new(&tower).store(&folder, budget)?;
        assert_agrees(&tower, &policy);
        let path = file::tier_file(folder.path(), *tier.get(&file::tiers_in(folder.path())?));
        alter(&path, tower.has_index, state, |bounds| bounds);
        prop_assert_eq!(Policy::open(&tower, &folder)?.check(budget)?.states, policy.states());
        alter(&path, tower.has_index, state, |[lower, upper]| {
            let step = 1e-9 + (upper - lower);
            [
                [lower + step, upper + step],
                [lower - step, upper - step],
                [lower - 1e-6, upper],
                [lower, f64::INFINITY],
                [f64::NAN; 2],
            ][way]
        });
        let checked = Policy::open(&tower, &folder)?.check(budget);
        prop_assert!(matches!(checked, Err(Error::Flaw(_))), "{checked:?}");
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn work_that_was_stopped_goes_on_to_the_same_files(tower in towers(), kept in 0..3_usize) {
        let (whole, resumed) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let (solver, budget) = (Solver::new(&tower), &Budget::new());
        let bytes = solver.store(&whole, budget)?.cost().disk;
        let stopped = solver.store(&resumed, &budget.clone().with_disk(bytes * (kept as u64 + 1) / 4));
        prop_assert!(matches!(stopped, Err(Error::Limit(_))));
        if process_name(&resumed).is_ok() {
            let is_unfinished = matches!(Policy::open(&tower, &resumed), Err(Error::Unfinished { .. }));
            prop_assert!(is_unfinished);
        }
        // A kill leaves the file that was being written.
        let missing = files(whole.path()).into_keys().find(|name| !resumed.path().join(name).exists());
        fs::write(resumed.path().join(missing.unwrap().with_added_extension("part")), "half")?;
        let (had, cost) = (file::tiers_in(resumed.path())?, solver.store(&resumed, budget)?.cost());
        prop_assert_eq!(cost.disk < bytes, !had.is_empty());
        prop_assert_eq!(files(whole.path()), files(resumed.path()));
        prop_assert_eq!(solver.store(&resumed, budget)?.cost().nodes, 0);
    }

    #[test]
    fn a_probe_reads_one_block_and_the_check_reads_all(mut tower in towers()) {
        tower.has_index = true;
        let folder = tempfile::tempdir()?;
        let value = Solver::new(&tower).store(&folder, &Budget::new())?.value(&tower.start())?;
        let last = file::tier_file(folder.path(), file::tiers_in(folder.path())?[0]);
        let mut bytes = fs::read(&last)?;
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(last, bytes)?;
        let policy = Policy::open(&tower, &folder)?;
        prop_assert_eq!(policy.value(&tower.start())?, value);
        let error = policy.check(&Budget::new()).unwrap_err();
        prop_assert!(error.is_rejection() && error.to_string().contains("checksum"));
    }

    #[test]
    fn a_folder_with_another_policy_is_left_alone(tower in towers()) {
        let (folder, budget) = (tempfile::tempdir()?, &Budget::new());
        Solver::new(&tower).store(&folder, budget)?;
        let before = files(folder.path());
        let mut other = tower.clone();
        other.has_index ^= true;
        let is_other = |result| matches!(result, Err(Error::OtherProcess { .. }));
        prop_assert!(is_other(Solver::new(&other).store(&folder, budget)));
        prop_assert!(is_other(Policy::open(&other, &folder)));
        let error = Solver::new(&tower).with_tolerance(1e-3).store(&folder, budget).unwrap_err();
        prop_assert!(error.to_string().contains("tolerance 1e-9"));
        prop_assert_eq!(files(folder.path()), before);
    }
}
