//! `render`: one picture or a numbered sequence, once or after each save.

use std::{
    ops::Range,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
};

use super::{
    Failure, Outcome, arguments::RenderArguments, expect_extension, fail_with, gesture,
    render_size, say, take_faults,
};
use crate::{
    content::Image,
    diagnostic::Diagnostic,
    output::{self, Sequence},
    runtime::{Gesture, Options, Runtime, View, Wake},
};

const DEFAULT_FPS: f64 = 30.0;

pub fn run(arguments: &RenderArguments) -> Outcome {
    expect_extension(&arguments.output, "png", "render")?;
    let wants_many =
        arguments.duration.is_some() || arguments.fps.is_some() || arguments.frames.is_some();
    match (Sequence::parse(&arguments.output), wants_many, arguments.time) {
        (None, true, _) => {
            return Err(Failure::Call(
                "frames need a numbered name, such as frames/%04d.png".into(),
            ));
        }
        (Some(_), _, Some(_)) => {
            return Err(Failure::Call(
                "--time makes one picture, so its name takes no number".into(),
            ));
        }
        _ => {}
    }
    let gesture = gesture(&arguments.scene)?;
    let (sender, woken) = mpsc::channel();
    let watch = arguments.watch.then(|| Arc::new(move || _ = sender.send(())) as Wake);
    let mut runtime = Runtime::start(arguments.scene.request(), Options { watch, gpu: None })?;
    if !arguments.watch || (runtime.error.is_some() && !arguments.scene.is_editable()) {
        return render(arguments, &mut runtime, gesture.as_ref());
    }
    loop {
        match render(arguments, &mut runtime, gesture.as_ref()) {
            Ok(()) => say(format_args!("wrote {}", arguments.output.display())),
            Err(Failure::Files(faults)) => faults.iter().for_each(|fault| eprintln!("{fault}")),
            wrong_call => return wrong_call,
        }
        while woken.recv().is_ok() && !runtime.reload() {}
    }
}

fn render(
    arguments: &RenderArguments,
    runtime: &mut Runtime,
    gesture: Option<&Gesture>,
) -> Outcome {
    runtime.error.clone().map_or(Ok(()), Err)?;
    runtime.playback.replay(gesture.unwrap_or(&Gesture::default()));
    let view = View::of_size(arguments.size.unwrap_or_else(|| render_size(runtime)));
    let fps = arguments.fps.unwrap_or(DEFAULT_FPS);
    let shots: Box<dyn Iterator<Item = (f64, PathBuf)>> = match Sequence::parse(&arguments.output) {
        None => {
            Box::new([(arguments.time.unwrap_or_default(), arguments.output.clone())].into_iter())
        }
        Some(sequence) => {
            let length =
                runtime.project().script.duration().max(gesture.map_or(0.0, Gesture::length));
            Box::new(
                frames(arguments, length, fps)?
                    .map(move |frame| (frame as f64 / fps, sequence.path(frame))),
            )
        }
    };

    // One frame is encoded while the next is drawn.
    let (sender, drawn) = mpsc::sync_channel::<(PathBuf, Image)>(1);
    let mut faults = Vec::new();
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            drawn.into_iter().try_for_each(|(path, image)| output::write_png(&path, &image))
        });
        for (time, path) in shots {
            output::protect_inputs(runtime.project(), &path)?;
            let image = runtime.picture(time, view)?;
            faults.extend(take_faults(runtime));
            faults.dedup();
            if arguments.watch && !faults.is_empty() || sender.send((path, image)).is_err() {
                break;
            }
        }
        drop(sender);
        writer.join().unwrap_or_else(|_| Err(Diagnostic::new("cannot encode a PNG")))
    })?;
    fail_with(faults)
}

fn frames(arguments: &RenderArguments, length: f64, fps: f64) -> Result<Range<u64>, Failure> {
    let count = |seconds: f64| (seconds * fps - 1e-6).ceil() as u64;
    let frames = match (arguments.frames.clone(), arguments.duration) {
        (Some(frames), Some(duration)) => frames.start..frames.end.min(count(duration)),
        (Some(frames), None) => frames,
        (None, duration) => 0..count(duration.unwrap_or(length)),
    };
    if frames.is_empty() {
        return Err(Failure::Call(
            "there are no frames to render: give a --duration that covers some".into(),
        ));
    }
    Ok(frames)
}
