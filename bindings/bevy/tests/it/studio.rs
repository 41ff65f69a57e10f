//! `StudioPlugin`, spoken to as the studio does.

use std::io::{BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use bevy_time::{Time, Virtual};
use cunning_attach::handshake;
use cunning_attach::secret::Secret;
use cunning_attach::wire::{self, Breakpoint, News, Order};
use cunning_bevy::runtime::recording::{Player, Recording, Track};
use cunning_bevy::runtime::{Event, IS_SHIPPING, Input, Shape, Vocabulary};

use crate::*;

const CHART: &str = r#"<scxml>
  <state id="Stand"><transition cond="health &lt; 30" target="Flee"/><transition event="poke"><do action="say('oi')"/></transition></state>
  <state id="Flee"><onentry><do action="say('help')"/></onentry></state>
</scxml>"#;

/// A second kind, so that one entity can have two brains.
struct Voice;

impl Kind for Voice {
    type Senses = ();
    type Deed = ();
}

type OrcBrain = Brain<Brains<Orc>>;

/// How many frames the game's own system has played.
#[derive(Resource, Default)]
struct Frames(u32);

/// With one orc, called Grub.
fn cave(studio: StudioPlugin) -> (App, Entity) {
    let words = Vocabulary::<Of<Orc>>::new()
        .fact("health", "", |orc| orc.senses.0)
        .fact("hunger", "", |_| 7)
        .fact("position", "", |orc| [orc.senses.0, 2.0, 0.0])
        .event("poke", &[], "")
        .action("say(what)", "", |orc, what: runtime::Text| orc.act(what.to_string()));
    let mut app = app(BrainPlugin::new(Brains::new(words)));
    app.add_plugins((studio, BrainPlugin::new(Brains::new(Vocabulary::<Of<Voice>>::new()))));
    let count = |mut frames: ResMut<Frames>| frames.0 += 1;
    app.init_resource::<Frames>().add_systems(Update, count.run_if(studio_lets_run));
    let brain = OrcBrain::new(file(&mut app, "orc.scxml", CHART), Seed(1));
    let orc = app.world_mut().spawn((Name::new("Grub"), Health(50.0), brain)).id();
    (app, orc)
}

fn studio(app: &App) -> &Studio {
    app.world().resource()
}

fn play(app: &mut App, frames: usize) -> Vec<String> {
    (0..frames).flat_map(|_| frame(app)).collect()
}

fn recorded(app: &App) -> Recording {
    Recording::from_bytes(&studio(app).recording().unwrap()).unwrap()
}

/// Plays a track with no game, and gives what its brain is doing at the end.
fn rerun(recording: &Recording, track: &Track) -> Option<String> {
    let mut player = Player::near(recording, track, 0).unwrap();
    while player.next(recording, u32::MAX, true).unwrap().is_some() {}
    assert_eq!(player.divergence(), None);
    player.runner().doing()
}

fn clock(app: &App) -> (Duration, u32) {
    (app.world().resource::<Time>().elapsed(), app.world().resource::<Frames>().0)
}

struct Attached {
    stream: TcpStream,
    log: Receiver<Vec<u8>>,
    recording: Recording,
}

impl Attached {
    fn to(app: &App) -> Attached {
        let stream = TcpStream::connect(("127.0.0.1", studio(app).port())).unwrap();
        handshake::introduce(&stream, &Secret::of_user().unwrap()).unwrap();
        let (mut incoming, (sender, log)) = (BufReader::new(stream.try_clone().unwrap()), channel());
        std::thread::spawn(move || {
            while let Ok((news, _)) = wire::read::<News<serde_json::Value>>(&mut incoming) {
                let mut bytes = vec![0; if let News::Log(slice) = news { slice.length as usize } else { 0 }];
                if incoming.read_exact(&mut bytes).is_err() || sender.send(bytes).is_err() {
                    return;
                }
            }
        });
        Attached { stream, log, recording: Recording::default() }
    }

    /// Gives an order, and plays frames until this holds.
    #[track_caller]
    fn order(&mut self, order: Order, app: &mut App, is_done: impl Fn(&App, &Recording) -> bool) {
        self.stream.write_all(&wire::line(&order)).unwrap();
        until(app, |app| {
            app.update();
            self.log.try_iter().for_each(|bytes| self.recording.add(&bytes).unwrap());
            is_done(app, &self.recording)
        });
    }
}

#[test]
fn the_studio_gets_each_brains_past_and_its_edit_is_taken_up() {
    let (mut app, _) = cave(StudioPlugin::new("Cave", 0));
    let edit = Order::Reload(Source::new("orc.scxml", &CHART.replace("30", "60")));
    play(&mut app, 3);
    Attached::to(&app).order(edit, &mut app, |_, recording| {
        recording.tracks().any(|it| &*it.label == "Grub" && rerun(recording, it).as_deref() == Some("Flee"))
    });
}

#[test]
fn a_pause_stops_time_and_thought_and_a_step_is_one_frame() {
    let (mut app, orc) = cave(StudioPlugin::new("Cave", 0));
    let mut attached = Attached::to(&app);
    attached.order(Order::Pause(true), &mut app, |app, _| studio(app).is_paused());
    let (time, frames) = clock(&app);
    app.world_mut().get_mut::<OrcBrain>(orc).unwrap().tell(Event::new("poke").into());
    assert_eq!((play(&mut app, 5), clock(&app)), (vec![], (time, frames)));

    attached.order(Order::Step, &mut app, |app, _| !studio(app).is_paused());
    assert_eq!((play(&mut app, 5), clock(&app)), (vec!["oi".to_owned()], (time + FRAME, frames + 1)));

    // The game's own pause outlasts the studio's, which ends when the studio goes.
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    attached.stream.shutdown(Shutdown::Both).unwrap();
    until(&mut app, |app| frame(app).is_empty() && !studio(app).is_paused());
    assert_eq!(clock(&app).0, time + FRAME);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    play(&mut app, 1);
    assert_eq!(clock(&app).0, time + 2 * FRAME);
}

#[test]
fn a_breakpoint_holds_the_game_from_the_frame_after_its_choice() {
    let (mut app, orc) = cave(StudioPlugin::new("Cave", 0));
    let mut attached = Attached::to(&app);
    let breakpoint =
        Breakpoint { names: vec!["Flee".to_owned()], agent: "grub".to_owned(), needs_facts: false };
    // Orders are taken in turn, so the breakpoint is set once the pause has come and gone.
    attached.order(Order::Breakpoints(vec![breakpoint]), &mut app, |_, _| true);
    attached.order(Order::Pause(true), &mut app, |app, _| studio(app).is_paused());
    attached.order(Order::Pause(false), &mut app, |app, _| !studio(app).is_paused());

    let (time, frames) = clock(&app);
    app.world_mut().get_mut::<Health>(orc).unwrap().0 = 10.0;
    assert_eq!((play(&mut app, 5), clock(&app)), (vec!["help".to_owned()], (time + FRAME, frames + 1)));
    attached.order(Order::Find(String::new()), &mut app, |_, recording| recording.halt == Some(1));
    attached.order(Order::Release(1), &mut app, |app, _| !studio(app).is_paused());
}

#[test]
fn a_recordings_file_has_the_shapes_the_positions_and_the_chosen_facts() {
    let (mut app, orc) = cave(StudioPlugin::recording_only("Cave").always(["hunger", "hungr"]));
    let shape = |health: &Health| Shape::point([health.0, 0.0], 1.0).of(7u64);
    app.add_systems(Update, move |mut studio: ResMut<Studio>, orcs: Query<&Health>| {
        studio.draw("orcs", || orcs.iter().map(shape));
    });
    play(&mut app, 1);
    let faults: Vec<_> = drain::<Fault>(&mut app).into_iter().map(|fault| fault.problem.help).collect();
    assert_eq!((faults, studio(&app).port()), (vec![Some("did you mean `hunger`?".to_owned())], 0));
    play(&mut app, 9);
    app.world_mut().get_mut::<Health>(orc).unwrap().0 = 10.0;
    play(&mut app, 10);

    let folder = tempfile::tempdir().unwrap();
    studio(&app).write_recording(folder.path().join("a.recording")).unwrap();
    let recording = Recording::read(&folder.path().join("a.recording")).unwrap();
    let (track, layer) = (recording.tracks().next().unwrap(), recording.layers.iter().next().unwrap());
    for (tick, health) in [(3, 50.0), (recording.end(), 10.0)] {
        assert_eq!(track.position_at(tick), Some([health, 2.0, 0.0]));
        assert_eq!(layer.shapes_at(tick), [shape(&Health(health))]);
    }
    let first =
        Player::near(&recording, track, 0).unwrap().next(&recording, u32::MAX, false).unwrap().unwrap();
    assert_eq!(Vec::from_iter(first.call.facts.iter().map(|fact| fact.1)), [7.into()]);
    assert_eq!(rerun(&recording, track).as_deref(), Some("Flee"));
}

#[test]
fn two_brains_of_one_entity_each_have_a_track() {
    let (mut app, orc) = cave(StudioPlugin::recording_only("Cave"));
    let barks = file(&mut app, "barks.toml", "[bark]\ngrunt = {}");
    let voice = || Brain::<Brains<Voice>>::new(barks.clone(), Seed(1));
    let mut asked = voice();
    asked.tell(Input::choose("bark"));
    app.world_mut().entity_mut(orc).insert(asked);
    app.world_mut().spawn((Name::new("Echo"), voice()));
    play(&mut app, 3);
    let recording = recorded(&app);
    let mut tracks: Vec<_> = recording.tracks().map(|it| (&*it.label, rerun(&recording, it))).collect();
    tracks.sort();
    let doing = |text: &str| Some(text.to_owned());
    assert_eq!(tracks, [("Echo", None), ("Grub", doing("Stand")), ("Grub/barks.toml", doing("grunt"))]);
}

#[test]
fn a_fault_writes_the_recording_even_if_the_port_is_busy() {
    let (folder, busy) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let plugin = StudioPlugin::new("Cave", busy.local_addr().unwrap().port());
    let (mut app, _) = cave(plugin.options(|options| options.on_fault(folder.path())));
    let looping =
        file(&mut app, "loop.scxml", r#"<scxml><state id="A"><transition target="A"/></state></scxml>"#);
    app.world_mut().spawn((Health(1.0), OrcBrain::new(looping, Seed(1))));
    play(&mut app, 2);
    let recording = Recording::read(&folder.path().join("cave-1.recording")).unwrap();
    assert!(recording.marks.iter().any(|mark| mark.problem.as_ref().is_some_and(|problem| problem.2)));
    assert_eq!(studio(&app).port(), 0);
}

/// It is run in both kinds of build.
#[test]
fn only_a_shipping_build_leaves_the_studio_out() {
    assert_eq!(IS_SHIPPING, std::env::var("CUNNING_SHIPPING").is_ok_and(|setting| setting == "1"));
    let ((mut app, orc), folder) = (cave(StudioPlugin::new("Cave", 0)), tempfile::tempdir().unwrap());
    app.world_mut().get_mut::<Health>(orc).unwrap().0 = 10.0;
    assert_eq!(play(&mut app, 3), ["help"]);
    let (mut has_drawn, path) = (false, folder.path().join("a.recording"));
    app.world_mut().resource_mut::<Studio>().draw("none", || {
        has_drawn = true;
        []
    });
    studio(&app).write_recording(&path).unwrap();
    assert_eq!([studio(&app).port() != 0, has_drawn, path.exists()], [!IS_SHIPPING; 3]);
}
