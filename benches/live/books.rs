//! Long books, drags and seeks.

#[path = "../../tests/fixtures/pdf.rs"]
#[allow(dead_code)]
mod pdf;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use glam::{Vec2, Vec3};
use leafwright::{
    cli::bench::{peak_rss_mib, spread},
    render::Patience,
    runtime::{Input, Runtime, STEP},
    scene::Space,
};
use serde_json::{Value, json};

use super::{child, ms, run, saves::launch, timed, view};

pub fn book_of(pages: usize, folder: &Path) -> PathBuf {
    let path = folder.join(format!("{pages}.pdf"));
    fs::write(&path, pdf::book(pages)).expect("it is written");
    path
}

pub fn open() -> Value {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let books = [10, 2000].map(|pages| book_of(pages, folder.path()));
    let (mut short, mut long): (Vec<_>, Vec<_>) =
        (0..9).map(|_| (launch(&books[0]).0, launch(&books[1]).0)).unzip();
    json!({ "open_10_pages_ms": spread(&mut short), "open_2000_pages_ms": spread(&mut long) })
}

/// Shows every page, as a window would: a leaf every third frame.
pub fn riffle_through(input: &Path) {
    let mut runtime = run(input, false);
    let (_, volume) = runtime.project().books().next().expect("there is a book");
    let (frames, view) = (3 * volume.leaves.count() + 60, view(640, 360));
    let mut loading = Vec::new();
    for number in 0..frames {
        if number % 3 == 0 {
            runtime.playback.input(Input::Key("Right".into()));
        }
        let frame = runtime.frame(number as f64 * STEP, view).expect("it composes");
        while !runtime.renderer.draw(&frame, Patience::Live).expect("it draws") {
            std::thread::yield_now();
        }
        loading.push(ms(runtime.renderer.stats.loading));
        runtime.renderer.gpu().wait(None).expect("it finishes");
    }
    let worst = loading[1..].iter().copied().fold(0.0, f64::max);
    println!(
        "{}",
        json!({ "peak_rss_mib": peak_rss_mib(), "picture_mib": runtime.renderer.picture_memory() >> 20, "loading_ms": spread(&mut loading[1..]), "worst_loading_ms": worst })
    );
}

pub fn riffle() -> Value {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let [short, long] = [200, 2000].map(|pages| {
        let output = child("--riffle", &book_of(pages, folder.path())).output().expect("it runs");
        serde_json::from_slice::<Value>(&output.stdout).expect("it reports")
    });
    json!({ "200_pages": short, "2000_pages": long })
}

/// Pulls a corner of the demo across in a second from `start`. Returns how long each step took.
fn pull(runtime: &mut Runtime, start: f64, forward: bool) -> Vec<f64> {
    let view = view(1920, 1080);
    runtime.seek(start).expect("it steps");
    let camera = runtime.playback.moment(start).camera(view, Space::World);
    let [from, to] = [forward, !forward]
        .map(|right| camera.project(Vec3::new(if right { 1.8 } else { -1.8 }, 0.07, 1.3)));
    runtime.playback.input(Input::View(view));
    runtime.playback.input(Input::Press(from.into()));
    let steps = (1..=60).map(|step| {
        runtime.playback.input(Input::Move(Vec2::lerp(from, to, step as f32 / 60.0).into()));
        timed(|| runtime.seek(start + f64::from(step) * STEP).expect("it steps"))
    });
    let steps = steps.collect();
    runtime.playback.input(Input::Release);
    steps
}

fn open_demo() -> Runtime {
    let mut runtime = run("scenes/demo.toml".as_ref(), false);
    runtime.playback.input(Input::GoTo { book: "book.main".into(), page: 8 });
    runtime.picture(3.0, view(64, 64)).expect("it draws");
    runtime
}

pub fn drag() -> Value {
    let mut runtime = open_demo();
    let mut steps: Vec<f64> = (0..6)
        .flat_map(|number| pull(&mut runtime, 4.0 + 3.0 * f64::from(number), number % 2 == 0))
        .collect();
    json!({ "adapter": runtime.renderer.gpu().name(), "step_ms": spread(&mut steps) })
}

/// Ten minutes, with a drag every five seconds.
pub fn seek() -> Value {
    let mut runtime = open_demo();
    (1..120).for_each(|number| drop(pull(&mut runtime, 5.0 * f64::from(number), number % 2 == 0)));
    runtime.seek(600.0).expect("it steps");
    let mut random = fastrand::Rng::with_seed(1);
    let mut seeks: Vec<f64> =
        (0..300).map(|_| timed(|| runtime.seek(600.0 * random.f64()).expect("it seeks"))).collect();
    let worst = seeks.iter().copied().fold(0.0, f64::max);

    let mut wall = run("benches/scenes/pages-10000.toml".as_ref(), false);
    let script_work = |frame: u32| {
        let (began, time) = (Instant::now(), f64::from(frame) * STEP);
        wall.seek(time).expect("it steps");
        let moment = wall.playback.moment(time);
        for spread in
            moment.project.objects.iter().flat_map(|object| moment.spreads(object.section))
        {
            let number = spread.numbers().expect("it is a wave");
            (0..10_000).for_each(|page| _ = std::hint::black_box(number(page)));
        }
        ms(began.elapsed())
    };
    let mut work: Vec<f64> = (0..300).map(script_work).collect();
    json!({ "seek_ms": spread(&mut seeks), "worst_seek_ms": worst, "wall_script_ms": spread(&mut work) })
}
