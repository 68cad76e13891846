//! The replay that a match writes as its frames are confirmed.

use crate::Event;
use castwork_sim::{Encode, Players, Recorder, ReplayError};
use std::io::Write;

/// A recording that fails stops alone: a full disk is no reason to end everyone's match.
pub(crate) struct Recording<I> {
    pub recorder: Option<Recorder<I, Box<dyn Write + Send>>>,
    pub error: Option<ReplayError>,
}

impl<I: Encode> Recording<I> {
    pub const OFF: Self = Self { recorder: None, error: None };

    pub fn record(
        &mut self,
        inputs: &[I],
        absent: Players,
        checksum: Option<u64>,
        events: &mut Vec<Event>,
    ) {
        let error = self.recorder.as_mut().and_then(|to| to.record(inputs, absent, checksum).err());
        self.fail(error, events);
    }

    pub fn finish(&mut self, events: &mut Vec<Event>) {
        let error = self.recorder.take().and_then(|recorder| recorder.finish().err());
        self.fail(error, events);
    }

    fn fail(&mut self, error: Option<ReplayError>, events: &mut Vec<Event>) {
        if error.is_some() {
            *self = Self { recorder: None, error };
            events.push(Event::RecordingFailed);
        }
    }
}
