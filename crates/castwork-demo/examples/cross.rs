//! The part of `.ci/cross` that runs on each platform: it plays the rules with bots.
//!
//! It reads a scene's name and a number of ticks from the first line of its input, and then a save
//! to carry on from, if there is one. It writes a checksum on a line, and then a save.

use castwork::sim::{Hasher, Runner};
use castwork_demo::{Game, Scene, tireless_bot};
use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let (input, mut output) = streams();
    let (mut input, mut request, mut save) = (BufReader::new(input), String::new(), Vec::new());
    input.read_line(&mut request)?;
    input.read_to_end(&mut save)?;
    let (scene, ticks) = match request.trim().split_once(' ') {
        Some(("waves", ticks)) => (Scene::Waves, ticks),
        Some(("crowd", ticks)) => (Scene::Crowd, ticks),
        _ => return Err("expected `waves TICKS` or `crowd TICKS`".into()),
    };

    let mut runner = Runner::new(Game::new(scene, 2), 1);
    if !save.is_empty() {
        runner.load_bytes(&save)?;
    }
    // Every tick counts, since a difference in one actor's last bit would die with that actor.
    let mut checksums = Hasher::new();
    for _ in 0..ticks.parse::<u64>()? {
        let inputs = [0, 1].map(|player| tireless_bot(&runner.sim().cast, player));
        runner.step(&inputs);
        checksums.u64(runner.checksum());
    }
    writeln!(output, "{:016x}", checksums.finish())?;
    Ok(output.write_all(&runner.to_bytes())?)
}

#[cfg(not(target_arch = "wasm32"))]
fn streams() -> (impl Read, impl Write) {
    (std::io::stdin(), std::io::stdout())
}

/// Bare wasm32 has no streams, so `.ci/cross` supplies two functions in their place.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
fn streams() -> (impl Read, impl Write) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// The next byte of the input, or -1 at its end.
        safe fn read_byte() -> i32;
        safe fn write_byte(byte: u8);
    }

    struct Output;

    impl Write for Output {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            bytes.iter().for_each(|&byte| write_byte(byte));
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let input: Vec<u8> = std::iter::from_fn(|| read_byte().try_into().ok()).collect();
    (std::io::Cursor::new(input), Output)
}
