use super::*;

struct Hunt;

struct Field<'a> {
    prey: &'a [(u64, [f32; 3])],
    bitten: Option<Handle>,
}

impl Host for Hunt {
    type Context<'a> = Field<'a>;
}

fn compile(body: &str) -> Result<Chart<Hunt>, Problems> {
    let words = Vocabulary::<Hunt>::new()
        .function("placeOf(who)", "", |field, who: Option<Handle>| {
            field.prey.iter().find(|(id, _)| Some(Handle(*id)) == who).map_or([99.0; 3], |(_, place)| *place)
        })
        .action("bite(who)", "", |field, who: Option<Handle>| field.bitten = who)
        .event("spotted", &[("who", Type::Handle)], "");
    Chart::compile(&source(body), &words)
}

const WOLF: &str = r#"<datamodel><data id="target" expr="null"/><data id="unset"/></datamodel>
    <parallel><state>
      <state id="Roam"><transition event="spotted" target="Chase"><assign location="target" expr="_event.data.who"/></transition></state>
      <state id="Chase"><transition cond="length(placeOf(target)) &lt; 1" target="Roam"><do action="bite(target)"/></transition></state>
    </state><state><history id="h"/><state id="Pant">
      <onentry><send event="breath" delayexpr="0.05 + random()"/></onentry><transition event="breath" target="h"/>
    </state></state></parallel>"#;

const FRAME: Duration = Duration::from_millis(16);

#[test]
fn a_held_target_is_remapped_on_restore() {
    let (chart, scratch) = (compile(WOLF).unwrap(), &mut Scratch::new());
    let mut field = Field { prey: &[(7, [5.0, 0.0, 0.0])], bitten: None };
    let mut wolf = chart.start(Seed(1), &mut field, scratch).unwrap();
    chart.send(&mut wolf, &Event::new("spotted").with("who", Handle(7)), &mut field, scratch).unwrap();

    let mut saved: Saved = serde_json::from_str(&serde_json::to_string(&chart.save(&wolf)).unwrap()).unwrap();
    saved.remap_handles(|old| Some(Handle(old.0 + 100)));
    let mut loaded = Field { prey: &[(107, [0.5, 0.0, 0.0])], bitten: None };
    let mut wolf = chart.restore(&saved, &mut loaded, scratch).unwrap();
    assert_eq!(loaded.bitten, None);
    chart.advance(&mut wolf, FRAME, &mut loaded, scratch).unwrap();
    assert_eq!(loaded.bitten, Some(Handle(107)));
}

#[test]
fn stepping_does_not_allocate() {
    let (chart, scratch) = (compile(WOLF).unwrap(), &mut Scratch::new());
    let mut field = Field { prey: &[(7, [0.0; 3])], bitten: None };
    let mut wolf = chart.start(Seed(1), &mut field, scratch).unwrap();
    let (spotted, unknown) = (Event::new("spotted").with("who", Handle(7)), Event::new("never.heard.of"));
    let mut step = |wolf: &mut Agent| {
        chart.send(wolf, &spotted, &mut field, scratch).unwrap();
        chart.send(wolf, &unknown, &mut field, scratch).unwrap();
        chart.advance(wolf, FRAME, &mut field, scratch).unwrap();
    };
    step(&mut wolf);
    let mut copy = wolf.clone();
    assert_eq!(allocation_counter::measure(|| (0..1000).for_each(|_| step(&mut copy))).count_total, 0);
    assert!(field.bitten.is_some());
}

#[test]
fn once_the_host_declares_events_a_misspelt_one_is_an_error() {
    let problems = compile(r#"<state><transition event="spoted"/><transition event="spotted.far"/></state>"#)
        .unwrap_err();
    assert_eq!(
        problems.0.iter().map(|problem| problem.help.as_deref()).collect::<Vec<_>>(),
        [Some("did you mean `spotted`?")]
    );
    assert!(compile(r#"<state><transition event="spotted" cond="_event.data.woh"/></state>"#).is_err());
}

#[test]
fn the_host_can_set_a_variable_of_the_right_type() {
    let mut rig = Rig::new(
        r#"<datamodel><data id="hp" expr="9"/></datamodel><state><transition cond="hp == 0" target="b"/></state><state id="b"/>"#,
    );
    assert!(rig.chart.set_variable(&mut rig.agent, "hp", true).is_err());
    assert!(rig.chart.set_variable(&mut rig.agent, "hpp", 0).is_err());
    rig.chart.set_variable(&mut rig.agent, "hp", 0).unwrap();
    assert_eq!(rig.wait(0).leaves(), "b");
}

#[test]
fn a_chart_is_shared_between_threads() {
    let chart = compile(WOLF).unwrap();
    let start = |seed| {
        chart.save(
            &chart.start(Seed(seed), &mut Field { prey: &[], bitten: None }, &mut Scratch::new()).unwrap(),
        )
    };
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| start(1)).join().unwrap()), start(1));
    assert_ne!(start(2), start(1));
}

#[test]
fn a_loop_of_heavy_steps_is_stopped_early_and_leaves_only_so_many_logs_and_decisions() {
    let logs = format!("<log expr=\"'{}'\"/>", "a".repeat(999)).repeat(99);
    let guards = r#"<transition cond="false"/>"#.repeat(999);
    let text = format!(
        r#"<scxml><state id="a"><onentry>{logs}</onentry>{guards}<transition target="a"/></state></scxml>"#
    );
    let chart = Chart::<()>::compile(&Source::new("heavy", &text), &Vocabulary::new()).unwrap();
    let mut scratch = Scratch::new();
    (scratch.detail, scratch.budget) = (Detail::Decisions, 2000);
    assert!(chart.start(Seed(1), &mut (), &mut scratch).unwrap_err().message.contains("did not settle"));
    assert!((4000..4200).contains(&scratch.drain_logs().count()));
    assert!((45..55).contains(&scratch.drain_decisions().count()));
}

#[test]
fn long_names_and_endless_namespaces_are_refused() {
    let spaces: String = (0..1001).map(|index| format!(" xmlns:n{index}='{index}'")).collect();
    for text in [format!("<scxml><state id='{}'/></scxml>", "a.".repeat(129)), format!("<scxml{spaces}/>")] {
        let refusal = Chart::<()>::compile(&Source::new("long", &text), &Vocabulary::new()).err().unwrap();
        assert!(refusal.to_string().contains("limit"), "{refusal}");
    }
}
