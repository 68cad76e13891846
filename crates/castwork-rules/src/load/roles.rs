//! Decides which stats the driver reads as attack, defence and speed.

use super::records;
use crate::rules::Roles;
use crate::source::{Name, NameList, Report};

/// Takes each role from the file's `roles`, or else from the usual names of stats.
pub(super) fn resolve(given: &records::Roles, stats: &NameList, report: &mut Report) -> Roles {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-', '.'], "");
    let names: Vec<_> = stats.iter().map(plain).collect();
    let mut role = |given: &Option<Name>, usual: &[&str]| match given {
        Some(name) => stats.resolve(name, report),
        None => usual.iter().find_map(|usual| names.iter().position(|name| name == usual)),
    };

    let hp = role(&given.hp, &["hp", "maxhp", "health"]);
    let attack = role(&given.attack, &["atk", "attack", "att", "str", "strength"]);
    let defence = role(&given.defence, &["def", "defence", "defense"]);
    let special_attack = role(
        &given.special_attack,
        &["spa", "spatk", "spattack", "specialattack", "special", "spc"],
    );
    let speed = role(&given.speed, &["spe", "speed", "agi", "agility"]);
    let special_defence = role(
        &given.special_defence,
        &["spdef", "spdefence", "spdefense", "specialdefence", "specialdefense", "special", "spc"],
    );

    // `spd` is speed in some games, and special defence in those that have `spa` or another speed.
    let has_spa = names.iter().any(|name| name == "spa");
    let spd = role(&None, &["spd"]).filter(|&spd| ![speed, special_defence].contains(&Some(spd)));
    let (speed, special_defence) = match special_defence.is_none() && (has_spa || speed.is_some()) {
        true => (speed, spd),
        false => (speed.or(spd), special_defence),
    };
    Roles {
        hp,
        attack,
        defence,
        special_attack: special_attack.or(attack),
        special_defence: special_defence.or(defence),
        speed,
    }
}
