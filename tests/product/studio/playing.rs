//! The timeline, gestures and keys.

use std::collections::BTreeSet;

use super::*;

const PROGRESS: &str = "sheet.card.params.progress";

#[test]
fn the_timeline_scrubs_steps_and_loops() {
    let folder = scripted(&format!(
        "tween({PROGRESS:?}, 1, 1000, \"linear\");\nmarker(\"back\");\ntween({PROGRESS:?}, 0, 1000);"
    ));
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("Play or pause");
    desk.click("Restart");
    desk.click("Step on");
    desk.key(".");
    desk.click("Step back");
    assert!((desk.studio().player.time - 1.0 / 60.0).abs() < 1e-9);
    assert!(!desk.studio().advance(), "a paused scene is not drawn again");

    let track = desk.0.get_by_label("Playhead").rect();
    desk.drag(track.left_center() + Vec2::X * 40.0, Vec2::X * (0.01 * track.width() - 40.0));
    assert!((desk.number(PROGRESS) - 0.02).abs() < 1e-3);
    desk.click("sheet.card");
    desk.click("Curves");
    assert!(desk.shows(&format!("Easing of {PROGRESS}")) && desk.shows("back"));

    desk.type_into(Role::SpinButton, "Speed", "0.25");
    desk.click("Loop");
    desk.drag_by("Loop end", [-0.75 * track.width(), 0.0]);
    let player = &desk.studio().player;
    assert!((player.looping.clone().unwrap().end - 500.0).abs() < 3.0 && player.speed == 0.25);
}

#[test]
fn a_loop_of_the_whole_script_grows_with_it_and_a_shorter_one_stays() {
    let folder = scripted("wait(1000);");
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("Loop");
    let end_after_saving = |desk: &mut Desk, seconds: f64| {
        folder.write("turns.rhai", format!("wait({seconds});"));
        desk.until("the save", |it| {
            it.studio().player.runtime.project().script.duration() == seconds
        });
        desk.0.run_steps(2);
        desk.studio().player.looping.clone().unwrap().end
    };
    assert_eq!(end_after_saving(&mut desk, 2000.0), 2000.0);
    desk.drag_by("Loop end", [-300.0, 0.0]);
    assert!(end_after_saving(&mut desk, 3000.0) < 2000.0);
}

#[test]
fn a_click_that_spans_a_slow_frame_counts() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let button = desk.0.get_by_label("Play or pause").rect().center();
    desk.0.hover_at(button);
    desk.0.drag_at(button);
    desk.0.run_steps(70);
    desk.0.drop_at(button);
    desk.0.run_steps(2);
    assert!(!desk.studio().player.is_playing);
}

#[test]
fn a_marker_takes_the_playhead_to_its_time() {
    let folder = scripted("wait(2);\nmarker(\"riffle\");\nbook(\"main\").go_to(8, 1);");
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("Space");
    desk.click("riffle");
    assert_eq!(desk.studio().player.time, 2.0);
}

#[test]
fn a_recorded_gesture_loops_and_can_be_chosen_again() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("Record");
    desk.key("Right");
    desk.until("a turn", |desk| desk.page() == 4);
    desk.click("Record");
    desk.key("Space");
    desk.key("ctrl+0");
    assert_eq!(desk.page(), 2);

    let mut again = Desk::open(&folder, "scene.toml");
    again.click("File");
    again.0.get_by_label_contains("Loop a gesture").click();
    again.0.run_steps(3);
    again.click("gesture-1.json");
    for page in [4, 2] {
        again.until("the loop", |desk| desk.page() == page);
    }
}

#[test]
fn a_script_that_listens_to_keys_gets_them() {
    let folder = scripted("fn on_key(key) { print(`heard ${key}`); }");
    let mut desk = Desk::open(&folder, "scene.toml");
    for key in ["ctrl+z", "Space", ".", "f"] {
        desk.key(key);
    }
    desk.until("the keys", |desk| {
        ["heard Space", "heard .", "heard f"].iter().all(|it| desk.shows(it))
    });
    assert!(desk.studio().player.is_playing && !desk.shows("heard z"));
    desk.key("ctrl+p");
    assert!(!desk.studio().player.is_playing);
}

#[test]
fn a_page_is_let_go_when_the_window_loses_the_focus() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let (device_id, button) = (DeviceId::dummy(), MouseButton::Left);
    for (event, is_pressed) in [
        (WindowEvent::CursorMoved { device_id, position: (90.0, 95.0).into() }, false),
        (WindowEvent::MouseInput { device_id, state: ElementState::Pressed, button }, true),
        (WindowEvent::Focused(false), false),
    ] {
        desk.studio().point(&event, |_| false);
        desk.until("the hand", |desk| {
            desk.studio().player.runtime.playback.state.hand.is_pressed() == is_pressed
        });
    }
}

#[test]
fn every_one_of_many_overlapping_steps_can_be_scrolled_to() {
    let folder = scripted(
        "let steps = [];
        for leaf in 1..=4 {
            for key in [`lead`, `tilt`, `progress`] {
                let address = `book.main.leaf.${leaf}.params.${key}`;
                steps.push(|| tween(address, 0, 1000));
            }
        }
        together(steps);",
    );
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("Space");
    let (mut seen, track) = (BTreeSet::new(), desk.0.get_by_label("Playhead").rect());
    for _ in 0..10 {
        let bars = desk.0.query_all_by_label_contains("1000.00 s from");
        let bars = bars.filter(|bar| track.contains_rect(bar.rect()));
        seen.extend(bars.filter_map(|bar| bar.value()));
        desk.0.hover_at(track.center());
        desk.0.event(egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: -Vec2::Y,
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: egui::Modifiers::NONE,
        });
        desk.0.run_steps(5);
    }
    assert_eq!(seen.len(), 12, "{seen:?}");

    desk.drag(track.center() - Vec2::X * 50.0, Vec2::X * 50.0);
    assert!((desk.studio().player.time - 500.0).abs() < 3.0, "a drag over the bars scrubs");
}

#[test]
fn the_first_frame_after_a_save_has_room_for_the_new_steps() {
    let folder = scripted("");
    let mut desk = Desk::open(&folder, "scene.toml");
    folder.write("turns.rhai", "together(|| camera().orbit(9, 9), || book(`main`).turn(1, 9));");
    desk.until("the steps", |desk| desk.shows("turn: "));
    let track = desk.0.get_by_label("Playhead").rect();
    assert!(track.bottom() <= 720.0, "{track:?}");
}
