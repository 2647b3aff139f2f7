//! Scripts, from the side of the runtime.

mod docs;
mod faults;
mod handlers;
mod repeatable;
mod stage;
mod timeline;
