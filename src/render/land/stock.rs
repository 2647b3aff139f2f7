//! A forest's species on the GPU: their meshes, their pictures, and the impostors baked from those.

use std::sync::{Arc, Weak};

use wgpu::{BufferUsages, TextureView};

use super::oven::{Oven, VIEWS};
use crate::{
    diagnostic::Result,
    forest::{Species, TreeVertex},
    frame::Land,
    render::{
        Pipelines,
        pictures::{layered, premultiply},
        targets::{COLOR, RAW_COLOR},
    },
};

pub const TREE_VERTEX: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<TreeVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint16x2
    ],
};

/// As in `forest.wgsl`.
const QUADS_PER_INSTANCE: u32 = 64;

pub struct Stock {
    species: Vec<Weak<Species>>,
    view_texels: u32,
    /// Each level of each species.
    pub meshes: Vec<Mesh>,
    /// Their colours and their shapes, with a layer for each species.
    pub impostors: [TextureView; 2],
    pub quads: wgpu::Buffer,
}

pub struct Mesh {
    pub level: u32,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub pictures: TextureView,
}

impl Stock {
    /// `stage` is bound for its samplers.
    pub fn new(
        pipelines: &Pipelines,
        species: &[Arc<Species>],
        land: &Land,
        stage: &wgpu::BindGroup,
    ) -> Result<Self> {
        let (gpu, view_texels) = (&pipelines.gpu, Self::view_texels(species, land));
        let oven = Oven::new(pipelines, stage, view_texels)?;
        let impostors = [COLOR, RAW_COLOR]
            .map(|format| layered(gpu, VIEWS * view_texels, format, species.len()));
        let (mut encoder, mut meshes) = (gpu.encoder(), Vec::new());
        for (species, layer) in species.iter().zip(0..) {
            let (pictures, finest) =
                (upload_pictures(pipelines, species, &mut encoder), meshes.len());
            meshes.extend(species.levels.iter().zip(0..).map(|(own, level)| Mesh {
                level,
                vertices: gpu.buffer_of(&own.mesh.vertices, BufferUsages::VERTEX),
                indices: gpu.buffer_of(&own.mesh.triangles, BufferUsages::INDEX),
                pictures: pictures.clone(),
            }));
            oven.bake(&mut encoder, species, &meshes[finest], &impostors, layer);
        }
        gpu.queue.submit([encoder.finish()]);
        let quads =
            (0..QUADS_PER_INSTANCE).map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| 4 * quad + corner));
        Ok(Self {
            species: species.iter().map(Arc::downgrade).collect(),
            view_texels,
            meshes,
            impostors,
            quads: gpu.buffer_of(&quads.collect::<Vec<_>>(), BufferUsages::INDEX),
        })
    }

    /// The side of each view of an impostor. It follows the picture, in steps that halve evenly, and
    /// is less for many species, to bound the memory.
    pub fn view_texels(species: &[Arc<Species>], land: &Land) -> u32 {
        let most = if species.len() > 4 { 256 } else { 384 };
        (land.camera.size.y / 6).next_multiple_of(32).clamp(64, most)
    }

    pub fn holds(&self, species: &[Arc<Species>], land: &Land) -> bool {
        self.view_texels == Self::view_texels(species, land)
            && self.species.iter().map(Weak::as_ptr).eq(species.iter().map(Arc::as_ptr))
    }

    pub fn is_wanted(&self) -> bool {
        self.species.iter().all(|species| species.strong_count() > 0)
    }
}

impl Mesh {
    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

fn upload_pictures(
    pipelines: &Pipelines,
    species: &Species,
    encoder: &mut wgpu::CommandEncoder,
) -> TextureView {
    let gpu = &pipelines.gpu;
    let view = layered(gpu, species.pictures[0].size, COLOR, species.pictures.len());
    for (mut image, layer) in species.pictures.iter().cloned().zip(0..) {
        premultiply(&mut image);
        gpu.write_layer(view.texture(), layer, &image.pixels);
        pipelines.mipmaps().fill(encoder, view.texture(), layer);
    }
    view
}
