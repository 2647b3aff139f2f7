//! Pictures and video. While one frame is drawn, the last is read back and earlier ones are encoded.

mod contact;
mod darkroom;
mod lens;
mod sequence;
mod video;

use std::{ops::Range, path::PathBuf, sync::mpsc, thread};

use glam::UVec2;

pub use lens::Lens;
pub use sequence::{is_taken, png_writers};
pub use video::{Codec, Video};

use super::{
    Bits, Progress, Watcher,
    file::{Draft, format_of, protect_inputs},
    take::{Take, render_table},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    runtime::{Gesture, Runtime, View},
};
use darkroom::{Darkroom, Print};
use sequence::Sequence;

const DEFAULT_FPS: f64 = 30.0;

pub const FORMATS: [(&str, Option<Codec>); 5] = [
    ("png", None),
    ("mp4", Some(Codec::H264)),
    ("mov", Some(Codec::ProRes)),
    ("webm", Some(Codec::Vp9)),
    ("gif", Some(Codec::Gif)),
];

/// What `render` is asked for. `docs/commands.md` has each field as a flag.
#[derive(Clone, Debug, Default)]
pub struct Film {
    pub path: PathBuf,
    /// Without it, the scene's camera at the scene's `render.size`.
    pub view: Option<View>,
    pub gesture: Option<Gesture>,
    pub time: Option<f64>,
    pub duration: Option<f64>,
    pub fps: Option<f64>,
    pub frames: Option<Range<u64>>,
    pub lens: Lens,
    pub bits: Bits,
    /// Columns and rows.
    pub contact_sheet: Option<UVec2>,
    pub resume: bool,
}

enum Kind {
    Still,
    ContactSheet(UVec2),
    Sequence(Sequence),
    Video(Codec),
}

/// A frame's number, and its pixels on their way from the GPU.
type Shot = (u64, Print);

impl Film {
    /// Refuses options that do not go together, or with this scene if there is one yet.
    pub fn check(&self, runtime: Option<&mut Runtime>) -> Result<()> {
        let kind = self.kind()?;
        runtime.map_or(Ok(()), |runtime| self.plan(&kind, runtime).map(drop))
    }

    pub fn render(&self, runtime: &mut Runtime, watcher: Watcher) -> Result<()> {
        let kind = self.kind()?;
        let (take, numbers) = self.plan(&kind, runtime)?;
        protect_inputs(runtime.project(), &self.path)?;
        let table = render_table(runtime.project());
        let (mut view, fps) = (self.view.unwrap_or(View::of_size(table.size)), self.fps());
        if let Kind::ContactSheet(cells) = kind {
            view = contact::cell_view(view, cells);
        }
        let time_of = |number: u64| match kind {
            Kind::Still => self.time.unwrap_or_default(),
            Kind::ContactSheet(_) => take.length * number as f64 / (numbers.end - 1).max(1) as f64,
            Kind::Sequence(_) | Kind::Video(_) => number as f64 / fps,
        };
        let has_alpha = table.transparent;
        let video = match kind {
            Kind::Video(codec) => {
                Some(Video::start(&self.path, codec, view.size(), self.bits, fps, has_alpha)?)
            }
            _ => None,
        };
        let mut darkroom = Darkroom::new(runtime.renderer.gpu(), self, view.size(), has_alpha);

        let sub_frames_before =
            |number: u64| (number - numbers.start).saturating_mul(self.lens.sample_count().into());
        let total = sub_frames_before(numbers.end);

        let mut draw = |sender: mpsc::SyncSender<Shot>| -> Result<()> {
            let mut drawing: Option<Shot> = None;
            for number in numbers.clone() {
                if !self.is_wanted(&kind, number, runtime, view)? {
                    continue;
                }
                let sub_frames = self.lens.sub_frames(time_of(number), fps);
                for (done, sub_frame) in (sub_frames_before(number)..).zip(sub_frames) {
                    darkroom.expose(sub_frame.draw(runtime, &take, view)?);
                    watcher(Progress::new(runtime, done, total))?;
                }
                if let Some(shot) = drawing.replace((number, darkroom.develop()?)) {
                    shot.1.wait()?;
                    if sender.send(shot).is_err() {
                        return Ok(());
                    }
                }
            }
            drawing.into_iter().try_for_each(|shot| shot.1.wait().map(|()| _ = sender.send(shot)))
        };
        let (sender, shots) = mpsc::sync_channel(1);
        let draft = thread::scope(|scope| {
            let encoder = scope.spawn(|| self.encode(&kind, video, shots));
            let drawn = draw(sender);
            drawn.and(encoder.join().expect("an encoder does not panic"))
        })?;
        runtime.renderer.settle()?;
        watcher(Progress::new(runtime, total, total))?;
        draft.map_or(Ok(()), |draft| draft.keep().map(drop))
    }

    fn fps(&self) -> f64 {
        self.fps.unwrap_or(DEFAULT_FPS)
    }

    fn kind(&self) -> Result<Kind> {
        let kind = match (format_of(&self.path, &FORMATS)?, Sequence::parse(&self.path)) {
            (Some(codec), _) => Kind::Video(codec),
            (None, Some(sequence)) => Kind::Sequence(sequence),
            (None, None) => self.contact_sheet.map_or(Kind::Still, Kind::ContactSheet),
        };
        let counts_frames = self.fps.is_some() || self.frames.is_some();
        let objection = match kind {
            Kind::Still if counts_frames || self.duration.is_some() => {
                "frames need a video, or a numbered name such as frames/%04d.png"
            }
            Kind::ContactSheet(_) if counts_frames || self.time.is_some() => {
                "a contact sheet takes a --duration, but no --time, --fps or --frames"
            }
            Kind::Sequence(_) | Kind::Video(_) if self.time.is_some() => {
                "--time makes one picture, so it needs a .png with no number in its name"
            }
            Kind::Sequence(_) | Kind::Video(_) if self.contact_sheet.is_some() => {
                "a contact sheet is one picture, so it needs a .png with no number in its name"
            }
            Kind::Still | Kind::ContactSheet(_) | Kind::Video(_) if self.resume => {
                "only numbered frames can be resumed, such as frames/%04d.png"
            }
            Kind::Video(Codec::Gif) if self.fps() > 50.0 => {
                "a GIF has at most 50 frames a second, as players slow a faster one down"
            }
            _ => return Ok(kind),
        };
        Err(Diagnostic::new(objection))
    }

    /// Also returns the numbers of the frames to draw.
    fn plan(&self, kind: &Kind, runtime: &mut Runtime) -> Result<(Take, Range<u64>)> {
        if matches!(kind, Kind::Video(Codec::H264)) && render_table(runtime.project()).transparent {
            return Err(Diagnostic::new("an MP4 has no alpha: write a .mov, a .webm or PNGs"));
        }
        let start = if self.contact_sheet.is_some() { Take::start_or_turn } else { Take::start };
        let take = start(runtime, self.gesture.as_ref(), self.duration);
        let count = take.frames_at(self.fps());
        let numbers = match (kind, self.frames.clone()) {
            (Kind::Still, _) => 0..1,
            (Kind::ContactSheet(cells), _) if take.length > 0.0 => {
                0..cells.element_product().into()
            }
            (_, Some(frames)) if self.duration.is_some() => frames.start..frames.end.min(count),
            (_, frames) => frames.unwrap_or(0..count),
        };
        if numbers.is_empty() {
            let error = "there are no frames to render: give a --duration that covers some";
            return Err(Diagnostic::new(error));
        }
        Ok((take, numbers))
    }

    /// Whether a frame has yet to be drawn. One that is there may have been cut short by a copy.
    fn is_wanted(&self, kind: &Kind, number: u64, runtime: &Runtime, view: View) -> Result<bool> {
        let Kind::Sequence(sequence) = kind else { return Ok(true) };
        let path = sequence.path(number);
        protect_inputs(runtime.project(), &path)?;
        let is_done = |frame: image::DynamicImage| {
            let is_deep = frame.color().bytes_per_pixel() > 4;
            UVec2::new(frame.width(), frame.height()) == view.size()
                && is_deep == (self.bits == Bits::Sixteen)
        };
        Ok(!self.resume || !image::open(&path).is_ok_and(is_done))
    }

    /// A single file comes back as a draft, since only the caller knows if it has all its frames.
    fn encode(
        &self,
        kind: &Kind,
        video: Option<Video>,
        shots: mpsc::Receiver<Shot>,
    ) -> Result<Option<Draft>> {
        if let Kind::Sequence(sequence) = kind {
            return sequence.write(shots).map(|()| None);
        }
        let mut pictures = shots.into_iter().map(|(_, print)| print.pixels());
        if let Some(mut video) = video {
            pictures.try_for_each(|pixels| video.add(&pixels?))?;
            return video.finish().map(Some);
        }
        let picture = match kind {
            Kind::ContactSheet(cells) => contact::sheet(pictures, *cells)?,
            _ => pictures.next().transpose()?,
        };
        picture.map(|it| Draft::new(&self.path, |file| it.write_png(file))).transpose()
    }
}
