//! What a `Sim::hash` fed its hasher, and from which line: how a sync test names the field of a
//! state that has no schema.

use std::fmt;
use std::panic::Location;

/// One value given to a [`Hasher`](super::Hasher).
#[derive(Clone, PartialEq)]
pub(crate) struct Fed {
    at: &'static Location<'static>,
    form: Form,
    /// A number's bytes, or a slice's hash.
    bytes: [u8; 16],
    len: usize,
}

/// How to show a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Unsigned,
    Signed,
    Float,
    Bytes,
}

impl Fed {
    #[track_caller]
    pub(super) fn new(form: Form, value: &[u8]) -> Self {
        let mut bytes = [0; 16];
        match form {
            Form::Bytes => {
                bytes[..8].copy_from_slice(&twox_hash::XxHash3_64::oneshot(value).to_le_bytes());
            }
            _ => bytes[..value.len()].copy_from_slice(value),
        }
        Self { at: Location::caller(), form, bytes, len: value.len() }
    }

    /// A line for each value that differs, up to where the two traces stop lining up.
    pub fn differences(first: &[Self], second: &[Self]) -> Vec<String> {
        let mut lines = Vec::new();
        for index in 0..first.len().max(second.len()) {
            match (first.get(index), second.get(index)) {
                (Some(a), Some(b)) if a == b => {}
                (Some(a), Some(b)) if a.at == b.at => {
                    lines.push(format!("value {index}, hashed at {}: {a} -> {b}", a.at));
                }
                (a, b) => {
                    let place = |fed: Option<&Self>| {
                        fed.map_or("(none)".into(), |fed| format!("{fed} hashed at {}", fed.at))
                    };
                    lines.push(format!("value {index}: {} -> {}", place(a), place(b)));
                    break;
                }
            }
        }
        lines
    }
}

impl fmt::Display for Fed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = u128::from_le_bytes(self.bytes);
        match self.form {
            Form::Unsigned => write!(f, "{bits}"),
            Form::Signed => {
                let unused = 128 - 8 * self.len;
                write!(f, "{}", (bits << unused) as i128 >> unused)
            }
            Form::Float if self.len == 4 => write!(f, "{:?}", f32::from_bits(bits as u32)),
            Form::Float => write!(f, "{:?}", f64::from_bits(bits as u64)),
            Form::Bytes => write!(f, "{} bytes with hash {bits:#018x}", self.len),
        }
    }
}
