//! Projects in a temporary folder, and ways to look at what they draw.

#![allow(dead_code)]

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output},
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use glam::{UVec2, Vec2};
use leafwright::{
    content::Image,
    render::Gpu,
    runtime::{Options, Request, Runtime, View},
};

#[path = "../fixtures/pdf.rs"]
pub mod pdf;

/// With no adapter, every test that draws fails here.
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn view(width: u32, height: u32) -> View {
    View::of_size(UVec2::new(width, height))
}

pub fn request(input: &Path, sets: &[&str]) -> Request {
    Request {
        input: input.into(),
        assignments: sets.iter().map(|set| set.parse().unwrap()).collect(),
    }
}

pub fn options() -> Options {
    Options { gpu: Some(GPU.clone()), ..Options::default() }
}

pub fn open(input: &Path, sets: &[&str]) -> Runtime {
    Runtime::open(request(input, sets), options()).unwrap()
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn replace(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} lacks {from}");
        self.write(name, text.replace(from, to));
    }

    /// `color` is given the pixel's uv.
    pub fn paint(&self, name: &str, [width, height]: [u32; 2], color: impl Fn(Vec2) -> [u8; 4]) {
        let size = UVec2::new(width, height).as_vec2();
        let pixel = |x, y| image::Rgba(color((UVec2::new(x, y).as_vec2() + 0.5) / size));
        let mut png = std::io::Cursor::new(Vec::new());
        image::RgbaImage::from_fn(width, height, pixel)
            .write_to(&mut png, image::ImageFormat::Png)
            .unwrap();
        self.write(name, png.into_inner());
    }

    /// Opens its `scene.toml`.
    pub fn open(&self, sets: &[&str]) -> Runtime {
        open(&self.path("scene.toml"), sets)
    }

    pub fn watch(&self) -> Runtime {
        let options = Options { watch: Some(Arc::new(|| ())), ..options() };
        Runtime::start(request(&self.path("scene.toml"), &[]), options).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_leafwright"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs the binary in this folder, expects an exit code, and returns stdout and stderr.
    pub fn run(&self, arguments: &[&str], code: i32) -> [String; 2] {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments:?}\n{stdout}\n{stderr}");
        [stdout, stderr]
    }

    pub fn picture(&self, name: &str) -> Image {
        let image = image::open(self.path(name)).unwrap().into_rgba8();
        Image { size: image.dimensions().into(), pixels: image.into_raw() }
    }
}

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The deadline is only there to end a test that has failed.
pub fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn await_reload(runtime: &mut Runtime) {
    eventually("a reload", || runtime.reload().then_some(()));
}

pub fn pixel(image: &Image, at: Vec2) -> [u8; 4] {
    image.pixels.as_chunks().0[at.y as usize * image.size.x as usize + at.x as usize]
}

pub fn share(image: &Image, is: impl Fn([u8; 4]) -> bool) -> f64 {
    let pixels = image.pixels.as_chunks().0;
    pixels.iter().filter(|pixel| is(**pixel)).count() as f64 / pixels.len() as f64
}

/// The share of pixels that plainly differ.
pub fn difference(a: &Image, b: &Image) -> f64 {
    assert_eq!(a.size, b.size);
    let pairs = a.pixels.chunks(4).zip(b.pixels.chunks(4));
    let differing = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12));
    differing.count() as f64 / f64::from(a.size.element_product())
}

/// Whether a pixel has this pure colour, however it is lit.
pub fn is_like(pixel: [u8; 4], color: [u8; 4]) -> bool {
    (0..3).all(
        |channel| if color[channel] > 127 { pixel[channel] > 110 } else { pixel[channel] < 70 },
    )
}
