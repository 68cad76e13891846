//! A match, as users call it.

mod phases;

use crate::departures::Departures;
use crate::gate::{Gate, Packet};
use crate::handshake::Handshake;
use crate::playback::{Playback, history_depth};
use crate::session::Session;
use crate::settings::{Mode, within};
use crate::terms::Terms;
use crate::{MAX_PEERS, MatchError, Progress, Settings, Status, Traffic, Transport, Udp};
use castwork_sim::{ReplayError, Rewind, Runner, Sim};
use phases::Phase;
use std::fmt;
use std::io::Write;
use std::time::Duration;

/// One machine's part in a game for 2 to 8 players.
///
/// Every machine passes the same runner, addresses and settings, and its own number: its place
/// among the addresses, which is also the place of its input in each step.
pub struct Match<S: Sim, T: Transport = Udp> {
    settings: Settings,
    local: usize,
    phase: Phase,
    gate: Gate<T>,
    session: Session,
    playback: Playback<S>,
    departures: Departures,
    /// The number of frames that this peer will play.
    stop: u64,
    /// When the phase began or, while playing, when the last new frame was played.
    since: Duration,
    /// When a player who may still need this peer was last heard.
    needed_at: Duration,
}

impl<S: Sim, T: Transport> Match<S, T> {
    /// A match that waits for everyone's input, and so plays each tick once. Any `Sim` will do. A
    /// cast's runner keeps a history, for the sake of [`Desync::state`].
    ///
    /// [`Desync::state`]: crate::Desync::state
    pub fn lockstep(
        mut runner: Runner<S>,
        transport: T,
        addresses: &[T::Address],
        local: usize,
        settings: Settings,
    ) -> Result<Self, MatchError> {
        validate(addresses, local, &settings)?;
        let history = history_depth(Mode::Lockstep, &settings).into();
        let keeps_history = settings.check_every != 0 && runner.__keep_history_if_cast(history)?;
        let playback = Playback::new(runner, Mode::Lockstep, settings, keeps_history);
        Self::new(playback, transport, addresses, local, settings)
    }

    /// A match that guesses that a late input has not changed, and plays those ticks again if it
    /// has. A cast is rewound in place; any other game is cloned.
    ///
    /// ```no_run
    /// # use castwork::net::{Match, Settings, Udp};
    /// # use castwork::sim::{Rewind, Runner};
    /// # fn join(game: impl Rewind, me: usize) -> Result<(), Box<dyn std::error::Error>> {
    /// let addresses = ["127.0.0.1:7000".parse()?, "127.0.0.1:7001".parse()?];
    /// let socket = Udp::bind(addresses[me])?;
    /// let game = Match::rollback(Runner::new(game, 7), socket, &addresses, me, Settings::default())?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn rollback(
        mut runner: Runner<S>,
        transport: T,
        addresses: &[T::Address],
        local: usize,
        settings: Settings,
    ) -> Result<Self, MatchError>
    where
        S: Rewind,
    {
        validate(addresses, local, &settings)?;
        runner.keep_history(history_depth(Mode::Rollback, &settings))?;
        let playback = Playback::new(runner, Mode::Rollback, settings, true);
        Self::new(playback, transport, addresses, local, settings)
    }

    fn new(
        playback: Playback<S>,
        transport: T,
        addresses: &[T::Address],
        local: usize,
        settings: Settings,
    ) -> Result<Self, MatchError> {
        let players = addresses.len();
        let terms = Terms::of(&playback.runner, players, playback.mode(), &settings);
        let now = transport.now();
        Ok(Self {
            settings,
            local,
            phase: Phase::Connecting(Handshake::new(terms, players, local)),
            gate: Gate::new(transport, addresses, local),
            session: Session::new(players, local, &settings)?,
            playback,
            departures: Departures::new(players, settings.lag()),
            stop: u64::MAX,
            since: now,
            needed_at: now,
        })
    }

    /// Does one tick's work, and never blocks. Call it `tick_rate` times a second, whatever the
    /// status, until it reports [`Status::Ended`] or an error.
    ///
    /// `input` is given the game. It is called only if its result will be played, exactly once, at
    /// [`input_tick`](Self::input_tick). So gather presses between calls and clear them inside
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
    pub fn advance(&mut self, input: impl FnOnce(&S) -> S::Input) -> Result<Progress, MatchError> {
        let mut progress = Progress { status: Status::Closing, replayed: 0, events: Vec::new() };
        if !matches!(self.phase, Phase::Over(_)) {
            let now = self.gate.now();
            self.receive(now);
            if let Err(error) = self.run_phase(now, input, &mut progress) {
                self.phase = Phase::Over(Err(error));
            }
            let send = |player, message| self.gate.send(player, &Packet::Session(message));
            self.session.mailbox.flush(send);
        }
        if !matches!(self.phase, Phase::Connecting(_) | Phase::Playing) {
            self.playback.recording.finish(&mut progress.events);
        }
        if let Phase::Over(outcome) = &self.phase {
            progress.status = outcome.clone().map(|()| Status::Ended)?;
        }
        Ok(progress)
    }

    /// Ends this peer's part once its runner reaches `tick`, or as soon after as it can: inputs
    /// already sent are played. Gives the tick, which a later call can only bring forward.
    ///
    /// Peers that give the same tick end in the same state. For any that play on, this player
    /// leaves at that tick.
    pub fn end_at(&mut self, tick: u64) -> u64 {
        self.stop = self.stop.min(self.playback.frame_of(tick).max(self.session.next_frame()));
        self.playback.tick_of(self.stop)
    }

    /// Leaves as soon as it can, which spares the others a timeout. See [`end_at`](Self::end_at).
    /// While it is still connecting, the match ends at once.
    pub fn leave(&mut self) -> u64 {
        if let Phase::Connecting(_) = self.phase {
            (self.phase, self.stop) = (Phase::Over(Ok(())), 0);
        }
        self.end_at(0)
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
        let moves = &self.session.moves;
        self.playback.record(out, game, moves.players(), moves.first())
    }

    /// Why the recording stopped early, if it did.
    pub fn recording_error(&self) -> Option<&ReplayError> {
        self.playback.recording.error.as_ref()
    }

    /// The game, to draw it. Under rollback its newest ticks rest on guesses.
    pub fn sim(&self) -> &S {
        self.runner().sim()
    }

    /// The runner, for its tick and checksum.
    pub fn runner(&self) -> &Runner<S> {
        &self.playback.runner
    }

    /// Gives the runner back.
    pub fn into_runner(self) -> Runner<S> {
        self.playback.runner
    }

    /// The latest tick whose state rests on no guess. Nothing before it is played again.
    pub fn confirmed_tick(&self) -> u64 {
        self.playback.tick_of(self.session.moves.confirmed.min(self.stop))
    }

    /// The tick that the next local input will be played from.
    pub fn input_tick(&self) -> u64 {
        self.playback.tick_of(self.session.next_frame())
    }

    /// The latest round-trip time to another player who is connected, or zero until it is measured.
    pub fn round_trip(&self, player: usize) -> Option<Duration> {
        self.session.round_trip(player)
    }

    /// The packets sent, read and dropped so far.
    pub fn traffic(&self) -> Traffic {
        self.gate.traffic
    }
}

fn validate<A: PartialEq + fmt::Display>(
    addresses: &[A],
    local: usize,
    settings: &Settings,
) -> Result<(), MatchError> {
    let players = addresses.len() as u64;
    within("the number of players", players, 2..=MAX_PEERS as u64)?;
    within("the local player's number", local as u64, 0..=players - 1)?;
    if let Some(twin) = (1..addresses.len()).find(|&at| addresses[..at].contains(&addresses[at])) {
        return Err(MatchError::SameAddress(addresses[twin].to_string()));
    }
    settings.validate()
}

impl<S: Sim, T: Transport> fmt::Debug for Match<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Match");
        fields.field("local", &self.local).field("runner", self.runner()).finish_non_exhaustive()
    }
}
