//! castwork's side. Capacities are constants, so each size has casts of its own.

macro_rules! casts {
    ($module:ident, $size:literal) => {
        pub mod $module {
            pub use {many::Cast as Many, one::Cast as One};

            mod many {
                many! { $size, chasing [A B], a A, b B, c C, d D, e E, f F, g G, h H }
            }
            mod one {
                one! { $size }
            }
        }
    };
}

macro_rules! many {
    ($size:literal, chasing [$($Chaser:ident)*], $($pool:ident $Kind:ident),*) => {
        use crate::pools::{Body, tick};
        use castwork::{Actor, Handle};

        castwork::cast! {
            body: Body;
            $($pool: $Kind [tick::capacity($size)] { target: Handle<Actor>, quarry: u32, distance: f32 })*
        }

        impl tick::Owner for Cast {
            type Id = Handle<Actor>;
            type World<'a> = View<'a>;

            fn new(_: usize) -> Self {
                Cast::new()
            }

            fn with<R>(&mut self, work: impl FnOnce(&mut View<'_>) -> R) -> R {
                work(&mut self.view())
            }
        }

        impl tick::World for View<'_> {
            type Id = Handle<Actor>;

            #[inline(always)]
            fn spawn(&mut self, kind: usize, body: Body, quarry: u32) -> Self::Id {
                match Kind::ALL[kind] {$(
                    Kind::$Kind => {
                        let record = $Kind { target: Handle::NONE, quarry, distance: 0.0 };
                        self.spawn_with(record, body).unwrap().into()
                    }
                )*}
            }

            #[inline(always)]
            fn despawn(&mut self, id: Self::Id) {
                self.despawn(id);
            }

            fn advance(&mut self) {
                $(self.$pool.bodies_mut().for_each(|(_, body)| body.advance());)*
            }

            fn chase(&mut self, roster: &[Self::Id]) {
                $(self.each::<$Chaser>(|me, rest| match rest.body(me.target) {
                    Some(target) => me.distance = target.x - me.body.x,
                    None => me.target = roster[me.quarry as usize],
                });)*
            }

            fn read(&mut self, id: Self::Id) -> (Body, f32) {
                let distance = match self.kind_of(id).unwrap() {
                    $(Kind::$Kind => self.get::<$Kind>(id.downcast().unwrap()).unwrap().distance,)*
                };
                (*self.body(id).unwrap(), distance)
            }
        }
    };
}

macro_rules! one {
    ($size:literal) => {
        use crate::pools::{Record, single};
        use castwork::Handle;

        castwork::cast! { things: Thing [$size] { record: Record } }

        impl single::Store for Cast {
            type Id = Handle<Thing>;

            fn new(_: usize) -> Self {
                Cast::new()
            }

            #[inline(always)]
            fn spawn(&mut self, record: Record) -> Self::Id {
                self.spawn(Thing { record }).unwrap()
            }

            #[inline(always)]
            fn despawn(&mut self, id: Self::Id) {
                self.despawn(id);
            }

            fn read(&mut self, ids: &[Self::Id], mut visit: impl FnMut(&Record)) {
                ids.iter().for_each(|&id| visit(&self.get(id).unwrap().record));
            }

            fn write(&mut self, ids: &[Self::Id], mut visit: impl FnMut(&mut Record)) {
                let mut view = self.view();
                ids.iter().for_each(|&id| visit(&mut view.get_mut(id).unwrap().record));
            }

            fn for_each(&mut self, mut visit: impl FnMut(&mut Record)) {
                self.view().things.iter_mut().for_each(|thing| visit(&mut thing.record));
            }

            fn for_loop(&mut self, mut visit: impl FnMut(&mut Record)) {
                for thing in self.view().things.iter_mut() {
                    visit(&mut thing.record);
                }
            }
        }
    };
}

casts!(small, 1_000);
casts!(medium, 100_000);
casts!(large, 1_000_000);
