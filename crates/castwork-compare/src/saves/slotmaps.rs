//! The peers: a slotmap for each kind, through serde, which keeps its keys. None checks integrity.

use super::{Case, Unit, digest};
use crate::harness::Contender;
use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};

#[derive(Serialize, Deserialize, PartialEq)]
enum Mood {
    Calm,
    Angry,
}

#[derive(Serialize, Deserialize)]
struct Mover {
    position: [f32; 3],
    velocity: [f32; 3],
    id: u32,
    hp: u16,
    team: u16,
}

#[derive(Serialize, Deserialize)]
struct Chaser {
    target: DefaultKey,
    position: [f32; 3],
    speed: f32,
    id: u32,
    hp: u16,
    mood: Mood,
    awake: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct World {
    movers: [SlotMap<DefaultKey, Mover>; 2],
    chasers: [SlotMap<DefaultKey, Chaser>; 2],
}

impl super::World for World {
    type Id = DefaultKey;

    fn spawn(&mut self, kind: usize, unit: Unit, target: DefaultKey) -> DefaultKey {
        let Unit { id, position, velocity, hp, angry } = unit;
        if kind.is_multiple_of(2) {
            return self.movers[kind / 2].insert(Mover {
                position,
                velocity,
                id,
                hp,
                team: angry.into(),
            });
        }
        let (speed, mood) = (velocity[0], if angry { Mood::Angry } else { Mood::Calm });
        self.chasers[kind / 2].insert(Chaser {
            target,
            position,
            speed,
            id,
            hp,
            mood,
            awake: hp > 100,
        })
    }

    fn despawn(&mut self, kind: usize, id: DefaultKey) {
        if kind.is_multiple_of(2) {
            self.movers[kind / 2].remove(id);
        } else {
            self.chasers[kind / 2].remove(id);
        }
    }

    fn digest(&self) -> u64 {
        let movers = self.movers.iter().flat_map(SlotMap::values);
        let chasers = self.chasers.iter().flat_map(SlotMap::values);
        let movers = movers.map(|it| digest(it.id, it.position, it.hp.into(), it.team == 1));
        let chasers =
            chasers.map(|it| digest(it.id, it.position, it.hp.into(), it.mood == Mood::Angry));
        movers.chain(chasers).fold(0, u64::wrapping_add)
    }
}

/// Fills a buffer of a known length, which is quicker for bincode and postcard than growing one.
fn filled(len: usize, encode: impl FnOnce(&mut [u8]) -> usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    let len = encode(&mut bytes);
    bytes.truncate(len);
    bytes
}

pub fn peers(case: Case) -> [Contender<'static>; 3] {
    // Integers of a fixed width are bincode's quickest setting.
    let config = bincode::config::standard().with_fixed_int_encoding();
    [
        case.contender::<World, World>(
            "bincode",
            move |world, len| {
                filled(len, |bytes| {
                    bincode::serde::encode_into_slice(world, bytes, config).unwrap()
                })
            },
            move |bytes| bincode::serde::borrow_decode_from_slice(bytes, config).unwrap().0,
        ),
        case.contender::<World, World>(
            "postcard",
            |world, len| filled(len, |bytes| postcard::to_slice(world, bytes).unwrap().len()),
            |bytes| postcard::from_bytes(bytes).unwrap(),
        ),
        case.contender::<World, World>(
            "bitcode",
            |world, _| bitcode::serialize(world).unwrap(),
            |bytes| bitcode::deserialize(bytes).unwrap(),
        ),
    ]
}
