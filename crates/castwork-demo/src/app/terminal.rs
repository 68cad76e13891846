//! The game in a terminal: read the keys, play the ticks that are due, draw.

use crate::controls::{Command, Controls};
use crate::options::Options;
use crate::screen::{Flow, Screen};
use crate::session::{Metronome, Session, play_out, summary};
use anyhow::Result;
use castwork_demo::{Input, bot};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyEvent};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

/// A held key arrives as a stream of presses, so each rewinds for long enough to meet the next.
const REWIND_PER_PRESS: Duration = Duration::from_millis(150);
/// Time runs backward this many times as fast.
const REWIND_SPEED: u64 = 2;

/// Plays until the player quits, and gives the line to print.
pub fn run(session: &mut dyn Session, options: &Options) -> Result<String> {
    let flow = match options {
        _ if session.is_shared() || options.replay.is_some() => Flow::Running,
        Options { load: Some(_), .. } => Flow::Paused,
        _ => Flow::Title,
    };
    let mut app = App {
        session,
        quick_save: options.quick_save(),
        controls: Controls::default(),
        screen: Screen::default(),
        flow,
        rewind_until: Instant::now(),
        autopilot: false,
    };
    // This restores the terminal however the game ends, a panic included.
    ratatui::run(|terminal| app.play(terminal))?;

    // Leaving a match properly spares the other player a timeout.
    session.leave();
    play_out(session, &mut |_, _| Input::default())?;
    Ok(summary(session.runner()))
}

struct App<'a> {
    session: &'a mut dyn Session,
    quick_save: &'a Path,
    controls: Controls,
    screen: Screen,
    flow: Flow,
    rewind_until: Instant,
    autopilot: bool,
}

impl App<'_> {
    fn play(&mut self, terminal: &mut DefaultTerminal) -> Result<()> {
        let mut metronome = Metronome::new();
        loop {
            let runner = self.session.runner();
            let drawn = terminal.draw(|frame| {
                self.screen.draw(runner, self.flow, frame.area(), frame.buffer_mut())
            })?;
            // Nobody should lose a ship to a window that is too small to show it.
            if self.flow == Flow::Running
                && !Screen::fits(drawn.area.as_size())
                && !self.session.is_shared()
            {
                self.flow = Flow::Paused;
            }

            let due = metronome.wait();
            while event::poll(Duration::ZERO)? {
                let Some(key) = event::read()?.as_key_press_event() else { continue };
                match self.press(key) {
                    Ok(ControlFlow::Continue(())) => {}
                    Ok(ControlFlow::Break(())) => return Ok(()),
                    Err(error) => self.screen.notify(crate::describe(&error)),
                }
            }
            for _ in 0..due {
                self.tick()?;
            }
        }
    }

    /// Obeys a key. An error is for the player to read, and the game goes on.
    fn press(&mut self, key: KeyEvent) -> Result<ControlFlow<()>> {
        let now = Instant::now();
        let Some(command) = self.controls.press(key, now) else {
            return Ok(ControlFlow::Continue(()));
        };
        match command {
            Command::Quit => return Ok(ControlFlow::Break(())),
            Command::AskToQuit => self.screen.notify("press Q again to quit"),
            Command::Pause if self.session.is_shared() => {
                self.screen.notify("a match cannot pause")
            }
            Command::Pause if self.flow == Flow::Running => self.flow = Flow::Paused,
            Command::Pause | Command::Play => self.flow = Flow::Running,
            Command::Autopilot => {
                (self.autopilot, self.flow) = (!self.autopilot, Flow::Running);
                self.screen.notify(if self.autopilot {
                    "the bot is flying"
                } else {
                    "you are flying"
                });
            }
            Command::Rewind => {
                // The ticks set the pace, not the keyboard, so this only asks whether it can.
                self.session.rewind(0)?;
                (self.flow, self.rewind_until) = (Flow::Rewinding, now + REWIND_PER_PRESS);
                self.controls.stop();
            }
            Command::Save => {
                self.session.save(self.quick_save)?;
                self.screen.notify(format!("saved {:?}", self.quick_save));
            }
            Command::Load => {
                self.session.load(self.quick_save)?;
                self.screen.notify(format!("loaded {:?}", self.quick_save));
                self.flow = Flow::Paused;
                self.controls.stop();
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn tick(&mut self) -> Result<()> {
        self.screen.tick();
        match self.flow {
            Flow::Title | Flow::Paused => {}
            Flow::Rewinding if Instant::now() < self.rewind_until => {
                self.session.rewind(REWIND_SPEED)?
            }
            // The pause gives the player time to choose better, and bridges the wait for a repeat.
            Flow::Rewinding => self.flow = Flow::Paused,
            Flow::Running => {
                let turn = self.session.advance(&mut |cast, player| {
                    let keys = self.controls.input();
                    if self.autopilot {
                        Input { restart: keys.restart, ..bot(cast, player) }
                    } else {
                        keys
                    }
                })?;
                turn.scored.into_iter().for_each(|scored| self.screen.celebrate(scored));
                turn.news.into_iter().for_each(|news| self.screen.notify(news));
            }
        }
        Ok(())
    }
}
