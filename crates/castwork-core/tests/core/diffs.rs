//! Diffs and the search for NaNs.

use castwork::{Actor, Bool, Handle, List, Policy, Pool, StoreName, Stored, cast, pod};

pod! {
    pub enum Mood { Calm, Angry }
    pub struct Item { count: i16, mood: Stored<Mood>, lit: Bool }
    pub struct Body { position: [f32; 2] }
    pub struct Score { best: f64 }
}

cast! {
    body: Body;
    globals: Score;
    spare: 4096;
    chasers: Chaser [8] { target: Handle<Actor>, speed: f32 = 2.0, bag: List<Item, 2> }
    sparks: Spark [2, EvictOldest] {}
}

fn item() -> Item {
    Item { count: -1, ..castwork::Plain::initial() }
}

/// Applies each edit to a cast of four chasers, and compares the two.
#[track_caller]
fn check(
    before: fn(&mut Cast, Handle<Chaser>),
    after: fn(&mut Cast, Handle<Chaser>),
    expected: &[&str],
) {
    let [before, after] = [before, after].map(|edit| {
        let mut cast = Cast::new();
        let chasers = [(); 4].map(|()| cast.spawn(Chaser::default()).unwrap());
        edit(&mut cast, chasers[3]);
        cast
    });
    assert_eq!(before.diff(&after).to_string().lines().collect::<Vec<_>>(), expected);
    assert_eq!(before.checksum() == after.checksum(), expected.is_empty());
}

#[test]
fn changed_fields_are_named_by_kind_handle_and_path() {
    check(|_, _| {}, |_, _| {}, &[]);
    check(
        |cast, chaser| cast.get_mut(chaser).unwrap().bag = [item()].into(),
        |cast, chaser| {
            let bag = [Item { mood: Mood::Angry.into(), ..item() }, item()].into();
            *cast.get_mut(chaser).unwrap() = Chaser { target: chaser.into(), speed: 2.5, bag };
            cast.body_mut(chaser).unwrap().position[1] = -0.0;
            cast.globals_mut().best = 1.5;
        },
        &[
            "globals best: 0.0 -> 1.5",
            "Chaser 3v1 target: Handle::NONE -> Handle(game 0, 3v1)",
            "Chaser 3v1 speed: 2.0 -> 2.5",
            "Chaser 3v1 bag[0].mood: Calm -> Angry",
            "Chaser 3v1 bag[1]: (none) -> { count: -1, mood: Calm, lit: false }",
            "Chaser 3v1 body.position[1]: 0.0 -> -0.0",
        ],
    );
}

#[test]
fn a_reused_slot_is_a_despawn_and_a_spawn() {
    check(
        |_, _| {},
        |cast, chaser| assert!(cast.despawn(chaser) && cast.spawn(Chaser::default()).is_ok()),
        &[
            "Chaser 3v1 despawned: { target: Handle::NONE, speed: 2.0, bag: [] }, body { position: [0.0, 0.0] }",
            "Chaser 3v3 spawned: { target: Handle::NONE, speed: 2.0, bag: [] }, body { position: [0.0, 0.0] }",
        ],
    );
}

#[test]
fn values_that_print_alike_show_their_bits() {
    check(
        |cast, chaser| cast.get_mut(chaser).unwrap().speed = f32::from_bits(0x7fc0_0000),
        |cast, chaser| cast.get_mut(chaser).unwrap().speed = f32::from_bits(0xffc0_0000),
        &["Chaser 3v1 speed: NaN (0x7fc00000) -> NaN (0xffc00000)"],
    );
    check(
        |_, _| {},
        |cast, chaser| cast.get_mut(chaser).unwrap().bag = bytemuck::cast([0u32, 0, 1]),
        &["Chaser 3v1 bag: [] (0x000000000000000000000000) -> [] (0x000000010000000000000000)"],
    );
}

#[test]
fn differences_that_no_actor_shows_still_get_a_line() {
    fn spawn(cast: &mut Cast) -> Handle<Spark> {
        cast.spawn(Spark {}).unwrap()
    }
    fn replace(cast: &mut Cast, spark: Handle<Spark>) {
        cast.despawn(spark);
        spawn(cast);
    }
    fn reserve(cast: &mut Cast, numbers: [u16; 2]) {
        for name in numbers.map(StoreName::game) {
            Pool::<u8>::with_capacity(cast.arena_mut(), name, 1, Policy::Reject).unwrap();
        }
    }
    check(
        |_, _| {},
        |cast, _| assert!(cast.spawn(Spark {}).is_ok_and(|spark| cast.despawn(spark))),
        &["Spark (generation of free slot 0): 0 -> 2"],
    );
    check(
        |cast, _| [spawn(cast), spawn(cast)].into_iter().for_each(|spark| replace(cast, spark)),
        |cast, _| {
            [spawn(cast), spawn(cast)].into_iter().rev().for_each(|spark| replace(cast, spark))
        },
        &["Spark (slot to evict first, where the orders part): 0 -> 1"],
    );
    check(
        |cast, _| reserve(cast, [8, 9]),
        |cast, _| reserve(cast, [9, 8]),
        &["u8 (game 9) (reserved in the place of): game 8 -> game 9"],
    );
}

#[test]
fn states_of_different_versions_are_compared_by_field_name() {
    mod old {
        castwork::cast! { units: Unit [1] { hp: u16, mana: u16, gone: u32 } }
    }
    mod new {
        castwork::cast! { units: Unit [2] { mana: u32, hp: u32 } }
    }
    let (mut old, mut new) = (old::Cast::new(), new::Cast::new());
    old.spawn(old::Unit { hp: 1, mana: 2, gone: 3 }).unwrap();
    new.spawn(new::Unit { hp: 1, mana: 5 }).unwrap();
    let expected = "Unit (capacity): 1 -> 2\nUnit 0v1 gone: 3 -> (none)\nUnit 0v1 mana: 2 -> 5\n";
    assert_eq!(old.arena().diff(new.arena()).to_string(), expected);
}

#[test]
fn stored_nans_are_found() {
    let mut cast = Cast::new();
    let position = [f32::INFINITY, f32::from_bits(0xffc0_0001)];
    cast.spawn_with(Chaser { speed: f32::MAX, ..Chaser::default() }, Body { position }).unwrap();
    cast.globals_mut().best = f64::from_bits(0x7ff0_0000_0000_0001);
    let arena = cast.arena_mut();
    let floats = Pool::with_capacity(arena, StoreName::game(9), 1, Policy::Reject).unwrap();
    arena.lend(floats).unwrap().spawn(f32::from_bits(0x7fc0_0000)).unwrap();
    assert_eq!(
        cast.nans().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "globals best is NaN (0x7ff0000000000001)",
            "Chaser 0v1 body.position[1] is NaN (0xffc00001)",
            "f32 (game 9) 0v1 is NaN (0x7fc00000)",
        ]
    );
}
