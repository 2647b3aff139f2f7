//! What an engine passes in, besides a position and a normal. A shader gets only what it reads.

use naga::{Expression, Module, TypeInner, valid::ModuleInfo};

use super::{Form, Subject};
use crate::param::{Kind, Param, Role};

#[derive(Clone)]
pub struct Port {
    /// As in the WGSL.
    pub name: String,
    pub ty: &'static str,
    pub doc: String,
    /// The parameter whose tuned value stands in for it in the shorter function.
    pub tuned: Option<usize>,
}

/// Something that the runtime would have filled in.
pub struct Given {
    /// The members of `Vertex` or `Frame` that need it.
    members: &'static [&'static str],
    pub ports: &'static [(&'static str, &'static str, &'static str)],
    pub statement: &'static str,
}

const AXIS: &str = "that axis of the object, in the world, with its scale";

#[rustfmt::skip]
static GIVEN: [Given; 9] = [
    Given { members: &["uv"], ports: &[("uv", "vec2f", "the mesh's")],
        statement: "effect_vertex.uv = effect_uv(uv);" },
    Given { members: &["color"], ports: &[("color", "vec4f", "the vertex's")],
        statement: "effect_vertex.color = color;" },
    Given { members: &["time"], ports: &[("time", "f32", "in seconds")],
        statement: "frame.time = time;" },
    Given { members: &["eye"], ports: &[("eye", "vec3f", "the camera's position in the world")],
        statement: "frame.eye = eye * effect_mirror;" },
    Given { members: &["forward"], ports: &[("forward", "vec3f", "the way that the camera looks")],
        statement: "frame.forward = forward * effect_mirror;" },
    Given { members: &["origin"], ports: &[("origin", "vec3f", "the object's position in the world")],
        statement: "effect_vertex.origin = origin * effect_mirror;" },
    Given { members: &["rotation", "scale"],
        ports: &[("axis_x", "vec3f", AXIS), ("axis_y", "vec3f", AXIS), ("axis_z", "vec3f", AXIS)],
        statement: "effect_vertex.scale = vec3f(length(axis_x), length(axis_y), length(axis_z));
            effect_vertex.rotation = mat3x3f(
                normalize(axis_x) * effect_mirror * effect_mirror.x,
                normalize(axis_y) * effect_mirror,
                normalize(axis_z) * effect_mirror,
            );" },
    Given { members: &["index"], ports: &[("index", "f32", "the instance's number")],
        statement: "effect_vertex.index = u32(index);" },
    Given { members: &["random"], ports: &[("random", "f32", "a number from 0 to 1 for each instance")],
        statement: "effect_vertex.random = random;" },
];

pub(super) fn given(module: &Module, info: &ModuleInfo, form: Form) -> Vec<&'static Given> {
    let mut read = members_read(module, info);
    match form {
        // The harness knows these of a sheet, and sizes a bend's steps by the distance to the eye.
        Form::Sheet(_) => read.retain(|member| !["uv", "color"].contains(member)),
        Form::World => read.push("eye"),
        Form::Mesh(_) | Form::Tree(_) => {}
    }
    GIVEN.iter().filter(|given| given.members.iter().any(|member| read.contains(member))).collect()
}

fn members_read<'a>(module: &'a Module, info: &ModuleInfo) -> Vec<&'a str> {
    let accesses = module.functions.iter().flat_map(|(handle, function)| {
        function.expressions.iter().filter_map(move |(_, expression)| {
            let Expression::AccessIndex { base, index } = *expression else { return None };
            let resolved = &info[handle][base].ty;
            match resolved.inner_with(&module.types) {
                TypeInner::Pointer { base, .. } => Some((*base, index)),
                _ => Some((resolved.handle()?, index)),
            }
        })
    });
    let member = |(ty, index)| match &module.types[ty] {
        naga::Type { name: Some(name), inner: TypeInner::Struct { members, .. } }
            if name == "Vertex" || name == "Frame" =>
        {
            members[index as usize].name.as_deref()
        }
        _ => None,
    };
    accesses.filter_map(member).collect()
}

pub(super) fn ports(subject: &Subject, given: &[&Given]) -> Vec<Port> {
    let given = given.iter().flat_map(|given| given.ports);
    let given =
        given.map(|&(name, ty, doc)| Port { name: name.into(), ty, doc: doc.into(), tuned: None });
    let params = subject.shader.params.iter().enumerate();
    let params = params.filter(|(_, param)| param.kind != Kind::Picture).map(|(key, param)| {
        let is_driven = param.is_derived() || subject.curves.iter().any(|(it, _)| *it == param);
        Port {
            name: format!("user_{}", param.name),
            ty: type_of(param),
            doc: doc(subject, param),
            tuned: (!is_driven).then_some(key),
        }
    });
    given.chain(params).collect()
}

/// Shader Graph has no whole numbers.
fn type_of(param: &Param) -> &'static str {
    match param.kind {
        Kind::Switch => "bool",
        Kind::Vector(length) | Kind::Color(length) => ["vec2f", "vec3f", "vec4f"][length - 2],
        _ => "f32",
    }
}

fn doc(subject: &Subject, param: &Param) -> String {
    match &param.role {
        Role::Rate(source) => format!("how much `{source}` changes in a second"),
        Role::Integral(source) => {
            let value = subject.shader.key(source).and_then(|key| subject.values[key].number());
            format!(
                "the running sum of `{source}`: as tuned, the time x {}",
                value.unwrap_or_default() as f32
            )
        }
        _ => param.doc.clone(),
    }
}
