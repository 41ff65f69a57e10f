//! Ten thousand guards to attach to. Its argument is the port, or `manifest` to print that for `--host`.

mod yard;

use cunning_attach::{Link, Manifest};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = std::env::args().nth(1).unwrap_or("4748".to_owned());
    if argument == "manifest" {
        print!("{}", Manifest::new(yard::words().offers()).to_json());
        return Ok(());
    }
    let (mut yard, mut link) =
        (yard::Yard::new(10_000)?, Link::listen("Guards", yard::TICKS_PER_SECOND, argument.parse()?)?);
    link.describe(yard::words().offers());
    link.offer(yard.chart.source(), yard.chart.parts());
    println!("cunning studio --attach {}", link.port());
    for tick in 0..u32::MAX {
        let began = std::time::Instant::now();
        yard.step(tick, Some(&mut link));
        std::thread::sleep(yard::TICK.saturating_sub(began.elapsed()));
    }
    Ok(())
}
