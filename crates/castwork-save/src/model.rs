//! Random histories of a game, with each version's save loaded into each later one.
//!
//! The edits draw on a few names, so that names are used again all the time. The model applies each
//! edit to the values themselves. It is a unit test since it makes its types at run time.

use crate::load::{Game, load_into};
use crate::migration::{Conversion, Declaration, Edit};
use crate::{Migration, format};
use castwork_core::__private::CastLayout;
use castwork_core::image::{Loader, Reading, Store, Value};
use castwork_core::schema::{CastSchema, Field, KindSchema, Shape, Shared, Type, Variant};
use castwork_core::{Arena, Plain, Policy, StoreName};
use fastrand::Rng;
use std::collections::BTreeMap;

type Name = &'static str;
const NAMES: [Name; 4] = ["a", "b", "c", "d"];
const DEFAULT: u32 = 7;

/// The game's structs. The hero holds `stats` and a `mood`, and each monster holds two `stats`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Hero,
    Monster,
    Stats,
    Body,
    Globals,
}
use Owner::*;

#[derive(Clone, Copy, Debug)]
enum Change {
    Add(Owner, Name),
    Widen(Owner, Name),
    Rename(Owner, Name, Name),
    Drop(Owner, Name),
    /// From this size to that one.
    Convert(Owner, Name, usize, usize),
    /// For the hero, or from the globals to every monster.
    Move((Owner, Name), (Owner, Name)),
    AddVariant(Name),
    RenameVariant(Name, Name),
    /// The monsters go, and a new kind takes their number.
    Replace,
}

#[derive(Clone, Default)]
struct Version {
    /// Each field's size.
    fields: BTreeMap<(Owner, Name), usize>,
    variants: Vec<Name>,
    replaced: usize,
}

/// Each number by the path that prints it. One that is missing has the default.
#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    numbers: BTreeMap<String, u32>,
    mood: String,
    monsters: usize,
}

/// Where the values of a struct lie. The hero's comes first.
fn homes(owner: Owner) -> &'static [&'static str] {
    match owner {
        Hero => &["hero"],
        Monster => &["monster0", "monster1"],
        Stats => &[
            "hero.stats",
            "monster0.stats.0",
            "monster0.stats.1",
            "monster1.stats.0",
            "monster1.stats.1",
        ],
        Body => &["hero.body", "monster0.body", "monster1.body"],
        Globals => &["globals"],
    }
}

fn converted(number: u32) -> u8 {
    (number * 3 + 1) as u8
}

impl Version {
    /// Makes a random change, or several that go together.
    fn change(&mut self, rng: &mut Rng) -> Vec<Change> {
        let owners = [Hero, Monster, Stats, Body, Globals];
        let (owner, other) = (owners[rng.usize(..5)], owners[rng.usize(..5)]);
        let (a, b) = (NAMES[rng.usize(..4)], NAMES[rng.usize(..4)]);
        let (size, has_variant) =
            (self.fields.get(&(owner, a)).copied(), self.variants.contains(&a));
        let is_free = |owner| !self.fields.contains_key(&(owner, b));
        let can_move = matches!(
            (owner, other),
            (Hero, Stats | Body | Globals) | (Stats | Body, Hero) | (Globals, Monster)
        );
        let changes = match (rng.u8(..12), size) {
            (0..3, None) => vec![Change::Add(owner, a)],
            (0, Some(1 | 2)) => vec![Change::Widen(owner, a)],
            (1 | 2, Some(_)) if is_free(owner) => vec![Change::Rename(owner, a, b)],
            (3, Some(_)) => vec![Change::Drop(owner, a)],
            (4, Some(size)) => vec![Change::Convert(owner, a, size, 1 << rng.u8(..2))],
            (5..10, Some(_)) if can_move && is_free(other) => {
                let others_lose_it = (owner != Hero).then_some(Change::Drop(owner, a));
                [Change::Move((owner, a), (other, b))].into_iter().chain(others_lose_it).collect()
            }
            (10, _) if !has_variant => vec![Change::AddVariant(a)],
            (10, _) if a != b => vec![Change::RenameVariant(a, b)],
            (11, _) if rng.u8(..4) == 0 => vec![Change::Replace],
            _ => return self.change(rng),
        };
        changes.iter().for_each(|&change| self.apply(change));
        changes
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Add(owner, name) => _ = self.fields.insert((owner, name), 1),
            Change::Widen(owner, name) => *self.fields.get_mut(&(owner, name)).unwrap() *= 2,
            Change::Rename(owner, a, b) => self.apply(Change::Move((owner, a), (owner, b))),
            Change::Drop(owner, name) => _ = self.fields.remove(&(owner, name)),
            Change::Convert(owner, name, _, size) => _ = self.fields.insert((owner, name), size),
            Change::Move(from, to) => {
                let size = self.fields.remove(&from).unwrap();
                self.fields.insert(to, size);
            }
            Change::AddVariant(name) => self.variants.insert(0, name),
            Change::RenameVariant(a, b) => {
                self.variants.retain(|&name| name != a && name != b);
                self.variants.push(b);
            }
            Change::Replace => self.replaced += 1,
        }
    }

    fn mood(&self) -> &'static Type {
        let variant = |&name: &Name| Variant { name: name.into(), fields: Shared::Static(&[]) };
        let shape = Shape::Enum(Shared::Owned(self.variants.iter().map(variant).collect()));
        leak(Type { name: "Mood".into(), size: 1, shape })
    }

    fn type_of(&self, owner: Owner) -> &'static Type {
        let own = self.fields.iter().filter(|((of, _), _)| *of == owner);
        let mut fields: Vec<_> = own
            .map(|(&(_, name), size)| {
                (name, [u8::TYPE, u16::TYPE, u32::TYPE][size.ilog2() as usize])
            })
            .collect();
        match owner {
            Hero => fields.extend([("stats", self.type_of(Stats)), ("mood", self.mood())]),
            Monster => {
                let item = Shared::Static(self.type_of(Stats));
                let array = Type {
                    name: "array".into(),
                    size: 2 * item.size,
                    shape: Shape::Array { item, len: 2 },
                };
                fields.push(("stats", leak(array)));
            }
            _ => {}
        }
        let mut size = 0;
        let field = |(name, ty): (Name, &'static Type)| {
            size += ty.size;
            let default: fn(&mut [u8]) =
                |bytes| bytes.copy_from_slice(&DEFAULT.to_le_bytes()[..bytes.len()]);
            let default = NAMES.contains(&name).then_some(default);
            Field { name: name.into(), offset: size - ty.size, ty: Shared::Static(ty), default }
        };
        let shape = Shape::Struct(Shared::Owned(fields.into_iter().map(field).collect()));
        let name = if owner == Monster {
            format!("Monster{}", self.replaced)
        } else {
            format!("{owner:?}")
        };
        leak(Type { name: name.into(), size, shape })
    }

    fn layout(&self) -> (&'static CastSchema, &'static CastLayout) {
        let kind = |(number, owner)| {
            let record = self.type_of(owner);
            KindSchema { name: &record.name, number, record, capacity: 2, policy: Policy::Reject }
        };
        let kinds = leak([(0, Hero), (1, Monster)].map(kind));
        let cast = leak(CastSchema {
            base: 0,
            kinds,
            names: leak([kinds[0].name, kinds[1].name]),
            body: self.type_of(Body),
            globals: self.type_of(Globals),
            grid: None,
            spare: 0,
            migration: Some(|| unreachable!("the test gives it")),
        });
        let (pools, indices) =
            (leak(CastLayout::pools::<2>(cast)), leak(CastLayout::indices::<2>(cast)));
        (cast, leak(CastLayout::new(cast, pools, indices)))
    }

    /// The declaration of a change, as this version would write it.
    fn declaration(&self, change: Change, then: &Self) -> Option<Declaration> {
        let gone = |owner| owner == Monster && then.replaced != self.replaced;
        let edit = |owner, path, edit| {
            Declaration::Edit(if gone(owner) { then } else { self }.type_of(owner), path, edit)
        };
        let path = |(owner, name): (Owner, Name)| match owner {
            Hero | Monster => name,
            _ => format!("{owner:?}.{name}").to_lowercase().leak(),
        };
        Some(match change {
            Change::Add(..) | Change::Widen(..) | Change::AddVariant(_) => return None,
            Change::Rename(owner, a, b) => edit(owner, a, Edit::Rename(b)),
            Change::Drop(owner, name) => edit(owner, name, Edit::Drop),
            Change::Convert(owner, name, from, to) => {
                let conversion = match (from, to) {
                    (1, 1) => Conversion::new(|n: u8| converted(n.into())),
                    (2, 1) => Conversion::new(|n: u16| converted(n.into())),
                    (_, 1) => Conversion::new(converted),
                    (1, _) => Conversion::new(|n: u8| u16::from(converted(n.into()))),
                    (2, _) => Conversion::new(|n: u16| u16::from(converted(n.into()))),
                    _ => Conversion::new(|n: u32| u16::from(converted(n))),
                };
                edit(owner, name, Edit::Convert(conversion))
            }
            Change::Move(from, to) => edit(
                if to.0 == Monster { Monster } else { Hero },
                path(from),
                Edit::Rename(path(to)),
            ),
            Change::RenameVariant(a, b) => Declaration::Edit(self.mood(), a, Edit::Rename(b)),
            Change::Replace => Declaration::DropStore(StoreName::game(1)),
        })
    }
}

impl State {
    fn apply(&mut self, change: Change) {
        let at = |home: &str, name: Name| format!("{home}.{name}");
        match change {
            Change::Add(..) | Change::Widen(..) | Change::AddVariant(_) => {}
            Change::Rename(owner, a, b) => homes(owner).iter().for_each(|home| {
                let number = self.numbers.remove(&at(home, a));
                self.numbers.extend(number.map(|number| (at(home, b), number)));
            }),
            Change::Drop(owner, name) => {
                homes(owner).iter().for_each(|home| _ = self.numbers.remove(&at(home, name)))
            }
            Change::Convert(owner, name, ..) => homes(owner).iter().for_each(|home| {
                self.numbers.entry(at(home, name)).and_modify(|n| *n = converted(*n).into());
            }),
            Change::Move((from, a), (to, b)) => {
                let Some(number) = self.numbers.remove(&at(homes(from)[0], a)) else { return };
                let count = if to == Monster { self.monsters } else { 1 };
                self.numbers.extend(homes(to)[..count].iter().map(|home| (at(home, b), number)));
            }
            Change::RenameVariant(a, b) if self.mood == a => self.mood = b.into(),
            Change::RenameVariant(..) => {}
            Change::Replace => {
                self.numbers.retain(|path, _| !path.starts_with("monster"));
                self.monsters = 0;
            }
        }
    }

    fn of(arena: &Arena) -> Self {
        let mut state = Self::default();
        for store in arena.image().stores {
            match store {
                Store::Value(globals) => state.read("globals".into(), globals.value()),
                Store::Pool(pool) => pool.actors().enumerate().for_each(|(index, actor)| {
                    let is_hero = pool.stats.label == "Hero";
                    let home = homes(if is_hero { Hero } else { Monster })[index];
                    state.monsters += usize::from(!is_hero);
                    state.read(home.into(), actor.record);
                    state.read(format!("{home}.body"), actor.body);
                }),
                _ => {}
            }
        }
        state
    }

    fn read(&mut self, path: String, value: Value<'_>) {
        use castwork_core::image::Step;
        match value.read() {
            Reading::Unsigned(number) => _ = self.numbers.insert(path, number as u32),
            Reading::Variant(name) => self.mood = name.into(),
            _ => value.children().for_each(|(step, child)| match step {
                Step::Field(name) => self.read(format!("{path}.{name}"), child),
                Step::Index(index) => self.read(format!("{path}.{index}"), child),
            }),
        }
    }

    fn without_defaults(mut self) -> Self {
        self.numbers.retain(|_, number| *number != DEFAULT);
        self
    }
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// A hero and two monsters, with random values.
fn played(version: &Version, layout: &'static CastLayout, rng: &mut Rng) -> Arena {
    let (empty, mut arena) = (Arena::__of(layout), Arena::__of(layout));
    let mut loader = Loader::new(&mut arena);
    let mut fill = |bytes: &mut [u8]| bytes.fill_with(|| rng.u8(8..60));
    fill(loader.globals());
    for (live, pool) in (1..).zip(empty.image().pools()) {
        let mut pool = pool.clone();
        (pool.generations, pool.stats.peak) = (&[[1, 0, 0, 0]; 2][..live], live);
        let (records, bodies) = loader.slots(&pool).unwrap();
        fill(records);
        fill(bodies);
        if let (1, Some(mood)) = (live, records.last_mut()) {
            *mood %= version.variants.len() as u8;
        }
    }
    arena
}

/// The same save without its empty list of declarations.
fn in_format_1(mut save: Vec<u8>) -> Vec<u8> {
    save.drain(24..28);
    save.truncate(save.len() - 8);
    let (catalog, len) = (bytemuck::pod_read_unaligned::<u32>(&save[12..16]), save.len() as u32);
    save[8..20].copy_from_slice(bytemuck::bytes_of(&[1, catalog - 4, len + 8]));
    save.extend(twox_hash::XxHash3_64::oneshot(&save).to_le_bytes());
    save
}

/// Tells how many loads there were, and how many were refused.
fn load_each_pair(seed: u64, is_dated: bool) -> [usize; 2] {
    let rng = &mut Rng::with_seed(seed);
    let mut version = Version { variants: vec!["a", "b"], ..Version::default() };
    (0..14).for_each(|_| _ = version.change(rng));
    // Each version, with the changes that led to it.
    let mut history = vec![(version.clone(), Vec::new())];
    for _ in 0..rng.usize(5..12) {
        let changes = version.change(rng);
        history.push((version.clone(), changes));
    }
    let migration_of = |index: usize| {
        let declare = |at: usize, &change| {
            // A kind that has gone is named by its last type.
            let same_kind = |(later, _): &&(Version, _)| later.replaced == history[at].0.replaced;
            history[index].0.declaration(change, &history[..=index].iter().rfind(same_kind)?.0)
        };
        let list =
            (1..=index).flat_map(|at| history[at].1.iter().filter_map(move |it| declare(at, it)));
        Migration { list: list.collect(), ..Migration::new() }
    };
    let games: Vec<_> =
        (0..history.len()).map(|it| (history[it].0.layout(), migration_of(it))).collect();

    let mut counts = [0; 2];
    for (old, ((cast, layout), migration)) in games.iter().enumerate() {
        let arena = played(&history[old].0, layout, rng);
        let marks: Vec<_> = migration.marks().filter(|_| is_dated).collect();
        let (save, mut expected) = (format::write(cast, &marks, arena.image()), State::of(&arena));
        let save = if is_dated { save } else { in_format_1(save) };
        for (new, ((cast, layout), migration)) in games.iter().enumerate().skip(old) {
            history[new].1.iter().filter(|_| new > old).for_each(|&change| expected.apply(change));
            let story = || {
                format!(
                    "seed {seed}, {old} to {new}: {:?}",
                    Vec::from_iter(history[1..=new].iter().map(|it| &it.1))
                )
            };
            counts[0] += 1;
            match load_into(
                &save,
                &Game { cast, migration, extra: None },
                || Arena::__of(layout),
                |it| it,
            ) {
                Ok(loaded) => assert_eq!(
                    State::of(&loaded.cast).without_defaults(),
                    expected.clone().without_defaults(),
                    "{}",
                    story()
                ),
                Err(error) if !is_dated && error.to_string().contains("`.date(0x") => {
                    counts[1] += 1
                }
                Err(error) => panic!("{error:?}\n{}", story()),
            }
        }
    }
    counts
}

#[test]
fn a_dated_save_always_loads_with_each_value_right() {
    (0..SEEDS).for_each(|seed| assert_eq!(load_each_pair(seed, true)[1], 0));
}

#[test]
fn an_undated_save_loads_right_or_is_asked_its_date() {
    let counts = (0..SEEDS).map(|seed| load_each_pair(seed, false));
    let [loads, refused] = counts.fold([0; 2], |[a, b], [c, d]| [a + c, b + d]);
    assert!(0 < refused && refused < loads / 2, "{refused} of {loads}");
}

const SEEDS: u64 = 500;
