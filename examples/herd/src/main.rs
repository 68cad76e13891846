//! The window, and the three ways to play in it.

use castwork::net::{Invite, Match, Settings, Status, Udp};
use castwork::sim::{Clock, Recorder, Replay};
use herd::{Baa, Dog, GAME, Game, HEIGHT, PEN, Pad, Sheep, WIDTH, bot, start};
use macroquad::prelude::{
    Conf, DARKGREEN, KeyCode, ORANGE, SKYBLUE, WHITE, YELLOW, clear_background, draw_circle,
    draw_poly, draw_rectangle_lines, draw_text, get_frame_time, get_time, is_key_down,
    is_key_pressed, is_quit_requested, next_frame, prevent_quit,
};
use std::{error::Error, net::SocketAddr, time::Duration};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SAVE: &str = "herd.save";
const REPLAY: &str = "herd.replay";

fn window() -> Conf {
    let (window_width, window_height) = (WIDTH as i32, HEIGHT as i32);
    Conf { window_title: "Herd".into(), window_width, window_height, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = run().await {
        eprintln!("herd: {error}");
        std::process::exit(1);
    }
}

async fn run() -> Outcome {
    // Closing the window must still save, or say goodbye to the other player.
    prevent_quit();
    let screen = Screen { clock: Clock::new(60), baas: Vec::new() };
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [] => alone(screen).await,
        [replay] => watch(screen, replay).await,
        [part, address] if part == "host" => online(screen, host(address)?).await,
        [part, invite] if part == "join" => online(screen, join(invite, 1)?).await,
        [part, invite] if part == "watch" => online(screen, join(invite, 0)?).await,
        _ => Err("usage: herd [REPLAY | host ADDRESS | join INVITE | watch INVITE]".into()),
    }
}

/// Carries on from the save against the bot, and records it.
async fn alone(mut screen: Screen) -> Outcome {
    let mut runner = start();
    match runner.read_file(SAVE) {
        Err(error) if error.is_not_found() => {}
        loaded => loaded?,
    }
    let mut recorder = Recorder::create(REPLAY, GAME, 2, &runner)?;
    while !quitting() {
        for _ in 0..screen.show(runner.sim()).await {
            let pads = [keys(), bot(runner.sim(), 1)];
            recorder.step(&mut runner, &pads)?;
            screen.add(runner.effects().of());
        }
    }
    runner.write_file(SAVE)?;
    recorder.finish()?;
    Ok(())
}

async fn watch(mut screen: Screen, path: &str) -> Outcome {
    let replay = Replay::read_file(path)?;
    let mut playback = replay.play(GAME, Game::default())?;
    while !quitting() {
        for _ in 0..screen.show(playback.runner().sim()).await {
            if !playback.step()? {
                return Ok(());
            }
            screen.add(playback.runner().effects().of());
        }
    }
    Ok(())
}

fn host(address: &str) -> Outcome<Match<Game>> {
    let socket = Udp::bind(address)?;
    let address = socket.address()?;
    let game = Match::host(start(), socket, address, 2, Settings::default())?;
    println!("{}", game.invite().ok_or("a host has an invite")?);
    Ok(game)
}

fn join(invite: &str, local_players: u32) -> Outcome<Match<Game>> {
    let invite: Invite = invite.parse()?;
    let host: SocketAddr = invite.address().parse()?;
    let socket = Udp::bind(if host.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" })?;
    Ok(Match::join(start(), socket, &invite, Settings { local_players, ..Settings::default() })?)
}

async fn online(mut screen: Screen, mut game: Match<Game>) -> Outcome {
    loop {
        for _ in 0..screen.show(game.sim()).await {
            let progress = game.advance(|_| keys())?;
            if progress.status == Status::Ended {
                return Ok(());
            }
            screen.add(progress.effects());
        }
        if quitting() {
            game.leave();
        }
    }
}

fn keys() -> Pad {
    let axis = |less, more| i8::from(is_key_down(more)) - i8::from(is_key_down(less));
    Pad {
        x: axis(KeyCode::Left, KeyCode::Right),
        y: axis(KeyCode::Up, KeyCode::Down),
        bark: is_key_down(KeyCode::Space).into(),
    }
}

fn quitting() -> bool {
    is_key_pressed(KeyCode::Escape) || is_quit_requested()
}

struct Screen {
    clock: Clock,
    /// Each effect, with the time at which it goes.
    baas: Vec<(Baa, f64)>,
}

impl Screen {
    fn add(&mut self, baas: impl Iterator<Item = Baa>) {
        self.baas.extend(baas.map(|baa| (baa, get_time() + 1.0)));
    }

    /// Shows one frame, and gives the number of ticks that are due.
    async fn show(&mut self, game: &Game) -> u32 {
        clear_background(DARKGREEN);
        for (_, body) in game.cast.pool::<Sheep>().actors() {
            draw_circle(body.x, body.y, 7.0, WHITE);
        }
        let sides = [(0.0, SKYBLUE), (WIDTH - PEN, ORANGE)];
        for ((dog, body), (pen, colour)) in game.cast.pool::<Dog>().actors().zip(sides) {
            draw_rectangle_lines(pen, 0.0, PEN, HEIGHT, 4.0, colour);
            draw_text(dog.penned.to_string(), pen + 12.0, 32.0, 36.0, colour);
            draw_poly(body.x, body.y, 3, 8.0 + dog.breath as f32 / 20.0, 30.0, colour);
        }
        self.baas.retain(|(_, until)| get_time() < *until);
        for (baa, _) in &self.baas {
            draw_text("baa", baa.at.x - 16.0, baa.at.y, 24.0, YELLOW);
        }
        next_frame().await;
        self.clock.advance(Duration::from_secs_f32(get_frame_time()))
    }
}
