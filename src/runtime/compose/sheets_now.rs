//! Where the sheets of one table lie.

use std::{f32::consts::FRAC_PI_2, ops::Range};

use glam::{Affine3A, UVec2, Vec2, Vec3};

use super::usable;
use crate::{
    frame::{Camera, Instance},
    geometry::Bounds,
    param::Values,
    runtime::{View, project::Object},
    scene::{self, Keys, Space, USUAL_SIZE},
};

pub struct SheetsNow {
    pub sheet: scene::Sheet,
    /// As its shader sees it.
    pub size: Vec2,
    pub(super) world_from_group: Affine3A,
    pub(super) slots: UVec2,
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

    pub fn world_from_sheet(&self, index: u32) -> Affine3A {
        Affine3A { translation: self.instance(index).origin.into(), ..self.world_from_group }
    }

    pub(super) fn instance(&self, index: u32) -> Instance {
        Instance::at(
            self.row_start(index / self.slots.x) + self.step() * (index % self.slots.x) as f32,
            index,
        )
    }

    /// `indices` are all in one row.
    pub(super) fn row(&self, indices: Range<u32>) -> impl Iterator<Item = Instance> {
        let row = indices.start / self.slots.x;
        let (first, start) = (row * self.slots.x, self.row_start(row));
        let step = self.step();
        indices.map(move |index| Instance::at(start + step * (index - first) as f32, index))
    }

    fn row_start(&self, row: u32) -> Vec3 {
        let offset = (Vec2::new(0.0, row as f32) - (self.slots - 1).as_vec2() / 2.0) * self.spacing;
        self.world_from_group.transform_point3(Vec3::new(offset.x, 0.0, offset.y))
    }

    /// From one sheet to the next in its row, in the world.
    pub(super) fn step(&self) -> Vec3 {
        (self.world_from_group.matrix3.x_axis * self.spacing.x).into()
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

    pub(super) fn world_size(&self) -> Vec2 {
        let axes = self.world_from_group.matrix3;
        self.size * Vec2::new(axes.x_axis.length(), axes.z_axis.length())
    }

    /// How large a sheet is on screen.
    pub(super) fn pixels(&self, camera: &Camera, index: u32) -> Vec2 {
        let size = self.world_size();
        size * camera.pixels_per_metre(self.instance(index).origin, size.x / 2.0)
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
