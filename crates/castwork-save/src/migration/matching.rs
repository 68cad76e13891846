//! Matching a saved type with today's, by name, or saying what the game must declare.

use super::conversion::{Conversion, route};
use super::plan::{Matched, Mismatch, Pair, Plan};
use super::{Edit, Migration, declares, edits_of, same_type};
use castwork_core::Plain;
use castwork_core::schema::{Field, Name, Shape, Type};
use std::fmt::Display;

/// The most removed fields that one struct reports, since a file can claim any number.
const MAX_REPORTED: usize = 32;

/// A saved field, as the edits so far have left it.
struct Saved<'a> {
    field: &'a Field,
    name: &'a str,
    conversions: Vec<&'a Conversion>,
}

impl Migration {
    /// The plan for the values of one store, which errors call `at`.
    pub(crate) fn plan(
        &self,
        at: &dyn Display,
        from: &Type,
        to: &Type,
    ) -> Result<Plan, Vec<String>> {
        self.matched(at, from, to).map_err(|mismatch| match mismatch {
            Mismatch::Inside(problems) => problems,
            Mismatch::Types => vec![format!(
                "{}: declare `.convert_whole(|old: {from}| -> {to} {{ .. }})`",
                narrowed(at, from, to)
            )],
        })
    }

    fn matched(&self, at: &dyn Display, from: &Type, to: &Type) -> Matched {
        // The whole conversions that lead to this type, at once or through one another.
        let mut leading: Vec<&Conversion> = Vec::new();
        for whole in self.wholes.iter().rev() {
            if leading.iter().map(|later| later.from).chain([to]).any(|ty| same_type(whole.to, ty))
            {
                leading.insert(0, whole);
            }
        }
        route(&leading, at, from, to, &|from, to| self.matched_by_shape(at, from, to))
    }

    fn matched_by_shape(&self, at: &dyn Display, from: &Type, to: &Type) -> Matched {
        let sizes = Pair { from: from.size, to: to.size };
        let items = |old, new| self.matched(&format_args!("{at}[]"), old, new);
        match (&from.shape, &to.shape) {
            _ if from.same_shape(to) => Ok(Plan::copy(to.size)),
            (Shape::Struct(old), Shape::Struct(new)) => self.fields(at, old, new, to, sizes),
            (Shape::Enum(old), Shape::Enum(new)) => self.variants(at, old, new, to),
            (Shape::Array { item: old, len: m }, Shape::Array { item: new, len: n }) if m == n => {
                Ok(items(old, new)?.in_array(sizes))
            }
            (Shape::List { item: old, capacity: m }, Shape::List { item: new, capacity: n })
                if m <= n =>
            {
                let headers = Pair { from: from.size - m * old.size, to: to.size - n * new.size };
                Ok(items(old, new)?.in_list(sizes, headers))
            }
            _ => widening(from, to).ok_or(Mismatch::Types),
        }
    }

    fn variants(&self, at: &dyn Display, old: &[Name], new: &[Name], to: &Type) -> Matched {
        let mut names: Vec<&str> = old.iter().map(|name| &**name).collect();
        for edit in edits_of(&self.edits, to) {
            // A save with both names is newer than the rename, unless two variants have merged.
            if let Edit::Rename { old, new } = edit
                && !(names.contains(new) && declares(to, old))
            {
                names.iter_mut().filter(|name| *name == old).for_each(|name| *name = new);
            }
        }
        let (mut positions, mut problems) = ([0; 256], Vec::new());
        for (name, position) in names.iter().zip(&mut positions) {
            match new.iter().position(|variant| variant == name) {
                Some(found) => *position = found as u8,
                None => problems.push(format!(
                    "`{at}` can be `{name}` in the save, and `{to}` has no such variant: declare \
                     `.rename::<Stored<{to}>>({name:?}, \"NewName\")`"
                )),
            }
        }
        unless(problems, Plan::map(move |old: u8| positions[usize::from(old)]))
    }

    fn fields(
        &self,
        at: &dyn Display,
        old: &[Field],
        new: &[Field],
        to: &Type,
        sizes: Pair,
    ) -> Matched {
        let mut saved = self.edited(old, to);
        let (mut plan, mut problems) = (Plan::new(sizes), Vec::new());
        for field in new {
            let (name, ty) = (&field.name, &*field.ty);
            let at = format_args!("{at}.{name}");
            let source = saved.iter().position(|saved| saved.name == name);
            let source = source.map(|index| saved.remove(index));
            let from = source.as_ref().map_or(0, |source| source.field.offset);
            let matched = match &source {
                Some(Saved { field, conversions, .. }) => {
                    route(conversions, &at, &field.ty, ty, &|from, to| self.matched(&at, from, to))
                }
                None => default_of(field).map(Plan::fill).ok_or(Mismatch::Types),
            };
            match (matched, source) {
                (Ok(part), _) => plan.add(Pair { from, to: field.offset }, part),
                _ if is_padding(name) => {}
                (Err(Mismatch::Inside(inner)), _) => problems.extend(inner),
                (Err(Mismatch::Types), Some(Saved { field: Field { ty: old, .. }, .. })) => {
                    problems.push(format!(
                        "{}: declare `.convert::<{to}, {}, {ty}>({name:?}, |old| ..)`",
                        narrowed(&at, old, ty),
                        **old
                    ))
                }
                (Err(Mismatch::Types), None) => problems.push(format!(
                    "`{at}` is not in the save: declare a default, as in `{name}: {ty} = ..`, or \
                     `.rename::<{to}>(\"old_name\", {name:?})`"
                )),
            }
        }
        let lost = saved.iter().filter(|saved| saved.field.ty.size > 0 && !is_padding(saved.name));
        problems.extend(lost.take(MAX_REPORTED).map(|Saved { name, .. }| {
            format!(
                "`{at}.{name}` is in the save but not in the game: declare \
                 `.rename::<{to}>({name:?}, \"new_name\")`, or `.drop::<{to}>({name:?})` to lose it"
            )
        }));
        unless(problems, plan)
    }

    /// The saved fields after each edit of the struct `to` that this save still needs.
    fn edited<'a>(&'a self, old: &'a [Field], to: &'a Type) -> Vec<Saved<'a>> {
        let as_saved =
            |field: &'a Field| Saved { field, name: &field.name, conversions: Vec::new() };
        let mut saved: Vec<_> = old.iter().map(as_saved).collect();
        for edit in edits_of(&self.edits, to) {
            let find = |name: &str| saved.iter().position(|saved| saved.name == name);
            match edit {
                Edit::Rename { old, new } => {
                    if let (Some(index), None) = (find(old), find(new)) {
                        saved[index].name = new;
                    }
                }
                Edit::Drop(name) => saved.retain(|saved| saved.name != *name || declares(to, name)),
                Edit::Convert(name, conversion) => {
                    if let Some(index) = find(name) {
                        saved[index].conversions.push(conversion);
                    }
                }
            }
        }
        saved
    }
}

fn unless(problems: Vec<String>, plan: Plan) -> Matched {
    if problems.is_empty() { Ok(plan) } else { Err(Mismatch::Inside(problems)) }
}

fn narrowed(at: &dyn Display, from: &Type, to: &Type) -> String {
    format!(
        "`{at}` is `{from}` in the save and `{to}` in the game, which could lose or invent data"
    )
}

/// Adding a field often resizes the one that fills a struct's end, and that is no loss.
fn is_padding(field: &str) -> bool {
    field.starts_with("_pad")
}

/// The value of a new field, if it or else every field inside it declares a default.
fn default_of(field: &Field) -> Option<Vec<u8>> {
    fn of_field(field: &Field, bytes: &mut [u8]) -> bool {
        field.default.map(|write| write(bytes)).is_some()
            || is_padding(&field.name)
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
