//! What `table --checksums` prints.

use serde_json::{Value as Json, json};
use spielbaum::any::{AnyGame, AnyTable};
use spielbaum::proof::Digest;

use crate::frame::{Context, Failure, Table};

/// The digest of each tier that has entries, under its name.
#[derive(Debug)]
pub(super) struct Digests(Vec<(String, Digest)>);

impl Digests {
    /// Those of all tiers of `table`, or `only` of one.
    pub(super) fn of(
        game: &AnyGame,
        table: &AnyTable,
        only: Option<u64>,
        cx: &Context,
    ) -> Result<Self, Failure> {
        let held = table.tier_sizes().into_iter().map(|(tier, _)| tier);
        let tiers = held.filter(|&tier| only.is_none_or(|only| only == tier));
        let digest = |tier| Ok((game.tier_name(tier), table.digest(tier, &cx.budget())?));
        tiers.map(digest).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn json(&self) -> Json {
        let tier = |(name, digest): &(String, Digest)| {
            let counts = digest.entries();
            json!({
                "name": name,
                "wins": counts.wins(),
                "draws": counts.draws(),
                "losses": counts.losses(),
                "longest": counts.longest(),
                "crc32": format!("{:08x}", digest.checksum()),
            })
        };
        self.0.iter().map(tier).collect()
    }

    pub(super) fn text(&self) -> Table {
        let mut table = Table::new(["tier", "wins", "draws", "losses", "longest", "crc32"]);
        for (name, digest) in &self.0 {
            let counts = digest.entries();
            let numbers = [counts.wins(), counts.draws(), counts.losses(), counts.longest().into()];
            let cells = [name.clone()].into_iter().chain(numbers.map(|number| number.to_string()));
            table.row(cells.chain([format!("{:08x}", digest.checksum())]));
        }
        table
    }
}
