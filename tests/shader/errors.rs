//! Bad shaders get an error at the right place, and never a crash.

use crate::{FLAT, assert_refused, gpu, load};

fn in_deform(body: &str) -> String {
    format!(
        "var t: texture_2d<f32>; struct Params {{ radius: f32 }} fn half(a: vec3f) {{}}
         fn deform(v: Vertex, p: Params) -> vec3f {{\n/* 页面 */ {body}\nreturn v.position; }}"
    )
}

#[test]
fn mistakes_in_a_function_are_told_in_wgsl_terms() {
    for (body, words) in [
        ("let a = v.§positon;", "did you mean `position`"),
        ("let a = p.§raduis;", "did you mean `radius`"),
        ("let lift = 1.0; let a = §lfit;", "did you mean `lift`"),
        ("let a = §fram.time;", "did you mean `frame`"),
        ("§effect_rounds = 0u;", "`effect_rounds`"),
        ("let a = §v.position + v.uv;", "cannot combine `vec3<f32>` and `vec2<f32>`"),
        ("var a = 1.0; let b = v.uv; if v.uv.x > 0 { §a = b; }", "assign `vec2<f32>` to `f32`"),
        ("§return v;", "expected to return `vec3<f32>`, found `Vertex`"),
        ("half(§v.uv);", "argument 1 must be `vec3<f32>`, found `vec2<f32>`"),
        ("if §v.uv.x {}", "must be `bool`"),
        ("let a = true §? 1 : 2;", "select("),
        ("let a = sin§(1.0;", "never closed"),
        ("let a = §textureSample(t, clamped, v.uv);", "write `sample(picture, uv)`"),
        ("let a = §fwidth(1.0);", "only works in `surface`"),
        ("var a: §f16;", "cannot use extensions"),
        ("let a = v.uv[1];\n§let b = v.uv[3] + a; half(v.normal);", "3 is out of bounds"),
        (
            "if v.uv.x > 0 { half(v.normal); } else { §half(v.normal * v); }",
            "cannot take these types",
        ),
        ("§discard;", "set `alpha`"),
        ("§workgroupBarrier();", "on its own"),
        ("§var a: array<f32, 100000000>;", "over 4 KiB"),
    ] {
        assert_refused(&in_deform(body), words);
    }
}

#[test]
fn every_label_is_shown() {
    let error = assert_refused(&in_deform("let a = 1.0;\n§a = 2.0;"), "immutable");
    let lines: Vec<_> = error.labels.iter().map(|label| label.span.line_and_column()).collect();
    assert_eq!(lines, [(4, 1), (3, 14)]);
}

#[test]
fn what_belongs_to_the_passes_is_refused_with_advice() {
    for (declaration, words) in [
        ("@§group(0) @binding(0) var t: texture_2d<f32>;", "no binding numbers"),
        ("var<uniform> §speed: f32;", "struct Params"),
        ("var §speed: f32;", "must be a picture"),
        ("var §linear: sampler;", "`repeating`"),
        ("override §speed = 1.0;", "write `const`"),
        ("@§vertex fn main() {}", "no entry points"),
        ("§enable f16;", "no directives"),
        ("struct §Vertex { a: f32 }", "built in"),
        ("const a = §1", "expected `;`"),
        ("§/* unfinished", "no `*/`"),
        ("fn §surface(s: Surface) -> vec4f { return vec4f(); }", "-> Surface"),
    ] {
        assert_refused(&format!("{declaration}\n{FLAT}"), words);
    }
}

#[test]
fn deform_is_required_with_its_signature() {
    assert_refused("§", "has no `deform`");
    assert_refused("fn §Deform() {}", "did you mean `deform`");
    assert_refused("fn §deform(v: vec3f) -> vec3f { return v; }", "v: Vertex");
    assert_refused("fn §deform(v: Vertex) {}", "-> vec3f");
    assert_refused("fn deform(v: Vertex, p: §Params) -> vec3f {}", "declare `struct Params`");
    assert_refused("§fn deform(v: Vertex) -> vec3f {}", "must return");
}

#[test]
fn absurd_shaders_are_refused() {
    let refusal = |text: String| load(&text).unwrap_err().message;
    for deep in [
        format!("let a = {}1{};", "(".repeat(50_000), ")".repeat(50_000)),
        format!("let a = 1.0{};", " + v.uv.x".repeat(20_000)),
        format!("let a = {}true;", "!".repeat(50_000)),
        format!("var a: {}f32{};", "array<".repeat(20_000), ", 1>".repeat(20_000)),
        format!("if true {{}}{}", " else if true {}".repeat(20_000)),
    ] {
        let message = refusal(in_deform(&deep));
        assert!(message.contains("nested too deeply"), "{message}");
    }
    assert!(refusal(in_deform(&"half(v.normal);".repeat(50_000))).contains("over the limit"));

    let calls = |count: usize, times: usize| {
        let function = |n| format!("fn g{n}() {{ {} }}", format!("g{}();", n + 1).repeat(times));
        let chain: String = (0..count).map(function).collect();
        format!("{chain} fn g{count}() {{}} {}", in_deform("g0();"))
    };
    assert!(refusal(calls(100, 2)).contains("too large"));
    assert!(refusal(calls(14, 2)).contains("too large"));
    let doubling = |n| format!("const a{} = array(a{n}, a{n});", n + 1);
    let constants = format!("const a0 = 1.0; {}", (0..28).map(doubling).collect::<String>());
    assert!(refusal(format!("{constants} {}", in_deform("let b = a28;"))).contains("too large"));
    assert!(refusal(in_deform(&format!("{constants} let b = a28;"))).contains("too large"));
    assert!(refusal(in_deform("let a = array<f32, 1000000000>();")).contains("too large"));
    let tables = |calls| {
        let table = "fn table() { var a: array<vec4f, 256>; }";
        format!("{table} {}", in_deform(&"if true { table(); }".repeat(calls)))
    };
    assert!(refusal(tables(5)).contains("over 16 KiB in all") && load(&tables(4)).is_ok());
    assert!(refusal(calls(15_000, 1)).contains("over the limit"));
}

#[test]
fn what_has_no_effect_gets_a_warning() {
    let warnings = |text: &str| -> Vec<String> {
        let shader = load(&format!("{text}\n{FLAT}")).unwrap();
        shader.warnings.iter().map(ToString::to_string).collect()
    };
    for (text, place, words) in [
        ("struct Params {\n// 高 @range(0, 1)\na: f32 }", ":2:6", "`@range` has no effect"),
        ("struct Params { a: f32, // @default(2)\n}", ":1:28", "`///` comment"),
        ("/* @color */ var t: texture_2d<f32>;", ":1:4", "`@color` has no effect"),
        ("fn surfase(s: Surface) -> Surface { return s; }", ":1:4", "did you mean `surface`"),
    ] {
        let [warning] = &warnings(text)[..] else { panic!("{text}") };
        let has = |part| warning.contains(part);
        assert!(warning.starts_with("warning") && has(place) && has(words), "{warning}");
    }
    for meant in [
        "struct Params {\n// /// @range(0, 1)\na: f32 }",
        "struct Params {\n// @range(0, 1)\n/// @range(0, 2)\na: f32 }",
        "struct Params {\n// Ask me@home, or @someone.\na: f32 }",
        "fn surfaces() {} fn other() { surfaces(); }",
        "fn surface2() {} fn surface(s: Surface) -> Surface { return s; }",
    ] {
        assert_eq!(warnings(meant), [""; 0]);
    }
}

#[test]
fn a_cut_or_mutated_shader_is_refused_or_compiles() {
    let texts = [
        include_str!("../../shaders/paper.wgsl"),
        "import builtin::{noise::{hash as h}, card_curl};
         /// Wind. @color\nvar t: texture_2d<f32>; var<private> n: i32 = 1; alias P = Params;
         struct Params {\n/// é @range(0, 1) @default(0.5) @grab\na: f32, card: card_curl::Params }
         fn deform(v: Vertex, p: P) -> vec3f {
             for (var i = 0; i < 2; i++) { n += i; }
             return card_curl::deform(v, p.card) * h(vec2i(n)) * sample(t, v.uv).x;
         }",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut accepted = 0;
    for text in texts.iter().cycle().take(1000) {
        let words: Vec<&str> =
            text.split_inclusive(|it: char| !it.is_alphanumeric()).flat_map(split_last).collect();
        let mut mutant = words.clone();
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..mutant.len()), words[random.usize(..words.len())]);
            match random.usize(..8) {
                0 => mutant.truncate(at + 1),
                1..3 => mutant[at] = "",
                3..5 => mutant.insert(at, other),
                _ => mutant[at] = other,
            }
        }
        match load(&mutant.concat()) {
            Ok(shader) => {
                gpu::module(
                    &shader.deform,
                    "@compute @workgroup_size(1) fn main() { effect_deform(Vertex(), 0u); }",
                );
                accepted += 1;
            }
            Err(error) => assert!(!error.labels.is_empty(), "{error}\n{}", mutant.concat()),
        }
    }
    assert!((50..950).contains(&accepted), "{accepted}");
}

fn split_last(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() - 1)).into()
}
