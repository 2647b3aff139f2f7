//! The pictures on the GPU. Only those that frames ask for are decoded, at the size they show at,
//! and each takes the place of one that is no longer wanted. So memory follows the view.

mod mipmaps;
mod shelf;
mod staged;
mod stock;
mod texels;
mod wants;
mod workers;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use glam::UVec2;

pub use mipmaps::Mipmaps;
pub use shelf::layered;
pub use texels::premultiply;

use super::{Gpu, Pipelines};
use crate::{
    content::Picture,
    diagnostic::{Diagnostic, Result},
    frame::{Effect, Frame, Piece, Print, Stage},
    shader::{MAX_PICTURES, Shader},
};
use shelf::layer_view;
use stock::{Held, ShelfId, Stock, WHITE};
use wants::{Format, Want, Wants, distinct};
use workers::Workers;

/// A window takes in decoded pictures until a frame has had this many, or this many bytes.
const UPLOADS_PER_FRAME: usize = 8;
/// Whoever waits for pictures hands them on in lots of this size too, which frees their buffers.
const UPLOAD_BYTES: usize = 8 << 20;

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

pub struct Pictures {
    pipelines: Arc<Pipelines>,
    wake: Arc<dyn Fn() + Send + Sync>,
    workers: Workers,
    stock: Stock,
    /// The copy of each picture that this frame's faces show.
    shown: HashMap<Picture, Held>,
    insets: Vec<Inset>,
    /// One white texel.
    pub white: wgpu::TextureView,
    no_parameters: wgpu::BindGroup,
}

impl Pictures {
    pub fn new(pipelines: Arc<Pipelines>, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let stock = Stock::new(&pipelines.gpu);
        let white = layer_view(stock.view(WHITE).texture(), 0, None);
        let nothing = vec![wgpu::BindingResource::TextureView(&white); MAX_PICTURES];
        Self {
            workers: Workers::new(&pipelines.gpu, wake.clone()),
            no_parameters: pipelines.gpu.bind_group(&pipelines.layouts.parameters, &nothing),
            stock,
            white,
            pipelines,
            wake,
            shown: HashMap::new(),
            insets: Vec::new(),
        }
    }

    /// Returns whether every picture of the frame has a copy to show.
    pub fn fetch(&mut self, frame: &Frame, patience: Patience) -> bool {
        self.stock.begin_frame();
        let mut wants = Wants::of(frame);
        if patience == Patience::Exact {
            wants.soon.clear();
        }
        self.take_in(&wants, patience);

        let mut shown = HashMap::with_capacity(wants.now.len());
        for want in &wants.now {
            let Some(held) = self.stock.nearest(want) else { return false };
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
        if now.iter().any(|want| self.stock.exact(want).is_none()) {
            self.take_in(&Wants { now, soon: Vec::new() }, Patience::Exact);
        }
        self.pipelines.gpu.check()
    }

    fn take_in(&mut self, wants: &Wants, patience: Patience) {
        let (mut blank, mut coarse, mut awaited) = (Vec::new(), Vec::new(), HashSet::new());
        // A window that has nothing to show yet has no frame to keep smooth.
        let mut is_showing = patience == Patience::Live;
        for (index, want) in wants.now.iter().chain(&wants.soon).enumerate() {
            let kept = self.stock.keep(want);
            match kept {
                Some(format) if format == want.format => continue,
                Some(_) => coarse.push(want),
                None => blank.push(want),
            }
            is_showing &= kept.is_some() || index >= wants.now.len();
            awaited.extend((patience == Patience::Exact).then_some(want));
        }
        // Pictures with no copy at all come before those that only want a sharper one.
        let missing = [blank, coarse].concat();
        self.workers.ask_for(missing.iter().copied());
        let lacking: HashSet<_> = missing.iter().map(|want| &want.picture).collect();
        let mut alike = HashMap::<Format, usize>::new();
        for want in missing.into_iter().collect::<HashSet<_>>() {
            *alike.entry(want.format).or_default() += 1;
        }

        let gpu = &self.pipelines.gpu;
        loop {
            let (mut encoder, mut count, mut bytes) = (None, 0, 0);
            let mut is_full = false;
            while !is_full && let Some(decoded) = self.workers.collect(!awaited.is_empty()) {
                let want = &decoded.want;
                if self.stock.exact(want).is_some() || !lacking.contains(&want.picture) {
                    continue;
                }
                awaited.remove(want);
                (count, bytes) = (count + 1, bytes + want.format.bytes());
                is_full = bytes >= UPLOAD_BYTES || is_showing && count == UPLOADS_PER_FRAME;
                let left = alike.entry(want.format).or_default();
                self.stock.store(decoded, *left, encoder.get_or_insert_with(|| gpu.encoder()));
                *left = left.saturating_sub(1);
            }
            encoder.map(|encoder| gpu.queue.submit([encoder.finish()]));
            if !is_full {
                return;
            } else if is_showing {
                return (self.wake)();
            }
        }
    }

    /// A texture to draw another scene into.
    pub fn inset_shelf(&mut self, size: UVec2) -> (Inset, wgpu::TextureView) {
        let (shelf, layer) = self.stock.take_place(Format::color(size), 1, None);
        ((shelf, layer), layer_view(self.stock.view(shelf).texture(), layer, Some(0)))
    }

    pub fn finish_inset(&self, (shelf, layer): Inset) {
        let mut encoder = self.pipelines.gpu.encoder();
        self.pipelines.mipmaps().fill(&mut encoder, self.stock.view(shelf).texture(), layer);
        self.pipelines.gpu.queue.submit([encoder.finish()]);
    }

    /// Says what [`Print::Inset`] means, for the frame that is drawn next.
    pub fn show_insets(&mut self, insets: Vec<Inset>) {
        self.insets = insets;
    }

    pub fn prints(&self, piece: &Piece) -> Prints {
        let [front, back] = piece.faces.each_ref().map(|face| match &face.print {
            Print::Blank => None,
            Print::Picture(picture) => self
                .shown
                .get(picture)
                .filter(|held| self.stock.has(held.shelf))
                .map(|held| (held.shelf, held.layer, held.has_alpha)),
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
        self.stock.view(shelf)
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
        std::array::from_fn(|_| {
            match wants.next().flatten().and_then(|want| self.stock.exact(&want)) {
                Some(held) => layer_view(self.stock.view(held.shelf).texture(), held.layer, None),
                None => self.white.clone(),
            }
        })
    }

    pub fn faults(&self) -> Vec<Diagnostic> {
        let mut faults: Vec<_> =
            self.shown.values().filter_map(|held| held.fault.clone()).collect();
        faults.sort_by(|a, b| a.message.cmp(&b.message));
        faults
    }

    pub fn memory(&self) -> usize {
        self.stock.memory()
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
