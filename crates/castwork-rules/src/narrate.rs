//! A log's entries in English.

use crate::{BattlerRef, EffectId, Entry, Event, Happening, Kind, Outcome, Rules, Side};

impl Entry {
    /// One line of English, for tools and first drafts. `name` gives each battler's name.
    pub fn narrate<'a>(&self, rules: &Rules, name: impl Fn(BattlerRef) -> &'a str) -> String {
        let effect = |id: EffectId| rules.effect(id).map_or("?", |effect| effect.name());
        let at =
            |names: &[String], index: usize| names.get(index).map_or("?".into(), String::clone);
        let cause = self.cause.map(|cause| effect(cause.effect));
        let record = self.cause.and_then(|cause| rules.effect(cause.effect));
        let is_of_move = record.is_some_and(|record| record.kind == Kind::Move);

        let sentence = match self.what {
            Happening::Turn(number) => return format!("Turn {number}"),
            Happening::SwitchedIn { who } => format!("{} enters", name(who)),
            Happening::SwitchedOut { who } => format!("{} withdraws", name(who)),
            Happening::Used { who, effect: id } => format!("{} uses {}", name(who), effect(id)),
            Happening::CannotPay { who, resource } => {
                format!("{} has too little {}", name(who), at(rules.resources(), resource))
            }
            Happening::Paid { who, resource, amount } => {
                format!("{} spends {amount} {}", name(who), at(rules.resources(), resource))
            }
            Happening::Restored { who, resource, amount } => {
                format!("{} regains {amount} {}", name(who), at(rules.resources(), resource))
            }
            Happening::Missed { who } => format!("{} misses", name(who)),
            Happening::Critical { .. } => "A critical hit".into(),
            Happening::Effective { who, num, den } => {
                let verb = if num > den { "is weak to" } else { "resists" };
                format!("{} {verb} it", name(who))
            }
            Happening::Immune { who } => format!("{} is immune", name(who)),
            Happening::Damaged { who, amount, hp } => {
                format!("{} loses {amount} HP and has {hp}", name(who))
            }
            Happening::Redirected { who, amount } => {
                format!("{} is spared {amount} damage", name(who))
            }
            Happening::Healed { who, amount, hp } => {
                format!("{} regains {amount} HP and has {hp}", name(who))
            }
            Happening::Boosted { who, stat, stages } => {
                let change = match stages {
                    ..0 => format!("falls by {}", stages.unsigned_abs()),
                    0 => "goes no further".into(),
                    1.. => format!("rises by {stages}"),
                };
                format!("{}'s {} {change}", name(who), at(rules.stats(), stat))
            }
            Happening::StatusSet { who, status } => {
                format!("{} now has {}", name(who), at(rules.statuses(), status))
            }
            Happening::StatusEnded { who, status } => {
                return format!("{}'s {} ends.", name(who), at(rules.statuses(), status));
            }
            Happening::VolatileSet { who, volatile } => {
                format!("{} now has {}", name(who), at(rules.volatiles(), volatile))
            }
            Happening::VolatileEnded { who, volatile } => {
                return format!("{}'s {} ends.", name(who), at(rules.volatiles(), volatile));
            }
            Happening::WeatherSet(id) => format!("The weather turns to {}", effect(id)),
            Happening::WeatherEnded(id) => format!("The {} clears", effect(id)),
            Happening::Vetoed { who, .. } if is_of_move => {
                return format!("{}'s {} fails.", name(who), cause.unwrap_or("?"));
            }
            Happening::Vetoed { who, .. } => {
                let stopped = self.cause.map_or("it", |cause| stopped_by_veto(cause.event));
                return format!("{}'s {} stops {stopped}.", name(who), cause.unwrap_or("?"));
            }
            Happening::Relay { from, to } => format!("{from} becomes {to}"),
            Happening::Overrun => {
                "The rules set each other off without end, and are stopped".into()
            }
            Happening::Fainted { who } => format!("{} faints", name(who)),
            Happening::Ended(Outcome::Won(Side::Player)) => "The player wins".into(),
            Happening::Ended(Outcome::Won(Side::Opponent)) => "The opponent wins".into(),
            Happening::Ended(Outcome::Draw) => "The battle is a draw".into(),
        };
        match cause {
            Some(cause) => format!("{sentence} ({cause})."),
            None => sentence + ".",
        }
    }
}

fn stopped_by_veto(event: Event) -> &'static str {
    match event {
        Event::BeforeTurn
        | Event::Invulnerability
        | Event::Accuracy
        | Event::BeforeMove
        | Event::TryHit
        | Event::ModifyDamage
        | Event::Effectiveness
        | Event::Damage => "the move",
        Event::ModifyCritRatio => "any critical hit",
        Event::Heal => "the healing",
        Event::TrySetStatus => "the status",
        Event::TryBoost => "the stat change",
        Event::SetWeather => "the weather",
        _ => "further effects",
    }
}
