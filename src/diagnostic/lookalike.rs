//! Characters that a word processor or an input method puts in place of plain ones.

use super::Span;

/// Any longer, and such a character is more likely a part of some text.
const LONGEST_SPAN: usize = 24;

/// A note on the first such character that a span holds or touches.
pub fn note(span: &Span) -> Option<String> {
    let around = span.text.span(span.bytes.start.saturating_sub(1)..span.bytes.end + 1);
    let mut letters = around.words().chars().filter(|_| span.bytes.len() <= LONGEST_SPAN);
    letters.find_map(|letter| {
        let plain = match letter {
            '\u{fffd}' => return Some("save this file as UTF-8".into()),
            '\u{a0}' | '\u{3000}' | '\u{2000}'..='\u{200b}' | '\u{202f}' => ' ',
            '“' | '”' | '„' => '"',
            '‘' | '’' => '\'',
            '–' | '—' | '−' => '-',
            '。' => '.',
            '【' => '[',
            '】' => ']',
            '！'..='～' => char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!'))?,
            _ => return None,
        };
        Some(format!("`{letter}` is U+{:04X}, and only looks like `{plain}`", u32::from(letter)))
    })
}
