//! Seeded random writes through every public path, with checkpoints, restores and attempts,
//! against full clones and a checksum computed from scratch.

use castwork::image::{Loader, Store};
use castwork::{
    Actor, Checkpoint, Handle, History, HistoryError, Policy, Pool, StoreName, Timeline, cast, pod,
};
use fastrand::Rng;

pod! {
    pub struct Body { x: u32, y: u32, z: u32 }
    pub struct World { tiles: [u32; 600] }
}

// Sizes that straddle chunks, and pools long enough that each column has chunks of its own.
cast! {
    body: Body;
    globals: World;
    spare: 24 * 1024;
    ants: Ant [700] { food: [u32; 5] }
    giants: Giant [12] { cells: [u32; 600] }
    sparks: Spark [300, EvictOldest] { heat: u32 }
}

const LEVEL: StoreName = StoreName::game(10);
const PROPS: StoreName = StoreName::game(11);

fn any<K: castwork::ActorKind<Cast = Cast>>(cast: &Cast, rng: &mut Rng) -> Handle<K> {
    let pool = cast.pool::<K>();
    pool.iter()
        .with_handles()
        .nth(rng.usize(..=pool.len()))
        .map_or(Handle::NONE, |(handle, _)| handle)
}

/// Full pools, dead handles and taken names are all part of the mix.
fn ignore<T>(_: T) {}

fn write(cast: &mut Cast, rng: &mut Rng) {
    let (n, body) = (rng.u32(1..1000), Body { x: rng.u32(..), y: 1, z: rng.u32(..) });
    let (ant, other, giant) =
        (any::<Ant>(cast, rng), any::<Ant>(cast, rng), any::<Giant>(cast, rng));
    let anyone: Handle<Actor> =
        if rng.bool() { any::<Spark>(cast, rng).into() } else { ant.into() };
    match rng.u8(..26) {
        0 => (0..n % 200).for_each(|_| ignore(cast.spawn_with(Ant { food: [n; 5] }, body))),
        1 => (0..n % 200)
            .for_each(|_| ignore(cast.view().sparks.spawn_with(Spark { heat: n }, body))),
        2 => ignore(cast.spawn(Giant { cells: [n; 600] })),
        3 => ignore(cast.spawn_with(Ant { food: [n; 5] }, body)),
        4 => ignore(cast.despawn(anyone)),
        5 => ignore(cast.view().despawn(giant)),
        6 => cast.get_mut(ant).into_iter().for_each(|ant| ant.food = [n; 5]),
        7 => cast
            .view()
            .get_mut(giant)
            .into_iter()
            .for_each(|giant| giant.cells[n as usize % 600] ^= n),
        8 => cast.body_mut(anyone).into_iter().for_each(|old| *old = body),
        9 => cast.view().body_mut(anyone).into_iter().for_each(|old| *old = body),
        10 => cast
            .pool_mut()
            .actor_mut(ant)
            .into_iter()
            .for_each(|(ant, old)| (ant.food, *old) = ([n; 5], body)),
        11 => cast
            .pool_mut()
            .get_disjoint_mut([ant, other])
            .into_iter()
            .flatten()
            .for_each(|ant| ant.food = [n; 5]),
        12 => {
            for (ant, old) in
                cast.pool_mut().actors_disjoint_mut([ant, other]).into_iter().flatten()
            {
                (ant.food, *old) = ([n; 5], body);
            }
        }
        13 => cast.view().ants.iter_mut().take(n as usize).for_each(|ant| ant.food = [n; 5]),
        14 => cast.view().sparks.bodies_mut().for_each(|(_, old)| *old = body),
        15 => {
            for (giant, old) in cast.view().giants.actors_mut() {
                (giant.cells, *old) = ([n; 600], body);
            }
        }
        16 => cast.view().ants.retain(|handle, ant| {
            ant.food[4] ^= n;
            !(handle.slot() + n as usize).is_multiple_of(5)
        }),
        17 => cast.each::<Spark>(|me, rest| match rng.u8(..40) {
            0 => me.despawn(),
            1 => me.heat = n,
            2 => me.body = body,
            3 => ignore(rest.spawn(Spark { heat: n })),
            _ => {}
        }),
        18 => cast.globals_mut().tiles[n as usize % 600] = n,
        19 => cast.view().globals.tiles[n as usize % 600] = n,
        20 => ignore(cast.arena_mut().carve(LEVEL, 20 * 1024)),
        21 if rng.bool() => {
            ignore(Pool::<u64>::in_carve(cast.arena_mut(), LEVEL, PROPS, 400, Policy::EvictOldest))
        }
        21 => ignore(Pool::<u8>::in_carve(cast.arena_mut(), LEVEL, PROPS, 9, Policy::Reject)),
        22 | 23 => {
            if let Ok(mut props) = cast.view().spare.lend(Pool::<u64>::named(PROPS)) {
                (0..n % 300).for_each(|_| ignore(props.spawn(n.into())));
            }
        }
        24 if n < 400 => ignore(cast.arena_mut().reset(LEVEL)),
        _ if n < 200 => cast.view().sparks.clear(),
        _ => ignore(cast.pool_mut().remove(ant)),
    }
}

/// A copy made through the schema alone, as a save file makes one.
fn reloaded(cast: &Cast) -> Cast {
    let mut copy = Cast::new();
    let mut loader = Loader::new(copy.arena_mut());
    for store in &cast.arena().image().stores {
        match store {
            Store::Grid(_) => unreachable!("this cast has none"),
            Store::Value(globals) => loader.globals().copy_from_slice(globals.value),
            Store::Carve(carve) => loader.carve(carve).unwrap(),
            Store::Pool(pool) => {
                if !pool.is_kind {
                    loader.own_pool(pool, pool.record.clone()).unwrap();
                }
                let (records, bodies) = loader.slots(pool).unwrap();
                for run in pool.live_runs() {
                    let bytes = |size: usize| run.start * size..run.end * size;
                    let (record, body) = (bytes(pool.record.size), bytes(pool.body.size));
                    records[record.clone()].copy_from_slice(&pool.records[record]);
                    bodies[body.clone()].copy_from_slice(&pool.bodies[body]);
                }
            }
        }
    }
    copy
}

#[track_caller]
fn assert_same(cast: &Cast, expected: &Cast) {
    assert_eq!(cast.diff(expected).to_string(), "");
    assert_eq!(cast.arena().checksum_from_scratch(), expected.checksum());
}

fn search(cast: &mut Cast, rng: &mut Rng, depth: u32) {
    let before = cast.clone();
    let keep = rng.u8(..4) == 0;
    let outcome = cast.transact(|cast| {
        for _ in 0..rng.u8(..4) {
            write(cast, rng);
            if depth > 0 && rng.bool() {
                search(cast, rng, depth - 1);
            }
        }
        if rng.bool() {
            assert_eq!(cast.checksum(), cast.arena().checksum_from_scratch());
        }
        if keep { Ok(cast.clone()) } else { Err(()) }
    });
    assert_same(cast, &outcome.unwrap_or(before));
}

fn check(history: History, always_held: usize, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut cast = Cast::new();
    (0..20).for_each(|_| write(&mut cast, rng));
    let mut timeline: Vec<(Checkpoint, Cast)> =
        vec![(cast.keep_history(history).unwrap(), cast.clone())];
    let mut current = 0;

    for _ in 0..150 {
        let before = cast.clone();
        match rng.u8(..16) {
            0..5 => write(&mut cast, rng),
            5..10 => {
                let amends = rng.u8(..5) == 0;
                if !amends {
                    write(&mut cast, rng);
                }
                let depth = cast.arena().undo_depth();
                let changed = cast.checksum() != timeline[current].1.checksum();
                let taken = if amends { cast.amend() } else { cast.checkpoint() }.unwrap();
                if taken == timeline[current].0 {
                    assert!(!changed && always_held == 0);
                    continue;
                }
                let replaced = amends && !cast.arena().holds(timeline[current].0);
                assert!(replaced || !amends || always_held == 0);
                timeline.truncate(current + usize::from(!replaced));
                if timeline.last().is_none_or(|(last, _)| *last != taken) {
                    timeline.push((taken, cast.clone()));
                }
                current = timeline.len() - 1;
                assert!(cast.arena().undo_depth() >= always_held.min(depth + usize::from(!amends)));
            }
            10..13 => {
                let to = rng.usize(current.saturating_sub(5)..timeline.len());
                let held = to + cast.arena().undo_depth() >= current;
                assert_eq!(
                    cast.restore(timeline[to].0),
                    if held { Ok(()) } else { Err(HistoryError::Dropped) }
                );
                current = if held { to } else { current };
                assert_same(&cast, if held { &timeline[to].1 } else { &before });
            }
            13 | 14 => search(&mut cast, rng, 3),
            _ => {
                let source = &timeline[rng.usize(..timeline.len())].1;
                cast.clone_from(source);
                assert_same(&cast, source);
            }
        }
        let changed = cast.arena().checksum_from_scratch() != timeline[current].1.checksum();
        assert_eq!(cast.can_redo(), !changed && current + 1 < timeline.len());
        assert_eq!(cast.can_undo(), changed || cast.arena().undo_depth() > 0);
        // Not every time, so that marks pile up between checksums too.
        if rng.u8(..3) > 0 {
            assert_eq!(cast.checksum(), cast.arena().checksum_from_scratch());
            assert_eq!(cast.checksum() == before.checksum(), cast.diff(&before).is_empty());
        }
    }
    assert_same(&reloaded(&cast), &cast);
}

#[test]
fn rollback_restores_exactly_and_never_loses_a_frame_that_it_needs() {
    (0..12).for_each(|seed| check(History::rollback(3), 3, seed));
}

#[test]
fn undo_bounded_in_bytes_restores_exactly_or_refuses() {
    (100..112).for_each(|seed| check(History::undo(20 * 1024), 0, seed));
}

/// Two timelines outside the cast, the cast's own history and attempts, all at once, while the
/// cast is replaced and brought back.
#[test]
fn keepers_of_checkpoints_never_disturb_each_other() {
    for seed in 200..212 {
        let rng = &mut Rng::with_seed(seed);
        let (mut cast, mut spare) = (Cast::new(), Cast::new());
        let mut keepers = [History::rollback(3), History::undo(64 * 1024)].map(|history| {
            (Timeline::new(cast.arena_mut(), history, 0).unwrap(), vec![cast.clone()])
        });
        let mut own = (cast.keep_history(History::rollback(0)).unwrap(), cast.clone());
        for _ in 0..200 {
            let (timeline, clones) = &mut keepers[usize::from(rng.u8(..5) == 0)];
            let held = timeline.notes().len();
            match rng.u8(..16) {
                0..5 => write(&mut cast, rng),
                5..9 => {
                    let kept =
                        if rng.bool() { timeline.position() + 1 } else { rng.usize(..=held) };
                    timeline.record(cast.arena_mut(), kept, clones.len());
                    clones.push(cast.clone());
                }
                9..12 => {
                    let note = *timeline.go_to(cast.arena_mut(), rng.usize(..held));
                    assert_same(&cast, &clones[note]);
                }
                12 => search(&mut cast, rng, 2),
                13 if rng.bool() => std::mem::swap(&mut cast, &mut spare),
                13 => cast = Cast::new(),
                14 if cast.restore(own.0).is_ok() => assert_same(&cast, &own.1),
                _ => own = (cast.keep_history(History::rollback(0)).unwrap(), cast.clone()),
            }
            assert_eq!(cast.checksum(), cast.arena().checksum_from_scratch());
        }
    }
}
