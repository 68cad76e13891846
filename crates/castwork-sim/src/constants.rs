//! The data beside a game's state that its rules read and never change.

use crate::Hasher;
use std::collections::BTreeMap;

/// What the names may take, with 9 more bytes for each: a match states them all in one packet.
const MAX_BYTES: usize = 1000;

/// A hash of each piece of constant data, by name. [`Sim::constants`](crate::Sim::constants) gives
/// it, and a replay or a match that has another is refused, with the name.
///
/// ```
/// use castwork::sim::{Constants, Hasher};
///
/// let of = |level: &str, speeds: [f32; 2]| {
///     Constants::new()
///         .with("level", Hasher::new().str(level))
///         .with("speeds", Hasher::new().plain(&speeds))
/// };
/// assert_eq!(of("#..#", [1.0, 2.5]).difference(&of("#..#", [1.0, 3.0])), Some("speeds"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Constants(BTreeMap<String, u64>);

impl Constants {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds whatever `data` has been fed, under a name. The order of names does not matter.
    ///
    /// # Panics
    /// If the name is taken or is over 255 bytes, or the names and 9 bytes for each pass 1,000
    /// bytes in all. That is about 50 names: hash related tables under one.
    #[track_caller]
    pub fn with(mut self, name: &str, data: &Hasher) -> Self {
        assert!(name.len() <= u8::MAX.into(), "the constant {name:?} needs a shorter name");
        let is_new = self.0.insert(name.into(), data.finish()).is_none();
        assert!(is_new, "two constants are named {name:?}");
        let fits = self.to_bytes().len() <= MAX_BYTES;
        assert!(fits, "{name:?} is one constant too many: hash related tables under one name");
        self
    }

    /// Each name with its hash, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, &hash)| (&name[..], hash))
    }

    /// The first name that has another hash in `other`, or is in only one of the two.
    pub fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let names = self.0.keys().chain(other.0.keys());
        names.filter(|&name| self.0.get(name) != other.0.get(name)).min().map(String::as_str)
    }

    /// For each constant, a byte for its name's length, the name, and the hash.
    pub fn to_bytes(&self) -> Vec<u8> {
        let entry = |(name, hash): (&str, u64)| {
            [&[name.len() as u8], name.as_bytes(), &hash.to_le_bytes()].concat()
        };
        self.iter().flat_map(entry).collect()
    }

    /// Reads untrusted bytes, unless [`to_bytes`](Self::to_bytes) could not have written them.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (mut constants, mut rest) = (Self::new(), (bytes.len() <= MAX_BYTES).then_some(bytes)?);
        while let Some(&len) = rest.split_off_first() {
            let name = str::from_utf8(rest.split_off(..len.into())?).ok()?;
            let hash = u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
            constants.0.insert(name.into(), hash);
        }
        (constants.to_bytes() == bytes).then_some(constants)
    }
}
