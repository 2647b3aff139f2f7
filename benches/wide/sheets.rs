//! A wall of sheets, each with a picture of its own.

use std::{process::Stdio, time::Instant};

use glam::UVec2;
use leafwright::{
    cli::bench::{peak_rss_mib, spread},
    render::Patience,
    runtime::{STEP, View},
};

use crate::{
    inputs::{self, write},
    print_row,
    process::{Folder, cost},
};

const SHEETS: usize = 1000;
const PICTURE_SIDE: u32 = 512;
const FRAMES: u32 = 20;

pub fn make() {
    write_wall(SHEETS, PICTURE_SIDE);
}

pub fn write_wall(count: usize, side: u32) {
    let mut scene = format!("[sheet.wall]\ncount = {count}\n");
    for (sheet, (name, bytes)) in inputs::small_pictures(count, side).enumerate() {
        scene += &format!("{sheet}.front = '{name}'\n");
        write(name, bytes);
    }
    write("scene.toml", scene);
}

pub fn table() {
    let folder = Folder::new();
    cost(&mut folder.again(["--make-sheets"]));
    println!(
        "\nSheets with a {PICTURE_SIDE} px JPEG each, at 1080p. Times are the frame's thread's."
    );
    print_row("", &["load ms", "ms a frame", "on pictures", "draws", "picture MiB", "peak MiB"]);
    cost(folder.again(["--sheets"]).stdout(Stdio::inherit()));
}

pub fn show() {
    let ms_since = |began: Instant| began.elapsed().as_secs_f64() * 1e3;
    let (began, view) = (Instant::now(), View::of_size(UVec2::new(1920, 1080)));
    let mut runtime = crate::open("scene.toml".as_ref());
    runtime.draw(0.0, view, Patience::Exact).expect("it draws");
    let load = ms_since(began);
    let frame = |number: u32| {
        runtime.renderer.gpu().wait(None).expect("it finishes");
        let began = Instant::now();
        runtime.draw(f64::from(number) * STEP, view, Patience::Live).expect("it draws");
        (ms_since(began), runtime.renderer.stats.loading.as_secs_f64() * 1e3)
    };
    let (mut frames, mut loading): (Vec<_>, Vec<_>) = (1..=FRAMES).map(frame).unzip();
    let cells = [
        format!("{load:.0}"),
        spread(&mut frames)["median"].to_string(),
        spread(&mut loading)["median"].to_string(),
        runtime.renderer.stats.draws.to_string(),
        (runtime.renderer.picture_memory() >> 20).to_string(),
        peak_rss_mib().unwrap_or_default().to_string(),
    ];
    print_row(&format!("{SHEETS} sheets"), &cells);
}
