//! Errors that point into the user's files.

mod lookalike;
mod report;

use std::{fmt, ops::Range, path::PathBuf, sync::Arc};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// The text of one file, or of one `--set` argument.
#[derive(Debug, PartialEq, Eq)]
pub struct Text {
    pub path: PathBuf,
    pub body: String,
}

impl Text {
    pub fn new(path: impl Into<PathBuf>, body: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), body: body.into() })
    }

    /// The span of these bytes, cut to the text and widened to whole characters.
    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        let start = self.body.floor_char_boundary(bytes.start);
        let end = self.body.ceil_char_boundary(bytes.end).max(start);
        Span { text: self.clone(), bytes: start..end }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub text: Arc<Text>,
    pub bytes: Range<usize>,
}

impl Span {
    pub fn words(&self) -> &str {
        &self.text.body[self.bytes.clone()]
    }

    /// Both count from 1, and columns count characters.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.text.body[..self.bytes.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(f, "{}:{line}:{column}", self.text.path.display())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// A fault in the user's files or machine. It displays as a report with the lines of source.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The first is where the fault is.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Option<String>,
}

/// Something that works, but is unlikely to be what the user meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub Diagnostic);

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Places an error that has no place yet. Its help goes under the span.
    pub fn at(mut self, span: &Span) -> Self {
        if !self.labels.is_empty() {
            return self;
        }
        let help = self.help.take().unwrap_or_default();
        self.label(span.clone(), help)
    }

    /// Helps with a misspelt name: the nearest of `known`, or else all of them.
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        match nearest(name, known.iter().copied()) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None if known.is_empty() => self,
            None if known.len() > 24 => self.help(format!("try `{}`, …", known[..24].join("`, `"))),
            None => self.help(format!("try `{}`", known.join("`, `"))),
        }
    }
}

/// The name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|candidate| {
            !candidate.is_empty() && candidate.len().abs_diff(name.len()) <= 4 * allowed
        })
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_names_the_place_and_suggests_a_name() {
        let text = Text::new("card.toml", "# 页面\n\"é\" = { raduis = 0.3 }\n");
        let start = text.body.find("raduis").unwrap();
        let span = text.span(start..start + 6);
        let error = Diagnostic::new("no parameter").suggest("raduis", ["lead", "radius"]).at(&span);
        assert_eq!(span.to_string(), "card.toml:2:9");
        assert!(error.to_string().contains("card.toml:2:9"), "{error}");
        assert!(error.to_string().contains("^^^^^^ did you mean `radius`?"), "{error}");
    }

    #[test]
    fn a_very_long_line_or_message_is_cut_to_what_matters() {
        let text = Text::new("a.json", format!("\n{0}oops{0}", "页".repeat(50_000)));
        let error = Diagnostic::new("é".repeat(9000)).label(text.span(150_001..150_005), "here");
        let shown = error.to_string();
        assert!(shown.len() < 3000 && shown.contains("a.json:2:50001: here"), "{shown}");
        assert!(shown.contains("页oops页"), "{shown}");
    }

    #[test]
    fn a_span_never_splits_a_character_or_leaves_the_text() {
        let text = Text::new("a", "页面");
        assert_eq!(text.span(1..4).bytes, 0..6);
        assert_eq!(text.span(50..60).bytes, 6..6);
    }
}
