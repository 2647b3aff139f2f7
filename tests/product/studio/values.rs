//! The outline, the inspector, presets, handles and curves.

use super::*;

const LEAD: &str = "book.main.params.lead";

#[test]
fn a_drag_of_a_slider_is_one_step_to_undo() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let slider = desk.control(Role::Slider, LEAD).rect();
    desk.drag(slider.center(), Vec2::X * 30.0);
    let dragged = desk.number(LEAD);
    assert!(dragged > 8.0 && desk.shows("Save 1 tweak"), "{dragged}");

    desk.click("Undo");
    assert_eq!((desk.number(LEAD), desk.unsaved()), (1.2, 0));
    desk.key("ctrl+shift+z");
    assert_eq!(desk.number(LEAD), dragged);
    desk.click(&format!("Reset {LEAD}"));
    assert_eq!(desk.number(LEAD), 1.2);

    desk.0.hover_at(slider.center());
    desk.0.run_steps(2);
    desk.click(&format!("Reset {LEAD}"));
    assert_eq!(desk.number(LEAD), 2.0, "the shader's default");
}

#[test]
fn an_object_is_selected_in_the_list_or_in_the_picture() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("sun");
    assert!(desk.shows("sun.intensity") && !desk.shows(LEAD));
    desk.click_picture(Pos2::new(450.0, 400.0));
    desk.until("the book selected, and turned", |desk| desk.shows(LEAD) && desk.page() == 4);

    desk.click("One leaf");
    desk.set("book.main.leaf.1.params.lead", 7.0);
    assert_eq!([desk.number("book.main.leaf.1.params.lead"), desk.number(LEAD)], [7.0, 1.2]);
    desk.click("sheet.card");
    ["Shader", "Finish", "Build"].into_iter().for_each(|group| desk.click(group));
    desk.0.get_all_by_label("automatic").next().unwrap().click();
    desk.0.run_steps(2);
    let across = desk.0.get_all_by_label("sheet.card.grid").next().unwrap().rect();
    desk.drag(across.center(), Vec2::X * 13.0);
    assert_eq!(desk.value("sheet.card.grid"), Value::vector([33.0, 32.0]));
}

#[test]
fn a_shader_picked_from_the_list_drops_the_values_that_it_lacks() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let pick = |desk: &mut Desk, name| {
        desk.click("book.main.shader");
        assert!(!desk.shows("builtin:flat"), "it cannot turn a leaf");
        desk.click(name);
        desk.until(name, |desk| desk.value("book.main.shader").text() == Some(name));
    };
    pick(&mut desk, "builtin:spine_roll");
    pick(&mut desk, "builtin:paper");
    assert_eq!(desk.number(LEAD), 1.2);
    pick(&mut desk, "builtin:spine_roll");
    desk.save();
    let expected =
        SCENE.replace("curl.wgsl", "builtin:spine_roll").replace("{ lead = 1.2 }", "{ }");
    assert_eq!(folder.read("scene.toml"), expected);

    desk.key("ctrl+z");
    desk.until("the value back", |desk| desk.number(LEAD) == 1.2);
}

#[test]
fn a_preset_is_one_step_and_the_users_own_is_offered_in_another_project() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("board");
    desk.until("stiff leaves", |desk| desk.value("book.main.hard") == Value::Switch(true));
    desk.key("ctrl+z");
    assert_eq!(desk.unsaved(), 0);

    desk.click("newsprint");
    desk.set(LEAD, 9.5);
    desk.click("New preset");
    desk.type_into(Role::TextInput, "Preset name", "my \"tissue\"");
    folder.write("other.toml", SCENE);
    let mut other = Desk::open(&folder, "other.toml");
    other.click("my \"tissue\"");
    assert_eq!([other.number(LEAD), other.number("book.main.grain")], [9.5, 0.55]);
    assert_eq!(other.value("book.main.color"), desk.value("book.main.color"));
}

#[test]
fn handles_move_an_object_and_its_curl_line_only_when_asked_for() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("sheet.card");
    assert!(!desk.shows("Move along x"));
    desk.click("Handles");
    let knob = |desk: &Desk, name| desk.0.get_by_label(name).rect().center();

    let before = knob(&desk, "Move");
    desk.drag_by("Move along x", [-60.0, 25.0]);
    let position: Vec<f64> = desk.value("sheet.card.position").numbers().collect();
    assert!(position[0] < 2.4 && position[1..] == [0.0, 0.0], "{position:?}");
    assert!((knob(&desk, "Move").x - before.x + 60.0).abs() < 3.0);

    let before = knob(&desk, "Curl point");
    desk.drag_by("Curl point", [-70.0, -50.0]);
    assert!(knob(&desk, "Curl point").distance(before + Vec2::new(-70.0, -50.0)) < 1.5);
    desk.drag_by("Curl angle", [60.0, -40.0]);
    assert!(desk.number("sheet.card.params.angle") < 130.0);
    assert_eq!(desk.unsaved(), 3);
}

fn halfway(runtime: &leafwright::runtime::Runtime) -> f64 {
    let project = runtime.project();
    project.script.turn_curves(project.catalog.find("book.main").unwrap()).progress.at(0.5)
}

#[test]
fn a_dragged_curve_shapes_the_turn_and_is_saved_like_any_value() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    let usual = halfway(&desk.studio().player.runtime);
    desk.click("Curves");
    desk.drag_by("Point 2", [170.0, 120.0]);
    let dragged = halfway(&desk.studio().player.runtime);
    assert!(dragged < usual - 0.3, "{usual} {dragged}");
    desk.save();
    assert!(folder.read("scene.toml").contains("\nturn_curve = [0.4, 0, 0."));
    assert_eq!(halfway(&folder.open(&[])), dragged);

    desk.click("Keyframes");
    desk.drag_by("Point 3", [0.0, -200.0]);
    assert_eq!(halfway(&desk.studio().player.runtime), 1.0);
    desk.0.get_by_label("Point 2").click_secondary();
    desk.0.run_steps(2);
    assert_eq!(desk.value("book.main.turn_curve").items().len(), 4);

    desk.key("Right");
    desk.until("the last turn's plot", |desk| desk.shows("Last turn's plot"));
}

#[test]
fn a_curve_in_the_scene_beats_the_scripts_default_and_gives_way_to_its_own() {
    let keyed = ["book.main.turn_curve=[[0, 0], [0.5, 0.1], [1, 1]]"];
    assert_eq!(halfway(&scripted("turn_curve(|t| t);").open(&keyed)), 0.1);
    let folder = scripted("let album = book(\"main\");\nalbum.curve = |t| t;");
    assert_eq!(halfway(&folder.open(&keyed)), 0.5);
    let [_, error] =
        folder.run(&["check", "scene.toml", "--set", "book.main.turn_curve=[2, 0, 0, 1]"], 1);
    assert!(error.contains("x from 0 to 1"), "{error}");

    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("Curves");
    desk.click("Bezier");
    assert!(halfway(&desk.studio().player.runtime) > 0.7);
    desk.save();
    assert!(desk.shows("the script overrides it at") && desk.shows("turns.rhai:2:"));
}

#[test]
fn a_click_selects_the_ground_or_the_forest_that_shows_there() {
    let scene = "[world]\n[ground]\ncolor = '#00ff00'\n\
        [forest.left]\ncount = 1\nmodel = 'builtin:conifer'\nposition = [-8, 0, 0]\n\
        [forest.right]\ncount = 1\nmodel = 'builtin:conifer'\nposition = [8, 0, 0]\n\
        [camera]\nposition = [0, 12, 30]\ntarget = [0, 4, 0]\n[render]\nshadows = 'hard'";
    let folder = Folder::with(&[("scene.toml", scene)]);
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("Space");
    desk.click("sun");
    let bar = desk.0.get_by_label("File").rect().bottom();
    let size = desk.picture().size;
    for (point, address) in [
        ([8.0, 4.0, 0.0], "forest.right.shader"),
        ([0.0, 0.0, 4.0], "ground.shader"),
        ([-8.0, 4.0, 0.0], "forest.left.shader"),
    ] {
        let player = &desk.studio().player;
        let moment = player.runtime.playback.moment(player.time);
        let camera = moment.camera(player.view(), leafwright::scene::Space::World);
        let at = camera.project(point.into()) / PIXELS_PER_POINT;
        desk.click_picture(Pos2::new(at.x, at.y + bar));
        desk.until(address, |desk| {
            assert_eq!(desk.picture().size, size);
            desk.shows(address)
        });
    }
}

#[test]
fn a_click_on_a_forest_leaves_the_faults_of_a_still_picture_standing() {
    let scene = "[forest.wood]\ncount = 1\nshader = 'builtin:flat'
        [sheet.sign]\nspace = 'screen'\nsize = [20, 20]\nfront = 'cut.png'";
    let folder = Folder::with(&[("scene.toml", scene)]);
    folder.paint("cut.png", [64, 64], |_| RED);
    folder.write("cut.png", &std::fs::read(folder.path("cut.png")).unwrap()[..60]);
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.until("the fault", |desk| desk.studio().player.messages.faults().count() == 1);
    desk.click_picture(Pos2::new(100.0, 500.0));
    // `until` would draw again.
    eventually("the click", || {
        desk.0.step();
        desk.studio().player.press.is_none().then_some(())
    });
    desk.0.run_steps(3);
    assert_eq!(desk.studio().player.messages.faults().count(), 1);
}
