//! The only code that drives fortress: moves go in, and everyone's real or guessed moves come out.
//!
//! Fortress never sees the game. Its requests to load and advance only rewrite the table of moves,
//! so lockstep and rollback are one kind of session, played back in two ways.

use crate::mailbox::Mailbox;
use crate::moves::{Move, Moves};
use crate::{MatchError, Settings};
use castwork_sim::Players;
use fortress_rollback::{
    Config, DesyncDetection, DisconnectBehavior, FortressError, FortressEvent, FortressRequest,
    Frame, InputStatus, P2PSession, PlayerHandle, ProtocolConfig, SessionBuilder, SessionState,
    SyncConfig,
};
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// A peer that is ahead waits out one tick in this many, which is less visible than all at once.
const WAIT_SPACING: u32 = 4;

struct Types;

impl Config for Types {
    type Input = Move;
    type State = ();
    /// The player's number.
    type Address = usize;
}

pub(crate) struct Session {
    inner: P2PSession<Types>,
    pub mailbox: Mailbox,
    local: PlayerHandle,
    input_delay: u64,
    /// By player, whether fortress's own handshake with them is done.
    connected: Vec<bool>,
    /// The move that went out in a call that then stalled. Fortress ignores any other until the
    /// frame advances, so none is asked for.
    stalled_move: Option<Move>,
    /// Counts down the calls over which this peer lets the others catch up.
    yielding: u32,
    pub moves: Moves,
}

impl Session {
    pub fn new(players: usize, local: usize, settings: &Settings) -> Result<Self, MatchError> {
        let mailbox = Mailbox::default();
        let inner = start(players, local, settings, &mailbox).map_err(protocol_error)?;
        Ok(Self {
            inner,
            mailbox,
            local: PlayerHandle::new(local),
            input_delay: settings.input_delay.into(),
            connected: (0..players).map(|player| player == local).collect(),
            stalled_move: None,
            yielding: 0,
            moves: Moves::new(players),
        })
    }

    /// False before everyone has connected, and again once fortress has given up.
    pub fn is_running(&self) -> bool {
        self.inner.current_state() == SessionState::Running
    }

    pub fn unconnected(&self) -> Players {
        (0..self.connected.len()).filter(|&player| !self.connected[player]).collect()
    }

    /// The frame that the next local move is for.
    pub fn next_frame(&self) -> u64 {
        self.moves.end() + self.input_delay + u64::from(self.stalled_move.is_some())
    }

    /// Reads and answers packets without advancing.
    pub fn poll(&mut self) {
        self.inner.poll_remote_clients();
        self.read_events();
    }

    /// Whether to let this tick go by, because this peer is ahead of another.
    pub fn yields(&mut self) -> bool {
        self.yielding = self.yielding.saturating_sub(1);
        self.yielding % WAIT_SPACING == 1
    }

    /// Corrects the table of moves, and adds a frame to it unless that would pass the window.
    pub fn advance(&mut self, make_move: impl FnOnce(u64) -> Move) -> Result<(), MatchError> {
        let local_move = self.stalled_move.unwrap_or_else(|| make_move(self.next_frame()));
        self.inner.add_local_input(self.local, local_move).map_err(protocol_error)?;
        let requests = match self.inner.advance_frame() {
            Err(FortressError::NotSynchronized) => return Ok(()),
            requests => requests.map_err(protocol_error)?,
        };

        let end = self.moves.end();
        let mut next = end;
        for request in requests {
            match request {
                FortressRequest::SaveGameState { cell, frame } => _ = cell.save(frame, None, None),
                FortressRequest::LoadGameState { frame, .. } => next = frame.as_i32() as u64,
                FortressRequest::AdvanceFrame { inputs } => {
                    let moves = inputs.into_iter().map(|(sent, status)| {
                        sent.unless_dropped(status == InputStatus::Disconnected)
                    });
                    self.moves.set(next, moves);
                    next += 1;
                }
            }
        }
        self.stalled_move = (next == end).then_some(local_move);
        self.read_confirmed()?;
        self.read_events();
        Ok(())
    }

    /// Starts the survivors' agreement to stop listening to a player.
    pub fn remove(&mut self, player: usize) {
        self.mailbox.mute(player);
        // It fails if another survivor's request came first, which serves as well.
        let _ = self.inner.remove_player(PlayerHandle::new(player));
    }

    /// The connected players whose moves are furthest behind.
    pub fn laggards(&self) -> Players {
        let newest = |player| {
            let handle = PlayerHandle::new(player);
            let frame = self.inner.diagnostic_player_receipt_frame(handle)?;
            self.inner.diagnostic_player_connected(handle)?.then_some(frame)
        };
        let players = 0..self.connected.len();
        let least = players.clone().filter_map(newest).min();
        players.filter(|&player| least.is_some() && newest(player) == least).collect()
    }

    pub fn round_trip(&self, player: usize) -> Option<Duration> {
        let stats = self.inner.network_stats(PlayerHandle::new(player)).ok()?;
        Some(Duration::from_millis(stats.ping.try_into().ok()?))
    }

    /// Reads the real moves of each newly confirmed frame. Fortress's requests cannot be trusted to
    /// have corrected them: after a removal during a stall, it forgets what it had guessed.
    fn read_confirmed(&mut self) -> Result<(), MatchError> {
        let end = self.moves.end().min((self.inner.confirmed_frame().as_i32() + 1) as u64);
        while self.moves.confirmed < end {
            let frame = Frame::new(self.moves.confirmed as i32);
            let sent = self.inner.confirmed_inputs_for_frame(frame).map_err(protocol_error)?;
            let moves = sent.into_iter().enumerate().map(|(player, sent)| {
                let handle = PlayerHandle::new(player);
                let dropped = self.inner.diagnostic_player_connected(handle) == Some(false)
                    && self.inner.diagnostic_player_receipt_frame(handle) < Some(frame);
                sent.unless_dropped(dropped)
            });
            self.moves.set(self.moves.confirmed, moves);
            self.moves.confirmed += 1;
        }
        Ok(())
    }

    fn read_events(&mut self) {
        for event in self.inner.events() {
            match event {
                FortressEvent::Synchronized { addr } => self.connected[addr] = true,
                FortressEvent::WaitRecommendation { skip_frames } => {
                    // The next advice comes 60 frames on, from an average of the last 30: waiting
                    // must be over by then, or this peer would wait twice and fall behind.
                    self.yielding = skip_frames.min(8) * WAIT_SPACING;
                }
                _ => {}
            }
        }
    }
}

fn start(
    players: usize,
    local: usize,
    settings: &Settings,
    mailbox: &Mailbox,
) -> Result<P2PSession<Types>, FortressError> {
    let (epoch, clock) = (Instant::now(), mailbox.clone());
    let mut builder = SessionBuilder::new()
        .with_num_players(players)?
        .with_fps(settings.tick_rate as usize)?
        .with_input_delay(settings.input_delay as usize)?
        // Never 0, fortress's own lockstep, which stalls even when the delay covers the latency.
        .with_max_prediction_window(settings.window as usize)
        .with_desync_detection_mode(DesyncDetection::Off)
        .with_disconnect_timeout(settings.timeout)
        .with_disconnect_behavior(DisconnectBehavior::ContinueWithout)
        // A stalled peer sends only on these timers, so at their default of 200 ms one lost packet
        // could hold everyone for twelve ticks.
        .with_sync_config(SyncConfig {
            num_sync_packets: 1,
            sync_timeout: None,
            sync_retry_interval: Duration::from_millis(50),
            running_retry_interval: Duration::from_millis(30),
            keepalive_interval: Duration::from_millis(30),
        })
        .with_protocol_config(ProtocolConfig {
            clock: Some(Arc::new(move || epoch + clock.now())),
            ..ProtocolConfig::default()
        })
        .add_local_player(local)?;
    for player in (0..players).filter(|&player| player != local) {
        builder = builder.add_remote_player(player, player)?;
    }
    builder.start_p2p_session(mailbox.clone())
}

fn protocol_error(error: FortressError) -> MatchError {
    MatchError::Protocol(error.to_string())
}
