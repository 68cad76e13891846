/// Declares a game's actor kinds, and with them its whole state.
///
/// ```
/// use castwork::{Actor, Handle, cast, pod};
///
/// pod! {
///     pub struct Body { pub x: f32, pub y: f32 }
///     pub struct Score { pub points: u32, pub lives: u32 = 3 }
/// }
///
/// cast! {
///     body: Body;
///     globals: Score;
///     /// Doc comments and derives pass through to the payload type.
///     chasers: Chaser [64] { target: Handle<Actor>, speed: f32 = 0.5 }
///     sparks: Spark [4 * 256, EvictOldest] { ticks_left: u8 }
/// }
///
/// let mut cast = Cast::new();
/// let spark = cast.spawn_with(Spark { ticks_left: 9 }, Body { x: 8.0, y: 0.0 })?;
/// let chaser = cast.spawn(Chaser { target: spark.into(), ..Chaser::default() })?;
///
/// cast.each::<Chaser>(|me, rest| {
///     if let Some(target) = rest.body(me.target) {
///         me.body.x += (target.x - me.body.x) * me.speed;
///     }
/// });
/// assert_eq!(cast.body(chaser).unwrap().x, 4.0);
/// assert_eq!(cast.globals().lives, 3);
/// # Ok::<(), castwork::PoolFull>(())
/// ```
///
/// Optional lines come first, in any order:
///
/// | Line | Meaning |
/// |---|---|
/// | `base: 2;` | The first kind's [`StoreName::game`](crate::StoreName::game) number; 0 if absent. |
/// | `body: Body;` | A `pub` [`pod!`](crate::pod) type that every actor has beside its record. |
/// | `globals: Score;` | A `pub` `pod!` type that there is one of. |
/// | `grid: Tile [64, 48];` | A [`Grid`](crate::Grid) of a plain type, this wide and this high. |
/// | `spare: 4096;` | Bytes for the game's own [`Pool`](crate::Pool)s and carves. |
/// | `migration: edits;` | A function that gives the `castwork::save::Migration` for its saves. |
///
/// Then each kind reads `pool: Kind [capacity] { fields }`, with an optional
/// [`Policy`](crate::Policy) after the capacity and fields as in `pod!`. Its position is its number,
/// and `retired: Kind;` keeps the number of a kind that is gone.
///
/// It declares a public struct for each kind, the enum `Kind`, the state `Cast` and its `View`.
/// `castwork::example` shows them all.
#[macro_export]
macro_rules! cast {
    ($($declaration:tt)*) => {
        $crate::__cast! { header [0] [()] [()] [0] [] [] $($declaration)* }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __cast {
    // Each optional line replaces its default. A kind may be called `body` too, so these arms look
    // for the `;`.
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt
        $pool:ident: $Kind:ident [$($capacity:tt)*] { $($fields:tt)* } $($rest:tt)*
    ) => {
        $crate::__cast! { kinds [$base $body $globals $spare $past $grid] $pool: $Kind [$($capacity)*] { $($fields)* } $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt base: $value:expr; $($rest:tt)*) => {
        $crate::__cast! { header [$value] $body $globals $spare $past $grid $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt body: $value:ty; $($rest:tt)*) => {
        $crate::__cast! { header $base [$value] $globals $spare $past $grid $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt globals: $value:ty; $($rest:tt)*) => {
        $crate::__cast! { header $base $body [$value] $spare $past $grid $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt spare: $value:expr; $($rest:tt)*) => {
        $crate::__cast! { header $base $body $globals [$value] $past $grid $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt migration: $value:expr; $($rest:tt)*) => {
        $crate::__cast! { header $base $body $globals $spare [$value] $grid $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt [] grid: $Cell:ty [$width:expr, $height:expr]; $($rest:tt)*) => {
        $crate::__cast! { header $base $body $globals $spare $past [$Cell, $width, $height] $($rest)* }
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt grid: $Cell:ty [$($size:tt)*]; $($rest:tt)*) => {
        ::core::compile_error!("a cast can have one grid, which reads `grid: Cell [width, height];`");
    };
    (header $base:tt $body:tt $globals:tt $spare:tt $past:tt $grid:tt $($rest:tt)*) => {
        $crate::__cast! { kinds [$base $body $globals $spare $past $grid] $($rest)* }
    };

    // Declares the payloads, and sorts the kinds in use from the retired ones.
    (kinds $header:tt $(
        $(#[$($attr:tt)*])*
        $pool:ident: $Kind:ident $([$capacity:expr $(, $policy:expr)?] { $($fields:tt)* })? $(;)? $(,)?
    )+) => {
        $($crate::__cast! { payload [$([$($attr)*])*] $pool $Kind $([$capacity] { $($fields)* })? })+
        $crate::__cast! { declare $header [$($Kind)+] $($($pool $Kind [$capacity $(, $policy)?])?)+ }
    };
    // Looser, to name the kind that is at fault.
    (kinds $header:tt $(
        $(#[$($attr:tt)*])* $pool:ident: $Kind:ident $([$($capacity:tt)*])? $({ $($fields:tt)* })? $(;)? $(,)?
    )+) => {
        $($crate::__cast! { payload [] $pool $Kind $([$($capacity)*])? $({ $($fields)* })? })+
    };
    (kinds $($other:tt)*) => {
        ::core::compile_error!(
            "`cast!` takes the optional lines `base: N;`, `body: Type;`, `globals: Type;`, `spare: N;`, \
             `grid: Cell [width, height];` and `migration: function;`, then one or more kinds, each `pool: Kind [capacity] { field: Type }`"
        );
    };

    (payload $attrs:tt $pool:ident $Kind:ident [$capacity:expr $(, $policy:expr)?] { $($fields:tt)* }) => {
        $crate::__pod! { kind $attrs $Kind { $($fields)* } }
    };
    (payload $attrs:tt retired $Kind:ident) => {};
    (payload $attrs:tt $line:ident $Kind:ident) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($line), ": ", ::core::stringify!($Kind), "` is not a kind, which reads ",
            "`pool: Kind [capacity] { fields }`. Lines such as `body:` go before the first kind",
        ));
    };
    (payload $attrs:tt $pool:ident $Kind:ident $($other:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($Kind), "` needs a capacity and fields: `", ::core::stringify!($pool), ": ",
            ::core::stringify!($Kind), " [64] { field: Type }`. A `grid:` line goes before the first kind",
        ));
    };

    // Matching on `Kind::ALL[index]` would cost a load.
    (switch $index:ident $($Kind:ident => $arm:expr,)+) => {
        match $index {
            $(_ if $index == Kind::$Kind as ::core::primitive::usize => $arm,)+
            _ => ::core::unreachable!(),
        }
    };

    (grid) => { ::core::option::Option::None };
    (grid $Cell:ty, $width:expr, $height:expr) => {
        ::core::option::Option::Some($crate::schema::GridSchema {
            cell: <$Cell as $crate::Plain>::TYPE,
            width: $width as ::core::primitive::usize,
            height: $height as ::core::primitive::usize,
        })
    };

    (migration) => { ::core::option::Option::None };
    (migration $function:expr) => {
        ::core::option::Option::Some(|| $crate::__private::IsMigration::boxed(($function)()))
    };

    (policy) => { $crate::Policy::Reject };
    (policy $policy:expr) => {{
        #[allow(unused_imports)]
        use $crate::Policy::{EvictOldest, Reject};
        $policy
    }};

    (declare $header:tt $names:tt) => {
        ::core::compile_error!("`cast!` needs at least one kind that is not retired");
    };
    (declare [[$base:expr] [$Body:ty] [$Globals:ty] [$spare:expr] [$($migration:expr)?] [$($Cell:ty, $width:expr, $height:expr)?]] [$($Name:ident)+]
        $($pool:ident $Kind:ident [$capacity:expr $(, $policy:expr)?])+
    ) => {
        /// The kinds of actor, in the order that they are declared.
        #[derive(
            ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash,
            ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord,
        )]
        pub enum Kind {$(
            #[doc = ::core::concat!("A `", ::core::stringify!($Kind), "`.")]
            $Kind,
        )+}

        /// The game's whole state, in one block of `Cast::BYTES` that is allocated once.
        ///
        /// A clone has no history. `clone_from` keeps this cast's, and counts as a change in it.
        pub struct Cast {
            arena: $crate::Arena,
        }

        /// Every store of a `Cast`, lent at once. Its fields can be borrowed apart, or sent to
        /// different threads.
        pub struct View<'a> {
            $(
                #[doc = ::core::concat!("The `", ::core::stringify!($Kind), "` pool.")]
                pub $pool: $crate::PoolMut<'a, $Kind, $Body>,
            )+
            /// What there is one of.
            pub globals: $crate::Globals<'a, $Globals>,
            $(
                /// The grid.
                pub grid: $crate::GridMut<'a, $Cell>,
            )?
            /// The game's own pools.
            pub spare: $crate::Spare<'a>,
        }

        const _: () = {
            /// Numbers the kinds, retired ones included.
            enum __Position { $($Name),+ }

            const __BASE: ::core::primitive::usize = $base as ::core::primitive::usize;
            const __SCHEMA: &$crate::schema::CastSchema = &$crate::schema::CastSchema {
                base: __BASE,
                kinds: &[$($crate::schema::KindSchema {
                    name: ::core::stringify!($Kind),
                    number: __BASE + __Position::$Kind as ::core::primitive::usize,
                    record: <$Kind as $crate::Plain>::TYPE,
                    capacity: $capacity,
                    policy: $crate::__cast!(policy $($policy)?),
                }),+],
                names: &[$(::core::stringify!($Name)),+],
                body: <$Body as $crate::Plain>::TYPE,
                globals: <$Globals as $crate::Plain>::TYPE,
                grid: $crate::__cast!(grid $($Cell, $width, $height)?),
                spare: $spare,
                migration: $crate::__cast!(migration $($migration)?),
            };
            const _: () = $crate::__private::check_cast(__SCHEMA, Cast::BYTES);

            impl $crate::AnyCast for Cast {
                type Kind = Kind;
                type Body = $Body;
                type Globals = $Globals;
                type View<'a> = View<'a>;

                const SCHEMA: &'static $crate::schema::CastSchema = __SCHEMA;
                const KINDS: &'static [Kind] = &Kind::ALL;
                const IS_PINNED: ::core::primitive::bool = {
                    // The inherent constant that `pin_stores!` writes comes before a trait's.
                    #[allow(dead_code)]
                    trait Unpinned {
                        const __IS_PINNED: ::core::primitive::bool = false;
                    }
                    impl Unpinned for Cast {}
                    Cast::__IS_PINNED
                };
                const LAYOUT: &'static $crate::__private::CastLayout = &$crate::__private::CastLayout::new(
                    __SCHEMA,
                    &$crate::__private::CastLayout::pools::<{ Kind::COUNT }>(__SCHEMA),
                    &$crate::__private::CastLayout::indices::<{ [$(__Position::$Name),+].len() }>(__SCHEMA),
                );

                #[inline(always)]
                fn arena(&self) -> &$crate::Arena {
                    &self.arena
                }

                #[inline(always)]
                fn arena_mut(&mut self) -> &mut $crate::Arena {
                    &mut self.arena
                }

                #[inline]
                fn pool_in<'v, 'a: 'v>(
                    view: &'v View<'a>,
                    index: ::core::primitive::usize,
                ) -> &'v $crate::__private::RawMut<'a> {
                    $crate::__cast!(switch index $($Kind => $crate::__private::view::raw(&view.$pool),)+)
                }

                #[inline]
                fn pool_in_mut<'v, 'a: 'v>(
                    view: &'v mut View<'a>,
                    index: ::core::primitive::usize,
                ) -> &'v mut $crate::__private::RawMut<'a> {
                    $crate::__cast!(switch index $($Kind => $crate::__private::view::raw_mut(&mut view.$pool),)+)
                }

                #[inline]
                fn despawn_at(
                    &mut self,
                    index: ::core::primitive::usize,
                    handle: $crate::Handle<$crate::Actor>,
                ) -> ::core::primitive::bool {
                    $crate::__cast!(switch index $($Kind => $crate::__private::direct::despawn_as::<$Kind>(self, handle),)+)
                }

                #[inline]
                fn despawn_in(
                    view: &mut View<'_>,
                    index: ::core::primitive::usize,
                    handle: $crate::Handle<$crate::Actor>,
                ) -> ::core::primitive::bool {
                    $crate::__cast!(switch index $($Kind => $crate::__private::view::despawn_as(&mut view.$pool, handle),)+)
                }
            }

            $(impl $crate::ActorKind for $Kind {
                type Cast = Cast;
                const KIND: Kind = Kind::$Kind;
                const INDEX: ::core::primitive::usize = Kind::$Kind as ::core::primitive::usize;
                const STORE: $crate::StoreName = $crate::__private::CastLayout::store(
                    __BASE + __Position::$Kind as ::core::primitive::usize,
                );

                #[inline(always)]
                fn pool<'v, 'a: 'v>(view: &'v View<'a>) -> &'v $crate::PoolMut<'a, Self, $Body> {
                    &view.$pool
                }

                #[inline(always)]
                fn pool_mut<'v, 'a: 'v>(view: &'v mut View<'a>) -> &'v mut $crate::PoolMut<'a, Self, $Body> {
                    &mut view.$pool
                }
            })+
        };

        // Through the trait, in case the body type is called `K` like the methods' parameter.
        $crate::__methods! { <Cast as $crate::AnyCast>::Body, $Globals, [$($Cell)?] $($pool $Kind)+ }
    };
}
