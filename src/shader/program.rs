//! A shader's files, each read once and when first needed, and what a path in one of them names.

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use super::{
    file::{Declaration, File, Meaning},
    token::Tokens,
};
use crate::{
    diagnostic::{Diagnostic, Result, Text},
    source::{Files, folder_of, real_path, resolve},
};

/// Where `builtin::` looks: helpers, then effects.
const BUILTIN_FOLDERS: [&str; 2] = ["builtin:/shaders/lib", "builtin:/shaders"];

pub struct Program<'a> {
    files: &'a Files,
    pub root: Rc<File>,
    /// Under every path that has led to them.
    loaded: HashMap<PathBuf, Rc<File>>,
}

/// One declaration of one file.
#[derive(Clone)]
pub struct Item {
    pub file: Rc<File>,
    index: usize,
}

impl<'a> Program<'a> {
    pub fn load(path: &Path, files: &'a Files) -> Result<Self> {
        let root = Rc::new(File::parse(files.text(path)?)?);
        let loaded = HashMap::from([(real_path(path), root.clone())]);
        let mut program = Self { files, root: root.clone(), loaded };
        for import in &root.imports {
            // It may name a whole file, or something in one.
            if program.open(&root, &import.path)?.is_err() {
                program.follow(&root, &import.path)?;
            }
        }
        Ok(program)
    }

    /// Everything that the shader's own file declares.
    pub fn own_items(&self) -> Vec<Item> {
        let item = |index| Item { file: self.root.clone(), index };
        (0..self.root.declarations.len()).map(item).collect()
    }

    /// What `file` declares or imports by this name.
    pub fn named(&mut self, file: &Rc<File>, name: &str) -> Result<Option<Item>> {
        match file.meaning(name) {
            Some(Meaning::Declared(index)) => Ok(Some(Item { file: file.clone(), index })),
            Some(Meaning::Imported(index)) => {
                self.follow(file, &file.imports[index].path).map(Some)
            }
            None => Ok(None),
        }
    }

    /// What the name or path at `start` stands for, unless it is WGSL's own; and where it ends.
    pub fn lookup(&mut self, file: &Rc<File>, start: usize) -> Result<(Option<Item>, usize)> {
        let tokens = &file.tokens;
        let mut end = start + 1;
        if tokens.at(end) != "::" {
            if let Some(Meaning::Imported(index)) = file.meaning(tokens.at(start))
                && names_a_file(tokens, &file.imports[index].path)
            {
                return Err(whole_file(tokens, start));
            }
            return Ok((self.named(file, tokens.at(start))?, end));
        }
        let mut path = match file.meaning(tokens.at(start)) {
            Some(Meaning::Imported(index)) => file.imports[index].path.clone(),
            _ => vec![start],
        };
        while tokens.at(end) == "::" {
            if !tokens.is_name(end + 1) {
                return Err(tokens.error(end, "expected a name after `::`", ""));
            }
            path.push(end + 1);
            end += 2;
        }
        Ok((Some(self.follow(file, &path)?), end))
    }

    /// The declaration at the end of a whole path, such as `package::waves::ripple`.
    fn follow(&mut self, from: &File, path: &[usize]) -> Result<Item> {
        let (last, name) = (path.len() - 1, from.tokens.at(path[path.len() - 1]));
        let span = from.tokens.span_of(path[last]);
        if names_a_file(&from.tokens, path) {
            self.open(from, path)??;
            return Err(whole_file(&from.tokens, path[last]));
        }
        let file = self.open(from, &path[..last])??;
        if let Some(Meaning::Declared(index)) = file.meaning(name) {
            return Ok(Item { file, index });
        }
        let error = Diagnostic::new(format!("no `{name}` in {}", file.tokens.text.path.display()));
        Err(error.suggest(name, file.declared_names()).at(&span))
    }

    /// The file that a path names. The inner error is that there is none.
    fn open(&mut self, from: &File, path: &[usize]) -> Result<Result<Rc<File>>> {
        let (folders, segments) = self.origin(from, path)?;
        let relative = segments.iter().map(|index| from.tokens.at(*index)).collect::<PathBuf>();
        let mut first_error = None;
        for (folder, extension) in folders.iter().flat_map(|it| [(it, "wgsl"), (it, "wesl")]) {
            let candidate = folder.join(&relative).with_extension(extension);
            if let Some(file) = self.loaded.get(&candidate) {
                return Ok(Ok(file.clone()));
            }
            match self.files.text(&candidate) {
                Ok(text) => return self.add(text).map(Ok),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        let last = path[path.len() - 1];
        let mut error = first_error.expect("there is a folder to look in");
        if from.tokens.at(path[0]) == "builtin" {
            let paths = folders.iter().flat_map(|it| self.files.list(it).unwrap_or_default());
            let known = paths.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()));
            error = Diagnostic::new(format!("there is no `builtin::{}`", relative.display()))
                .suggest(from.tokens.at(last), known);
        }
        Ok(Err(error.at(&from.tokens.span_of(last))))
    }

    /// The folders that a path may start in, and the rest of the path.
    fn origin<'p>(&self, from: &File, path: &'p [usize]) -> Result<(Vec<PathBuf>, &'p [usize])> {
        let tokens = &from.tokens;
        let supers = path.iter().take_while(|index| tokens.at(**index) == "super").count();
        let folders = match tokens.at(path[0]) {
            "builtin" => BUILTIN_FOLDERS.map(PathBuf::from).into(),
            "package" => vec![folder_of(&self.root.tokens.text.path).into()],
            "super" => vec![resolve(folder_of(&tokens.text.path), &"../".repeat(supers - 1))],
            other => {
                let advice = format!("write `package::{other}`, or `builtin::{other}`");
                return Err(tokens.error(path[0], format!("where is `{other}`?"), &advice));
            }
        };
        match &path[supers.max(1)..] {
            [] => Err(tokens.error(path[path.len() - 1], "expected `::` and a file's name", "")),
            rest => Ok((folders, rest)),
        }
    }

    fn add(&mut self, text: Arc<Text>) -> Result<Rc<File>> {
        let (path, identity) = (text.path.clone(), real_path(&text.path));
        let file = match self.loaded.get(&identity) {
            Some(file) => file.clone(),
            None => Rc::new(File::parse(text)?),
        };
        self.loaded.extend([(path, file.clone()), (identity, file.clone())]);
        Ok(file)
    }
}

/// Whether a path is too short to reach into a file, as `package::waves` is.
fn names_a_file(tokens: &Tokens, path: &[usize]) -> bool {
    let is_origin = |index: &usize| matches!(tokens.at(*index), "builtin" | "package" | "super");
    path[..path.len() - 1].iter().all(is_origin)
}

fn whole_file(tokens: &Tokens, index: usize) -> Diagnostic {
    let advice = format!("name something in it: `{}::name`", tokens.at(index));
    tokens.error(index, format!("`{}` is a whole file", tokens.at(index)), &advice)
}

impl Item {
    pub fn tokens(&self) -> &Tokens {
        &self.file.tokens
    }

    pub fn declaration(&self) -> &Declaration {
        &self.file.declarations[self.index]
    }

    pub fn keyword(&self) -> &str {
        self.tokens().at(self.declaration().keyword)
    }

    pub fn name(&self) -> &str {
        self.tokens().at(self.declaration().name)
    }

    /// An error at its name.
    pub fn error(&self, message: impl Into<String>, advice: &str) -> Diagnostic {
        self.tokens().error(self.declaration().name, message, advice)
    }

    /// Whether it is a `var` with no address space, as a picture is.
    pub fn is_picture(&self) -> bool {
        self.keyword() == "var" && self.tokens().at(self.declaration().keyword + 1) != "<"
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.file, &other.file) && self.index == other.index
    }
}

impl Eq for Item {}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Rc::as_ptr(&self.file), self.index).hash(state);
    }
}
