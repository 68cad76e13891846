//! What members and the ordering side say to each other, over any reliable and ordered channel.
//!
//! Nothing here knows a game: inputs and states are bytes.

use crate::Cause;
use crate::invite::{Key, Secret};
use crate::terms::Terms;
use bytes::Bytes;
use castwork_sim::Players;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// No tick that is believed comes near overflowing.
pub(crate) const MAX_TICK: u64 = 1 << 62;
/// How many frames a member is sent beyond those that it has played.
pub(crate) const MAX_UNPLAYED: u64 = 256;
/// How far past the confirmed tick an input can be.
pub(crate) const MAX_LEAD: u64 = 128;
/// What the ordering side keeps of the log, at most.
pub(crate) const MAX_LOG_BYTES: usize = 16 << 20;
/// The largest message from a member that was not asked for a state.
pub(crate) const MAX_UP_BYTES: usize = 32 << 10;

/// The most bytes in one message of [`Match::say`](crate::Match::say).
pub const MAX_MESSAGE_BYTES: usize = 4096;

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seats(u16);

impl Seats {
    pub const NONE: Self = Self(0);

    pub fn contains(self, seat: usize) -> bool {
        seat < 16 && self.0 >> seat & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..(u16::BITS - self.0.leading_zeros()) as usize).filter(move |&seat| self.contains(seat))
    }

    pub fn first(self) -> Option<usize> {
        self.iter().next()
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn are_below(self, count: usize) -> bool {
        self.iter().all(|seat| seat < count)
    }

    pub fn players(self) -> Players {
        self.iter().collect()
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat))
    }
}

impl FromIterator<Seats> for Seats {
    fn from_iter<I: IntoIterator<Item = Seats>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::union)
    }
}

/// An input's bytes XOR those of the default, less the zeroes at the end. So the default is empty,
/// and the ordering side can play it without knowing it.
pub(crate) type Packed = Bytes;

/// The inputs that differ from those before them, by position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Changes(pub Vec<(u8, Packed)>);

impl Changes {
    pub fn between(before: &[Packed], after: &[Packed]) -> Self {
        let pairs = (0..).zip(before.iter().zip(after));
        Self(
            pairs
                .filter(|(_, (old, new))| old != new)
                .map(|(at, (_, new))| (at, new.clone()))
                .collect(),
        )
    }

    pub fn fit(&self, count: usize, input_bytes: usize) -> bool {
        let fits =
            |(at, input): &(u8, Packed)| usize::from(*at) < count && input.len() <= input_bytes;
        self.0.len() <= count && self.0.iter().all(fits)
    }

    /// They must [`fit`](Self::fit).
    pub fn apply(&self, inputs: &mut [Packed]) {
        self.0.iter().for_each(|(at, input)| inputs[usize::from(*at)] = input.clone());
    }
}

/// One confirmed tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub present: Seats,
    /// The seats whose own input it holds. The others play the default.
    pub given: Seats,
    pub changes: Changes,
}

/// What the state at a tick should be. No earlier tick will get a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub tick: u64,
    /// `None` if nobody was left to say.
    pub checksum: Option<u64>,
    /// By seat, what each player said. It is empty if they agreed.
    pub dispute: Vec<Option<u64>>,
}

/// The match is one numbered list of these, the same for every member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    Frame(Frame),
    Verdict(Verdict),
    Said(Seats, Bytes),
}

/// A place in the log, with all that is needed to read on from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    /// The number of the next entry.
    pub entry: u64,
    /// The tick of the next frame.
    pub tick: u64,
    /// By seat, the inputs of the frame before.
    pub inputs: Vec<Packed>,
}

impl Place {
    pub fn start(tick: u64, seats: usize) -> Self {
        Self { entry: 0, tick, inputs: vec![Packed::new(); seats] }
    }

    pub fn fits(&self, seats: usize, input_bytes: usize) -> bool {
        self.entry.max(self.tick) < MAX_TICK
            && self.inputs.len() == seats
            && self.inputs.iter().all(|input| input.len() <= input_bytes)
    }

    /// Whether the entry could come next.
    pub fn admits(&self, entry: &Entry, input_bytes: usize) -> bool {
        let seats = self.inputs.len();
        match entry {
            Entry::Frame(frame) => {
                frame.present.are_below(seats) && frame.changes.fit(seats, input_bytes)
            }
            Entry::Verdict(verdict) => verdict.tick <= self.tick && verdict.dispute.len() <= seats,
            Entry::Said(from, text) => from.are_below(seats) && text.len() <= MAX_MESSAGE_BYTES,
        }
    }

    pub fn pass(&mut self, entry: &Entry) {
        self.entry += 1;
        if let Entry::Frame(frame) = entry {
            self.tick += 1;
            frame.changes.apply(&mut self.inputs);
        }
    }
}

/// A runner's snapshot at a confirmed tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub tick: u64,
    pub checksum: u64,
    pub bytes: Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub terms: Terms,
    /// The invite's secret, or the member's own.
    pub secret: Option<Secret>,
    /// What would prove this member, should it come to host.
    pub key: Key,
    /// How many seats it wants.
    pub players: u8,
    /// Its place in the list of addresses, if it has one.
    pub listed_at: Option<u8>,
    /// The next entry that it needs, if it has been reading the log.
    pub entry: Option<u64>,
    /// Its confirmed tick.
    pub played: u64,
    /// Its state is wrong, or it has none.
    pub is_lost: bool,
    pub end: u64,
}

/// From a member to the ordering side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Up {
    Hello(Box<Hello>),
    /// It has caught up, and can give inputs.
    Ready,
    /// Its seats' inputs for the next tick, counted from [`Down::Play`].
    Input(Changes),
    /// It has played every frame before `tick`. With each checksum is how far back from there it is.
    Played {
        tick: u64,
        checksums: Vec<(u32, [u8; 8])>,
    },
    /// A verdict went against it, or the state that it was sent does not load.
    Lost {
        played: u64,
        bad_state: bool,
    },
    State(State),
    Say(Bytes),
    /// It plays no tick from this one on.
    End(u64),
    /// The answer to [`Down::Offer`].
    Willing,
    Bye,
}

/// From the ordering side to a member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Down {
    /// This player has these terms, which are not the receiver's.
    Refused {
        player: u8,
        terms: Terms,
    },
    Dismissed(Cause),
    /// The match never began, for want of this player.
    NoAnswer(u8),
    /// It has `seats` out `of` so many. If it `is_lost`, a state will follow.
    Welcome {
        secret: Secret,
        seats: Seats,
        of: u8,
        host: Seats,
        said: u64,
        is_lost: bool,
    },
    /// Read the log from here on, and take this state. Either can come alone.
    Load {
        place: Option<Place>,
        state: Option<State>,
    },
    Entry(Entry),
    /// An input that is not confirmed yet, as a better guess.
    Early {
        tick: u64,
        seat: u8,
        input: Packed,
    },
    /// Give an input for each tick from this one, after letting `wait` calls go by.
    Play {
        from: u64,
        wait: u8,
    },
    /// Stop giving inputs, and catch up.
    Benched,
    /// Let this many calls go by. The round trips to the host are the member's own, and by seat.
    Pace {
        yields: u8,
        trip: Millis,
        trips: Vec<Option<Millis>>,
    },
    Waiting(Seats),
    /// Send a state.
    Share,
    /// How many of the member's messages are in the log.
    Heard(u64),
    /// The host is leaving, and asks who is there to take over.
    Offer,
    /// The member hosts from now on.
    TakeOver(Box<Handover>),
    /// The host is now there.
    Moved {
        address: String,
        key: Key,
    },
    /// No frame will follow, from this tick on.
    Over(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Millis(u16);

impl Millis {
    pub fn of(time: Duration) -> Self {
        Self(time.as_millis().try_into().unwrap_or(u16::MAX))
    }

    pub fn get(self) -> Duration {
        Duration::from_millis(self.0.into())
    }
}

/// What the ordering side knows of a member from one connection, or one host, to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Card {
    pub secret: Secret,
    pub seats: Seats,
    /// The tick from which its seats are present, if it has begun to play.
    pub since: Option<u64>,
    pub end: u64,
    /// How many of its messages are in the log.
    pub said: u64,
    /// Why it may not come back.
    pub barred: Option<Cause>,
}

/// All that the next host needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Handover {
    /// Where the others will look for it.
    pub address: String,
    pub terms: Terms,
    pub listed: Vec<String>,
    /// The next host's comes first.
    pub members: Vec<Card>,
    pub former: Vec<Card>,
    pub first: Place,
    pub entries: Vec<Entry>,
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("a message is plain data")
}

/// Reads the next of the messages that lie end to end in `bytes`.
pub(crate) fn decode<M: DeserializeOwned>(bytes: &mut &[u8]) -> Result<M, Cause> {
    let (message, rest) = postcard::take_from_bytes(bytes).map_err(|_| Cause::Malformed)?;
    *bytes = rest;
    Ok(message)
}

pub(crate) fn require(holds: bool, otherwise: Cause) -> Result<(), Cause> {
    holds.then_some(()).ok_or(otherwise)
}
