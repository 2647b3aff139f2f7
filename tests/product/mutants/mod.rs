//! Our own valid files, cut and mutated: each gives an error or a picture, and never a panic.
//!
//! `MUTANTS=50` runs fifty times as many. With `--nocapture`, the last one printed is at fault.

mod mutate;
pub mod samples;

use std::{env, net::UdpSocket, ops::Range, sync::Arc};

use fastrand::Rng;
use image::ImageFormat;
use leafwright::{
    content::{Document, Model, Painter},
    diagnostic::{Diagnostic, Result},
    param::Kind,
    remote::{self, Links, Order, Remote},
    runtime::{self, Gesture, Playback, Runtime, Wake},
    scene::TableKind,
    source::Files,
};
use rosc::{OscBundle, OscMessage, OscPacket, OscType};

use crate::support::{Folder, await_reload, eventually, pdf, request, view};

fn seeds(count: u64) -> Range<u64> {
    let number = |name| env::var(name).ok().and_then(|it| it.parse().ok());
    number("FIRST_MUTANT").unwrap_or(0)..count * number("MUTANTS").unwrap_or(1)
}

/// Tries so many mutants. Some must be refused and some not, or the test has shown little.
fn try_each(count: u64, mut attempt: impl FnMut(&mut Rng) -> Result<()>) {
    let mut outcomes = [0, 0];
    for seed in seeds(count) {
        println!("mutant {seed}");
        let outcome = attempt(&mut Rng::with_seed(seed));
        if let Err(error) = &outcome {
            let shown = error.to_string();
            assert!(!shown.contains("crashed") && !shown.contains("driver failed"), "{shown}");
        }
        outcomes[usize::from(outcome.is_ok())] += 1;
    }
    println!("refused, and not: {outcomes:?}");
    assert!(outcomes.iter().all(|count| *count > 0), "{outcomes:?}");
}

fn project() -> Folder {
    let folder = Folder::with(&[
        ("scene.toml", samples::SCENE),
        ("world.toml", samples::WORLD),
        ("curl.wgsl", samples::SHADER),
        ("turns.rhai", samples::SCRIPT),
        ("gesture.json", samples::GESTURE),
        ("model.gltf", &samples::gltf()),
    ]);
    folder.write("book.pdf", pdf::book(6));
    folder.write("picture.png", samples::picture(ImageFormat::Png));
    folder
}

/// One runtime loads each mutant as it would a save, so that it compiles only what has changed.
struct Bench {
    folder: Folder,
    runtime: Runtime,
    saved: usize,
}

impl Bench {
    fn new() -> Self {
        let folder = project();
        let mut bench = Self { runtime: folder.watch(), folder, saved: 0 };
        bench.show("scene.toml", &[]).unwrap();
        bench
    }

    /// Under a new name, so that no save is noticed half way.
    fn save(&mut self, extension: &str, text: &str) -> String {
        println!("{text}");
        self.saved += 1;
        let name = format!("{}.{extension}", self.saved);
        self.folder.write(&name, text);
        name
    }

    fn show(&mut self, scene: &str, sets: &[&str]) -> Result<()> {
        let request = request(&self.folder.path(scene), sets);
        runtime::validate(&request)?;
        self.runtime.load(request);
        await_reload(&mut self.runtime);
        self.runtime.error.clone().map_or(Ok(()), Err)?;
        self.play("gesture.json")
    }

    fn play(&mut self, gesture: &str) -> Result<()> {
        let gesture = Gesture::load(&self.folder.path(gesture))?;
        self.runtime.playback = Playback::new(self.runtime.playback.project.clone());
        self.runtime.playback.replay(&gesture);
        [0.12, 0.6]
            .into_iter()
            .try_for_each(|time| self.runtime.picture(time, view(32, 18)).map(drop))
    }
}

#[test]
fn scenes() {
    let mut bench = Bench::new();
    try_each(24, |random| {
        let name = bench.save("toml", &mutate::text(random, samples::SCENE));
        bench.show(&name, &[])
    });
}

#[test]
fn extreme_values_at_any_key() {
    let mut keys = Vec::new();
    for (scene, tables) in [
        ("scene.toml", &["camera", "sun", "render", "book.album", "sheet.wall", "sheet.badge"][..]),
        ("world.toml", &["camera", "sky", "render", "ground", "forest.woods", "mesh.road"]),
    ] {
        for table in tables {
            let (_, kind) = TableKind::ALL.iter().find(|it| table.starts_with(it.0)).unwrap();
            let numeric = kind.params().into_iter().filter(|param| {
                matches!(param.kind, Kind::Float | Kind::Integer { .. } | Kind::Vector(_))
            });
            keys.extend(numeric.map(|param| (scene, format!("{table}.{}", param.name))));
        }
    }
    let mut bench = Bench::new();
    try_each(12, |random| {
        let (scene, key) = random.choice(&keys).unwrap();
        let set = format!("{key}={}", random.choice(mutate::NUMBERS).unwrap());
        println!("{scene} {set}");
        bench.show(scene, &[&set])
    });
}

#[test]
fn shaders() {
    let mut bench = Bench::new();
    try_each(12, |random| {
        let name = bench.save("wgsl", &mutate::text(random, samples::SHADER));
        bench.show("scene.toml", &[&format!("sheet.wall.shader={name}")])
    });
}

#[test]
fn scripts() {
    let mut bench = Bench::new();
    try_each(24, |random| {
        let name = bench.save("rhai", &mutate::text(random, samples::SCRIPT));
        bench.show("scene.toml", &[&format!("script={name}")])
    });
}

#[test]
fn gestures() {
    let mut bench = Bench::new();
    try_each(16, |random| {
        let name = bench.save("json", &mutate::text(random, samples::GESTURE));
        bench.play(&name)
    });
}

#[test]
fn documents_and_pictures() {
    use ImageFormat::*;
    let pictures = [Png, Jpeg, WebP, Gif, Bmp, Tiff].map(|it| ("png", samples::picture(it)));
    let others = [("pdf", pdf::book(2)), ("cbz", samples::archive()), ("svg", samples::SVG.into())];
    let (files, folder) = ([&pictures[..], &others, &others].concat(), Folder::with(&[]));
    try_each(300, |random| {
        let (extension, clean) = random.choice(&files).unwrap();
        let name = format!("a.{extension}");
        folder.write(&name, mutate::file(random, clean));
        let document = Document::open(&[folder.path(&name)], None, &Files::default())?;
        document.outline();
        for (number, page) in document.pages().iter().enumerate().take(3) {
            document.links(number);
            Painter::default().draw(page, [32, 32].into())?;
        }
        Ok(())
    });
}

#[test]
fn models() {
    let mut bench = Bench::new();
    let files = [("gltf", samples::gltf().into_bytes()), ("glb", samples::glb())];
    try_each(60, |random| {
        let (extension, clean) = random.choice(&files).unwrap();
        let name = format!("{}.{extension}", random.u64(..));
        bench.folder.write(&name, mutate::file(random, clean));
        Model::open(&bench.folder.path(&name), &Files::default())?;
        let (scene, table) = if random.u8(..8) == 0 {
            ("world.toml", "forest.woods")
        } else {
            ("scene.toml", "mesh.tile")
        };
        bench.show(scene, &[&format!("{table}.model={name}")])
    });
}

#[test]
fn osc_packets() {
    use OscType::{Double, Float, Int, Long};
    let message = |addr: &str, args| OscPacket::Message(OscMessage { addr: addr.into(), args });
    let mut packets = vec![
        message("/sheet/wall/1/params/progress", vec![Float(0.5)]),
        message("/camera/position", vec![Int(1), Long(2), Double(3.0)]),
        message("/sheet/wall/size", vec![Float(1.0), Float(2.0)]),
        message("/book/album/page", vec![Int(4)]),
        message("/book/album/turn_time", vec![Double(0.5)]),
        message("/params/sway", vec![Float(0.25)]),
        message("/key", vec!["Right".into()]),
    ];
    packets.push(OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content: packets.clone() }));
    let encoded = |packet| rosc::encoder::encode(packet).unwrap();
    let last = message("/speed", vec![Int(7)]);

    let links = Links { osc: remote::address("0").ok(), ..Links::default() };
    let mut remote = Remote::open(&links, &(Arc::new(|| ()) as Wake)).unwrap();
    let folder = project();
    let (to, mut runtime) = (remote.addresses()[0].unwrap(), folder.open(&[]));
    let mut time = 0.0;
    try_each(200, |random| {
        // Each is a sender of its own, which keeps it under the limit for one.
        let sender = UdpSocket::bind("127.0.0.1:0").unwrap();
        let clean = encoded(random.choice(&packets).unwrap());
        sender.send_to(&mutate::bytes(random, &clean), to).unwrap();
        sender.send_to(&encoded(&last), to).unwrap();
        let mut orders = Vec::new();
        eventually("the last message", || {
            orders.extend(remote.orders(&runtime.playback));
            orders.contains(&Order::Speed(7.0)).then_some(())
        });
        let mut outcome = Ok(());
        for order in orders {
            match order {
                Order::Tweak(slot, value) => runtime.tweak(slot, value),
                Order::Input(input) => runtime.playback.input(input),
                Order::Complain(text) => outcome = Err(Diagnostic::new(text)),
                Order::Seek(_) | Order::Play(_) | Order::Speed(_) => {}
            }
        }
        time += 0.02;
        runtime.frame(time, view(32, 18)).and(outcome)
    });
}
