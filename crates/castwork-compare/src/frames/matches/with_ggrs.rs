//! ggrs driving slotmaps. Its link hands over whole messages, so it pays for no packet encoding.

use super::{COMPARED_TICK, Pair, Play, Work};
use crate::frames::slotmaps::{World, checksum, copy};
use crate::frames::{KINDS, Unit};
use ggrs::{
    Config, DesyncDetection, GgrsEvent, GgrsRequest, Message, NonBlockingSocket, P2PSession,
    PlayerType, PredictRepeatLast, SessionBuilder, SessionState,
};

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

struct Types;

impl Config for Types {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = World;
    type Address = usize;
}

#[derive(Default)]
struct Wires {
    now: u32,
    /// For each player, the messages on their way and the tick that each is due.
    inboxes: [VecDeque<(u32, Message)>; 2],
}

struct Socket {
    wires: Arc<Mutex<Wires>>,
    player: usize,
    latency: u32,
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let Wires { now, inboxes } = &mut *self.wires.lock().unwrap();
        inboxes[*to].push_back((*now + self.latency, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Wires { now, inboxes } = &mut *self.wires.lock().unwrap();
        let due = inboxes[self.player].partition_point(|(due, _)| due <= now);
        inboxes[self.player].drain(..due).map(|(_, message)| (1 - self.player, message)).collect()
    }
}

/// Tuned, it saves with `clone_from` into the cell's old state and runs xxh3 over the values'
/// bytes. Otherwise it does what ggrs's guide shows: `clone`, and a hash of the fields.
pub struct Peers<const TUNED: bool> {
    wires: Arc<Mutex<Wires>>,
    peers: [Peer; 2],
    play: Play,
}

struct Peer {
    session: P2PSession<Types>,
    world: World,
    tick: u64,
    work: Work,
}

impl<const TUNED: bool> Peers<TUNED> {
    pub fn new(size: usize, play: Play) -> Self {
        let wires = Arc::<Mutex<Wires>>::default();
        let peers = [0, 1].map(|player| {
            let session = SessionBuilder::new()
                .with_input_delay(play.input_delay as usize)
                .with_max_prediction_window(play.window as usize)
                .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
                // Its clock is the real one, which runs on during the other contenders' turns.
                .with_disconnect_timeout(Duration::from_secs(3600))
                .add_player(PlayerType::Local, player)
                .and_then(|builder| builder.add_player(PlayerType::Remote(1 - player), 1 - player))
                .unwrap()
                .start_p2p_session(Socket { wires: wires.clone(), player, latency: play.latency })
                .unwrap();
            let mut world = World::default();
            (0..size).for_each(|id| _ = world[id % KINDS].insert(Unit::new(id)));
            Peer { session, world, tick: 0, work: Work::default() }
        });
        let mut pair = Self { wires, peers, play };
        while pair.peers.iter().any(|peer| peer.session.current_state() != SessionState::Running) {
            pair.peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
            pair.wires.lock().unwrap().now += 1;
        }
        // With an input delay it starts with a stall, which only its real-time retry timer ends.
        (0..3 * play.latency).for_each(|_| pair.tick());
        std::thread::sleep(Duration::from_millis(250));
        pair
    }
}

impl Peer {
    fn handle<const TUNED: bool>(&mut self, request: GgrsRequest<Types>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let old = cell.data().filter(|_| TUNED);
                let old = old.map(|mut old| std::mem::take(old.as_mut_dangerous()));
                let mut state = old.unwrap_or_default();
                copy::<TUNED>(&mut state, &self.world);
                cell.save(frame, Some(state), Some(checksum::<TUNED>(&self.world).into()));
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                copy::<TUNED>(&mut self.world, &cell.data().unwrap());
                self.tick = frame as u64;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                for (map, (input, _)) in self.world.iter_mut().zip(inputs) {
                    map.values_mut().for_each(|unit| unit.steer(input));
                }
                self.tick += 1;
                self.work.steps += 1;
                if self.tick == COMPARED_TICK {
                    let units = self.world.iter().flat_map(|map| map.values());
                    self.work.digest_at_compared_tick =
                        units.fold(0, |sum, unit| sum ^ unit.digest());
                }
            }
        }
    }
}

impl<const TUNED: bool> Pair for Peers<TUNED> {
    fn tick(&mut self) {
        for (player, peer) in self.peers.iter_mut().enumerate() {
            let input = self.play.input(player, peer.tick + u64::from(self.play.input_delay));
            peer.session.add_local_input(player, input).unwrap();
            for request in peer.session.advance_frame().unwrap() {
                peer.handle::<TUNED>(request);
            }
            let mut events = peer.session.events();
            assert!(!events.any(|event| matches!(event, GgrsEvent::DesyncDetected { .. })));
        }
        self.wires.lock().unwrap().now += 1;
    }

    fn take_work(&mut self) -> [Work; 2] {
        self.peers.each_mut().map(|peer| std::mem::take(&mut peer.work))
    }
}
