//! The picture. It reads the cast and never changes it.

mod field;
mod hud;
mod panels;
mod sprites;

use castwork::sim::Runner;
use castwork_demo::{Game, Scored};
use ratatui::prelude::{
    Buffer, Color, Constraint, Layout, Position, Rect, Size, Style, Stylize, Widget, layout,
};
use ratatui::widgets::{Block, BorderType, Paragraph, Wrap};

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
    pub fn draw(&self, runner: &Runner<Game>, flow: Flow, area: Rect, buffer: &mut Buffer) {
        let cast = &runner.sim().cast;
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

        let frame = hud::frame(cast, flow);
        let inside = frame.inner(arena);
        frame.render(arena, buffer);
        let backdrop = if flow == Flow::Rewinding { Color::Indexed(17) } else { BLACK };
        field::draw(cast, backdrop, inside, buffer);
        let oldest = runner.checkpoints().next().unwrap_or(runner.tick());
        panels::draw(cast, runner.tick() - oldest, side, buffer);

        for (scored, ticks) in &self.popups {
            let Position { x, y } = field::cell_at(inside, scored.at);
            let risen = y.saturating_sub(2 - *ticks as u16 / 16);
            let label = format!("+{}", scored.points).fg(GOLD);
            let place = Rect::new(x.saturating_sub(2), risen, label.width() as u16, 1);
            label.render(place.clamp(inside), buffer);
        }
        hud::banner(cast, flow, inside, buffer);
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

#[cfg(test)]
mod tests {
    use super::*;
    use castwork_demo::{FIELD, Kind, Scene};

    fn picture(width: u16, height: u16) -> String {
        let mut screen = Screen::default();
        for at in [FIELD * -2.0, FIELD * 2.0] {
            screen.celebrate(Scored { at, points: 5000 });
        }
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        screen.draw(
            &Runner::new(Game::new(Scene::Waves, 2), 1),
            Flow::Paused,
            buffer.area,
            &mut buffer,
        );
        buffer.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn everything_shows_in_any_window_of_80_by_24_or_more() {
        let words = ["1/10 Tumble", "000000", "P1", "P2", "paused", "+5000", "history", "quit"];
        for (width, height) in [(80, 24), (81, 24), (80, 70), (300, 24), (211, 57)] {
            let picture = picture(width, height);
            for word in words.into_iter().chain(Kind::ALL.map(Kind::name)) {
                assert!(picture.contains(word), "no {word} at {width}x{height}");
            }
        }
    }

    #[test]
    fn a_smaller_window_is_told_what_it_needs() {
        assert!(picture(79, 24).contains("80x24") && picture(80, 23).contains("80x24"));
        assert_eq!([picture(0, 0), picture(1, 1)], ["", "T"]);
    }
}
