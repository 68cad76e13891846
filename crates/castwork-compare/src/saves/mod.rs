//! Saving to memory and loading from it, over four kinds of 32-byte actors.

mod ours;
mod slotmaps;

use crate::harness::{Bench, Contender};
use std::hint::black_box;

const KINDS: usize = 4;

/// What every library stores for an actor. Two of the kinds have the velocity and the team, and the
/// other two have a handle, the speed, the mood and whether they are awake.
#[derive(Clone, Copy)]
struct Unit {
    id: u32,
    position: [f32; 3],
    velocity: [f32; 3],
    hp: u16,
    angry: bool,
}

impl Unit {
    fn new(id: usize, rng: &mut fastrand::Rng) -> Self {
        let [position, velocity] = [1000.0, 2.0].map(|scale| [(); 3].map(|()| rng.f32() * scale));
        Self { id: id as u32, position, velocity, hp: rng.u16(..1000), angry: rng.bool() }
    }
}

/// One actor's part of a world's digest, which is their sum.
fn digest(id: u32, position: [f32; 3], hp: u32, angry: bool) -> u64 {
    let [x, y, z] = position.map(f32::to_bits);
    twox_hash::XxHash3_64::oneshot(bytemuck::bytes_of(&[id, x, y, z, hp, angry.into()]))
}

trait World: Default + 'static {
    type Id: Copy + Default;

    fn spawn(&mut self, kind: usize, unit: Unit, target: Self::Id) -> Self::Id;
    fn despawn(&mut self, kind: usize, id: Self::Id);
    fn digest(&self) -> u64;
}

#[derive(Clone, Copy)]
struct Case {
    saves: bool,
    /// Whether one actor in ten has been despawned, at random.
    has_gaps: bool,
    size: usize,
}

impl Case {
    fn world<W: World>(self) -> W {
        let (mut world, mut rng) = (W::default(), fastrand::Rng::with_seed(4));
        let mut ids = Vec::new();
        for id in 0..self.size {
            let target = ids.last().copied().unwrap_or_default();
            ids.push(world.spawn(id % KINDS, Unit::new(id, &mut rng), target));
        }
        let gaps = ids.into_iter().enumerate().filter(|_| self.has_gaps && rng.u8(..10) == 0);
        gaps.for_each(|(index, id)| world.despawn(index % KINDS, id));
        world
    }

    /// `save` is also told how long a save is, so that a peer allocates once.
    fn contender<Saved: World, Loaded: World>(
        self,
        name: &'static str,
        save: impl Fn(&Saved, usize) -> Vec<u8> + Copy + 'static,
        load: impl Fn(&[u8]) -> Loaded + Copy + 'static,
    ) -> Contender<'static> {
        let world = self.world();
        let bytes = save(&world, 64 * self.size);
        let len = bytes.len();
        if self.saves {
            let run = move |world: &mut Saved| drop(black_box(save(world, len)));
            Contender::new(name, world, run, move |world| load(&save(world, len)).digest())
        } else {
            let run = move |bytes: &mut Vec<u8>| drop(black_box(load(bytes)));
            Contender::new(name, bytes, run, move |bytes| load(bytes).digest())
        }
    }

    fn contenders<Saved, Loaded>(self) -> Vec<Contender<'static>>
    where
        Saved: World + castwork::Pinned,
        Loaded: World + castwork::Pinned,
    {
        let save = |cast: &Saved, _| castwork::save::to_bytes(cast);
        let load = |bytes: &[u8]| castwork::save::from_bytes::<Loaded>(bytes).unwrap();
        [self.contender("castwork", save, load)].into_iter().chain(slotmaps::peers(self)).collect()
    }
}

pub fn run(bench: &Bench) {
    macro_rules! cases {
        ($($size:literal $game:ident)*) => {$(
            use ours::$game;
            let case = |saves, has_gaps| Case { saves, has_gaps, size: $size };
            for (name, case) in [
                ("save", case(true, false)),
                ("save/gaps", case(true, true)),
                ("load", case(false, false)),
                ("load/gaps", case(false, true)),
            ] {
                bench.compare(name, $size, || case.contenders::<$game::old::Cast, $game::old::Cast>());
            }
            // The peers cannot migrate, so theirs is the plain load.
            bench.compare("load/migrating", $size, || {
                case(false, false).contenders::<$game::old::Cast, $game::new::Cast>()
            });
        )*};
    }
    cases!(1_000 small 100_000 medium 1_000_000 large);
}
