//! The Open dialog: a gallery of the examples, recent files, and the folders of this machine.

use std::{
    fs,
    path::{Path, PathBuf},
};

use egui::{Button, Key, RichText, ScrollArea, Sense, StrokeKind, TextEdit, Ui, vec2};

use super::{
    style,
    thumbnails::{Subject, Thumbnails},
    widgets::heading,
};
use crate::{
    source::{self, Files},
    studio::{Memory, player::Player},
};

const OPENS: [&str; 13] =
    ["toml", "pdf", "cbz", "zip", "png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff", "svg"];
const CARD: egui::Vec2 = vec2(144.0, 81.0);
const COLUMNS: usize = 3;
const LIST_WIDTH: f32 = 310.0;
const SHOWN_RECENT: usize = 5;

pub struct Chooser {
    /// Each with the comment that it opens with.
    examples: Vec<(PathBuf, String)>,
    recent: Vec<PathBuf>,
    folder: PathBuf,
    typed: String,
    /// Folders first, and each with whether it is one.
    listing: Vec<(bool, String)>,
    is_new: bool,
}

impl Chooser {
    pub fn new(player: &Player, memory: &Memory) -> Self {
        let example = |name: String| {
            let path = source::resolve(Path::new(""), &format!("{name}.toml"));
            let text = Files::default().text(&path).ok()?;
            let comment: Vec<_> =
                text.body.lines().map_while(|line| line.strip_prefix("# ")).collect();
            Some((path, comment.join(" ")))
        };
        let mut chooser = Self {
            examples: source::builtin_names("toml").into_iter().filter_map(example).collect(),
            recent: memory.recent(),
            folder: PathBuf::new(),
            typed: String::new(),
            listing: Vec::new(),
            is_new: true,
        };
        let near = dunce::canonicalize(&player.tweaks.request.input).ok();
        chooser.enter(near.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")));
        chooser
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = source::real_path(folder);
        self.typed.clear();
        let paths =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let entries = paths.filter(|path| path.is_dir() || source::has_extension(path, &OPENS));
        let named = entries
            .filter_map(|path| Some((path.is_dir(), path.file_name()?.to_str()?.to_owned())));
        self.listing = named.filter(|(_, name)| !name.starts_with('.')).collect();
        self.listing
            .sort_by(|a, b| b.0.cmp(&a.0).then_with(|| alphanumeric_sort::compare_str(&a.1, &b.1)));
        self.listing.splice(..0, self.folder.parent().map(|_| (true, "..".into())));
    }

    /// Returns what is to be opened.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        player: &Player,
        thumbnails: &mut Thumbnails,
    ) -> Option<PathBuf> {
        let height = (ui.ctx().content_rect().height() - 120.0).clamp(160.0, 480.0);
        ui.heading(RichText::new("Open").color(style::BRIGHT));
        let column = |ui: &mut Ui, width, content: &mut dyn FnMut(&mut Ui) -> Option<PathBuf>| {
            let layout = egui::Layout::top_down(egui::Align::Min);
            ui.allocate_ui_with_layout(vec2(width, height), layout, |ui| {
                ui.set_min_size(vec2(width, height));
                content(ui)
            })
            .inner
        };
        ui.horizontal_top(|ui| {
            let file = column(ui, LIST_WIDTH, &mut |ui| self.recent(ui).or(self.browser(ui)));
            ui.add_space(18.0);
            let width = COLUMNS as f32 * (CARD.x + 10.0);
            file.or(column(ui, width, &mut |ui| self.gallery(ui, player, thumbnails)))
        })
        .inner
    }

    fn recent(&self, ui: &mut Ui) -> Option<PathBuf> {
        if !self.recent.is_empty() {
            heading(ui, "Recent");
        }
        let mut chosen = None;
        for path in self.recent.iter().take(SHOWN_RECENT) {
            let name =
                |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let button = row(ui, &name(path), &name(source::folder_of(path)))
                .on_hover_text(path.display().to_string());
            chosen = chosen.or(button.clicked().then(|| path.clone()));
        }
        chosen
    }

    fn browser(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        heading(ui, &self.folder.display().to_string());
        let field = TextEdit::singleline(&mut self.typed).hint_text("Type a path, or choose below");
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Path");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered || (self.is_new && !ui.is_sizing_pass()) {
            field.request_focus();
            self.is_new = false;
        }
        let mut chosen = is_entered.then(|| self.folder.join(self.typed.trim()));
        let height = ui.spacing().interact_size.y;
        let list = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        list.max_height(ui.available_height() - 30.0).show_rows(
            ui,
            height,
            self.listing.len(),
            |ui, rows| {
                for (is_folder, name) in &self.listing[rows] {
                    if row(ui, name, if *is_folder { "folder" } else { "" }).clicked() {
                        chosen = Some(self.folder.join(name));
                    }
                }
            },
        );
        if ui.button("Open this folder's pictures as a book").clicked() {
            return Some(self.folder.clone());
        }
        if let Some(folder) = chosen.take_if(|path| path.is_dir()) {
            self.enter(&folder);
        }
        chosen
    }

    fn gallery(
        &self,
        ui: &mut Ui,
        player: &Player,
        thumbnails: &mut Thumbnails,
    ) -> Option<PathBuf> {
        heading(ui, "Examples");
        let mut chosen = None;
        ScrollArea::vertical().id_salt("examples").show(ui, |ui| {
            for examples in self.examples.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 10.0;
                    for (path, about) in examples {
                        let name = path.file_stem().unwrap_or_default().to_string_lossy();
                        let (place, card) =
                            ui.allocate_exact_size(CARD + vec2(0.0, 24.0), Sense::click());
                        card.widget_info(|| {
                            egui::WidgetInfo::labeled(
                                egui::Role::Button,
                                true,
                                format!("Example {name}"),
                            )
                        });
                        let picture = place.with_max_y(place.top() + CARD.y);
                        if ui.is_rect_visible(place) {
                            thumbnails.show(
                                ui,
                                picture,
                                Subject::Scene(path.clone()),
                                player.runtime.renderer.gpu(),
                            );
                        }
                        card.hovered().then(|| {
                            ui.painter().rect_stroke(
                                picture,
                                0,
                                (2.0, style::ACCENT),
                                StrokeKind::Inside,
                            )
                        });
                        let font = egui::FontId::proportional(13.0);
                        ui.painter().text(
                            picture.left_bottom() + vec2(0.0, 3.0),
                            egui::Align2::LEFT_TOP,
                            &name,
                            font,
                            style::TEXT,
                        );
                        chosen = chosen
                            .take()
                            .or(card.on_hover_text(about).clicked().then(|| path.clone()));
                    }
                });
            }
        });
        chosen
    }
}

fn row(ui: &mut Ui, name: &str, note: &str) -> egui::Response {
    let button =
        Button::selectable(false, name).right_text(RichText::new(note).small().weak()).truncate();
    ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).accessible_name(name)
}
