use crate::games::*;
use castwork::sim::*;
use castwork::{History, HistoryError};

fn check_rewinds<S: Sim<Input = Pad> + Clone + Default>() {
    let mut runner = played::<S>(10);
    assert_eq!(runner.checkpoint(), Err(HistoryError::NotKept));
    assert_eq!(runner.restore(10), Err(HistoryError::NotKept));
    runner.keep_history(4).unwrap();

    // The checksum and the leavers of each tick that must be held.
    let mut held = vec![(10, runner.checksum(), Players::NONE)];
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        if rng.chance(0.3) {
            let &(tick, checksum, departed) = rng.pick(&held).unwrap();
            runner.restore(tick).unwrap();
            assert_eq!(
                (runner.tick(), runner.checksum(), runner.departed()),
                (tick, checksum, departed)
            );
            assert!(runner.effects().is_empty());
            assert_eq!(runner.restore(held[0].0 - 1), Err(HistoryError::Dropped));
        } else {
            let from = runner.tick();
            for _ in 0..rng.range(1..3) {
                let absent = (rng.chance(0.002)).then_some(1).into_iter().collect();
                runner.step_without(&pads(rng.next_u64()), absent);
            }
            (0..rng.range(1..4)).for_each(|_| runner.checkpoint().unwrap());
            held.retain(|held| held.0 <= from);
            held.push((runner.tick(), runner.checksum(), runner.departed()));
            held.drain(..held.len().saturating_sub(5));
        }
    }
}

#[test]
fn a_cast_returns_to_any_held_tick() {
    check_rewinds::<Pond>();
}

#[test]
fn a_cloned_state_returns_to_any_held_tick() {
    check_rewinds::<Ledger>();
}

#[test]
fn a_history_bounded_in_bytes_steps_back_until_it_runs_out() {
    fn oldest<S: Sim<Input = Pad> + Clone + Default>(bytes: usize) -> u64 {
        let mut runner = played::<S>(0);
        runner.keep_history(History::undo(bytes)).unwrap();
        for tick in 1..=200 {
            play_to(&mut runner, tick);
            runner.checkpoint().unwrap();
        }
        while runner.restore(runner.tick() - 1).is_ok() {
            assert_eq!(runner.checksum(), played::<S>(runner.tick()).checksum());
        }
        assert!(runner.checkpoints().eq(runner.tick()..=200));
        runner.tick()
    }
    assert!((100..190).contains(&oldest::<Pond>(64 << 10)));
    // A copy counts as its own size and the two totals that it hashes.
    assert_eq!(oldest::<Ledger>(10 * (size_of::<Ledger>() + 8)), 190);
}

#[test]
fn a_runners_history_is_in_the_casts_budget_while_it_lasts() {
    let mut runner = played::<Pond>(0);
    runner.keep_history(History::undo(8 << 20)).unwrap();
    assert!(runner.sim().cast.budget().history_bytes > 8 << 20);
    assert!(runner.into_sim().cast.budget().history_bytes < 1 << 20);
}

/// Raises in whichever queues `raise` picks, and declares only the first.
#[derive(Clone)]
struct Noisy([Effects; 2], fn(&mut [Effects; 2]));

impl Sim for Noisy {
    type Input = ();
    fn step(&mut self, _: &[()], _: &mut Rng) {
        self.1(&mut self.0);
    }
    fn hash(&self, _: &mut Hasher) {}
    fn effects(&mut self) -> Option<&mut Effects> {
        Some(&mut self.0[0])
    }
}

#[test]
fn effects_in_a_queue_that_was_never_declared_are_an_error_at_once() {
    let start = || Runner::new(Noisy(Default::default(), |queues| queues[1].raise(1u8)), 0);
    let error = SyncTest::new(start, 2).unwrap().step(&[()]).unwrap_err();
    assert_eq!(error, SyncError::UndeclaredEffects(1));

    let panic = std::panic::catch_unwind(|| start().step(&[()])).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("`cast_state!(cast, effects)`"));
}

#[test]
fn effects_that_the_rules_discard_themselves_are_no_error() {
    let rule = |queues: &mut [Effects; 2]| {
        Effects::new().raise(1u8);
        queues[1].raise(2u8);
        queues[1].clear();
        queues[0].raise(3u8);
        queues[1] = queues[0].clone();
        let mut ahead = Runner::new(Noisy(Default::default(), |queues| queues[0].raise(4u8)), 0);
        ahead.step(&[()]);
    };
    let mut runner = Runner::new(Noisy(Default::default(), rule), 0);
    (0..3).for_each(|_| runner.step(&[()]));
    assert!(runner.effects().of::<u8>().eq([3]));
}

#[test]
fn an_edit_outside_the_rules_is_checkpointed() {
    let mut runner = played::<Ledger>(3);
    runner.keep_history(2).unwrap();
    runner.sim_mut().totals[0] = 999;
    runner.checkpoint().unwrap();
    play_to(&mut runner, 5);
    runner.restore(3).unwrap();
    assert_eq!(runner.sim().totals[0], 999);
}

#[test]
fn the_checksum_covers_the_tick_the_rng_and_the_leavers() {
    struct Nothing;
    impl Sim for Nothing {
        type Input = bool;
        fn step(&mut self, draws: &[bool], rng: &mut Rng) {
            draws.iter().filter(|draws| **draws).for_each(|_| _ = rng.next_u64());
        }
        fn hash(&self, _: &mut Hasher) {}
    }
    let after = |draws, absent| {
        let mut runner = Runner::new(Nothing, 1);
        runner.step_without(&[draws], absent);
        runner.checksum()
    };
    let plain = after(false, Players::NONE);
    assert_ne!(plain, Runner::new(Nothing, 1).checksum());
    assert_ne!(plain, after(true, Players::NONE));
    assert_ne!(plain, after(false, Players::NONE.with(0)));

    let _still_dyn_compatible: &dyn Sim<Input = bool> = &Nothing;
}

#[test]
fn a_leaver_is_announced_once_and_has_no_input_from_then_on() {
    let mut runner = played::<Pond>(0);
    let second = Players::NONE.with(1);
    for absent in [second, second, Players::NONE] {
        runner.step_without(&[dropping(); 2], absent);
    }
    let cast = &runner.sim().cast;
    assert_eq!(cast.globals().leavers, 1 << 8);
    assert!(cast.pool::<Stone>().iter().map(|stone| stone.owner).eq([0, 0, 0]));
}

#[test]
fn effects_last_one_step_and_are_equal_when_it_is_played_again() {
    let mut runner = played::<Pond>(0);
    runner.keep_history(1).unwrap();
    runner.sim_mut().effects.raise(0.5f32);
    runner.step(&[dropping(); 2]);
    let first = runner.effects().clone();
    assert_eq!((first.of::<Splash>().count(), first.of::<f32>().count()), (2, 0));
    assert_ne!(first[0], first[1]);
    assert!(format!("{:?}", first[0]).starts_with("Splash { depth: "));

    runner.step(&[Pad::default(); 2]);
    assert!(runner.effects().is_empty());
    runner.restore(0).unwrap();
    runner.step(&[dropping(); 2]);
    assert_eq!(*runner.effects(), first);

    assert_eq!(Effect::new(Splash { depth: f32::NAN }), Effect::new(Splash { depth: f32::NAN }));
    assert_ne!(Effect::new(Splash { depth: 1.0 }), Effect::new(1.0f32));
}

#[test]
fn a_clone_plays_the_same_game_apart() {
    let runner = played::<Pond>(10);
    let mut clone = runner.clone();
    play_to(&mut clone, 30);
    assert_eq!(clone.checksum(), played::<Pond>(30).checksum());
    assert_eq!(runner.checksum(), played::<Pond>(10).checksum());
}

#[test]
fn a_warm_tick_allocates_nothing() {
    let mut runner = played::<Pond>(0);
    runner.keep_history(8).unwrap();
    let recorder = Recorder::new(std::io::sink(), "pond", 3, &runner).unwrap();
    let mut recorder = recorder.with_keyframes_every(u64::MAX);
    let mut play = || {
        for tick in 0..300 {
            let [first, second] = pads(tick);
            let absent = Players::NONE.with(2);
            recorder.step_without(&mut runner, &[first, second, first], absent).unwrap();
            runner.checkpoint().unwrap();
            if tick % 100 == 99 {
                runner.restore(runner.tick() - 8).unwrap();
            }
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn saving_at_100_and_playing_100_more_equals_playing_200() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("pond.save");
    played::<Pond>(100).write_file(&path).unwrap();

    let mut loaded = Runner::new(Pond::default(), 999);
    loaded.read_file(&path).unwrap();
    assert_eq!((loaded.tick(), loaded.seed()), (100, 7));
    play_to(&mut loaded, 200);
    assert_eq!(loaded.checksum(), played::<Pond>(200).checksum());
}

#[test]
fn a_file_loads_through_the_games_migration() {
    macro_rules! version {
        ($name:ident, $migration:expr) => {
            mod $name {
                use super::{Migration, Rng, Sim, Tally, cast_state};
                castwork::cast! {
                    globals: Tally;
                    migration: || $migration;
                    stones: Stone [32] { sunk: f32, owner: u32 }
                }
                castwork::pin_stores! { Stone = 0 }
                impl Sim for Cast {
                    type Input = ();
                    cast_state!();
                    fn step(&mut self, _: &[()], _: &mut Rng) {}
                }
            }
        };
    }
    version!(forgetful, Migration::new());
    version!(later, Migration::new().rename::<Stone>("depth", "sunk"));

    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("earlier.save");
    let earlier = played::<Pond>(50);
    earlier.write_file(&path).unwrap();

    let mut later = Runner::new(forgetful::Cast::new(), 0);
    assert!(later.read_file(path.with_extension("gone")).unwrap_err().is_not_found());
    let refusal = later.read_file(&path).unwrap_err();
    assert!(!refusal.is_not_found());
    assert!(format!("{refusal:?}").contains("\n  `Stone.depth` is in the save"), "{refusal:?}");

    let mut later = Runner::new(later::Cast::new(), 0);
    later.read_file(&path).unwrap();
    let depths = earlier.sim().cast.pool::<crate::games::Stone>().iter().map(|stone| stone.depth);
    let sunk: Vec<_> = later.sim().pool::<later::Stone>().iter().map(|stone| stone.sunk).collect();
    assert!(!sunk.is_empty() && depths.eq(sunk));
    assert_eq!(later.tick(), 50);
}

#[test]
fn a_load_starts_the_history_again() {
    let mut runner = Runner::new(Pond::default(), 999);
    runner.keep_history(8).unwrap();
    runner.load_bytes(&played::<Pond>(3).to_bytes()).unwrap();
    assert_eq!(runner.restore(0), Err(HistoryError::Dropped));
    play_to(&mut runner, 6);
    runner.restore(3).unwrap();
    assert_eq!(runner.checksum(), played::<Pond>(3).checksum());
}

#[test]
fn a_load_that_fails_changes_nothing() {
    let mut runner = played::<Pond>(20);
    let save = played::<Pond>(5).to_bytes();
    let cut = runner.load_bytes(&save[..save.len() - 1]);
    assert!(matches!(cut, Err(SaveError::File(_))));
    let bare = runner.load_bytes(&castwork::save::to_bytes(&Cast::new()));
    assert!(matches!(bare, Err(SaveError::NoRunner)));
    assert_eq!(runner.checksum(), played::<Pond>(20).checksum());
}

#[test]
fn two_snapshots_diff_down_to_the_field() {
    let (first, mut second) = (played::<Pond>(9), played::<Pond>(9));
    second.sim_mut().cast.globals_mut().leavers = 4;
    let [first, second] = [first, second].map(|runner| runner.snapshot().unwrap());
    let [first, second] =
        [&first, &second].map(|save| castwork::save::SaveFile::parse(save).unwrap());
    assert_eq!(first.image.diff(&second.image).to_string(), "globals leavers: 0 -> 4\n");
    assert_eq!(played::<Ledger>(0).snapshot(), None);
}
