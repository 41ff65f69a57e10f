//! The game loop, and the matches that Cunning's lab asks for.

pub mod words;
pub mod world;

use std::error::Error;
use std::process::ExitCode;

use cunning_runtime::{Agent, Handle, Problems, RecordOptions, Runtime, Seed, Source};
use cunning_serve::{Answer, Request, serve};
use words::{FRAME, shapes, words};
use world::{COINS_TO_WIN, GUARD, THIEF, World};

/// By seat.
const NAMES: [&str; 2] = ["thief", "guard"];
const FILES: [&str; 2] = ["brains/thief.asl", "brains/guard.scxml"];
/// A match of the lab that lasts longer is a draw.
const MOST_FRAMES: u32 = 6000;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => play_for_ever("4748"),
        ["--port", port] => play_for_ever(port),
        ["--lab"] => serve(play_match).map_err(Into::into),
        ["--manifest"] => {
            print!("{}", Runtime::new(words(), Seed(0)).manifest().to_json());
            Ok(())
        }
        _ => Err("the options are --port N, --lab and --manifest".into()),
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn agent(seat: usize, file: &str) -> Agent {
    Agent::new(Handle(seat as u64), NAMES[seat]).brain(file)
}

/// One frame. It gives the winner if there is one.
fn frame(runtime: &mut Runtime<World>, world: &mut World) -> Option<usize> {
    runtime.draw("yard", || shapes(world));
    for report in runtime.step(FRAME, world) {
        eprintln!("{report}");
    }
    world.settle()
}

fn play_for_ever(port: &str) -> Result<(), Box<dyn Error>> {
    let (mut runtime, mut world) = (Runtime::new(words(), Seed(1)), World::new(Seed(1)));
    for seat in [THIEF, GUARD] {
        runtime.load(&[Source::read(FILES[seat])?])?;
        runtime.spawn(agent(seat, FILES[seat]))?;
    }
    // An edit that reads one of these can then be tried on the past.
    runtime.record(RecordOptions::new("The yard").always(["foeDistance", "coin", "hideout"]))?;
    // With these the studio can go back, and play a moment again with your edit.
    runtime.offer_saves(World::clone, World::clone_from);
    let port = port.parse().map_err(|_| format!("`{port}` is not a port"))?;
    let port = (runtime.attach_studio("The yard", port))
        .map_err(|error| format!("cannot listen on port {port}: {error}; choose another with --port"))?;
    println!("To watch, run `cunning studio --attach {port}` in this folder. Ctrl+C stops the game.");
    loop {
        if !runtime.is_paused(&mut world)
            && let Some(winner) = frame(&mut runtime, &mut world)
        {
            let news = format!("the {} wins", NAMES[winner]);
            println!("{news}");
            runtime.mark(&news);
            world = World::new(Seed(world.seed.0 + 1));
        }
        std::thread::sleep(FRAME);
    }
}

pub fn play_match(request: &Request) -> Answer {
    let (mut runtime, mut world) =
        (Runtime::new(words(), Seed(request.seed)), World::new(Seed(request.seed)));
    for (seat, taken) in request.seats.iter().enumerate() {
        // The lab sends each file's text, since it may be trying one that is not on the disk.
        let file = taken.file.as_deref().unwrap_or(FILES[seat]);
        let agent =
            taken.options.iter().fold(agent(seat, file), |it, (name, &value)| it.parameter(name, value));
        let loaded = runtime.load(&[Source::new(file, &request.files[file])]);
        if let Err(problems) = loaded.and_then(|()| runtime.spawn(agent).map_err(Problems::from)) {
            return Answer::new(None, [0.0, 0.0]).forfeited_by(seat, problems);
        }
    }
    let ending = (1..=MOST_FRAMES).find_map(|count| Some((count, frame(&mut runtime, &mut world)?)));
    let (frames, winner) = ending.unzip();
    let scores = [world.coins, COINS_TO_WIN - world.coins].map(f64::from);
    Answer::new(winner, scores).with_seconds((FRAME * frames.unwrap_or(MOST_FRAMES)).as_secs_f64())
}
