//! Shaders that compile, and then go wrong on the GPU.

use leafwright::runtime::Runtime;

use crate::{
    live::Live,
    support::{Folder, GREEN, await_reload, difference, eventually, is_like, share, view},
};

const SHEET: &str = "[sheet.card]\nshader = 'odd.wgsl'\ngrid = 4";
const WORLD: &str = "[world]\nshader = 'odd.wgsl'\n[ground]";
const FOREST: &str = "[forest.wood]\nshader = 'odd.wgsl'\ncount = 4\nmodel = 'builtin:grass'";

/// `n` is 0 until `body` changes it.
fn shader(function: &str, body: &str) -> String {
    let (head, result) = match function {
        "deform" => ("fn deform(v: Vertex) -> vec3f", "return v.position + n;"),
        "bend" => ("fn bend(position: vec3f) -> vec3f", "return position + n;"),
        _ => (
            "import builtin::flat::deform; fn surface(s: Surface) -> Surface",
            "var out = s; out.color = vec3f(0.0, 1.0 - n, 0.0); return out;",
        ),
    };
    format!(
        "{head} {{\nvar n = 0.0 * frame.time;\nlet zero = min(frame.time, 0.0);\n{body}\n{result} }}"
    )
}

fn project(scene: &str, function: &str, body: &str) -> Folder {
    Folder::with(&[
        ("scene.toml", scene),
        ("odd.wgsl", &shader(function, body)),
        (
            "spin.wgsl",
            "fn spin(x: f32) -> f32 { var y = x; while y < 1.0 { y *= 0.5; } return y; }",
        ),
    ])
}

fn faults_at(runtime: &mut Runtime, time: f64) -> Vec<String> {
    runtime.picture(time, view(32, 32)).unwrap();
    runtime.renderer.settle().unwrap();
    runtime.renderer.faults().iter().map(ToString::to_string).collect()
}

#[test]
fn each_mishap_of_each_function_is_told_with_its_file() {
    let (stuck, nan, huge) = ("loops for too long", "returns NaN", "returns numbers over");
    for (scene, function, body, words) in [
        (SHEET, "deform", "loop { n += zero; }", stuck),
        (SHEET, "deform", "n = package::spin::spin(zero);", stuck),
        (SHEET, "deform", "n = sqrt(zero - 1.0);", nan),
        (SHEET, "deform", "n = 1e30;", huge),
        (
            SHEET,
            "surface",
            "for (var i = 0; i < 99; i++) { for (var j = 0; j < 99; j++) {} }",
            stuck,
        ),
        (SHEET, "surface", "if s.uv.x > 0.8 { n = 1.0 / zero; }", nan),
        (WORLD, "bend", "while zero < 1.0 {}", stuck),
        (WORLD, "bend", "n = log(zero);", nan),
        (FOREST, "deform", "loop { n += zero; }", stuck),
        (FOREST, "deform", "n = 1.0 / zero;", nan),
        (FOREST, "surface", "n = -1e20;", huge),
    ] {
        let faults = faults_at(&mut project(scene, function, body).open(&[]), 0.0);
        let [fault] = &faults[..] else { panic!("{function}: {body}: {faults:?}") };
        assert!(fault.contains(&format!("`{function}` {words}")), "{body}: {fault}");
        assert!(fault.contains("odd.wgsl:1:"), "{fault}");
        assert_eq!(fault.contains("spin.wgsl:1:37"), body.contains("spin"), "{fault}");
    }
}

#[test]
fn a_surface_is_not_blamed_for_what_it_is_never_given() {
    let crowd = "[sheet.card]\nshader = 'odd.wgsl'\ngrid = 1\ncount = 400";
    for body in
        ["n = normalize(cross(dpdx(s.position), dpdy(s.position))).x;", "n = sqrt(s.normal.y);"]
    {
        let mut runtime = project(crowd, "surface", body).open(&[]);
        assert_eq!(faults_at(&mut runtime, 0.0), [""; 0], "{body}");
    }
}

#[test]
fn check_render_and_export_fail_on_a_stuck_shader() {
    let folder = project(SHEET, "deform", "loop { n += zero; }");
    for command in [
        "check scene.toml",
        "render scene.toml --size 16x16 -o a.png",
        "export scene.toml -o a.obj",
        "export scene.toml -o a.hlsl",
    ] {
        let [_, error] = folder.run(&command.split(' ').collect::<Vec<_>>(), 1);
        assert!(error.contains("loops for too long") && error.contains("odd.wgsl"), "{error}");
    }
}

#[test]
fn a_fault_lasts_as_long_as_its_cause_and_a_good_save_recovers() {
    let folder = project(SHEET, "surface", "while frame.time > 1.0 { n = 1.0; }");
    let mut runtime = folder.watch();
    let good = runtime.picture(0.0, view(32, 32)).unwrap();
    assert!(share(&good, |pixel| is_like(pixel, GREEN)) > 0.05);
    assert_eq!([2.0, 0.5, 2.0].map(|time| faults_at(&mut runtime, time).len()), [1, 0, 1]);
    // Once it is known to be stuck, no pixel enters the loop.
    assert_eq!(difference(&runtime.picture(2.0, view(32, 32)).unwrap(), &good), 0.0);
    assert_eq!(faults_at(&mut runtime, 2.0).len(), 1);

    folder.replace("odd.wgsl", "while frame.time > 1.0", "for (var i = 0; i < 2048; i++)");
    await_reload(&mut runtime);
    assert_eq!(faults_at(&mut runtime, 2.0), [""; 0]);
    let after = runtime.picture(2.0, view(32, 32)).unwrap();
    assert_eq!(share(&after, |pixel| is_like(pixel, GREEN)), 0.0, "the honest loop has run");
}

#[test]
fn an_export_has_the_loops_as_they_were_written() {
    let folder = project(SHEET, "deform", "for (var i = 0; i < 3; i++) { n += sin(n + zero); }");
    for name in ["a.hlsl", "a.glsl"] {
        folder.run(&["export", "scene.toml", "-o", name], 0);
        let code = folder.read(name);
        assert!(
            code.contains("while") && !code.contains("round") && !code.contains("2048"),
            "{code}"
        );
    }
}

#[test]
fn the_window_shows_a_mishap_or_a_warning_until_the_next_good_save() {
    let folder = project(SHEET, "deform", "n = 1.0 / zero;");
    folder.replace("odd.wgsl", "fn deform", "fn surfase() {}\nfn deform");
    let mut live = Live::open(&folder.path("scene.toml"));
    let mut shown = || {
        live.frame();
        let messages = &live.0.player.messages;
        (messages.faults().count(), messages.lines.len())
    };
    eventually("both", || (shown() == (1, 1)).then_some(()));
    folder.write("odd.wgsl", shader("deform", ""));
    eventually("neither", || (shown() == (0, 0)).then_some(()));
}

#[test]
fn a_warning_is_printed_and_fails_nothing() {
    let folder = project(SHEET, "deform", "");
    folder.replace("odd.wgsl", "fn deform", "fn surfase() {}\nfn deform");
    let [json, checked] = folder.run(&["check", "scene.toml", "--json"], 0);
    let [_, rendered] = folder.run(&["render", "scene.toml", "--size", "8x8", "-o", "a.png"], 0);
    assert!(json.contains(r#""severity":"warning""#), "{json}");
    assert!(checked.starts_with("warning: `surfase` is never run") && rendered == checked);
}
