// Far trees, as quads that show the nearest baked views. The tree's measured axes shear each quad, so
// it sways and bends as the mesh would; the baked normals and depths let it be lit as the mesh is.

@group(3) @binding(1) var shapes: texture_2d_array<f32>;

// Two views are mixed over this much of the angle between them. Elsewhere one is enough.
const VIEW_BLEND = 0.4;
const SHADOW_VIEW_BLEND = 0.1;
const SHARPEN = -0.3;
const COARSEST_MIPMAP = 5.0;

struct QuadVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) right: vec3f,
    @location(3) @interpolate(flat) up: vec3f,
    // Its place in the grid of views, its mipmap, and half its depth.
    @location(4) @interpolate(flat) viewing: vec4f,
    @location(5) @interpolate(flat) facts: Facts,
    // How far up the tree a step up the picture goes, and one into it, and how far up the leaves start.
    @location(6) @interpolate(flat) heights: vec3f,
}

fn quad_varyings(instance: u32, vertex: u32, is_shadow: bool) -> QuadVaryings {
    let number = instance * QUADS_PER_INSTANCE + vertex / 4u;
    var out: QuadVaryings;
    if number >= bin.length {
        out.clip = vec4f(0.0, 0.0, -1.0, 1.0);
        return out;
    }
    let tree = trees[lists[bin.start + number]];
    let packed = tree_axes(tree);
    let axes = mat3x3f(packed[0].xyz, packed[1].xyz, packed[2].xyz);
    let to_viewer = select(world.eye - tree.centre, view.to_sun, is_shadow);
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let toward = normalize(to_viewer * cofactors * sign(determinant(axes)));
    let species = &forest.species[tree.state & 255u];
    let outline = species.outline * VIEW_MARGIN;
    let seen = axes * view_axes(toward);

    out.uv = vec2f(vec2u(vertex & 1u, vertex >> 1u & 1u));
    out.position = tree.centre + seen * vec3f((out.uv - 0.5) * vec2f(2.0, -2.0) * outline, 0.0);
    // It is as deep as the tree's near side, or the ground would cut off what stands in front of the axis.
    let nearer = select(min(0.6 * outline.x * length(seen[2]) / length(to_viewer), 0.5), 0.0, is_shadow);
    out.clip = view.clip_from_world * vec4f(mix(out.position, world.eye, nearer), 1.0);
    out.right = normalize(seen[0]);
    out.up = normalize(seen[1]);

    let column = fract(atan2(toward.x, toward.z + 1e-9) / TAU) * f32(VIEWS.x);
    let tile = vec2f(column, clamp(asin(clamp(toward.y, -1.0, 1.0)) / ROW_ANGLE, 0.0, f32(VIEWS.y - 1u)));
    let blend = saturate((fract(tile) - 0.5) / select(VIEW_BLEND, SHADOW_VIEW_BLEND, is_shadow) + 0.5);
    let texels_per_metre = view.scale / (2.0 * world.cascades[(view.number - 1u) % MAX_CASCADES].w);
    let pixels_per_metre = select(view.focal_length / length(to_viewer), texels_per_metre, is_shadow);
    let pixels = 2.0 * sqrt(outline.x * outline.y * length(seen[0]) * length(seen[1])) * pixels_per_metre;
    let mipmap = clamp(log2(forest.view_texels / pixels) + SHARPEN, 0.0, COARSEST_MIPMAP);
    out.viewing = vec4f(floor(tile) + blend, mipmap, outline.y * length(seen[2]));
    out.facts = facts_of(tree);
    let elevation = out.viewing.y * ROW_ANGLE;
    let lowest_leaf = min(species.lowest_leaf, 1e30) - 0.03 * species.size.y - species.middle;
    out.heights = vec3f(cos(elevation), sin(elevation), lowest_leaf / outline.y);
    return out;
}

@vertex
fn quad_to_camera(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> QuadVaryings {
    return quad_varyings(instance, vertex, false);
}

@vertex
fn quad_to_sun(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> QuadVaryings {
    return quad_varyings(instance, vertex, true);
}

// The colour and the shape of one view.
fn baked_view(in: QuadVaryings, tile: vec2f) -> mat2x4f {
    let border = exp2(in.viewing.z) / forest.view_texels / 2.0;
    let uv = (tile + clamp(in.uv, vec2f(border), vec2f(1.0 - border))) / vec2f(VIEWS);
    let layer = in.facts.y & 255u;
    return mat2x4f(
        textureSampleLevel(pictures, repeating, uv, layer, in.viewing.z),
        textureSampleLevel(shapes, repeating, uv, layer, in.viewing.z),
    );
}

// One, two or four views, mixed.
fn baked_views(in: QuadVaryings) -> mat2x4f {
    let blend = fract(in.viewing.xy);
    let counts = 1u + vec2u(blend > vec2f(0.0));
    var sum = mat2x4f();
    var number = 0u;
    loop {
        let step = vec2f(vec2u(number & (counts.x - 1u), number >> (counts.x - 1u)));
        let weights = mix(1.0 - blend, blend, step);
        sum += baked_view(in, floor(in.viewing.xy) + step) * (weights.x * weights.y);
        continuing {
            number++;
            break if number == counts.x * counts.y;
        }
    }
    return sum;
}

fn quad_spot(in: QuadVaryings) -> Spot {
    let baked = baked_views(in);
    let cover = max(baked[0].a, 1e-3);
    let shape = baked[1] / cover;
    let slant = 2.0 * shape.xy - 1.0;
    let toward = cross(in.right, in.up);
    let normal = normalize(mat3x3f(in.right, in.up, toward) * vec3f(slant, sqrt(max(0.95 - dot(slant, slant), 0.01))));
    let position = in.position + toward * (2.0 * shape.z - 1.0) * in.viewing.w;
    let rise = dot(vec2f(1.0 - 2.0 * in.uv.y, 2.0 * shape.z - 1.0), in.heights.xy);
    let leafiness = step(in.heights.z, rise);
    let sway = forest.species[in.facts.y & 255u].sway;
    let masks = vec2f(mix(sway.x, sway.z, 0.5 + 0.5 * rise), leafiness);
    return Spot(vec4f(baked[0].rgb / cover, baked[0].a), position, normal, in.uv, masks, shape.w, leafiness);
}

@fragment
fn quad_pixel(in: QuadVaryings) -> Covered {
    return tree_pixel(quad_spot(in), in.facts, in.clip.xy, hashed(in.facts.x));
}

@fragment
fn quad_inspected(in: QuadVaryings) -> Covered {
    return tree_inspected(quad_spot(in), in.facts, in.clip.xy, hashed(in.facts.x));
}

@fragment
fn quad_shadow(in: QuadVaryings) -> @builtin(frag_depth) f32 {
    let spot = quad_spot(in);
    if !casts_shadow(spot, in.facts, in.clip.xy) {
        discard;
    }
    // Set back a little, since the view is not exactly the sun's, and would shade the leaves that it shows.
    return (view.clip_from_world * vec4f(spot.position - 0.03 * in.viewing.w * view.to_sun, 1.0)).z;
}
