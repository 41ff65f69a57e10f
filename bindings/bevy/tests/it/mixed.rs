//! Brains of every engine, with one vocabulary.

use cunning_bevy::runtime::{Event, Handle, Input, Output, Phase, Progress, Ticket, Type, Vocabulary};

use crate::*;

type OrcBrain = Brain<Brains<Orc>>;

const SOLDIER: &str = r##"<scxml><datamodel><data id="pace" expr="1"/></datamodel>
  <state id="Wait"><transition event="charge" target="Charge"/></state>
  <state id="Charge">
    <onentry><do action="walk(pace)"/></onentry>
    <transition event="walk.done" target="Wait"><send target="#_scxml_chief" event="back"><param name="who" expr="me"/></send></transition>
    <transition cond="health &lt; 10" target="Wait"/>
  </state></scxml>"##;
const CHIEF: &str = "+!raid <- .send(grub, tell, charge). +back(Who) <- .wait(25); praise(Who).";

fn camp() -> App {
    let words = Vocabulary::<Of<Orc>>::new()
        .fact("health", "", |orc| orc.senses.0)
        .fact("me", "", |orc| Some(handle_of(orc.entity())))
        .event("charge", &[], "")
        .event("back", &[("who", Type::Handle)], "")
        .action("praise(who)", "", |orc, who: Option<Handle>| orc.act(format!("praise {}", who.unwrap().0)))
        .running_action("walk(pace)", "", |orc, pace: f64, call| {
            if call.phase != Phase::Continue {
                orc.act(format!("{:?} {pace}", call.phase));
            }
            Progress::Running
        });
    app(BrainPlugin::new(Brains::new(words)))
}

fn spawn(app: &mut App, name: &'static str, (path, text): (&str, &str)) -> Entity {
    let brain = OrcBrain::new(file(app, path, text), Seed(1));
    let brain = if text == SOLDIER { brain.parameter("pace", 3) } else { brain };
    app.world_mut().spawn((Name::new(name), Health(50.0), brain)).id()
}

fn brain(app: &mut App, orc: Entity) -> Mut<'_, OrcBrain> {
    app.world_mut().get_mut(orc).unwrap()
}

fn frames(app: &mut App, count: usize) -> Vec<String> {
    (0..count).flat_map(|_| frame(app)).collect()
}

fn finish_walk(app: &mut App, orc: Entity) {
    let walk = brain(app, orc).runner().unwrap().running_actions().next().unwrap().id;
    assert!(brain(app, orc).finish(walk, true));
}

#[test]
fn mail_goes_by_name_and_an_action_runs_until_it_is_finished_or_cancelled() {
    let mut app = camp();
    let (chief, grub) =
        (spawn(&mut app, "chief", ("chief.asl", CHIEF)), spawn(&mut app, "grub", ("orc.scxml", SOLDIER)));
    let twin = spawn(&mut app, "grub", ("twin.scxml", SOLDIER));
    brain(&mut app, chief).tell(Input::Goal("raid".into()));
    assert_eq!(frames(&mut app, 5), ["Start 3"]);
    assert!(brain(&mut app, grub).is_in("Charge") && brain(&mut app, twin).is_in("Wait"));
    finish_walk(&mut app, grub);
    assert_eq!(frames(&mut app, 8), [format!("praise {}", grub.to_bits())]);

    brain(&mut app, grub).tell(Event::new("charge").into());
    app.world_mut().get_mut::<Health>(grub).unwrap().0 = 5.0;
    assert_eq!(frame(&mut app), ["Start 3", "Cancel 3"]);

    app.world_mut().despawn(grub);
    brain(&mut app, chief).tell(Input::Goal("raid".into()));
    app.update();
    assert!(drain::<Fault>(&mut app)[0].problem.message.contains("there is no agent `grub`"));
}

#[test]
fn all_brains_are_saved_at_once_and_go_on_in_other_entities() {
    let mut app = camp();
    let old =
        [spawn(&mut app, "chief", ("chief.asl", CHIEF)), spawn(&mut app, "grub", ("orc.scxml", SOLDIER))];
    brain(&mut app, old[1]).tell(Event::new("charge").into());
    frames(&mut app, 1);
    finish_walk(&mut app, old[1]);
    frames(&mut app, 1);
    // The chief has yet to read the soldier's mail, which holds a handle.
    let saved = save_brains(app.world());

    let mut app = camp();
    let new = [spawn(&mut app, "b", ("orc.scxml", SOLDIER)), spawn(&mut app, "a", ("chief.asl", CHIEF))];
    assert!(restore_brains(app.world_mut(), &saved, |_| Some(Handle(1))).is_err());
    let remap = |saved| Some(handle_of(if saved == handle_of(old[0]) { new[1] } else { new[0] }));
    restore_brains(app.world_mut(), &saved, remap).unwrap();
    assert_ne!(old[1], new[0]);
    assert_eq!(frames(&mut app, 6), [format!("praise {}", new[0].to_bits())]);
    brain(&mut app, new[1]).tell(Input::Goal("raid".into()));
    assert_eq!(frames(&mut app, 3), ["Start 3"]);
}

#[test]
fn choices_and_reloads_are_said_and_cases_keep_what_they_have_learnt() {
    let mut app = camp();
    let drawer = spawn(&mut app, "a", ("aim.toml", "[aim]\nfoe = { when = 'health < 5' }"));
    let learner = spawn(&mut app, "b", ("tactic.csv", "solution,health\ncharge,50\nhide,0"));
    let tickets =
        [("elf", 50), ("imp", 1)].map(|(name, health)| Ticket::new("foe", name).with("health", health));
    brain(&mut app, drawer).tell(Input::draw("aim", tickets));
    [Input::choose("tactic"), Input::Reward(1.0)]
        .into_iter()
        .for_each(|input| brain(&mut app, learner).tell(input));
    app.update();
    let chosen = |said: Said| if let Output::Chose { option, .. } = said.output { option } else { None };
    let mut options: Vec<_> = drain::<Said>(&mut app).into_iter().filter_map(chosen).collect();
    options.sort();
    assert_eq!(options, ["charge", "imp"]);

    let mut files = app.world_mut().resource_mut::<Assets<BrainFile>>();
    let id = files.iter().find(|file| file.1.0.name() == "tactic.csv").unwrap().0;
    files.get_mut(id).unwrap().0 = Source::new("tactic.csv", "solution,health\ncharge,60");
    app.update();
    let Output::Reloaded(_, report) = drain::<Said>(&mut app).remove(0).output else { panic!() };
    assert_eq!(report.to_string(), "kept case `#1 charge`; dropped case `#2 hide`");
    let learner = brain(&mut app, learner);
    assert_eq!(
        learner.runner().unwrap().instance_as::<runtime::CasesInstance>().unwrap().base().cases()[0].uses(),
        1
    );
}

#[test]
fn a_misspelt_parameter_or_event_is_a_fault_message() {
    let mut app = camp();
    let orc = OrcBrain::new(file(&mut app, "orc.scxml", SOLDIER), Seed(1)).parameter("pase", 2);
    let orc = app.world_mut().spawn((Health(50.0), orc)).id();
    brain(&mut app, orc).tell(Event::new("chrage").into());
    app.update();
    let helps: Vec<_> =
        drain::<Fault>(&mut app).into_iter().map(|fault| fault.problem.help.unwrap()).collect();
    assert_eq!(helps, ["did you mean `pace`?", "did you mean `charge`?"]);
}

#[test]
fn a_question_ends_when_either_of_its_entities_is_despawned() {
    let asker = "!go. +!go <- .send(yard, askOne, in(job(_)), A); if (A == false) { praise(handle(0)) } else { praise(handle(1)) }.";
    let mut app = camp();
    let yard = spawn(&mut app, "yard", ("yard.rsp", ""));
    let first = spawn(&mut app, "ann", ("ann.asl", asker));
    frames(&mut app, 3);
    for (name, path) in [("bob", "bob.asl"), ("cy", "cy.asl")] {
        spawn(&mut app, name, (path, asker));
    }
    frames(&mut app, 3);
    app.world_mut().despawn(first);
    let call = runtime::literal("out", runtime::literal("job", 7));
    brain(&mut app, yard).tell(Input::Request { who: "boss".into(), call });
    assert_eq!(frames(&mut app, 3), ["praise 1"]);
    app.world_mut().despawn(yard);
    assert_eq!(frames(&mut app, 3), ["praise 0"]);
}
