//! The fonts of this machine, found the first time that some text needs one.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use hayro::hayro_interpret::font::FontData;
use resvg::usvg::fontdb::{Database, FaceInfo, Family, ID, Source, Style};
use skrifa::{FontRef, MetadataProvider};

use crate::diagnostic::Diagnostic;

/// The families of the two fonts that are in the binary.
pub const BUNDLED_SANS: &str = "Ubuntu";
const BUNDLED_MONO: &str = "Hack";

/// The system's fonts and the bundled ones.
pub static INSTALLED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    for font in [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR] {
        fonts.load_font_source(Source::Binary(Arc::new(font)));
    }
    let first_found = |families: &[&'static str], bundled| {
        let is_found = |family: &&str| fonts.faces().any(|face| family_of(face) == *family);
        families.iter().copied().find(is_found).unwrap_or(bundled)
    };
    let serif = first_found(&["Times New Roman", "Liberation Serif", "DejaVu Serif"], BUNDLED_SANS);
    let sans = first_found(&["Arial", "Liberation Sans", "DejaVu Sans"], BUNDLED_SANS);
    let mono = first_found(&["Courier New", "Liberation Mono", "DejaVu Sans Mono"], BUNDLED_MONO);
    fonts.set_serif_family(serif);
    fonts.set_sans_serif_family(sans);
    fonts.set_monospace_family(mono);
    Arc::new(fonts)
});

/// What a substitute should look like.
#[derive(Clone, Copy, Default)]
pub struct Look {
    /// Words in the names of fonts for the right language: Han letters differ between them.
    pub language: &'static [&'static str],
    pub serif: bool,
    pub bold: bool,
    pub italic: bool,
}

pub fn named(postscript_name: &str) -> Option<ID> {
    let name = postscript_name.replace(',', "-");
    INSTALLED.faces().find(|face| face.post_script_name == name).map(|face| face.id)
}

/// The font nearest to `look` of those that have all the `letters`.
pub fn covering(letters: &BTreeSet<char>, look: Look) -> Option<ID> {
    let usual = INSTALLED.family_name(if look.serif { &Family::Serif } else { &Family::SansSerif });
    let mut faces: Vec<&FaceInfo> = INSTALLED.faces().collect();
    faces.sort_by_cached_key(|face| {
        let family = family_of(face);
        (
            !family.split(' ').any(|word| look.language.contains(&word)),
            (face.style != Style::Normal) != look.italic,
            face.weight.0.abs_diff(if look.bold { 700 } else { 400 }) / 200,
            family != usual,
            is_serif(family) != look.serif,
            face.monospaced,
            face.post_script_name.len(),
            &face.post_script_name,
        )
    });
    let has_all = |data: &[u8], index| lacking(data, index, letters).is_empty();
    faces.iter().map(|face| face.id).find(|id| INSTALLED.with_face_data(*id, has_all) == Some(true))
}

/// Those of the `letters` that a TrueType or OpenType font does not have.
pub fn lacking(font: &[u8], index: u32, letters: &BTreeSet<char>) -> BTreeSet<char> {
    let charmap = FontRef::from_index(font, index).map(|font| font.charmap()).unwrap_or_default();
    letters.iter().copied().filter(|letter| charmap.map(*letter).is_none()).collect()
}

pub fn load(id: ID) -> Option<(FontData, u32)> {
    INSTALLED.with_face_data(id, |data, index| (Arc::new(data.to_vec()) as FontData, index))
}

/// An installed font that has this letter, and its index in its file.
pub fn font_with(letter: char) -> Option<(FontData, u32)> {
    load(covering(&BTreeSet::from([letter]), Look::default())?)
}

pub fn is_serif(name: &str) -> bool {
    const WORDS: [&str; 8] = ["Serif", "Times", "Roman", "Min", "Ryumin", "Song", "Sun", "Myeong"];
    WORDS.iter().any(|word| name.contains(word)) && !name.contains("Sans")
}

/// Whether leaving a letter out would lose anything.
pub fn is_visible(letter: char) -> bool {
    let is_formatting = matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}'
    );
    !(letter.is_whitespace() || letter.is_control() || is_formatting)
}

/// Says what to install to draw `letter`.
pub fn missing(letter: char) -> Diagnostic {
    let (font, package) = match letter {
        '\u{1100}'..='\u{11ff}'
        | '\u{2e80}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7ff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{ff00}'..='\u{ffef}'
        | '\u{20000}'..='\u{3ffff}' => ("Noto CJK", "fonts-noto-cjk"),
        '\u{1f000}'..='\u{1faff}' => ("Noto Color Emoji", "fonts-noto-color-emoji"),
        _ => ("Noto", "fonts-noto-core"),
    };
    let code = u32::from(letter);
    Diagnostic::new(format!("no installed font can draw its text (U+{code:04X})"))
        .help(format!("install {font} (on Debian and Ubuntu, {package}), and start again"))
}

fn family_of(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(family, _)| family)
}
