//! Makes one mistake at a time in `twin.rs`, and reads what the compiler says.
//!
//! Each must fail with our own words. The whole of each message depends on the compiler's version,
//! so it is compared with `messages.txt` only under `CASTWORK_ERRORS=exact`, which `.ci/run` sets.
//! `CASTWORK_ERRORS=bless` rewrites that file.

use std::{env, fs, path::Path, process::Command};

#[allow(dead_code)]
mod twin;

/// A name, some text to replace in the twin, and what the error must say.
type Sabotage = (&'static str, &'static [(&'static str, &'static str)], &'static str);

const SPINNERS: &str = "spinners: Spinner [8] { rate: f32 }";
const BOBBERS: &str = "bobbers: Bobber [8] { phase: u32 }";
const PHASE: &str = "phase: u32";
const FOURTH: (&str, &str) =
    ("speed: f32 }", "speed: f32 }\n    pulsers: Pulser [4] { rate: f32 }");
const FOURTH_PIN: (&str, &str) = ("Chaser = 4", "Chaser = 4, Pulser = 5");
const FOURTH_GLYPH: (&str, &str) = ("'>',", "'>',\n        Kind::Pulser => '+',");
const FOURTH_STATS: (&str, &str) = ("Stats; 3", "Stats; 4");
const SWAP: &str = "    let mut other = Cast::new();
    let (mut view, mut other) = (cast.view(), other.view());
    view.each::<Spinner>(|_, rest| std::mem::swap(&mut rest.spinners, &mut other.spinners));
    let stats";
const PART: (&str, &str) =
    ("    let stats", "    _ = cast.parts::<Body>().count();\n    let stats");
/// It claims to fill the 3 bytes of padding that would follow it.
const FALSE_ENUM: (&str, &str) = (
    "fn glyph",
    "#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Liar;
impl castwork::Storable for Liar {
    const TYPE: &'static castwork::schema::Type = <u32 as castwork::Plain>::TYPE;
    type Bytes = u8;
    fn read(_: &[u8]) -> Self { Liar }
    fn write(self, _: &mut [u8]) {}
}
pod! { pub struct Padded { small: castwork::Stored<Liar>, large: u32 } }

fn glyph",
);

#[rustfmt::skip]
const SABOTAGES: &[Sabotage] = &[
    ("stale_stats", &[FOURTH, FOURTH_PIN, FOURTH_GLYPH], "size of 3, found one with a size of 4"),
    ("unpinned_kind", &[FOURTH, FOURTH_GLYPH, FOURTH_STATS], "`Pulser` is not pinned: add `Pulser = 5`"),
    ("missing_arm", &[FOURTH, FOURTH_PIN, FOURTH_STATS], "`Kind::Pulser` not covered"),
    ("swapped_kinds", &[(SPINNERS, "@"), (BOBBERS, SPINNERS), ("@", BOBBERS)], "`Spinner` is pinned to 2 but has moved to 3"),
    ("removed_kind", &[(BOBBERS, ""), ("Kind::Bobber => 'o',", ""), ("Stats; 3", "Stats; 2")], "`Bobber` is pinned but is not in `cast!`"),
    ("unpinned_save", &[("pin_stores! {", "// {"), ("pin_stores, ", "")], "add `pin_stores!"),
    ("malformed_pins", &[("Bobber = 3", "Bobber: 3")], "`pin_stores!` takes each kind's number"),
    ("padding_inside", &[(PHASE, "small: u8, large: u64")], "`Bobber` has padding before `large`"),
    ("padding_at_the_end", &[("team: u32", "team: u8")], "`Body` has padding at its end: fill it with a last field, `_pad: [u8; 3]`"),
    ("bool_field", &[(PHASE, "phase: bool")], "`bool` cannot be stored"),
    ("usize_field", &[(PHASE, "phase: usize")], "`usize` cannot be stored"),
    ("isize_field", &[(PHASE, "phase: [isize; 2]")], "`isize` cannot be stored"),
    ("char_field", &[(PHASE, "phase: char")], "`char` cannot be stored"),
    ("string_field", &[(PHASE, "phase: String")], "`String` cannot be stored"),
    ("reference_field", &[(PHASE, "phase: &'static u32")], "`&'static u32` cannot be stored"),
    ("option_field", &[(PHASE, "phase: Option<u32>")], "`Option<u32>` cannot be stored"),
    ("bare_enum_field", &[(PHASE, "phase: Mood")], "store an enum `E` as `Stored<E>`"),
    ("wrong_default", &[(PHASE, "phase: u32 = true")], "a `bool` cannot be the default of a `u32` field"),
    ("string_in_a_variant", &[("Angry }", "Angry(String) }")], "`String` cannot be stored"),
    ("malformed_enum", &[("Angry }", "Angry(u8) = 3 }")], "`Mood` needs one or more variants"),
    ("wide_tuple_struct", &[("fn glyph", "pod! { pub struct Pair(u8, u8); }\nfn glyph")], "`Pair` can wrap only one type"),
    ("malformed_grid", &[("base: 2;", "base: 2; grid: u8 [64];")], "reads `grid: Cell [width, height];`"),
    ("empty_grid", &[("base: 2;", "base: 2; grid: u8 [0, 4];")], "the grid is 0 by 4"),
    ("two_of_a_part", &[(PHASE, "a: Body, b: Body"), PART], "`Bobber` has two fields of the part `Body`"),
    ("part_of_no_kind", &[PART], "no kind has the part `Body`"),
    ("wrong_migration", &[("base: 2;", "base: 2; migration: || 7u8;")], "`migration:` takes a function"),
    ("enum_by_hand", &[FALSE_ENUM], "`Liar` must be declared with `pod!`"),
    ("cfg_on_a_field", &[(PHASE, "#[cfg(all())] phase: u32")], "`phase` cannot have a `#[cfg]`"),
    ("repr_on_a_kind", &[("bobbers:", "#[repr(packed)] bobbers:")], "`Bobber` cannot have a `#[repr]`"),
    ("duplicate_kind", &[("bobbers: Bobber", "bobbers: Spinner")], "the name `Spinner` is defined multiple times"),
    ("zero_capacity", &[("Bobber [8]", "Bobber [0]")], "`Bobber` has a capacity of 0"),
    ("oversized_capacity", &[("Bobber [8]", "Bobber [2_000_001]")], "`Bobber` has a capacity of 2000001"),
    ("base_too_high", &[("base: 2", "base: 1022")], "`Chaser` has no store name left"),
    ("over_budget", &[("Bobber [8]", "Bobber [800]")], "the cast is over its budget"),
    ("wrong_handle", &[("spinners.get", "bobbers.get")], "expected `Handle<Bobber>`, found `Handle<Spinner>`"),
    ("pool_swapped_in_each", &[("    let stats", SWAP)], "borrowed data escapes outside of closure"),
    ("game_cannot_rewind", &[("impl Rewind for Game {}", ""), ("Rewind, ", "")], "write `impl Rewind for Game {}`"),
    ("missing_capacity", &[("Bobber [8]", "Bobber")], "`Bobber` needs a capacity and fields"),
    ("missing_comma", &[("Actor>, speed", "Actor> speed")], "the fields of `Chaser` must each read"),
    ("late_body_line", &[("body: Body;", ""), ("speed: f32 }", "speed: f32 }\n    body: Body;")], "go before the first kind"),
    ("malformed_cast", &[("bobbers: Bobber", "bobbers = Bobber")], "`cast!` takes the optional lines"),
];

#[test]
fn the_twin_runs() {
    twin::main();
}

#[test]
fn each_mistake_is_refused_in_words_that_name_it() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sabotages");
    if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
        return compile_each(&folder);
    }
    // trybuild prints all that the compiler says, so it runs in a process whose output is kept.
    _ = fs::remove_dir_all(&folder);
    let mut again = Command::new(env::current_exe().unwrap());
    let output = again.arg("each_mistake").env("TRYBUILD", "overwrite").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut messages = String::new();
    for (name, _, expected) in SABOTAGES {
        let said = fs::read_to_string(folder.join(name).with_extension("stderr")).unwrap();
        let said = first_error(&said);
        assert!(said.contains(expected), "{name} should say \"{expected}\", but says:\n{said}");
        messages += &format!("==== {name}\n{said}\n");
    }
    let recorded = Path::new(env!("CARGO_MANIFEST_DIR")).join("messages.txt");
    match env::var("CASTWORK_ERRORS").as_deref() {
        Ok("bless") => fs::write(recorded, messages).unwrap(),
        Ok(_) => {
            let recorded = fs::read_to_string(recorded).unwrap();
            assert_eq!(messages.split("====").count(), recorded.split("====").count());
            for (said, recorded) in messages.split("====").zip(recorded.split("====")) {
                assert!(said == recorded, "the compiler now says:\n{said}\nIt said:\n{recorded}");
            }
        }
        Err(_) => {}
    }
}

/// Leaves what the compiler says of each case beside it.
fn compile_each(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    let cases = trybuild::TestCases::new();
    // With a case that passes, trybuild builds instead of checking, which a part's errors need.
    cases.pass(Path::new(env!("CARGO_MANIFEST_DIR")).join("twin.rs"));
    for (name, edits, _) in SABOTAGES {
        let source = edits.iter().fold(include_str!("twin.rs").to_owned(), |source, (old, new)| {
            assert!(source.contains(old), "{name}: the twin has no `{old}`");
            source.replacen(old, new, 1)
        });
        let path = folder.join(name).with_extension("rs");
        fs::write(&path, source).unwrap();
        cases.compile_fail(path);
    }
}

/// What a newcomer reads first, without the lines that give this machine's paths.
fn first_error(said: &str) -> String {
    let first = said.split("\n\n").find(|part| part.starts_with("error")).unwrap_or(said);
    let is_path =
        |line: &&str| ["-->", ":::"].iter().any(|mark| line.trim_start().starts_with(mark));
    first.lines().filter(|line| !is_path(line)).flat_map(|line| [line, "\n"]).collect()
}
