//! Where the bytes of a picture are kept until it is drawn.

use std::{
    borrow::Cow,
    fs::File,
    io::{BufReader, Cursor, Read, Seek},
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use percent_encoding::percent_decode_str;

use super::{archive::Archive, failure};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::{self, Files, hash},
};

pub enum Bytes {
    File(PathBuf),
    Entry(Arc<Archive>, usize),
    Memory(Vec<u8>),
}

impl Bytes {
    /// What a link in a file that lies in `folder` leads to: a `data:` URI, or a file.
    pub fn linked(folder: &Path, uri: &str) -> Result<Self> {
        if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|it| it.split_once(',')) {
            let digits = encoded.bytes().filter(|it| !it.is_ascii_whitespace() && *it != b'=');
            let bytes = STANDARD_NO_PAD.decode(digits.collect::<Vec<_>>());
            return bytes.map(Self::Memory).map_err(failure::damaged);
        }
        let path = uri.strip_prefix("file://").unwrap_or(uri);
        if path.contains("://") {
            return Err(Diagnostic::new(format!("it links to {uri}, which is not a file"))
                .help("save a copy next to it, and link to that"));
        }
        Ok(Self::File(source::resolve(folder, &percent_decode_str(path).decode_utf8_lossy())))
    }

    /// A number that changes when the bytes do. `files` comes to depend on them.
    pub fn version(&self, files: &Files) -> u64 {
        match self {
            Self::File(path) => files.depend_on(path),
            Self::Entry(archive, index) => hash((archive.version, index)),
            Self::Memory(bytes) => hash(bytes),
        }
    }

    pub fn all(&self) -> Result<Cow<'_, [u8]>> {
        self.first(u64::MAX)
    }

    /// Up to `count` bytes, and at least one.
    pub fn first(&self, count: u64) -> Result<Cow<'_, [u8]>> {
        let bytes: Cow<[u8]> = match self {
            Self::File(path) if count == u64::MAX => source::read(path)?.into(),
            Self::File(path) => read_first(stream(path)?, count)?.into(),
            Self::Entry(archive, index) => archive.read(*index, count)?.into(),
            Self::Memory(bytes) => bytes[..(bytes.len() as u64).min(count) as usize].into(),
        };
        if bytes.is_empty() { Err(failure::empty()) } else { Ok(bytes) }
    }
}

pub trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// Opens a file without reading it.
pub fn stream(path: &Path) -> Result<Box<dyn Stream>> {
    match path.is_file().then(|| File::open(path)) {
        Some(Ok(file)) => Ok(Box::new(BufReader::new(file))),
        // It is built in, or else `read` knows how to say what is wrong.
        _ => Ok(Box::new(Cursor::new(source::read(path)?))),
    }
}

pub fn read_first(reader: impl Read, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(count).read_to_end(&mut bytes).map_err(failure::damaged)?;
    Ok(bytes)
}
