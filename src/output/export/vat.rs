//! Tracks as a vertex animation texture, with a still mesh and the shaders that play it.
//!
//! Each vertex has three texels in each frame: the high bytes of its position, the low bytes, and
//! its normal. Engines read an 8-bit PNG exactly, which few do with a 16-bit one.

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2, Vec3};
use serde_json::json;

use super::{gltf::Gltf, morph::Side, track::Track};
use crate::{
    diagnostic::{Diagnostic, Result},
    geometry::Bounds,
    output::{Bits, Pixels, take::Take},
};

const WIDTH: usize = 4096;
const MAX_HEIGHT: usize = 8192;
const TEXELS_EACH: usize = 3;
/// In place of the normal of a vertex that is hidden.
const HIDDEN: [u8; 3] = [128; 3];

const PLAYERS: [(&str, &str); 2] =
    [("vat.glsl", include_str!("vat.glsl")), ("vat.hlsl", include_str!("vat.hlsl"))];

/// The mesh goes to `path`, and the rest beside it.
pub fn files(
    path: &Path,
    tracks: &[Track],
    take: &Take,
    fps: f64,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let sides: Vec<Side> = tracks.iter().flat_map(Side::all).collect();
    let vertices: usize = sides.iter().map(|side| side.track.uvs.len()).sum();
    let frames = take.frames_at(fps) as usize + 1;
    let height = (frames * vertices * TEXELS_EACH).div_ceil(WIDTH);
    if height > MAX_HEIGHT {
        let error = format!(
            "{frames} frames of {vertices} vertices do not fit a texture of {WIDTH} x {MAX_HEIGHT}"
        );
        return Err(Diagnostic::new(error)
            .help("try one --object, a shorter --duration, a lower --fps or a coarser `grid`"));
    }
    let poses = sides.iter().flat_map(|side| (0..side.track.poses.len()).map(|it| side.pose(it)));
    let bounds = Bounds::around(poses.flat_map(|pose| pose.positions)).padded(1e-3);

    let mut bytes = Vec::with_capacity(4 * WIDTH * height);
    for time in (0..frames).map(|frame| frame as f64 / fps) {
        let texels = sides.iter().flat_map(|side| texels(side, time, bounds)).flatten();
        bytes.extend(texels.flat_map(|[r, g, b]| [r, g, b, u8::MAX]));
    }
    bytes.resize(4 * WIDTH * height, u8::MAX);
    let pixels = Pixels { size: UVec2::new(WIDTH as u32, height as u32), bits: Bits::Eight, bytes };

    let numbers = |vector: Vec3| format!("{:?}, {:?}, {:?}", vector.x, vector.y, vector.z);
    let facts = [
        ("$NAME", super::identifier(path)),
        ("$VERTICES", vertices.to_string()),
        ("$FRAMES", frames.to_string()),
        ("$FPS", format!("{fps:?}")),
        ("$WIDTH", WIDTH.to_string()),
        ("$HEIGHT", height.to_string()),
        ("$LEAST", numbers(bounds.min)),
        ("$SIZE", numbers(bounds.size())),
    ];
    let players = PLAYERS.map(|(extension, text)| {
        let text =
            facts.iter().fold(text.to_owned(), |text, (name, fact)| text.replace(name, fact));
        (path.with_extension(extension), text.into_bytes())
    });
    let data = [(path.into(), mesh(&sides)?), (path.with_extension("vat.png"), pixels.png()?)];
    Ok(data.into_iter().chain(players).collect())
}

fn texels(side: &Side, time: f64, bounds: Bounds) -> Vec<[[u8; 3]; TEXELS_EACH]> {
    let (poses, fraction) = side.track.blend(time);
    let ([from, to], is_shown) = (poses.map(|index| side.pose(index)), side.track.is_shown(time));
    let of_vertex = |index: usize| {
        let position = from.positions[index].lerp(to.positions[index], fraction);
        let normal = from.normals[index].lerp(to.normals[index], fraction).normalize_or(Vec3::Y);
        let levels = ((position - bounds.min) / bounds.size() * 65535.0).round().to_array();
        let [high, low] = [0, 1].map(|byte| levels.map(|level| (level as u16).to_be_bytes()[byte]));
        let normal = normal.to_array().map(|part| (127.5 * (part + 1.0)).round() as u8);
        [high, low, if is_shown { normal } else { HIDDEN }]
    };
    (0..from.positions.len()).map(of_vertex).collect()
}

/// Each vertex has its number in the u of its second set of uv, where importers leave it alone.
fn mesh(sides: &[Side]) -> Result<Vec<u8>> {
    let (mut gltf, mut primitives, mut count) = (Gltf::default(), Vec::new(), 0);
    for side in sides {
        let numbers = count..count + side.track.uvs.len();
        count = numbers.end;
        let numbers: Vec<_> = numbers.map(|number| Vec2::X * number as f32).collect();
        let primitive = primitives.push_mut(side.primitive(&mut gltf, Vec3::ZERO)?);
        primitive["attributes"]["TEXCOORD_1"] = gltf.attribute(&numbers).into();
    }
    let mesh = gltf.add("meshes", json!({"primitives": primitives}));
    gltf.add("nodes", json!({"mesh": mesh}));
    Ok(gltf.into_bytes())
}
