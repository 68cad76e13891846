//! The records of a rules file, as it is written.

use crate::Kind;
use crate::script::{Op, Ratio, Scope};
use crate::source::{Name, Placed};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Ruleset {
    pub stats: Vec<Name>,
    pub types: Vec<Name>,
    pub resources: Vec<Name>,
    pub roles: Roles,
    pub type_chart: Vec<TypeChartEntry>,
    pub effects: Vec<Effect>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Roles {
    pub hp: Option<Name>,
    pub attack: Option<Name>,
    #[serde(alias = "defense")]
    pub defence: Option<Name>,
    pub special_attack: Option<Name>,
    #[serde(alias = "special_defense")]
    pub special_defence: Option<Name>,
    pub speed: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TypeChartEntry {
    pub atk: Name,
    pub def: Name,
    pub mult: Ratio,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Effect {
    pub id: Name,
    pub kind: Kind,
    pub category: Option<String>,
    pub power: Option<u32>,
    #[serde(rename = "type")]
    pub type_name: Option<Name>,
    pub accuracy: Option<u32>,
    #[serde(default)]
    pub priority: i32,
    #[serde(default)]
    pub cost: Vec<Cost>,
    #[serde(default)]
    pub hooks: Vec<Hook>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cost {
    pub resource: Name,
    pub amount: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hook {
    pub on: Name,
    #[serde(default = "last")]
    pub order: u32,
    #[serde(default)]
    pub priority: i32,
    pub chance: Option<Ratio>,
    pub scope: Option<Scope>,
    #[serde(default, rename = "do")]
    pub ops: Vec<Placed<Op>>,
}

fn last() -> u32 {
    u32::MAX
}
