//! The values of flags, within their limits.

use std::ops::{Range, RangeInclusive};

use glam::UVec2;

use crate::{output::Bits, scene::MAX_SIDE};

const MAX_CELLS: u32 = 64;
const SECONDS: RangeInclusive<f64> = 0.0..=1e8;
const RATES: RangeInclusive<f64> = 0.001..=100_000.0;

pub fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(x, y)| Some(UVec2::new(side(x)?, side(y)?)));
    size.ok_or(format!("expected a size such as 1920x1080, with sides from 1 to {MAX_SIDE}"))
}

pub fn cells(text: &str) -> Result<UVec2, String> {
    let cells = size(text).ok().filter(|cells| cells.max_element() <= MAX_CELLS);
    cells.ok_or(format!("expected columns and rows such as 4x3, from 1 to {MAX_CELLS}"))
}

pub fn bits(text: &str) -> Result<Bits, &'static str> {
    match text {
        "8" => Ok(Bits::Eight),
        "16" => Ok(Bits::Sixteen),
        _ => Err("expected 8 or 16"),
    }
}

pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    number(SECONDS)(text)
}

pub fn rate(text: &str) -> Result<f64, String> {
    number(RATES)(text)
}

pub fn frames(text: &str) -> Result<Range<u64>, String> {
    let range =
        text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected frames such as 0..100, the lower first".into())
}
