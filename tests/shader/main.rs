//! Shaders, from the user's files to results on the GPU.

mod effects;
mod errors;
mod gpu;
mod imports;
mod params;
mod snippets;

use std::{fs, path::Path};

use leafwright::{
    diagnostic::{Diagnostic, Result},
    shader::Shader,
    source::{Files, resolve},
};

const FLAT: &str = "fn deform(v: Vertex) -> vec3f { return v.position; }";

/// Saves these files, and loads the first.
fn load_files(files: &[(&str, &str)]) -> Result<Shader> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Shader::load(&folder.path().join(files[0].0), &Files::default())
}

fn load(text: &str) -> Result<Shader> {
    load_files(&[("curl.wgsl", text)])
}

fn builtin(name: &str) -> Shader {
    let path = resolve(Path::new(""), &format!("builtin:{name}"));
    Shader::load(&path, &Files::default()).unwrap()
}

fn names(shader: &Shader) -> Vec<&str> {
    shader.params.iter().map(|param| param.name.as_str()).collect()
}

/// Checks that the files are refused in these words, at the place that `§` marks in one of them.
#[track_caller]
fn assert_files_refused(files: &[(&str, &str)], words: &str) -> Diagnostic {
    let clean: Vec<String> = files.iter().map(|(_, text)| text.replace('§', "")).collect();
    let saved: Vec<_> = files.iter().zip(&clean).map(|(file, text)| (file.0, &**text)).collect();
    let error = load_files(&saved).expect_err(words);
    let (name, start) =
        files.iter().find_map(|(name, text)| Some((name, text.find('§')?))).unwrap();
    let span = &error.labels[0].span;
    assert!(span.text.path.ends_with(name) && span.bytes.start == start, "misplaced: {error}");
    let shown = error.to_string();
    assert!(shown.contains(words), "expected {words:?} in {shown}");
    assert!(!shown.contains("user_") && !shown.contains("naga::"), "{shown}");
    error
}

#[track_caller]
fn assert_refused(text: &str, words: &str) -> Diagnostic {
    assert_files_refused(&[("curl.wgsl", text)], words)
}

#[test]
fn the_examples_in_the_manual_load() {
    let blocks = include_str!("../../docs/shaders.md").split("```wgsl").skip(1);
    let examples = blocks.map(|block| block.split("```").next().unwrap()).map(|text| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        let load = if text.contains("fn bend") { Shader::load_bend } else { Shader::load };
        load(file.path(), &Files::default()).unwrap()
    });
    assert_eq!(examples.map(|shader| shader.params.len()).collect::<Vec<_>>(), [3, 4, 4, 1]);
}
