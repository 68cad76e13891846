//! The lists of names whose positions are indices.

use super::{Name, Report};
use crate::limits;
use std::collections::HashMap;

/// The statuses and volatiles that a game knows. A name's position is its index in the bindings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vocabulary<'a> {
    /// The conditions of which a battler has one at a time, and keeps when it leaves.
    pub statuses: &'a [&'a str],
    /// The conditions of which a battler can have several, until it leaves.
    pub volatiles: &'a [&'a str],
}

#[derive(Clone, Debug)]
pub(crate) struct NameList {
    /// What one of these is called in a message.
    pub what: &'static str,
    /// What a reference may put in front of a name.
    prefixes: &'static [&'static str],
    limit: usize,
    list: Vec<String>,
    numbers: HashMap<String, u16>,
}

impl NameList {
    fn new(what: &'static str, prefixes: &'static [&'static str], limit: usize) -> Self {
        Self { what, prefixes, limit, list: Vec::new(), numbers: HashMap::new() }
    }

    #[inline]
    pub fn list(&self) -> &[String] {
        &self.list
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(String::as_str)
    }

    pub fn bare<'n>(&self, text: &'n str) -> &'n str {
        self.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).unwrap_or(text)
    }

    pub fn find(&self, text: &str) -> Option<u16> {
        self.numbers.get(text).or_else(|| self.numbers.get(self.bare(text))).copied()
    }

    /// Adds a name, or reports why it cannot be added.
    pub fn declare(&mut self, name: &Name, report: &mut Report) -> Option<u16> {
        let Self { what, limit, .. } = *self;
        if !report.check_spelling(name) {
            return None;
        } else if self.numbers.contains_key(&*name.text) {
            report.error(name.place, format!("the {what} `{}` is declared twice", name.text));
            return None;
        } else if self.list.len() == limit {
            report.error(name.place, format!("one {what} too many: the limit is {limit}"));
            return None;
        }
        let number = self.list.len() as u16;
        self.list.push(name.text.to_string());
        self.numbers.insert(name.text.to_string(), number);
        Some(number)
    }

    /// Finds a name, declaring it if this is its first use.
    pub fn intern(&mut self, name: &Name, report: &mut Report) -> Option<u16> {
        let bare = || Name { text: self.bare(&name.text).into(), ..*name };
        match self.find(&name.text) {
            Some(number) => Some(number),
            None => self.declare(&bare(), report),
        }
    }

    /// Finds a name, or reports that it is unknown.
    pub fn resolve(&self, name: &Name, report: &mut Report) -> Option<usize> {
        let found = self.find(&name.text);
        if found.is_none() {
            report.unknown(self.what, &name.text, name.place, self.iter());
        }
        found.map(usize::from)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Names {
    pub stats: NameList,
    pub types: NameList,
    pub resources: NameList,
    pub statuses: NameList,
    pub volatiles: NameList,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            stats: NameList::new("stat", &[], limits::STATS),
            types: NameList::new("type", &[], limits::TYPES),
            resources: NameList::new("resource", &[], limits::RESOURCES),
            statuses: NameList::new("status", &["status."], limits::STATUSES),
            volatiles: NameList::new("volatile", &["volatile.", "status."], limits::STATUSES),
        }
    }
}
