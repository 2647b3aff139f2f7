//! Zip archives, read an entry at a time.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard},
};

use zip::{ZipArchive, ZipReadOptions, result::ZipError};

use super::{
    bytes::{self, Stream},
    failure::{self, damaged, within},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::{self, Files},
};

const MAX_ENTRIES: usize = 100_000;
const MAX_ENTRY_BYTES: usize = 512 << 20;

pub struct Archive {
    pub version: u64,
    zip: Mutex<ZipArchive<Box<dyn Stream>>>,
    password: Option<String>,
}

impl Archive {
    pub fn open(path: &Path, password: Option<&str>, files: &Files) -> Result<Self> {
        let version = files.depend_on(path);
        let zip = ZipArchive::new(bytes::stream(path)?).map_err(damaged)?;
        within(MAX_ENTRIES, zip.len(), "entries")?;
        Ok(Self { version, zip: Mutex::new(zip), password: password.map(String::from) })
    }

    /// The name and index of each file.
    pub fn entries(&self) -> Vec<(PathBuf, usize)> {
        let zip = self.zip();
        let names = zip.file_names().zip(0..).filter_map(|(name, index)| Some((name.ok()?, index)));
        let files = names.filter(|(name, _)| !name.ends_with(['/', '\\']));
        files.map(|(name, index)| (name.replace('\\', "/").into(), index)).collect()
    }

    pub fn is_locked(&self, index: usize) -> bool {
        self.zip().by_index_data(index).is_ok_and(|entry| entry.encrypted())
    }

    /// Up to `count` bytes of an entry.
    pub fn read(&self, index: usize, count: u64) -> Result<Vec<u8>> {
        let password = self.password.as_deref();
        let options = ZipReadOptions::new().password(password.map(str::as_bytes));
        let mut zip = self.zip();
        let entry = zip.by_index_with_options(index, options).map_err(|error| match error {
            ZipError::InvalidPassword
            | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                failure::locked(password)
            }
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Diagnostic::new(error.to_string()).help("pack it again as a plain zip")
            }
            _ => damaged(error),
        })?;
        let size = entry.size();
        within(MAX_ENTRY_BYTES, size as usize, "bytes")?;
        // The checksum is compared only by a read that finds the end.
        bytes::read_first(entry, count.min(size + 1))
    }

    fn zip(&self) -> MutexGuard<'_, ZipArchive<Box<dyn Stream>>> {
        source::lock(&self.zip)
    }
}
