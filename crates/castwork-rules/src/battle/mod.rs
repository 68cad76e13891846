//! The driver: it plays the rules on a battle's state.

mod changes;
mod dispatch;
mod formula;
mod moves;
mod ops;
mod predicates;
mod turn;

pub use formula::Hit;

use crate::state::Phase;
use crate::{
    BattleCtx, BattleError, BattleState, Cause, EffectProvider, Entry, Event, Happening, Log,
    Outcome, RuleBindings, Rules, Side, StockBindings, limits,
};
use dispatch::InPlay;
use moves::Flight;

/// What a side does with its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Action {
    /// Uses the active battler's move at this position. It fails if it cannot be paid for.
    Move(u8),
    /// Brings in the member at this slot. Switches go before moves.
    Switch(u8),
    /// Does nothing.
    Wait,
    /// Lets the driver choose: a random move that can be paid for, or else a switch to a member
    /// that has one. A fainted battler is replaced by the first member left.
    #[default]
    Auto,
}

/// A hook stopped an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Veto;

/// Plays some rules on a [`BattleState`].
///
/// All that lasts is in the state, and a `Battle` allocates nothing, so make one whenever you have
/// a turn to play. `B` may be `dyn RuleBindings<P>`.
pub struct Battle<'a, P: EffectProvider + ?Sized = StockBindings, B: ?Sized = P> {
    ctx: BattleCtx<'a, P>,
    bindings: &'a B,
    formula: Option<&'a dyn Fn(&Hit<'_>) -> u16>,
    log: Option<&'a mut Log>,
    in_play: InPlay<'a>,
    flight: Flight,
    /// The hook that is running.
    cause: Option<&'a Cause>,
    /// The status being set, while its events run.
    status: Option<usize>,
    depth: u8,
    steps_left: u32,
    has_overrun: bool,
}

impl<'a, P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'a, P, B> {
    /// Fails if a name that the state was made with has another position in `rules`, or none.
    #[inline]
    pub fn new(
        rules: &'a Rules,
        bindings: &'a B,
        state: &'a mut BattleState,
    ) -> Result<Self, BattleError> {
        for side in Side::BOTH {
            if usize::from(state.active(side).slot) >= state.team(side).len() {
                return Err(BattleError::BadTeam(side));
            }
        }
        if state.fingerprint.hash != rules.fingerprint.hash {
            if !state.fingerprint.is_kept_by(rules) {
                return Err(BattleError::OtherRules);
            }
            // From here on it may come to hold the added names.
            state.fingerprint = rules.fingerprint;
        }
        let mut battle = Self {
            ctx: BattleCtx::new(rules, state),
            bindings,
            formula: None,
            log: None,
            in_play: InPlay::default(),
            flight: Flight::new(None),
            cause: None,
            status: None,
            depth: 0,
            steps_left: 0,
            has_overrun: false,
        };
        battle.review_all();
        Ok(battle)
    }

    /// Records what happens in `log`.
    #[must_use]
    pub fn with_log(mut self, log: &'a mut Log) -> Self {
        self.log = Some(log);
        self
    }

    /// Works out each move's damage with `formula`, in place of [`Hit::damage`].
    #[must_use]
    pub fn with_formula(mut self, formula: &'a dyn Fn(&Hit<'_>) -> u16) -> Self {
        self.formula = Some(formula);
        self
    }

    /// The battle as it stands.
    #[inline]
    pub fn state(&self) -> &BattleState {
        self.ctx.state
    }

    /// Brings in the two leads, unless that has been done. The first turn otherwise does it, so
    /// call this to show their entry before anyone chooses.
    pub fn start(&mut self) {
        self.begin();
        if self.ctx.state.phase == Phase::Unstarted {
            self.open();
        }
    }

    /// Plays one turn, with the player's action and then the opponent's, and returns the outcome
    /// if the battle is then over.
    ///
    /// While a side [must switch](BattleState::must_switch), this only makes that replacement,
    /// and the action of a side that need not is ignored.
    ///
    /// ```
    /// # use castwork::rules::{Action, Battle, BattleState, Battler, Rules, Side, StockBindings};
    /// let rules = Rules::load(r#"(effects: [(id: "jab", kind: Move, power: 30)])"#)?;
    /// let mut boxer = Battler::new(100);
    /// boxer.moves = [rules.find("jab").unwrap()].into();
    /// let mut state = BattleState::new(&rules, [&[boxer]; 2], 7)?;
    ///
    /// Battle::new(&rules, &StockBindings, &mut state)?.turn([Action::Move(0), Action::Wait])?;
    /// assert!(state.team(Side::Opponent)[0].hp < 100);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn turn(&mut self, actions: [Action; 2]) -> Result<Option<Outcome>, BattleError> {
        self.check(actions)?;
        self.play(actions);
        Ok(self.ctx.state.outcome())
    }

    /// Plays [`Action::Auto`] for both sides until the battle is over.
    pub fn finish(&mut self) -> Outcome {
        loop {
            match self.ctx.state.outcome() {
                Some(outcome) => return outcome,
                None => self.play([Action::Auto; 2]),
            }
        }
    }

    /// What a side can usefully do now: each move that it can pay for, then each switch.
    pub fn choices(&self, side: Side) -> impl Iterator<Item = Action> {
        let state = self.state();
        let is_choosing = state.outcome().is_none()
            && (state.must_switch(side) || !state.must_switch(side.foe()));
        let moves = self.affordable(state.fighter(side)).filter(move |_| !state.must_switch(side));
        let switches = state.bench(side).map(Action::Switch);
        moves.map(Action::Move).chain(switches).filter(move |_| is_choosing)
    }

    /// Runs one event between two sides' active battlers, and returns its relay. This is how a
    /// game fires [`Event::Custom`]. Anyone left with no HP then faints.
    #[inline]
    pub fn fire(
        &mut self,
        event: Event,
        target: Side,
        source: Side,
        relay: i64,
    ) -> Result<i64, Veto> {
        self.begin();
        if matches!(event, Event::DamagingHit | Event::AfterMove) {
            (self.flight.damage, self.flight.landed) = (to_hp(relay), to_hp(relay));
        }
        let relay = self.emit(event, target, source, relay);
        self.settle();
        relay
    }

    /// A stat of a side's active battler, after its stage and the hooks that modify it.
    ///
    /// Whatever else those hooks do is undone, so showing a stat never changes the battle.
    pub fn stat(&mut self, side: Side, stat_index: usize) -> u32 {
        let (state, log) = (*self.ctx.state, self.log.take());
        self.begin();
        let stat = self.modified(side, Some(stat_index).filter(|&index| index < limits::STATS));
        (*self.ctx.state, self.log) = (state, log);
        self.review_all();
        stat
    }

    /// No call may depend on an earlier one's, or a resumed battle would play differently.
    #[inline]
    fn begin(&mut self) {
        self.flight = Flight::new(None);
        (self.steps_left, self.has_overrun) = (limits::TURN_STEPS, false);
    }

    /// Logs what `what` returns, which is not called if there is no log.
    #[inline]
    fn note(&mut self, what: impl FnOnce(&BattleState) -> Happening) {
        if let Some(log) = &mut self.log {
            record(log, what(self.ctx.state), self.cause);
        }
    }

    /// Draws no number for what is certain.
    #[inline]
    fn roll(&mut self, num: u32, den: u32) -> bool {
        num >= den || (num > 0 && draw(&mut self.ctx.state.rng, den) < num)
    }
}

#[inline(never)]
fn draw(rng: &mut castwork_core::Rng, bound: u32) -> u32 {
    rng.range(0..bound)
}

#[cold]
fn record(log: &mut Log, what: Happening, cause: Option<&Cause>) {
    let is_detail =
        matches!(what, Happening::Relay { .. } | Happening::Vetoed { silent: true, .. });
    if log.is_tracing || !is_detail {
        log.entries.push(Entry { what, cause: cause.copied() });
    }
}

/// A relay as HP, stopping at the ends of the range.
#[inline]
fn to_hp(relay: i64) -> u16 {
    relay.clamp(0, u16::MAX.into()) as u16
}

/// A relay as a power, a stat or a chance, stopping at the ends of the range.
#[inline]
fn to_u32(relay: i64) -> u32 {
    relay.clamp(0, u32::MAX.into()) as u32
}
