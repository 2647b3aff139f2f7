//! naga writes a whole program. An engine wants functions to include, under the user's own names.

use naga::{
    Module, ShaderStage, TypeInner,
    back::{glsl, hlsl},
    compact::{KeepUnused, compact},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

use super::{Language, Subject, pictures, untranslatable};
use crate::diagnostic::Result;

/// Put before names by the linker and the harness. The longest is first.
const PREFIXES: [&str; 3] = ["effect_world_", "effect_", "user_"];
/// How the names of naga's own helpers start.
const HELPERS: [&str; 5] =
    ["naga_", "NagaDimensions", "NagaMip", "Constructarray", "ZeroValuearray"];

pub struct Code {
    pub text: String,
    /// The arguments that come first, each with whether it is a sampler.
    pub pictures: Vec<(String, bool)>,
}

pub fn parse(wgsl: &str) -> Result<Module> {
    naga::front::wgsl::parse_str(wgsl).map_err(untranslatable)
}

pub fn validate(module: &Module) -> Result<ModuleInfo> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(module).map_err(untranslatable)
}

pub(super) fn translate(wgsl: &str, subject: &Subject) -> Result<Code> {
    let mut module = parse(wgsl)?;
    validate(&module)?;
    compact(&mut module, KeepUnused::No);
    module
        .entry_points
        .retain(|it| it.stage == ShaderStage::Vertex && subject.language == Language::Glsl);
    pictures::pass_as_arguments(&mut module);
    let prefix = format!("{}_", subject.name.to_lowercase());
    rename(&mut module, subject, &prefix);

    let info = validate(&module)?;
    let program = match subject.language {
        Language::Hlsl => write_hlsl(&module, &info),
        Language::Glsl => write_glsl(&module, &info),
    }?;
    let lines = program.lines().take_while(|line| !line.starts_with("void main()"));
    let mut text = String::new();
    for line in lines.filter(|line| !is_the_engines(line)) {
        // WGSL has only pointers, which read as well as write.
        let is_ours = line.strip_prefix("void ").is_some_and(|it| it.starts_with(&subject.name));
        text += &if is_ours { line.replace("inout ", "out ") } else { line.into() };
        text.push('\n');
    }
    // Two exports can then be in one material.
    let text = HELPERS
        .iter()
        .fold(text, |text, helper| text.replace(helper, &format!("{prefix}{helper}")));
    Ok(Code { text, pictures: picture_arguments(&module, &subject.function("")) })
}

fn is_the_engines(line: &str) -> bool {
    ["#version", "precision "].iter().any(|start| line.starts_with(start))
        || [": register(", "nagaSamplerHeap"].iter().any(|binding| line.contains(binding))
}

/// Takes off the linker's prefixes. What is global gets `prefix`, as an engine has names of its own.
fn rename(module: &mut Module, subject: &Subject, prefix: &str) {
    let plain = |name: &str| {
        let bare = PREFIXES.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
        bare.trim_start_matches(|it: char| it.is_ascii_digit() || it == '_').to_owned()
    };
    let local = |name: &mut String| *name = plain(name);
    let ours = ["", "All", "Turn"].map(|variant| subject.function(variant));
    let global = |name: &mut Option<String>| {
        name.iter_mut()
            .filter(|name| !ours.contains(name))
            .for_each(|name| *name = [prefix, &plain(name)].concat());
    };
    module.constants.iter_mut().for_each(|(_, it)| global(&mut it.name));
    module.global_variables.iter_mut().for_each(|(_, it)| global(&mut it.name));
    for (_, function) in module.functions.iter_mut() {
        global(&mut function.name);
        function.arguments.iter_mut().flat_map(|it| &mut it.name).for_each(local);
        function.local_variables.iter_mut().flat_map(|(_, it)| &mut it.name).for_each(local);
        function.named_expressions.values_mut().for_each(local);
    }
    let structs =
        module.types.iter().filter(|(_, ty)| matches!(ty.inner, TypeInner::Struct { .. }));
    let is_declared =
        |handle| !module.special_types.predeclared_types.values().any(|it| *it == handle);
    let structs: Vec<_> =
        structs.filter(|it| is_declared(it.0)).map(|(handle, ty)| (handle, ty.clone())).collect();
    for (handle, mut ty) in structs {
        global(&mut ty.name);
        // Two files may each have a struct that is the same in all but its prefix.
        while module.types.get(&ty).is_some() {
            ty.name.get_or_insert_default().push('_');
        }
        module.types.replace(handle, ty);
    }
}

fn picture_arguments(module: &Module, function: &str) -> Vec<(String, bool)> {
    let functions = module.functions.iter().filter(|(_, it)| it.name.as_deref() == Some(function));
    let picture = |argument: &naga::FunctionArgument| match module.types[argument.ty].inner {
        TypeInner::Image { .. } => Some((argument.name.clone()?, false)),
        TypeInner::Sampler { .. } => Some((argument.name.clone()?, true)),
        _ => None,
    };
    functions.flat_map(|(_, it)| &it.arguments).filter_map(picture).collect()
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    // Loops stay as the user wrote them.
    let options = hlsl::Options { force_loop_bounding: false, ..Default::default() };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default())
        .write(module, info, None)
        .map_err(untranslatable)?;
    Ok(with_plain_tables(&text))
}

/// naga fills a constant array by calling a function with an argument for each item, which is long
/// and which glslang takes for recursion.
fn with_plain_tables(hlsl: &str) -> String {
    let plain = |line: &str| {
        let (declaration, call) = line.strip_suffix(");")?.split_once("= Constructarray")?;
        let items = call.split_once('(').filter(|_| line.starts_with("static "))?.1;
        Some(format!("{declaration}= {{ {items} }};"))
    };
    let lines: Vec<_> = hlsl.lines().map(|line| plain(line).unwrap_or(line.into())).collect();
    let text = lines.join("\n");
    let is_idle = |paragraph: &str| {
        let helper = paragraph
            .strip_prefix("typedef ")
            .and_then(|it| it.split_once(" ret_")?.1.split_once('['));
        helper.is_some_and(|(name, _)| text.matches(&format!("{name}(")).count() == 1)
    };
    text.split_inclusive("\n\n").filter(|paragraph| !is_idle(paragraph)).collect()
}

fn write_glsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let version = glsl::Version::Embedded { version: 300, is_webgl: true };
    let options = glsl::Options { version, ..Default::default() };
    let entry_point = module.entry_points[0].name.clone();
    let pipeline =
        glsl::PipelineOptions { shader_stage: ShaderStage::Vertex, entry_point, multiview: None };
    let mut text = String::new();
    let writer =
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default());
    writer.and_then(|mut writer| writer.write()).map_err(untranslatable)?;
    Ok(text)
}
