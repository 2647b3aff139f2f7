//! Notices shaders that loop for too long, or return absurd numbers.
//!
//! The compute passes and the trials raise alarms, before anything is painted. The loops of a stuck
//! function are skipped from then on, in that same frame. The alarms come back late, so nothing waits.

mod trial;

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
};

use wgpu::BufferUsages;

use super::{Gpu, Pipelines, paint::Painting};
use crate::{
    diagnostic::{Diagnostic, Result},
    frame::Stage,
    shader::{Function, Mishap, Shader},
};
use trial::Trials;

/// As in `alarms.wgsl`: a row for each remainder of a mark, and a column for each mishap.
const ROWS: usize = 64;
const COLUMNS: [Mishap; 3] = [Mishap::Stuck, Mishap::NotFinite, Mishap::Huge];
const BYTES: u64 = size_of::<[[u32; 4]; ROWS]>() as u64;

/// Those of the stage that is being drawn.
pub struct Alarms {
    pub raised: wgpu::Buffer,
    pub writable: wgpu::BindGroup,
    /// A copy, for the passes that only heed them.
    pub heeded: wgpu::Buffer,
}

pub struct Watchdog {
    trials: Trials,
    /// For each frame, oldest first, one for each of its stages.
    on_the_way: VecDeque<Vec<Reading>>,
    spare: Vec<wgpu::Buffer>,
    found: Vec<Diagnostic>,
    /// Until someone has asked for them, faults outlive their frame.
    is_heard: bool,
}

struct Reading {
    buffer: wgpu::Buffer,
    suspects: Vec<Arc<Shader>>,
    arrival: Arc<OnceLock<()>>,
}

impl Alarms {
    pub fn new(pipelines: &Pipelines) -> Self {
        let buffer = |usage| pipelines.gpu.buffer(BYTES, usage | BufferUsages::COPY_DST);
        let raised = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let writable =
            pipelines.gpu.bind_group(&pipelines.layouts.alarms, &[raised.as_entire_binding()]);
        Self { raised, writable, heeded: buffer(BufferUsages::UNIFORM) }
    }

    /// Lets the passes that follow know what has been raised.
    pub fn sound(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_buffer(&self.raised, 0, &self.heeded, 0, BYTES);
    }

    /// Waits to see what has been raised.
    pub fn read(&self, gpu: &Gpu, stage: &Stage) -> Result<Vec<Diagnostic>> {
        gpu.read_back(
            gpu.encoder(),
            BYTES,
            |encoder, copy| encoder.copy_buffer_to_buffer(&self.raised, 0, copy, 0, BYTES),
            |bytes| faults_in(bytes, &suspects(stage)),
        )
    }
}

impl Watchdog {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            trials: Trials::new(gpu),
            on_the_way: VecDeque::new(),
            spare: Vec::new(),
            found: Vec::new(),
            is_heard: true,
        }
    }

    pub fn begin_frame(&mut self) {
        self.collect();
        self.on_the_way.push_back(Vec::new());
    }

    /// Between deforming a stage and painting it.
    pub fn watch(&mut self, painting: &Painting, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.hold_trials(painting, encoder)?;
        painting.deformer.alarms.sound(encoder);
        Ok(())
    }

    /// Sends for a stage's alarms. `encoder` must then be submitted.
    pub fn send_for(&mut self, painting: &Painting, encoder: &mut wgpu::CommandEncoder) {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer =
            self.spare.pop().unwrap_or_else(|| painting.pipelines.gpu.buffer(BYTES, usage));
        encoder.copy_buffer_to_buffer(&painting.deformer.alarms.raised, 0, &buffer, 0, BYTES);
        let arrival = Arc::<OnceLock<()>>::default();
        let arrived = arrival.clone();
        encoder
            .map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = arrived.set(()));
        let reading = Reading { buffer, suspects: suspects(painting.stage), arrival };
        self.on_the_way.back_mut().expect("a frame has begun").push(reading);
    }

    pub fn forget(&mut self) {
        self.on_the_way.clear();
        self.found.clear();
    }

    pub fn is_waiting(&self) -> bool {
        !self.on_the_way.is_empty()
    }

    /// Those of the latest frame that has come back, and any since the last call.
    pub fn faults(&mut self, gpu: &Gpu) -> Vec<Diagnostic> {
        if self.is_waiting() {
            _ = gpu.guarding(|| gpu.device.poll(wgpu::PollType::Poll));
        }
        self.collect();
        self.is_heard = true;
        self.found.clone()
    }

    /// Once the GPU has finished: another thread may still be telling of that.
    pub fn settle(&self) {
        self.on_the_way.iter().flatten().for_each(|reading| _ = reading.arrival.wait());
    }

    fn collect(&mut self) {
        let is_back = |frame: &mut Vec<Reading>| frame.iter().all(|it| it.arrival.get().is_some());
        while let Some(frame) = self.on_the_way.pop_front_if(is_back) {
            if std::mem::take(&mut self.is_heard) {
                self.found.clear();
            }
            for Reading { buffer, suspects, .. } in frame {
                let read = buffer.get_mapped_range(..).map(|bytes| faults_in(&bytes, &suspects));
                let Ok(faults) = read else { continue };
                for fault in faults {
                    if !self.found.contains(&fault) {
                        self.found.push(fault);
                    }
                }
                buffer.unmap();
                self.spare.push(buffer);
            }
        }
    }
}

fn suspects(stage: &Stage) -> Vec<Arc<Shader>> {
    let of_land = stage.land.iter().flat_map(|land| land.effects()).map(|it| &it.shader);
    let mut shaders: Vec<&Arc<Shader>> = Vec::new();
    for shader in stage.pieces.iter().map(|piece| &piece.shader).chain(of_land) {
        if !shaders.iter().rev().any(|known| Arc::ptr_eq(known, shader)) {
            shaders.push(shader);
        }
    }
    shaders.into_iter().cloned().collect()
}

/// A stuck function returns anything, so only the first mishap of each is told.
fn faults_in(bytes: &[u8], suspects: &[Arc<Shader>]) -> Vec<Diagnostic> {
    let rows: &[[u32; 4]] = bytemuck::cast_slice(bytes);
    let fault = |function: &Function| {
        let mut row = rows[function.mark as usize % ROWS].iter().zip(COLUMNS);
        row.find(|(mark, _)| **mark == function.mark).map(|(_, mishap)| function.explain(mishap))
    };
    suspects.iter().flat_map(|shader| &shader.functions).filter_map(fault).collect()
}
