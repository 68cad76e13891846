//! How much a file and a battle can hold. A file past a limit is refused when it loads.

/// Bytes in a rules file or a teams file.
pub const FILE_BYTES: usize = 4 << 20;
/// Predicates and riders inside one another.
pub(crate) const NESTING: usize = 16;
/// Characters in a name or an id.
pub(crate) const NAME_CHARS: usize = 64;
/// Errors reported for one file, and likewise warnings.
pub(crate) const PROBLEMS: usize = 200;

/// Effects in a file.
pub const EFFECTS: usize = 65_000;
/// Types in a file.
pub const TYPES: usize = 64;
/// Stats in a file.
pub const STATS: usize = 16;
/// Resources in a file, and in one battler's pool.
pub const RESOURCES: usize = 8;
/// Names of statuses, and likewise of volatiles.
pub const STATUSES: usize = 65_000;
/// Steps in one effect. Each hook, op, predicate and repeated hit is a step.
pub(crate) const EFFECT_STEPS: u32 = 1_000;

/// Battlers on a team.
pub const TEAM: usize = 6;
/// Moves that one battler knows.
pub const MOVES: usize = 8;
/// Volatiles on one battler at a time. One more is not inflicted.
pub const VOLATILES: usize = 8;
/// Hooks that hear one event. With more, the turn finishes without hooks.
pub(crate) const LISTENERS: usize = 128;
/// Events fired from inside one another. An op that would go deeper is skipped.
pub(crate) const DEPTH: u8 = 8;
/// Steps that hooks may take in one turn. The turn then finishes without them.
pub(crate) const TURN_STEPS: u32 = 10_000;
/// Turns after which a battle is a draw, unless its `turn_limit` is changed.
pub const TURNS: u32 = 1_000;
