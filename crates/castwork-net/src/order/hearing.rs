//! What members say, none of which is trusted.

use super::member::{Line, Step};
use super::{HOME, Orderer};
use crate::Cause;
use crate::allowance::Allowance;
use crate::protocol::{
    Changes, Down, Entry, MAX_LEAD, MAX_MESSAGE_BYTES, MAX_UNPLAYED, Up, require,
};

impl Orderer {
    /// Takes in a message. After an error, [`reject`](Self::reject) the line.
    pub fn hear(&mut self, line: Line, address: &str, message: Up) -> Result<(), Cause> {
        let Some(at) = self.on(line) else {
            let Up::Hello(hello) = message else { return Err(Cause::OutOfTurn) };
            return self.admit(line, address, *hello);
        };
        let member = &mut self.members[at];
        if member.visit.address != address {
            member.visit.address = address.into();
        }
        match message {
            Up::Hello(_) => return Err(Cause::OutOfTurn),
            Up::Bye if line == HOME => self.home_leaves(at),
            Up::Bye => self.part(at, None),
            _ if self.farewells.is_some() => {}
            Up::Ready => member.visit.is_ready = member.visit.turns.is_none(),
            Up::Willing => member.visit.is_willing = member.visit.offered_at.is_some(),
            Up::End(end) => member.card.end = member.card.end.min(end),
            Up::Input(changes) => self.hear_input(at, &changes)?,
            Up::Played { tick, checksums } => self.hear_played(at, tick, &checksums)?,
            Up::Lost { played, bad_state } => {
                member.visit.played = played.min(member.visit.sent);
                self.hear_lost(at, bad_state)?;
            }
            Up::State(state) => self.hear_state(at, state)?,
            Up::Say(text) => {
                require(text.len() <= MAX_MESSAGE_BYTES, Cause::Oversized)?;
                // An outage can bunch up what was said at a fair rate.
                let burst = Allowance::BURST * 4;
                require(member.allowance.spend(text.len(), self.now, burst), Cause::Flood)?;
                member.card.said = member.card.said.saturating_add(1);
                member.send(Down::Heard(member.card.said));
                self.log.push(Entry::Said(member.card.seats, text));
            }
        }
        Ok(())
    }

    fn hear_input(&mut self, at: usize, changes: &Changes) -> Result<(), Cause> {
        let (confirmed, member) = (self.confirmed(), &mut self.members[at]);
        require(changes.fit(member.card.seats.len(), self.input_bytes), Cause::Malformed)?;
        // It may have been on its way when the member was benched.
        let Some(turns) = &mut member.visit.turns else { return Ok(()) };
        let tick = turns.head();
        require(tick < confirmed + MAX_LEAD, Cause::OutOfTurn)?;
        changes.apply(&mut turns.last);
        turns.inputs.push_back(turns.last.clone());
        for (nth, input) in &changes.0 {
            let seat = member.card.seats.iter().nth((*nth).into());
            self.early.extend(seat.map(|seat| (tick, seat, input.clone())));
        }
        Ok(())
    }

    fn hear_played(&mut self, at: usize, tick: u64, sums: &[(u32, [u8; 8])]) -> Result<(), Cause> {
        let member = &mut self.members[at];
        let visit = &mut member.visit;
        if visit.step != Step::In {
            return Ok(());
        }
        require((visit.played..=visit.sent).contains(&tick), Cause::OutOfTurn)?;
        visit.played = tick;
        for &(back, checksum) in sums {
            let checked = tick.checked_sub(back.into()).ok_or(Cause::Malformed)?;
            let newest = visit.checksums.back().map_or(self.judged, |newest| newest.0);
            // Spectators have no vote, or enough of them could outvote the players.
            if checked > newest && member.card.seats.first().is_some() {
                visit.checksums.push_back((checked, u64::from_le_bytes(checksum)));
            }
        }
        require(visit.checksums.len() as u64 <= 4 * MAX_UNPLAYED, Cause::OutOfTurn)
    }
}
