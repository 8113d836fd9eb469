//! Filling, saving and opening a table.

use std::borrow::Cow;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use spielbaum_core::ability::{Encoding, Index};
use spielbaum_core::{Budget, Cost, Game, Meter, Reservation};

use super::packed::Packed;
use super::{Entry, Layout, Listed, PositionList, Table, Tier, list};
use crate::file::{self, Fields, MANIFEST, Reader, Writer};
use crate::fingerprint::encoding_of;
use crate::{Error, FileKind, Fingerprint};

fn tier_file(folder: &Path, tier: u64) -> PathBuf {
    folder.join(format!("tier-{tier:016x}.spielbaum"))
}

/// The tiers that have a file in `folder`. Other files are none of the table's business.
fn tiers_in(folder: &Path) -> Result<Vec<u64>, Error> {
    let mut tiers = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::io(folder))? {
        let name = entry.map_err(Error::io(folder))?.file_name();
        let digits = name.to_str().and_then(|name| name.get(5..21));
        let tier = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
        tiers.extend(tier.filter(|&tier| tier_file(folder, tier) == folder.join(&name)));
    }
    tiers.sort_unstable();
    Ok(tiers)
}

impl<'g, G: Game> Table<'g, G> {
    /// Opens the table in `folder`. It reads the directory of each tier, and no entries.
    ///
    /// # Errors
    /// A file cannot be read, is truncated, altered or newer, or is for another game.
    pub fn open(game: &'g G, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let manifest = file::manifest_in(folder)?;
        let mut table = Self::from_manifest(game, Reader::open(&manifest)?, &manifest)?;
        let fingerprint = table.fingerprint()?;
        for tier in tiers_in(folder)? {
            let packed = Packed::open(&tier_file(folder, tier), &fingerprint)?;
            if packed.tier != tier {
                return Err(packed.damaged("was renamed: it holds another tier"));
            }
            table.adopt(packed)?;
        }
        table.folder = Some((folder.to_owned(), fingerprint));
        Ok(table)
    }

    /// Opens the table in `folder`, or starts an empty one if there is none. What is inserted goes
    /// to the folder, which is not made before that.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and [`Error::Unsupported`] if the game has no encoding.
    #[doc(hidden)]
    pub fn open_or_new(game: &'g G, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        if folder.is_file() {
            let reason = format!("{} is a file, and a table is a folder", folder.display());
            return Err(Error::Unsupported(reason));
        }
        if folder.join(MANIFEST).exists() || folder.exists() && !tiers_in(folder)?.is_empty() {
            return Self::open(game, folder);
        }
        let table = Self::new(game);
        Ok(Self { folder: Some((folder.to_owned(), table.fingerprint()?)), ..table })
    }

    /// Reads a table from the contents of its files: first `table.spielbaum`, then the tiers in any
    /// order.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(
        game: &'g G,
        files: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Self, Error> {
        let name = |number: usize| PathBuf::from(format!("file {number} of the table"));
        let mut files = files.into_iter();
        let manifest = files.next().ok_or_else(|| Error::damaged(&name(1), "is missing"))?;
        let reader = Reader::new(manifest.as_ref(), name(1));
        let mut table = Self::from_manifest(game, reader, &name(1))?;
        let fingerprint = table.fingerprint()?;
        for (bytes, number) in files.zip(2..) {
            table.adopt(Packed::from_bytes(bytes.as_ref(), &name(number), &fingerprint)?)?;
        }
        Ok(table)
    }

    fn from_manifest(
        game: &'g G,
        mut reader: Reader<impl Read>,
        path: &Path,
    ) -> Result<Self, Error> {
        let fingerprint = reader.header_of(FileKind::Table)?;
        let indexed = fingerprint.index_version().is_some();
        let layout = Fields::parse(&reader.section(3)?, |fields| {
            let (folded, paced, whole) = (fields.flag()?, fields.flag()?, fields.flag()?);
            Some(Layout { indexed, folded, paced, whole })
        });
        let layout = layout.ok_or_else(|| reader.damaged("has a malformed layout"))?;
        reader.end()?;
        let table = Self { layout, ..Self::new(game) };
        fingerprint.expect(&table.fingerprint()?, path)?;
        let lacking = match (game.symmetry(), game.pace()) {
            (None, _) if layout.folded => "symmetry",
            (_, None) if layout.paced => "pace",
            _ => return Ok(table),
        };
        let name = fingerprint.name();
        let difference = format!("{name} with a {lacking}, and this game offers none");
        Err(Error::OtherGame { path: path.to_owned(), difference })
    }

    /// Adds a tier that came from a file.
    fn adopt(&mut self, packed: Packed) -> Result<(), Error> {
        let encoding = encoding_of(self.game)?;
        let belongs = match (self.index(), &packed.witness) {
            (Some(index), Some(witness)) => {
                encoding.decode(witness).is_some_and(|witness| index.tier(&witness) == packed.tier)
            }
            (Some(_), None) => packed.palette.len() == 1,
            (None, _) => packed.tier == 0,
        };
        if !belongs {
            return Err(packed.damaged("holds no tier of this game"));
        }
        match self.tiers.insert(packed.tier, packed) {
            Some(earlier) => Err(earlier.damaged("holds the same tier as another file")),
            None => Ok(()),
        }
    }

    fn fingerprint(&self) -> Result<Fingerprint, Error> {
        if self.layout.indexed {
            Fingerprint::with_index(self.game)
        } else {
            Fingerprint::of(self.game)
        }
    }

    fn write_manifest(
        &self,
        writer: &mut Writer<impl Write>,
        fingerprint: &Fingerprint,
    ) -> Result<(), Error> {
        let Layout { folded, paced, whole, .. } = self.layout;
        writer.header(FileKind::Table, fingerprint)?;
        writer.section(&[folded, paced, whole].map(u8::from))
    }

    fn save_manifest(
        &self,
        folder: &Path,
        fingerprint: &Fingerprint,
        meter: &Meter,
    ) -> Result<(), Error> {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        file::save(&folder.join(MANIFEST), meter, |file| self.write_manifest(file, fingerprint))
    }

    /// Calls `each` with every tier in its stored form.
    fn each_packed(
        &self,
        meter: &Meter,
        mut each: impl FnMut(&Packed) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match &self.list {
            Some((list, tier)) => each(&list::pack(self.game, list, tier, meter)?),
            None => self.tiers.values().try_for_each(each),
        }
    }

    /// The contents of the table's files, for [`from_bytes`](Self::from_bytes).
    ///
    /// # Errors
    /// The game has no encoding, or a tier cannot be read.
    pub fn to_bytes(&self) -> Result<Vec<Vec<u8>>, Error> {
        let fingerprint = self.fingerprint()?;
        let mut files = vec![Vec::new()];
        self.write_manifest(&mut Writer::new(&mut files[0]), &fingerprint)?;
        self.each_packed(&Budget::unlimited().start(), |packed| {
            packed.write(&mut Writer::new(files.push_mut(Vec::new())), &fingerprint)
        })?;
        Ok(files)
    }

    /// Writes the table to `folder`, which may hold an earlier table of the same game.
    ///
    /// # Errors
    /// The game has no encoding, the folder holds another table, a file cannot be written, or the
    /// budget ran out. Each file is then whole, or as it was.
    pub fn save(&self, folder: impl AsRef<Path>, budget: &Budget) -> Result<Cost, Error> {
        let (folder, meter) = (folder.as_ref(), budget.start());
        let _held = meter.reserve(self.memory())?;
        let fingerprint = self.fingerprint()?;
        let earlier = Self::open_or_new(self.game, folder)?;
        let abilities = |layout: Layout| (layout.indexed, layout.folded, layout.paced);
        if !earlier.tiers.is_empty() && abilities(earlier.layout) != abilities(self.layout) {
            let reason = format!("{} holds a table with another layout", folder.display());
            return Err(Error::Unsupported(reason));
        }
        meter.phase("saving the table", None);
        self.save_manifest(folder, &fingerprint, &meter)?;
        self.each_packed(&meter, |packed| {
            meter.tick(0)?;
            let path = tier_file(folder, packed.tier);
            file::save(&path, &meter, |file| packed.write(file, &fingerprint))
        })?;
        Ok(meter.cost())
    }

    /// Claims that the table covers the start and the game's scope, or will when its builder is
    /// done. From then on [`check`](Self::check) rejects it unless it does.
    ///
    /// # Errors
    /// The table's folder cannot be written.
    #[doc(hidden)]
    pub fn claim_whole(&mut self, meter: &Meter) -> Result<(), Error> {
        let claimed = std::mem::replace(&mut self.layout.whole, true);
        match &self.folder {
            Some((folder, fingerprint)) if !claimed => self
                .save_manifest(folder, fingerprint, meter)
                .inspect_err(|_| self.layout.whole = false),
            _ => Ok(()),
        }
    }

    /// Whether it holds this tier of the game's index.
    pub fn has_tier(&self, tier: u64) -> bool {
        self.layout.indexed && self.tiers.contains_key(&tier)
    }

    /// Unpacks a tier of the game's index, and reserves the memory that it takes.
    ///
    /// # Errors
    /// The tier is missing or damaged, or the budget ran out.
    #[doc(hidden)]
    pub fn load_tier(&self, tier: u64, meter: &Meter) -> Result<(Tier, Reservation), Error> {
        let index = self.index().ok_or_else(no_index)?;
        let packed = self.tiers.get(&tier).ok_or_else(|| missing(&index.tier_name(tier)))?;
        packed.expect_slots(index.size(tier))?;
        let held = meter.reserve(packed.slots.saturating_mul(packed.width() as u64))?;
        Ok((packed.unpack(meter)?, held))
    }

    /// Compresses a tier of the game's index and adds it, or replaces it. It returns the bytes by
    /// which [`memory`](Self::memory) grows at most.
    ///
    /// # Errors
    /// The table uses no index, the file cannot be written, or the budget ran out.
    #[doc(hidden)]
    pub fn insert_tier(&mut self, number: u64, tier: &Tier, meter: &Meter) -> Result<u64, Error> {
        self.insert_codes(number, &tier.palette, |slot| tier.code(slot), meter)
    }

    /// Like [`insert_tier`](Self::insert_tier), for a builder with a store of its own: each slot
    /// holds `palette[code(slot)]`. `None`, or a code past the palette, marks an unused slot.
    ///
    /// # Errors
    /// As for `insert_tier`.
    #[doc(hidden)]
    pub fn insert_codes(
        &mut self,
        number: u64,
        palette: &[Option<Entry>],
        code: impl Fn(u64) -> usize + Sync,
        meter: &Meter,
    ) -> Result<u64, Error> {
        let index = self.index().ok_or_else(no_index)?;
        let slots = index.size(number);
        let mut packed = Packed::from_codes((number, slots), palette, &code, meter)?;
        let used = (0..slots).filter(|&slot| matches!(palette.get(code(slot)), Some(Some(_))));
        let witness = used.filter_map(|slot| index.unrank(number, slot)).next();
        if let (Some(encoding), Some(witness)) = (self.game.encoding(), witness) {
            encoding.encode(&witness, packed.witness.insert(Vec::new()));
        }
        self.insert(packed, meter)
    }

    fn insert(&mut self, mut packed: Packed, meter: &Meter) -> Result<u64, Error> {
        if let Some((folder, fingerprint)) = &self.folder {
            if !folder.join(MANIFEST).exists() {
                self.save_manifest(folder, fingerprint, meter)?;
            }
            let path = tier_file(folder, packed.tier);
            file::save(&path, meter, |file| packed.write(file, fingerprint))?;
            packed = Packed::open(&path, fingerprint)?;
        }
        let memory = packed.memory();
        if self.tiers.insert(packed.tier, packed).is_some() {
            self.cache = Mutex::default();
        }
        Ok(memory)
    }

    /// A copy of the positions and entries of a table without an index. Both are empty at first.
    ///
    /// # Errors
    /// The table uses an index, its file is damaged, or the budget ran out.
    #[doc(hidden)]
    pub fn load_list(&self, meter: &Meter) -> Result<(PositionList<G::Position>, Tier), Error> {
        let _copy = meter.reserve(self.memory())?;
        Ok(self.listed(meter)?.into_owned())
    }

    pub(super) fn listed(&self, meter: &Meter) -> Result<Cow<'_, Listed<G>>, Error> {
        Ok(match (&self.list, self.tiers.get(&0)) {
            _ if self.layout.indexed => return Err(no_list()),
            (Some(listed), _) => Cow::Borrowed(listed),
            (None, Some(packed)) => Cow::Owned(list::unpack(self.game, packed, meter)?),
            (None, None) => {
                Cow::Owned((PositionList::default(), Tier::from_entries([].into_iter())))
            }
        })
    }

    /// Replaces the contents of a table without an index. Each position must be in its
    /// [listed form](Self::listed_form).
    ///
    /// # Errors
    /// The table uses an index, the file cannot be written, or the budget ran out.
    #[doc(hidden)]
    pub fn insert_list(
        &mut self,
        list: PositionList<G::Position>,
        entries: Tier,
        meter: &Meter,
    ) -> Result<(), Error> {
        if self.layout.indexed {
            return Err(no_list());
        }
        if self.folder.is_some() {
            self.insert(list::pack(self.game, &list, &entries, meter)?, meter)?;
        }
        self.list = Some((list, entries));
        Ok(())
    }
}

pub(super) fn no_index() -> Error {
    Error::Unsupported("this table lists its positions, and has no tiers".into())
}

fn no_list() -> Error {
    Error::Unsupported("this table uses the game's index, and lists no positions".into())
}

pub(super) fn missing(part: &str) -> Error {
    Error::wrong_table(format!("the table lacks {part}; building it again will finish it"))
}
