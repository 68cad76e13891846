//! The whole state of the game. Saves, checksums, rewinds and the budget all follow from this file.

use castwork::glam::Vec2;
use castwork::save::Migration;
use castwork::{Actor, ActorTag, Bool, Handle, List, Stored, cast, pin_stores, pod};

/// The most players in one game.
pub const MAX_PLAYERS: usize = 2;
/// The ticks of quiet before each wave.
pub const WAVE_BREAK: u16 = 120;

pod! {
    /// What every actor has.
    pub struct Body {
        /// Where it is. The origin is the middle of the field, and y grows downward.
        pub at: Vec2,
        /// How far it moves in a tick.
        pub velocity: Vec2,
        /// Where it faces, in radians.
        pub angle: f32,
        /// How far it reaches.
        pub radius: f32,
        /// The hits that it takes to destroy it.
        pub hp: u32,
    }

    /// A part: the ticks until an actor of any kind fades.
    pub struct Fuse(pub u16);

    /// What fills the field.
    pub enum Scene {
        /// The game: waves of enemies, with an end.
        Waves,
        /// 20,000 actors that jostle, and are replaced as they die.
        Crowd,
    }

    /// How the game stands.
    pub enum Phase {
        /// It goes on.
        Playing,
        /// The last wave is beaten.
        Won,
        /// Every ship is destroyed.
        Lost,
    }

    /// What there is one of.
    pub struct Progress {
        /// The players share one score.
        pub score: u32,
        /// The highest score of the earlier games.
        pub best: u32,
        /// For each player, whether they are still in the game.
        pub seats: List<Bool, MAX_PLAYERS>,
        /// Ticks until the wave sends its next group.
        pub lull: u16 = WAVE_BREAK,
        /// The present wave, from 0.
        pub wave: u8,
        /// How many of its groups have arrived.
        pub groups_sent: u8,
        /// What fills the field.
        pub scene: Stored<Scene>,
        /// How the game stands.
        pub phase: Stored<Phase>,
    }
}

cast! {
    body: Body;
    globals: Progress;
    migration: migration;

    /// Flies off whatever is hit, and hurts nobody.
    sparks: Spark [512, EvictOldest] {
        /// When it fades.
        fuse: Fuse,
        /// The kind that it flew off.
        of: ActorTag,
    }
    /// Left by a destroyed enemy, for a ship to collect.
    gems: Gem [64, EvictOldest] {
        /// When it fades.
        fuse: Fuse,
    }
    /// Tumbles across the field. A large one breaks in three.
    spinners: Spinner [8192] {
        /// Radians a tick.
        rate: f32,
    }
    /// Weaves from side to side as it flies.
    bobbers: Bobber [8192] {
        /// Its greatest sideways speed, as a multiple of its forward speed.
        amplitude: f32,
        /// Radians a tick.
        rate: f32,
        /// How far through the weave it is.
        phase: f32,
    }
    /// Follows an actor of any kind. Chasers that follow each other make a snake.
    chasers: Chaser [4096] {
        /// When this dies, it picks another.
        target: Handle<Actor>,
        /// How far it moves in a tick.
        speed: f32,
    }
    /// Hunts in a flock.
    boids: Boid [128] {}
    /// Settles near an edge and fires bullets.
    turrets: Turret [256] {
        /// What it aims at.
        target: Handle<Actor>,
        /// Ticks until it fires.
        reload: u16,
        /// The ticks between its bullets.
        period: u16,
    }
    /// The boss, who hatches boids and fires rings of bullets.
    queens: Queen [4] {
        /// Ticks since she arrived.
        age: u32,
    }
    /// Curves toward its target. It hurts that, and any ship.
    bullets: Bullet [768] {
        /// What it was fired at.
        target: Handle<Actor>,
        /// When it fades.
        fuse: Fuse,
        /// How sharply it curves, in thousandths.
        homing: u16,
    }
    /// Fired by a ship. It hurts the first enemy that it meets.
    shots: Shot [128] {
        /// When it fades.
        fuse: Fuse,
    }
    /// A player.
    ships: Ship [MAX_PLAYERS] {
        /// Whose it is, from 0.
        player: u8,
        /// Gems widen its fire, and a hit costs half of them.
        gems: u8,
        /// The novas that it has left.
        novas: u8 = 2,
        /// Ticks until it can fire.
        reload: u8,
        /// Ticks until it can be hurt.
        shield: u8 = 120,
    }
}

pin_stores! {
    Spark = 0, Gem = 1, Spinner = 2, Bobber = 3, Chaser = 4, Boid = 5,
    Turret = 6, Queen = 7, Bullet = 8, Shot = 9, Ship = 10,
}

fn migration() -> Migration {
    Migration::new()
        .rename::<Spark>("ticks_left", "fuse")
        .rename::<Gem>("ticks_left", "fuse")
        .rename::<Bullet>("ticks_left", "fuse")
        .rename::<Shot>("ticks_left", "fuse")
}

impl Kind {
    /// What a ship scores for destroying one, if it is an enemy.
    pub fn bounty(self) -> Option<u32> {
        // No `_` arm, so that a new kind does not compile until it takes a side.
        match self {
            Kind::Bobber | Kind::Boid => Some(20),
            Kind::Spinner | Kind::Chaser => Some(50),
            Kind::Turret => Some(250),
            Kind::Queen => Some(5000),
            Kind::Spark | Kind::Gem | Kind::Bullet | Kind::Shot | Kind::Ship => None,
        }
    }

    /// Whether a wave lasts until every one of these is destroyed.
    pub fn is_enemy(self) -> bool {
        self.bounty().is_some()
    }

    /// Whether touching one hurts a ship.
    pub fn is_dangerous(self) -> bool {
        self.is_enemy() || self == Kind::Bullet
    }
}

impl Cast {
    /// A player's ship, unless it is destroyed.
    pub fn ship(&self, player: usize) -> Option<(&Ship, &Body)> {
        self.pool::<Ship>().actors().find(|(ship, _)| usize::from(ship.player) == player)
    }
}
