//! `Params`, pictures and their annotations.

use glam::{Vec3, vec3};
use leafwright::{
    param::{Kind, Role, Value},
    shader::PictureParam,
};

use crate::{FLAT, assert_refused, gpu::Deformer, load, names};

const EVERY_KIND: &str = r##"
/// Wind. @color
var tint: texture_2d<f32>;
var gusts: texture_2d<f32>;
alias Metres = f32;

struct Params {
    plain: Metres,
    /// How far, as
    /// agreed with me@home. @range(-1, 2.5)@default(.5) @grab
    reach: f32,
    /** @default(-3) */ count: i32,
    /// @default(4000000000u)
    seed: u32,
    /// 翻页@default(true)
    on: bool,
    /// @grab @default(vec2f(1., 2f))
    pull: vec2<f32>,
    /// @color @default("#ff0000")
    ink: vec4f,
    /// @default([0.25, 0.25, 0.25]) @color
    grey: vec3f,
    /// @rate(reach)
    speed: f32,
    /// @integral(plain)
    phase: f32
}

fn deform(v: Vertex, p: Params) -> vec3f {
    return array(
        vec3f(p.plain, p.reach, f32(p.count)),
        vec3f(f32(p.seed % 7u), f32(p.on), p.phase),
        vec3f(p.pull, p.ink.a),
        p.ink.rgb + p.grey,
    )[i32(v.position.x)];
}"##;

#[test]
fn members_and_pictures_become_parameters() {
    let shader = load(EVERY_KIND).unwrap();
    assert_eq!(shader.name, "curl.wgsl");
    assert_eq!(
        names(&shader).join(" "),
        "plain reach count seed on pull ink grey speed phase tint gusts"
    );
    let param = |name| &shader.params[shader.key(name).unwrap()];
    assert_eq!((&*param("plain").doc, &param("plain").default), ("", &Value::Number(0.0)));
    assert_eq!(param("reach").doc, "How far, as agreed with me@home.");
    assert_eq!((param("reach").range, &param("reach").role), (Some((-1.0, 2.5)), &Role::Grab));
    assert_eq!((param("pull").range, &param("pull").kind), (Some((0.0, 1.0)), &Kind::Vector(2)));
    assert_eq!((&param("ink").kind, &param("on").kind), (&Kind::Color(4), &Kind::Switch));
    assert_eq!(param("speed").role, Role::Rate("reach".into()));
    assert_eq!(param("phase").role, Role::Integral("plain".into()));
    assert_eq!((&param("tint").kind, &param("tint").default), (&Kind::Picture, &Value::Unset));
    let pictures = [(10, true), (11, false)].map(|(key, is_color)| PictureParam { key, is_color });
    assert_eq!((shader.pictures(), shader.word_count()), (&pictures[..], 16));
}

#[test]
fn packed_values_reach_the_shader() {
    let values = [("phase", Value::Number(9.0)), ("gusts", Value::Text("gusts.png".into()))];
    let rows = [0.0, 1.0, 2.0, 3.0].map(Vec3::splat);
    let found = Deformer::new(load(EVERY_KIND).unwrap()).run(&values, &rows);
    let expected = [vec3(0., 0.5, -3.), vec3(3., 1., 9.), vec3(1., 2., 1.), vec3(1.25, 0.25, 0.25)];
    assert_eq!(found, expected);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{feff}{}", EVERY_KIND.replace('\n', "\r\n").replace("    ", "\t"));
    let [saved, clean] = [&saved, EVERY_KIND].map(|text| load(text).unwrap());
    assert_eq!(saved.pictures(), clean.pictures());
    assert_eq!((saved.params, saved.deform), (clean.params, clean.deform));
}

#[test]
fn mistakes_in_params_are_explained() {
    for (members, words) in [
        ("/// 半径 §@rnage(0, 1)\n a: f32", "did you mean `@range`"),
        ("/// §@range(1, 0)\n a: f32", "the lower first"),
        ("/// §@range(0, 1\n a: f32", "has no `)`"),
        ("/// §@default 3\n a: f32", "in brackets"),
        ("/// @default(1) §@default(2)\n a: f32", "twice"),
        ("/// §@default(1.5)\n a: u32", "a whole number"),
        ("/// §@default(1, 2)\n a: vec3f", "3 numbers"),
        ("/// §@default(nan)\n a: f32", "expected a number"),
        ("/// §@grab\n a: bool", "an f32 or a vector"),
        ("/// §@color\n a: vec2f", "a vec3f"),
        ("speed: f32,\n/// §@rate(sped)\n a: f32", "did you mean `speed`"),
        ("/// §@integral(a)\n a: f32", "that can be set"),
        ("b: f32,\n/// @grab §@rate(b)\n a: f32", "cannot join"),
        ("a: f32, §/// @range(0, 1)\n b: f32", "what comes after it"),
        ("a: f32 §/// @range(0, 1)", "what comes after it"),
        ("a: f32,\n§/// @range(0, 1)", "what comes after it"),
        ("§@range(0, 1) a: f32", "in a `///` comment"),
        ("a: §mat2x2f", "use f32"),
        ("a: §texture_2d<f32>", "outside the struct"),
        ("a: f32§; b: f32", "expected `,`"),
        ("a: §f32\n b: f32", "expected `,`"),
        ("§a: Params", "cannot contain itself"),
        ("a: f32, §a: bool", "named `a`"),
    ] {
        assert_refused(&format!("struct Params {{\n{members}\n}}\n{FLAT}"), words);
    }
}

#[test]
fn pictures_are_limited_and_take_no_default() {
    let four: String = "abcd".chars().map(|name| format!("var {name}: texture_2d<f32>;")).collect();
    assert_eq!(load(&format!("{four}{FLAT}")).unwrap().pictures().len(), 4);
    assert_refused(&format!("{four} var §e: texture_2d<f32>; {FLAT}"), "4 pictures at most");
    assert_refused(&format!("/// §@default(a.png)\n{four}{FLAT}"), "in the scene");
}
