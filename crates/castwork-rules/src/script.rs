//! What a hook can do. The file is read straight into these types, and the loader then fills in
//! the index of each name.

use crate::source::{Name, Placed};
use serde::Deserialize;

/// Which battler's effects hear an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Scope {
    Target,
    Source,
    Any,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum Selector {
    Target,
    Host,
    #[default]
    Source,
    Foe,
    Holder,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<u32>")]
pub(crate) struct Ratio {
    pub num: u32,
    pub den: u32,
}

impl TryFrom<Vec<u32>> for Ratio {
    type Error = &'static str;

    fn try_from(pair: Vec<u32>) -> Result<Self, Self::Error> {
        match pair[..] {
            [num, den] => Ok(Self { num, den }),
            _ => Err("a ratio is two whole numbers, such as [3, 10]"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(crate) enum Base {
    #[default]
    MaxHp,
    CurHp,
    LastDamage,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum DamageValue {
    Const(u16),
    UserLevel,
    RngScaledLevel { num: u32, den: u32 },
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename = "AmountSpec")]
pub(crate) enum Amount {
    Const(u16),
    RngMask { mask: u8, plus: u8 },
    RngRange { lo: u16, hi: u16 },
}

impl Default for Amount {
    fn default() -> Self {
        Self::Const(0)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) enum HitCount {
    Fixed(u8),
    TwoToFive,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename = "FinalHitRider")]
pub(crate) enum Rider {
    #[default]
    None,
    OnFinal {
        chance: Ratio,
        ops: Vec<Placed<Op>>,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Predicate {
    HasType(Name),
    HasVolatile(Name),
    TargetHasStatus(Name),
    TargetHasAnyStatus,
    SourceHasStatus(Name),
    StatIs(Name),
    StatusIs(Name),
    MoveHasType(Name),
    RelayIntLt(i64),
    MoveTypeIsDefenderType,
    LevelGE,
    Always,
    SelfHpBelow { num: u32, den: u32 },
    Not(Box<Placed<Predicate>>),
    And(Vec<Placed<Predicate>>),
    Or(Vec<Placed<Predicate>>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Op {
    DealMoveDamage,
    DamageFraction {
        num: u32,
        den: u32,
        #[serde(default)]
        of: Base,
        target: Selector,
        unless: Option<Placed<Predicate>>,
    },
    HealFraction {
        num: u32,
        den: u32,
        #[serde(default)]
        of: Base,
        target: Selector,
        unless: Option<Placed<Predicate>>,
    },
    DamageCurrentHpFraction {
        num: u32,
        den: u32,
        target: Selector,
    },
    SetHp {
        target: Selector,
        value: u16,
        #[serde(default)]
        when: Vec<Placed<Predicate>>,
    },
    SetDamage {
        value: DamageValue,
        #[serde(default)]
        of: Selector,
    },
    RepeatHits {
        count: HitCount,
        target: Selector,
        #[serde(default)]
        final_hit: Rider,
    },
    InflictStatus {
        status: Name,
        target: Selector,
        #[serde(default)]
        amount: Amount,
    },
    RemoveStatus {
        target: Selector,
    },
    CountDownStatus {
        target: Selector,
    },
    InflictVolatile {
        kind: Name,
        target: Selector,
        #[serde(default)]
        amount: Amount,
    },
    RemoveVolatile {
        kind: Name,
        target: Selector,
    },
    CountDownVolatile {
        kind: Name,
        target: Selector,
    },
    Boost {
        stat: Name,
        stages: i8,
        target: Selector,
    },
    PayResource {
        resource: Name,
        amount: u16,
        target: Selector,
    },
    RestoreResource {
        resource: Name,
        amount: u16,
        target: Selector,
    },
    SetWeather {
        weather: Name,
        #[serde(default)]
        turns: Amount,
    },
    ClearWeather,
    ScaleRelay {
        num: u32,
        den: u32,
        #[serde(default)]
        when: Vec<Placed<Predicate>>,
    },
    SetRelay(i64),
    AddRelay(i64),
    ClampRelay {
        lo: i64,
        hi: i64,
    },
    ApplyTypeChart,
    VetoIf {
        cond: Placed<Predicate>,
        #[serde(default)]
        silent: bool,
    },
}
