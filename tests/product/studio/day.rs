//! A working day, in the real window.

use std::fs;

use super::*;
use crate::desktop::Desktop;

const PLAIN: [&str; 4] = [
    "ground.shader=builtin:flat",
    "ground.color=#404040",
    "render.shadows=hard",
    "render.anisotropy=1",
];

fn unsaved(folder: &Folder) -> String {
    let drafts =
        fs::read_dir(folder.path("home/leafwright/unsaved")).into_iter().flatten().flatten();
    let drafts = drafts.filter(|draft| draft.path().extension().is_some_and(|it| it == "json"));
    drafts.filter_map(|draft| fs::read_to_string(draft.path()).ok()).collect()
}

#[test]
fn a_pdf_is_tweaked_recorded_compared_and_saved_and_all_is_there_after_a_restart() {
    let [folder, rehearsal] = [(); 2].map(|()| Folder::with(&[]));
    [&folder, &rehearsal].iter().for_each(|it| it.write("画集.pdf", pdf::book(8)));
    // The same panels without a window say where the controls are.
    let desk = Desk::open(&rehearsal, "画集.pdf");
    let place = |at: Pos2| glam::Vec2::new(at.x, at.y);
    let slider =
        |key: &str| place(desk.control(Role::Slider, &format!("book.main.{key}")).rect().center());
    let tab = desk.0.get_by_label("Curves").rect();
    let is_on_curves = |screen: &Image| pixel(screen, place(tab.center_bottom()))[1] > 150;
    let has_paper = |screen: &Image| share(screen, |pixel| pixel[2] > 200) > 0.05;

    let arguments: Vec<_> =
        ["画集.pdf"].into_iter().chain(PLAIN.into_iter().flat_map(|it| ["--set", it])).collect();
    let desktop = Desktop::launch(&folder, &arguments);
    let closed = desktop.await_screen("the book", has_paper);
    let tweak = |key: &str| {
        desktop.move_to(slider(key));
        desktop.act("click 1");
        eventually(key, || unsaved(&folder).contains(key).then_some(()));
    };
    tweak("params.lead");
    tweak("gloss");
    desktop.act("key ctrl+z");
    eventually("the undo", || (!unsaved(&folder).contains("gloss")).then_some(()));

    desktop.act("key ctrl+r key Right");
    desktop.await_screen("a turn", |screen| difference(screen, &closed) > 0.1);
    desktop.act("key ctrl+r key space key ctrl+b");
    let divider = glam::Vec2::new(490.0, 300.0);
    desktop
        .await_screen("two versions", |screen| pixel(screen, divider)[0] < 20 && has_paper(screen));

    desktop.act("key ctrl+b key ctrl+s");
    eventually("the save", || folder.read("errors.txt").contains("project/gesture").then_some(()));
    let scene = "画集-project/scene.toml";
    let saved = folder.read(scene);
    assert!(
        !saved.contains("lead = 1.2") && saved.contains("lead = ") && !saved.contains("gloss"),
        "{saved}"
    );
    assert!(folder.read("画集-project/gesture-1.json").contains("Right"));

    tweak("grain");
    desktop.move_to(place(tab.center()));
    desktop.act("click 1");
    desktop.await_screen("the curves", is_on_curves);
    drop(desktop);

    let desktop = Desktop::launch(&folder, &[scene]);
    desktop.await_screen("the book and the layout", |screen| {
        has_paper(screen) && is_on_curves(screen)
    });
    assert!(folder.read("home/leafwright/recent.json").contains("画集.pdf"));
    desktop.act("key ctrl+s");
    let last = eventually("the last tweak", || {
        Some(folder.read(scene)).filter(|it| it.contains("grain = "))
    });
    assert!(last.lines().filter(|line| !line.starts_with("grain = ")).eq(saved.lines()), "{last}");
}

#[test]
fn saving_an_example_makes_a_project_that_stands_alone() {
    let folder = Folder::with(&[]);
    let desktop = Desktop::launch(&folder, &PLAIN.map(|set| ["--set", set]).concat());
    desktop.act("key ctrl+s");
    eventually("the save", || {
        folder.read("errors.txt").contains("saved demo-project").then_some(())
    });
    let [listing, _] = folder.run(&["check", "demo-project/scenes/demo.toml"], 0);
    assert!(listing.contains("book.main: 20 pages"), "{listing}");
}
