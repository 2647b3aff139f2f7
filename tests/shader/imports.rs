//! Shaders made of several files.

use std::fs;

use glam::{Vec3, vec3};
use leafwright::{param::Value, shader::Shader, source::Files};

use crate::{FLAT, assert_files_refused, builtin, gpu, load, load_files, names};

#[test]
fn every_form_of_import_works_and_private_names_stay_apart() {
    let main = "
        import package::{a::{one, two as second}, lib::b,};
        const own = 7.0;
        fn deform(v: Vertex) -> vec3f {
            return vec3f(one() + second, b::three(b::Box(own)), super::lib::c::own);
        }";
    let a = "import package::lib::b; const own = 1.0; const two = b::own; fn one() -> f32 { return own; }";
    let b = "
        import super::super::a::one; import super::c;
        const own = 20.0;
        struct Box { own: f32 }
        fn three(it: Box) -> f32 { return it.own + one() + c::own + package::main::own; }";
    let files = [
        ("main.wgsl", main),
        ("a.wgsl", a),
        ("lib/b.wgsl", b),
        ("lib/c.wesl", "const own = 300.0;"),
    ];
    assert_eq!(gpu::deform(load_files(&files).unwrap(), Vec3::ZERO), vec3(21.0, 315.0, 300.0));
}

#[test]
fn a_file_is_the_same_by_any_path() {
    let main = "
        import package::{a::Box, lib::b::make};
        fn deform(v: Vertex) -> vec3f { let it: Box = make(); return it.size; }";
    let b = "import super::super::a::Box; fn make() -> Box { return Box(); }";
    load_files(&[("main.wgsl", main), ("a.wgsl", "struct Box { size: vec3f }"), ("lib/b.wgsl", b)])
        .unwrap();
}

#[test]
fn an_effect_can_be_wrapped() {
    let wrapper = load(
        "import builtin::paper;
         struct Params {
             page: paper::Params,
             /// @default(1)
             lift: f32,
         }
         fn deform(v: Vertex, p: Params) -> vec3f {
             return paper::deform(v, p.page) + vec3f(0.0, p.lift, 0.0);
         }",
    )
    .unwrap();
    assert_eq!(names(&wrapper), ["progress", "tilt", "lead", "lift"]);
    assert_eq!(wrapper.params[..3], builtin("paper").params);
    let turned = gpu::Deformer::new(wrapper).run(&[("progress", Value::Number(1.0))], &[Vec3::X]);
    assert!(turned[0].distance(vec3(-1.0, 1.0, 0.0)) < 1e-4, "{turned:?}");
}

#[test]
fn an_imported_deform_brings_its_parameters() {
    let shader = load(
        "import builtin::paper::deform;
         struct Params {
             gloss: f32,
             /// @default(8)
             lead: f32,
         }
         fn surface(s: Surface, p: Params) -> Surface { var out = s; out.roughness = p.gloss; return out; }",
    )
    .unwrap();
    assert_eq!(names(&shader), ["gloss", "lead", "progress", "tilt"]);
    assert_eq!(shader.params[1].default, Value::Number(8.0));
}

#[test]
fn mistakes_are_shown_in_the_file_that_has_them() {
    let good = "fn ripple() -> vec3f { return vec3f(); }";
    let uses = "fn deform(v: Vertex) -> vec3f { return waves::ripple(); }";
    for (import, waves, words) in [
        ("import package::waves;", "// é\nfn ripple() -> vec3f { return §sea; }", "`sea`"),
        ("import package::waves;", "fn ripple() -> vec3f §{ return vec3f();", "never closed"),
        ("import package::waves;", "fn ripple() -> vec3f { return §dpdx(vec3f()); }", "cannot use"),
        ("import package::waves::§riple;", good, "did you mean `ripple`"),
        ("import package::§sea::ripple;", good, "sea.wgsl: no such file"),
        ("import builtin::§nose::value_noise;", good, "did you mean `noise`"),
        ("import §waves::ripple;", good, "write `package::waves`"),
        ("import package::waves::§*;", good, "expected a name"),
        ("import §\"waves.wgsl\";", good, "import package::"),
        ("§#include \"waves.wgsl\"", good, "import package::"),
        ("import package::waves; const a = §waves;", good, "a whole file"),
        ("import package::waves; const §waves = 1;", good, "defined twice"),
    ] {
        assert_files_refused(
            &[("main.wgsl", &format!("{import}\n{uses}")), ("waves.wgsl", waves)],
            words,
        );
    }
}

#[test]
fn a_shader_depends_on_its_imports_even_when_they_are_missing() {
    let folder = tempfile::tempdir().unwrap();
    let (main, waves) = (folder.path().join("main.wgsl"), folder.path().join("waves.wgsl"));
    fs::write(&main, format!("import package::waves::height; {FLAT}")).unwrap();
    for (loads, next) in [(false, "const height = 1;"), (true, "const height = 2;")] {
        let files = Files::default();
        assert_eq!(Shader::load(&main, &files).is_ok(), loads);
        assert!(!files.dependencies().changed());
        fs::write(&waves, next).unwrap();
        assert!(files.dependencies().changed());
    }
}
