//! Doc comments such as `/// Radius of the roll. @range(0.1, 2) @default(0.7)`.

use super::token::{Tokens, in_word};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    param::{Kind, Param, Role, Value},
};

const NAMES: [&str; 7] = ["range", "default", "grab", "crowd", "color", "rate", "integral"];

#[derive(Default)]
pub struct Doc {
    pub prose: String,
    annotations: Vec<Annotation>,
}

struct Annotation {
    name: String,
    /// What is between its brackets.
    arguments: Option<String>,
    span: Span,
}

impl Doc {
    /// The doc comment above the tokens `start..end`.
    pub fn read(tokens: &Tokens, start: usize, end: usize) -> Result<Self> {
        let trailing = [end, end + 1].map(|index| tokens.trailing_doc_before(index));
        if let Some(doc) = trailing.into_iter().flatten().next() {
            let error = Diagnostic::new("a `///` comment describes what comes after it");
            return Err(error.label(doc, "move this to its own line, above the parameter"));
        }
        let mut doc = Self::default();
        tokens.docs_before(start).try_for_each(|comment| doc.add(&comment))?;
        let words = doc.prose.split_whitespace().filter(|word| *word != "*");
        Ok(Self { prose: words.collect::<Vec<_>>().join(" "), ..doc })
    }

    fn add(&mut self, comment: &Span) -> Result<()> {
        let text = comment.words();
        let text = if text.starts_with("/*") { &text[..text.len() - 2] } else { text };
        let mut rest = &text[3..];
        while let Some(at) = find_annotation(rest) {
            self.prose.push_str(&rest[..at]);
            let start = comment.bytes.start + text.len() - rest.len() + at;
            let span = |length| comment.text.span(start..start + length);
            let annotation = Annotation::parse(&rest[at..], span)?;
            if self.get(&annotation.name).is_some() {
                return Err(annotation.error("is given twice"));
            }
            rest = &rest[at + annotation.span.bytes.len()..];
            self.annotations.push(annotation);
        }
        self.prose.extend([rest, " "]);
        Ok(())
    }

    fn get(&self, name: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.name == name)
    }

    /// Where `@rate` or `@integral` is written.
    pub fn source_span(&self) -> Option<Span> {
        self.get("rate").or(self.get("integral")).map(|annotation| annotation.span.clone())
    }

    pub fn is_color(&self) -> bool {
        self.get("color").is_some()
    }

    /// The parameter that this comment describes, given the kind of its type.
    pub fn describe(&self, name: &str, kind: Kind) -> Result<Param> {
        let (kind, default) = match kind {
            Kind::Vector(length) if length > 2 && self.is_color() => {
                (Kind::Color(length), Value::vector(vec![0.0; length]))
            }
            Kind::Vector(length) => (kind, Value::vector(vec![0.0; length])),
            Kind::Switch => (kind, Value::Switch(false)),
            Kind::Picture => (kind, Value::Unset),
            _ => (kind, Value::Number(0.0)),
        };
        let mut param = Param { doc: self.prose.clone(), ..Param::new(name, kind, default) };
        self.annotations.iter().try_for_each(|annotation| annotation.apply(&mut param))?;
        if param.role == Role::Grab {
            param.range.get_or_insert((0.0, 1.0));
        }
        Ok(param)
    }
}

/// The name of the first annotation in a comment of any kind.
pub fn first_in(comment: &Span) -> Option<Span> {
    let (text, at) = (comment.words(), find_annotation(comment.words())?);
    let name = text[at + 1..].split(|it| !in_word(it)).next().filter(|it| NAMES.contains(it))?;
    let start = comment.bytes.start + at;
    Some(comment.text.span(start..start + 1 + name.len()))
}

/// An `@` that starts a word, unlike the one in an address or in backticks.
fn find_annotation(text: &str) -> Option<usize> {
    text.match_indices('@').map(|(at, _)| at).find(|at| {
        !text[..*at].ends_with(|it: char| it.is_ascii_alphanumeric() || it == '`')
            && text[at + 1..].starts_with(char::is_alphabetic)
    })
}

impl Annotation {
    /// `text` starts at the `@`, and `span` gives the span of so many of its bytes.
    fn parse(text: &str, span: impl Fn(usize) -> Span) -> Result<Self> {
        let length = text[1..].find(|it| !in_word(it)).map_or(text.len(), |length| length + 1);
        let name = &text[1..length];
        if !NAMES.contains(&name) {
            let error = Diagnostic::new(format!("there is no annotation `@{name}`"));
            let known = NAMES.map(|name| format!("@{name}"));
            return Err(error.suggest(&text[..length], known).at(&span(length)));
        }
        let bare = Self { name: name.into(), arguments: None, span: span(length) };
        let is_flag = matches!(name, "grab" | "color");
        let after = if is_flag { &text[length..] } else { text[length..].trim_start() };
        let Some(inside) = after.strip_prefix('(') else { return Ok(bare) };
        let mut depth = 1;
        let close = inside.find(|it| {
            depth += i32::from(it == '(') - i32::from(it == ')');
            depth == 0
        });
        let close = close.ok_or_else(|| bare.error("has no `)`"))?;
        let span = span(text.len() - inside.len() + close + 1);
        Ok(Self { arguments: Some(inside[..close].trim().into()), span, ..bare })
    }

    fn apply(&self, param: &mut Param) -> Result<()> {
        let is_real = matches!(param.kind, Kind::Float | Kind::Vector(_));
        match (self.name.as_str(), self.arguments.as_deref()) {
            ("color", None) if matches!(param.kind, Kind::Color(_) | Kind::Picture) => {}
            ("color", None) => return Err(self.error("is for a vec3f, a vec4f or a picture")),
            ("grab" | "color", Some(_)) => return Err(self.error("takes nothing in brackets")),
            _ if param.kind == Kind::Picture => {
                return Err(self
                    .error("is not for pictures")
                    .help("name the picture in the scene"));
            }
            ("grab" | "rate" | "integral", _) if param.role != Role::Plain => {
                return Err(self.error("cannot join another of `@grab`, `@rate` and `@integral`"));
            }
            ("grab", None) if is_real => param.role = Role::Grab,
            ("grab", None) => return Err(self.error("is for an f32 or a vector")),
            ("rate" | "integral", _) if param.kind != Kind::Float => {
                return Err(self.error("is for an f32"));
            }
            ("rate", Some(source)) => param.role = Role::Rate(source.into()),
            ("integral", Some(source)) => param.role = Role::Integral(source.into()),
            ("range", _) if param.kind == Kind::Switch => return Err(self.error("is for numbers")),
            ("range", Some(text)) => match numbers(text).as_deref() {
                Some(&[low, high]) if low < high => param.range = Some((low, high)),
                _ => return Err(self.error("takes two numbers, the lower first")),
            },
            ("default", Some(text)) => {
                param.default = param.kind.accept(value(text)).map_err(|it| it.at(&self.span))?;
            }
            ("crowd", Some(text)) => {
                param.in_crowd =
                    Some(param.kind.accept(value(text)).map_err(|it| it.at(&self.span))?);
            }
            _ => return Err(self.error("needs a value in brackets")),
        }
        Ok(())
    }

    fn error(&self, fault: &str) -> Diagnostic {
        Diagnostic::new(format!("`@{}` {fault}", self.name)).at(&self.span)
    }
}

fn value(text: &str) -> Value {
    match (text.parse(), numbers(text)) {
        (Ok(on), _) => Value::Switch(on),
        (_, Some(numbers)) if numbers.len() == 1 => Value::Number(numbers[0]),
        (_, Some(numbers)) => Value::vector(numbers),
        _ => Value::Text(text.trim_matches(['"', '\'']).into()),
    }
}

/// Numbers as TOML or WGSL would have them: `1, 2`, `[1, 2]` or `vec2f(1., 2f)`.
fn numbers(text: &str) -> Option<Vec<f64>> {
    let constructor = text.strip_prefix("vec").and_then(|rest| rest.split_once('('));
    let list = constructor.map_or(text, |(_, list)| list).trim_matches(['[', ']', ')']);
    let number = |text: &str| text.trim().trim_end_matches(['f', 'i', 'u']).parse::<f64>().ok();
    list.split(',').map(|text| number(text).filter(|it| (*it as f32).is_finite())).collect()
}
