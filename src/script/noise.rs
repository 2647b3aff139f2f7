//! Random numbers and noise that depend on nothing but their arguments.

/// From 0 up to 1. The mixing is SplitMix64's.
pub fn random(seed: u64, index: u64) -> f64 {
    (scramble(scramble(seed) ^ index) >> 11) as f64 / (1u64 << 53) as f64
}

fn scramble(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// Value noise from -1 to 1, with about one feature a unit.
pub fn noise(seed: u64, x: f64, y: f64) -> f64 {
    let across = |at: f64, corner: &dyn Fn(u64) -> f64| {
        let (cell, t) = (at.floor() as i64 as u64, at - at.floor());
        let t = t * t * t * (10.0 + t * (6.0 * t - 15.0));
        corner(cell) * (1.0 - t) + corner(cell.wrapping_add(1)) * t
    };
    across(y, &|row| across(x, &|column| random(scramble(!seed) ^ row, column))) * 2.0 - 1.0
}
