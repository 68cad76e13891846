//! A pool's population over the time of some replays, as SVG.

use std::fmt::{self, Formatter};

/// A plot's width and height in its own units. A curve has a point for each unit of its width.
const WIDTH: usize = 120;
const HEIGHT: f64 = 100.0;

pub struct Curve {
    pub ticks: u64,
    /// The most alive in each equal part of those ticks.
    highs: Vec<usize>,
}

impl Curve {
    /// Each point is a tick, in rising order, and a population that holds until the next.
    pub fn new(points: impl Iterator<Item = (u64, usize)>, ticks: u64) -> Self {
        let (mut highs, mut last) = (Vec::with_capacity(WIDTH + 1), 0);
        for (tick, live) in points {
            let part = (u128::from(tick) * WIDTH as u128 / u128::from(ticks.max(1))) as usize;
            if part < highs.len() {
                highs[part] = live.max(highs[part]);
            } else {
                highs.resize(part, last);
                highs.push(live);
            }
            last = live;
        }
        highs.resize(WIDTH + 1, last);
        Self { ticks, highs }
    }

    pub fn peak(&self) -> usize {
        self.highs.iter().copied().max().unwrap_or(0)
    }
}

/// The curves share a scale of time, on which `ticks` is the whole width.
pub fn draw(f: &mut Formatter<'_>, curves: &[Curve], capacity: usize, ticks: u64) -> fmt::Result {
    let top = curves.iter().map(Curve::peak).fold(capacity, usize::max) as f64;
    let y = |live: usize| (HEIGHT * (1.0 - live as f64 / top)).round();
    write!(
        f,
        r#"<svg viewBox="0 0 {WIDTH} {HEIGHT}" preserveAspectRatio="none" role="img" aria-label="Population over time">"#
    )?;
    for curve in curves {
        let step = curve.ticks.max(1) as f64 / ticks.max(1) as f64;
        let points = curve
            .highs
            .iter()
            .enumerate()
            .map(|(part, &live)| format!("{:.1},{} ", part as f64 * step, y(live)));
        let (points, end) = (points.collect::<String>(), WIDTH as f64 * step);
        write!(
            f,
            r#"<polygon points="0,{HEIGHT} {points}{end:.1},{HEIGHT}"/><polyline points="{points}"/>"#
        )?;
    }
    write!(f, r#"<line x2="{WIDTH}" y1="{0}" y2="{0}"/></svg>"#, y(capacity))
}
