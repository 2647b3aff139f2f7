//! What the driver and the desktop do to a window.

use std::{fs, process::Command};

use leafwright::{content::Image, param::Value, runtime::Input, studio};

use crate::{
    desktop::Desktop,
    live::Live,
    support::*,
    window::{MAGENTA, YELLOW, find, project, shows},
};

const TITLE: &str = "scene.toml - Leafwright";
const DEVICE_LOST: &str = "-4";
const OUT_OF_MEMORY: &str = "-2";
const SURFACE_LOST: &str = "-1000000000";
const OUT_OF_DATE: &str = "-1000001004";

/// The binary, on a Vulkan whose calls fail when files in the folder say so.
fn on_faulty_driver(folder: &Folder, arguments: &[&str]) -> Command {
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(folder.path("libvulkan.so.1"));
    assert!(rustc.arg(checkout("tests/fixtures/faulty_vulkan.rs")).status().unwrap().success());
    let _loaded = options();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let real = maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap();
    let mut command = folder.command(arguments);
    command.env("REAL_VULKAN", real).env("LD_LIBRARY_PATH", folder.path(""));
    command
}

#[test]
fn a_destroyed_device_is_replaced_with_page_time_tweaks_and_version_a_intact() {
    let folder = project();
    let mut live = Live::on(None, &folder.path("scene.toml"));
    live.0.player.input(Input::Key("Right".into()));
    live.frame();
    live.0.run(studio::Command::Pin);
    live.tweak("ground.color", Value::vector([1.0, 0.0, 0.0]));
    live.0.player.scrub(5.0);
    let before = live.frame();
    assert!([YELLOW, RED].iter().all(|color| share(&before, |it| is_like(it, *color)) > 0.05));

    // The second time, a save is compiled for the dead device.
    for save in ["return PI *", "return 1.0 * PI *"] {
        let old = live.runtime().renderer.gpu().clone();
        old.device.destroy();
        if !folder.read("curl.wgsl").contains(save) {
            folder.replace("curl.wgsl", "return PI *", save);
            await_reload(live.runtime());
        }
        assert!(difference(&live.frame(), &before) < 0.01);
        assert!(*live.runtime().renderer.gpu() != old && live.runtime().error.is_none());
        assert_eq!((live.page(), live.0.player.time, live.has_fault()), (4, 5.0, false));
        let pinned = &live.0.player.pinned.as_ref().unwrap().renderer;
        let pinned = pinned.canvas().unwrap().read(pinned.gpu()).unwrap();
        assert!(share(&pinned, |it| is_like(it, YELLOW)) > 0.05);
    }
    let compiled = live.runtime().renderer.pipelines.compiled();
    folder.replace("curl.wgsl", "1.0 * PI", "0.9 * PI");
    await_reload(live.runtime());
    assert_eq!(live.runtime().renderer.pipelines.compiled(), compiled + 1);
}

/// With each fault comes a save, whose new ground shows that the window still draws.
fn outlasts_each_fault(arguments: &[&str], faults: &[(&str, &str)]) {
    let folder = project();
    let desktop = Desktop::of(&folder, on_faulty_driver(&folder, arguments));
    desktop.await_screen("the book", |screen| shows(screen, GREEN, BLUE));
    desktop.act("key Right");
    desktop.await_screen("a turn", |screen| shows(screen, YELLOW, MAGENTA));
    for (number, (call, error)) in faults.iter().enumerate() {
        let color = [BLUE, RED][(faults.len() - number) % 2];
        folder.write(call, error);
        folder.write(
            "turns.rhai",
            format!("set(\"ground.color\", {:?});", &color.map(|it| it / 255)[..3]),
        );
        eventually(call, || {
            // Each move draws a frame.
            desktop.act("mousemove 5 300 mousemove 6 300");
            (!folder.path(call).exists()).then_some(())
        });
        desktop.await_screen(call, |screen| {
            shows(screen, YELLOW, MAGENTA) && find(screen, color).0 > 0.1
        });
    }

    // The driver is away for a while.
    folder.write("vkCreateDevice.always", DEVICE_LOST);
    folder.write("vkQueueSubmit", DEVICE_LOST);
    desktop.act("mousemove 7 300");
    eventually("the advice", || {
        folder.read("errors.txt").contains("cannot use the graphics adapter").then_some(())
    });
    fs::remove_file(folder.path("vkCreateDevice.always")).unwrap();
    desktop.act("key Left");
    desktop.await_screen("a turn back", |screen| shows(screen, GREEN, BLUE));
}

#[test]
fn the_studio_outlasts_a_lost_device_and_a_lost_surface() {
    outlasts_each_fault(
        &["scene.toml"],
        &[
            ("vkQueueSubmit", DEVICE_LOST),
            ("vkAcquireNextImageKHR", SURFACE_LOST),
            ("vkAcquireNextImageKHR", OUT_OF_DATE),
            ("vkQueuePresentKHR", DEVICE_LOST),
        ],
    );
}

#[test]
fn a_kiosk_outlasts_a_lost_device_and_a_lost_surface() {
    outlasts_each_fault(
        &["play", "scene.toml", "--lock"],
        &[
            ("vkAcquireNextImageKHR", DEVICE_LOST),
            ("vkQueuePresentKHR", SURFACE_LOST),
            ("vkQueueSubmit", OUT_OF_MEMORY),
        ],
    );
}

#[test]
fn render_watch_outlasts_a_lost_device() {
    let folder = Folder::with(&[("scene.toml", "[sky]\ncolor = '#ff0000'")]);
    let arguments = ["render", "scene.toml", "-o", "a.png", "--size", "8x8", "--watch"];
    let _running = Running(on_faulty_driver(&folder, &arguments).spawn().unwrap());
    eventually("a picture", || folder.path("a.png").exists().then_some(()));
    for (call, color) in [("vkQueueSubmit", GREEN), ("vkWaitSemaphores", BLUE)] {
        folder.write(call, DEVICE_LOST);
        folder.write("scene.toml", format!("[sky]\ncolor = {:?}", &color.map(|it| it / 255)[..3]));
        eventually(call, || (folder.picture("a.png").pixels[..4] == color).then_some(()));
        assert!(!folder.path(call).exists());
    }
}

fn book_width(screen: &Image) -> f32 {
    let [left, right] = [YELLOW, MAGENTA].map(|color| find(screen, color));
    if left.0 > 0.0 && right.0 > 0.0 { right.1.max.x - left.1.min.x } else { 0.0 }
}

fn to_window(desktop: &Desktop, words: &str) {
    desktop.act(&format!("search --name Leafwright$ {words}"));
}

/// Turns a page, and saves while the window is minimised.
fn turn_and_minimise(folder: &Folder, desktop: &Desktop) {
    desktop.await_screen("the book", |screen| shows(screen, GREEN, BLUE));
    desktop.act("key Right");
    desktop.await_screen("a turn", |screen| shows(screen, YELLOW, MAGENTA));
    to_window(desktop, "windowminimize");
    desktop.await_screen("an empty screen", |screen| book_width(screen) == 0.0);
    folder.write("turns.rhai", "set(\"ground.color\", [1, 0, 0]);");
    to_window(desktop, "windowactivate");
    desktop
        .await_screen("the save", |screen| book_width(screen) > 0.0 && find(screen, RED).0 > 0.1);
}

fn double_the_scale(desktop: &Desktop) {
    // The setting is the root's, but with no settings daemon, winit only hears of its own window's.
    for target in [&["-root"][..], &["-name", TITLE]] {
        let mut xprop = desktop.client("xprop");
        xprop.args(target).args(["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER"]);
        assert!(xprop.arg("Xft.dpi: 192").status().unwrap().success());
    }
}

#[test]
fn the_studio_is_minimised_resized_and_scaled_and_keeps_its_page() {
    let folder = project();
    let desktop = Desktop::managed(&folder, &["scene.toml"]);
    turn_and_minimise(&folder, &desktop);
    to_window(&desktop, "windowsize 1 1");
    desktop.await_screen("a speck", |screen| book_width(screen) == 0.0);
    to_window(&desktop, "windowsize 300 165 windowmove 0 0");
    desktop.await_screen("a tiny book", |screen| (1.0..100.0).contains(&book_width(screen)));
    to_window(&desktop, "windowsize 600 330 windowmove 0 0");
    let small =
        desktop.await_screen("a small book", |screen| (150.0..350.0).contains(&book_width(screen)));
    double_the_scale(&desktop);
    // winit takes the new scale up when the window next moves. Until then, the book is wider still.
    desktop.await_screen("twice the size", |screen| {
        to_window(&desktop, "windowmove 1 1 windowmove 0 0 windowsize 1200 660");
        (book_width(screen) / book_width(&small) - 2.0).abs() < 0.15
    });
}

#[test]
fn a_kiosk_is_minimised_and_scaled_and_still_takes_clicks() {
    let folder = project();
    let desktop = Desktop::managed(&folder, &["play", "scene.toml"]);
    turn_and_minimise(&folder, &desktop);
    double_the_scale(&desktop);
    desktop.act("mousemove 500 400 click 1");
    desktop.await_screen("a turn back", |screen| {
        [GREEN, BLUE].iter().all(|it| find(screen, *it).0 > 0.05)
    });
}
