//! A JSON Schema of scene files, written from the declarations of their keys, for editors.

use serde_json::{Map, Value as Json, json};

use super::{FORMAT, TableKind, entry::reads_number_as_text, parse_value, reference::written};
use crate::param::{Kind, Param, Value};

pub fn schema() -> String {
    let mut keys = json!({
        "format": { "description": "The version of the scene format.", "enum": [FORMAT as u32] },
        "script": { "description": "A Rhai file that directs the scene.", "type": "string" },
        "params": { "description": "Values for what the script declares with `param`.", "type": "object" },
    });
    for (name, kind) in TableKind::ALL {
        keys[name] = match kind.has_names() {
            true => json!({ "type": "object", "additionalProperties": table(kind) }),
            false => table(kind),
        };
    }
    let mut schema = only(keys);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("A Leafwright scene");
    format!("{schema:#}")
}

fn table(kind: TableKind) -> Json {
    let params = kind.params();
    let mut keys: Map<_, _> = params.iter().map(|param| (param.name.clone(), key(param))).collect();
    if keys.contains_key("shader") {
        let members = "Values for the members of the shader's `Params`.";
        keys.insert("params".into(), json!({ "description": members, "type": "object" }));
    }
    if keys.contains_key("space") {
        // On the screen, x and y are enough.
        keys["position"]["minItems"] = json!(2);
    }
    let mut table = only(keys.clone().into());
    let required = params.iter().filter(|param| param.doc.ends_with("Required."));
    table["required"] = required.map(|param| param.name.as_str()).collect();

    let Some(instances) = kind.instances() else { return table };
    keys.retain(|name, _| name == "params" || instances.keys.contains(&name.as_str()));
    let numbered = json!({ "^[0-9]+$": only(keys.into()) });
    let host = match instances.prefix.strip_suffix('.') {
        Some(name) => {
            table["properties"][name] = only(json!({}));
            &mut table["properties"][name]
        }
        None => &mut table,
    };
    host["patternProperties"] = numbered;
    table
}

fn only(keys: Json) -> Json {
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

fn key(param: &Param) -> Json {
    let mut key = accepting(&param.kind);
    if reads_number_as_text(&param.kind) {
        key["type"].as_array_mut().expect("it has a list of types").push(json!("number"));
    }
    key["description"] = json!(param.doc);
    if param.default != Value::Unset {
        key["default"] = plain(&parse_value(&written(&param.kind, &param.default)));
    }
    key
}

/// What [`Kind::accept`] takes.
fn accepting(kind: &Kind) -> Json {
    let numbers = |types: Json, least: usize, most: usize| {
        let item = json!({ "type": "number" });
        json!({ "type": types, "items": item, "minItems": least, "maxItems": most })
    };
    match kind {
        Kind::Float => json!({ "type": "number" }),
        Kind::Integer { min, max } => json!({ "type": "integer", "minimum": min, "maximum": max }),
        Kind::Vector(length) => numbers(json!(["array", "number"]), *length, *length),
        Kind::Color(length) => {
            let mut color = numbers(json!(["array", "string"]), 3, *length);
            color["pattern"] = json!("^#([0-9a-fA-F]{3,4}|([0-9a-fA-F]{2}){3,4})$");
            color
        }
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
        Kind::Text | Kind::Picture => json!({ "type": ["string"] }),
        Kind::Curve => {
            let keyframe = numbers(json!("array"), 2, 2);
            let keyframes = json!({ "type": "array", "items": keyframe, "minItems": 2 });
            json!({ "anyOf": [numbers(json!("array"), 4, 4), keyframes] })
        }
        // Editors offer a key once for each branch of an `anyOf`.
        Kind::List(item) if **item == Kind::Text => {
            json!({ "type": ["string", "array"], "items": accepting(item) })
        }
        Kind::List(item) => {
            json!({ "anyOf": [accepting(item), { "type": "array", "items": accepting(item) }] })
        }
    }
}

/// Editors insert a default as it is written, so a whole number has no point.
fn plain(value: &Value) -> Json {
    match value {
        Value::Number(number) if number.fract() == 0.0 => json!(*number as i64),
        Value::List(items) => items.iter().map(plain).collect(),
        _ => json!(value),
    }
}
