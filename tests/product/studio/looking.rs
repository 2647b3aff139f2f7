//! Compare, onion skins, views, the camera's frame and the figures.

use egui_kittest::kittest::NodeT;

use super::*;

/// Pauses with the turn that began last this far along.
fn hold_turn(desk: &mut Desk, seconds: f64) {
    desk.key("Right");
    desk.until("a turn", |desk| !desk.studio().player.trace.progress.is_empty());
    let player = &mut desk.studio().player;
    player.scrub(player.trace.times().start + seconds);
    desk.until("the next page", |desk| share(&desk.picture(), |pixel| is_like(pixel, RED)) > 0.002);
}

#[test]
fn a_pinned_version_plays_the_same_input_and_ignores_edits() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let whole = desk.picture().size;
    desk.click("Compare");
    hold_turn(&mut desk, 0.3);
    let pinned = |desk: &mut Desk| drawn(&desk.studio().player.pinned.as_ref().unwrap().renderer);
    desk.until("two alike", |desk| difference(&desk.picture(), &pinned(desk)) == 0.0);
    let before = pinned(&mut desk);
    assert!(before.size.x <= whole.x / 2);

    desk.set("book.main.params.lead", 11.0);
    let tweaked = desk.picture();
    assert!(difference(&tweaked, &before) > 0.005);
    folder.replace("curl.wgsl", "return PI *", "return 0.0 *");
    desk.until("the new shader", |desk| difference(&desk.picture(), &tweaked) > 0.005);
    assert_eq!(difference(&pinned(&mut desk), &before), 0.0);

    desk.click("Wipe");
    assert_eq!(pinned(&mut desk).size, whole);
    let knob = |desk: &Desk| desk.0.get_by_label("Wipe line").rect().center().x;
    let start = knob(&desk);
    desk.drag_by("Wipe line", [100.0, 0.0]);
    assert!((knob(&desk) - start - 100.0).abs() < 1.0);
}

#[test]
fn onion_skins_show_the_leaf_on_both_sides_and_follow_a_tweak() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("F12");
    desk.click("Onion skins");
    desk.key("F12");
    desk.set("book.main.params.lead", 11.0);
    desk.key("F12");
    let [plain, skins, rolled] =
        [1, 2, 3].map(|number| folder.picture(&format!("screenshot-{number}.png")));
    for page in [GREEN, BLUE] {
        let [before, after] =
            [&plain, &skins].map(|image| share(image, |pixel| is_like(pixel, page)));
        assert!(after < 0.8 * before, "{before} {after}");
    }
    assert!(difference(&skins, &rolled) > 0.01);
}

#[test]
fn views_the_frame_and_the_figures() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let shaded = desk.picture();
    desk.click("View: shaded");
    desk.click("normals");
    assert!(difference(&desk.picture(), &shaded) > 0.1 && desk.unsaved() == 0);

    desk.click("Camera");
    let size = desk.picture().size.as_vec2();
    assert!((size.x / size.y - 16.0 / 9.0).abs() < 0.03, "{size}");
    desk.click("Stats");
    let triangles = desk.studio().player.runtime.renderer.stats.triangles;
    assert!(triangles > 0 && desk.shows(&triangles.to_string()) && desk.shows("last reload"));

    desk.key("Tab");
    assert_eq!(desk.picture().size.as_vec2(), glam::Vec2::new(1280.0, 720.0) * PIXELS_PER_POINT);
    assert!(!desk.shows("Stats"));
}

#[test]
fn a_forest_takes_a_storm_and_its_culling_is_frozen_where_the_camera_stands() {
    let scene = "[world]\n[forest.woods]\ncount = 4\n[camera]\nposition = [0, 5, 40]\n[render]\nshadows = 'hard'";
    let folder = Folder::with(&[("scene.toml", scene)]);
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("Space");
    assert!(desk.shows("breeze") && !desk.shows("newsprint"));
    desk.click("storm");
    assert_eq!(desk.number("forest.woods.params.strength"), 1.5);
    for expected in [Value::vector([0.0, 5.0, 40.0]), Value::Unset] {
        desk.0.get_by_label_contains("View: ").click();
        desk.0.run_steps(3);
        desk.click("freeze culling");
        assert_eq!(desk.value("render.cull_from"), expected);
    }
    desk.click("world");
    desk.click("world.shader");
    assert!(desk.shows("builtin:horizon_drop") && !desk.shows("builtin:paper"));
}

#[test]
fn the_side_panel_gets_its_width_back_after_the_window_was_tiny() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let row = |desk: &Desk| desk.0.get_by_label("book.main").rect();
    let at_first = row(&desk).width();
    desk.drag(Pos2::new(980.0, 400.0), Vec2::X * -120.0);
    let dragged = row(&desk).width();
    assert!(dragged > at_first + 100.0);
    for size in [[600.0, 400.0], [120.0, 100.0], [1280.0, 720.0]] {
        desk.0.set_size(size.into());
        desk.0.run_steps(3);
    }
    assert_eq!(row(&desk).width(), dragged);
    assert_eq!(row(&Desk::open(&folder, "scene.toml")).width(), dragged);
}

#[test]
fn the_panel_has_the_place_that_the_camera_frames_this_window_from() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("camera");
    desk.0.set_size([700.0, 720.0].into());
    desk.0.run_steps(3);
    let player = &desk.studio().player;
    let [eye, _] = player.runtime.playback.moment(player.time).vantage(player.view()).0;
    let fields = desk.0.query_all_by_label_contains("camera.position");
    let shown: Vec<f64> = fields.filter_map(|it| it.accesskit_node().numeric_value()).collect();
    assert!(glam::DVec3::from_slice(&shown).distance(eye) < 0.01, "{shown:?} {eye}");
}
