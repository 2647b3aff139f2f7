//! The binary, as people call it.

mod schema;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn new_makes_a_project_that_works_and_never_overwrites() {
    let folder = Folder::with(&[]);
    folder.run(&["new", "plain"], 0);
    assert_eq!(
        folder.run(&["check", "plain/scene.toml"], 0)[0].lines().next(),
        Some("book.main: 20 pages")
    );

    let name = "it's \"my\" größe #1.pdf";
    folder.write(name, pdf::book(7));
    folder.run(
        &[
            "new",
            "deep/own",
            "--from",
            name,
            "--set",
            "book.main.binding=right",
            "--set",
            "render.lod=false",
        ],
        0,
    );
    assert!(folder.run(&["check", "deep/own/scene.toml"], 0)[0].contains("book.main: 7 pages"));
    assert!(folder.read("deep/own/scene.toml").contains("binding = \"right\""));

    folder
        .run(&["new", "borrowed", "--from", name, "--set", "book.main.shader=plain/curl.wgsl"], 0);
    folder.run(&["render", "borrowed/scene.toml", "--size", "8x8", "-o", "100%done/a.png"], 0);
    assert!(folder.path("100%done/a.png").exists());

    folder.write("plain/curl.wgsl", "mine");
    assert!(folder.run(&["new", "plain"], 1)[1].contains("already there"));
    assert_eq!(folder.read("plain/curl.wgsl"), "mine");
    assert!(folder.run(&["new", "other", "--from", "missing.pdf"], 1)[1].contains("missing.pdf"));
    assert!(!folder.path("other").exists());
}

#[test]
fn a_new_project_looks_like_the_bare_book_and_both_take_the_readmes_curl() {
    let folder = Folder::with(&[]);
    folder.write("book.pdf", pdf::book(8));
    folder.run(&["new", ".", "--from", "book.pdf"], 0);
    let pictures = |sets: &[&str]| {
        let sets = [&["book.main.params.progress=0.5"], sets].concat();
        ["scene.toml", "book.pdf"]
            .map(|input| open(&folder.path(input), &sets).picture(0.0, view(96, 54)).unwrap())
    };
    let [project, bare] = pictures(&[]);
    assert!(project.pixels == bare.pixels);

    let readme = std::fs::read_to_string(checkout("README.md")).unwrap();
    folder.write(
        "curl.wgsl",
        readme.split("```").find_map(|block| block.strip_prefix("wgsl")).unwrap(),
    );
    folder.run(&["check", "scene.toml"], 0);
    let [project, replaced] =
        pictures(&[&format!("book.main.shader={:?}", folder.path("curl.wgsl"))]);
    assert!(project.pixels == replaced.pixels && difference(&bare, &replaced) > 0.01);
}

#[test]
fn a_bad_input_names_the_file_and_the_cause() {
    let folder = Folder::with(&[
        ("empty.pdf", ""),
        ("text.pdf", "not a PDF"),
        ("empty.toml", ""),
        ("nothing/notes.txt", ""),
    ]);
    for (input, cause) in [
        ("missing.pdf", "no such file"),
        ("missing.toml", "no such file"),
        ("empty.pdf", "empty"),
        ("text.pdf", "not"),
        ("empty.toml", "empty"),
        ("nothing", "no images"),
    ] {
        let commands: [&[&str]; 3] =
            [&["check", input], &["render", input, "-o", "a.png"], &["play", input]];
        for command in commands {
            let [_, error] = folder.run(command, 1);
            assert!(error.contains(input) && error.contains(cause), "{command:?}: {error}");
        }
    }
    assert!(!folder.path("a.png").exists());
}

#[test]
fn a_fault_in_a_scene_points_at_its_place_and_says_what_to_do() {
    let folder = Folder::with(&[]);
    for (scene, place, advice) in [
        ("[sheet.card]\nparams = { laed = 3 }", "2:12", "did you mean `lead`?"),
        ("# 页面\r\n[sheet.card]\r\nsise = [1, 2]", "3:1", "did you mean `size`?"),
        ("[shet.card]", "1:2", "did you mean `sheet`?"),
        ("[sheet]\nsize = [1, 2]", "2:1", "[sheet.main]"),
        ("[[sheet]]", "1:3", "single brackets"),
        ("[sheet.card]\nsize = [1, 2, 3]", "2:8", "2 numbers"),
        ("[sheet.card]\nsize = [0, 2]", "2:8", "above 0"),
        ("[sheet.card]\ngrid = [4000, 2.5]", "2:8", "1 to 1024"),
        ("[sheet.card]\nposition = [nan, 0, 0]", "2:12", "finite"),
        ("[sheet.card]\ncount = 1e9", "2:9", "1 to 1000000"),
        ("[sheet.card]\ncount = 3\n[sheet.card.3]\nparams.lead = 1", "4:8", "from 0 to 2"),
        ("[sheet.card]\nshader = 'builtin:papre'", "2:10", "did you mean `builtin:paper`?"),
        ("[sheet.card]\nfront = \"art\\card.png\"", "2:", "write a path with `/`"),
        ("[book.main]\nbinding = 'left'", "1:7", "add `pages"),
        ("[book.main]\npgaes = 'a.pdf'", "2:1", "did you mean `pages`?"),
        ("[camera.postion]", "1:9", "did you mean `position`?"),
        ("format = 2", "1:10", "reads format 1"),
        ("[sheet.card", "1:", "]"),
    ] {
        folder.write("scene.toml", scene);
        let error = leafwright::runtime::validate(&request(&folder.path("scene.toml"), &[]))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(&format!("scene.toml:{place}")) && error.contains(advice),
            "{scene}\n{error}"
        );
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let folder = Folder::with(&[("scene.toml", "[sheet.card]")]);
    for call in [
        "render scene.toml",
        "render scene.toml -o a.xyz",
        "render scene.toml -o a.png --size 0x10",
        "render scene.toml -o a.png --time nan",
        "check scene.toml --set oops",
        "check",
    ] {
        folder.run(&call.split(' ').collect::<Vec<_>>(), 2);
    }
    assert!(folder.run(&["chek", "scene.toml"], 2)[1].contains("did you mean `check`?"));
    assert!(
        folder.run(&["check", "scene.toml", "--set", "sheet.crad.gloss=1"], 1)[1]
            .contains("did you mean `sheet.card`?")
    );
}

#[test]
fn a_page_that_cannot_be_decoded_is_a_placeholder_and_an_error() {
    let folder = Folder::with(&[("pages/2.png", "\u{89}PNG, and then nothing of the kind")]);
    ["pages/1.png", "pages/10.png"].iter().for_each(|name| folder.paint(name, [20, 28], |_| BLUE));
    let [listed, error] = folder.run(&["check", "pages"], 1);
    assert!(listed.contains("book.main: 3 pages") && error.contains("2.png"), "{listed}{error}");
    let [_, error] = folder.run(
        &["render", "pages", "-o", "a.png", "--size", "200x120", "--set", "book.main.page=2"],
        1,
    );
    assert!(error.contains("2.png"), "{error}");
    assert!(share(&folder.picture("a.png"), |pixel| is_like(pixel, BLUE)) > 0.1);
    assert!(folder.run(&["render", "pages", "-o", "pages/1.png"], 1)[1].contains("own files"));
}

#[test]
fn an_obj_holds_each_sheet_as_it_is_drawn() {
    let scene = "[ground]\n[sheet.\"two cards\"]\ncount = 2\ngrid = [4, 2]\nspacing = 10\nshader = 'builtin:spine_roll'\n1.params.progress = 1";
    let folder = Folder::with(&[("scene.toml", scene)]);
    folder.run(&["export", "scene.toml", "-o", "a.obj"], 0);
    let obj = folder.read("a.obj");
    let rows = |tag: &str| -> Vec<&str> {
        obj.lines().filter_map(|line| line.strip_prefix(tag)).collect()
    };
    assert_eq!(rows("o "), ["sheet.two_cards.0", "sheet.two_cards.1"]);
    assert_eq!(["v ", "vt ", "vn ", "f "].map(|tag| rows(tag).len()), [30, 30, 30, 32]);
    let is_near = |row: &str, want: &[f32]| {
        row.split(' ')
            .zip(want)
            .all(|(got, want)| (got.parse::<f32>().unwrap() - want).abs() < 3e-3)
    };
    let angle = 2.0_f32 / 0.7;
    assert!(is_near(rows("v ")[19], &[5.0 + 0.7 * angle.sin(), 0.7 - 0.7 * angle.cos(), -1.4]));
    assert!(
        is_near(rows("vn ")[19], &[-angle.sin(), angle.cos(), 0.0])
            && is_near(rows("vt ")[19], &[1.0, 1.0])
    );

    folder.write("nan.wgsl", "struct Params { progress: f32, radius: f32 }\nfn deform(v: Vertex, p: Params) -> vec3f { return v.position / p.radius; }");
    let commands: [&[&str]; 2] = [&["check"], &["export", "-o", "a.obj"]];
    for command in commands {
        let [_, error] = folder.run(
            &[command, &["scene.toml", "--set", "sheet.two cards.shader=nan.wgsl"]].concat(),
            1,
        );
        assert!(error.contains("nan.wgsl") && error.contains("NaN"), "{error}");
    }
    assert_eq!(folder.read("a.obj"), obj);
}

#[test]
fn render_watch_replaces_its_picture_after_each_good_save() {
    let folder = Folder::with(&[("scene.toml", "[sky]\ncolor = '#ff0000'")]);
    let mut command =
        folder.command(&["render", "scene.toml", "-o", "a.png", "--size", "8x8", "--watch"]);
    let mut process =
        Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut written = BufReader::new(process.0.stdout.take().unwrap()).lines();
    let mut errors = BufReader::new(process.0.stderr.take().unwrap()).lines();
    let color = || pixel(&folder.picture("a.png"), glam::Vec2::ZERO);
    written.next().unwrap().unwrap();
    assert_eq!(color(), RED);
    folder.write("scene.toml", "[sky]\ncolor = ");
    assert!(errors.any(|line| line.unwrap().contains("scene.toml:2:")));
    assert_eq!(color(), RED);
    folder.write("scene.toml", "[sky]\ncolor = '#0000ff'");
    written.next().unwrap().unwrap();
    assert_eq!(color(), BLUE);
}

#[test]
fn bench_prints_one_line_of_json() {
    let scene = checkout("benches/scenes/pages-100.toml");
    let [line, _] = Folder::with(&[]).run(
        &["bench", scene.to_str().unwrap(), "--size", "64x36", "--warmup", "1", "--frames", "3"],
        0,
    );
    let report: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(line.lines().count(), 1);
    assert_eq!(
        [&report["workload"], &report["count"], &report["size"], &report["frames"]]
            .map(ToString::to_string),
        ["\"pages\"", "100", "\"64x36\"", "3"]
    );
    assert!(report["frame_ms"]["median"].as_f64().unwrap() > 0.0 && report["adapter"].is_string());
}

#[test]
fn check_json_gives_an_editor_the_place_of_each_fault() {
    let folder = Folder::with(&[("scene.toml", "[sheet.\"größe\"]"), ("pages/1.png", "\u{89}PNG")]);
    folder.paint("pages/2.png", [20, 28], |_| BLUE);
    let check = |input: &str, code| -> serde_json::Value {
        let [line, _] = folder.run(&["check", input, "--json"], code);
        assert_eq!(line.lines().count(), 1);
        serde_json::from_str(&line).unwrap()
    };
    let clean = json!({ "objects": { "sheet.größe": "1 sheet" }, "diagnostics": [] });
    assert_eq!(check("scene.toml", 0), clean);

    folder.write("scene.toml", "# 页面\nsheet.\"größe\".sise = 2");
    let misspelt = json!({
        "file": "scene.toml", "line": 2, "column": 15, "end": { "line": 2, "column": 19 },
        "severity": "error", "message": "`sheet.größe` has no key `sise`\ndid you mean `size`?",
    });
    assert_eq!(check("scene.toml", 1), json!({ "objects": {}, "diagnostics": [misspelt] }));

    folder.write("scene.toml", "sheet.card.shader = 'curl.wgsl'");
    folder.write(
        "curl.wgsl",
        "fn deform(v: Vertex) -> vec3f {\nlet a = v.position;\nlet a = v.normal;\nreturn a; }",
    );
    let twice = check("scene.toml", 1);
    let entries = twice["diagnostics"].as_array().unwrap().iter();
    let places: Vec<_> =
        entries.map(|it| json!([it["severity"], it["file"], it["line"]])).collect();
    assert_eq!(places, [json!(["error", "curl.wgsl", 3]), json!(["note", "curl.wgsl", 2])]);

    for (input, objects, cause) in
        [("missing.toml", json!({}), "no such file"), ("pages", json!("2 pages"), "1.png")]
    {
        let report = check(input, 1);
        let fault = &report["diagnostics"][0];
        assert_eq!(*report["objects"].get("book.main").unwrap_or(&report["objects"]), objects);
        assert!(fault["message"].as_str().unwrap().contains(cause) && fault["line"].is_null());
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let folder = Folder::with(&[]);
    folder.write("completions", &folder.run(&["completions", "bash"], 0)[0]);
    let complete = |words: &[&str]| {
        let script = r#". ./completions; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _leafwright leafwright "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script, "bash"]).args(words).current_dir(folder.path(""));
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete(&["leafwright", "ren"]), "render\n");
    assert_eq!(complete(&["leafwright", "render", "a.pdf", "--sh"]), "--shutter\n");
}
