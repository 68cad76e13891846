//! A hash of what a file says, whatever its layout.
//!
//! It is taken from the text because replays store it, and the types that the text loads into
//! change between releases.

use twox_hash::XxHash3_64;

/// Hashes RON that has parsed, without its comments, spacing and trailing commas.
pub(crate) fn hash_meaning(text: &str, seed: u64) -> u64 {
    let (mut kept, mut rest) = (String::new(), text.trim_start_matches('\u{feff}'));
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(token_len(rest).unwrap_or(first.len_utf8()));
        if matches!(first, ')' | ']') && kept.ends_with(',') {
            kept.pop();
        }
        if first != '/' && !first.is_whitespace() {
            kept += token;
        }
        rest = after;
    }
    XxHash3_64::oneshot_with_seed(seed, kept.as_bytes())
}

/// The length of the comment or the string that `text` starts with, if it starts with one.
fn token_len(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    match bytes {
        [b'/', b'/', ..] => return Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => {
            let mut depth = 1;
            at = 2;
            while depth > 0 {
                (depth, at) = match bytes.get(at..at + 2)? {
                    b"/*" => (depth + 1, at + 2),
                    b"*/" => (depth - 1, at + 2),
                    _ => (depth, at + 1),
                };
            }
        }
        [b'"', ..] => {
            while *bytes.get(at)? != b'"' {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            at += 1;
        }
        [b'r', ..] => {
            let body = text[1..].trim_start_matches('#').strip_prefix('"')?;
            let start = text.len() - body.len();
            let end = format!("\"{}", &text[1..start - 1]);
            at = start + body.find(&end)? + end.len();
        }
        _ => return None,
    }
    Some(at)
}
