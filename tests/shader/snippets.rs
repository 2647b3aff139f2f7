//! What the passes rely on in a snippet.

use glam::{Vec3, vec3};

use crate::{FLAT, gpu, load};

const BOTH: &str = "
import builtin::{easing, noise};
var grain: texture_2d<f32>;
struct Params {
    /// @default(1)
    height: f32,
}
fn lift(x: f32) -> f32 { return noise::value_noise(vec2f(x)) + sample(grain, vec2f(x)).r; }
fn shade(x: f32) -> f32 {
    while x > 0.75 { return sample(grain, vec2f(x)).g; }
    return fwidth(x);
}
fn surface(s: Surface) -> Surface { var out = s; out.color *= shade(0.25); return out; }
fn deform(v: Vertex, p: Params) -> vec3f {
    let shade = lift(0.5);
    return v.position * p.height * shade;
}";

#[test]
fn a_snippet_changes_only_with_the_code_that_it_reaches() {
    let before = load(BOTH).unwrap();
    let changes = |from: &str, to: &str| {
        assert!(BOTH.contains(from));
        let after = load(&BOTH.replace(from, to)).unwrap();
        (after.deform != before.deform, after.surface != before.surface)
    };
    assert_eq!(changes("@default(1)", "Tall. @default(2) @range(0, 3)"), (false, false));
    assert_eq!(changes(" * p.height", "/* a /* b */ */*\n\tp . height // c\n"), (false, false));
    assert_eq!(changes("fn lift", "fn unused() { loop {} } fn lift"), (false, false));
    assert_eq!(changes("fwidth(x)", "easing::ease_in(x)"), (false, true));
    assert_eq!(changes("0.5", "0.6"), (true, false));
    assert_eq!(changes("height: f32", "height: f32, width: f32"), (true, false));
}

#[test]
fn each_snippet_compiles_in_its_pass_beside_the_same_names() {
    let shader = load(BOTH).unwrap();
    let own = "struct Params { a: u32 } fn lift() {} fn shade() {} fn hash() {} const grain = 1;";
    let compute = "@compute @workgroup_size(1) fn deform() { effect_deform(Vertex(), 0u); }";
    let fragment = "@fragment fn surface() { effect_surface(Surface(), 0u); }";
    gpu::module(&shader.deform, &[own, compute].concat());
    gpu::module(&shader.surface.unwrap(), &[own, fragment].concat());
    assert!(shader.deform.contains("@group(2) @binding(0) var user_grain"));
}

#[test]
fn names_mean_what_they_do_in_wgsl() {
    let text = "
        const x = 100.0;
        const größe = 0x1p-1 + 5e-1;
        struct Pair { x: f32, step: f32 }
        fn distance(a: f32) -> f32 { return a + 1.0; }
        fn deform(v: Vertex) -> vec3f {
            let step = step(0.0, 1.0);
            var sum = 0.0;
            for (var x = 0.0; x < 3.0; x += größe) { sum += x; }
            { let min = 2.0; let effect_rounds = 4.0; sum += min - -effect_rounds; }
            let user_x = Pair(x, step);
            return vec3f(min(sum, x), user_x.x + user_x.step, distance(v.position.x));
        }";
    assert_eq!(gpu::deform(load(text).unwrap(), Vec3::X), vec3(9.0, 101.0, 2.0));
}

#[test]
fn every_call_starts_with_fresh_private_variables() {
    let text = "
        var<private> count: f32;
        var<private> seed = vec2f(1.0, 2.0);
        fn deform(v: Vertex) -> vec3f { count += 1.0; seed *= 2.0; return vec3f(count, seed); }";
    assert_eq!(gpu::deform(load(text).unwrap(), Vec3::ZERO), vec3(1.0, 2.0, 4.0));
}

#[test]
fn endless_loops_end_after_2048_rounds_in_all() {
    for (body, rounds) in [
        ("loop { n += 1.0; }", 2048.0),
        ("while true { n += 1.0; continue; }", 2048.0),
        ("for (;;) { loop { n += 1.0; } }", 2047.0),
        ("loop { continuing { for (;;) { n += 1.0; } } }", 2047.0),
        ("for (var i = 0; i < 2048; i++) { n += 1.0; }", 2048.0),
        ("loop { n += spin(); }", 1.0),
    ] {
        let text = format!(
            "fn spin() -> f32 {{ loop {{}} return 1.0; }}
             fn deform(v: Vertex) -> vec3f {{ var n = 0.0; {body} return vec3f(n); }}"
        );
        assert_eq!(gpu::deform(load(&text).unwrap(), Vec3::ZERO).x, rounds, "{body}");
    }
}

#[test]
fn alpha_is_known_to_stay_only_when_it_plainly_does() {
    let changes_alpha = |body: &str| {
        let text = format!(
            "{FLAT} fn fade(s: Surface) -> Surface {{ var out = s; out.alpha = 0.5; return out; }}
             fn surface(s: Surface) -> Surface {{ {body} }}"
        );
        load(&text).unwrap().changes_alpha
    };
    assert!(!load(FLAT).unwrap().changes_alpha);
    assert!(!changes_alpha(
        "var out: Surface = s; let alpha = 0.5; out.color *= alpha; return out;"
    ));
    assert!(changes_alpha("return fade(s);"));
    assert!(changes_alpha("var out: Surface; out.color = s.color; return out;"));
    assert!(changes_alpha("if s.front { discard; } return s;"));
}
