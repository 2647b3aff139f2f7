//! WGSL to a checked module and its parameters.
