//! Sheets as pieces: one for all that look alike and are about as large on screen.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Affine3A, UVec2, Vec2, Vec3};

use super::{Composer, records::Records, usable};
use crate::{
    frame::{Camera, Instance, Piece, Shape},
    geometry::Bounds,
    param::{Kind, Slot, Value, Values},
    runtime::{View, project::Object},
    scene::{self, Keys, Space, USUAL_SIZE},
};

/// Where the sheets of one table lie.
pub struct SheetsNow {
    pub sheet: scene::Sheet,
    /// As its shader sees it.
    pub size: Vec2,
    world_from_group: Affine3A,
    slots: UVec2,
    spacing: Vec2,
}

impl SheetsNow {
    /// With an `instance`, as they would lie if all had that one's values.
    pub fn new(values: &Values, object: &Object, instance: Option<u32>, view: View) -> Self {
        let mut sheet = scene::Sheet::read(values, object.section, instance);
        if sheet.space == Space::Screen && sheet.size == USUAL_SIZE {
            sheet.size *= Camera::SCREEN_PIXELS_PER_METRE;
        }
        let (mut size, mut world_from_group) =
            (usable(sheet.size), sheet.placement.world_from_object());
        let mut spacing = sheet.spacing.unwrap_or(size * Vec2::new(2.2, 8.0 / 7.0));
        if sheet.space == Space::Screen {
            // Its shader sees the usual width, so that values carry over from the world.
            let pixels_per_unit = size.x / USUAL_SIZE.x;
            world_from_group =
                on_screen(&sheet, size, view) * Affine3A::from_scale(Vec3::splat(pixels_per_unit));
            (size, spacing, sheet.corner) =
                (size / pixels_per_unit, spacing / pixels_per_unit, sheet.corner / pixels_per_unit);
        }
        let columns = f64::from(sheet.count).sqrt().ceil() as u32;
        Self {
            slots: UVec2::new(columns, sheet.count.div_ceil(columns)),
            sheet,
            size,
            world_from_group,
            spacing,
        }
    }

    pub fn instance(&self, index: u32) -> Instance {
        let slot = UVec2::new(index % self.slots.x, index / self.slots.x).as_vec2();
        let offset = (slot - (self.slots - 1).as_vec2() / 2.0) * self.spacing;
        let mut world_from_object = self.world_from_group;
        world_from_object.translation +=
            world_from_object.matrix3 * glam::Vec3A::new(offset.x, 0.0, offset.y);
        Instance { world_from_object, index }
    }

    /// The space around one sheet's origin that it sweeps as it turns over.
    pub fn sweep(&self) -> Bounds {
        let max = Vec3::new(self.size.x, self.size.x, self.size.y / 2.0);
        Bounds { min: -max.with_y(0.0), max }
    }

    /// `one`, around each sheet of the grid, in the world.
    pub fn around_all(&self, one: Bounds) -> Bounds {
        let reach = (self.slots - 1).as_vec2() / 2.0 * self.spacing.abs();
        let reach = Vec3::new(reach.x, 0.0, reach.y);
        Bounds { min: one.min - reach, max: one.max + reach }.transformed(&self.world_from_group)
    }

    fn world_size(&self) -> Vec2 {
        let axes = self.world_from_group.matrix3;
        self.size * Vec2::new(axes.x_axis.length(), axes.z_axis.length())
    }

    fn pixels(&self, camera: &Camera, instance: &Instance, world_size: Vec2) -> Vec2 {
        world_size
            * camera
                .pixels_per_metre(instance.world_from_object.translation.into(), world_size.x / 2.0)
    }
}

/// From a sheet's own pixels to the space of the screen's camera.
fn on_screen(sheet: &scene::Sheet, size: Vec2, view: View) -> Affine3A {
    let scene::Placement { position, rotation, scale } = sheet.placement;
    let room = view.dp(view.size().as_vec2()) - size;
    let centre = sheet.anchor.fraction() * room + position.truncate() + size / 2.0;
    // It turns about its middle, with z toward the viewer.
    let upright = Affine3A::from_rotation_x(FRAC_PI_2);
    let turned = scene::Placement { position: Vec3::ZERO, rotation, scale }.world_from_object();
    Affine3A::from_scale(Vec3::splat(Camera::SCREEN_PIXELS_PER_METRE.recip()))
        * Affine3A::from_translation(Vec3::new(centre.x, position.z, centre.y))
        * (upright.inverse() * turned * upright)
        * Affine3A::from_translation(Vec3::NEG_X * size.x / 2.0)
}

impl Composer<'_> {
    pub(super) fn add_sheets(&mut self, object: &Object, space: Space) {
        let group = SheetsNow::new(&self.values, object, None, self.view);
        if group.sheet.space != space {
            return;
        }
        let world_size = group.world_size();
        self.casts(&group.sheet.finish, group.around_all(group.sweep()), world_size.x);
        let records = Records::new(self.moment, &self.values, object);
        let own: Vec<(Slot, &Value)> =
            self.values.of_instances(object.section).into_iter().collect();
        let mut own = own.chunk_by(|a, b| a.0.instance == b.0.instance).peekable();
        let needs_own_piece = |(slot, _): &(Slot, &Value)| {
            slot.key < object.first_param || self.values.catalog.param(*slot).kind == Kind::Picture
        };

        // Each with the largest size on screen among its instances.
        let mut alike: Vec<(Piece, Vec2)> = Vec::new();
        let mut apart = Vec::new();
        for index in object.instances() {
            let own = own.next_if(|own| own[0].0.instance == Some(index)).unwrap_or_default();
            let params = own.iter().filter_map(|(slot, value)| {
                Some((slot.key.checked_sub(object.first_param)?, *value))
            });
            let single = own
                .iter()
                .any(needs_own_piece)
                .then(|| SheetsNow::new(&self.values, object, Some(index), self.view));
            let sheets = single.as_ref().unwrap_or(&group);
            let instance = sheets.instance(index);
            let pixels = sheets.pixels(
                &self.camera,
                &instance,
                single.as_ref().map_or(world_size, SheetsNow::world_size),
            );
            let cells = self.cells(group.sheet.grid, pixels.max_element());
            let piece = if let Some(single) = single {
                let piece = Piece { cells, ..self.sheet_piece(object, Some(index), &single) };
                &mut apart.push_mut((piece, single, pixels)).0
            } else {
                let level =
                    alike.iter().position(|(piece, _)| piece.cells == cells).unwrap_or_else(|| {
                        alike.push((
                            Piece { cells, ..self.sheet_piece(object, None, &group) },
                            pixels,
                        ));
                        alike.len() - 1
                    });
                alike[level].1 = alike[level].1.max(pixels);
                &mut alike[level].0
            };
            piece.instances.push(instance);
            records.push(index, params, &mut piece.words);
        }
        // Pictures of one size can share a draw.
        let sizes = alike.iter().map(|it| it.1).chain(apart.iter().map(|it| it.2));
        let largest = sizes.fold(Vec2::ZERO, Vec2::max);
        for (piece, pixels) in alike {
            let adapts_to = Some(pixels).filter(|_| group.sheet.grid.is_none() && self.render.lod);
            self.print(Piece { adapts_to, ..piece }, &group.sheet, largest);
        }
        for (piece, single, _) in apart {
            let reach = single.sweep().transformed(&piece.instances[0].world_from_object);
            self.casts(&single.sheet.finish, reach, 0.0);
            self.print(piece, &single.sheet, largest);
        }
    }

    fn sheet_piece(&self, object: &Object, instance: Option<u32>, sheets: &SheetsNow) -> Piece {
        let shape = Shape::Sheet { size: sheets.size, corner: sheets.sheet.corner.max(0.0) };
        let mut piece = self.piece(object, instance, shape, &sheets.sheet.finish);
        piece.finish.color.w = sheets.sheet.opacity;
        piece
    }

    fn print(&mut self, mut piece: Piece, sheet: &scene::Sheet, pixels: Vec2) {
        let tiled = Affine2::from_scale(sheet.finish.tiling);
        let mirrored =
            Affine2::from_translation(Vec2::X) * Affine2::from_scale(Vec2::new(-1.0, 1.0));
        let pixels = pixels / sheet.finish.tiling.abs().max(Vec2::splat(0.01));
        piece.faces = [
            self.face(self.source(&sheet.front), tiled, pixels),
            self.face(self.source(&sheet.back), tiled * mirrored, pixels),
        ];
        self.pieces.push(piece);
    }

    /// One point of one sheet, under each of many sets of values for the `keys` of its shader.
    pub fn sheet_trials(
        &self,
        object: &Object,
        index: u32,
        uv: Vec2,
        keys: &[usize],
        trials: &[Vec<Value>],
    ) -> Piece {
        let sheets = SheetsNow::new(&self.values, object, Some(index), self.view);
        let records = Records::new(self.moment, &self.values, object);
        let own: Vec<_> = object
            .params()
            .filter_map(|(key, _)| Some((key, self.values.own(object.slot(Some(index), key))?.0)))
            .collect();
        let mut piece = Piece { point: uv, ..self.sheet_piece(object, Some(index), &sheets) };
        for trial in trials {
            piece.instances.push(sheets.instance(index));
            records.push(
                index,
                own.iter().copied().chain(keys.iter().copied().zip(trial)),
                &mut piece.words,
            );
        }
        piece
    }
}
