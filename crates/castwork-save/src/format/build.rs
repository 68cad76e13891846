//! Making types from untrusted parts, within the format's limits.

use castwork_core::schema::{Field, Name, Referent, Shape, Shared, Type, Variant};
use castwork_core::{Bool, Plain, StoreName};

const MAX_DEPTH: usize = 32;
const TOO_DEEP: &str = "types nest more than 32 deep";
const TOO_HOLLOW: &str = "a type has far more values than bytes";

/// The types whose tag says everything: the tag is the position here.
pub(crate) static SCALARS: [&Type; 14] = [
    u8::TYPE,
    u16::TYPE,
    u32::TYPE,
    u64::TYPE,
    u128::TYPE,
    i8::TYPE,
    i16::TYPE,
    i32::TYPE,
    i64::TYPE,
    i128::TYPE,
    f32::TYPE,
    f64::TYPE,
    Bool::TYPE,
    &Type { name: Name::Borrowed("Handle"), size: 8, shape: Shape::Handle(Referent::Unrecorded) },
];

pub(crate) type Fields = Vec<(Name, Shared<Type>)>;
type Built = Result<Shared<Type>, String>;

fn made(name: impl Into<Name>, size: usize, shape: Shape) -> Shared<Type> {
    Shared::Owned(Type { name: name.into(), size, shape }.into())
}

pub(crate) fn structure(name: Name, fields: Fields) -> Built {
    let (fields, size) = lay_out(fields, 0)?;
    Ok(made(name, size, Shape::Struct(fields)))
}

pub(crate) fn enumeration(name: Name, variants: Vec<(Name, Fields)>) -> Built {
    if !(1..=256).contains(&variants.len()) {
        return Err("an enum does not have 1 to 256 variants".into());
    }
    check_distinct(variants.iter().map(|(name, _)| &**name))?;
    let mut size = 1;
    let variant = |(name, fields)| {
        let (fields, end) = lay_out(fields, 1)?;
        size = size.max(end);
        Ok(Variant { name, fields })
    };
    let variants = variants.into_iter().map(variant).collect::<Result<_, String>>()?;
    Ok(made(name, size, Shape::Enum(Shared::Owned(variants))))
}

pub(crate) fn array(item: Shared<Type>, len: usize) -> Built {
    Ok(made("array", end_of(0, len, &item)?, Shape::Array { item, len }))
}

pub(crate) fn list(item: Shared<Type>, capacity: usize, header: usize) -> Built {
    if header < 4 {
        return Err("a list has no room for its length".into());
    }
    Ok(made("List", end_of(header, capacity, &item)?, Shape::List { item, capacity }))
}

pub(crate) fn text(size: usize) -> Shared<Type> {
    made("Text", size, Shape::Text)
}

pub(crate) fn handle(kind: Name, store: StoreName) -> Shared<Type> {
    made(kind, 8, Shape::Handle(Referent::Kind(store)))
}

/// The fields from an offset on, and where they end.
fn lay_out(fields: Fields, start: usize) -> Result<(Shared<[Field]>, usize), String> {
    if fields.is_empty() {
        return Ok((Shared::Static(&[]), start));
    }
    check_distinct(fields.iter().map(|(name, _)| &**name))?;
    let mut end = start;
    let field = |(name, ty): (Name, Shared<Type>)| {
        let offset = end;
        end = end_of(offset, 1, &ty)?;
        Ok(Field { name, offset, ty, default: None })
    };
    let fields = fields.into_iter().map(field).collect::<Result<_, String>>()?;
    Ok((Shared::Owned(fields), end))
}

fn end_of(start: usize, count: usize, item: &Type) -> Result<usize, &'static str> {
    let end = item.size.checked_mul(count).and_then(|items| items.checked_add(start));
    end.ok_or("a type is too large to exist")
}

/// Refuses names that must differ and do not.
pub(super) fn check_distinct<'a>(names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    let twice = names.windows(2).find(|pair| pair[0] == pair[1]);
    twice.map_or(Ok(()), |pair| Err(format!("it declares `{}` twice", pair[0])))
}

pub(crate) fn check_depth(depth: usize) -> Result<(), &'static str> {
    if depth > MAX_DEPTH { Err(TOO_DEEP) } else { Ok(()) }
}

/// Keeps the work of walking a value in proportion to its bytes. Only values of no size, such as
/// the items of a `[(); 1 << 40]`, can put it out of proportion.
pub(crate) fn check_limits(ty: &Type) -> Result<(), &'static str> {
    let Extent { depth, types, values } = Extent::of(ty);
    check_depth(depth)?;
    if types.max(values) > ty.size.saturating_mul(64).saturating_add(1024) {
        return Err(TOO_HOLLOW);
    }
    Ok(())
}

/// What a type holds, itself included.
#[derive(Clone, Copy)]
struct Extent {
    depth: usize,
    /// With each array's or list's item counted once.
    types: usize,
    /// With each array or list full.
    values: usize,
}

impl Extent {
    const SCALAR: Self = Self { depth: 0, types: 1, values: 1 };

    fn of(ty: &Type) -> Self {
        match &ty.shape {
            Shape::Struct(fields) => Self::of_fields(fields),
            // One variant at a time holds the bytes.
            Shape::Enum(variants) => variants.iter().fold(Self::SCALAR, |most, variant| {
                let Self { depth, types, values } = Self::of_fields(&variant.fields);
                Self {
                    depth: most.depth.max(depth),
                    types: most.types.max(types),
                    values: most.values.max(values),
                }
            }),
            Shape::Array { item, len: count } | Shape::List { item, capacity: count } => {
                Self::SCALAR.holding(*count, item)
            }
            _ => Self::SCALAR,
        }
    }

    fn of_fields(fields: &[Field]) -> Self {
        fields.iter().fold(Self::SCALAR, |extent, field| extent.holding(1, &field.ty))
    }

    fn holding(self, count: usize, ty: &Type) -> Self {
        let inner = Self::of(ty);
        Self {
            depth: self.depth.max(inner.depth + 1),
            types: self.types + inner.types,
            values: self.values.saturating_add(inner.values.saturating_mul(count)),
        }
    }
}
