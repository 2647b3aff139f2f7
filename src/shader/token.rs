//! WGSL text as tokens: enough to find declarations and names. naga judges the rest.

use std::{ops::Range, sync::Arc};

use crate::diagnostic::{Diagnostic, Result, Span, Text};

const MAX_TOKENS: usize = 200_000;

pub struct Tokens {
    pub text: Arc<Text>,
    /// The bytes of each word, number and symbol. The only symbol of two characters is `::`.
    bytes: Vec<Range<usize>>,
    /// The bytes of each doc comment.
    docs: Vec<Range<usize>>,
    /// And of each other comment.
    remarks: Vec<Range<usize>>,
}

impl Tokens {
    pub fn new(text: Arc<Text>) -> Result<Self> {
        let (mut bytes, mut docs, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        let mut start = 0;
        while let Some(first) = text.body[start..].chars().next() {
            let rest = &text.body[start..];
            let refuse =
                |message: String| Diagnostic::new(message).at(&text.span(start..start + 1));
            let is_comment = rest.starts_with("//") || rest.starts_with("/*");
            let length = if is_comment {
                comment_length(rest).ok_or_else(|| refuse("this comment has no `*/`".into()))?
            } else {
                token_length(rest, first)
            };
            if !(first.is_ascii() || first.is_whitespace() || starts_word(first)) {
                return Err(refuse(format!("WGSL has no `{first}`")));
            }
            if is_comment && is_doc(&rest[..length]) {
                docs.push(start..start + length);
            } else if is_comment {
                remarks.push(start..start + length);
            } else if !first.is_whitespace() {
                bytes.push(start..start + length);
            }
            if bytes.len() > MAX_TOKENS {
                return Err(refuse(format!("this file is over the limit of {MAX_TOKENS} tokens")));
            }
            start += length;
        }
        Ok(Self { text, bytes, docs, remarks })
    }

    pub fn count(&self) -> usize {
        self.bytes.len()
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &str {
        self.bytes.get(index).map_or("", |bytes| &self.text.body[bytes.clone()])
    }

    /// The token before `index`.
    pub fn before(&self, index: usize) -> &str {
        index.checked_sub(1).map_or("", |index| self.at(index))
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.at(index) != "_" && self.at(index).starts_with(starts_word)
    }

    /// Whether there is nothing between this token and the one before.
    pub fn touches_previous(&self, index: usize) -> bool {
        self.gap_before(index).is_empty()
    }

    /// The first of `tokens` that is one of `wanted`.
    pub fn find(&self, mut tokens: Range<usize>, wanted: &[&str]) -> Option<usize> {
        tokens.find(|index| wanted.contains(&self.at(*index)))
    }

    /// The bracket that closes the one at `open`, which may be a `<`.
    pub fn closing(&self, open: usize) -> usize {
        let pair = [self.at(open), closer(self.at(open)).unwrap_or(">")];
        let mut depth = 0;
        let closes = |index: &usize| {
            depth += i32::from(self.at(*index) == pair[0]) - i32::from(self.at(*index) == pair[1]);
            depth == 0
        };
        (open..self.count()).find(closes).unwrap_or(self.count())
    }

    /// These tokens without spaces, such as `vec3<f32>`.
    pub fn joined(&self, tokens: Range<usize>) -> String {
        tokens.map(|index| self.at(index)).collect()
    }

    pub fn span(&self, tokens: Range<usize>) -> Span {
        self.text.span(self.gap_before(tokens.start).end..self.gap_before(tokens.end).start)
    }

    pub fn span_of(&self, index: usize) -> Span {
        self.span(index..index + 1)
    }

    /// An error at one token, with advice.
    pub fn error(&self, index: usize, message: impl Into<String>, advice: &str) -> Diagnostic {
        Diagnostic::new(message).label(self.span_of(index), advice)
    }

    /// The doc comments between this token and the one before.
    pub fn docs_before(&self, index: usize) -> impl Iterator<Item = Span> {
        self.comments_before(&self.docs, index)
    }

    pub fn remarks_before(&self, index: usize) -> impl Iterator<Item = Span> {
        self.comments_before(&self.remarks, index)
    }

    fn comments_before(&self, all: &[Range<usize>], index: usize) -> impl Iterator<Item = Span> {
        let gap = self.gap_before(index);
        let first = all.partition_point(|comment| comment.start < gap.start);
        let comments = all[first..].iter().take_while(move |comment| comment.end <= gap.end);
        comments.map(|comment| self.text.span(comment.clone()))
    }

    /// A doc comment before this token that shares a line with the token before.
    pub fn trailing_doc_before(&self, index: usize) -> Option<Span> {
        let start = self.gap_before(index).start;
        self.docs_before(index).next().filter(|doc| {
            let (before, comment) = self.text.body[start..].split_at(doc.bytes.start - start);
            index > 0 && comment.starts_with("///") && !before.contains(ends_line)
        })
    }

    fn gap_before(&self, index: usize) -> Range<usize> {
        let previous = self.bytes[..index.min(self.count())].last();
        let next = self.bytes.get(index);
        previous.map_or(0, |it| it.end)..next.map_or(self.text.body.len(), |it| it.start)
    }
}

pub fn closer(opener: &str) -> Option<&'static str> {
    match opener {
        "(" => Some(")"),
        "[" => Some("]"),
        "{" => Some("}"),
        _ => None,
    }
}

pub fn is_operator(token: &str) -> bool {
    matches!(token, "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "=")
}

pub fn in_word(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

fn starts_word(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

fn ends_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_doc(comment: &str) -> bool {
    let opens_with = |opening, but| comment.starts_with(opening) && !comment.starts_with(but);
    opens_with("///", "////") || (opens_with("/**", "/***") && comment != "/**/")
}

fn comment_length(rest: &str) -> Option<usize> {
    if rest.starts_with("//") {
        return Some(rest.find(ends_line).unwrap_or(rest.len()));
    }
    let (mut length, mut depth) = (2, 1);
    while depth > 0 {
        (length, depth) = match rest.as_bytes().get(length..length + 2)? {
            b"/*" => (length + 2, depth + 1),
            b"*/" => (length + 2, depth - 1),
            _ => (length + 1, depth),
        };
    }
    Some(length)
}

fn token_length(rest: &str, first: char) -> usize {
    let end = if starts_word(first) {
        rest.find(|character| !in_word(character))
    } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) {
        let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
        let exponent = if is_hex { 'p' } else { 'e' };
        let mut previous = first;
        rest.find(|character: char| {
            let may_be_sign =
                std::mem::replace(&mut previous, character).to_ascii_lowercase() == exponent;
            !(in_word(character) || character == '.' || (may_be_sign && "+-".contains(character)))
        })
    } else {
        Some(if rest.starts_with("::") { 2 } else { first.len_utf8() })
    };
    end.unwrap_or(rest.len())
}
