//! Saves, and what survives them.

use leafwright::{
    param::{Origin, Value},
    runtime::{Input, Runtime},
};

use crate::support::*;

fn project() -> Folder {
    let folder = Folder::with(&[
        (
            "scene.toml",
            "script = 'a.rhai'\n[book.main]\npages = 'book.pdf'\nshader = 'curl.wgsl'\n[sheet.card]\nfront = 'a.png'\nposition = [3, 0, 0]\ngloss = 0.1\n",
        ),
        (
            "curl.wgsl",
            "import super::bend::BEND;\nstruct Params { progress: f32, lift: f32 }\nfn deform(v: Vertex, p: Params) -> vec3f {\n    let a = 3.14159 * p.progress + BEND * v.uv.x;\n    return vec3f(v.position.x * cos(a), v.position.x * sin(a), v.position.z);\n}",
        ),
        ("bend.wgsl", "const BEND = 0.1;"),
        ("a.rhai", "let album = book(\"main\"); wait(1); album.go_to(10, 1);"),
    ]);
    folder.write("book.pdf", pdf::book(30));
    folder.paint("a.png", [8, 8], |_| RED);
    folder
}

fn page(runtime: &Runtime) -> u32 {
    runtime.playback.state.page(runtime.project().named("book.main").unwrap())
}

fn in_force(runtime: &Runtime, address: &str) -> (Value, Origin) {
    let moment = runtime.playback.moment(runtime.playback.state.time());
    let values = moment.values();
    let (value, origin) = values.in_force(runtime.project().catalog.resolve(address).unwrap());
    (value.clone(), origin)
}

fn tweak(runtime: &mut Runtime, address: &str, value: f64) {
    runtime.tweak(runtime.project().catalog.resolve(address).unwrap(), Some(Value::Number(value)));
}

#[test]
fn each_kind_of_file_changes_the_next_frame_and_compiles_only_what_it_must() {
    let folder = project();
    let mut runtime = folder.watch();
    runtime.seek(3.0).unwrap();
    tweak(&mut runtime, "book.main.params.progress", 0.4);
    let saves: [(&dyn Fn(), usize); 5] = [
        (&|| folder.replace("curl.wgsl", "3.14159", "2.0"), 1),
        (&|| folder.replace("bend.wgsl", "0.1", "0.9"), 1),
        (&|| folder.replace("scene.toml", "[3, 0, 0]", "[3, 0, 1]"), 0),
        (&|| folder.replace("a.rhai", "wait(1);", "set(\"sky.color\", [0, 1, 0]); wait(1);"), 0),
        (&|| folder.paint("a.png", [9, 9], |_| BLUE), 0),
    ];
    for (number, (save, compiles)) in saves.into_iter().enumerate() {
        let before = runtime.picture(3.0, view(160, 120)).unwrap();
        let compiled = runtime.renderer.pipelines.compiled();
        save();
        await_reload(&mut runtime);
        assert_eq!(runtime.error, None);
        assert!(
            difference(&before, &runtime.picture(3.0, view(160, 120)).unwrap()) > 0.002,
            "save {number}"
        );
        assert_eq!(
            (runtime.renderer.pipelines.compiled() - compiled, page(&runtime)),
            (compiles, 10),
            "save {number}"
        );
    }
}

#[test]
fn a_broken_save_changes_nothing_but_the_error() {
    let folder = project();
    let mut runtime = folder.watch();
    let before = runtime.picture(1.5, view(160, 120)).unwrap();
    for (file, good, bad, place) in [
        ("curl.wgsl", "cos(a)", "cos(b)", "curl.wgsl:5:37"),
        ("bend.wgsl", "0.1", "+*", "bend.wgsl:1:14"),
        ("scene.toml", "gloss", "glos", "scene.toml:8:1"),
        ("scene.toml", "a.png", "b.png", "scene.toml:6:9"),
        ("a.rhai", "\"main\"", "\"mian\"", "a.rhai:1:"),
    ] {
        folder.replace(file, good, bad);
        await_reload(&mut runtime);
        let error = runtime.error.as_ref().unwrap().to_string();
        assert!(error.contains(place), "{error}");
        assert!(runtime.picture(1.5, view(160, 120)).unwrap().pixels == before.pixels, "{file}");
        folder.replace(file, bad, good);
        await_reload(&mut runtime);
        assert_eq!(runtime.error, None);
    }
    let png = std::fs::read(folder.path("a.png")).unwrap();
    folder.write("a.png", &png[..png.len() / 2]);
    await_reload(&mut runtime);
    assert!(runtime.error.as_ref().unwrap().message.contains("a.png"));
    assert!(runtime.picture(1.5, view(160, 120)).unwrap().pixels == before.pixels);
}

#[test]
fn a_project_that_starts_broken_runs_once_it_is_mended() {
    let folder = project();
    std::fs::remove_file(folder.path("bend.wgsl")).unwrap();
    let mut runtime = folder.watch();
    assert!(runtime.error.is_some());
    runtime.picture(3.0, view(32, 32)).unwrap();
    folder.write("bend.wgsl", "const BEND = 0.0;");
    await_reload(&mut runtime);
    assert_eq!((runtime.error.clone(), page(&runtime)), (None, 10));
}

#[test]
fn tweaks_survive_by_name_until_the_file_changes_their_value() {
    let folder = project();
    let mut runtime = folder.watch();
    tweak(&mut runtime, "sheet.card.gloss", 0.7);
    tweak(&mut runtime, "book.main.params.lift", 2.0);
    folder.replace("scene.toml", "[book.main]", "[sheet.first]\n[book.main]");
    await_reload(&mut runtime);
    folder.replace("curl.wgsl", "{ progress", "{ other: f32, progress");
    await_reload(&mut runtime);
    assert_eq!(in_force(&runtime, "sheet.card.gloss"), (Value::Number(0.7), Origin::Tweak));

    folder.replace("scene.toml", "gloss = 0.1", "gloss = 0.2");
    await_reload(&mut runtime);
    assert_eq!(in_force(&runtime, "sheet.card.gloss"), (Value::Number(0.2), Origin::File));
    assert_eq!(in_force(&runtime, "book.main.params.lift"), (Value::Number(2.0), Origin::Tweak));
}

#[test]
fn a_new_timeline_shows_the_same_moment_but_leaves_a_visitors_page_alone() {
    let folder = project();
    let mut runtime = folder.watch();
    runtime.seek(3.0).unwrap();
    folder.replace("a.rhai", "go_to(10", "go_to(20");
    await_reload(&mut runtime);
    assert_eq!((page(&runtime), runtime.playback.state.time()), (20, 3.0));

    runtime.playback.input(Input::Key("Right".into()));
    runtime.seek(5.0).unwrap();
    folder.replace("a.rhai", "go_to(20", "go_to(6");
    await_reload(&mut runtime);
    folder.write("book.pdf", pdf::book(40));
    await_reload(&mut runtime);
    assert_eq!(page(&runtime), 22);

    folder.replace("scene.toml", "shader =", "page = 8\nshader =");
    await_reload(&mut runtime);
    assert_eq!(page(&runtime), 8);
}

#[test]
fn a_page_that_a_shorter_book_lacks_is_opened_again_unless_the_reader_has_moved_on() {
    let folder = project();
    let mut runtime = folder.watch();
    runtime.playback.input(Input::GoTo { book: "book.main".into(), page: 24 });
    folder.write("a.rhai", "let album = book(\"main\");");
    await_reload(&mut runtime);
    let mut time = 0.0;
    let mut page_of = |pages, key: Option<&str>| {
        key.inspect(|key| runtime.playback.input(Input::Key((*key).into())));
        time += 5.0;
        runtime.seek(time).unwrap();
        folder.write("book.pdf", pdf::book(pages));
        await_reload(&mut runtime);
        page(&runtime)
    };
    assert_eq!([4, 8, 31, 8].map(|pages| page_of(pages, None)), [4, 8, 24, 8]);
    assert_eq!(page_of(30, Some("Left")), 6);
}

#[test]
fn a_new_project_shows_each_save_of_its_curl_and_still_turns_like_a_book() {
    let folder = Folder::with(&[]);
    folder.run(&["new", "."], 0);
    let mut runtime = folder.watch();
    let lifted = |runtime: &mut Runtime, time| {
        runtime.seek(time).unwrap();
        let moment = runtime.playback.moment(time);
        moment
            .book(runtime.project().named("book.main").unwrap())
            .unwrap()
            .airborne
            .first()
            .map(|leaf| leaf.progress)
    };
    assert_eq!(lifted(&mut runtime, 0.0), Some(0.4));
    runtime.playback.input(Input::Key("Right".into()));
    assert!(lifted(&mut runtime, 0.05).is_some_and(|progress| (0.4..0.5).contains(&progress)));
    assert_eq!((lifted(&mut runtime, 2.0), page(&runtime)), (None, 2));
    folder.replace("curl.wgsl", "return PI *", "return 0.9 * PI *");
    await_reload(&mut runtime);
    assert_eq!((lifted(&mut runtime, 3.0), page(&runtime)), (Some(0.4), 2));
}

#[test]
fn a_drag_and_a_scripts_memory_outlive_a_save() {
    let folder = project();
    folder.write("a.rhai", "remember(\"steps\", 0); fn update(t, dt) { this.steps += 1; set(\"sheet.card.params.lead\", this.steps); }");
    folder.replace("scene.toml", "[3, 0, 0]", "[0, -9, 0]\n[camera]\nposition = [0, 6, 0]\ntarget = [0, 0, 0]\n[sheet.other]\nposition = [0, -9, 0]");
    let mut runtime = folder.watch();
    [Input::View(view(400, 400)), Input::Press([260.0, 200.0]), Input::Move([150.0, 200.0])]
        .into_iter()
        .for_each(|it| runtime.playback.input(it));
    runtime.seek(1.0).unwrap();
    assert!(runtime.playback.state.hand.is_holding());
    for (file, from, to) in [
        ("curl.wgsl", "3.14159", "3.1416"),
        ("a.rhai", "+= 1", "+= 2"),
        ("scene.toml", "shader =", "cover = 'hard'\nshader ="),
    ] {
        folder.replace(file, from, to);
        await_reload(&mut runtime);
    }
    runtime.playback.input(Input::Move([20.0, 200.0]));
    runtime.seek(2.0).unwrap();
    assert_eq!(in_force(&runtime, "sheet.card.params.lead").0, Value::Number(61.0 + 120.0));
    runtime.playback.input(Input::Release);
    runtime.seek(3.0).unwrap();
    assert_eq!(page(&runtime), 2);
}
