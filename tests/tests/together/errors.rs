//! An error that another caused gives that one as its source, and still says all in its message.

use castwork::net::MatchError;
use castwork::save::read_file;
use castwork::sim::{Replay, ReplayError, SaveError, SyncError};
use castwork::{DecodeError, HistoryError};
use std::{error::Error, io};

castwork::cast! { moths: Moth [1] {} }
castwork::pin_stores! { Moth = 0 }

#[track_caller]
fn check<Cause: Error + 'static>(error: impl Error) {
    let cause = error.source().and_then(|source| source.downcast_ref::<Cause>());
    let cause = cause.unwrap_or_else(|| panic!("`{error}` has another source, or none"));
    assert!(error.to_string().contains(&cause.to_string()), "{error}");
    assert_eq!(format!("{error:?}"), error.to_string());
}

#[test]
fn errors_give_their_source() {
    let missing = || read_file::<Cast>("no such file").unwrap_err();
    check::<io::Error>(missing());
    check::<castwork::save::Error>(SaveError::from(missing()));
    check::<io::Error>(Replay::read_file("no such file").unwrap_err());
    check::<castwork::save::Error>(ReplayError::BadState(missing()));
    check::<DecodeError>(ReplayError::BadInput { tick: 1, player: 0, error: DecodeError("odd") });
    check::<HistoryError>(SyncError::from(HistoryError::TooLarge));
    check::<HistoryError>(MatchError::from(HistoryError::TooLarge));
}
