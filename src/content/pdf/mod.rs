//! PDF files, through hayro.

mod navigation;
mod painter;
mod scan;
mod substitutes;
mod survey;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use glam::Vec2;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf as Parsed, PdfData};

pub use painter::PdfPainter;

use super::failure::{self, damaged};
use crate::{
    diagnostic::{Diagnostic, Result},
    source,
};
use navigation::Destinations;

/// hayro keeps the instructions, fonts and glyphs of every page it has drawn until the parsed file
/// is dropped. So the file is parsed afresh after this many pages, or bytes of instructions.
const PAGES_KEPT: usize = 64;
const BYTES_KEPT: usize = 16 << 20;
/// Parsing takes longer in a longer file, so a pass through all of its pages does it no more often.
const MAX_PARSINGS: usize = 32;

pub struct Pdf {
    password: Option<String>,
    current: Mutex<Generation>,
    destinations: OnceLock<Destinations>,
}

struct Generation {
    parsed: Arc<Parsed>,
    pages_drawn: usize,
    bytes_kept: usize,
}

impl Generation {
    fn parse(data: PdfData, password: Option<&str>) -> Result<Self> {
        let with = |password| Parsed::new_with_password(data.clone(), password);
        // A list of files has one password, and some of them may need none.
        let parsed = password.and_then(|password| with(password).ok()).map_or_else(|| with(""), Ok);
        let parsed = parsed.map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
                failure::locked(password)
            }
            LoadPdfError::Decryption(cause) => Diagnostic::new(format!("it is locked ({cause})")),
            LoadPdfError::Invalid => damaged("no pages can be found in it"),
        })?;
        Ok(Self { parsed: Arc::new(parsed), pages_drawn: 0, bytes_kept: 0 })
    }
}

impl Pdf {
    pub fn open(bytes: Vec<u8>, password: Option<&str>) -> Result<Self> {
        let first = Generation::parse(bytes.into(), password)?;
        if first.parsed.pages().is_empty() {
            return Err(Diagnostic::new("it has no pages"));
        }
        let password = password.map(String::from);
        Ok(Self { password, current: Mutex::new(first), destinations: OnceLock::new() })
    }

    pub fn page_count(&self) -> usize {
        self.parsed().pages().len()
    }

    pub fn size(&self, page: usize) -> Vec2 {
        self.parsed().pages()[page].render_dimensions().into()
    }

    /// Whether its last object has no end-of-file mark after it. hayro opens it all the same.
    pub fn is_cut_short(&self) -> bool {
        let parsed = self.parsed();
        let mut words = parsed.data().as_ref().windows(5);
        words.rfind(|word| matches!(*word, b"%%EOF" | b"0 obj")) != Some(b"%%EOF")
    }

    fn parsed(&self) -> Arc<Parsed> {
        self.current().parsed.clone()
    }

    /// Counts a page that has been drawn.
    fn count(&self, instruction_bytes: usize) -> Result<()> {
        let mut current = self.current();
        current.pages_drawn += 1;
        current.bytes_kept += instruction_bytes;
        let pages_kept = PAGES_KEPT.max(current.parsed.pages().len() / MAX_PARSINGS);
        if current.pages_drawn >= pages_kept || current.bytes_kept >= BYTES_KEPT {
            (current.pages_drawn, current.bytes_kept) = (0, 0);
            let old = current.parsed.clone();
            // `size` must not wait for the parser.
            drop(current);
            let fresh = Generation::parse(old.data().clone(), self.password.as_deref())?;
            *self.current() = fresh;
        }
        Ok(())
    }

    fn current(&self) -> MutexGuard<'_, Generation> {
        source::lock(&self.current)
    }
}
