//! The field, drawn in Braille dots: eight to a character, and about square.

use super::sprites::{PLAYERS, REACH, colour, covers};
use castwork::glam::{Vec2, vec2};
use castwork::sim::Rng;
use castwork::{Actor, Handle};
use castwork_demo::{Body, Cast, FIELD, Kind, Scene, Ship, Spark, heading};
use ratatui::prelude::{Buffer, Color, Position, Rect, Size, Widget};
use ratatui::widgets::canvas::{Canvas, Painter, Shape};

const DOTS_PER_CELL: Vec2 = vec2(2.0, 4.0);

/// The cells of the largest field that fits in `room`.
pub fn fit(room: Size) -> Size {
    let cells = FIELD * 2.0 / DOTS_PER_CELL;
    let fitted = cells * (vec2(room.width.into(), room.height.into()) / cells).min_element();
    Size::new(fitted.x.round() as u16, fitted.y.round() as u16)
}

/// The cell that shows a point of the field.
pub fn cell_at(area: Rect, point: Vec2) -> Position {
    let cell = (point / FIELD + 1.0) / 2.0 * vec2(area.width.into(), area.height.into());
    Position::new(area.x.saturating_add(cell.x as u16), area.y.saturating_add(cell.y as u16))
}

/// Draws every actor.
pub fn draw(cast: &Cast, backdrop: Color, area: Rect, buffer: &mut Buffer) {
    let dots = vec2(area.width.into(), area.height.into()) * DOTS_PER_CELL;
    let canvas = Canvas::default().background_color(backdrop);
    canvas.paint(|context| context.draw(&Actors { cast, dots })).render(area, buffer);
}

struct Actors<'a> {
    cast: &'a Cast,
    /// The size of the canvas.
    dots: Vec2,
}

impl Shape for Actors<'_> {
    /// A renderer walks every actor's body with its kind. Later kinds are drawn on top.
    fn draw(&self, painter: &mut Painter) {
        self.paint_stars(painter);
        for (kind, actor, body) in self.cast.bodies() {
            self.paint(painter, kind, body, self.tint(actor).unwrap_or(colour(kind)));
        }
    }
}

impl Actors<'_> {
    /// An actor's colour, if it is not simply its kind's.
    fn tint(&self, actor: Handle<Actor>) -> Option<Color> {
        if let Some(spark) = actor.downcast::<Spark>().and_then(|spark| self.cast.get(spark)) {
            return Kind::from_tag(spark.of).filter(|_| spark.fuse.0 > 5).map(colour);
        }
        let ship = self.cast.get(actor.downcast::<Ship>()?)?;
        let blinking = ship.shield / 6 % 2 == 1;
        if blinking {
            Some(Color::Indexed(242))
        } else {
            PLAYERS.get(usize::from(ship.player)).copied()
        }
    }

    /// The same faint sky in every frame, against which the eye can judge movement.
    fn paint_stars(&self, painter: &mut Painter) {
        let mut sky = Rng::new(0);
        for _ in 0..60 {
            let star = vec2(sky.f32(), sky.f32()) * (self.dots - 1.0);
            painter.paint(star.x as usize, star.y as usize, Color::Indexed(sky.range(235..240)));
        }
    }

    fn paint(&self, painter: &mut Painter, kind: Kind, body: &Body, colour: Color) {
        let scale = self.dots / (FIELD * 2.0);
        // Centred on a whole dot, so that an outline does not shimmer as it moves.
        let middle = ((body.at + FIELD) * scale).floor();
        // Thousands of outlines would be one blot, so a crowd gets a dot each.
        let is_dot = self.cast.globals().scene == Scene::Crowd && kind != Kind::Ship;
        let radius = if is_dot { Vec2::splat(0.3) } else { body.radius * scale };
        let first = (middle - radius * REACH).max(Vec2::ZERO);
        let end = (middle + radius * REACH + 1.0).min(self.dots);
        let unturn = heading(-body.angle);

        for y in first.y as usize..end.y as usize {
            for x in first.x as usize..end.x as usize {
                let offset = vec2(x as f32, y as f32) - middle;
                if (is_dot && offset == Vec2::ZERO) || covers(kind, unturn.rotate(offset / radius))
                {
                    painter.paint(x, y, colour);
                }
            }
        }
    }
}
