//! Exported shaders, compiled by glslang and run.

use glam::{Vec3, Vec4, vec3};
use leafwright::{content::RestVertex, frame::Shape, render::Point, runtime::View};
use serde_json::Value as Json;

use super::{
    baked::validate,
    card,
    compute::{self, Row},
    run, tool,
};
use crate::support::Folder;

/// Each with the ending of its functions, and its way from our space to the engine's and back.
pub const LANGUAGES: [(&str, &str, Vec3); 2] =
    [("glsl", "vertex", Vec3::ONE), ("hlsl", "float", vec3(-1.0, 1.0, 1.0))];

fn row(position: Vec3, normal: Vec3, numbers: &[f32]) -> Row {
    let mut rest = [0.0; 8];
    rest[..numbers.len()].copy_from_slice(numbers);
    [
        position.extend(0.0),
        normal.extend(0.0),
        Vec4::from_slice(&rest),
        Vec4::from_slice(&rest[4..]),
    ]
}

#[track_caller]
fn assert_near(found: Vec4, expected: Vec3, limit: f32) {
    assert!(found.truncate().distance(expected) < limit, "{found} is not {expected}");
}

/// The points of the scene's first piece, as the window has them.
fn drawn(folder: &Folder, time: f64) -> Vec<Point> {
    let mut runtime = folder.open(&[]);
    let stage = runtime.frame(time, View::default()).unwrap().stages.swap_remove(0);
    runtime.renderer.probe(&stage).unwrap().swap_remove(0)
}

fn at_rest(point: &Point) -> Vec3 {
    vec3(2.0 * point.uv.x, 0.0, 2.8 * (point.uv.y - 0.5))
}

fn vectors(effect: &str) -> Vec<Json> {
    let mut all: Vec<Json> =
        serde_json::from_str(include_str!("../../shader/maths-vectors.json")).unwrap();
    all.retain(|vector| vector["effect"] == effect);
    assert!(all.len() >= 4);
    all
}

#[test]
fn the_bends_match_results_in_double_precision() {
    for (effect, params, arguments) in [
        ("globe", "eye radius start", "d[3].x"),
        ("horizon_drop", "eye radius falloff_start falloff_end", "d[3].x, d[3].y"),
    ] {
        let folder = Folder::with(&[(
            "scene.toml",
            &format!("[forest.a]\n[world]\nshader = 'builtin:{effect}'"),
        )]);
        let vectors = vectors(effect);
        for (extension, ending, mirror) in LANGUAGES {
            let name = format!("bend.{extension}");
            run(&folder, &format!("export . -o {name} --object world"), 0);
            let input = |vector: &Json| {
                let mut values: Vec<_> =
                    params.split(' ').flat_map(|name| numbers(&vector[name])).collect();
                values[0] *= mirror.x;
                row(Vec3::from_slice(&numbers(&vector["position"])) * mirror, Vec3::Y, &values)
            };
            let body = format!(
                "BendAll_{ending}(d[0].xyz, d[1].xyz, d[2].xyz, d[2].w, {arguments}, moved, facing);"
            );
            let rows: Vec<_> = vectors.iter().map(input).collect();
            for (found, vector) in
                compute::run(&folder, &name, &body, &rows, None).iter().zip(&vectors)
            {
                assert_near(found[0], Vec3::from_slice(&numbers(&vector["result"])) * mirror, 2e-3);
                if effect == "globe" && found[0].y < 0.0 {
                    let centre = vec3(found[2].x, -found[2].w, found[2].z);
                    assert_near(found[1], (found[0].truncate() - centre).normalize(), 0.02);
                }
            }
        }
    }
}

#[test]
fn a_forests_wind_compiles() {
    let folder = Folder::with(&[("scene.toml", "[forest.a]\nshader = 'builtin:wind'\ncount = 1")]);
    run(&folder, "export . -o wind.glsl", 0);
    folder.write(
        "a.vert",
        format!("#version 300 es\n{}\nvoid main() {{}}", folder.read("wind.glsl")),
    );
    tool(&folder, "glslangValidator", &["a.vert"]);
    assert!(folder.read("wind.glsl").contains("void Wind_vertex(highp sampler2D gusts"));
}

#[test]
fn the_page_effects_match_results_in_double_precision() {
    for (effect, params, arguments) in [
        ("paper", "progress tilt lead", "d[2].x, d[2].y, d[2].z"),
        ("spine_roll", "progress radius", "d[2].x, d[2].y"),
        (
            "card_curl",
            "progress angle radius roll point",
            "d[2].x, d[2].y, d[2].z, d[3].xy, d[2].w > 0.5, 0.0",
        ),
    ] {
        let folder =
            Folder::with(&[("scene.toml", &format!("[sheet.a]\nshader = 'builtin:{effect}'"))]);
        let vectors = vectors(effect);
        for (extension, ending, mirror) in LANGUAGES {
            let name = format!("curl.{extension}");
            run(&folder, &format!("export . -o {name}"), 0);
            let input = |vector: &Json| {
                let [x, z] = ["x", "z"].map(|name| numbers(&vector[name])[0]);
                let values: Vec<_> =
                    params.split(' ').flat_map(|name| numbers(&vector[name])).collect();
                row(vec3(x, 0.0, z) * mirror, Vec3::Y, &values)
            };
            let body = format!("CurlAll_{ending}(d[0].xyz, d[1].xyz, {arguments}, moved, facing);");
            let rows: Vec<_> = vectors.iter().map(input).collect();
            for (found, vector) in
                compute::run(&folder, &name, &body, &rows, None).iter().zip(&vectors)
            {
                assert_near(found[0], Vec3::from_slice(&numbers(&vector["result"])) * mirror, 1e-4);
            }
        }
    }
}

/// What a vector leaves out is zero.
fn numbers(json: &Json) -> Vec<f32> {
    match json {
        Json::Array(items) => items.iter().flat_map(numbers).collect(),
        other => vec![other.as_f64().map_or((other == true).into(), |it| it as f32)],
    }
}

#[test]
fn tuned_values_and_curves_give_the_turn_that_the_window_shows() {
    let folder = card();
    folder.replace("scene.toml", "params", "grid = [6, 6]\nparams");
    folder.write("turn.rhai", r#"let card = sheet("card"); card.curve = |t| t * t; card.curve("lead", |t| 0.5 + t); card.turn();"#);
    let points = drawn(&folder, 0.5);
    assert!(points.iter().any(|point| point.position.y > 0.5));
    for (extension, ending, mirror) in LANGUAGES {
        let name = format!("page.{extension}");
        run(&folder, &format!("export . -o {name}"), 0);
        let body = format!(
            "float progress, lead; PageTurn_{ending}(0.5, progress, lead);
            Page_{ending}(d[0].xyz, d[1].xyz, progress, lead, moved, facing);"
        );
        for side in [1.0, -1.0] {
            let rows: Vec<_> =
                points.iter().map(|it| row(at_rest(it) * mirror, Vec3::Y * side, &[])).collect();
            for (found, point) in
                compute::run(&folder, &name, &body, &rows, None).iter().zip(&points)
            {
                assert_near(found[0], point.position * mirror, 1e-3);
                assert_near(found[1], point.normal() * mirror * side, 0.02);
            }
        }
    }
    let report = validate(&folder, "page.rest.glb");
    assert_eq!(
        [&report["totalVertexCount"], &report["hasTextures"]],
        [&Json::from(2 * 49), &true.into()]
    );
}

const AWKWARD: &str = "
struct Inner {
    /// @default(5)
    count: i32,
    /// @default(true)
    float: bool,
}
struct Params {
    /// @default(1.5)
    speed: f32,
    /// @integral(speed)
    phase: f32,
    /// Ends in a backslash: \\
    position: vec2f,
    inner: Inner,
}
var gusts: texture_2d<f32>;
var<private> calls = 1.0;
fn main(uv: vec2f) -> f32 {
    calls += 1.0;
    let gusts = sample(gusts, vec2f(0.5, 0.25 + 0.5 * step(0.4, uv.y)));
    return gusts.r * calls;
}
fn deform(v: Vertex, p: Params) -> vec3f {
    let lift = main(v.uv) * sin(p.phase + frame.time + v.position.x) * f32(p.inner.count / 2);
    return v.position + vec3f(p.position.x, select(0.0, lift, p.inner.float), 0.0);
}";

#[test]
fn pictures_phases_and_the_time_are_inputs_and_names_stay_text() {
    let scene = r#"[sheet."a\n#error b"]
        shader = "a.wgsl"
        grid = [3, 3]
        params = { gusts = "gusts.png", position = [0.25, 0] }"#;
    let folder = Folder::with(&[("scene.toml", scene), ("a.wgsl", AWKWARD)]);
    folder.paint("gusts.png", [8, 8], |uv| [if uv.y < 0.5 { 50 } else { 250 }, 0, 0, 255]);
    let (points, gusts) = (drawn(&folder, 1.0), folder.picture("gusts.png"));
    for (extension, ending, mirror) in LANGUAGES {
        let name = format!("3 winds.{extension}");
        folder.run(&["export", ".", "-o", &name], 0);
        let body =
            format!("Effect3Winds_{ending}(PICTURE, d[0].xyz, d[1].xyz, 1.0, 1.5, moved, facing);");
        let rows: Vec<_> =
            points.iter().map(|it| row(at_rest(it) * mirror, Vec3::Y, &[])).collect();
        for (found, point) in
            compute::run(&folder, &name, &body, &rows, Some(&gusts)).iter().zip(&points)
        {
            assert_near(found[0], point.position * mirror, 2e-3);
        }
    }
}

#[test]
fn one_of_several_objects_is_chosen_by_its_address() {
    let scene = "[sheet.a]\ncount = 3\n2.params.lead = 7.25\n[sheet.b]";
    let folder = Folder::with(&[("scene.toml", scene)]);
    assert!(run(&folder, "export . -o a.glsl", 1).contains("`sheet.a`, `sheet.b`"));
    assert!(
        run(&folder, "export . -o a.glsl --object sheet.a.3", 1)
            .contains("nothing has the address")
    );
    run(&folder, "export . -o a.glsl --object sheet.a.2", 0);
    assert!(folder.read("a.glsl").contains("a_tuned_lead = 7.25;"));
}

#[test]
fn a_mesh_is_moved_with_its_normal_its_uv_and_its_place_in_the_world() {
    let folder = card();
    run(
        &folder,
        "export . -o bent.glb --time 0.4 --set sheet.card.grid=[3,3] --set sheet.card.back=front.png",
        0,
    );
    folder.write("scene.toml", "[mesh.a]\nmodel = 'bent.glb'\nshader = 'a.wgsl'\nposition = [1, 2, 3]\nrotation = [10, 40, 0]");
    folder.write(
        "a.wgsl",
        "fn deform(v: Vertex) -> vec3f {
            return v.position * v.size + v.normal * v.uv.y + vec3f(1.0, 0.0, 0.0) * v.rotation * v.origin.x;
        }",
    );
    let mut runtime = folder.open(&[]);
    let stage = runtime.frame(0.0, View::default()).unwrap().stages.swap_remove(0);
    let points = runtime.renderer.probe(&stage).unwrap().swap_remove(0);
    let (Shape::Mesh { model, part }, placed) =
        (&stage.pieces[0].shape, stage.pieces[0].world_from_object(&stage.pieces[0].instances[0]))
    else {
        panic!("it is not a mesh");
    };
    for (extension, ending, mirror) in LANGUAGES {
        let name = format!("a.{extension}");
        run(&folder, &format!("export . -o {name}"), 0);
        let [origin, x, y, z] =
            [placed.translation, placed.x_axis * mirror.x, placed.y_axis, placed.z_axis].map(
                |it| {
                    format!("vec3({:?})", (Vec3::from(it) * mirror).to_array())
                        .replace(['[', ']'], "")
                },
            );
        let body = format!(
            "A_{ending}(d[0].xyz, d[1].xyz, d[2].xy, {origin}, {x}, {y}, {z}, moved, facing);"
        );
        let input = |it: &RestVertex| {
            let v = if extension == "hlsl" { 1.0 - it.v } else { it.v };
            row(Vec3::from(it.position) * mirror, Vec3::from(it.normal) * mirror, &[it.u, v])
        };
        let rows: Vec<_> = model.parts[*part].vertices.iter().map(input).collect();
        for (found, point) in compute::run(&folder, &name, &body, &rows, None).iter().zip(&points) {
            assert_near(found[0], placed.inverse().transform_point3(point.position) * mirror, 1e-3);
            assert_near(
                found[1],
                placed.inverse().transform_vector3(point.normal()) * mirror,
                0.02,
            );
        }
    }
}
