//! What users of other pool libraries have run into.

use castwork::image::{Loader, PoolImage};
use castwork::{
    Actor, Arena, ArenaError, Handle, History, MAX_CAPACITY, Policy, Pool, StoreName, cast,
};
use std::panic::{AssertUnwindSafe, catch_unwind};

cast! {
    units: Unit [6] { hp: i32 }
    sparks: Spark [2, EvictOldest] { id: u32 }
}

const NAME: StoreName = StoreName::game(7);

fn bare<T: castwork::Plain>(capacity: usize, policy: Policy) -> (Arena, Pool<T>) {
    let mut arena = Arena::new(Pool::<T>::bytes(capacity, policy));
    let key = Pool::with_capacity(&mut arena, NAME, capacity, policy).unwrap();
    (arena, key)
}

/// Gives an unused pool's first slots these generations, as if it had been played for weeks.
pub fn wear(arena: &mut Arena, generations: &[u32]) -> Result<(), ArenaError> {
    let copy = arena.clone();
    let image = copy.image();
    let generations = bytemuck::cast_slice(generations);
    let worn = PoolImage { generations, ..image.pools().next().unwrap().clone() };
    Loader::new(arena).slots(&worn).map(drop)
}

#[test]
fn a_slot_that_runs_out_of_generations_retires() {
    for policy in [Policy::Reject, Policy::EvictOldest] {
        let (mut arena, key) = bare::<u32>(2, policy);
        wear(&mut arena, &[u32::MAX - 5]).unwrap();
        let mut pool = arena.lend(key).unwrap();
        let handles = [1, 2, 3].map(|n| {
            let handle = pool.spawn(n).unwrap();
            pool.despawn(handle);
            handle
        });
        assert_eq!(handles.map(Handle::slot), [0, 0, 1]);
        let last = pool.spawn(4).unwrap();
        assert_eq!((last.slot(), handles.map(|handle| pool.contains(handle))), (1, [false; 3]));
        assert_eq!(
            pool.spawn(5).map(Handle::slot).ok(),
            (policy == Policy::EvictOldest).then_some(1)
        );

        let budget = arena.budget();
        assert_eq!(budget.rows().next().unwrap().retired, 1);
        assert!(budget.to_string().contains("1 retired"), "{budget}");
    }
}

#[test]
fn a_spawn_passes_over_a_whole_word_of_retired_slots() {
    let (mut arena, key) = bare::<u32>(70, Policy::Reject);
    wear(&mut arena, &[u32::MAX - 1; 65]).unwrap();
    assert_eq!(arena.lend(key).unwrap().spawn(1).unwrap().slot(), 65);
}

#[test]
fn impossible_generations_do_not_load() {
    for generations in [&[0, 1][..], &[u32::MAX], &[1, 1, 1]] {
        let (mut arena, _) = bare::<u32>(2, Policy::Reject);
        assert!(matches!(wear(&mut arena, generations), Err(ArenaError::Corrupt(NAME, _))));
    }
}

#[test]
fn clearing_kills_every_handle_and_frees_the_whole_capacity() {
    let mut cast = Cast::new();
    let old = [0; 6].map(|hp| cast.spawn(Unit { hp }).unwrap());
    let spark = cast.spawn(Spark { id: 0 }).unwrap();
    cast.clear();
    let new = [1; 6].map(|hp| cast.spawn(Unit { hp }).unwrap());
    assert_eq!(
        (old.map(|h| cast.contains(h)), new.map(|h| cast.contains(h))),
        ([false; 6], [true; 6])
    );
    assert!(!cast.contains(spark));
}

#[test]
fn a_handle_is_foreign_to_another_pool_of_its_type() {
    let mut arena = Arena::new(4096);
    let [a, b] = [0, 1]
        .map(|n| Pool::<u32>::with_capacity(&mut arena, StoreName::game(n), 4, Policy::Reject));
    let (a_key, b_key) = (a.unwrap(), b.unwrap());
    let (mut a, mut b) = arena.lend((a_key, b_key)).unwrap();
    let (in_a, in_b) = (a.spawn(1).unwrap(), b.spawn(2).unwrap());
    assert_eq!((a.get(in_b), b.get(in_a), b.get(in_b)), (None, None, Some(&2)));
    assert!(!a.despawn(in_b));
    assert_eq!((a_key.downcast(in_a.into()), b_key.downcast(in_a.into())), (Some(in_a), None));
}

#[test]
fn an_attacker_and_its_victim_are_borrowed_at_once() {
    let mut cast = Cast::new();
    let [attacker, victim] = [3, 10].map(|hp| cast.spawn(Unit { hp }).unwrap());
    let mut units = cast.pool_mut::<Unit>();
    let [a, v] = units.get_disjoint_mut([attacker, victim]).unwrap();
    v.hp -= a.hp;
    assert_eq!(units.get(victim).unwrap().hp, 7);
    assert!(units.get_disjoint_mut([victim, victim]).is_none());
    assert!(units.actors_disjoint_mut([victim, victim]).is_none());
}

#[test]
fn a_pass_visits_survivors_once_and_leaves_the_newborn_for_the_next() {
    let mut cast = Cast::new();
    let units = [0, 1, 2, 3].map(|hp| cast.spawn(Unit { hp }).unwrap());
    let mut visited = vec![];
    cast.each::<Unit>(|me, rest| {
        visited.push(me.hp);
        if me.hp == 1 {
            me.despawn();
            assert!(rest.despawn(units[0]) && rest.despawn(units[2]));
            let slots = [10, 11, 12].map(|hp| rest.spawn(Unit { hp }).unwrap().slot());
            assert_eq!(slots, [0, 2, 4]);
        }
    });
    assert_eq!(visited, [0, 1, 3]);

    visited.clear();
    cast.each::<Unit>(|me, _| visited.push(me.hp));
    assert_eq!(visited, [10, 11, 3, 12]);
}

#[test]
fn an_actor_despawned_through_the_rest_does_not_overwrite_its_successor() {
    let mut cast = Cast::new();
    cast.spawn(Unit { hp: 1 }).unwrap();
    cast.each::<Unit>(|me, rest| {
        assert_eq!((rest.kind_of(me.handle()), rest.get(me.handle())), (Some(Kind::Unit), None));
        assert_eq!(rest.units.remove(me.handle()), Some(Unit { hp: 1 }));
        rest.spawn(Unit { hp: 2 }).unwrap();
        me.hp = 99;
        me.despawn();
    });
    assert!(cast.pool::<Unit>().iter().eq([&Unit { hp: 2 }]));
}

#[test]
fn eviction_takes_the_oldest_that_is_not_lent_out() {
    let mut cast = Cast::new();
    let [oldest, newer] = [0, 1].map(|id| cast.spawn(Spark { id }).unwrap());
    cast.each::<Spark>(|_, rest| assert!(rest.spawn(Spark { id: 2 }).is_ok()));
    assert_eq!(
        (cast.contains(oldest), cast.contains(newer), cast.stats()[1].evicted),
        (true, false, 1)
    );
}

#[test]
fn a_panic_in_a_pass_leaves_the_view_whole() {
    let mut cast = Cast::new();
    let unit = cast.spawn(Unit { hp: 1 }).unwrap();
    let mut expected = cast.clone();
    expected.spawn(Unit { hp: 2 }).unwrap();

    let mut view = cast.view();
    let nested = catch_unwind(AssertUnwindSafe(|| {
        view.each::<Unit>(|_, rest| {
            rest.spawn(Unit { hp: 2 }).unwrap();
            rest.each::<Unit>(|_, _| {});
        });
    }));
    assert!(
        nested
            .unwrap_err()
            .downcast_ref::<String>()
            .unwrap()
            .contains("already running over the `Unit` pool")
    );
    assert_eq!((view.get(unit), view.units.iter().count()), (Some(&Unit { hp: 1 }), 2));
    assert_eq!(cast.arena().checksum_from_scratch(), expected.checksum());
}

#[test]
fn a_spawn_into_a_full_pool_names_it_and_changes_nothing() {
    let mut cast = Cast::new();
    (0..6).for_each(|hp| assert!(cast.spawn(Unit { hp }).is_ok()));
    let checksum = cast.checksum();
    let error = cast.spawn(Unit { hp: 7 }).unwrap_err();
    assert_eq!(error.to_string(), "the `Unit` pool (game 0) is full: raise its capacity of 6");
    assert_eq!((cast.arena().checksum_from_scratch(), cast.stats()[0].rejected), (checksum, 1));
}

#[test]
fn a_forged_handle_names_a_live_actor_or_nothing() {
    let mut cast = Cast::new();
    let handles = [0, 1, 2].map(|hp| cast.spawn(Unit { hp }).unwrap());
    cast.despawn(handles[1]);
    let mut rng = fastrand::Rng::with_seed(8);
    let mut found = 0;
    for _ in 0..20_000 {
        let store = if rng.bool() { rng.u32(1022..1028) } else { rng.u32(..2048) };
        let slot = if rng.bool() { rng.u32(..8) } else { rng.u32(..1 << 21) };
        let typed: Handle<Unit> = bytemuck::cast([store << 21 | slot, rng.u32(..4)]);
        let anyone: Handle<Actor> = typed.into();
        let alive = typed == handles[0] || typed == handles[2];
        found += u32::from(alive);

        let mut copy = cast.clone();
        assert_eq!(
            [cast.get(typed).is_some(), cast.body(anyone).is_some(), cast.contains(anyone)],
            [alive; 3]
        );
        assert_eq!([cast.view().body(anyone).is_some(), copy.despawn(anyone)], [alive; 2]);
        assert!(!format!("{anyone:?}").is_empty());
    }
    assert!(found > 0);
}

#[test]
fn handles_read_well_and_downcast_to_their_own_kind() {
    let unit = Cast::new().spawn(Unit { hp: 0 }).unwrap();
    let anyone = Handle::<Actor>::from(unit);
    assert_eq!((anyone.downcast(), anyone.downcast::<Spark>()), (Some(unit), None));
    assert_eq!(format!("{unit:?} {:?}", Handle::<Unit>::NONE), "Handle(game 0, 0v1) Handle::NONE");
    assert_eq!(bytemuck::cast::<u64, Handle<Unit>>(0), Handle::NONE);
}

#[test]
fn the_largest_pool_refills_from_its_lowest_free_slot() {
    let (mut arena, key) = bare::<u8>(MAX_CAPACITY, Policy::Reject);
    let mut pool = arena.lend(key).unwrap();
    let handles: Vec<_> = std::iter::from_fn(|| pool.spawn(1).ok()).collect();
    assert_eq!(handles.len(), MAX_CAPACITY);

    let slots = [63, 4096, 262_143, 262_144, MAX_CAPACITY - 1];
    slots.iter().rev().for_each(|&slot| assert!(pool.despawn(handles[slot])));
    assert_eq!(slots.map(|_| pool.spawn(2).unwrap().slot()), slots);
}

mod huge {
    castwork::pod! { pub struct Map { pub tiles: [u32; 1 << 20], pub seed: u32 = 7 } }
    castwork::cast! {
        globals: Map;
        rocks: Rock [500_000] { mass: [u64; 8] }
    }
}

#[test]
fn a_cast_far_larger_than_the_stack_works() {
    let play = || {
        let mut cast = huge::Cast::new();
        let start = cast.keep_history(History::undo(1 << 20)).unwrap();
        cast.spawn(huge::Rock { mass: [1; 8] }).unwrap();
        cast.each::<huge::Rock>(|me, rest| me.mass[0] += u64::from(rest.globals.seed));
        let copy = cast.clone();
        cast.restore(start).unwrap();
        (cast.diff(&copy).to_string(), copy.budget().bytes, copy.checksum() != cast.checksum())
    };
    let result =
        std::thread::Builder::new().stack_size(64 * 1024).spawn(play).unwrap().join().unwrap();
    let line = "Rock 0v1 spawned: { mass: [8, 1, 1, 1, 1, 1, 1, 1] }\n";
    assert_eq!(result, (line.into(), huge::Cast::BYTES, true));
}
