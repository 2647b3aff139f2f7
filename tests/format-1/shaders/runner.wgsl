// An endless runner's track: a straight road along z seems to wind, climb and dip ahead.

struct Params {
    /// How far the road swings aside, 100 m ahead. @range(-60, 60) @default(22)
    swerve: f32,
    /// How far it falls there. @range(-40, 40) @default(9)
    dip: f32,
    /// Metres of running from one left turn to the next. Zero holds the curve. @range(0, 2000) @default(500)
    period: f32,
    /// How far ahead it stays straight. @range(0, 50) @default(8)
    start: f32,
}

fn bend(position: vec3f, p: Params) -> vec3f {
    let ahead = max(abs(position.z - frame.eye.z) - p.start, 0.0) / 100.0;
    let turns = (frame.eye.z + frame.anchor.z) / max(p.period, 1.0);
    let angle = select(0.0, radians(360.0 * fract(turns)), p.period > 0.0);
    let offset = vec3f(p.swerve * cos(angle), -p.dip * (1.0 + 0.6 * sin(2.0 * angle)), 0.0);
    return position + offset * ahead * ahead;
}
