#![no_main]

use std::time::Duration;

use cunning_bdi::{Program, Seed, Source, Vocabulary};
use cunning_fuzz::accepted;

fn run(text: &str) -> Option<()> {
    let program = accepted(Program::<()>::compile(&[Source::new("fuzz.asl", text)], &Vocabulary::new()))?;
    let mut agent = program.start("bob", Seed(1));
    (agent.explains, agent.step_limit) = (true, 2000);
    for _ in 0..4 {
        accepted(agent.think(Duration::from_millis(500), 100, &mut ()));
        agent.picture();
        agent.reload(&program);
    }
    let saved = cunning_core::games::encode(&agent.save());
    program.restore(cunning_core::games::decode(&saved).unwrap()).unwrap();
    Some(())
}

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("plans"), |text: &str| {
    run(text);
});
