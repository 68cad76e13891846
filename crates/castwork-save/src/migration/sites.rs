//! Finding where each declaration applied, by undoing the later ones from today's types.

use super::declaration::{Declaration, Edit, is_declared, same_type, steps, wrapped};
use castwork_core::StoreName;
use castwork_core::schema::{Field, Shape, Type};

// The first step of a path in a store.
pub(super) const RECORD: &str = "self";
pub(super) const BODY: &str = "body";
pub(super) const GLOBALS: &str = "globals";
/// The step into an array or a list.
pub(super) const ITEM: &str = "[]";

/// The store of a path that lies in what a conversion takes or gives.
pub(super) const LONE_VALUE: StoreName = StoreName::RUNNER;

/// Where a value lay at some point in the game's past.
#[derive(Clone, PartialEq)]
pub(super) struct Path {
    pub store: StoreName,
    pub steps: Vec<&'static str>,
}

impl Path {
    pub fn new(store: StoreName, first: &'static str) -> Self {
        Self { store, steps: vec![first] }
    }

    fn join(&self, steps: impl IntoIterator<Item = &'static str>) -> Self {
        Self { store: self.store, steps: self.steps.iter().copied().chain(steps).collect() }
    }

    /// Whether `other` is this or lies inside it.
    pub fn holds(&self, other: &Self) -> bool {
        self.store == other.store && other.steps.starts_with(&self.steps)
    }

    /// Where this lies once `from` has moved to `to`, if `from` holds it.
    pub fn moved(&self, from: &Self, to: &Self) -> Option<Self> {
        from.holds(self).then(|| to.join(self.steps[from.steps.len()..].iter().copied()))
    }
}

/// One declaration, in one of the places where its type lay.
pub(super) struct Site<'m> {
    /// Its position in the list, from 1.
    pub turn: usize,
    pub declaration: &'m Declaration,
    pub edit: &'m Edit,
    /// What it edits.
    pub path: Path,
    /// Where that is afterwards.
    pub target: Path,
    /// It holds only if the saved type at this path has this name.
    pub if_named: Option<(Path, &'static str)>,
    /// Whether its type is stored nowhere today, so that nothing tells what it was called before.
    pub is_orphan: bool,
    /// Whether a later conversion gives what it edits another type.
    pub reshaped_later: bool,
}

/// A value that had a declaration's type, as far as today's types and the list can tell.
pub(super) struct Owner {
    pub turn: usize,
    pub path: Path,
    /// Whether only today's type of its field says so.
    pub is_inferred: bool,
}

/// What is known of a path.
#[derive(Clone, Copy)]
enum Label {
    Type(&'static Type),
    /// It may be gone today, so that only the save can name its type.
    Unknown,
    Reshaped,
}

/// The sites of the declarations after the first `done`, in order. `today` has the types that are
/// stored now: `None` for a kind that is gone.
pub(super) fn sites<'m>(
    list: &'m [Declaration],
    done: usize,
    today: impl IntoIterator<Item = (Path, Option<&'static Type>)>,
) -> Vec<Site<'m>> {
    survey(list, done, today).0
}

/// The sites, and the values that they lie in.
pub(super) fn survey<'m>(
    list: &'m [Declaration],
    done: usize,
    today: impl IntoIterator<Item = (Path, Option<&'static Type>)>,
) -> (Vec<Site<'m>>, Vec<Owner>) {
    let edited: Vec<_> = list[done..].iter().filter_map(Declaration::edited).collect();
    if edited.is_empty() {
        return Default::default();
    }
    let mut past = Past { edited, labels: Vec::new() };
    for (mut path, ty) in today {
        ty.into_iter().for_each(|ty| past.label(&mut path, ty));
        if ty.is_none_or(|ty| ty.name == "()") {
            past.labels.push((path, Label::Unknown));
        }
    }
    let (mut found, mut owners) = (Vec::new(), Vec::new());
    for (index, declaration) in list.iter().enumerate().skip(done).rev() {
        let sites = past.sites_of(index + 1, declaration);
        owners.extend(past.owners_of(index + 1, declaration));
        sites.iter().for_each(|site| past.undo(site));
        found.extend(sites);
    }
    found.reverse();
    (found, owners)
}

struct Past {
    /// Only these are worth a label.
    edited: Vec<&'static Type>,
    labels: Vec<(Path, Label)>,
}

impl Past {
    fn label(&mut self, path: &mut Path, ty: &'static Type) {
        if self.edited.iter().any(|edited| edited.name == ty.name) {
            self.labels.push((path.clone(), Label::Type(ty)));
        }
        match (wrapped(ty), &ty.shape) {
            (Some(inner), _) => self.label(path, inner),
            (_, Shape::Struct(fields)) => self.label_fields(path, fields),
            (_, Shape::Enum(variants)) => variants.iter().for_each(|variant| {
                self.label_fields(&mut path.join([&*variant.name]), &variant.fields);
            }),
            (_, Shape::Array { item, .. } | Shape::List { item, .. }) => {
                self.label(&mut path.join([ITEM]), item);
            }
            _ => {}
        }
    }

    fn label_fields(&mut self, path: &mut Path, fields: &'static [Field]) {
        for field in fields {
            path.steps.push(&field.name);
            self.label(path, &field.ty);
            path.steps.pop();
        }
    }

    fn is_reshaped(&self, path: &Path) -> bool {
        self.labels.iter().any(|(at, label)| matches!(label, Label::Reshaped) && at.holds(path))
    }

    fn owners_of(&self, turn: usize, declaration: &Declaration) -> impl Iterator<Item = Owner> {
        let owner = move |(path, label): &(Path, Label)| {
            let (ty, is_converted) = (declaration.edited()?, self.is_reshaped(path));
            let is_inferred = match label {
                // Two modules can each have a type of one name.
                Label::Type(it) if it.name == ty.name => same_type(it, ty) && !is_converted,
                Label::Unknown => false,
                _ => return None,
            };
            Some(Owner { turn, path: path.clone(), is_inferred })
        };
        self.labels.iter().filter_map(owner)
    }

    fn sites_of<'m>(&self, turn: usize, declaration: &'m Declaration) -> Vec<Site<'m>> {
        let Declaration::Edit(ty, name, edit) = declaration else { return Vec::new() };
        // A whole conversion may give an old copy of a type, which has the type's name.
        let is_it =
            |(_, label): &(Path, Label)| matches!(label, Label::Type(it) if same_type(it, ty));
        let is_copy = name.is_empty() && is_declared(ty) && !self.labels.iter().any(is_it);
        let mut owners: Vec<(&Path, bool)> = Vec::new();
        for is_known in [true, false] {
            for (path, label) in &self.labels {
                let fits = match label {
                    Label::Type(it) => {
                        let is_namesake = path.store != LONE_VALUE && it.name == ty.name;
                        is_known && (same_type(it, ty) || is_copy && is_namesake)
                    }
                    Label::Unknown => !is_known,
                    Label::Reshaped => false,
                };
                if fits && owners.iter().all(|&(owner, _)| owner != path) {
                    owners.push((path, is_known));
                }
            }
        }
        let is_stored = owners.iter().any(|&(_, is_known)| is_known);
        let site = |(owner, is_known): (&Path, bool)| {
            let path = follow(owner, ty, name)?;
            let target = match edit {
                Edit::Rename(new) => follow(owner, ty, new)?,
                _ => path.clone(),
            };
            let reshaped_later = self.is_reshaped(&path);
            let if_named = (!is_known).then(|| (owner.clone(), &*ty.name));
            Some(Site {
                turn,
                declaration,
                edit,
                path,
                target,
                if_named,
                is_orphan: !is_stored,
                reshaped_later,
            })
        };
        owners.into_iter().filter_map(site).collect()
    }

    fn undo(&mut self, site: &Site<'_>) {
        let Site { path, target, .. } = site;
        if site.if_named.is_some() && path.store == target.store && path.steps[0] == target.steps[0]
        {
            // The edit may not have been here, and no known type lies where it may have been.
            return;
        }
        match site.edit {
            Edit::Rename(_) => {
                // A variant can have merged into one that was there already.
                let merges =
                    matches!(site.declaration.edited(), Some(Type { shape: Shape::Enum(_), .. }));
                let moved = |(at, label): &(Path, Label)| Some((at.moved(target, path)?, *label));
                let moved: Vec<_> = self.labels.iter().filter_map(moved).collect();
                // The globals keep what they give.
                let stays = path.store == StoreName::GLOBALS && target.store != path.store;
                self.labels
                    .retain(|(at, _)| (stays || !path.holds(at)) && (merges || !target.holds(at)));
                self.labels.extend(moved);
                // What it moved out of may not be there today.
                let parents = (2..path.steps.len()).map(|len| path.steps[..len].to_vec());
                let parents = parents.map(|steps| Path { store: path.store, steps });
                let left = parents.filter(|parent| !parent.holds(target));
                self.labels.extend(left.map(|parent| (parent, Label::Unknown)));
            }
            Edit::Drop => self.labels.retain(|(at, _)| !path.holds(at)),
            Edit::Convert(conversion) if conversion.retypes() => {
                // Earlier declarations may call a whole type by today's name or by its old copy's.
                let is_whole = matches!(site.declaration, Declaration::Edit(_, "", _));
                self.labels.retain(|(at, _)| !path.holds(at) || is_whole && at == path);
                self.labels.extend([Label::Reshaped, Label::Unknown].map(|it| (path.clone(), it)));
                self.label(&mut path.clone(), conversion.from);
            }
            Edit::Convert(conversion) => self.label(&mut path.clone(), conversion.from),
        }
    }
}

/// Where a declaration's path leads from a value of its type. A kind's record that is stored inside
/// something else has no body.
fn follow(owner: &Path, ty: &Type, path: &'static str) -> Option<Path> {
    let has_field =
        |name| matches!(&ty.shape, Shape::Struct(all) if all.iter().any(|it| it.name == name));
    match path.split_once('.') {
        Some((RECORD, rest)) => Some(owner.join(steps(ty, rest))),
        Some((first @ (BODY | GLOBALS), rest))
            if owner.steps == [RECORD] && owner.store.is_game() =>
        {
            let store = if first == BODY { owner.store } else { StoreName::GLOBALS };
            Some(Path::new(store, first).join(rest.split('.')))
        }
        Some((first @ (BODY | GLOBALS), _)) if !has_field(first) => None,
        _ => Some(owner.join(steps(ty, path))),
    }
}
