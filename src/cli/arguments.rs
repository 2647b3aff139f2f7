//! The command line.

use std::{net::SocketAddr, ops::Range, path::PathBuf};

use clap::{Args, Parser, Subcommand, value_parser};
use clap_complete::Shell;
use glam::UVec2;

use super::{
    examples,
    parse::{bits, cells, frames, number, rate, seconds, size},
};
use crate::{
    output::Bits,
    remote::{self, Links},
    runtime::Request,
    scene::{Assignment, is_scene_file},
    source,
};

/// Tune a page curl live, script its turns, and prototype curved worlds.
#[derive(Parser)]
#[command(version, after_help = examples::STUDIO, args_conflicts_with_subcommands = true)]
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
    #[command(flatten)]
    pub links: LinkArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// Shows the picture alone and full screen, for a kiosk or a presentation
    #[command(after_help = examples::PLAY)]
    Play {
        #[command(flatten)]
        scene: SceneArguments,
        /// Lets nothing but Ctrl+Alt+Shift+Q end it
        #[arg(long)]
        lock: bool,
        #[command(flatten)]
        links: LinkArguments,
    },
    /// Writes a project to edit: a scene, a shader and a script
    #[command(after_help = examples::NEW)]
    New {
        /// Where the project goes. No file is ever replaced
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The book's pages: a PDF, CBZ, image or folder of images
        #[arg(long, value_name = "INPUT")]
        from: Option<PathBuf>,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Loads and validates everything
    #[command(after_help = examples::CHECK)]
    Check {
        #[command(flatten)]
        scene: SceneArguments,
        /// Prints the objects and the faults as one line of JSON, for an editor
        #[arg(long)]
        json: bool,
    },
    /// Draws a picture, numbered pictures or a video
    #[command(after_help = examples::RENDER)]
    Render(RenderArguments),
    /// Writes the shapes, their animation or a shader, for another program
    #[command(after_help = examples::EXPORT)]
    Export(ExportArguments),
    /// Times frames, and prints one line of JSON
    #[command(after_help = examples::BENCH)]
    Bench {
        #[command(flatten)]
        scene: SceneArguments,
        /// The size of the frames, which are drawn off screen
        #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
        size: UVec2,
        /// Frames drawn before measuring
        #[arg(long, value_name = "N", default_value = "60")]
        warmup: u32,
        /// Frames measured
        #[arg(long, value_name = "N", default_value = "300", value_parser = value_parser!(u32).range(1..))]
        frames: u32,
    },
    /// Prints the JSON Schema of scene files, with which editors complete keys
    #[command(after_help = examples::SCHEMA)]
    Schema,
    /// Prints a script with which a shell completes these commands
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: Shell },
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
#[command(next_help_heading = "Remote control (a bare PORT is one of 127.0.0.1)")]
pub struct LinkArguments {
    /// Listens for OSC
    #[arg(long, value_name = "[HOST:]PORT", value_parser = remote::address)]
    osc: Option<SocketAddr>,
    /// Sends values and the playhead there as OSC
    #[arg(long, value_name = "[HOST:]PORT", value_parser = remote::address)]
    osc_out: Vec<SocketAddr>,
    /// Leads the screen there
    #[arg(long, value_name = "[HOST:]PORT", value_parser = remote::address)]
    lead: Vec<SocketAddr>,
    /// Listens for a leader, and follows its pages, drags and clock
    #[arg(long, value_name = "[HOST:]PORT", value_parser = remote::address, conflicts_with = "lead")]
    follow: Option<SocketAddr>,
}

impl From<LinkArguments> for Links {
    fn from(LinkArguments { osc, osc_out, lead, follow }: LinkArguments) -> Self {
        Self { osc, osc_out, lead, follow }
    }
}

#[derive(Args)]
pub struct RenderArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// A .png, .mp4, .mov, .webm or .gif, or a name such as frames/%04d.png
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The moment of a single picture, in seconds
    #[arg(long, value_name = "T", value_parser = seconds, conflicts_with_all = ["duration", "fps", "frames"])]
    pub time: Option<f64>,
    /// The length, in seconds [default: the script's or the gesture's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub duration: Option<f64>,
    /// Frame k shows the time k / fps [default: 30]
    #[arg(long, value_name = "N", value_parser = rate)]
    pub fps: Option<f64>,
    /// Only these frames, without B
    #[arg(long, value_name = "A..B", value_parser = frames)]
    pub frames: Option<Range<u64>>,
    /// In pixels [default: the scene's render.size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// Keeps running, and renders again after each good save
    #[arg(long)]
    pub watch: bool,
    /// Keeps the numbered frames that are already there
    #[arg(long, conflicts_with = "watch")]
    pub resume: bool,
    /// Leaves the background out, as `render.transparent` does
    #[arg(long)]
    pub alpha: bool,
    /// Bits for each channel
    #[arg(long, value_name = "8|16", default_value = "8", value_parser = bits)]
    pub bits: Bits,
    /// Draws N times as wide and high, and scales down
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=8))]
    pub supersample: u32,
    /// Motion blur: 180 is a film camera's, and 360 lasts the whole frame
    #[arg(long, value_name = "DEGREES", default_value = "0", value_parser = number(0.0..=360.0))]
    pub shutter: f64,
    /// Depth of field: the diameter of the lens
    #[arg(long, value_name = "METRES", default_value = "0", value_parser = number(0.0..=1e3))]
    pub aperture: f64,
    /// The distance that is sharp [default: that of the camera's target]
    #[arg(long, value_name = "METRES", requires = "aperture", value_parser = number(1e-3..=1e7))]
    pub focus: Option<f64>,
    /// Sub-frames for --shutter and --aperture [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=4096))]
    pub samples: Option<u32>,
    /// One picture of many moments, in columns and rows
    #[arg(long, value_name = "CxR", num_args = 0..=1, default_missing_value = "4x3", value_parser = cells)]
    pub contact_sheet: Option<UVec2>,
}

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    pub scene: SceneArguments,
    /// An .obj, .glb, .hlsl or .glsl
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The moment, or where a --duration starts, in seconds [default: 0]
    #[arg(long, value_name = "T", value_parser = seconds)]
    pub time: Option<f64>,
    /// Only this object, sheet or leaf
    #[arg(long, value_name = "ADDRESS")]
    pub object: Option<String>,
    /// The length of a .glb, in seconds [default: the script's, the gesture's or one turn's]
    #[arg(long, value_name = "S", value_parser = seconds)]
    pub duration: Option<f64>,
    /// How far a .glb may stray, in percent of a page's width [default: 0.5]
    #[arg(long, value_name = "PERCENT", value_parser = number(0.01..=100.0))]
    pub tolerance: Option<f64>,
    /// Bakes to a vertex animation texture, with shaders that play it, and not to morph targets
    #[arg(long)]
    pub vat: bool,
    /// The texture's frames a second [default: 60]
    #[arg(long, value_name = "N", requires = "vat", value_parser = rate)]
    pub fps: Option<f64>,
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
