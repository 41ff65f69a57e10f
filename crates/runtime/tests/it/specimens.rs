//! A brain of each engine for the conformance suite. Each draws on its seed, keeps state, and holds a handle if it can.

use cunning_runtime::{ENGINES, Source, Value, with_used_files};

pub struct Specimen {
    pub file: &'static str,
    pub text: &'static str,
    /// The same brain in other text.
    pub reworded: fn(&str) -> String,
    /// A parameter that changes what it does.
    pub parameter: (&'static str, Value),
    /// Each is an edit and what the error says; it is placed on the line of the edit.
    pub mistakes: &'static [(&'static str, &'static str, &'static str)],
    /// An edit that makes it loop, if its language can.
    pub endless: Option<(&'static str, &'static str)>,
}

const ALL: &[Specimen] = &[
    Specimen {
        file: "brain.scxml",
        text: r#"<scxml>
  <datamodel><data id="nerve" expr="0.5"/><data id="mark" expr="null"/></datamodel>
  <state id="Patrol">
    <onentry><do action="say(nerve)"/></onentry>
    <transition event="noise" cond="chance(nerve)" target="Chase"><assign location="mark" expr="_event.data.who"/></transition>
  </state>
  <state id="Chase">
    <onentry><do action="walkTo(mark, 2 + distanceTo(mark))"/><send event="bored" delay="350ms"/></onentry>
    <transition event="walkTo.done" cond="health > 0" target="Patrol"><do action="greet(mark)"/></transition>
    <transition event="bored" target="Patrol"/>
  </state>
</scxml>"#,
        reworded: |text| format!("<!-- a note -->\n{text}"),
        parameter: ("nerve", Value::Number(0.9)),
        mistakes: &[
            ("health >", "helth >", "did you mean `health`?"),
            ("walkTo.done", "walkTo.dne", "did you mean `walkTo.done`?"),
            ("</datamodel>", "</datamodl>", "datamodl"),
        ],
        endless: Some((r#"event="bored" target="Patrol""#, r#"target="Chase""#)),
    },
    Specimen {
        file: "brain.xml",
        text: r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><ReactiveFallback>
  <Sequence name="Chase">
    <on_noise who="{mark}" _failureIf="!chance(nerve)"/>
    <Timeout msec="350"><walkTo who="{mark}" steps="{2 + distanceTo(mark)}" _while="health > 0"/></Timeout>
    <greet who="{mark}"/>
  </Sequence>
  <Cycle name="Idle"><say number="{nerve}"/><Spot who="{seen}"/><greet who="{seen}"/></Cycle>
</ReactiveFallback></BehaviorTree>
<TreeNodesModel><SubTree ID="Main"><input_port name="nerve" default="0.5"/></SubTree></TreeNodesModel></root>"#,
        reworded: |text| format!("<!-- a note -->\n{text}"),
        parameter: ("nerve", Value::Number(0.9)),
        mistakes: &[
            ("health >", "helth >", "did you mean `health`?"),
            ("steps=", "stesp=", "did you mean `steps`?"),
            ("</Timeout>", "</Timeot>", "Timeot"),
        ],
        endless: Some((r#"name="Idle""#, r#"name="Idle" rests="false""#)),
    },
    Specimen {
        file: "brain.asl",
        text: r#"nerve(0.5).
+noise(Who) : nerve(N) & math.random < N & not chasing(_) <- +chasing(Who); !chase(Who); -chasing(Who).
+!chase(Who) : health(H) & host.distanceTo(Who, D) <- say(H); walkTo(Who, 2 + D); .wait(150); greet(Who).
+sees(Who) : alert <- for (host.near(2, Other)) { greet(Other) }.
+!guard(Who) <- .wait({+noise(Who)}, 900, _); greet(Who)."#,
        reworded: |text| format!("// a note\n{text}"),
        parameter: ("nerve", Value::Number(0.9)),
        mistakes: &[
            ("+sees(", "+seees(", "did you mean `sees`?"),
            ("+!guard", "+!gaurd", "did you mean `guard`?"),
            ("!chase(Who); -", "!chse(Who); -", "did you mean `chase`?"),
            ("say(H)", "sya(H)", "did you mean"),
            ("; .wait(150)", " .wait(150)", "expected"),
        ],
        endless: Some(("say(H);", "?deep(1); say(H).\ndeep(N) :- deep(N + 1).\n+!never(Who, D) <-")),
    },
    Specimen {
        file: "brain.toml",
        text: r#"abilities = { sniping = 1 }
[tactic]
until = ["noise"]
charge = { base = "health" }
snipe = { needs = "sniping", base = 200 }
hide = { base = "100 - health + distanceTo(foe)" }"#,
        reworded: |text| format!("# a note\n{text}"),
        parameter: ("level", Value::Number(1.0)),
        mistakes: &[
            ("[tactic]", "[tactik]", "did you mean `tactic`?"),
            ("hide =", "hid =", "did you mean `hide`?"),
            ("\"noise\"", "\"nois\"", "did you mean `noise`?"),
            ("200 }", "200", "expected"),
        ],
        endless: None,
    },
    Specimen {
        file: "tactic.csv",
        text: "solution,health,alert\ncharge,50,0\nsnipe,50,0\nhide,50,0\nhide,10,1\ncharge,90,1\n",
        reworded: |text| format!("Tactics\n\n{}", text.replace(',', ";")),
        parameter: ("window", Value::Number(1.0)),
        mistakes: &[
            ("health,", "helth,", "did you mean `health`?"),
            ("snipe", "snip", "did you mean `snipe`?"),
            ("10,1", "ten,1", "ten"),
        ],
        endless: None,
    },
    Specimen {
        file: "brain.rsp",
        text: "reaction(out(job(Who)), completion, (rand_int(100, Luck), out(claimed(Who, Luck)))).
reaction(out(job(Who)), completion, (rd(bonus(B)), out(claimed(Who, B)))).
reaction(time(1500), true, out(claimed(nobody, 0))).
reaction(time(99999), true, out(bonus(1))).",
        reworded: |text| format!("% a note\n\n{text}"),
        parameter: ("bonus", Value::Number(500.0)),
        mistakes: &[
            ("out(job(Who)), completion, (rand", "out(jbo(Who)), completion, (rand", "did you mean `job`?"),
            ("claimed(Who, B)", "claimd(Who, B)", "did you mean `claimed`?"),
            ("claimed(nobody, 0)", "claimed(nobody)", "there is `claimed/2`"),
            ("(1500),", "(1500", "expected"),
        ],
        endless: Some(("rand_int(100, Luck), out(claimed(Who, Luck))", "in(job(Who)), out(job(Who))")),
    },
];

/// A chart that runs a tree, which asks a lottery and gives a goal to plans, which run another tree.
const MIXED: Specimen = Specimen {
    file: "mixed.scxml",
    text: r#"<scxml><datamodel><data id="nerve" expr="0.5"/></datamodel>
  <state id="Rest"><transition event="noise" cond="chance(nerve) &amp;&amp; health > 0" target="Hunt"/></state>
  <state id="Hunt">
    <invoke src="hunt.xml"><param name="mark" expr="foe"/></invoke>
    <transition event="done.invoke.hunt" cond="alert" target="Rest"/>
    <transition cond="timeInState > 1.1" target="Rest"/>
  </state></scxml>"#,
    reworded: |text| format!("<!-- a note -->\n{text}"),
    parameter: ("nerve", Value::Number(0.9)),
    mistakes: &[
        ("hunt.xml", "hnut.xml", "no file `hnut.xml`"),
        ("invoke.hunt", "invoke.hnut", "did you mean"),
    ],
    endless: Some((r#"cond="timeInState > 1.1" target="Rest""#, r#"target="Hunt""#)),
};

/// A chart that keeps a list, and invokes a chart that has a timer, an action and a tree.
const NESTED: Specimen = Specimen {
    file: "nested.scxml",
    text: r#"<scxml><datamodel><data id="nerve" expr="0.5"/><data id="met" expr="[]"/></datamodel>
  <state id="Rest"><transition event="noise" cond="chance(nerve) &amp;&amp; health > 0" target="Tail"/></state>
  <state id="Tail">
    <invoke src="tail.scxml"><param name="mark" expr="foe"/></invoke>
    <transition event="caught"><script>met.push(_event.data.who); greet(met[0]); say(met.length)</script></transition>
    <transition cond="timeInState > 1.1" target="Rest"/>
  </state></scxml>"#,
    reworded: |text| format!("<!-- a note -->\n{text}"),
    parameter: ("nerve", Value::Number(0.9)),
    mistakes: &[("tail.scxml", "tial.scxml", "no file `tial.scxml`"), ("caught", "cuaght", "did you mean")],
    endless: Some((r#"cond="timeInState > 1.1" target="Rest""#, r#"target="Tail""#)),
};
const INNER: [(&str, &str); 5] = [
    (
        "tail.scxml",
        r##"<scxml><datamodel><data id="mark"/></datamodel>
           <state id="Rest"><onentry><do action="walkTo(mark, 1)"/></onentry><transition event="walkTo.done" target="Creep"/></state>
           <state id="Creep"><invoke src="creep.xml"><param name="prey" expr="mark"/></invoke>
             <transition event="done.invoke.creep" target="Rest">
               <send target="#_parent" event="caught" delayexpr="random() * 200 + 'ms'"><param name="who" expr="mark"/></send>
             </transition></state></scxml>"##,
    ),
    (
        "hunt.xml",
        r#"<root><BehaviorTree ID="Hunt"><Choose file="ways.toml" choice="way">
           <Achieve name="stalk" file="stalk.asl" goal="stalk(mark)"/><walkTo name="rush" who="{mark}" steps="2"/></Choose></BehaviorTree>
           <TreeNodesModel><SubTree ID="Hunt"><input_port name="mark"/></SubTree></TreeNodesModel></root>"#,
    ),
    ("ways.toml", "[way]\nstalk = { base = 2 }\nrush = { base = 1 }"),
    (
        "stalk.asl",
        r#"+!stalk(Who) : alert <- greet(Who). +!stalk(Who) <- run_tree("creep.xml", [prey(Who)]); say(1)."#,
    ),
    (
        "creep.xml",
        r#"<root><BehaviorTree><Sequence><Sleep msec="100"/><walkTo who="{prey}" steps="1"/></Sequence></BehaviorTree></root>"#,
    ),
];

/// A brain's file, with those of the mixed ones that it names.
pub fn sources(file: &str, text: &str) -> Vec<Source> {
    let open = |name: &str| Ok(Source::new(name, INNER.iter().find(|it| it.0 == name).unwrap().1));
    with_used_files(&[Source::new(file, text)], open).unwrap()
}

/// One for each engine, so that a new one cannot be left out, and then those that run others.
pub fn specimens() -> impl Iterator<Item = &'static Specimen> {
    let own = ENGINES.iter().map(|engine| {
        let found = ALL.iter().find(|specimen| specimen.file.rsplit('.').next() == Some(engine.extension));
        found.unwrap_or_else(|| panic!("the engine `{}` needs a specimen", engine.name))
    });
    own.chain([&MIXED, &NESTED])
}
