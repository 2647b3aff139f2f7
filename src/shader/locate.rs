//! Finds the statement at fault when naga gives no place, as for `v.uv[3]`.
//!
//! naga stops at the first fault that it meets. So a place comes before the fault if an unknown
//! name planted there is reported instead.

use std::ops::Range;

use naga::front::wgsl::parse_str;

use super::writer::USER;

/// How much text may be parsed in search of the function.
const MAX_SEARCH_BYTES: usize = 4 << 20;

/// The line of written `text` that causes `message`. `functions` are the bytes of each function.
pub fn locate(text: &str, functions: &[Range<usize>], message: &str) -> Option<Range<usize>> {
    let precedes_fault = |at: usize, planted: &str| {
        let result = parse_str(&[&text[..at], planted, &text[at..]].concat());
        result.is_err_and(|error| error.message() != message)
    };
    let mut bodies = functions.iter().take(MAX_SEARCH_BYTES / text.len()).filter_map(|function| {
        let own = &text[function.clone()];
        Some(function.start + own.find('{')? + 1..function.start + own.rfind('}')?)
    });
    let body = bodies.find(|body| {
        !precedes_fault(body.end, "unknown();") && precedes_fault(body.start, "unknown();")
    })?;

    let names = text[body.clone()].match_indices(USER).map(|(at, _)| body.start + at);
    let is_use =
        |at: &usize| !["let ", "var ", "const "].iter().any(|it| text[..*at].ends_with(it));
    let uses: Vec<usize> = names.filter(is_use).collect();
    let before_fault = uses.partition_point(|at| precedes_fault(*at, "unknown_"));
    let at = uses[..before_fault].last().copied().unwrap_or(body.start + 1);
    Some(text[..at].rfind('\n')? + 1..at + text[at..].find('\n')?)
}
