//! The benchmarks that `leafwright bench` cannot run, as they need saves, input or a new process.
//! `cargo bench --bench live -- NAME...` prints a line of JSON for each; with no name, for all.

mod books;
mod crowds;
mod panels;
mod saves;

use std::{
    path::Path,
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use glam::UVec2;
use leafwright::runtime::{Options, Request, Runtime, View};
use serde_json::Value;

type Benchmark = (&'static str, fn() -> Value);

const BENCHMARKS: [Benchmark; 14] = [
    ("start", saves::start),
    ("trees", saves::trees),
    ("reload", saves::reload),
    ("reload-demo", saves::reload_demo),
    ("reload-forest", saves::reload_forest),
    ("script", saves::script),
    ("seek", books::seek),
    ("drag", books::drag),
    ("open", books::open),
    ("riffle", books::riffle),
    ("grids", crowds::grids),
    ("canopy", crowds::canopy),
    ("shaders", crowds::shaders),
    ("panels", panels::panels),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--first-frame", input] => saves::first_frame(input.as_ref()),
        ["--riffle", input] => books::riffle_through(input.as_ref()),
        ref names => {
            for (name, run) in
                BENCHMARKS.iter().filter(|it| names.is_empty() || names.contains(&it.0))
            {
                let mut report = run();
                report["workload"] = (*name).into();
                println!("{report}");
            }
        }
    }
}

/// This program, to be run again in one of its other roles.
fn child(role: &str, input: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("a program has a path"));
    command.arg(role).arg(input).stdout(std::process::Stdio::piped());
    command
}

fn run(input: &Path, watches: bool) -> Runtime {
    let options = Options { watch: watches.then(|| Arc::new(|| ()) as _), gpu: None };
    Runtime::open(Request { input: input.into(), assignments: Vec::new() }, options)
        .expect("the scene loads")
}

fn view(width: u32, height: u32) -> View {
    View::of_size(UVec2::new(width, height))
}

fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    ms(began.elapsed())
}
