//! The ways in which files change. Each turns a red card green.

use std::{
    fs::{self, File},
    io::Write,
    os::unix::fs::symlink,
    process::Command,
    thread::sleep,
    time::Duration,
};

use crate::support::*;

pub const SCENE: &str = "project/scene.toml";
/// Its start is a good scene too, without the card.
const RED_SCENE: &str = "script = 'cue.rhai'
[sky]
color = '#0000ff'
[sheet.card]
shader = 'card.wgsl'
front = 'art.pdf'
grid = [1, 1]
params = { green = 0 }
[camera]
position = [1, 1, 0.1]
target = [1, 0, 0]
";
const SHADER: &str = "import super::tint::GREEN;
struct Params { green: f32 }
fn deform(v: Vertex, p: Params) -> vec3f { return v.position; }
fn surface(s: Surface, p: Params) -> Surface {
    var out = s;
    out.emission = mix(s.color, vec3f(0, 1, 0), max(p.green, GREEN));
    out.color = vec3f(0);
    return out;
}";
/// Longer than a file that stays open is waited for.
const STALL: Duration = Duration::from_millis(2300);
const PAUSE: Duration = Duration::from_millis(300);

pub type Kind = fn(&Folder);

pub fn write_project(folder: &Folder, name: &str) {
    for (file, bytes) in [
        ("tint.wgsl", "const GREEN = 0.0;".into()),
        ("card.wgsl", SHADER.into()),
        ("cue.rhai", "let card = sheet(\"card\");".into()),
        ("art.pdf", art("1 0 0")),
        ("scene.toml", RED_SCENE.into()),
    ] {
        folder.write(&format!("{name}/{file}"), bytes);
    }
}

/// Half of it is a PDF too, with a white page.
fn art(color: &str) -> Vec<u8> {
    pdf::file(&[
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 9 9] /Contents 5 0 R >>",
        &pdf::stream(&" ".repeat(2 << 20)),
        &pdf::stream(&format!("{color} rg 0 0 9 9 re f")),
    ])
}

pub fn green_scene() -> String {
    RED_SCENE.replace("green = 0", "green = 1")
}

fn rename(folder: &Folder, from: &str, to: &str) {
    fs::rename(folder.path(from), folder.path(to)).unwrap();
}

/// For longer than a poll, the file is a good scene without the card.
fn write_slowly(folder: &Folder, name: &str) {
    let (mut file, scene) = (File::create(folder.path(name)).unwrap(), green_scene());
    let (start, rest) = scene.split_at(scene.find("[sheet").unwrap());
    for part in [start].into_iter().chain(["\n"; 8]).chain([rest]) {
        sleep(PAUSE / 3);
        file.write_all(part.as_bytes()).unwrap();
    }
}

pub fn in_place(folder: &Folder) {
    folder.write(SCENE, green_scene());
}

pub fn in_parts(folder: &Folder) {
    write_slowly(folder, SCENE);
}

pub fn truncated_long_before(folder: &Folder) {
    folder.write(SCENE, "");
    sleep(STALL);
    in_place(folder);
}

/// As JetBrains' editors do.
pub fn renamed_over(folder: &Folder) {
    folder.write("project/scene.toml___jb_tmp___", green_scene());
    rename(folder, SCENE, "project/scene.toml___jb_old___");
    rename(folder, "project/scene.toml___jb_tmp___", SCENE);
    fs::remove_file(folder.path("project/scene.toml___jb_old___")).unwrap();
}

/// As vim does.
pub fn after_a_backup(folder: &Folder) {
    rename(folder, SCENE, "project/scene.toml~");
    in_place(folder);
}

pub fn deleted_and_created(folder: &Folder) {
    fs::remove_file(folder.path("project/card.wgsl")).unwrap();
    sleep(PAUSE);
    folder.write("project/card.wgsl", SHADER.replace("p.green", "1.0"));
}

pub fn through_a_link(folder: &Folder) {
    folder.write("elsewhere/real.toml", RED_SCENE);
    symlink("../elsewhere/real.toml", folder.path("project/link")).unwrap();
    rename(folder, "project/link", SCENE);
    sleep(3 * PAUSE);
    write_slowly(folder, "elsewhere/real.toml");
}

pub fn an_import(folder: &Folder) {
    folder.write("project/tint.wgsl", "const GREEN = 1.0;");
}

pub fn an_import_that_is_named_and_then_added(folder: &Folder) {
    folder.replace("project/card.wgsl", "super::tint", "super::more::hue");
    sleep(PAUSE);
    folder.write("project/more/hue.wgsl", "const GREEN = 1.0;");
}

pub fn the_whole_folder(folder: &Folder) {
    write_project(folder, "next");
    folder.write("next/scene.toml", green_scene());
    rename(folder, "project", "old");
    sleep(PAUSE);
    rename(folder, "next", "project");
}

/// No mixture of the two commits loads.
pub fn a_checkout(folder: &Folder) {
    let git = |words: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.org", "--git-dir=../git"]);
        git.args(words.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null");
        assert!(
            git.current_dir(folder.path("draft")).output().unwrap().status.success(),
            "{words}"
        );
    };
    write_project(folder, "draft");
    ["init", "--work-tree=. add .", "--work-tree=. commit -m red"].into_iter().for_each(git);
    folder.replace("draft/card.wgsl", "green", "verdure");
    folder
        .write("draft/scene.toml", RED_SCENE.replace("green", "verdure").replace(".card", ".leaf"));
    folder.write("draft/cue.rhai", "let leaf = sheet(\"leaf\"); leaf.verdure = 1;");
    ["--work-tree=. commit -am green", "--work-tree=../project reset HEAD~"]
        .into_iter()
        .for_each(git);
    git("--work-tree=../project checkout HEAD@{1}");
}

pub fn a_hundred_in_a_second(folder: &Folder) {
    for number in 1..100 {
        folder.write(SCENE, RED_SCENE.replace("green = 0", &format!("green = 0.0{number:02}")));
        sleep(Duration::from_millis(9));
    }
    in_place(folder);
}

pub fn a_pdf_whose_copy_stalls(folder: &Folder) {
    let (mut file, art) = (File::create(folder.path("project/art.pdf")).unwrap(), art("0 1 0"));
    file.write_all(&art[..art.len() / 2]).unwrap();
    sleep(STALL);
    file.write_all(&art[art.len() / 2..]).unwrap();
}

/// As `cp -p` and `rsync` leave it.
pub fn a_pdf_of_the_same_size_and_date(folder: &Folder) {
    let date = folder.path("project/art.pdf").metadata().unwrap().modified().unwrap();
    let mut file = File::create(folder.path("copy.pdf")).unwrap();
    file.write_all(&art("0 1 0")).and_then(|()| file.set_modified(date)).unwrap();
    rename(folder, "copy.pdf", "project/art.pdf");
}

/// A write under another name of the file sends no event to the project's folder.
pub fn with_no_event(folder: &Folder) {
    fs::hard_link(folder.path(SCENE), folder.path("twin.toml")).unwrap();
    sleep(PAUSE);
    write_slowly(folder, "twin.toml");
}
