//! Checks each hook's ops, and resolves the names in them at any depth.

use super::conditions::Condition::{Status, Volatile};
use super::{Loader, records};
use crate::rules::Hook;
use crate::script::{Amount, DamageValue, HitCount, Op, Predicate, Ratio, Rider, Scope};
use crate::source::{Name, NameList, Names, Place, Placed};
use crate::{Cause, Effect, EffectId, Event, Kind, limits};

impl Loader<'_> {
    pub(super) fn hook(&mut self, index: usize, record: records::Hook) -> Option<Hook> {
        let Effect { kind, type_index, .. } = self.rules.effects[index];
        let records::Hook { on, order, priority, chance, scope, mut ops } = record;
        let line = self.report.visit(on.place) as u32;
        let event = self.event(&on, kind);
        if let Some(chance) = chance {
            self.chance(chance, on.place, "this hook's `chance`");
        }
        let is_held = !matches!(kind, Kind::Move | Kind::Weather);
        if scope.is_some() && !is_held {
            self.report.error(on.place, "moves and weather hear every event: remove this `scope`");
        }
        let steps = 1 + self.ops(&mut ops, 1);

        let event = event?;
        Some(Hook {
            cause: Cause { effect: EffectId::at(index), event, line },
            kind,
            type_index,
            rank: u64::from(order) << 32 | u64::from(i32::MAX.abs_diff(priority)),
            scope: if is_held { scope.unwrap_or(event.default_scope()) } else { Scope::Any },
            chance: chance.unwrap_or(Ratio { num: 1, den: 1 }),
            steps,
            ops: ops.into(),
        })
    }

    fn event(&mut self, on: &Name, kind: Kind) -> Option<Event> {
        let event = Event::parse(&on.text);
        match event {
            Some(event) if event.reaches(kind) => {}
            Some(event) => {
                let remedy = match kind {
                    Kind::Move => "have the move inflict a volatile, and hook it there",
                    _ => "use `SwitchIn` or `SwitchOut`",
                };
                let message =
                    format!("`{event}` never reaches an effect of kind {kind:?}: {remedy}");
                self.report.error(on.place, message);
            }
            None if &*on.text == "ResidualOrder" => self.report.error(
                on.place,
                "`ResidualOrder` is never fired: give the `Residual` hooks an `order` instead",
            ),
            None => {
                let valid = Event::NAMED.iter().map(|&(name, _)| name).chain(["Custom(0)"]);
                self.report.unknown("event", &on.text, on.place, valid);
            }
        }
        event
    }

    pub(super) fn denominator(&mut self, den: u32, place: Place, of: &str) {
        if den == 0 {
            self.report.error(place, format!("the denominator of {of} is 0"));
        }
    }

    fn chance(&mut self, Ratio { num, den }: Ratio, place: Place, of: &str) {
        self.denominator(den, place, of);
        if num > den {
            let message = format!("{of} is {num} in {den}, so it always passes");
            self.report.warn(place, &message, None);
        }
    }

    fn name(&mut self, list: impl Fn(&Names) -> &NameList, name: &mut Name) {
        let index = list(&self.rules.names).resolve(name, &mut self.report);
        name.number = index.unwrap_or(0) as u16;
    }

    fn bounds(&mut self, lo: i64, hi: i64, place: Place) {
        if lo > hi {
            self.report.error(place, format!("`lo` is {lo}, which is above `hi`, {hi}"));
        }
    }

    fn amount(&mut self, amount: Amount, place: Place) {
        if let Amount::RngRange { lo, hi } = amount {
            self.bounds(lo.into(), hi.into(), place);
        }
    }

    /// Whether something this deep is allowed.
    fn enter(&mut self, place: Place, depth: usize) -> bool {
        self.report.visit(place);
        if depth > limits::NESTING {
            self.report.too_deep(place);
        }
        depth <= limits::NESTING
    }

    /// Returns the steps that they can take.
    fn ops(&mut self, ops: &mut [Placed<Op>], depth: usize) -> u32 {
        ops.iter_mut().map(|op| 1 + self.op(op, depth)).sum()
    }

    /// Returns the steps of what the op holds.
    fn op(&mut self, op: &mut Placed<Op>, depth: usize) -> u32 {
        let place = op.place;
        if !self.enter(place, depth) {
            return 0;
        }
        match &mut op.value {
            Op::DamageFraction { den, unless, .. } | Op::HealFraction { den, unless, .. } => {
                self.denominator(*den, place, "this op");
                return self.predicates(unless.as_mut_slice(), depth);
            }
            Op::ScaleRelay { den, when, .. } => {
                self.denominator(*den, place, "this op");
                return self.predicates(when, depth);
            }
            Op::SetHp { when, .. } => return self.predicates(when, depth),
            Op::VetoIf { cond, .. } => return self.predicates(std::slice::from_mut(cond), depth),
            Op::RepeatHits { count, final_hit, .. } => {
                let hits = match *count {
                    HitCount::Fixed(hits) => u32::from(hits),
                    HitCount::TwoToFive => 5,
                };
                let Rider::OnFinal { chance, ops } = final_hit else { return hits };
                self.chance(*chance, place, "the rider's `chance`");
                return hits + self.ops(ops, depth + 1);
            }
            Op::DamageCurrentHpFraction { den, .. }
            | Op::SetDamage { value: DamageValue::RngScaledLevel { den, .. }, .. } => {
                self.denominator(*den, place, "this op");
            }
            Op::InflictStatus { status, amount, .. } => {
                self.condition(Status, status, true);
                self.amount(*amount, place);
            }
            Op::InflictVolatile { kind, amount, .. } => {
                self.condition(Volatile, kind, true);
                self.amount(*amount, place);
            }
            Op::RemoveVolatile { kind, .. } | Op::CountDownVolatile { kind, .. } => {
                self.condition(Volatile, kind, false);
            }
            Op::Boost { stat, .. } => self.name(|names| &names.stats, stat),
            Op::PayResource { resource, .. } | Op::RestoreResource { resource, .. } => {
                self.name(|names| &names.resources, resource);
            }
            Op::SetWeather { weather, turns } => {
                weather.number =
                    self.rules.resolve(Kind::Weather, weather, &mut self.report).number;
                self.amount(*turns, place);
            }
            Op::ClampRelay { lo, hi } => self.bounds(*lo, *hi, place),
            Op::DealMoveDamage
            | Op::SetDamage { .. }
            | Op::RemoveStatus { .. }
            | Op::CountDownStatus { .. }
            | Op::ClearWeather
            | Op::SetRelay(_)
            | Op::AddRelay(_)
            | Op::ApplyTypeChart => {}
        }
        0
    }

    /// Returns the steps that they can take.
    fn predicates(&mut self, predicates: &mut [Placed<Predicate>], depth: usize) -> u32 {
        predicates.iter_mut().map(|predicate| 1 + self.predicate(predicate, depth)).sum()
    }

    /// Returns the steps of what the predicate holds.
    fn predicate(&mut self, predicate: &mut Placed<Predicate>, depth: usize) -> u32 {
        if !self.enter(predicate.place, depth) {
            return 0;
        }
        match &mut predicate.value {
            Predicate::Not(inner) => {
                return self.predicates(std::slice::from_mut(inner), depth + 1);
            }
            Predicate::And(inner) | Predicate::Or(inner) => {
                return self.predicates(inner, depth + 1);
            }
            Predicate::HasType(name) | Predicate::MoveHasType(name) => {
                self.name(|names| &names.types, name);
            }
            Predicate::StatIs(name) => self.name(|names| &names.stats, name),
            Predicate::HasVolatile(name) => self.condition(Volatile, name, false),
            Predicate::TargetHasStatus(name)
            | Predicate::SourceHasStatus(name)
            | Predicate::StatusIs(name) => self.condition(Status, name, false),
            Predicate::SelfHpBelow { den, .. } => {
                self.denominator(*den, predicate.place, "this predicate");
            }
            Predicate::TargetHasAnyStatus
            | Predicate::RelayIntLt(_)
            | Predicate::MoveTypeIsDefenderType
            | Predicate::Always
            | Predicate::LevelGE => {}
        }
        0
    }
}
