//! What `cast!` implements, and the ordinary functions that its methods call.

pub mod checks;
#[doc(hidden)]
pub mod direct;
#[doc(hidden)]
pub mod parts;
#[doc(hidden)]
pub mod view;

pub use view::Globals;

use crate::layout::CastLayout;
use crate::pool::{PoolLayout, RawMut};
use crate::schema::CastSchema;
use crate::{Actor, Arena, Handle, Plain, PoolMut, StoreName};
use core::fmt::Debug;

/// The `Cast` of any [`cast!`](crate::cast!), for code that serves every game.
///
/// A game needs no import of this: its own `Cast` has all it needs as inherent methods.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a `Cast` declared with `cast!`")]
pub trait AnyCast: Clone + Default + Send + Sync + 'static {
    /// The enum of its kinds.
    type Kind: Copy + Eq + Debug + 'static;
    /// What its `body:` line names, or `()`.
    type Body: Plain;
    /// What its `globals:` line names, or `()`.
    type Globals: Plain;
    /// Its view.
    type View<'a>;

    /// What it declares.
    const SCHEMA: &'static CastSchema;
    /// Every kind, in order.
    const KINDS: &'static [Self::Kind];
    #[doc(hidden)]
    const LAYOUT: &'static CastLayout;
    /// Whether it is [`Pinned`], for code that cannot ask for that bound.
    const IS_PINNED: bool;

    /// The arena that holds its state, checksum and history.
    fn arena(&self) -> &Arena;

    /// The arena, to use its history or the game's own stores.
    fn arena_mut(&mut self) -> &mut Arena;

    /// The pool of `KINDS[index]`.
    #[doc(hidden)]
    fn pool_in<'v, 'a: 'v>(view: &'v Self::View<'a>, index: usize) -> &'v RawMut<'a>;

    #[doc(hidden)]
    fn pool_in_mut<'v, 'a: 'v>(view: &'v mut Self::View<'a>, index: usize) -> &'v mut RawMut<'a>;

    /// Despawns an actor of `KINDS[index]`.
    #[doc(hidden)]
    fn despawn_at(&mut self, index: usize, handle: Handle<Actor>) -> bool;

    #[doc(hidden)]
    fn despawn_in(view: &mut Self::View<'_>, index: usize, handle: Handle<Actor>) -> bool;

    /// Runs `change`, then discards whatever it did. [`Arena::attempt`] gives the costs and limits.
    ///
    /// ```
    /// castwork::cast! { orcs: Orc [8] { hp: u32 } }
    ///
    /// let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// let left = cast.attempt(|cast| {
    ///     cast.despawn(orc);
    ///     cast.pool::<Orc>().len()
    /// });
    /// assert_eq!((left, cast.contains(orc)), (0, true));
    /// # Ok::<(), castwork::PoolFull>(())
    /// ```
    #[inline]
    fn attempt<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        crate::arena::attempt(self, Self::arena_mut, change, |_| false)
    }

    /// Runs `change` as an attempt, but keeps what it did if it returns `Ok`.
    ///
    /// ```
    /// castwork::cast! { orcs: Orc [1] { hp: u32 } }
    ///
    /// let mut cast = Cast::new();
    /// let pair = cast.transact(|cast| cast.spawn(Orc { hp: 3 }).and(cast.spawn(Orc { hp: 4 })));
    /// assert!(pair.is_err() && cast.pool::<Orc>().is_empty());
    /// ```
    #[inline]
    fn transact<T, E>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        crate::arena::attempt(self, Self::arena_mut, change, Result::is_ok)
    }
}

/// A cast whose kinds' numbers cannot move. Only [`pin_stores!`](crate::pin_stores) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not pinned, so its kinds' numbers could move and break its saves",
    label = "this needs a pinned cast",
    note = "add `pin_stores! {{ FirstKind = 0, SecondKind = 1 }}` after `cast!`, \
            counting up from its `base:`"
)]
pub trait Pinned: AnyCast {}

/// What a `migration:` line's function returns.
#[diagnostic::on_unimplemented(
    message = "`migration:` takes a function that returns a `castwork::save::Migration`, not `{Self}`"
)]
pub trait IsMigration: Sized + 'static {
    /// For a schema, which cannot name the type.
    fn boxed(self) -> alloc::boxed::Box<dyn core::any::Any> {
        alloc::boxed::Box::new(self)
    }
}

/// A payload type declared in a [`cast!`](crate::cast!).
#[diagnostic::on_unimplemented(message = "`{Self}` is not a kind declared in `cast!`")]
pub trait ActorKind: Plain {
    /// The cast that declares it.
    type Cast: AnyCast;
    /// Its variant of that cast's `Kind`.
    const KIND: <Self::Cast as AnyCast>::Kind;

    #[doc(hidden)]
    const INDEX: usize;
    /// Its store, for the schema of a handle, which cannot wait for the cast's own.
    #[doc(hidden)]
    const STORE: StoreName;

    #[doc(hidden)]
    fn pool<'v, 'a: 'v>(view: &'v ViewOf<'a, Self>) -> &'v PoolMut<'a, Self, BodyOf<Self>>;

    #[doc(hidden)]
    fn pool_mut<'v, 'a: 'v>(
        view: &'v mut ViewOf<'a, Self>,
    ) -> &'v mut PoolMut<'a, Self, BodyOf<Self>>;
}

impl Handle<Actor> {
    /// This handle with its kind restored, if it is a `K`'s. The actor need not be alive.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// let anyone: castwork::Handle<castwork::Actor> = orc.into();
    /// assert_eq!(anyone.downcast::<Orc>(), Some(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn downcast<K: ActorKind>(self) -> Option<Handle<K>> {
        (self.store_number() == layout_of::<K>().name.to_u16()).then_some(self.retype())
    }
}

#[inline(always)]
const fn layout_of<K: ActorKind>() -> &'static PoolLayout {
    const { <K::Cast as AnyCast>::LAYOUT.pool(K::INDEX) }
}

pub type BodyOf<K> = <<K as ActorKind>::Cast as AnyCast>::Body;
pub type ViewOf<'a, K> = <<K as ActorKind>::Cast as AnyCast>::View<'a>;

/// What a handle into the cast `C` can point to: one of its kinds, or [`Actor`].
///
/// A typed handle goes straight to its pool, and an untyped one looks the pool up first.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither a kind of this cast nor `Actor`")]
pub trait Target<C: AnyCast>: Locate<C> {}

impl<K: ActorKind> Target<K::Cast> for K {}
impl<C: AnyCast> Target<C> for Actor {}

/// How a [`Target`] finds its pool. No other crate can name it.
pub trait Locate<C: AnyCast>: Sized {
    fn index(handle: Handle<Self>) -> Option<usize>;

    fn pool_in<'v, 'a: 'v>(view: &'v C::View<'a>, handle: Handle<Self>) -> Option<&'v RawMut<'a>>;

    fn pool_in_mut<'v, 'a: 'v>(
        view: &'v mut C::View<'a>,
        handle: Handle<Self>,
    ) -> Option<&'v mut RawMut<'a>>;

    fn despawn(cast: &mut C, handle: Handle<Self>) -> bool;

    fn despawn_in(view: &mut C::View<'_>, handle: Handle<Self>) -> bool;
}

impl<K: ActorKind> Locate<K::Cast> for K {
    #[inline(always)]
    fn index(_: Handle<K>) -> Option<usize> {
        Some(K::INDEX)
    }

    #[inline(always)]
    fn pool_in<'v, 'a: 'v>(view: &'v ViewOf<'a, K>, _: Handle<K>) -> Option<&'v RawMut<'a>> {
        Some(&K::pool(view).raw)
    }

    #[inline(always)]
    fn pool_in_mut<'v, 'a: 'v>(
        view: &'v mut ViewOf<'a, K>,
        _: Handle<K>,
    ) -> Option<&'v mut RawMut<'a>> {
        Some(&mut K::pool_mut(view).raw)
    }

    #[inline(always)]
    fn despawn(cast: &mut K::Cast, handle: Handle<K>) -> bool {
        direct::pool_mut::<K>(cast).despawn(handle)
    }

    #[inline(always)]
    fn despawn_in(view: &mut ViewOf<'_, K>, handle: Handle<K>) -> bool {
        K::pool_mut(view).despawn(handle)
    }
}

impl<C: AnyCast> Locate<C> for Actor {
    #[inline(always)]
    fn index(handle: Handle<Actor>) -> Option<usize> {
        C::LAYOUT.index_of(handle.store_number())
    }

    #[inline(always)]
    fn pool_in<'v, 'a: 'v>(view: &'v C::View<'a>, handle: Handle<Actor>) -> Option<&'v RawMut<'a>> {
        Some(C::pool_in(view, <Self as Locate<C>>::index(handle)?))
    }

    #[inline(always)]
    fn pool_in_mut<'v, 'a: 'v>(
        view: &'v mut C::View<'a>,
        handle: Handle<Actor>,
    ) -> Option<&'v mut RawMut<'a>> {
        Some(C::pool_in_mut(view, <Self as Locate<C>>::index(handle)?))
    }

    #[inline(always)]
    fn despawn(cast: &mut C, handle: Handle<Actor>) -> bool {
        <Self as Locate<C>>::index(handle).is_some_and(|index| cast.despawn_at(index, handle))
    }

    #[inline(always)]
    fn despawn_in(view: &mut C::View<'_>, handle: Handle<Actor>) -> bool {
        <Self as Locate<C>>::index(handle).is_some_and(|index| C::despawn_in(view, index, handle))
    }
}
