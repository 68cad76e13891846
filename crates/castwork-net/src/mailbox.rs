//! Fortress owns its socket and its clock. This stands in for both, so that the match keeps the real ones.

use castwork_sim::Players;
use fortress_rollback::network::codec;
use fortress_rollback::{Message, MessageKind, NonBlockingSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// A clone is the same mailbox. Its addresses are the players' numbers.
#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mutex<Mail>>);

#[derive(Default)]
struct Mail {
    now: Duration,
    incoming: Vec<(usize, Message)>,
    outgoing: Vec<(usize, Message)>,
    /// Who this peer has begun to remove. Fortress assumes that they are silent, and can give up if
    /// more of their moves arrive while the survivors are comparing what they have.
    muted: Players,
}

impl Mailbox {
    pub fn now(&self) -> Duration {
        self.open().now
    }

    pub fn set_time(&self, now: Duration) {
        self.open().now = now;
    }

    pub fn deliver(&self, player: usize, message: Message) {
        let mut mail = self.open();
        if !(mail.muted.contains(player) && kind(&message) == MessageKind::Input) {
            mail.incoming.push((player, message));
        }
    }

    pub fn flush(&self, mut send: impl FnMut(usize, Message)) {
        self.open().outgoing.drain(..).for_each(|(player, message)| send(player, message));
    }

    pub fn mute(&self, player: usize) {
        let mut mail = self.open();
        mail.muted = mail.muted.with(player);
    }

    fn open(&self) -> MutexGuard<'_, Mail> {
        // The queues are whole even if a transport panicked while they were being emptied.
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &Message, player: &usize) {
        if let Some(removed) = removal_target(message) {
            self.mute(removed);
        }
        self.open().outgoing.push((*player, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.open().incoming)
    }
}

fn kind(message: &Message) -> MessageKind {
    fortress_rollback::__internal::message_metadata(message).1
}

/// The player that a message proposes to remove. Fortress repeats such a message from when it joins
/// a removal, which it tells of in no other way.
fn removal_target(message: &Message) -> Option<usize> {
    /// The header, kind and operation, the number of targets, and the first of them.
    type Proposal = ([u8; 28], u64, u16);
    let bytes = (kind(message) == MessageKind::DropPrepare).then(|| codec::encode(message))?;
    let ((_, _, target), _) = codec::decode::<Proposal>(&bytes.ok()?).ok()?;
    Some(target.into())
}
