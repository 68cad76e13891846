//! Turns a rules file into `Rules`, or into a list of what is wrong with it.

mod conditions;
mod hooks;
mod records;
mod roles;

use crate::rules::{Fingerprint, HookTable};
use crate::source::{Name, Names, Place, Report, hash_meaning};
use crate::{Effect, EffectId, Kind, LoadError, Rules, Vocabulary, limits};
use castwork_core::Plain as _;
use std::collections::HashMap;

impl Rules {
    /// Loads a rules file, taking the names of statuses and volatiles from the file itself.
    ///
    /// ```
    /// use castwork::rules::Rules;
    ///
    /// let rules = Rules::load(r#"(effects: [(id: "jab", kind: Move, power: 30)])"#)?;
    /// assert!(rules.find("jab").is_some());
    ///
    /// let error = Rules::load(r#"(effects: [(id: "jab", kind: Mvoe)])"#).unwrap_err();
    /// assert_eq!(error.problems[0].nearest.as_deref(), Some("Move"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(text: &str) -> Result<Self, LoadError> {
        rules(text, None)
    }

    /// Loads a rules file for a game that knows only these statuses and volatiles.
    pub fn load_with(text: &str, vocabulary: Vocabulary<'_>) -> Result<Self, LoadError> {
        rules(text, Some(vocabulary))
    }

    /// Replaces these rules with a changed file's, or leaves them as they are if it has errors.
    ///
    /// A battle in progress carries on under new numbers and hooks, and with names added at the end
    /// of a list. If a name has moved or gone, [`Battle::new`](crate::Battle::new) refuses its state.
    pub fn reload(&mut self, text: &str) -> Result<(), LoadError> {
        let [statuses, volatiles] = [self.statuses(), self.volatiles()]
            .map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        let vocabulary = Vocabulary { statuses: &statuses, volatiles: &volatiles };
        *self = rules(text, self.has_vocabulary.then_some(vocabulary))?;
        Ok(())
    }
}

struct Loader<'t> {
    /// What has been resolved so far.
    rules: Rules,
    report: Report<'t>,
    usages: conditions::Usages,
}

fn rules(text: &str, vocabulary: Option<Vocabulary>) -> Result<Rules, LoadError> {
    let (mut file, mut report) = Report::parse::<records::Ruleset>(text)?;
    if let Some(extra) = file.effects.get(limits::EFFECTS) {
        report.error(
            extra.id.place,
            format!("one effect too many: the limit is {}", limits::EFFECTS),
        );
        file.effects.clear();
    }
    let names = declare_names(&file, vocabulary, &mut report);
    let rules = Rules {
        roles: roles::resolve(&file.roles, &names.stats, &mut report),
        chart: vec![Vec::new(); names.types.list().len()],
        names,
        effects: Vec::with_capacity(file.effects.len()),
        ids: HashMap::with_capacity(file.effects.len()),
        status_effects: Vec::new(),
        volatile_effects: Vec::new(),
        fingerprint: Fingerprint::initial(),
        checksum: 0,
        has_vocabulary: vocabulary.is_some(),
        warnings: Vec::new(),
    };
    let mut loader = Loader { rules, report, usages: conditions::Usages::new() };
    loader.warn_of_unread_stats(&file);
    file.type_chart.iter().for_each(|entry| loader.chart_entry(entry));

    // An op may name an effect that comes after it, so all are declared first.
    file.effects.iter().for_each(|record| loader.declare_effect(record));
    let mut ids = Vec::with_capacity(file.effects.len());
    for (index, record) in file.effects.into_iter().enumerate() {
        loader.add_hooks(index, &record.id, record.hooks);
        ids.push(record.id);
    }
    loader.link_conditions(&ids);

    let Loader { mut rules, report, .. } = loader;
    rules.warnings = report.finish()?;
    rules.fingerprint = Fingerprint::of(&rules);
    rules.checksum = hash_meaning(text, rules.fingerprint.hash);
    Ok(rules)
}

fn declare_names(file: &records::Ruleset, known: Option<Vocabulary>, report: &mut Report) -> Names {
    let mut names = Names::default();
    let supplied = |texts: &[&str]| -> Vec<Name> {
        texts
            .iter()
            .map(|&text| Name { text: text.into(), place: Place::default(), number: 0 })
            .collect()
    };
    let Vocabulary { statuses, volatiles } = known.unwrap_or_default();
    for (list, declared) in [
        (&mut names.statuses, &supplied(statuses)),
        (&mut names.volatiles, &supplied(volatiles)),
        (&mut names.stats, &file.stats),
        (&mut names.types, &file.types),
        (&mut names.resources, &file.resources),
    ] {
        for name in declared {
            list.declare(name, report);
        }
    }
    names
}

impl Loader<'_> {
    fn warn_of_unread_stats(&mut self, file: &records::Ruleset) {
        let roles = self.rules.roles;
        let has_attacks = file.effects.iter().any(|record| record.power > Some(0));
        if let Some(first) = file.stats.first()
            && has_attacks
            && (roles.attack.is_none() || roles.defence.is_none())
        {
            let message = "the damage formula finds no attack or no defence among these stats: \
                name them in `roles: (attack: \"…\", defence: \"…\")`";
            self.report.warn(first.place, message, None);
        }
    }

    fn chart_entry(&mut self, entry: &records::TypeChartEntry) {
        let records::TypeChartEntry { atk, def, mult } = entry;
        self.denominator(mult.den, atk.place, "this entry's `mult`");
        let types = [atk, def].map(|name| self.rules.names.types.resolve(name, &mut self.report));
        let [Some(attacking), Some(defending)] = types else { return };
        let row = &mut self.rules.chart[attacking];
        if row.iter().any(|(listed, _)| *listed == defending) {
            let message = format!("the chart already has `{}` against `{}`", atk.text, def.text);
            return self.report.error(atk.place, message);
        }
        row.push((defending, *mult));
    }

    fn declare_effect(&mut self, record: &records::Effect) {
        let Self { rules, report, .. } = self;
        let records::Effect { id, kind, .. } = record;
        report.enter(id);
        if report.check_spelling(id) {
            if rules.ids.insert(id.text.to_string(), EffectId::at(rules.effects.len())).is_some() {
                report.error(id.place, format!("the id `{}` is used twice", id.text));
            }
            if *kind == Kind::Status && !rules.has_vocabulary && !id.text.starts_with("volatile.") {
                rules.names.statuses.intern(id, report);
            }
        }

        let mut cost: Vec<(usize, u16)> = Vec::new();
        for records::Cost { resource, amount } in &record.cost {
            match rules.names.resources.resolve(resource, report) {
                Some(index) if cost.iter().any(|(listed, _)| *listed == index) => {
                    report
                        .error(resource.place, format!("the cost lists `{}` twice", resource.text));
                }
                Some(index) => cost.push((index, *amount)),
                None => {}
            }
        }
        let type_name = record.type_name.as_ref();
        rules.effects.push(Effect {
            id: id.text.to_string(),
            kind: *kind,
            is_special: record
                .category
                .as_ref()
                .is_some_and(|it| it.eq_ignore_ascii_case("special")),
            category: record.category.clone(),
            power: record.power.unwrap_or(0),
            type_index: type_name.and_then(|name| rules.names.types.resolve(name, report)),
            accuracy: record.accuracy.unwrap_or(100),
            priority: record.priority,
            cost,
            hooks: HookTable::new(Vec::new()),
        });
    }

    fn add_hooks(&mut self, index: usize, id: &Name, records: Vec<records::Hook>) {
        self.report.enter(id);
        let compile = |record| self.hook(index, record);
        let hooks: Vec<_> = records.into_iter().filter_map(compile).collect();

        let (steps, most) =
            (hooks.iter().map(|hook| hook.steps).sum::<u32>(), limits::EFFECT_STEPS);
        if steps > most {
            let message = format!("{steps} hooks, ops, predicates and hits: the limit is {most}");
            return self.report.error(id.place, message);
        }
        self.rules.effects[index].hooks = HookTable::new(hooks);
    }
}
