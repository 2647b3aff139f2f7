// For the passes that raise alarms. An alarm holds the mark of the function that raised it.

// As `Mishap` lists them.
const STUCK = 0u;
const NOT_FINITE = 1u;
const HUGE = 2u;

@group(3) @binding(0) var<storage, read_write> alarms: array<array<atomic<u32>, 4>, 64>;

fn raise(mishap: u32, mark: u32) {
    atomicStore(&alarms[mark % 64u][mishap], mark);
}

fn effect_is_stuck(mark: u32) -> bool {
    return atomicLoad(&alarms[mark % 64u][STUCK]) == mark;
}

fn effect_got_stuck(mark: u32) {
    raise(STUCK, mark);
}

// These go by the bits, as a compiler may assume that there is no NaN.
const INFINITY_BITS = 0x7f800000u;
const BILLION_BITS = 0x4e6e6b28u;

fn largest_bits(value: vec3f) -> u32 {
    let bits = bitcast<vec3u>(value) & vec3u(0x7fffffffu);
    return max(bits.x, max(bits.y, bits.z));
}

// Blames a function for an absurd result, unless it was given something absurd.
fn vet(given: vec3f, result: vec3f, mark: u32) {
    if largest_bits(result) > BILLION_BITS && largest_bits(given) <= BILLION_BITS {
        raise(select(HUGE, NOT_FINITE, largest_bits(result) >= INFINITY_BITS), mark);
    }
}
