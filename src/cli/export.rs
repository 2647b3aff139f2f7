//! `export`: shapes, animation or a shader.

use super::{Failure, Outcome, arguments::ExportArguments, gesture, job::Foreman, say};
use crate::{
    output::Export,
    runtime::{Options, Runtime},
};

pub fn run(arguments: &ExportArguments) -> Outcome {
    let export = Export {
        path: arguments.output.clone(),
        gesture: gesture(&arguments.scene)?,
        time: arguments.time,
        duration: arguments.duration,
        object: arguments.object.clone(),
        tolerance: arguments.tolerance.map(|percent| percent as f32),
        vat: arguments.vat,
        fps: arguments.fps,
    };
    export.check().map_err(Failure::of_call)?;
    let mut runtime = Runtime::open(arguments.scene.request(), Options::default())?;
    Foreman::new(false).oversee(|watcher| {
        let written = export.write(&mut runtime, watcher)?;
        for companion in written.iter().filter(|path| **path != export.path) {
            say(format_args!("also wrote {}", companion.display()));
        }
        Ok(())
    })
}
