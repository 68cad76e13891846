//! What a `Migration` declares.

use crate::{game, refusal, upgraded};
use castwork::save::{ErrorKind, Migration, to_bytes};
use castwork::{Policy, Pool, StoreName, Stored};

/// A game of one kind, `Unit`, with `of` to make it hold one actor and `only` to read that back.
macro_rules! unit {
    ($name:ident $fields:tt $($pods:tt)*) => {
        version!($name {
            pod! { $($pods)* }
            cast! { units: Unit [2] $fields }
            pin_stores! { Unit = 0 }

            pub fn of(unit: Unit) -> Cast {
                let mut cast = Cast::new();
                cast.spawn(unit).unwrap();
                cast
            }

            #[track_caller]
            pub fn only(old: &impl castwork::Pinned, migration: &castwork::save::Migration) -> Unit {
                *crate::upgraded::<Cast>(old, migration).pool::<Unit>().iter().next().unwrap()
            }
        });
    };
}

#[test]
fn one_migration_serves_every_earlier_version() {
    unit!(v1 { speed: f32, pennies: u32, mood: u32 });
    unit!(v2 { pace: f32, pennies: u32 });
    unit!(v3 { pace: f32, pennies: f32 });
    unit!(v4 { pounds: f64, tempo: f32, speed: f32 = 7.0 });
    let migration = Migration::new()
        .rename::<v4::Unit>("speed", "pace")
        .drop::<v4::Unit>("mood")
        .convert::<v4::Unit, u32, f32>("pennies", |pennies| pennies as f32 / 100.0)
        .rename::<v4::Unit>("pennies", "pounds")
        .rename::<v4::Unit>("pace", "tempo");

    let today = v4::Unit { pounds: 2.5, tempo: 3.0, speed: 7.0 };
    assert_eq!(v4::only(&v2::of(v2::Unit { pace: 3.0, pennies: 250 }), &migration), today);
    assert_eq!(v4::only(&v3::of(v3::Unit { pace: 3.0, pennies: 2.5 }), &migration), today);
    assert_eq!(
        v4::only(&v1::of(v1::Unit { speed: 3.0, pennies: 250, mood: 1 }), &migration),
        today
    );
}

#[test]
fn a_type_that_could_be_older_or_newer_than_a_conversion_is_not_guessed_at() {
    unit!(old { money: u16 });
    unit!(float { money: f32 });
    unit!(byte { money: u8 });
    let old = old::of(old::Unit { money: 250 });
    let to_byte = Migration::new().convert::<byte::Unit, u32, u8>("money", |n| (n / 100) as u8);
    assert_eq!(byte::only(&old, &to_byte).money, 2);

    // A `u16` loads as an `f32` too, but as 250 pounds.
    let to_float = Migration::new().convert::<float::Unit, u32, f32>("money", |n| n as f32 / 100.0);
    let problem = &refusal::<float::Cast>(&old, &to_float)[0];
    let schema = problem.split_once("`.date(0x").unwrap().1[..16].to_owned();
    let dated = |place| to_float.clone().date(u64::from_str_radix(&schema, 16).unwrap(), place);
    assert_eq!([0, 1].map(|place| float::only(&old, &dated(place)).money), [2.5, 250.0]);

    let to_float = to_float.convert::<float::Unit, u16, f32>("money", |n| f32::from(n) / 100.0);
    assert_eq!(float::only(&old, &to_float).money, 2.5);
}

#[test]
fn conversions_follow_one_another() {
    unit!(v1 { hp: i64 });
    unit!(v2 { hp: i32 });
    unit!(v3 { hp: u8 });
    unit!(v4 { hp: u16 });
    let migration = Migration::new()
        .convert::<v4::Unit, i64, i32>("hp", |hp| (hp / 10) as i32)
        .convert::<v4::Unit, i32, u8>("hp", |hp| (hp / 2) as u8);
    assert_eq!(v4::only(&v1::of(v1::Unit { hp: 1000 }), &migration).hp, 50);
    assert_eq!(v4::only(&v2::of(v2::Unit { hp: 100 }), &migration).hp, 50);
    assert_eq!(v4::only(&v3::of(v3::Unit { hp: 50 }), &migration).hp, 50);
}

#[test]
fn a_declaration_holds_wherever_its_type_is_stored_and_nowhere_else() {
    unit!(old { bag: List<Item, 2>, held: Item, n: u16 } pub struct Item { pub n: u16 });
    unit!(new { bag: List<Item, 2>, held: Item, n: u16 } pub struct Item { pub count: u16 });
    let old =
        old::of(old::Unit { bag: [old::Item { n: 1 }].into(), held: old::Item { n: 2 }, n: 3 });
    assert_eq!(
        new::only(&old, &Migration::new().rename::<new::Item>("n", "count")),
        new::Unit { bag: [new::Item { count: 1 }].into(), held: new::Item { count: 2 }, n: 3 }
    );
}

#[test]
fn variants_are_renamed_and_merged() {
    unit!(old { moods: [Stored<Mood>; 3] } pub enum Mood { Calm, Angry, Bored });
    unit!(new { moods: [Stored<Mood>; 3] } pub enum Mood { Furious, Calm });
    let moods = [old::Mood::Calm, old::Mood::Angry, old::Mood::Bored].map(Stored::from);
    let old = old::of(old::Unit { moods });

    let migration = Migration::new().rename::<Stored<new::Mood>>("Angry", "Furious");
    assert_eq!(
        refusal::<new::Cast>(&old, &migration),
        ["`Unit.moods[]` can be `Bored` in the save, and `Mood` has no such variant: declare \
          `.rename::<Stored<Mood>>(\"Bored\", \"NewName\")`. Naming one that the save has too \
          loses the difference"]
    );
    let migration = migration.rename::<Stored<new::Mood>>("Bored", "Calm");
    let moods = new::only(&old, &migration).moods.map(Stored::get);
    assert_eq!(moods, [new::Mood::Calm, new::Mood::Furious, new::Mood::Calm]);
}

#[test]
fn a_whole_type_is_converted_from_any_version_that_leads_to_it() {
    unit!(v1 { y: u8, x: u8 });
    unit!(v2 { x: u16, y: u16 });
    unit!(v3 { at: [u16; 2] });
    unit!(v4 { cell: u32 });
    let migration = Migration::new()
        .convert_whole(|v2::Unit { x, y }| v3::Unit { at: [x, y] })
        .convert_whole(|v3::Unit { at: [x, y] }| v4::Unit { cell: (y * 10 + x).into() });
    assert_eq!(v4::only(&v1::of(v1::Unit { y: 4, x: 2 }), &migration).cell, 42);
    assert_eq!(v4::only(&v2::of(v2::Unit { x: 2, y: 4 }), &migration).cell, 42);
    assert_eq!(v4::only(&v3::of(v3::Unit { at: [2, 4] }), &migration).cell, 42);
}

#[test]
fn a_declaration_that_can_never_apply_is_refused_at_once() {
    unit!(game { hp: u32 });
    let check = |migration: Migration, expected: &str| {
        let error = migration.load::<game::Cast>(&to_bytes(&game::Cast::new())).err().unwrap();
        assert!(matches!(error.kind(), ErrorKind::BadMigration(_)));
        assert!(error.to_string().contains(expected), "{error}");
    };
    let new = Migration::new;
    check(new().rename::<game::Unit>("life", "hpp"), "`Unit` has no `hpp`");
    check(new().convert::<game::Unit, u8, u32>("hpp", u32::from), "`Unit` has no `hpp`");
    check(new().rename::<game::Unit>("hp", "body.hp"), "`Unit` has no `body.hp`");
    check(new().convert::<game::Unit, u8, u8>("hp.max", |n| n), "`Unit` has no `hp.max`");
    check(new().drop::<game::Unit>(""), "an empty name");
    check(new().date(7, 1), "too many");
}

#[test]
fn the_games_own_pools_migrate_once_they_are_named() {
    castwork::pod! { struct Loot { count: u32, weight: f32 = 1.0 } }
    let (key, mut old) = (Pool::<Loot>::named(game::LOOT.name()), game::new_game());
    let item = game::item(5, game::Mood::Calm, false);
    let handle = old.arena_mut().lend(game::LOOT).unwrap().spawn(item).unwrap();

    let unnamed: game::Cast = upgraded(&old, &Migration::new());
    assert!(unnamed.arena().pool(key).is_err());

    let migration = Migration::new().pool(key).drop::<Loot>("mood");
    assert!(
        refusal::<game::Cast>(&old, &migration)[0].starts_with("`Loot (game 12).cursed` is in")
    );
    let migration = migration.drop::<Loot>("cursed").resize(key.name(), 100);
    let problem = &refusal::<game::Cast>(&old, &migration)[0];
    assert!(problem.contains("carve game 11 has 1024 free") && problem.ends_with("`resize`"));

    let new: game::Cast = upgraded(&old, &migration.resize(game::ROOM, 1900));
    let pool = new.arena().pool(key).unwrap();
    assert_eq!(
        pool.get(key.downcast(handle.into()).unwrap()),
        Some(&Loot { count: 5, weight: 1.0 })
    );
    assert_eq!(pool.capacity(), 100);
}

#[test]
fn a_dropped_carve_takes_what_it_holds() {
    let new: game::Cast = upgraded(&game::new_game(), &Migration::new().drop_store(game::LEVEL));
    assert!(new.arena().pool(game::LOOT).is_err() && new.arena().pool(game::TIMES).is_ok());
}

#[test]
fn the_games_own_pools_need_their_room_and_their_numbers() {
    version!(old { cast! { spare: 1024; ants: Ant [1] {} } pin_stores! { Ant = 0 } });
    version!(tight { cast! { ants: Ant [1] {} } pin_stores! { Ant = 0 } });
    version!(crowded { cast! { spare: 1024; ants: Ant [1] {} bees: Bee [1] {} } pin_stores! { Ant = 0, Bee = 1 } });
    let mut old = old::Cast::new();
    Pool::<u8>::with_capacity(old.arena_mut(), StoreName::game(1), 1, Policy::Reject).unwrap();
    assert!(refusal::<tight::Cast>(&old, &Migration::new())[0].contains("`spare:`"));
    assert!(refusal::<crowded::Cast>(&old, &Migration::new())[0].contains("the kind `Bee`"));
}
