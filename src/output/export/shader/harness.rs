//! Wraps a shader's WGSL in the functions that an engine calls.

use glam::Vec3;
use naga::{AddressSpace, Handle, Module, Scalar, Type, TypeInner};

use super::{
    Form, Language, Subject,
    ports::{self, Given, Port},
    translate::{parse, validate},
    untranslatable,
};
use crate::{diagnostic::Result, param::Value, shader::CONTRACT};

const CURVE_STEPS: u32 = 128;
const RESULTS: &str = "moved_position: ptr<function, vec3f>, moved_normal: ptr<function, vec3f>";

pub struct Harness {
    /// Its first entry point calls all that is to be kept, and its second only touches the variables.
    pub wgsl: String,
    pub ports: Vec<Port>,
}

impl Harness {
    pub(super) fn new(subject: &Subject) -> Result<Self> {
        let module = parse(&[CONTRACT, &subject.shader.unguarded].concat())?;
        let given = ports::given(&module, &validate(&module)?, subject.form);
        let ports = ports::ports(subject, &given);
        let (code, params) = without_record(&subject.shader.unguarded)?;
        let params =
            module.types.iter().find(|(_, ty)| params.is_some() && ty.name.as_deref() == params);
        let filling =
            params.map(|(ty, _)| format!("effect_params = {};", value_of(&module, ty, "")));
        let parts = [
            contract(),
            code,
            include_str!("harness.wgsl").into(),
            conventions(subject),
            with_all_inputs(subject, &ports, &given, &filling.unwrap_or_default()),
            with_tuned_values(subject, &ports),
            turn(subject),
            callers(subject, &ports),
        ];
        let mut wgsl = parts.join("\n");
        wgsl += &stub(&parse(&wgsl)?);
        Ok(Self { wgsl, ports })
    }
}

/// An engine has no binding for `frame`, and may hold its pictures upside down.
fn contract() -> String {
    CONTRACT
        .replace("@group(0) @binding(0) var<uniform> frame", "var<private> frame")
        .replace("(picture, repeating, uv, 0.0)", "(picture, repeating, effect_uv(uv), 0.0)")
}

/// The snippet's last statement reads `Params` from a record. Here they are in a variable instead,
/// whose type it also returns.
fn without_record(snippet: &str) -> Result<(String, Option<&str>)> {
    let (before, call) =
        snippet.rsplit_once("return ").ok_or_else(|| untranslatable("it is empty"))?;
    let before = before
        .replace("fn effect_deform(", "fn effect_call(")
        .replace("fn effect_bend(", "fn effect_call(")
        .replace(", at: u32)", ")");
    let params =
        call.split_once(", ").and_then(|(call, made)| Some((call, made.split_once('(')?.0)));
    Ok(match params {
        Some((call, ty)) => (
            format!("{before}return {call}, effect_params); }} var<private> effect_params: {ty};"),
            Some(ty),
        ),
        None => (format!("{before}return {call}"), None),
    })
}

/// A member of `Params`, or the whole, made from the ports.
fn value_of(module: &Module, ty: Handle<Type>, name: &str) -> String {
    match &module.types[ty] {
        Type { name, inner: TypeInner::Struct { members, .. } } => {
            let members = members
                .iter()
                .map(|it| value_of(module, it.ty, it.name.as_deref().unwrap_or_default()));
            format!("{}({})", name.as_deref().unwrap_or_default(), list(members))
        }
        Type { inner: TypeInner::Scalar(Scalar::I32), .. } => format!("i32(round(user_{name}))"),
        Type { inner: TypeInner::Scalar(Scalar::U32), .. } => format!("u32(round(user_{name}))"),
        _ => format!("user_{name}"),
    }
}

/// Unity is left-handed: its importers mirror x, and count v from the bottom.
fn conventions(subject: &Subject) -> String {
    let (mirror, uv) = match subject.language {
        Language::Hlsl => ("-1.0", "vec2f(uv.x, 1.0 - uv.y)"),
        Language::Glsl => ("1.0", "uv"),
    };
    let (size, argument, steps) = match subject.form {
        Form::Sheet(size) => (size, "effect_on_sheet(point)", "effect_sheet_steps(point)"),
        Form::World => (
            Vec3::ZERO,
            "point",
            "effect_surface_steps(normal, max(distance(point, frame.eye), 1.0))",
        ),
        Form::Mesh(size) | Form::Tree(size) => (
            size,
            "effect_on_mesh(point, normal)",
            "effect_surface_steps(normal, length(effect_size))",
        ),
    };
    format!(
        "const effect_mirror = vec3f({mirror}, 1.0, 1.0);
        const effect_size = vec3f({:?}, {:?}, {:?});
        fn effect_uv(uv: vec2f) -> vec2f {{ return {uv}; }}
        fn effect_move(point: vec3f, normal: vec3f) -> vec3f {{ return effect_call({argument}); }}
        fn effect_steps(point: vec3f, normal: vec3f) -> effect_Steps {{ return {steps}; }}",
        size.x, size.y, size.z
    )
}

fn signature<'a>(name: &str, ports: impl Iterator<Item = &'a Port>) -> String {
    let ports: String = ports.map(|port| format!("{}: {}, ", port.name, port.ty)).collect();
    format!("fn {name}(position: vec3f, normal: vec3f, {ports}{RESULTS})")
}

fn with_all_inputs(subject: &Subject, ports: &[Port], given: &[&Given], filling: &str) -> String {
    let given: String = given.iter().map(|given| given.statement).collect();
    format!(
        "{} {{
            {given} {filling}
            effect_vertex.size = effect_size;
            let rest = position * effect_mirror;
            let facing = normal * effect_mirror;
            let moved = effect_move(rest, facing);
            *moved_position = moved * effect_mirror;
            *moved_normal = effect_moved_normal(rest, facing, moved) * effect_mirror;
        }}",
        signature(&subject.function("All"), ports.iter())
    )
}

fn with_tuned_values(subject: &Subject, ports: &[Port]) -> String {
    let (mut constants, mut arguments) = (String::new(), String::new());
    for Port { name, ty, tuned, .. } in ports {
        let Some(key) = *tuned else {
            arguments += &format!("{name}, ");
            continue;
        };
        let items = subject.values[key].items().iter().map(|item| match item {
            Value::Number(number) => format!("{:?}", *number as f32),
            other => other.to_string(),
        });
        let constant = format!("effect_tuned_{}", subject.shader.params[key].name);
        constants += &format!("const {constant} = {ty}({});\n", list(items));
        arguments += &format!("{constant}, ");
    }
    format!(
        "{constants}{} {{ {}(position, normal, {arguments}moved_position, moved_normal); }}",
        signature(&subject.function(""), ports.iter().filter(|port| port.tuned.is_none())),
        subject.function("All")
    )
}

/// From seconds into a turn to the values of its curves.
fn turn(subject: &Subject) -> String {
    let (mut tables, mut results, mut lookups) = (String::new(), String::new(), String::new());
    for (param, curve) in &subject.curves {
        let (name, table) = (&param.name, format!("effect_curve_{}", param.name));
        let samples =
            (0..=CURVE_STEPS).map(|step| curve.at(f64::from(step) / f64::from(CURVE_STEPS)));
        tables += &format!(
            "const {table} = array({});\n",
            list(samples.map(|it| format!("{:?}f", it as f32)))
        );
        results += &format!("user_{name}: ptr<function, f32>, ");
        lookups +=
            &format!("*user_{name} = mix({table}[before], {table}[before + 1], at - f32(before));");
    }
    format!(
        "{tables}fn {}(seconds: f32, {results}) {{
            let at = saturate(seconds / {:?}f) * {CURVE_STEPS};
            let before = min(i32(at), {CURVE_STEPS} - 1);
            {lookups}
        }}",
        subject.function("Turn"),
        subject.turn_time as f32
    )
}

fn callers(subject: &Subject, ports: &[Port]) -> String {
    let zeros: String =
        ports.iter().filter(|it| it.tuned.is_none()).map(|it| format!("{}(), ", it.ty)).collect();
    let mut calls =
        format!("var a: vec3f; var b: vec3f; {}(a, b, {zeros}&a, &b);", subject.function(""));
    if !subject.curves.is_empty() {
        let results = 0..subject.curves.len();
        calls.extend(results.clone().map(|index| format!("var c{index}: f32;")));
        calls += &format!(
            "{}(0.0, {});",
            subject.function("Turn"),
            list(results.map(|index| format!("&c{index}")))
        );
    }
    format!("@compute @workgroup_size(1) fn effect_callers() {{ {calls} }}")
}

/// naga's GLSL leaves out any function that uses a variable which the entry point does not.
fn stub(module: &Module) -> String {
    let variables =
        module.global_variables.iter().filter(|(_, it)| it.space == AddressSpace::Private);
    let uses: String = variables
        .filter_map(|(_, it)| it.name.as_ref())
        .map(|it| format!("{it} = {it};"))
        .collect();
    format!("@vertex fn effect_stub() -> @builtin(position) vec4f {{ {uses} return vec4f(); }}")
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
