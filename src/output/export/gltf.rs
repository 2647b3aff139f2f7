//! A binary glTF as it is put together: its lists of objects, its buffer and its materials.

use std::collections::{BTreeMap, HashMap};

use bytemuck::Pod;
use glam::{UVec2, Vec3, Vec4};
use serde_json::{Value as Json, json};

use super::bake::check_size;
use crate::{
    content::{Painter, Picture},
    diagnostic::Result,
    frame::{Finish, Print, Wrap},
    geometry::Bounds,
    output::Pixels,
};

/// The longer side of a PDF's page or an SVG, and the most for other pictures.
const DRAWN_PIXELS: f32 = 1536.0;
const MAX_PIXELS: f32 = 4096.0;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const TRILINEAR: u32 = 9987;
const CLAMP: u32 = 33071;
const REPEAT: u32 = 10497;

#[derive(Default)]
pub struct Gltf {
    /// Each item is kept as text, which takes a twentieth of the memory.
    lists: BTreeMap<&'static str, Vec<String>>,
    buffer: Vec<u8>,
    /// By picture and whether it lies on paper: its image, and whether that has alpha.
    images: HashMap<(Picture, bool), (usize, bool)>,
    shared: HashMap<String, usize>,
    painter: Painter,
}

impl Gltf {
    /// Returns its index in the list.
    pub fn add(&mut self, list: &'static str, item: Json) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item.to_string());
        list.len() - 1
    }

    /// Like [`Self::add`], but equal items are one.
    fn share(&mut self, list: &'static str, item: Json) -> usize {
        let key = format!("{list}{item}");
        let index = self.shared.get(&key).copied().unwrap_or_else(|| self.add(list, item));
        *self.shared.entry(key).or_insert(index)
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// The accessor of some floats, or vectors of them.
    fn floats<T: Pod>(&mut self, items: &[T], target: Option<u32>) -> Json {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][size_of::<T>() / 4 - 1];
        let view = self.view(bytemuck::cast_slice(items), target);
        json!({"bufferView": view, "componentType": FLOAT, "count": items.len(), "type": kind})
    }

    pub fn attribute<T: Pod>(&mut self, items: &[T]) -> usize {
        let accessor = self.floats(items, Some(VERTEX_BUFFER));
        self.add("accessors", accessor)
    }

    pub fn positions(&mut self, points: &[Vec3]) -> usize {
        let (mut accessor, bounds) =
            (self.floats(points, Some(VERTEX_BUFFER)), Bounds::around(points.iter().copied()));
        (accessor["min"], accessor["max"]) =
            (json!(bounds.min.to_array()), json!(bounds.max.to_array()));
        self.add("accessors", accessor)
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        let (view, count) =
            (self.view(bytemuck::cast_slice(triangles), Some(INDEX_BUFFER)), 3 * triangles.len());
        let accessor = json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR"});
        self.add("accessors", accessor)
    }

    /// An animation's sampler.
    pub fn keyframes<T: Pod>(&mut self, times: &[f32], values: &[T], interpolation: &str) -> Json {
        let (mut input, output) = (self.floats(times, None), self.floats(values, None));
        (input["min"], input["max"]) = (json!([times.first()]), json!([times.last()]));
        let [input, output] = [input, output].map(|accessor| self.add("accessors", accessor));
        json!({"input": input, "output": output, "interpolation": interpolation})
    }

    pub fn material(
        &mut self,
        print: &Print,
        finish: &Finish,
        is_double_sided: bool,
    ) -> Result<usize> {
        let mut paint = json!({
            "baseColorFactor": finish.color.clamp(Vec4::ZERO, Vec4::ONE).to_array(),
            "metallicFactor": 0,
            "roughnessFactor": finish.roughness.clamp(0.0, 1.0),
        });
        let mut is_translucent = finish.color.w < 1.0;
        if let Print::Picture(picture) = print {
            let (image, has_alpha) = self.image(picture, finish.backed)?;
            let wrap = if finish.wrap == Wrap::Repeat { REPEAT } else { CLAMP };
            let sampler =
                json!({"magFilter": LINEAR, "minFilter": TRILINEAR, "wrapS": wrap, "wrapT": wrap});
            let texture = json!({"source": image, "sampler": self.share("samplers", sampler)});
            paint["baseColorTexture"] = json!({"index": self.share("textures", texture)});
            is_translucent |= has_alpha;
        }
        let mut material = json!({"pbrMetallicRoughness": paint, "doubleSided": is_double_sided});
        if finish.cutoff > 0.0 {
            (material["alphaMode"], material["alphaCutoff"]) =
                ("MASK".into(), finish.cutoff.into());
        } else if is_translucent {
            material["alphaMode"] = "BLEND".into();
        }
        Ok(self.share("materials", material))
    }

    fn image(&mut self, picture: &Picture, is_on_paper: bool) -> Result<(usize, bool)> {
        let key = (picture.clone(), is_on_paper);
        if let Some(known) = self.images.get(&key) {
            return Ok(*known);
        }
        let own = picture.size()?;
        let longer =
            if picture.is_vector() { DRAWN_PIXELS } else { own.max_element().min(MAX_PIXELS) };
        let size = (own * longer / own.max_element()).round().as_uvec2().max(UVec2::ONE);
        let mut image = self.painter.draw(picture, size)?;
        if is_on_paper {
            image.pixels.as_chunks_mut().0.iter_mut().for_each(lay_on_white);
        }
        let has_alpha = image.pixels.chunks(4).any(|pixel| pixel[3] < u8::MAX);
        let png = Pixels::from(image).png()?;
        let image = json!({"bufferView": self.view(&png, None), "mimeType": "image/png"});
        check_size(self.buffer.len())?;
        let index = self.add("images", image);
        Ok(*self.images.entry(key).or_insert((index, has_alpha)))
    }

    /// The file, with every node in its one scene.
    pub fn into_bytes(mut self) -> Vec<u8> {
        let nodes: Vec<_> = (0..self.lists.get("nodes").map_or(0, Vec::len)).collect();
        self.add("scenes", json!({"nodes": nodes}));
        self.add("buffers", json!({"byteLength": self.buffer.len()}));
        let mut text = br#"{"asset":{"generator":"Leafwright","version":"2.0"},"scene":0"#.to_vec();
        for (name, items) in self.lists {
            text.extend(format!(r#","{name}":[{}]"#, items.join(",")).as_bytes());
        }
        text.push(b'}');
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len())];
        let [json, binary] = [[word(text.len()), *b"JSON"], [word(self.buffer.len()), *b"BIN\0"]];
        [header.as_flattened(), json.as_flattened(), &text, binary.as_flattened(), &self.buffer]
            .concat()
    }
}

fn lay_on_white(pixel: &mut [u8; 4]) {
    let alpha = u32::from(std::mem::replace(&mut pixel[3], u8::MAX));
    for channel in &mut pixel[..3] {
        *channel = u8::MAX - (u32::from(u8::MAX - *channel) * alpha / 255) as u8;
    }
}
