//! Questions about the deformed surface, answered by the pass that draws it.

use glam::{Mat4, UVec2, Vec2, Vec3};

use super::{Patience, Renderer, batch::Batches, records::Point};
use crate::{
    diagnostic::{Diagnostic, Result},
    frame::{Frame, Piece, Stage},
    geometry::Ray,
    scene::Inspection,
};

/// In pixels: wide enough not to slip between the leaves of a tree.
const PATCH: UVec2 = UVec2::splat(5);

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// Indices into the stage's pieces, and into that piece's instances.
    pub piece: usize,
    pub instance: usize,
    pub uv: Vec2,
    /// Whether the ray meets the piece's +y side.
    pub on_top: bool,
    pub distance: f32,
}

impl Renderer {
    /// For each piece, the points of its instances, one instance after the other.
    pub fn probe(&mut self, stage: &Stage) -> Result<Vec<Vec<Point>>> {
        let gpu = &self.pipelines.gpu;
        self.pictures.fetch_parameters(stage)?;
        let batches = Batches::new(stage, &self.pictures)?;
        if batches.instance_count == 0 {
            return Ok(vec![Vec::new(); stage.pieces.len()]);
        }
        let mut encoder = gpu.encoder();
        self.deformer.encode(
            &self.pipelines,
            &self.pictures,
            stage,
            &batches,
            &mut encoder,
            None,
        )?;

        let mut encoder = Some(encoder);
        let mut points: Vec<Point> = Vec::new();
        for (buffer, count) in self.deformer.points.iter().zip(&batches.buffers) {
            let size = (count * size_of::<Point>()) as u64;
            gpu.read_back(
                encoder.take().unwrap_or_else(|| gpu.encoder()),
                size,
                |encoder, copy| encoder.copy_buffer_to_buffer(&buffer.buffer, 0, copy, 0, size),
                |bytes| points.extend(bytemuck::cast_slice::<u8, Point>(bytes)),
            )?;
        }
        if stage.anchor() != Vec3::ZERO {
            points.iter_mut().for_each(|point| point.position += stage.anchor());
        }
        let mut by_piece = vec![Vec::new(); stage.pieces.len()];
        let mut rest = &points[..];
        for index in batches.order {
            let piece = &stage.pieces[index];
            let (own, after) = rest.split_at(piece.vertex_count() * piece.instances.len());
            (by_piece[index], rest) = (own.to_vec(), after);
        }
        Ok(by_piece)
    }

    /// What shaders did wrong in the last [`Self::probe`], which was of this stage.
    pub fn misshapen(&self, stage: &Stage) -> Result<Vec<Diagnostic>> {
        self.deformer.alarms.read(self.gpu(), stage)
    }

    /// The nearest point of the stage's deformed surfaces along a ray.
    pub fn pick(&mut self, stage: &Stage, ray: &Ray) -> Result<Option<Hit>> {
        let probed = self.probe(stage)?;
        let pieces = stage.pieces.iter().zip(&probed).enumerate();
        let hits =
            pieces.filter_map(|(index, (piece, points))| nearest_hit(index, piece, points, ray));
        Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }

    /// The index of the forest that shows around a pixel. Trees have no points to read, so that patch is
    /// drawn with and without each forest.
    pub fn pick_forest(&mut self, mut frame: Frame, pixel: Vec2) -> Result<Option<usize>> {
        frame.stages.truncate(1);
        let (size, stage) = (frame.size.as_vec2(), &mut frame.stages[0]);
        let Some(land) = &mut stage.land else { return Ok(None) };
        let centre = (pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let patch_from_clip = Mat4::from_scale((size / PATCH.as_vec2()).extend(1.0))
            * Mat4::from_translation(-centre.extend(0.0));
        let clip_from_world = patch_from_clip * land.camera.clip_from_world;
        // Unless culling is frozen elsewhere, only the trees in the patch are drawn.
        if land.viewpoint.clip_from_world == land.camera.clip_from_world {
            land.viewpoint.clip_from_world = clip_from_world;
        }
        land.camera.clip_from_world = clip_from_world;
        // Normals show no shadows, so a forest changes only the pixels that it covers.
        land.cascades.clear();
        (stage.inspection, frame.size) = (Inspection::Normals, PATCH);

        let forests = land.forests.clone();
        let mut without = |hidden: usize| {
            let others = forests.iter().enumerate().filter(|(index, _)| *index != hidden);
            if let Some(land) = &mut frame.stages[0].land {
                land.forests = others.map(|(_, forest)| forest.clone()).collect();
            }
            self.draw_aside(&frame)
        };
        let (all, mut covers) = (without(forests.len())?, Vec::new());
        for index in 0..forests.len() {
            covers.push((without(index)?.iter().zip(&all).filter(|(a, b)| a != b).count(), index));
        }
        Ok(covers.into_iter().max().filter(|(cover, _)| *cover > 0).map(|(_, index)| index))
    }

    /// A frame's bytes, or none while a picture is missing. The canvas and the figures stay as they are.
    fn draw_aside(&mut self, frame: &Frame) -> Result<Vec<u8>> {
        let (canvas, stats, timer) = (self.canvas.take(), self.stats.clone(), self.timer.take());
        let drawn = self.draw(frame, Patience::Live);
        (self.stats, self.timer) = (stats, timer);
        let aside = std::mem::replace(&mut self.canvas, canvas);
        drawn?;
        aside.map_or(Ok(Vec::new()), |canvas| Ok(canvas.read(self.gpu())?.pixels))
    }
}

fn nearest_hit(index: usize, piece: &Piece, points: &[Point], ray: &Ray) -> Option<Hit> {
    let triangles = piece.triangles();
    let instances = points.chunks(piece.vertex_count()).enumerate();
    let hits = instances.flat_map(|(instance, points)| {
        triangles.iter().filter_map(move |corners| {
            let [a, b, c] = corners.map(|corner| &points[corner as usize]);
            let (distance, weights) = ray.hit([a.position, b.position, c.position])?;
            let normal = (b.position - a.position).cross(c.position - a.position);
            let uv = a.uv + (b.uv - a.uv) * weights.x + (c.uv - a.uv) * weights.y;
            let on_top = (normal.dot(ray.direction) < 0.0) != piece.is_mirrored();
            Some(Hit { piece: index, instance, uv, on_top, distance })
        })
    });
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
