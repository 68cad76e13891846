//! Compiles and runs every Rust snippet of the README and the manual.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
