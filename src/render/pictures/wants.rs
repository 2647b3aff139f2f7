//! Which pictures a frame wants, and at what size.

use std::collections::{HashMap, HashSet};

use glam::UVec2;

use crate::{
    content::Picture,
    frame::{Frame, Land, Print, Stage},
    shader::Shader,
};

/// Pictures on faces are square, whatever their shape, and of one of these sizes. So any mix of
/// them shares a few array textures.
const SIDES: [u32; 12] = [16, 32, 64, 128, 256, 512, 768, 1024, 1536, 2048, 3072, 4096];
/// Texels for each pixel on screen.
const MARGIN: f32 = 1.15;
/// Pictures are made smaller until those of one frame fit.
const BUDGET: usize = 768 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    pub size: UVec2,
    /// Read as it is stored, rather than as sRGB.
    pub is_data: bool,
    /// Premultiplied for a face, or straight for a shader's parameter.
    pub is_parameter: bool,
}

impl Format {
    pub fn color(size: UVec2) -> Self {
        Self { size, is_data: false, is_parameter: false }
    }

    /// With its mipmaps.
    pub fn bytes(&self) -> usize {
        self.size.element_product() as usize * 16 / 3
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Want {
    pub picture: Picture,
    pub format: Format,
}

impl Want {
    pub fn on_face(picture: &Picture, pixels: f32) -> Self {
        let own = picture.size().ok().filter(|_| !picture.is_vector());
        let needed = own.map_or(f32::MAX, |size| size.max_element()).min(pixels * MARGIN);
        let side =
            SIDES.into_iter().find(|side| *side as f32 >= needed).unwrap_or(SIDES[SIDES.len() - 1]);
        Self { picture: picture.clone(), format: Format::color(UVec2::splat(side)) }
    }

    /// The picture parameters of all that a stage draws.
    pub fn parameters_of(stage: &Stage) -> impl Iterator<Item = Self> {
        let pieces = stage.pieces.iter().map(|piece| (&piece.shader, &piece.pictures));
        let effects =
            stage.land.iter().flat_map(Land::effects).map(|it| (&it.shader, &it.pictures));
        pieces
            .chain(effects)
            .flat_map(|(shader, pictures)| Self::parameters(shader, pictures))
            .flatten()
    }

    /// Each of a shader's picture parameters, at its own size.
    pub fn parameters(
        shader: &Shader,
        pictures: &[Option<Picture>],
    ) -> impl Iterator<Item = Option<Self>> {
        pictures.iter().zip(shader.pictures()).map(|(picture, param)| {
            let picture = picture.clone()?;
            let size =
                picture.size().unwrap_or_default().as_uvec2().clamp(UVec2::ONE, UVec2::splat(8192));
            Some(Self {
                picture,
                format: Format { size, is_data: !param.is_color, is_parameter: true },
            })
        })
    }
}

#[derive(Default)]
pub struct Wants {
    pub now: Vec<Want>,
    pub soon: Vec<Want>,
}

impl Wants {
    pub fn of(frame: &Frame) -> Self {
        let mut faces = Vec::new();
        let mut parameters = Vec::new();
        let mut upcoming = Vec::new();
        let mut frames = vec![frame];
        while let Some(frame) = frames.pop() {
            frames.extend(&frame.insets);
            upcoming.extend(&frame.upcoming);
            parameters.extend(frame.stages.iter().flat_map(Want::parameters_of));
            for piece in frame.stages.iter().flat_map(|stage| &stage.pieces) {
                faces.extend(piece.faces.iter().filter_map(|face| match &face.print {
                    Print::Picture(picture) => Some((picture, face.pixels)),
                    _ => None,
                }));
            }
        }
        // One copy of each picture serves all who show it.
        let mut largest: HashMap<&Picture, f32> = HashMap::new();
        for (picture, pixels) in &faces {
            let largest = largest.entry(picture).or_default();
            *largest = largest.max(*pixels);
        }
        let mut limit = 4096.0;
        let sized = |limit: f32| {
            distinct(
                faces
                    .iter()
                    .map(|(picture, _)| Want::on_face(picture, largest[picture].min(limit))),
            )
        };
        let mut now = sized(limit);
        while limit > 8.0 && now.iter().map(|want| want.format.bytes()).sum::<usize>() > BUDGET {
            limit *= 0.7;
            now = sized(limit);
        }
        now.extend(distinct(parameters));
        let soon = distinct(
            upcoming.iter().map(|(picture, pixels)| Want::on_face(picture, pixels.min(limit))),
        );
        Self { now, soon }
    }
}

pub fn distinct(wants: impl IntoIterator<Item = Want>) -> Vec<Want> {
    let mut seen = HashSet::new();
    wants.into_iter().filter(|want| seen.insert(want.clone())).collect()
}
