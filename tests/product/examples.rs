//! The scenes and scripts that users copy.

use glam::{Vec2, Vec3};
use leafwright::{
    runtime::{Input, Notice, Runtime, STEP},
    scene::Space,
};

use crate::support::*;

fn example(name: &str) -> Runtime {
    let mut runtime = open(&checkout(&format!("scenes/{name}.toml")), &[]);
    runtime.playback.input(Input::View(view(800, 600)));
    runtime
}

fn page_at(runtime: &mut Runtime, time: f64) -> u32 {
    runtime.seek(time).unwrap();
    runtime.playback.state.page(runtime.project().named("book.main").unwrap())
}

fn pixel_of(runtime: &Runtime, x: f32, z: f32) -> Vec2 {
    runtime.playback.moment(0.0).camera(view(800, 600), Space::World).project(Vec3::new(x, 0.0, z))
}

fn click(runtime: &mut Runtime, x: f32, z: f32) {
    let at = pixel_of(runtime, x, z);
    [Input::Press(at.into()), Input::Release]
        .into_iter()
        .for_each(|input| runtime.playback.input(input));
}

fn progress(runtime: &mut Runtime, address: &str, time: f64) -> f64 {
    runtime.seek(time).unwrap();
    let (slot, moment) =
        (runtime.project().catalog.resolve(address).unwrap(), runtime.playback.moment(time));
    moment.param(&moment.values(), slot).number().unwrap()
}

#[test]
fn every_example_loads_from_the_checkout_and_from_the_binary_and_shows_something() {
    let names = leafwright::source::builtin_names("toml");
    assert!(names.len() >= 13);
    for name in names.iter().map(|name| name.trim_start_matches("builtin:")) {
        leafwright::runtime::validate(&request(&checkout(&format!("scenes/{name}.toml")), &[]))
            .unwrap();
        let mut runtime = open(format!("builtin:/scenes/{name}.toml").as_ref(), &[]);
        let picture = runtime.picture(1.0, view(96, 54)).unwrap();
        let corner = pixel(&picture, Vec2::ZERO);
        assert!(
            share(&picture, |pixel| (0..3).any(|at| pixel[at].abs_diff(corner[at]) > 40)) > 0.03,
            "{name}"
        );
        assert!(
            runtime.renderer.faults().is_empty() && runtime.playback.notices.is_empty(),
            "{name}"
        );
    }
}

#[test]
fn a_touch_stops_the_attract_loop_and_quiet_restarts_it() {
    let mut runtime = example("kiosk");
    assert_eq!([3.0, 4.0, 8.5, 13.0].map(|time| page_at(&mut runtime, time)), [1, 2, 4, 6]);
    runtime.seek(15.0).unwrap();
    click(&mut runtime, 1.0, 0.0);
    assert_eq!([16.0, 44.0, 46.0, 49.5].map(|time| page_at(&mut runtime, time)), [8, 8, 1, 2]);
}

#[test]
fn the_riffle_takes_ten_seconds() {
    let mut runtime = example("riffle");
    assert!((runtime.project().script.duration() - 10.0).abs() < 1e-9);
    assert_eq!([0.4, 1.0, 3.0, 9.5].map(|time| page_at(&mut runtime, time)), [1, 2, 4, 76]);
    let airborne = |runtime: &mut Runtime, time| {
        runtime.seek(time).unwrap();
        let moment = runtime.playback.moment(time);
        moment.book(moment.project.named("book.main").unwrap()).unwrap().airborne.len()
    };
    // The easing spans the whole riffle, so its middle is the busiest.
    assert!(airborne(&mut runtime, 6.2) > airborne(&mut runtime, 4.3) + 2);
    assert_eq!(airborne(&mut runtime, 9.01), 0);
}

#[test]
fn the_button_opens_the_locked_chapter() {
    let mut runtime = example("locked-chapter");
    click(&mut runtime, 1.0, 0.0);
    assert_eq!(page_at(&mut runtime, 1.0), 6);
    click(&mut runtime, -1.0, 0.0);
    assert_eq!(page_at(&mut runtime, 2.0), 8);
    click(&mut runtime, 1.0, 0.0);
    assert_eq!(page_at(&mut runtime, 3.0), 10);
    assert_eq!(runtime.playback.notices, [Notice::Printed("unlocked".into())]);
}

#[test]
fn the_wave_runs_along_the_walls_diagonal() {
    let mut runtime = example("wall");
    let mut of = |page: u32, time| {
        progress(&mut runtime, &format!("sheet.wall.{page}.params.progress"), time)
    };
    assert!((of(0, 2.0) - 0.55).abs() < 1e-3 && of(0, 4.0) < 1e-3);
    assert!((of(6, 1.0) - 0.55).abs() < 1e-3 && of(6, 1.3) == of(72, 1.3));
}

#[test]
fn the_classic_page_eases_toward_its_target_by_the_classic_share() {
    let mut runtime = example("spine-roll");
    let [from, to] = [1.8, 0.2].map(|x| pixel_of(&runtime, x, 0.0));
    [Input::Press(from.into()), Input::Move(to.into())]
        .into_iter()
        .for_each(|input| runtime.playback.input(input));
    let at = |runtime: &mut Runtime, step: u32| {
        progress(runtime, "sheet.page.params.progress", f64::from(step) * STEP)
    };
    let share = 1.0 - (-0.15_f64).exp();
    let [before, after] = [3, 4].map(|step| at(&mut runtime, step));
    assert!((after - before - (0.8 - before) * share).abs() < 1e-4, "{before} {after}");
    at(&mut runtime, 60);
    runtime.playback.input(Input::Release);
    let [before, after] = [63, 64].map(|step| at(&mut runtime, step));
    assert!((after - before - (1.0 - before) * share).abs() < 1e-4, "{before} {after}");
    assert_eq!(at(&mut runtime, 180), 1.0);
}

#[test]
fn a_subdivided_mesh_bends() {
    let mut runtime = example("mesh");
    let stage = runtime.frame(0.0, view(64, 64)).unwrap().stages.remove(0);
    assert_eq!(stage.pieces[0].triangles().len(), 12 << 10);
    let points = runtime.renderer.probe(&stage).unwrap().remove(0);
    // At rest it reaches 0.12 above its axis, and twisted as far as its corners are from it.
    let top = points.iter().map(|point| point.position.y - 0.7).fold(0.0, f32::max);
    assert!((top - Vec2::new(0.12, 0.55).length()).abs() < 1e-3, "{top}");
    let middle = points
        .iter()
        .find(|point| point.position.distance(Vec3::new(0.0, 0.82, 0.0)) < 1e-4)
        .unwrap();
    assert!(middle.normal().y > 0.99);

    [Input::Press([400.0, 300.0]), Input::Move([300.0, 300.0])]
        .into_iter()
        .for_each(|input| runtime.playback.input(input));
    runtime.seek(1.0).unwrap();
    assert!(runtime.playback.state.hand.is_pressed() && !runtime.playback.state.hand.is_holding());
}
