//! A player with no screen. It reads the state and gives an input, as a person would.

use crate::rules::nearest;
use crate::{Body, Cast, FIELD, Input, Kind, Ship, Stick};
use castwork::glam::Vec2;

/// How far ahead it looks, in ticks.
const FORESIGHT: f32 = 8.0;
/// The gap that it tries to keep from anything dangerous.
const ELBOW_ROOM: f32 = 16.0;

/// What the bot would do as that player.
pub fn bot(cast: &Cast, player: usize) -> Input {
    let Some((ship, me)) = cast.ship(player) else { return Input::default() };
    let all = |wanted: fn(Kind) -> bool| {
        cast.bodies().filter(move |&(kind, ..)| wanted(kind)).map(|(_, _, body)| body)
    };
    let toward = |body: &Body| (body.at - me.at).normalize_or_zero();

    let fear: Vec2 = all(Kind::is_dangerous).map(|danger| repulsion(me, danger)).sum();
    let foe = nearest(me.at, all(Kind::is_enemy));
    let goal = nearest(me.at, all(|kind| kind == Kind::Gem)).or(foe);
    let fear_of_corners = -me.at / FIELD;
    let partners = cast.pool::<Ship>().actors().filter(|(other, _)| other.player != ship.player);
    let manners: Vec2 = partners.map(|(_, partner)| repulsion(me, partner) * 3.0).sum();
    let urge = fear * 6.0 + goal.map_or(Vec2::ZERO, toward) + fear_of_corners * 0.8 + manners;

    Input {
        steer: if urge.length() > 0.3 { Stick::toward(urge) } else { Stick::default() },
        aim: Stick::toward(foe.map_or(Vec2::ZERO, toward)),
        nova: (ship.shield == 0 && fear.length() > 2.0).into(),
        restart: false.into(),
    }
}

/// The bot for runs that nobody watches: it starts another game as soon as one is over.
pub fn tireless_bot(cast: &Cast, player: usize) -> Input {
    Input { restart: true.into(), ..bot(cast, player) }
}

/// A push away from where a danger is about to be, which grows to 1 as the gap closes.
fn repulsion(me: &Body, danger: &Body) -> Vec2 {
    let away = me.at - (danger.at + danger.velocity * FORESIGHT);
    let gap = away.length() - me.radius - danger.radius;
    let closeness = 1.0 - gap / ELBOW_ROOM;
    if closeness > 0.0 { away.normalize_or_zero() * closeness * closeness } else { Vec2::ZERO }
}
