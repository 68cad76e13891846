//! A small grid tactics game on a cast.
//!
//! `cargo run --release -p castwork --features turns --example tactics` plays a short opening and lets the AI
//! finish the battle. Add `-- play` to command Blue yourself.

mod ai;
mod board;
mod rules;
#[cfg(test)]
mod tests;

use board::{Cast, Effect, HEIGHT, Side, Square, WIDTH};
use castwork::turns::Action;
use rules::{Die, Game, Order};

const SEARCH_DEPTH: u32 = 2;
/// In a duel where the first blow wins, neither side would ever step up.
const TURN_LIMIT: u64 = 40;
const HELP: &str = "Type `move K 2 2` (unit, column, row), `attack K s`, `wait`, `undo`, `redo`, \
                    `auto` or `quit`.";

fn main() -> std::io::Result<()> {
    let mut game = rules::new_game(Cast::deployed(7));
    draw(&game.state);
    if std::env::args().nth(1).is_some_and(|argument| argument == "play") {
        println!("{HELP}");
        for line in std::io::stdin().lines() {
            let line = line?;
            if line.trim() == "quit" || !step(&mut game, &line) {
                break;
            }
        }
    } else {
        let opening = ["move K 6 2", "move R 3 3", "undo", "move K 3 2", "auto", "undo"];
        for line in opening.into_iter().chain(std::iter::repeat("auto")) {
            println!("> {line}");
            if !step(&mut game, line) {
                break;
            }
        }
    }
    Ok(())
}

/// Runs one of Blue's commands, and says whether the battle goes on.
fn step(game: &mut Game, line: &str) -> bool {
    match command(game, line) {
        Ok(()) => draw(&game.state),
        Err(problem) => println!("{problem}"),
    }
    match game.state.winner() {
        Some(side) => println!("{side:?} wins."),
        None if game.state.globals().turns >= TURN_LIMIT => {
            let healthiest = game.state.units().map(|(_, unit)| unit).max_by_key(|unit| unit.hp);
            let side = healthiest.expect("both sides have units").side.get();
            println!("Night falls, and {side:?} holds the field with the healthiest unit.");
        }
        None => return true,
    }
    false
}

fn command(game: &mut Game, line: &str) -> Result<(), String> {
    let unit = |name: &str| {
        let found = game.state.units().find(|(_, unit)| name.as_bytes() == [unit.letter]);
        found.map(|(handle, _)| handle).ok_or(format!("There is no unit {name:?}."))
    };
    let number = |text: &str| text.parse().map_err(|_| format!("{text:?} is not on the board."));
    let order = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["move", who, x, y] => Order::Move(unit(who)?, Square { x: number(x)?, y: number(y)? }),
        ["attack", who, whom] => Order::Attack(unit(who)?, unit(whom)?, Die::Rolled),
        ["wait"] => Order::Wait,
        ["auto"] => ai::choose(game, SEARCH_DEPTH),
        // A round is two steps: Blue's order and Red's reply.
        ["undo"] if game.undo_depth() < 2 => return Err("No round since the last roll.".into()),
        ["redo"] if game.redo_depth() < 2 => return Err("There is nothing to redo.".into()),
        [verb @ ("undo" | "redo")] => {
            let step = if verb == "undo" { Game::undo } else { Game::redo };
            (0..2).for_each(|_| step(game));
            return Ok(());
        }
        _ => return Err(HELP.into()),
    };
    give(game, order)?;
    if game.state.winner().is_none() {
        let reply = ai::choose(game, SEARCH_DEPTH);
        give(game, reply)?;
    }
    Ok(())
}

/// Dispatches an order, and narrates it from a preview, while its victims still have names.
fn give(game: &mut Game, order: Order) -> Result<(), String> {
    let effects = game.preview(order, Action::new(), |preview| preview.action().mutations.clone());
    let story = narrate(&game.state, order, &effects);
    match game.dispatch(order, Action::new()) {
        outcome if outcome.is_committed() => println!("{story}"),
        outcome => return Err(format!("Order {outcome}.")),
    }
    Ok(())
}

fn narrate(cast: &Cast, order: Order, effects: &[Effect]) -> String {
    let name = |unit| cast.get(unit).map_or('?', board::Unit::name);
    let opening = match order {
        Order::Move(unit, to) => format!("{} moves to {} {}", name(unit), to.x, to.y),
        Order::Attack(unit, target, _) => format!("{} attacks {}", name(unit), name(target)),
        Order::Wait => "waits".into(),
    };
    let details = effects.iter().filter_map(|&effect| match effect {
        Effect::Roll(face, _) => Some(format!(", rolls {face}")),
        Effect::Wound(unit, damage) => Some(format!(", {} loses {damage}", name(unit))),
        Effect::Remove(unit) => Some(format!(", {} falls", name(unit))),
        Effect::Place(..) | Effect::EndTurn => None,
    });
    format!("{:?}: {opening}{}.", cast.to_move(), details.collect::<String>())
}

fn draw(cast: &Cast) {
    let roster = |side: Side| {
        let units = cast.units().filter(|(_, unit)| unit.side.get() == side);
        let health = units.map(|(_, unit)| format!(" {}:{}", unit.name(), unit.hp));
        format!("   {side:?}{}", health.collect::<String>())
    };
    let mut notes = [Side::Blue, Side::Red].map(roster).into_iter();
    println!(" {}", (0..WIDTH).map(|x| format!(" {x}")).collect::<String>());
    for y in 0..HEIGHT {
        let glyph = |x| cast.unit_at(Square { x, y }).map_or('.', board::Unit::name);
        let row: String = (0..WIDTH).flat_map(|x| [' ', glyph(x)]).collect();
        println!("{y}{row}{}", notes.next().unwrap_or_default());
    }
}
