//! One explained choice of a chart that reads a value of every type.

use std::sync::Arc;

use cunning_core::games::{AgentId, AgentInfo, Explanation};
use cunning_core::{Host, Seed, Source, Ticks};
use cunning_debugger::Step;
use cunning_expr::{Handle, Type, Vocabulary};
use cunning_statechart::{Chart, Detail, Event, Scratch};

/// It takes `Chase` only if `health`, `hero` and the event's `damage` are given exactly.
pub const CHART: &str = r#"<scxml>
  <datamodel><data id="rage" expr="0.25"/></datamodel>
  <state id="Patrol">
    <transition event="hit" cond="(count(hero, 'a b')) > 9" target="Flee"/>
    <transition event="hit" target="Chase" cond="In('Patrol') &amp;&amp; distanceTo( hero ) &lt; 2 &amp;&amp; rage > 0
      &amp;&amp; health > 20 &amp;&amp; hero != rival &amp;&amp; _event.data.damage > 1"/>
  </state>
  <state id="Chase"/><state id="Flee"/>
</scxml>"#;

pub struct Guard;

impl Host for Guard {
    type Context<'a> = ();
}

pub fn words() -> Vocabulary<Guard> {
    Vocabulary::new()
        .fact("health", "", |_| 20.0001)
        .fact("unset", "", |_| f64::NAN)
        .fact("position", "", |_| [0.0001_f32, 3.0, 4.0])
        .fact("leader", "", |_| None::<Handle>)
        .fact("hero", "", |_| Some(Handle(u64::MAX - 1)))
        .fact("target", "", |_| Some(Handle(u64::MAX - 1)))
        .fact("rival", "", |_| Some(Handle(u64::MAX - 2)))
        .function("distanceTo(who)", "", |_, _: Option<Handle>| 1.9999)
        .function("count(who, what)", "", |_, _: (Option<Handle>, cunning_expr::Text)| 3.0)
        .event("hit", &[("damage", Type::Number)], "")
        .naming(|_, _| "knight".to_owned())
}

pub fn step() -> Step {
    let (chart, mut scratch) =
        (Chart::compile(&Source::new("g.scxml", CHART), &words()).unwrap(), Scratch::new());
    let mut agent = chart.start(Seed(1), &mut (), &mut scratch).unwrap();
    scratch.detail = Detail::Decisions;
    chart.send(&mut agent, &Event::new("hit").with("damage", 1.0001), &mut (), &mut scratch).unwrap();
    let (id, name) = (AgentId(0), "guard".to_owned());
    let explain = |decision| Arc::new(Explanation::new(id, name.clone(), Ticks::ZERO, decision));
    Step {
        explanations: scratch.drain_decisions().map(explain).collect(),
        facts: vec![(id, chart.facts(&()))],
        agents: vec![AgentInfo { id, name, seat: None }],
        ..Step::default()
    }
}
