//! One entry of a migration's list.

use super::plan::Plan;
use castwork_core::schema::{Shape, Type};
use castwork_core::{GAME_BASE, Plain, StoreName};
use std::fmt;
use twox_hash::XxHash3_64;

#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    /// Of what lies at this path in this type. An empty path is the whole value.
    Edit(&'static Type, &'static str, Edit),
    RenameKind(&'static str, &'static str),
    DropStore(StoreName),
    DropOverflow(StoreName),
}

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Rename(&'static str),
    Drop,
    Convert(Conversion),
}

#[derive(Clone)]
pub(crate) struct Conversion {
    pub from: &'static Type,
    pub to: &'static Type,
    pub plan: Plan,
}

impl Declaration {
    /// What tells it from the others in a save. The high half is of its type's name, which can
    /// change after it is declared, and the low half is of the rest.
    pub fn mark(&self) -> u64 {
        let (operation, names) = match *self {
            Self::Edit(_, old, Edit::Rename(new)) => (0, [old, new]),
            Self::Edit(_, field, Edit::Drop) => (1, [field, ""]),
            Self::Edit(_, field, Edit::Convert(_)) => (2, [field, ""]),
            Self::RenameKind(old, new) => (3, [old, new]),
            Self::DropStore(name) => (4 + u64::from(name.to_u16()), ["", ""]),
            Self::DropOverflow(name) => (4 + u64::from(name.to_u16()), ["overflow", ""]),
        };
        let chain = |hash, name: &str| XxHash3_64::oneshot_with_seed(hash, name.as_bytes());
        let rest = names.into_iter().fold(operation, chain) as u32;
        name_mark(self.edited().map_or("", |ty| &ty.name)) << 32 | u64::from(rest)
    }

    /// Whether it removes a store.
    pub fn drops_store(&self, name: StoreName) -> bool {
        matches!(*self, Self::DropStore(store) if store == name)
    }

    /// Whether it lets a store shrink.
    pub fn drops_overflow_of(&self, name: StoreName) -> bool {
        matches!(*self, Self::DropOverflow(store) if store == name)
    }

    /// The type that it edits.
    pub fn edited(&self) -> Option<&'static Type> {
        if let Self::Edit(ty, ..) = self { Some(ty) } else { None }
    }
}

pub(crate) fn name_mark(name: &str) -> u64 {
    XxHash3_64::oneshot(name.as_bytes()) >> 32
}

/// A store as a declaration names it.
pub(crate) fn in_code(name: StoreName) -> String {
    match name.to_u16().checked_sub(GAME_BASE) {
        Some(number) => format!("StoreName::game({number})"),
        None => format!("StoreName::{}", name.to_string().to_uppercase()),
    }
}

/// As the game wrote it.
impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edit(ty, path, edit) => match (spelled(ty), edit) {
                (ty, Edit::Rename(new)) => write!(f, ".rename::<{ty}>({path:?}, {new:?})"),
                (ty, Edit::Drop) => write!(f, ".drop::<{ty}>({path:?})"),
                (ty, _) if path.is_empty() => write!(f, ".convert_whole::<_, {ty}>(..)"),
                (ty, _) => write!(f, ".convert::<{ty}, _, _>({path:?}, ..)"),
            },
            Self::RenameKind(old, new) => write!(f, ".rename_kind({old:?}, {new:?})"),
            Self::DropStore(name) => write!(f, ".drop_store({})", in_code(*name)),
            Self::DropOverflow(name) => write!(f, ".drop_overflow({})", in_code(*name)),
        }
    }
}

impl Conversion {
    pub fn new<A: Plain, B: Plain>(convert: impl Fn(A) -> B + Send + Sync + 'static) -> Self {
        Self { from: A::TYPE, to: B::TYPE, plan: Plan::map(convert) }
    }

    /// Whether it changes the type, and not only the meaning.
    pub fn reshapes(&self) -> bool {
        !self.from.same_shape(self.to)
    }

    /// Whether it gives another type, even one of the same shape.
    pub fn retypes(&self) -> bool {
        !same_type(self.from, self.to)
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.from, self.to)
    }
}

/// One type's constant can lie at several addresses, so this compares what it holds.
pub(super) fn same_type(a: &Type, b: &Type) -> bool {
    a.name == b.name && a.same_shape(b)
}

/// Whether the game declared the type, so that its name says which it is.
pub(crate) fn is_declared(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Struct(_) | Shape::Enum(_)) && !matches!(&*ty.name, "()" | "Option")
}

/// A type as a field declares it.
pub(super) fn spelled(ty: &Type) -> String {
    match &ty.shape {
        Shape::Enum(_) => format!("Stored<{ty}>"),
        Shape::Array { item, len } => format!("[{}; {len}]", spelled(item)),
        Shape::List { item, capacity } => format!("List<{}, {capacity}>", spelled(item)),
        _ => ty.to_string(),
    }
}

/// What a tuple struct wraps. Migrations see through it, so it can come and go.
pub(super) fn wrapped(ty: &Type) -> Option<&castwork_core::schema::Shared<Type>> {
    match &ty.shape {
        Shape::Struct(fields) if fields.len() == 1 && fields[0].name == "0" => Some(&fields[0].ty),
        _ => None,
    }
}

/// The steps of a path that starts in `ty`.
pub(super) fn steps(ty: &Type, path: &'static str) -> impl Iterator<Item = &'static str> {
    let names_the_wrapped = wrapped(ty).is_some() && path.split('.').next() == Some("0");
    path.split_terminator('.').skip(names_the_wrapped.into())
}

/// A kind's name, and each that some declarations give it in turn.
pub(crate) fn names_of_kind<'a>(
    first: &'a str,
    list: &'a [Declaration],
) -> impl Iterator<Item = &'a str> {
    let later = list.iter().scan(first, |name, declaration| {
        if let Declaration::RenameKind(old, new) = *declaration
            && old == *name
        {
            *name = new;
        }
        Some(*name)
    });
    [first].into_iter().chain(later)
}
