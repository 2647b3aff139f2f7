// Bounds the loops of a snippet. Each pass says what `effect_is_stuck` and `effect_got_stuck` do.

// How often the loops of one call may go round, all together.
const effect_max_rounds = 2048u;
var<private> effect_rounds: u32;

// The loops of a function that is known to be stuck do not go round at all.
fn effect_begin(mark: u32) {
    effect_rounds = select(0u, effect_max_rounds, effect_is_stuck(mark));
}

fn effect_round_is_refused() -> bool {
    effect_rounds++;
    return effect_rounds > effect_max_rounds;
}

fn effect_end(mark: u32) {
    if effect_rounds > effect_max_rounds {
        effect_got_stuck(mark);
    }
}
