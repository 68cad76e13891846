//! bevy_ggrs's own snapshot and checksum schedules, run without a session.

use super::{Game, Unit, WINDOW};
// The derives look for `bevy_ecs`, and the one among our dependencies is newer than bevy_ggrs's.
use bevy::ecs as bevy_ecs;
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{
    ChecksumPlugin, ConfirmedFrameCount, EntityChecksumPlugin, LoadWorld, RollbackFrameCount,
    SaveWorld, SnapshotPlugin,
};

#[derive(Component, Clone, Copy)]
struct Actor(Unit);

#[derive(Component)]
struct Kind<const N: usize>;

pub struct Bevy {
    world: World,
    frame: i32,
}

impl Default for Bevy {
    fn default() -> Self {
        let mut app = App::new();
        app.add_plugins((SnapshotPlugin, ChecksumPlugin, EntityChecksumPlugin))
            .rollback_component_with_copy::<Actor>()
            .checksum_component::<Actor>(|actor| actor.0.digest());
        Self { world: std::mem::take(app.world_mut()), frame: 0 }
    }
}

/// Calls a function that is generic over a kind's number.
macro_rules! by_kind {
    ($kind:expr, $function:ident) => {
        [
            $function::<0>,
            $function::<1>,
            $function::<2>,
            $function::<3>,
            $function::<4>,
            $function::<5>,
            $function::<6>,
            $function::<7>,
        ][$kind]
    };
}

fn spawn<const N: usize>(world: &mut World, unit: Unit) -> Entity {
    world.spawn((Actor(unit), Kind::<N>, Rollback)).id()
}

fn advance<const N: usize>(world: &mut World) {
    let system = |mut actors: Query<&mut Actor, With<Kind<N>>>| {
        actors.iter_mut().for_each(|mut actor| actor.0.advance());
    };
    world.run_system_cached(system).unwrap();
}

impl Game for Bevy {
    type Id = Entity;

    fn spawn(&mut self, kind: usize, unit: Unit) -> Entity {
        by_kind!(kind, spawn)(&mut self.world, unit)
    }

    fn start(&mut self) {
        self.world.flush();
    }

    fn advance_kinds(&mut self, kinds: usize) {
        (0..kinds).for_each(|kind| by_kind!(kind, advance)(&mut self.world));
    }

    fn advance_some(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.world.get_mut::<Actor>(id).unwrap().0.advance());
    }

    fn checkpoint(&mut self) {
        self.frame += 1;
        self.world.insert_resource(RollbackFrameCount(self.frame));
        self.world.insert_resource(ConfirmedFrameCount(self.frame + 1 - WINDOW as i32));
        self.world.run_schedule(SaveWorld);
    }

    /// The save schedule has worked it out.
    fn checksum(&mut self) -> u64 {
        self.world.resource::<Checksum>().0 as u64
    }

    fn rewind(&mut self, frames: usize) {
        self.frame -= frames as i32;
        self.world.insert_resource(RollbackFrameCount(self.frame));
        self.world.run_schedule(LoadWorld);
    }

    fn try_move(&mut self, ids: &[Entity]) -> f32 {
        self.advance_some(ids);
        let x = self.world.get::<Actor>(ids[0]).unwrap().0.position[0];
        self.rewind(0);
        x
    }

    fn digest(&mut self) -> u64 {
        self.world.query::<&Actor>().iter(&self.world).fold(0, |sum, actor| sum ^ actor.0.digest())
    }
}
