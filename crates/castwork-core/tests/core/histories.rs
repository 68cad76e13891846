//! Checkpoints, undo and attempts, case by case. `rewinds` has the random mix.

use castwork::{Actor, Handle, History, HistoryError, cast};
use std::panic::{AssertUnwindSafe, catch_unwind};

cast! {
    rocks: Rock [262_144] { mass: [u32; 15] }
    chasers: Chaser [4] { target: Handle<Actor> }
}

fn rock(mass: u32) -> Rock {
    Rock { mass: [mass; 15] }
}

fn with_history(history: History, rocks: u32) -> (Cast, Vec<Handle<Rock>>) {
    let mut cast = Cast::new();
    let rocks = (0..rocks).map(|mass| cast.spawn(rock(mass)).unwrap()).collect();
    cast.keep_history(history).unwrap();
    (cast, rocks)
}

fn masses(cast: &Cast) -> Vec<u32> {
    cast.pool::<Rock>().iter().map(|rock| rock.mass[0]).collect()
}

#[test]
fn one_scene_has_one_checksum_everywhere() {
    let (mut cast, rocks) = with_history(History::rollback(1), 100);
    cast.despawn(rocks[7]);
    cast.spawn(Chaser { target: rocks[9].into() }).unwrap();
    // If this must change, so must `CHECKSUM_VERSION`.
    assert_eq!((castwork::CHECKSUM_VERSION, cast.checksum()), (1, 0xcedb6ea9874b3cf0));
}

#[test]
fn threads_that_ask_for_the_checksum_at_once_agree() {
    for _ in 0..4 {
        let (cast, _) = with_history(History::undo(0), 50_000);
        let sums = std::thread::scope(|scope| {
            [(); 3].map(|()| scope.spawn(|| cast.checksum())).map(|t| t.join().unwrap())
        });
        assert_eq!(sums, [cast.arena().checksum_from_scratch(); 3]);
    }
}

#[test]
fn a_mispredicted_spawn_leaves_no_trace_in_the_checksum_or_in_later_handles() {
    let ((mut hasty, _), (mut patient, _)) =
        (with_history(History::rollback(2), 3), with_history(History::undo(0), 3));
    let confirmed = hasty.checkpoint().unwrap();
    hasty.spawn(rock(9)).unwrap();
    hasty.checkpoint().unwrap();
    assert_ne!(hasty.checksum(), patient.checksum());

    hasty.restore(confirmed).unwrap();
    assert_eq!(hasty.checksum(), patient.checksum());
    assert_eq!(hasty.spawn(rock(1)), patient.spawn(rock(1)));
}

#[test]
fn undoing_a_despawn_revives_the_handle_in_its_place() {
    let (mut cast, rocks) = with_history(History::undo(1 << 20), 3);
    cast.despawn(rocks[1]);
    cast.undo().unwrap();
    cast.redo().unwrap();
    assert_eq!(masses(&cast), [0, 2]);
    cast.undo().unwrap();
    assert_eq!((cast.get(rocks[1]), masses(&cast)), (Some(&rock(1)), vec![0, 1, 2]));
    assert_eq!(cast.undo(), Err(HistoryError::NothingToUndo));
}

#[test]
fn a_change_after_an_undo_is_not_lost_to_redo() {
    let (mut cast, rocks) = with_history(History::undo(1 << 20), 1);
    cast.despawn(rocks[0]);
    cast.undo().unwrap();
    *cast.get_mut(rocks[0]).unwrap() = rock(5);
    assert_eq!((cast.redo(), masses(&cast)), (Err(HistoryError::NothingToRedo), vec![5]));
}

#[test]
fn a_thousand_small_edits_of_a_large_cast_fit_a_small_history() {
    const _: () = assert!(Cast::BYTES >= 16 << 20);
    let (mut cast, rocks) = with_history(History::undo(2 << 20), 262_144);
    let start = (cast.checkpoint().unwrap(), cast.checksum());
    let edit = |cast: &mut Cast, count| {
        for &handle in rocks.iter().step_by(101).take(count) {
            cast.get_mut(handle).unwrap().mass[3] += 1;
            cast.checkpoint().unwrap();
        }
    };
    edit(&mut cast, 1000);
    (0..1000).for_each(|_| cast.undo().unwrap());
    assert_eq!(cast.checksum(), start.1);

    edit(&mut cast, 2500);
    assert_eq!(cast.restore(start.0), Err(HistoryError::Dropped));
    assert!(cast.arena().undo_depth() > 1900);
}

#[test]
fn undo_spends_nothing_on_what_was_borrowed_but_not_changed() {
    let (mut cast, _) = with_history(History::undo(8 * 1024), 10_000);
    cast.view()
        .rocks
        .iter_mut()
        .filter(|rock| rock.mass[0] == 77)
        .for_each(|rock| rock.mass[1] = 0);
    cast.checkpoint().unwrap();
    assert_eq!(cast.arena().undo_depth(), 1);
}

#[test]
fn a_step_past_the_bound_is_a_barrier_but_can_be_undone_before_its_checkpoint() {
    let (mut cast, _) = with_history(History::undo(8 * 1024), 1000);
    cast.spawn(Chaser { target: Handle::NONE }).unwrap();
    cast.checkpoint().unwrap();
    cast.clear();
    cast.undo().unwrap();
    assert_eq!((masses(&cast).len(), cast.arena().undo_depth()), (1000, 1));

    cast.clear();
    let cleared = cast.checkpoint().unwrap();
    assert_eq!(cast.undo(), Err(HistoryError::NothingToUndo));
    cast.spawn(rock(1)).unwrap();
    assert_eq!((cast.restore(cleared), masses(&cast)), (Ok(()), vec![]));
}

#[test]
fn misuse_is_an_error_that_changes_nothing() {
    let (mut cast, _) = with_history(History::undo(1 << 20), 1);
    let checkpoint = cast.checkpoint().unwrap();
    let mut clone = cast.clone();
    assert_eq!(clone.checkpoint(), Err(HistoryError::NotKept));
    assert!(format!("{:?}", clone.undo()).contains("call `keep_history` first"));
    assert_eq!(clone.keep_history(History::rollback(usize::MAX)), Err(HistoryError::TooLarge));
    clone.keep_history(History::undo(0)).unwrap();
    assert_eq!(clone.restore(checkpoint), Err(HistoryError::Foreign));
    assert_eq!(cast.attempt(|cast| cast.restore(checkpoint)), Err(HistoryError::InAttempt));

    cast.forget_history().unwrap();
    assert_eq!((cast.restore(checkpoint), masses(&cast)), (Err(HistoryError::Dropped), vec![0]));
}

#[test]
fn attempts_leave_redo_alone_and_are_discarded_by_a_panic() {
    let (mut cast, rocks) = with_history(History::undo(1 << 20), 2);
    cast.despawn(rocks[0]);
    cast.undo().unwrap();
    let panicked = catch_unwind(AssertUnwindSafe(|| {
        cast.attempt(|cast| {
            cast.despawn(rocks[1]);
            cast.attempt(|cast| cast.get(rocks[1]).map(drop).expect("a game's bug"))
        })
    }));
    assert_eq!((panicked.is_err(), masses(&cast)), (true, vec![0, 1]));
    assert_eq!((cast.redo(), masses(&cast)), (Ok(()), vec![1]));
}

#[test]
fn assigning_to_the_cast_inside_an_attempt_is_refused_with_the_remedy() {
    let replacements: [fn(&mut Cast); 2] = [
        |cast| cast.attempt(|cast| *cast = Cast::new()),
        |cast| _ = cast.transact(|cast| Ok::<_, ()>(std::mem::take(cast))),
    ];
    for replace in replacements {
        for mut cast in [Cast::new(), with_history(History::rollback(1), 1).0] {
            let panic = catch_unwind(AssertUnwindSafe(|| replace(&mut cast))).unwrap_err();
            assert!(panic.downcast_ref::<&str>().unwrap().contains("`cast.clone_from(&other)`"));
        }
    }
}

#[test]
fn an_undo_checkpoint_with_nothing_changed_adds_no_step_and_keeps_redo() {
    let (mut cast, rocks) = with_history(History::undo(1 << 20), 1);
    let mut gesture = |mass| {
        *cast.get_mut(rocks[0]).unwrap() = rock(mass);
        cast.checkpoint().unwrap()
    };
    assert_eq!(gesture(5), gesture(5));
    cast.undo().unwrap();
    assert_eq!(masses(&cast), [0]);

    *cast.get_mut(rocks[0]).unwrap() = rock(0);
    assert_eq!(cast.checkpoint(), cast.amend());
    assert_eq!((cast.redo(), masses(&cast)), (Ok(()), vec![5]));
}

#[test]
fn a_drag_is_one_step_of_its_own_even_if_it_starts_or_passes_where_it_began() {
    for drag in [[6, 7, 8], [5, 7, 8], [6, 5, 8], [5, 5, 8]] {
        let (mut cast, rocks) = with_history(History::undo(1 << 20), 1);
        for (index, mass) in [5].into_iter().chain(drag).enumerate() {
            *cast.get_mut(rocks[0]).unwrap() = rock(mass);
            if index < 2 { cast.checkpoint() } else { cast.amend() }.unwrap();
        }
        let undone = [(); 2].map(|()| cast.undo().map(|()| masses(&cast)[0]));
        assert_eq!((undone, cast.can_undo()), ([Ok(5), Ok(0)], false), "{drag:?}");
    }
}

#[test]
fn a_rollback_checkpoint_is_a_frame_whether_or_not_anything_changed() {
    let (mut cast, _) = with_history(History::rollback(4), 1);
    assert_ne!(cast.checkpoint(), cast.checkpoint());
    assert_eq!(cast.arena().undo_depth(), 2);
}

#[test]
fn a_renderer_can_tell_that_its_handle_may_name_another_actor() {
    let (mut cast, _) = with_history(History::rollback(2), 0);
    let confirmed = cast.checkpoint().unwrap();
    let (kept, rewinds) = (cast.spawn(rock(1)).unwrap(), cast.rewinds());
    cast.attempt(Cast::clear);
    assert_eq!(cast.rewinds(), rewinds);

    cast.restore(confirmed).unwrap();
    assert_eq!(cast.spawn(rock(2)), Ok(kept));
    assert_ne!(cast.rewinds(), rewinds);
    assert_ne!(Cast::new().rewinds(), Cast::new().rewinds());
}
