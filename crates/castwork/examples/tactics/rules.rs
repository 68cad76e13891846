//! The behaviours, which turn a player's order into effects.

use crate::board::{Cast, Effect, HEIGHT, Square, Unit, WIDTH};
use castwork::Handle;
use castwork::turns::{Action, Behavior, CastEngine};

pub const STRIDE: i8 = 2;

pub type Game = CastEngine<Cast, Effect, Order, Phase>;

pub fn new_game(cast: Cast) -> Game {
    let mut game = Game::on_cast(cast);
    game.add_behavior(Casualties);
    game.add_behavior(Orders);
    game.add_behavior(Armour);
    game.add_behavior(CounterAttack);
    game
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Move(Handle<Unit>, Square),
    Attack(Handle<Unit>, Handle<Unit>, Die),
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Die {
    Rolled,
    /// For the AI, whose previews would otherwise show it the next roll.
    Average,
}

/// `before` hooks run down this list and `after` hooks run up it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Board,
    Defence,
}

/// Refuses an illegal order, and fills in the effects of a legal one.
struct Orders;

impl Orders {
    fn effects(cast: &Cast, order: Order, effects: &mut Vec<Effect>) -> Result<(), &'static str> {
        let own = |handle| {
            let unit = cast.get(handle).filter(|unit: &&Unit| unit.side.get() == cast.to_move());
            unit.ok_or("that is not one of your units")
        };
        match order {
            Order::Move(unit, to) => {
                if own(unit)?.at.distance(to) > STRIDE as u16 {
                    return Err("that is too far");
                }
                let on_board = (0..WIDTH).contains(&to.x) && (0..HEIGHT).contains(&to.y);
                if !on_board || cast.unit_at(to).is_some() {
                    return Err("that square is not free");
                }
                effects.push(Effect::Place(unit, to));
            }
            Order::Attack(unit, target, die) => {
                let attacker = own(unit)?;
                let in_reach =
                    |u: &Unit| u.side != attacker.side && u.at.distance(attacker.at) == 1;
                if !cast.get(target).is_some_and(in_reach) {
                    return Err("the target must be an enemy on the next square");
                }
                let mut face = 2;
                if die == Die::Rolled {
                    let mut dice = cast.globals().dice;
                    face = dice.range(1..=3);
                    effects.push(Effect::Roll(face, dice));
                }
                effects.push(Effect::Wound(target, attacker.power + face));
            }
            Order::Wait => {}
        }
        effects.push(Effect::EndTurn);
        Ok(())
    }
}

impl Behavior<Cast, Effect, Order, Phase> for Orders {
    fn id(&self) -> &'static str {
        "orders"
    }

    fn priority(&self) -> Phase {
        Phase::Board
    }

    fn before(&self, cast: &Cast, order: &mut Order, action: &mut Action<Effect>) {
        if let Err(reason) = Self::effects(cast, *order, &mut action.mutations) {
            action.refuse(reason);
        }
    }
}

/// Softens each wound of an attack before it lands.
struct Armour;

impl Behavior<Cast, Effect, Order, Phase> for Armour {
    fn id(&self) -> &'static str {
        "armour"
    }

    fn priority(&self) -> Phase {
        Phase::Defence
    }

    fn before(&self, cast: &Cast, _: &mut Order, action: &mut Action<Effect>) {
        for effect in &mut action.mutations {
            if let Effect::Wound(unit, damage) = effect {
                *damage = (*damage - cast.get(*unit).map_or(0, |unit| unit.armour)).max(0);
            }
        }
    }
}

/// A unit that survives an attack strikes back, at half strength but past any armour.
struct CounterAttack;

impl Behavior<Cast, Effect, Order, Phase> for CounterAttack {
    fn id(&self) -> &'static str {
        "counter-attack"
    }

    fn priority(&self) -> Phase {
        Phase::Defence
    }

    fn after(&self, cast: &Cast, order: &Order, action: &mut Action<Effect>) {
        if let Order::Attack(attacker, target, _) = *order
            && !action.cancelled
            && let Some(survivor) = cast.get(target).filter(|target| target.hp > 0)
        {
            action.mutations.push(Effect::Wound(attacker, survivor.power / 2));
        }
    }
}

/// Removes the fallen. Its `after` runs last, so it sees the counter-attack's wound too.
struct Casualties;

impl Behavior<Cast, Effect, Order, Phase> for Casualties {
    fn id(&self) -> &'static str {
        "casualties"
    }

    fn priority(&self) -> Phase {
        Phase::Board
    }

    fn after(&self, cast: &Cast, _: &Order, action: &mut Action<Effect>) {
        let fallen = cast.units().filter(|(_, unit)| unit.hp <= 0);
        action.mutations.extend(fallen.map(|(handle, _)| Effect::Remove(handle)));
    }
}
