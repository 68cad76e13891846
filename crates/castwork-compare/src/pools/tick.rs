//! A whole tick: all move, a quarter read another actor, and 2% die and respawn.

use super::{Body, ecs, gecs_world, maps};
use crate::harness::{Bench, Contender};

pub const KINDS: usize = 8;
/// The first kinds chase an actor of any of the others.
pub const CHASING_KINDS: usize = 2;

/// Slots for each kind, so that `size` actors fill 70% of them.
pub const fn capacity(size: usize) -> usize {
    size / KINDS * 10 / 7
}

/// What a peer's actor holds beside its body.
#[derive(Clone, Copy)]
pub struct Mind<Id> {
    pub target: Id,
    /// Where in the roster to find a new target when this one dies.
    pub quarry: u32,
    pub distance: f32,
}

/// What a chaser does, given its target's body if that is alive.
#[inline(always)]
pub fn chase<Id: Copy>(mind: &mut Mind<Id>, own: &Body, target: Option<&Body>, roster: &[Id]) {
    match target {
        Some(target) => mind.distance = target.x - own.x,
        None => mind.target = roster[mind.quarry as usize],
    }
}

pub trait World: 'static {
    type Id: Copy + 'static;

    fn new(capacity: usize) -> Self;
    /// Adds an actor with no target yet.
    fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Self::Id;
    fn despawn(&mut self, id: Self::Id);
    fn advance(&mut self);
    fn chase(&mut self, roster: &[Self::Id]);
    /// An actor's body, and the distance in its mind.
    fn read(&mut self, id: Self::Id) -> (Body, f32);
}

fn contender<W: World>(name: &'static str, size: usize) -> Contender<'static> {
    let mut rng = fastrand::Rng::with_seed(1);
    let per_kind = size / KINDS;
    let quarries: Vec<_> =
        (0..size).map(|_| rng.usize(CHASING_KINDS * per_kind..size) as u32).collect();

    // Fill every pool, then kill a random 30%. The survivors make the roster, kind by kind.
    let mut world = W::new(capacity(size));
    let (mut roster, mut doomed) = (Vec::new(), Vec::new());
    for kind in 0..KINDS {
        let mut survives: Vec<_> = (0..capacity(size)).map(|slot| slot < per_kind).collect();
        rng.shuffle(&mut survives);
        for survives in survives {
            let index = roster.len().min(size - 1);
            let id = world.spawn(kind, Body::new(index), quarries[index]);
            if survives { roster.push(id) } else { doomed.push(id) }
        }
    }
    rng.shuffle(&mut doomed);
    doomed.into_iter().for_each(|id| world.despawn(id));

    let victims: Vec<Vec<_>> = (0..200)
        .map(|_| {
            let mut victims = rng.choose_multiple(0..size, size / 50);
            rng.shuffle(&mut victims);
            victims.sort_by_key(|index| index / per_kind);
            victims
                .into_iter()
                .map(|index| (index as u32, (index / per_kind) as u32, quarries[index]))
                .collect()
        })
        .collect();

    let tick = move |(world, roster, tick): &mut (W, Vec<W::Id>, usize)| {
        world.advance();
        world.chase(roster);
        *tick += 1;
        let victims = &victims[*tick % victims.len()];
        victims.iter().for_each(|&(index, ..)| world.despawn(roster[index as usize]));
        for &(index, kind, quarry) in victims {
            roster[index as usize] = world.spawn(kind as usize, Body::new(index as usize), quarry);
        }
    };
    Contender::new(name, (world, roster, 0), tick, |(world, roster, _)| {
        let actors = roster.iter().map(|&id| world.read(id));
        actors.fold(0u64, |sum, (body, distance)| {
            sum.rotate_left(1) ^ body.digest() ^ u64::from(distance.to_bits())
        })
    })
}

pub fn run<Ours: World>(bench: &Bench, size: usize) {
    bench.compare("tick", size, || {
        vec![
            contender::<Ours>("castwork", size),
            contender::<maps::Many<maps::Slots>>("SlotMap", size),
            contender::<maps::Many<maps::Dense>>("DenseSlotMap", size),
            contender::<maps::Many<maps::Thunder>>("thunderdome", size),
            contender::<gecs_world::Many>("gecs", size),
            contender::<ecs::Hecs>("hecs", size),
            contender::<ecs::Bevy>("bevy_ecs", size),
        ]
    });
}
