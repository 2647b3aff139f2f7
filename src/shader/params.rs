//! A shader's parameters, and where each lies in an instance's record.

use std::{collections::HashSet, ops::Range, rc::Rc};

use super::{
    MAX_PICTURES, PictureParam,
    annotation::Doc,
    file::{File, Member},
    program::{Item, Program},
};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    param::{Kind, Param, Role},
};

const MAX_MEMBERS: usize = 256;

#[derive(Default)]
pub struct Params {
    pub list: Vec<Param>,
    /// The words of each in a record.
    pub words: Vec<Range<usize>>,
    pub pictures: Vec<PictureParam>,
    /// The declarations of `pictures`.
    pub picture_items: Vec<Item>,
    /// Where each is named, and where its `@rate` or `@integral` is.
    places: Vec<(Span, Option<Span>)>,
    members_seen: usize,
}

/// How to make a value from a record.
pub enum Recipe {
    Struct(Item, Vec<Recipe>),
    /// A WGSL expression.
    Read(String),
}

impl Params {
    /// Adds a struct's members, and those of structs in it. Members with one name share one value.
    pub fn add_struct(&mut self, program: &mut Program, item: &Item) -> Result<Recipe> {
        let members = item.file.members(item.declaration())?;
        if members.is_empty() {
            return Err(item.error("WGSL has no empty structs", "remove it, along with `p`"));
        }
        if let Some(doc) = item.tokens().docs_before(item.declaration().tokens.end - 1).next() {
            let error = Diagnostic::new("a `///` comment describes what comes after it");
            return Err(error.label(doc, "move this above its parameter, or start it with `//`"));
        }
        let parts = members.iter().map(|member| self.add_member(program, &item.file, member));
        Ok(Recipe::Struct(item.clone(), parts.collect::<Result<_>>()?))
    }

    fn add_member(
        &mut self,
        program: &mut Program,
        file: &Rc<File>,
        member: &Member,
    ) -> Result<Recipe> {
        let tokens = &file.tokens;
        self.members_seen += 1;
        if self.members_seen > 4 * MAX_MEMBERS || self.list.len() >= MAX_MEMBERS {
            let limit = format!("the limit is {MAX_MEMBERS}, and a struct cannot contain itself");
            return Err(tokens.error(member.name, "there are too many parameters", &limit));
        }
        if member.start != member.name {
            let advice = "annotations go in a `///` comment, on the line above";
            return Err(tokens.error(member.start, "a parameter takes no attributes", advice));
        }
        let doc = Doc::read(tokens, member.name, member.ty.end)?;
        let kind = match resolve_type(program, file, member.ty.clone())? {
            Type::Struct(item) => return self.add_struct(program, &item),
            Type::Other(name) => {
                kind_of(&name).map_err(|it| it.at(&tokens.span(member.ty.clone())))?
            }
        };
        let param = doc.describe(tokens.at(member.name), kind)?;
        let key = self.add(param, tokens.span_of(member.name), doc.source_span())?;
        Ok(Recipe::Read(read(&self.list[key].kind, self.words[key].clone())))
    }

    pub fn add_picture(&mut self, item: &Item) -> Result<()> {
        if self.picture_items.contains(item) {
            return Ok(());
        }
        if self.pictures.len() == MAX_PICTURES {
            return Err(
                item.error(format!("a shader can have {MAX_PICTURES} pictures at most"), "")
            );
        }
        let (tokens, declaration) = (item.tokens(), item.declaration());
        let doc = Doc::read(tokens, declaration.tokens.start, declaration.tokens.end - 1)?;
        let param = doc.describe(item.name(), Kind::Picture)?;
        let key = self.add(param, tokens.span_of(declaration.name), None)?;
        self.pictures.push(PictureParam { key, is_color: doc.is_color() });
        self.picture_items.push(item.clone());
        Ok(())
    }

    fn add(&mut self, param: Param, name: Span, source: Option<Span>) -> Result<usize> {
        if let Some(key) = self.list.iter().position(|other| other.name == param.name) {
            if self.list[key].kind == param.kind && param.kind != Kind::Picture {
                return Ok(key);
            }
            let error =
                Diagnostic::new(format!("two different parameters are named `{}`", param.name));
            return Err(error.label(name, "").label(self.places[key].0.clone(), "rename one"));
        }
        let start = self.words.last().map_or(0, |words| words.end);
        let count = match param.kind {
            Kind::Vector(length) | Kind::Color(length) => length,
            Kind::Picture => 0,
            _ => 1,
        };
        self.words.push(start..start + count);
        self.places.push((name, source));
        self.list.push(param);
        Ok(self.list.len() - 1)
    }

    /// Checks that each `@rate` and `@integral` follows a number that the user sets.
    pub fn check_sources(&self) -> Result<()> {
        let settable = self.list.iter().filter(|it| it.kind == Kind::Float && !it.is_derived());
        let names: Vec<&String> = settable.map(|param| &param.name).collect();
        for (param, (_, span)) in self.list.iter().zip(&self.places) {
            if let (Role::Rate(source) | Role::Integral(source), Some(span)) = (&param.role, span)
                && !names.contains(&source)
            {
                let message = format!("`{source}` is not an f32 parameter that can be set");
                return Err(Diagnostic::new(message).suggest(source, names).at(span));
            }
        }
        Ok(())
    }
}

pub enum Type {
    Struct(Item),
    /// As written, without spaces.
    Other(String),
}

/// The type that these tokens name, through any aliases.
pub fn resolve_type(program: &mut Program, file: &Rc<File>, tokens: Range<usize>) -> Result<Type> {
    match program.lookup(file, tokens.start)? {
        (Some(item), end) if end == tokens.end => resolve_item(program, item),
        _ => Ok(Type::Other(file.tokens.joined(tokens))),
    }
}

pub fn resolve_item(program: &mut Program, mut item: Item) -> Result<Type> {
    let mut seen = HashSet::new();
    while item.keyword() == "alias" && seen.insert(item.clone()) {
        let target = item.declaration().name + 2..item.declaration().tokens.end - 1;
        match program.lookup(&item.file, target.start)? {
            (Some(next), _) => item = next,
            (None, _) => return Ok(Type::Other(item.tokens().joined(target))),
        }
    }
    Ok(if item.keyword() == "struct" {
        Type::Struct(item)
    } else {
        Type::Other(item.name().into())
    })
}

fn kind_of(ty: &str) -> Result<Kind> {
    Ok(match ty {
        "f32" => Kind::Float,
        "i32" => Kind::Integer { min: i32::MIN.into(), max: i32::MAX.into() },
        "u32" => Kind::Integer { min: 0, max: u32::MAX.into() },
        "bool" => Kind::Switch,
        "vec2f" | "vec2<f32>" => Kind::Vector(2),
        "vec3f" | "vec3<f32>" => Kind::Vector(3),
        "vec4f" | "vec4<f32>" => Kind::Vector(4),
        _ => {
            let advice = if ty.starts_with("texture") {
                "a picture goes outside the struct: `var name: texture_2d<f32>;`"
            } else {
                "use f32, i32, u32, bool, vec2f, vec3f or vec4f"
            };
            return Err(Diagnostic::new(format!("a parameter cannot be a `{ty}`")).help(advice));
        }
    })
}

/// The WGSL that undoes [`super::Shader::pack`].
fn read(kind: &Kind, words: Range<usize>) -> String {
    let count = words.len();
    let words: Vec<String> = words.map(|word| format!("param_words[at + {word}u]")).collect();
    let words = words.join(", ");
    match kind {
        Kind::Switch => format!("bool({words})"),
        Kind::Integer { min: 0, .. } => words,
        Kind::Integer { .. } => format!("bitcast<i32>({words})"),
        Kind::Float => format!("bitcast<f32>({words})"),
        _ => format!("bitcast<vec{count}f>(vec{count}u({words}))"),
    }
}
