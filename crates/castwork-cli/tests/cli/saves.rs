//! `inspect`, `diff` and `budget`.

use crate::{Folder, ran};
use castwork::save::{to_bytes, unpinned};
use castwork::{Actor, Bool, Handle, List, Policy, Pool, StoreName, Stored, cast, pin_stores, pod};
use serde_json::{Value, json};
use std::process::Stdio;

pod! {
    pub enum Mood { Calm, Angry }
    pub struct Body { pub at: [f32; 2] }
    pub struct Score { pub points: i64 }
}
cast! {
    base: 2;
    body: Body;
    globals: Score;
    spare: 2048;
    chasers: Chaser [4] { target: Handle<Actor>, bag: List<u8, 2>, mood: Stored<Mood>, awake: Bool }
    retired: Ghost;
    sparks: Spark [20_000, EvictOldest] { ticks: u8 }
}
pin_stores! { Chaser = 2, Ghost = 3, Spark = 4 }

fn game() -> (Cast, Handle<Chaser>) {
    let mut cast = Cast::new();
    cast.globals_mut().points = -5;
    let spark =
        cast.spawn_with(Spark { ticks: 9 }, Body { at: [f32::NAN, f32::INFINITY] }).unwrap();
    let (target, mood) = (spark.into(), Mood::Angry.into());
    let chaser = Chaser { target, bag: [7].into(), mood, awake: Bool::TRUE };
    let chaser = cast.spawn_with(chaser, Body { at: [0.1, -2.0] }).unwrap();

    let (arena, level) = (cast.arena_mut(), StoreName::game(10));
    arena.carve(level, 1024).unwrap();
    let doors =
        Pool::<Handle<Actor>>::in_carve(arena, level, StoreName::game(11), 2, Policy::Reject);
    arena.lend(doors.unwrap()).unwrap().spawn(Handle::NONE).unwrap();
    (cast, chaser)
}

fn saved() -> Folder {
    Folder::with(&[("a.save", &unpinned::to_bytes(game().0.arena(), &60u64))])
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn inspect_shows_the_schema_and_the_actors() {
    let expected = format!(
        "castwork save, format 2: 3 alive in an arena of {}
retired: Ghost (game 3)

runner: u64;
struct Score {{ points: i64 }}
globals: Score;
struct Body {{ at: [f32; 2] }}
body: Body;
enum Mood {{ Calm, Angry }}
struct Chaser {{ target: Handle<Actor>, bag: List<u8, 2>, mood: Mood, awake: Bool }}
struct Spark {{ ticks: u8 }}

runner: 60

globals: {{ points: -5 }}

Chaser (game 2): 1 of 4 alive, Reject
  0v1 {{ target: Handle(game 4, 0v1), bag: [7], mood: Angry, awake: true }}, body {{ at: [0.1, -2.0] }}

Spark (game 4): 1 of 20000 alive, EvictOldest
  0v1 {{ ticks: 9 }}, body {{ at: [NaN (0x7fc00000), inf] }}

carve game 10: 1.0 KiB

Handle<Actor> (game 11 in carve game 10): 1 of 2 alive, Reject
  0v1 Handle::NONE
",
        castwork::ByteSize(Cast::BYTES)
    );
    assert_eq!(saved().stdout("inspect a.save"), expected);
}

#[test]
fn inspect_prints_json() {
    let save = parse(&saved().stdout("inspect a.save --json"));
    assert_eq!(save["retired"], json!([{ "name": "game 3", "label": "Ghost" }]));
    let stores = save["stores"].as_array().unwrap();
    let roles: Vec<_> = stores.iter().map(|store| &store["role"]).collect();
    assert_eq!(roles, ["runner", "globals", "kind", "kind", "carve", "pool"]);
    assert_eq!(stores[1]["value"], json!({ "points": -5 }));
    assert_eq!((&stores[2]["label"], &stores[2]["capacity"]), (&json!("Chaser"), &json!(4)));
    assert_eq!(
        stores[2]["type"],
        json!({ "struct": "Chaser", "fields": {
            "target": "Handle<Actor>",
            "bag": { "list": "u8", "capacity": 2 },
            "mood": { "enum": "Mood", "variants": ["Calm", "Angry"] },
            "awake": "Bool",
        } })
    );
    let spark = &stores[3]["actors"][0];
    assert_eq!(
        stores[2]["actors"],
        json!([{
            "handle": { "store": "game 2", "slot": 0, "generation": 1 },
            "record": { "target": spark["handle"], "bag": [7], "mood": "Angry", "awake": true },
            "body": { "at": [0.1, -2.0] },
        }])
    );
    assert_eq!(spark["body"]["at"], json!(["NaN", "inf"]));
    assert_eq!(stores[5]["actors"][0]["record"], Value::Null);
}

#[test]
fn inspect_selects_a_kind_by_name_or_number() {
    let folder = saved();
    let sparks = folder.stdout("inspect a.save --kind Spark");
    assert!(sparks.contains("{ ticks: 9 }") && !sparks.contains("Chaser"), "{sparks}");
    assert_eq!(folder.stdout("inspect a.save --kind 4"), sparks);
    assert_eq!(folder.stdout("inspect a.save --kind spark"), sparks);
    let globals = parse(&folder.stdout("inspect a.save --kind globals --json"));
    assert_eq!(globals["stores"].as_array().unwrap().len(), 1);
}

#[test]
fn diff_names_each_field_and_exits_as_diff_does() {
    let (mut cast, chaser) = game();
    let before = to_bytes(&cast);
    cast.get_mut(chaser).unwrap().mood.set(Mood::Calm);
    cast.body_mut(chaser).unwrap().at[1] = 3.5;
    cast.spawn(Spark { ticks: 1 }).unwrap();
    let folder = Folder::with(&[("a", &before), ("same", &before), ("b", &to_bytes(&cast))]);

    assert_eq!(folder.stdout("diff a same"), "");
    let changes = "Chaser 0v1 mood: Angry -> Calm\nChaser 0v1 body.at[1]: -2.0 -> 3.5\n\
                   Spark 1v1 spawned: { ticks: 1 }, body { at: [0.0, 0.0] }\n";
    assert_eq!(folder.run("diff a b"), (1, changes.into(), String::new()));
}

#[test]
fn budget_gives_the_games_own_figures() {
    let (folder, budget) = (saved(), game().0.budget());
    assert!(folder.stdout("budget a.save").starts_with(&format!("{budget}\nsuggested")));
    let mut report = parse(&folder.stdout("budget a.save --json"));
    report.as_object_mut().unwrap().remove("suggestions").unwrap();
    assert_eq!(report, json!(budget));

    assert_eq!(folder.stdout("budget a.save --html page.html"), "");
    let page = folder.read("page.html");
    assert!(page.contains("<td>Spark<td>game 4<td>1<td>1<td>20,000<td>0"), "{page}");
    assert!(page.contains("Carve game 10"));
    assert!(["<script", "src=", "href=", "url("].iter().all(|outside| !page.contains(outside)));
}

#[test]
fn budget_fails_a_game_that_is_over_its_limit() {
    let folder = saved();
    folder.stdout("budget a.save --max 4MiB");
    folder.stdout(&format!("budget a.save --max {}", Cast::BYTES));

    let (status, table, stderr) = folder.run(&format!("budget a.save --max {}", Cast::BYTES - 1));
    assert_eq!((status, table), (1, folder.stdout("budget a.save")));
    assert!(stderr.starts_with("castwork: a.save: the arena takes") && stderr.contains("1 B over"));
    assert_eq!(folder.run("budget a.save --max 0.25MiB --html page.html").0, 1);
    assert!(folder.read("page.html").contains("over the limit of 256.0 KiB"));
    assert_eq!(folder.run("budget a.save --max lots").0, 2);
}

#[test]
fn an_error_is_one_line_with_the_path() {
    let save = to_bytes(&game().0);
    let mut newer = save.clone();
    newer[8] = 9;
    let folder =
        Folder::with(&[("a", &save), ("cut", &save[..99]), ("newer", &newer), ("text", b"hello")]);
    let check = |args, expected: &str| {
        let (status, stdout, stderr) = folder.run(args);
        assert_eq!((status, &*stdout, stderr.lines().count()), (2, "", 1), "{stderr}");
        assert!(stderr.starts_with(&format!("castwork: {expected}")), "{stderr}");
    };
    check("inspect gone", "gone: ");
    check("inspect gone\n\x1b[2J", "gone\\n\\u{1b}[2J: ");
    check("inspect cut --json", "cut: the save is damaged: it is cut short at 99 of");
    check("diff a newer", "newer: the save is in format version 9");
    check("diff cut a", "cut: the save is damaged");
    check("budget text", "text: it is not a castwork save or replay");
    check("budget a --html gone/page.html", "gone/page.html: ");
    check("budget a --html a", "a: this is a save");
    check("inspect a --kind Ghost", "a: `Ghost` is retired");
    check("inspect a --kind Ant", "a: there is no kind `Ant`; the save has globals, Chaser, Spark");
}

#[test]
fn names_from_a_file_stay_text() {
    let mut save = to_bytes(&game().0);
    for (name, forged) in [("Chaser", "<b>\"&'"), ("Spark", "\u{202e}ab")] {
        let at = save.windows(name.len()).position(|bytes| bytes == name.as_bytes()).unwrap();
        save[at..][..name.len()].copy_from_slice(forged.as_bytes());
    }
    let end = save.len() - 8;
    let check = twox_hash::XxHash3_64::oneshot(&save[..end]);
    save[end..].copy_from_slice(&check.to_le_bytes());
    let folder = Folder::with(&[("a&b", &save), ("new", &to_bytes(&Cast::new()))]);

    folder.stdout("budget a&b --html page.html");
    let page = folder.read("page.html");
    assert!(
        page.contains("<td>&lt;b&gt;&quot;&amp;&#x27;<td>") && page.contains("a&amp;b</title>")
    );
    assert!(!page.contains("\"&'"));
    for text in [
        page,
        folder.stdout("inspect a&b"),
        folder.stdout("budget a&b"),
        folder.run("diff new a&b").1,
    ] {
        assert!(text.contains("\\u{202e}ab") && !text.contains('\u{202e}'), "{text}");
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_keeps_the_exit_status() {
    let mut cast = Cast::new();
    (0..20_000).for_each(|_| _ = cast.spawn(Spark { ticks: 1 }));
    let folder = Folder::with(&[("a", &to_bytes(&cast)), ("b", &to_bytes(&Cast::new()))]);
    for (args, status) in [("inspect a", 0), ("inspect a --json", 0), ("diff a b", 1)] {
        let mut command = folder.command(args);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(ran(child.wait_with_output().unwrap()), (status, String::new(), String::new()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let (status, _, stderr) = ran(saved().command("inspect a.save").stdout(full).output().unwrap());
    assert!(status == 2 && stderr.starts_with("castwork: standard output: "), "{stderr}");
}

#[test]
fn inspect_shows_texts_variants_and_the_grid() {
    mod rich {
        castwork::pod! { pub enum Ai { Idle, Flee { until: u8 } } }
        castwork::cast! { grid: u8 [50, 2]; orcs: Orc [1] { name: castwork::Text<8>, ai: castwork::Stored<Ai> } }
        castwork::pin_stores! { Orc = 0 }
    }
    let mut cast = rich::Cast::new();
    let (name, ai) = ("é\u{202e}".try_into().unwrap(), rich::Ai::Flee { until: 9 }.into());
    cast.spawn(rich::Orc { name, ai }).unwrap();
    *cast.grid_mut().get_mut(4, 1).unwrap() = 7;
    let folder = Folder::with(&[("a", &to_bytes(&cast))]);
    let [text, json] = ["inspect a", "inspect a --json"].map(|it| folder.stdout(it));
    assert!(
        text.contains("enum Ai { Idle, Flee { until: u8 } }")
            && text.contains("\n  (4, 1) 7\n  (5, 1) 0\n"),
        "{text}"
    );
    assert!(!text.contains('\u{202e}') && !json.contains('\u{202e}'));
    let stores = &parse(&json)["stores"];
    assert_eq!(stores[0]["spans"][1], json!({ "x": 4, "y": 1, "cells": 1, "value": 7 }));
    assert_eq!(
        stores[1]["actors"][0]["record"],
        json!({ "name": "é\u{202e}", "ai": { "Flee": { "until": 9 } } })
    );
}
