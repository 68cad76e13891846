//! Reserving the game's own pools and carves.

use castwork::{Arena, ArenaError, Handle, History, Policy, Pool, StoreName, cast};

cast! {
    base: 2;
    spare: 4096;
    spinners: Spinner [8] { rate: f32 }
    retired: Ghost;
}

const LEVEL: StoreName = StoreName::game(10);
const ROOM: StoreName = StoreName::game(11);
const PROPS: StoreName = StoreName::game(12);

fn props(arena: &mut Arena, carve: StoreName) -> Result<Pool<u32>, ArenaError> {
    Pool::in_carve(arena, carve, PROPS, 3, Policy::Reject)
}

fn fill(arena: &mut Arena, key: Pool<u32>) -> Vec<Handle<u32>> {
    let mut pool = arena.lend(key).unwrap();
    std::iter::from_fn(|| pool.spawn(1).ok()).collect()
}

#[track_caller]
fn check<T: std::fmt::Debug>(result: Result<T, ArenaError>, expected: &str) {
    assert_eq!(result.unwrap_err().to_string(), expected);
}

#[test]
fn a_name_is_taken_anywhere_in_an_arena_and_the_error_names_both_stores() {
    let mut cast = Cast::new();
    let arena = cast.arena_mut();
    arena.carve(LEVEL, 2048).unwrap();
    props(arena, LEVEL).unwrap();
    let checksum = arena.checksum();

    for (number, holder) in [
        (2, "the kind `Spinner`"),
        (3, "the kind `Ghost`"),
        (10, "a carve"),
        (12, "a pool of `u32`"),
    ] {
        check(
            Pool::<f32>::with_capacity(arena, StoreName::game(number), 1, Policy::Reject),
            &format!("game {number} already names {holder}: give a pool of `f32` another number"),
        );
    }
    assert_eq!(
        arena.carve(StoreName::GLOBALS, 64),
        Err(ArenaError::NameReserved(StoreName::GLOBALS))
    );
    assert_eq!(arena.checksum_from_scratch(), checksum);
}

#[test]
fn an_arena_that_is_too_small_says_how_many_bytes_are_needed() {
    let needed = Pool::<u32>::bytes(100, Policy::Reject);
    let reserve =
        |bytes| Pool::<u32>::with_capacity(&mut Arena::new(bytes), PROPS, 100, Policy::Reject);
    assert!(reserve(needed).is_ok());
    check(
        reserve(needed - 1),
        "store game 12 needs 1088 bytes, but the arena has 1087 free: make it (or the cast's `spare:`) 1 bytes larger",
    );
    assert!(matches!(Arena::new(0).carve(LEVEL, usize::MAX), Err(ArenaError::TooSmall { .. })));
}

#[test]
fn capacities_run_from_one_to_two_million() {
    for capacity in [0, 2_000_001, usize::MAX] {
        let result =
            Pool::<u8>::with_capacity(&mut Arena::new(1024), PROPS, capacity, Policy::Reject);
        assert_eq!(result.unwrap_err(), ArenaError::BadCapacity(PROPS, capacity));
    }
}

#[test]
fn handles_from_before_a_reset_stay_dead_wherever_their_name_is_reserved_again() {
    let mut arena = Arena::new(8192);
    arena.carve(LEVEL, 4096).unwrap();
    let mut old = vec![];
    for round in 0..4 {
        arena.carve_in(LEVEL, ROOM, 1024).unwrap();
        let key = match round {
            0 | 1 => props(&mut arena, ROOM),
            2 => props(&mut arena, LEVEL),
            _ => Pool::with_capacity(&mut arena, PROPS, 3, Policy::Reject),
        };
        let new = fill(&mut arena, key.clone().unwrap());
        let pool = arena.pool(key.unwrap()).unwrap();
        assert_eq!((new.len(), old.iter().any(|&handle| pool.contains(handle))), (3, false));
        old.extend(new);
        if round == 1 {
            arena.reset(ROOM).unwrap();
        }
        arena.reset(LEVEL).unwrap();
    }
}

#[test]
fn a_reset_of_a_worn_out_pool_is_an_error_later_rather_than_a_revived_handle() {
    let mut arena = Arena::new(4096);
    arena.carve(LEVEL, 1024).unwrap();
    props(&mut arena, LEVEL).unwrap();
    crate::pools::wear(&mut arena, &[u32::MAX - 2]).unwrap();
    arena.reset(LEVEL).unwrap();
    assert_eq!(props(&mut arena, LEVEL).unwrap_err(), ArenaError::OutOfGenerations);
}

#[test]
fn a_key_opens_only_a_pool_of_its_name_and_type() {
    let mut arena = Arena::new(4096);
    arena.carve(LEVEL, 1024).unwrap();
    let key = props(&mut arena, LEVEL).unwrap();
    check(arena.pool(Pool::<f32>::named(PROPS)), "pool game 12 holds `u32`, not `f32`");
    check(arena.lend((key, key)), "pool game 12 cannot be lent twice at once");
    check(arena.reset(PROPS), "there is no carve named game 12");
    assert_eq!(arena.lend(Pool::<u32>::named(LEVEL)).unwrap_err(), ArenaError::NoSuchPool(LEVEL));
    arena.reset(LEVEL).unwrap();
    assert_eq!(arena.lend(key).unwrap_err(), ArenaError::NoSuchPool(PROPS));
}

#[test]
fn a_bare_arena_restores_across_reservations_and_resets() {
    let mut arena = Arena::new(4096);
    let empty = arena.keep_history(History::rollback(4)).unwrap();
    arena.carve(LEVEL, 1024).unwrap();
    let key = props(&mut arena, LEVEL).unwrap();
    let handles = fill(&mut arena, key);
    let (filled, checksum) = (arena.checkpoint().unwrap(), arena.checksum());

    arena.reset(LEVEL).unwrap();
    Pool::<u8>::in_carve(&mut arena, LEVEL, PROPS, 9, Policy::Reject).unwrap();
    arena.restore(filled).unwrap();
    assert_eq!((arena.pool(key).unwrap().get(handles[2]), arena.checksum()), (Some(&1), checksum));

    arena.restore(empty).unwrap();
    assert_eq!((arena.budget().sections.len(), arena.checksum()), (1, Arena::new(4096).checksum()));
}

#[test]
fn a_view_lends_the_games_own_pools_beside_the_casts() {
    let mut cast = Cast::new();
    let key = Pool::<f32>::with_capacity(cast.arena_mut(), PROPS, 8, Policy::Reject).unwrap();
    cast.spawn(Spinner { rate: 2.0 }).unwrap();
    let mut view = cast.view();
    let mut rates = view.spare.lend(key).unwrap();
    for spinner in &view.spinners {
        rates.spawn(spinner.rate).unwrap();
    }
    assert!(cast.clone().arena().pool(key).unwrap().iter().eq([&2.0]));
}
