//! A script and its imports, read and parsed.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rhai::{AST, ASTNode, Expr, Position, Stmt};

use super::{engine::ENGINE, fault};
use crate::{
    diagnostic::{Diagnostic, Result, Span, Text},
    source::{self, Files},
};

const MAX_FILES: usize = 64;
const MAX_BYTES: usize = 1 << 20;
/// Rhai counts lines in 16 bits.
const MAX_LINES: usize = 65_000;

pub struct Source {
    pub text: Arc<Text>,
    pub ast: AST,
    /// Each path as it is written, and the index of its source.
    pub imports: Vec<(String, usize)>,
    identity: PathBuf,
}

impl Source {
    /// As Rhai names it in errors.
    pub fn name(&self) -> &str {
        self.ast.source().unwrap_or_default()
    }

    pub fn span(&self, position: Position) -> Span {
        span(&self.text, position)
    }
}

/// The word, the text in quotes or the character at this position.
fn span(text: &Arc<Text>, position: Position) -> Span {
    let body = &text.body;
    let lines = body.split_inclusive('\n').take(position.line().unwrap_or(1) - 1);
    let line: usize = lines.map(str::len).sum();
    let column = body[line..].char_indices().nth(position.position().unwrap_or(1) - 1);
    let start = column.map_or(body.len(), |(offset, _)| line + offset);
    // Rhai places a fault in a property or an index at the mark before it.
    let start = start + usize::from(body[start..].starts_with(['.', '[']));
    let rest = body[start..].lines().next().unwrap_or_default();
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => rest.find(|c: char| !c.is_alphanumeric() && c != '_'),
    };
    text.span(start..start + length.unwrap_or(rest.len()).max(1))
}

/// Each file comes after those that it imports.
#[derive(Default)]
pub struct Sources(pub Vec<Source>);

impl Sources {
    /// Returns the index of the file.
    pub fn read(&mut self, path: &Path, files: &Files) -> Result<usize> {
        self.read_within(path, files, &mut Vec::new())
    }

    fn read_within(
        &mut self,
        path: &Path,
        files: &Files,
        chain: &mut Vec<PathBuf>,
    ) -> Result<usize> {
        let identity = source::real_path(path);
        if let Some(index) = self.0.iter().position(|source| source.identity == identity) {
            return Ok(index);
        }
        if chain.contains(&identity) {
            return Err(Diagnostic::new(format!("circular import of {}", path.display()))
                .help("move what both files need into a third"));
        }
        if self.0.len() + chain.len() >= MAX_FILES {
            return Err(Diagnostic::new(format!("a script can import at most {MAX_FILES} files")));
        }
        let text = files.text(path)?;
        let ast = parse(&text)?;
        chain.push(identity.clone());
        let mut imports = Vec::new();
        for (written, position) in imports_of(&ast) {
            let import =
                written.ok_or_else(|| Diagnostic::new("an import takes plain text in quotes"));
            let import = import.and_then(|written| {
                let index = self.read_within(&imported(path, &written)?, files, chain)?;
                Ok((written, index))
            });
            imports.push(import.map_err(|error| error.at(&span(&text, position)))?);
        }
        chain.pop();
        self.0.push(Source { text, ast, imports, identity });
        Ok(self.0.len() - 1)
    }

    pub fn named(&self, name: &str) -> Option<&Source> {
        self.0.iter().find(|source| source.name() == name)
    }
}

fn parse(text: &Arc<Text>) -> Result<AST> {
    if text.body.len() > MAX_BYTES || text.body.lines().count() > MAX_LINES {
        let limit = format!("the limit is {} MiB and {MAX_LINES} lines", MAX_BYTES >> 20);
        return Err(Diagnostic::new(format!("{} is too long", text.path.display())).help(limit));
    }
    let mut ast = ENGINE
        .compile(&text.body)
        .map_err(|error| fault::of_syntax(&error.0, &text.body).at(&span(text, error.1)))?;
    ast.set_source(text.path.display().to_string());
    Ok(ast)
}

fn imports_of(ast: &AST) -> Vec<(Option<String>, Position)> {
    let mut imports = Vec::new();
    ast.walk(&mut |path| {
        if let Some(ASTNode::Stmt(Stmt::Import(import, _))) = path.last() {
            imports.push((literal(&import.0).map(String::from), import.0.position()));
        }
        true
    });
    imports
}

pub fn literal(expr: &Expr) -> Option<&str> {
    if let Expr::StringConstant(text, _) = expr { Some(text) } else { None }
}

fn imported(importer: &Path, written: &str) -> Result<PathBuf> {
    let folder = source::folder_of(importer);
    match Path::new(&written.replace('\\', "/")).extension() {
        Some(extension) if extension.eq_ignore_ascii_case("rhai") => {
            Ok(source::resolve(folder, written))
        }
        None => Ok(source::resolve(folder, &format!("{written}.rhai"))),
        Some(_) => Err(Diagnostic::new(format!("cannot import {written:?}"))
            .help("only .rhai files can be imported")),
    }
}
