//! What all commands share: flags, exit statuses, input and output.
//!
//! A command is a clap struct or enum that implements [`Run`]. It takes its budget from the
//! [`Context`], hands its answer back to it in both forms, and fails with a [`Failure`].

#[cfg(any(feature = "solve", feature = "process"))]
pub(crate) mod choice;
mod completions;
mod console;
mod context;
mod curves;
mod export;
mod failure;
mod figure;
mod histogram;
pub(crate) mod input;
mod list;
pub(crate) mod number;
pub(crate) mod output;
pub(crate) mod plot;
mod program;
mod progress;
mod prompt;
mod signals;
mod table;

pub(crate) use completions::Completions;
pub(crate) use context::Context;
pub(crate) use curves::Curves;
pub(crate) use export::{Chart, Export};
pub(crate) use failure::Failure;
#[cfg(any(feature = "solve", feature = "process"))]
pub(crate) use figure::cost_json;
pub(crate) use figure::{Figure, fine_percent, grouped, percent};
pub(crate) use histogram::Histogram;
pub(crate) use list::List;
pub(crate) use program::{Program, Run};
pub(crate) use table::{Csv, Table};
