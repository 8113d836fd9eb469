//! The files that a model comes from and goes to.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use spielbaum::Meter;
use spielbaum::markov::drn::Drn;
use spielbaum::markov::prism;

use super::failure;
use crate::frame::{Context, Failure, input};

/// The extensions of rewards on states and on transitions, and those that older releases gave them.
const REWARDS: [&str; 4] = ["srew", "trew", "rews", "rewt"];

/// Reads DRN or PRISM's files, which may be gzipped or stand in a tar archive.
pub(super) fn read(cx: &Context, path: &Path) -> Result<Drn, Failure> {
    let mut files = input::texts(cx, path)?;
    let is_archive = files.first().is_none_or(|(name, _)| name != path);
    let located = |failure: Failure| failure.at(path.display());
    match &files[..] {
        [(name, text)] if !prism::is_meant(text) && !has_extension(name, "tra") => {
            return Drn::parse(text, &cx.budget()).map_err(failure).map_err(located);
        }
        [_] if has_extension(path, "tra") && !is_archive => {
            for name in companions(path) {
                let text = input::text(cx, &name)?;
                files.push((name, text));
            }
        }
        [_] => {}
        files if files.iter().any(|(name, _)| has_extension(name, "tra")) => {}
        files => {
            let cause = format!("it holds {} files, and no .tra among them", files.len());
            return Err(located(Failure::usage(cause)));
        }
    }
    let names: Vec<String> =
        files.iter().map(|(name, _)| unzipped(name).display().to_string()).collect();
    let files: Vec<_> =
        names.iter().zip(&files).map(|(name, (_, text))| (&**name, &**text)).collect();
    let model = prism::parse(&files, &cx.budget()).map_err(failure);
    if is_archive { model.map_err(located) } else { model }
}

fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn unzipped(path: &Path) -> PathBuf {
    if is_gzipped(path) { path.with_extension("") } else { path.to_owned() }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    unzipped(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The labels and rewards beside a file of transitions. PRISM numbers the files of several reward
/// structures from 1, as in `die1.srew`.
fn companions(transitions: &Path) -> Vec<PathBuf> {
    let stem = unzipped(transitions).with_extension("");
    let find = |number: &str, extension: &str| {
        let spellings = [extension.to_owned(), format!("{extension}.gz"), extension.to_uppercase()];
        let names = spellings.into_iter().map(|extension| {
            let mut name = stem.clone().into_os_string();
            name.push(format!("{number}.{extension}"));
            PathBuf::from(name)
        });
        names.into_iter().find(|name| name.exists())
    };
    let rewards = |number: &str| -> Vec<PathBuf> {
        REWARDS.iter().filter_map(|extension| find(number, extension)).collect()
    };
    // Beside `die1.tra`, the file `die1.srew` belongs to another model.
    let numbers = (1_u32..).map(|n| n.to_string()).take_while(|n| find(n, "tra").is_none());
    let numbered = numbers.map(|number| rewards(&number)).take_while(|files| !files.is_empty());
    find("", "lab").into_iter().chain(rewards("")).chain(numbered.flatten()).collect()
}

/// Writes DRN, which is gzipped if the name says so.
pub(super) fn export(cx: &Context, path: &Path, model: &Drn) {
    let meter = cx.silent_budget().start();
    cx.save_with(path, |file| {
        let mut file = io::BufWriter::new(Timed { file, meter });
        if is_gzipped(path) {
            let mut zipped = io::BufWriter::new(GzEncoder::new(&mut file, Compression::default()));
            write!(zipped, "{model}")?;
            zipped.into_inner()?.finish()?;
        } else {
            write!(file, "{model}")?;
        }
        file.flush()
    });
}

/// A file that fails once the time is up or the work is cancelled.
struct Timed<'f> {
    file: &'f mut dyn Write,
    meter: Meter,
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter.tick(0).map_err(io::Error::other)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
