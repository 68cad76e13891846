//! The recent part of the match's one list of frames, verdicts and messages.

use crate::protocol::{Entry, MAX_LOG_BYTES, Place};
use std::collections::VecDeque;

pub(super) struct Log {
    pub first: Place,
    pub end: Place,
    pub entries: VecDeque<Entry>,
    bytes: usize,
}

fn weight(entry: &Entry) -> usize {
    size_of::<Entry>()
        + match entry {
            Entry::Frame(frame) => {
                frame.changes.0.iter().map(|it| size_of_val(it) + it.1.len()).sum()
            }
            Entry::Verdict(verdict) => size_of_val(&verdict.dispute[..]),
            Entry::Said(_, text) => text.len(),
        }
}

impl Log {
    pub fn new(first: Place) -> Self {
        Self { end: first.clone(), first, entries: VecDeque::new(), bytes: 0 }
    }

    pub fn push(&mut self, entry: Entry) {
        self.end.pass(&entry);
        self.bytes += weight(&entry);
        self.entries.push_back(entry);
    }

    pub fn get(&self, number: u64) -> Option<&Entry> {
        self.entries.get(usize::try_from(number.checked_sub(self.first.entry)?).ok()?)
    }

    /// The first place that is `wanted`.
    pub fn find(&self, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        let mut place = self.first.clone();
        while !wanted(&place) {
            place.pass(self.get(place.entry)?);
        }
        Some(place)
    }

    /// Drops what comes before both this tick and this entry, and more if it is too large.
    pub fn trim(&mut self, tick: u64, entry: u64) {
        while (self.bytes > MAX_LOG_BYTES || self.first.tick < tick && self.first.entry < entry)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.first.pass(&oldest);
            self.bytes -= weight(&oldest);
        }
    }
}
