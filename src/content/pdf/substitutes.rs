//! Stand-ins for the fonts that a PDF names but does not hold.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use hayro::hayro_interpret::{
    InterpreterSettings,
    font::{FallbackFontQuery, FontData, FontQuery, StandardFont},
    hayro_cmap::CidFamily,
};

use super::survey::Text;
use crate::{
    content::{
        bytes::hash,
        fonts::{self, INSTALLED, Look},
    },
    diagnostic::Result,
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
    /// The very font that was asked for, or one of the two standard fonts of symbols.
    Exact,
    /// One of the standard fonts that come with hayro.
    Standard,
    Installed,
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
    pub fn improved_for(&self, texts: &[Text]) -> Result<Option<Self>> {
        let mut given = self.given().clone();
        let mut improved = false;
        for font in given.values_mut() {
            let set_in_it = texts.iter().filter(|text| Arc::ptr_eq(&text.font, &font.data));
            let letters = set_in_it.flat_map(|text| &text.letters).copied().collect();
            let lacking = font.lacking(&letters);
            let Some(&last) = lacking.last() else { continue };
            *font = Substitute::covering(&letters, font.look).ok_or_else(|| {
                let is_nowhere =
                    |it: &char| fonts::covering(&INSTALLED, &[*it].into(), font.look).is_none();
                fonts::missing(lacking.into_iter().rev().find(is_nowhere).unwrap_or(last))
            })?;
            improved = true;
        }
        Ok(improved.then(|| Self(Mutex::new(given))))
    }

    fn given(&self) -> MutexGuard<'_, HashMap<u64, Substitute>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
            origin: if is_symbols { Origin::Exact } else { Origin::Standard },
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
        let (data, index) = fonts::load(fonts::covering(&INSTALLED, letters, look)?)?;
        Some(Self { data, index, origin: Origin::Installed, look })
    }

    fn lacking(&self, letters: &BTreeSet<char>) -> BTreeSet<char> {
        match self.origin {
            Origin::Exact => BTreeSet::new(),
            Origin::Standard => letters.iter().copied().filter(|it| !is_standard(*it)).collect(),
            Origin::Installed => fonts::lacking((*self.data).as_ref(), self.index, letters),
        }
    }
}

/// Whether a letter is in the standard fonts' Latin character set.
fn is_standard(letter: char) -> bool {
    letter <= 'ÿ' || "ıŁłŒœŠšŸŽžƒˆˇ˘˙˚˛˜˝–—‘’‚“”„†‡•…‰‹›⁄€™−ﬁﬂ".contains(letter)
}
