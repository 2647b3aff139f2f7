//! Rhai to a timeline, curves and rules.
