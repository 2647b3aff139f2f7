//! The command line.

use std::{ops::Range, path::PathBuf};

use clap::{Args, Parser, Subcommand};
use glam::UVec2;

use crate::{
    runtime::Request,
    scene::{Assignment, is_scene_file},
    source,
};

const MAX_SIDE: u32 = 16_384;
const MAX_SECONDS: f64 = 1e8;

const EXAMPLES: &str = "Examples:
  leafwright album.pdf                     leaf through a PDF
  leafwright new my-book --from album.pdf  make a project of it, to edit while it runs
  leafwright render album.pdf -o turn.png --set book.main.page=8 --set book.main.params.progress=0.5";

/// Tune a page curl live, script its turns, and render it.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A scene, or a PDF, CBZ, image or folder of images. Without it, the handbook opens
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Replays recorded input, over and over
    #[arg(long, value_name = "FILE")]
    pub gesture: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Shows the picture alone and full screen, for a kiosk or a presentation
    Play {
        #[command(flatten)]
        scene: SceneArguments,
        /// Lets nothing but Ctrl+Alt+Shift+Q end it
        #[arg(long)]
        lock: bool,
    },
    /// Writes a project to edit: a scene, a shader and a script
    New {
        folder: PathBuf,
        /// The book's pages: a PDF, CBZ, image or folder of images
        #[arg(long, value_name = "INPUT")]
        from: Option<PathBuf>,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Loads and validates everything
    Check(SceneArguments),
    /// Draws to a PNG, or to numbered PNGs
    Render(RenderArguments),
    /// Writes the deformed geometry as an OBJ
    Export {
        #[command(flatten)]
        scene: SceneArguments,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// The moment, in seconds
        #[arg(long, value_name = "T", default_value = "0", value_parser = seconds)]
        time: f64,
        /// Only this object, sheet or leaf
        #[arg(long, value_name = "ADDRESS")]
        object: Option<String>,
    },
    /// Times frames, and prints one line of JSON
    Bench {
        #[command(flatten)]
        scene: SceneArguments,
        #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
        size: UVec2,
        /// Frames drawn before measuring
        #[arg(long, value_name = "N", default_value = "60")]
        warmup: u32,
        /// Frames measured
        #[arg(long, value_name = "N", default_value = "300", value_parser = clap::value_parser!(u32).range(1..))]
        frames: u32,
    },
}

#[derive(Args)]
pub struct Overrides {
    /// Overrides a value of the scene. VALUE is TOML, and a bare word is a string
    #[arg(long = "set", value_name = "ADDRESS=VALUE")]
    pub assignments: Vec<Assignment>,
}

#[derive(Args)]
pub struct SceneArguments {
    /// A scene, or a PDF, CBZ, image or folder of images
    pub input: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Replays recorded input
    #[arg(long, value_name = "FILE")]
    pub gesture: Option<PathBuf>,
}

#[derive(Args)]
pub struct RenderArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// A .png, or a name such as frames/%04d.png
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The moment of a single picture, in seconds
    #[arg(long, value_name = "T", value_parser = seconds, conflicts_with_all = ["duration", "fps", "frames"])]
    pub time: Option<f64>,
    /// The length of a sequence, in seconds [default: the script's or the gesture's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub duration: Option<f64>,
    /// Frame k shows the time k / fps [default: 30]
    #[arg(long, value_name = "N", value_parser = rate)]
    pub fps: Option<f64>,
    /// Only these frames, without B
    #[arg(long, value_name = "A..B", value_parser = frames)]
    pub frames: Option<Range<u64>>,
    /// [default: the scene's render.size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// Keeps running, and renders again after each good save
    #[arg(long)]
    pub watch: bool,
}

impl SceneArguments {
    pub fn request(&self) -> Request {
        let input = match self.input.to_str() {
            Some(name) if name.starts_with("builtin:") => source::resolve("".as_ref(), name),
            // The folder of a project stands for its scene.
            _ if self.input.join("scene.toml").is_file() => self.input.join("scene.toml"),
            _ => self.input.clone(),
        };
        Request { input, assignments: self.overrides.assignments.clone() }
    }

    /// Whether a fault at the start is worth waiting out: the user may be about to mend it.
    pub fn is_editable(&self) -> bool {
        let input = self.request().input;
        is_scene_file(&input) && input.is_file()
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(x, y)| Some(UVec2::new(side(x)?, side(y)?)));
    size.ok_or(format!("expected a size such as 1920x1080, with sides from 1 to {MAX_SIDE}"))
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or(format!("expected seconds, from 0 to {MAX_SECONDS}"))
}

fn rate(text: &str) -> Result<f64, String> {
    let rate = text.parse().ok().filter(|rate| (0.001..=100_000.0).contains(rate));
    rate.ok_or("expected frames a second, above 0".into())
}

fn frames(text: &str) -> Result<Range<u64>, String> {
    let range =
        text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected frames such as 0..100, the lower first".into())
}
