// How a page feels in the hand.

/// On letting go: true finishes the turn, false lets the page fall back.
fn release(drag) {
    drag.progress > 0.5
}
