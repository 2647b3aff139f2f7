//! A diagnostic as text, with the lines of source that it is about.

use std::{fmt, sync::Arc};

use codespan_reporting::{
    diagnostic::{self as report, Severity},
    files::SimpleFiles,
    term,
};

use super::{Diagnostic, Label, Span, Text, Warning, lookalike};

/// In bytes. A file that a program wrote may be all one line, and a message may quote any value.
const LONGEST_LINE: usize = 1000;
const EXCERPT: usize = 40;

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(self, Severity::Error, f)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(&self.0, Severity::Warning, f)
    }
}

fn write(diagnostic: &Diagnostic, severity: Severity, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut files = SimpleFiles::new();
    let mut added: Vec<&Arc<Text>> = Vec::new();
    let mut report = report::Diagnostic::new(severity).with_message(shortened(&diagnostic.message));
    for (index, Label { span, message }) in diagnostic.labels.iter().enumerate() {
        if has_long_line(span) {
            report.notes.push(format!("{span}: {}\n…{}…", shortened(message), excerpt(span)));
            continue;
        }
        let file = added.iter().position(|text| **text == span.text).unwrap_or_else(|| {
            added.push(&span.text);
            files.add(span.text.path.display().to_string(), span.text.body.as_str())
        });
        let label = if index == 0 { report::Label::primary } else { report::Label::secondary };
        report.labels.push(label(file, span.bytes.clone()).with_message(message));
    }
    report.notes.extend(diagnostic.labels.first().and_then(|it| lookalike::note(&it.span)));
    report.notes.extend(diagnostic.help.clone());
    let text = term::emit_into_string(&term::Config::default(), &files, &report);
    f.write_str(text.as_deref().unwrap_or(&diagnostic.message).trim_end())
}

/// Its start and its end.
fn shortened(message: &str) -> String {
    if message.len() <= 2 * LONGEST_LINE {
        return message.into();
    }
    let start = &message[..message.floor_char_boundary(LONGEST_LINE)];
    format!("{start}…{}", &message[message.ceil_char_boundary(message.len() - 2 * EXCERPT)..])
}

fn has_long_line(span: &Span) -> bool {
    let body = &span.text.body;
    let start = body[..span.bytes.start].rfind('\n').unwrap_or(0);
    let end = body[span.bytes.end..].find('\n').map_or(body.len(), |at| span.bytes.end + at);
    body[start..end].lines().any(|line| line.len() > LONGEST_LINE)
}

fn excerpt(span: &Span) -> String {
    let around = span.bytes.start.saturating_sub(EXCERPT)..span.bytes.start + EXCERPT;
    span.text.span(around).words().replace(char::is_control, " ")
}
