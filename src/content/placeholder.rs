//! The page shown in place of one that cannot be drawn.

use glam::UVec2;

use super::{Image, fonts::BUNDLED_SANS, image::Window, svg};
use crate::diagnostic::Diagnostic;

const TITLE: &str = "This page cannot be shown";

/// Lengths are in ems of the body text. The shorter side of the page is this long.
const SHORT_SIDE: f32 = 30.0;
const COLUMN: f32 = 22.0;
const LINE: f32 = 1.45;
const LETTERS_IN_LINE: usize = 42;
const MAX_LINES: usize = 7;

/// A page that gives the `reason`, laid out for `aspect` (width / height) and stretched to `size`.
pub fn placeholder(reason: &Diagnostic, aspect: f32, size: UVec2) -> Image {
    let aspect = if aspect > 0.0 { aspect.clamp(0.01, 100.0) } else { 1.0 };
    let (width, height) = (SHORT_SIDE * aspect.max(1.0), SHORT_SIDE / aspect.min(1.0));
    let paragraphs = [(Some(&reason.message), "#2e2a26"), (reason.help.as_ref(), "#4a443d")];
    let (mut body, mut y) = (String::new(), 1.0);
    for (paragraph, color) in paragraphs {
        let Some(paragraph) = paragraph else { continue };
        y += 0.7;
        for line in wrapped(paragraph) {
            y += LINE;
            body += &format!(r#"<text y="{y}" fill="{color}">{}</text>"#, escaped(&line));
        }
    }
    let (left, top) = ((width - COLUMN) / 2.0, (height - y) / 2.0);
    let page = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
              <rect x="-1" y="-1" width="200%" height="200%" fill="#f6f3ec"/>
              <g transform="translate({left} {top})" font-family="{BUNDLED_SANS}" font-size="1">
                <text font-size="1.6" fill="#2e2a26">{TITLE}</text>
                <rect y="1" width="3" height="0.12" fill="#b5654a"/>
                {body}
              </g>
            </svg>"##
    );
    svg::draw_text(&page, Window::all(size)).unwrap_or_else(|_| Image::blank(size))
}

/// A text that is too long loses its middle: the file's name and the cause are at the end.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut line, mut length) = (String::new(), 0);
    let breadth = |letter: char| if letter < '\u{2e80}' { 1 } else { 2 };
    for word in text.split_inclusive([' ', '\n', '/', '\\']) {
        let mut needed: usize = word.trim_end().chars().map(breadth).sum();
        for letter in word.chars() {
            if length > 0 && length + needed > LETTERS_IN_LINE && letter != ' ' {
                lines.push(std::mem::take(&mut line));
                length = 0;
            }
            line.push(letter);
            length += breadth(letter);
            needed = 1;
        }
    }
    lines.push(line);
    if lines.len() > MAX_LINES {
        lines.splice(1..lines.len() + 2 - MAX_LINES, ["…".to_owned()]);
    }
    lines
}

fn escaped(text: &str) -> String {
    let is_forbidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
