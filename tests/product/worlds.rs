//! Bends, the ground, repeats and the wind.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, vec3};
use leafwright::{
    render::Point,
    runtime::{Runtime, STEP, validate},
};
use serde_json::Value as Json;

use crate::{desktop::Desktop, support::*};

const CARD: &str = "format = 1\n[sheet.card]\nshader = 'builtin:flat'\ngrid = [1, 2]\n";
/// The vertex of that card that is at its `position`.
const ORIGIN: usize = 2;
const BARE_GROUND: &str =
    "format = 1\n[world]\n[ground]\ncolor = '#00ff00'\nhills = 60\n[sky]\ncolor = '#ff0000'\n";
const MONTH: f64 = 30.0 * 24.0 * 3600.0;

fn scene(text: &str) -> Folder {
    Folder::with(&[("scene.toml", text)])
}

fn points(runtime: &mut Runtime, time: f64) -> Vec<Point> {
    let stage = runtime.frame(time, view(64, 64)).unwrap().stages.remove(0);
    runtime.renderer.probe(&stage).unwrap().remove(0)
}

fn rows(effect: &str) -> Vec<Json> {
    let mut rows: Vec<Json> =
        serde_json::from_str(include_str!("../shader/maths-vectors.json")).unwrap();
    rows.retain(|row| row["effect"] == effect);
    assert!(rows.len() >= 3);
    rows
}

fn vector(json: &Json) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(json.clone()).unwrap().into()
}

#[test]
fn the_bends_match_results_in_double_precision() {
    for (effect, names) in [
        ("globe", &["radius", "start"][..]),
        ("horizon_drop", &["radius", "falloff_start", "falloff_end"]),
    ] {
        for row in rows(effect) {
            let params: String =
                names.iter().map(|name| format!("params.{name} = {}\n", row[name])).collect();
            let text = format!(
                "{CARD}position = {}\n[camera]\nposition = {}\n[world]\nshader = 'builtin:{effect}'\n{params}",
                row["position"], row["eye"]
            );
            let found = points(&mut scene(&text).open(&[]), 0.0)[ORIGIN].position;
            let expected = vector(&row["result"]);
            assert!(
                found.distance(expected) < 1e-6 * expected.length() + 1e-4,
                "{found} for {row}"
            );
        }
    }
}

/// A sheet whose shader hands a built-in one the vertex that `given` makes.
fn driving(effect: &str, given: &str, sheet: &str) -> Folder {
    let shader = format!(
        "import builtin::{effect};\nstruct Params {{ own: {effect}::Params }}\n\
         fn deform(v: Vertex, p: Params) -> vec3f {{ var w = v; {given} return {effect}::deform(w, p.own); }}"
    );
    let scene = format!("format = 1\n[sheet.card]\nshader = 'own.wgsl'\n{sheet}");
    Folder::with(&[("own.wgsl", &shader), ("scene.toml", &scene)])
}

#[test]
fn sway_matches_results_in_double_precision() {
    for row in rows("sway") {
        let list = |name: &str| row[name].to_string().replace(['[', ']'], "");
        let given = format!(
            "w.position = vec3f({}); w.normal = vec3f({}); w.color = vec4f({}, 0, 1);",
            list("position"),
            list("normal"),
            list("color")
        );
        let params = ["strength", "speed", "frequency"]
            .map(|name| format!("params.{name} = {}\n", row[name]));
        let mut runtime = driving("sway", &given, &params.concat()).open(&[]);
        let found = points(&mut runtime, row["time"].as_f64().unwrap())[0].position;
        assert!(found.distance(vector(&row["result"])) < 1e-4, "{found} for {row}");
    }
}

/// A pole 10 m high, in eleven points from its root up, twice.
fn pole_in_the_wind() -> Folder {
    let given = "w.position = vec3f(0, 10 * v.uv.x, 0); w.size = vec3f(4, 10, 4); w.color = vec4f(v.uv.x, 0, 0, 1);";
    driving("wind", given, "grid = [10, 1]\nparams = { strength = 1.2, direction = 90 }")
}

#[test]
fn the_wind_bends_a_pole_downwind_without_moving_its_root_or_stretching_it() {
    let mut runtime = pole_in_the_wind().open(&[]);
    for second in 0..12 {
        let pole: Vec<Vec3> =
            points(&mut runtime, second.into())[..11].iter().map(|it| it.position).collect();
        let length: f32 = pole.array_windows().map(|[a, b]| a.distance(*b)).sum();
        assert!(pole[0] == Vec3::ZERO && (length - 10.0).abs() < 0.25, "{length}");
        assert!(-pole[10].z > pole[10].x.abs(), "{}", pole[10]);
    }
}

#[test]
fn the_wind_is_as_smooth_after_a_month_and_across_a_change_of_speed() {
    let folder = pole_in_the_wind();
    let roughest = |runtime: &mut Runtime, from: f64| {
        let tips: Vec<Vec3> = (0..40)
            .map(|frame| points(runtime, from + f64::from(frame) * STEP)[10].position)
            .collect();
        assert!(tips[0].distance(tips[39]) > 0.02, "it stands still");
        tips.array_windows().map(|[a, b, c]| (a + c - 2.0 * b).length()).fold(0.0, f32::max)
    };
    // The phase wraps round in the middle of the last stretch.
    let wrap = 200.0 * std::f64::consts::PI;
    let mut runtime = folder.open(&[]);
    for from in [0.0, MONTH, (MONTH / wrap).ceil() * wrap - 0.3] {
        assert!(roughest(&mut runtime, from) < 0.002, "from {from}");
    }
    folder.write("faster.rhai", "wait(100); set(\"sheet.card.params.speed\", 1.5);");
    assert!(roughest(&mut folder.open(&["script=faster.rhai"]), 99.7) < 0.02);
}

#[test]
fn normals_and_picking_follow_the_bend() {
    let text = format!(
        "{CARD}position = [0, 0, -1500]\n[camera]\nposition = [0, 900, 0]\n[world]\nparams.start = 0"
    );
    let mut runtime = scene(&text).open(&[]);
    let stage = runtime.frame(0.0, view(400, 400)).unwrap().stages.remove(0);
    let points = runtime.renderer.probe(&stage).unwrap().remove(0);
    let expected = vec3(0.0, 0.5_f32.cos(), -0.5_f32.sin());
    assert!(points[ORIGIN].normal().distance(expected) < 0.002, "{}", points[ORIGIN].normal());

    let mut picks = |point: Vec3| {
        let ray = leafwright::geometry::Ray {
            origin: stage.camera.eye,
            direction: (point - stage.camera.eye).normalize(),
        };
        runtime.renderer.pick(&stage, &ray).unwrap().is_some()
    };
    assert!(picks(points[ORIGIN].position + Vec3::X) && !picks(vec3(1.0, 0.0, -1500.0)));
}

#[test]
fn a_bend_has_its_own_names_values_and_pictures() {
    let shared = "struct Params { lift: f32 }\nvar map: texture_2d<f32>;\n\
                  fn lifted(p: Params) -> f32 { return p.lift * sample(map, vec2f(0.5)).r; }\n";
    let bend = format!(
        "{shared}fn bend(at: vec3f, p: Params) -> vec3f {{ return at + vec3f(lifted(p), 0, 0); }}"
    );
    let deform = format!(
        "{shared}fn deform(v: Vertex, p: Params) -> vec3f {{ return v.position + vec3f(0, lifted(p), 0); }}"
    );
    let text = format!(
        "{CARD}params.lift = 3\n[world]\nshader = 'bend.wgsl'\nparams = {{ lift = 10, map = 'grey.png' }}"
    );
    let text = text.replace("builtin:flat", "deform.wgsl");
    let folder =
        Folder::with(&[("scene.toml", &text), ("bend.wgsl", &bend), ("deform.wgsl", &deform)]);
    folder.paint("grey.png", [2, 2], |_| [51, 51, 51, 255]);
    assert!(
        points(&mut folder.open(&[]), 0.0)[ORIGIN].position.distance(vec3(2.0, 3.0, 0.0)) < 1e-4
    );

    for (set, advice) in [
        ("world.shader=deform.wgsl", "a world needs `bend`"),
        ("sheet.card.shader=bend.wgsl", "under [world]"),
    ] {
        let error = validate(&request(&folder.path("scene.toml"), &[set])).unwrap_err().to_string();
        assert!(error.contains(advice) && error.contains(".wgsl:4:4"), "{error}");
    }
}

#[test]
fn any_radius_gives_a_ground_with_no_cracks() {
    let folder = scene(&format!(
        "{BARE_GROUND}[camera]\nposition = [517, 60, -260]\ntarget = [517, 0, -270]"
    ));
    for bend in ["globe", "horizon_drop", "rolling_log"] {
        let mut runtime = folder.open(&[
            &format!("world.shader=builtin:{bend}"),
            "ground.hills=10",
            "camera.fov=25",
        ]);
        let slot = runtime.project().catalog.resolve("world.params.radius").unwrap();
        for radius in [0.0, 30.0, -200.0, 1e9] {
            runtime.tweak(slot, Some(leafwright::param::Value::Number(radius)));
            assert!(
                points(&mut runtime, 0.0).iter().all(|it| it.position.is_finite()),
                "{bend} {radius}"
            );
        }
    }
    // From high enough to see many sizes of square at once.
    let mut runtime = folder.open(&[
        "world.params.radius=-4000",
        "camera.target=[517, 20, -330]",
        "camera.fov=50",
        "camera.position=[517, 70, -260]",
    ]);
    let picture = runtime.picture(0.0, view(480, 270)).unwrap();
    assert_eq!(share(&picture, |pixel| pixel[0] > 8), 0.0);
}

#[test]
fn a_ground_that_curls_up_covers_nothing_that_lies_on_it() {
    let folder = scene(
        "format = 1\n[sheet.card]\nshader = 'builtin:flat'\ncolor = '#ff0000'\ngrid = [16, 16]
        [ground]\ncolor = '#00ff00'\n[world]\nparams = { radius = -30, start = 0 }",
    );
    let [over_ground, alone] = ["ground.size=[99,99]", "ground.size=[0.01,0.01]"].map(|ground| {
        let picture = folder.open(&[ground]).picture(0.0, view(64, 64)).unwrap();
        share(&picture, |[r, g, ..]| r / 2 > g)
    });
    assert!(alone > 0.1 && over_ground > 0.9 * alone, "{over_ground} and {alone}");
}

#[test]
fn a_walker_stays_on_the_hills_that_are_drawn() {
    let folder = scene(&format!("{BARE_GROUND}[camera]\nmode = 'walk'\nvelocity = [96, 0, -40]"));
    folder.paint("ramp.png", [16, 8], |uv| [(255.0 * uv.x) as u8; 4].map(|grey| grey.max(1)));
    for sets in [&[][..], &["ground.height_map=ramp.png"]] {
        let mut runtime = folder.open(sets);
        let heights = [1.0, 2.0, 1001.0].map(|time| {
            let eye = runtime.playback.moment(time).vantage(view(64, 64)).0[0].as_vec3();
            let under = points(&mut runtime, time)
                .into_iter()
                .find(|it| it.position.xz() == eye.xz())
                .unwrap();
            assert!((eye.y - under.position.y - 1.7).abs() < 0.01, "{eye} over {}", under.position);
            eye.y
        });
        assert!((heights[0] - heights[1]).abs() > 1.0, "{heights:?}");
    }
}

#[test]
fn a_hundred_kilometres_out_the_picture_is_that_at_the_origin() {
    let folder = scene(&format!("{BARE_GROUND}[camera]\nmode = 'walk'"));
    folder.paint("tiles.png", [64, 64], |uv| {
        if (uv * 16.0).as_uvec2().element_sum() % 2 == 0 { GREEN } else { BLUE }
    });
    // The hills repeat every 2,400 m, and the picture every 8.
    let [near, nudged, far] = [0.003, 0.03, 100_800.003].map(|x| {
        let [eye, target] =
            [DVec3::new(x, 0.0, 0.0), DVec3::new(x + 0.1, -0.9, -0.3)].map(|it| it.to_array());
        let sets = [format!("camera.position={eye:?}"), format!("camera.target={target:?}")];
        let mut runtime =
            folder.open(&[&sets[0], &sets[1], "ground.picture=tiles.png", "ground.color=#ffffff"]);
        runtime.picture(0.0, view(200, 200)).unwrap()
    });
    assert!(
        difference(&near, &far) < 0.002 && difference(&near, &nudged) > 0.05,
        "{} {}",
        difference(&near, &far),
        difference(&near, &nudged)
    );
}

#[test]
fn a_mesh_repeats_a_number_of_times_or_round_the_camera() {
    let model = checkout("scenes/art/lectern.glb");
    let folder = scene(&format!(
        "format = 1\n[mesh.post]\nmodel = {model:?}\nrepeat = [0, 0, -10]\n[render]\ndistance = 50"
    ));
    let places = |sets: &[&str]| -> Vec<f32> {
        let stage = folder.open(sets).frame(0.0, view(64, 64)).unwrap().stages.remove(0);
        stage.pieces[0].instances.iter().map(|it| it.origin.z).collect()
    };
    assert_eq!(places(&["mesh.post.count=3"]), [0.0, -10.0, -20.0]);
    let endless = places(&["camera.position=[0, 2, 7001]"]);
    assert_eq!((endless.len(), endless[0], endless[10]), (11, 7050.0, 6950.0));
}

#[test]
fn a_held_key_walks_the_camera_in_a_window() {
    let folder = scene(
        "format = 1\n[sky]\ncolor = '#0000ff'\n[camera]\nposition = [0, 0, 30]\ntarget = [0, 0, 0]\nmode = 'walk'\nspeed = 8\n\
         [sheet.wall]\ncolor = '#ff0000'\nsize = [6, 6]\nposition = [-3, 2, 0]\nrotation = [90, 0, 0]\n[render]\nshadows = 'hard'\nanisotropy = 1",
    );
    let desktop = Desktop::launch(&folder, &["play", "scene.toml"]);
    let red = || share(&desktop.screen(), |pixel| is_like(pixel, RED));
    let before = eventually("the wall", || Some(red()).filter(|red| *red > 0.005));
    desktop.act("keydown s");
    eventually("the wall to recede", || {
        (red() < before / 2.0 && is_like(pixel(&desktop.screen(), Vec2::new(640.0, 360.0)), RED))
            .then_some(())
    });
    desktop.act("keyup s");
}

#[test]
fn an_obj_holds_what_is_bent_and_no_land() {
    let far = "position = [5000, 0, -1000]\n[camera]\nposition = [5000, 9, 0]";
    let folder = scene(&format!(
        "{CARD}{far}\n[world]\nshader = 'builtin:horizon_drop'\n[ground]\n[forest.woods]\nmodel = 'builtin:grass'"
    ));
    folder.run(&["export", "scene.toml", "-o", "bent.obj"], 0);
    let obj = folder.read("bent.obj");
    let vertices: Vec<&str> = obj.lines().filter(|line| line.starts_with("v ")).collect();
    assert!(vertices.len() == 6 && vertices[ORIGIN].starts_with("v 5000 -166.66"), "{obj}");
}

#[test]
fn a_picture_can_be_the_pattern_of_gusts() {
    let folder = pole_in_the_wind();
    let [lull, gust] = [0, 255].map(|grey| {
        folder.paint("gusts.png", [4, 4], |_| [grey, grey, grey, 255]);
        -points(&mut folder.open(&["sheet.card.params.gusts=gusts.png"]), 1.0)[10].position.z
    });
    assert!(lull > 0.0 && gust > 3.0 * lull, "{lull} and {gust}");
}
