// How a page feels in the hand. Change a number, save, and turn a page.

// Progress against time, for every turn: the page lifts gently and lands softly.
// Also try "sine_in_out", spring(0.2), or a closure such as |t| t * t * (3 - 2 * t).
turn_curve(bezier(0.4, 0, 0.2, 1));

// On letting go: true finishes the turn, and false lets the page fall back.
// A flick decides by its direction. Distances are in dp, which are pixels at 100% scale.
fn release(drag) {
    let flicked = abs(drag.speed) >= 400 && abs(drag.travel) >= 25;
    if flicked { drag.speed > 0 } else { drag.progress > 0.5 }
}
