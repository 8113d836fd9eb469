//! Reading the files that users name, within the limits. `-` is standard input, and a gzipped file
//! is unpacked on the way.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use spielbaum::{Meter, Reservation};

use super::output::is_standard;
use super::{Context, Failure};

const CHUNK: usize = 64 << 10;
/// How long a silent pipe can keep the clock from being read.
const WAIT: Duration = Duration::from_millis(50);
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// A tar archive has `ustar` at this offset.
const TAR_MAGIC: (usize, &[u8]) = (257, b"ustar");

/// The contents of a file, which count against the memory limit until they are dropped.
#[derive(Debug)]
pub(crate) struct Held<T> {
    contents: T,
    memory: Reservation,
}

impl<T: Deref> Deref for Held<T> {
    type Target = T::Target;

    fn deref(&self) -> &T::Target {
        &self.contents
    }
}

/// The bytes of a file of at most `most` bytes.
pub(crate) fn bytes(cx: &Context, path: &Path, most: u64) -> Result<Held<Vec<u8>>, Failure> {
    let read = || {
        if path.metadata().is_ok_and(|about| about.is_file() && about.len() > most) {
            return Err(too_large(most));
        }
        hold(cx, &mut open(cx, path)?, most)
    };
    read().map_err(|error| Failure::file("read", path, &error))
}

/// The text of a file. It is UTF-8, or whatever its byte-order mark says.
pub(crate) fn text(cx: &Context, path: &Path) -> Result<Held<String>, Failure> {
    let text = open(cx, path).and_then(|source| hold_text(cx, source));
    text.map_err(|error| Failure::file("read", path, &error))
}

/// The same text as a stream, for a file of any size.
pub(crate) fn stream(cx: &Context, path: &Path) -> Result<impl BufRead + use<>, Failure> {
    let source = open(cx, path).map_err(|error| Failure::file("read", path, &error))?;
    Ok(BufReader::new(decoded(source)))
}

/// The names and texts of the files in a tar archive, or else of the file itself.
pub(crate) fn texts(cx: &Context, path: &Path) -> Result<Vec<(PathBuf, Held<String>)>, Failure> {
    let read = || {
        let (is_tar, source) = has_magic(open(cx, path)?, TAR_MAGIC)?;
        if !is_tar {
            return Ok(vec![(path.to_owned(), hold_text(cx, source)?)]);
        }
        // The archive's own tables, such as long names, are not held through `hold`.
        let most = cx.limits().memory().map_or(u64::MAX, |limit| limit / 2);
        let mut archive = tar::Archive::new(source.take(most));
        let mut unpack = || {
            let mut texts = Vec::new();
            for entry in archive.entries()? {
                let entry = entry?;
                let name = entry.path()?.into_owned();
                // macOS keeps the attributes of each file in a hidden one.
                let is_hidden = name.file_name().is_none_or(|n| n.as_encoded_bytes()[0] == b'.');
                if entry.header().entry_type().is_file() && !is_hidden {
                    texts.push((name, hold_text(cx, entry)?));
                }
            }
            Ok(texts)
        };
        let texts = unpack();
        // The checksum of a gzipped archive comes after its last file.
        let mut rest = archive.into_inner();
        let drained = io::copy(&mut rest, &mut io::sink());
        if rest.limit() == 0 { Err(too_large(most)) } else { drained.and(texts) }
    };
    read().map_err(|error| Failure::file("read", path, &error))
}

fn open(cx: &Context, path: &Path) -> io::Result<Box<dyn Read>> {
    cx.reads(path);
    let meter = cx.budget().start();
    meter.phase("reading", None);
    let source: Box<dyn Read> = if !is_standard(path) && path.is_file() {
        Box::new(File::open(path)?)
    } else {
        Box::new(Pipe::open(path.to_owned(), meter.clone())?)
    };
    // Both sides of the decoder are timed, since either can run on while the other stands still.
    let timed = |source| Box::new(Timed { source, meter: meter.clone() });
    let (is_gzip, source) = has_magic(timed(source), (0, GZIP_MAGIC))?;
    Ok(if is_gzip { timed(Box::new(MultiGzDecoder::new(source))) } else { Box::new(source) })
}

/// Whether the source has these bytes at this offset, and all of the source again.
fn has_magic<R: Read>(
    mut source: R,
    (offset, magic): (usize, &[u8]),
) -> io::Result<(bool, impl Read + use<R>)> {
    let mut start = Vec::new();
    source.by_ref().take((offset + magic.len()) as u64).read_to_end(&mut start)?;
    Ok((start.get(offset..) == Some(magic), Cursor::new(start).chain(source)))
}

fn decoded(source: impl Read) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(source)
}

fn too_large(most: u64) -> io::Error {
    io::Error::other(Failure::limit(format!("it is over {}", ByteSize(most))))
}

fn hold(cx: &Context, source: &mut dyn Read, most: u64) -> io::Result<Held<Vec<u8>>> {
    let mut memory = cx.reserve(0).map_err(io::Error::other)?;
    let mut contents = Vec::new();
    loop {
        contents.try_reserve(CHUNK)?;
        if source.take(CHUNK as u64).read_to_end(&mut contents)? == 0 {
            contents.shrink_to_fit();
            return Ok(Held { contents, memory });
        }
        if contents.len() as u64 > most {
            return Err(too_large(most));
        }
        memory.resize(contents.len() as u64).map_err(io::Error::other)?;
    }
}

fn hold_text(cx: &Context, source: impl Read) -> io::Result<Held<String>> {
    let Held { contents, memory } = hold(cx, &mut decoded(source), u64::MAX)?;
    match String::from_utf8(contents) {
        Ok(contents) if !contents.contains('\0') => Ok(Held { contents, memory }),
        _ => Err(io::Error::other("it is not a text file; save it as UTF-8")),
    }
}

/// A source that fails once the time is up or the work is cancelled.
struct Timed {
    source: Box<dyn Read>,
    meter: Meter,
}

impl Read for Timed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.meter.tick(length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}

/// A source that may keep its reader waiting for ever. Another thread does the waiting.
struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    meter: Meter,
}

impl Pipe {
    fn open(path: PathBuf, meter: Meter) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(1);
        std::thread::Builder::new().spawn(move || {
            let pump = || {
                let mut source: Box<dyn Read> = match is_standard(&path) {
                    true => Box::new(io::stdin()),
                    false => Box::new(File::open(&path)?),
                };
                let mut buffer = vec![0; CHUNK];
                loop {
                    let length = match source.read(&mut buffer) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                        length => length?,
                    };
                    if length == 0 || sender.send(Ok(buffer[..length].to_vec())).is_err() {
                        return Ok(());
                    }
                }
            };
            pump().or_else(|error| sender.send(Err(error)))
        })?;
        Ok(Self { chunks, chunk: Cursor::default(), meter })
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            match self.chunks.recv_timeout(WAIT) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => self.meter.tick(0).map_err(io::Error::other)?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.chunk.read(buffer)
    }
}
