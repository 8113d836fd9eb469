//! Asking the user for a line.

use std::io::{self, BufRead, IsTerminal, Read};

use super::{Context, Failure};

/// The most bytes that are read as one line.
const LINE: u64 = 4096;

impl Context {
    /// Prints `question` and reads the answer, without the space around it. It is `None` at the end
    /// of the input.
    pub(crate) fn prompt(&self, question: &str) -> Result<Option<String>, Failure> {
        self.write(question.as_bytes())?;
        let mut bytes = Vec::new();
        let read = io::stdin().lock().take(LINE).read_until(b'\n', &mut bytes);
        read.map_err(|error| Failure::usage(format!("cannot read the input: {error}")))?;
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim();
        // A terminal has shown what was typed, and a transcript should read the same.
        if bytes.is_empty() || !io::stdin().is_terminal() {
            self.print(line.replace(char::is_control, " "))?;
        }
        Ok((!bytes.is_empty()).then(|| line.to_owned()))
    }
}
