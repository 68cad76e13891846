//! A match, as users call it.

mod hosting;
mod start;
mod turn;
mod visiting;

use crate::peer::Peer;
use crate::recording::{Recording, Sink};
use crate::wire::Wire;
use crate::{Invite, MatchError, Progress, SayError, Settings, Traffic, Transport, Udp};
use castwork_sim::{Players, ReplayError, Runner, Sim};
use hosting::Hosting;
use std::fmt;
use std::io::Write;
use std::time::Duration;
use visiting::Visiting;

/// One machine's part in a game of up to 16 seats.
///
/// Begin with [`host`](Self::host) and [`join`](Self::join) or, where every machine knows the
/// others' addresses, with [`rollback`](Self::rollback) or [`lockstep`](Self::lockstep).
pub struct Match<S: Sim, T: Transport = Udp> {
    peer: Peer<S>,
    wire: Wire<T>,
    role: Role<T::Address>,
    /// The players' addresses, if it began from a list.
    list: Vec<T::Address>,
    /// Reads the address of a new host that is not listed.
    read_address: fn(&str) -> Option<T::Address>,
    /// The transport's time at the last call.
    called_at: Duration,
    /// The time since it began, less its own sleep.
    awake: Duration,
    ended_at: Option<Duration>,
}

enum Role<A> {
    Guest(Visiting<A>),
    Host(Box<Hosting>),
    Over,
}

/// No snapshot of this game is larger: its bytes, and the description of their types.
fn max_state_bytes<S: Sim>(peer: &Peer<S>) -> usize {
    2 * peer.playback.runner.arena().map_or(0, |arena| arena.bytes()) + (2 << 20)
}

impl<S: Sim, T: Transport> Match<S, T> {
    /// Does one tick's work, and never blocks. Call it `tick_rate` times a second, whatever the
    /// status, until it reports [`Ended`](crate::Status::Ended) or an error.
    ///
    /// `input` is given the game. It is called only if its result will be played, exactly once:
    /// at [`input_tick`](Self::input_tick) or, if this peer falls behind, once it has caught up. So gather presses between calls and clear them inside
    /// `input`: one made during a stall is then played when the stall ends.
    ///
    /// ```no_run
    /// # use castwork::net::{Match, MatchError, Status};
    /// # fn tick(game: &mut Match<impl castwork::sim::Sim<Input = bool>>, jump: &mut bool) -> Result<(), MatchError> {
    /// let progress = game.advance(|_| std::mem::take(jump))?;
    /// if let Status::Stalled { waiting_for, waited } = progress.status {
    ///     println!("waiting {waited:?} for {:?}", Vec::from_iter(waiting_for.iter()));
    /// }
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Panics
    /// If this machine has several players: call [`advance_each`](Self::advance_each).
    pub fn advance(&mut self, input: impl FnOnce(&S) -> S::Input) -> Result<Progress, MatchError> {
        assert!(self.settings().local_players <= 1, "several players need `advance_each`");
        let mut input = Some(input);
        self.turn(|game, _| input.take().map(|input| input(game)).unwrap_or_default())
    }

    /// [`advance`](Self::advance), with `input` called for each of this machine's
    /// [`seats`](Self::seats) and told which.
    pub fn advance_each(
        &mut self,
        input: impl FnMut(&S, usize) -> S::Input,
    ) -> Result<Progress, MatchError> {
        self.turn(input)
    }

    /// Ends this peer's part once its runner reaches `tick`, or as soon after as it can: inputs
    /// already sent are played. Gives the tick, which a later call can only bring forward.
    ///
    /// Peers that give the same tick end in the same state. For any that play on, this player
    /// leaves at that tick.
    pub fn end_at(&mut self, tick: u64) -> u64 {
        self.peer.end_at(tick)
    }

    /// Leaves as soon as it can, which spares the others a wait. See [`end_at`](Self::end_at).
    /// A host hands the match to another player.
    pub fn leave(&mut self) -> u64 {
        let tick = self.end_at(0);
        if !self.peer.has_begun {
            self.peer.end(Ok(()));
        }
        tick
    }

    /// What others join with, if this peer is the host. [`remove`](Self::remove) changes it.
    pub fn invite(&self) -> Option<Invite> {
        let Role::Host(host) = &self.role else { return None };
        Some(Invite {
            address: host.address.clone(),
            key: self.wire.key(),
            secret: host.orderer.secret,
        })
    }

    /// A guest's own invite, once it is in. Store it, to [`join`](Self::join) the same seats again
    /// after a crash. A connection that only fails is made again without it.
    pub fn ticket(&self) -> Option<Invite> {
        let Role::Guest(guest) = &self.role else { return None };
        let secret = self.peer.secret.filter(|_| self.peer.is_member())?;
        Some(Invite { address: guest.address.to_string(), key: guest.key?, secret })
    }

    /// As host, drops the machine that plays this seat, and says whether there was one. The
    /// [`invite`](Self::invite) changes, so that it cannot come back.
    pub fn remove(&mut self, player: usize) -> bool {
        match &mut self.role {
            Role::Host(host) => host.orderer.remove(player),
            _ => false,
        }
    }

    /// Sends up to 4 KiB to every peer, this one too, for chat or a lobby. Each gets all
    /// [`messages`](Progress::messages) once and in one order. The rules never see them.
    pub fn say(&mut self, message: impl AsRef<[u8]>) -> Result<(), SayError> {
        self.peer.say(message.as_ref(), self.awake)
    }

    /// The seats that this machine plays. A joiner has none until the host has let it in.
    pub fn seats(&self) -> Players {
        self.peer.seats.players()
    }

    /// The settings, as they were given.
    pub fn settings(&self) -> Settings {
        *self.peer.settings()
    }

    /// Changes those three [`Settings`] from now on, for this machine alone.
    pub fn tune(
        &mut self,
        input_delay: u32,
        window: u32,
        fit_link: bool,
    ) -> Result<(), MatchError> {
        let settings = Settings { input_delay, window, fit_link, ..self.settings() };
        settings.validate().map(|()| self.peer.tune(settings))
    }

    /// The input delay and the window that are in use, as fitted to the link.
    pub fn delay_and_window(&self) -> (u32, u32) {
        self.peer.delay_and_window()
    }

    /// Records the confirmed inputs as a [`Replay`](castwork_sim::Replay) of the game named `game`,
    /// from the [confirmed tick](Self::confirmed_tick) on, in place of any earlier recording.
    ///
    /// The replay is finished when the match is, by a desync too. If the match is dropped before
    /// that, the replay plays as one cut short.
    pub fn record(
        &mut self,
        out: impl Write + Send + 'static,
        game: &str,
    ) -> Result<(), ReplayError> {
        let peer = &mut self.peer;
        if peer.is_lost || !peer.is_member() && self.list.is_empty() {
            let waiting = Some((Sink::new(out), game.into()));
            peer.playback.recording = Recording { waiting, ..Recording::OFF };
            return Ok(());
        }
        peer.playback.record(Sink::new(out), game)?;
        if peer.outcome.is_some() {
            peer.playback.recording.finish(&mut Vec::new());
        }
        Ok(())
    }

    /// Why the recording stopped early, if it did.
    pub fn recording_error(&self) -> Option<&ReplayError> {
        self.peer.playback.recording.error.as_ref()
    }

    /// The game, to draw it. Under rollback its newest ticks rest on guesses.
    pub fn sim(&self) -> &S {
        self.runner().sim()
    }

    /// The runner, for its tick and checksum.
    pub fn runner(&self) -> &Runner<S> {
        &self.peer.playback.runner
    }

    /// Looks at the state of a confirmed tick, which is the same on every peer, to save it or to
    /// judge a winner by. It costs a rewind, and plays nothing again.
    ///
    /// It is `None` until [`confirmed_tick`](Self::confirmed_tick) reaches `tick`, and again once
    /// the history has dropped it. So ask after each `advance`: the next one then keeps the tick in
    /// reach, however far it has to catch up.
    ///
    /// A tick that [`Loaded`](crate::Event::Loaded) passes over is never shown. A lockstep game that
    /// is no cast has no history, and shows only its present tick.
    ///
    /// ```no_run
    /// # use castwork::net::Match;
    /// # fn tick(game: &mut Match<impl castwork::sim::Sim>, saved: &mut Option<Vec<u8>>) {
    /// if saved.is_none() {
    ///     *saved = game.confirmed(600, |runner| runner.snapshot()).flatten();
    /// }
    /// # }
    /// ```
    pub fn confirmed<R>(&mut self, tick: u64, look: impl FnOnce(&Runner<S>) -> R) -> Option<R> {
        if tick > self.confirmed_tick() {
            self.peer.awaited = self.peer.awaited.min(tick);
            return None;
        }
        (!self.peer.is_lost).then(|| self.peer.playback.at(tick, look))?
    }

    /// Gives the runner back.
    pub fn into_runner(self) -> Runner<S> {
        self.into_parts().0
    }

    /// Gives the runner and the socket back, for another match.
    pub fn into_parts(self) -> (Runner<S>, T) {
        (self.peer.playback.runner, self.wire.transport)
    }

    /// The latest tick whose state rests on no guess. Nothing before it is played again.
    pub fn confirmed_tick(&self) -> u64 {
        self.peer.confirmed_tick()
    }

    /// The tick that the next local input will be played from.
    pub fn input_tick(&self) -> u64 {
        self.peer.input_tick()
    }

    /// The round-trip time, by way of the host, to a player on another machine who is playing.
    pub fn round_trip(&self, player: usize) -> Option<Duration> {
        self.peer.round_trip(player)
    }

    /// The packets sent, read and dropped so far.
    pub fn traffic(&self) -> Traffic {
        self.wire.traffic
    }
}

impl<S: Sim, T: Transport> fmt::Debug for Match<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Match");
        fields.field("seats", &self.seats()).field("runner", self.runner()).finish_non_exhaustive()
    }
}
