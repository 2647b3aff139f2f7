//! The structs that the GPU reads and writes, laid out as in the WGSL.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::{
    land::{Cascades, GROUND_DEPTH_ZOOM},
    shadow::SunView,
};
use crate::{
    book::{Form, Rest, Side},
    frame::{self, Shape, Stage, Wrap},
};

/// After a month, an `f32` of seconds would move in steps of a quarter. This is a whole number of
/// seconds and, within a thousandth, of turns, so `sin` and `fract` go on smoothly across it.
const CLOCK_PERIOD: f64 = 7100.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    eye: Vec3,
    time: f32,
    forward: [f32; 4],
    anchor: [f32; 4],
}

impl Frame {
    pub fn new(stage: &Stage) -> Self {
        let camera = stage.viewpoint();
        let [forward, anchor] = [camera.forward, stage.anchor()].map(|it| it.extend(0.0).into());
        Self { eye: camera.eye, time: (stage.time % CLOCK_PERIOD) as f32, forward, anchor }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct View {
    clip_from_world: Mat4,
    sun_from_world: Mat4,
    to_sun: Vec3,
    softness: f32,
    sun: Vec3,
    ambient: f32,
    shadow_extent: Vec3,
    scale: f32,
    inspection: u32,
    number: u32,
    focal_length: f32,
    lowest: f32,
    shadow_focus: Vec3,
    /// To the alignment of a dynamic offset.
    padding: [u32; 13],
}

impl View {
    /// The camera's. Out of doors, each cascade's follows, and then that of the ground's depth.
    pub fn all(Stage { camera, light, inspection, land, .. }: &Stage) -> Vec<Self> {
        let SunView { sun_from_world, extent, focus, lowest } = SunView::fit(light, camera);
        let indoors = Self {
            clip_from_world: camera.clip_from_world,
            sun_from_world,
            to_sun: light.to_sun,
            softness: light.softness,
            sun: light.sun,
            ambient: light.ambient,
            shadow_extent: extent,
            shadow_focus: focus,
            lowest,
            scale: light.scale,
            inspection: *inspection as u32,
            focal_length: camera.focal_length,
            ..Self::zeroed()
        };
        let Some(land) = land else { return vec![indoors] };
        let cascades = Cascades::fit(land, light.to_sun);
        let outdoors = Self {
            sun_from_world: Mat4::from_mat3(cascades.sun_from_world),
            scale: Cascades::side(land) as f32,
            ..indoors
        };
        let zoom = Mat4::from_scale(Vec3::splat(GROUND_DEPTH_ZOOM).with_z(1.0));
        let all = [land.camera.clip_from_world].into_iter().chain(cascades.clip_from_world());
        let all = all.chain([zoom * land.viewpoint.clip_from_world]).zip(0..);
        all.map(|(clip_from_world, number)| Self { clip_from_world, number, ..outdoors }).collect()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Piece {
    axes: [[f32; 4]; 3],
    size: Vec3,
    form: u32,
    near: [f32; 4],
    far: [f32; 4],
    color: [f32; 4],
    finish: [f32; 4],
    grain_from_uv: [Vec2; 2],
    pictures_from_uv: [[f32; 6]; 2],
    layers: [u32; 2],
    corners: Vec2,
    offsets: Vec2,
    point: Vec2,
    hinge: f32,
    progress: f32,
    floor: f32,
    gutter: f32,
    side: u32,
    flags: u32,
    word_count: u32,
    seed: u32,
}

impl Piece {
    const POINT: u32 = 5;
    const LAND: u32 = 6;

    pub fn new(piece: &frame::Piece, layers: [u32; 2]) -> Self {
        let finish = &piece.finish;
        let flags =
            [finish.backed, finish.wrap == Wrap::Margin, finish.casts_shadow, piece.is_mirrored()];
        let mut record = Self {
            axes: piece.axes.to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]),
            size: piece.shape.size(),
            color: finish.color.into(),
            finish: [finish.roughness, finish.show_through, finish.grain, finish.cutoff],
            grain_from_uv: finish.grain_from_uv,
            pictures_from_uv: piece
                .faces
                .each_ref()
                .map(|face| face.picture_from_uv.to_cols_array()),
            layers,
            point: piece.point,
            flags: flags.into_iter().zip(0..).map(|(on, bit)| u32::from(on) << bit).sum(),
            word_count: piece.shader.word_count() as u32,
            seed: piece.owner.seed,
            ..Self::default()
        };
        match &piece.shape {
            Shape::Sheet { corner, .. } => record.corners = Vec2::splat(*corner),
            Shape::Mesh { .. } => record.form = 1,
            Shape::Land { .. } => record.side = Self::LAND,
            Shape::Leaf(leaf) => {
                let rest = |rest: Rest| [rest.root.x, rest.root.y, rest.rise, rest.arch];
                record = Self {
                    form: match leaf.form {
                        Form::Flexible => 2,
                        Form::Stiff => 3,
                        Form::Block => 4,
                    },
                    side: match leaf.side {
                        Side::Face => 0,
                        Side::Head => 1,
                        Side::Tail => 2,
                        Side::Fore => 3,
                        Side::Inner => 4,
                    },
                    near: rest(leaf.near),
                    far: rest(leaf.far),
                    corners: Vec2::new(0.0, leaf.corner),
                    offsets: leaf.offsets,
                    hinge: leaf.hinge,
                    progress: leaf.progress,
                    floor: leaf.floor,
                    gutter: leaf.gutter,
                    ..record
                };
            }
        }
        record.corners = record.corners.min(Vec2::splat(record.size.x.min(record.size.z) / 2.0));
        if piece.cells == glam::UVec2::ZERO && record.form != 1 {
            record.side = Self::POINT;
        }
        record
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    pub origin: Vec3,
    pub side: f32,
    pub piece: u32,
    pub index: u32,
    pub words_at: u32,
    pub first_point: u32,
}

/// Padded to the alignment of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Job {
    pub cells: [u32; 2],
    pub first_instance: u32,
    pub points_each: u32,
    pub first: u32,
    pub count: u32,
    pub samples_each: u32,
    pub deform_mark: u32,
    pub padding: [[u32; 8]; 7],
}

/// A deformed vertex, in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Point {
    pub position: Vec3,
    color: u32,
    normal_and_shade: [i16; 4],
    pub uv: Vec2,
}

impl Point {
    /// On the side from which its triangles run anticlockwise.
    pub fn normal(&self) -> Vec3 {
        let [x, y, z, _] = self.normal_and_shade.map(f32::from);
        Vec3::new(x, y, z).normalize_or(Vec3::Y)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::render::{
        pass::Pass,
        recipe::{Recipe, Setting},
    };

    pub fn size_in_wgsl(name: &str) -> usize {
        let source = Recipe::new(Pass::List, None, Setting::default()).source().concat();
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let (_, found) = module.types.iter().find(|it| it.1.name.as_deref() == Some(name)).unwrap();
        found.inner.size(module.to_ctx()) as usize
    }

    #[test]
    fn records_are_the_size_that_the_wgsl_says() {
        assert_eq!(size_in_wgsl("Frame"), size_of::<Frame>());
        assert_eq!(size_in_wgsl("View"), size_of::<View>());
        assert_eq!(size_in_wgsl("Piece"), size_of::<Piece>());
        assert_eq!(size_in_wgsl("Instance"), size_of::<Instance>());
        assert_eq!(size_in_wgsl("Point"), size_of::<Point>());
    }
}
