#![no_main]

//! A tree with stand-ins for its leaves. Any text after a form feed is an edit of it, which is then reloaded.

use std::sync::Arc;
use std::time::Duration;

use cunning_fuzz::accepted;
use cunning_runtime::*;

fn run(text: &str) -> Option<()> {
    let sources: Vec<Source> =
        text.split('\u{c}').take(3).map(|text| Source::new("fuzz.xml", text)).collect();
    accepted(read_nodes_model(&sources[0])).flatten().map(|words| write_nodes_model(&words));
    let mut words = Vocabulary::<In<usize>>::new().control("InTurn()", "", |_, call| call.stand_in());
    for word in (engine_for("fuzz.xml").ok()?.console.stand_ins)(&sources, words.words()) {
        let answer = |me: &mut Me<'_, usize>, _: &mut NodeCall<'_>| {
            *me.world += 1;
            NodeOrder::Answer(NodeStatus::ALL[1 + *me.world % 7 % 3])
        };
        accepted(words.declare(word, Binding::Node(Arc::new(answer))))?;
    }
    let (mut runtime, world) = (Runtime::new(words, Seed(1)), &mut 0);
    accepted(runtime.load(&sources[..1]))?;
    let me = runtime.spawn(Agent::new(Handle(1), "me").brain("fuzz.xml")).unwrap();
    runtime.explain(me, true).unwrap();
    for source in sources.iter().cycle().skip(1).take(3) {
        (0..4).for_each(|_| {
            runtime.step(Duration::from_millis(300), world).iter().for_each(|it| drop(it.to_string()))
        });
        runtime.brains(me).for_each(|brain| drop(brain.debug_view(&|_| String::new())));
        runtime.restore(&runtime.save(), Some, world).unwrap();
        accepted(runtime.reload(source.clone(), world));
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("tree"), |text: &str| {
    run(text);
});
