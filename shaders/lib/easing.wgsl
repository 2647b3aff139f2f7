// import builtin::easing::ease_out;
// Each curve goes from 0 to 1 as t does, and holds still outside that.

fn ease_in(t: f32) -> f32 {
    let u = saturate(t);
    return u * u * u;
}

fn ease_out(t: f32) -> f32 {
    return 1.0 - ease_in(1.0 - t);
}

fn ease_in_out(t: f32) -> f32 {
    return (ease_in(2.0 * t) + ease_out(2.0 * t - 1.0)) / 2.0;
}

// The progress of one of many, at `place` from 0 (first) to 1 (last). The last starts `spread`
// turns after the first.
fn stagger(t: f32, place: f32, spread: f32) -> f32 {
    return saturate(t * (1.0 + spread) - place * spread);
}
