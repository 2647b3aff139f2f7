//! What a scene has out of doors: a bend, hills, air and forests.

use std::{f32::consts::PI, sync::Arc};

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::Camera;
use crate::{
    content::Picture,
    diagnostic::{Diagnostic, Result},
    forest::{Map, Species},
    shader::Shader,
};

#[derive(Clone)]
pub struct Land {
    /// The GPU works relative to this, and so do the two cameras here.
    pub anchor: Vec3,
    /// The stage's camera.
    pub camera: Camera,
    /// What the bend, culling, detail and shadows go by. It is the camera, unless it has been frozen.
    pub viewpoint: Camera,
    /// Of the viewpoint, above the ground.
    pub altitude: f32,
    pub distance: f32,
    pub culling: bool,
    pub lod: bool,
    /// How far ahead each shadow cascade ends.
    pub cascades: Vec<f32>,
    pub bend: Option<Effect>,
    pub hills: Option<Hills>,
    /// The corners of the ground.
    pub ground: [DVec2; 2],
    pub air: Option<Air>,
    /// Whether the air is drawn in place of the background.
    pub shows_sky: bool,
    pub forests: Vec<Forest>,
}

/// A shader, with one set of values.
#[derive(Clone)]
pub struct Effect {
    pub shader: Arc<Shader>,
    pub pictures: Vec<Option<Picture>>,
    pub words: Vec<u32>,
}

/// A map that lies over the land.
#[derive(Clone)]
pub struct Drape {
    pub map: Arc<Map>,
    pub centre: DVec2,
    pub size: DVec2,
    pub tiles: bool,
}

#[derive(Clone)]
pub struct Hills {
    pub drape: Drape,
    /// Where the map is 1.
    pub height: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Air {
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// The share of light that it scatters in each metre.
    pub haze: f32,
    pub clouds: f32,
}

#[derive(Clone)]
pub struct Forest {
    pub effect: Effect,
    pub species: Vec<Arc<Species>>,
    pub seed: u32,
    pub origin: Vec3,
    pub spacing: f32,
    /// Without one, it is endless.
    pub count: Option<u32>,
    pub distance: f32,
    /// The least and the greatest.
    pub scales: Vec2,
    pub tints: [Vec3; 4],
    pub density: Option<Drape>,
    pub clearing: f32,
    pub glades: f32,
    /// Without it, as large as impostors stay sharp.
    pub impostor_pixels: Option<f32>,
    pub padding: f32,
    pub show_through: f32,
    pub roughness: f32,
    pub occlusion: f32,
    pub casts_shadow: bool,
}

impl Land {
    pub const MAX_CASCADES: usize = 4;
    /// A square of the ground is cut in four when it is nearer than this many times its side.
    pub const GROUND_DETAIL: f64 = 2.0;

    /// Where the viewpoint is on the land, counted from the origin.
    pub fn place(&self) -> DVec2 {
        self.anchor.xz().as_dvec2() + self.viewpoint.eye.xz().as_dvec2()
    }

    /// The bend, if there is one, and then each forest's.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.bend.iter().chain(self.forests.iter().map(|forest| &forest.effect))
    }
}

impl Drape {
    pub fn uv(&self, place: DVec2) -> DVec2 {
        (place - self.centre) / self.size + 0.5
    }
}

impl Hills {
    pub fn at(&self, place: DVec2) -> f32 {
        self.height * self.drape.map.at(self.drape.uv(place))
    }
}

impl Forest {
    pub const MAX_SPECIES: usize = 8;
    /// How many crowns may lie over one spot. A frame's work grows with it, and it is usually 1 to 3.
    const MAX_OVERLAP: f32 = 50.0;
    /// So few may stand as close as they like.
    const HUDDLE: u32 = 1000;

    /// Refuses trees that stand so close, for their size, that no GPU could draw them.
    pub fn check_room(
        species: &[Arc<Species>],
        count: Option<u32>,
        spacing: f32,
        scales: Vec2,
    ) -> Result<()> {
        let radius = species.iter().map(|it| it.radius).sum::<f32>() / species.len() as f32;
        let least = radius * scales.element_sum() / 2.0 * (PI / Self::MAX_OVERLAP).sqrt();
        if spacing >= least || count.is_some_and(|count| count <= Self::HUDDLE) {
            return Ok(());
        }
        let error = format!("this forest is over {} trees deep at every spot", Self::MAX_OVERLAP);
        let least = (100.0 * least).ceil() / 100.0;
        Err(Diagnostic::new(error).help(format!("raise `spacing` to {least}, or lower `scale`")))
    }

    /// How many slots a counted forest has across and down.
    pub fn slots(&self) -> Option<DVec2> {
        let columns = f64::from(self.count?).sqrt().ceil();
        Some(DVec2::new(columns, (f64::from(self.count?) / columns).ceil()))
    }
}
