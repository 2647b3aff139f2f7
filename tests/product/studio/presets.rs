//! Presets of format 1, frozen in `tests/format-1`, still set every one of their values.

use leafwright::{diagnostic::Text, scene};

use super::*;

#[test]
fn each_frozen_preset_is_offered_and_sets_all_its_values() {
    let presets = std::fs::read_to_string(checkout("tests/format-1/presets.toml")).unwrap();
    // Under other names, so that the built-in ones cannot answer for them.
    let presets = presets.replace("\n[", "\n[old_");
    let folder = project();
    folder.write("home/presets.toml", &presets);
    folder.replace("curl.wgsl", "    lead: f32,", "    lead: f32,\n    ripple: f32,");
    folder.write(
        "scene.toml",
        format!(
            "{SCENE}[mesh.flag]\nmodel = 'builtin:/scenes/art/plank.gltf'\nshader = 'builtin:wind'"
        ),
    );
    let mut desk = Desk::open(&folder, "scene.toml");

    let (mut object, mut count) = ("", 0);
    for entry in scene::entries_of(&Text::new("presets.toml", presets)).unwrap() {
        match entry.address.split_once('.') {
            None => {
                let is_wind = ["old_breeze", "old_storm"].contains(&entry.address.as_str());
                object = if is_wind { "mesh.flag" } else { "book.main" };
                desk.click(object);
                desk.click(&entry.address);
            }
            Some((_, key)) if entry.value != Value::Unset => {
                let address = format!("{object}.{key}");
                let catalog = &desk.studio().player.runtime.project().catalog;
                let value =
                    entry.accept(&catalog.param(catalog.resolve(&address).unwrap()).kind).unwrap();
                desk.until(&entry.address, |desk| desk.value(&address) == value);
                count += 1;
            }
            Some(_) => {}
        }
    }
    assert_eq!(count, 59);
}
