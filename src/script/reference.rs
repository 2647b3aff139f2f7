//! The reference page and the definitions for editors, made from the registered functions.

use super::{
    api::{Function, TOPICS},
    easing,
    rules::{DRAG_FIELDS, RULES},
};

const STAMP: &str = "Generated from src/script. `UPDATE=1 cargo test --test script` rewrites it.";

/// The text of `docs/script-reference.md`.
pub fn reference() -> String {
    let mut page = format!(
        "<!-- {STAMP} -->\n# Script reference\n\n[Scripts](scripts.md) is the guide. An argument \
         with `?` may be left out. A function that takes an `address` is also a method of an \
         object, with a key in its place: `card.tween(\"progress\", 1, 2)`.\n"
    );
    let mut table = |title: &str, heading: &str, rows: Vec<(String, &str)>| {
        page.push_str(&format!("\n## {title}\n\n| {heading} | Meaning |\n| --- | --- |\n"));
        for (form, doc) in rows {
            page.push_str(&format!("| `{form}` | {} |\n", doc.replace('|', "\\|")));
        }
    };
    for (title, functions) in TOPICS {
        table(
            title,
            "Function",
            functions.iter().map(|it| (it.signature.into(), it.doc)).collect(),
        );
    }
    let rules =
        RULES.iter().map(|it| (format!("fn {}({})", it.name, it.params.join(", ")), it.doc));
    table("Rules and handlers", "Define", rules.collect());
    let fields = DRAG_FIELDS.iter().map(|it| (format!("drag.{}", it.name), it.doc));
    table("A drag", "Field", fields.collect());
    let plain = easing::PLAIN.map(|(name, _)| name).join("`, `");
    let families = easing::FAMILIES.map(|(name, _)| name).join("`, `");
    format!(
        "{page}\n## Easings\n\n`{plain}`.\n\nEach of `{families}` with `_in`, `_out` or `_in_out`, \
         such as `cubic_in_out`.\n"
    )
}

/// The text of `scripts/leafwright.d.rhai`.
pub fn definitions() -> String {
    let functions = TOPICS.iter().flat_map(|(_, functions)| *functions);
    format!("// {STAMP}\nmodule static;\n{}", functions.map(definition).collect::<String>())
}

fn definition(function: &Function) -> String {
    let params: Vec<String> = function.params().map(|name| format!("{name}: ?")).collect();
    let mut forms: Vec<String> =
        (function.required()..=params.len()).map(|count| params[..count].join(", ")).collect();
    if function.takes_address() {
        let methods =
            forms.iter().map(|it| it.replacen("address: ?", "object: Object, key: String", 1));
        forms.extend(methods.collect::<Vec<_>>());
    }
    let (doc, name) = (function.doc, function.name());
    forms.iter().map(|form| format!("\n/// {doc}\nfn {name}({form}) -> ?;\n")).collect()
}
