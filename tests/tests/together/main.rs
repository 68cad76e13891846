//! Features that must work with each other: one game, in every way that it can be played.

mod constants;
mod errors;
mod modes;
#[path = "../released/games.rs"]
#[allow(dead_code, reason = "the fixtures' own tests use more of it")]
mod released;
mod rules;
mod vectors;
