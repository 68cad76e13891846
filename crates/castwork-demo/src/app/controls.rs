//! From key presses to inputs and commands.
//!
//! Most terminals never report a release, and repeat only the key that went down last. So each
//! stick stays where it was last pushed, and two keys pressed together make a diagonal.

use castwork_demo::{Input, Stick};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::mem::take;
use std::time::{Duration, Instant};

/// Presses this close count as together.
const CHORD: Duration = Duration::from_millis(70);
/// The longest that keyboards usually wait before repeating a held key.
const REPEAT: Duration = Duration::from_millis(700);

/// What a key asks of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// The key was one of the game's own, and is now part of the input.
    Play,
    Pause,
    Rewind,
    Save,
    Load,
    Autopilot,
    /// Q is next to the steering keys, so it has to be pressed twice.
    AskToQuit,
    Quit,
}

/// The state of the player's keys.
#[derive(Default)]
pub struct Controls {
    steer: Latch,
    aim: Latch,
    nova: bool,
    restart: bool,
    last_key: Option<KeyCode>,
}

impl Controls {
    /// Takes in a key press.
    pub fn press(&mut self, key: KeyEvent, now: Instant) -> Option<Command> {
        let code = match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        let again = self.last_key.replace(code) == Some(code);
        match code {
            KeyCode::Char('w') => self.steer.push(0, -1, now),
            KeyCode::Char('a') => self.steer.push(-1, 0, now),
            KeyCode::Char('s') => self.steer.push(0, 1, now),
            KeyCode::Char('d') => self.steer.push(1, 0, now),
            KeyCode::Char(' ') => self.steer = Latch::default(),
            KeyCode::Up => self.aim.push(0, -1, now),
            KeyCode::Left => self.aim.push(-1, 0, now),
            KeyCode::Down => self.aim.push(0, 1, now),
            KeyCode::Right => self.aim.push(1, 0, now),
            KeyCode::Char('e') => self.nova = true,
            KeyCode::Enter => self.restart = true,
            KeyCode::Char('p') => return Some(Command::Pause),
            KeyCode::Char('r') => return Some(Command::Rewind),
            KeyCode::Char('k') => return Some(Command::Save),
            KeyCode::Char('l') => return Some(Command::Load),
            KeyCode::Char('b') => return Some(Command::Autopilot),
            KeyCode::Char('q') if !again => return Some(Command::AskToQuit),
            KeyCode::Char('q') | KeyCode::Esc => return Some(Command::Quit),
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                return Some(Command::Quit);
            }
            _ => return None,
        }
        Some(Command::Play)
    }

    /// The input for the next tick. A button counts once for each press.
    pub fn input(&mut self) -> Input {
        let (nova, restart) = (take(&mut self.nova).into(), take(&mut self.restart).into());
        Input { steer: self.steer.stick, aim: self.aim.stick, nova, restart }
    }

    /// Lets go of the steering, as after a jump in time.
    pub fn stop(&mut self) {
        self.steer = Latch::default();
    }
}

/// A stick that stays where it is pushed.
#[derive(Default)]
struct Latch {
    stick: Stick,
    /// The last key's direction, and when it came.
    last: Option<(Stick, Instant)>,
}

impl Latch {
    fn push(&mut self, x: i8, y: i8, now: Instant) {
        let pushed = Stick { x, y };
        self.stick = match self.last.replace((pushed, now)) {
            // Of two keys that are held, only the later repeats, and the diagonal should last.
            Some((last, when)) if last == pushed && now - when < REPEAT => self.stick,
            Some((last, when)) if last.x * x + last.y * y == 0 && now - when < CHORD => {
                Stick { x: x + last.x, y: y + last.y }
            }
            _ => pushed,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Presses each key that many milliseconds in, and checks where the ship is then steered.
    #[track_caller]
    fn check(presses: &[(char, u64)], (x, y): (i8, i8)) {
        let (mut controls, start) = (Controls::default(), Instant::now());
        for &(key, millis) in presses {
            controls.press(KeyCode::Char(key).into(), start + Duration::from_millis(millis));
        }
        assert_eq!([controls.input().steer, controls.input().steer], [Stick { x, y }; 2]);
    }

    #[test]
    fn steering_stays_until_another_key_changes_it() {
        check(&[('W', 0)], (0, -1));
        check(&[('w', 0), ('d', 200)], (1, 0));
        check(&[('a', 0), ('d', 10)], (1, 0));
        check(&[('w', 0), (' ', 200)], (0, 0));
    }

    #[test]
    fn two_keys_together_make_a_diagonal_that_lasts_while_one_repeats() {
        check(&[('w', 0), ('d', 20)], (1, -1));
        check(&[('w', 0), ('d', 20), ('d', 520), ('d', 550)], (1, -1));
        check(&[('w', 0), ('d', 20), ('d', 1000)], (1, 0));
    }

    #[test]
    fn one_press_spends_one_nova() {
        let mut controls = Controls::default();
        controls.press(KeyCode::Char('e').into(), Instant::now());
        assert_eq!([controls.input().nova, controls.input().nova], [true, false]);
    }
}
