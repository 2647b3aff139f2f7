//! The whole product, through the runtime and through the binary.

mod support;

mod layers;
