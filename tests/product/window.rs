//! The live loop, in the real window.

use glam::Vec2;
use leafwright::{content::Image, geometry::Bounds};

use crate::{desktop::Desktop, support::*};

pub const YELLOW: [u8; 4] = [255, 255, 0, 255];
pub const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// A new project whose pages are red, green, blue and yellow, open at the middle two.
pub fn project() -> Folder {
    let folder = Folder::with(&[]);
    for (number, color) in [RED, GREEN, BLUE, YELLOW, MAGENTA, RED].into_iter().enumerate() {
        folder.paint(&format!("pages/{number}.png"), [50, 70], |_| color);
    }
    let plain = [
        "book.main.page=2",
        "book.main.params.progress=0",
        "ground.shader=builtin:flat",
        "ground.color=#404040",
        "render.shadows=hard",
        "render.anisotropy=1",
    ];
    let sets = plain.into_iter().flat_map(|set| ["--set", set]);
    folder.run(&["new", ".", "--from", "pages"].into_iter().chain(sets).collect::<Vec<_>>(), 0);
    folder
}

/// The share of the screen that has this colour, from every sixteenth pixel, and where.
pub fn find(screen: &Image, color: [u8; 4]) -> (f64, Bounds) {
    let places = (0..320 * 180).map(|at| Vec2::new((at % 320) as f32, (at / 320) as f32) * 4.0);
    let found: Vec<_> =
        places.filter(|at| is_like(pixel(screen, *at), color)).map(|at| at.extend(0.0)).collect();
    (found.len() as f64 / (320.0 * 180.0), Bounds::around(found))
}

/// Watches the screen until `is_done`, and fails on any picture without the book.
fn watch(desktop: &Desktop, what: &str, is_done: impl Fn(&Image) -> bool) -> Image {
    eventually(what, || {
        let screen = desktop.screen();
        let book: f64 =
            [GREEN, BLUE, YELLOW, MAGENTA].iter().map(|color| find(&screen, *color).0).sum();
        assert!(book > 0.1, "the book is missing before {what}");
        is_done(&screen).then_some(screen)
    })
}

pub fn shows(screen: &Image, left: [u8; 4], right: [u8; 4]) -> bool {
    let [left, right] = [left, right].map(|color| find(screen, color));
    left.0 > 0.08 && (left.0 - right.0).abs() < 0.01 && left.1.max.x < right.1.min.x + 8.0
}

#[test]
fn a_page_is_dragged_and_its_shader_saved_broken_and_mended() {
    let folder = project();
    let desktop = Desktop::launch(&folder, &["scene.toml"]);
    let open = desktop.await_screen("the book", |screen| shows(screen, GREEN, BLUE));

    let [left, right] = [GREEN, BLUE].map(|color| find(&open, color).1);
    let from = (right.center() + 0.35 * right.size()).truncate();
    desktop.move_to(from);
    desktop.act("mousedown 1");
    desktop.move_to(from.with_x(right.min.x));
    watch(&desktop, "the leaf's back and the next page", |screen| {
        [YELLOW, MAGENTA, GREEN].iter().all(|color| find(screen, *color).0 > 0.01)
    });
    desktop.move_to(from.with_x(left.center().x - 0.3 * left.size().x));
    desktop.act("mouseup 1 mousemove 700 3");
    watch(&desktop, "the next spread", |screen| shows(screen, YELLOW, MAGENTA));
    desktop.act("key Left");
    watch(&desktop, "the first spread again", |screen| shows(screen, GREEN, BLUE));

    folder.replace("scene.toml", "progress = 0 }", "progress = 0.4 }");
    let lifted = watch(&desktop, "a lifted leaf", |screen| find(screen, MAGENTA).0 > 0.01);
    let uncovered = |screen: &Image| find(screen, MAGENTA).0;
    folder.replace(
        "curl.wgsl",
        "p.progress * (1.0 + abs(p.lead)) -",
        "p.progress * (1.6 + abs(p.lead)) -",
    );
    folder.replace("curl.wgsl", "p.progress * (1.0 + lead)", "p.progress * (1.6 + lead)");
    let changed =
        watch(&desktop, "the new curl", |screen| uncovered(screen) > uncovered(&lifted) + 0.01);

    folder.replace("curl.wgsl", "return PI *", "return PIE *");
    let line = folder.read("curl.wgsl").lines().position(|line| line.contains("PIE")).unwrap() + 1;
    let broken = watch(&desktop, "the error", |screen| {
        difference(screen, &changed) > 0.02
            && folder.read("errors.txt").contains(&format!("curl.wgsl:{line}:12"))
    });
    assert!(find(&broken, YELLOW).0 > 0.005, "the last good curl has gone");

    folder.replace("curl.wgsl", "return PIE *", "return 0.0 * PI *");
    watch(&desktop, "the mended curl", |screen| {
        find(screen, YELLOW).0 == 0.0 && difference(screen, &broken) > 0.02
    });

    folder.write("turns.rhai", "set(\"ground.color\", [1, 0, 0]);");
    watch(&desktop, "the script's colour", |screen| find(screen, RED).0 > 0.1);
}

#[test]
fn a_locked_kiosk_fills_the_screen_and_only_its_chord_ends_it() {
    let folder = project();
    let mut desktop = Desktop::launch(&folder, &["play", "scene.toml", "--lock"]);
    let open = desktop.await_screen("the book", |screen| shows(screen, GREEN, BLUE));
    assert!(
        (find(&open, BLUE).1.min.x - 640.0).abs() < 12.0,
        "something takes room beside the picture"
    );
    desktop.act("key Escape key Tab key ctrl+q key Right");
    watch(&desktop, "a turn", |screen| shows(screen, YELLOW, MAGENTA));
    desktop.act("key ctrl+alt+shift+q");
    assert!(eventually("the end", || desktop.window.0.try_wait().unwrap()).success());
}
