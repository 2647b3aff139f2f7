//! Bakes impostors. It draws a row of views at a time, which keeps its multisampled targets small.

use glam::UVec2;
use wgpu::{BindingResource, LoadOp, StoreOp, TextureView};

use super::stock::Mesh;
use crate::{
    diagnostic::Result,
    forest::Species,
    render::{
        Pipelines,
        pass::Pass,
        recipe::Setting,
        targets::{self, COLOR, DEPTH, RAW_COLOR, SAMPLES},
    },
};

/// As in `foliage.wgsl`.
pub const VIEWS: UVec2 = UVec2::new(12, 4);

pub struct Oven<'a> {
    pipelines: &'a Pipelines,
    pipeline: wgpu::RenderPipeline,
    stage: &'a wgpu::BindGroup,
    /// Colour, shape and depth.
    samples: [TextureView; 3],
    /// Some drivers cannot resolve straight into a layer of an array.
    resolved: [TextureView; 2],
}

impl<'a> Oven<'a> {
    pub fn new(
        pipelines: &'a Pipelines,
        stage: &'a wgpu::BindGroup,
        view_texels: u32,
    ) -> Result<Self> {
        let (gpu, size) = (&pipelines.gpu, VIEWS.with_y(1) * view_texels);
        let resolved = |format| {
            let mut descriptor = targets::descriptor(size, format);
            descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };
        Ok(Self {
            pipeline: pipelines.painting(
                Pass::Bake,
                None,
                Setting { outdoors: true, ..Setting::default() },
            )?,
            samples: [COLOR, RAW_COLOR, DEPTH]
                .map(|format| targets::attachment(gpu, size, format, SAMPLES)),
            resolved: [COLOR, RAW_COLOR].map(resolved),
            pipelines,
            stage,
        })
    }

    /// Fills one layer of the colours and of the shapes.
    pub fn bake(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        species: &Species,
        mesh: &Mesh,
        impostors: &[TextureView; 2],
        layer: u32,
    ) {
        let Pipelines { gpu, layouts, .. } = self.pipelines;
        let shape = [species.outline.x, species.outline.y, species.bounds.center().y, 0.0];
        let shape = gpu.buffer_of(&shape, wgpu::BufferUsages::UNIFORM);
        let own = [shape.as_entire_binding(), BindingResource::TextureView(&mesh.pictures)];
        let own = gpu.bind_group(&layouts.baked, &own);
        for row in 0..VIEWS.y {
            let mut pass = self.begin(encoder);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, self.stage, &[0]);
            pass.set_bind_group(1, &own, &[]);
            mesh.bind(&mut pass);
            pass.draw_indexed(
                0..mesh.indices.size() as u32 / 4,
                0,
                row * VIEWS.x..(row + 1) * VIEWS.x,
            );
            drop(pass);
            for (baked, all) in self.resolved.iter().map(TextureView::texture).zip(impostors) {
                let mut place = targets::layer_of(all.texture(), layer);
                place.origin.y = row * baked.height();
                encoder.copy_texture_to_texture(baked.as_image_copy(), place, baked.size());
            }
        }
        impostors
            .iter()
            .for_each(|all| self.pipelines.mipmaps().fill(encoder, all.texture(), layer));
    }

    fn begin<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        let store = StoreOp::Discard;
        let color = |index: usize| {
            Some(wgpu::RenderPassColorAttachment {
                view: &self.samples[index],
                depth_slice: None,
                resolve_target: Some(&self.resolved[index]),
                ops: wgpu::Operations { load: LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
            })
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[color(0), color(1)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.samples[2],
                depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
