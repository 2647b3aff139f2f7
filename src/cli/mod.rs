//! Arguments in, exit code out: 1 for a fault in the user's files, 2 for a wrong call.

mod arguments;
pub mod bench;
mod check;
mod examples;
mod export;
mod job;
mod new;
mod parse;
mod render;

use std::{env, fmt::Display, io::Write, path::Path, process::ExitCode};

use clap::{CommandFactory, Parser, error::ErrorKind};

use crate::{
    diagnostic::{Diagnostic, Result, nearest},
    remote::Links,
    runtime::{Gesture, Notice, Options, Runtime},
    scene,
    studio::{self, Mode, Show},
};
use arguments::{Arguments, Command, SceneArguments};

enum Failure {
    Files(Vec<Diagnostic>),
    Call(String),
    Interrupted,
}

impl Failure {
    fn of_call(fault: Diagnostic) -> Self {
        Self::Call(fault.message)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Files(vec![fault])
    }
}

type Outcome = Result<(), Failure>;

pub fn main() -> ExitCode {
    // Without a desktop session, Mesa's layer for choosing the display's GPU only prints errors.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"]
        .iter()
        .all(|name| env::var_os(name).is_none())
    {
        // SAFETY: there is no other thread yet.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    match check_spelling().and_then(|()| run(Arguments::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Files(faults)) => {
            faults.iter().for_each(|fault| eprintln!("{fault}"));
            ExitCode::FAILURE
        }
        Err(Failure::Interrupted) => {
            eprintln!("interrupted: what was not finished has been removed");
            ExitCode::from(130)
        }
        Err(Failure::Call(message)) => {
            Arguments::command().error(ErrorKind::InvalidValue, message).exit()
        }
    }
}

/// A misspelt command would be taken for the studio's INPUT.
fn check_spelling() -> Outcome {
    let Some(first) = env::args_os().nth(1).filter(|it| !Path::new(it).exists()) else {
        return Ok(());
    };
    let (first, program) = (first.to_string_lossy(), Arguments::command());
    match nearest(&first, program.get_subcommands().map(|command| command.get_name())) {
        Some(meant) if meant != first => Err(Failure::Call(format!(
            "there is no command or file `{first}`: did you mean `{meant}`?"
        ))),
        _ => Ok(()),
    }
}

fn run(Arguments { command, input, overrides, gesture, links }: Arguments) -> Outcome {
    match command {
        None => {
            let input = input.unwrap_or("builtin:demo.toml".into());
            show(&SceneArguments { input, overrides, gesture }, Mode::Studio, links.into())
        }
        Some(Command::Play { scene, lock, links }) => {
            show(&scene, Mode::Play { lock }, links.into())
        }
        Some(Command::New { folder, from, overrides }) => {
            new::run(&folder, from.as_deref(), overrides.assignments)
        }
        Some(Command::Check { scene, json }) => check::run(&scene, json),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Bench { scene, size, warmup, frames }) => {
            bench::run(&scene, size, warmup, frames)
        }
        Some(Command::Schema) => {
            say(scene::schema());
            Ok(())
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "leafwright", &mut script);
            say(String::from_utf8_lossy(&script));
            Ok(())
        }
    }
}

fn show(scene: &SceneArguments, mode: Mode, links: Links) -> Outcome {
    let waits_for_mending = mode == Mode::Studio && scene.is_editable();
    Ok(studio::run(Show {
        request: scene.request(),
        gesture: gesture(scene)?,
        mode,
        links,
        waits_for_mending,
    })?)
}

fn gesture(scene: &SceneArguments) -> Result<Option<Gesture>> {
    scene.gesture.as_deref().map(Gesture::load).transpose()
}

fn open(scene: &SceneArguments) -> Result<Runtime> {
    let gesture = gesture(scene)?;
    let mut runtime = Runtime::open(scene.request(), Options::default())?;
    warn(&runtime);
    gesture.inspect(|gesture| runtime.playback.replay(gesture));
    Ok(runtime)
}

fn warn(runtime: &Runtime) {
    runtime.project().warnings().iter().for_each(|warning| eprintln!("{warning}"));
}

fn take_faults(runtime: &mut Runtime) -> Vec<Diagnostic> {
    let mut faults = runtime.renderer.faults();
    faults.extend(runtime.playback.notices.drain(..).filter_map(print_unless_fault));
    faults
}

fn print_unless_fault(notice: Notice) -> Option<Diagnostic> {
    match notice {
        Notice::Fault(fault) => return Some(fault),
        Notice::Printed(line) => eprintln!("{line}"),
        Notice::Link(_) => {}
    }
    None
}

/// Faults in the order that they came, each once.
#[derive(Default)]
struct Faults(Vec<Diagnostic>);

impl Faults {
    fn add(&mut self, faults: impl IntoIterator<Item = Diagnostic>) {
        for fault in faults {
            if !self.0.contains(&fault) {
                self.0.push(fault);
            }
        }
    }

    fn outcome(self) -> Outcome {
        if self.0.is_empty() { Ok(()) } else { Err(Failure::Files(self.0)) }
    }
}

fn fail_with(found: Vec<Diagnostic>) -> Outcome {
    let mut faults = Faults::default();
    faults.add(found);
    faults.outcome()
}

/// Unlike `println!`, it does not panic when the reader has gone.
fn say(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}
