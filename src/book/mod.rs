//! Which leaf is where. Plain data in and out.
//!
//! In a book's own space the spine runs along z, and leaves turn from the right (+x, progress 0)
//! to the left (progress 1). Other bindings mirror or rotate the whole of it.

mod leaves;
mod parts;
mod plan;
mod stacks;
mod swing;
mod turning;

pub use leaves::{Leaves, Stiffness};
pub use parts::{Form, LeafShape, Part, Print, Rest, Side};
pub use stacks::{Airborne, Build, progress_of};
pub use swing::{Grip, Pose, Swing, Timing};
pub use turning::{Flight, Turning};
