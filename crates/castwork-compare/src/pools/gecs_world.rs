//! gecs: one archetype for each kind.

pub use {many::EcsWorld as Many, one::EcsWorld as One};

#[allow(clippy::too_many_arguments, reason = "gecs takes a capacity for each archetype")]
mod many {
    use crate::pools::{Body, tick};
    use gecs::prelude::*;

    pub type Mind = tick::Mind<Id>;

    ecs_world! {
        ecs_archetype!(A, dyn, Body, Mind);
        ecs_archetype!(B, dyn, Body, Mind);
        ecs_archetype!(C, dyn, Body, Mind);
        ecs_archetype!(D, dyn, Body, Mind);
        ecs_archetype!(E, dyn, Body, Mind);
        ecs_archetype!(F, dyn, Body, Mind);
        ecs_archetype!(G, dyn, Body, Mind);
        ecs_archetype!(H, dyn, Body, Mind);
    }

    type Id = Option<EntityAny>;

    /// The body of an entity of one of these archetypes, borrowed apart from the rest of the world.
    macro_rules! body_among {
        ($world:ident, $entity:expr, $($field:ident $Kind:ident),*) => {
            $entity.and_then(|entity| match entity.archetype_id() {
                $($Kind::ARCHETYPE_ID => {
                    let index = $world.$field.resolve(Entity::<$Kind>::from_any(entity))?;
                    Some(&$world.$field.get_slice::<Body>()[index])
                })*
                _ => None,
            })
        };
    }

    macro_rules! chase {
        ($world:ident.$chasers:ident, $roster:ident) => {
            let chasers = $world.$chasers.get_all_slices_mut();
            for (body, mind) in chasers.body.iter().zip(chasers.mind) {
                let target = body_among!($world, mind.target, c C, d D, e E, f F, g G, h H);
                tick::chase(mind, body, target, $roster);
            }
        };
    }

    impl tick::Whole for EcsWorld {
        fn new(n: usize) -> Self {
            Self::with_capacity(n, n, n, n, n, n, n, n)
        }
    }

    impl tick::World for EcsWorld {
        type Id = Id;

        #[inline(always)]
        fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Id {
            let parts = (body, Mind { target: None, quarry, distance: 0.0 });
            Some(match kind {
                0 => self.create::<A>(parts).into(),
                1 => self.create::<B>(parts).into(),
                2 => self.create::<C>(parts).into(),
                3 => self.create::<D>(parts).into(),
                4 => self.create::<E>(parts).into(),
                5 => self.create::<F>(parts).into(),
                6 => self.create::<G>(parts).into(),
                _ => self.create::<H>(parts).into(),
            })
        }

        #[inline(always)]
        fn despawn(&mut self, id: Id) {
            self.destroy(id.unwrap());
        }

        fn advance(&mut self) {
            ecs_iter!(self, |body: &mut Body| body.advance());
        }

        fn chase(&mut self, roster: &[Id]) {
            let world = self;
            chase!(world.a, roster);
            chase!(world.b, roster);
        }

        fn read(&mut self, id: Id) -> (Body, f32) {
            ecs_find!(self, id.unwrap(), |body: &Body, mind: &Mind| -> (Body, f32) {
                (*body, mind.distance)
            })
            .unwrap()
        }
    }
}

mod one {
    use crate::pools::{Record, single};
    use gecs::prelude::*;

    ecs_world! {
        ecs_archetype!(Thing, dyn, Record);
    }

    impl single::Store for EcsWorld {
        type Id = Entity<Thing>;

        fn new(capacity: usize) -> Self {
            Self::with_capacity(capacity)
        }

        #[inline(always)]
        fn spawn(&mut self, record: Record) -> Self::Id {
            self.create::<Thing>((record,))
        }

        #[inline(always)]
        fn despawn(&mut self, id: Self::Id) {
            self.destroy(id);
        }

        fn read(&mut self, ids: &[Self::Id], mut visit: impl FnMut(&Record)) {
            self.write(ids, |record| visit(record));
        }

        fn write(&mut self, ids: &[Self::Id], mut visit: impl FnMut(&mut Record)) {
            ids.iter().for_each(|&id| visit(self.thing.view(id).unwrap().record));
        }

        fn for_each(&mut self, visit: impl FnMut(&mut Record)) {
            self.thing.get_slice_mut::<Record>().iter_mut().for_each(visit);
        }

        fn for_loop(&mut self, mut visit: impl FnMut(&mut Record)) {
            for record in self.thing.get_slice_mut::<Record>() {
                visit(record);
            }
        }
    }
}
