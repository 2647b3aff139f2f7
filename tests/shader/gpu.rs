//! Runs a shader's `deform` on the GPU, as a pass would.

use std::sync::LazyLock;

use glam::Vec3;
use leafwright::{
    param::Value,
    shader::{CONTRACT, GUARD, Shader, UNWATCHED},
};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

pub const SIZE: Vec3 = Vec3::new(2.0, 0.0, 2.8);
/// Records need not start the buffer.
const AT: usize = 3;

const PASS: &str = "
@group(0) @binding(4) var<storage, read_write> points: array<vec4f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var v: Vertex;
    v.position = points[id.x].xyz;
    v.size = vec3f(2.0, 0.0, 2.8);
    // The first call must leave nothing behind for the second.
    let first = effect_deform(v, 3u);
    let second = effect_deform(v, 3u);
    points[id.x] = vec4f(second, distance(first, second) + f32(param_words[0]));
}";

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let adapter = adapter.expect("these tests need a GPU, or Mesa's software Vulkan driver");
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

pub struct Deformer {
    shader: Shader,
    pipeline: wgpu::ComputePipeline,
}

impl Deformer {
    pub fn new(shader: Shader) -> Self {
        let pipeline = GPU.0.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module(&shader.deform, PASS),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { shader, pipeline }
    }

    /// Where the points go, with these values in place of the defaults.
    pub fn run(&self, values: &[(&str, Value)], points: &[Vec3]) -> Vec<Vec3> {
        use wgpu::BufferUsages as Usage;
        let (device, queue) = &*GPU;
        let buffer = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let words = self.words(values);
        let points: Vec<_> = points.iter().map(|point| point.extend(0.0).to_array()).collect();
        let bytes = bytemuck::cast_slice(&points);
        let params = buffer(bytemuck::cast_slice(&words), Usage::STORAGE);
        let storage = buffer(bytes, Usage::STORAGE | Usage::COPY_SRC);
        let results = buffer(bytes, Usage::MAP_READ | Usage::COPY_DST);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[(1, &params), (4, &storage)].map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            }),
        });

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(points.len() as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&storage, 0, &results, 0, None);
        queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        results.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();

        let results: Vec<[f32; 4]> =
            bytemuck::pod_collect_to_vec(&results.get_mapped_range(..).unwrap());
        assert!(results.iter().all(|result| result[3] < 1e-5), "two calls differ: {results:?}");
        results.iter().map(|result| Vec3::from_slice(result)).collect()
    }

    fn words(&self, values: &[(&str, Value)]) -> Vec<u32> {
        let mut words = vec![0; AT + self.shader.word_count()];
        for (key, param) in self.shader.params.iter().enumerate() {
            self.shader.pack(key, &param.default, &mut words[AT..]);
        }
        for (name, value) in values {
            self.shader.pack(self.shader.key(name).unwrap(), value, &mut words[AT..]);
        }
        words
    }
}

/// Where one point goes, with the default values.
pub fn deform(shader: Shader, point: Vec3) -> Vec3 {
    Deformer::new(shader).run(&[], &[point])[0]
}

/// Panics if the snippet is not valid in this pass.
pub fn module(snippet: &str, pass: &str) -> wgpu::ShaderModule {
    let source =
        wgpu::ShaderSource::Wgsl([CONTRACT, GUARD, UNWATCHED, snippet, pass].concat().into());
    GPU.0.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}
