//! The panels beside the field: the live memory budget, and the keys.

use super::sprites::colour;
use super::{DIM, panel};
use castwork::{ByteSize, Stats};
use castwork_demo::{Cast, Kind};
use ratatui::prelude::{Buffer, Color, Constraint, Layout, Line, Rect, Span, Stylize, Widget};
use ratatui::widgets::Paragraph;

/// Their width, borders included.
pub const WIDTH: u16 = 22;
const BAR: usize = 7;

const KEYS: [(&str, &str); 7] = [
    ("WASD", "steer"),
    ("←↑↓→", "fire"),
    ("space E", "stop, nova"),
    ("hold R", "rewind"),
    ("K L", "save, load"),
    ("P B", "pause, bot"),
    ("Esc", "quit"),
];

/// Draws both, the budget on top. `history` is how many ticks a rewind can go back.
pub fn draw(cast: &Cast, history: u64, area: Rect, buffer: &mut Buffer) {
    let heights = [Constraint::Fill(1), Constraint::Length(KEYS.len() as u16 + 2)];
    let [top, bottom] = Layout::vertical(heights).areas(area);

    let mut lines: Vec<_> = Kind::ALL.into_iter().zip(cast.stats()).map(pool_line).collect();
    let seconds = history as f32 / crate::TICK_RATE as f32;
    lines.push(total_line("state", ByteSize(Cast::BYTES).to_string()));
    lines.push(total_line("history", format!("{seconds:.1} s")));
    Paragraph::new(lines).block(panel().title(" memory ".bold())).render(top, buffer);

    let keys = KEYS.map(|(key, action)| format!(" {key:8}").bold() + action.fg(DIM));
    Paragraph::new(keys.to_vec()).block(panel().title(" keys ".bold())).render(bottom, buffer);
}

/// A pool's population, its peak and its capacity, on a scale where ten actors show beside 2,048.
fn pool_line((kind, stats): (Kind, Stats)) -> Line<'static> {
    let bits = |count: usize| (usize::BITS - count.leading_zeros()) as usize;
    let cells = |count| (bits(count) * BAR).div_ceil(bits(stats.capacity));
    let (live, peak) = (cells(stats.live), cells(stats.peak.max(stats.live)));
    Line::from(vec![
        format!("{:8}", kind.name()).fg(colour(kind)),
        "━".repeat(live).fg(colour(kind)),
        "━".repeat(peak - live).fg(Color::Indexed(241)),
        "─".repeat(BAR - peak).fg(Color::Indexed(236)),
        format!("{:5}", stats.live).into(),
    ])
}

fn total_line(label: &str, figure: String) -> Line<'static> {
    format!("{label:8}").fg(DIM) + Span::from(format!("{figure:>12}"))
}
