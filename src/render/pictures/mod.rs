//! The pictures on the GPU. Only those that frames ask for are decoded, at the size they show at,
//! and each takes the place of one that is no longer wanted. So memory follows the view.

mod mipmaps;
mod shelf;
mod wants;
mod workers;

use std::{collections::HashMap, sync::Arc};

use glam::UVec2;

pub use mipmaps::Mipmaps;
pub use shelf::layered;
pub use workers::premultiply;

use super::{Gpu, Pipelines};
use crate::{
    content::Picture,
    diagnostic::{Diagnostic, Result},
    frame::{Effect, Frame, Piece, Print, Stage},
    shader::{MAX_PICTURES, Shader},
};
use shelf::{Place, Shelf, layer_view};
use wants::{Format, Want, Wants, distinct};
use workers::{Decoded, Workers};

/// Frames after which a shelf that nothing has wanted is given back.
const SHELF_LIFE: u64 = 240;
const MAX_SHELF_BYTES: usize = 256 << 20;
/// How many decoded pictures a window takes in for each frame.
const UPLOADS_PER_FRAME: usize = 2;
const WHITE: ShelfId = 0;

type ShelfId = u64;
/// The shelf and layer that another scene is drawn into.
type Inset = (ShelfId, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// Waits for each picture at its proper size, so that a frame is the same every time.
    Exact,
    /// Makes do with a copy of any size, and decodes ahead.
    Live,
}

/// Where the pictures of a piece's two faces are.
#[derive(Clone, Copy)]
pub struct Prints {
    pub shelves: [ShelfId; 2],
    pub layers: [u32; 2],
    pub has_alpha: bool,
}

impl Prints {
    /// The layer of a face with no picture, which shares the other face's shelf.
    pub const BLANK: u32 = u32::MAX;
}

#[derive(Clone)]
struct Held {
    format: Format,
    shelf: ShelfId,
    layer: u32,
    has_alpha: bool,
    fault: Option<Diagnostic>,
}

pub struct Pictures {
    pipelines: Arc<Pipelines>,
    wake: Arc<dyn Fn() + Send + Sync>,
    workers: Workers,
    shelves: std::collections::BTreeMap<ShelfId, Shelf>,
    next_shelf: ShelfId,
    held: HashMap<Picture, Vec<Held>>,
    /// The copy of each picture that this frame's faces show.
    shown: HashMap<Picture, Held>,
    insets: Vec<Inset>,
    /// One white texel.
    pub white: wgpu::TextureView,
    no_parameters: wgpu::BindGroup,
    frame: u64,
}

impl Pictures {
    pub fn new(pipelines: Arc<Pipelines>, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let white = Shelf::white(&pipelines.gpu);
        let plain = layer_view(white.view.texture(), 0, None);
        let nothing = vec![wgpu::BindingResource::TextureView(&plain); MAX_PICTURES];
        Self {
            workers: Workers::new(&pipelines.gpu, wake.clone()),
            no_parameters: pipelines.gpu.bind_group(&pipelines.layouts.parameters, &nothing),
            shelves: [(WHITE, white)].into(),
            white: plain,
            next_shelf: WHITE + 1,
            pipelines,
            wake,
            held: HashMap::new(),
            shown: HashMap::new(),
            insets: Vec::new(),
            frame: 1,
        }
    }

    /// Returns whether every picture of the frame has a copy to show.
    pub fn fetch(&mut self, frame: &Frame, patience: Patience) -> bool {
        self.frame += 1;
        let mut wants = Wants::of(frame);
        if patience == Patience::Exact {
            wants.soon.clear();
        }
        self.take_in(&wants, patience);
        self.give_back(|shelf, now| shelf.last_used() + SHELF_LIFE < now);

        let mut shown = HashMap::new();
        for want in &wants.now {
            let Some(held) = self.nearest(want) else { return false };
            if !want.format.is_parameter || held.fault.is_some() {
                shown.insert(want.picture.clone(), held.clone());
            }
        }
        self.shown = shown;
        true
    }

    /// Waits for the pictures that a stage's shaders read, which a probe needs too.
    pub fn fetch_parameters(&mut self, stage: &Stage) -> Result<()> {
        let now = distinct(Want::parameters_of(stage));
        if now.iter().any(|want| self.exact(want).is_none()) {
            self.take_in(&Wants { now, soon: Vec::new() }, Patience::Exact);
        }
        self.pipelines.gpu.check()
    }

    fn take_in(&mut self, wants: &Wants, patience: Patience) {
        let all = || wants.now.iter().chain(&wants.soon);
        all().for_each(|want| self.keep(want));
        self.ask(wants);
        let mut missing = wants.now.iter().filter(|want| self.exact(want).is_none()).count();
        let mut encoder = None;
        // A window that has nothing to show yet has no frame to keep smooth.
        let is_showing = wants.now.iter().all(|want| self.nearest(want).is_some());
        for taken in 0.. {
            if patience == Patience::Live && is_showing && taken == UPLOADS_PER_FRAME {
                (self.wake)();
                break;
            }
            let Some(decoded) = self.workers.collect(patience == Patience::Exact && missing > 0)
            else {
                break;
            };
            if self.exact(&decoded.want).is_none()
                && all().any(|want| want.picture == decoded.want.picture)
            {
                missing -= usize::from(wants.now.contains(&decoded.want));
                let alike = all()
                    .filter(|want| want.format == decoded.want.format && self.exact(want).is_none())
                    .count();
                self.store(
                    decoded,
                    alike,
                    encoder.get_or_insert_with(|| self.pipelines.gpu.encoder()),
                );
            }
        }
        if let Some(encoder) = encoder {
            self.pipelines.gpu.queue.submit([encoder.finish()]);
        }
    }

    /// Pictures with no copy at all come before those that only want a sharper one.
    fn ask(&self, wants: &Wants) {
        let missing = wants.now.iter().chain(&wants.soon).filter(|want| self.exact(want).is_none());
        let (blank, coarse): (Vec<_>, Vec<_>) =
            missing.partition(|want| self.nearest(want).is_none());
        self.workers.ask_for(blank.into_iter().chain(coarse));
    }

    fn keep(&mut self, want: &Want) {
        let Some(&Held { shelf, layer, .. }) = self.nearest(want) else { return };
        self.shelves
            .entry(shelf)
            .and_modify(|shelf| shelf.places[layer as usize].used = self.frame);
    }

    fn exact(&self, want: &Want) -> Option<&Held> {
        self.held.get(&want.picture)?.iter().find(|held| held.format == want.format)
    }

    fn nearest(&self, want: &Want) -> Option<&Held> {
        let copies = self.held.get(&want.picture)?.iter();
        let stand_ins =
            copies.filter(|held| !want.format.is_parameter && !held.format.is_parameter);
        self.exact(want).or_else(|| stand_ins.max_by_key(|held| held.format.size.x))
    }

    fn store(&mut self, decoded: Decoded, alike: usize, encoder: &mut wgpu::CommandEncoder) {
        let Decoded { want, rows, has_alpha, fault } = decoded;
        let (shelf, layer) = self.free_place(want.format, alike, Some(want.clone()));
        self.shelves[&shelf].copy_in(encoder, &rows, layer);
        self.pipelines.mipmaps().fill(encoder, self.shelves[&shelf].view.texture(), layer);
        let held = Held { format: want.format, shelf, layer, has_alpha, fault };
        self.held.entry(want.picture).or_default().push(held);
    }

    /// Takes the place that was wanted longest ago, or one on a new shelf with room for `alike`.
    fn free_place(&mut self, format: Format, alike: usize, holds: Option<Want>) -> (ShelfId, u32) {
        let shelves =
            self.shelves.iter().filter(|(id, shelf)| **id != WHITE && shelf.format == format);
        let places = shelves.flat_map(|(id, shelf)| {
            shelf.places.iter().zip(0..).map(|(place, layer)| (place.used, *id, layer))
        });
        let (id, layer) = match places.min().filter(|(used, ..)| *used < self.frame) {
            Some((_, id, layer)) => (id, layer),
            None => (self.add_shelf(format, alike), 0),
        };
        let place = self.shelves.get_mut(&id).map(|shelf| &mut shelf.places[layer as usize]);
        let evicted = place
            .and_then(|place| std::mem::replace(place, Place { holds, used: self.frame }).holds);
        evicted.inspect(|want| self.forget(want));
        (id, layer)
    }

    fn add_shelf(&mut self, format: Format, layers: usize) -> ShelfId {
        // The view has changed, so sizes that it no longer wants make room.
        self.give_back(|shelf, now| shelf.last_used() + 1 < now);
        let most = self.pipelines.gpu.device.limits().max_texture_array_layers as usize;
        let layers = layers.min(most).min(MAX_SHELF_BYTES / format.bytes()).max(1);
        self.shelves.insert(self.next_shelf, Shelf::new(&self.pipelines.gpu, format, layers));
        self.next_shelf += 1;
        self.next_shelf - 1
    }

    fn give_back(&mut self, is_stale: impl Fn(&Shelf, u64) -> bool) {
        let now = self.frame;
        let stale: Vec<_> =
            self.shelves.extract_if(WHITE + 1.., |_, shelf| is_stale(shelf, now)).collect();
        for place in stale.iter().flat_map(|(_, shelf)| &shelf.places) {
            place.holds.as_ref().inspect(|want| self.forget(want));
        }
    }

    fn forget(&mut self, want: &Want) {
        self.shown.remove(&want.picture);
        let mut copies = self.held.remove(&want.picture).unwrap_or_default();
        copies.retain(|held| held.format != want.format);
        if !copies.is_empty() {
            self.held.insert(want.picture.clone(), copies);
        }
    }

    /// A texture to draw another scene into.
    pub fn inset_shelf(&mut self, size: UVec2) -> (Inset, wgpu::TextureView) {
        let (shelf, layer) = self.free_place(Format::color(size), 1, None);
        ((shelf, layer), layer_view(self.shelves[&shelf].view.texture(), layer, Some(0)))
    }

    pub fn finish_inset(&self, (shelf, layer): Inset) {
        let mut encoder = self.pipelines.gpu.encoder();
        self.pipelines.mipmaps().fill(&mut encoder, self.shelves[&shelf].view.texture(), layer);
        self.pipelines.gpu.queue.submit([encoder.finish()]);
    }

    /// Says what [`Print::Inset`] means, for the frame that is drawn next.
    pub fn show_insets(&mut self, insets: Vec<Inset>) {
        self.insets = insets;
    }

    pub fn prints(&self, piece: &Piece) -> Prints {
        let [front, back] = piece.faces.each_ref().map(|face| match &face.print {
            Print::Blank => None,
            Print::Picture(picture) => {
                self.shown.get(picture).map(|held| (held.shelf, held.layer, held.has_alpha))
            }
            Print::Inset(index) => {
                self.insets.get(*index).map(|(shelf, layer)| (*shelf, *layer, false))
            }
        });
        let blank = (front.or(back).map_or(WHITE, |other| other.0), Prints::BLANK, false);
        let [front, back] = [front, back].map(|found| found.unwrap_or(blank));
        Prints {
            shelves: [front.0, back.0],
            layers: [front.1, back.1],
            has_alpha: front.2 || back.2,
        }
    }

    pub fn shelf_view(&self, shelf: ShelfId) -> &wgpu::TextureView {
        &self.shelves[&shelf].view
    }

    pub fn parameters(&self, shader: &Shader, pictures: &[Option<Picture>]) -> wgpu::BindGroup {
        if pictures.iter().all(Option::is_none) {
            return self.no_parameters.clone();
        }
        let views = self.views(Want::parameters(shader, pictures));
        let views = views.each_ref().map(wgpu::BindingResource::TextureView);
        self.pipelines.gpu.bind_group(&self.pipelines.layouts.parameters, &views)
    }

    pub fn of_bend(&self, bend: Option<&Effect>) -> [wgpu::TextureView; MAX_PICTURES] {
        self.views(bend.into_iter().flat_map(|bend| Want::parameters(&bend.shader, &bend.pictures)))
    }

    fn views(
        &self,
        mut wants: impl Iterator<Item = Option<Want>>,
    ) -> [wgpu::TextureView; MAX_PICTURES] {
        std::array::from_fn(|_| match wants.next().flatten().and_then(|want| self.exact(&want)) {
            Some(held) => layer_view(self.shelves[&held.shelf].view.texture(), held.layer, None),
            None => self.white.clone(),
        })
    }

    pub fn faults(&self) -> Vec<Diagnostic> {
        let mut faults: Vec<_> =
            self.shown.values().filter_map(|held| held.fault.clone()).collect();
        faults.sort_by(|a, b| a.message.cmp(&b.message));
        faults
    }

    pub fn memory(&self) -> usize {
        self.shelves.values().map(|shelf| shelf.format.bytes() * shelf.places.len()).sum()
    }
}

pub fn sampler(gpu: &Gpu, repeats: bool, anisotropy: u16) -> wgpu::Sampler {
    // Mesa's software driver scatters wrongly filtered specks, and takes minutes out to a horizon.
    let anisotropy_clamp = if gpu.is_software() { 1 } else { anisotropy };
    let mode = if repeats { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: mode,
        address_mode_v: mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..Default::default()
    })
}
