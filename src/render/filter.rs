//! Fills a texture from others, with a fragment shader.

use super::Gpu;

pub struct Filter {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

impl Filter {
    pub fn new(
        gpu: &Gpu,
        source: &str,
        entry_point: &str,
        constants: &[(&str, f64)],
        format: wgpu::TextureFormat,
    ) -> Self {
        let module = gpu.module(&[include_str!("filter.wgsl"), source]);
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { gpu: gpu.clone(), layout: pipeline.get_bind_group_layout(0), pipeline }
    }

    pub fn apply(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        sources: &[wgpu::BindingResource],
        target: &wgpu::TextureView,
    ) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.gpu.bind_group(&self.layout, sources), &[]);
        pass.draw(0..3, 0..1);
    }
}
