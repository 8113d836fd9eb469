//! The one way to write a file.
//!
//! The bytes go to a temporary name and count against the disk limit. Only a complete file is
//! renamed to its own name, so a failure leaves what was there. Devices and pipes cannot be replaced,
//! and are written directly. `-` is standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use spielbaum::Meter;
use tempfile::NamedTempFile;

use super::Failure;

/// Linux gives up at the same number of symbolic links.
const MOST_LINKS: usize = 40;

/// Whether `path` is `-`, which stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether replacing `path` would lose anything.
pub(crate) fn has_contents(path: &Path) -> bool {
    !is_standard(path) && path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
}

/// Whether `path` is an ordinary file, and the same one as `other` under whatever name.
pub(super) fn is_file_of(path: &Path, other: io::Result<Handle>) -> bool {
    // Opening a pipe to compare it would wait for its other end.
    path.is_file() && Handle::from_path(path).is_ok_and(|file| other.is_ok_and(|o| o == file))
}

/// Where the bytes for a path go.
#[derive(Debug)]
enum Sink {
    Stdout(io::Stdout),
    Stderr(io::Stderr),
    Device(File),
    /// A new file, and the name that it will get.
    Replacement(NamedTempFile, PathBuf),
    /// A file elsewhere, and the one to copy it over, whose folder takes no new names.
    Copy(File, File),
}

/// A file that is being written. Dropping it leaves no trace.
#[derive(Debug)]
pub(super) struct Output {
    sink: Sink,
    meter: Meter,
}

impl Output {
    pub(super) fn create(path: &Path, meter: &Meter) -> io::Result<Self> {
        let sink = if is_standard(path) || is_file_of(path, Handle::stdout()) {
            Sink::Stdout(io::stdout())
        } else if is_file_of(path, Handle::stderr()) {
            Sink::Stderr(io::stderr())
        } else {
            // Opening without truncating shows whether the user may change the file.
            match File::options().write(true).open(path) {
                Ok(device) if !device.metadata()?.is_file() => Sink::Device(device),
                Ok(old) => replacement(path, Some(old))?,
                Err(error) if error.kind() == io::ErrorKind::NotFound => replacement(path, None)?,
                Err(error) => return Err(error),
            }
        };
        Ok(Self { sink, meter: meter.clone() })
    }

    /// Lets `write` fill the file, and then gives it its name.
    pub(super) fn fill(
        self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut buffer = BufWriter::new(self);
        let written = write(&mut buffer).and_then(|()| buffer.flush());
        let (output, _) = buffer.into_parts();
        written.and_then(|()| output.commit()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe if is_standard(path) => Failure::ClosedPipe,
            _ => Failure::file("write", path, &error),
        })
    }

    fn commit(self) -> io::Result<()> {
        match self.sink {
            Sink::Stdout(_) | Sink::Stderr(_) | Sink::Device(_) => Ok(()),
            Sink::Replacement(file, name) => {
                file.as_file().sync_all()?;
                file.persist(name).map(drop).map_err(|refusal| refusal.error)
            }
            Sink::Copy(mut new, mut old) => {
                new.rewind()?;
                let length = io::copy(&mut new, &mut old)?;
                old.set_len(length)
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stream) => stream,
            Sink::Stderr(stream) => stream,
            Sink::Device(file) | Sink::Copy(file, _) => file,
            Sink::Replacement(file, _) => file.as_file_mut(),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if matches!(self.sink, Sink::Replacement(..) | Sink::Copy(..)) {
            self.meter.write(bytes.len() as u64).map_err(io::Error::other)?;
        }
        self.writer().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// A temporary file beside the one that `path` leads to, with the permissions of the `old` one.
fn replacement(path: &Path, old: Option<File>) -> io::Result<Sink> {
    let folder = |path: &Path| Path::new(".").join(path.parent().unwrap_or(path));
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        fs::read_link(link).ok().map(|target| folder(link).join(target))
    });
    let name = links.take(MOST_LINKS).last().unwrap_or_default();
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    match (tempfile::Builder::new().suffix(".part").make_in(folder(&name), create), old) {
        (Ok(new), None) => Ok(Sink::Replacement(new, name)),
        (Ok(new), Some(old)) => {
            // Some file systems have no permissions to set.
            let _ = new.as_file().set_permissions(old.metadata()?.permissions());
            Ok(Sink::Replacement(new, name))
        }
        (Err(error), Some(old)) if error.kind() == io::ErrorKind::PermissionDenied => {
            Ok(Sink::Copy(tempfile::tempfile()?, old))
        }
        (Err(error), _) => Err(error),
    }
}
