// A tree's own materials, as both its meshes and the baking of its impostors read them.

const LEAF = 1u;
const REPEATS = 2u;
const CARD = 4u;

// An impostor is a grid of views: round the tree in columns, and from level to nearly overhead in rows.
const VIEWS = vec2u(12u, 4u);
const ROW_ANGLE = 0.4;
const VIEW_MARGIN = 1.04;

struct TreeVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) masks: vec4f,
    @location(4) color_and_openness: vec4f,
    @location(5) picture_and_flags: vec2u,
}

// Right, up and toward the viewer, in the tree's space.
fn view_axes(toward: vec3f) -> mat3x3f {
    let right = direction_or(vec3f(toward.z, 0.0, -toward.x), vec3f(1.0, 0.0, 0.0));
    return mat3x3f(right, cross(toward, right), toward);
}

// Straight colour, and the share of the pixel that it covers. Where texels are smaller than pixels that
// share is the mipmap's alpha itself, so leaves do not thin out with distance.
fn foliage_texel(pictures: texture_2d_array<f32>, uv: vec2f, picture_and_flags: vec2u) -> vec4f {
    let size = vec2f(textureDimensions(pictures));
    let across = dpdx(uv * size);
    let down = dpdy(uv * size);
    let texels_per_pixel = sqrt(length(across) * length(down));
    let mipmap = max(log2(texels_per_pixel), 0.0);
    let border = min(exp2(ceil(mipmap)) / 2.0 / size, vec2f(0.5));
    let at = select(clamp(uv, border, 1.0 - border), uv, (picture_and_flags.y & REPEATS) != 0u);
    let texel = textureSampleLevel(pictures, repeating, at, picture_and_flags.x, mipmap);
    let sharpness = clamp(0.8 / texels_per_pixel, 1.5, 50.0);
    // A card that is seen edge on would show as a straight line.
    let squareness = abs(determinant(mat2x2f(across, down))) / (dot(across, across) + dot(down, down) + 1e-20);
    let is_card = (picture_and_flags.y & CARD) != 0u;
    let shown = select(1.0, smoothstep(0.03, 0.12, squareness), is_card);
    return vec4f(texel.rgb / max(texel.a, 1e-3), shown * saturate((texel.a - 0.45) * sharpness + 0.5));
}

// Which of the four samples. Overlapping layers take different ones by `salt`, so their cover adds up.
fn coverage_mask(coverage: f32, salt: u32) -> u32 {
    let run = (1u << u32(4.0 * coverage + 0.5)) - 1u;
    return ((run | run << 4u) >> (salt & 3u)) & 15u;
}

// A crown's normals point out of it, on either side of a leaf. Those that face away are mirrored.
fn facing_normal(normal: vec3f, toward: vec3f) -> vec3f {
    return normalize(normal - 2.0 * min(dot(normal, toward), 0.0) * toward);
}
