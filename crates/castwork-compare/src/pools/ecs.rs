//! hecs and bevy_ecs: a marker component for each kind, and cached queries.

use super::tick::{self, Mind};
use super::{Body, Record, single};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;

#[derive(Component)]
struct Kind<const N: usize>;

#[derive(Component)]
struct Chases;

/// Spawns `$a` and `$b` with the markers of a kind that is known only at run time.
macro_rules! spawn_kind {
    ($kind:expr, $a:expr, $b:expr, |$bundle:ident| $spawn:expr) => {
        spawn_kind!($kind, $a, $b, |$bundle| $spawn, 0 Chases, 1 Chases, 2, 3, 4, 5, 6, 7)
    };
    ($kind:expr, $a:expr, $b:expr, |$bundle:ident| $spawn:expr, $($n:literal $($marker:ident)?),*) => {
        match $kind {
            $($n => {
                let $bundle = ($a, $b, Kind::<$n>, $($marker)?);
                $spawn
            })*
            _ => unreachable!(),
        }
    };
}

pub struct Hecs(hecs::World);

impl tick::Whole for Hecs {
    fn new(_: usize) -> Self {
        Self(hecs::World::new())
    }
}

impl tick::World for Hecs {
    type Id = hecs::Entity;

    #[inline(always)]
    fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Self::Id {
        let mind = Mind { target: hecs::Entity::DANGLING, quarry, distance: 0.0 };
        spawn_kind!(kind, body, mind, |bundle| self.0.spawn(bundle))
    }

    #[inline(always)]
    fn despawn(&mut self, id: Self::Id) {
        self.0.despawn(id).unwrap();
    }

    fn advance(&mut self) {
        self.0.query_mut::<&mut Body>().into_iter().for_each(Body::advance);
    }

    fn chase(&mut self, roster: &[Self::Id]) {
        let bodies = self.0.view::<&Body>();
        let mut chasers = self.0.query::<(&mut Mind<Self::Id>, &Body)>().with::<&Chases>();
        chasers
            .iter()
            .for_each(|(mind, body)| tick::chase(mind, body, bodies.get(mind.target), roster));
    }

    fn read(&mut self, id: Self::Id) -> (Body, f32) {
        let (body, mind) = self.0.query_one_mut::<(&Body, &Mind<Self::Id>)>(id).unwrap();
        (*body, mind.distance)
    }
}

impl single::Store for Hecs {
    type Id = hecs::Entity;

    fn new(_: usize) -> Self {
        Self(hecs::World::new())
    }

    #[inline(always)]
    fn spawn(&mut self, record: Record) -> Self::Id {
        self.0.spawn((record,))
    }

    #[inline(always)]
    fn despawn(&mut self, id: Self::Id) {
        self.0.despawn(id).unwrap();
    }

    fn read(&mut self, ids: &[Self::Id], mut visit: impl FnMut(&Record)) {
        let view = self.0.view_mut::<&Record>();
        ids.iter().for_each(|&id| visit(view.get(id).unwrap()));
    }

    fn write(&mut self, ids: &[Self::Id], mut visit: impl FnMut(&mut Record)) {
        let mut view = self.0.view_mut::<&mut Record>();
        ids.iter().for_each(|&id| visit(view.get_mut(id).unwrap()));
    }

    fn for_each(&mut self, visit: impl FnMut(&mut Record)) {
        self.0.query_mut::<&mut Record>().into_iter().for_each(visit);
    }

    fn for_loop(&mut self, mut visit: impl FnMut(&mut Record)) {
        for record in self.0.query_mut::<&mut Record>() {
            visit(record);
        }
    }
}

/// Makes a component of a type that every contender shares.
#[derive(Component)]
struct Part<T: Send + Sync + 'static>(T);

type Of<T> = &'static Part<T>;
type MutOf<T> = &'static mut Part<T>;
type Chasers = Query<'static, 'static, (MutOf<Mind<Entity>>, Of<Body>), With<Chases>>;

pub struct Bevy {
    world: World,
    bodies: QueryState<MutOf<Body>>,
    records: QueryState<MutOf<Record>>,
    chase: SystemState<(Chasers, Query<'static, 'static, Of<Body>>)>,
}

impl tick::Whole for Bevy {
    fn new(_: usize) -> Self {
        let mut world = World::new();
        Self {
            bodies: world.query(),
            records: world.query(),
            chase: SystemState::new(&mut world),
            world,
        }
    }
}

impl tick::World for Bevy {
    type Id = Entity;

    #[inline(always)]
    fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Entity {
        let mind = Mind { target: Entity::PLACEHOLDER, quarry, distance: 0.0 };
        spawn_kind!(kind, Part(body), Part(mind), |bundle| self.world.spawn(bundle).id())
    }

    #[inline(always)]
    fn despawn(&mut self, id: Entity) {
        self.world.despawn(id);
    }

    fn advance(&mut self) {
        self.bodies.iter_mut(&mut self.world).for_each(|mut body| body.0.advance());
    }

    fn chase(&mut self, roster: &[Entity]) {
        let (mut chasers, bodies) = self.chase.get_mut(&mut self.world).unwrap();
        chasers.iter_mut().for_each(|(mut mind, body)| {
            let target = bodies.get(mind.0.target).ok().map(|target| &target.0);
            tick::chase(&mut mind.0, &body.0, target, roster);
        });
    }

    fn read(&mut self, id: Entity) -> (Body, f32) {
        let (body, mind) =
            (self.world.get::<Part<Body>>(id), self.world.get::<Part<Mind<Entity>>>(id));
        (body.unwrap().0, mind.unwrap().0.distance)
    }
}

impl single::Store for Bevy {
    type Id = Entity;

    fn new(capacity: usize) -> Self {
        tick::Whole::new(capacity)
    }

    #[inline(always)]
    fn spawn(&mut self, record: Record) -> Entity {
        self.world.spawn(Part(record)).id()
    }

    #[inline(always)]
    fn despawn(&mut self, id: Entity) {
        self.world.despawn(id);
    }

    fn read(&mut self, ids: &[Entity], mut visit: impl FnMut(&Record)) {
        let records = self.records.query(&self.world);
        ids.iter().for_each(|&id| visit(&records.get(id).unwrap().0));
    }

    fn write(&mut self, ids: &[Entity], mut visit: impl FnMut(&mut Record)) {
        let mut records = self.records.query_mut(&mut self.world);
        ids.iter().for_each(|&id| visit(&mut records.get_mut(id).unwrap().0));
    }

    fn for_each(&mut self, mut visit: impl FnMut(&mut Record)) {
        self.records.iter_mut(&mut self.world).for_each(|mut record| visit(&mut record.0));
    }

    fn for_loop(&mut self, mut visit: impl FnMut(&mut Record)) {
        for mut record in self.records.iter_mut(&mut self.world) {
            visit(&mut record.0);
        }
    }
}
