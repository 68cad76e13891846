use super::Teams;
use crate::source::{Name, NameList, Place, Report};
use crate::{BattleState, Battler, EffectId, Kind, LoadError, Rules, limits};
use serde::{Deserialize, Deserializer, de};
use std::fmt;

#[derive(Deserialize)]
#[serde(rename = "Teams", deny_unknown_fields)]
struct File {
    player: Vec<Member>,
    opponent: Vec<Member>,
    weather: Option<Name>,
}

#[derive(Deserialize)]
#[serde(rename = "Battler", deny_unknown_fields)]
struct Member {
    name: Name,
    level: Option<u16>,
    hp: Option<u16>,
    #[serde(default)]
    types: Vec<Name>,
    #[serde(default)]
    stats: Amounts,
    #[serde(default)]
    resources: Amounts,
    #[serde(default)]
    moves: Vec<Name>,
    ability: Option<Name>,
    item: Option<Name>,
    status: Option<Name>,
}

/// A map from names to numbers that keeps a repeated name, so that it can be reported.
#[derive(Default)]
struct Amounts(Vec<(Name, u16)>);

impl<'de> Deserialize<'de> for Amounts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Amounts {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map such as {\"atk\": 90}")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl Amounts {
    fn resolve(&self, list: &NameList, report: &mut Report) -> Vec<(usize, u16)> {
        let mut resolved: Vec<(usize, u16)> = Vec::new();
        for (name, amount) in &self.0 {
            let Some(index) = list.resolve(name, report) else { continue };
            if resolved.iter().any(|(listed, _)| *listed == index) {
                report
                    .error(name.place, format!("the {} `{}` is given twice", list.what, name.text));
            } else {
                resolved.push((index, *amount));
            }
        }
        resolved
    }
}

impl Teams {
    /// Loads a teams file, whose names are those of `rules`. Each resource's id is its index.
    pub fn load(rules: &Rules, text: &str) -> Result<Self, LoadError> {
        let (file, mut report) = Report::parse::<File>(text)?;
        let weather = file.weather.map(|name| rules.resolve(Kind::Weather, &name, &mut report));
        let [player, opponent]: [(Vec<_>, Vec<_>); 2] =
            [("player", file.player), ("opponent", file.opponent)].map(|(side, members)| {
                report.within = None;
                if !(1..=limits::TEAM).contains(&members.len()) {
                    let place =
                        members.get(limits::TEAM).map_or(Place::of(&text[..0]), |it| it.name.place);
                    report.error(place, format!("`{side}` needs 1 to {} battlers", limits::TEAM));
                }
                let members = members.iter().take(limits::TEAM);
                members
                    .map(|it| (it.name.text.to_string(), it.resolve(rules, &mut report)))
                    .collect()
            });
        let warnings = report.finish()?;
        let mut opening =
            BattleState::new(rules, [&player.1, &opponent.1], 0).expect("the teams were checked");
        opening.weather = weather.unwrap_or_default();
        Ok(Self { names: [player.0, opponent.0], opening, warnings })
    }
}

impl Member {
    fn resolve(&self, rules: &Rules, report: &mut Report) -> Battler {
        report.enter(&self.name);
        report.check_spelling(&self.name);
        let (names, stats) = (&rules.names, self.stats.resolve(&rules.names.stats, report));

        let hp_stat = stats.iter().find(|(index, _)| Some(*index) == rules.roles.hp);
        let mut battler = Battler::new(self.hp.or(hp_stat.map(|&(_, hp)| hp)).unwrap_or(100));
        if battler.hp == 0 {
            report.error(self.name.place, "a battler needs at least 1 HP");
        }
        battler.level = self.level.unwrap_or(battler.level);
        for (index, value) in stats {
            battler.stats[index] = value;
        }
        for index in self.types.iter().filter_map(|name| names.types.resolve(name, report)) {
            battler.types |= 1 << index;
        }
        for (index, max) in self.resources.resolve(&names.resources, report) {
            let set = battler.resources.set(index as u16, max, max);
            set.expect("a pool holds every resource of a file");
        }
        for name in &self.moves {
            let id = rules.resolve(Kind::Move, name, report);
            for &(index, amount) in rules.effect(id).map_or(&[][..], |effect| &effect.cost) {
                if !battler.resources.can_pay(index as u16, amount) {
                    let resource = &rules.resources()[index];
                    let message =
                        format!("this costs {amount} {resource}, more than its `resources` hold");
                    report.warn(name.place, &message, None);
                }
            }
            if battler.moves.push(id).is_err() {
                report.error(
                    name.place,
                    format!("one move too many: the limit is {}", limits::MOVES),
                );
                break;
            }
        }
        if let Some(status) = self.status.as_ref().and_then(|it| names.statuses.resolve(it, report))
        {
            battler.set_status(status, 0);
        }
        let mut held = |kind, name: &Option<Name>| {
            name.as_ref().map_or(EffectId::NONE, |name| rules.resolve(kind, name, report))
        };
        battler.ability = held(Kind::Ability, &self.ability);
        battler.item = held(Kind::Item, &self.item);
        battler
    }
}
