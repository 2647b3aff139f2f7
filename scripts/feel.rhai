// How a page feels in the hand. Change a number, save, and turn a page.

// Progress against time, for every turn: the page lifts gently and lands softly.
// Also try "sine_in_out", spring(0.2), or a closure such as |t| t * t * (3 - 2 * t).
turn_curve(bezier(0.4, 0, 0.2, 1));

// A flick is this fast, in dp a second, and has come this far, in dp.
const FLICK_SPEED = 400;
const FLICK_TRAVEL = 25;

// On letting go: true finishes the turn, and false lets the page fall back.
fn release(drag) {
    let flicked = abs(drag.speed) >= global::FLICK_SPEED && abs(drag.travel) >= global::FLICK_TRAVEL;
    if flicked { drag.speed > 0 } else { drag.progress > 0.5 }
}
