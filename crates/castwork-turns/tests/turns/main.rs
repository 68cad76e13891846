//! The turn engine, through its public API.

mod casts;
mod games;
mod logs;
mod model;
mod pipeline;
