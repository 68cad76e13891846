//! The memory budget.

use castwork::{Arena, History, Policy, Pool, StoreName, cast, pod};

pod! { pub struct Score { points: u32 } }

cast! {
    globals: Score;
    spare: 8192;
    bullets: Bullet [4] { damage: u32 }
    rocks: Rock [1000] { mass: u32 }
    sparks: Spark [2, EvictOldest] { heat: u8 }
}

fn scene() -> Cast {
    let mut cast = Cast::new();
    let bullets: Vec<_> = (0..6).flat_map(|damage| cast.spawn(Bullet { damage })).collect();
    cast.despawn(bullets[0]);
    cast.spawn(Rock { mass: 1 }).unwrap();
    (0..3).for_each(|heat| assert!(cast.spawn(Spark { heat }).is_ok()));

    let (level, room, arena) = (StoreName::game(10), StoreName::game(11), cast.arena_mut());
    arena.carve(level, 4000).unwrap();
    arena.carve_in(level, room, 1024).unwrap();
    Pool::<u16>::in_carve(arena, room, StoreName::game(12), 10, Policy::Reject).unwrap();
    Pool::<u64>::with_capacity(arena, StoreName::game(13), 10, Policy::Reject).unwrap();
    cast
}

#[test]
fn rows_and_overhead_equal_the_arenas_size() {
    for budget in [Cast::new().budget(), scene().budget(), Arena::new(1001).budget()] {
        assert_eq!(
            budget.rows().map(|row| row.bytes).sum::<usize>() + budget.overhead,
            budget.bytes
        );
    }
    assert_eq!((Cast::new().budget().overhead, scene().budget().bytes), (8192, Cast::BYTES));
}

#[test]
fn the_table_is_aligned_and_flags_what_needs_a_look() {
    let expected = include_str!("budget.txt");
    assert_eq!(format!("{}\n", scene().budget()), expected);
}

#[test]
fn peaks_and_counts_can_be_reset_and_are_not_state() {
    let mut cast = scene();
    let figures = |cast: &Cast| cast.stats().map(|stats| (stats.live, stats.peak, stats.rejected));
    let checksum = cast.checksum();
    assert_eq!(figures(&cast), [(3, 4, 2), (1, 1, 0), (2, 2, 0)]);
    cast.reset_peaks();
    assert_eq!((figures(&cast)[0], cast.arena().checksum_from_scratch()), ((3, 3, 0), checksum));
}

#[test]
fn a_historys_bound_appears_in_the_budget() {
    let mut cast = Cast::new();
    assert_eq!(cast.budget().history_bytes, 0);
    cast.keep_history(History::undo(1 << 20)).unwrap();
    // A shadow for the history and one for attempts, which also get room to nest.
    let bound = cast.budget().history_bytes - 2 * Cast::BYTES - (256 << 10);
    assert!(bound.abs_diff(1 << 20) < 8192, "{bound}");

    let before = cast.budget().history_bytes;
    let timeline = castwork::Timeline::new(cast.arena_mut(), History::undo(1 << 20), ()).unwrap();
    assert!(cast.budget().history_bytes > before + (1 << 20));
    timeline.close(cast.arena_mut());
    assert_eq!(cast.budget().history_bytes, before);
}

#[test]
fn a_slot_costs_at_most_five_bytes_from_a_thousand_up() {
    for capacity in (1000..1200).chain([100_000, castwork::MAX_CAPACITY]) {
        assert!(Pool::<[u8; 3]>::bytes(capacity, Policy::Reject) <= capacity * (3 + 5));
    }
}
