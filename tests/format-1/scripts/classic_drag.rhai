// The classic rules for `spine_roll`: the page eases toward the pointer, and when it is let go,
// toward whichever side is nearer.

// It closes 14% of the gap in each sixtieth of a second.
const RATE = 0.15 * 60;

let page = sheet("page");
page.drag_ease = 1 / RATE;

fn drag(drag) {
    let lifted_at = if drag.forward { 0 } else { 1 };
    #{ progress: clamp(lifted_at + drag.start.x - drag.pointer.x, 0, 1) }
}

fn release(drag) {
    drag.progress > 0.5
}
