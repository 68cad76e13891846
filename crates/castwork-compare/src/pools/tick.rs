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

/// A game's actors, as its rules see them.
pub trait World {
    type Id: Copy + 'static;

    /// Adds an actor with no target yet.
    fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Self::Id;
    fn despawn(&mut self, id: Self::Id);
    fn advance(&mut self);
    fn chase(&mut self, roster: &[Self::Id]);
    /// An actor's body, and the distance in its mind.
    fn read(&mut self, id: Self::Id) -> (Body, f32);
}

/// An actor to replace: its place in the roster, its kind and its quarry.
type Victim = (u32, u32, u32);

fn tick<W: World>(world: &mut W, roster: &mut [W::Id], victims: &[Victim]) {
    world.advance();
    world.chase(roster);
    victims.iter().for_each(|&(index, ..)| world.despawn(roster[index as usize]));
    for &(index, kind, quarry) in victims {
        roster[index as usize] = world.spawn(kind as usize, Body::new(index as usize), quarry);
    }
}

/// Fills every pool, then kills a random 30%. The survivors make the roster, kind by kind.
fn populate<W: World>(world: &mut W, quarries: &[u32]) -> Vec<W::Id> {
    let (mut rng, size) = (fastrand::Rng::with_seed(4), quarries.len());
    let (mut roster, mut doomed) = (Vec::new(), Vec::new());
    for kind in 0..KINDS {
        let mut survives: Vec<_> = (0..capacity(size)).map(|slot| slot < size / KINDS).collect();
        rng.shuffle(&mut survives);
        for survives in survives {
            let index = roster.len().min(size - 1);
            let id = world.spawn(kind, Body::new(index), quarries[index]);
            if survives { roster.push(id) } else { doomed.push(id) }
        }
    }
    rng.shuffle(&mut doomed);
    doomed.into_iter().for_each(|id| world.despawn(id));
    roster
}

/// What owns a `World`: the world itself for a peer, and for castwork the cast behind the view.
pub trait Owner: 'static {
    type Id: Copy + 'static;
    type World<'a>: World<Id = Self::Id>;

    fn new(capacity: usize) -> Self;
    fn with<R>(&mut self, work: impl FnOnce(&mut Self::World<'_>) -> R) -> R;
}

/// A world that needs no view.
pub trait Whole: World + 'static {
    fn new(capacity: usize) -> Self;
}

impl<W: Whole> Owner for W {
    type Id = W::Id;
    type World<'a> = W;

    fn new(capacity: usize) -> Self {
        W::new(capacity)
    }

    fn with<R>(&mut self, work: impl FnOnce(&mut W) -> R) -> R {
        work(self)
    }
}

fn contender<O: Owner>(name: &'static str, size: usize) -> Contender<'static> {
    let mut rng = fastrand::Rng::with_seed(1);
    let per_kind = size / KINDS;
    let quarries: Vec<_> =
        (0..size).map(|_| rng.usize(CHASING_KINDS * per_kind..size) as u32).collect();

    let mut owner = O::new(capacity(size));
    let roster = owner.with(|world| populate(world, &quarries));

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

    let run = move |(owner, roster, ticks): &mut (O, Vec<O::Id>, usize)| {
        *ticks += 1;
        owner.with(|world| tick(world, roster, &victims[*ticks % victims.len()]));
    };
    Contender::new(name, (owner, roster, 0), run, |(owner, roster, _)| {
        let actors = roster.iter().map(|&id| owner.with(|world| world.read(id)));
        actors.fold(0u64, |sum, (body, distance)| {
            sum.rotate_left(1) ^ body.digest() ^ u64::from(distance.to_bits())
        })
    })
}

pub fn run<Ours: Owner>(bench: &Bench, size: usize) {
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
