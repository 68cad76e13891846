//! The schema lock, as a game's test uses it.

use castwork::save::check_lock;
use castwork::{Pinned, Policy, Pool, StoreName};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fs, path::Path, process::Command};

macro_rules! game {
    ($name:ident [$($declarations:tt)*] $Sheep:ident $($kinds:tt)*) => {
        version!($name {
            pod! { pub enum Ai { Idle, Chase(Handle<Dog>) } pub struct Body { pub at: [f32; 2] } }
            cast! {
                body: Body;
                spare: 1024;
                grid: u8 [4, 3];
                migration: || Migration::new() $($declarations)*;
                dogs: Dog [2] { bag: List<Handle<Actor>, 2>, ai: Stored<Ai>, name: Text<3> }
                $($kinds)*
            }
            pin_stores! { Dog = 0, $Sheep = 1 }
        });
    };
}
game!(v1 [] Sheep sheep: Sheep [16] { wool: u8 });
game!(v2 [.rename::<Sheep>("wool", "fleece")] Sheep sheep: Sheep [32] { fleece: u8 });

const VERSION_1: &str = "\
version 1 {
    base 0;
    migration;
    body Body { at: [f32; 2] };
    globals ();
    grid [4, 3] u8;
    kind [2] Dog { bag: List<Handle<Actor>, 2>, ai: enum Ai { Idle, Chase { 0: Handle<Dog 0> } }, name: Text<3> };
    kind [16] Sheep { wool: u8 };
}
";

/// Why the test fails with this lock, or nothing if it passes.
fn verdict(lock: &str, cast: &impl Pinned) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schema.lock");
    fs::write(&path, lock).unwrap();
    let failure = catch_unwind(AssertUnwindSafe(|| check_lock(&path, cast))).err();
    assert_eq!(fs::read_to_string(path).unwrap(), lock);
    failure.map_or(String::new(), |failure| *failure.downcast().unwrap())
}

#[track_caller]
fn fails(lock: &str, cast: &impl Pinned, expected: &str) {
    let verdict = verdict(lock, cast);
    assert!(verdict.contains(expected), "{verdict}");
}

#[test]
fn an_edit_that_would_refuse_or_misread_a_save_is_told_its_line() {
    game!(renamed [] Sheep sheep: Sheep [16] { fleece: u8 = 0 });
    game!(shrunk [] Sheep sheep: Sheep [8] { wool: u8 });
    game!(retired [] Sheep retired: Sheep;);
    game!(replaced [] Goat goats: Goat [16] { wool: u8 });
    fails(VERSION_1, &renamed::Cast::new(), "`.rename::<Sheep>(\"wool\", \"new_name\")`");
    fails(VERSION_1, &shrunk::Cast::new(), "`.drop_overflow(StoreName::game(1))` to lose");
    fails(VERSION_1, &retired::Cast::new(), "`.drop_store(StoreName::game(1))` to lose");
    fails(VERSION_1, &replaced::Cast::new(), "`.rename_kind(\"Sheep\", \"Goat\")`");
    fails(&VERSION_1.replace("[4, 3]", "[4, 5]"), &v1::Cast::new(), "(StoreName::GRID)` to lose");
    fails(&VERSION_1.replace("migration", "migration 12"), &v2::Cast::new(), "only to its end");

    let (mut cast, lock) = (v1::Cast::new(), VERSION_1.replace(";\n}", "; pool 7 [4] u8; }"));
    Pool::<u16>::with_capacity(cast.arena_mut(), StoreName::game(7), 4, Policy::Reject).unwrap();
    fails(&lock, &cast, "declare `.pool(key)`");
}

#[test]
fn a_lock_reads_the_same_however_an_editor_saved_it() {
    let windows =
        format!("\u{feff}# ours\n{VERSION_1}").replace('\n', " \r\n").replace("    ", "\t");
    assert_eq!([VERSION_1, &windows].map(|lock| verdict(lock, &v1::Cast::new())), ["", ""]);
    fails(&VERSION_1.replace("u8", "u9"), &v1::Cast::new(), "line 6: there is no type \"u9\"");
    fails(&format!("<<<<<<< HEAD\n{VERSION_1}"), &v1::Cast::new(), "line 1: `version` should be");
    fails(&VERSION_1.replace("u8", &"[".repeat(100_000)), &v1::Cast::new(), "32 deep");
    for len in 0..VERSION_1.len() - 1 {
        assert_ne!(verdict(&VERSION_1[..len], &v1::Cast::new()), "");
    }
}

/// Runs itself again, since accepting takes a variable of the environment.
#[test]
fn a_safe_change_fails_until_it_is_accepted() {
    if let Some(path) = env::var_os("CASTWORK_TEST_LOCK") {
        game!(lossy [] Sheep sheep: Sheep [16] {});
        check_lock(&path, &v1::Cast::new());
        assert!(catch_unwind(|| check_lock(&path, &lossy::Cast::new())).is_err());
        return (0..2).for_each(|_| check_lock(Path::new(&path), &v2::Cast::new()));
    }
    fails("", &v1::Cast::new(), "CASTWORK_LOCK=accept");
    fails(VERSION_1, &v2::Cast::new(), "earlier saves still load: run this test with");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schema.lock");
    let mut again = Command::new(env::current_exe().unwrap());
    again
        .arg("until_it_is_accepted")
        .env("CASTWORK_LOCK", "accept")
        .env("CASTWORK_TEST_LOCK", &path);
    let output = again.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let lock = fs::read_to_string(path).unwrap();
    assert!(lock.contains(VERSION_1) && lock.matches("\nversion").count() == 2, "{lock}");
    assert_eq!(verdict(&lock, &v2::Cast::new()), "");
}
