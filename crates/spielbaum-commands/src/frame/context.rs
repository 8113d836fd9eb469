//! The global flags, and the running command's way to the outside.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use same_file::Handle;
use serde_json::{Value, json};
use spielbaum::{Budget, Cancel, Cost, Limit, Meter, Reservation};

use super::console::Console;
use super::output::{Output, is_file_of, is_standard};
use super::progress::Bar;
use super::{Failure, number, signals};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Flags {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress and no warnings
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    threads: Option<usize>,
    /// Stop after this long, such as 30s or 2h, and print what is known
    #[arg(long, global = true, value_name = "TIME", value_parser = number::duration)]
    time_limit: Option<Duration>,
    /// Hold at most this much in memory [default: 4GiB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = number::bytes)]
    memory_limit: Option<u64>,
    /// Write at most this much to disk, such as 10GiB
    #[arg(long, global = true, value_name = "SIZE", value_parser = number::bytes)]
    disk_limit: Option<u64>,
}

fn threads(text: &str) -> Result<usize, String> {
    const MOST: usize = 1024;
    Some(number::count(text)?)
        .filter(|threads| (1..=MOST).contains(threads))
        .ok_or_else(|| format!("the number of threads must be from 1 to {MOST}"))
}

impl Flags {
    fn budget(&self) -> Budget {
        let mut budget = Budget::new().with_threads(self.threads.unwrap_or(0));
        if let Some(time) = self.time_limit {
            budget = budget.with_time(time);
        }
        if let Some(bytes) = self.memory_limit {
            budget = budget.with_memory(bytes);
        }
        if let Some(bytes) = self.disk_limit {
            budget = budget.with_disk(bytes);
        }
        budget
    }
}

/// What a running command needs: its budget, and somewhere to print.
pub(crate) struct Context {
    flags: Flags,
    grammar: clap::Command,
    meter: Meter,
    interrupt: OnceLock<Cancel>,
    bar: Arc<Bar>,
    console: Mutex<Console>,
    files: Mutex<Files>,
}

/// The files that a command has touched.
#[derive(Debug, Default)]
struct Files {
    read: Vec<PathBuf>,
    saved: Vec<PathBuf>,
    unsaved: Vec<Failure>,
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("flags", &self.flags).finish_non_exhaustive()
    }
}

impl Context {
    pub(super) fn new(flags: Flags, grammar: clap::Command) -> Self {
        Self {
            meter: flags.budget().start(),
            flags,
            grammar,
            interrupt: OnceLock::new(),
            bar: Arc::default(),
            console: Mutex::new(Console::new()),
            files: Mutex::default(),
        }
    }

    pub(super) fn grammar(&self) -> clap::Command {
        self.grammar.clone()
    }

    /// The limits of the global flags, less what is spent or held, so call it anew for each piece
    /// of work. It shows progress, and from the first call on Ctrl-C, SIGTERM and SIGHUP cancel it.
    pub(crate) fn budget(&self) -> Budget {
        let budget = self.silent_budget();
        if self.flags.quiet || !io::stderr().is_terminal() {
            return budget;
        }
        let (bar, meter) = (Arc::clone(&self.bar), self.meter.clone());
        budget.with_progress(move |progress| bar.show(progress, meter.cost().time))
    }

    /// The same with no progress bar, for work that prints as it goes.
    pub(crate) fn silent_budget(&self) -> Budget {
        let cancel = self.interrupt.get_or_init(|| signals::cancel_on_signals(self.bar.clone()));
        self.meter.remaining().with_cancel(cancel.clone())
    }

    /// Whether a signal has asked the command to stop. From the first call on, signals do that.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.interrupt.get_or_init(|| signals::cancel_on_signals(self.bar.clone())).is_cancelled()
    }

    /// The limits exactly as the flags give them, with no progress and no Ctrl-C.
    pub(crate) fn limits(&self) -> &Budget {
        self.meter.budget()
    }

    /// Takes memory that the command itself holds out of every later [`budget`](Self::budget).
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation, Limit> {
        self.meter.reserve(bytes)
    }

    /// Takes the bytes that a library wrote out of every later [`budget`](Self::budget).
    pub(crate) fn spend(&self, cost: Cost) {
        self.meter.absorb(cost);
    }

    /// Whether `--json` was given.
    pub(crate) fn json(&self) -> bool {
        self.flags.json
    }

    /// Prints `json` on one line under `--json`, and otherwise the text. If the command then ends
    /// with status 3, the object gains the key `limit`.
    pub(crate) fn answer<T: Display>(
        &self,
        json: Value,
        text: impl FnOnce() -> T,
    ) -> Result<(), Failure> {
        if self.json() { self.console(|console| console.object(json)) } else { self.print(text()) }
    }

    /// Prints what is known, like [`answer`](Self::answer), and fails with the limit that cut the
    /// work short, if `stopped` holds one.
    pub(crate) fn answer_so_far<T: Display>(
        &self,
        stopped: Option<impl Into<Failure>>,
        json: Value,
        text: impl FnOnce() -> T,
    ) -> Result<(), Failure> {
        self.answer(json, text)?;
        stopped.map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Prints one answer of many, at once.
    pub(crate) fn answer_line<T: Display>(
        &self,
        json: impl FnOnce() -> Value,
        text: impl FnOnce() -> T,
    ) -> Result<(), Failure> {
        if self.json() { self.console(|console| console.line(&json())) } else { self.print(text()) }
    }

    /// Prints `text` as whole lines, whatever the flags.
    pub(crate) fn print(&self, text: impl Display) -> Result<(), Failure> {
        let mut text = text.to_string();
        if !text.ends_with('\n') {
            text.push('\n');
        }
        self.write(text.as_bytes())
    }

    /// Prints text at once, with no line end added.
    pub(crate) fn write(&self, text: &[u8]) -> Result<(), Failure> {
        let text = String::from_utf8_lossy(text);
        self.console(|console| console.text(text).and_then(|()| console.flush()))
    }

    pub(super) fn console(
        &self,
        print: impl FnOnce(&mut Console) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.bar.clear();
        print(&mut lock(&self.console)).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Usage(format!("cannot write to standard output: {error}")),
        })
    }

    /// Prints a warning on standard error, unless `--quiet` was given.
    pub(crate) fn warn(&self, message: impl Display) {
        if !self.flags.quiet {
            self.complain("warning", message);
        }
    }

    /// Prints a step of the work on standard error, for a log, unless `--quiet` was given.
    pub(crate) fn note(&self, message: impl Display) {
        if !self.flags.quiet {
            self.complain(&format!("{:.1} s", self.meter.cost().time.as_secs_f64()), message);
        }
    }

    /// Notes an input, which is a file or the folder of a table, so that no output replaces it.
    pub(crate) fn reads(&self, path: &Path) {
        lock(&self.files).read.push(path.to_owned());
    }

    /// Takes back [`reads`](Self::reads), for a file that is meant to be read and then replaced.
    pub(crate) fn updates(&self, path: &Path) {
        lock(&self.files).read.retain(|input| input != path);
    }

    /// Notes an output, so that no other replaces it. [`save`](Self::save) does so itself.
    pub(crate) fn wrote(&self, path: &Path) {
        lock(&self.files).saved.push(path.to_owned());
    }

    /// Refuses a path that is an input, or that no file can be made at. Long work calls it first.
    pub(crate) fn may_write(&self, path: &Path) -> Result<(), Failure> {
        // A pipe is opened only once, since its reader stops when it is closed.
        if path.exists() && !path.is_file() && !path.is_dir() {
            return Ok(());
        }
        self.create(path).map(drop)
    }

    fn create(&self, path: &Path) -> Result<Output, Failure> {
        let files = lock(&self.files);
        let is_target = |other: &PathBuf| match (is_standard(path), is_standard(other)) {
            (false, false) => other.is_file() && is_file_of(path, Handle::from_path(other)),
            (false, true) | (true, false) => false,
            (true, true) => true,
        };
        let is_read = |input: &PathBuf| match is_standard(input) {
            true => !is_standard(path) && is_file_of(path, Handle::stdin()),
            false if input.is_dir() => {
                let is_of_table =
                    path.extension().is_some_and(|extension| extension == "spielbaum");
                is_of_table && path.file_name().is_some_and(|name| is_target(&input.join(name)))
            }
            false => is_target(input),
        };
        let cause = if files.read.iter().any(is_read) {
            "it is an input of this command"
        } else if files.saved.iter().any(is_target) {
            "another output of this command goes there"
        } else {
            let output = Output::create(path, &self.meter);
            return output.map_err(|error| Failure::file("write", path, &error));
        };
        Err(Failure::usage(format!("cannot write {}: {cause}", path.display())))
    }

    /// Writes a file in [the one way](super::output). `write` may fail with a [`Failure`] or a
    /// [`Limit`] inside its error. Once a file takes standard output, the answer goes to standard
    /// error, so that the file can be piped.
    pub(crate) fn write_file(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let output = self.create(path)?;
        self.console(|console| match (is_standard(path), self.flags.quiet) {
            (false, _) => console.flush(),
            (true, false) => console.divert(Box::new(io::stderr())),
            (true, true) => console.divert(Box::new(io::sink())),
        })?;
        output.fill(path, write)
    }

    /// Writes a file that goes with the answer. Call it before printing. A failure is reported
    /// when the command ends, so that a mistyped folder does not cost the answer.
    pub(crate) fn save(&self, path: &Path, contents: Result<impl AsRef<[u8]>, Failure>) {
        match contents {
            Ok(contents) => self.save_with(path, |file| file.write_all(contents.as_ref())),
            Err(failure) => lock(&self.files).unsaved.push(failure),
        }
    }

    /// Like [`save`](Self::save), for a file that is too long to hold.
    pub(crate) fn save_with(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) {
        let saved = self.write_file(path, write);
        let mut files = lock(&self.files);
        match saved {
            Ok(()) => files.saved.push(path.to_owned()),
            Err(failure) => files.unsaved.push(failure),
        }
    }

    fn complain(&self, kind: &str, message: impl Display) {
        self.bar.clear();
        // There is nowhere left to report a closed standard error.
        let _ = writeln!(io::stderr(), "{kind}: {message}");
    }

    /// Completes the answer, reports whatever went wrong, and gives the exit status.
    pub(super) fn finish(&self, outcome: Result<(), Failure>) -> u8 {
        let mut failures = std::mem::take(&mut lock(&self.files).unsaved);
        failures.extend(outcome.err());
        failures.retain(Failure::is_worth_telling);
        let closed = self.console(|console| match failures.last().filter(|_| self.json()) {
            Some(Failure::Limit(cause)) => console.close(Some(cause)),
            Some(Failure::Rejected(cause)) if !console.has_json() => {
                console.line(&json!({ "rejected": cause }))
            }
            _ => console.close(None),
        });
        if failures.is_empty() {
            failures.extend(closed.err().filter(Failure::is_worth_telling));
        }
        failures.iter().for_each(|failure| self.complain("error", failure));
        failures.last().map_or(0, Failure::status)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
