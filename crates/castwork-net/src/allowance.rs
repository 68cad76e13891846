//! The limit on the rate of a member's messages.

use std::time::Duration;

const BYTES_PER_SECOND: u64 = 16 << 10;
/// What a message counts as, beyond its bytes.
const OVERHEAD: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance {
    /// When all that was spent will have been earned.
    even_at: Duration,
}

impl Allowance {
    /// How far ahead a sender lets itself spend.
    pub const BURST: Duration = Duration::from_secs(4);

    pub fn spend(&mut self, bytes: usize, now: Duration, burst: Duration) -> bool {
        let cost = Duration::from_secs((bytes + OVERHEAD) as u64) / BYTES_PER_SECOND as u32;
        let even_at = self.even_at.max(now) + cost;
        let is_allowed = even_at <= now + burst;
        if is_allowed {
            self.even_at = even_at;
        }
        is_allowed
    }
}
