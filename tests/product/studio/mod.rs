//! The studio: its panels through egui_kittest, and a working day in the real window.

mod day;
mod files;
mod keeping;
mod looking;
mod playing;
mod presets;
mod values;

use std::sync::Arc;

use egui::{Pos2, Vec2, accesskit::Role};
use egui_kittest::{Harness, Node, kittest::Queryable};
use leafwright::{
    content::Image,
    param::Value,
    render::Renderer,
    runtime::Options,
    studio::{Memory, Mode, Show, Studio, set_style},
};
use winit::{
    dpi::PhysicalPosition,
    event::{DeviceId, ElementState, MouseButton, WindowEvent},
};

use crate::support::*;

/// The panels have their usual room, and the picture is small and quick to draw.
const PIXELS_PER_POINT: f32 = 0.25;

const SCENE: &str = r#"# A book.
format = 1

[book.main]
pages = "pages"
page = 2
shader = "curl.wgsl"
gloss = 0.70   # as on a magazine
params = { lead = 1.2 }

[sheet.card]
shader = "builtin:card_curl"
position = [2.6, 0, 0]

[render]
shadows = "hard"
anisotropy = 1
"#;

fn project() -> Folder {
    let folder = Folder::with(&[("scene.toml", SCENE)]);
    folder.write("curl.wgsl", std::fs::read(checkout("shaders/paper.wgsl")).unwrap());
    for (number, color) in [RED, GREEN, BLUE].repeat(3).into_iter().enumerate() {
        folder.paint(&format!("pages/{number}.png"), [10, 14], |_| color);
    }
    folder
}

fn scripted(script: &str) -> Folder {
    let folder = project();
    folder.write("turns.rhai", script);
    folder.replace("scene.toml", "format = 1", "format = 1\nscript = \"turns.rhai\"");
    folder
}

/// A studio with no window. What it remembers is in the folder's `home`.
struct Desk(Harness<'static, Studio>);

impl Desk {
    fn open(folder: &Folder, input: &str) -> Self {
        let request = request(&folder.path(input), &[]);
        let show = Show {
            request,
            gesture: None,
            mode: Mode::Studio,
            links: Default::default(),
            waits_for_mending: true,
        };
        let options = Options { watch: Some(Arc::new(|| ())), ..options() };
        let studio = Studio::open(show, options, Memory::in_folder(&folder.path("home"))).unwrap();
        let frame = |ui: &mut egui::Ui, studio: &mut Studio| {
            // Without the harness's margin.
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(ui.ctx().content_rect()));
            ui.set_clip_rect(ui.max_rect());
            studio.show(&mut ui, [egui::TextureId::User(0), egui::TextureId::User(1)]);
            studio.advance();
        };
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_pixels_per_point(PIXELS_PER_POINT)
            .with_step_dt(1.0 / 60.0)
            .with_context_setup(set_style)
            .build_ui_state(frame, studio);
        let mut desk = Self(harness);
        desk.until("a picture", |desk| desk.studio().player.runtime.renderer.canvas().is_some());
        desk
    }

    fn studio(&mut self) -> &mut Studio {
        self.0.state_mut()
    }

    fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        eventually(what, || {
            // In a window, the wake-up after a load or a decoded page does this.
            self.studio().player.invalidate();
            self.0.step();
            is_so(self).then_some(())
        });
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    /// Such as `"ctrl+s"`.
    fn key(&mut self, chord: &str) {
        let name = chord.rsplit('+').next().unwrap();
        self.studio().key(name, chord.contains("ctrl+"), chord.contains("shift+"));
        self.0.run_steps(3);
    }

    fn control<'a>(&'a self, role: Role, label: &'a str) -> Node<'a> {
        self.0.get_by_role_and_label(role, label)
    }

    fn type_into(&mut self, role: Role, label: &str, text: &str) {
        self.control(role, label).focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.0.event(egui::Event::Text(text.into()));
        self.0.key_press(egui::Key::Enter);
        self.0.run_steps(3);
    }

    fn set(&mut self, address: &str, number: f64) {
        self.type_into(Role::SpinButton, address, &number.to_string());
    }

    fn drag(&mut self, from: Pos2, by: Vec2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        [0.5, 1.0].into_iter().for_each(|share| self.0.hover_at(from + share * by));
        self.0.drop_at(from + by);
        self.0.run_steps(3);
    }

    fn drag_by(&mut self, label: &str, by: [f32; 2]) {
        self.drag(self.0.get_by_label(label).rect().center(), by.into());
    }

    /// As the window passes it on, at a place in points.
    fn click_picture(&mut self, at: Pos2) {
        let (device_id, button) = (DeviceId::dummy(), MouseButton::Left);
        let position =
            PhysicalPosition::new(at.x * PIXELS_PER_POINT, at.y * PIXELS_PER_POINT).cast();
        self.studio().point(&WindowEvent::CursorMoved { device_id, position }, |_| false);
        for state in [ElementState::Pressed, ElementState::Released] {
            self.studio().point(&WindowEvent::MouseInput { device_id, state, button }, |_| false);
        }
    }

    fn value(&mut self, address: &str) -> Value {
        let player = &self.studio().player;
        let moment = player.runtime.playback.moment(player.time);
        moment
            .project
            .catalog
            .resolve(address)
            .map_or(Value::Unset, |slot| moment.values().get(slot).clone())
    }

    fn number(&mut self, address: &str) -> f64 {
        self.value(address).number().unwrap_or(f64::NAN)
    }

    fn page(&mut self) -> u32 {
        let playback = &self.studio().player.runtime.playback;
        playback.state.page(playback.project.named("book.main").unwrap())
    }

    fn unsaved(&mut self) -> usize {
        self.studio().player.tweaks.unsaved().count()
    }

    /// Waits until the file that it wrote has been loaded.
    fn save(&mut self) {
        let before = self.studio().player.runtime.playback.project.clone();
        self.key("ctrl+s");
        self.until("the saved file", |desk| {
            !Arc::ptr_eq(&before, &desk.studio().player.runtime.playback.project)
        });
    }

    fn picture(&mut self) -> Image {
        drawn(&self.studio().player.runtime.renderer)
    }
}

fn drawn(renderer: &Renderer) -> Image {
    renderer.canvas().unwrap().read(renderer.gpu()).unwrap()
}
