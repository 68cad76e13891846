//! The exchange of terms. Fortress checks only its own settings, never the game, seed or state.

use crate::gate::{Gate, Packet};
use crate::terms::{Hello, Terms};
use crate::{MatchError, Transport};
use castwork_sim::Players;
use std::time::Duration;

const RETRY: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(crate) struct Handshake {
    terms: Terms,
    local: usize,
    /// By player, whether we have their terms.
    heard: Vec<bool>,
    /// By player, whether they are waiting for ours.
    asked: Vec<bool>,
    retry_at: Duration,
    pub refusal: Option<MatchError>,
}

impl Handshake {
    pub fn new(terms: Terms, players: usize, local: usize) -> Self {
        Self {
            terms,
            local,
            heard: (0..players).map(|player| player == local).collect(),
            asked: vec![false; players],
            retry_at: Duration::ZERO,
            refusal: None,
        }
    }

    pub fn hear(&mut self, player: usize, hello: &Hello) {
        self.asked[player] |= hello.asks;
        self.heard[player] = true;
        let ours = self.terms.between(self.local, player);
        self.refusal = self.refusal.take().or(ours.refusal(&hello.terms, player));
    }

    /// Answers whoever asked, and asks again of whoever has not answered.
    pub fn speak(&mut self, gate: &mut Gate<impl Transport>) {
        let retry = gate.now() >= self.retry_at;
        if retry {
            self.retry_at = gate.now() + RETRY;
        }
        for player in 0..self.heard.len() {
            let asks = !self.heard[player];
            if std::mem::take(&mut self.asked[player]) || asks && retry {
                let terms = self.terms.between(player, self.local);
                gate.send(player, &Packet::Hello(Hello { asks, terms }));
            }
        }
    }

    pub fn unheard(&self) -> Players {
        (0..self.heard.len()).filter(|&player| !self.heard[player]).collect()
    }

    pub fn is_agreed(&self) -> bool {
        self.refusal.is_none() && self.unheard() == Players::NONE
    }
}
