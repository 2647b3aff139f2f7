//! Stand-ins for the fonts that a PDF names but does not hold.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, MutexGuard},
};

use hayro::hayro_interpret::{
    InterpreterSettings,
    font::{FallbackFontQuery, FontData, FontQuery, StandardFont},
    hayro_cmap::CidFamily,
};

use super::survey::{self, Text, Texts};
use crate::{
    content::fonts::{self, Look},
    diagnostic::{Diagnostic, Result},
    source::{self, hash},
};

/// What was given for each of hayro's queries.
#[derive(Default)]
pub struct Substitutes(Mutex<HashMap<u64, Substitute>>);

#[derive(Clone)]
struct Substitute {
    /// Its address tells which text is set in it.
    data: FontData,
    index: u32,
    origin: Origin,
    look: Look,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The very font that was asked for.
    Exact,
    /// One of the standard fonts of letters, which come with hayro.
    Standard,
    /// One of the two standard fonts of symbols.
    Symbols,
    /// An installed font that has the right letters.
    Similar,
}

impl Substitutes {
    pub fn settings(self: &Arc<Self>) -> InterpreterSettings {
        let substitutes = self.clone();
        let font_resolver = Arc::new(move |query: &FontQuery| {
            let mut given = substitutes.given();
            let font = given.entry(hash(query)).or_insert_with(|| Substitute::choose(query));
            Some((font.data.clone(), font.index))
        });
        InterpreterSettings { font_resolver, ..InterpreterSettings::default() }
    }

    pub fn is_unused(&self) -> bool {
        self.given().is_empty()
    }

    /// Substitutes that have every letter of `texts`, if these do not.
    pub fn improved_for(&self, texts: &Texts) -> Result<Option<Self>> {
        let mut given = self.given().clone();
        let mut improved = false;
        let simple = texts.get(&None).filter(|text| !text.dropped.is_empty());
        for font in given.values_mut() {
            let own = texts.get(&Some(survey::address(&font.data)));
            let mut lacking = own.map_or(Ok(BTreeSet::new()), |text| font.lacking(text))?;
            // Which of them dropped these cannot be told, so each is replaced.
            lacking.extend(simple.iter().flat_map(|text| &text.dropped));
            if font.origin != Origin::Symbols && !lacking.is_empty() {
                let letters = own.into_iter().chain(simple).flat_map(|text| &text.letters);
                let better = Substitute::covering(&letters.copied().collect(), font.look);
                *font = better.ok_or_else(|| fonts::missing(rarest(&lacking)))?;
                improved = true;
            }
        }
        Ok(improved.then(|| Self(Mutex::new(given))))
    }

    fn given(&self) -> MutexGuard<'_, HashMap<u64, Substitute>> {
        source::lock(&self.0)
    }
}

impl Substitute {
    fn choose(query: &FontQuery) -> Self {
        match query {
            FontQuery::Standard(font) => Self::standard(*font),
            FontQuery::Fallback(query) => {
                Self::installed(query).unwrap_or_else(|| Self::standard(query.pick_standard_font()))
            }
        }
    }

    fn standard(font: StandardFont) -> Self {
        let (data, index) = font.get_font_data();
        let name = format!("{font:?}");
        let look = Look {
            serif: fonts::is_serif(&name),
            bold: name.contains("Bold"),
            italic: name.contains("Italic") || name.contains("Oblique"),
            ..Look::default()
        };
        let is_symbols = matches!(font, StandardFont::Symbol | StandardFont::ZapfDingBats);
        Self {
            data,
            index,
            origin: if is_symbols { Origin::Symbols } else { Origin::Standard },
            look,
        }
    }

    fn installed(query: &FallbackFontQuery) -> Option<Self> {
        let name = query.post_script_name.as_deref().unwrap_or_default();
        if let Some((data, index)) = fonts::named(name).and_then(fonts::load) {
            return Some(Self { data, index, origin: Origin::Exact, look: Look::default() });
        }
        let (letters, language): (_, &[_]) = match query.character_collection.as_ref()?.family {
            CidFamily::AdobeJapan1 => ("あ漢", &["JP", "Hiragino", "Yu", "Meiryo"]),
            CidFamily::AdobeGB1 => ("汉", &["SC", "SimSun", "YaHei"]),
            CidFamily::AdobeCNS1 => ("漢", &["TC", "MingLiU", "JhengHei"]),
            CidFamily::AdobeKorea1 => ("한", &["KR", "Malgun", "Batang"]),
            _ => return None,
        };
        let serif = query.is_serif || fonts::is_serif(name);
        let look = Look { language, serif, bold: query.is_bold, italic: false };
        Self::covering(&letters.chars().collect(), look)
    }

    fn covering(letters: &BTreeSet<char>, look: Look) -> Option<Self> {
        let (data, index) = fonts::load(fonts::covering(letters, look)?)?;
        Some(Self { data, index, origin: Origin::Similar, look })
    }

    /// Where it lacks a letter, hayro draws whichever glyph has that letter's number.
    fn lacking(&self, text: &Text) -> Result<BTreeSet<char>> {
        match self.origin {
            Origin::Exact | Origin::Symbols => Ok(BTreeSet::new()),
            _ if text.has_bare_glyphs && text.letters.is_empty() => {
                let name = text.font_name.as_deref().unwrap_or("that it uses");
                Err(Diagnostic::new(format!(
                    "it does not hold the font {name}, and no other will do"
                ))
                .help("export the PDF again with its fonts embedded"))
            }
            Origin::Standard => {
                Ok(text.letters.iter().copied().filter(|it| !is_standard(*it)).collect())
            }
            Origin::Similar => Ok(fonts::lacking((*self.data).as_ref(), self.index, &text.letters)),
        }
    }
}

/// A letter that no installed font has, if there is one.
fn rarest(letters: &BTreeSet<char>) -> char {
    let is_nowhere =
        |letter: &&char| fonts::covering(&[**letter].into(), Look::default()).is_none();
    letters.iter().rfind(is_nowhere).or(letters.last()).copied().unwrap_or_default()
}

/// Whether a letter is in the standard fonts' Latin character set.
fn is_standard(letter: char) -> bool {
    letter <= 'ÿ' || "ıŁłŒœŠšŸŽžƒˆˇ˘˙˚˛˜˝–—‘’‚“”„†‡•…‰‹›⁄€™−ﬁﬂ".contains(letter)
}
