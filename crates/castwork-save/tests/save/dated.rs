//! Casts with a `migration:` line, whose saves record their place in it.

use crate::{refusal, upgraded};
use castwork::save::{ErrorKind, Migration, from_bytes, to_bytes};
use castwork::{Actor, Handle, Pinned, Plain, Stored};

/// A version whose first kind is `Hero`, with some declarations and other lines of its cast.
macro_rules! game {
    ($name:ident [$($declarations:tt)*] $fields:tt $(with { $($lines:tt)* })? $(pod { $($pods:tt)* })?) => {
        version!($name {
            pod! { $($($pods)*)? }
            cast! {
                migration: || Migration::new() $($declarations)*;
                $($($lines)*)?
                heroes: Hero [4] $fields
                walls: Wall [4] {}
                towers: Tower [4] {}
            }
            pin_stores! { Hero = 0, Wall = 1, Tower = 2 }

            pub fn of(hero: Hero) -> Cast {
                let mut cast = Cast::new();
                cast.spawn(hero).unwrap();
                cast
            }

            #[track_caller]
            pub fn hero(old: &impl castwork::Pinned) -> Hero {
                *crate::dated::next::<Cast>(old).pool::<Hero>().iter().next().unwrap()
            }
        });
    };
}

#[track_caller]
fn next<New: Pinned>(old: &impl Pinned) -> New {
    upgraded(old, &Migration::new())
}

#[track_caller]
fn problems<New: Pinned>(old: &impl Pinned) -> String {
    refusal::<New>(old, &Migration::new()).join("\n")
}

#[test]
fn a_name_that_is_used_again_is_another_field() {
    game!(v1 [] { speed: f32 });
    game!(v3 [.rename::<Hero>("speed", "pace").drop::<Hero>("pace")] { speed: f32 = 1.0 });
    assert_eq!(v3::hero(&v1::of(v1::Hero { speed: 7.5 })).speed, 1.0);
    assert_eq!(v3::hero(&v3::of(v3::Hero { speed: 7.5 })).speed, 7.5);
}

#[test]
fn a_list_that_was_edited_or_cut_is_an_error() {
    game!(v2 [.drop::<Hero>("a").drop::<Hero>("b")] {});
    game!(swapped [.drop::<Hero>("a").drop::<Hero>("c").drop::<Hero>("b")] {});
    game!(cut [.drop::<Hero>("a")] {});
    let error = from_bytes::<swapped::Cast>(&to_bytes(&v2::Cast::new())).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::BadMigration(_)));
    assert!(error.to_string().contains("declaration 2, `.drop::<Hero>(\"c\")`, is not"), "{error}");
    assert!(problems::<cut::Cast>(&v2::Cast::new()).contains("a later version of the game"));

    game!(inserted [.drop::<Hero>("a").drop::<Wall>("b").drop::<Hero>("b")] {});
    let error = from_bytes::<inserted::Cast>(&to_bytes(&v2::Cast::new())).unwrap_err();
    assert!(error.to_string().contains("declaration 2, `.drop::<Wall>"), "{error}");

    let other =
        Migration::new().drop::<v2::Hero>("z").load::<v2::Cast>(&to_bytes(&v2::Cast::new()));
    assert!(other.unwrap_err().to_string().contains("has a `migration:` line"));
}

#[test]
fn a_new_kind_can_take_a_number_or_a_name() {
    version!(old { cast! { enemies: Enemy [2] { n: u8 } ghosts: Ghost [2] { n: u8 } } pin_stores! { Enemy = 0, Ghost = 1 } });
    version!(new {
        cast! {
            migration: || Migration::new().drop_store(StoreName::game(1));
            grunts: Grunt [2] { n: u8 } dragons: Dragon [2] { n: u8 } enemies: Enemy [2] { n: u8 }
        }
        pin_stores! { Grunt = 0, Dragon = 1, Enemy = 2 }
    });
    let mut old = old::Cast::new();
    old.spawn(old::Enemy { n: 1 }).unwrap();
    old.spawn(old::Ghost { n: 2 }).unwrap();
    let mut new: new::Cast = next(&old);
    assert_eq!(new.stats().map(|stats| stats.live), [1, 0, 0]);
    new.spawn(new::Dragon { n: 3 }).unwrap();
    assert_eq!(next::<new::Cast>(&new).stats().map(|stats| stats.live), [1, 1, 0]);

    version!(shifted {
        cast! {
            migration: || Migration::new().rename_kind("Enemy", "Grunt").rename_kind("Ghost", "Enemy");
            grunts: Grunt [2] { n: u8 } enemies: Enemy [2] { n: u8 }
        }
        pin_stores! { Grunt = 0, Enemy = 1 }
    });
    assert_eq!(next::<shifted::Cast>(&old).pool::<shifted::Enemy>().iter().next().unwrap().n, 2);
}

#[test]
fn a_handle_changes_kind_only_through_a_conversion() {
    game!(wall [] { to: Handle<Wall> });
    game!(any [] { to: Handle<Actor> });
    game!(tower [] { to: Handle<Tower> });
    game!(converted [.convert::<Hero, Handle<Actor>, Handle<Tower>>("to", |to| to.downcast().unwrap_or_default())] { to: Handle<Tower> });
    let mut old = wall::Cast::new();
    let to = old.spawn(wall::Wall {}).unwrap();
    old.spawn(wall::Hero { to }).unwrap();

    assert_eq!(any::hero(&old).to, Handle::<Actor>::from(to));
    let line = "`.convert::<Hero, Handle<Wall>, Handle<Tower>>(\"to\", |old| ..)`";
    assert!(problems::<tower::Cast>(&old).ends_with(line));
    assert!(problems::<tower::Cast>(&next::<any::Cast>(&old)).contains("is `Handle<Actor>` in"));
    assert!(converted::hero(&old).to.is_none());
}

#[test]
fn a_value_moves_into_the_body_a_struct_or_the_globals_and_back() {
    game!(v1 [] { hp: u16, xp: u16, gold: u32 });
    game!(v2 [
        .rename::<Hero>("hp", "body.hp").rename::<Hero>("xp", "stats.xp").rename::<Hero>("gold", "globals.gold")
    ] { stats: Stats = Stats { xp: 0, luck: 3 } } with { body: Body; globals: Purse; } pod {
        pub struct Body { pub hp: u32 = 9 }
        pub struct Stats { pub xp: u16, pub luck: u16 }
        pub struct Purse { pub gold: u64 }
    });
    game!(v3 [
        .rename::<Hero>("hp", "body.hp").rename::<Hero>("xp", "stats.xp").rename::<Hero>("gold", "globals.gold")
        .rename::<Stats>("xp", "lore").rename::<Hero>("stats.lore", "lore").drop::<Hero>("stats")
        .rename::<Hero>("body.hp", "hp").drop::<()>("hp").rename::<Hero>("globals.gold", "gold").drop::<()>("gold")
    ] { gold: u64, hp: u32, lore: u32 } pod { pub struct Stats {} });
    let mut old = v1::of(v1::Hero { hp: 1, xp: 2, gold: 300 });
    old.spawn(v1::Wall {}).unwrap();

    let mut new: v2::Cast = next(&old);
    let (hero, body) = new.pool::<v2::Hero>().actors().next().unwrap();
    assert_eq!((body.hp, hero.stats.xp, hero.stats.luck, new.globals().gold), (1, 2, 3, 300));
    assert_eq!(new.pool::<v2::Wall>().actors().next().unwrap().1.hp, 9);
    assert_eq!([v3::hero(&old), v3::hero(&new)], [v3::Hero { gold: 300, hp: 1, lore: 2 }; 2]);

    old.spawn(v1::Hero::initial()).unwrap();
    assert!(problems::<v2::Cast>(&old).contains("the save has 2 of `Hero` alive"));
    new.view().each::<v2::Hero>(|me, _| me.despawn());
    assert!(next::<v3::Cast>(&new).pool::<v3::Hero>().is_empty());
}

#[test]
fn a_conversion_is_written_in_todays_types_and_still_meets_the_later_declarations() {
    game!(v1 [] { aim: Aim, x: u16, y: u16 } pod { pub struct Aim { pub deg: u32 } });
    game!(v2 [
        .convert_whole(|old: Old| Hero { aim: old.aim, cell: (old.y * 10 + old.x).into(), deg: 5 })
        .convert::<Aim, u32, u32>("deg", |deg| deg * 60)
        .rename::<Aim>("deg", "minutes")
        .convert::<Hero, u16, u16>("at", |at| at + 1000)
        .convert::<Hero, u16, u32>("at", |at| u32::from(at) + 1000)
        .rename::<Hero>("at", "cell")
        .convert::<Hero, u32, u32>("cell", |cell| cell * 2)
    ] { aim: Aim, cell: u32, deg: u32 } pod {
        pub struct Aim { pub minutes: u32 }
        pub struct Old { pub aim: Aim, pub x: u16, pub y: u16 }
    });
    let hero = v2::hero(&v1::of(v1::Hero { aim: v1::Aim { deg: 2 }, x: 2, y: 4 }));
    assert_eq!(hero, v2::Hero { aim: v2::Aim { minutes: 120 }, cell: 84, deg: 5 });
}

#[test]
fn texts_options_tuple_structs_and_variants_with_data_migrate() {
    game!(v1 [] { gold: u32, name: Text<5>, ai: Stored<Ai>, pet: Stored<Option<Pet>> } pod {
        pub enum Ai { Idle, Flee { until: u16, from: u16 }, Chase(u8) }
        pub struct Pet { pub age: u8 }
    });
    game!(v2 [
        .rename::<Stored<Ai>>("Flee.until", "Flee.deadline")
        .rename::<Stored<Ai>>("Flee", "Run")
        .drop::<Stored<Ai>>("Run.from")
        .convert::<Pet, u8, u8>("age", |age| age * 12)
    ] { gold: Gold, name: Text<8>, ai: Stored<Ai>, pet: Stored<Option<Pet>> } pod {
        pub enum Ai { Chase(u32), Sleep, Run { speed: u8 = 4, deadline: u32 }, Idle }
        pub struct Pet { pub age: u8 }
        pub struct Gold(pub u64);
    });
    for (ai, pet, expected) in [
        (v1::Ai::Idle, None, "Idle, pet: None"),
        (v1::Ai::Chase(3), Some(v1::Pet { age: 2 }), "Chase(3), pet: Some(Pet { age: 24 })"),
        (v1::Ai::Flee { until: 9, from: 1 }, None, "Run { speed: 4, deadline: 9 }, pet: None"),
    ] {
        let (name, ai, pet) = ("Zoë".try_into().unwrap(), ai.into(), Stored::from(pet));
        let hero = v2::hero(&v1::of(v1::Hero { gold: 5, name, ai, pet }));
        assert_eq!(
            format!("{hero:?}"),
            format!("Hero {{ gold: Gold(5), name: \"Zoë\", ai: {expected} }}")
        );
    }
}

#[test]
fn only_filler_is_taken_for_filler() {
    game!(old [] { _paddle: u32, _pad: f32, _pad2: [u8; 4] });
    game!(new [] {});
    let problems = problems::<new::Cast>(&old::Cast::new());
    let named: Vec<_> = problems.lines().map(|line| line.split('`').nth(1).unwrap()).collect();
    assert_eq!(named, ["Hero._paddle", "Hero._pad"]);
}

#[test]
fn a_pool_of_the_games_own_is_not_left_behind_by_a_declaration() {
    use castwork::{Policy, Pool, StoreName};
    game!(old [] {} with { spare: 1024; } pod { pub struct Loot { pub n: u8 } });
    game!(new [.convert::<Loot, u8, u8>("n", |n| n * 2)] {} with { spare: 1024; } pod { pub struct Loot { pub n: u8 } });
    let (mut old, name) = (old::Cast::new(), StoreName::game(9));
    let key = Pool::with_capacity(old.arena_mut(), name, 2, Policy::Reject).unwrap();
    old.arena_mut().lend(key).unwrap().spawn(old::Loot { n: 4 }).unwrap();
    assert!(problems::<new::Cast>(&old).contains("declare `.pool(key)`"));

    let key = Pool::<new::Loot>::named(name);
    let new: new::Cast = upgraded(&old, &Migration::new().pool(key));
    assert_eq!(new.arena().pool(key).unwrap().iter().next().unwrap().n, 8);
}

#[test]
fn a_type_that_was_split_merged_or_unwrapped_is_not_guessed_at() {
    macro_rules! stats {
        ($name:ident [$($later:tt)*] $fields:tt) => {
            game!($name [.convert::<Stats, u32, u32>("hp", |hp| hp * 10) $($later)*] $fields pod {
                pub struct Stats { pub hp: u32 }
                pub struct Pet { pub hp: u32 }
            });
        };
    }
    game!(one [] { own: Stats, pet: Stats } pod { pub struct Stats { pub hp: u32 } });
    game!(two [] { own: Stats, pet: Pet } pod { pub struct Stats { pub hp: u32 } pub struct Pet { pub hp: u32 } });
    let one = one::of(one::Hero { own: one::Stats { hp: 1 }, pet: one::Stats { hp: 2 } });
    let two = two::of(two::Hero { own: two::Stats { hp: 1 }, pet: two::Pet { hp: 2 } });

    stats!(split [] { own: Stats, pet: Pet });
    stats!(merged [] { own: Stats, pet: Stats });
    assert!(
        problems::<split::Cast>(&one).starts_with("`Hero.pet` is `Stats` in the save and another")
    );
    assert!(
        problems::<merged::Cast>(&two).starts_with("`Hero.pet` is `Pet` in the save and another")
    );

    stats!(split_later [.convert::<Hero, Stats, Pet>("pet", |it| Pet { hp: it.hp })] { own: Stats, pet: Pet });
    stats!(merged_later [.convert::<Hero, Pet, Stats>("pet", |it| Stats { hp: it.hp })] { own: Stats, pet: Stats });
    stats!(dropped [.drop::<Hero>("pet")] { own: Stats });
    assert_eq!((split_later::hero(&one).pet.hp, merged_later::hero(&two).pet.hp), (20, 2));
    assert_eq!(dropped::hero(&one).own.hp, 10);

    game!(renamed [.convert::<Life, u32, u32>("hp", |hp| hp * 10).rename::<Hero>("own.hp", "hp").drop::<Hero>("pet")]
        { hp: u32 } pod { pub struct Life {} });
    assert_eq!(renamed::hero(&one).hp, 10);
    game!(half [.convert::<Life, u32, u32>("hp", |hp| hp * 10).rename::<Hero>("own.hp", "hp")]
        { hp: u32, pet: Life } pod { pub struct Life { pub hp: u32 } });
    assert_eq!(half::hero(&one), half::Hero { hp: 10, pet: half::Life { hp: 20 } });

    game!(narrow [] { a: Stored<Option<u16>> });
    game!(wide [.convert::<Stored<Option<u16>>, u16, u16>("Some.0", |a| a * 10)] { a: Stored<Option<u32>> });
    assert!(
        problems::<wide::Cast>(&narrow::Cast::new()).contains("may or may not be meant for it")
    );

    game!(wrapped [] { gold: Gold } pod { pub struct Gold(pub u32); });
    game!(bare [.convert_whole(|it: Gold| Gold(it.0 * 100))] { gold: u32 } pod { pub struct Gold(pub u32); });
    assert!(
        problems::<bare::Cast>(&wrapped::Cast::new()).contains("may or may not be meant for it")
    );
}

#[test]
fn a_kind_that_is_gone_still_gives_what_moved_out_of_it_and_its_tags_die() {
    game!(old [] { gold: u32 } with { globals: Last; } pod { pub struct Last { pub foe: castwork::ActorTag } });
    version!(new {
        pod! { pub struct Last { pub gold: u32 = 0, pub foe: castwork::ActorTag, pub _pad: u16 } pub struct Player {} }
        cast! {
            globals: Last;
            migration: || Migration::new().rename_kind("Hero", "Player")
                .rename::<Player>("gold", "globals.gold").drop_store(StoreName::game(0));
            chests: Chest [1] {}
        }
        pin_stores! { Chest = 0 }
    });
    let mut old = old::of(old::Hero { gold: 7 });
    old.globals_mut().foe = old::Kind::Hero.tag();
    let last = *next::<new::Cast>(&old).globals();
    assert_eq!((last.gold, new::Kind::from_tag(last.foe)), (7, None));

    version!(nameless {
        pod! { pub struct Last { pub gold: u32 = 0, pub foe: castwork::ActorTag, pub _pad: u16 } pub struct Player {} }
        cast! {
            globals: Last;
            migration: || Migration::new().rename::<Player>("gold", "globals.gold").drop_store(StoreName::game(0));
            chests: Chest [1] {}
        }
        pin_stores! { Chest = 0 }
    });
    assert!(
        problems::<nameless::Cast>(&old).contains("`.rename_kind(\"Hero\", \"Player\")` if so")
    );
}

#[test]
fn a_field_cannot_move_out_of_what_a_conversion_gives_unseen() {
    game!(old [] { aim: u32 });
    game!(new [.convert::<Hero, u32, Aim>("aim", |x| Aim { x }).rename::<Hero>("aim.y", "y")]
        { aim: Aim, y: u32 = 0 } pod { pub struct Aim { pub x: u32 } });
    assert!(problems::<new::Cast>(&old::Cast::new()).contains("a `pod!` copy of `Aim` as it was"));

    game!(first [] { aim: Aim } pod { pub struct Aim { pub both: u32 } });
    game!(last [
        .convert_whole(|it: crate::dated::Old| crate::dated::Aim { x: it.both / 10, y: it.both % 10 })
        .rename::<Hero>("aim.y", "y")
    ] { aim: Aim, y: u32 } pod { pub struct Aim { pub x: u32 } });
    let hero = last::hero(&first::of(first::Hero { aim: first::Aim { both: 42 } }));
    assert_eq!((hero.aim.x, hero.y), (4, 2));
}

castwork::pod! {
    pub struct Old { pub both: u32 }
    /// As it was before `y` moved out.
    pub struct Aim { pub x: u32, pub y: u32 }
}
