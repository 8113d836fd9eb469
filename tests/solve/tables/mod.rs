//! Tables of real games, forged and damaged tables, and builds that run into a limit.

mod damaged;
mod forged;
mod heaps;
mod journals;
mod limits;
mod listing;
mod on_table;
mod slope;
mod values;
mod workers;

use spielbaum_core::{Budget, Game};
use spielbaum_proof::Table;
use spielbaum_solve::Retrograde;

fn build<G: Game>(game: &G) -> Table<'_, G> {
    let mut retrograde = Retrograde::new(game);
    retrograde.build(&Budget::new()).unwrap();
    retrograde.into_table()
}

/// Why the table with these files is rejected.
#[track_caller]
fn rejection<G: Game>(game: &G, files: &[Vec<u8>]) -> String {
    let verified = Table::from_bytes(game, files).and_then(|table| table.check(&Budget::new()));
    let error = verified.unwrap_err();
    assert!(error.is_rejection(), "{error}");
    error.to_string()
}
