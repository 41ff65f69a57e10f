//! Seeks at random in a 30-minute deathmatch, as the studio's scrubber does.

use std::sync::Arc;
use std::time::Instant;

use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Problems, Seed, Ticks};
use cunning_debugger::History;

const SEEKS: usize = 200;

fn main() -> Result<(), Problems> {
    let game = GameDescriptor::find(cunning_catalog::GAMES, "deathmatch")?;
    for players in [4, 8] {
        let mut setup = Setup::new(Seed(1));
        setup.seats = ["cases", "scripted"].repeat(players / 2).into_iter().map(str::to_owned).collect();
        setup.set = vec!["minutes=30".to_owned(), "frag_limit=1000".to_owned()];
        let mut playing = game.record(setup)?;
        playing.run()?;

        let began = Instant::now();
        let (mut history, _) = History::replay(game, Arc::new(playing.replay().expect("it is recorded")))?;
        history.survey(|| true, &mut |_, _| {});
        let (survey, mut dice) = (began.elapsed().as_secs_f64(), Seed(2).stream());
        let mut times = [0.0; SEEKS].map(|_| {
            let (tick, began) = (Ticks(dice.below(history.end().0 as usize) as u32), Instant::now());
            history.seek(tick);
            assert_eq!(history.tick(), tick);
            began.elapsed().as_secs_f64() * 1e3
        });
        times.sort_by(f64::total_cmp);
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let memory = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
        println!(
            "{players} bots, {} ticks: first pass {survey:.1} s; a seek {:.0} ms at the median, {:.0} ms at worst; peak memory {memory}",
            history.end(),
            times[SEEKS / 2],
            times[SEEKS - 1]
        );
    }
    Ok(())
}
