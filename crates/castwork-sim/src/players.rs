/// The most players that can leave a game or be recorded in a replay.
pub const MAX_PLAYERS: usize = 64;

castwork_core::pod! {
    /// A set of players, by their index in a step's inputs.
    #[derive(Default, Eq, Hash)]
    pub struct Players {
        bits: u64,
    }
}

impl Players {
    /// Nobody.
    pub const NONE: Self = Self { bits: 0 };

    /// This set and one more player.
    ///
    /// # Panics
    /// If `player` is [`MAX_PLAYERS`] or more.
    #[must_use]
    pub const fn with(self, player: usize) -> Self {
        assert!(player < MAX_PLAYERS, "players are numbered from 0 to 63");
        Self { bits: self.bits | 1 << player }
    }

    /// Whether the player is in the set.
    pub const fn contains(self, player: usize) -> bool {
        player < MAX_PLAYERS && self.bits >> player & 1 == 1
    }

    /// The players, in rising order.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..self.end()).filter(move |&player| self.contains(player))
    }

    /// One more than the highest player, or 0.
    pub(crate) const fn end(self) -> usize {
        (u64::BITS - self.bits.leading_zeros()) as usize
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits }
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self { bits: self.bits & !other.bits }
    }

    /// Who is absent from a step of `seats` inputs that `present` play, if these were before it.
    pub(crate) fn after_seating(self, present: Self, seats: usize) -> Self {
        let seats: Self = (0..seats.min(MAX_PLAYERS)).collect();
        self.without(seats).union(seats.without(present))
    }
}

impl FromIterator<usize> for Players {
    fn from_iter<I: IntoIterator<Item = usize>>(players: I) -> Self {
        players.into_iter().fold(Self::NONE, Self::with)
    }
}
