//! An opponent that searches ahead through nested previews, by negamax with alpha-beta pruning.

use crate::board::{Cast, Effect, Side, Square, Unit};
use crate::rules::{Die, Game, Order, Phase, STRIDE};
use castwork::turns::{Action, CastPreview};

type Node<'a> = CastPreview<'a, Cast, Effect, Order, Phase>;

/// The best order for the side to move, looking this many turns past it.
pub fn choose(game: &mut Game, depth: u32) -> Order {
    let (mut best, mut best_order) = (-i32::MAX, Order::Wait);
    let me = game.state.to_move();
    for order in candidates(&game.state) {
        let value =
            game.preview(order, Action::new(), |node| value(node, me, depth, best, i32::MAX));
        if let Some(value) = value.filter(|&value| value > best) {
            (best, best_order) = (value, order);
        }
    }
    match best_order {
        Order::Attack(unit, target, _) => Order::Attack(unit, target, Die::Rolled),
        order => order,
    }
}

/// What the previewed order is worth to the side that gave it, or `None` if the rules refused it.
/// Beyond `floor` and `ceiling` the exact value cannot change the choice.
fn value(node: &mut Node, me: Side, depth: u32, floor: i32, mut ceiling: i32) -> Option<i32> {
    if !node.outcome().is_committed() {
        return None;
    }
    if depth == 0 {
        let advantage = advantage(node.state(), me);
        return Some(if node.state().to_move() == me { -advantage } else { advantage });
    }
    for reply in candidates(node.state()) {
        let look = |next: &mut Node| value(next, me, depth - 1, -ceiling, -floor);
        if let Some(value) = node.preview(reply, Action::new(), look) {
            ceiling = ceiling.min(-value);
        }
        if ceiling <= floor {
            break;
        }
    }
    Some(ceiling)
}

/// Orders that may be legal, attacks first. The rules weed them out, so they are not repeated here.
fn candidates(cast: &Cast) -> Vec<Order> {
    let (own, enemies): (Vec<_>, Vec<_>) =
        cast.units().partition(|(_, unit)| unit.side.get() == cast.to_move());
    let mut orders = Vec::new();
    for &(unit, _) in &own {
        orders.extend(enemies.iter().map(|&(enemy, _)| Order::Attack(unit, enemy, Die::Average)));
    }
    for &(unit, &Unit { at, .. }) in &own {
        for y in at.y - STRIDE..=at.y + STRIDE {
            orders.extend(
                (at.x - STRIDE..=at.x + STRIDE).map(|x| Order::Move(unit, Square { x, y })),
            );
        }
    }
    orders.push(Order::Wait);
    orders
}

/// How well the battle is going for `me`. Hurting the enemy and closing in count for more than
/// staying whole, since two cautious armies would never meet.
fn advantage(cast: &Cast, me: Side) -> i32 {
    let army = |own| cast.pool::<Unit>().iter().filter(move |unit| (unit.side.get() == me) == own);
    let strength = |own| army(own).map(|unit| 10 + i32::from(unit.hp)).sum::<i32>();
    let gap = |unit: &Unit| army(false).map(|enemy| enemy.at.distance(unit.at)).min().unwrap_or(0);
    2 * strength(true) - 8 * strength(false) - i32::from(army(true).map(gap).sum::<u16>())
}
