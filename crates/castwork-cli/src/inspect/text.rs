//! A save for people: its types as they were declared, then each store.

use crate::output::Output;
use castwork::ByteSize;
use castwork::image::{ActorImage, PoolImage, Store};
use castwork::save::SaveFile;
use castwork::schema::{Field, Shape, Type};
use std::collections::HashSet;

pub fn print(save: &SaveFile<'_>, stores: &[&Store<'_>], out: &mut Output) {
    let (version, arena) = (save.version, ByteSize(save.image.bytes));
    let live: usize = save.image.pools().map(|pool| pool.stats.live).sum();
    out.line(format_args!("castwork save, format {version}: {live} alive in an arena of {arena}"));
    for (store, name) in super::retired(save) {
        out.line(format_args!("retired: {name} ({store})"));
    }

    out.line("");
    let mut types = Declarations { out, printed: HashSet::new(), body_seen: false };
    stores.iter().for_each(|store| types.of_store(store));

    for store in stores {
        out.line("");
        match store {
            Store::Value(value) => out.line(format_args!("{}: {}", value.name, value.value())),
            Store::Pool(pool) => print_pool(pool, out),
            Store::Grid(grid) => {
                out.line(format_args!(
                    "grid: {} by {}, as the cells that differ from the one before",
                    grid.width, grid.height
                ));
                for ([x, y], value, _) in grid.spans() {
                    if out.is_closed() {
                        return;
                    }
                    out.line(format_args!("  ({x}, {y}) {value}"));
                }
            }
            Store::Carve(carve) => {
                let (name, size) = (carve.name, ByteSize(carve.bytes));
                out.line(format_args!("carve {name}{}: {size}", within(carve.carve)));
            }
        }
    }
}

fn within(carve: Option<castwork::StoreName>) -> String {
    carve.map_or(String::new(), |carve| format!(" in carve {carve}"))
}

fn print_pool(pool: &PoolImage<'_>, out: &mut Output) {
    let castwork::Stats { name, label, live, capacity, .. } = &pool.stats;
    let (within, policy) = (within(pool.carve), pool.policy);
    out.line(format_args!("{label} ({name}{within}): {live} of {capacity} alive, {policy:?}"));
    for ActorImage { handle, record, body } in pool.actors() {
        match body.ty.size {
            _ if out.is_closed() => return,
            0 => out.line(format_args!("  {handle} {record}")),
            _ => out.line(format_args!("  {handle} {record}, body {body}")),
        }
    }
}

/// Prints each struct and enum once, before whatever holds it.
struct Declarations<'a> {
    out: &'a mut Output,
    printed: HashSet<String>,
    body_seen: bool,
}

impl Declarations<'_> {
    fn of_store(&mut self, store: &Store<'_>) {
        match store {
            Store::Value(value) => self.of_role(&value.name.to_string(), &value.ty),
            Store::Pool(pool) => {
                if pool.body.size > 0 && !std::mem::replace(&mut self.body_seen, true) {
                    self.of_role("body", &pool.body);
                }
                self.of_type(&pool.record);
            }
            Store::Grid(grid) => self.of_role("grid", &grid.cell),
            Store::Carve(_) => {}
        }
    }

    fn of_role(&mut self, role: &str, ty: &Type) {
        self.of_type(ty);
        self.out.line(format_args!("{role}: {ty};"));
    }

    fn of_fields(&mut self, fields: &[Field]) -> String {
        fields.iter().for_each(|field| self.of_type(&field.ty));
        let fields = fields.iter().map(|field| format!("{}: {}", field.name, *field.ty));
        fields.collect::<Vec<_>>().join(", ")
    }

    fn of_type(&mut self, ty: &Type) {
        let (keyword, parts) = match &ty.shape {
            Shape::Array { item, .. } | Shape::List { item, .. } => return self.of_type(item),
            Shape::Enum(variants) => {
                let each = variants.iter().map(|variant| match self.of_fields(&variant.fields) {
                    fields if fields.is_empty() => variant.name.to_string(),
                    fields => format!("{} {{ {fields} }}", variant.name),
                });
                ("enum", each.collect::<Vec<_>>().join(", "))
            }
            Shape::Struct(fields) if ty.name != "()" => ("struct", self.of_fields(fields)),
            _ => return,
        };
        let gap = if parts.is_empty() { "" } else { " " };
        let declaration = format!("{keyword} {ty} {{{gap}{parts}{gap}}}");
        if ty.name != "Option" && self.printed.insert(declaration.clone()) {
            self.out.line(declaration);
        }
    }
}
