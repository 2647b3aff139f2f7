//! `check`: loads everything, draws every page, and runs the script.

use std::{collections::HashSet, thread};

use glam::UVec2;
use serde_json::{Map, Value, json};

use super::{Faults, Outcome, SceneArguments, open, say, take_faults};
use crate::{
    content::{Painter, Picture},
    diagnostic::{Diagnostic, Result, Span},
    render::Patience,
    runtime::{Body, Object, Project, Runtime, Source, View, Woods},
};

/// Enough to show a handler's faults, and over soon.
const SCRIPT_SECONDS: [f64; 2] = [2.0, 120.0];
/// How often in that time, after its start, the scene is drawn, to see what its shaders do.
const MOMENTS: u32 = 4;
const GLIMPSE: UVec2 = UVec2::new(64, 36);

pub fn run(scene: &SceneArguments, as_json: bool) -> Outcome {
    let (mut objects, mut faults) = (Map::new(), Faults::default());
    let mut warnings = Vec::new();
    let ended = open(scene).and_then(|mut runtime| {
        warnings = runtime.project().warnings();
        for object in &runtime.project().objects {
            if as_json {
                objects.insert(object.name.clone(), summary(object).into());
            } else {
                say(format_args!("{}: {}", object.name, summary(object)));
            }
        }
        exercise(&mut runtime, &mut faults)
    });
    faults.add(ended.err());
    if as_json {
        let errors = faults.0.iter().flat_map(|fault| entries("error", fault));
        let warnings = warnings.iter().flat_map(|warning| entries("warning", &warning.0));
        let diagnostics: Vec<_> = errors.chain(warnings).collect();
        say(json!({ "objects": objects, "diagnostics": diagnostics }));
    }
    faults.outcome()
}

fn summary(object: &Object) -> String {
    let (count, noun) = match &object.body {
        Body::Ground => (1, "plane"),
        Body::World => (1, "bend"),
        Body::Forest(Woods { count: Some(count), .. }) => (*count as usize, "tree"),
        Body::Forest(_) => return "endless trees".into(),
        Body::Sheets { count } => (*count as usize, "sheet"),
        Body::Book(volume) => (volume.pages.len(), "page"),
        Body::Mesh(model) => (model.triangles(), "triangle"),
    };
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The error that it returns is one that kept it from going on.
fn exercise(runtime: &mut Runtime, faults: &mut Faults) -> Result<()> {
    let project = runtime.playback.project.clone();
    faults.add(undrawable(&pictures(&project)));
    runtime.renderer.pipelines.prepare(&project.shaders())?;
    let length = project.script.duration().clamp(SCRIPT_SECONDS[0], SCRIPT_SECONDS[1]);
    for moment in 0..=MOMENTS {
        let time = length * f64::from(moment) / f64::from(MOMENTS);
        runtime.draw(time, View::of_size(GLIMPSE), Patience::Exact)?;
    }
    runtime.renderer.settle()?;
    faults.add(take_faults(runtime));
    Ok(())
}

/// An error, and then a note for each further place that it points at.
fn entries(severity: &str, fault: &Diagnostic) -> Vec<Value> {
    let mut labels = fault.labels.iter();
    let first = labels.next();
    let lines = [Some(&fault.message), first.map(|label| &label.message), fault.help.as_ref()];
    let lines: Vec<_> = lines.into_iter().flatten().filter(|it| !it.is_empty()).cloned().collect();
    let error = entry(severity, &lines.join("\n"), first.map(|label| &label.span));
    let notes = labels.map(|label| entry("note", &label.message, Some(&label.span)));
    [error].into_iter().chain(notes).collect()
}

fn entry(severity: &str, message: &str, span: Option<&Span>) -> Value {
    let (line, column) = span.map(Span::line_and_column).unzip();
    let end = span.map(|Span { text, bytes }| text.span(bytes.end..bytes.end).line_and_column());
    json!({
        "file": span.map(|span| span.text.path.to_string_lossy()),
        "line": line,
        "column": column,
        "end": end.map(|(line, column)| json!({ "line": line, "column": column })),
        "severity": severity,
        "message": message,
    })
}

fn pictures(project: &Project) -> Vec<Picture> {
    let pages = project.books().flat_map(|(_, volume)| &volume.pages);
    let mut pictures: Vec<Picture> = pages
        .chain(project.pictures.values())
        .filter_map(|source| {
            if let Source::Picture(picture) = source { Some(picture.clone()) } else { None }
        })
        .collect();
    for object in &project.objects {
        if let Body::Mesh(model) = &object.body {
            pictures.extend(model.parts.iter().filter_map(|part| part.material.picture.clone()));
        }
    }
    pictures.extend(project.insets.iter().flat_map(|(_, inset)| self::pictures(inset)));
    let mut seen = HashSet::new();
    pictures.retain(|picture| seen.insert(picture.clone()));
    pictures
}

fn undrawable(pictures: &[Picture]) -> Vec<Diagnostic> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(8);
    let draw = |pictures: &[Picture]| -> Vec<Diagnostic> {
        let mut painter = Painter::default();
        pictures
            .iter()
            .filter_map(|picture| painter.draw(picture, UVec2::splat(32)).err())
            .collect()
    };
    thread::scope(|scope| {
        let shares = pictures.chunks(pictures.len().div_ceil(threads).max(1));
        let workers: Vec<_> = shares.map(|share| scope.spawn(move || draw(share))).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("a painter does not panic"))
            .collect()
    })
}
