//! Jobs for a user's game: its agents, their senses and their recording.

use std::time::Duration;

use cunning_runtime::recording::{Player, Recording};
use cunning_runtime::*;

use crate::{Done, ring};

const FRAME: Duration = Duration::from_millis(16);

fn crowd(count: usize) -> Result<Runtime<()>, Problems> {
    let mut runtime = Runtime::new(Vocabulary::<In<()>>::new(), Seed(1));
    runtime.load(&[ring(4)])?;
    for id in 0..count as u64 {
        runtime.spawn(Agent::new(Handle(id), &format!("agent-{id}")).brain("ring.scxml"))?;
    }
    Ok(runtime)
}

fn play(runtime: &mut Runtime<()>, frames: usize) -> Done {
    let (agents, go): (Vec<Handle>, _) = (runtime.agents().collect(), Event::new("go"));
    for _ in 0..frames {
        agents.iter().try_for_each(|&agent| runtime.tell(agent, go))?;
        assert!(runtime.step(FRAME, &mut ()).is_empty());
    }
    Ok(())
}

pub fn agents(count: usize) -> Done {
    let mut runtime = crowd(count)?;
    play(&mut runtime, 3)?;
    runtime.restore(&runtime.save(), Some, &mut ())?;
    assert!((0..count as u64).all(|id| runtime.despawn(Handle(id), &mut ())));
    Ok(())
}

fn record_and_play_again(agents: usize, frames: usize) -> Done {
    let mut runtime = crowd(agents)?;
    runtime.record(RecordOptions::new("Ring"))?;
    play(&mut runtime, frames)?;
    let (recording, mut calls) = (Recording::from_bytes(&runtime.recording().unwrap())?, 0);
    for track in recording.tracks() {
        let mut player = Player::near(&recording, track, 0)?;
        while player.next(&recording, u32::MAX, false)?.is_some() {
            calls += 1;
        }
    }
    assert_eq!(calls, agents * frames);
    Ok(())
}

pub fn recorded_agents(count: usize) -> Done {
    record_and_play_again(count, 20)
}

pub fn recorded_frames(count: usize) -> Done {
    record_and_play_again(4, count)
}

pub fn targets(count: usize) -> Done {
    use senses::*;
    let (profile, mut senses) = (Profile::new([Cone::new(10.0, 90.0)]), Senses::new());
    for _ in 0..600 {
        let targets = (0..count).map(|id| Target::new(id as u64, [5.0, id as f64 / count as f64]));
        senses.look(&profile, FRAME, Eye::new([0.0, 0.0], [1.0, 0.0]), targets, |_, _| true)?;
    }
    assert_eq!(senses.known().count(), count);
    Ok(())
}
