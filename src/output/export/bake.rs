//! Samples a take into tracks: twice in each step, and more often where things move fast.

use std::collections::HashMap;

use super::{
    Export,
    snapshot::{self, Patch, Snapshot},
    track::{self, Pose, Track},
};
use crate::{
    content::Picture,
    diagnostic::{Diagnostic, Result},
    frame::{Print, Shape},
    output::{Progress, Watcher, take::Take},
    param::Value,
    runtime::{Runtime, STEP},
};

const MAX_SECONDS: f64 = 600.0;
const MAX_BYTES: usize = 1 << 30;
const LEAST_BYTES_PER_VERTEX: usize = 144;
/// How often a step may be halved.
const HALVINGS: u32 = 4;
/// Halving leaves a quarter of this share of the tolerance between two samples.
const MIDWAY_SHARE: f32 = 0.5;

/// What a patch keeps for as long as it is one mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    name: String,
    /// Which part of a model, or which side of a stack of leaves.
    part: usize,
    vertices: usize,
    is_mirrored: bool,
    pictures: [Option<Picture>; 2],
    /// Counts those that are alike in all of that.
    twin: usize,
}

struct Baker<'a> {
    export: &'a Export,
    runtime: &'a mut Runtime,
    take: &'a Take,
    tracks: Vec<Track>,
    known: HashMap<Identity, usize>,
    /// The tracks in the last sample.
    shown: Vec<usize>,
}

pub fn bake(
    export: &Export,
    runtime: &mut Runtime,
    take: &Take,
    watcher: Watcher,
) -> Result<Vec<Track>> {
    if take.length > MAX_SECONDS {
        let error = Diagnostic::new(format!("a baked animation is at most {MAX_SECONDS} s long"));
        return Err(error.help("give a shorter --duration"));
    }
    hold_grids(runtime);
    let mut baker = Baker {
        export,
        runtime,
        take,
        tracks: Vec::new(),
        known: HashMap::new(),
        shown: Vec::new(),
    };
    let start = export.time.unwrap_or_default();
    let mut last = baker.sample(start)?;
    baker.record(&last)?;
    let steps = take.frames_at(STEP.recip());
    for step in 1..=steps {
        watcher(Progress::new(baker.runtime, step - 1, steps))?;
        let next = baker.sample(start + step as f64 * STEP)?;
        baker.fill_in(&last, &next, HALVINGS)?;
        baker.record(&next)?;
        last = next;
    }
    baker.tracks.iter_mut().for_each(Track::finish);
    if baker.tracks.is_empty() { Err(last.nothing()) } else { Ok(baker.tracks) }
}

/// A grid that followed the screen would change from frame to frame.
fn hold_grids(runtime: &mut Runtime) {
    let project = runtime.playback.project.clone();
    for object in &project.objects {
        if let Ok(slot) = project.catalog.resolve_live(&format!("{}.grid", object.name)) {
            let cells = snapshot::grid(&project, object).as_dvec2();
            runtime.tweak(slot, Some(Value::vector(cells.to_array())));
        }
    }
}

impl Baker<'_> {
    fn sample(&mut self, time: f64) -> Result<Snapshot> {
        let mut stage = self.take.world(self.runtime, time)?;
        snapshot::select(&mut stage, self.runtime.project(), self.export.object.as_deref());
        let vertices = stage.pieces.iter().map(|it| it.vertex_count() * it.instances.len());
        check_size(vertices.sum::<usize>() * LEAST_BYTES_PER_VERTEX)?;
        Snapshot::take(self.runtime, stage, self.export.object.as_deref())
    }

    /// Records the samples between two, which lie in one step.
    fn fill_in(&mut self, from: &Snapshot, to: &Snapshot, halvings: u32) -> Result<()> {
        let middle = self.sample(from.time.midpoint(to.time))?;
        if halvings == 1 || is_midway([from, &middle, to], MIDWAY_SHARE * self.export.tolerance()) {
            return self.record(&middle);
        }
        self.fill_in(from, &middle, halvings - 1)?;
        self.record(&middle)?;
        self.fill_in(&middle, to, halvings - 1)
    }

    fn record(&mut self, snapshot: &Snapshot) -> Result<()> {
        let time = snapshot.time - self.export.time.unwrap_or_default();
        let before = std::mem::take(&mut self.shown);
        for (identity, patch) in identified(snapshot) {
            let index = *self.known.entry(identity).or_insert_with(|| {
                self.tracks.push(Track::new(&patch, self.export.tolerance()));
                self.tracks.len() - 1
            });
            self.tracks[index].add(time, Pose::of(&patch));
            self.shown.push(index);
        }
        self.shown.sort_unstable();
        for gone in before.into_iter().filter(|index| self.shown.binary_search(index).is_err()) {
            self.tracks[gone].hide(time);
        }
        check_size(self.tracks.iter().map(Track::bytes).sum())
    }
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    let error =
        Diagnostic::new(format!("this export is over the limit of {} GiB", MAX_BYTES >> 30));
    Err(error
        .help("try one --object, a shorter --duration, a larger --tolerance or a coarser `grid`"))
}

fn identified(snapshot: &Snapshot) -> Vec<(Identity, Patch<'_>)> {
    let mut twins = HashMap::new();
    let identify = |patch: &Patch| Identity {
        name: patch.name.clone(),
        part: match &patch.piece.shape {
            Shape::Mesh { part, .. } => *part,
            Shape::Leaf(leaf) => leaf.side as usize,
            _ => 0,
        },
        vertices: patch.points.len(),
        is_mirrored: patch.is_mirrored(),
        pictures: patch.piece.faces.each_ref().map(|face| match &face.print {
            Print::Picture(picture) => Some(picture.clone()),
            _ => None,
        }),
        twin: 0,
    };
    let number = |patch| {
        let identity = identify(&patch);
        let twin = *twins.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(0);
        (Identity { twin, ..identity }, patch)
    };
    snapshot.patches().into_iter().map(number).collect()
}

/// Whether the second of three is, within a share of each width, halfway between the others.
fn is_midway(snapshots: [&Snapshot; 3], tolerance: f32) -> bool {
    let [from, middle, to] = snapshots.map(identified);
    let is_near = |(((a, from), (b, middle)), (c, to)): (((_, Patch), (_, Patch)), (_, Patch))| {
        let limit = tolerance * track::width(&middle);
        let mut points = from.points.iter().zip(middle.points).zip(to.points);
        [&a, &c] == [&b; 2]
            && points
                .all(|((a, b), c)| a.position.midpoint(c.position).distance(b.position) <= limit)
    };
    [from.len(), to.len()] == [middle.len(); 2] && from.into_iter().zip(middle).zip(to).all(is_near)
}
