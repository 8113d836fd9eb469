//! Lists that are printed while they are made.

use std::fmt::Display;

use serde_json::Value;
use spielbaum::Meter;

use super::console::Console;
use super::{Context, Failure};

/// So many items are printed between two looks at the clock. A list that is no longer comes out
/// whole, even if the work before it has used up the time.
const BATCH: u64 = 4_096;

/// The list at the end of an answer. It is closed when the command ends.
#[derive(Debug)]
pub(crate) struct List<'c> {
    cx: &'c Context,
    meter: Meter,
    items: u64,
}

impl Context {
    /// Begins an answer that ends in a list too long to hold. In JSON the list stands under `key`.
    pub(crate) fn answer_with_list<T: Display>(
        &self,
        json: &Value,
        key: &str,
        text: impl FnOnce() -> T,
    ) -> Result<List<'_>, Failure> {
        if self.json() {
            self.console(|console| console.list(json, key))
        } else {
            self.print(text())
        }?;
        Ok(List::new(self))
    }
}

impl<'c> List<'c> {
    fn new(cx: &'c Context) -> Self {
        // A bar would be drawn into the lines that are being printed.
        Self { cx, meter: cx.silent_budget().start(), items: 0 }
    }

    /// Prints an item, which as text is a line. It fails once the time is up.
    pub(crate) fn item<T: Display>(
        &mut self,
        json: impl FnOnce() -> Value,
        text: impl FnOnce() -> T,
    ) -> Result<(), Failure> {
        if self.items > 0 && self.items.is_multiple_of(BATCH) {
            self.cx.console(Console::flush)?;
            self.meter.tick(0)?;
        }
        self.items += 1;
        if self.cx.json() {
            self.cx.console(|console| console.item(&json()))
        } else {
            self.line(text())
        }
    }

    /// Closes the list now, because more answers follow.
    pub(crate) fn end(self) -> Result<(), Failure> {
        self.cx.console(Console::end_list)
    }

    /// Prints a line that only the text has, such as a heading.
    pub(crate) fn line(&self, text: impl Display) -> Result<(), Failure> {
        match self.cx.json() {
            true => Ok(()),
            false => self.cx.console(|console| console.text(format_args!("{text}\n"))),
        }
    }
}
