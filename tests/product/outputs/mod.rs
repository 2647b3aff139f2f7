//! What `render` and `export` write, as tools that we did not write see it.

mod baked;
mod compute;
mod engines;
mod failures;
mod pictures;
mod remote;
mod video;

use std::{fs, process::Command};

use crate::support::{Folder, pdf};

/// A card that curls over a second, seen from above, with one colour on each side.
const CARD: &str = r##"script = "turn.rhai"
[sheet.card]
front = "front.png"
back = "back.png"
params = { tilt = -0.4 }
[camera]
position = [0, 5, 0]
target = [0, 0, 0]
[render]
size = [96, 54]
shadows = "hard"
"##;

const BOOK: &str = r#"script = "turn.rhai"
[book.main]
pages = "book.pdf"
page = 2
grid = [32, 24]
params = { tilt = -0.3 }
"#;

fn card() -> Folder {
    let script = r#"tween("sheet.card.params.progress", 1, 1);"#;
    let folder = Folder::with(&[("scene.toml", CARD), ("turn.rhai", script)]);
    folder.paint("front.png", [4, 4], |_| [200, 40, 60, 255]);
    folder.paint("back.png", [4, 4], |_| [30, 170, 90, 255]);
    folder
}

/// Turns on, and then back.
fn book() -> Folder {
    let script = r#"let b = book("main"); wait(0.2); b.turn(); wait(0.1); b.go_to(2, 0.6);"#;
    let folder = Folder::with(&[("scene.toml", BOOK), ("turn.rhai", script)]);
    folder.write("book.pdf", pdf::book(8));
    folder
}

/// Runs the binary with arguments that have no spaces in them, and returns its stderr.
fn run(folder: &Folder, line: &str, code: i32) -> String {
    let [_, stderr] = folder.run(&line.split(' ').collect::<Vec<_>>(), code);
    stderr
}

/// Runs another program in the folder, and returns its stdout.
fn tool(folder: &Folder, program: &str, arguments: &[&str]) -> Vec<u8> {
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir(folder.path("")).env_remove("PWD").output();
    let output =
        output.unwrap_or_else(|error| panic!("{program}, which `make test` installs: {error}"));
    let said = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{program} {arguments:?}\n{}", said.concat());
    output.stdout
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Hidden files too, in order.
fn names(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(inner)).into_iter().flatten();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
