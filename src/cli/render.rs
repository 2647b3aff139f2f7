//! `render`: pictures or a video, once or after each save.

use std::sync::{Arc, mpsc};

use super::{Failure, Outcome, arguments::RenderArguments, gesture, job::Foreman, say, warn};
use crate::{
    diagnostic::Result,
    output::{Film, Lens},
    runtime::{Options, Runtime, View, Wake},
};

pub fn run(mut arguments: RenderArguments) -> Outcome {
    let film = film(&arguments)?;
    film.check(None).map_err(Failure::of_call)?;
    if arguments.alpha {
        let transparent = "render.transparent=true".parse().expect("this is an assignment");
        arguments.scene.overrides.assignments.push(transparent);
    }
    let (sender, woken) = mpsc::channel();
    let watch = arguments.watch.then(|| Arc::new(move || _ = sender.send(())) as Wake);
    let mut runtime = Runtime::start(arguments.scene.request(), Options { watch, gpu: None })?;
    let foreman = Foreman::new(arguments.watch);
    let render = |runtime: &mut Runtime| {
        runtime.error.clone().map_or(Ok(()), Err)?;
        warn(runtime);
        film.check(Some(runtime)).map_err(Failure::of_call)?;
        foreman.oversee(|watcher| film.render(runtime, watcher))
    };
    if !arguments.watch || (runtime.error.is_some() && !arguments.scene.is_editable()) {
        return render(&mut runtime);
    }
    loop {
        let mut outcome = render(&mut runtime);
        if matches!(outcome, Err(Failure::Files(_))) && runtime.renderer.gpu().is_lost() {
            outcome = runtime.recover().map_err(Failure::from).and_then(|()| render(&mut runtime));
        }
        match outcome {
            Ok(()) => say(format_args!("wrote {}", arguments.output.display())),
            Err(Failure::Files(faults)) => faults.iter().for_each(|fault| eprintln!("{fault}")),
            end => return end,
        }
        while woken.recv().is_ok() && !runtime.reload() {}
    }
}

fn film(arguments: &RenderArguments) -> Result<Film> {
    Ok(Film {
        path: arguments.output.clone(),
        view: arguments.size.map(View::of_size),
        gesture: gesture(&arguments.scene)?,
        time: arguments.time,
        duration: arguments.duration,
        fps: arguments.fps,
        frames: arguments.frames.clone(),
        lens: Lens {
            supersample: arguments.supersample,
            shutter: arguments.shutter,
            aperture: arguments.aperture as f32,
            focus: arguments.focus.map(|metres| metres as f32),
            samples: arguments.samples,
        },
        bits: arguments.bits,
        contact_sheet: arguments.contact_sheet,
        resume: arguments.resume,
    })
}
