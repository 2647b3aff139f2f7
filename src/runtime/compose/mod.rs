//! Turns a [`Moment`] into a [`Frame`].

mod book;
mod book_now;
mod framing;
mod land;
mod mesh;
mod records;
mod sheet;
mod sheets_now;

use glam::{Affine2, Mat3A, UVec2, Vec2, Vec3, Vec4};

pub use book_now::BookNow;
pub use framing::Framing;
pub use land::hills;
pub use sheets_now::SheetsNow;

use super::{
    View,
    moment::Moment,
    project::{Body, Object, Source},
};
use crate::{
    content::Picture,
    frame::{Camera, Face, Finish, Frame, Land, Light, Owner, Piece, Print, Shape, Stage, Wrap},
    geometry::Bounds,
    param::Values,
    scene::{self, Keys, PictureName, Space, TableKind},
};

const MAX_CELLS: u32 = 128;
/// Fibres for each metre, across and down.
const GRAIN: Vec2 = Vec2::new(260.0, 170.0);

/// Collects the pieces of one stage.
pub struct Composer<'a> {
    pub moment: &'a Moment<'a>,
    pub values: Values<'a>,
    pub camera: Camera,
    pub view: View,
    render: scene::Render,
    pub pieces: Vec<Piece>,
    land: Option<Land>,
    casters: Bounds,
    floor: f32,
    /// The size of the largest thing that casts shadows.
    scale: f32,
    shared: Shared,
}

/// What a frame's stages add to together.
#[derive(Default)]
struct Shared {
    /// The project's insets that show, and the size of each.
    insets: Vec<(usize, UVec2)>,
    upcoming: Vec<(Picture, f32)>,
}

impl Moment<'_> {
    /// Also returns the insets that the frame shows, for the caller to fill in.
    pub fn frame(&self, view: View) -> (Frame, Vec<(usize, UVec2)>) {
        let mut stages = Vec::new();
        let mut shared = Shared::default();
        for space in [Space::World, Space::Screen] {
            let mut composer = Composer { shared, ..Composer::new(self, view, space) };
            self.project.objects.iter().for_each(|object| composer.add(object, space));
            shared = std::mem::take(&mut composer.shared);
            if space == Space::World || !composer.pieces.is_empty() {
                stages.push(composer.into_stage(space));
            }
        }
        let sky = scene::Sky::read(&self.values(), TableKind::Sky.section(), None);
        let is_transparent =
            scene::Render::read(&self.values(), TableKind::Render.section(), None).transparent;
        let frame = Frame {
            size: view.size(),
            background: if is_transparent { Vec4::ZERO } else { sky.color.0.extend(1.0) },
            quality: self.project.quality,
            stages,
            insets: Vec::new(),
            upcoming: shared.upcoming,
        };
        (frame, shared.insets)
    }

    pub fn camera(&self, view: View, space: Space) -> Camera {
        if space == Space::Screen {
            return Camera::over_screen(view.size(), Camera::SCREEN_PIXELS_PER_METRE * view.scale);
        }
        let ([eye, target], fov) = self.vantage(view);
        Camera::looking_at(eye.as_vec3(), target.as_vec3(), fov, view.size())
    }
}

impl<'a> Composer<'a> {
    pub fn new(moment: &'a Moment<'a>, view: View, space: Space) -> Self {
        let values = moment.values();
        let mut composer = Self {
            land: None,
            moment,
            camera: moment.camera(view, space),
            render: scene::Render::read(&values, TableKind::Render.section(), None),
            values,
            view,
            pieces: Vec::new(),
            casters: Bounds::EMPTY,
            floor: f32::MAX,
            scale: 0.0,
            shared: Shared::default(),
        };
        if space == Space::World && moment.project.quality.outdoors {
            composer.land = Some(composer.bare_land());
        }
        composer
    }

    fn add(&mut self, object: &Object, space: Space) {
        match (&object.body, space) {
            (Body::Sheets { .. }, _) => self.add_sheets(object, space),
            (_, Space::Screen) | (Body::World, _) => {}
            (Body::Forest(woods), _) => self.add_forest(object, woods),
            (Body::Ground, _) => self.add_ground(object),
            (Body::Book(_), _) => self.add_book(object),
            (Body::Mesh(model), _) => self.add_mesh(object, model),
        }
    }

    pub fn into_stage(mut self, space: Space) -> Stage {
        // The screen keeps the default light, from above, whatever the weather in the world.
        let (sun, sky): (scene::Sun, scene::Sky) = match space {
            Space::World => (
                Keys::read(&self.values, TableKind::Sun.section(), None),
                Keys::read(&self.values, TableKind::Sky.section(), None),
            ),
            Space::Screen => (Keys::defaults(), Keys::defaults()),
        };
        let flip = if space == Space::World { Vec3::ONE } else { Vec3::new(1.0, 1.0, -1.0) };
        let light = Light {
            to_sun: (sun.direction * flip).normalize_or(Vec3::Y),
            sun: sun.color.0 * sun.intensity.max(0.0),
            softness: sun.softness.clamp(0.0, 45.0).to_radians().tan(),
            ambient: sky.ambient.max(0.0),
            casters: self.casters,
            floor: self.floor,
            scale: self.scale,
        };
        // Drawn last, the ground is not shaded where it is hidden.
        self.pieces.sort_by_key(|piece| piece.owner.is_ground);
        Stage {
            time: self.moment.time,
            camera: self.camera,
            light,
            inspection: self.render.view,
            culling: self.render.culling && self.land.is_none(),
            pieces: self.pieces,
            land: self.land,
        }
    }

    fn casts(&mut self, finish: &scene::Finish, reach: Bounds, scale: f32) {
        self.floor = self.floor.min(reach.min.y);
        if finish.cast_shadows {
            (self.casters, self.scale) = (self.casters.union(reach), self.scale.max(scale));
        }
    }

    /// With the square root of the size, the outline of any curl is off by the same number of pixels.
    fn cells(&self, grid: Option<UVec2>, pixels: f32) -> UVec2 {
        let by_size = if self.render.lod {
            ((1.7 * pixels.sqrt()) as u32).clamp(2, MAX_CELLS).next_power_of_two()
        } else {
            MAX_CELLS
        };
        grid.map_or(UVec2::splat(by_size), |grid| {
            grid.clamp(UVec2::ONE, UVec2::splat(scene::MAX_GRID))
        })
    }

    /// A piece with no instances yet.
    fn piece(
        &self,
        object: &Object,
        instance: Option<u32>,
        shape: Shape,
        finish: &scene::Finish,
    ) -> Piece {
        let size = shape.size();
        Piece {
            owner: Owner {
                section: object.section,
                seed: object.seed(),
                is_ground: matches!(object.body, Body::Ground),
                leaf: None,
            },
            shader: object.shader.clone(),
            pictures: self.parameter_pictures(object, instance),
            cells: UVec2::ZERO,
            point: Vec2::ZERO,
            adapts_to: None,
            has_own_params: false,
            reach: None,
            faces: [Face::BLANK; 2],
            finish: Finish {
                color: finish.color.0.extend(1.0),
                roughness: 1.0 - finish.gloss,
                show_through: finish.show_through,
                grain: 0.3 * finish.grain,
                grain_from_uv: [GRAIN * Vec2::new(size.x, size.z), Vec2::ZERO],
                wrap: if finish.tiling == Vec2::ONE { Wrap::Clamp } else { Wrap::Repeat },
                backed: false,
                cutoff: 0.0,
                casts_shadow: finish.cast_shadows,
                shadows_only: false,
            },
            shape,
            axes: Mat3A::IDENTITY,
            instances: Vec::new(),
            words: Vec::new(),
        }
    }

    fn parameter_pictures(&self, object: &Object, instance: Option<u32>) -> Vec<Option<Picture>> {
        let picture = |key| {
            let name = self.values.get(object.slot(instance, key)).text()?;
            match self.moment.project.pictures.get(name)? {
                Source::Picture(picture) => Some(picture.clone()),
                Source::Scene(_) => None,
            }
        };
        object.shader.pictures().iter().map(|param| picture(param.key)).collect()
    }

    fn source(&self, name: &Option<PictureName>) -> Option<&'a Source> {
        self.moment.project.pictures.get(&name.as_ref()?.0)
    }

    /// `pixels` is the size of the whole picture on screen.
    fn face(&mut self, source: Option<&Source>, picture_from_uv: Affine2, pixels: Vec2) -> Face {
        let print = match source {
            None => Print::Blank,
            Some(Source::Picture(picture)) => Print::Picture(picture.clone()),
            Some(Source::Scene(inset)) => Print::Inset(self.show_inset(*inset, pixels)),
        };
        Face { print, picture_from_uv, pixels: pixels.max_element() }
    }

    fn show_inset(&mut self, inset: usize, pixels: Vec2) -> usize {
        // In coarse steps, so that a moving camera seldom needs a new texture.
        let longer = (pixels.max_element() / 256.0).ceil().clamp(1.0, 8.0) * 256.0;
        let size = (pixels / pixels.max_element() * longer).round().as_uvec2().max(UVec2::ONE);
        let insets = &mut self.shared.insets;
        let index = insets.iter().position(|(shown, _)| *shown == inset).unwrap_or(insets.len());
        match insets.get_mut(index) {
            Some((_, largest)) if largest.max_element() >= size.max_element() => {}
            Some((_, largest)) => *largest = size,
            None => insets.push((inset, size)),
        }
        index
    }
}

/// Sizes of zero or less would divide by zero further on.
fn usable(size: Vec2) -> Vec2 {
    size.max(Vec2::splat(1e-3))
}
