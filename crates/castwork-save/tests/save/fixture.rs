//! A file of each released format, which every later release must open. Never rewrite one.

use crate::game::*;
use castwork::save::{SaveFile, unpinned};
use castwork::{List, Plain};

const VERSION_1: &[u8] = include_bytes!("version-1.save");

/// The game that the file was saved from, with a runner's value of `77u64`.
fn saved_game() -> Cast {
    let mut cast = new_game();
    *cast.globals_mut() = Score { seed: 1 << 100, time: 12.5, points: -40 };
    let held = [item(1, Mood::Angry, true), item(2, Mood::Asleep, false)];
    let gone = cast.spawn(Chaser::initial()).unwrap();
    let chaser = Chaser { target: gone.into(), bag: List::from([held[1]]), held };
    cast.spawn_with(chaser, Body { at: [1.5, -2.0] }).unwrap();
    cast.despawn(gone);
    (-3..4).for_each(|ticks| _ = cast.spawn(Spark { ticks }));
    (0..4).for_each(|_| _ = cast.spawn(Marker {}));

    cast.arena_mut().lend(LOOT).unwrap().spawn(held[0]).unwrap();
    next_level(&mut cast);
    cast.arena_mut().lend(LOOT).unwrap().spawn(held[1]).unwrap();
    cast.arena_mut().lend(TIMES).unwrap().spawn(61).unwrap();
    cast
}

#[test]
fn version_1_opens_whole() {
    assert_eq!(SaveFile::parse(VERSION_1).unwrap().version, 1);
    let unpinned::Loaded { cast: loaded, extra: runner, .. } =
        unpinned::load::<Cast, u64>(VERSION_1).unwrap();
    let expected = saved_game();
    assert_eq!(loaded.diff(&expected).to_string(), "");
    assert_eq!((loaded.checksum(), runner), (expected.checksum(), Some(77)));
    assert_eq!(loaded.stats(), expected.stats());
}
