//! A new project to edit: a scene with its schema, a shader and a script.

use std::path::{Component, Path, PathBuf};

use toml_edit::DocumentMut;

use crate::{
    diagnostic::{Diagnostic, Result},
    param::Value,
    scene::{self, Assignment},
    source,
};

const SCENE: &str = "scene.toml";
const SHADER: &str = "curl.wgsl";
const SCRIPT: &str = "turns.rhai";
const SCHEMA: &str = "scene.schema.json";
const PAGES: &str = "handbook.pdf";

/// `pages` stay where they are; without them, the project gets the handbook. Returns its scene file.
pub fn write_project(
    folder: &Path,
    pages: Option<&Path>,
    assignments: &[Assignment],
) -> Result<PathBuf> {
    let builtin = |name: &str| source::read(&source::resolve(Path::new(""), name));
    let mut files = vec![
        (SHADER, tuned(&builtin("builtin:paper")?)),
        (SCRIPT, builtin("builtin:feel.rhai")?),
        (SCHEMA, (scene::schema() + "\n").into_bytes()),
    ];
    let written_pages = match pages {
        Some(pages) => relative(pages, folder)?,
        None => {
            files.push((PAGES, builtin("builtin:/scenes/art/handbook.pdf")?));
            PAGES.into()
        }
    };
    let mut scene: DocumentMut = include_str!("starter.toml").parse().expect("the starter is TOML");
    scene["book"]["main"]["pages"] = toml_edit::value(written_pages);
    for entry in
        assignments.iter().flat_map(Assignment::entries).filter(|entry| entry.value != Value::Unset)
    {
        let written = entry.value_span.words();
        let mut value = written.parse().unwrap_or_else(|_| toml_edit::Value::from(written));
        if scene::names_files(&entry.address) {
            find_from(folder, &mut value)?;
        }
        let item = entry.address.split('.').fold(scene.as_item_mut(), |item, key| &mut item[key]);
        *item = toml_edit::value(value);
    }
    files.push((SCENE, scene.to_string().into_bytes()));

    if let Some(taken) =
        files.iter().map(|(name, _)| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Diagnostic::new(format!("{} is already there", taken.display()))
            .help("choose another folder"));
    }
    for (name, bytes) in files {
        super::write(&folder.join(name), |file| file.write_all(&bytes))?;
    }
    Ok(folder.join(SCENE))
}

/// `--set` names files from the working folder, and a scene from its own.
fn find_from(folder: &Path, names: &mut toml_edit::Value) -> Result<()> {
    if let Some(list) = names.as_array_mut() {
        return list.iter_mut().try_for_each(|name| find_from(folder, name));
    }
    let is_file =
        |name: &&str| !name.is_empty() && !name.starts_with("builtin:") && !name.starts_with('#');
    if let Some(name) = names.as_str().filter(is_file) {
        *names = relative(&source::resolve(Path::new(""), name), folder)?.into();
    }
    Ok(())
}

/// With the default book's values as its own defaults. In the scene file they would be errors as
/// soon as the user wrote a curl without them.
fn tuned(paper: &[u8]) -> Vec<u8> {
    let paper = String::from_utf8_lossy(paper).replace("@default(2)", "@default(1.2)");
    paper.replace("@range(-0.8, 0.8)", "@range(-0.8, 0.8) @default(-0.3)").into_bytes()
}

/// The way from `folder`, which need not exist yet, to `path`.
fn relative(path: &Path, folder: &Path) -> Result<String> {
    let real = |path: &Path| {
        let absolute = std::path::absolute(path)
            .map_err(|error| Diagnostic::new(format!("cannot find {}: {error}", path.display())))?;
        let found = absolute.ancestors().find_map(|it| {
            Some(dunce::canonicalize(it).ok()?.join(absolute.strip_prefix(it).ok()?))
        });
        Ok::<_, Diagnostic>(found.unwrap_or(absolute))
    };
    let (path, folder) = (real(path)?, real(folder)?);
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    // With only the root or a drive in common, the two are unlikely to move together.
    if !path.components().take(shared).any(|it| matches!(it, Component::Normal(_))) {
        return Ok(path.components().collect::<PathBuf>().to_string_lossy().into());
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    Ok(if way.as_os_str().is_empty() {
        ".".into()
    } else {
        way.to_string_lossy().replace('\\', "/")
    })
}
