#![doc = include_str!("../README.md")]

mod certificate;
mod error;
mod file;
mod fingerprint;
mod header;
mod on_table;
mod stealing;
pub mod table;
mod theory;
mod verdict;

pub use certificate::{Branch, Certificate, MAX_LEAF_NODES, Strategy, ZoneStrategy};
pub use error::Error;
pub use file::{FileKind, identify};
pub use fingerprint::Fingerprint;
pub use on_table::OnTable;
pub use stealing::check_stealing;
#[doc(inline)]
pub use table::{Census, Check, Counts, Digest, Entry, Journal, Table, TableReport};
pub use theory::check_theory;
pub use verdict::{Assurance, Flaw, Verdict};

/// Each item once, in rising order.
fn sorted_distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}
