//! A loaded game is the saved one.

use crate::game::*;
use castwork::save::{Migration, from_bytes, to_bytes, unpinned};
use castwork::{Budget, History, StoreName};
use fastrand::Rng;

#[test]
fn saving_and_loading_in_mid_game_changes_nothing_that_follows() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let mut original = played(seed, rng.usize(..800));
        let save = to_bytes(&original);
        let mut loaded: Cast = from_bytes(&save).unwrap();
        assert_eq!(loaded.checksum(), original.checksum(), "{}", loaded.diff(&original));
        assert_eq!(to_bytes(&loaded), save);

        let handles = play(&mut original, &mut rng.clone(), 200);
        assert_eq!(play(&mut loaded, &mut rng, 200), handles);
        assert!(loaded.pool::<Chaser>().iter().eq(original.pool::<Chaser>().iter()));
        assert_eq!(loaded.checksum(), original.arena().checksum_from_scratch());
    }
}

#[test]
fn the_budget_figures_are_kept() {
    let mut original = played(1, 1000);
    original.keep_history(History::rollback(2)).unwrap();
    let (save, budget) = (to_bytes(&original), original.budget());
    assert!(budget.rows().any(|row| row.rejected > 0) && budget.rows().any(|row| row.evicted > 0));
    assert_eq!(castwork::save::SaveFile::parse(&save).unwrap().image.budget(), budget);

    let Budget { sections, .. } = from_bytes::<Cast>(&save).unwrap().budget();
    assert_eq!(sections, budget.sections);
}

#[test]
fn the_size_follows_the_population_and_the_slots_ever_used() {
    version!(huge {
        cast! { spare: 1 << 24; motes: Mote [1_000_000] { data: [u64; 4] } }
        pin_stores! { Mote = 0 }
    });
    let mut cast = huge::Cast::new();
    let empty = to_bytes(&cast).len();
    assert!(empty < 200, "{empty}");

    let motes: Vec<_> =
        (0..100).map(|n| cast.spawn(huge::Mote { data: [n; 4] }).unwrap()).collect();
    assert_eq!(to_bytes(&cast).len(), empty + 100 * (4 + 32));
    motes[..90].iter().for_each(|&mote| _ = cast.despawn(mote));
    assert_eq!(to_bytes(&cast).len(), empty + 100 * 4 + 10 * 32);
}

#[test]
fn a_runners_value_is_kept_and_never_lost_unasked() {
    let cast = played(2, 50);
    let save = unpinned::to_bytes(cast.arena(), &[7u32, 9]);
    let unpinned::Loaded { cast: loaded, extra: runner, .. } =
        unpinned::load::<Cast, [u64; 2]>(&save).unwrap();
    assert_eq!((loaded.checksum(), runner), (cast.checksum(), Some([7, 9])));

    let error = from_bytes::<Cast>(&save).err().unwrap().to_string();
    assert!(error.contains("`.drop_store(StoreName::RUNNER)`"), "{error}");
    let alone: Cast = Migration::new().drop_store(StoreName::RUNNER).load(&save).unwrap();
    assert_eq!(alone.checksum(), cast.checksum());

    let none = unpinned::load::<Cast, u32>(&to_bytes(&cast)).unwrap().extra;
    assert_eq!(none, None);
}

#[test]
fn forged_bytes_are_saved_as_the_game_reads_them() {
    let mut cast = new_game();
    let mut forged: Chaser = bytemuck::cast([0xff_u8; size_of::<Chaser>()]);
    cast.spawn(forged).unwrap();
    bytemuck::bytes_of_mut(&mut forged.bag)[..4].copy_from_slice(&1u32.to_le_bytes());
    cast.spawn(forged).unwrap();

    let loaded: Cast = from_bytes(&to_bytes(&cast)).unwrap();
    let as_read = |cast: &Cast| format!("{:?}", cast.pool::<Chaser>().iter().collect::<Vec<_>>());
    assert_eq!(as_read(&loaded), as_read(&cast));
}

#[test]
fn odd_types_load_again() {
    version!(odd {
        pod! { pub struct Empty {} }
        cast! {
            oddities: Oddity [2] {
                wide: List<u128, 1>,
                no_room: List<[u8; 4096], 0>,
                counter: List<Empty, 100>,
                none: [Bool; 0],
                größe: [[Bool; 2]; 2],
                r#type: f32,
            }
        }
        pin_stores! { Oddity = 0 }
    });
    let mut cast = odd::Cast::new();
    let mut oddity = <odd::Oddity as castwork::Plain>::initial();
    (oddity.wide, oddity.counter) = ([u128::MAX].into(), [odd::Empty {}; 3].into());
    oddity.r#type = f32::from_bits(0xffc0_0001);
    cast.spawn(oddity).unwrap();

    let save = to_bytes(&cast);
    assert_eq!(from_bytes::<odd::Cast>(&save).unwrap().checksum(), cast.checksum());
    let file = castwork::save::SaveFile::parse(&save).unwrap();
    assert!(file.image.diff(&cast.arena().image()).is_empty());
}

#[test]
#[should_panic = "`Hollow` cannot be saved: a type has far more values than bytes"]
fn a_game_past_the_limits_is_told_when_it_saves() {
    version!(hollow {
        cast! { hollows: Hollow [1] { nothing: [(); 1 << 20] } }
        pin_stores! { Hollow = 0 }
    });
    to_bytes(&hollow::Cast::new());
}
