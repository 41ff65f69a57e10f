//! A crowd to try the studio on: `plaza [PORT [WALKERS]]`, and then `cunning studio --attach PORT` in this folder.
//! With the further word `unstoppable` it offers no pause and no saves, as an online game could not.

mod world;

use cunning_runtime::{RecordOptions, Shape};
use world::{FRAME, Plaza};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let port = arguments.first().map_or(Ok(4748), |port| port.parse())?;
    let mut plaza = Plaza::new(arguments.get(1).map_or(Ok(1000), |count| count.parse())?);
    let can_stop = arguments.get(2).is_none_or(|word| word != "unstoppable");

    let mut runtime = plaza.runtime()?;
    runtime.record(RecordOptions::new("Plaza").on_fault("replays"))?;
    runtime.offer_saves(Plaza::clone, Plaza::clone_from);
    println!("listening on port {}", runtime.attach_studio("Plaza", port)?);
    loop {
        let began = std::time::Instant::now();
        if !(can_stop && runtime.is_paused(&mut plaza)) {
            runtime.draw("dog", || [Shape::point(plaza.dog, 1.0).colour(0xff_6040)]);
            runtime.step(FRAME, &mut plaza).iter().take(3).for_each(|report| eprintln!("{report}"));
            plaza.advance();
        }
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
    }
}
