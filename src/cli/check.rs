//! `check`: loads everything, draws every page, and runs the script.

use std::thread;

use glam::UVec2;

use super::{Outcome, SceneArguments, fail_with, open, say, take_faults};
use crate::{
    content::{Painter, Picture},
    diagnostic::Diagnostic,
    render::Patience,
    runtime::{Body, Project, Source, View, Woods},
};

/// Enough to show a handler's faults, and over soon.
const SCRIPT_SECONDS: [f64; 2] = [2.0, 120.0];
/// How often in that time, after its start, the scene is drawn, to see what its shaders do.
const MOMENTS: u32 = 4;
const GLIMPSE: UVec2 = UVec2::new(64, 36);

pub fn run(scene: &SceneArguments) -> Outcome {
    let mut runtime = open(scene)?;
    let project = runtime.playback.project.clone();
    for object in &project.objects {
        let (count, noun) = match &object.body {
            Body::Ground => (1, "plane"),
            Body::World => (1, "bend"),
            Body::Forest(Woods { count: Some(count), .. }) => (*count as usize, "tree"),
            Body::Forest(_) => {
                say(format_args!("{}: endless trees", object.name));
                continue;
            }
            Body::Sheets { count } => (*count as usize, "sheet"),
            Body::Book(volume) => (volume.pages.len(), "page"),
            Body::Mesh(model) => (model.triangles(), "triangle"),
        };
        say(format_args!("{}: {count} {noun}{}", object.name, if count == 1 { "" } else { "s" }));
    }
    let mut faults = undrawable(&pictures(&project));
    runtime.renderer.pipelines.prepare(&project.shaders())?;
    let length = project.script.duration().clamp(SCRIPT_SECONDS[0], SCRIPT_SECONDS[1]);
    for moment in 0..=MOMENTS {
        let time = length * f64::from(moment) / f64::from(MOMENTS);
        runtime.draw(time, View::of_size(GLIMPSE), Patience::Exact)?;
    }
    runtime.renderer.settle()?;
    faults.extend(take_faults(&mut runtime));
    fail_with(faults)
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
