//! A running game does not allocate.

use castwork::{History, Policy, Pool, StoreName, cast, pod};
use std::hint::black_box;

pod! { pub struct Body { x: f32 } }

cast! {
    body: Body;
    globals: Body;
    spare: 4096;
    units: Unit [500] { hp: u32 }
    sparks: Spark [16, EvictOldest] {}
}

#[track_caller]
fn assert_no_allocation(work: impl FnOnce()) {
    assert_eq!(allocation_counter::measure(work).count_total, 0);
}

fn play(cast: &mut Cast, tick: u32) {
    while cast.spawn(Unit { hp: tick }).is_ok() {}
    cast.globals_mut().x += 1.0;
    let mut view = cast.view();
    view.units.bodies_mut().for_each(|(_, body)| body.x += 1.0);
    view.each::<Unit>(|me, rest| {
        rest.spawn(Spark {}).unwrap();
        if me.handle().slot() % 7 == tick as usize % 7 {
            me.despawn();
        }
    });
    view.sparks.retain(|handle, _| handle.slot() % 2 == 0);
    black_box(view.sparks.iter_mut().count());
    black_box((cast.bodies().count(), cast.stats(), cast.checksum()));
}

#[test]
fn nothing_allocates_after_cast_new() {
    let mut cast = Cast::new();
    assert_no_allocation(|| {
        let (level, props) = (StoreName::game(8), StoreName::game(9));
        cast.arena_mut().carve(level, 2048).unwrap();
        for tick in 0..20 {
            play(&mut cast, tick);
            let arena = cast.arena_mut();
            let key = Pool::<u32>::in_carve(arena, level, props, 8, Policy::Reject).unwrap();
            arena.lend(key).unwrap().spawn(tick).unwrap();
            arena.reset(level).unwrap();
        }
        cast.clear();
    });
}

#[test]
fn nothing_allocates_after_keep_history() {
    for history in [History::rollback(3), History::undo(32 * 1024)] {
        let (mut cast, other) = (Cast::new(), Cast::new());
        cast.keep_history(history).unwrap();
        assert_no_allocation(|| {
            for tick in 0..50 {
                let before = cast.checkpoint().unwrap();
                play(&mut cast, tick);
                cast.attempt(|cast| cast.attempt(|cast| play(cast, 3)));
                cast.undo().unwrap();
                cast.redo().unwrap();
                match tick % 5 {
                    0 => cast.restore(before).unwrap(),
                    1 => cast.clone_from(&other),
                    _ => {}
                }
            }
        });
    }
}

#[test]
fn with_no_history_only_the_first_attempt_allocates() {
    let mut cast = Cast::new();
    cast.attempt(|_| ());
    assert_no_allocation(|| {
        for tick in 0..50 {
            play(&mut cast, tick);
            cast.attempt(|cast| {
                play(cast, 2);
                cast.attempt(|cast| play(cast, 3));
            });
        }
    });
}
