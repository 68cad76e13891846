//! One turn: who acts when, switching, fainting and the end of the battle.

use super::{Action, Battle, BattleError, moves::Flight};
use crate::state::Phase;
use crate::{Battler, EffectId, EffectProvider, Event, Happening, RuleBindings, Side};
use std::cmp::Ordering;

/// An action once it has been checked, and chosen if it was `Auto`.
#[derive(Clone, Copy)]
enum Plan {
    Move(EffectId),
    Switch(u8),
    Wait,
}

impl<P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'_, P, B> {
    #[inline]
    fn is_down(&self, side: Side) -> bool {
        self.ctx.state.party(side).is_down.get()
    }

    #[inline]
    fn is_anyone_down(&self) -> bool {
        self.is_down(Side::Player) || self.is_down(Side::Opponent)
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.ctx.state.outcome().is_some()
    }

    #[inline]
    pub(super) fn check(&self, actions: [Action; 2]) -> Result<(), BattleError> {
        let state = self.state();
        if self.is_over() {
            return Err(BattleError::Over);
        }
        for (side, action) in Side::BOTH.into_iter().zip(actions) {
            match action {
                _ if self.is_anyone_down() && !self.is_down(side) => {}
                Action::Switch(slot) if state.bench(side).all(|other| other != slot) => {
                    return Err(BattleError::CannotSwitch(side, slot));
                }
                Action::Move(_) | Action::Wait if self.is_down(side) => {
                    return Err(BattleError::MustSwitch(side));
                }
                Action::Move(at) if usize::from(at) >= state.fighter(side).moves.len() => {
                    return Err(BattleError::NoSuchMove(side, at));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn play(&mut self, actions: [Action; 2]) {
        let was_anyone_down = self.is_anyone_down();
        self.start();
        if was_anyone_down {
            return self.replace(actions);
        }
        // The opening, or the game between turns, may have felled a battler that was to act.
        self.settle();
        if self.is_anyone_down() {
            return;
        }

        self.ctx.state.turns = self.ctx.state.turns.saturating_add(1);
        self.note(|state| Happening::Turn(state.turns));
        let plans = Side::BOTH.map(|side| self.plan(side, actions[side as usize]));
        let first = self.first_to_act(plans);
        for side in [first, first.foe()] {
            self.act(side, plans[side as usize]);
        }
        self.end_round(first);
    }

    pub(super) fn open(&mut self) {
        self.ctx.state.phase.set(Phase::Running);
        self.weather_began(self.ctx.state.weather, Side::Player);
        for side in Side::BOTH {
            self.note(|state| Happening::SwitchedIn { who: state.active(side) });
        }
        self.greet([true; 2]);
    }

    /// Replaces each fainted battler, so that both are in before either's `SwitchIn`.
    fn replace(&mut self, actions: [Action; 2]) {
        let entering = Side::BOTH.map(|side| self.is_down(side));
        for side in Side::BOTH.into_iter().filter(|&side| entering[side as usize]) {
            let slot = match actions[side as usize] {
                Action::Switch(slot) => Some(slot),
                _ => self.ctx.state.bench(side).next(),
            };
            match slot {
                Some(slot) => self.bring_in(side, slot),
                // The game took the last of the bench's HP between turns.
                None => return self.judge(),
            }
        }
        self.greet(entering);
    }

    fn greet(&mut self, entering: [bool; 2]) {
        let first = if entering == [true; 2] { self.faster() } else { Side::Player };
        for side in [first, first.foe()].into_iter().filter(|&side| entering[side as usize]) {
            self.announce(Event::SwitchIn, side, side, 0);
        }
        self.settle();
    }

    /// The positions of the moves that a battler can pay for.
    #[inline]
    pub(super) fn affordable(&self, battler: &Battler) -> impl Iterator<Item = u8> + Clone {
        let can_pay = move |id: EffectId| {
            let effect = self.ctx.rules.effect(id);
            effect.is_some_and(|effect| self.shortfall(battler, &effect.cost).is_none())
        };
        (0..).zip(battler.moves.iter()).filter(move |(_, id)| can_pay(**id)).map(|(at, _)| at)
    }

    #[inline]
    fn plan(&mut self, side: Side, action: Action) -> Plan {
        match if action == Action::Auto { self.choose(side) } else { action } {
            Action::Move(at) => {
                let id = self.ctx.state.fighter(side).moves.get(usize::from(at));
                id.map_or(Plan::Wait, |&id| Plan::Move(id))
            }
            Action::Switch(slot) => Plan::Switch(slot),
            Action::Wait | Action::Auto => Plan::Wait,
        }
    }

    fn choose(&mut self, side: Side) -> Action {
        let moves: arrayvec::ArrayVec<u8, { crate::limits::MOVES }> =
            self.affordable(self.ctx.state.fighter(side)).collect();
        if let Some(&at) = self.ctx.state.rng.pick(&moves) {
            return Action::Move(at);
        }
        let team = self.ctx.state.team(side);
        let can_move = |&slot: &u8| self.affordable(&team[usize::from(slot)]).next().is_some();
        self.ctx.state.bench(side).find(can_move).map_or(Action::Wait, Action::Switch)
    }

    #[inline]
    fn first_to_act(&mut self, plans: [Plan; 2]) -> Side {
        let [player, opponent] = plans.map(|plan| match plan {
            Plan::Switch(_) => i64::MAX,
            Plan::Move(id) => self.ctx.rules.effect(id).map_or(0, |it| it.priority.into()),
            Plan::Wait => 0,
        });
        match player.cmp(&opponent) {
            Ordering::Greater => Side::Player,
            Ordering::Less => Side::Opponent,
            Ordering::Equal => self.faster(),
        }
    }

    #[inline]
    fn faster(&mut self) -> Side {
        let speed = self.ctx.rules.roles.speed;
        match self.modified(Side::Player, speed).cmp(&self.modified(Side::Opponent, speed)) {
            Ordering::Greater => Side::Player,
            Ordering::Equal if self.roll(1, 2) => Side::Player,
            _ => Side::Opponent,
        }
    }

    #[inline]
    fn can_act(&mut self, side: Side) -> bool {
        self.settle();
        !self.is_down(side) && !self.is_over()
    }

    fn act(&mut self, side: Side, plan: Plan) {
        if !self.can_act(side) {
            return;
        }
        let may_move = self.emit(Event::BeforeTurn, side, side, 0).is_ok();
        if self.can_act(side) {
            match plan {
                Plan::Move(id) if may_move && !self.is_down(side.foe()) => self.use_move(side, id),
                Plan::Switch(slot) => self.switch(side, slot),
                _ => {}
            }
        }
        if self.is_hooked(Event::Residual) && self.can_act(side) {
            self.announce(Event::Residual, side, side, 0);
        }
        self.flight = Flight::new(None);
    }

    fn switch(&mut self, side: Side, slot: u8) {
        self.announce(Event::SwitchOut, side, side, 0);
        if self.can_act(side) {
            self.note(|state| Happening::SwitchedOut { who: state.active(side) });
            self.bring_in(side, slot);
            self.announce(Event::SwitchIn, side, side, 0);
        }
    }

    fn bring_in(&mut self, side: Side, slot: u8) {
        self.ctx.state.fighter_mut(side).stages.fill(0);
        let party = self.ctx.state.party_mut(side);
        party.volatiles.clear();
        party.is_down.set(false);
        party.active = slot;
        self.review(side);
        self.note(|state| Happening::SwitchedIn { who: state.active(side) });
    }

    #[inline]
    fn end_round(&mut self, first: Side) {
        self.settle();
        for event in [Event::FieldResidual, Event::SideResidual, Event::AfterTurn] {
            if self.is_hooked(event) && !self.is_over() {
                for side in [first, first.foe()] {
                    if !self.is_down(side) {
                        self.announce(event, side, side, 0);
                    }
                }
                // Both have taken the weather before either faints, so that it favours neither.
                self.settle();
            }
        }
        if self.is_over() {
            return;
        }
        match self.ctx.state.weather_turns {
            0 => {}
            1 => {
                self.clear_weather(first);
                self.settle();
            }
            _ => self.ctx.state.weather_turns -= 1,
        }
        if self.ctx.state.turns >= self.ctx.state.turn_limit {
            self.end(Phase::Drawn);
        }
    }

    #[inline]
    fn is_falling(&self, side: Side) -> bool {
        self.ctx.state.fighter(side).hp == 0 && !self.is_down(side)
    }

    /// Makes each battler with no HP faint, and ends the battle if a side has none left.
    #[inline]
    pub(super) fn settle(&mut self) {
        if self.is_falling(Side::Player) || self.is_falling(Side::Opponent) {
            self.faint();
        }
    }

    /// Each lap either puts a battler down or has a hook revive it, and hooks run out of steps.
    #[inline(never)]
    fn faint(&mut self) {
        while let Some(side) = Side::BOTH.into_iter().find(|&side| self.is_falling(side)) {
            self.announce(Event::Faint, side, side.foe(), 0);
            if self.is_falling(side) {
                self.note(|state| Happening::Fainted { who: state.active(side) });
                self.ctx.state.party_mut(side).is_down.set(true);
                self.review(side);
                self.announce(Event::AfterFaint, side, side.foe(), 0);
            }
        }
        self.judge();
    }

    fn judge(&mut self) {
        let is_out = |side| self.is_down(side) && self.ctx.state.bench(side).next().is_none();
        match Side::BOTH.map(is_out) {
            [false, false] => {}
            [false, true] => self.end(Phase::PlayerWon),
            [true, false] => self.end(Phase::OpponentWon),
            [true, true] => self.end(Phase::Drawn),
        }
    }

    fn end(&mut self, phase: Phase) {
        if !self.is_over() {
            self.ctx.state.phase.set(phase);
            if let Some(outcome) = self.ctx.state.outcome() {
                self.note(|_| Happening::Ended(outcome));
            }
        }
    }
}
