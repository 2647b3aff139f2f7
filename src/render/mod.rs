//! The GPU. It draws a [`Frame`], and knows no effect by name.
//!
//! `deform` runs the user's function once for each vertex, in compute. `paint` and `probe` only read
//! the points that it writes. Trees are too many for that, and `land` draws them on its own.

mod batch;
mod deform;
mod filter;
mod gpu;
mod growing;
mod land;
mod layouts;
mod paint;
mod pass;
mod pictures;
mod pipelines;
mod probe;
mod readback;
mod recipe;
mod records;
mod sample_mask;
mod shadow;
mod targets;
mod timer;
#[cfg(test)]
mod translation;
mod watchdog;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

pub use filter::Filter;
pub use gpu::Gpu;
pub use land::Census;
pub use pictures::Patience;
pub use pipelines::Pipelines;
pub use probe::Hit;
pub use readback::Readback;
pub use records::Point;
pub use targets::{Canvas, descriptor as texture_descriptor};

use crate::{
    diagnostic::{Diagnostic, Result},
    frame::Frame,
};
use batch::Batches;
use deform::Deformer;
use land::Landscape;
use paint::{Destination, Easel, Painting};
use pictures::Pictures;
use recipe::Setting;
use targets::Samples;
use timer::Timer;
use watchdog::Watchdog;

/// What the last frame took.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub draws: usize,
    pub instances: usize,
    pub triangles: usize,
    pub pipelines_per_pass: Vec<usize>,
    /// What asking for pictures and taking them in took, on the frame's thread.
    pub loading: Duration,
    /// Milliseconds on the GPU, of a recent frame. See [`Renderer::time_passes`].
    pub pass_times: Vec<(&'static str, f32)>,
}

pub struct Renderer {
    pub pipelines: Arc<Pipelines>,
    pub stats: Stats,
    pictures: Pictures,
    deformer: Deformer,
    easel: Easel,
    landscape: Landscape,
    watchdog: Watchdog,
    /// Those that the last frame used, and those that this one has used so far.
    samples: [Vec<Samples>; 2],
    canvas: Option<Canvas>,
    submitted: Option<wgpu::SubmissionIndex>,
    timer: Option<Timer>,
}

impl Renderer {
    /// `wake` is called, on another thread, when a picture has been decoded.
    pub fn new(pipelines: Arc<Pipelines>, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self {
            pictures: Pictures::new(pipelines.clone(), wake),
            deformer: Deformer::new(&pipelines),
            watchdog: Watchdog::new(&pipelines.gpu),
            easel: Easel::new(&pipelines.gpu),
            landscape: Landscape::default(),
            pipelines,
            stats: Stats::default(),
            samples: Default::default(),
            canvas: None,
            submitted: None,
            timer: None,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.pipelines.gpu
    }

    pub fn time_passes(&mut self, on: bool) {
        self.timer =
            self.timer.take().filter(|_| on).or_else(|| on.then(|| Timer::new(self.gpu()))?);
    }

    /// [`Stats::pass_times`] for the frame just drawn, which was the first to be timed.
    pub fn wait_for_pass_times(&mut self) -> Result<Vec<(&'static str, f32)>> {
        self.gpu().wait(None)?;
        let Some(timer) = &mut self.timer else { return Ok(Vec::new()) };
        timer.end_frame(&self.pipelines.gpu);
        Ok(timer.latest.clone())
    }

    /// Holds the last frame that was drawn.
    pub fn canvas(&self) -> Option<&Canvas> {
        self.canvas.as_ref()
    }

    /// The last frame's work, to wait for.
    pub fn submitted(&self) -> Option<wgpu::SubmissionIndex> {
        self.submitted.clone()
    }

    /// Why pictures of the last frame show a placeholder, and what shaders have done wrong. That is
    /// known a little later.
    pub fn faults(&mut self) -> Vec<Diagnostic> {
        [self.pictures.faults(), self.watchdog.faults(&self.pipelines.gpu)].concat()
    }

    /// Whether [`Self::faults`] has yet to hear of the last frame.
    pub fn has_news_coming(&self) -> bool {
        self.watchdog.is_waiting()
    }

    /// Keeps the frames of an earlier version of the files out of [`Self::faults`].
    pub fn forget_frames(&mut self) {
        self.watchdog.forget();
    }

    /// Waits until [`Self::faults`] has heard of every frame.
    pub fn settle(&self) -> Result<()> {
        self.gpu().wait(self.submitted()).map(|()| self.watchdog.settle())
    }

    /// The trees that were last drawn. Only the GPU knows, so this waits for it.
    pub fn census(&self) -> Result<Census> {
        self.landscape.census(self.gpu())
    }

    /// Bytes of texture that hold pictures.
    pub fn picture_memory(&self) -> usize {
        self.pictures.memory()
    }

    /// Draws a frame on the canvas. Returns false, and leaves the canvas alone, if a picture is
    /// missing altogether and `patience` does not run to waiting for it.
    pub fn draw(&mut self, frame: &Frame, patience: Patience) -> Result<bool> {
        let limit = self.gpu().device.limits().max_texture_dimension_2d;
        if frame.size.max_element() > limit {
            return Err(Diagnostic::new(format!(
                "this adapter draws at most {limit} pixels a side"
            )));
        }
        let began = Instant::now();
        if !self.pictures.fetch(frame, patience) {
            return Ok(false);
        }
        self.stats = Stats { loading: began.elapsed(), ..Stats::default() };
        let canvas = self.canvas.take().filter(|canvas| canvas.size == frame.size);
        let canvas = self
            .canvas
            .insert(canvas.unwrap_or_else(|| Canvas::new(&self.pipelines.gpu, frame.size)));
        let view = canvas.view.clone();
        self.watchdog.begin_frame();
        self.draw_into(frame, &view)?;
        self.samples[0] = std::mem::take(&mut self.samples[1]);
        if let Some(timer) = &mut self.timer {
            timer.end_frame(&self.pipelines.gpu);
            self.stats.pass_times.clone_from(&timer.latest);
        }
        self.gpu().check().map(|()| true)
    }

    fn draw_into(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<()> {
        let gpu = self.gpu().clone();
        let mut insets = Vec::new();
        for inset in &frame.insets {
            let (shelf, view) = self.pictures.inset_shelf(inset.size);
            self.draw_into(inset, &view)?;
            self.pictures.finish_inset(shelf);
            insets.push(shelf);
        }
        self.pictures.show_insets(insets);
        self.easel.set_quality(&gpu, frame.quality);

        let samples = self.take_samples(frame.size);
        let [r, g, b, a] = frame.background.as_dvec4().to_array();
        for (number, stage) in frame.stages.iter().enumerate() {
            let culled = stage.culled();
            let stage = culled.as_ref().unwrap_or(stage);
            let batches = Batches::new(stage, &self.pictures)?;
            let mut encoder = gpu.encoder();
            let bound = self.deformer.encode(
                &self.pipelines,
                &self.pictures,
                stage,
                &batches,
                &mut encoder,
                self.timer.as_mut(),
            )?;
            let destination = Destination {
                samples: &samples,
                load: if number == 0 {
                    wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
                } else {
                    wgpu::LoadOp::Load
                },
                resolve: (number == frame.stages.len() - 1).then_some(target),
            };
            let mut painting = Painting {
                pipelines: &self.pipelines,
                pictures: &self.pictures,
                deformer: &self.deformer,
                easel: &self.easel,
                batches: &batches,
                bound: &bound,
                landscape: &mut self.landscape,
                stage,
                setting: Setting::of(stage, frame.quality.soft_shadows),
                stats: &mut self.stats,
                timer: self.timer.as_mut(),
            };
            self.watchdog.watch(&painting, &mut encoder)?;
            painting.encode(&mut encoder, destination)?;
            self.watchdog.send_for(&painting, &mut encoder);
            self.submitted = Some(gpu.queue.submit([encoder.finish()]));
            self.stats.instances += batches.instance_count;
            for batch in &batches.batches {
                let triangles = self.deformer.geometry(batch.piece).triangles.size() as usize
                    / size_of::<[u32; 3]>();
                self.stats.triangles += triangles * batch.instances.len();
            }
        }
        self.samples[1].push(samples);
        Ok(())
    }

    fn take_samples(&mut self, size: glam::UVec2) -> Samples {
        let kept = self.samples.iter_mut().find_map(|kept| {
            Some(kept.swap_remove(kept.iter().position(|samples| samples.size == size)?))
        });
        kept.unwrap_or_else(|| Samples::new(&self.pipelines.gpu, size))
    }
}
