//! How bodies move and meet.
//!
//! Angles go through `castwork::sim::math`: glam's `from_angle` and `to_angle` may use the
//! platform's own functions, which differ in the last bit.

use crate::Body;
use castwork::glam::{Vec2, vec2};
use castwork::sim::math;

/// The field reaches this far from the origin each way.
pub const FIELD: Vec2 = vec2(56.0, 44.0);

/// The unit vector at an angle.
pub fn heading(angle: f32) -> Vec2 {
    vec2(math::cos(angle), math::sin(angle))
}

/// The angle of a vector.
pub fn angle_of(direction: Vec2) -> f32 {
    math::atan2(direction.y, direction.x)
}

impl Body {
    /// A body at rest.
    pub fn new(at: Vec2, radius: f32, hp: u32) -> Self {
        Self { at, velocity: Vec2::ZERO, angle: 0.0, radius, hp }
    }

    /// This body, facing `angle` and moving that way.
    pub fn launched(self, angle: f32, speed: f32) -> Self {
        Self { angle, velocity: heading(angle) * speed, ..self }
    }

    /// Whether the two overlap.
    pub fn touches(&self, other: &Body) -> bool {
        let reach = self.radius + other.radius;
        self.at.distance_squared(other.at) < reach * reach
    }

    /// Whether any of it is in the field.
    pub fn is_in_field(&self) -> bool {
        self.at.abs().cmplt(FIELD + self.radius).all()
    }

    /// Changes course toward `direction`, by the share `agility` of the difference.
    pub fn steer(&mut self, direction: Vec2, speed: f32, agility: f32) {
        self.velocity += (direction.normalize_or_zero() * speed - self.velocity) * agility;
    }

    /// Turns to face the way that it is going.
    pub fn face_ahead(&mut self) {
        self.angle = angle_of(self.velocity);
    }

    /// Moves on by a tick.
    pub fn glide(&mut self) {
        self.at += self.velocity;
    }

    /// Moves on by a tick, and rebounds from the edges. A body that starts outside comes in.
    pub fn roam(&mut self) {
        self.glide();
        let outside = self.at.abs().cmpgt(FIELD - self.radius);
        let outbound = (self.at * self.velocity).cmpgt(Vec2::ZERO);
        self.velocity = Vec2::select(outside & outbound, -self.velocity, self.velocity);
    }

    /// Stays inside the field.
    pub fn confine(&mut self) {
        let room = FIELD - self.radius;
        self.at.x = math::clamp(self.at.x, -room.x, room.x);
        self.at.y = math::clamp(self.at.y, -room.y, room.y);
    }
}
