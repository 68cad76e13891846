//! The differences between two states, by kind, handle and field.

use super::{ActorImage, GridImage, Image, PoolImage, Reading, Step, Store, Subject, Value};
use crate::pool::is_live;
use crate::{Actor, Handle, StoreName};
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt::{self, Display};

/// What differs between two states. It displays as a line for each change, and has at least one
/// whenever the checksums differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// The changes, in order of store and slot.
    pub changes: Vec<Change>,
}

/// One line of a [`Diff`]: `Chaser 3v1 speed: 2.0 -> 2.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The actor or store that differs.
    pub subject: Subject,
    /// How it differs.
    pub kind: ChangeKind,
}

/// How an actor or a store differs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// It exists only in the second state, and holds this.
    Spawned(String),
    /// It exists only in the first state, and held this.
    Despawned(String),
    /// One field differs. Values that would print alike show their bits.
    Changed {
        /// The field, such as `body.position.x`; or in parentheses, a fact about the store.
        path: String,
        /// The value in the first state.
        before: String,
        /// The value in the second.
        after: String,
    },
}

impl Diff {
    /// Whether the states are the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        let [came, went] =
            if subject.actor.is_some() { ["spawned", "despawned"] } else { ["added", "removed"] };
        match &self.kind {
            ChangeKind::Spawned(value) => write!(f, "{subject} {came}: {value}"),
            ChangeKind::Despawned(value) => write!(f, "{subject} {went}: {value}"),
            ChangeKind::Changed { path, before, after } => {
                let gap = if path.is_empty() { "" } else { " " };
                write!(f, "{subject}{gap}{path}: {before} -> {after}")
            }
        }
    }
}

const ABSENT: &str = "(none)";

pub(super) fn diff(before: &Image<'_>, after: &Image<'_>, found: &mut dyn FnMut(Change)) {
    let mut stores = BTreeMap::<StoreName, [Option<&Store<'_>>; 2]>::new();
    for (side, image) in [before, after].into_iter().enumerate() {
        image
            .stores
            .iter()
            .for_each(|store| stores.entry(store.name()).or_default()[side] = Some(store));
    }
    let mut count = 0;
    for [old, new] in stores.into_values() {
        let subject = new.or(old).expect("a store is on one side").subject();
        Differ { found, count: &mut count, subject }.stores(old, new);
    }

    // Where a store lies is state too, though it rarely differs on its own.
    let mut pairs = before.stores.iter().zip(&after.stores);
    if let Some((old, new)) = pairs.find(|(old, new)| count == 0 && old.name() != new.name()) {
        let mut differ = Differ { found, count: &mut count, subject: new.subject() };
        differ.changed("(reserved in the place of)", old.name(), new.name());
    }
}

/// Finds the changes of one store.
struct Differ<'a> {
    found: &'a mut dyn FnMut(Change),
    /// How many have been found, in every store.
    count: &'a mut usize,
    subject: Subject,
}

impl Differ<'_> {
    fn push(&mut self, kind: ChangeKind) {
        *self.count += 1;
        (self.found)(Change { subject: self.subject.clone(), kind });
    }

    fn changed(&mut self, path: &str, before: impl Display, after: impl Display) {
        self.push(ChangeKind::Changed {
            path: path.into(),
            before: before.to_string(),
            after: after.to_string(),
        });
    }

    fn fact<T: PartialEq + fmt::Debug>(&mut self, path: &str, before: T, after: T) {
        if before != after {
            self.changed(path, format_args!("{before:?}"), format_args!("{after:?}"));
        }
    }

    fn stores(&mut self, before: Option<&Store<'_>>, after: Option<&Store<'_>>) {
        match (before, after) {
            (Some(Store::Value(old)), Some(Store::Value(new))) => {
                self.values(&mut String::new(), old.value(), new.value());
            }
            (Some(Store::Pool(old)), Some(Store::Pool(new))) => self.pools(old, new),
            (Some(Store::Grid(old)), Some(Store::Grid(new))) => self.grids(old, new),
            (Some(Store::Carve(old)), Some(Store::Carve(new))) => {
                self.fact("(carve)", old.carve, new.carve);
                self.fact("(bytes)", old.bytes, new.bytes);
                self.fact("(generations used up)", old.floor, new.floor);
            }
            _ => {
                before.into_iter().for_each(|store| self.lone_store(store, ChangeKind::Despawned));
                after.into_iter().for_each(|store| self.lone_store(store, ChangeKind::Spawned));
            }
        }
    }

    fn lone_store(&mut self, store: &Store<'_>, kind: fn(String) -> ChangeKind) {
        self.subject = store.subject();
        match store {
            Store::Value(value) => self.push(kind(value.value().to_string())),
            Store::Grid(grid) => {
                self.push(kind(format!("{} by {} cells", grid.width, grid.height)))
            }
            Store::Carve(carve) => self.push(kind(format!("a carve of {} bytes", carve.bytes))),
            Store::Pool(pool) => {
                self.push(kind(format!("a pool of {} slots", pool.stats.capacity)));
                pool.actors().for_each(|actor| self.lone_actor(actor, kind));
            }
        }
    }

    fn lone_actor(&mut self, actor: ActorImage<'_>, kind: fn(String) -> ChangeKind) {
        let ActorImage { handle, record, body } = actor;
        self.subject.actor = Some(handle);
        self.push(kind(if body.ty.size == 0 {
            record.to_string()
        } else {
            format!("{record}, body {body}")
        }));
    }

    fn grids(&mut self, before: &GridImage<'_>, after: &GridImage<'_>) {
        self.fact("(size)", [before.width, before.height], [after.width, after.height]);
        let (width, height) = (before.width.min(after.width), before.height.min(after.height));
        let same_type = before.cell.same_shape(&after.cell);
        let (mut olds, mut news) = (before.cells(), after.cells());
        for y in 0..height {
            for (x, (old, new)) in olds.by_ref().take(width).zip(news.by_ref()).enumerate() {
                if !same_type || old != new {
                    let (old, new) = (
                        Value { ty: &before.cell, bytes: old },
                        Value { ty: &after.cell, bytes: new },
                    );
                    self.values(&mut format!("({x}, {y})"), old, new);
                }
            }
            olds.by_ref().take(before.width - width).for_each(drop);
            news.by_ref().take(after.width - width).for_each(drop);
        }
    }

    fn pools(&mut self, before: &PoolImage<'_>, after: &PoolImage<'_>) {
        self.fact("(carve)", before.carve, after.carve);
        self.fact("(capacity)", before.stats.capacity, after.stats.capacity);
        self.fact("(policy)", before.policy, after.policy);
        self.fact("(lowest generation)", before.floor, after.floor);
        let same_types =
            before.record.same_shape(&after.record) && before.body.same_shape(&after.body);

        let first = *self.count;
        let (mut olds, mut news) = (before.actors(), after.actors());
        for slot in 0..before.generations.len().max(after.generations.len()) {
            let generation = |pool: &PoolImage<'_>| {
                pool.generations.get(slot).map_or(0, |&g| u32::from_le_bytes(g))
            };
            let (old_generation, new_generation) = (generation(before), generation(after));
            let old = is_live(old_generation).then(|| olds.next()).flatten();
            let new = is_live(new_generation).then(|| news.next()).flatten();
            match (old, new) {
                (Some(old), Some(new)) if old.handle == new.handle => {
                    if !same_types
                        || (old.record.bytes, old.body.bytes) != (new.record.bytes, new.body.bytes)
                    {
                        self.actors(new.handle, old, new);
                    }
                }
                (None, None) if old_generation == new_generation => {}
                (None, None) => {
                    self.subject.actor = None;
                    self.changed(
                        &format!("(generation of free slot {slot})"),
                        old_generation,
                        new_generation,
                    );
                }
                _ => {
                    old.into_iter().for_each(|actor| self.lone_actor(actor, ChangeKind::Despawned));
                    new.into_iter().for_each(|actor| self.lone_actor(actor, ChangeKind::Spawned));
                }
            }
        }

        // These follow from any change above, so they are worth a line only on their own.
        self.subject.actor = None;
        if *self.count == first {
            if let Some((old, new)) =
                before.by_age.iter().zip(&after.by_age).find(|(old, new)| old != new)
            {
                self.changed("(slot to evict first, where the orders part)", old, new);
            }
            if !same_types {
                self.changed(
                    "(fields)",
                    &*before.record,
                    format_args!("{}, laid out differently", *after.record),
                );
            }
        }
    }

    fn actors(&mut self, handle: Handle<Actor>, before: ActorImage<'_>, after: ActorImage<'_>) {
        self.subject.actor = Some(handle);
        self.values(&mut String::new(), before.record, after.record);
        self.values(&mut "body".into(), before.body, after.body);
    }

    fn values(&mut self, path: &mut String, before: Value<'_>, after: Value<'_>) {
        let same_type = before.ty.same_shape(after.ty);
        if same_type && before.bytes == after.bytes {
            return;
        }
        let first = *self.count;
        match (before.read(), after.read()) {
            (Reading::Struct, Reading::Struct) if !same_type => {
                self.fields_by_name(path, before, after)
            }
            (Reading::Variant(old), Reading::Variant(new)) if old == new => {
                Step::Field(new).within(path, |path| self.fields_by_name(path, before, after));
            }
            (Reading::Struct, Reading::Struct) | (Reading::Items(_), Reading::Items(_)) => {
                let (mut olds, mut news) = (before.children(), after.children());
                loop {
                    let (old, new) = (olds.next(), news.next());
                    let Some((step, _)) = old.or(new) else { break };
                    let [old, new] = [old, new].map(|child| child.map(|(_, value)| value));
                    if !same_type || old.map(|old| old.bytes) != new.map(|new| new.bytes) {
                        step.within(path, |path| self.children(path, old, new));
                    }
                }
            }
            _ => {
                let (old, new) = (before.to_string(), after.to_string());
                if old != new {
                    self.changed(path, old, new);
                }
            }
        }
        if same_type && *self.count == first {
            self.changed(
                path,
                format_args!("{before} ({})", before.bits()),
                format_args!("{after} ({})", after.bits()),
            );
        }
    }

    fn fields_by_name(&mut self, path: &mut String, before: Value<'_>, after: Value<'_>) {
        let mut fields = BTreeMap::<_, [Option<Value<'_>>; 2]>::new();
        for (side, value) in [before, after].into_iter().enumerate() {
            value
                .children()
                .for_each(|(step, field)| fields.entry(step).or_default()[side] = Some(field));
        }
        for (step, [old, new]) in fields {
            step.within(path, |path| self.children(path, old, new));
        }
    }

    fn children(&mut self, path: &mut String, before: Option<Value<'_>>, after: Option<Value<'_>>) {
        let show =
            |value: Option<Value<'_>>| value.map_or(ABSENT.into(), |value| value.to_string());
        match (before, after) {
            (Some(before), Some(after)) => self.values(path, before, after),
            _ => self.changed(path, show(before), show(after)),
        }
    }
}
