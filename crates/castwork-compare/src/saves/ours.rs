//! castwork's side, in two versions of one game. Capacities are constants, so each size is a cast of
//! its own.

use super::Unit;
use castwork::{Actor, Bool, Handle, Plain, Stored, pod};

pod! {
    pub enum OldMood { Calm, Angry }
    pub struct OldMover { position: [f32; 3], velocity: [f32; 3], id: u32, hp: u16, team: u16 }
    pub struct OldChaser {
        target: Handle<Actor>,
        position: [f32; 3],
        speed: f32,
        id: u32,
        hp: u16,
        mood: Stored<OldMood>,
        awake: Bool,
    }

    /// A variant is added. In each struct, `id` moves, `hp` widens and `armour` is added.
    pub enum NewMood { Asleep, Calm, Angry }
    pub struct NewMover {
        id: u32,
        position: [f32; 3],
        velocity: [f32; 3],
        hp: u32,
        team: u16,
        armour: u16 = 5,
    }
    pub struct NewChaser {
        id: u32,
        target: Handle<Actor>,
        position: [f32; 3],
        speed: f32,
        hp: u32,
        mood: Stored<NewMood>,
        awake: Bool,
        armour: u16 = 5,
    }
}

/// What a version's records have in common.
trait Record: Plain {
    fn of(unit: Unit, target: Handle<Actor>) -> Self;
    fn digest(&self) -> u64;
}

macro_rules! records {
    ($Mood:ident $Mover:ident $Chaser:ident) => {
        #[allow(clippy::needless_update, reason = "the new version has more fields")]
        impl Record for $Mover {
            fn of(Unit { id, position, velocity, hp, angry }: Unit, _: Handle<Actor>) -> Self {
                Self {
                    id,
                    position,
                    velocity,
                    hp: hp.into(),
                    team: angry.into(),
                    ..Self::initial()
                }
            }

            fn digest(&self) -> u64 {
                super::digest(self.id, self.position, self.hp.into(), self.team == 1)
            }
        }

        #[allow(clippy::needless_update, reason = "the new version has more fields")]
        impl Record for $Chaser {
            fn of(Unit { id, position, velocity, hp, angry }: Unit, target: Handle<Actor>) -> Self {
                let (speed, hp, awake) = (velocity[0], hp.into(), Bool::from(hp > 100));
                let mood = if angry { $Mood::Angry } else { $Mood::Calm }.into();
                Self { id, target, position, speed, hp, mood, awake, ..Self::initial() }
            }

            fn digest(&self) -> u64 {
                super::digest(self.id, self.position, self.hp.into(), self.mood == $Mood::Angry)
            }
        }
    };
}

records!(OldMood OldMover OldChaser);
records!(NewMood NewMover NewChaser);

macro_rules! game {
    ($module:ident, $size:literal) => {
        pub mod $module {
            game! { old, $size, a A 0 OldMover, b B 1 OldChaser, c C 2 OldMover, d D 3 OldChaser }
            game! { new, $size, a A 0 NewMover, b B 1 NewChaser, c C 2 NewMover, d D 3 NewChaser }
        }
    };
    ($module:ident, $size:literal, $($pool:ident $Kind:ident $index:literal $Record:ident),*) => {
        pub mod $module {
            use crate::saves::{KINDS, World, ours::*};

            castwork::cast! { $($pool: $Kind [$size / KINDS] { record: $Record })* }
            castwork::pin_stores! { $($Kind = $index),* }

            impl World for Cast {
                type Id = Handle<Actor>;

                fn spawn(&mut self, kind: usize, unit: Unit, target: Self::Id) -> Self::Id {
                    match Kind::ALL[kind] {$(
                        Kind::$Kind => {
                            self.spawn($Kind { record: Record::of(unit, target) }).unwrap().into()
                        }
                    )*}
                }

                fn despawn(&mut self, _: usize, id: Self::Id) {
                    self.despawn(id);
                }

                fn digest(&self) -> u64 {
                    let digests = std::iter::empty()
                        $(.chain(self.pool::<$Kind>().iter().map(|actor| actor.record.digest())))*;
                    digests.fold(0, u64::wrapping_add)
                }
            }
        }
    };
}

game!(small, 1_000);
game!(medium, 100_000);
game!(large, 1_000_000);
