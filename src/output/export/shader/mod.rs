//! An object's shader as HLSL or GLSL, with its tuned values, its curves and a mesh at rest.
//!
//! `harness` wraps the user's WGSL in functions that an engine can call, and `translate` has naga
//! write the whole in the engine's language.

mod harness;
mod header;
mod pictures;
mod ports;
mod rest;
mod translate;

use std::{path::PathBuf, thread};

use glam::Vec3;

use super::{Export, identifier, morph, snapshot::is_within};
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
    output::take::turn_time,
    param::{Param, Value},
    runtime::{Body, Object, Project, Runtime},
    shader::{STACK_BYTES, Shader},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Hlsl,
    Glsl,
}

/// All that goes into the file.
struct Subject<'a> {
    language: Language,
    /// What its functions are named after.
    name: String,
    address: &'a str,
    shader: &'a Shader,
    form: Form,
    /// One for each of the shader's parameters.
    values: Vec<Value>,
    /// The parameters that a turn drives, `progress` first.
    curves: Vec<(&'a Param, &'a Curve)>,
    turn_time: f64,
}

/// What the shader moves, and its size at rest.
#[derive(Clone, Copy)]
enum Form {
    Sheet(Vec3),
    Mesh(Vec3),
    /// A forest's, for which there is no mesh at rest.
    Tree(Vec3),
    World,
}

impl Subject<'_> {
    /// The name of a function that the engine calls. Shader Graph wants its precision at the end.
    fn function(&self, variant: &str) -> String {
        let ending = if self.language == Language::Hlsl { "float" } else { "vertex" };
        format!("{}{variant}_{ending}", self.name)
    }
}

pub fn files(
    export: &Export,
    language: Language,
    runtime: &mut Runtime,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let project = runtime.playback.project.clone();
    let (object, instance) = choose(&project, export.object.as_deref())?;
    let stage = export.moment(runtime)?;
    runtime.renderer.probe(&stage)?;
    runtime.renderer.misshapen(&stage)?.pop().map_or(Ok(()), Err)?;
    let moment = runtime.playback.moment(stage.time);
    let value = |(key, _)| moment.param(&moment.values(), object.slot(instance, key)).into_owned();
    let values = object.params().map(value).collect();
    let (form, tracks) = match &object.body {
        Body::World => (Form::World, Vec::new()),
        Body::Forest(woods) => (Form::Tree(woods.species[0].bounds.size()), Vec::new()),
        _ => rest::mesh(runtime, stage, object, instance)?,
    };
    let subject = Subject {
        language,
        name: identifier(&export.path),
        address: &object.name,
        shader: &object.shader,
        form,
        values,
        curves: curves(&project, object),
        turn_time: turn_time(&project, object),
    };
    let text = thread::scope(|scope| {
        let writer =
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || text(&subject));
        let text = writer.map_err(untranslatable)?.join();
        text.unwrap_or_else(|_| Err(untranslatable("the compiler crashed on it")))
    })?;
    let mut files = vec![(export.path.clone(), text.into_bytes())];
    if !tracks.is_empty() {
        files.push((export.path.with_extension("rest.glb"), morph::glb(&tracks)?));
    }
    Ok(files)
}

fn text(subject: &Subject) -> Result<String> {
    let harness = harness::Harness::new(subject)?;
    let code = translate::translate(&harness.wgsl, subject)?;
    let header = header::header(subject, &harness.ports, &code.pictures);
    let guard = format!("{}_INCLUDED", subject.name.to_uppercase());
    Ok(format!("{header}\n#ifndef {guard}\n#define {guard}\n\n{}\n\n#endif\n", code.text.trim()))
}

fn untranslatable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot translate this shader: {cause}"))
}

/// The object at an address, and the number of the sheet or leaf if the address has one.
fn choose<'a>(project: &'a Project, address: Option<&str>) -> Result<(&'a Object, Option<u32>)> {
    let objects = || project.objects.iter().filter(|it| !matches!(it.body, Body::Ground));
    let names = || objects().map(|object| object.name.as_str());
    let Some(address) = address else {
        return match objects().collect::<Vec<_>>()[..] {
            [only] => Ok((only, None)),
            [] => Err(Diagnostic::new("the scene has nothing with a shader to export")),
            _ => {
                Err(Diagnostic::new("say whose shader to export, with --object")
                    .suggest("", names()))
            }
        };
    };
    let found = objects().find(|object| is_within(address, &object.name)).and_then(|object| {
        let prefix =
            project.catalog.sections()[object.section].instances.as_ref().map(|it| it.prefix);
        let Some(rest) = address[object.name.len()..].strip_prefix('.') else {
            return Some((object, None));
        };
        let number = rest.strip_prefix(prefix?)?.parse().ok()?;
        object.instances().contains(&number).then_some((object, Some(number)))
    });
    found.ok_or_else(|| {
        Diagnostic::new(format!("nothing has the address `{address}`")).suggest(address, names())
    })
}

fn curves<'a>(project: &'a Project, object: &'a Object) -> Vec<(&'a Param, &'a Curve)> {
    let Some(progress) = object.progress_key() else { return Vec::new() };
    let curves = project.script.turn_curves(object.section);
    let others = curves
        .params
        .iter()
        .filter_map(|(key, curve)| Some((key.checked_sub(object.first_param)?, curve)));
    let all = [(progress, &curves.progress)].into_iter().chain(others);
    all.map(|(key, curve)| (&object.shader.params[key], curve)).collect()
}
