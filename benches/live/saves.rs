//! From a launch, or from a save, to the first frame that shows it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    time::{Duration, Instant},
};

use leafwright::{
    cli::bench::{peak_rss_mib, spread},
    content::Image,
    runtime::{Runtime, View},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{child, ms, run, timed, view};

const SAVES: usize = 20;

pub fn first_frame(input: &Path) {
    let mut runtime = run(input, true);
    let picture = runtime.picture(0.0, view(640, 360)).expect("it draws");
    let has_trees =
        runtime.project().objects.iter().any(|object| object.name.starts_with("forest."));
    assert!(has_trees || shows_page(&picture));
    println!("{}", peak_rss_mib().unwrap_or_default());
}

/// Milliseconds from before the process is spawned, and its peak memory.
pub fn launch(input: &Path) -> (f64, u64) {
    let began = Instant::now();
    let mut process = child("--first-frame", input).spawn().expect("it starts");
    let line = BufReader::new(process.stdout.take().expect("it is piped")).lines().next();
    let took = ms(began.elapsed());
    assert!(process.wait().is_ok_and(|status| status.success()));
    (took, line.and_then(|line| line.ok()?.parse().ok()).expect("it shows a frame"))
}

pub fn start() -> Value {
    let (mut times, memory): (Vec<_>, Vec<_>) =
        (0..5).map(|_| launch("benches/scenes/page.toml".as_ref())).unzip();
    json!({ "first_launch_ms": times[0].round(), "start_ms": spread(&mut times), "peak_rss_mib": memory[4] })
}

pub fn trees() -> Value {
    let [few, many] = [100_000, 10_000_000].map(|count| {
        let scene = format!("benches/scenes/forest-{count}.toml");
        let (mut times, memory): (Vec<_>, Vec<_>) = (0..5).map(|_| launch(scene.as_ref())).unzip();
        json!({ "start_ms": spread(&mut times), "peak_rss_mib": memory[4] })
    });
    json!({ "100000_trees": few, "10000000_trees": many })
}

fn shows_page(image: &Image) -> bool {
    let warm = image.pixels.chunks(4).filter(|pixel| pixel[0] > pixel[2]).count();
    warm as f64 > 0.005 * f64::from(image.size.element_product())
}

/// Edits go to a copy of these files.
fn copy_of(files: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    for file in files {
        let copy = folder.path().join(file);
        fs::create_dir_all(copy.parent().expect("it is in a folder"))
            .and_then(|()| fs::copy(file, copy))
            .expect("it is copied");
    }
    folder
}

struct Edits<'a> {
    runtime: Runtime,
    file: &'a Path,
    time: f64,
    view: View,
}

impl Edits<'_> {
    fn next_picture(&mut self) -> Image {
        self.runtime.reload();
        self.runtime.picture(self.time, self.view).expect("it draws")
    }

    fn draw_for(&mut self, duration: Duration) -> Image {
        let began = Instant::now();
        std::iter::repeat_with(|| self.next_picture())
            .find(|_| began.elapsed() > duration)
            .expect("time passes")
    }

    /// Replaces `text` in the file again and again, by what `edit` makes of a number never used before.
    fn measure(mut self, text: &str, edit: impl Fn(f64) -> String) -> Value {
        let source = fs::read_to_string(self.file).expect("it is there");
        assert!(source.contains(text));
        let (mut times, mut loads, mut frames, mut missing) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for save in 0..SAVES {
            let before = self.draw_for(Duration::from_secs_f64(0.1 + 0.1 * fastrand::f64()));
            frames.push(timed(|| drop(self.next_picture())));
            let fresh = [0.85, 0.5][save % 2] + 0.1 * fastrand::f64();
            fs::write(self.file, source.replace(text, &edit(fresh))).expect("it is saved");
            let saved = Instant::now();
            loop {
                let picture = self.next_picture();
                let took = saved.elapsed();
                assert!(took < Duration::from_secs(60), "the edit never showed");
                if picture.pixels != before.pixels {
                    if shows_page(&picture) {
                        break times.push(ms(took));
                    }
                    missing += 1;
                }
            }
            loads.extend(self.runtime.last_reload.map(ms));
        }
        fs::write(self.file, source.replace(text, "+* oops")).expect("it is saved");
        let survives =
            shows_page(&self.draw_for(Duration::from_secs(2))) && self.runtime.error.is_some();
        fs::write(self.file, source).expect("it is saved");
        json!({
            "adapter": self.runtime.renderer.gpu().name(),
            "reload_ms": spread(&mut times),
            "load_and_compile_ms": spread(&mut loads),
            "frame_ms": spread(&mut frames),
            "peak_rss_mib": peak_rss_mib(),
            "frames_with_page_missing": missing,
            "page_drawn_after_syntax_error": survives,
        })
    }
}

pub fn reload() -> Value {
    let copy =
        copy_of(&["benches/scenes/page.toml", "benches/scenes/roll.wgsl", "benches/data/page.png"]);
    let [scene, file] =
        ["page.toml", "roll.wgsl"].map(|name| copy.path().join("benches/scenes").join(name));
    let edits = Edits { runtime: run(&scene, true), file: &file, time: 0.0, view: view(640, 360) };
    edits.measure("0.7", |radius| format!("{radius:.7}"))
}

const DEMO: [&str; 5] = [
    "scenes/demo.toml",
    "scenes/art/handbook.pdf",
    "scripts/feel.rhai",
    "shaders/paper.wgsl",
    "shaders/wood.wgsl",
];

/// The demo, with `steps` as its timeline.
fn demo_with(steps: &str) -> TempDir {
    let copy = copy_of(&DEMO);
    fs::write(copy.path().join(DEMO[2]), format!("let album = book(\"main\");\n{steps}"))
        .expect("it is saved");
    copy
}

pub fn reload_demo() -> Value {
    let copy = demo_with("album.page = 4; album.progress = 0.5;");
    let [scene, file] = [DEMO[0], DEMO[3]].map(|name| copy.path().join(name));
    let edits = Edits { runtime: run(&scene, true), file: &file, time: 0.0, view: view(640, 360) };
    edits.measure("return PI *", |share| format!("return {share:.7} * PI *"))
}

pub fn reload_forest() -> Value {
    let copy = copy_of(&["scenes/forest.toml", "shaders/globe.wgsl", "shaders/wind.wgsl"]);
    let scene = copy.path().join("scenes/forest.toml");
    let edits = [("wind", "0.15 + 1.2", "0.15 + 4.0 * "), ("globe", "curved.y", "curved.y * ")]
        .map(|(name, text, start)| {
            let file = &copy.path().join(format!("shaders/{name}.wgsl"));
            let edits = Edits { runtime: run(&scene, true), file, time: 0.0, view: view(640, 360) };
            (name, edits.measure(text, |factor| format!("{start}{factor:.7}")))
        });
    edits.into_iter().collect()
}

/// A minute into a timeline, in the middle of a turn.
pub fn script() -> Value {
    let copy =
        demo_with("wait(0.75); for lap in 0..12 { album.go_to(16, 2.5); album.go_to(4, 2.5); }");
    let [scene, file] = [DEMO[0], DEMO[2]].map(|name| copy.path().join(name));
    let edits = Edits { runtime: run(&scene, true), file: &file, time: 60.0, view: view(640, 360) };
    edits.measure("0.75", |seconds| format!("{seconds:.7}"))
}
