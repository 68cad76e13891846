//! What each kind looks like.

use castwork::glam::Vec2;
use castwork_demo::Kind;
use ratatui::style::Color;

/// Each player's colour.
pub const PLAYERS: [Color; 2] = [Color::Indexed(231), Color::Indexed(218)];

/// A kind's colour, from the 256 that nearly every terminal has.
pub fn colour(kind: Kind) -> Color {
    Color::Indexed(match kind {
        Kind::Spark => 245,
        Kind::Gem => 48,
        Kind::Spinner => 135,
        Kind::Bobber => 39,
        Kind::Chaser => 208,
        Kind::Boid => 154,
        Kind::Turret => 203,
        Kind::Queen => 201,
        Kind::Bullet => 196,
        Kind::Shot => 227,
        Kind::Ship => 231,
    })
}

/// Whether a kind's outline covers a point, in radii from its middle, when it faces along x.
pub fn covers(kind: Kind, point: Vec2) -> bool {
    let (Vec2 { x, y }, distance) = (point, point.length());
    let (along, across) = (x.abs(), y.abs());
    match kind {
        Kind::Gem => along + across < 0.9,
        Kind::Spinner => {
            let blade = |x: f32, y: f32| (-0.12..0.42).contains(&(y * x.signum()));
            distance < 1.08 && (blade(x, y) || blade(y, -x))
        }
        Kind::Bobber => (0.5..1.1).contains(&distance),
        Kind::Chaser => (0.0..0.9).contains(&(1.1 - x - across * 1.2)) && across < 1.05,
        Kind::Boid => across < (1.5 - x) * 0.5 && x > -0.8,
        Kind::Turret => distance < 0.8 || (across < 0.25 && (0.0..1.6).contains(&x)),
        Kind::Queen => {
            let spoke = along < 0.1 || across < 0.1 || (along - across).abs() < 0.14;
            distance < 0.36
                || (0.66..0.86).contains(&distance)
                || (spoke && (0.7..1.2).contains(&distance))
        }
        Kind::Spark | Kind::Bullet => distance < 1.5,
        Kind::Shot => along < 1.6 && across < 0.55,
        // Larger than its body, so that a near miss feels like one.
        Kind::Ship => across < (2.1 - x) * 0.5 && x > -0.7 - across * 0.5,
    }
}

/// No outline reaches further than this many radii.
pub const REACH: f32 = 2.5;
