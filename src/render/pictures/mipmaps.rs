//! Fills the smaller levels of a picture from its largest.

use super::{sampler, shelf::layer_view};
use crate::render::{
    Gpu,
    targets::{COLOR, RAW_COLOR},
};

pub struct Mipmaps {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    sampler: wgpu::Sampler,
    color: wgpu::RenderPipeline,
    /// Few scenes have pictures that are data.
    data: std::sync::OnceLock<wgpu::RenderPipeline>,
}

impl Mipmaps {
    pub fn new(gpu: &Gpu) -> Self {
        let module = gpu.module(&[include_str!("mipmaps.wgsl")]);
        let color = pipeline(gpu, &module, COLOR);
        Self {
            gpu: gpu.clone(),
            module,
            sampler: sampler(gpu, false, 1),
            color,
            data: Default::default(),
        }
    }

    pub fn fill(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, layer: u32) {
        let pipeline = match texture.format() {
            COLOR => &self.color,
            _ => self.data.get_or_init(|| pipeline(&self.gpu, &self.module, RAW_COLOR)),
        };
        let layout = pipeline.get_bind_group_layout(0);
        for level in 1..texture.mip_level_count() {
            let [larger, smaller] =
                [level - 1, level].map(|level| layer_view(texture, layer, Some(level)));
            let source = self.gpu.bind_group(
                &layout,
                &[
                    wgpu::BindingResource::TextureView(&larger),
                    wgpu::BindingResource::Sampler(&self.sampler),
                ],
            );
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &smaller,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &source, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("mipmaps"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
