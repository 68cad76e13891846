//! slotmap and thunderdome: one map for each kind.

use super::tick::{self, CHASING_KINDS, KINDS, Mind};
use super::{Body, Record, single};

/// A family of generational maps.
pub trait Maps: 'static {
    type Key: Copy + 'static;
    type Map<T: 'static>: 'static;

    fn dangling() -> Self::Key;
    fn new<T: 'static>(capacity: usize) -> Self::Map<T>;
    fn insert<T: 'static>(map: &mut Self::Map<T>, value: T) -> Self::Key;
    fn remove<T: 'static>(map: &mut Self::Map<T>, key: Self::Key);
    fn get<T: 'static>(map: &Self::Map<T>, key: Self::Key) -> Option<&T>;
    fn get_mut<T: 'static>(map: &mut Self::Map<T>, key: Self::Key) -> Option<&mut T>;
    fn values_mut<T: 'static>(map: &mut Self::Map<T>) -> impl Iterator<Item = &mut T>;
}

macro_rules! maps {
    ($Family:ident, $($Map:ident)::+$(<$Params:ty>)?, $Key:ty, $dangling:expr, |$map:ident| $values:expr) => {
        pub struct $Family;

        impl Maps for $Family {
            type Key = $Key;
            type Map<T: 'static> = $($Map)::+<$($Params,)? T>;

            fn dangling() -> $Key {
                $dangling
            }
            fn new<T: 'static>(capacity: usize) -> Self::Map<T> {
                $($Map)::+::with_capacity(capacity)
            }
            #[inline(always)]
            fn insert<T: 'static>(map: &mut Self::Map<T>, value: T) -> $Key {
                map.insert(value)
            }
            #[inline(always)]
            fn remove<T: 'static>(map: &mut Self::Map<T>, key: $Key) {
                map.remove(key);
            }
            #[inline(always)]
            fn get<T: 'static>(map: &Self::Map<T>, key: $Key) -> Option<&T> {
                map.get(key)
            }
            #[inline(always)]
            fn get_mut<T: 'static>(map: &mut Self::Map<T>, key: $Key) -> Option<&mut T> {
                map.get_mut(key)
            }
            #[inline(always)]
            fn values_mut<T: 'static>($map: &mut Self::Map<T>) -> impl Iterator<Item = &mut T> {
                $values
            }
        }
    };
}

use slotmap::DefaultKey;
use thunderdome::Index;

maps!(Slots, slotmap::SlotMap<DefaultKey>, DefaultKey, DefaultKey::default(), |map| map
    .values_mut());
maps!(Dense, slotmap::DenseSlotMap<DefaultKey>, DefaultKey, DefaultKey::default(), |map| {
    map.values_as_mut_slice().iter_mut()
});
maps!(Thunder, thunderdome::Arena, Index, Index::DANGLING, |map| {
    map.iter_mut().map(|(_, value)| value)
});

type Id<M> = (u32, <M as Maps>::Key);
type Actor<M> = (Body, Mind<Id<M>>);

pub struct Many<M: Maps>([M::Map<Actor<M>>; KINDS]);

impl<M: Maps> tick::Whole for Many<M> {
    fn new(capacity: usize) -> Self {
        Self(std::array::from_fn(|_| M::new(capacity)))
    }
}

impl<M: Maps> tick::World for Many<M> {
    type Id = Id<M>;

    #[inline(always)]
    fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Self::Id {
        let mind = Mind { target: (CHASING_KINDS as u32, M::dangling()), quarry, distance: 0.0 };
        (kind as u32, M::insert(&mut self.0[kind], (body, mind)))
    }

    #[inline(always)]
    fn despawn(&mut self, (kind, key): Self::Id) {
        M::remove(&mut self.0[kind as usize], key);
    }

    fn advance(&mut self) {
        self.0.iter_mut().for_each(|map| M::values_mut(map).for_each(|(body, _)| body.advance()));
    }

    fn chase(&mut self, roster: &[Self::Id]) {
        let (chasers, others) = self.0.split_at_mut(CHASING_KINDS);
        for map in chasers {
            M::values_mut(map).for_each(|(body, mind)| {
                let target = M::get(&others[mind.target.0 as usize - CHASING_KINDS], mind.target.1);
                tick::chase(mind, body, target.map(|(body, _)| body), roster);
            });
        }
    }

    fn read(&mut self, (kind, key): Self::Id) -> (Body, f32) {
        M::get(&self.0[kind as usize], key).map(|(body, mind)| (*body, mind.distance)).unwrap()
    }
}

pub struct One<M: Maps>(M::Map<Record>);

impl<M: Maps> single::Store for One<M> {
    type Id = M::Key;

    fn new(capacity: usize) -> Self {
        Self(M::new(capacity))
    }

    #[inline(always)]
    fn spawn(&mut self, record: Record) -> M::Key {
        M::insert(&mut self.0, record)
    }

    #[inline(always)]
    fn despawn(&mut self, id: M::Key) {
        M::remove(&mut self.0, id);
    }

    fn read(&mut self, ids: &[M::Key], mut visit: impl FnMut(&Record)) {
        ids.iter().for_each(|&id| visit(M::get(&self.0, id).unwrap()));
    }

    fn write(&mut self, ids: &[M::Key], mut visit: impl FnMut(&mut Record)) {
        ids.iter().for_each(|&id| visit(M::get_mut(&mut self.0, id).unwrap()));
    }

    fn for_each(&mut self, visit: impl FnMut(&mut Record)) {
        M::values_mut(&mut self.0).for_each(visit);
    }

    fn for_loop(&mut self, mut visit: impl FnMut(&mut Record)) {
        for record in M::values_mut(&mut self.0) {
            visit(record);
        }
    }
}
