//! A small game with one of everything that a save can hold.
//!
//! `version-1.save` holds these types, so add a new game rather than editing them.

use castwork::{Actor, Bool, Handle, List, Policy, Pool, StoreName, Stored, cast, pin_stores, pod};
use fastrand::Rng;

pod! {
    pub enum Mood { Calm, Angry, Asleep }
    pub struct Item { pub count: u16, pub mood: Stored<Mood>, pub cursed: Bool }
    pub struct Body { pub at: [f32; 2] }
    pub struct Score { pub seed: u128, pub time: f64, pub points: i64 = -1 }
}

cast! {
    base: 2;
    body: Body;
    globals: Score;
    spare: 4096;
    chasers: Chaser [70] { target: Handle<Actor>, bag: List<Item, 3>, held: [Item; 2] }
    retired: Ghost;
    sparks: Spark [5, EvictOldest] { ticks: i8 }
    markers: Marker [3] {}
}
pin_stores! { Chaser = 2, Ghost = 3, Spark = 4, Marker = 5 }

pub const LEVEL: StoreName = StoreName::game(10);
pub const ROOM: StoreName = StoreName::game(11);
pub const LOOT: Pool<Item> = Pool::named(StoreName::game(12));
pub const TIMES: Pool<u32> = Pool::named(StoreName::game(13));

pub fn item(count: u16, mood: Mood, cursed: bool) -> Item {
    Item { count, mood: mood.into(), cursed: cursed.into() }
}

pub fn new_game() -> Cast {
    let mut cast = Cast::new();
    cast.arena_mut().carve(LEVEL, 2048).unwrap();
    Pool::<u32>::with_capacity(cast.arena_mut(), TIMES.name(), 3, Policy::EvictOldest).unwrap();
    next_level(&mut cast);
    cast
}

pub fn next_level(cast: &mut Cast) {
    let arena = cast.arena_mut();
    arena.reset(LEVEL).unwrap();
    arena.carve_in(LEVEL, ROOM, 1024).unwrap();
    Pool::<Item>::in_carve(arena, ROOM, LOOT.name(), 4, Policy::Reject).unwrap();
}

/// Plays at random, and gives every handle that was spawned.
pub fn play(cast: &mut Cast, rng: &mut Rng, steps: usize) -> Vec<Handle<Actor>> {
    (0..steps).filter_map(|_| step(cast, rng)).collect()
}

fn step(cast: &mut Cast, rng: &mut Rng) -> Option<Handle<Actor>> {
    let item =
        item(rng.u16(..), [Mood::Calm, Mood::Angry, Mood::Asleep][rng.usize(..3)], rng.bool());
    let body = Body { at: [rng.f32(), rng.f32()] };
    let chasers: Vec<_> =
        cast.pool::<Chaser>().iter().with_handles().map(|(handle, _)| handle).collect();
    let chaser = rng.choice(chasers).unwrap_or_default();
    cast.globals_mut().points += 1;
    match rng.u8(..20) {
        0..7 => {
            let chaser = Chaser { target: chaser.into(), bag: List::new(), held: [item; 2] };
            return cast.spawn_with(chaser, body).ok().map(Into::into);
        }
        7..11 => _ = cast.despawn(chaser),
        11..14 => _ = cast.get_mut(chaser)?.bag.push(item),
        14 => _ = cast.get_mut(chaser)?.bag.remove(0),
        15 => return cast.spawn_with(Spark { ticks: rng.i8(..) }, body).ok().map(Into::into),
        16 => return cast.spawn(Marker {}).ok().map(Into::into),
        17 => return cast.arena_mut().lend(LOOT).unwrap().spawn(item).ok().map(Into::into),
        18 => return cast.arena_mut().lend(TIMES).unwrap().spawn(rng.u32(..)).ok().map(Into::into),
        _ if rng.u8(..4) == 0 => next_level(cast),
        _ => {}
    }
    None
}

pub fn played(seed: u64, steps: usize) -> Cast {
    let mut cast = new_game();
    play(&mut cast, &mut Rng::with_seed(seed), steps);
    cast
}
