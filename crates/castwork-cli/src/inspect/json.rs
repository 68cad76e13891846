//! A save for programs. Actors are serialised straight from the file's bytes as they are printed.

use castwork::image::{ActorImage, GridImage, PoolImage, Reading, Step, Store, Value};
use castwork::save::SaveFile;
use castwork::schema::{Field, Shape, Type, Variant};
use castwork::{Actor, Handle, Policy, Stats, StoreName};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Document<'a> {
    format: u32,
    /// The arena's size.
    bytes: usize,
    retired: Vec<Retired<'a>>,
    stores: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Retired<'a> {
    name: StoreName,
    label: &'a str,
}

/// Its fields are named as in the JSON of a budget.
#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Value {
        role: String,
        name: StoreName,
        r#type: Json<&'a Type>,
        value: Json<Value<'a>>,
    },
    Pool {
        role: &'static str,
        #[serde(flatten)]
        stats: &'a Stats,
        carve: Option<StoreName>,
        policy: Policy,
        r#type: Json<&'a Type>,
        #[serde(skip_serializing_if = "Option::is_none")]
        body_type: Option<Json<&'a Type>>,
        actors: Json<&'a PoolImage<'a>>,
    },
    Grid {
        role: &'static str,
        name: StoreName,
        width: usize,
        height: usize,
        r#type: Json<&'a Type>,
        spans: Json<&'a GridImage<'a>>,
    },
    Carve {
        role: &'static str,
        name: StoreName,
        carve: Option<StoreName>,
        bytes: usize,
    },
}

pub fn document<'a>(save: &SaveFile<'a>, stores: &[&'a Store<'a>]) -> Document<'a> {
    let entry = |store: &&'a Store<'a>| match store {
        Store::Value(value) => Entry::Value {
            role: value.name.to_string(),
            name: value.name,
            r#type: Json(&value.ty),
            value: Json(value.value()),
        },
        Store::Pool(pool) => Entry::Pool {
            role: if pool.is_kind { "kind" } else { "pool" },
            stats: &pool.stats,
            carve: pool.carve,
            policy: pool.policy,
            r#type: Json(&pool.record),
            body_type: (pool.body.size > 0).then_some(Json(&pool.body)),
            actors: Json(pool),
        },
        Store::Grid(grid) => Entry::Grid {
            role: "grid",
            name: StoreName::GRID,
            width: grid.width,
            height: grid.height,
            r#type: Json(&grid.cell),
            spans: Json(grid),
        },
        Store::Carve(carve) => {
            Entry::Carve { role: "carve", name: carve.name, carve: carve.carve, bytes: carve.bytes }
        }
    };
    Document {
        format: save.version,
        bytes: save.image.bytes,
        retired: super::retired(save).map(|(name, label)| Retired { name, label }).collect(),
        stores: stores.iter().map(entry).collect(),
    }
}

/// Gives one of the core's types its JSON form.
struct Json<T>(T);

impl Serialize for Json<&PoolImage<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Live<'a> {
            handle: Json<Handle<Actor>>,
            record: Json<Value<'a>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            body: Option<Json<Value<'a>>>,
        }
        serializer.collect_seq(self.0.actors().map(|ActorImage { handle, record, body }| Live {
            handle: Json(handle),
            record: Json(record),
            body: (body.ty.size > 0).then_some(Json(body)),
        }))
    }
}

impl Serialize for Json<&GridImage<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Span<'a> {
            x: usize,
            y: usize,
            cells: usize,
            value: Json<Value<'a>>,
        }
        serializer.collect_seq(self.0.spans().map(|([x, y], value, cells)| Span {
            x,
            y,
            cells,
            value: Json(value),
        }))
    }
}

impl Serialize for Json<Handle<Actor>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Parts {
            store: Option<StoreName>,
            slot: usize,
            generation: u32,
        }
        let Self(handle) = *self;
        let parts =
            Parts { store: handle.store(), slot: handle.slot(), generation: handle.generation() };
        (!handle.is_none()).then_some(parts).serialize(serializer)
    }
}

impl Serialize for Json<Value<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value) = *self;
        match value.read() {
            Reading::Unsigned(number) => serializer.serialize_u128(number),
            Reading::Signed(number) => serializer.serialize_i128(number),
            Reading::F32(number) if number.is_finite() => serializer.serialize_f32(number),
            Reading::F64(number) if number.is_finite() => serializer.serialize_f64(number),
            // JSON has no such numbers, and `null` would hide which one it was.
            Reading::F32(number) => serializer.collect_str(&number),
            Reading::F64(number) => serializer.collect_str(&number),
            Reading::Bool(value) => serializer.serialize_bool(value),
            Reading::Handle(handle) => Json(handle).serialize(serializer),
            Reading::Text(text) => serializer.serialize_str(text),
            Reading::Variant(name) if value.children().next().is_none() => {
                serializer.serialize_str(name)
            }
            Reading::Variant(name) => serializer.collect_map([(name, Fields(value))]),
            Reading::Items(_) => {
                serializer.collect_seq(value.children().map(|(_, item)| Json(item)))
            }
            Reading::Struct => Fields(value).serialize(serializer),
        }
    }
}

/// The fields of a struct or a variant.
struct Fields<'a>(Value<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.children().map(|child| match child {
            (Step::Field(name), field) => (name, Json(field)),
            (Step::Index(_), _) => unreachable!("its children are fields"),
        }))
    }
}

impl Serialize for Json<&Variant> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &*self.0.fields {
            [] => serializer.serialize_str(&self.0.name),
            fields => serializer.collect_map([(&*self.0.name, Json(fields))]),
        }
    }
}

impl Serialize for Json<&Type> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Compound<'a> {
            Enum { r#enum: &'a str, variants: Vec<Json<&'a Variant>> },
            Struct { r#struct: &'a str, fields: Json<&'a [Field]> },
            Array { array: Json<&'a Type>, len: usize },
            List { list: Json<&'a Type>, capacity: usize },
        }
        let name = &self.0.name;
        let compound = match &self.0.shape {
            Shape::Enum(variants) => {
                Compound::Enum { r#enum: name, variants: variants.iter().map(Json).collect() }
            }
            Shape::Struct(fields) => Compound::Struct { r#struct: name, fields: Json(fields) },
            Shape::Array { item, len } => Compound::Array { array: Json(item), len: *len },
            Shape::List { item, capacity } => {
                Compound::List { list: Json(item), capacity: *capacity }
            }
            _ => return serializer.collect_str(self.0),
        };
        compound.serialize(serializer)
    }
}

impl Serialize for Json<&[Field]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|field| (&*field.name, Json(&*field.ty))))
    }
}
