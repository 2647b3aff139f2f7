//! The structs of `world.wgsl`, `forest.wgsl` and `scatter.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::{Cascades, stock::Stock};
use crate::{
    forest,
    frame::{self, Land},
};

pub const TREE_BYTES: u64 = 64;
/// The level of detail after all meshes.
pub const IMPOSTOR: u32 = forest::Species::MAX_LEVELS as u32;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Drape {
    scale: Vec2,
    offset: Vec2,
}

impl Drape {
    fn new(drape: Option<&frame::Drape>, land: &Land) -> Self {
        drape.map_or_else(Self::default, |drape| {
            let uv = drape.uv(land.anchor.xz().as_dvec2());
            let offset = if drape.tiles { uv - uv.floor() } else { uv };
            Self { scale: drape.size.recip().as_vec2(), offset: offset.as_vec2() }
        })
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct World {
    cull_from_world: Mat4,
    cascades: [[f32; 4]; Land::MAX_CASCADES],
    cascade_ends: [f32; Land::MAX_CASCADES],
    eye: Vec3,
    distance: f32,
    zenith: Vec3,
    haze: f32,
    horizon: Vec3,
    clouds: f32,
    ambient_tints: [[f32; 4]; 2],
    hills: Drape,
    ground: [Vec2; 2],
    relief: Vec2,
    hill_height: f32,
    altitude: f32,
    cascade_count: u32,
    bend_at: u32,
    distant_sun: f32,
    ground_detail: f32,
}

impl World {
    pub fn new(land: &Land, to_sun: Vec3, bend_at: u32) -> Self {
        let balls = Cascades::fit(land, to_sun).balls;
        let hill_height = land.hills.as_ref().map_or(0.0, |hills| hills.height);
        let relief =
            land.hills.as_ref().map_or(Vec2::ZERO, |hills| hills.drape.map.range * hills.height);
        let anchored = |corner: DVec2| (corner - land.anchor.xz().as_dvec2()).as_vec2();
        let air = land.air.unwrap_or_default();
        Self {
            cull_from_world: land.viewpoint.clip_from_world,
            cascades: std::array::from_fn(|index| {
                balls.get(index).copied().unwrap_or_default().into()
            }),
            cascade_ends: std::array::from_fn(|index| {
                *land.cascades.get(index).unwrap_or(&f32::MAX)
            }),
            eye: land.camera.eye,
            distance: land.distance,
            zenith: air.zenith,
            haze: air.haze,
            horizon: air.horizon,
            clouds: air.clouds,
            ambient_tints: ambient_tints(land).map(|tint| tint.extend(0.0).into()),
            hills: Drape::new(land.hills.as_ref().map(|hills| &hills.drape), land),
            ground: land.ground.map(|corner| anchored(corner).clamp(Vec2::MIN, Vec2::MAX)),
            relief: Vec2::new(relief.min_element(), relief.max_element()),
            hill_height,
            altitude: land.altitude,
            cascade_count: balls.len() as u32,
            bend_at,
            distant_sun: land.forests.iter().map(sun_between).product(),
            ground_detail: Land::GROUND_DETAIL as f32,
        }
    }
}

/// From below and from above. With no air, they are those of `light.wgsl`.
fn ambient_tints(land: &Land) -> [Vec3; 2] {
    land.air.map_or([Vec3::splat(0.64), Vec3::ONE], |air| {
        let sky = air.zenith + air.horizon + 1e-4;
        [Vec3::new(0.55, 0.55, 0.36), (sky / sky.y).min(Vec3::splat(2.0)).lerp(Vec3::ONE, 0.3)]
    })
}

/// Roughly the share of sunlight that reaches the ground, where there are trees all around.
fn sun_between(forest: &frame::Forest) -> f32 {
    let is_everywhere = forest.count.is_none() && forest.density.is_none() && forest.casts_shadow;
    let crowns = forest.species.iter().map(|species| species.radius.powi(2)).sum::<f32>()
        / forest.species.len() as f32;
    let cover = 1.5 * crowns * (1.0 - forest.glades) / forest.spacing.powi(2);
    (-cover * forest.occlusion * f32::from(is_everywhere)).exp()
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Species {
    size: Vec3,
    radius: f32,
    largest: [f32; forest::Species::MAX_LEVELS],
    outline: Vec2,
    middle: f32,
    first_bin: u32,
    sway: Vec3,
    lowest_leaf: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Forest {
    species: [Species; frame::Forest::MAX_SPECIES],
    tints: [[f32; 4]; 4],
    density: Drape,
    origin: Vec3,
    spacing: f32,
    scales: Vec2,
    distance: f32,
    pub thinning: f32,
    clearing: f32,
    glades: f32,
    padding: f32,
    impostor_pixels: f32,
    show_through: f32,
    roughness: f32,
    occlusion: f32,
    columns: u32,
    count: u32,
    seed: u32,
    pub words_at: u32,
    species_count: u32,
    pub cell_count: u32,
    bins_per_view: u32,
    flags: u32,
    view_texels: f32,
}

impl Forest {
    /// Its public members are left to fill.
    pub fn new(forest: &frame::Forest, land: &Land, has_ground_depth: bool) -> Self {
        let view_texels = Stock::view_texels(&forest.species, land) as f32;
        let impostor_pixels = forest.impostor_pixels.unwrap_or(1.1 * view_texels);
        let mut species = [Species::default(); frame::Forest::MAX_SPECIES];
        // In each view, the first bin is the impostors'.
        let mut bins_per_view = 1;
        for (record, own) in species.iter_mut().zip(&forest.species) {
            // A level that would only show just before the impostors do is not worth two switches.
            let largest = |level: usize| {
                let largest = own.levels.get(level).map(|level| level.largest);
                largest.filter(|it| land.lod && *it > 1.15 * impostor_pixels).unwrap_or(-1.0)
            };
            *record = Species {
                size: own.bounds.size(),
                radius: own.radius,
                largest: std::array::from_fn(largest),
                outline: own.outline,
                middle: own.bounds.center().y,
                first_bin: bins_per_view,
                sway: own.sway,
                lowest_leaf: own.lowest_leaf,
            };
            bins_per_view += own.levels.len() as u32;
        }
        let tiles = forest.density.as_ref().is_some_and(|drape| drape.tiles);
        let flags = [land.culling, forest.casts_shadow, tiles, has_ground_depth];
        Self {
            species,
            tints: forest.tints.map(|tint| tint.extend(1.0).into()),
            density: Drape::new(forest.density.as_ref(), land),
            origin: forest.origin - land.anchor,
            spacing: forest.spacing,
            scales: forest.scales,
            distance: forest.distance,
            clearing: forest.clearing,
            glades: forest.glades,
            padding: forest.padding,
            impostor_pixels: if land.lod { impostor_pixels } else { 0.0 },
            show_through: forest.show_through,
            roughness: forest.roughness,
            occlusion: forest.occlusion,
            columns: forest.slots().unwrap_or_default().x as u32,
            count: forest.count.unwrap_or_default(),
            seed: forest.seed,
            species_count: forest.species.len() as u32,
            bins_per_view,
            view_texels,
            flags: flags.into_iter().zip(0..).map(|(on, bit)| u32::from(on) << bit).sum(),
            ..Self::zeroed()
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Cell {
    pub corner: Vec2,
    pub slot: [i32; 2],
    pub level: u32,
    pub views: u32,
}

/// It starts with the arguments of an indexed draw, and is padded to the alignment of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Bin {
    pub index_count: u32,
    unused: [u32; 4],
    pub level: u32,
    start: u32,
    pub outline_vertices: u32,
    pub length: u32,
    padding: [[u32; 11]; 5],
}

impl Bin {
    /// Two for each side of the ring in `trees.wgsl`.
    const OUTLINE_VERTICES: u32 = 48;

    pub fn new(level: u32, indices: &wgpu::Buffer) -> Self {
        let index_count = indices.size() as u32 / 4;
        Self { index_count, level, outline_vertices: Self::OUTLINE_VERTICES, ..Self::zeroed() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::records::tests::size_in_wgsl;

    #[test]
    fn records_are_the_size_that_the_wgsl_says() {
        assert_eq!(size_in_wgsl("World"), size_of::<World>());
        assert_eq!(size_in_wgsl("Forest"), size_of::<Forest>());
        assert_eq!(size_in_wgsl("Cell"), size_of::<Cell>());
        assert_eq!(size_in_wgsl("Bin"), size_of::<Bin>());
        assert_eq!(size_in_wgsl("Tree"), TREE_BYTES as usize);
    }
}
