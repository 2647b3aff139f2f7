//! The bind groups that all pipelines share.
//!
//! | Group | Deforming | Painting |
//! | --- | --- | --- |
//! | 0 | the stage's records | the same |
//! | 1 | a job, and the points it writes | the points |
//! | 2 | the shader's picture parameters | the same |
//! | 3 | | the pictures on the faces, and depth maps |

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::Gpu;
use crate::shader::MAX_PICTURES;

pub struct Layouts {
    pub stage: wgpu::BindGroupLayout,
    pub job: wgpu::BindGroupLayout,
    pub points: wgpu::BindGroupLayout,
    pub parameters: wgpu::BindGroupLayout,
    pub prints: wgpu::BindGroupLayout,
    pub deforming: wgpu::PipelineLayout,
    pub painting: wgpu::PipelineLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let group = |visibility, types: &[BindingType]| {
            let entry =
                |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = types.iter().copied().zip(0..).map(entry).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            gpu.device.create_bind_group_layout(&descriptor)
        };
        let pipeline = |groups: &[&wgpu::BindGroupLayout]| {
            let bind_group_layouts: Vec<_> = groups.iter().copied().map(Some).collect();
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &bind_group_layouts,
                ..Default::default()
            })
        };
        let buffer = |ty, has_dynamic_offset| BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type, view_dimension, multisampled| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        };

        let uniform = buffer(BufferBindingType::Uniform, false);
        let [read, write] =
            [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let filter = BindingType::Sampler(SamplerBindingType::Filtering);
        let compare = BindingType::Sampler(SamplerBindingType::Comparison);
        let color = TextureSampleType::Float { filterable: true };
        let picture = texture(color, wgpu::TextureViewDimension::D2, false);
        let shelf = texture(color, wgpu::TextureViewDimension::D2Array, false);
        let [depth, depth_samples] = [false, true].map(|samples| {
            texture(TextureSampleType::Depth, wgpu::TextureViewDimension::D2, samples)
        });

        let everywhere = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let stage = group(everywhere, &[uniform, read, filter, filter, uniform, read, read]);
        let job = group(
            ShaderStages::COMPUTE,
            &[buffer(BufferBindingType::Uniform, true), write, write, read],
        );
        let points = group(ShaderStages::VERTEX, &[read, read]);
        let parameters =
            group(ShaderStages::FRAGMENT | ShaderStages::COMPUTE, &[picture; MAX_PICTURES]);
        let prints =
            group(ShaderStages::FRAGMENT, &[shelf, shelf, filter, depth, compare, depth_samples]);
        Self {
            deforming: pipeline(&[&stage, &job, &parameters]),
            painting: pipeline(&[&stage, &points, &parameters, &prints]),
            stage,
            job,
            points,
            parameters,
            prints,
        }
    }
}
