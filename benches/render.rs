//! How near `render` comes to the slower of drawing alone and encoding alone, and whether its
//! memory grows with the length. `cargo bench --bench render -- [WxH] [memory] [FORMAT...]` prints
//! a line of JSON for each; with no name, for all.

use std::{path::Path, thread, time::Instant};

use glam::UVec2;
use leafwright::{
    cli::bench::peak_rss_mib,
    diagnostic::Result,
    output::{self, Bits, Codec, FORMATS, Film, Pixels, Video},
    render::Patience,
    runtime::{Options, Request, Runtime, View},
};
use serde_json::json;

const FPS: f64 = 30.0;
const FRAMES: u32 = 60;
/// The middle one is reported.
const ROUNDS: usize = 3;
/// How many times as long the second run for memory is.
const LONGER: u32 = 5;

/// A leaf of the handbook goes back and forth, so that every frame differs and no new page loads.
const SCRIPT: &str =
    r#"fn update(t, dt) { set("book.main.params.progress", 0.5 + 0.4 * sin(2.0 * t)); }"#;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let size = words.iter().find_map(|word| {
        let (width, height) = word.split_once('x')?;
        Some(UVec2::new(width.parse().ok()?, height.parse().ok()?))
    });
    let view = View::of_size(size.unwrap_or(UVec2::new(1920, 1080)));
    let is_named = |name: &str| words.iter().any(|word| word == name);
    let wants_all = !is_named("memory") && !FORMATS.iter().any(|(name, _)| is_named(name));
    let formats: Vec<_> =
        FORMATS.into_iter().filter(|(name, _)| wants_all || is_named(name)).collect();

    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let mut runtime = open(folder.path())?;
    let film = |extension: &str, frames: u32| Film {
        path: folder.path().join(format!("%d.{extension}")),
        view: Some(view),
        frames: Some(0..frames.into()),
        ..Film::default()
    };
    // First, while the peak is still that of rendering alone.
    if wants_all || is_named("memory") {
        let mut peaks = Vec::new();
        for frames in [FRAMES, LONGER * FRAMES] {
            film("png", frames).render(&mut runtime, &mut |_| Ok(()))?;
            peaks.push(json!({ "frames": frames, "peak_rss_mib": peak_rss_mib() }));
        }
        println!("{}", json!({ "workload": "render-memory", "runs": peaks }));
    }

    let pictures = times().map(|time| runtime.picture(time, view).map(Pixels::from));
    let pictures = pictures.collect::<Result<Vec<_>>>()?;
    for (name, codec) in formats {
        let film = film(name, FRAMES);
        let round = |_| {
            let drawing = rate(|| draw(&mut runtime, view))?;
            let encoding = rate(|| encode(&pictures, &film.path, codec))?;
            let both = rate(|| film.render(&mut runtime, &mut |_| Ok(())))?;
            Ok([100.0 * both / drawing.min(encoding), drawing, encoding, both])
        };
        let mut rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
        rounds.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let [percent, drawing, encoding, both] = rounds[ROUNDS / 2];
        let report = json!({
            "workload": "render",
            "format": name,
            "size": format!("{}x{}", view.size[0], view.size[1]),
            "adapter": runtime.renderer.gpu().name(),
            "fps": { "drawing": drawing, "encoding": encoding, "render": both },
            "percent_of_slower": percent.round(),
            "least_and_most": [rounds[0][0].round(), rounds[ROUNDS - 1][0].round()],
        });
        println!("{report}");
    }
    Ok(())
}

fn open(folder: &Path) -> Result<Runtime> {
    let script = folder.join("sway.rhai");
    output::write(&script, |file| file.write_all(SCRIPT.as_bytes()))?;
    let sets =
        [format!("script={script:?}"), "book.main.page=4".into(), "render.shadows=hard".into()];
    let assignments = sets.iter().map(|set| set.parse().expect("it is an assignment")).collect();
    let input = Path::new("scenes/book.toml").to_owned();
    Runtime::open(Request { input, assignments }, Options::default())
}

fn times() -> impl Iterator<Item = f64> {
    (0..FRAMES).map(|frame| f64::from(frame) / FPS)
}

fn rate(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work()?;
    Ok((100.0 * f64::from(FRAMES) / began.elapsed().as_secs_f64()).round() / 100.0)
}

/// With two frames in flight, and nothing read back.
fn draw(runtime: &mut Runtime, view: View) -> Result<()> {
    for time in times() {
        let before = runtime.renderer.submitted();
        runtime.draw(time, view, Patience::Exact)?;
        runtime.renderer.gpu().wait(before)?;
    }
    runtime.renderer.gpu().wait(None)
}

fn encode(pictures: &[Pixels], path: &Path, codec: Option<Codec>) -> Result<()> {
    if let Some(codec) = codec {
        let mut video = Video::start(path, codec, pictures[0].size, Bits::Eight, FPS, false)?;
        pictures.iter().try_for_each(|pixels| video.add(pixels))?;
        return video.finish()?.keep().map(drop);
    }
    let numbered: Vec<_> = pictures.iter().enumerate().collect();
    let write = |(number, pixels): &(usize, &Pixels)| {
        output::write(&path.with_file_name(format!("{number}.png")), |file| pixels.write_png(file))
    };
    thread::scope(|scope| {
        let shares = numbered.chunks(numbered.len().div_ceil(output::png_writers()));
        let writers: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().try_for_each(write))).collect();
        writers.into_iter().try_for_each(|writer| writer.join().expect("a writer does not panic"))
    })
}
