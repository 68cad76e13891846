//! Names and ops that remember where the file has them.
//!
//! `ron` gives positions only for its own errors. It does lend each plain string and identifier
//! from the file's text, though, so the address of one tells where it stands.

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer};
use std::{fmt, marker::PhantomData};

/// Where some text is in memory while the file loads. The default is in no file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub address: usize,
    pub len: usize,
}

impl Place {
    pub fn of(text: &str) -> Self {
        Self { address: text.as_ptr().addr(), len: text.len() }
    }
}

/// A string of the file, and then the index that it resolves to.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: Box<str>,
    pub place: Place,
    pub number: u16,
}

impl Name {
    #[inline]
    pub fn index(&self) -> usize {
        self.number.into()
    }
}

struct NameVisitor;

impl<'de> de::Visitor<'de> for NameVisitor {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name in double quotes")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Name, E> {
        Ok(Name { text: text.into(), place: Place::of(text), number: 0 })
    }

    /// A string with escapes is a copy, so it has no place.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Name, E> {
        Ok(Name { text: text.into(), place: Place::default(), number: 0 })
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor)
    }
}

/// An enum, with the place of its variant's name.
#[derive(Clone, Debug)]
pub(crate) struct Placed<T> {
    pub value: T,
    pub place: Place,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Placed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("", &[], PlacedVisitor(PhantomData))
    }
}

struct PlacedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for PlacedVisitor<T> {
    type Value = Placed<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an op or a predicate")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Placed<T>, A::Error> {
        let (name, rest) = data.variant_seed(Identifier)?;
        let place = name.place;
        let value = T::deserialize(de::value::EnumAccessDeserializer::new(Peeked { name, rest }))?;
        Ok(Placed { value, place })
    }
}

struct Identifier;

impl<'de> DeserializeSeed<'de> for Identifier {
    type Value = Name;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Name, D::Error> {
        deserializer.deserialize_identifier(NameVisitor)
    }
}

/// An enum whose variant's name has already been read.
struct Peeked<V> {
    name: Name,
    rest: V,
}

impl<'de, V: de::VariantAccess<'de>> EnumAccess<'de> for Peeked<V> {
    type Error = V::Error;
    type Variant = V;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, V), V::Error> {
        let variant =
            seed.deserialize(IntoDeserializer::<V::Error>::into_deserializer(&*self.name.text))?;
        Ok((variant, self.rest))
    }
}
