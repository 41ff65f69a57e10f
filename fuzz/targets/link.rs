#![no_main]

//! Both ends of the line to the studio. Each line is an order, which a game then takes, or else a game's news.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::LazyLock;

use cunning_attach::handshake::introduce_on;
use cunning_attach::pipe::NO_PORT;
use cunning_attach::secret::Secret;
use cunning_attach::wire::{self, News, Order};
use cunning_core::Ticks;
use cunning_core::games::{AgentId, AgentInfo};
use cunning_fuzz::game::{Game, World, brains};
use cunning_fuzz::recordings::look_through;
use cunning_fuzz::{accepted, sow, sow_one};
use cunning_runtime::{Shape, Source};

// The studio's readers, without its server.
#[allow(dead_code)]
#[path = "../../tools/studio/src/attached/reports.rs"]
mod reports;
#[allow(dead_code)]
#[path = "../../tools/studio/src/attached/run.rs"]
mod run;

const KEY: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
/// A chart and plans.
static BRAINS: LazyLock<Vec<Vec<Source>>> = LazyLock::new(|| {
    brains().into_iter().filter(|it| ["brain.scxml", "brain.asl"].contains(&it[0].name())).collect()
});

/// A game, and what it has said that the studio has yet to read.
struct Line(RefCell<(Game, VecDeque<u8>)>);

impl Read for &Line {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().1.read(bytes)
    }
}

impl Write for &Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (game, said) = &mut *self.0.borrow_mut();
        said.extend(game.runtime.studio_pipe().unwrap().exchange(bytes)?);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives all that the game says.
fn give_orders(orders: &[u8]) -> Vec<u8> {
    let mut game = Game::new(&BRAINS);
    game.runtime.attach_studio_by_pipe("fuzz");
    game.runtime.offer_saves(World::clone, |world, saved| world.clone_from(saved));
    let pipe = game.runtime.studio_pipe().unwrap();
    pipe.connect(KEY, KEY).unwrap();
    accepted(pipe.exchange(orders));
    pipe.connect(KEY, KEY).unwrap();
    let line = Line(RefCell::new((game, VecDeque::new())));
    introduce_on((&line, &line), &Secret::spelt(KEY).unwrap(), NO_PORT).unwrap();
    for order in orders.split_inclusive(|&byte| byte == b'\n').take(16) {
        accepted((&line).write(order));
        let game = &mut line.0.borrow_mut().0;
        for _ in 0..2 {
            if !game.runtime.is_paused(&mut game.world) {
                game.runtime.draw("layer", || [Shape::point([1.0, 2.0], 1.0)]);
                game.play(1);
            }
        }
    }
    line.0.into_inner().1.into()
}

fn hear(mut said: &[u8]) {
    let (mut recorded, mut traced) = (run::RecordedRun::default(), reports::Reports::default());
    while let Some((news, size)) = accepted(wire::read(&mut said)) {
        match news {
            News::Log(slice) => {
                let Some(bytes) = said.split_off(..slice.length as usize) else { break };
                if !recorded.can_take(&slice) {
                    recorded = run::RecordedRun::of(recorded.recording().past_of(bytes));
                }
                recorded.take(slice, bytes);
            }
            News::Report(report) => {
                traced.add(AgentInfo { id: AgentId(0), name: "bob".into(), seat: None }, report, size)
            }
            News::Incident(tick, text) => traced.mark(Ticks(tick), text, size),
            News::Layer(tick, layer, shapes) => traced.draw(Ticks(tick), &layer, &shapes, size),
            _ => {}
        }
    }
    for tick in [traced.latest, Ticks(3)] {
        traced.seek(tick);
        _ = (traced.mind(AgentId(0)), traced.knows(AgentId(0)));
    }
    look_through(&mut recorded.playback);
}

fn prepare() {
    sow("link");
    let edit = |number: usize| {
        let source = &BRAINS[number][0];
        Source::new(source.name(), &source.text().replace("0.5", "0.9"))
    };
    let mut orders: Vec<Order> = (0..6).map(|_| Order::Step).collect();
    orders.extend([Order::Reload(edit(0)), Order::Fork(30, vec![edit(1)]), Order::Step, Order::LeaveFork]);
    sow_one("link", "edits", orders.iter().flat_map(wire::line).collect::<Vec<_>>());
    let said = give_orders(&b"\"step\"\n".repeat(2));
    let log = said.windows(6).position(|window| window == br#"{"log""#).unwrap();
    sow_one("link", "log", &said[log..]);
    sow_one("link", "game", &said[..log]);
}

libfuzzer_sys::fuzz_target!(init: prepare(), |bytes: &[u8]| {
    match wire::read::<Order>(&mut &*bytes) {
        Ok(_) => hear(&give_orders(bytes)),
        Err(_) => hear(bytes),
    }
});
