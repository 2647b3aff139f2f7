// import builtin::constants::{PI, TAU};

const PI = 3.141592653589793;
const TAU = 2.0 * PI;
