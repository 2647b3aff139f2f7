//! Files of format 1, frozen in `tests/format-1`, still mean what they meant.

use std::{collections::BTreeSet, fs};

use leafwright::{
    param::Value,
    runtime::{Body, Gesture, Input, Runtime},
    scene,
};

use crate::support::*;

fn frozen(name: &str) -> Runtime {
    open(&checkout(&format!("tests/format-1/scenes/{name}")), &[])
}

/// The value at an address or, for an object's own: a book's count of pages and its open one, or a count
/// of triangles, species or sheets.
fn value(runtime: &Runtime, address: &str, time: f64) -> Value {
    let (project, moment) = (runtime.project(), runtime.playback.moment(time));
    let Some(object) = project.named(address) else {
        let slot = project.catalog.resolve(address).unwrap();
        return moment.param(&moment.values(), slot).into_owned();
    };
    match &object.body {
        Body::Book(volume) => {
            Value::vector([volume.pages.len() as f64, runtime.playback.state.page(object).into()])
        }
        Body::Mesh(model) => Value::Number(model.triangles() as f64),
        Body::Forest(woods) => Value::Number(woods.species.len() as f64),
        _ => Value::Number(object.instances().len() as f64),
    }
}

fn is_near(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => (a - b).abs() <= 1e-4 * b.abs().max(1.0),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_near(a, b))
        }
        _ => a == b,
    }
}

#[test]
fn every_scene_comes_to_the_same_values() {
    let record = fs::read_to_string(checkout("tests/format-1/values.txt")).unwrap();
    let mut unseen: BTreeSet<_> = fs::read_dir(checkout("tests/format-1/scenes"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    for paragraph in record.split("\n\n") {
        let (name, lines) = paragraph.split_once('\n').unwrap();
        let (mut runtime, mut time) = (frozen(name), 0.0);
        for (address, then) in lines.lines().map(|line| line.split_once(" = ").unwrap()) {
            if address == "time" {
                time = then.parse().unwrap();
                runtime.seek(time).unwrap();
                continue;
            }
            let now = value(&runtime, address, time);
            assert!(
                is_near(&now, &scene::parse_value(then)),
                "{name}: {address} is {now}, not {then}"
            );
        }
        assert!(runtime.playback.notices.is_empty(), "{name}");
        unseen.remove(name);
    }
    assert_eq!(Vec::from_iter(unseen), ["art"]);
}

#[test]
fn gestures_turn_the_same_pages() {
    let load = |name| Gesture::load(&checkout(&format!("tests/format-1/gestures/{name}"))).unwrap();
    let pages = |gesture: &Gesture, times: &[f64]| -> Vec<u32> {
        let mut runtime = frozen("book.toml");
        runtime.playback.replay(gesture);
        let page = |time: &f64| {
            runtime.seek(*time).unwrap();
            runtime.playback.state.page(runtime.project().named("book.main").unwrap())
        };
        times.iter().map(page).collect()
    };
    let recorded = load("recorded.json");
    assert_eq!(pages(&recorded, &[2.0, recorded.length()]), [4, 6]);

    let every = load("every-event.json");
    assert_eq!(pages(&every, &[0.05, 1.4, 2.9, 4.9, 8.0]), [4, 6, 8, 14, 14]);
    let [.., (_, Input::Message { address, arguments }), (7.0, Input::View(view))] =
        &every.events[..]
    else {
        panic!("{every:?}");
    };
    assert_eq!(
        format!("{address} {}", Value::List(arguments.clone())),
        r#"/chapter [2, "two", true, [1, 2]]"#
    );
    assert_eq!(
        (view.size, view.scale, view.orbit),
        ([640, 480], 2.0, Some([[0.0, 5.0, 3.0], [0.0; 3]]))
    );
}
