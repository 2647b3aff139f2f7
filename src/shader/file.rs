//! One WGSL file, cut into its imports and declarations.

use std::{collections::HashMap, ops::Range, sync::Arc};

use super::{import::Import, nesting, token::Tokens};
use crate::diagnostic::{Diagnostic, Result, Text};

const KEYWORDS: [&str; 8] =
    ["fn", "struct", "const", "var", "alias", "override", "const_assert", "import"];

pub struct File {
    pub tokens: Tokens,
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration>,
    names: HashMap<String, Meaning>,
}

/// What a name at the top level stands for, by its place in the file's lists.
#[derive(Clone, Copy)]
pub enum Meaning {
    Declared(usize),
    Imported(usize),
}

/// Places in a file's tokens.
#[derive(Clone)]
pub struct Declaration {
    /// From its attributes to its `;` or `}`.
    pub tokens: Range<usize>,
    pub keyword: usize,
    /// The keyword again, for a `const_assert`.
    pub name: usize,
}

/// A member of a struct, or an argument of a function.
pub struct Member {
    /// Its first attribute, or else its name.
    pub start: usize,
    pub name: usize,
    pub ty: Range<usize>,
}

impl File {
    pub fn parse(text: Arc<Text>) -> Result<Self> {
        let tokens = Tokens::new(text)?;
        nesting::check(&tokens)?;
        let mut file =
            Self { tokens, imports: Vec::new(), declarations: Vec::new(), names: HashMap::new() };
        let mut next = 0;
        while next < file.tokens.count() {
            next = if file.tokens.at(next) == ";" { next + 1 } else { file.add(next)? };
        }
        Ok(file)
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.names.get(name).copied()
    }

    pub fn declared_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.iter().map(|declaration| self.tokens.at(declaration.name))
    }

    /// The `name: type` pairs in the brackets that follow a declaration's name.
    pub fn members(&self, declaration: &Declaration) -> Result<Vec<Member>> {
        let tokens = &self.tokens;
        let close = tokens.closing(declaration.name + 1);
        let mut members = Vec::new();
        let mut start = declaration.name + 2;
        while start < close {
            let name = after_attributes(tokens, start);
            if !tokens.is_name(name) || tokens.at(name + 1) != ":" {
                return Err(tokens.error(
                    name,
                    "expected a name and its type",
                    "as in `size: f32`",
                ));
            }
            let mut end = name + 2;
            while end < close && tokens.at(end) != "," {
                match tokens.at(end) {
                    "<" => end = tokens.closing(end).min(close - 1),
                    ";" => return Err(tokens.error(end, "expected `,`, found `;`", "")),
                    ":" => return Err(tokens.error(end - 2, "expected `,` after this", "")),
                    _ => {}
                }
                end += 1;
            }
            members.push(Member { start, name, ty: name + 2..end });
            start = end + 1;
        }
        Ok(members)
    }

    /// Adds the import or declaration at `start`, and returns where it ends.
    fn add(&mut self, start: usize) -> Result<usize> {
        let keyword = after_attributes(&self.tokens, start);
        let end = end_of_declaration(&self.tokens, keyword)?;
        if self.tokens.at(keyword) == "import" {
            for import in Import::parse(&self.tokens, keyword + 1)? {
                self.define(import.name, Meaning::Imported(self.imports.len()))?;
                self.imports.push(import);
            }
            return Ok(end);
        }
        let mut name = keyword;
        if self.tokens.at(keyword) != "const_assert" {
            name = name_after(&self.tokens, keyword);
            if name >= end || !self.tokens.is_name(name) {
                return Err(self.tokens.error(name.min(end - 1), "expected a name", ""));
            }
            self.define(name, Meaning::Declared(self.declarations.len()))?;
        }
        let opener = match self.tokens.at(keyword) {
            "fn" => Some("("),
            "struct" => Some("{"),
            _ => None,
        };
        if let Some(opener) = opener.filter(|opener| *opener != self.tokens.at(name + 1)) {
            return Err(self.tokens.error(name + 1, format!("expected `{opener}`"), ""));
        }
        self.declarations.push(Declaration { tokens: start..end, keyword, name });
        Ok(end)
    }

    fn define(&mut self, name: usize, meaning: Meaning) -> Result<()> {
        let word = self.tokens.at(name);
        let first = match self.names.insert(word.into(), meaning) {
            None => return Ok(()),
            Some(Meaning::Declared(index)) => self.declarations[index].name,
            Some(Meaning::Imported(index)) => self.imports[index].name,
        };
        let error = self.tokens.error(name, format!("`{word}` is defined twice"), "");
        Err(error.label(self.tokens.span_of(first), "the first is here"))
    }
}

/// The name that a keyword declares, past any `<private>`.
pub fn name_after(tokens: &Tokens, keyword: usize) -> usize {
    if tokens.at(keyword + 1) == "<" { tokens.closing(keyword + 1) + 1 } else { keyword + 1 }
}

fn after_attributes(tokens: &Tokens, mut index: usize) -> usize {
    while tokens.at(index) == "@" {
        index = if tokens.at(index + 2) == "(" { tokens.closing(index + 2) + 1 } else { index + 2 };
    }
    index
}

fn end_of_declaration(tokens: &Tokens, keyword: usize) -> Result<usize> {
    let word = tokens.at(keyword);
    if !KEYWORDS.contains(&word) {
        return Err(not_a_declaration(tokens, keyword));
    }
    let wanted = if matches!(word, "fn" | "struct") { "{" } else { ";" };
    let stops = [&KEYWORDS[..], &[wanted, ";"]].concat();
    let stop = tokens.find(keyword + 1..tokens.count(), &stops).unwrap_or(tokens.count());
    match tokens.at(stop) {
        found if found != wanted => {
            Err(tokens.error(stop - 1, format!("expected `{wanted}` after this"), ""))
        }
        "{" => Ok(tokens.closing(stop) + 1),
        _ => Ok(stop + 1),
    }
}

fn not_a_declaration(tokens: &Tokens, index: usize) -> Diagnostic {
    let word = tokens.at(index);
    let error = Diagnostic::new(format!("expected a declaration, found `{word}`"));
    let advised = match word {
        "enable" | "requires" | "diagnostic" => {
            error.help("shaders run on every GPU, so they take no directives: remove this line")
        }
        "#" | "use" | "include" => {
            error.help("to use another file, write `import package::file::name;`")
        }
        "let" => error.help("outside a function, write `const`"),
        _ => error.suggest(word, ["fn", "struct", "const", "var", "alias", "import"]),
    };
    advised.at(&tokens.span_of(index))
}
