//! The replay that a match writes as its frames are confirmed.

use crate::Event;
use castwork_sim::{Encode, Players, Recorder, ReplayError, Runner, Sim};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// Any writer that is `Send`. The mutex is never locked: it only lets a match be `Sync`.
pub(crate) struct Sink(Mutex<Box<dyn Write + Send>>);

impl Sink {
    pub fn new(out: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(out)))
    }

    fn out(&mut self) -> &mut dyn Write {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out().flush()
    }
}

/// A recording that fails stops alone: a full disk is no reason to end everyone's match.
pub(crate) struct Recording<I> {
    pub recorder: Option<Recorder<I, Sink>>,
    /// A joiner's file and the game's name, until there is a state to start from.
    pub waiting: Option<(Sink, String)>,
    pub error: Option<ReplayError>,
}

impl<I: Encode> Recording<I> {
    pub const OFF: Self = Self { recorder: None, waiting: None, error: None };

    pub fn record(
        &mut self,
        inputs: &[I],
        present: Players,
        checksum: Option<u64>,
        events: &mut Vec<Event>,
    ) {
        let recorded = self.recorder.as_mut().map(|to| to.record_with(inputs, present, checksum));
        self.fail(recorded.and_then(Result::err), events);
    }

    pub fn observe(&mut self, runner: &Runner<impl Sim<Input = I>>, events: &mut Vec<Event>) {
        let observed = self.recorder.as_mut().map(|to| to.observe(runner));
        self.fail(observed.and_then(Result::err), events);
    }

    pub fn finish(&mut self, events: &mut Vec<Event>) {
        let error = self.recorder.take().and_then(|recorder| recorder.finish().err());
        self.fail(error, events);
    }

    pub fn fail(&mut self, error: Option<ReplayError>, events: &mut Vec<Event>) {
        if error.is_some() {
            *self = Self { error, ..Self::OFF };
            events.push(Event::RecordingFailed);
        }
    }
}
