#![no_main]

//! A save of a runtime's agents; or a brain's number and its engine's state, which can then change in length.

use std::cell::RefCell;
use std::sync::LazyLock;

use cunning_fuzz::game::{Game, ME, World, brains};
use cunning_fuzz::{accepted, sow_one};
use cunning_runtime::*;

static BRAINS: LazyLock<Vec<Vec<Source>>> = LazyLock::new(brains);
thread_local!(static GAME: RefCell<Game> = RefCell::new(Game::loading(&BRAINS)));

fn sow() {
    for (number, sources) in BRAINS.iter().enumerate() {
        let (mut game, name) = (Game::new(std::slice::from_ref(sources)), sources[0].name());
        for steps in [1, 4, 8] {
            game.play(steps);
            sow_one(
                "saved_agents",
                &format!("{name}-{steps}"),
                game.runtime.save_with_senses(&mut game.world),
            );
            let state = game.runtime.brains(ME).find_map(Runner::instance).map(Instance::save);
            let state = [vec![number as u8], state.unwrap_or_default()].concat();
            sow_one("saved_agents", &format!("{name}-{steps}-state"), state);
        }
    }
}

fn around_state(number: u8, bytes: &[u8]) -> Option<Vec<u8>> {
    let file = BRAINS.get(usize::from(number))?[0].name();
    let state = SavedState { engine: engine_for(file).unwrap().name.to_owned(), bytes: bytes.to_vec() };
    let brain = SavedBrain::new(Identity::new("bob", Seed(1)), Some(state), None);
    let agents = vec![SavedAgent { handle: ME, name: "bob".into(), brains: vec![(file.to_owned(), brain)] }];
    Some(SavedAgents { agents, ..SavedAgents::default() }.to_bytes())
}

fn run(game: &mut Game, bytes: &[u8]) -> Option<()> {
    let saved = around_state(*bytes.first()?, &bytes[1..]).unwrap_or_else(|| bytes.to_vec());
    game.world = World::default();
    accepted(game.runtime.restore(&saved, Some, &mut game.world))?.to_string();
    _ = game.runtime.explain(ME, true);
    game.show();
    game.play(7);
    game.show();
    let saved = game.runtime.save_with_senses(&mut game.world);
    accepted(game.runtime.restore(&saved, |old| Some(old).filter(|old| old.0 != 10), &mut game.world))?;
    game.play(1);
    Some(())
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    GAME.with_borrow_mut(|game| run(game, bytes));
});
