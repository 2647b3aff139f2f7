//! Errors and printed lines: on stderr once, and over the picture for as long as they hold.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use egui::{Align2, Color32, RichText, Ui};

use crate::diagnostic::Diagnostic;

const LINE_LIFE: Duration = Duration::from_secs(6);
const MAX_LINES: usize = 8;
const MAX_FAULTS: usize = 3;
const ERROR: Color32 = Color32::from_rgb(255, 138, 128);

#[derive(Default)]
pub struct Messages {
    /// From the last load, and from the script since.
    lasting: Vec<Diagnostic>,
    /// From the last frame.
    passing: Vec<Diagnostic>,
    lines: VecDeque<(String, Instant)>,
    /// Whether there is more to show than the panels last did.
    pub is_stale: bool,
}

impl Messages {
    pub fn loaded(&mut self, error: Option<Diagnostic>) {
        self.is_stale |= !std::mem::take(&mut self.lasting).is_empty();
        error.into_iter().for_each(|error| self.fault(error));
    }

    pub fn fault(&mut self, fault: Diagnostic) {
        if !self.lasting.contains(&fault) {
            eprintln!("{fault}");
            self.lasting.push(fault);
            self.is_stale = true;
        }
    }

    pub fn drawn(&mut self, faults: Vec<Diagnostic>) {
        faults
            .iter()
            .filter(|fault| !self.passing.contains(fault))
            .for_each(|fault| eprintln!("{fault}"));
        self.is_stale |= faults != self.passing;
        self.passing = faults;
    }

    pub fn print(&mut self, line: String) {
        eprintln!("{line}");
        self.lines.push_back((line, Instant::now()));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
        self.is_stale = true;
    }

    pub fn show(&mut self, ui: &Ui, picture: egui::Rect) {
        self.lines.retain(|(_, printed)| printed.elapsed() < LINE_LIFE);
        if let Some((_, printed)) = self.lines.front() {
            ui.request_repaint_after(LINE_LIFE.saturating_sub(printed.elapsed()));
            overlay(ui, picture, Align2::LEFT_TOP, Color32::TRANSPARENT, |ui| {
                self.lines.iter().for_each(|(line, _)| {
                    _ = ui.add(egui::Label::new(RichText::new(line).monospace()).truncate())
                });
            });
        }
        let faults: Vec<String> = self
            .lasting
            .iter()
            .chain(&self.passing)
            .take(MAX_FAULTS)
            .map(Diagnostic::to_string)
            .collect();
        if !faults.is_empty() {
            overlay(ui, picture, Align2::LEFT_BOTTOM, ERROR, |ui| {
                for fault in &faults {
                    let (title, source) = fault.split_once('\n').unwrap_or((fault, ""));
                    ui.label(RichText::new(title).monospace().color(ERROR));
                    for line in source.lines().take(16) {
                        ui.add(
                            egui::Label::new(
                                RichText::new(line).monospace().color(Color32::from_gray(225)),
                            )
                            .truncate(),
                        );
                    }
                }
            });
        }
    }
}

fn overlay(
    ui: &Ui,
    picture: egui::Rect,
    corner: Align2,
    border: Color32,
    content: impl FnOnce(&mut Ui),
) {
    let room = picture.shrink(12.0);
    let area = egui::Area::new(ui.scope_id().with(corner))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&room));
    area.fade_in(false).interactable(false).show(ui.ctx(), |ui| {
        let frame = egui::Frame::new()
            .fill(Color32::from_rgba_unmultiplied(22, 22, 26, 240))
            .stroke((1.0, border));
        frame.corner_radius(6).inner_margin(10).show(ui, |ui| {
            ui.set_max_width(room.width() - 22.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            content(ui);
        });
    });
}
