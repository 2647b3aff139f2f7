//! The bind groups that all pipelines share.
//!
//! | Group | Deforming | Painting | Scattering | Painting trees |
//! | --- | --- | --- | --- | --- |
//! | 0 | the stage's records, and its land | the same | the same | the same |
//! | 1 | a job, and the points it writes | the points | a forest's buffers | its trees, and a bin |
//! | 2 | the shader's picture parameters | the same | the same | the same |
//! | 3 | alarms | the pictures on the faces, and depth maps | alarms | the same |

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::Gpu;
use crate::shader::MAX_PICTURES;

pub struct Layouts {
    pub stage: wgpu::BindGroupLayout,
    pub job: wgpu::BindGroupLayout,
    pub points: wgpu::BindGroupLayout,
    pub parameters: wgpu::BindGroupLayout,
    pub prints: wgpu::BindGroupLayout,
    pub scatter: wgpu::BindGroupLayout,
    pub trees: wgpu::BindGroupLayout,
    pub baked: wgpu::BindGroupLayout,
    pub alarms: wgpu::BindGroupLayout,
    pub trial: wgpu::BindGroupLayout,
    pub trying: wgpu::PipelineLayout,
    pub deforming: wgpu::PipelineLayout,
    pub painting: wgpu::PipelineLayout,
    pub sky: wgpu::PipelineLayout,
    pub scattering: wgpu::PipelineLayout,
    pub tree_painting: wgpu::PipelineLayout,
    pub baking: wgpu::PipelineLayout,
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

        let [uniform, one_of] =
            [false, true].map(|is_dynamic| buffer(BufferBindingType::Uniform, is_dynamic));
        let [read, write] =
            [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }, false));
        let filter = BindingType::Sampler(SamplerBindingType::Filtering);
        let compare = BindingType::Sampler(SamplerBindingType::Comparison);
        let color = TextureSampleType::Float { filterable: true };
        let picture = texture(color, wgpu::TextureViewDimension::D2, false);
        let map = texture(
            TextureSampleType::Float { filterable: false },
            wgpu::TextureViewDimension::D2,
            false,
        );
        let shelf = texture(color, wgpu::TextureViewDimension::D2Array, false);
        let [depth, depth_samples] = [false, true].map(|samples| {
            texture(TextureSampleType::Depth, wgpu::TextureViewDimension::D2, samples)
        });

        let everywhere = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let records = [uniform, read, filter, filter, one_of, read, read, uniform, map];
        let stage =
            group(everywhere, &[&records[..], &[picture; MAX_PICTURES], &[uniform]].concat());
        let job = group(ShaderStages::COMPUTE, &[one_of, write, write, read, write]);
        let points = group(ShaderStages::VERTEX, &[read, read]);
        let parameters = group(everywhere, &[picture; MAX_PICTURES]);
        let prints =
            group(ShaderStages::FRAGMENT, &[shelf, shelf, filter, depth, compare, depth_samples]);
        let scatter =
            group(ShaderStages::COMPUTE, &[uniform, write, write, write, write, write, map, depth]);
        let trees = group(ShaderStages::VERTEX_FRAGMENT, &[uniform, read, read, one_of]);
        let baked = group(ShaderStages::VERTEX_FRAGMENT, &[uniform, shelf]);
        let alarms = group(ShaderStages::FRAGMENT | ShaderStages::COMPUTE, &[write]);
        let trial = group(ShaderStages::FRAGMENT, &[one_of, read]);
        Self {
            sky: pipeline(&[&stage]),
            scattering: pipeline(&[&stage, &scatter, &parameters, &alarms]),
            tree_painting: pipeline(&[&stage, &trees, &parameters, &prints]),
            baking: pipeline(&[&stage, &baked]),
            scatter,
            trees,
            baked,
            deforming: pipeline(&[&stage, &job, &parameters, &alarms]),
            trying: pipeline(&[&stage, &trial, &parameters, &alarms]),
            alarms,
            trial,
            painting: pipeline(&[&stage, &points, &parameters, &prints]),
            stage,
            job,
            points,
            parameters,
            prints,
        }
    }
}
