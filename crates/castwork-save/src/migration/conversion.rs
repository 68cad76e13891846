//! Declared conversions, and choosing which of them a save still needs.
//!
//! A save does not say which version of the game wrote it. Only its types do.

use super::plan::{Matched, Mismatch, Plan};
use castwork_core::{Plain, schema::Type};
use std::fmt::{self, Display};

#[derive(Clone)]
pub(super) struct Conversion {
    pub from: &'static Type,
    pub to: &'static Type,
    plan: Plan,
}

impl Conversion {
    pub fn new<A: Plain, B: Plain>(convert: impl Fn(A) -> B + Send + Sync + 'static) -> Self {
        Self { from: A::TYPE, to: B::TYPE, plan: Plan::map(convert) }
    }

    pub fn check(&self) -> Result<(), String> {
        if !self.from.same_shape(self.to) {
            return Ok(());
        }
        Err(format!(
            "a conversion from `{}` to `{}` cannot tell old saves from new ones: rename the field \
             as well, and declare `convert_whole` from the old struct",
            self.from, self.to
        ))
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.from, self.to)
    }
}

/// The way from a saved type to today's, through some of a value's conversions, oldest first.
/// `direct` gives the way between two types without them.
pub(super) fn route(
    conversions: &[&Conversion],
    at: &dyn Display,
    saved: &Type,
    today: &Type,
    direct: &dyn Fn(&Type, &Type) -> Matched,
) -> Matched {
    if conversions.is_empty() || saved.same_shape(today) {
        return direct(saved, today);
    }
    let after =
        |index: usize| route(&conversions[index + 1..], at, conversions[index].to, today, direct);
    let through = |index: usize| Ok(conversions[index].plan.clone().then(after(index)?));

    // A type that a conversion names dates the save.
    if let Some(index) = conversions.iter().position(|step| step.from.same_shape(saved)) {
        return through(index);
    }
    if let Some(index) = conversions.iter().rposition(|step| step.to.same_shape(saved)) {
        return after(index);
    }
    // Any other is from before or after an edit that needed no code, and only one way may fit.
    let mut leads = (conversions.iter().enumerate())
        .filter_map(|(index, step)| Some((index, direct(saved, step.from).ok()?)));
    match (leads.next(), leads.next(), direct(saved, today)) {
        (None, _, unconverted) => unconverted,
        (Some((index, lead)), None, Err(_)) => Ok(lead.then(through(index)?)),
        (Some((index, _)), ..) => Err(Mismatch::Inside(vec![format!(
            "`{at}` is `{saved}` in the save, which could be from before or after the conversion \
             from `{}`: declare a conversion from exactly the saved type too",
            conversions[index].from
        )])),
    }
}
