//! The positions of a file, read some way ahead of the solver.

use std::collections::VecDeque;
use std::path::Path;

use spielbaum::any::{AnyGame, AnyPosition};
use spielbaum::notation::{Entry, Note, ReadError};

use crate::frame::{Context, Failure, input};

/// About how many bytes of positions are held. In an ordinary file a mistake in the last line then
/// does not wait for the others to be solved.
const AHEAD: usize = 4 << 20;
/// Longer texts do not widen the first column.
const WIDEST: usize = 100;

pub(super) type Line = Entry<AnyPosition>;

pub(super) struct Lines<'a> {
    path: &'a Path,
    entries: Box<dyn Iterator<Item = Result<Line, ReadError>> + 'a>,
    ahead: VecDeque<Line>,
    /// The positions that were read so far, and the most characters in the text of one.
    pub(super) count: usize,
    pub(super) width: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn open(game: &'a AnyGame, path: &'a Path, cx: &Context) -> Result<Self, Failure> {
        let entries = Box::new(game.entries(input::stream(cx, path)?));
        let mut lines = Self { path, entries, ahead: VecDeque::new(), count: 0, width: 0 };
        lines.read_ahead(cx)?;
        match lines.count {
            0 => Err(Failure::usage(format!("{} has no positions", path.display()))),
            _ => Ok(lines),
        }
    }

    pub(super) fn next(&mut self, cx: &Context) -> Result<Option<Line>, Failure> {
        if self.ahead.is_empty() {
            self.read_ahead(cx)?;
        }
        Ok(self.ahead.pop_front())
    }

    fn read_ahead(&mut self, cx: &Context) -> Result<(), Failure> {
        let (meter, mut bytes) = (cx.budget().start(), 0);
        while bytes < AHEAD
            && let Some(line) = self.entries.next()
        {
            let line = line.map_err(|error| failure(error, self.path))?;
            meter.tick(0).map_err(|limit| Failure::from(limit).at(self.place(&line)))?;
            bytes += weight(&line);
            self.count += 1;
            self.width = self.width.max(line.text().chars().take(WIDEST).count());
            self.ahead.push_back(line);
        }
        Ok(())
    }

    /// `FILE:LINE`.
    pub(super) fn place(&self, line: &Line) -> String {
        format!("{}:{}", self.path.display(), line.line())
    }
}

/// Roughly the bytes that a line holds. A position takes some bytes for each character of its text.
fn weight(line: &Line) -> usize {
    let note = |note: &Note| 64 + if let Note::Comment(text) = note { text.len() } else { 0 };
    256 + 8 * line.text().len() + line.notes().iter().map(note).sum::<usize>()
}

fn failure(error: ReadError, path: &Path) -> Failure {
    match error {
        ReadError::Io(error) => Failure::file("read", path, &error),
        ReadError::Text { line, fault, .. } => {
            Failure::usage(fault).at(format_args!("{}:{line}", path.display()))
        }
        other => Failure::limit(other).at(path.display()),
    }
}
