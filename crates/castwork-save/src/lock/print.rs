//! Writing one version of a lock file, as `docs/guards.md` shows it.

use crate::Migration;
use castwork_core::image::Image;
use castwork_core::schema::{CastSchema, Field, Referent, Shape, Type};
use castwork_core::{GAME_BASE, Stats};

pub(super) const INTRODUCTION: &str = "\
# The versions of this game whose saves must keep loading. `castwork::save::check_lock` adds to it.
# Delete a version only if no player ever had it.";

pub(super) fn print(
    number: u64,
    cast: &CastSchema,
    migration: &Migration,
    image: &Image<'_>,
) -> String {
    let marks = migration.marks().map(|mark| format!(" {mark:016x}"));
    let mut lines = vec![
        format!("base {}", cast.base),
        format!("migration{}", marks.collect::<String>()),
        format!("body {}", spelled(cast.body)),
        format!("globals {}", spelled(cast.globals)),
    ];
    lines.extend(
        cast.grid.map(|it| format!("grid [{}, {}] {}", it.width, it.height, spelled(it.cell))),
    );
    for (number, name) in (cast.base..).zip(cast.names) {
        lines.push(match cast.kinds.iter().find(|kind| kind.number == number) {
            Some(kind) => format!("kind [{}] {}", kind.capacity, spelled(kind.record)),
            None => format!("retired {name}"),
        });
    }
    lines.extend(image.pools().filter(|pool| !pool.is_kind).map(|pool| {
        let Stats { name, capacity, .. } = pool.stats;
        format!("pool {} [{capacity}] {}", name.to_u16() - GAME_BASE, spelled(&pool.record))
    }));
    format!("version {number} {{\n    {};\n}}\n", lines.join(";\n    "))
}

/// A type with all that it holds.
fn spelled(ty: &Type) -> String {
    let braced = |parts: Vec<String>| {
        if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) }
    };
    let fields = |all: &[Field]| {
        braced(all.iter().map(|it| format!("{}: {}", it.name, spelled(&it.ty))).collect())
    };
    match &ty.shape {
        Shape::Struct(_) if ty.name == "()" => "()".into(),
        Shape::Struct(all) => format!("{} {}", ty.name, fields(all)),
        Shape::Enum(variants) => {
            let each = variants.iter().map(|variant| match &*variant.fields {
                [] => variant.name.to_string(),
                all => format!("{} {}", variant.name, fields(all)),
            });
            format!("enum {} {}", ty.name, braced(each.collect()))
        }
        Shape::Array { item, len } => format!("[{}; {len}]", spelled(item)),
        Shape::List { item, capacity } => format!("List<{}, {capacity}>", spelled(item)),
        Shape::Handle(Referent::Kind(kind)) => {
            format!("Handle<{} {}>", ty.name, kind.to_u16() - GAME_BASE)
        }
        _ => ty.to_string(),
    }
}
