//! Files as people really save and name them work like clean ones.

use crate::support::{Folder, GREEN, RED, is_like, share};

const SCENE: &str = r#"# 场景
script = "Größe 1/Turn é.RHAI"

[sheet.card]
shader = "Größe 1/Curl é.WGSL"
front = "Größe 1/Red é.PNG" # 封面
size = [2.0, 3.0]
grid = 6
"#;
const SHADER: &str = "// 卷曲
import package::größe::lift;
struct Params {
    /// 高度 @range(0.0, 2.0) @default(1.0)
    height: f32,
    /// @grab
    progress: f32,
}
fn deform(v: Vertex, p: Params) -> vec3f {
    return v.position + vec3f(0.0, lift(v.uv.x) * (p.height + p.progress), 0.0);
}
";
const SCRIPT: &str = r#"// 翻页
import "more/Lib é.RHAI" as lib;
tween("sheet.card.params.height", lib::goal(), 2.0); // 慢
fn on_key(key) {
    set("sheet.card.color", [0.0, 1.0, 0.0]);
    set("sheet.card.front", "");
}
"#;
const GESTURE: &str = r#"{"format": 1, "events": [
    [0.0, {"view": {"size": [640, 360], "scale": 1.0}}],
    [0.0, {"move": [10.0, 10.0]}],
    [1.0, {"key": "页"}]
]}
"#;

fn project(save: impl Fn(&str) -> Vec<u8>) -> Folder {
    let folder = Folder::with(&[]);
    for (name, text) in [
        ("My Scène.TOML", SCENE),
        ("Größe 1/Curl é.WGSL", SHADER),
        ("Größe 1/größe.wgsl", "fn lift(x: f32) -> f32 {\n    return x * x;\n}\n"),
        ("Größe 1/Turn é.RHAI", SCRIPT),
        ("Größe 1/more/Lib é.RHAI", "fn goal() {\n    2.0\n}\n"),
        ("手势.JSON", GESTURE),
    ] {
        folder.write(name, save(text));
    }
    folder.paint("Größe 1/Red é.PNG", [4, 4], |_| RED);
    folder
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn backslashes(text: &str) -> String {
    text.replace("1/", r"1\\").replace("more/", r"more\\")
}

#[test]
fn every_way_of_saving_gives_the_same_pictures() {
    let pictures = |folder: Folder| {
        let film = ["--gesture", "手势.JSON", "--duration", "2", "--contact-sheet", "3x1"];
        let command = ["render", "My Scène.TOML", "--size", "96x32", "-o", "Out é.PNG"];
        assert_eq!(folder.run(&[&command[..], &film].concat(), 0)[1], "");
        folder.picture("Out é.PNG")
    };
    let clean = pictures(project(|text| text.into()));
    assert!([RED, GREEN].iter().all(|it| share(&clean, |pixel| is_like(pixel, *it)) > 0.02));
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| {
            format!(
                "\u{feff}{}",
                text.replace("    ", "\t").replace("0, 360]", "0.0, 3.6e2]").trim_end()
            )
            .into()
        },
        |text| utf16(&backslashes(text).replace('\n', " \r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.replace(".0", "").into(),
    ];
    for (number, way) in ways.iter().enumerate() {
        assert!(pictures(project(way)).pixels == clean.pixels, "way {number}");
    }
}

#[test]
fn a_column_counts_characters_in_every_kind_of_file() {
    for (name, from, to, place, words) in [
        ("My Scène.TOML", "grid = 6", "params = { 'é页' = 1 }", ":8:12", "no parameter"),
        ("My Scène.TOML", "grid = 6", "back = 'é页😀' oops", ":8:14", ""),
        ("My Scène.TOML", "1/Red", r"1\\\new", ":6:9", "doubled"),
        ("My Scène.TOML", "1/Turn", r"1\turn", ":2:10", "doubled"),
        ("My Scène.TOML", "1/Red", r"1\Red", ":6:18", "doubled"),
        ("Größe 1/Curl é.WGSL", "return v", "/* é页😀 */ oops(); return v", ":10:15", "oops"),
        ("Größe 1/Curl é.WGSL", "@range", "@rnage", ":4:12", "did you mean `@range`"),
        ("Größe 1/Turn é.RHAI", "tween", "/* é页😀 */ twen", ":3:11", "did you mean `tween`"),
        ("Größe 1/Turn é.RHAI", "tween", "\"é页😀\"; wait(-1); tween", ":3:8", "0 seconds"),
        ("Größe 1/Turn é.RHAI", "more/", r"more\", ":2:14", "doubled"),
        ("My Scène.TOML", "grid = 6", "grid\u{a0}= 6", ":8:", "only looks like ` `"),
        ("My Scène.TOML", "2.0, 3", "2.0，3", ":7:", "only looks like `,`"),
        ("Größe 1/Curl é.WGSL", "0.0);", "0.0)；", ":10:80", "only looks like `;`"),
        ("Größe 1/Turn é.RHAI", "(key)", "（key)", ":4:10", "only looks like `(`"),
        ("手势.JSON", "\"页\"}", "\"é页😀\"} x", ":4:26", "not a gesture"),
    ] {
        let folder =
            project(|text| utf16(&text.replace(from, to).replace('\n', "\r\n"), u16::to_le_bytes));
        let [_, error] = folder.run(&["check", "My Scène.TOML", "--gesture", "手势.JSON"], 1);
        assert!(error.contains(&format!("{name}{place}")) && error.contains(words), "{error}");
    }
}

#[test]
fn new_finds_each_file_that_is_set_from_where_it_was_run() {
    let folder = project(|text| text.into());
    let picture = "Größe 1/Red é.PNG";
    let sets = [
        format!("book.main.pages=[{picture:?}, {picture:?}]"),
        format!("sheet.card={{ count = 2, 1.back = {picture:?}, color = '#fff' }}"),
        format!("ground.height_map={picture}"),
    ];
    let sets = sets.iter().flat_map(|set| ["--set", set]);
    folder.run(&["new", "a/b"].into_iter().chain(sets).collect::<Vec<_>>(), 0);
    assert_eq!(folder.read("a/b/scene.toml").matches(&format!("../../{picture}")).count(), 4);
}

#[test]
fn an_obj_keeps_apart_names_that_differ_only_in_what_it_cannot_write() {
    let scene = "[sheet]\n'a b'.grid = 1\n'a#b'.grid = 1\na_b.grid = 1\na_b_2.grid = 1";
    let folder = Folder::with(&[("scene.toml", scene)]);
    folder.run(&["export", "scene.toml", "-o", "a.obj"], 0);
    let obj = folder.read("a.obj");
    let names: Vec<_> = obj.lines().filter_map(|line| line.strip_prefix("o sheet.")).collect();
    assert_eq!(names, ["a_b_3", "a_b_4", "a_b", "a_b_2"]);
}
