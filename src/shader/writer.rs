//! Linked declarations back to WGSL: renamed, with bounded loops, and without comments, so that
//! the text changes only when the code does.

use std::{ops::Range, rc::Rc};

use super::{
    FIRST_BEND_PICTURE,
    effect::Effect,
    file::File,
    link::{Linked, Piece, Use},
    params::Recipe,
    program::Item,
    stage::Stage,
    token::is_operator,
};
use crate::diagnostic::Span;

/// Starts every name of the user's. An imported name has its file's number next: `user_1_hash`.
pub const USER: &str = "user_";
/// These take its place outside the functions of a bend and of a surface, since a tree is drawn by
/// all three snippets in one module.
const WORLD: &str = "effect_world_";
const PIXEL: &str = "effect_pixel_";
const LOOP_GUARD: &str = "if effect_round_is_refused() { break; }\n";

pub struct Writer<'a> {
    pub text: String,
    pictures: &'a [Item],
    stage: Stage,
    /// What the guards know the code by. Without it, loops are left unbounded.
    mark: Option<u32>,
    /// The shader's own, then the others as they are met.
    files: Vec<Rc<File>>,
    origins: Vec<Origin>,
}

/// Some bytes of the text, and the tokens that they were written for.
struct Origin {
    bytes: Range<usize>,
    file: usize,
    tokens: Range<usize>,
}

impl<'a> Writer<'a> {
    pub fn new(root: &Rc<File>, pictures: &'a [Item], stage: Stage, mark: Option<u32>) -> Self {
        Self {
            text: String::new(),
            pictures,
            stage,
            mark,
            files: vec![root.clone()],
            origins: Vec::new(),
        }
    }

    pub fn declaration(&mut self, linked: &Linked) {
        if let Some(binding) = self.pictures.iter().position(|item| *item == linked.item) {
            self.text += &match self.stage {
                Stage::Bend => format!("@group(0) @binding({})", FIRST_BEND_PICTURE + binding),
                _ => format!("@group(2) @binding({binding})"),
            };
        }
        self.pieces(&linked.item, &linked.pieces);
    }

    /// The function that passes call.
    pub fn wrapper(&mut self, effect: &Effect) {
        let ([argument, input, output], name) = (effect.stage.types(), effect.stage.name());
        self.text.extend(self.mark.map(|mark| format!("const effect_{name}_mark = {mark}u;\n")));
        self.text += &format!("fn effect_{name}({argument}: {input}, at: u32) -> {output} {{\n");
        let variables = effect.reached.iter().filter(|linked| linked.item.keyword() == "var");
        variables.filter(|linked| !linked.item.is_picture()).for_each(|linked| self.reset(linked));
        let mut arguments = vec![argument.to_owned()];
        arguments.extend(effect.recipe.as_ref().map(|recipe| self.expression(recipe)));
        let function = self.name(&effect.function);
        let call = format!("{function}({})", arguments.join(", "));
        self.text += &match self.mark.filter(|_| effect.has_loops()) {
            Some(mark) => format!(
                "effect_begin({mark}u);\nlet result = {call};\neffect_end({mark}u);\nreturn result;\n}}\n"
            ),
            None => format!("return {call};\n}}\n"),
        };
    }

    /// The part of the user's files that these bytes of the text came from, if any.
    pub fn source_of(&self, bytes: Range<usize>) -> Option<Span> {
        let first = self.origins.partition_point(|origin| origin.bytes.end <= bytes.start);
        let after = self.origins.partition_point(|origin| origin.bytes.start < bytes.end);
        let covered = self.origins.get(first..after)?;
        let (first, last) = (covered.first()?, covered.last()?);
        Some(self.files[first.file].tokens.span(first.tokens.start..last.tokens.end))
    }

    /// One invocation makes many calls, and each must find a `var<private>` as it was declared.
    fn reset(&mut self, variable: &Linked) {
        let (item, pieces) = (&variable.item, &variable.pieces[..variable.pieces.len() - 1]);
        let is = |symbol| move |piece: &Piece| item.tokens().at(piece.tokens.start) == symbol;
        let value = pieces.iter().position(is("="));
        if let Some(before) = value.or(pieces.iter().position(is(":"))) {
            let name = self.name(item);
            self.text += &format!("{name} =");
            self.pieces(item, &pieces[before + 1..]);
            self.text += if value.is_some() { ";\n" } else { "();\n" };
        }
    }

    fn expression(&mut self, recipe: &Recipe) -> String {
        match recipe {
            Recipe::Read(expression) => expression.clone(),
            Recipe::Struct(item, parts) => {
                let parts: Vec<String> = parts.iter().map(|part| self.expression(part)).collect();
                format!("{}({})", self.name(item), parts.join(", "))
            }
        }
    }

    fn pieces(&mut self, item: &Item, pieces: &[Piece]) {
        let (tokens, file) = (item.tokens(), self.number(&item.file));
        for Piece { tokens: range, meaning } in pieces {
            let (before, token) = (tokens.before(range.start), tokens.at(range.start));
            let is_one_operator =
                is_operator(before) && is_operator(token) && tokens.touches_previous(range.start);
            let is_tight = matches!(token, "." | "," | ";" | ":" | "(" | ")" | "[" | "]")
                || self.text.chars().next_back().is_none_or(|last| "\n([@".contains(last))
                || before == ".";
            if !is_one_operator && !is_tight {
                self.text.push(' ');
            }
            let start = self.text.len();
            self.word(token, meaning);
            self.origins.push(Origin {
                bytes: start..self.text.len(),
                file,
                tokens: range.clone(),
            });
            if matches!(token, ";" | "{" | "}") {
                self.text.push('\n');
            }
            if *meaning == Use::LoopStart && self.mark.is_some() {
                self.text += LOOP_GUARD;
            }
        }
    }

    fn word(&mut self, token: &str, meaning: &Use) {
        match meaning {
            Use::Item(item) => {
                let name = self.name(item);
                self.text += &name;
            }
            Use::Local => self.text.extend([USER, token]),
            Use::Given if token.starts_with(USER) || token.starts_with("effect_") => {
                self.text.extend([USER, token]);
            }
            Use::Given if token == "sample" && self.stage == Stage::Surface => {
                self.text += "effect_sample_filtered";
            }
            _ => self.text += token,
        }
    }

    fn name(&mut self, item: &Item) -> String {
        let prefix = match self.stage {
            Stage::Deform => USER,
            Stage::Surface => PIXEL,
            Stage::Bend => WORLD,
        };
        match self.number(&item.file) {
            0 => format!("{prefix}{}", item.name()),
            number => format!("{prefix}{number}_{}", item.name()),
        }
    }

    fn number(&mut self, file: &Rc<File>) -> usize {
        self.files.iter().position(|known| Rc::ptr_eq(known, file)).unwrap_or_else(|| {
            self.files.push(file.clone());
            self.files.len() - 1
        })
    }
}
