//! Properties that must hold of any chart.

use std::cell::RefCell;

use cunning_core::Stream;

use super::*;

const EVENTS: [&str; 4] = ["a", "a.b", "c", "d"];

struct Writer {
    dice: Stream,
    /// Leaves out all that the table of routes cannot hold.
    plain: bool,
    states: usize,
}

impl Writer {
    fn pick(&mut self, plain: &[&'static str], rich: &[&'static str]) -> &'static str {
        let from = if self.plain || self.dice.chance(0.6) { plain } else { rich };
        from[self.dice.below(from.len())]
    }

    fn content(&mut self) -> &'static str {
        self.pick(
            &[
                "",
                r#"<assign location="x" expr="x + 1"/>"#,
                r#"<assign location="y" expr="x * -2"/>"#,
                r#"<assign location="x" expr="0"/>"#,
                r#"<assign location="x" expr="y - 1"/>"#,
            ],
            &[
                r#"<send id="t" event="c" delay="20ms"/>"#,
                r#"<cancel sendid="t"/>"#,
                r#"<raise event="d"/>"#,
                r#"<log expr="random()"/>"#,
            ],
        )
    }

    fn state(&mut self, depth: usize, may_be_final: bool) -> String {
        let id = self.states;
        self.states += 1;
        let tag =
            self.pick(&["state"], &["parallel", "parallel", if may_be_final { "final" } else { "state" }]);
        let mut body = format!("<onentry>{}</onentry><onexit>{}</onexit>", self.content(), self.content());
        if tag != "final" {
            for _ in 0..self.dice.below(4) {
                let event = self.pick(&["a", "a.b", "c", "d c", "*"], &["", "a", "done.state"]);
                let cond = self.pick(
                    &["", "x &lt; 2", "x >= 1 &amp;&amp; y &lt;= 0", "y == 0"],
                    &["chance(0.5)", "timeInState > 0.02"],
                );
                let (kind, target) = (
                    self.pick(&["internal", "external"], &["external"]),
                    self.pick(&["@", "@", "@", ""], &["@"]),
                );
                body += &format!(
                    r#"<transition event="{event}" cond="{cond}" type="{kind}" target="{target}">{}</transition>"#,
                    self.content()
                );
            }
            if depth < 3 && self.dice.chance(0.55) {
                if !self.plain && self.dice.chance(0.5) {
                    let kind = self.pick(&["deep"], &["shallow"]);
                    body += &format!(r#"<history id="s{}" type="{kind}"/>"#, self.states);
                    self.states += 1;
                }
                (0..1 + self.dice.below(3)).for_each(|_| body += &self.state(depth + 1, tag == "state"));
            }
        }
        format!(r#"<{tag} id="s{id}">{body}</{tag}>"#)
    }
}

fn body(seed: u64) -> String {
    let mut writer = Writer { dice: Seed(seed).stream(), plain: seed.is_multiple_of(2), states: 0 };
    let mut body = writer.state(0, false) + &writer.state(0, false);
    while body.contains('@') {
        body = body.replacen('@', &format!("s{}", writer.dice.below(writer.states)), 1);
    }
    format!(r#"<datamodel><data id="x" expr="0"/><data id="y" expr="0"/></datamodel>{body}"#)
}

fn chart(seed: u64) -> Chart {
    Chart::compile(&source(&body(seed)), &Vocabulary::new()).unwrap()
}

fn scratch(detail: Detail) -> Scratch {
    let mut scratch = Scratch::new();
    (scratch.detail, scratch.budget) = (detail, 40);
    scratch
}

/// Whether it went well.
fn step(chart: &Chart, agent: &mut Agent, scratch: &mut Scratch, choice: usize) -> bool {
    match EVENTS.get(choice) {
        Some(name) => chart.send(agent, &Event::new(name), &mut (), scratch).is_ok(),
        None => chart.advance(agent, Duration::from_millis(15), &mut (), scratch).is_ok(),
    }
}

fn assert_legal(chart: &Chart, agent: &Agent) {
    let picture = serde_json::json!(chart.picture(agent, &Trail::default(), |_| String::new()));
    let states = picture["states"].as_array().unwrap();
    for (index, state) in states.iter().enumerate() {
        let children = states[1..].iter().filter(|child| {
            child["parent"] == index && !child["kind"].as_str().unwrap().ends_with("History")
        });
        let wanted = match state["kind"].as_str().unwrap() {
            "compound" if state["active"] == true => 1,
            "parallel" if state["active"] == true => children.clone().count(),
            _ => 0,
        };
        assert_eq!(
            children.filter(|child| child["active"] == true).count(),
            wanted,
            "{}",
            chart.source().text()
        );
    }
}

fn each_agent(test: impl Fn(u64, &Chart, Agent)) {
    let mut started = 0;
    for seed in 0..400 {
        let chart = chart(seed);
        if let Ok(agent) = chart.start(Seed(seed), &mut (), &mut scratch(Detail::Nothing)) {
            started += 1;
            test(seed, &chart, agent);
        }
    }
    assert!(started > 300, "{started}");
}

#[test]
fn the_short_cut_the_general_algorithm_and_explaining_agree() {
    each_agent(|seed, chart, agent| {
        let mut runs = [Detail::Nothing, Detail::Trace, Detail::Decisions]
            .map(|detail| (agent.clone(), scratch(detail)));
        let mut dice = Seed(seed).stream();
        for _ in 0..30 {
            let choice = dice.below(5);
            let [quick, general, explained] = runs
                .each_mut()
                .map(|(agent, scratch)| (step(chart, agent, scratch, choice), chart.save(agent)));
            assert!(quick == general && general == explained, "{}", chart.source().text());
        }
        assert_legal(chart, &runs[0].0);
    });
}

#[test]
fn a_restored_agent_goes_on_as_the_saved_one_does() {
    each_agent(|seed, chart, mut agent| {
        let (mut dice, scratch) = (Seed(seed).stream(), &mut scratch(Detail::Nothing));
        for _ in 0..20 {
            let bytes = postcard::to_stdvec(&chart.save(&agent)).unwrap();
            let mut restored =
                chart.restore(&postcard::from_bytes(&bytes).unwrap(), &mut (), scratch).unwrap();
            let choice = dice.below(5);
            assert_eq!(step(chart, &mut agent, scratch, choice), step(chart, &mut restored, scratch, choice));
            assert_eq!(chart.save(&restored), chart.save(&agent), "{}", chart.source().text());
        }
    });
}

#[test]
fn any_chart_can_adopt_any_agent() {
    each_agent(|seed, first, mut agent| {
        let (second, scratch) = (chart(seed + 1001), &mut scratch(Detail::Nothing));
        for turn in 0..10 {
            step(first, &mut agent, scratch, turn % 5);
        }
        let went_well = second.adopt(&mut agent, first, &mut (), scratch).is_ok();
        assert_eq!(went_well, !agent.is_stopped());
        for turn in 0..5 {
            assert_legal(&second, &agent);
            step(&second, &mut agent, scratch, turn);
        }
    });
}

/// Its answers depend on all that it has been asked, so one read more or less changes what follows.
struct Oracle;

impl Host for Oracle {
    type Context<'a> = RefCell<Vec<&'static str>>;
}

fn answer(asked: &RefCell<Vec<&'static str>>, name: &'static str) -> u32 {
    asked.borrow_mut().push(name);
    Seed(asked.borrow().len() as u64).stream().below(8) as u32
}

fn condition(dice: &mut Stream, depth: usize) -> String {
    const TESTS: [&str; 14] = [
        "near",
        "range &lt; 1",
        "range >= 7",
        "range > x + 6",
        "range &lt; y",
        "range == 3",
        "mood == 'calm'",
        "mood != 'calm'",
        "height(x) &lt;= 0",
        "x > 1",
        "In('s1')",
        "timeInState > 0.02",
        "chance(0.2)",
        "[1, 2][x] == 2",
    ];
    let mut part = || condition(dice, depth.saturating_sub(1));
    let parts = (depth > 0).then(|| [part(), part()]);
    match (parts, dice.below(6)) {
        (Some([a, b]), 0..3) => format!("({a}) &amp;&amp; ({b})"),
        (Some([a, b]), 3) => format!("({a}) || ({b})"),
        (Some([a, b]), 4) => format!("!({a}) &amp;&amp; ({b})"),
        _ => TESTS[dice.below(TESTS.len())].to_owned(),
    }
}

#[test]
fn a_quiet_frame_asks_the_host_just_what_the_general_algorithm_does() {
    let vocabulary = Vocabulary::<Oracle>::new()
        .fact("near", "", |asked| answer(asked, "near") == 0)
        .fact("range", "", |asked| answer(asked, "range"))
        .fact("mood", "", |asked| Text::new(if answer(asked, "mood") == 0 { "calm" } else { "angry" }))
        .function("height(of)", "", |asked, _: f64| answer(asked, "height"));
    // A chart that can invoke another always takes the general algorithm.
    let invoking = r#"<state><invoke><content><scxml><state/></scxml></content></invoke></state>"#;
    let (mut quiet, mut moved) = (0, 0);
    for seed in (1..1400).step_by(2) {
        let (mut dice, mut body) = (Seed(seed).stream(), body(seed));
        for event in ["a.b", "d c"] {
            let old = format!(r#"event="{event}" cond=""#);
            while let Some(start) = body.find(&old) {
                let end = start + old.len() + body[start + old.len()..].find('"').unwrap();
                body.replace_range(start..end, &format!(r#"cond="{}"#, condition(&mut dice, 2)));
            }
        }
        let [scanned, general] = ["", invoking].map(|extra| {
            let chart = Chart::compile(&source(&format!("{body}{extra}")), &vocabulary).unwrap();
            let (asked, scratch) = (&mut RefCell::default(), &mut scratch(Detail::Nothing));
            let mut agent = chart.start(Seed(seed), asked, scratch).ok()?;
            let frame = |_| {
                let went_well = chart.advance(&mut agent, Duration::from_millis(15), asked, scratch).is_ok();
                let variables = ["x", "y"].map(|name| chart.variable_text(&agent, name));
                (went_well, chart.doing(&agent), variables, asked.borrow().len())
            };
            Some(((0..20).map(frame).collect::<Vec<_>>(), asked.take()))
        });
        assert!(scanned == general, "{body}");
        for pair in scanned.iter().flat_map(|run| run.0.windows(2)).filter(|pair| pair[0].3 < pair[1].3) {
            *if pair[0].1 == pair[1].1 { &mut quiet } else { &mut moved } += 1;
        }
    }
    assert!(quiet > 300 && moved > 100, "{quiet} {moved}");
}
