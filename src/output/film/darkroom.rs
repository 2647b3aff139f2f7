//! From the renderer's canvas to a file's pixels, without waiting for the GPU.

use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

use super::Film;
use crate::{
    diagnostic::Result,
    output::{Bits, Pixels},
    render::{Canvas, Filter, Gpu, Readback, texture_descriptor},
};

pub struct Darkroom {
    gpu: Gpu,
    size: UVec2,
    bits: Bits,
    /// There are none where the canvas already holds the file's pixels.
    passes: Option<Passes>,
    /// What the last exposure left.
    latest: Option<wgpu::Texture>,
}

struct Passes {
    add: Filter,
    develop: Filter,
    black: wgpu::Texture,
    /// Sub-frames are added from one to the other and back.
    sums: Vec<wgpu::Texture>,
    result: wgpu::Texture,
    samples: usize,
    exposed: usize,
}

/// A picture that is being copied from the GPU.
pub struct Print {
    size: UVec2,
    bits: Bits,
    readback: Readback,
}

impl Darkroom {
    pub fn new(gpu: &Gpu, film: &Film, size: UVec2, has_alpha: bool) -> Self {
        let is_plain = !has_alpha
            && film.bits == Bits::Eight
            && film.lens.supersample <= 1
            && film.lens.sample_count() == 1;
        let passes = (!is_plain).then(|| Passes::new(gpu, film, size));
        Self { gpu: gpu.clone(), size, bits: film.bits, passes, latest: None }
    }

    /// Takes in a sub-frame.
    pub fn expose(&mut self, canvas: &Canvas) {
        let canvas = canvas.raw_view().texture().clone();
        self.latest = Some(match &mut self.passes {
            Some(passes) => passes.expose(&self.gpu, &canvas),
            None => canvas,
        });
    }

    /// Starts to read back a picture whose sub-frames are all in.
    pub fn develop(&mut self) -> Result<Print> {
        let texture = self.latest.take().expect("a picture has a sub-frame");
        Ok(Print {
            size: self.size,
            bits: self.bits,
            readback: Readback::start(&self.gpu, &texture)?,
        })
    }
}

impl Passes {
    fn new(gpu: &Gpu, film: &Film, size: UVec2) -> Self {
        let (is_deep, samples) = (film.bits == Bits::Sixteen, film.lens.sample_count());
        let constants = [
            ("supersample", film.lens.supersample.max(1).into()),
            ("samples", samples.into()),
            ("sixteen_bits", u8::from(is_deep).into()),
        ];
        let filter = |entry_point, format| {
            Filter::new(gpu, include_str!("darkroom.wgsl"), entry_point, &constants, format)
        };
        let sum = TextureFormat::Rgba32Float;
        let levels = if is_deep { TextureFormat::Rgba16Uint } else { TextureFormat::Rgba8Uint };
        Self {
            add: filter("add", sum),
            develop: filter("develop", levels),
            black: texture(gpu, UVec2::ONE, sum),
            sums: (1..samples.min(3)).map(|_| texture(gpu, size, sum)).collect(),
            result: texture(gpu, size, levels),
            samples: samples as usize,
            exposed: 0,
        }
    }

    /// Returns the texture that it wrote to.
    fn expose(&mut self, gpu: &Gpu, canvas: &wgpu::Texture) -> wgpu::Texture {
        let index = self.exposed;
        self.exposed = (index + 1) % self.samples;
        let earlier = index.checked_sub(1).map_or(&self.black, |last| &self.sums[last % 2]);
        let (filter, target) = match self.exposed {
            0 => (&self.develop, &self.result),
            _ => (&self.add, &self.sums[index % 2]),
        };
        let [canvas, earlier, view] =
            [canvas, earlier, target].map(|texture| texture.create_view(&Default::default()));
        let sources = [&canvas, &earlier].map(BindingResource::TextureView);
        let mut encoder = gpu.encoder();
        filter.apply(&mut encoder, &sources, &view);
        gpu.queue.submit([encoder.finish()]);
        target.clone()
    }
}

impl Print {
    pub fn wait(&self) -> Result<()> {
        self.readback.wait()
    }

    /// Only after [`Self::wait`].
    pub fn pixels(self) -> Result<Pixels> {
        Ok(Pixels { size: self.size, bits: self.bits, bytes: self.readback.bytes()? })
    }
}

fn texture(gpu: &Gpu, size: UVec2, format: TextureFormat) -> wgpu::Texture {
    let mut descriptor = texture_descriptor(size, format);
    descriptor.usage |= TextureUsages::COPY_SRC;
    gpu.device.create_texture(&descriptor)
}
