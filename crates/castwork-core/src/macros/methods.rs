/// The methods of `Kind`, `Cast` and `View`. They are inherent, so that a game imports no trait.
#[doc(hidden)]
#[macro_export]
macro_rules! __methods {
    ($Body:ty, $Globals:ty, [$($Cell:ty)?] $($pool:ident $Kind:ident)+) => {
        impl Kind {
            /// How many kinds there are, retired ones apart.
            pub const COUNT: ::core::primitive::usize = [$(Kind::$Kind),+].len();
            /// Every kind, in order.
            pub const ALL: [Kind; Kind::COUNT] = [$(Kind::$Kind),+];

            /// The kind as plain bytes, for a field to store: its position in the cast, from 1.
            pub const fn tag(self) -> $crate::ActorTag {
                <Cast as $crate::AnyCast>::LAYOUT.tag(self as ::core::primitive::usize)
            }

            /// The kind with this tag, unless it is retired or there is none.
            pub fn from_tag(tag: $crate::ActorTag) -> ::core::option::Option<Kind> {
                <Cast as $crate::AnyCast>::LAYOUT.index_of_tag(tag).map(|index| Kind::ALL[index])
            }

            /// The name of the kind's pool.
            pub const fn store_name(self) -> $crate::StoreName {
                <Cast as $crate::AnyCast>::SCHEMA.kinds[self as ::core::primitive::usize].store_name()
            }

            /// The name of the kind's payload type.
            pub const fn name(self) -> &'static ::core::primitive::str {
                <Cast as $crate::AnyCast>::SCHEMA.kinds[self as ::core::primitive::usize].name
            }
        }

        impl Cast {
            /// The size of the state. Assert on it in a `const` for a budget that the compiler keeps.
            pub const BYTES: ::core::primitive::usize = <Cast as $crate::AnyCast>::LAYOUT.bytes();

            /// The most actors that it can hold, over all its kinds.
            pub const CAPACITY: ::core::primitive::usize = <Cast as $crate::AnyCast>::SCHEMA.capacity();

            /// A game with no actors, and globals and cells at their declared defaults.
            pub fn new() -> Self {
                #[allow(unused_mut)]
                let mut cast = Cast { arena: $crate::__private::direct::new::<Cast>() };
                $($crate::__private::direct::start_grid::<$Cell>(&mut cast.arena);)?
                cast
            }

            /// Lends every pool at once. It costs a few nanoseconds a kind, so take one for a whole
            /// tick rather than one for each actor.
            #[inline]
            pub fn view(&mut self) -> View<'_> {
                let mut splitter = $crate::__private::view::Splitter::new(self);
                View {
                    globals: splitter.globals::<Cast>(),
                    $(grid: splitter.grid::<Cast, $Cell>(),)?
                    $($pool: splitter.pool::<$Kind>(),)+
                    spare: splitter.spare(),
                }
            }

            /// One kind's pool, for reading: `cast.pool::<Bullet>().iter()`.
            #[inline(always)]
            pub fn pool<K: $crate::ActorKind<Cast = Cast>>(&self) -> $crate::PoolRef<'_, K, $Body> {
                $crate::__private::direct::pool(self)
            }

            /// One kind's pool, for writing.
            #[inline(always)]
            pub fn pool_mut<K: $crate::ActorKind<Cast = Cast>>(&mut self) -> $crate::PoolMut<'_, K, $Body> {
                $crate::__private::direct::pool_mut(self)
            }

            /// The actor's record, to change, if it is alive.
            #[inline(always)]
            pub fn get_mut<K: $crate::ActorKind<Cast = Cast>>(
                &mut self,
                handle: $crate::Handle<K>,
            ) -> ::core::option::Option<&mut K> {
                $crate::__private::direct::get_mut(self, handle)
            }

            /// Lends each actor of a kind in turn, beside a view of everything else. See
            /// `castwork::Me` for the rules of a pass.
            #[inline]
            pub fn each<K: $crate::ActorKind<Cast = Cast>>(
                &mut self,
                visit: impl ::core::ops::FnMut(&mut $crate::Me<K, $Body>, &mut View<'_>),
            ) {
                self.view().each(visit);
            }

            /// Despawns every actor of every kind. The globals, the grid and the game's own pools stay.
            pub fn clear(&mut self) {
                self.view().clear();
            }

            $crate::__methods! { shared direct of_direct $Body }

            $(
                /// The grid, for reading.
                #[inline]
                pub fn grid(&self) -> $crate::Grid<'_, $Cell> {
                    $crate::__private::direct::grid(self)
                }

                /// The grid, for writing.
                #[inline]
                pub fn grid_mut(&mut self) -> $crate::GridMut<'_, $Cell> {
                    let mut splitter = $crate::__private::view::Splitter::new(self);
                    splitter.globals::<Cast>();
                    splitter.grid::<Cast, $Cell>()
                }
            )?

            /// What there is one of.
            #[inline]
            pub fn globals(&self) -> &$Globals {
                $crate::__private::direct::globals(self)
            }

            /// What there is one of, to change.
            #[inline]
            pub fn globals_mut(&mut self) -> &mut $Globals {
                $crate::__private::direct::globals_mut(self)
            }

            /// Each kind's figures, in the order of `Kind::ALL`.
            pub fn stats(&self) -> [$crate::Stats; Kind::COUNT] {
                $crate::__private::direct::stats(&self.arena)
            }

            /// What would have to change to turn this state into `after`, field by field.
            pub fn diff(&self, after: &Cast) -> $crate::Diff {
                self.arena.diff(&after.arena)
            }

            /// Runs `change`, then discards whatever it did, even if it panics. See
            /// `castwork::AnyCast::attempt`.
            #[inline]
            pub fn attempt<R>(&mut self, change: impl ::core::ops::FnOnce(&mut Cast) -> R) -> R {
                <Cast as $crate::AnyCast>::attempt(self, change)
            }

            /// Runs `change`, and keeps what it did only if it returns `Ok`. See
            /// `castwork::AnyCast::transact`.
            #[inline]
            pub fn transact<T, E>(
                &mut self,
                change: impl ::core::ops::FnOnce(&mut Cast) -> ::core::result::Result<T, E>,
            ) -> ::core::result::Result<T, E> {
                <Cast as $crate::AnyCast>::transact(self, change)
            }

            /// The arena that holds the state, for the game's own pools and the rest of the history.
            #[inline]
            pub fn arena(&self) -> &$crate::Arena {
                &self.arena
            }

            /// The arena, to reserve and lend the game's own pools. Do not replace it.
            #[inline]
            pub fn arena_mut(&mut self) -> &mut $crate::Arena {
                &mut self.arena
            }

            $crate::__methods! { forward
                /// Where every byte goes, and how much of each pool the game has needed.
                budget[]() -> $crate::Budget;
                /// Starts the peaks again from the present populations, and the other counts from 0.
                reset_peaks[mut]() -> ();
                /// A hash of everything that the future depends on, the same on every platform.
                checksum[]() -> ::core::primitive::u64;
                /// Every stored NaN.
                nans[]() -> $crate::__private::Vec<$crate::Nan>;
                /// Starts a bounded history, and gives its first checkpoint: the state as it is now.
                keep_history[mut](history: $crate::History)
                    -> ::core::result::Result<$crate::Checkpoint, $crate::HistoryError>;
                /// Records the state, at the cost of what changed since the last checkpoint.
                checkpoint[mut]() -> ::core::result::Result<$crate::Checkpoint, $crate::HistoryError>;
                /// Takes a checkpoint in place of the last one, so that a drag undoes as one step.
                amend[mut]() -> ::core::result::Result<$crate::Checkpoint, $crate::HistoryError>;
                /// Takes a checkpoint and drops all the others: a barrier that undo cannot cross.
                forget_history[mut]() -> ::core::result::Result<$crate::Checkpoint, $crate::HistoryError>;
                /// Returns exactly to any checkpoint that is still held.
                restore[mut](checkpoint: $crate::Checkpoint) -> ::core::result::Result<(), $crate::HistoryError>;
                /// Goes back one checkpoint.
                undo[mut]() -> ::core::result::Result<(), $crate::HistoryError>;
                /// Goes forward one checkpoint.
                redo[mut]() -> ::core::result::Result<(), $crate::HistoryError>;
                /// Whether `undo` has a step to take back.
                can_undo[]() -> ::core::primitive::bool;
                /// Whether `redo` would work.
                can_redo[]() -> ::core::primitive::bool;
                /// Changes whenever handles kept outside the cast may have come to name other actors.
                rewinds[]() -> ::core::primitive::u64;
            }
        }

        impl<'a> View<'a> {
            /// One kind's pool, for reading, in code that is generic over the kind.
            #[inline(always)]
            pub fn pool<K: $crate::ActorKind<Cast = Cast>>(&self) -> $crate::PoolRef<'_, K, $Body> {
                <K as $crate::ActorKind>::pool(self).as_ref()
            }

            /// One kind's pool, for writing, in code that is generic over the kind.
            #[inline(always)]
            pub fn pool_mut<K: $crate::ActorKind<Cast = Cast>>(&mut self) -> &mut $crate::PoolMut<'a, K, $Body> {
                <K as $crate::ActorKind>::pool_mut(self)
            }

            /// The actor's record, to change, if it is alive and not lent out.
            #[inline(always)]
            pub fn get_mut<K: $crate::ActorKind<Cast = Cast>>(
                &mut self,
                handle: $crate::Handle<K>,
            ) -> ::core::option::Option<&mut K> {
                self.pool_mut().get_mut(handle)
            }

            /// Lends each actor of a kind in turn, beside this view of everything else. See
            /// `castwork::Me` for the rules of a pass.
            ///
            /// # Panics
            /// If `each` is already running over that kind.
            #[inline]
            pub fn each<K: $crate::ActorKind<Cast = Cast>>(
                &mut self,
                visit: impl ::core::ops::FnMut(&mut $crate::Me<K, $Body>, &mut View<'_>),
            ) {
                $crate::__private::each(self, |view| view.pool_mut::<K>(), visit);
            }

            /// Despawns every actor of every kind. The globals, the grid and the game's own pools stay.
            pub fn clear(&mut self) {
                $(self.$pool.clear();)+
            }

            $crate::__methods! { shared view of_view $Body }

            /// Every actor's kind, handle and body, to change, in order of kind and then of slot.
            #[inline]
            pub fn bodies_mut(&mut self) -> impl ::core::iter::Iterator<Item = (Kind, $crate::Handle<$crate::Actor>, &mut $Body)> + use<'_, 'a> {
                $crate::__private::view::bodies_mut::<Cast>(self.__pools())
            }

            /// Despawns each actor that has the part `P` and for which `keep` is false.
            #[inline]
            pub fn retain_parts<P: $crate::Plain>(
                &mut self,
                keep: impl ::core::ops::FnMut($crate::Handle<$crate::Actor>, &mut P) -> ::core::primitive::bool,
            ) {
                $crate::__private::parts::retain_parts::<Cast, P>(self.__pools(), keep);
            }

            #[inline]
            fn __pools(&mut self) -> [&mut $crate::__private::RawMut<'a>; Kind::COUNT] {
                [$($crate::__private::view::raw_mut(&mut self.$pool)),+]
            }

            /// The handle, part and body of every actor that has the part `P`, to change.
            #[inline]
            pub fn parts_mut<P: $crate::Plain>(
                &mut self,
            ) -> impl ::core::iter::Iterator<Item = ($crate::Handle<$crate::Actor>, &mut P, &mut $Body)> + use<'_, 'a, P> {
                $crate::__private::parts::parts_mut::<Cast, P>(self.__pools())
            }
        }

        impl ::core::default::Default for Cast {
            fn default() -> Self {
                Cast::new()
            }
        }

        impl ::core::clone::Clone for Cast {
            fn clone(&self) -> Self {
                Cast { arena: ::core::clone::Clone::clone(&self.arena) }
            }

            fn clone_from(&mut self, source: &Self) {
                ::core::clone::Clone::clone_from(&mut self.arena, &source.arena);
            }
        }

        impl ::core::fmt::Debug for Cast {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_tuple("Cast").field(&self.arena).finish()
            }
        }
    };

    // What `Cast` and `View` both have, over the functions of the module `$via`.
    (shared $via:ident $parts:ident $Body:ty) => {
        /// Adds an actor, with the body's declared defaults. It fails if the pool is full.
        #[inline(always)]
        pub fn spawn<K: $crate::ActorKind<Cast = Cast>>(
            &mut self,
            record: K,
        ) -> ::core::result::Result<$crate::Handle<K>, $crate::PoolFull> {
            self.pool_mut().spawn(record)
        }

        /// Adds an actor with this body. It fails if the pool is full.
        #[inline(always)]
        pub fn spawn_with<K: $crate::ActorKind<Cast = Cast>>(
            &mut self,
            record: K,
            body: $Body,
        ) -> ::core::result::Result<$crate::Handle<K>, $crate::PoolFull> {
            self.pool_mut().spawn_with(record, body)
        }

        /// Ends an actor of any kind, and says whether it was alive.
        #[inline(always)]
        pub fn despawn<K: $crate::Target<Cast>>(&mut self, handle: $crate::Handle<K>) -> ::core::primitive::bool {
            $crate::__private::$via::despawn::<Cast, K>(self, handle)
        }

        /// The actor's record, if it is alive. `downcast` a `Handle<Actor>` first.
        #[inline(always)]
        pub fn get<K: $crate::ActorKind<Cast = Cast>>(&self, handle: $crate::Handle<K>) -> ::core::option::Option<&K> {
            self.pool().get(handle)
        }

        /// The body of an actor of any kind, if it is alive.
        #[inline(always)]
        pub fn body<K: $crate::Target<Cast>>(&self, handle: $crate::Handle<K>) -> ::core::option::Option<&$Body> {
            $crate::__private::$via::body::<Cast, K>(self, handle)
        }

        /// The body of an actor of any kind, to change, if it is alive.
        #[inline(always)]
        pub fn body_mut<K: $crate::Target<Cast>>(
            &mut self,
            handle: $crate::Handle<K>,
        ) -> ::core::option::Option<&mut $Body> {
            $crate::__private::$via::body_mut::<Cast, K>(self, handle)
        }

        /// The actor's field of type `P`, if it is alive and its kind has one.
        #[inline(always)]
        pub fn part<P: $crate::Plain>(&self, handle: $crate::Handle<impl $crate::Target<Cast>>) -> ::core::option::Option<&P> {
            $crate::__private::parts::$parts::part::<Cast, P, _>(self, handle)
        }

        /// The actor's field of type `P`, to change, if it is alive and its kind has one.
        #[inline(always)]
        pub fn part_mut<P: $crate::Plain>(
            &mut self,
            handle: $crate::Handle<impl $crate::Target<Cast>>,
        ) -> ::core::option::Option<&mut P> {
            $crate::__private::parts::$parts::part_mut::<Cast, P, _>(self, handle)
        }

        /// The handle, part and body of every actor that has the part `P`, in order of kind and then of slot.
        #[inline]
        pub fn parts<P: $crate::Plain>(&self) -> impl ::core::iter::Iterator<Item = ($crate::Handle<$crate::Actor>, &P, &$Body)> {
            $crate::__private::parts::$parts::parts::<Cast, P>(self)
        }

        /// The actor's kind, if it is alive.
        #[inline(always)]
        pub fn kind_of<K: $crate::Target<Cast>>(&self, handle: $crate::Handle<K>) -> ::core::option::Option<Kind> {
            $crate::__private::$via::kind_of::<Cast, K>(self, handle)
        }

        /// Whether the actor is alive.
        #[inline(always)]
        pub fn contains<K: $crate::Target<Cast>>(&self, handle: $crate::Handle<K>) -> ::core::primitive::bool {
            self.kind_of(handle).is_some()
        }

        /// Every actor's kind, handle and body, in order of kind and then of slot.
        #[inline]
        pub fn bodies(&self) -> impl ::core::iter::Iterator<Item = (Kind, $crate::Handle<$crate::Actor>, &$Body)> {
            $crate::__private::$via::bodies::<Cast>(self)
        }
    };

    (forward $($(#[$doc:meta])* $method:ident[$($mut:tt)?]($($argument:ident: $ty:ty)?) -> $Output:ty;)*) => {$(
        $(#[$doc])*
        #[doc = ::core::concat!("See `castwork::Arena::", ::core::stringify!($method), "`.")]
        #[inline]
        pub fn $method(&$($mut)? self $(, $argument: $ty)?) -> $Output {
            self.arena.$method($($argument)?)
        }
    )*};
}
