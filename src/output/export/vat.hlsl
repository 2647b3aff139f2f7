// Plays a vertex animation texture from Leafwright, in Unity's Shader Graph.
//
// Import the .glb, and the .vat.png with sRGB, mipmaps, compression and "Non-Power of 2" off and
// Max Size at 8192. Add a Custom Function node of type File, with this file and the name $NAME.
//   Inputs:  Frames (Bare Texture 2D), UV1 (Vector 2, from a UV node on channel 1), Seconds (Float)
//   Outputs: Position, Normal (Vector 3), to the Vertex block

#ifndef $NAME_VAT_INCLUDED
#define $NAME_VAT_INCLUDED

// Unity counts rows from the bottom.
float3 $NAME_texel(Texture2D frames, uint frame, uint vertex, uint part) {
    uint index = (frame * $VERTICES + vertex) * 3 + part;
    return frames.Load(int3(index % $WIDTH, $HEIGHT - 1 - index / $WIDTH, 0)).rgb;
}

float3 $NAME_position(Texture2D frames, uint frame, uint vertex) {
    float3 levels = 256.0 * $NAME_texel(frames, frame, vertex, 0) + $NAME_texel(frames, frame, vertex, 1);
    return float3($LEAST) + float3($SIZE) * levels / 257.0;
}

void $NAME_float(Texture2D Frames, float2 UV1, float Seconds, out float3 Position, out float3 Normal) {
    float at = clamp(Seconds * $FPS, 0.0, float($FRAMES - 1));
    uint vertex = uint(UV1.x + 0.5), frame = uint(at), next = min(frame + 1, uint($FRAMES - 1));
    float3 facing = 2.0 * $NAME_texel(Frames, frame, vertex, 2) - 1.0;
    // What is hidden has no normal, and shrinks to a point.
    float shown = step(0.5, length(facing));
    // Unity is left-handed, and its importers mirror x.
    float3 mirror = float3(-1.0, 1.0, 1.0);
    Position = mirror * shown * lerp($NAME_position(Frames, frame, vertex), $NAME_position(Frames, next, vertex), frac(at));
    Normal = mirror * normalize(lerp(facing, 2.0 * $NAME_texel(Frames, next, vertex, 2) - 1.0, frac(at)));
}

#endif
