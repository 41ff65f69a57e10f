//! Trees, and the files that a brain names.

use cunning_bevy::runtime::{Phase, Progress, Vocabulary};

use crate::*;

fn plugin() -> BrainPlugin<Brains<Orc>> {
    let words = Vocabulary::<Of<Orc>>::new().running_action("walk(pace)", "", |body, pace: u32, call| {
        if call.phase != Phase::Continue {
            body.act(format!("{:?} {pace}", call.phase));
        }
        Progress::Running
    });
    BrainPlugin::new(Brains::new(words))
}

fn tree(pace: u32) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='A'><walk pace='{pace}'/></BehaviorTree></root>")
}

#[test]
fn a_chart_loads_the_tree_that_it_runs_and_takes_up_its_edits() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("orcs")).unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("orcs/orc.scxml", "<scxml><state id='A'><invoke src='walk.xml'/></state></scxml>");
    write("orcs/lost.scxml", "<scxml><state id='A'><invoke src='gone.xml'/></state></scxml>");
    write("orcs/walk.xml", &tree(1));
    let file_path = folder.path().display().to_string();
    let mut app = app_on(
        AssetPlugin { file_path, watch_for_changes_override: Some(false), ..AssetPlugin::default() },
        plugin(),
    );
    for name in ["orcs/orc.scxml", "orcs/lost.scxml"] {
        let file = app.world().resource::<AssetServer>().load(name);
        app.world_mut().spawn((Health(1.0), Brain::<Brains<Orc>>::new(file, Seed(1))));
    }
    let (mut deeds, mut faults) = (Vec::new(), Vec::new());
    until(&mut app, |app| {
        deeds.extend(frame(app));
        faults.extend(drain::<Fault>(app).into_iter().map(|fault| fault.problem.message));
        !deeds.is_empty() && !faults.is_empty()
    });
    assert_eq!(
        (deeds, faults),
        (vec!["Start 1".to_owned()], vec!["there is no file `orcs/gone.xml`".to_owned()])
    );

    let mut files = app.world_mut().resource_mut::<Assets<BrainFile>>();
    let id = files.iter().find(|file| file.1.0.name() == "orcs/walk.xml").unwrap().0;
    files.get_mut(id).unwrap().0 = Source::new("orcs/walk.xml", &tree(2));
    assert_eq!(frame(&mut app), ["Cancel 1", "Start 2"]);
}
