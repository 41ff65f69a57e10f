//! What a link costs a game that does nothing but step 10,000 charts, with one of them watched.
//! The two take turns frame by frame, so that the machine's moods fall on both alike.

#[path = "../examples/yard/mod.rs"]
mod yard;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use cunning_attach::secret::Secret;
use cunning_attach::{Link, handshake, wire};

const FRAMES: u32 = 6000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, reads) in
        [("no studio", None), ("one watched", Some(true)), ("a studio that has hung", Some(false))]
    {
        let mut link = Link::listen("Guards", yard::TICKS_PER_SECOND, 0)?;
        let mut studio = None;
        if let Some(reads) = reads {
            let stream = studio.insert(TcpStream::connect((Ipv4Addr::LOCALHOST, link.port()))?);
            handshake::introduce(stream, &Secret::of_user()?)?;
            stream.write_all(&wire::line(&wire::Order::Watch(vec![5000])))?;
            let mut incoming = stream.try_clone()?;
            std::thread::spawn(move || reads.then(|| io::copy(&mut incoming, &mut io::sink())));
            std::thread::sleep(Duration::from_millis(100));
        }
        let (mut yards, mut times) =
            ([yard::Yard::new(10_000)?, yard::Yard::new(10_000)?], [Vec::new(), Vec::new()]);
        for tick in 0..FRAMES {
            // Each yard has the link for half of the run, in case one lies better in memory.
            let first = usize::from(tick >= FRAMES / 2);
            for linked in [tick % 2, 1 - tick % 2].map(|turn| turn as usize) {
                let began = Instant::now();
                yards[linked ^ first].step(tick, (linked == 1).then_some(&mut link));
                times[linked].push(began.elapsed().as_secs_f64() * 1e6);
            }
        }
        let [plain, linked] = times.each_ref().map(|times| times.iter().sum::<f64>() / f64::from(FRAMES));
        let longest = times[1].iter().copied().fold(0.0, f64::max);
        let slower = (linked / plain - 1.0) * 100.0;
        println!(
            "{name}: {linked:.1} µs a frame against {plain:.1} with no link, {slower:+.2}%; longest {longest:.0} µs"
        );
    }
    Ok(())
}
