//! Picking an object's shader from a list.

use crate::{
    diagnostic::Result,
    param::{Slot, Value},
    runtime::{Body, Project},
    shader::Shader,
    source::{self, Files},
    studio::{player::Player, tweaks::Tweaks},
};

/// The built-in ones and those beside the scene. One that cannot serve the object is left out.
pub fn offered(player: &Player, section: usize) -> Vec<String> {
    let project = player.runtime.project();
    let Some(object) = project.object(section) else { return Vec::new() };
    let nearby = player.files_nearby(&["wgsl"]).into_iter().filter(|_| player.is_project());
    let serves = |name: &String| {
        load(project, section, name)
            .is_ok_and(|shader| object.volume().is_none() || shader.key("progress").is_some())
    };
    nearby.chain(source::builtin_names("wgsl")).filter(serves).collect()
}

/// The scene file's values for parameters that the new shader lacks would be errors, so they go.
pub fn choose(tweaks: &mut Tweaks, project: &Project, slot: Slot, name: String) -> Result<()> {
    let shader = load(project, slot.section, &name)?;
    let table = format!("{}.", project.catalog.sections()[slot.section].name);
    let fits = |address: &str, value: &Value| {
        let (_, name) = address.strip_prefix(&table)?.rsplit_once("params.")?;
        Some(
            shader
                .key(name)
                .is_some_and(|key| shader.params[key].kind.accept(value.clone()).is_ok()),
        )
    };
    let back = tweaks
        .unsaved()
        .filter(|(address, it)| it.is_removal() && fits(address, &it.beneath) == Some(true));
    for address in back.map(|(address, _)| address.clone()).collect::<Vec<_>>() {
        tweaks.clear(&address);
    }
    for entry in project.scene.entries().filter(|entry| entry.value != Value::Unset) {
        if fits(&entry.address, &entry.value) == Some(false) {
            tweaks.remove_from_file(entry.address.clone(), entry.value.clone());
        }
    }
    tweaks.set(project, slot, Value::Text(name));
    Ok(())
}

fn load(project: &Project, section: usize, name: &str) -> Result<Shader> {
    let bends = project.object(section).is_some_and(|object| matches!(object.body, Body::World));
    let load = if bends { Shader::load_bend } else { Shader::load };
    load(&source::resolve(&project.scene.folder, name), &Files::default())
}
