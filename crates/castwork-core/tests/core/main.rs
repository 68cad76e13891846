//! The core through its public API. One binary, so that it links once.
#![forbid(unsafe_code)]

mod arenas;
mod budgets;
mod diffs;
mod fields;
mod grids;
mod histories;
mod loops;
mod macros;
mod maths;
mod model;
mod parts;
mod pools;
mod randomness;
mod rewinds;
