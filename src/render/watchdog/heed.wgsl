// For the passes that only read the alarms: one that writes would shade hidden pixels too.

@group(0) @binding(13) var<uniform> alarms: array<vec4u, 64>;

fn effect_is_stuck(mark: u32) -> bool {
    return alarms[mark % 64u].x == mark;
}

fn effect_got_stuck(mark: u32) {}
