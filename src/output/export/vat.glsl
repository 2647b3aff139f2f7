// Plays a vertex animation texture from Leafwright. GLSL ES 3.00 or later.
//
// In three.js, load the .glb and the .vat.png (flipY = false, no colour space, no mipmaps).
// In each material's onBeforeCompile, put this file before the vertex shader, declare the
// uniforms and `attribute vec2 uv1;`, and replace two chunks:
//   <beginnormal_vertex>:  vec3 moved, objectNormal; $NAME_play(frames, uv1, seconds, moved, objectNormal);
//   <begin_vertex>:        vec3 transformed = moved;

vec3 $NAME_texel(highp sampler2D frames, int frame, int vertex, int part) {
    int index = (frame * $VERTICES + vertex) * 3 + part;
    return texelFetch(frames, ivec2(index % $WIDTH, index / $WIDTH), 0).rgb;
}

vec3 $NAME_position(highp sampler2D frames, int frame, int vertex) {
    vec3 levels = 256.0 * $NAME_texel(frames, frame, vertex, 0) + $NAME_texel(frames, frame, vertex, 1);
    return vec3($LEAST) + vec3($SIZE) * levels / 257.0;
}

void $NAME_play(highp sampler2D frames, vec2 uv1, float seconds, out vec3 position, out vec3 normal) {
    float at = clamp(seconds * $FPS, 0.0, float($FRAMES - 1));
    int vertex = int(uv1.x + 0.5), frame = int(at), next = min(frame + 1, $FRAMES - 1);
    vec3 facing = 2.0 * $NAME_texel(frames, frame, vertex, 2) - 1.0;
    // What is hidden has no normal, and shrinks to a point.
    float shown = step(0.5, length(facing));
    position = shown * mix($NAME_position(frames, frame, vertex), $NAME_position(frames, next, vertex), fract(at));
    normal = normalize(mix(facing, 2.0 * $NAME_texel(frames, next, vertex, 2) - 1.0, fract(at)));
}
