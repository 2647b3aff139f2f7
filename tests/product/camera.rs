//! A script that moves a camera which frames the scene by itself.

use glam::DVec3;
use leafwright::{
    param::Value,
    runtime::{Runtime, View},
};

use crate::support::*;

const SHAPES: [[u32; 2]; 3] = [[90, 160], [160, 90], [400, 50]];

fn scripted(script: &str) -> Runtime {
    let scene = "script = 'camera.rhai'\n[sheet.card]\nsize = [3, 2]";
    Folder::with(&[("scene.toml", scene), ("camera.rhai", script)]).open(&[])
}

fn vantage(runtime: &mut Runtime, time: f64, view: View) -> [DVec3; 2] {
    runtime.seek(time).unwrap();
    runtime.playback.moment(time).vantage(view).0
}

#[test]
fn it_never_jumps_whatever_the_shape_of_the_view() {
    for script in [
        "wait(1); camera().orbit(40, 1); tween(`camera.position`, [1, 5, 3], 1);",
        "wait(1); tween(`camera.target`, [1, 0, 1], 1);",
        "wait(1); path(`camera.position`, [[1, [1, 5, 3]], [2, [0, 4, 3]]]);",
        "sequence(`round`, || camera().orbit(40, 1)); wait(1); play(`round`);",
        "fn on_idle(seconds) { camera().orbit(20, 0.5); }",
    ] {
        let mut runtime = scripted(script);
        for view in SHAPES.map(|[width, height]| view(width, height)) {
            let route: Vec<_> =
                (0..700).map(|it| vantage(&mut runtime, f64::from(it) / 200.0, view)).collect();
            let gap = |a: &[DVec3; 2], b: &[DVec3; 2]| a[0].distance(b[0]) + a[1].distance(b[1]);
            let longest = route.windows(2).map(|it| gap(&it[0], &it[1])).fold(0.0, f64::max);
            let whole = gap(&route[0], &route[699]);
            assert!(longest < 0.02 * whole, "{longest} of {whole} in {view:?}: {script}");
        }
    }
}

#[test]
fn an_orbit_keeps_the_framing_and_a_named_place_is_exact() {
    let mut runtime = scripted(
        "wait(1); camera().orbit(90, 1); path(`camera.position`, [[1, [1, 5, 3]], [2, [0, 4, 3]]]);",
    );
    let fov = runtime.project().catalog.resolve("camera.fov").unwrap();
    runtime.tweak(fov, Some(Value::Number(30.0)));
    for view in SHAPES.map(|[width, height]| view(width, height)) {
        let [before, after, named] = [0.0, 2.0, 3.0].map(|time| vantage(&mut runtime, time, view));
        assert!(before[1].distance(after[1]) < 1e-4);
        assert!((before[0].distance(before[1]) - after[0].distance(after[1])).abs() < 1e-4);
        assert!(named[0].distance(DVec3::new(1.0, 5.0, 3.0)) < 1e-6);
    }
}
