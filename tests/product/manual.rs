//! The tutorials are followed, and the manual's other examples are loaded. Those of the guides to
//! scripts and shaders are in `tests/script` and `tests/shader`.

use std::{fs, path::PathBuf};

use leafwright::runtime::{self, Gesture, Input};

use crate::support::*;

/// A block of code, opened by a line such as "```diff scene.toml".
struct Block<'a> {
    language: &'a str,
    file: Option<&'a str>,
    code: &'a str,
}

fn blocks(page: &str) -> impl Iterator<Item = Block<'_>> {
    page.split("```").skip(1).step_by(2).map(|block| {
        let (opening, code) = block.split_once('\n').unwrap();
        let mut words = opening.split(' ');
        Block { language: words.next().unwrap(), file: words.next(), code }
    })
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(checkout("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(checkout));
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each hunk changes the last place that it fits.
fn patched(text: String, diff: &str) -> String {
    diff.split("@@\n").fold(text, |text, hunk| {
        let [old, new] = ['+', '-'].map(|other| -> String {
            let lines = hunk.split_inclusive('\n').filter(|line| !line.starts_with(other));
            lines.map(|line| &line[1..]).collect()
        });
        let (before, after) =
            text.rsplit_once(&old).unwrap_or_else(|| panic!("{old}\nis not in\n{text}"));
        [before, &new, after].concat()
    })
}

/// Runs its commands and makes its edits, in a folder that `new` is pointed at. After each, the scene
/// must load, which stands in for the window. Pictures are small and few.
fn follow(tutorial: &str) -> Folder {
    let page = fs::read_to_string(checkout(&format!("docs/tutorial-{tutorial}.md"))).unwrap();
    let folder = Folder::with(&[]);
    for Block { language, file, code } in blocks(&page) {
        match (language, file) {
            ("diff", Some(file)) => folder.write(file, patched(folder.read(file), code)),
            (_, Some(file)) => folder.write(file, code),
            ("sh", None) => code.lines().for_each(|line| run(&folder, line)),
            _ => panic!("this names no file:\n{code}"),
        }
        runtime::validate(&request(&folder.path("scene.toml"), &[])).unwrap();
    }
    folder
}

fn run(folder: &Folder, line: &str) {
    let words: Vec<_> = line.split_whitespace().take_while(|word| *word != "#").collect();
    let arguments = match &words[..] {
        ["cd", _] | ["leafwright", "scene.toml"] | ["leafwright", "play", "scene.toml"] => return,
        ["leafwright", "new", _, rest @ ..] => [&["new", "."], rest].concat(),
        ["leafwright", "render", rest @ ..] => {
            let rate: &[&str] = if line.contains(".mp4") { &["--fps", "1"] } else { &[] };
            [&["render", "--set", "render.size=[96, 54]"], rate, rest].concat()
        }
        ["leafwright", rest @ ..] => rest.to_vec(),
        _ => panic!("cannot follow `{line}`"),
    };
    folder.run(&arguments, 0);
}

#[test]
fn the_curl_ripples_in_the_air_and_lies_flat() {
    let folder = follow("curl");
    assert!(folder.path("turn.png").exists() && folder.read("curl.hlsl").contains("ripple"));
    let change_at = |progress: &str| {
        let [rippled, plain] = ["0.3", "0"].map(|ripple| {
            let sets = [("progress", progress), ("ripple", ripple)];
            let sets = sets.map(|(key, value)| format!("book.main.params.{key}={value}"));
            folder.open(&[&sets[0], &sets[1]]).picture(0.0, view(96, 54)).unwrap()
        });
        difference(&rippled, &plain)
    };
    assert!(change_at("0.5") > 0.005 && change_at("0") == 0.0);
}

#[test]
fn the_film_takes_seven_seconds_and_the_kiosk_closes_itself() {
    let folder = follow("sequence");
    assert!(folder.path("film.mp4").exists());
    let mut runtime = folder.open(&[]);
    assert_eq!(runtime.project().script.duration(), 7.0);
    let page_at = |time| {
        runtime.seek(time).unwrap();
        runtime.playback.input(Input::Key(if time == 8.0 { "Right" } else { "x" }.into()));
        runtime.playback.state.page(runtime.project().named("book.main").unwrap())
    };
    assert_eq!([0.4, 3.9, 8.0, 10.0, 28.0].map(page_at), [1, 6, 16, 16, 1]);
}

#[test]
fn the_world_is_a_pipe() {
    let folder = follow("world");
    assert!(folder.read("pipe.glsl").contains("swerve"));
    // On flat land, the top corners would be sky.
    let picture = folder.picture("pipe.png");
    for x in [0.0, 95.0] {
        let [_, green, blue, _] = pixel(&picture, glam::Vec2::new(x, 0.0));
        assert!(green > blue, "{green} {blue}");
    }
}

/// Whatever file an example names, there is one of that kind.
fn provide_files(folder: &Folder, code: &str) {
    for name in code.split('"').skip(1).step_by(2).flat_map(|text| text.split('#').next()) {
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("pdf") => folder.write(name, pdf::book(8)),
            Some("png" | "jpg") => folder.paint(name, [4, 4], |_| GREEN),
            Some("glb") => folder.write(name, fs::read(checkout("scenes/art/road.glb")).unwrap()),
            Some("wgsl") => folder.write(name, "import builtin::paper::deform;"),
            Some("rhai") => folder.write(name, ""),
            _ => {}
        }
    }
}

#[test]
fn the_other_examples_load() {
    let (folder, mut count) = (Folder::with(&[]), 0);
    let scene = folder.path("scene.toml");
    for (path, page) in pages() {
        for Block { language, code, .. } in blocks(&page).filter(|block| block.file.is_none()) {
            provide_files(&folder, code);
            match language {
                "toml" if code.starts_with("[tissue]") => {
                    let as_book = "[book.main]\npages = 'builtin:/scenes/art/handbook.pdf'";
                    folder.write("scene.toml", code.replace("[tissue]", as_book));
                }
                "toml" => folder.write("scene.toml", code),
                "rhai" if !path.ends_with("scripts.md") => {
                    folder.write("a.rhai", code);
                    folder.write("a.pdf", pdf::book(8));
                    folder.write("scene.toml", "script = 'a.rhai'\nbook.main.pages = 'a.pdf'");
                }
                "json" if code.contains("events") => {
                    folder.write("gesture.json", code);
                    Gesture::load(&folder.path("gesture.json")).unwrap();
                }
                _ => continue,
            }
            if let Err(error) = runtime::validate(&request(&scene, &[])) {
                panic!("in {}: {error}", path.display());
            }
            count += 1;
        }
    }
    assert!(count >= 9, "{count}");
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| -> String {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
    };
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).flat_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            assert!(target.exists() && (wanted.is_empty() || has_heading()), "{path:?}: {link}");
        }
    }
}
