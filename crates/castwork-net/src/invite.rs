//! The one string that a joiner needs.

use data_encoding::BASE32_DNSSEC as BASE32;
use ring::digest::{SHA256, digest};
use ring::rand::{self, SystemRandom};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use subtle::ConstantTimeEq;

const MAX_ADDRESS_BYTES: usize = 255;
const CHECK_BYTES: usize = 2;

/// A host's Ed25519 public key.
pub(crate) type Key = [u8; 32];

/// What lets its holder in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Secret([u8; 16]);

impl Secret {
    pub fn random() -> Self {
        Self(rand::generate(&SystemRandom::new()).expect("the system has random numbers").expose())
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// Where a host is, the key that proves it, and the secret that it asks for.
///
/// It prints as one word, `CODE@ADDRESS`, and [`str::parse`] reads that back. Whoever has it can
/// join, so `{:?}` leaves the secret out.
#[derive(Clone, PartialEq)]
pub struct Invite {
    pub(crate) address: String,
    pub(crate) key: Key,
    pub(crate) secret: Secret,
}

/// Why a text is no [`Invite`].
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// It lacks the `@`, or a printable address after it.
    #[error("an invite is a code, then `@`, then the host's address: copy all of it")]
    NoAddress,
    /// The part before the `@` is cut short or mistyped.
    #[error("the invite's code is cut short or mistyped: copy it again")]
    BadCode,
}

castwork_core::__debug_as_display!(InviteError);

/// Whether an address from elsewhere is safe to show.
pub(crate) fn is_printable(address: &str) -> bool {
    (1..=MAX_ADDRESS_BYTES).contains(&address.len())
        && address.bytes().all(|it| it.is_ascii_graphic())
}

impl Invite {
    /// The host's address, as the transport prints it.
    pub fn address(&self) -> &str {
        &self.address
    }

    fn code(&self) -> Vec<u8> {
        let body = [&self.key[..], &self.secret.0].concat();
        [&body, &digest(&SHA256, &body).as_ref()[..CHECK_BYTES]].concat()
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", BASE32.encode(&self.code()), self.address)
    }
}

impl fmt::Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite").field("address", &self.address).finish_non_exhaustive()
    }
}

/// What mail and chat programs put into text unseen, to wrap it or to give it a direction.
fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Only pairs go, since a transport's address may itself end in one of these.
fn unquote(mut text: &str) -> &str {
    const QUOTES: [(char, char); 6] =
        [('"', '"'), ('\'', '\''), ('`', '`'), ('<', '>'), ('“', '”'), ('‘', '’')];
    while let Some(inner) =
        QUOTES.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close))
    {
        text = inner;
    }
    text
}

/// Takes the code in either case, and ignores the spaces, line breaks, invisible characters and
/// enclosing quotes that copying adds.
impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = text.replace(is_invisible, "");
        let parts = unquote(&text).split_once('@').filter(|(_, address)| is_printable(address));
        let (code, address) = parts.ok_or(InviteError::NoAddress)?;
        let read = |code: Vec<u8>| {
            let (&key, rest) = code.split_first_chunk()?;
            let invite =
                Self { address: address.into(), key, secret: Secret(*rest.first_chunk()?) };
            (invite.code() == code).then_some(invite)
        };
        BASE32.decode(code.as_bytes()).ok().and_then(read).ok_or(InviteError::BadCode)
    }
}
