//! The picture. It reads the cast and never changes it.

mod field;
mod panels;
mod sprites;

use castwork_demo::{Cast, MAX_PLAYERS, Phase, SHIP_HP, Scene, Scored, WAVES};
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Wrap};

const SMALLEST: Size = Size::new(80, 24);
const BLACK: Color = Color::Indexed(16);
const DIM: Color = Color::Indexed(246);
const GOLD: Color = Color::Indexed(220);
const PLAIN: Style = Style::new().fg(Color::Indexed(253)).bg(BLACK);

/// What time is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// The game has not begun.
    Title,
    Running,
    Paused,
    Rewinding,
}

/// Everything on the screen that is not in the cast.
#[derive(Default)]
pub struct Screen {
    /// Each with the ticks that it has left.
    popups: Vec<(Scored, u32)>,
    notice: Option<(String, u32)>,
}

impl Screen {
    /// Whether a terminal of this size shows the game.
    pub fn fits(size: Size) -> bool {
        size.width >= SMALLEST.width && size.height >= SMALLEST.height
    }

    /// Shows a message for a few seconds.
    pub fn notify(&mut self, message: impl Into<String>) {
        self.notice = Some((message.into(), 3 * crate::TICK_RATE));
    }

    /// Shows points where they were won, unless they are too few to be worth the clutter.
    pub fn celebrate(&mut self, scored: Scored) {
        if scored.points >= 200 {
            self.popups.push((scored, 30));
        }
    }

    /// Ages the popups and the message by a tick.
    pub fn tick(&mut self) {
        let lasts = |ticks: &mut u32| {
            *ticks -= 1;
            *ticks > 0
        };
        self.popups.retain_mut(|(_, ticks)| lasts(ticks));
        self.notice.take_if(|(_, ticks)| !lasts(ticks));
    }

    /// Draws a frame, as large as `area` allows.
    pub fn draw(&self, cast: &Cast, flow: Flow, area: Rect, buffer: &mut Buffer) {
        buffer.set_style(area, PLAIN);
        if !Self::fits(area.as_size()) {
            let plea = format!("This game needs a terminal of {SMALLEST} or more. Esc quits.");
            return Paragraph::new(plea).wrap(Wrap { trim: true }).render(area, buffer);
        }
        let size = field::fit(Size::new(area.width - panels::WIDTH - 2, area.height - 2));
        let widths = [size.width + 2, panels::WIDTH].map(Constraint::Length);
        let [arena, side] = Layout::horizontal(widths)
            .flex(layout::Flex::Center)
            .areas(area.centered_vertically(Constraint::Length(size.height + 2)));

        let frame = frame(cast, flow);
        let inside = frame.inner(arena);
        frame.render(arena, buffer);
        let backdrop = if flow == Flow::Rewinding { Color::Indexed(17) } else { BLACK };
        field::draw(cast, backdrop, inside, buffer);
        panels::draw(cast, side, buffer);

        for (scored, ticks) in &self.popups {
            let Position { x, y } = field::cell_at(inside, scored.at);
            let risen = y.saturating_sub(2 - *ticks as u16 / 16);
            let label = format!("+{}", scored.points).fg(GOLD);
            let place = Rect::new(x.saturating_sub(2), risen, label.width() as u16, 1);
            label.render(place.clamp(inside), buffer);
        }
        banner(cast, flow, inside, buffer);
        if let Some((notice, _)) = &self.notice {
            let notice = Paragraph::new(notice.as_str().fg(GOLD)).centered();
            notice.wrap(Wrap { trim: true }).render(inside, buffer);
        }
    }
}

fn panel() -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Color::Indexed(60))
        .title_style(PLAIN)
}

/// The field's border, which carries the wave, the score and each ship's state.
fn frame(cast: &Cast, flow: Flow) -> Block<'static> {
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
            format!(" ♦{} ", ship.gems).fg(sprites::colour(castwork_demo::Kind::Gem)),
        ]);
        frame = frame.title_bottom(status.alignment(side));
        if ship.shield > 100 && hp < SHIP_HP as usize {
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
fn banner(cast: &Cast, flow: Flow, area: Rect, buffer: &mut Buffer) {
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
