//! Rows and columns, aligned for a person or as CSV.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::Failure;

/// A table. Shown as text, columns of numbers align to the right and all others to the left.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these column names.
    pub(crate) fn new(header: impl IntoIterator<Item = impl Display>) -> Self {
        Self { header: cells(header), rows: Vec::new() }
    }

    /// Labels with their values, one a line, all aligned to the left.
    pub(crate) fn facts(facts: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        let rows = facts.into_iter().map(|(label, fact)| vec![label.to_string(), fact.to_string()]);
        Self { header: Vec::new(), rows: rows.collect() }
    }

    /// Adds a row.
    pub(crate) fn row(&mut self, row: impl IntoIterator<Item = impl Display>) -> &mut Self {
        self.rows.push(cells(row));
        self
    }

    /// The table as CSV.
    pub(crate) fn csv(&self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        let mut csv = Csv::new(&mut bytes);
        let written = self.lines().try_for_each(|line| csv.row(line));
        written.and_then(|()| csv.finish()).map_err(Failure::usage)?;
        Ok(bytes)
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        Some(&self.header).filter(|header| !header.is_empty()).into_iter().chain(&self.rows)
    }

    /// The width of a column, and whether it aligns to the right.
    fn layout(&self, column: usize) -> (usize, bool) {
        let cells = self.lines().filter_map(|line| line.get(column));
        let width = cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
        let filled = self.rows.iter().filter_map(|row| row.get(column)).filter(|c| !c.is_empty());
        let (numbers, words): (Vec<_>, Vec<_>) = filled.partition(|cell| {
            cell.trim_start_matches(['-', '+', '<', '>']).starts_with(|c: char| c.is_ascii_digit())
        });
        (width, !self.header.is_empty() && numbers.len() > words.len())
    }
}

/// A CSV file that is written row by row.
pub(crate) struct Csv<'w>(csv::Writer<&'w mut dyn Write>);

impl<'w> Csv<'w> {
    pub(crate) fn new(file: &'w mut dyn Write) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(file))
    }

    /// Text that a spreadsheet would run as a formula gets an apostrophe first.
    pub(crate) fn row(&mut self, row: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
        let inert = cells(row).into_iter().map(|cell| {
            let formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']);
            let number = || cell.split('/').all(|part| part.parse::<f64>().is_ok());
            if formula && !number() { format!("'{cell}") } else { cell }
        });
        self.0.write_record(inert).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            _ => io::ErrorKind::InvalidData.into(),
        })
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn cells(row: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    row.into_iter().map(|cell| cell.to_string()).collect()
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.lines().map(Vec::len).max().unwrap_or(0);
        let layout: Vec<_> = (0..columns).map(|column| self.layout(column)).collect();
        for line in self.lines() {
            let padded = line.iter().zip(&layout).map(|(cell, &(width, right))| {
                // Formatting widths stop at 65,535, which an exact number can pass.
                let padding = " ".repeat(width - cell.chars().count());
                if right { padding + cell } else { format!("{cell}{padding}") }
            });
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_align_right_and_words_left() {
        let mut table = Table::new(["move", "score"]);
        table.row(["a1", "-12"]).row(["corner", "3"]);
        assert_eq!(table.to_string(), "move    score\na1        -12\ncorner      3\n");
    }

    #[test]
    fn csv_keeps_text_as_text() {
        let mut table = Table::new(["name", "lead"]);
        table.row(["=A1,B1", "-1/3"]);
        assert_eq!(table.csv().unwrap(), b"name,lead\n\"'=A1,B1\",-1/3\n");
    }
}
