//! Tracks as glTF meshes, whose poses are morph targets.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{
    gltf::Gltf,
    track::{Pose, Track},
};
use crate::{
    diagnostic::Result,
    frame::{Face, Print},
};

/// The back lies this share of the width behind the front, for renderers that cull nothing.
const THICKNESS: f32 = 1e-4;

/// A glTF triangle has one picture, so a track with two is written twice.
pub struct Side<'a> {
    pub track: &'a Track,
    is_back: bool,
}

impl<'a> Side<'a> {
    pub fn all(track: &'a Track) -> impl Iterator<Item = Self> {
        let count = if has_one_look(track) { 1 } else { 2 };
        [false, true].into_iter().take(count).map(move |is_back| Self { track, is_back })
    }

    pub fn pose(&self, index: usize) -> Pose {
        let mut pose = self.track.poses[index].clone();
        if self.is_back {
            for (position, normal) in pose.positions.iter_mut().zip(&mut pose.normals) {
                *normal = -*normal;
                *position += *normal * THICKNESS * self.track.width;
            }
        }
        pose
    }

    /// In the first pose, with positions counted from `origin`.
    pub fn primitive(&self, gltf: &mut Gltf, origin: Vec3) -> Result<Json> {
        let (track, pose) = (self.track, self.pose(0));
        let face = &track.faces[usize::from(self.is_back)];
        let positions: Vec<_> = pose.positions.iter().map(|position| position - origin).collect();
        let uvs: Vec<_> =
            track.uvs.iter().map(|uv| face.picture_from_uv.transform_point2(*uv)).collect();
        let mut attributes = json!({
            "POSITION": gltf.positions(&positions),
            "NORMAL": gltf.attribute(&pose.normals),
            "TEXCOORD_0": gltf.attribute(&uvs),
        });
        if !track.colors.is_empty() {
            attributes["COLOR_0"] = gltf.attribute(&track.colors).into();
        }
        let wound = |&[a, b, c]: &[u32; 3]| if self.is_back { [a, c, b] } else { [a, b, c] };
        Ok(json!({
            "attributes": attributes,
            "indices": gltf.indices(&track.triangles.iter().map(wound).collect::<Vec<_>>()),
            "material": gltf.material(&face.print, &track.finish, has_one_look(track))?,
        }))
    }

    fn targets(&self, gltf: &mut Gltf) -> Vec<Json> {
        let base = self.pose(0);
        let change = |to: &[Vec3], from: &[Vec3]| -> Vec<Vec3> {
            to.iter().zip(from).map(|(to, from)| to - from).collect()
        };
        let target = |Pose { positions, normals }| {
            json!({
                "POSITION": gltf.positions(&change(&positions, &base.positions)),
                "NORMAL": gltf.attribute(&change(&normals, &base.normals)),
            })
        };
        (1..self.track.poses.len()).map(|index| self.pose(index)).map(target).collect()
    }
}

fn has_one_look(track: &Track) -> bool {
    let look = |face: &Face| match &face.print {
        Print::Picture(picture) => Some((picture.clone(), face.picture_from_uv)),
        _ => None,
    };
    look(&track.faces[0]) == look(&track.faces[1])
}

/// A node for each track, and one animation for them all.
pub fn glb(tracks: &[Track]) -> Result<Vec<u8>> {
    let mut gltf = Gltf::default();
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for track in tracks {
        let mut primitives = Vec::new();
        for side in Side::all(track) {
            let primitive = primitives.push_mut(side.primitive(&mut gltf, track.origin)?);
            if track.poses.len() > 1 {
                primitive["targets"] = side.targets(&mut gltf).into();
            }
        }
        let mesh = gltf.add("meshes", json!({"name": track.name, "primitives": primitives}));
        let mut node =
            json!({"name": track.name, "mesh": mesh, "translation": track.origin.to_array()});
        if !track.is_shown(0.0) {
            node["scale"] = json!([0, 0, 0]);
        }
        let node = gltf.add("nodes", node);
        let motions =
            [("weights", weights(&mut gltf, track)), ("scale", visibility(&mut gltf, track))];
        for (path, sampler) in motions.into_iter().filter_map(|(path, it)| Some((path, it?))) {
            channels
                .push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
            samplers.push(sampler);
        }
    }
    if !channels.is_empty() {
        gltf.add("animations", json!({"name": "Take", "samplers": samplers, "channels": channels}));
    }
    Ok(gltf.into_bytes())
}

/// At each key, one target has all the weight.
fn weights(gltf: &mut Gltf, track: &Track) -> Option<Json> {
    let times: Vec<f32> = track.keys.iter().map(|(time, _)| *time as f32).collect();
    let of_key =
        |&(_, pose): &(f64, usize)| (1..track.poses.len()).map(move |it| f32::from(it == pose));
    let weights: Vec<f32> = track.keys.iter().flat_map(of_key).collect();
    (!weights.is_empty()).then(|| gltf.keyframes(&times, &weights, "LINEAR"))
}

/// Plain glTF cannot hide a node, but it can shrink it to a point.
fn visibility(gltf: &mut Gltf, track: &Track) -> Option<Json> {
    let changes = track.switches.iter().copied().filter(|time| *time > 0.0);
    let key = |time: f64| (time as f32, Vec3::splat(track.is_shown(time).into()));
    let (times, scales): (Vec<_>, Vec<_>) = [0.0].into_iter().chain(changes).map(key).unzip();
    (times.len() > 1).then(|| gltf.keyframes(&times, &scales, "STEP"))
}
