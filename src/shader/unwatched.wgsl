// For `guard.wgsl`, where nobody hears of a stuck function.

fn effect_is_stuck(mark: u32) -> bool {
    return false;
}

fn effect_got_stuck(mark: u32) {}
