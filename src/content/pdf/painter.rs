//! Draws the pages of PDFs.

use std::sync::Arc;

use hayro::{
    RenderCache, RenderSettings,
    hayro_interpret::{InterpreterCache, TransformExt},
    hayro_syntax::page::Page,
    kurbo::Affine,
    vello_cpu::{
        Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit,
        color::palette::css::WHITE, peniko::ImageAlphaType,
    },
};
use self_cell::self_cell;

use super::{
    Parsed, Pdf, scan,
    substitutes::Substitutes,
    survey::{self, Survey},
};
use crate::{
    content::{Image, failure::damaged, image::Window},
    diagnostic::Result,
};

/// What hayro has worked out from the file that was drawn last.
#[derive(Default)]
pub struct PdfPainter(Option<Session>);

self_cell!(
    struct Session {
        owner: Arc<Parsed>,
        #[not_covariant]
        dependent: Caches,
    }
);

#[derive(Default)]
struct Caches<'a> {
    render: RenderCache<'a>,
    survey: InterpreterCache<'a>,
    substitutes: Arc<Substitutes>,
    /// Kept for its buffers.
    context: Option<RenderContext>,
}

impl PdfPainter {
    pub fn draw(&mut self, pdf: &Pdf, page: usize, window: Window) -> Result<Image> {
        let parsed = pdf.parsed();
        // It is put back only after a success: the caches would hide a fault the second time.
        let kept = self.0.take().filter(|session| Arc::ptr_eq(session.borrow_owner(), &parsed));
        let mut session =
            kept.unwrap_or_else(|| Session::new(parsed.clone(), |_| Caches::default()));
        let image = session
            .with_dependent_mut(|parsed, caches| draw(&parsed.pages()[page], caches, window));
        self.0 = image.is_ok().then_some(session);
        pdf.count(parsed.pages()[page].page_stream().map_or(0, <[u8]>::len))?;
        image
    }
}

fn draw<'a>(page: &'a Page<'a>, caches: &mut Caches<'a>, window: Window) -> Result<Image> {
    if page.page_stream().is_none() && page.raw().contains_key(b"Contents") {
        return Err(damaged("the page's content cannot be decoded"));
    }
    let image = render(page, caches, window)?;
    if caches.substitutes.is_unused() {
        return Ok(image);
    }
    let survey = Survey::of(page, &caches.survey, caches.substitutes.settings());
    match caches.substitutes.improved_for(&survey.texts)? {
        None => Ok(image),
        // They serve this page alone, so that no page depends on which were drawn before it.
        Some(better) => {
            render(page, &mut Caches { substitutes: Arc::new(better), ..Caches::default() }, window)
        }
    }
}

fn render<'a>(page: &'a Page<'a>, caches: &mut Caches<'a>, window: Window) -> Result<Image> {
    let size = window.size();
    let (width, height) = page.render_dimensions();
    let scale = window.whole.as_dvec2() / glam::Vec2::new(width, height).as_dvec2();
    let window_from_page = Affine::translate((-f64::from(window.left), 0.0))
        * Affine::scale_non_uniform(scale.x, scale.y)
        * page.initial_transform(true).to_kurbo();
    let survey = || Survey::of(page, &caches.survey, caches.substitutes.settings());
    if let Some(image) = scan::draw(page, survey, window_from_page, size) {
        return Ok(image);
    }
    // Hinting would change the shapes of letters from one size to the next.
    let options =
        RenderSettings { hinting: false, force_image_interpolation: true, ..Default::default() };
    let mut settings = caches.substitutes.settings();
    let fault = survey::watch_for_faults(&mut settings);

    let context = caches.context.get_or_insert_with(|| RenderContext::new(1, 1));
    context.reset_and_resize(size.x as u16, size.y as u16);
    hayro::render_into(page, &caches.render, &settings, &options, context, window_from_page);
    if let Some(fault) = fault.get() {
        return Err(damaged(fault));
    }
    context.flush();
    let mut pixmap = Pixmap::new(context.width(), context.height());
    let on_paper =
        RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
    context.render_with(&mut pixmap, &mut Resources::default(), on_paper);
    // Opaque pixels are the same either way, and this way is not a pass over them.
    Ok(Image { size, pixels: pixmap.take_rgba8(ImageAlphaType::AlphaPremultiplied) })
}
