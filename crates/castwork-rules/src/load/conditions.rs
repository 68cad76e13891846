//! Resolves statuses and volatiles, which a file uses but does not declare.

use super::Loader;
use crate::source::{Name, NameList, Report, edits};
use crate::{EffectId, Kind};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    Status,
    Volatile,
}

/// How the file uses one status or volatile.
pub(super) struct Usage {
    first: Name,
    within: Option<Box<str>>,
    is_inflicted: bool,
}

pub(super) type Usages = BTreeMap<(Condition, u16), Usage>;

impl Loader<'_> {
    /// Without a vocabulary, any name is good.
    pub(super) fn condition(&mut self, condition: Condition, name: &mut Name, inflicts: bool) {
        let list = match condition {
            Condition::Status => &mut self.rules.names.statuses,
            Condition::Volatile => &mut self.rules.names.volatiles,
        };
        let number = match self.rules.has_vocabulary {
            true => list.resolve(name, &mut self.report).map(|index| index as u16),
            false => list.intern(name, &mut self.report),
        };
        let Some(number) = number else { return };
        name.number = number;
        let within = &self.report.within;
        let first = || Usage { first: name.clone(), within: within.clone(), is_inflicted: false };
        self.usages.entry((condition, number)).or_insert_with(first).is_inflicted |= inflicts;
    }

    /// Gives each status and volatile its record, if it has one. `ids` are those of all effects.
    pub(super) fn link_conditions(&mut self, ids: &[Name]) {
        let Self { rules, report, .. } = self;
        let is_status = |index: &usize| rules.effects[*index].kind == Kind::Status;
        let records: Vec<_> = (0..ids.len()).filter(is_status).map(|at| (at, &ids[at])).collect();

        let mut linked = HashSet::new();
        let mut link = |list: &NameList, report: &mut Report| {
            let mut effects = vec![EffectId::NONE; list.list().len()];
            for &(index, id) in &records {
                let Some(number) = list.find(&id.text) else { continue };
                let old = std::mem::replace(&mut effects[usize::from(number)], EffectId::at(index));
                // A repeated id has been reported already.
                if let Some(old) = rules.effect(old).filter(|old| *old.id != *id.text) {
                    report.enter(id);
                    report.error(
                        id.place,
                        format!("`{}` already defines this {}", old.id, list.what),
                    );
                }
                linked.insert(index);
            }
            effects
        };
        let statuses = link(&rules.names.statuses, report);
        let volatiles = link(&rules.names.volatiles, report);
        (rules.status_effects, rules.volatile_effects) = (statuses, volatiles);

        for (_, id) in records.iter().filter(|(index, _)| !linked.contains(index)) {
            if report.has_room_to_warn() {
                let known = rules.names.statuses.iter().chain(rules.names.volatiles.iter());
                let near = report.nearest(rules.names.volatiles.bare(&id.text), known);
                report.enter(id);
                report.warn(
                    id.place,
                    "no status or volatile has this name, so it never runs",
                    near,
                );
            }
        }
        if !rules.has_vocabulary {
            self.warn_of_misspellings(records.iter().map(|(_, id)| &*id.text).collect());
        }
    }

    /// With no vocabulary to check against, a misspelt name is just one with no record.
    fn warn_of_misspellings(&mut self, records: Vec<&str>) {
        let Self { rules, report, usages, .. } = self;
        let has_no_record = |&(condition, number): &(Condition, u16)| {
            let effects = match condition {
                Condition::Status => &rules.status_effects,
                Condition::Volatile => &rules.volatile_effects,
            };
            effects[usize::from(number)] == EffectId::NONE
        };
        let suspects = usages.iter().filter(|(key, _)| has_no_record(key));
        for (_, usage) in suspects.take(crate::limits::PROBLEMS) {
            let bare = |text| rules.names.volatiles.bare(text);
            let name = bare(&usage.first.text);
            let inflicted = usages.values().filter(|it| it.is_inflicted).map(|it| &*it.first.text);
            let others = records.iter().copied().chain(inflicted.filter(|_| !usage.is_inflicted));
            let near = report.nearest(name, others.map(bare).filter(|other| *other != name));

            report.within.clone_from(&usage.within);
            if !usage.is_inflicted {
                report.warn(usage.first.place, &format!("nothing inflicts `{name}`"), near);
            } else if near.is_some_and(|near| edits(name, near) <= 2) {
                report.warn(usage.first.place, &format!("`{name}` has no record"), near);
            }
        }
    }
}
