//! The JSON Schema of scene files, as Python's `jsonschema` reads it.

use std::{fs, process::Command};

use leafwright::{
    param::{Catalog, Value},
    scene::{self, Scene, TableKind},
    source::Files,
};
use serde_json::{Value as Json, json};

use crate::support::*;

fn json_of(item: &toml_edit::Item) -> Json {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(key, item)| (key, json_of(item))).collect(),
        None => {
            let without_comment = item.as_value().unwrap().clone().decorated("", "");
            json!(scene::parse_value(&without_comment.to_string()))
        }
    }
}

/// Whether the schema that `new` writes accepts each of these scenes.
fn validate(scenes: &[String]) -> Vec<bool> {
    let folder = Folder::with(&[]);
    folder.run(&["new", "."], 0);
    let link = folder.read("scene.toml").lines().next().unwrap().replace("#:schema ", "");
    assert_eq!(folder.read(&link), folder.run(&["schema"], 0)[0]);

    let mut validator = Command::new("jsonschema");
    validator.current_dir(folder.path("")).args([&link, "--output", "pretty"]);
    for (number, scene) in scenes.iter().enumerate() {
        let scene: toml_edit::DocumentMut = scene.parse().unwrap();
        folder.write(&number.to_string(), json_of(scene.as_item()).to_string());
        validator.args(["--instance", &number.to_string()]);
    }
    let output = validator.output().expect("`make test` installs jsonschema");
    let [good, bad] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let verdict = |number| {
        let is_good = good.contains(&format!("[SUCCESS]===({number})"));
        assert!(is_good != bad.contains(&format!("[ValidationError]===({number})")), "{bad}");
        is_good
    };
    (0..scenes.len()).map(verdict).collect()
}

#[test]
fn the_examples_are_valid_and_mistakes_are_not() {
    let files = ["scenes", "benches/scenes"].map(|it| fs::read_dir(checkout(it)).unwrap());
    let files = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| scene::is_scene_file(path));
    let mut good: Vec<_> = files
        .chain([checkout("src/output/starter.toml")])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    assert!(good.len() > 20);
    good.push("[sheet.a]\n3.front = 'a.png'\n3.params.lead = 1\n[params]\nstorm = 1".into());
    good.push("[book.a]\npages = 'a.pdf'\nleaf.2.hard = true\nleaf.2.params.lead = 1".into());
    let bad = [
        "format = 2",
        "[shet.card]",
        "[sheet]\nsize = [1, 2]",
        "[sheet.card]\nsise = [1, 2]",
        "[sheet.card]\n3.gloss = 1",
        "[sheet.card]\nparams = 1",
        "[camera]\nparams.lead = 1",
        "[book.main]",
        "[mesh.main]",
        "[book.main]\npages = 'a.pdf'\nleaf.first.hard = true",
        "[book.main]\npages = 'a.pdf'\nbinding = 'rigth'",
    ];
    let scenes = [good.clone(), bad.map(String::from).to_vec()].concat();
    for (scene, is_valid) in scenes.iter().zip(validate(&scenes)) {
        assert_eq!(is_valid, good.contains(scene), "{scene}");
    }
}

#[test]
fn it_takes_the_same_values_as_the_loader_for_every_kind_of_key() {
    let values = "2; 2.5; true; 'a.png'; '#ffcc88'; '#fc'; [1, 1]; [1, 1, 1]; [0, 0, 1, 1]; \
                  [[0, 0], [1, 1]]; ['a', 'b']; ['#fff', [1, 1, 1]]; [['a', 'b'], 'c']";
    let (mut scenes, mut kinds) = (Vec::new(), Vec::new());
    for (name, table) in TableKind::ALL {
        let header = match table {
            TableKind::Book => "[book.a]\npages = 'a'".into(),
            TableKind::Mesh => "[mesh.a]\nmodel = 'a'".into(),
            _ => format!("[{name}{}]", if table.has_names() { ".a" } else { "" }),
        };
        for param in table.params() {
            if header.contains(&format!("\n{} =", param.name)) {
                continue;
            }
            let scene = |value: &str| format!("{header}\n{} = {value}", param.name);
            if param.default != Value::Unset {
                scenes.push(scene(&scene::toml(&param.default)));
            }
            // Sizes have limits beyond their kind, which are left to `check`.
            if !kinds.contains(&param.kind) && param.name != "size" {
                scenes.extend(values.split(';').map(scene));
                kinds.push(param.kind);
            }
        }
    }
    let folder = Folder::with(&[]);
    let loads = |text: &str| {
        folder.write("scene.toml", text);
        let scene = Scene::load(&folder.path("scene.toml"), &[], &Files::default()).unwrap();
        let mut catalog = Catalog::default();
        scene.sections().for_each(|section| _ = catalog.add(section));
        scene.written(&catalog, |_| true).is_ok()
    };
    let verdicts = scenes.iter().zip(validate(&scenes));
    let disputed: Vec<_> = verdicts.filter(|(scene, is_valid)| loads(scene) != *is_valid).collect();
    assert!(disputed.is_empty(), "{disputed:#?}");
}
