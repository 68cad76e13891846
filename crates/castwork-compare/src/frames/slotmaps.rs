//! A `DenseSlotMap` for each kind, copied whole into a ring.

use super::{Game, KINDS, Unit, WINDOW};
use slotmap::{DefaultKey, DenseSlotMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use twox_hash::XxHash3_64;

pub type World = [DenseSlotMap<DefaultKey, Unit>; KINDS];

/// Tuned, it copies with `clone_from` and runs xxh3 over the values' bytes. Otherwise it does what
/// examples usually do: `clone`, and `Hash` field by field.
#[derive(Default)]
pub struct Slotmaps<const TUNED: bool> {
    world: World,
    ring: [World; WINDOW],
    newest: usize,
}

pub fn copy<const TUNED: bool>(to: &mut World, from: &World) {
    if TUNED { to.clone_from(from) } else { *to = from.clone() }
}

pub fn checksum<const TUNED: bool>(world: &World) -> u64 {
    if TUNED {
        let values = world.iter().map(|map| bytemuck::cast_slice(map.values_as_slice()));
        values.fold(0, |sum, bytes| XxHash3_64::oneshot(bytes).wrapping_add(sum.rotate_left(9)))
    } else {
        let mut hasher = DefaultHasher::new();
        world.iter().flat_map(|map| map.values()).for_each(|unit| unit.hash(&mut hasher));
        hasher.finish()
    }
}

fn advance(world: &mut World, ids: &[(usize, DefaultKey)]) {
    ids.iter().for_each(|&(kind, key)| world[kind][key].advance());
}

impl Hash for Unit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.position.map(f32::to_bits), self.velocity.map(f32::to_bits), self.hp, self.id)
            .hash(state);
    }
}

impl<const TUNED: bool> Game for Slotmaps<TUNED> {
    type Id = (usize, DefaultKey);

    fn spawn(&mut self, kind: usize, unit: Unit) -> Self::Id {
        (kind, self.world[kind].insert(unit))
    }

    fn start(&mut self) {}

    fn advance_kinds(&mut self, kinds: usize) {
        self.world[..kinds].iter_mut().for_each(|map| map.values_mut().for_each(Unit::advance));
    }

    fn advance_some(&mut self, ids: &[Self::Id]) {
        advance(&mut self.world, ids);
    }

    fn checkpoint(&mut self) {
        self.newest = (self.newest + 1) % WINDOW;
        copy::<TUNED>(&mut self.ring[self.newest], &self.world);
    }

    fn checksum(&mut self) -> u64 {
        checksum::<TUNED>(&self.world)
    }

    fn rewind(&mut self, frames: usize) {
        self.newest = (self.newest + WINDOW - frames) % WINDOW;
        copy::<TUNED>(&mut self.world, &self.ring[self.newest]);
    }

    /// One copy into a scratch world, rather than a save and a restore.
    fn try_move(&mut self, ids: &[Self::Id]) -> f32 {
        let scratch = &mut self.ring[0];
        copy::<TUNED>(scratch, &self.world);
        advance(scratch, ids);
        scratch[ids[0].0][ids[0].1].position[0]
    }

    fn digest(&mut self) -> u64 {
        self.world.iter().flat_map(|map| map.values()).fold(0, |sum, unit| sum ^ unit.digest())
    }
}
