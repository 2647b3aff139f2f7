//! Any save ends with the right picture and no error, and no frame on the way lacks the object.

#![cfg(unix)]

mod kinds;

use std::{
    fs::{self, File},
    sync::Arc,
    thread,
    time::Duration,
};

use leafwright::{content::Image, param::Value, studio::Command};

use crate::{desktop::Desktop, live::Live, support::*};
use kinds::{Kind, SCENE, write_project};

/// Long enough for a poll to find a change, and for that to settle.
const A_WHILE: Duration = Duration::from_millis(1300);

fn project() -> Folder {
    let folder = Folder::with(&[]);
    write_project(&folder, "project");
    folder
}

fn middle(picture: &Image) -> [u8; 4] {
    pixel(picture, picture.size.as_vec2() / 2.0)
}

/// `look` gives the colour in the middle of the picture, and whether an error shows.
fn follow(save: impl FnOnce() + Send, color: [u8; 4], mut look: impl FnMut() -> ([u8; 4], bool)) {
    thread::scope(|scope| {
        let save = scope.spawn(save);
        eventually("the saved picture", || {
            let (is_saved, (seen, has_error)) = (save.is_finished(), look());
            assert!(seen[2] < 100 && seen[0].max(seen[1]) > 100, "the card is missing: {seen:?}");
            (is_saved && is_like(seen, color) && !has_error).then_some(())
        })
    });
}

fn follow_live(live: &mut Live, save: impl FnOnce() + Send) {
    follow(save, GREEN, || (middle(&live.frame()), live.has_fault()));
}

/// Each in turn, with a fresh folder put in the project's place after it.
fn follow_all(folder: &Folder, mut look: impl FnMut() -> ([u8; 4], bool)) {
    for (name, kind) in KINDS {
        println!("{name}");
        follow(|| kind(folder), GREEN, &mut look);
        let renew = || {
            write_project(folder, "fresh");
            fs::rename(folder.path("project"), folder.path(name)).unwrap();
            fs::rename(folder.path("fresh"), folder.path("project")).unwrap();
        };
        follow(renew, RED, &mut look);
    }
}

macro_rules! each_kind {
    ($($kind:ident),*) => {
        const KINDS: &[(&str, Kind)] = &[$((stringify!($kind), kinds::$kind)),*];
        $(#[test]
        fn $kind() {
            let folder = project();
            let mut live = Live::open(&folder.path(SCENE));
            assert!(is_like(middle(&live.frame()), RED));
            follow_live(&mut live, || kinds::$kind(&folder));
        })*
    };
}

each_kind!(
    in_place,
    in_parts,
    truncated_long_before,
    renamed_over,
    after_a_backup,
    deleted_and_created,
    through_a_link,
    an_import,
    an_import_that_is_named_and_then_added,
    the_whole_folder,
    a_checkout,
    a_hundred_in_a_second,
    a_pdf_whose_copy_stalls,
    a_pdf_of_the_same_size_and_date,
    with_no_event
);

#[test]
fn a_file_that_is_missing_at_the_start_is_shown_when_it_appears() {
    for name in ["scene.toml", "card.wgsl", "tint.wgsl", "cue.rhai", "art.pdf"] {
        let (folder, name) = (project(), format!("project/{name}"));
        fs::rename(folder.path(&name), folder.path("aside")).unwrap();
        let mut live = Live::open(&folder.path(SCENE));
        assert!(live.has_fault(), "{name}");
        fs::rename(folder.path("aside"), folder.path(&name)).unwrap();
        eventually(&name, || {
            (is_like(middle(&live.frame()), RED) && !live.has_fault()).then_some(())
        });
    }
}

#[test]
fn reading_and_hidden_files_load_nothing_and_our_own_save_only_its_values() {
    let folder = project();
    folder.paint("project/pages/1.png", [2, 2], |_| RED);
    folder.replace(
        SCENE,
        "[camera]",
        "[book.main]\npages = 'pages'\nposition = [9, 0, 0]\n[camera]",
    );
    let mut live = Live::open(&folder.path(SCENE));
    for file in fs::read_dir(folder.path("project")).unwrap() {
        _ = fs::read(file.unwrap().path());
    }
    folder.write("project/pages/.DS_Store", "");
    thread::sleep(A_WHILE);
    assert!(!live.runtime().reload());

    let before = live.runtime().playback.project.clone();
    live.tweak("sheet.card.params.green", Value::Number(1.0));
    live.0.run(Command::Save);
    eventually("the saved values", || {
        assert!(is_like(middle(&live.frame()), GREEN));
        live.runtime().last_reload
    });
    thread::sleep(A_WHILE);
    assert!(!live.runtime().reload());
    for (old, new) in before.objects.iter().zip(&live.runtime().project().objects) {
        let document = |it: &leafwright::runtime::Object| {
            it.volume().map(|it| Arc::as_ptr(&it.documents[0].1))
        };
        assert!(Arc::ptr_eq(&old.shader, &new.shader) && document(old) == document(new));
    }
}

/// `render --watch`, started in the folder `within`, and a way to look at what it writes.
fn render_watch<'a>(
    folder: &'a Folder,
    within: &str,
    scene: &str,
) -> impl FnMut() -> ([u8; 4], bool) + use<'a> {
    let log = File::create(folder.path("log")).unwrap();
    let mut command = folder.command(&["render", scene, "--size", "16x16", "--watch", "-o"]);
    command.arg(folder.path("a.png")).current_dir(folder.path(within));
    let process = Running(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
    eventually("a picture", || folder.path("a.png").exists().then_some(()));
    move || {
        let _running = &process;
        (middle(&folder.picture("a.png")), !folder.read("log").ends_with("a.png\n"))
    }
}

#[test]
fn the_working_folder_is_replaced() {
    let folder = project();
    let mut look = render_watch(&folder, "project", "scene.toml");
    follow(|| kinds::the_whole_folder(&folder), GREEN, &mut look);
    let make_again = || {
        fs::remove_dir_all(folder.path("project")).unwrap();
        thread::sleep(A_WHILE / 4);
        write_project(&folder, "project");
    };
    follow(make_again, RED, &mut look);
}

#[test]
fn every_kind_under_render_watch() {
    let folder = project();
    follow_all(&folder, render_watch(&folder, "", SCENE));
}

#[test]
fn every_kind_in_the_window() {
    let folder = project();
    let desktop = Desktop::launch(&folder, &[SCENE]);
    desktop.act("key Tab search --name Leafwright$ windowsize 320 180");
    let spot = |screen: &Image| pixel(screen, glam::Vec2::new(160.0, 4.0));
    let is_card = |it| is_like(it, RED) || is_like(it, GREEN);
    // The card fills the window, but for an error.
    let has_error = |screen: &Image| share(screen, is_card) != 1.0 / 16.0;
    desktop.await_screen("the card", |screen| !has_error(screen));
    follow_all(&folder, || {
        thread::sleep(Duration::from_millis(20));
        let screen = desktop.screen();
        (spot(&screen), has_error(&screen))
    });
}
