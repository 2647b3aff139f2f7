//! Opening, pages, rendering and the list of shortcuts.

use super::*;

#[test]
fn the_dialog_opens_a_file_a_recent_one_and_an_example() {
    let folder = project();
    folder.write("more/other.toml", "[sheet.lonely]");
    folder.write("more/broken.pdf", "not a PDF");
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.set("book.main.gloss", 0.1);
    desk.key("ctrl+o");
    desk.type_into(Role::TextInput, "Path", "more/broken.pdf");
    assert!(desk.shows("broken.pdf") && desk.shows("book.main.gloss"));

    desk.key("ctrl+o");
    desk.click("more");
    desk.click("other.toml");
    assert!(desk.shows("sheet.lonely") && desk.studio().title() == "other.toml - Leafwright");
    desk.key("ctrl+o");
    desk.click("scene.toml");
    assert_eq!(desk.number("book.main.gloss"), 0.1);
    desk.key("ctrl+o");
    desk.click("Example cards");
    assert!(desk.shows("sheet.folded"));
}

#[test]
fn a_thumbnail_or_a_heading_opens_its_page_and_the_tab_is_remembered() {
    let folder = project();
    let handbook = checkout("scenes/art/handbook.pdf").display().to_string();
    folder.replace("scene.toml", "\"pages\"", &format!("{handbook:?}"));
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.click("Pages");
    desk.click("Page 4");
    desk.until("page 4", |desk| desk.page() == 4);
    let project = desk.studio().player.runtime.playback.project.clone();
    let heading = &project.books().next().unwrap().1.outline()[3];
    desk.click(&heading.title);
    desk.until("the heading's page", |desk| desk.page() / 2 == (heading.page as u32).div_ceil(2));
    assert!(Desk::open(&folder, "scene.toml").shows("Page 4"));
}

#[test]
fn a_render_has_the_unsaved_tweaks_and_can_be_cancelled() {
    let folder = project();
    folder.replace("scene.toml", "[render]", "[render]\nsize = [160, 90]");
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("Right");
    desk.until("a landing", |desk| {
        let player = &desk.studio().player;
        !player.trace.progress.is_empty() && player.time > player.trace.times().end + 0.1
    });
    desk.set("book.main.params.progress", 0.5);
    let order = |desk: &mut Desk, format| {
        desk.key("ctrl+e");
        desk.click(format);
        desk.click("Start");
    };
    for (format, file) in
        [("Picture", "render-1.png"), ("OBJ", "render-1.obj"), ("HLSL", "render-1.hlsl")]
    {
        order(&mut desk, format);
        desk.until(file, |desk| desk.shows(file) && folder.path(file).exists());
    }
    let expected = folder
        .open(&["book.main.page=4", "book.main.params.progress=0.5"])
        .picture(0.0, view(160, 90))
        .unwrap();
    assert!(difference(&folder.picture("render-1.png"), &expected) < 0.002);

    desk.key("ctrl+z");
    let landed = desk.studio().player.trace.times().end;
    desk.key("Right");
    desk.until("another turn", |desk| desk.studio().player.trace.times().start > landed);
    let midway = desk.studio().player.trace.times().start + 0.2;
    desk.studio().player.scrub(midway);
    order(&mut desk, "Picture");
    desk.until("a moment of it", |desk| desk.shows("render-2.png"));
    let expected = desk.studio().player.runtime.picture(midway, view(160, 90)).unwrap();
    assert!(difference(&folder.picture("render-2.png"), &expected) < 0.002);

    desk.key("ctrl+e");
    desk.click("Frames");
    desk.0
        .get_all_by_role_and_label(Role::SpinButton, "seconds")
        .next()
        .unwrap()
        .set_value_accesskit(80_000.0);
    desk.0.step();
    desk.click("Start");
    desk.until("some frames", |desk| {
        desk.shows("Progress") && folder.path("frames/0001.png").exists()
    });
    desk.click("Cancel");
    desk.until("the end", |desk| desk.shows("cancelled") && !desk.shows("Progress"));
}

#[test]
fn the_dialog_writes_a_video_and_an_animated_model() {
    let folder = project();
    folder.replace("scene.toml", "[render]", "[render]\nsize = [64, 36]");
    folder.replace("scene.toml", "page = 2", "page = 2\ngrid = [4, 4]");
    let mut desk = Desk::open(&folder, "scene.toml");
    for (format, file) in [("MP4", "render-1.mp4"), ("glTF", "render-1.glb")] {
        desk.key("ctrl+e");
        desk.click(format);
        desk.0
            .query_all_by_role_and_label(Role::SpinButton, "seconds")
            .take(1)
            .for_each(|it| it.set_value_accesskit(0.2));
        desk.0.step();
        desk.click("Start");
        desk.until(file, |desk| desk.shows(file) && folder.path(file).exists());
    }
    let mut probe = std::process::Command::new("ffprobe");
    probe.args(["-show_entries", "stream=width,nb_frames", "-of", "csv=p=0"]);
    assert_eq!(probe.arg(folder.path("render-1.mp4")).output().unwrap().stdout, b"64,6\n");
    let model =
        gltf::Gltf::from_slice(&std::fs::read(folder.path("render-1.glb")).unwrap()).unwrap();
    assert!(model.meshes().len() > 1 && model.animations().len() == 1);
}

#[test]
fn the_manual_has_every_shortcut_in_the_list() {
    let folder = project();
    let mut desk = Desk::open(&folder, "scene.toml");
    desk.key("F1");
    let manual = std::fs::read_to_string(checkout("docs/studio.md")).unwrap();
    let keys: Vec<_> =
        desk.0.get_all_by_label_contains("Ctrl+").filter_map(|node| node.value()).collect();
    assert!(keys.len() > 10);
    keys.iter().for_each(|key| assert!(manual.contains(key), "{key}"));
}
