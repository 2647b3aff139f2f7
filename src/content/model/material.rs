//! The part of a glTF material that paper-like shading uses.

use glam::{Affine2, Vec4};
use gltf::{material::AlphaMode, texture::WrappingMode};

use super::file::File;
use crate::{content::Picture, diagnostic::Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear. It multiplies the picture and the vertices' colours.
    pub color: Vec4,
    pub picture: Option<Picture>,
    pub roughness: f32,
    pub alpha: Alpha,
    /// Whether the picture tiles outside 0..1.
    pub repeats: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Cut out where alpha is below this.
    Mask(f32),
    Blend,
}

impl Material {
    pub(super) fn read(file: &File, material: &gltf::Material) -> Result<Self> {
        let surface = material.pbr_metallic_roughness();
        let texture = surface.base_color_texture().map(|used| used.texture());
        let wraps = |sampler: gltf::texture::Sampler| [sampler.wrap_s(), sampler.wrap_t()];
        Ok(Self {
            color: surface.base_color_factor().into(),
            picture: texture.as_ref().map(|it| file.picture(&it.source())).transpose()?,
            roughness: surface.roughness_factor(),
            alpha: match material.alpha_mode() {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(material.alpha_cutoff().unwrap_or(0.5)),
                AlphaMode::Blend => Alpha::Blend,
            },
            repeats: texture
                .is_some_and(|it| wraps(it.sampler()) != [WrappingMode::ClampToEdge; 2]),
        })
    }
}

/// Which set of uvs the material's picture uses, and their transform.
pub fn mapping(material: &gltf::Material) -> (u32, Affine2) {
    let Some(used) = material.pbr_metallic_roughness().base_color_texture() else {
        return (0, Affine2::IDENTITY);
    };
    used.texture_transform().map_or((used.tex_coord(), Affine2::IDENTITY), |it| {
        // The angle is anticlockwise on the picture, where v runs down.
        let (scale, angle, offset) = (it.scale().into(), -it.rotation(), it.offset().into());
        let set = it.tex_coord().unwrap_or(used.tex_coord());
        (set, Affine2::from_scale_angle_translation(scale, angle, offset))
    })
}
