//! Values as a file holds them, and writing them into one: a scene, or the user's presets.

use std::{fs, path::Path};

use super::tweaks::is_same;
use crate::{
    diagnostic::{Diagnostic, Result, Text},
    output,
    param::{Kind, Value, srgb_from_linear},
    scene, source,
};

/// A colour is written as `"#rrggbb"`, if that says the same.
pub fn as_written(kind: &Kind, value: &Value) -> Value {
    if let (Kind::List(item), Value::List(items)) = (kind, value) {
        return Value::List(items.iter().map(|it| as_written(item, it)).collect());
    }
    let is_exact = |hex: &Value| kind.accept(hex.clone()).is_ok_and(|back| is_same(&back, value));
    let hex = matches!(kind, Kind::Color(_)).then(|| hex(&srgb_bytes(value)));
    hex.filter(is_exact).unwrap_or_else(|| value.clone())
}

pub fn srgb_bytes(color: &Value) -> Vec<u8> {
    let encoded = |(channel, linear)| if channel < 3 { srgb_from_linear(linear) } else { linear };
    color.numbers().enumerate().map(|channel| (encoded(channel) * 255.0).round() as u8).collect()
}

pub fn hex(bytes: &[u8]) -> Value {
    Value::Text(bytes.iter().fold("#".into(), |text: String, byte| format!("{text}{byte:02x}")))
}

/// Reads the file afresh, so that an editor's changes are kept, as are its encoding, its
/// permissions and any link to it. A missing file is made. Returns whether it has changed.
pub fn write_values(path: &Path, values: &[(String, Value)]) -> Result<bool> {
    let refuse = |cause: &str| Diagnostic::new(format!("cannot write {}: {cause}", path.display()));
    let real = source::real_path(path);
    let permissions = fs::metadata(&real).map(|it| it.permissions()).ok();
    let old = if permissions.is_some() { source::read(&real)? } else { Vec::new() };
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&old).unwrap_or((encoding_rs::UTF_8, 0));
    let body = encoding.decode_without_bom_handling_and_without_replacement(&old[mark..]);
    let body =
        body.ok_or_else(|| refuse("it is not UTF-8").help("save it as UTF-8 in your editor"))?;
    let body = scene::with_values(&Text::new(path, body), values)?;

    let mut new = old[..mark].to_vec();
    match encoding.name() {
        "UTF-16LE" => new.extend(body.encode_utf16().flat_map(u16::to_le_bytes)),
        "UTF-16BE" => new.extend(body.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => new.extend(body.bytes()),
    }
    if new == old {
        return Ok(false);
    }
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(refuse("it is read-only"));
    }
    let draft = output::Draft::of_bytes(&real, &new)?;
    let permitted = permissions.map_or(Ok(()), |it| fs::set_permissions(draft.place(), it));
    permitted.map_err(|error| refuse(&error.to_string()))?;
    draft.keep().map(|_| true)
}
