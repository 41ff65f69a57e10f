//! A runtime, spoken to as the studio does.

use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use cunning_attach::handshake;
use cunning_attach::log::Slice;
use cunning_attach::secret::Secret;
use cunning_attach::wire::{self, Breakpoint, News, Order};
use cunning_runtime::recording::Recording;

use crate::recording::rerun;
use crate::specimens::specimens;
use crate::*;

const GUARD: &str = r#"<scxml>
  <state id="Patrol"><transition cond="health == 10" target="Rest"/></state>
  <state id="Rest"><onentry><do action="say(health)"/></onentry><transition cond="health > 50" target="Patrol"/></state>
</scxml>"#;

struct Studio {
    stream: TcpStream,
    heard: Receiver<(News<serde_json::Value>, Vec<u8>)>,
    game: wire::Game,
    recording: Recording,
    last: Option<Slice>,
}

impl Studio {
    fn attach(game: &mut Game) -> Studio {
        let stream =
            TcpStream::connect(("127.0.0.1", game.runtime.attach_studio("Test", 0).unwrap())).unwrap();
        handshake::introduce(&stream, &Secret::of_user().unwrap()).unwrap();
        let (mut incoming, (sender, heard)) = (BufReader::new(stream.try_clone().unwrap()), channel());
        std::thread::spawn(move || {
            while let Ok((news, _)) = wire::read(&mut incoming) {
                let mut bytes = vec![0; if let News::Log(slice) = &news { slice.length as usize } else { 0 }];
                if incoming.read_exact(&mut bytes).is_err() || sender.send((news, bytes)).is_err() {
                    return;
                }
            }
        });
        Studio { stream, heard, game: wire::Game::default(), recording: Recording::default(), last: None }
    }

    fn order(&mut self, order: Order) {
        self.stream.write_all(&wire::line(&order)).unwrap();
    }

    /// Runs the game's loop until this holds.
    #[track_caller]
    fn until(&mut self, game: &mut Game, is_done: impl Fn(&Studio, &mut Game) -> bool) {
        let began = Instant::now();
        while !is_done(self, game) {
            assert!(began.elapsed().as_secs() < 60);
            if !game.runtime.is_paused(&mut game.world) {
                assert!(!game.step().iter().any(|it| matches!(it.output, Output::Decided(_))));
            }
            std::thread::sleep(Duration::from_millis(1));
            for (news, bytes) in self.heard.try_iter() {
                match news {
                    News::Game(game) => self.game = game,
                    News::Log(slice) => {
                        if self.last.replace(slice).is_none_or(|last| !slice.follows(&last)) {
                            self.recording = self.recording.sequel();
                        }
                        self.recording.add(&bytes).unwrap();
                    }
                    _ => {}
                }
            }
        }
    }

    fn pause(&mut self, game: &mut Game) -> u32 {
        self.order(Order::Pause(true));
        self.until(game, |_, game| game.runtime.is_paused(&mut game.world));
        game.world.tick
    }
}

#[test]
fn the_studio_gets_each_brains_past_and_its_faults_and_sends_edits() {
    let files: Vec<_> = specimens().map(|specimen| (specimen.file, specimen.text)).collect();
    let mut game = Game::loading(&files, 1);
    game.runtime.record(RecordOptions::new("Test")).unwrap();
    game.runtime.spawn(files.iter().fold(Agent::new(ME, "me"), |agent, file| agent.brain(file.0))).unwrap();
    game.play(30);
    let mut studio = Studio::attach(&mut game);
    studio.until(&mut game, |studio, _| studio.recording.end() > 200);
    let labels: Vec<_> = studio.recording.tracks().map(|track| &*track.label).collect();
    assert_eq!(
        (labels.len(), &labels[..2], studio.recording.first()),
        (files.len(), &["me", "me/brain.xml"][..], 6)
    );
    studio.recording.tracks().for_each(|track| _ = rerun(&studio.recording, track, 0, true));

    let looping = r#"<scxml><state id="A"><transition target="A"/></state></scxml>"#;
    studio.order(Order::Reload(Source::new("brain.scxml", looping)));
    studio.until(&mut game, |studio, _| studio.game.faults.len() == 1 && studio.game.kinds.len() == 1);
}

#[test]
fn one_files_refusal_is_not_cleared_by_another_file() {
    let mut game = Game::new(&[("a.asl", "calm."), ("b.asl", "calm."), ("c.asl", "calm.")]);
    let mut studio = Studio::attach(&mut game);
    let refused =
        |studio: &Studio| studio.game.refusal.iter().flat_map(|it| it.file.clone()).collect::<Vec<_>>();
    for (file, text) in [("a.asl", "calm("), ("b.asl", "calm("), ("c.asl", "angry.")] {
        studio.order(Order::Reload(Source::new(file, text)));
    }
    studio.until(&mut game, |studio, _| studio.game.files.iter().any(|file| file.0.text() == "angry."));
    assert_eq!(refused(&studio), ["a.asl", "b.asl"]);
    studio.order(Order::Reload(Source::new("a.asl", "sad.")));
    studio.until(&mut game, |studio, _| refused(studio) == ["b.asl"]);
}

#[test]
fn a_game_that_asks_is_paused_stepped_and_halted_and_is_let_go_with_the_studio() {
    let mut game = Game::new(&[("guard.scxml", GUARD)]);
    let mut studio = Studio::attach(&mut game);
    let paused_at = studio.pause(&mut game);
    studio.order(Order::Step);
    studio.until(&mut game, |studio, _| studio.recording.end() == 6 * (paused_at + 1));
    assert!(
        game.runtime.is_paused(&mut game.world) && game.world.tick == paused_at + 1 && studio.game.can_pause
    );

    let breakpoint =
        Breakpoint { names: vec!["rest".to_owned()], agent: "Guard".to_owned(), needs_facts: false };
    studio.order(Order::Breakpoints(vec![breakpoint]));
    studio.order(Order::Pause(false));
    studio.until(&mut game, |studio, _| studio.recording.halt == Some(1));
    assert_eq!(game.world.tick % 100, 30);
    studio.order(Order::Release(1));
    studio.until(&mut game, |studio, _| studio.recording.halt == Some(2));
    assert_eq!(game.world.tick % 100, 30);
    studio.stream.shutdown(std::net::Shutdown::Both).unwrap();
    studio.until(&mut game, |_, game| game.world.tick % 100 == 35);
}

#[test]
fn a_fork_goes_back_with_edits_and_then_returns_to_the_present() {
    let mut game = Game::new(&[("guard.scxml", GUARD)]);
    game.runtime.offer_saves(World::clone, World::clone_from);
    let mut studio = Studio::attach(&mut game);
    studio.until(&mut game, |studio, game| game.world.tick > 60 && studio.game.forks_from.is_some());
    let (present, log) = (studio.pause(&mut game), game.world.log.clone());

    // A health of 70 comes at steps 10 and 110. The first is before the fork, so the old chart meets it.
    let edit =
        Source::new("guard.scxml", &GUARD.replace("== 10", "== 70 || health == 64").replace("> 50", "> 99"));
    studio.order(Order::Fork(6 * 11, vec![edit]));
    studio.order(Order::Pause(false));
    studio.until(&mut game, |studio, _| {
        studio.last.unwrap().run.forked_at == Some(66) && studio.recording.end() > 200
    });
    assert_eq!(game.world.log[0], "say 64");
    rerun(&studio.recording, studio.recording.tracks().next().unwrap(), 0, true);

    studio.pause(&mut game);
    studio.order(Order::LeaveFork);
    studio.until(&mut game, |studio, _| studio.last.unwrap().run.forked_at.is_none());
    assert_eq!((game.world.tick, &game.world.log, studio.game.files[0].0.text()), (present, &log, GUARD));
    studio.order(Order::Pause(false));
    studio.until(&mut game, |studio, _| studio.recording.end() > 6 * (present + 100));
    assert!(game.world.log.iter().all(|line| line == "say 10") && studio.recording.first() == 6);
    rerun(&studio.recording, studio.recording.tracks().next().unwrap(), 0, true);
}
