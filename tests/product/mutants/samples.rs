//! Small valid files, which between them use most of what each format offers.

use std::io::{Cursor, Write};

use base64::{Engine, engine::general_purpose::STANDARD};
use image::ImageFormat;
use serde_json::json;

pub const SCENE: &str = r##"format = 1
script = "turns.rhai"
params = { sway = 0.5 }
[camera]
position = [0, 5, 4]
fov = 50
[book.album]
pages = ["book.pdf", "picture.png"]
page = 2
cover = "hard"
turn_curve = [0.3, 0, 0.2, 1]
thickness = 0.01
leaf.2.params.lead = 3
[sheet.wall]
shader = "curl.wgsl"
count = 3
grid = [4, 2]
position = [3, 0, 0]
opacity = 0.5
front = "book.pdf#2"
1.color = "#ff8800"
[sheet.badge]
space = "screen"
size = [8, 8]
position = [2, 2]
[mesh.tile]
model = "model.gltf"
subdivide = 1
repeat = [0, 0, 2]
count = 2
"##;

pub const WORLD: &str = r#"[camera]
position = [0, 6, 9]
[render]
distance = 40
[sky]
[world]
[ground]
[forest.woods]
model = "model.gltf"
count = 9
[mesh.road]
model = "model.gltf"
repeat = [0, 0, 8]
"#;

pub const SHADER: &str = r##"import builtin::{rotation::rotate_z as turn, constants};
/// Grain. @color
var grain: texture_2d<f32>;
struct Params {
    /// How far. @range(0, 1) @grab
    progress: f32,
    /// @default(3) @crowd(1)
    folds: i32,
    /// @integral(progress)
    phase: f32,
    /// @color @default("#ff8800")
    ink: vec3f,
}
const weights = array<f32, 3>(1, 2, 3);
fn deform(v: Vertex, p: Params) -> vec3f {
    var lift = 0.0;
    for (var fold = 0; fold < p.folds + 2; fold += 1) {
        lift += sin(v.uv.x * weights[fold % 3] + p.phase) / 8;
    }
    return turn(v.position, p.progress * constants::PI) + vec3f(0, lift, 0);
}
fn surface(s: Surface, p: Params) -> Surface {
    var out = s;
    out.color *= mix(p.ink, sample(grain, 4 * s.uv).rgb, 0.5);
    return out;
}
"##;

pub const SCRIPT: &str = r#"let album = book("album");
let sway = param("sway", 0.2, 0, 1);
remember("keys", 0);
album.curve = spring(0.2);
album.curve("lead", keyframes([[0, 1], [0.3, 6], [1, 2]]));
wave("sheet.wall.params.progress", |t| t * sway, 2, 0.25);
sequence("back", || { book("album").go_to(1, 0.2); wait(0.1); });
together([
    || album.turn(),
    || album.riffle(2, 0.3, bezier(0.2, 0, 0.8, 1)),
    || camera().orbit(90, 0.4, "smooth"),
    || stagger("sheet.wall.params.progress", 1, 0.2, |i| i / 10),
    || path("sheet.wall.1.position", [[0.1, [0, 1, 0]], [0.4, [2, 1, 0]]]),
    || for step in 0..3 { tween("sheet.wall.size", [1 + step, 2], 0.1); },
]);
marker("end");
repeat();
fn update(t, dt) { set("sun.intensity", 1 + noise(t * 3) * random(0, 1)); }
fn on_key(key) { this.keys += 1; play("back"); }
fn on_message(address, values) { print(values.len() * 2); }
fn can_turn(book, from, to) { to < 6 }
fn release(drag) { drag.progress > 0.3 }
"#;

pub const GESTURE: &str = r#"{"format": 1, "pages": {"book.album": 2}, "events": [
[0, {"view": {"size": [320, 180], "scale": 1, "orbit": [[0, 5, 4], [0, 0, 0]]}}],
[0, {"move": [200, 95]}],
[0.02, {"press": [200, 95]}],
[0.1, {"move": [150, 90]}],
[0.15, "release"],
[0.2, {"key": "Right"}],
[0.25, {"go_to": {"book": "book.album", "page": 4}}],
[0.3, {"message": {"address": "/a", "arguments": [1, "b"]}}],
[0.3, "cancel"]
]}
"#;

pub const SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" viewBox="0 0 40 20">
<linearGradient id="a"><stop offset="0" stop-color="red"/><stop offset="1"/></linearGradient>
<pattern id="b" width="4" height="4" patternUnits="userSpaceOnUse"><circle r="2"/></pattern>
<filter id="c"><feGaussianBlur stdDeviation="2"/></filter>
<rect width="30" height="10" fill="url(#a)" filter="url(#c)"/>
<path d="M 1 1 C 9 9 20 0 30 18 Z" fill="url(#b)" stroke="blue" stroke-dasharray="2 1"/>
<text x="2" y="15" font-size="9" transform="scale(2)">Leaf</text>
</svg>"##;

pub fn picture(format: ImageFormat) -> Vec<u8> {
    let pixel = |x, y| image::Rgb([(16 * x) as u8, (20 * y) as u8, 90]);
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::from_fn(16, 12, pixel).write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn archive() -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["1.png", "more/2.png"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&picture(ImageFormat::Png)).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A textured square, twice. Its buffer is in the text, or else left for a `.glb` to hold.
fn model(is_text: bool) -> (String, Vec<u8>) {
    let corners = [[0, 0, 0, 0, 0], [1, 0, 0, 1, 0], [0, 1, 0, 0, 1], [1, 1, 0, 1, 1]];
    let floats = corners.as_flattened().iter().flat_map(|it| (*it as f32).to_le_bytes());
    let buffer: Vec<u8> = floats.chain([0, 1, 2, 2, 1, 3, 0, 0]).collect();
    let uri = |bytes: &[u8]| format!("data:;base64,{}", STANDARD.encode(bytes));
    let mut gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "children": [1] }, { "mesh": 0, "scale": [1, 2, 1], "rotation": [0, 1, 0, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0, "mode": 4 }] }],
        "materials": [{ "alphaMode": "MASK", "alphaCutoff": 0.5, "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "picture.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }, { "buffer": 0, "byteOffset": 80, "byteLength": 6 }],
        "buffers": [{ "byteLength": buffer.len() }],
    });
    if is_text {
        gltf["buffers"][0]["uri"] = uri(&buffer).into();
    }
    (gltf.to_string(), buffer)
}

pub fn gltf() -> String {
    model(true).0
}

pub fn glb() -> Vec<u8> {
    let (text, buffer) = model(false);
    let text = format!("{text:0$}", text.len().next_multiple_of(4));
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let head = [*b"glTF", length(2), length(28 + text.len() + buffer.len())].concat();
    let chunk = |kind: &[u8], bytes: &[u8]| [&length(bytes.len()), kind, bytes].concat();
    [head, chunk(b"JSON", text.as_bytes()), chunk(b"BIN\0", &buffer)].concat()
}
