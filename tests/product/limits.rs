//! Past a limit the refusal is clear, and takes little memory and time.

#![cfg(unix)]

use std::{
    fs::File,
    io::{Cursor, Write},
    process::Command,
};

use image::ImageFormat;

use crate::{
    mutants::samples,
    support::{Folder, pdf},
};

/// Memory that can be written to, in KiB, and seconds on a processor. A busy machine changes neither.
const CAPS: &str = "ulimit -d 1500000 && ulimit -t 20";

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, words: &str) {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{CAPS} && exec \"$0\" {arguments}")]);
    let output = command.arg(env!("CARGO_BIN_EXE_leafwright")).current_dir(folder.path(""));
    let output = output.env("LP_NUM_THREADS", "2").output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{words}: {}\n{error}", output.status);
    assert!(error.contains(words) && error.len() < 10_000, "expected {words:?} in {error}");
}

fn repeated(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

#[test]
fn scenes_that_hold_too_much() {
    let tables =
        |count, kind: &str, keys: &str| repeated(count, |n| format!("[{kind}.a{n}]\n{keys}\n"));
    for (scene, words) in [
        (tables(1, "sheet", "count = 1000001"), "from 1 to 1000000"),
        (tables(100, "sheet", "count = 1000000"), "at most 2000000 sheets"),
        (tables(50_000, "sheet", ""), "at most 10000 named tables"),
        (tables(300, "forest", ""), "at most 32 forests"),
        (tables(1, "forest", "count = 3000000000"), "from 1 to 2000000000"),
        (tables(1, "forest", "spacing = 0.5"), "raise `spacing` to"),
        (tables(1, "sheet", "grid = 1025"), "from 1 to 1024"),
        (tables(1, "sheet", "grid = 1024\ncount = 1000"), "too many vertices"),
        ("render.size = [100000, 100000]".into(), "from 1 to 16384"),
        (format!("a = {}{}", "[".repeat(99_999), "]".repeat(99_999)), "recursion"),
    ] {
        assert_refused(&Folder::with(&[("a.toml", &scene)]), "render a.toml -o a.png", words);
    }
    let folder = Folder::with(&[("a.toml", "[sheet.a]")]);
    assert_refused(&folder, "render a.toml -o a.png --size 99999x99999", "16384");
}

#[test]
fn a_script_cannot_crowd_a_forest_either() {
    let scene = "script = 'a.rhai'\n[forest.a]\nmodel = 'builtin:conifer'";
    let folder = Folder::with(&[("a.toml", scene), ("a.rhai", r#"set("forest.a.spacing", 0.2);"#)]);
    assert_refused(&folder, "render a.toml -o a.png --size 16x16", "trees deep");
}

#[test]
fn scenes_that_show_too_many_scenes() {
    let folder = Folder::with(&[]);
    for (width, depth, words) in [(1, 6, "over 4 deep"), (20, 4, "at most 500 others")] {
        for (level, number) in (0..=depth).flat_map(|it| (0..width).map(move |n| (it, n))) {
            let sheet = |n| format!("sheet.a{n}.front = '{}-{n}.toml'\n", level + 1);
            let scene = if level < depth { repeated(width, sheet) } else { "format = 1".into() };
            folder.write(&format!("{level}-{number}.toml"), scene);
        }
        assert_refused(&folder, "check 0-0.toml", words);
    }
}

#[test]
fn code_that_nests_or_grows_without_end() {
    let nested = format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000));
    let doubled = repeated(26, |n| format!("const a{} = array(a{n}, a{n});", n + 1));
    let deform =
        |body: &str| format!("fn deform(v: Vertex) -> vec3f {{ {body} return v.position; }}");
    for (name, code, words) in [
        ("a.wgsl", deform(&format!("let a = {nested};")), "nested too deeply"),
        ("a.wgsl", deform(&format!("const a0 = 1.0; {doubled} let b = a26;")), "too large"),
        ("a.wgsl", deform("var a: array<f32, 16000>; a[v.index] = 1.0;"), "over 4 KiB"),
        ("a.rhai", format!("let a = {nested};"), "complexity"),
        ("a.rhai", "loop { try { loop {} } catch {} }".into(), "takes too long"),
        ("a.rhai", "fn update(t, dt) { while t > 1 {} }".into(), "takes too long"),
        ("a.rhai", "let a = \"a\"; loop { a += a; }".into(), "too large"),
        ("a.rhai", "fn f() { f() } f();".into(), "32 deep"),
    ] {
        let key = if name == "a.wgsl" { "sheet.a.shader" } else { "script" };
        let folder = Folder::with(&[("a.toml", &format!("{key} = '{name}'")), (name, &code)]);
        assert_refused(&folder, "check a.toml", words);
    }
}

#[test]
fn files_that_are_too_large() {
    let folder = Folder::with(&[]);
    for (name, bytes, words) in [("a.toml", 33 << 20, "32 MiB"), ("a.pdf", 5 << 30, "4096 MiB")] {
        let mut file = File::create(folder.path(name)).unwrap();
        file.write_all(b"%PDF-1.7\n").and_then(|()| file.set_len(bytes)).unwrap();
        assert_refused(&folder, &format!("check {name}"), words);
    }
}

#[test]
fn pictures_of_too_many_pixels() {
    let mut bitmap = samples::picture(ImageFormat::Bmp);
    bitmap[18..26].copy_from_slice([20_000_u32.to_le_bytes(); 2].as_flattened());
    let mut gif = samples::picture(ImageFormat::Gif);
    gif[6..10].fill(0xff);
    let tiled = samples::SVG.replace(r#"width="4" height="4""#, r#"width="99999" height="99999""#);
    let linking =
        samples::SVG.replace("<text", r#"<image href="a.gif" width="9" height="9"/><text"#);
    let folder = Folder::with(&[]);
    for (name, bytes) in
        [("a.bmp", bitmap), ("a.gif", gif), ("a.svg", tiled.into()), ("b.svg", linking.into())]
    {
        folder.write(name, bytes);
        assert_refused(&folder, &format!("check {name}"), "over the limit of 268435456");
    }
}

#[test]
fn books_of_too_many_pages() {
    let kids = repeated(100_001, |n| format!("{} 0 R ", n + 3));
    let mut objects = vec!["<< /Type /Page /Parent 2 0 R >>".to_owned(); 100_003];
    objects[0] = "<< /Type /Catalog /Pages 2 0 R >>".into();
    objects[1] = format!("<< /Type /Pages /Kids [{kids}] /Count 100001 /MediaBox [0 0 9 9] >>");
    let folder = Folder::with(&[]);
    folder.write("a.pdf", pdf::file(&objects));
    assert_refused(&folder, "check a.pdf", "over the limit of 100000");
}

#[test]
fn archives_that_hold_too_much() {
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut crowded = zip::ZipWriter::new(Cursor::new(Vec::new()));
    (0..=100_000).for_each(|n| crowded.start_file(format!("{n}.png"), stored).unwrap());
    let folder = Folder::with(&[]);
    folder.write("a.cbz", crowded.finish().unwrap().into_inner());
    assert_refused(&folder, "check a.cbz", "over the limit of 100000");

    // The directory at its end says how large each entry is, unpacked.
    let mut swollen = samples::archive();
    let entry = swollen.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    swollen[entry + 24..entry + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    folder.write("b.cbz", swollen);
    assert_refused(&folder, "check b.cbz", "over the limit");
}

#[test]
fn models_of_too_many_triangles() {
    let mut gltf: serde_json::Value = serde_json::from_str(&samples::gltf()).unwrap();
    gltf["nodes"] = vec![serde_json::json!({ "mesh": 0 }); 4000].into();
    gltf["scenes"][0]["nodes"] = (0..4000).collect();
    let scene = "mesh.a = { model = 'a.gltf', subdivide = 5 }";
    let folder = Folder::with(&[("a.toml", scene), ("a.gltf", &gltf.to_string())]);
    folder.write("picture.png", samples::picture(ImageFormat::Png));
    assert_refused(&folder, "check a.toml", "over the limit of 8000000");
}
