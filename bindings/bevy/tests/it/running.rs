use bevy_ecs::entity_disabling::Disabled;
use cunning_bevy::statechart::{Event, Statechart, Vocabulary};

use crate::*;

type OrcBrain = Brain<Statechart<Orc>>;

const CHART: &str = r#"<scxml>
  <state id="Calm"><transition event="hit" target="Angry"/></state>
  <state id="Angry"><transition cond="health &lt; 30" target="Flee"/></state>
  <state id="Flee"><onentry><do action="say(1)"/></onentry></state>
</scxml>"#;
/// Says, at every turn, the seconds since it started.
const CLOCK: &str = r#"<scxml><datamodel><data id="told" expr="-1"/></datamodel><state id="On">
  <transition cond="timeInState > told"><assign location="told" expr="timeInState"/><do action="say(timeInState)"/></transition>
</state></scxml>"#;

fn plugin() -> BrainPlugin<Statechart<Orc>> {
    let words = Vocabulary::<Of<Orc>>::new().fact("health", "", |orc| orc.senses.0).event("hit", &[], "");
    BrainPlugin::new(Statechart::new(
        words.action("say(number)", "", |orc, number: f64| orc.act(format!("{number:.2}"))),
    ))
}

fn crowd(app: &mut App, text: &str, count: u64) -> Vec<Entity> {
    let chart = file(app, "orc.scxml", text);
    (0..count)
        .map(|id| app.world_mut().spawn((Health(50.0), OrcBrain::new(chart.clone(), Seed(id)))).id())
        .collect()
}

fn brain(app: &mut App, orc: Entity) -> Mut<'_, OrcBrain> {
    app.world_mut().get_mut(orc).unwrap()
}

#[test]
fn facts_come_from_components_and_actions_reach_messages_and_observers() {
    let mut app = app(plugin().observed());
    let orc = crowd(&mut app, CHART, 2)[1];
    app.add_observer(|acted: On<Acted<Orc>>, mut commands: Commands| commands.entity(acted.entity).despawn());
    brain(&mut app, orc).tell(Event::new("hit"));
    assert!(frame(&mut app).is_empty() && brain(&mut app, orc).is_in("Angry"));
    app.world_mut().get_mut::<Health>(orc).unwrap().0 = 10.0;
    assert_eq!(frame(&mut app), ["1.00"]);
    assert!(app.world().get_entity(orc).is_err() && frame(&mut app).is_empty());
}

#[test]
fn thinking_is_staggered_evenly_and_loses_no_time() {
    let mut app = app(plugin().every(4 * FRAME));
    crowd(&mut app, CLOCK, 100);
    for index in 0..12 {
        assert_eq!(frame(&mut app), vec![format!("0.0{}", index / 4 * 4); 25]);
    }
}

#[test]
fn a_budget_starves_nobody_while_others_come_and_go() {
    let mut app = app(plugin().budget(30));
    let mut orcs = crowd(&mut app, CLOCK, 100);
    app.world_mut().entity_mut(orcs.remove(5)).remove::<Health>();
    let mut turns = std::collections::BTreeMap::<Entity, u32>::new();
    for index in 0..40 {
        app.update();
        let acted = drain::<Acted<Orc>>(&mut app);
        assert!((29..=30).contains(&acted.len()));
        acted.iter().for_each(|acted| *turns.entry(acted.entity).or_default() += 1);
        if index % 10 == 0 {
            app.world_mut().despawn(orcs.remove(index));
        }
    }
    assert!(orcs.iter().all(|orc| (11..=14).contains(&turns[orc])), "{turns:?}");
}

#[test]
fn in_a_slow_schedule_the_dead_use_none_of_the_budget() {
    let mut app = app(plugin().budget(1).in_schedule(FixedUpdate));
    app.insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_duration(10 * FRAME));
    let orcs = crowd(&mut app, CLOCK, 4);
    let turns = |app: &mut App, frames| (0..frames).map(|_| frame(app).len()).sum::<usize>();
    assert_eq!(turns(&mut app, 43), 4);
    orcs[1..].iter().for_each(|&orc| _ = app.world_mut().despawn(orc));
    assert_eq!(turns(&mut app, 40), 4);
}

#[test]
fn a_brain_whose_entity_lacks_its_senses_is_reported_once_and_thinks_when_it_has_them() {
    let mut app = app(plugin());
    let orc = crowd(&mut app, CLOCK, 2)[1];
    app.world_mut().entity_mut(orc).remove::<Health>();
    let faults: Vec<Fault> = (0..3).flat_map(|_| (app.update(), drain(&mut app)).1).collect();
    let [fault] = &faults[..] else { panic!("{faults:?}") };
    assert!(fault.entity == Some(orc) && fault.problem.message.contains("Health"), "{fault:?}");
    app.world_mut().entity_mut(orc).insert(Health(1.0));
    drain::<Acted<Orc>>(&mut app);
    assert_eq!(frame(&mut app).len(), 2);
}

#[test]
fn a_brain_that_is_spawned_disabled_thinks_once_it_is_enabled() {
    for plugin in [plugin(), plugin().budget(1)] {
        let mut app = app(plugin);
        let orc = crowd(&mut app, CLOCK, 2)[1];
        let file = file(&mut app, "pooled.scxml", CLOCK);
        app.world_mut().entity_mut(orc).remove::<OrcBrain>().insert((Disabled, OrcBrain::new(file, Seed(1))));
        let acts = |app: &mut App| {
            drain::<Acted<Orc>>(app);
            (0..6).flat_map(|_| (app.update(), drain::<Acted<Orc>>(app)).1).any(|acted| acted.entity == orc)
        };
        assert!(!acts(&mut app));
        app.world_mut().entity_mut(orc).remove::<Disabled>();
        assert!(acts(&mut app));
        assert!(drain::<Fault>(&mut app).is_empty());
    }
}

#[test]
fn a_crowd_acts_in_the_same_order_every_time() {
    let play = || {
        let mut app = app(plugin());
        let orcs = crowd(&mut app, &CLOCK.replace("say(timeInState)", "say(random())"), 5000);
        app.update();
        let acted = drain::<Acted<Orc>>(&mut app);
        assert!(acted.iter().map(|acted| acted.entity).eq(orcs));
        acted.into_iter().map(|acted| acted.deed).collect::<Vec<_>>()
    };
    assert!(play() == play());
}

#[test]
fn a_saved_file_reaches_living_brains_and_a_broken_one_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text: &str| std::fs::write(folder.path().join("orc.scxml"), text).unwrap();
    save(&format!("\u{feff}{}", CHART.replace('\n', "\r\n")));
    let file_path = folder.path().display().to_string();
    let mut app = app_on(
        AssetPlugin { file_path, watch_for_changes_override: Some(true), ..AssetPlugin::default() },
        plugin(),
    );
    let chart = app.world().resource::<AssetServer>().load("orc.scxml");
    let orc = app.world_mut().spawn((Health(50.0), OrcBrain::new(chart, Seed(1)))).id();
    brain(&mut app, orc).tell(Event::new("hit"));
    until(&mut app, |app| frame(app).is_empty() && brain(app, orc).is_in("Angry"));

    save(&CHART.replace("health", "helth"));
    until(&mut app, |app| {
        app.update();
        drain::<Fault>(app)
            .iter()
            .any(|fault| fault.problem.help.as_deref() == Some("did you mean `health`?"))
    });
    assert!(brain(&mut app, orc).is_in("Angry"));
    save(&CHART.replace("30", "60"));
    until(&mut app, |app| frame(app) == ["1.00"]);
}

#[test]
fn a_brain_that_loops_is_reported_once_and_starts_when_its_file_is_mended() {
    let mut app = app(plugin());
    let looping = r#"<scxml><state id="A"><transition target="B"/></state><state id="B"><transition target="A"/></state></scxml>"#;
    let chart = file(&mut app, "orc.scxml", looping);
    let orc = app.world_mut().spawn((Health(50.0), OrcBrain::new(chart.clone(), Seed(1)))).id();
    let faults = (0..3).map(|_| {
        app.update();
        drain::<Fault>(&mut app).iter().filter(|fault| fault.entity == Some(orc)).count()
    });
    assert_eq!(faults.collect::<Vec<_>>(), [1, 0, 0]);
    app.world_mut().resource_mut::<Assets<BrainFile>>().get_mut(&chart).unwrap().0 =
        Source::new("orc.scxml", CHART);
    app.update();
    assert!(brain(&mut app, orc).is_in("Calm"));
}
