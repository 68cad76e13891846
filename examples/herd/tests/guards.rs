//! The guards that fail when an edit would hurt players.

use std::{env, fs, path::Path, process::Command};

#[test]
fn released_saves_still_load() {
    castwork::save::check_lock("schema.lock", &herd::start().sim().cast);
}

const DOGS: &str = "dogs: Dog [2] { penned: u32, breath: u32 = FULL_BREATH }";
const SHEEP: &str = "sheep: Sheep [32] { speed: f32 }";

/// Each is what the error must say, and the edits to the game's source that should cause it.
const SABOTAGES: &[(&str, &[(&str, &str)])] = &[
    ("`Dog` is pinned to 0 but has moved", &[(DOGS, "@"), (SHEEP, DOGS), ("@", SHEEP)]),
    ("E0527", &[("speed: f32 }", "speed: f32 } cats: Cat [1] {}"), ("= 1 }", "= 1, Cat = 2 }")]),
    ("the cast is over its budget", &[("Sheep [32]", "Sheep [3200]")]),
];

#[test]
fn each_sabotage_fails_to_compile() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let file = |case: usize, ending| folder.join(format!("sabotage_{case}.{ending}"));
    if env::var_os("TRYBUILD").is_some() {
        let cases = trybuild::TestCases::new();
        return (0..SABOTAGES.len()).for_each(|case| cases.compile_fail(file(case, "rs")));
    }
    for (case, (_, edits)) in SABOTAGES.iter().enumerate() {
        let source = concat!(include_str!("../src/lib.rs"), "fn main() {}").to_owned();
        let source = edits.iter().fold(source, |source, (old, new)| source.replacen(old, new, 1));
        fs::write(file(case, "rs"), source).unwrap();
    }
    // In a second process, trybuild writes down what the compiler says, and its noise stays there.
    let mut again = Command::new(env::current_exe().unwrap());
    let output = again.arg("each_sabotage").env("TRYBUILD", "overwrite").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for (case, (expected, _)) in SABOTAGES.iter().enumerate() {
        let said = fs::read_to_string(file(case, "stderr")).unwrap();
        assert!(said.contains(expected), "expected \"{expected}\" in:\n{said}");
    }
}
