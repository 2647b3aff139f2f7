//! Every pipeline's code translates for DirectX 12 and for Metal, as wgpu would translate it there.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use naga::{
    Module,
    back::{hlsl, pipeline_constants::process_overrides},
    front::wgsl::parse_str,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use strum::IntoEnumIterator;

use super::{
    pass::Pass,
    recipe::{Recipe, Setting},
};
use crate::{
    shader::Shader,
    source::{self, Files},
};

/// A loop, a picture and a `surface` that discards each bring more code into a pipeline.
const BUSY: &str = "import builtin::paper::deform;
    var grain: texture_2d<f32>;
    fn surface(s: Surface) -> Surface {
        var out = s;
        for (var i = 0; i < 3; i++) { out.alpha *= sample(grain, f32(i) * s.uv).a; }
        if out.alpha < 0.1 { discard; }
        return out;
    }";

fn translate(wgsl: &str) {
    let module = parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    // Both have `unpack2x16float`.
    let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let names = module.overrides.iter().filter_map(|(_, it)| it.name.clone());
    let constants = names.map(|name| (name, 1.0)).collect();
    assert!(!module.entry_points.is_empty());
    for entry in &module.entry_points {
        let (module, info) =
            process_overrides(&module, &info, Some((entry.stage, &entry.name)), &constants)
                .unwrap();
        assert!(to_hlsl(&module, &info).contains(&entry.name), "{}", entry.name);
        assert!(to_msl(&module, &info).contains(&entry.name), "{}", entry.name);
    }
}

fn to_hlsl(module: &Module, info: &ModuleInfo) -> String {
    // Without DXC beside the program, wgpu falls back to this model.
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    let mut code = String::new();
    let written =
        hlsl::Writer::new(&mut code, &options, &Default::default()).write(module, info, None);
    written.unwrap().entry_point_names.into_iter().for_each(|name| _ = name.unwrap());
    code
}

fn to_msl(module: &Module, info: &ModuleInfo) -> String {
    use naga::back::msl;
    // That of macOS 11, the first for Apple's own chips.
    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (code, written) = msl::write_string(module, info, &options, &Default::default()).unwrap();
    written.entry_point_names.into_iter().for_each(|name| _ = name.unwrap());
    code
}

/// With a bend, it is out of doors.
fn source_of(pass: Pass, shader: Option<&Shader>, bend: Option<&Shader>) -> String {
    let setting = Setting { outdoors: bend.is_some(), bend, ..Setting::default() };
    Recipe::new(pass, shader, setting).source().join("\n")
}

fn wgsl_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_wgsl = |path: &Path| path.extension().is_some_and(|it| it == "wgsl");
    paths.flat_map(|path| if is_wgsl(&path) { vec![path] } else { wgsl_files(&path) }).collect()
}

#[test]
fn every_pipeline_translates() {
    let (files, busy) = (Files::default(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&busy, BUSY).unwrap();
    let busy = Shader::load(busy.path(), &files).unwrap();
    let globe = Shader::load_bend(&source::resolve("".as_ref(), "builtin:globe"), &files).unwrap();

    let mut sources = BTreeSet::new();
    for pass in Pass::iter() {
        sources.extend([Some(&busy), None].map(|shader| source_of(pass, shader, Some(&globe))));
        // The passes that only land has lack its declarations indoors.
        let indoors = source_of(pass, Some(&busy), None);
        sources.extend(parse_str(&indoors).is_ok().then_some(indoors));
    }
    for name in source::builtin_names("wgsl") {
        let path = source::resolve("".as_ref(), &name);
        match Shader::load_bend(&path, &files) {
            Ok(bend) => _ = sources.insert(source_of(Pass::Bend, None, Some(&bend))),
            Err(_) => {
                let shader = Shader::load(&path, &files).unwrap();
                sources.extend(
                    [Pass::Deform, Pass::Solid].map(|it| source_of(it, Some(&shader), None)),
                );
            }
        }
    }
    // Any other file with an entry point has to be that of a `Filter`.
    for path in wgsl_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let text = fs::read_to_string(path).unwrap();
        let has_entry = ["@fragment", "@compute"].iter().any(|stage| text.contains(stage));
        if has_entry && !sources.iter().any(|source| source.contains(&text)) {
            sources.insert([include_str!("filter.wgsl"), &text].concat());
        }
    }
    sources.iter().for_each(|source| translate(source));
}
