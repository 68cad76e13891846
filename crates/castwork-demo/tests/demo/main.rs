//! The demo's rules, and its program as a user runs it.

#[cfg(feature = "app")]
mod program;
mod rules;
