//! The comment that an exported shader opens with: how to wire it up.

use super::{Form, Language, Subject, ports::Port};

pub(super) fn header(subject: &Subject, ports: &[Port], pictures: &[(String, bool)]) -> String {
    let is_unity = subject.language == Language::Hlsl;
    let called = |variant| {
        if is_unity { format!("{}{variant}", subject.name) } else { subject.function(variant) }
    };
    let (space, mesh) = match subject.form {
        Form::Sheet(_) | Form::Mesh(_) => {
            ("in object space", "Use it on the .rest.glb beside this file.")
        }
        Form::Tree(_) => (
            "in object space",
            "Use it on a tree that stands at its origin. A vertex's red is its sway, and green its flutter.",
        ),
        Form::World => (
            "in world space",
            "Use it in every material, after any other movement. Transform to world space and back.",
        ),
    };
    let mut lines = vec![
        format!("{}, as tuned for {} in Leafwright.", subject.shader.name, subject.address),
        mesh.into(),
        String::new(),
    ];
    lines.extend(if is_unity {
        [
            format!("In Unity's Shader Graph, add a Custom Function node of type File, with this file and the name {}.", called("")),
            "Give it the ports below, in this order. Its outputs go to the Vertex block.".into(),
        ]
    } else {
        [
            "GLSL ES 3.00 or later. In three.js, put this before the vertex shader in onBeforeCompile.".into(),
            format!("Call {} in place of <beginnormal_vertex>, to fill `transformed` and `objectNormal`.", called("")),
        ]
    });
    lines.push(String::new());

    let row = |way: &str, name: &str, ty: &str, doc: &str| {
        format!(
            "  {way:3} {:16} {:19} {doc}",
            name.trim_start_matches("user_"),
            type_name(ty, is_unity)
        )
    };
    for (name, is_sampler) in pictures.iter().filter(|(_, is_sampler)| is_unity || !is_sampler) {
        let ty = if *is_sampler { "sampler" } else { "picture" };
        lines.push(row("in", name, ty, &picture_doc(subject, name)));
    }
    lines.extend(["position", "normal"].map(|name| row("in", name, "vec3f", space)));
    let inputs = ports.iter().filter(|port| port.tuned.is_none());
    lines.extend(inputs.map(|port| row("in", &port.name, port.ty, &port.doc)));
    lines.extend(["moved_position", "moved_normal"].map(|name| row("out", name, "vec3f", space)));

    if ports.iter().any(|port| port.tuned.is_some()) {
        lines.extend([
            String::new(),
            format!("{} has no tuned values. After the normal, it takes:", called("All")),
        ]);
        lines.extend(ports.iter().map(|port| row("in", &port.name, port.ty, &port.doc)));
    }
    if !subject.curves.is_empty() {
        lines.extend([
            String::new(),
            format!(
                "{} has the curves of a turn, which takes {} s:",
                called("Turn"),
                subject.turn_time
            ),
        ]);
        lines.push(row("in", "seconds", "f32", "since the turn began"));
        lines.extend(subject.curves.iter().map(|(param, _)| row("out", &param.name, "f32", "")));
    }
    lines.iter().map(|line| comment(line)).collect()
}

/// Nothing, for a sampler.
fn picture_doc(subject: &Subject, name: &str) -> String {
    let params = &subject.shader.params;
    let found = subject.shader.pictures().iter().find(|it| params[it.key].name == name);
    let Some(picture) = found else { return String::new() };
    let file = subject.values[picture.key].text().unwrap_or("plain white");
    let space = if picture.is_color { "sRGB" } else { "data, not sRGB" };
    let upright = if subject.language == Language::Glsl { ", with flipY off" } else { "" };
    format!("as tuned, {file}; read as {space}{upright}")
}

fn type_name(wgsl: &str, is_unity: bool) -> &'static str {
    let [glsl, unity] = match wgsl {
        "bool" => ["bool", "Boolean"],
        "vec2f" => ["vec2", "Vector 2"],
        "vec3f" => ["vec3", "Vector 3"],
        "vec4f" => ["vec4", "Vector 4"],
        "picture" => ["sampler2D", "Bare Texture 2D"],
        "sampler" => ["", "Bare Sampler State"],
        _ => ["float", "Float"],
    };
    if is_unity { unity } else { glsl }
}

/// A line break in a name would end the comment, and a backslash would carry it on.
fn comment(line: &str) -> String {
    let is_special = |letter: char| letter.is_control() || "\\\u{2028}\u{2029}".contains(letter);
    format!("// {}", line.replace(is_special, " ")).trim_end().to_owned() + "\n"
}
