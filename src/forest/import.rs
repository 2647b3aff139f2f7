//! A user's glTF models, as the meshes and pictures of a species.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::mesh::{Mesh, TreeVertex, byte};
use crate::{
    content::{Alpha, Image, Model, Painter, Part, Picture},
    diagnostic::{Diagnostic, Result},
};

const MAX_PICTURES: usize = 32;
const MAX_SIDE: u32 = 1024;

/// What the vertex colours of a model are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VertexColors {
    Masks,
    Paint,
}

/// A picture, and the alpha below which it is cut out.
type Skin<'a> = (Option<&'a Picture>, Option<f32>);

/// One mesh for each model, and the pictures that they share, all of one size.
pub fn import(models: &[Model], colors: VertexColors) -> Result<(Vec<Mesh>, Vec<Image>)> {
    let mut skins = Vec::new();
    let meshes = models.iter().map(|model| mesh(model, colors, &mut skins)).collect();
    if skins.len() > MAX_PICTURES {
        return Err(Diagnostic::new(format!("a tree can have {MAX_PICTURES} pictures at most")));
    }
    let mut size = UVec2::ONE;
    for picture in skins.iter().filter_map(|skin| skin.0) {
        size = size.max(picture.size()?.as_uvec2()).min(UVec2::splat(MAX_SIDE));
    }
    Ok((meshes, skins.into_iter().map(|skin| draw(skin, size)).collect::<Result<_>>()?))
}

fn mesh<'a>(model: &'a Model, colors: VertexColors, skins: &mut Vec<Skin<'a>>) -> Mesh {
    let mut mesh = Mesh::default();
    for Part { vertices, triangles, material } in &model.parts {
        let cutoff = match material.alpha {
            Alpha::Opaque => None,
            Alpha::Mask(cutoff) => Some(cutoff),
            Alpha::Blend => Some(0.5),
        };
        let skin = (material.picture.as_ref(), cutoff);
        let picture = skins.iter().position(|known| *known == skin).unwrap_or(skins.len());
        skins.extend((picture == skins.len()).then_some(skin));

        let first = mesh.vertices.len() as u32;
        mesh.triangles.extend(triangles.iter().map(|corners| corners.map(|it| first + it)));
        mesh.vertices.extend(vertices.iter().map(|rest| {
            let mut vertex = TreeVertex {
                position: rest.position.into(),
                normal: rest.normal.into(),
                uv: Vec2::new(rest.u, rest.v),
                masks: rest.color.map(byte),
                picture: picture as u16,
                flags: u16::from(cutoff.is_some()) * TreeVertex::LEAF
                    + u16::from(material.repeats) * TreeVertex::REPEATS,
                ..TreeVertex::default()
            };
            let paint = if colors == VertexColors::Paint {
                Vec4::from(rest.color).truncate()
            } else {
                Vec3::ONE
            };
            vertex.paint(material.color.truncate() * paint);
            vertex
        }));
    }
    if colors == VertexColors::Paint || mesh.vertices.iter().all(|it| it.masks == [255; 4]) {
        mesh.mask_by_shape();
    }
    mesh
}

/// Its alpha is stretched so that the cut is at one half.
fn draw((picture, cutoff): Skin, size: UVec2) -> Result<Image> {
    let Some(picture) = picture else {
        return Ok(Image { size, pixels: vec![255; 4 * size.element_product() as usize] });
    };
    let mut image = Painter::default().draw(picture, size)?;
    for [.., alpha] in image.pixels.as_chunks_mut::<4>().0 {
        *alpha = cutoff.map_or(255, |cutoff| {
            let over = f32::from(*alpha) / 255.0 - cutoff;
            byte(0.5 + 0.5 * over / if over < 0.0 { cutoff } else { 1.0 - cutoff }.max(1e-3))
        });
    }
    Ok(image)
}
