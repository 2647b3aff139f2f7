//! Saves to change events.
