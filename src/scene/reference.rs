//! The reference of scene keys, written from their declarations.

use super::{Feel, Finish, Keys, Placement, TableKind};
use crate::param::{Kind, Param, Role, Value, srgb_from_linear};

pub fn reference() -> String {
    let shared = [
        ("Placement", Placement::params()),
        ("Finish", Finish::params()),
        ("Feel", Feel::params()),
    ];
    let mut text = String::from(
        "<!-- Generated from src/scene. `UPDATE=1 cargo test --test product reference` rewrites it. -->\n\
         # Scene reference\n\n\
         [Scenes](scenes.md) is the guide. A key marked † is fixed when the scene loads: the file and `--set` \
         can set it, and scripts and sliders cannot.\n",
    );
    for (name, kind) in TableKind::ALL {
        let mut params = kind.params();
        let included: Vec<_> =
            shared.iter().filter(|(_, keys)| keys.iter().all(|key| params.contains(key))).collect();
        params.retain(|param| included.iter().all(|(_, keys)| !keys.contains(param)));
        text +=
            &table(&format!("`[{name}{}]`", if kind.has_names() { ".NAME" } else { "" }), &params);
        let links: Vec<_> = included
            .iter()
            .map(|(title, _)| format!("[{title}](#{})", title.to_lowercase()))
            .collect();
        if !links.is_empty() {
            text += &format!("\nIt also has the keys of {}.\n", links.join(", "));
        }
    }
    shared.iter().fold(text, |text, (title, params)| text + table(title, params).as_str())
}

fn table(title: &str, params: &[Param]) -> String {
    let row = |param: &Param| {
        let fixed = if param.role == Role::Fixed { " †" } else { "" };
        let choices = match &param.kind {
            Kind::Choice(choices) => format!(" One of `{}`.", choices.join("`, `")),
            _ => String::new(),
        };
        format!("| `{}`{fixed} | {} | {}{choices} |\n", param.name, default(param), param.doc)
    };
    format!(
        "\n## {title}\n\n| Key | Default | Meaning |\n| --- | --- | --- |\n{}",
        params.iter().map(row).collect::<String>()
    )
}

fn default(param: &Param) -> String {
    match &param.default {
        Value::Unset => String::new(),
        value => format!("`{}`", written(&param.kind, value)),
    }
}

/// As one would write it in a scene.
pub(super) fn written(kind: &Kind, value: &Value) -> String {
    match (kind, value.items()) {
        (Kind::Color(3), _) => {
            let byte =
                |channel| format!("{:02x}", (srgb_from_linear(channel) * 255.0).round() as u8);
            format!("\"#{}\"", value.numbers().map(byte).collect::<String>())
        }
        (Kind::List(item), [only]) => written(item, only),
        (Kind::List(item), items) => {
            format!("[{}]", items.iter().map(|it| written(item, it)).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
