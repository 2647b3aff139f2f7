//! Where the camera goes when the scene does not say.

use glam::{UVec2, Vec2, Vec3};

use super::{BookNow, SheetsNow};
use crate::{
    geometry::Bounds,
    param::{Catalog, Origin, Slot, Value, Values},
    runtime::{
        View,
        project::{Body, Object},
    },
    scene::{self, Keys, Space, TableKind},
};

/// The share of the picture that the scene fills.
const FILL: f32 = 0.95;
const CAMERA: usize = TableKind::Camera.section();
const POSITION: Slot = Slot { section: CAMERA, instance: None, key: 0 };
const TARGET: Slot = Slot { key: 1, ..POSITION };

/// It goes by the files alone, so the camera does not chase what a script moves.
#[derive(Clone, Debug)]
pub struct Framing {
    points: Vec<Vec3>,
    to_eye: Vec3,
}

impl Framing {
    pub fn around(objects: &[Object], values: &Values) -> Self {
        let (mut points, mut facing) = (Vec::new(), Vec3::ZERO);
        for object in objects {
            match &object.body {
                Body::Ground => {}
                Body::Mesh(model) => {
                    let placement = scene::Mesh::read(values, object.section, None).placement;
                    points
                        .extend(model.bounds.transformed(&placement.world_from_object()).corners());
                    facing += Vec3::new(0.5, 0.5, 0.5);
                }
                Body::Sheets { .. } => {
                    let sheets = SheetsNow::new(values, object, None, View::default());
                    if sheets.sheet.space == Space::World {
                        let mut sweep = sheets.sweep();
                        sweep.min.x *= f32::from(object.progress_key().is_some());
                        points.extend(outline(sweep).into_iter().flat_map(|point| {
                            sheets.around_all(Bounds::around([point])).corners()
                        }));
                        facing += sheets
                            .instance(0)
                            .world_from_object
                            .transform_vector3(Vec3::Y)
                            .normalize_or_zero();
                    }
                }
                Body::Book(volume) => {
                    let Some(book) = BookNow::shut(values, object) else { continue };
                    let mut sweep = book.sweep();
                    if volume.leaves.is_one_sided() {
                        sweep.min.x = -sweep.max.x;
                    }
                    points.extend(
                        outline(sweep).map(|point| book.world_from_book.transform_point3(point)),
                    );
                    facing += book.world_from_book.transform_vector3(Vec3::Y).normalize_or_zero();
                }
            }
        }
        points.retain(|point| point.is_finite());
        if points.is_empty() {
            points.extend([Vec3::splat(-2.0).with_y(0.0), Vec3::splat(2.0).with_y(0.0)]);
        }
        let to_eye =
            (facing.normalize_or(Vec3::Y) + Vec3::new(0.0, 0.15, 0.48)).normalize_or(Vec3::Z);
        Self { points, to_eye }
    }

    /// So that scripts and the inspector have values to start from.
    pub fn set_camera_defaults(&self, catalog: &mut Catalog, values: &Values) {
        let (points, _) = self.viewpoint(values, View::default().size());
        for (slot, point) in [POSITION, TARGET].into_iter().zip(points) {
            catalog.set_default(slot, Value::vector(point.as_dvec3().to_array()));
        }
    }

    /// The eye and its target, and the field of view.
    pub fn viewpoint(&self, values: &Values, size: UVec2) -> ([Vec3; 2], f32) {
        let camera = scene::Camera::read(values, CAMERA, None);
        let given = |slot, point: Option<Vec3>| {
            point.filter(|_| values.in_force(slot).1 != Origin::Default)
        };
        let (position, target) = (given(POSITION, camera.position), given(TARGET, camera.target));
        let slope = (camera.fov.clamp(0.1, 170.0).to_radians() / 2.0).tan() * FILL;
        let [eye, middle] = self.fit(Vec2::new(size.x as f32 / size.y as f32, 1.0) * slope);
        let points = match position {
            Some(position) => [position, target.or(camera.target).unwrap_or(middle)],
            None => target.map_or([eye, middle], |target| [target + eye - middle, target]),
        };
        (points, camera.fov)
    }

    /// Slides each side of the view in until it touches a point.
    fn fit(&self, slopes: Vec2) -> [Vec3; 2] {
        let right = Vec3::Y.cross(self.to_eye).normalize_or(Vec3::X);
        let up = self.to_eye.cross(right);
        let furthest =
            |way: Vec3| self.points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
        let [(x, back_x), (y, back_y)] =
            [(right, slopes.x), (up, slopes.y)].map(|(axis, slope)| {
                let [high, low] = [axis, -axis].map(|side| furthest(side + slope * self.to_eye));
                ((high - low) / 2.0, (high + low) / 2.0 / slope)
            });
        let eye = x * right + y * up + back_x.max(back_y) * self.to_eye;
        let centre = Bounds::around(self.points.iter().copied());
        let distance = (eye - centre.center().with_y(centre.min.y)).dot(self.to_eye);
        [eye, eye - distance.max(1e-3) * self.to_eye]
    }
}

/// The corners of something that lies open, and most of the height of a page halfway over.
fn outline(sweep: Bounds) -> [Vec3; 6] {
    let Bounds { min, max } = sweep;
    let apex = Vec3::new(sweep.center().x, 0.6 * max.y, 0.0);
    [
        min,
        min.with_x(max.x),
        min.with_z(max.z),
        max.with_y(0.0),
        apex.with_z(min.z),
        apex.with_z(max.z),
    ]
}
