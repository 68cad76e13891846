//! The words around and over the field.

use super::{DIM, Flow, GOLD, PLAIN, panel, sprites};
use castwork_demo::{Cast, Kind, MAX_PLAYERS, Phase, SHIP_HP, Scene, WAVES};
use ratatui::prelude::{Alignment, Buffer, Color, Constraint, Line, Rect, Stylize, Text, Widget};
use ratatui::widgets::{Block, Clear};

/// The field's border, which carries the wave, the score and each ship's state.
pub fn frame(cast: &Cast, flow: Flow) -> Block<'static> {
    let progress = cast.globals();
    let stage = match (progress.scene.get(), WAVES.get(usize::from(progress.wave))) {
        (Scene::Crowd, _) => " the crowd ".into(),
        (_, Some(wave)) => format!(" {}/{} {} ", progress.wave + 1, WAVES.len(), wave.name),
        (_, None) => " all clear ".into(),
    };
    let mut frame = panel()
        .title(stage.bold())
        .title(format!(" {:06} ", progress.score).fg(GOLD).bold().into_right_aligned_line());

    for (player, side) in (0..MAX_PLAYERS).zip([Alignment::Left, Alignment::Right]) {
        let Some((ship, body)) = cast.ship(player) else { continue };
        let hp = body.hp.min(SHIP_HP) as usize;
        let status = Line::from(vec![
            format!(" P{} ", player + 1).fg(sprites::PLAYERS[player]).bold(),
            "♥".repeat(hp).fg(Color::Indexed(197)),
            "♥".repeat(SHIP_HP as usize - hp).fg(Color::Indexed(238)),
            format!(" ★{}", ship.novas).fg(GOLD),
            format!(" ♦{} ", ship.gems).fg(sprites::colour(Kind::Gem)),
        ]);
        frame = frame.title_bottom(status.alignment(side));
        let was_just_hit = ship.shield > 100 && body.hp < SHIP_HP;
        if was_just_hit {
            frame = frame.border_style(Color::Indexed(196));
        }
    }
    match flow {
        Flow::Paused => frame.title_bottom(" paused ".bold().into_centered_line()),
        Flow::Rewinding => frame.title_bottom(" ◀◀ rewind ".bold().into_centered_line()),
        Flow::Title | Flow::Running => frame,
    }
}

/// The words in the middle of the field: the title, the next wave, or the end.
pub fn banner(cast: &Cast, flow: Flow, area: Rect, buffer: &mut Buffer) {
    let progress = cast.globals();
    let ending = |verdict: &'static str| {
        let best = progress.best.max(progress.score);
        vec![
            verdict.fg(GOLD).bold().into(),
            format!("score {}, best {best}", progress.score).into(),
            "Enter plays again".fg(DIM).into(),
        ]
    };
    let lines: Vec<Line> = match (progress.phase.get(), WAVES.get(usize::from(progress.wave))) {
        _ if flow == Flow::Title => vec![
            "C A S T W O R K".fg(GOLD).bold().into(),
            "".into(),
            "Tap WASD to steer, and an arrow to fire.".into(),
            "Each holds until you tap another.".into(),
            "Gems widen your fire. Hold R to undo a mistake.".into(),
            "".into(),
            "Tap an arrow to begin".fg(DIM).into(),
        ],
        (Phase::Won, _) => ending("YOU WIN"),
        (Phase::Lost, _) => ending("GAME OVER"),
        (_, Some(wave)) if progress.groups_sent == 0 && progress.scene == Scene::Waves => {
            vec![
                format!("wave {}", progress.wave + 1).fg(DIM).into(),
                wave.name.fg(GOLD).bold().into(),
            ]
        }
        _ => return,
    };
    let text = Text::from(lines).centered();
    let (width, height) = (text.width() as u16 + 2, text.height() as u16);
    let upper = Rect { height: area.height * 2 / 3, ..area };
    let place = upper.centered(Constraint::Length(width), Constraint::Length(height));
    Clear.render(place, buffer);
    text.style(PLAIN).render(place, buffer);
}
