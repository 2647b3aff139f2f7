//! Where the camera goes when the scene does not say.

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{BookNow, SheetsNow, hills};
use crate::{
    frame::Hills,
    geometry::Bounds,
    param::{Catalog, Origin, Slot, Value, Values},
    runtime::{
        Moment, View,
        project::{Body, Object},
    },
    scene::{self, Keys, Space, TableKind, Travel},
};

/// The share of the picture that the scene fills.
const FILL: f32 = 0.95;
/// The camera looks out over any larger forest, rather than at it.
const FRAMED_TREES: u32 = 1000;
const CAMERA: usize = TableKind::Camera.section();
const POSITION: Slot = Slot { section: CAMERA, instance: None, key: 0 };
const TARGET: Slot = Slot { key: 1, ..POSITION };

/// It goes by the files alone, so the camera does not chase what a script moves.
#[derive(Clone, Debug)]
pub struct Framing {
    points: Vec<Vec3>,
    to_eye: Vec3,
    /// An eye and its target, where there is nothing to frame but land.
    vista: Option<[Vec3; 2]>,
}

impl Moment<'_> {
    /// The eye and its target, and the field of view. They are exact, however far from the origin.
    pub fn vantage(&self, view: View) -> ([DVec3; 2], f32) {
        let values = self.values();
        let camera = scene::Camera::read(&values, CAMERA, None);
        let (own, fov) = (self.viewpoint(&values, view.size()), camera.fov);
        let points = view.orbit().unwrap_or(own.map(|point| point + camera.velocity * self.time));
        if camera.mode != Travel::Walk {
            return (points, fov);
        }
        let hills = hills(self.project.heights.as_ref(), &values);
        let ground = hills.map_or(0.0, |hills| hills.at(points[0].xz()));
        let lift = DVec3::Y * (f64::from(ground + camera.eye_height) - points[0].y);
        (points.map(|point| point + lift), fov)
    }

    /// What stands in this view for the default of the camera's position or target.
    pub fn framed(&self, slot: Slot, view: View) -> Option<Value> {
        let index = [POSITION, TARGET].iter().position(|own| *own == slot)?;
        Some(Value::vector(self.viewpoint(&self.values(), view.size())[index].to_array()))
    }

    /// The eye and its target before the camera has travelled.
    ///
    /// A script knows no view, and sets out from the framing for the default one. As far as its values
    /// still come from that, they are fitted to `size` and to the tweaks.
    fn viewpoint(&self, values: &Values, size: UVec2) -> [DVec3; 2] {
        let share = |slot| match values.in_force(slot).1 {
            Origin::Default => None,
            Origin::Script => {
                Some(self.project.script.share_of_default(&self.state.script, slot, self.time))
            }
            _ => Some(0.0),
        };
        let framing = &self.project.framing;
        let [eye, target] = framing.viewpoint(values, size);
        let [eye_share, target_share] = [POSITION, TARGET].map(share);
        if [eye_share, target_share].into_iter().flatten().all(|share| share == 0.0) {
            return [eye, target];
        }
        let written = self.project.written_values();
        let assumed = framing.viewpoint(&written, View::default().size());
        let wanted = framing.viewpoint(&written.with(Origin::Tweak, self.tweaks), size);
        let shift = wanted[1] - assumed[1];
        let Some(eye_share) = eye_share else {
            return [eye, target].map(|point| point + shift * target_share.unwrap_or(0.0));
        };
        let reach = |[eye, target]: [DVec3; 2]| eye.distance(target).max(1e-9);
        let further = (eye - target) * (reach(wanted) / reach(assumed) - 1.0);
        [eye + (shift + further) * eye_share, target + shift * target_share.unwrap_or(eye_share)]
    }
}

impl Framing {
    pub fn around(objects: &[Object], values: &Values, hills: Option<Hills>) -> Self {
        let (mut points, mut facing) = (Vec::new(), Vec3::ZERO);
        let mut canopy = hills.as_ref().map(|_| 0.0_f32);
        for object in objects {
            match &object.body {
                Body::Ground => {}
                Body::World => canopy = canopy.or(Some(0.0)),
                Body::Forest(woods) => {
                    let forest = scene::Forest::read(values, object.section, None);
                    let (spacing, height) = woods.spacing_and_height(&forest);
                    match woods.count.filter(|count| *count <= FRAMED_TREES) {
                        Some(count) => {
                            let half = Vec3::splat((count as f32).sqrt().ceil() * spacing / 2.0);
                            let (min, max) = (-half.with_y(0.0), half.with_y(height));
                            points.extend(
                                Bounds { min, max }.corners().map(|it| it + forest.position),
                            );
                            facing += Vec3::Z;
                        }
                        None => canopy = Some(canopy.unwrap_or_default().max(height)),
                    }
                }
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
                            .world_from_sheet(0)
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
        let camera = scene::Camera::read(values, CAMERA, None);
        let vista = canopy.filter(|_| points.is_empty()).map(|canopy| {
            if camera.mode == Travel::Walk {
                return [Vec3::ZERO, Vec3::NEG_Z * 100.0].map(|it| it.with_y(camera.eye_height));
            }
            let ground =
                hills.map_or(0.0, |hills| hills.at(Default::default()) + 0.2 * hills.height.abs());
            let eye = Vec3::Y * (ground + camera.eye_height + 2.0 * canopy);
            [eye, eye + Vec3::new(0.0, -0.2, -1.0) * (10.0 + 5.0 * canopy)]
        });
        if points.is_empty() {
            points.extend([Vec3::splat(-2.0).with_y(0.0), Vec3::splat(2.0).with_y(0.0)]);
        }
        let to_eye =
            (facing.normalize_or(Vec3::Y) + Vec3::new(0.0, 0.15, 0.48)).normalize_or(Vec3::Z);
        Self { points, to_eye, vista }
    }

    /// So that scripts and the inspector have values to start from.
    pub fn set_camera_defaults(&self, catalog: &mut Catalog, values: &Values) {
        let points = self.viewpoint(values, View::default().size());
        for (slot, point) in [POSITION, TARGET].into_iter().zip(points) {
            catalog.set_default(slot, Value::vector(point.to_array()));
        }
    }

    /// The eye and its target as they are given, or else as they frame a picture of this size.
    fn viewpoint(&self, values: &Values, size: UVec2) -> [DVec3; 2] {
        let camera = scene::Camera::read(values, CAMERA, None);
        let given = |slot, point: Option<DVec3>| {
            point.filter(|_| values.in_force(slot).1 != Origin::Default)
        };
        let (position, target) = (given(POSITION, camera.position), given(TARGET, camera.target));
        let slope = (camera.fov.clamp(0.1, 170.0).to_radians() / 2.0).tan() * FILL;
        let fitted = || self.fit(Vec2::new(size.x as f32 / size.y as f32, 1.0) * slope);
        let [eye, middle] = self.vista.unwrap_or_else(fitted).map(Vec3::as_dvec3);
        match position {
            Some(position) if self.vista.is_some() => {
                [position, target.unwrap_or(position + middle - eye)]
            }
            Some(position) => [position, target.or(camera.target).unwrap_or(middle)],
            None => target.map_or([eye, middle], |target| [target + eye - middle, target]),
        }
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
