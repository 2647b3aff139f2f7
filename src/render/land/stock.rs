//! A forest's species on the GPU: their meshes, their pictures, and the impostors baked from those.

use std::sync::{Arc, Weak};

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, TextureView};

use crate::{
    diagnostic::Result,
    forest::{Species, TreeVertex},
    render::{
        Pipelines,
        pictures::{layered, premultiply},
        recipe::{Pass, Setting},
        targets::{self, COLOR, DEPTH, RAW_COLOR, SAMPLES},
    },
};

pub const TREE_VERTEX: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<TreeVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint16x2
    ],
};

/// As in `foliage.wgsl` and `forest.wgsl`.
const VIEWS: UVec2 = UVec2::new(12, 4);
const VIEW_TEXELS: u32 = 128;
const QUADS_PER_INSTANCE: u32 = 64;

pub struct Stock {
    species: Vec<Weak<Species>>,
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
        stage: &wgpu::BindGroup,
    ) -> Result<Self> {
        let gpu = &pipelines.gpu;
        let quads =
            (0..QUADS_PER_INSTANCE).map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| 4 * quad + corner));
        let mut stock = Self {
            species: species.iter().map(Arc::downgrade).collect(),
            meshes: Vec::new(),
            impostors: [COLOR, RAW_COLOR]
                .map(|format| layered(gpu, VIEWS * VIEW_TEXELS, format, species.len())),
            quads: gpu.buffer_of(&quads.collect::<Vec<_>>(), BufferUsages::INDEX),
        };
        let samples = [COLOR, RAW_COLOR, DEPTH]
            .map(|format| targets::attachment(gpu, VIEWS * VIEW_TEXELS, format, SAMPLES));
        // Some drivers cannot resolve into a layer of an array.
        let resolved = [COLOR, RAW_COLOR].map(|format| {
            let mut descriptor = targets::descriptor(VIEWS * VIEW_TEXELS, format);
            descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
            gpu.device.create_texture(&descriptor)
        });
        let baking = pipelines.painting(
            Pass::Bake,
            None,
            Setting { outdoors: true, ..Setting::default() },
        )?;
        let mut encoder = gpu.encoder();
        for (species, layer) in species.iter().zip(0..) {
            let (pictures, finest) =
                (upload_pictures(pipelines, species, &mut encoder), stock.meshes.len());
            stock.meshes.extend(species.levels.iter().zip(0..).map(|(own, level)| Mesh {
                level,
                vertices: gpu.buffer_of(&own.mesh.vertices, BufferUsages::VERTEX),
                indices: gpu.buffer_of(&own.mesh.triangles, BufferUsages::INDEX),
                pictures: pictures.clone(),
            }));
            let shape = [species.outline.x, species.outline.y, species.bounds.center().y, 0.0];
            let shape = gpu.buffer_of(&shape, BufferUsages::UNIFORM);
            let own = [shape.as_entire_binding(), BindingResource::TextureView(&pictures)];

            let mut pass = begin_baking(&mut encoder, &samples, &resolved);
            pass.set_pipeline(&baking);
            pass.set_bind_group(0, stage, &[0]);
            pass.set_bind_group(1, &gpu.bind_group(&pipelines.layouts.baked, &own), &[]);
            let mesh = &stock.meshes[finest];
            mesh.bind(&mut pass);
            pass.draw_indexed(0..mesh.indices.size() as u32 / 4, 0, 0..VIEWS.element_product());
            drop(pass);
            for (baked, all) in resolved.iter().zip(&stock.impostors) {
                encoder.copy_texture_to_texture(
                    baked.as_image_copy(),
                    targets::layer_of(all.texture(), layer),
                    baked.size(),
                );
                pipelines.mipmaps().fill(&mut encoder, all.texture(), layer);
            }
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(stock)
    }

    pub fn holds(&self, species: &[Arc<Species>]) -> bool {
        self.species.iter().map(Weak::as_ptr).eq(species.iter().map(Arc::as_ptr))
    }

    pub fn is_wanted(&self) -> bool {
        self.species.iter().all(|species| species.strong_count() > 0)
    }
}

fn begin_baking<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    samples: &[TextureView; 3],
    resolved: &[wgpu::Texture; 2],
) -> wgpu::RenderPass<'e> {
    let resolved = resolved.each_ref().map(|it| it.create_view(&Default::default()));
    let store = wgpu::StoreOp::Discard;
    let colors = [0, 1].map(|index| {
        Some(wgpu::RenderPassColorAttachment {
            view: &samples[index],
            depth_slice: None,
            resolve_target: Some(&resolved[index]),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
        })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &samples[2],
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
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
