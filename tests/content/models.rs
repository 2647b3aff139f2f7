use base64::{Engine, engine::general_purpose::STANDARD};
use glam::Vec3;
use image::ImageFormat;
use leafwright::{
    content::{Alpha, Model},
    diagnostic::Result,
    source::Files,
};
use serde_json::{Value, json};

use crate::{
    BLUE, Folder, encoded, halves,
    pixels::{color_at, draw},
};

/// Positions interleaved with uvs, in the order of a strip.
const SQUARE: [[f32; 5]; 4] = [
    [0.0, 0.0, 0.0, 0.0, 0.0],
    [1.0, 0.0, 0.0, 1.0, 0.0],
    [0.0, 1.0, 0.0, 0.0, 1.0],
    [1.0, 1.0, 0.0, 1.0, 1.0],
];

fn buffer(bytes: &[u8]) -> Value {
    json!({ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", STANDARD.encode(bytes)) })
}

/// A unit square that faces +z.
fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
        "buffers": [buffer(bytemuck::cast_slice(&SQUARE))],
    })
}

fn push(gltf: &mut Value, list: &str, item: Value) -> usize {
    let list = gltf[list].as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

fn add_view(gltf: &mut Value, bytes: &[u8]) -> usize {
    let buffer = push(gltf, "buffers", buffer(bytes));
    push(gltf, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
}

fn with_indices(mode: u32, indices: &[u8]) -> Value {
    let mut gltf = square();
    let view = add_view(&mut gltf, indices);
    let accessor = json!({ "bufferView": view, "componentType": 5121, "count": indices.len(), "type": "SCALAR" });
    primitive(&mut gltf)["indices"] = push(&mut gltf, "accessors", accessor).into();
    primitive(&mut gltf)["mode"] = mode.into();
    gltf
}

fn primitive(gltf: &mut Value) -> &mut Value {
    &mut gltf["meshes"][0]["primitives"][0]
}

fn open(gltf: &Value) -> Result<Model> {
    Model::open(&Folder::new().write("a.gltf", format!("\u{feff}{gltf}")), &Files::default())
}

/// The sum of the triangles' areas, each along its normal.
fn area(model: &Model) -> Vec3 {
    let part = &model.parts[0];
    let corners = |it: &[u32; 3]| it.map(|it| Vec3::from(part.vertices[it as usize].position));
    part.triangles.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a) / 2.0).sum()
}

#[test]
fn lists_strips_and_fans_face_the_same_way() {
    for gltf in [square(), with_indices(4, &[0, 1, 2, 2, 1, 3]), with_indices(6, &[0, 1, 3, 2])] {
        let model = open(&gltf).unwrap();
        assert_eq!(
            (model.triangles(), model.parts[0].vertices.len(), area(&model)),
            (2, 4, Vec3::Z)
        );
        for vertex in &model.parts[0].vertices {
            assert_eq!((vertex.normal, vertex.color), ([0.0, 0.0, 1.0], [1.0; 4]));
            assert_eq!([vertex.u, vertex.v, 0.0], vertex.position);
        }
    }
}

#[test]
fn a_mirrored_child_is_placed_and_rewound() {
    let mut gltf = square();
    gltf["nodes"] = json!([
        { "children": [1], "translation": [5, 0, 0] },
        { "mesh": 0, "scale": [-2, 1, 1] },
    ]);
    let model = open(&gltf).unwrap();
    assert_eq!((model.bounds.min, model.bounds.max), (Vec3::X * 3.0, Vec3::new(5.0, 1.0, 0.0)));
    assert_eq!(area(&model), Vec3::Z * 2.0);
}

#[test]
fn positions_may_be_quantised_and_sparse() {
    let mut gltf = square();
    let places = add_view(&mut gltf, &[1, 2, 3]);
    let values =
        add_view(&mut gltf, bytemuck::cast_slice(&[-127_i8, 0, 0, 0, -128, 0, -127, -127, 0]));
    gltf["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    gltf["accessors"][0] = json!({
        "componentType": 5120, "normalized": true, "count": 4, "type": "VEC3",
        "min": [-127, -127, 0], "max": [0, 0, 0],
        "sparse": {
            "count": 3,
            "indices": { "bufferView": places, "componentType": 5121 },
            "values": { "bufferView": values },
        },
    });
    let model = open(&gltf).unwrap();
    assert_eq!((model.bounds.min, area(&model)), (Vec3::new(-1.0, -1.0, 0.0), Vec3::Z));
}

#[test]
fn meshopt_data_is_decoded_and_checked() {
    let mut gltf = square();
    let packed = meshopt::encode_vertex_buffer(&SQUARE).unwrap();
    let buffer = push(&mut gltf, "buffers", buffer(&packed));
    gltf["buffers"][0] = json!({ "byteLength": 80 });
    gltf["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    let mut with = |stride: usize, length: usize| {
        gltf["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = json!({
            "buffer": buffer, "byteLength": length, "byteStride": stride, "count": 4, "mode": "ATTRIBUTES",
        });
        open(&gltf)
    };
    assert_eq!(area(&with(20, packed.len()).unwrap()), Vec3::Z);
    for (stride, length) in [(19, packed.len()), (20, 9)] {
        assert!(with(stride, length).unwrap_err().message.contains("meshopt"));
    }
}

#[test]
fn a_material_has_its_webp_picture_and_transformed_uvs() {
    let mut gltf = square();
    let view = add_view(&mut gltf, &encoded(halves(2, 2, BLUE, BLUE), ImageFormat::WebP));
    let transform =
        json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 2] });
    let used = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    gltf["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_texture_transform"]);
    gltf["images"] = json!([{ "bufferView": view, "mimeType": "image/webp" }]);
    gltf["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    gltf["materials"] =
        json!([{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": used } }]);
    primitive(&mut gltf)["material"] = 0.into();
    let part = &open(&gltf).unwrap().parts[0];
    assert_eq!((part.material.alpha, part.material.repeats), (Alpha::Mask(0.5), true));
    assert_eq!(color_at(&draw(part.material.picture.as_ref().unwrap()).unwrap(), 0.5, 0.5), BLUE);
    for vertex in &part.vertices {
        let [x, y, _] = vertex.position;
        assert!((vertex.u - 2.0 * y).abs() + (vertex.v - (1.0 - 0.5 * x)).abs() < 1e-6);
    }
}

#[test]
fn a_bad_model_is_named_with_its_cause() {
    let changed = |change: fn(&mut Value)| {
        let mut gltf = square();
        change(&mut gltf);
        gltf
    };
    let cases = [
        (changed(|it| it["nodes"][0]["children"] = json!([0])), "cycle"),
        (changed(|it| it["nodes"][0]["mesh"] = 7.into()), "nodes[0].mesh"),
        (changed(|it| primitive(it)["attributes"]["POSITION"] = 7.into()), "no accessor 7"),
        (changed(|it| it["accessors"][0]["count"] = 5.into()), "runs past"),
        (changed(|it| it["accessors"][0]["count"] = u32::MAX.into()), "over the limit"),
        (changed(|it| it["accessors"][1]["count"] = 3.into()), "too short"),
        (
            changed(|it| it["buffers"][0]["uri"] = "my%20data.bin".into()),
            "my data.bin: no such file",
        ),
        (changed(|it| it["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])), "Draco"),
        (changed(|it| it["extensionsRequired"] = json!(["KHR_texture_basisu"])), "basisu"),
        (with_indices(4, &[0, 1, 9]), "uses vertex 9"),
        (with_indices(1, &[0, 1]), "no triangles"),
        (json!("words"), "damaged"),
    ];
    for (gltf, cause) in cases {
        let message = open(&gltf).unwrap_err().message;
        assert!(message.contains("a.gltf") && message.contains(cause), "{message}");
    }
}

#[test]
fn subdividing_shares_vertices_and_keeps_the_surface() {
    let model = open(&square()).unwrap();
    let fine = model.clone().subdivided(3).unwrap();
    assert_eq!((fine.triangles(), fine.parts[0].vertices.len(), area(&fine)), (128, 81, Vec3::Z));
    assert!(fine.parts[0].vertices.iter().all(|it| [it.u, it.v, 0.0] == it.position));
    for levels in [11, u32::MAX] {
        assert!(
            model.clone().subdivided(levels).unwrap_err().to_string().contains("this model is 10")
        );
    }
}
