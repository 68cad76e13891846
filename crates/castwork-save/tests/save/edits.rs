//! Edits to a game that need no migration, and what the others are told.

use crate::{refusal, upgraded};
use castwork::save::Migration;
use castwork::{Actor, Handle, List, Plain};

version!(first {
    pod! {
        pub enum Mood { Calm, Angry }
        pub struct Item { pub count: u8, pub mood: Stored<Mood> }
        pub struct Body { pub x: f32, pub y: f32 }
        pub struct Score { pub points: i16, pub best: [Item; 1] }
    }
    cast! {
        body: Body;
        globals: Score;
        chasers: Chaser [200] { target: Handle<Actor>, hp: u16, xp: u16, bag: List<Item, 2> }
        sparks: Spark [4] { ticks: u8 }
    }
    pin_stores! { Chaser = 0, Spark = 1 }
});

version!(second {
    pod! {
        pub enum Mood { Asleep, Angry, Calm }
        pub struct Item { pub count: u64, pub mood: Stored<Mood>, pub quality: [u8; 7] = [3; 7] }
        pub struct Body { pub y: f64, pub z: f32 = 9.0, pub x: f32 }
        pub struct Aura { pub radius: u32 = 6, pub dark: u32 = 0 }
        pub struct Score { pub best: [Item; 1], pub points: i32, pub lives: u32 = 3 }
    }
    cast! {
        body: Body;
        globals: Score;
        spare: 512;
        hunters: Hunter [900] {
            bag: List<Item, 5>, xp: u16, hp: u16, speed: f32 = 0.5, target: Handle<Actor>, aura: Aura,
        }
        sparks: Spark [4] { ticks: u8 }
        bosses: Boss [1] { rage: u8 }
    }
    pin_stores! { Hunter = 0, Spark = 1, Boss = 2 }
});

#[test]
fn values_follow_their_names_and_handles_reach_the_same_actors() {
    let mut old = first::Cast::new();
    let item = |count| first::Item { count, mood: first::Mood::Calm.into() };
    *old.globals_mut() = first::Score { points: -7, best: [item(200)] };
    let mut handles: Vec<Handle<Actor>> = Vec::new();
    for n in 0..200 {
        let (target, bag) = (handles.last().copied().unwrap_or_default(), [item(n); 2]);
        let bag = List::try_from(&bag[..usize::from(n % 3)]).unwrap();
        let chaser = first::Chaser { target, hp: n.into(), xp: 1000 + u16::from(n), bag };
        handles.push(old.spawn_with(chaser, first::Body { x: n.into(), y: 0.1 }).unwrap().into());
    }
    handles.iter().step_by(7).for_each(|&handle| _ = old.despawn(handle));

    let mut new: second::Cast = upgraded(&old, &Migration::new());
    let item = |count| second::Item { count, mood: second::Mood::Calm.into(), quality: [3; 7] };
    assert_eq!(*new.globals(), second::Score { best: [item(200)], points: -7, lives: 3 });
    for (n, &handle) in handles.iter().enumerate() {
        let hunter = second::Hunter {
            bag: List::try_from(&[item(n as u64); 2][..n % 3]).unwrap(),
            xp: 1000 + n as u16,
            hp: n as u16,
            speed: 0.5,
            target: handles[..n].last().copied().unwrap_or_default(),
            aura: second::Aura { radius: 6, dark: 0 },
        };
        let body = second::Body { y: 0.1f32.into(), z: 9.0, x: n as f32 };
        let loaded = new.get(handle.downcast::<second::Hunter>().unwrap()).zip(new.body(handle));
        assert_eq!(loaded, (n % 7 != 0).then_some((&hunter, &body)));
    }
    let next: Handle<Actor> = old.spawn(first::Chaser::initial()).unwrap().into();
    assert_eq!(next, new.spawn(second::Hunter::initial()).unwrap().into());
}

#[test]
fn going_back_names_every_field_that_would_suffer() {
    let mut new = second::Cast::new();
    new.spawn(second::Boss { rage: 1 }).unwrap();
    let problems = refusal::<first::Cast>(&new, &Migration::new());
    let named: Vec<_> = problems.iter().map(|problem| problem.split('`').nth(1).unwrap()).collect();
    let expected = "Boss globals.points globals.best[].count globals.best[].mood globals.best[].quality \
                    globals.lives Chaser.bag Chaser.speed Chaser.aura body.y body.z";
    assert_eq!(named.join(" "), expected);
}

/// Saves one actor of a kind with the old fields, and loads it with the new ones.
macro_rules! edit {
    ($how:ident, { $($old:tt)* } = { $($values:tt)* } => { $($new:tt)* }) => {{
        version!(old { cast! { units: Unit [1] { $($old)* } } pin_stores! { Unit = 0 } });
        version!(new { cast! { units: Unit [1] { $($new)* } } pin_stores! { Unit = 0 } });
        let mut cast = old::Cast::new();
        cast.spawn(old::Unit { $($values)* }).unwrap();
        edit!(@$how cast)
    }};
    (@loaded $cast:ident) => {
        format!("{:?}", upgraded::<new::Cast>(&$cast, &Migration::new()).pool::<new::Unit>().iter().next().unwrap())
    };
    (@refused $cast:ident) => {
        refusal::<new::Cast>(&$cast, &Migration::new())
    };
}

#[test]
fn two_fields_of_one_size_swap_places() {
    let unit = edit!(loaded, { a: u32, b: u32 } = { a: 1, b: 2 } => { b: u32, a: u32 });
    assert_eq!(unit, "Unit { b: 2, a: 1 }");
}

#[test]
fn moved_fields_of_every_length_arrive_whole() {
    let unit = edit!(loaded,
        { a: [u8; 3], b: [u8; 7], c: [u8; 9], d: [u8; 17], e: [u8; 33] }
        = { a: *b"abc", b: *b"defghij", c: [1; 9], d: [2; 17], e: [3; 33] }
        => { e: [u8; 33], d: [u8; 17], c: [u8; 9], b: [u8; 7], a: [u8; 3] });
    let (a, b, c, d, e) = (b"abc", b"defghij", [1; 9], [2; 17], [3; 33]);
    assert_eq!(unit, format!("Unit {{ e: {e:?}, d: {d:?}, c: {c:?}, b: {b:?}, a: {a:?} }}"));
}

#[test]
fn numbers_widen_at_their_extremes() {
    let unit = edit!(loaded,
        { a: u32, b: i32, c: u16, d: i8, e: u8 }
        = { a: u32::MAX, b: i32::MIN, c: u16::MAX, d: -128, e: 255 }
        => { a: i64, b: f64, c: f32, d: i16, e: u16 });
    assert_eq!(unit, "Unit { a: 4294967295, b: -2147483648.0, c: 65535.0, d: -128, e: 255 }");
}

#[test]
fn padding_can_come_change_and_go() {
    let unit = edit!(loaded, { a: u32, b: u8, _pad: [u8; 3] } = { a: 1, b: 2, _pad: [0; 3] }
        => { a: u32, b: u8, c: u8 = 3, _pad: [u8; 2] });
    assert_eq!(unit, "Unit { a: 1, b: 2, c: 3, _pad: [0, 0] }");
    let unit = edit!(loaded, { a: u16, _pad: u16 } = { a: 1, _pad: 0 } => { _pad2: u32, a: u32 });
    assert_eq!(unit, "Unit { _pad2: 0, a: 1 }");
}

#[test]
fn a_renamed_field_is_told_what_to_declare() {
    assert_eq!(
        edit!(refused, { speed: f32 } = { speed: 1.0 } => { pace: f32 }),
        [
            "`Unit.pace` is not in the save: declare `.rename::<Unit>(\"old_name\", \"pace\")` if \
             it was renamed or moved, or a default if it is new, as in `pace: f32 = ..`",
            "`Unit.speed` is in the save but not in the game: declare \
             `.rename::<Unit>(\"speed\", \"new_name\")`, where a path such as `body.speed` moves \
             it, or `.drop::<Unit>(\"speed\")` to lose it",
        ]
    );
}

#[test]
fn a_change_of_type_that_could_lose_or_invent_data_is_refused() {
    let problems = edit!(refused,
        { a: u32, b: i32, c: u32, d: u32, e: f32, f: [u32; 1], g: List<u32, 2>, h: [u32; 2] }
        = { a: 0, b: 0, c: 0, d: 0, e: 0.0, f: [0], g: List::new(), h: [0; 2] }
        => { b: u64, c: i32, d: f32, e: u32, f: [u32; 2], g: List<u32, 1>, h: [u8; 2], a: u16 });
    assert_eq!(problems.len(), 8, "{problems:#?}");
    assert_eq!(
        problems[7],
        "`Unit.a` is `u32` in the save and `u16` in the game, which could lose or invent data: \
         declare `.convert::<Unit, u32, u16>(\"a\", |old| ..)`"
    );
}

version!(plain { cast! { ants: Ant [8] { n: u8 } bees: Bee [8] { n: u8 } } pin_stores! { Ant = 0, Bee = 1 } });

#[test]
fn a_body_and_globals_can_be_added() {
    version!(rich {
        pod! { pub struct Extra { pub n: u8 = 4 } }
        cast! { body: Extra; globals: Extra; ants: Ant [8] { n: u8 } bees: Bee [8] { n: u8 } }
        pin_stores! { Ant = 0, Bee = 1 }
    });
    version!(bare {
        pod! { pub struct Extra { pub n: u8 } }
        cast! { globals: Extra; ants: Ant [8] { n: u8 } bees: Bee [8] { n: u8 } }
        pin_stores! { Ant = 0, Bee = 1 }
    });
    let mut old = plain::Cast::new();
    let ant: Handle<Actor> = old.spawn(plain::Ant { n: 1 }).unwrap().into();
    let new: rich::Cast = upgraded(&old, &Migration::new());
    assert_eq!((new.body(ant).unwrap().n, new.globals().n), (4, 4));

    assert!(refusal::<bare::Cast>(&old, &Migration::new())[0].starts_with("`globals.n` is not in"));
    assert_eq!(refusal::<plain::Cast>(&new, &Migration::new()).len(), 2);
    upgraded::<plain::Cast>(&new, &Migration::new().drop::<()>("n"));
}

#[test]
fn a_pool_shrinks_as_far_as_its_last_live_slot() {
    version!(small { cast! { ants: Ant [3] { n: u8 } bees: Bee [8] { n: u8 } } pin_stores! { Ant = 0, Bee = 1 } });
    let mut old = plain::Cast::new();
    let ants: Vec<_> = (0..5).map(|n| old.spawn(plain::Ant { n }).unwrap()).collect();
    [0, 1, 4].into_iter().for_each(|n| _ = old.despawn(ants[n]));
    assert_eq!(
        refusal::<small::Cast>(&old, &Migration::new()),
        [
            "`Ant` has 3 slots, but the save has an actor in slot 3: raise its capacity to 4 or more, \
          or declare `.drop_overflow(StoreName::game(0))` to lose those that do not fit"
        ]
    );

    let migration = Migration::new().drop_overflow(plain::Kind::Ant.store_name());
    let cut: small::Cast = upgraded(&old, &migration);
    old.despawn(ants[3]);
    let new: small::Cast = upgraded(&old, &Migration::new());
    assert_eq!(cut.checksum(), new.checksum());
    assert_eq!(new.pool::<small::Ant>().iter().collect::<Vec<_>>(), [&small::Ant { n: 2 }]);
    assert_eq!(new.stats()[0].peak, 3);
}

#[test]
fn a_handle_into_a_lost_slot_stays_dead_when_a_later_version_brings_the_slot_back() {
    macro_rules! with_ants {
        ($version:ident, $($ants:tt)*) => {
            version!($version {
                pod! { pub struct Link { pub ants: List<Handle<Actor>, 2> } }
                cast! { body: Link; globals: Link; nests: Nest [1] { links: [Link; 1] } $($ants)* }
                pin_stores! { Nest = 0, Ant = 1 }
            });
        };
    }
    with_ants!(two, ants: Ant [2] {});
    with_ants!(one, ants: Ant [1] {});
    with_ants!(none, retired: Ant;);

    let mut old = two::Cast::new();
    let ants = [(); 2].map(|()| old.spawn(two::Ant {}).unwrap().into());
    let link = two::Link { ants: ants.into() };
    let nest = old.spawn_with(two::Nest { links: [link] }, link).unwrap();
    *old.globals_mut() = link;
    old.despawn(ants[1]);

    let resolving = |mut cast: two::Cast| {
        while cast.spawn(two::Ant {}).is_ok() {}
        let links = [cast.get(nest).unwrap().links[0], *cast.body(nest).unwrap(), *cast.globals()];
        links.map(|link| [0, 1].map(|index| cast.contains(link.ants[index])))
    };
    let shrunk: one::Cast = upgraded(&old, &Migration::new());
    assert_eq!(resolving(upgraded(&shrunk, &Migration::new())), [[true, false]; 3]);
    let retired: none::Cast =
        upgraded(&old, &Migration::new().drop_store(castwork::StoreName::game(1)));
    assert_eq!(resolving(upgraded(&retired, &Migration::new())), [[false; 2]; 3]);
}

#[test]
fn a_pool_can_change_its_policy() {
    version!(ring { cast! { ants: Ant [8, EvictOldest] { n: u8 } bees: Bee [8] { n: u8 } } pin_stores! { Ant = 0, Bee = 1 } });
    let mut old = plain::Cast::new();
    (0..8).for_each(|n| _ = old.spawn(plain::Ant { n }));
    let mut new: ring::Cast = upgraded(&old, &Migration::new());
    assert_eq!(new.spawn(ring::Ant { n: 8 }).unwrap().slot(), 0);
    let mut back: plain::Cast = upgraded(&new, &Migration::new());
    assert!(back.spawn(plain::Ant { n: 9 }).is_err());
}

#[test]
fn a_retired_kind_takes_no_actors_with_it_unasked() {
    version!(antless { cast! { retired: Ant; bees: Bee [8] { n: u8 } } pin_stores! { Ant = 0, Bee = 1 } });
    let mut old = plain::Cast::new();
    old.spawn(plain::Bee { n: 2 }).unwrap();
    upgraded::<antless::Cast>(&old, &Migration::new());

    let ant: Handle<Actor> = old.spawn(plain::Ant { n: 1 }).unwrap().into();
    assert_eq!(
        refusal::<antless::Cast>(&old, &Migration::new()),
        ["`Ant` is retired or unknown, but the save has 1 alive: declare \
          `.drop_store(StoreName::game(0))` to lose them"]
    );
    let [ants, bees] = plain::Kind::ALL.map(plain::Kind::store_name);
    let new: antless::Cast = upgraded(&old, &Migration::new().drop_store(ants).drop_store(bees));
    assert_eq!((new.kind_of(ant), new.pool::<antless::Bee>().len()), (None, 1));
}

#[test]
fn kinds_that_changed_numbers_are_refused_by_name() {
    version!(swapped { cast! { bees: Bee [8] { n: u8 } ants: Ant [8] { n: u8 } } pin_stores! { Bee = 0, Ant = 1 } });
    version!(rebased { cast! { base: 1; bees: Bee [8] { n: u8 } } pin_stores! { Bee = 1 } });
    let problems = refusal::<swapped::Cast>(&plain::Cast::new(), &Migration::new());
    assert!(problems[0].starts_with("`Ant` is number 0 in the save and 1 in the game"));
    assert!(problems[1].starts_with("`Bee` is number 1 in the save and 0 in the game"));
    assert_eq!(
        refusal::<rebased::Cast>(&plain::Cast::new(), &Migration::new()),
        ["`base:` is 0 in the save and 1 in the game: put it back"]
    );
}
