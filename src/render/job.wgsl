// What the kernels of the compute pass share: `lay_out`, `deform`, `assemble` and `land/bend`.

struct Job {
    cells: vec2u,
    first_instance: u32,
    points_each: u32,
    // The points of the batch that this job is for.
    first: u32,
    count: u32,
    samples_each: u32,
    deform_mark: u32,
}

struct RestVertex {
    position: vec3f,
    u: f32,
    normal: vec3f,
    v: f32,
    color: vec4f,
}

const UNUSED = 0xffffffffu;

// One call of `deform`. Its result replaces the position.
struct Sample {
    position: vec3f,
    words_at: u32,
    uv: vec2f,
    // Or UNUSED.
    instance: u32,
    number: u32,
}

@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage, read_write> points: array<Point>;
@group(1) @binding(3) var<storage, read> mesh: array<RestVertex>;
// `samples_each` for each point of the job.
@group(1) @binding(4) var<storage, read_write> samples: array<Sample>;

fn instance_of(point: u32) -> u32 {
    return job.first_instance + (job.first + point) / job.points_each;
}
