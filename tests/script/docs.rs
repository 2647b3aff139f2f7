//! Every script in the guide does what the guide says, and the generated files are current.

use std::{env, f64::consts::TAU, fs, path::Path};

use glam::Vec2;
use leafwright::{
    param::Value,
    script::{self, Action, Drag, Event},
};

use crate::stage::*;

#[test]
fn the_generated_files_are_current() {
    for (path, text) in [
        ("docs/script-reference.md", script::reference()),
        ("scripts/leafwright.d.rhai", script::definitions()),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        if env::var_os("UPDATE").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let current = fs::read_to_string(&path).unwrap().lines().eq(text.lines());
        assert!(current, "{} is stale: run `UPDATE=1 cargo test --test script`", path.display());
    }
}

#[test]
fn every_script_in_the_guide_does_what_it_says() {
    let checks = [first, curves, wave, columns, rules, classic, locked, kiosk, storm];
    let guide = include_str!("../../docs/scripts.md");
    let scripts: Vec<&str> =
        guide.split("```rhai").skip(1).flat_map(|it| it.split("```").next()).collect();
    assert_eq!(scripts.len(), checks.len(), "each script needs a check");
    for (script, check) in scripts.into_iter().zip(checks) {
        check(Stage::new(script));
    }
}

fn first(stage: Stage) {
    assert_eq!(stage.actions_to(99.0), [(1000, 700, turn(1)), (1700, 3000, go_to(40))]);
    assert_eq!(stage.script.turn_curves(ALBUM).progress.at(0.25), 0.15625);
    stage.expect(PROGRESS, 4.7, &[0.0]);
    stage.expect(PROGRESS, 5.2, &[0.25]);
    stage.expect(PROGRESS, 99.0, &[1.0]);
}

#[test]
fn a_riffle_runs_beside_an_orbit_and_a_path_follows() {
    let stage = Stage::new(
        r#"let album = book("album");
        album.open(1);
        marker("riffle");
        together(
            || album.riffle(40, 8, "sine_in_out"),
            || camera().orbit(90, 8, "smooth"),
        );
        path("camera.position", [[0.5, [0, 6, 2]], [1, [0, 4, 0.1]]]);"#,
    );
    assert_eq!(stage.script.duration(), 10.0);
    assert_eq!(stage.actions_to(99.0), [(0, 1000, Action::Open), (1000, 8000, turn(40))]);
    let easing = stage.script.cues(&stage.state, 1.0, 2.0)[0].easing.clone().unwrap();
    assert!((easing.at(1.0 / 3.0) - 0.25).abs() < 1e-5);
    assert_eq!(stage.script.markers()[0].time, 1.0);
    stage.expect("camera.position", 5.0, &[8f64.sqrt(), 3.0, 8f64.sqrt()]);
    stage.expect("camera.position", 9.0, &[4.0, 3.0, 0.0]);
    stage.expect("camera.position", 9.5, &[0.0, 6.0, 2.0]);
    stage.expect("camera.position", 10.0, &[0.0, 4.0, 0.1]);
}

fn curves(stage: Stage) {
    let curves = stage.script.turn_curves(ALBUM);
    assert!(curves.progress.at(0.5) > 1.0 && curves.progress.at(1.0) == 1.0);
    let (key, lead) = &curves.params[0];
    assert_eq!(stage.catalog.sections()[ALBUM].params[*key].name, "params.lead");
    assert!((lead.at(0.3) - 6.0).abs() < 1e-3 && (lead.at(0.0), lead.at(1.0)) == (1.0, 2.0));
}

fn wave(stage: Stage) {
    for time in [0.0, 1.3, 3600.7] {
        let pose = stage.script.pose(&stage.state, time);
        assert!(pose.layer.is_empty() && pose.spreads.len() == 1);
        for page in 0..10_000 {
            let exact = 0.5 - 0.5 * (TAU * (time / 2.0 + 0.618034 * f64::from(page))).cos();
            assert!((pose.spreads[0].value(page).number().unwrap() - exact).abs() < 1e-5);
        }
        assert_eq!(stage.script.next_activity(&stage.state, time), Some(time));
    }
}

fn columns(stage: Stage) {
    let page = |number: u32| format!("sheet.wall.{number}.params.progress");
    for lap in [0.0, stage.script.duration()] {
        stage.expect(&page(4200), lap + 1.25, &[1.0]);
        stage.expect(&page(4250), lap + 1.25, &[0.5]);
        stage.expect(&page(4299), lap + 1.25, &[0.0]);
        stage.expect(&page(0), lap + 2.48 + 0.25, &[0.5]);
        stage.expect(&page(9999), lap + 2.48 + 0.25, &[1.0]);
    }
}

pub fn releases(stage: &mut Stage, drag: Drag) -> bool {
    stage.call(|script, call| script.release(call, &drag)).unwrap()
}

fn may_turn(stage: &mut Stage, to: u32) -> bool {
    stage.call(|script, call| script.can_turn(call, ALBUM, to - 2, to)).unwrap()
}

fn rules(mut stage: Stage) {
    for (progress, velocity, finishes) in [(0.6, 0.0, true), (0.2, 2.0, true), (0.2, 1.0, false)] {
        assert_eq!(releases(&mut stage, Drag { progress, velocity, ..Drag::default() }), finishes);
    }
    assert!(may_turn(&mut stage, 100) && !may_turn(&mut stage, 102));
}

fn classic(mut stage: Stage) {
    stage.expect("sheet.card.drag_ease", 0.0, &[1.0 / 9.0]);
    let (uv, pointer) = (Vec2::new(1.0, 0.5), Vec2::new(0.25, 0.5));
    let drag = Drag {
        section: CARD,
        forward: true,
        uv,
        pointer,
        start: uv,
        speed: 900.0,
        travel: 90.0,
        ..Drag::default()
    };
    let values = stage.call(|script, call| script.drag(call, &drag)).unwrap();
    assert_eq!(
        values,
        Some(vec![(stage.catalog.resolve(PROGRESS).unwrap().key, Value::Number(0.75))])
    );
    assert!(!releases(&mut stage, drag) && releases(&mut stage, Drag { progress: 0.51, ..drag }));
}

fn locked(mut stage: Stage) {
    let click = |y| Event::Click { section: ALBUM, page: 9, uv: Vec2::new(0.5, y) };
    assert!(!stage.send(click(0.5)).unwrap());
    assert!(may_turn(&mut stage, 8) && !may_turn(&mut stage, 10));
    assert!(stage.send(click(0.9)).unwrap());
    assert!(may_turn(&mut stage, 10));
    stage.play_to(5.0);
    assert_eq!(brief(&stage.cues), [(0, 1000, go_to(10))]);
}

fn kiosk(mut stage: Stage) {
    stage.play_to(25.0);
    stage.send(Event::Idle { seconds: 30.0 }).unwrap();
    assert_eq!(stage.cues.len(), 7);
    assert_eq!(brief(&stage.cues)[5..], [(19_800, 700, turn(1)), (23_500, 2000, go_to(2))]);
    stage.cues.clear();
    stage.press_album();
    assert_eq!(stage.script.next_activity(&stage.state, 25.0), None);
    for second in 1..=36 {
        stage.play_to(25.0 + f64::from(second));
        stage.send(Event::Idle { seconds: second.into() }).unwrap();
    }
    assert_eq!(brief(&stage.cues), [(55_000, 2000, go_to(2)), (60_000, 700, turn(1))]);
    stage.press_album();
    stage.play_to(90.0);
    assert_eq!(stage.cues.len(), 2);
}

fn storm(mut stage: Stage) {
    let strength = |stage: &mut Stage, time| {
        stage.play_to(time);
        stage.value_at("forest.woods.params.strength", time).number().unwrap()
    };
    assert_eq!(strength(&mut stage, STEP), 0.1);
    let gusts = [11.0, 13.0, 15.0].map(|time| strength(&mut stage, time));
    assert!(gusts.iter().all(|gust| (0.58..=1.22).contains(gust)) && gusts[0] != gusts[1]);
    let slot = stage.catalog.resolve("params.storm").unwrap();
    assert_eq!(stage.catalog.param(slot).range, Some((0.0, 2.0)));
    stage.tweaks.insert(slot, Value::Number(0.0));
    assert_eq!(strength(&mut stage, 16.0), 0.1);
}
