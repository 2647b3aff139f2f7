//! What the studio's panels cost, with 10,000 pages in a book and as many sheets beside it.

use std::{fs, sync::Arc};

use egui::{Context, RawInput, Rect, TextureId};
use leafwright::{
    cli::bench::spread,
    runtime::{Options, Request},
    studio::{Memory, Mode, Show, Studio, set_style},
};
use serde_json::{Map, Value};

use super::{books::book_of, timed};

const SCENE: &str =
    "script = 'wave.rhai'\n[book.main]\npages = '10000.pdf'\n[sheet.wall]\ncount = 10000";
const SCRIPT: &str =
    "wave(\"sheet.wall.params.progress\", \"smooth\", 2, 0.01);\nbook(\"main\").turn(2000);";

/// Laying them out and making their triangles, for each tab.
pub fn panels() -> Value {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write =
        |name, text: &str| fs::write(folder.path().join(name), text).expect("it is written");
    book_of(10_000, folder.path());
    write("scene.toml", SCENE);
    write("wave.rhai", SCRIPT);

    let mut report = Map::new();
    for tab in ["values", "curves", "pages", "stats"] {
        write("layout.json", &format!("{{\"tab\": \"{tab}\"}}"));
        let request = Request { input: folder.path().join("scene.toml"), assignments: Vec::new() };
        let show = Show {
            request,
            gesture: None,
            mode: Mode::Studio,
            links: Default::default(),
            waits_for_mending: false,
        };
        let options = Options { watch: Some(Arc::new(|| ())), gpu: None };
        let mut studio =
            Studio::open(show, options, Memory::in_folder(folder.path())).expect("it loads");
        let context = Context::default();
        set_style(&context);
        let frame = |number: u32| {
            studio.player.time = f64::from(number) / 60.0;
            let screen = Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0));
            let input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
            timed(|| {
                let mut output =
                    context.run_ui(input, |ui| studio.show(ui, [TextureId::User(0); 2]));
                output.textures_delta.clear();
                context.tessellate(output.shapes, output.pixels_per_point);
            })
        };
        let mut times: Vec<f64> = (0..3000).map(frame).collect();
        report.insert(format!("{tab}_ms"), spread(&mut times[2000..]));
    }
    report.into()
}
