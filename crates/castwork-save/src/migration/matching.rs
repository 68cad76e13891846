//! Matching a saved type with today's, by name, or saying what the game must declare.

use super::declaration::{spelled, wrapped};
use super::plan::{Pair, Plan};
use super::tree::{Frame, Node, Parts, is_filler};
use castwork_core::Plain;
use castwork_core::schema::{Field, Name, Referent, Shape, Shared, Type, Variant};
use std::fmt::Display;

/// The most removed fields that one struct reports, since a file can claim any number.
const MAX_REPORTED: usize = 32;

/// A method gives `None` where two types differ as wholes. Whatever holds the value then says what
/// to declare.
#[derive(Default)]
pub(super) struct Matcher {
    pub problems: Vec<String>,
    /// The fields that get their defaults.
    pub unsaved: Vec<String>,
}

/// What holds some fields, as a declaration would name it.
struct Owner<'t> {
    ty: &'t Type,
    /// What a field's path starts with: `Flee.` in a variant.
    prefix: &'t str,
    /// The declared default of a struct that the save lacks, but that values have moved into.
    default: Option<&'t [u8]>,
}

impl Matcher {
    /// Whether one type loads as another with no declaration.
    pub fn loads(from: &'static Type, to: &Type) -> bool {
        let mut matcher = Self::default();
        matcher.whole("", from.size, &Node::new(&Shared::Static(from), 0, false), to);
        matcher.problems.is_empty()
    }

    /// The plan for a store's values, which errors call `at`.
    pub fn whole(&mut self, at: &str, width: usize, node: &Node, to: &Type) -> Plan {
        self.plan(&at, width, node, to).unwrap_or_else(|| {
            let (old, new) = (spelled(&node.ty), spelled(to));
            let line = format!(".convert_whole(|old: {old}| -> {new} {{ .. }})");
            self.problems.push(narrowed(&at, &node.ty, to, &line));
            Plan::new(Pair { from: width, to: to.size })
        })
    }

    /// The plan that makes a `to` from rows of this width.
    pub fn plan(&mut self, at: &dyn Display, width: usize, node: &Node, to: &Type) -> Option<Plan> {
        self.with_default(at, width, node, to, None)
    }

    fn with_default(
        &mut self,
        at: &dyn Display,
        width: usize,
        node: &Node,
        to: &Type,
        default: Option<&[u8]>,
    ) -> Option<Plan> {
        if let Some(inner) = wrapped(to) {
            return self.with_default(at, width, node, inner, default);
        }
        self.problems.extend(node.doubt.as_deref().map(String::from));
        let (from, mut plan) = (&*node.ty, Plan::new(Pair { from: width, to: to.size }));
        let sizes = Pair { from: from.size, to: to.size };
        let part = match (&node.parts, &from.shape, &to.shape) {
            _ if node.is_unchanged(to) => Plan::copy(to.size),
            (Parts::Fields(old), _, Shape::Struct(new)) => {
                let owner =
                    Owner { ty: to, prefix: "", default: default.filter(|_| from.size == 0) };
                return Some(self.fields(at, plan, old, new, &owner));
            }
            (Parts::Variants(old), _, Shape::Enum(new)) => {
                Plan::of_enum(sizes, self.variants(at, old, new, to))
            }
            (Parts::Items(old), Shape::Array { len: m, .. }, Shape::Array { item, len: n })
                if m == n =>
            {
                self.items(at, old, item)?.in_array(sizes)
            }
            (
                Parts::Items(old),
                Shape::List { item: was, capacity: m },
                Shape::List { item, capacity: n },
            ) if m <= n => {
                let headers = Pair { from: from.size - m * was.size, to: to.size - n * item.size };
                self.items(at, old, item)?.in_list(sizes, headers)
            }
            (Parts::None, ..) if from.same_shape(to) => Plan::copy(to.size),
            (_, Shape::Handle(_), Shape::Handle(Referent::Actor)) => Plan::copy(to.size),
            (_, Shape::Text, Shape::Text) if from.size <= to.size => Plan::copy(from.size),
            (Parts::None, ..) => widening(from, to)?,
            _ => return None,
        };
        plan.add(Pair { from: node.offset, to: 0 }, part);
        Some(plan)
    }

    fn items(&mut self, at: &dyn Display, old: &Frame, new: &Type) -> Option<Plan> {
        Some(old.row.read(self.plan(&format_args!("{at}[]"), old.row.width(), &old.root, new)?))
    }

    fn variants(
        &mut self,
        at: &dyn Display,
        old: &[(Name, Frame)],
        new: &[Variant],
        to: &Type,
    ) -> Vec<(u8, Plan)> {
        let each = old.iter().filter_map(|(name, Frame { row, root })| {
            let Some(tag) = new.iter().position(|variant| variant.name == *name) else {
                self.problems.push(format!(
                    "`{at}` can be `{name}` in the save, and `{to}` has no such variant: declare \
                     `.rename::<Stored<{to}>>({name:?}, \"NewName\")`. Naming one that the save has \
                     too loses the difference"
                ));
                return None;
            };
            self.problems.extend(root.doubt.as_deref().map(String::from));
            let Parts::Fields(fields) = &root.parts else { return None };
            if fields.is_empty() && new[tag].fields.is_empty() {
                return Some((tag as u8, Plan::new(Pair { from: row.0.sizes().from, to: to.size })));
            }
            let owner = Owner { ty: to, prefix: &format!("{name}."), default: None };
            let plan = Plan::new(Pair { from: row.width(), to: to.size });
            let plan = self.fields(&format_args!("{at}.{name}"), plan, fields, &new[tag].fields, &owner);
            Some((tag as u8, row.read(plan)))
        });
        each.collect()
    }

    fn fields(
        &mut self,
        at: &dyn Display,
        mut plan: Plan,
        old: &[(Name, Node)],
        new: &[Field],
        owner: &Owner<'_>,
    ) -> Plan {
        let mut saved: Vec<_> = old.iter().collect();
        let (width, line) = (plan.sizes().from, |name: &str| {
            (spelled(owner.ty), format!("{}{name}", owner.prefix))
        });
        for field in new {
            let (name, ty) = (&field.name, &*field.ty);
            let at = format_args!("{at}.{name}");
            let source = saved.iter().position(|(saved, _)| saved == name);
            let source = source.map(|index| &saved.remove(index).1);
            // Most fields have not changed, and need no plan of their own.
            if let Some(node) = source.filter(|node| node.is_unchanged(ty)) {
                plan.add(Pair { from: node.offset, to: field.offset }, Plan::copy(ty.size));
                continue;
            }
            let default = || match owner.default {
                Some(whole) => Some(whole[field.offset..][..ty.size].to_vec()),
                None => default_of(field),
            };
            let part = match source {
                Some(node) => {
                    let default = if node.ty.size == 0 { default() } else { None };
                    self.with_default(&at, width, node, ty, default.as_deref())
                }
                None => {
                    self.unsaved.push(at.to_string());
                    default().map(Plan::fill)
                }
            };
            match (part, source) {
                (Some(part), _) => plan.add(Pair { from: 0, to: field.offset }, part),
                (None, Some(node)) if is_filler(name, ty) && is_filler(name, &node.ty) => {}
                (None, Some(node)) => {
                    let ((owner, path), old, new) = (line(name), spelled(&node.ty), spelled(ty));
                    let line = format!(".convert::<{owner}, {old}, {new}>({path:?}, |old| ..)");
                    self.problems.push(narrowed(&at, &node.ty, ty, &line));
                }
                (None, None) => {
                    let ((owner, path), ty) = (line(name), spelled(ty));
                    self.problems.push(format!(
                        "`{at}` is not in the save: declare `.rename::<{owner}>(\"old_name\", \
                         {path:?})` if it was renamed or moved, or a default if it is new, as in \
                         `{name}: {ty} = ..`"
                    ));
                }
            }
        }
        let lost =
            saved.iter().filter(|(name, node)| !node.is_empty() && !is_filler(name, &node.ty));
        self.problems.extend(lost.take(MAX_REPORTED).map(|(name, _)| {
            let (owner, path) = line(name);
            format!(
                "`{at}.{name}` is in the save but not in the game: declare `.rename::<{owner}>\
                 ({path:?}, \"new_name\")`, where a path such as `body.{name}` moves it, or \
                 `.drop::<{owner}>({path:?})` to lose it"
            )
        }));
        plan
    }
}

fn narrowed(at: &dyn Display, from: &Type, to: &Type, line: &str) -> String {
    format!(
        "`{at}` is `{from}` in the save and `{to}` in the game, which could lose or invent data: \
         declare `{line}`"
    )
}

/// The value of a new field, if it or else every field inside it declares a default.
fn default_of(field: &Field) -> Option<Vec<u8>> {
    fn of_field(field: &Field, bytes: &mut [u8]) -> bool {
        field.default.map(|write| write(bytes)).is_some()
            || is_filler(&field.name, &field.ty)
            || of_type(&field.ty, bytes)
    }
    fn of_type(ty: &Type, bytes: &mut [u8]) -> bool {
        match &ty.shape {
            _ if ty.size == 0 => true,
            Shape::Struct(fields) => fields
                .iter()
                .all(|field| of_field(field, &mut bytes[field.offset..][..field.ty.size])),
            Shape::Array { item, .. } => {
                bytes.chunks_exact_mut(item.size).all(|bytes| of_type(item, bytes))
            }
            _ => false,
        }
    }
    let mut bytes = vec![0; field.ty.size];
    of_field(field, &mut bytes).then_some(bytes)
}

/// The plan between two numbers, if `From` has one: it converts only without loss.
fn widening(from: &Type, to: &Type) -> Option<Plan> {
    macro_rules! lossless {
        ($($narrow:ident: $($wide:ident)*;)*) => {$(
            if from.same_shape($narrow::TYPE) {$(
                if to.same_shape($wide::TYPE) {
                    return Some(Plan::map::<$narrow, $wide>($wide::from));
                }
            )*}
        )*};
    }
    lossless! {
        u8: u16 u32 u64 u128 i16 i32 i64 i128 f32 f64;
        u16: u32 u64 u128 i32 i64 i128 f32 f64;
        u32: u64 u128 i64 i128 f64;
        u64: u128 i128;
        i8: i16 i32 i64 i128 f32 f64;
        i16: i32 i64 i128 f32 f64;
        i32: i64 i128 f64;
        i64: i128;
        f32: f64;
    }
    None
}
