//! The same files and the same input give the same frames, however time is gone through.

use fastrand::Rng;
use leafwright::{
    param::Value,
    runtime::{Gesture, Input, Runtime},
};

use crate::support::*;

const FLUTTER: &str = "
struct Params {
    /// @range(0, 1) @grab
    progress: f32,
    /// @default(2)
    speed: f32,
    /// @rate(progress)
    rate: f32,
    /// @integral(speed)
    phase: f32,
}
fn deform(v: Vertex, p: Params) -> vec3f {
    return v.position + vec3f(0.0, p.rate, p.phase);
}";

const SCRIPT: &str = r#"
param("gust", 0.5, 0, 1);
remember("clicks", 0);
let album = book("main");
sequence("nod", || { tween("sun.intensity", random(), 0.4); tween("sun.intensity", 0.6, 0.4); });
together(|| { wait(0.33); album.turn(); album.go_to(30, 1.5); }, || tween("sheet.flag.params.progress", get("params.gust"), 2));
fn update(t, dt) { set("sheet.flag.params.speed", 2 + noise(t) + 0.1 * random()); }
fn on_click(object, page, uv) { this.clicks += 1; play("nod"); }
fn on_idle(seconds) { if seconds == 1 { book("main").turn(); } }
"#;

fn project(script: &str) -> Folder {
    let scene = "script = 'a.rhai'\n[camera]\nposition = [0, 7, 1]\ntarget = [0, 0, 0]\n[book.main]\npages = 'book.pdf'\ngrid = [16, 4]\n[sheet.flag]\nshader = 'flutter.wgsl'\ngrid = [1, 1]\nposition = [20, 0, 0]";
    let folder =
        Folder::with(&[("scene.toml", scene), ("flutter.wgsl", FLUTTER), ("a.rhai", script)]);
    folder.write("book.pdf", pdf::book(60));
    folder
}

/// Drags, clicks and keys from the second second to the fifth.
fn gesture(random: &mut Rng) -> Gesture {
    let (mut time, mut events) =
        (2.0 * random.f64() + 1.0, vec![(0.0, Input::View(view(400, 300)))]);
    while time < 5.0 {
        let at = |random: &mut Rng| [100.0 + 200.0 * random.f32(), 90.0 + 120.0 * random.f32()];
        let moves = (0..random.usize(0..6)).map(|_| Input::Move(at(random))).collect::<Vec<_>>();
        let key = Input::Key(["Left", "Right", "x"][random.usize(0..3)].into());
        for input in
            [Input::Press(at(random))].into_iter().chain(moves).chain([Input::Release, key])
        {
            events.push((time, input));
            time += 0.1 * random.f64();
        }
    }
    Gesture::new(Default::default(), events)
}

/// Every point that is drawn, and the sun.
fn scene_at(runtime: &mut Runtime, time: f64) -> Vec<glam::Vec3> {
    let stage = runtime.frame(time, view(400, 300)).unwrap().stages.remove(0);
    let points = runtime.renderer.probe(&stage).unwrap().concat();
    points.iter().map(|point| point.position).chain([stage.light.sun]).collect()
}

#[test]
fn the_state_is_the_same_at_any_frame_rate_and_after_any_seeks() {
    let folder = project(SCRIPT);
    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let gesture = gesture(&mut random);
        let mut runtime = folder.open(&[]);
        // Twelfths of a second are frames at all three rates.
        let mut play = |fps: u32| -> Vec<_> {
            runtime.playback.replay(&gesture);
            let frames = (0..=7 * fps).filter_map(|frame| {
                let time = f64::from(frame) / f64::from(fps);
                runtime.frame(time, view(400, 300)).unwrap();
                (frame % (fps / 12) == 0)
                    .then(|| (scene_at(&mut runtime, time), runtime.playback.state.clone()))
            });
            frames.collect()
        };
        let played = play(60);
        assert!(played == play(24) && played == play(144), "seed {seed}");
        assert!(played.iter().any(|(_, state)| state.hand.is_holding()), "seed {seed} never drags");
        for _ in 0..30 {
            let twelfth = random.usize(0..played.len());
            let scene = scene_at(&mut runtime, twelfth as f64 / 12.0);
            assert!(
                (scene, runtime.playback.state.clone()) == played[twelfth],
                "seed {seed} at {twelfth}/12"
            );
        }
        assert!(runtime.playback.notices.is_empty(), "{:?}", runtime.playback.notices);
    }
}

#[test]
fn motion_is_even_in_slow_motion() {
    let script = r#"tween("sheet.flag.position", [30, 0, 0], 10); fn update(t, dt) { set("sun.intensity", t); }"#;
    let mut runtime = project(script).open(&[]);
    for frame in 0..40 {
        let time = 0.5 + f64::from(frame) / 1000.0;
        let scene = scene_at(&mut runtime, time);
        let [flag, sun] = [scene[scene.len() - 5], scene[scene.len() - 1]];
        let expected = glam::DVec3::new(20.0 + time, 0.0, -1.4 + 2.0 * time).as_vec3();
        assert!(
            flag.distance(expected) < 1e-5 && (f64::from(sun.x) - time).abs() < 1e-6,
            "{flag} {sun} at {time}"
        );
    }
}

#[test]
fn a_rate_follows_its_parameter_and_an_integral_never_jumps() {
    let script = r#"tween("sheet.flag.params.progress", 1, 4); set("sheet.flag.params.speed", 5);"#;
    let mut runtime = project(script).open(&[]);
    let mut flag = |time| {
        scene_at(&mut runtime, time).into_iter().rev().nth(4).unwrap()
            - glam::Vec3::new(20.0, 0.0, -1.4)
    };
    assert!(flag(2.0).distance([0.0, 0.25, 4.0].into()) < 1e-4, "{}", flag(2.0));
    assert!(flag(5.0).distance([0.0, 0.0, 13.0].into()) < 0.03, "{}", flag(5.0));
    let wrapped = (13.0 + 5.0 * 195.0) % (200.0 * std::f32::consts::PI);
    assert!((flag(200.0).z - wrapped).abs() < 0.03, "{}", flag(200.0));

    let month = 30.0 * 86_400.0;
    let phases: Vec<f32> = (0..5).map(|frame| flag(month + f64::from(frame) / 144.0).z).collect();
    assert!(
        phases.windows(2).all(|pair| (pair[1] - pair[0] - 5.0 / 144.0).abs() < 2e-4),
        "{phases:?}"
    );
}

#[test]
fn a_scripts_parameter_is_an_address_like_any_other() {
    let folder = project(SCRIPT);
    let progress = |runtime: &mut Runtime| {
        runtime.seek(2.0).unwrap();
        let slot = runtime.project().catalog.resolve("sheet.flag.params.progress").unwrap();
        runtime.playback.moment(2.0).values().get(slot).number().unwrap()
    };
    assert_eq!(progress(&mut folder.open(&[])), 0.5);
    let mut runtime = folder.open(&["params.gust=0.25"]);
    assert_eq!(progress(&mut runtime), 0.25);
    folder.write("a.rhai", "a broken save, which changes nothing");
    runtime.tweak(
        runtime.project().catalog.resolve("params.gust").unwrap(),
        Some(Value::Number(0.75)),
    );
    assert_eq!(progress(&mut runtime), 0.75);
    folder.write("a.rhai", SCRIPT);
    let [_, error] = folder.run(&["check", "scene.toml", "--set", "params.gusd=1"], 1);
    assert!(error.contains("did you mean `gust`"), "{error}");
}

#[test]
fn a_recorded_gesture_replays_from_its_file() {
    let folder = project(r#"set("sheet.flag.params.speed", 0);"#);
    let mut runtime = folder.open(&[]);
    runtime.playback.input(Input::GoTo { book: "book.main".into(), page: 12 });
    runtime.playback.input(Input::View(view(400, 300)));
    runtime.seek(3.0).unwrap();
    let recording = runtime.playback.start_gesture();
    for (step, input) in
        [Input::Press([280.0, 190.0]), Input::Move([240.0, 180.0]), Input::Move([190.0, 170.0])]
            .into_iter()
            .enumerate()
    {
        runtime.playback.input(input);
        runtime.seek(3.25 + 0.25 * step as f64).unwrap();
    }
    let live = runtime.picture(4.0, view(200, 150)).unwrap();
    folder.write("drag.json", runtime.playback.finish_gesture(recording).to_json());

    folder.run(
        &[
            "render",
            "scene.toml",
            "--gesture",
            "drag.json",
            "--time",
            "1",
            "--size",
            "200x150",
            "-o",
            "a.png",
        ],
        0,
    );
    assert!(folder.picture("a.png").pixels == live.pixels);
    assert!(difference(&live, &runtime.picture(3.0, view(200, 150)).unwrap()) > 0.01);

    folder.replace("drag.json", "press", "pres");
    let [_, error] =
        folder.run(&["render", "scene.toml", "--gesture", "drag.json", "-o", "a.png"], 1);
    assert!(error.contains("drag.json:3:"), "{error}");
}
