//! The entries of one tier, ready for lookup.

use std::collections::BTreeSet;
use std::sync::Arc;

use spielbaum_core::{Limit, Meter};
use spielbaum_store::{Array, in_chunks, in_shards};

use super::entry::Entry;
use crate::sorted_distinct;

/// The bytes that a thread recodes at once.
const CHUNK: usize = 1 << 20;

/// The entries of one tier in memory, as a short *palette* of entries and a *code* for each slot.
///
/// Code 0 marks an unused slot, and the others follow from the worst entry to the best. A code takes
/// one byte if the palette has up to 256 places, two up to 65,536, and otherwise four. Clones share
/// the codes.
#[derive(Clone, Debug)]
pub struct Tier {
    pub(super) palette: Vec<Option<Entry>>,
    pub(super) bytes: Arc<Array<u8>>,
}

/// A view of a [`Tier`] that is small enough for an inner loop to keep in registers.
#[derive(Clone, Copy, Debug)]
pub struct Entries<'t> {
    pub(super) palette: &'t [Option<Entry>],
    pub(super) bytes: &'t [u8],
    pub(super) width: usize,
}

/// The bytes that a code takes if the palette has `length` places.
#[inline(always)]
pub(super) fn width_for(length: usize) -> usize {
    match length {
        ..=0x100 => 1,
        0x101..=0x1_0000 => 2,
        _ => 4,
    }
}

/// The little-endian number in up to four bytes.
#[inline(always)]
pub(super) fn code_in(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |code, &byte| code << 8 | usize::from(byte))
}

impl Tier {
    /// The tier with these entries, in the order of their slots. `None` marks an unused slot. It counts
    /// against the budget while it lives.
    ///
    /// # Errors
    /// There is no room for it.
    pub fn from_entries(
        entries: impl ExactSizeIterator<Item = Option<Entry>> + Clone,
        meter: &Meter,
    ) -> Result<Self, Limit> {
        let mut distinct = BTreeSet::new();
        distinct.extend(entries.clone().chain([None]));
        let palette = Vec::from_iter(distinct);
        let width = width_for(palette.len());
        let mut bytes = Array::zeroed((entries.len() * width) as u64, meter)?;
        for (bytes, entry) in bytes.chunks_exact_mut(width).zip(entries) {
            let code = palette.partition_point(|&other| other < entry);
            bytes.copy_from_slice(&code.to_le_bytes()[..width]);
        }
        Ok(Self { palette, bytes: Arc::new(bytes) })
    }

    /// The tier in which each slot holds `palette[code]`, where `codes` has one byte for each slot,
    /// or two in little-endian order if they are `wide`. A code past the palette is an unused slot.
    ///
    /// The palette may be in any order, and may have repeats and entries that no slot holds. The
    /// result depends only on the entries. It keeps the array, unless the codes get narrower.
    ///
    /// # Errors
    /// The budget ran out.
    ///
    /// # Panics
    /// Unless code 0 is `None`.
    pub fn from_codes(
        mut codes: Array<u8>,
        wide: bool,
        palette: &[Option<Entry>],
        meter: &Meter,
    ) -> Result<Self, Limit> {
        assert_eq!(palette.first(), Some(&None), "code 0 marks an unused slot");
        let unseen = || vec![false; if wide { 1 << 16 } else { 1 << 8 }];
        let seen = in_shards(codes.len() as u64, CHUNK as u64, meter, unseen, |seen, range| {
            let bytes = &codes[range.start as usize..range.end as usize];
            if wide {
                bytes.as_chunks::<2>().0.iter().for_each(|code| seen[code_in(code)] = true);
            } else {
                let seen = &mut seen[..1 << 8];
                bytes.iter().for_each(|&code| seen[usize::from(code)] = true);
            }
            meter.tick(0)
        })?;
        let is_used = |&code: &usize| seen.iter().any(|seen| seen.get(code) == Some(&true));
        let used = (0..palette.len()).filter(is_used).map(|code| palette[code]);
        let sorted = sorted_distinct(used.chain([None]));
        let recoded = |code: usize| {
            palette.get(code).and_then(|entry| sorted.binary_search(entry).ok()).unwrap_or(0)
        };
        if wide {
            let recoded = Vec::from_iter((0..1 << 16).map(|code| recoded(code) as u16));
            codes = recode_wide(codes, &recoded, width_for(sorted.len()), meter)?;
        } else {
            let recoded: [u8; 256] = std::array::from_fn(|code| recoded(code) as u8);
            let recode = |(): &mut (), _, codes: &mut [u8]| {
                codes.iter_mut().for_each(|code| *code = recoded[usize::from(*code)]);
                meter.tick(0)
            };
            in_chunks(&mut codes, CHUNK, meter, || (), recode)?;
        }
        Ok(Self { palette: sorted, bytes: Arc::new(codes) })
    }

    /// The number of slots.
    pub fn slots(&self) -> u64 {
        (self.bytes.len() / width_for(self.palette.len())) as u64
    }

    /// The bytes that it holds in memory.
    pub fn memory(&self) -> u64 {
        (self.bytes.len() + size_of_val(&self.palette[..])) as u64
    }

    /// The CRC-32 of its palette's entries and then its codes, as a file has them before packing.
    /// It depends only on the entries, so two builds of a tier can be compared by it.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for entry in self.palette.iter().flatten() {
            hasher.update(&entry.score().to_le_bytes());
            hasher.update(&entry.plies().unwrap_or(0).to_le_bytes());
        }
        hasher.update(&self.bytes);
        hasher.finalize()
    }

    /// The entry in `slot`, unless the slot is unused or out of range.
    #[inline]
    pub fn get(&self, slot: u64) -> Option<Entry> {
        self.entries().get(slot)
    }

    /// The view for many look-ups.
    #[inline]
    pub fn entries(&self) -> Entries<'_> {
        let width = width_for(self.palette.len());
        Entries { palette: &self.palette, bytes: self.bytes.bytes(), width }
    }
}

/// Replaces each two-byte code by its place in `recoded`, in `width` bytes.
fn recode_wide(
    mut codes: Array<u8>,
    recoded: &[u16],
    width: usize,
    meter: &Meter,
) -> Result<Array<u8>, Limit> {
    if width == 2 {
        let recode = |(): &mut (), _, codes: &mut [[u8; 2]]| {
            codes.iter_mut().for_each(|code| *code = recoded[code_in(code)].to_le_bytes());
            meter.tick(0)
        };
        in_chunks(codes.as_chunks_mut().0, CHUNK, meter, || (), recode)?;
    } else {
        let slots = codes.len() / 2;
        let bytes = &mut codes[..];
        (0..slots).for_each(|slot| bytes[slot] = recoded[code_in(&bytes[2 * slot..][..2])] as u8);
        codes.truncate(slots);
    }
    Ok(codes)
}

impl Entries<'_> {
    /// The code in `slot`, or 0 if that is out of range. The greater code has the better entry.
    #[inline(always)]
    pub fn code(self, slot: u64) -> usize {
        let slot = usize::try_from(slot).unwrap_or(usize::MAX);
        if self.width == 1 {
            self.bytes.get(slot).map_or(0, |&code| code.into())
        } else if self.width == 2 {
            self.bytes.as_chunks().0.get(slot).map_or(0, |&code| u16::from_le_bytes(code).into())
        } else {
            self.bytes.as_chunks().0.get(slot).map_or(0, |&code| u32::from_le_bytes(code) as usize)
        }
    }

    /// The number of slots that are used.
    pub(super) fn used(self) -> u64 {
        if self.width > 1 {
            return self.bytes.chunks(self.width).filter(|code| code_in(code) != 0).count() as u64;
        }
        // Sums of bytes become vector instructions.
        let in_run = |codes: &[u8]| codes.iter().map(|&code| code.min(1)).sum::<u8>();
        self.bytes.chunks(128).map(|codes| u64::from(in_run(codes))).sum()
    }

    /// The entry that `code` stands for.
    #[inline(always)]
    pub fn entry(self, code: usize) -> Option<Entry> {
        *self.palette.get(code)?
    }

    /// The entry in `slot`, unless the slot is unused or out of range.
    #[inline(always)]
    pub fn get(self, slot: u64) -> Option<Entry> {
        self.entry(self.code(slot))
    }
}
