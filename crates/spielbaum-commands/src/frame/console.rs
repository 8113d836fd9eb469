//! What a command prints.
//!
//! Under `--json` the last object is completed only when the command ends. That way it has the key
//! `limit` whenever the exit status is 3, whichever part of the work ran out.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde_json::{Value, json};

/// The JSON that has been begun.
#[derive(Debug, Default)]
enum Begun {
    #[default]
    Nothing,
    /// An answer that is not printed yet.
    Object(Value),
    /// An answer that is printed up to some item of its last key's list.
    List { is_empty: bool, names_limit: bool },
    /// Whole lines, of which some may name a limit.
    Lines { names_limit: bool },
}

/// The stream that takes a command's answer.
pub(super) struct Console {
    out: BufWriter<Box<dyn Write + Send>>,
    begun: Begun,
}

impl Console {
    pub(super) fn new() -> Self {
        Self { out: BufWriter::new(Box::new(io::stdout())), begun: Begun::Nothing }
    }

    /// Leaves standard output to a file, and sends the answer elsewhere from now on.
    pub(super) fn divert(&mut self, to: Box<dyn Write + Send>) -> io::Result<()> {
        self.out.flush()?;
        self.out = BufWriter::new(to);
        Ok(())
    }

    /// Adds text to the buffer.
    pub(super) fn text(&mut self, text: impl Display) -> io::Result<()> {
        write!(self.out, "{text}")
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Keeps an answer until [`close`](Self::close).
    pub(super) fn object(&mut self, json: Value) -> io::Result<()> {
        self.complete(None)?;
        self.begun = Begun::Object(json);
        Ok(())
    }

    /// Prints one object of many at once.
    pub(super) fn line(&mut self, json: &Value) -> io::Result<()> {
        let names_limit = self.names_limit() || json.get("limit").is_some();
        self.complete(None)?;
        self.begun = Begun::Lines { names_limit };
        writeln!(self.out, "{json}")?;
        self.out.flush()
    }

    /// Prints the keys of `head`, and opens a list under one more key.
    pub(super) fn list(&mut self, head: &Value, key: &str) -> io::Result<()> {
        self.complete(None)?;
        self.begun = Begun::List { is_empty: true, names_limit: head.get("limit").is_some() };
        self.text('{')?;
        for (key, value) in head.as_object().into_iter().flatten() {
            write!(self.out, "{}:{value},", json!(key))?;
        }
        write!(self.out, "{}:[", json!(key))
    }

    /// Adds to the open list.
    pub(super) fn item(&mut self, item: &Value) -> io::Result<()> {
        let is_first = match &mut self.begun {
            Begun::List { is_empty, .. } => std::mem::take(is_empty),
            _ => false,
        };
        write!(self.out, "{}{item}", if is_first { "" } else { "," })
    }

    /// Closes the open list, as one answer of many.
    pub(super) fn end_list(&mut self) -> io::Result<()> {
        if let Begun::List { names_limit, .. } = self.begun {
            self.complete(None)?;
            self.begun = Begun::Lines { names_limit };
        }
        self.out.flush()
    }

    fn names_limit(&self) -> bool {
        matches!(self.begun, Begun::Lines { names_limit: true })
    }

    /// Whether any JSON has been given.
    pub(super) fn has_json(&self) -> bool {
        !matches!(self.begun, Begun::Nothing)
    }

    /// Ends the output. `limit` is the message for that key.
    pub(super) fn close(&mut self, limit: Option<&str>) -> io::Result<()> {
        self.complete(limit)?;
        self.out.flush()
    }

    fn complete(&mut self, limit: Option<&str>) -> io::Result<()> {
        match (std::mem::take(&mut self.begun), limit) {
            (Begun::Object(mut json), _) => {
                if let (Some(limit), Some(object)) = (limit, json.as_object_mut()) {
                    object.insert("limit".to_owned(), limit.into());
                }
                writeln!(self.out, "{json}")
            }
            (Begun::List { names_limit: false, .. }, Some(limit)) => {
                writeln!(self.out, r#"],"limit":{}}}"#, json!(limit))
            }
            (Begun::List { .. }, _) => writeln!(self.out, "]}}"),
            (Begun::Lines { names_limit: true }, _) | (_, None) => Ok(()),
            (_, Some(limit)) => writeln!(self.out, "{}", json!({ "limit": limit })),
        }
    }
}
