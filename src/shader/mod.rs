//! WGSL to checked snippets and their parameters.
//!
//! Files are cut into declarations and linked by name, as tokens, so every place in the result
//! leads back to the user's text. naga then checks the whole once, and each function is written
//! out with only what it reaches.

mod annotation;
mod check;
mod effect;
mod explain;
mod file;
mod import;
mod link;
mod lint;
mod locate;
mod mishap;
mod nesting;
mod params;
mod program;
mod size;
mod stage;
mod token;
mod writer;

use std::{ops::Range, path::Path, sync::Arc, thread};

use crate::{
    diagnostic::{Diagnostic, Result, Warning},
    param::{Kind, Param, Value},
    source::{Files, hash, is_builtin},
};
use effect::Effect;
pub use mishap::{Function, Mishap};
use params::{Params, Type};
use program::Program;
use stage::Stage;
use writer::Writer;

/// The WGSL that goes before a snippet.
pub const CONTRACT: &str = include_str!("contract.wgsl");
/// What a snippet with loops needs too, along with [`UNWATCHED`] or a pass's own code in its place.
pub const GUARD: &str = include_str!("guard.wgsl");
pub const UNWATCHED: &str = include_str!("unwatched.wgsl");
pub const MAX_PICTURES: usize = 4;
/// A bend's pictures are in group 0, from this binding on.
const FIRST_BEND_PICTURE: usize = 9;

/// naga recurses over expressions, and over declarations that use each other.
pub const STACK_BYTES: usize = 32 << 20;

/// Every name that the user declared has a prefix in the snippets, so any of them can be compiled
/// together. In `deform` it is `user_`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    /// As the user would say it: `curl.wgsl`, `builtin:paper`.
    pub name: String,
    /// The members of `Params`, then the pictures. A key is a place in this list.
    pub params: Vec<Param>,
    /// Defines `fn effect_deform(v: Vertex, at: u32) -> vec3f`, or for a world
    /// `fn effect_bend(position: vec3f, at: u32) -> vec3f`.
    pub deform: Arc<str>,
    /// Defines `fn effect_surface(s: Surface, at: u32) -> Surface`.
    pub surface: Option<Arc<str>>,
    /// `deform` with its loops as the user wrote them, for other programs.
    pub unguarded: Arc<str>,
    /// `deform` or `bend`, and then any `surface`.
    pub functions: Vec<Function>,
    /// Whether `surface` may change alpha, or discard.
    pub changes_alpha: bool,
    /// Whether `deform` plainly moves nothing.
    pub is_still: bool,
    pub warnings: Vec<Warning>,
    words: Vec<Range<usize>>,
    pictures: Vec<PictureParam>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PictureParam {
    pub key: usize,
    /// Whether it is decoded from sRGB, or read as data.
    pub is_color: bool,
}

impl Shader {
    pub fn load(path: &Path, files: &Files) -> Result<Self> {
        Self::load_as(Stage::Deform, path, files)
    }

    /// A world's shader, which has `bend` in place of `deform`.
    pub fn load_bend(path: &Path, files: &Files) -> Result<Self> {
        Self::load_as(Stage::Bend, path, files)
    }

    fn load_as(stage: Stage, path: &Path, files: &Files) -> Result<Self> {
        let failed =
            |cause: &str| Diagnostic::new(format!("cannot compile {}: {cause}", path.display()));
        thread::scope(|scope| {
            let builder = thread::Builder::new().name("shader".into()).stack_size(STACK_BYTES);
            let compiler = builder.spawn_scoped(scope, || Self::compile(stage, path, files));
            let compiler = compiler.map_err(|error| failed(&error.to_string()))?;
            compiler.join().unwrap_or_else(|_| Err(failed("the WGSL compiler crashed on it")))
        })
    }

    pub fn key(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// The length of one instance's record. It is 0 without `Params`.
    pub fn word_count(&self) -> usize {
        self.words.last().map_or(0, |words| words.end)
    }

    /// Writes a value, which the parameter's kind has accepted, into an instance's record.
    pub fn pack(&self, key: usize, value: &Value, record: &mut [u32]) {
        self.packer(key)(value, record);
    }

    /// [`Self::pack`], for many values of one parameter.
    pub fn packer(&self, key: usize) -> impl Fn(&Value, &mut [u32]) {
        let is_integer = matches!(self.params[key].kind, Kind::Integer { .. });
        let words = self.words[key].clone();
        move |value, record| {
            for (word, item) in record[words.clone()].iter_mut().zip(value.items()) {
                *word = match *item {
                    Value::Number(number) if is_integer => number.round() as i64 as u32,
                    Value::Number(number) => (number as f32).to_bits(),
                    Value::Switch(on) => on.into(),
                    _ => 0,
                };
            }
        }
    }

    /// Whether its picture may change as time passes, with no value changing.
    pub fn reads_time(&self) -> bool {
        [&self.deform]
            .into_iter()
            .chain(&self.surface)
            .any(|code| code.contains("frame") && code.contains("time"))
    }

    /// Whether `deform` may read a member of `frame` or of its vertex.
    pub fn may_read(&self, member: &str) -> bool {
        self.unguarded.contains(member)
    }

    /// Whether a word of a record is an f32, rather than an integer or a switch.
    pub fn is_real(&self, word: usize) -> bool {
        let key = self.words.iter().position(|words| words.contains(&word));
        key.is_some_and(|key| !matches!(self.params[key].kind, Kind::Integer { .. } | Kind::Switch))
    }

    /// The i-th is bound at `@group(2) @binding(i)`.
    pub fn pictures(&self) -> &[PictureParam] {
        &self.pictures
    }

    fn compile(stage: Stage, path: &Path, files: &Files) -> Result<Self> {
        let program = &mut Program::load(path, files)?;
        let mut roots = program.own_items();
        roots.iter().try_for_each(stage::check_declaration)?;

        let mut params = Params::default();
        if let Some(item) = program.named(&program.root.clone(), "Params")?
            && let Type::Struct(item) = params::resolve_item(program, item)?
        {
            params.add_struct(program, &item)?;
        }
        let deform = Effect::find(stage, program, &mut params)?;
        let mut effects = vec![deform.ok_or_else(|| stage.missing(program))?];
        effects.extend(Effect::find(Stage::Surface, program, &mut params)?);
        if let (Stage::Bend, Some(surface)) = (stage, effects.get(1)) {
            let advice = "move this to the shader of the ground, or of an object";
            return Err(surface.function.error("a world has no surface", advice));
        }
        params.check_sources()?;

        // In this order, an edit to `surface` cannot renumber the pictures of `deform`.
        let reached = effects.iter().flat_map(|effect| &effect.reached).map(|it| it.item.clone());
        roots.extend(reached);
        let all = link::reach(program, &roots)?;
        all.iter().try_for_each(|linked| stage::check_declaration(&linked.item))?;
        let items = roots.iter().chain(all.iter().map(|linked| &linked.item));
        items.filter(|item| item.is_picture()).try_for_each(|item| params.add_picture(item))?;
        size::check_tokens(&all)?;
        check::check(program, &all, &effects, &params.picture_items)?;

        let snippet = |effect: &Effect, mark| {
            let mut writer = Writer::new(&program.root, &params.picture_items, effect.stage, mark);
            effect.reached.iter().for_each(|linked| writer.declaration(linked));
            writer.wrapper(effect);
            Arc::<str>::from(writer.text)
        };
        let function = |effect| Function::new(effect, mark_of(&snippet(effect, None)));
        let functions: Vec<Function> = effects.iter().map(function).collect();
        let guarded = |index: usize| snippet(&effects[index], Some(functions[index].mark));
        Ok(Self {
            name: name_of(path),
            deform: guarded(0),
            surface: effects.get(1).map(|_| guarded(1)),
            unguarded: snippet(&effects[0], None),
            functions,
            changes_alpha: effects.get(1).is_some_and(|it| stage::may_change_alpha(&it.reached)),
            is_still: stage::is_still(&effects[0].function),
            warnings: lint::warnings(program, &all, stage),
            params: params.list,
            words: params.words,
            pictures: params.pictures,
        })
    }
}

fn mark_of(code: &str) -> u32 {
    (hash(code) as u32).max(1)
}

fn name_of(path: &Path) -> String {
    if is_builtin(path) {
        format!("builtin:{}", path.file_stem().unwrap_or_default().display())
    } else {
        path.file_name().unwrap_or_default().display().to_string()
    }
}
