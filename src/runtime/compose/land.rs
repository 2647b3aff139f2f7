//! The land of a scene that is out of doors, its ground and its forests.

use std::sync::Arc;

use glam::{Affine2, DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Composer, mesh::GROUND_LEVEL, records::Records, usable};
use crate::{
    forest::{Map, Tiling},
    frame::{Air, Camera, Drape, Effect, Forest, Hills, Instance, Land, Piece, Shape, Wrap},
    param::Values,
    runtime::{
        View,
        project::{Object, Woods},
    },
    scene::{self, Keys, TableKind},
};

const ANCHOR_STEP: f64 = 1024.0;
/// The side of the smallest squares of the ground, in metres.
const GROUND_SIDE: f64 = 8.0;
const MAX_GROUND_SQUARES: usize = 2000;
/// How much light a `haze` of 1 scatters in each metre.
const HAZE: f32 = 1.0 / 400.0;
/// Without a `distance`, a forest ends this many times its height away.
const HEIGHTS_IN_SIGHT: f32 = 400.0;
/// Lower plants than this cast no shadows unless asked, and end sooner still.
const UNDERGROWTH: f32 = 1.0;

/// `None` where the ground is level.
pub fn hills(heights: Option<&Arc<Map>>, values: &Values) -> Option<Hills> {
    let (map, ground) =
        (heights?.clone(), scene::Ground::read(values, values.catalog.find("ground")?, None));
    let width = f64::from(
        ground.hill_size.max(0.1)
            * if ground.height_map.is_some() { 1.0 } else { Map::HILLS as f32 },
    );
    let size = map.size.as_dvec2() / f64::from(map.size.x) * width;
    let drape = Drape { map, centre: DVec2::ZERO, size, tiles: true };
    (ground.hills != 0.0).then_some(Hills { drape, height: ground.hills })
}

impl Composer<'_> {
    /// With no forests yet.
    pub(super) fn bare_land(&self) -> Land {
        let (project, render) = (self.moment.project, &self.render);
        let (points, fov) = self.moment.vantage(self.view);
        let own_target = || self.moment.vantage(View { orbit: None, ..self.view }).0[1];
        let frozen =
            render.cull_from.map(|eye| [eye, render.cull_toward.unwrap_or_else(own_target)]);
        let viewpoint = frozen.unwrap_or(points);
        let anchor = (viewpoint[0].with_y(0.0) / ANCHOR_STEP).trunc() * ANCHOR_STEP;
        let camera = |points: [DVec3; 2]| {
            let [eye, target] = points.map(|point| (point - anchor).as_vec3());
            Camera::looking_at(eye, target, fov, self.view.size())
        };
        let hills = hills(project.heights.as_ref(), &self.values);
        let ground_level = hills.as_ref().map_or(0.0, |hills| hills.at(viewpoint[0].xz()));

        let sky = scene::Sky::read(&self.values, TableKind::Sky.section(), None);
        let air = Air {
            zenith: sky.color.0,
            horizon: sky.horizon.map_or(pale(sky.color.0), |it| it.0),
            haze: sky.haze * HAZE,
            clouds: sky.clouds.clamp(0.0, 1.0),
        };
        let mut cascades: Vec<f32> =
            render.cascades.iter().copied().filter(|end| *end > 0.0).collect();
        cascades.sort_by(f32::total_cmp);
        cascades.truncate(Land::MAX_CASCADES);
        Land {
            anchor: anchor.as_vec3(),
            camera: camera(points),
            viewpoint: camera(viewpoint),
            altitude: (viewpoint[0].y as f32 - ground_level).abs(),
            distance: render.distance.clamp(1.0, 1e6),
            culling: render.culling,
            lod: render.lod,
            cascades,
            bend: project.world().map(|world| self.effect(world)),
            hills,
            ground: Tiling::EVERYWHERE,
            air: Some(air).filter(|air| air.haze > 0.0),
            shows_sky: sky.haze > 0.0 && !render.transparent,
            forests: Vec::new(),
        }
    }

    fn effect(&self, object: &Object) -> Effect {
        let mut words = Vec::new();
        Records::new(self.moment, &self.values, object).push(0, [], &mut words);
        Effect {
            shader: object.shader.clone(),
            pictures: self.parameter_pictures(object, None),
            words,
        }
    }

    /// Lays out the ground as squares around the viewpoint. `piece` has all else.
    pub(super) fn add_squares(
        &mut self,
        object: &Object,
        ground: &scene::Ground,
        mut piece: Piece,
    ) {
        let Some(land) = &mut self.land else { return };
        let size = usable(ground.size);
        if !ground.endless {
            land.ground = [-0.5, 0.5].map(|side| size.as_dvec2() * side);
        }
        let tiling = Tiling {
            side: GROUND_SIDE,
            detail: Land::GROUND_DETAIL,
            eye: land.place(),
            altitude: land.altitude.into(),
            reach: land.distance.into(),
            within: land.ground,
        };
        let instance = |square| {
            let corner = tiling.corner(square).as_vec2();
            let origin = Vec3::new(corner.x, GROUND_LEVEL, corner.y);
            Instance { origin, index: 0, side: tiling.side_at(square.level) as f32 }
        };
        let squares = tiling.squares(MAX_GROUND_SQUARES).into_iter().map(instance).collect();
        let cells = ground.detail.unwrap_or(if land.hills.is_some() { 16 } else { 8 });
        piece.cells = UVec2::splat(cells.next_power_of_two());
        piece.shape = Shape::Land { size };
        piece.finish.casts_shadow = ground.finish.cast_shadows && land.hills.is_some();
        // The uv counts from the anchor, and the picture from the origin.
        let shift = land.anchor.xz().as_dvec2() / size.as_dvec2() * ground.finish.tiling.as_dvec2();
        let face = &mut piece.faces[0];
        face.picture_from_uv =
            Affine2::from_translation(shift.fract().as_vec2()) * face.picture_from_uv;
        face.pixels = f32::MAX;
        if ground.endless {
            piece.finish.wrap = Wrap::Repeat;
        }
        self.add_instances(object, piece, squares);
    }

    pub(super) fn add_forest(&mut self, object: &Object, woods: &Woods) {
        let (forest, effect) =
            (scene::Forest::read(&self.values, object.section, None), self.effect(object));
        let Some(land) = &mut self.land else { return };
        let (spacing, height) = woods.spacing_and_height(&forest);
        let in_sight = HEIGHTS_IN_SIGHT * height * (height / UNDERGROWTH).clamp(0.3, 1.0);
        let density = woods.density.clone().map(|map| Drape {
            size: usable(forest.density_size.unwrap_or(map.size.as_vec2())).as_dvec2(),
            centre: forest.position.xz().as_dvec2(),
            tiles: forest.density_tiles,
            map,
        });
        let scales = forest.scale.max(Vec2::splat(1e-3));
        land.forests.push(Forest {
            effect,
            species: woods.species.clone(),
            seed: object.seed().wrapping_add(forest.seed.wrapping_mul(0x9e37_79b9)),
            origin: forest.position,
            spacing,
            count: woods.count,
            distance: forest.distance.unwrap_or(in_sight).clamp(1e-3, land.distance),
            scales: Vec2::new(scales.min_element(), scales.max_element()),
            tints: std::array::from_fn(|stop| gradient(&forest.tint, stop as f32 / 3.0)),
            density,
            clearing: forest.clearing,
            glades: forest.glades.clamp(0.0, 1.0),
            impostor_pixels: forest.impostor_size,
            padding: forest.bounds_padding.max(0.0),
            show_through: forest.show_through.max(0.0),
            roughness: 1.0 - forest.gloss,
            occlusion: forest.occlusion.clamp(0.0, 1.0),
            casts_shadow: forest.cast_shadows.unwrap_or(height > UNDERGROWTH),
        });
    }
}

impl Woods {
    /// How far apart the trees are, and how tall the tallest is.
    pub fn spacing_and_height(&self, forest: &scene::Forest) -> (f32, f32) {
        let scale = forest.scale.max(Vec2::splat(1e-3));
        let radius =
            self.species.iter().map(|it| it.radius).sum::<f32>() / self.species.len() as f32;
        let tallest =
            self.species.iter().map(|it| it.bounds.size().y.max(it.radius)).fold(0.0, f32::max);
        let height = tallest * scale.max_element();
        let crowding = if height > UNDERGROWTH { 0.8 } else { 0.5 };
        (forest.spacing.unwrap_or(crowding * radius * scale.element_sum()).max(0.01), height)
    }
}

fn gradient(colors: &[scene::Color], share: f32) -> Vec3 {
    let at = share * colors.len().saturating_sub(1) as f32;
    let color =
        |index: f32| colors.get(index as usize).map_or(Vec3::ONE, |color| color.0.max(Vec3::ZERO));
    color(at.floor()).lerp(color(at.ceil()), at.fract())
}

/// Blue pales toward cyan, as a real sky does.
fn pale(color: Vec3) -> Vec3 {
    let brightest = color.max_element().max(1e-6);
    1.1 * brightest * (color / brightest).max(Vec3::ZERO).powf(0.25)
}
