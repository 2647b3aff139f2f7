//! Makes documents, pictures and models, in the current folder.

use std::{fs, io::Write, path::Path};

use fax::{Color, VecWriter};
use glam::{UVec2, Vec3};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use leafwright::{
    content::{Document, Painter},
    source::Files,
};
use serde_json::json;

use crate::pdf;

/// US Letter at 300 dpi.
const SCAN: UVec2 = UVec2::new(2550, 3300);

pub fn write(name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    let folder = name.as_ref().parent().expect("it is in a folder");
    fs::create_dir_all(folder).and_then(|()| fs::write(&name, bytes)).expect("it is written");
}

/// Soft colours under grain, which takes about as many bytes as a camera's picture does.
pub fn photograph(size: UVec2, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let phase = random.u32(..);
    let ripple = |at: u32| (at % 360).abs_diff(180) as u8;
    let mut pixels = Vec::with_capacity(3 * size.element_product() as usize);
    for (y, x) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (y, x))) {
        let grain = random.u8(..6 + ripple(x / 5 + y / 7) / 6);
        let waves = [x / 9 + phase % 360, y / 6 + phase / 360, (x + y) / 14];
        pixels.extend(waves.map(|wave| ripple(wave) + grain));
    }
    jpeg(&pixels, size, 90)
}

fn jpeg(rgb: &[u8], size: UVec2, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, quality);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder.encode(rgb, size.x as u16, size.y as u16, ColorType::Rgb).expect("it is encoded");
    bytes
}

/// Pages full of 10-point text, in a font that the reader supplies.
pub fn text(pages: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut letter = |_| if random.u8(..6) == 0 { ' ' } else { random.lowercase() };
    let mut line = |_| format!("({})' ", (0..110).map(&mut letter).collect::<String>());
    let page =
        |_| format!("BT /F 10 Tf 12 TL 60 740 Td {}ET", (0..56).map(&mut line).collect::<String>());
    let font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >> >>";
    document((0..pages).map(page).map(|content| (content, b"null".into())), |_| font.into())
}

/// The brightness of each dot of a page of text.
pub fn scan(text: &Path) -> Vec<u8> {
    let text = Document::open(&[text.into()], None, &Files::default()).expect("it opens");
    let page = Painter::default().draw(&text.pages()[0], SCAN).expect("it is drawn");
    page.pixels.into_iter().step_by(4).collect()
}

pub fn color_scans(scan: &[u8], pages: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let on_paper = |dot: &u8| {
        let grey = 30 + dot / 4 * 3 + random.u8(..12);
        [grey + 14, grey + 8, grey]
    };
    let pixels: Vec<u8> = scan.iter().flat_map(on_paper).collect();
    jpeg_pages(&jpeg(&pixels, SCAN, 75), SCAN, pages)
}

pub fn bilevel_scans(scan: &[u8], pages: usize) -> Vec<u8> {
    let mut encoder = fax::encoder::Encoder::new(VecWriter::new());
    for row in scan.chunks(SCAN.x as usize) {
        let dots = row.iter().map(|dot| if *dot < 128 { Color::Black } else { Color::White });
        let Ok(()) = encoder.encode_line(dots, SCAN.x as u16);
    }
    let Ok(bits) = encoder.finish();
    let keys = format!(
        "/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /CCITTFaxDecode \
         /DecodeParms << /K -1 /Columns {} >>",
        SCAN.x
    );
    image_pages(&keys, &bits.finish(), SCAN, pages)
}

pub fn jpeg_pages(jpeg: &[u8], size: UVec2, pages: usize) -> Vec<u8> {
    image_pages("/ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode", jpeg, size, pages)
}

/// Each page has its own copy of the image.
fn image_pages(keys: &str, bytes: &[u8], size: UVec2, pages: usize) -> Vec<u8> {
    let image = pdf::image(size.into(), keys, bytes);
    let page = ("612 0 0 792 0 0 cm /I Do".to_owned(), image);
    document(vec![page; pages].into_iter(), |id| format!("/XObject << /I {id} 0 R >>"))
}

/// Each page is its instructions and one more object, whose number `resources` is given.
fn document(
    pages: impl ExactSizeIterator<Item = (String, Vec<u8>)>,
    resources: impl Fn(usize) -> String,
) -> Vec<u8> {
    let count = pages.len();
    let kids: String = (0..count).map(|page| format!("{} 0 R ", 3 + 3 * page)).collect();
    let mut objects: Vec<Vec<u8>> = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {count} /MediaBox [0 0 612 792] >>").into(),
    ];
    for (content, object) in pages {
        let (contents, resources) = (objects.len() + 2, resources(objects.len() + 3));
        let page = format!(
            "<< /Type /Page /Parent 2 0 R /Contents {contents} 0 R /Resources << {resources} >> >>"
        );
        objects.extend([page.into(), pdf::stream(&content).into(), object]);
    }
    pdf::file(&objects)
}

pub fn small_pictures(count: usize, side: u32) -> impl Iterator<Item = (String, Vec<u8>)> {
    (0..count as u64).map(move |it| (format!("{it}.jpg"), photograph(UVec2::splat(side), it)))
}

pub fn archive(name: &str, entries: impl Iterator<Item = (String, Vec<u8>)>) {
    let mut zip = zip::ZipWriter::new(fs::File::create(name).expect("it is created"));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).expect("it is started");
        zip.write_all(&bytes).expect("it is written");
    }
    zip.finish().expect("it is finished");
}

/// `model.gltf`: a rippled square, of about this many triangles in each part. Each part has a
/// material of its own, and they all share one picture.
pub fn model(triangles: usize, parts: usize) {
    let cells = (triangles / 2).isqrt() as u32;
    let corners = |cells: u32| (0..cells).flat_map(move |z| (0..cells).map(move |x| (x, z)));
    let point = |(x, z)| Vec3::new(x as f32, (x as f32).sin().abs(), z as f32) / cells as f32;
    let points: Vec<Vec3> = corners(cells + 1).map(point).collect();
    let cell =
        |(x, z)| [0, cells + 1, 1, 1, cells + 1, cells + 2].map(|it| it + x + z * (cells + 1));
    let indices: Vec<u32> = corners(cells).flat_map(cell).collect();
    let picture = photograph(UVec2::splat(1024), 1);
    let views = [bytemuck::cast_slice(&points), bytemuck::cast_slice(&indices), &picture[..]];
    let view = |index: usize| {
        let start: usize = views[..index].iter().map(|view| view.len()).sum();
        json!({ "buffer": 0, "byteOffset": start, "byteLength": views[index].len() })
    };
    let primitive =
        |part| json!({ "attributes": { "POSITION": 0 }, "indices": 1, "material": part });
    let mesh = |part: usize| json!({ "primitives": [primitive(part)] });
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    let node = |part: usize| json!({ "mesh": part, "translation": [part % 30, 0, part / 30] });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": Vec::from_iter(0..parts) }],
        "nodes": Vec::from_iter((0..parts).map(node)),
        "meshes": Vec::from_iter((0..parts).map(mesh)),
        "materials": vec![material; parts],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 2, "mimeType": "image/jpeg" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": points.len(),
              "min": [0, 0, 0], "max": [1, 1, 1] },
            { "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": indices.len() },
        ],
        "bufferViews": Vec::from_iter((0..views.len()).map(view)),
        "buffers": [{ "uri": "model.bin", "byteLength": views.concat().len() }],
    });
    write("model.bin", views.concat());
    write("model.gltf", gltf.to_string());
}
