//! Migrating a save's stores together, since a value can move from one to another.

use super::declaration::{Declaration, Edit};
use super::doubts::Survey;
use super::editing::{Editor, carry, in_the_way};
use super::matching::Matcher;
use super::plan::Plan;
use super::sites::{BODY, GLOBALS, Path, RECORD, Site, sites, survey};
use super::tree::{Frame, Node, Parts};
use castwork_core::StoreName;
use castwork_core::schema::{Shared, Type};
use std::cell::RefCell;

/// A value, or a pool's actors, as a record and a body. What is no kind has a body of no size.
pub(crate) struct SavedStore<'a> {
    pub name: StoreName,
    pub label: &'a str,
    pub types: [&'a Shared<Type>; 2],
    /// `None` for a kind that is dropped, which values may have moved out of first.
    pub today: Option<[&'static Type; 2]>,
    pub live: usize,
    pub columns: [&'a [u8]; 2],
}

pub(crate) struct Columns {
    /// How a store's records are made, and its bodies.
    pub plans: [Column; 2],
    /// The paths of the fields that get their defaults: `bag[].count`, `body.x`.
    pub unsaved: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Column {
    /// From the saved column of its own.
    Alone(Plan),
    /// From each actor's saved record followed by its body.
    Joined(Plan),
}

impl Columns {
    pub fn copying(types: [&Type; 2]) -> Self {
        Self { plans: types.map(|ty| Column::Alone(Plan::copy(ty.size))), unsaved: Vec::new() }
    }
}

impl SavedStore<'_> {
    fn roots(&self) -> [&'static str; 2] {
        [if self.name == StoreName::GLOBALS { GLOBALS } else { RECORD }, BODY]
    }

    fn today(&self) -> impl Iterator<Item = (Path, Option<&'static Type>)> {
        let types = self.today.map_or([None; 2], |types| types.map(Some));
        self.roots().map(|root| Path::new(self.name, root)).into_iter().zip(types)
    }

    fn names(&self, name: &str) -> bool {
        self.types.iter().any(|ty| ty.any_part(&|part| part.name == name))
    }

    pub fn is_as_today(&self) -> bool {
        self.today
            .is_some_and(|today| [0, 1].iter().all(|&it| self.types[it].same_shape(today[it])))
    }

    fn frame(&self) -> Frame {
        let ([record, body], [first, second]) = (self.types, self.roots());
        let parts =
            [(first, Node::new(record, 0, false)), (second, Node::new(body, record.size, false))];
        Frame::new(
            record.size + body.size,
            Node::group(parts.map(|(name, node)| (name.into(), node)).into()),
        )
    }

    fn columns(&self, frame: &Frame, today: [&Type; 2], matcher: &mut Matcher) -> Columns {
        let Parts::Fields(roots) = &frame.root.parts else { unreachable!("it began as a group") };
        let [record, body] = self.types.map(|ty| ty.size);
        let plans = [(0, self.label, 0..record), (1, BODY, record..record + body)].map(
            |(index, at, own)| {
                let plan = matcher.whole(at, frame.row.width(), &roots[index].1, today[index]);
                match plan.reading(own) {
                    Some(alone) => Column::Alone(alone),
                    None => Column::Joined(frame.row.read(plan)),
                }
            },
        );
        let mut unsaved = std::mem::take(&mut matcher.unsaved);
        for at in &mut unsaved {
            if at.strip_prefix(self.label).is_some_and(|rest| rest.starts_with('.')) {
                at.drain(..=self.label.len());
            }
        }
        Columns { plans, unsaved }
    }
}

/// The columns of each store that is kept, after the declarations that follow the first `done`, and
/// the turns of those that changed anything.
pub(crate) fn plan_stores(
    list: &[Declaration],
    done: usize,
    goes_by_types: bool,
    stores: &[SavedStore<'_>],
    problems: &mut Vec<String>,
) -> (Vec<Option<Columns>>, Vec<usize>) {
    let (sites, owners) = survey(list, done, stores.iter().flat_map(SavedStore::today));
    let is_renamed = |saved: &str, today: &str| {
        let mut types_today = stores.iter().flat_map(|store| store.today.into_iter().flatten());
        !types_today.any(|ty| ty.any_part(&|part| part.name == saved))
            && !stores.iter().any(|store| store.names(today))
    };
    let (mut frames, mut turns) = (Frames { stores, made: Vec::new() }, Vec::new());
    let aliases = RefCell::default();
    let mut editor = Editor {
        list,
        goes_by_types,
        is_renamed: &is_renamed,
        aliases: &aliases,
        problems: Vec::new(),
    };
    for (turn, declaration) in (1..).zip(list).skip(done) {
        let Some(ty) = declaration.edited() else { continue };
        aliases.borrow_mut().clear();
        for store in stores {
            let owners = Vec::from_iter(
                owners.iter().filter(|it| it.turn == turn && it.path.store == store.name),
            );
            if store.names(&ty.name) || owners.iter().any(|owner| owner.is_inferred) {
                let is_renamed = &|saved: &str| is_renamed(saved, &ty.name);
                let survey = Survey {
                    declaration,
                    turn,
                    owners,
                    is_renamed,
                    label: store.label,
                    aliases: &aliases,
                };
                survey.mark(&mut frames.get(store.name).expect("it is a store").root);
            }
        }
        let sites = sites.iter().filter(|site| site.turn == turn);
        turns.extend(
            sites.filter(|site| frames.apply(site, &mut editor) == Some(true)).map(|_| turn),
        );
    }

    let mut matcher = Matcher { problems: editor.problems, ..Matcher::default() };
    let columns = stores.iter().map(|store| {
        let today = store.today?;
        Some(match frames.made.iter().find(|(name, _)| *name == store.name) {
            Some((_, frame)) => store.columns(frame, today, &mut matcher),
            None if store.is_as_today() => Columns::copying(today),
            None => store.columns(&store.frame(), today, &mut matcher),
        })
    });
    let columns = columns.collect();
    // Every kind has the body's problems.
    for problem in matcher.problems {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    (columns, turns)
}

/// Whether a save's names and types allow that the first `done` declarations came before it.
pub(crate) fn could_follow(list: &[Declaration], done: usize, stores: &[SavedStore<'_>]) -> bool {
    let mut sites = sites(list, 0, stores.iter().flat_map(SavedStore::today));
    sites.retain(|site| site.turn <= done);
    let mut frames = Frames { stores, made: Vec::new() };
    sites.iter().enumerate().filter(|(_, site)| site.if_named.is_none()).all(|(index, site)| {
        let follow = |path: Path, later: &Site<'_>| match (
            later.edit,
            path.moved(&later.path, &later.target),
        ) {
            (Edit::Rename(_), Some(moved)) if later.if_named.is_none() => Some(moved),
            (_, None) if !path.holds(&later.path) => Some(path),
            _ => None,
        };
        let Some(path) = sites[index + 1..].iter().try_fold(site.target.clone(), follow) else {
            return true;
        };
        let Some(Frame { row, root }) = frames.get(path.store) else { return true };
        let (mut has_parent, mut saved) = (false, None);
        root.visit(row, (&path.steps[..path.steps.len() - 1], 1), &mut |_, _| has_parent = true);
        root.visit(row, (&path.steps, 1), &mut |_, node| saved = Some(node.ty.clone()));
        match (site.edit, saved) {
            (Edit::Rename(_), None) => !has_parent,
            // Only a type that could not have come back shows that the conversion is still to come.
            (Edit::Convert(it), Some(saved)) if saved.same_shape(it.from) => {
                saved.same_shape(it.to) || Matcher::loads(it.to, it.from)
            }
            _ => true,
        }
    })
}

/// The frames of the stores that declarations reach.
struct Frames<'s> {
    stores: &'s [SavedStore<'s>],
    made: Vec<(StoreName, Frame)>,
}

impl<'s> Frames<'s> {
    fn store(&self, name: StoreName) -> Option<&'s SavedStore<'s>> {
        self.stores.iter().find(|store| store.name == name)
    }

    fn get(&mut self, name: StoreName) -> Option<&mut Frame> {
        if self.made.iter().all(|(made, _)| *made != name) {
            self.made.push((name, self.store(name)?.frame()));
        }
        self.made.iter_mut().find(|(made, _)| *made == name).map(|(_, frame)| frame)
    }

    fn apply(&mut self, site: &Site<'_>, editor: &mut Editor<'_>) -> Option<bool> {
        let (from, to) = (site.path.store, site.target.store);
        let reshapes = matches!(site.edit, Edit::Convert(it) if it.reshapes());
        if editor.goes_by_types && reshapes && self.store(from)?.is_as_today() {
            return None;
        }
        if from == to {
            let Frame { row, root } = self.get(from)?;
            return Some(editor.apply(site, row, root));
        }
        let Frame { row, root } = self.get(site.if_named.as_ref().map_or(from, |it| it.0.store))?;
        editor.holds(site, row, root).then_some(())?;
        let (store, Frame { row, root }) = (self.store(from)?, self.get(from)?);
        editor.check_made(site, row, root);
        // The globals keep their own until it is dropped, since a save may have no actor to take it.
        let mut kept = (from == StoreName::GLOBALS).then(|| root.clone());
        let (node, row) =
            (kept.as_mut().unwrap_or(root).take(&site.path.steps, site.turn)?, row.clone());
        match store.live {
            0 => {}
            1 => {
                let frame = self.get(to)?;
                let node = carry(node, &row, &store.columns.concat(), frame);
                if frame.root.put(&site.target.steps, site.turn, node).is_none() {
                    editor.problems.push(in_the_way(site));
                }
            }
            live => editor.problems.push(format!(
                "`{}` has room for one value, and the save has {live} of `{}` alive",
                site.declaration, store.label
            )),
        }
        Some(true)
    }
}
