//! Parses, diffs, budgets and loads any bytes, with their integrity check corrected.
#![no_main]
#![allow(dead_code, reason = "the tests use more of the game")]

#[path = "../../tests/save/exercise.rs"]
mod exercise;
#[path = "../../tests/save/game.rs"]
mod game;

use castwork::save::SaveFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let original = SaveFile::parse(include_bytes!("../../tests/save/version-1.save")).unwrap();
    _ = SaveFile::parse(bytes);
    if bytes.len() >= 24 {
        let bytes = exercise::reseal(bytes.into());
        exercise::exercise(&bytes, &original);
        exercise::rich::exercise(&bytes);
    }
});
