//! Parents and children, across kinds.
#![allow(dead_code, missing_docs, reason = "the tests use little of what `cast!` declares")]

use castwork::scene::{AttachError, Parent, Tree};
use castwork::{Actor, Handle, History, Plain};

castwork::pod! {
    pub struct Body { pub x: i32 }
    pub struct Offset(pub i32);
}
castwork::cast! {
    body: Body;
    ships: Ship [1, EvictOldest] {}
    guns: Gun [8] { offset: Offset = Offset(10), parent: Parent }
    links: Link [100_000] { parent: Parent, offset: Offset = Offset(1) }
}

/// A ship at 100, which has a link, which has a gun.
fn rig(view: &mut View, tree: &Tree<Cast>) -> [Handle<Actor>; 3] {
    let ship = view.spawn_with(Ship {}, Body { x: 100 }).unwrap().into();
    let (link, gun) = (view.spawn(Link::initial()).unwrap(), view.spawn(Gun::initial()).unwrap());
    tree.attach(view, gun, link).unwrap();
    tree.attach(view, link, ship).unwrap();
    [ship, link.into(), gun.into()]
}

fn place(view: &mut View, tree: &mut Tree<Cast>) {
    tree.family(view).place(view, |parent, &Offset(by), body| body.x = parent.x + by);
}

#[test]
fn children_are_placed_after_their_parents_and_outlive_them() {
    let (mut cast, mut tree) = (Cast::new(), Tree::new());
    let view = &mut cast.view();
    let [ship, link, gun] = rig(view, &tree);
    place(view, &mut tree);
    assert_eq!([link, gun].map(|it| view.body(it).unwrap().x), [101, 111]);

    let successor = view.spawn(Ship {}).unwrap();
    view.body_mut(link).unwrap().x = 5;
    place(view, &mut tree);
    assert_eq!([link, gun].map(|it| view.body(it).unwrap().x), [5, 15]);
    let family = tree.family(view);
    assert_eq!(family.children(ship).chain(family.children(successor)).count(), 0);
}

#[test]
fn what_cannot_be_attached_is_refused() {
    let (mut cast, tree) = (Cast::new(), Tree::new());
    let [ship, link, gun] = rig(&mut cast.view(), &tree);
    let before = cast.checksum();
    let view = &mut cast.view();
    assert_eq!(tree.attach(view, link, gun), Err(AttachError::Cycle));
    assert_eq!(tree.attach(view, gun, gun), Err(AttachError::Cycle));
    assert_eq!(tree.attach(view, ship, gun), Err(AttachError::NoParentField));
    assert_eq!(tree.attach(view, gun, Handle::<Actor>::NONE), Err(AttachError::Dead));
    view.each::<Gun>(|_, rest| assert_eq!(tree.attach(rest, link, gun), Err(AttachError::Lent)));
    assert_eq!(cast.checksum(), before);
}

#[test]
fn a_subtree_goes_together_and_comes_back_with_an_undo() {
    let (mut cast, mut tree) = (Cast::new(), Tree::new());
    let [ship, link, gun] = rig(&mut cast.view(), &tree);
    cast.keep_history(History::rollback(2)).unwrap();
    let view = &mut cast.view();
    assert_eq!(tree.family(view).despawn(view, link), 2);
    assert_eq!([ship, link, gun].map(|it| view.contains(it)), [true, false, false]);
    cast.checkpoint().unwrap();
    cast.undo().unwrap();

    let view = &mut cast.view();
    let mut family = tree.family(view);
    assert!(family.children(link).eq([gun]));
    view.part_mut::<Parent>(gun).unwrap().detach();
    assert_eq!(family.despawn(view, ship), 2);
}

#[test]
#[should_panic = "call `family` before the loop"]
fn a_family_is_not_worked_out_with_an_actor_hidden() {
    let (mut cast, mut tree) = (Cast::new(), Tree::new());
    rig(&mut cast.view(), &tree);
    cast.each::<Link>(|_, rest| _ = tree.family(rest));
}

#[test]
fn a_ring_that_was_made_by_hand_ends_every_walk() {
    let (mut cast, mut tree) = (Cast::new(), Tree::new());
    let view = &mut cast.view();
    let [_, link, gun] = rig(view, &tree);
    *view.part_mut(link).unwrap() = Parent::default();
    assert_eq!(tree.attach(view, link, gun), Err(AttachError::Cycle));
    let spare = view.spawn(Gun::initial()).unwrap();
    tree.attach(view, spare, gun).unwrap();
    *view.part_mut::<Parent>(link).unwrap() = view.guns.remove(spare).unwrap().parent;
    place(view, &mut tree);
    assert_eq!(tree.family(view).despawn(view, gun), 2);
}

#[test]
fn a_long_chain_takes_no_stack_and_no_memory() {
    let (mut cast, mut tree) = (Cast::new(), Tree::<Cast>::new());
    let view = &mut cast.view();
    let memory = allocation_counter::measure(|| {
        let root = view.spawn(Link::initial()).unwrap();
        let mut last = root;
        while let Ok(next) = view.spawn(Link::initial()) {
            tree.attach(view, next, std::mem::replace(&mut last, next)).unwrap();
        }
        assert_eq!(tree.attach(view, root, last), Err(AttachError::Cycle));
        place(view, &mut tree);
        assert_eq!(view.body(last).unwrap().x, 99_999);
        assert_eq!(tree.family(view).despawn(view, root), 100_000);
    });
    assert_eq!(memory.count_total, 0);
}
