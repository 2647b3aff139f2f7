//! The built-in effects and helpers, run on the GPU.

use glam::{Vec3, Vec3Swizzles, vec3};
use leafwright::param::{Role, Value};
use serde_json::Value as Json;

use crate::{
    builtin,
    gpu::{Deformer, SIZE},
    load,
};

const PAGES: [&str; 3] = ["paper", "spine_roll", "card_curl"];

fn numbers<const N: usize>(values: [(&str, f64); N]) -> [(&str, Value); N] {
    values.map(|(name, number)| (name, Value::Number(number)))
}

fn value(json: &Json) -> Value {
    match json {
        Json::Bool(on) => Value::Switch(*on),
        Json::Array(items) => Value::List(items.iter().map(value).collect()),
        number => Value::Number(number.as_f64().unwrap()),
    }
}

fn sheet() -> Vec<Vec3> {
    let point = |index: i32| vec3((index % 11) as f32, 0.0, (index / 11 - 5) as f32) * SIZE / 10.0;
    (0..121).map(point).collect()
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[Vec3]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.distance(*expected) < 1e-4, "{found} is not {expected}");
    }
}

#[test]
fn the_page_effects_match_results_in_double_precision() {
    let rows: Vec<Json> = serde_json::from_str(include_str!("maths-vectors.json")).unwrap();
    for name in PAGES {
        let shader = builtin(name);
        let deformer = Deformer::new(shader.clone());
        let rows: Vec<&Json> = rows.iter().filter(|row| row["effect"] == name).collect();
        assert!(rows.len() >= 10, "{name} has {} rows", rows.len());
        for row in rows {
            // The rows leave out `thickness` and `progress` where they are 0.
            let given = |name: &str| row.get(name).map_or(Value::Number(0.0), value);
            let values: Vec<_> =
                shader.params.iter().map(|it| (&*it.name, given(&it.name))).collect();
            let [x, z] = ["x", "z"].map(|name| row[name].as_f64().unwrap() as f32);
            let expected: [f32; 3] = serde_json::from_value(row["result"].clone()).unwrap();
            assert_near(&deformer.run(&values, &[vec3(x, 0.0, z)]), &[expected.into()]);
        }
    }
}

#[test]
fn the_page_effects_start_flat_and_can_be_dragged() {
    for name in PAGES {
        let shader = builtin(name);
        assert_eq!(shader.name, format!("builtin:{name}"));
        let progress = &shader.params[shader.key("progress").unwrap()];
        assert_eq!((&progress.role, progress.range), (&Role::Grab, Some((0.0, 1.0))));
        assert_near(&Deformer::new(shader).run(&[], &sheet()), &sheet());
    }
}

#[test]
fn paper_keeps_its_spine_and_its_size_and_lands_flat() {
    let paper = Deformer::new(builtin("paper"));
    let (rest, step) = (sheet(), 0.01);
    let inward = |axis: Vec3| -> Vec<Vec3> {
        rest.iter().map(|point| *point - axis * step * (point.dot(axis) - 0.5).signum()).collect()
    };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let (tilt, lead) = (random.f64() * 1.6 - 0.8, random.f64() * 13.0 - 1.0);
        let pose = |progress| numbers([("progress", progress), ("tilt", tilt), ("lead", lead)]);
        let landed: Vec<Vec3> = rest.iter().map(|point| point.with_x(-point.x)).collect();
        assert_near(&paper.run(&pose(1.0), &rest), &landed);

        let pose = pose(random.f64());
        let moved = paper.run(&pose, &rest);
        for (rest, moved) in rest.iter().zip(&moved) {
            assert!(moved.y > -1e-4 && (rest.x > 0.0 || rest.distance(*moved) < 1e-4), "{pose:?}");
        }
        for axis in [Vec3::X, Vec3::Z] {
            for (near, moved) in paper.run(&pose, &inward(axis)).iter().zip(&moved) {
                assert!((near.distance(*moved) / step - 1.0).abs() < 0.005, "stretched: {pose:?}");
            }
        }
    }
}

#[test]
fn a_card_has_turned_over_at_progress_1_and_no_sooner() {
    let card = Deformer::new(builtin("card_curl"));
    for angle in [90.0, 150.0, 180.0, 250.0] {
        let lowest = |progress| {
            let values = numbers([("progress", progress), ("angle", angle), ("radius", 0.25)]);
            card.run(&values, &sheet()).iter().map(|point| point.y).fold(f32::MAX, f32::min)
        };
        assert!((lowest(1.0) - 0.5).abs() < 1e-4 && lowest(0.9) < 0.499, "at {angle} degrees");
    }
}

#[test]
fn the_turns_of_a_rolled_card_are_a_thickness_apart() {
    let pose = [("progress", 0.8), ("angle", 180.0), ("radius", 0.08), ("thickness", 0.02)];
    let values = [&numbers(pose)[..], &[("roll", Value::Switch(true))]].concat();
    let line: Vec<Vec3> = (0..=2000).map(|step| Vec3::X * step as f32 / 1000.0).collect();
    let rolled = Deformer::new(builtin("card_curl")).run(&values, &line);
    let tip = rolled[2000].xy();
    let gap = rolled[..1700].iter().map(|point| point.xy().distance(tip)).fold(f32::MAX, f32::min);
    assert!((gap - 0.02).abs() < 1e-3, "{gap}");
    assert!(rolled.iter().all(|point| point.y >= -1e-6));
    assert!(rolled.windows(2).all(|pair| (pair[0].distance(pair[1]) - 1e-3).abs() < 1e-5));
}

fn evaluate(expression: &str, points: &[Vec3]) -> Vec<Vec3> {
    let text = format!(
        "import builtin::{{constants::TAU, easing, noise, rotation}};
         fn deform(v: Vertex) -> vec3f {{ let p = v.position; return vec3f({expression}); }}"
    );
    Deformer::new(load(&text).unwrap()).run(&[], points)
}

#[test]
fn the_rotations_are_right_handed() {
    let (point, angle) = (vec3(1.0, 2.0, 3.0), std::f32::consts::TAU / 10.0);
    for (name, axis) in [("x", Vec3::X), ("y", Vec3::Y), ("z", Vec3::Z)] {
        let expected = [glam::Quat::from_axis_angle(axis, angle) * point];
        let general =
            format!("rotation::rotate(p, vec3f({}, {}, {}), TAU / 10)", axis.x, axis.y, axis.z);
        assert_near(
            &evaluate(&format!("rotation::rotate_{name}(p, TAU / 10)"), &[point]),
            &expected,
        );
        assert_near(&evaluate(&general, &[point]), &expected);
    }
}

#[test]
fn the_easings_go_from_0_to_1() {
    let times = [-1.0, 0.0, 0.5, 1.0, 2.0].map(Vec3::splat);
    let eased =
        evaluate("easing::ease_in(p.x), easing::ease_out(p.x), easing::ease_in_out(p.x)", &times);
    assert_near(&eased, &[Vec3::ZERO, Vec3::ZERO, vec3(0.125, 0.875, 0.5), Vec3::ONE, Vec3::ONE]);
    let staggered =
        evaluate("easing::stagger(p.x, 0, 1), 0, easing::stagger(p.x, 1, 1)", &times[1..4]);
    assert_near(&staggered, &[Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Z]);
}

#[test]
fn noise_is_smooth_and_fills_its_range_on_both_sides_of_zero() {
    let line: Vec<Vec3> = (-2000..2000).map(|step| vec3(0.02, 0.013, 0.0) * step as f32).collect();
    let noise = evaluate("noise::value_noise(p.xy), noise::fractal_noise(p.xy, 3), 0.5", &line);
    assert!(noise.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.12));
    assert!(noise.iter().all(|it| it.min_element() >= 0.0 && it.max_element() <= 1.0));
    for half in noise.chunks(2000) {
        assert!(half.iter().any(|it| it.x < 0.2) && half.iter().any(|it| it.x > 0.8));
    }
}
