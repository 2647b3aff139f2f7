//! Compiles exported code with glslang, and runs it.

use std::sync::LazyLock;

use glam::Vec4;
use leafwright::content::Image;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::{bytes, tool};
use crate::support::Folder;

/// What one invocation reads, as `d`, and writes back.
pub type Row = [Vec4; 4];

/// `body` is GLSL that is also HLSL, given these names.
const HLSL: &str = "
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define PICTURE picture, smooth_sampler
[[vk::binding(0)]] RWStructuredBuffer<float4> rows;
[[vk::binding(1)]] Texture2D picture;
[[vk::binding(2)]] SamplerState smooth_sampler;
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {";

const GLSL: &str = "
#define PICTURE picture
layout(binding = 0) buffer Rows { vec4 rows[]; };
layout(binding = 1) uniform texture2D picture;
void main() { uvec3 id = gl_GlobalInvocationID;";

/// wgpu keeps textures and samplers apart, which GLSL for WebGL does not.
const GLSL_START: &str = "#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 2) uniform sampler smooth_sampler;
#define textureLod(picture, uv, level) textureLod(sampler2D(picture, smooth_sampler), uv, level)
";

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let options = Default::default();
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&options)).unwrap();
    let required_features = wgpu::Features::PASSTHROUGH_SHADERS;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
});

/// Runs `body` for each row, after the code in the file `name`. `picture` is given as it is to GLSL,
/// and upside down to HLSL, as Unity has it.
pub fn run(
    folder: &Folder,
    name: &str,
    body: &str,
    rows: &[Row],
    picture: Option<&Image>,
) -> Vec<Row> {
    let (code, is_hlsl) = (folder.read(name), name.ends_with("hlsl"));
    let body = format!(
        "vec4 d[4]; vec3 moved, facing; for (int i = 0; i < 4; i++) d[i] = rows[4 * id.x + i];
        {body}
        d[0].xyz = moved; d[1].xyz = facing; for (int j = 0; j < 4; j++) rows[4 * id.x + j] = d[j]; }}"
    );
    let language = if is_hlsl {
        folder.write("test.comp", [&code, HLSL, &body].concat());
        "-D"
    } else {
        folder.write("web.vert", format!("#version 300 es\n{code}\nvoid main() {{}}\n"));
        tool(folder, "glslangValidator", &["web.vert"]);
        let code = code.replace("highp sampler2D", "texture2D");
        folder.write("test.comp", [GLSL_START, &code, GLSL, &body].concat());
        "--quiet"
    };
    tool(
        folder,
        "glslangValidator",
        &[language, "-V", "-e", "main", "test.comp", "-o", "test.spv"],
    );

    let mut picture =
        picture.cloned().unwrap_or(Image { size: glam::UVec2::ONE, pixels: vec![0; 4] });
    if is_hlsl {
        picture.pixels =
            picture.pixels.rchunks(4 * picture.size.x as usize).flatten().copied().collect();
    }
    dispatch(&bytemuck::pod_collect_to_vec(&bytes(folder, "test.spv")), rows, &picture)
}

fn dispatch(spirv: &[u32], rows: &[Row], picture: &Image) -> Vec<Row> {
    use wgpu::{BindingResource as Resource, BindingType as Type, BufferUsages as Usage};
    let (device, queue) = &*GPU;
    let buffer = |usage| {
        let contents = bytemuck::cast_slice(rows);
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let [storage, results] =
        [Usage::STORAGE | Usage::COPY_SRC, Usage::MAP_READ | Usage::COPY_DST].map(buffer);
    let texture = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: picture.size.x,
            height: picture.size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        device.create_texture_with_data(queue, &texture, Default::default(), &picture.pixels);
    let (view, sampler) =
        (texture.create_view(&Default::default()), device.create_sampler(&Default::default()));

    let ty = wgpu::BufferBindingType::Storage { read_only: false };
    let types = [
        Type::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        Type::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        },
        Type::Sampler(wgpu::SamplerBindingType::Filtering),
    ];
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entries = [0, 1, 2].map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: types[binding as usize],
        count: None,
    });
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    let resources =
        [storage.as_entire_binding(), Resource::TextureView(&view), Resource::Sampler(&sampler)];
    let entries = [0, 1, 2].map(|binding| wgpu::BindGroupEntry {
        binding,
        resource: resources[binding as usize].clone(),
    });
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });

    let module = wgpu::ShaderModuleDescriptorPassthrough {
        spirv: Some(spirv.into()),
        entry_points: vec![wgpu::PassthroughShaderEntryPoint {
            name: "main".into(),
            workgroup_size: (1, 1, 1),
        }]
        .into(),
        ..Default::default()
    };
    let layouts = wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&layout)],
        ..Default::default()
    };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        // SAFETY: glslang has just made this SPIR-V, for these bindings.
        module: &unsafe { device.create_shader_module_passthrough(module) },
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(rows.len() as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&storage, 0, &results, 0, None);
    queue.submit([encoder.finish()]);
    results.map_async(wgpu::MapMode::Read, .., |_| ());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&results.get_mapped_range(..).unwrap())
}
