//! Parents and children.
//!
//! Only the link from a child to its parent is stored. Lists of children would break whenever one was
//! despawned or evicted, which its pool does alone.

use alloc::vec::Vec;
use castwork_core::__private::parts::{kind_has, of_view};
use castwork_core::__private::view;
use castwork_core::{Actor, AnyCast, Handle, Plain};
use core::{fmt, marker::PhantomData};

castwork_core::pod! {
    /// The part that lets a kind be a child. Any actor can be a parent.
    ///
    /// When a parent is despawned or evicted, its children stay, and have no parent.
    pub struct Parent {
        handle: Handle<Actor> = Handle::NONE,
        /// 1 once it has had a child. Until then no cycle can pass through it, which spares a chain
        /// that grows downward a walk to its root for each link.
        has_had_child: u32 = 0,
    }
}

impl Parent {
    /// The handle that it was last attached to, which may be dead, or `Handle::NONE`.
    pub fn handle(&self) -> Handle<Actor> {
        self.handle
    }

    /// Leaves its parent.
    pub fn detach(&mut self) {
        self.handle = Handle::NONE;
    }
}

/// Why an actor could not be attached. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttachError {
    /// One of the two is not alive.
    Dead,
    /// The child's kind has no [`Parent`] field.
    NoParentField,
    /// The parent is the child, or one of its descendants.
    Cycle,
    /// `each` has lent out an actor whose `Parent` is needed.
    Lent,
}

impl fmt::Display for AttachError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dead => "the child or the parent is not alive",
            Self::NoParentField => "the child's kind has no `Parent` field",
            Self::Cycle => "the child would be its own ancestor",
            Self::Lent => "`each` has lent out the child or an ancestor: attach it after the loop",
        })
    }
}

impl core::error::Error for AttachError {}

/// Room to work out the families of the cast `C`. It allocates only when it is made.
///
/// ```
/// use castwork::scene::{Parent, Tree};
///
/// castwork::cast! { ships: Ship [4] {} guns: Gun [16] { parent: Parent } }
///
/// let (mut cast, mut tree) = (Cast::new(), Tree::<Cast>::new());
/// let view = &mut cast.view();
/// let (ship, gun) = (view.spawn(Ship {})?, view.spawn(Gun { parent: Parent::default() })?);
/// tree.attach(view, gun, ship)?;
///
/// let mut family = tree.family(view);
/// assert!(family.children(ship).eq([gun.into()]));
/// assert_eq!(family.despawn(view, ship), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree<C> {
    /// Each parent and child, in order.
    links: Vec<[Handle<Actor>; 2]>,
    /// The parents that a walk has yet to reach.
    waiting: Vec<Handle<Actor>>,
    cast: PhantomData<fn() -> C>,
}

/// Who was whose child when [`Tree::family`] was called.
#[derive(Debug)]
pub struct Family<'t, C>(&'t mut Tree<C>);

impl<C: AnyCast> Default for Tree<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: AnyCast> Tree<C> {
    /// Reserves room for every actor.
    pub fn new() -> Self {
        let capacity = C::SCHEMA.capacity();
        Self {
            links: Vec::with_capacity(capacity),
            waiting: Vec::with_capacity(capacity),
            cast: PhantomData,
        }
    }

    /// Makes one actor the child of another, in place of any earlier parent.
    pub fn attach(
        &self,
        view: &mut C::View<'_>,
        child: impl Into<Handle<Actor>>,
        parent: impl Into<Handle<Actor>>,
    ) -> Result<(), AttachError> {
        let (child, parent) = (child.into(), parent.into());
        if !is_alive::<C>(view, child) || !is_alive::<C>(view, parent) {
            return Err(AttachError::Dead);
        }
        let own = link_of::<C>(view, child)?.ok_or(AttachError::NoParentField)?;
        let mut ancestor = parent;
        // Copying a `Parent` by hand can make a ring, so the walk has a bound.
        for depth in 0..=C::SCHEMA.capacity() {
            if ancestor == child {
                return Err(AttachError::Cycle);
            }
            match link_of::<C>(view, ancestor)? {
                // A `Parent` that was overwritten, or that a migration added, has forgotten its
                // children. So it is believed only where the walk would be long.
                Some(link) if depth < 256 || own.has_had_child != 0 => ancestor = link.handle,
                _ => break,
            }
        }
        if let Some(link) = of_view::part_mut::<C, Parent, _>(view, parent) {
            link.has_had_child = 1;
        }
        *of_view::part_mut::<C, Parent, _>(view, child).expect("it was read above") =
            Parent { handle: parent, ..own };
        Ok(())
    }

    /// Finds every parent's children, which takes a sort of them all. So call it once for a tick.
    ///
    /// # Panics
    /// Inside `each`, which hides one actor.
    pub fn family(&mut self, view: &C::View<'_>) -> Family<'_, C> {
        assert!(
            !view::is_lending::<C>(view),
            "`each` hides an actor: call `family` before the loop"
        );
        self.links.clear();
        of_view::parts::<C, Parent>(view).for_each(|(child, link, _)| {
            if is_alive::<C>(view, link.handle) {
                self.links.push([link.handle, child]);
            }
        });
        self.links.sort_unstable();
        Family(self)
    }
}

fn is_alive<C: AnyCast>(view: &C::View<'_>, actor: Handle<Actor>) -> bool {
    view::kind_of::<C, _>(view, actor).is_some()
}

fn parent_of<C: AnyCast>(view: &C::View<'_>, actor: Handle<Actor>) -> Option<Handle<Actor>> {
    of_view::part::<C, Parent, _>(view, actor).map(Parent::handle)
}

/// `None` for an actor that is dead or has no such part.
fn link_of<C: AnyCast>(
    view: &C::View<'_>,
    actor: Handle<Actor>,
) -> Result<Option<Parent>, AttachError> {
    match of_view::part::<C, Parent, _>(view, actor) {
        None if is_alive::<C>(view, actor) && kind_has::<C, Parent>(actor) => {
            Err(AttachError::Lent)
        }
        link => Ok(link.copied()),
    }
}

fn children(
    links: &[[Handle<Actor>; 2]],
    parent: Handle<Actor>,
) -> impl Iterator<Item = Handle<Actor>> {
    let first = links.partition_point(|&[earlier, _]| earlier < parent);
    links[first..].iter().take_while(move |link| link[0] == parent).map(|&[_, child]| child)
}

impl<C: AnyCast> Family<'_, C> {
    /// An actor's children, in order of kind and then of slot.
    pub fn children(
        &self,
        parent: impl Into<Handle<Actor>>,
    ) -> impl Iterator<Item = Handle<Actor>> {
        children(&self.0.links, parent.into())
    }

    /// Gives each child that has the part `P` its parent's body, that part and its own body. Parents
    /// come before their children, so one call places a whole tree.
    ///
    /// # Panics
    /// Inside `each`, which hides one actor.
    pub fn place<P: Plain>(
        &mut self,
        view: &mut C::View<'_>,
        mut place: impl FnMut(&C::Body, &P, &mut C::Body),
    ) {
        assert!(
            !view::is_lending::<C>(view),
            "`each` hides an actor: call `place` outside the loop"
        );
        let Tree { links, waiting, .. } = self.0;
        let is_root = |&actor: &Handle<Actor>| {
            parent_of::<C>(view, actor)
                .is_none_or(|parent| links.binary_search(&[parent, actor]).is_err())
        };
        waiting.clear();
        waiting.extend(
            links.chunk_by(|a, b| a[0] == b[0]).map(|siblings| siblings[0][0]).filter(is_root),
        );
        while let Some(parent) = waiting.pop() {
            let above = view::body::<C, _>(view, parent).copied();
            for child in children(links, parent) {
                if parent_of::<C>(view, child) != Some(parent) {
                    continue;
                }
                if let (Some(above), Some(&part)) = (&above, of_view::part::<C, P, _>(view, child))
                {
                    place(
                        above,
                        &part,
                        view::body_mut::<C, _>(view, child).expect("it has a part"),
                    );
                }
                waiting.push(child);
            }
        }
    }

    /// Despawns an actor and all its descendants, and tells how many that was.
    pub fn despawn(&mut self, view: &mut C::View<'_>, root: impl Into<Handle<Actor>>) -> usize {
        let (Tree { links, waiting, .. }, mut count) = (&mut *self.0, 0);
        waiting.clear();
        waiting.push(root.into());
        while let Some(actor) = waiting.pop() {
            if view::despawn::<C, _>(view, actor) {
                let has_left =
                    |child| parent_of::<C>(view, child).is_some_and(|parent| parent != actor);
                waiting.extend(children(links, actor).filter(|&child| !has_left(child)));
                count += 1;
            }
        }
        count
    }
}
