//! Any file as rows of cells.

use super::{Error, decode, delimited, excerpt, json, letters};

/// Says whether a column of this name marks a row as the header.
pub(super) type Landmark<'a> = &'a dyn Fn(&str) -> bool;

/// A spreadsheet or a JSON list, as named columns. Empty rows, titles and totals are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Row>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Sheet {
    /// The most rows.
    pub(crate) const MAX_ROWS: usize = 250_000;

    /// The most columns.
    pub(crate) const MAX_COLUMNS: usize = 1_000;

    /// Reads a table in any of the forms that decks come in, such as a list of games. Its header is
    /// the row that has a column called `column`.
    ///
    /// # Errors
    /// If it is no table, has more than 250,000 rows or 1,000 columns, is larger than
    /// [`max_bytes`](super::max_bytes), or has no such column.
    pub fn read(bytes: &[u8], column: &str) -> Result<Self, Error> {
        let sheet = Self::parse(&decode(bytes)?, &|name| letters(name) == letters(column))?;
        sheet.column(column)?;
        Ok(sheet)
    }

    pub(super) fn parse(text: &str, landmark: Landmark) -> Result<Self, Error> {
        // JSON has no comments, and its parser should be the one to say so.
        let mut lines = text.lines().map(str::trim_start);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"));
        if !first.is_some_and(|line| line.starts_with(['[', '{'])) {
            return delimited::sheet(text, landmark);
        }
        json::sheet(text).or_else(|error| match error {
            // A title may begin with a bracket too.
            Error::Json(_) if !text.contains("\":") => {
                delimited::sheet(text, landmark).ok().filter(|s| !s.header.is_empty()).ok_or(error)
            }
            _ => Err(error),
        })
    }

    pub(super) fn push(&mut self, line: usize, cells: Vec<String>) -> Result<(), Error> {
        let rows = self.rows.len() as u64 + 1;
        crate::error::check_count("the number of rows read so far", rows, Self::MAX_ROWS as u64)?;
        self.rows.push(Row { line, cells });
        Ok(())
    }

    /// The names of the columns.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The rows below the header.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The index of the column with this name, or else with this number from 1. Case, spaces and
    /// punctuation do not matter.
    ///
    /// # Errors
    /// [`Error::NoColumn`] if there is none.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        let same = |cell: &String| cell == name.trim();
        let alike = |cell: &String| letters(cell) == letters(name);
        let number = name.trim().parse().ok().filter(|number| (1..=self.width()).contains(number));
        (self.header.iter().position(same))
            .or_else(|| self.header.iter().position(alike))
            .or(number.map(|number: usize| number - 1))
            .ok_or_else(|| Error::NoColumn { name: name.to_owned(), header: self.first_row() })
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).fold(self.header.len(), usize::max)
    }

    /// The header, or else the row most likely to have been meant as one.
    pub(super) fn first_row(&self) -> Vec<String> {
        let width = self.width();
        let full = self.rows.iter().find(|row| row.cells.len() == width);
        full.filter(|_| self.header.is_empty()).map_or(&self.header, |row| &row.cells).clone()
    }

    /// Makes a header of the last row before the first that `is_data`, and drops what is above it.
    pub(super) fn take_header(&mut self, is_data: impl Fn(&Row) -> bool) {
        let first = self.rows.iter().position(is_data).unwrap_or(0);
        self.header = self.rows.drain(..first).next_back().map_or(Vec::new(), |row| row.cells);
    }
}

impl Row {
    /// Its line in the file, or in JSON its place in the list, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// A cell without surrounding spaces. It is empty where the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// A cell as a whole number.
    ///
    /// # Errors
    /// [`Error::Cell`] if it is none.
    pub fn count(&self, column: usize) -> Result<u32, Error> {
        let cell = self.cell(column);
        let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros));
        // Without an exponent, `1.000` is a thousand to some people and one to others.
        let scientific = cell.replace(',', ".").parse().ok().filter(|_| cell.contains(['e', 'E']));
        let scientific = scientific.filter(|&x: &f64| f64::from(x as u32) == x).map(|x| x as u32);
        let problem = if cell.is_empty() {
            "is empty, where a whole number is needed"
        } else {
            "is not a whole number"
        };
        (whole.unwrap_or(cell).parse().ok().or(scientific))
            .ok_or_else(|| self.fault(column, problem))
    }

    pub(super) fn fault(&self, column: usize, problem: &'static str) -> Error {
        Error::Cell { line: self.line, text: excerpt(self.cell(column)), problem }
    }
}
