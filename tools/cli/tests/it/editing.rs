use crate::Desk;

#[test]
fn new_writes_files_that_play_exactly_as_shipped() {
    let desk = Desk::new();
    let written = desk.ok("new brawler my");
    let checkable: Vec<_> = written.lines().filter(|name| !name.ends_with(".md")).collect();
    for game in ["", "--game brawler"] {
        let checked = desk.ok(&format!("check {game} {}", checkable.join(" ")));
        assert_eq!(checked.lines().filter(|line| line.ends_with("(brawler): ok")).count(), 12, "{checked}");
    }
    assert_eq!(desk.json("match brawler --rules my/brawler.toml"), desk.json("match brawler"));
}

#[test]
fn new_never_overwrites_an_edit() {
    let desk = Desk::with_brawler();
    desk.write("enemy.scxml", "mine");
    desk.refused("new brawler .", "enemy.scxml already exists");
    assert_eq!(desk.read("enemy.scxml"), "mine");
}

#[test]
fn check_places_a_typo_and_suggests_the_name() {
    let typos = [
        (
            "enemy.scxml",
            "heroOutCold &amp;&amp; partnerCrying",
            "heroOutCold &amp;&amp; partnerCryng",
            "`partnerCrying`",
        ),
        ("enemy.scxml", "strike('boot')", "strike('bot')", "`boot`"),
        ("enemy.scxml", r#"event="knockedDown""#, r#"event="knockdown""#, "`knockedDown`"),
        ("partner.scxml", r#"target="Cry""#, r#"target="Cri""#, "`Cry`"),
        ("brawler.toml", "fast.scxml", "fsat.scxml", "`fast.scxml`"),
        ("brawler.toml", "gravity", "gravty", "`gravity`"),
    ];
    for (file, from, to, suggestion) in typos {
        let desk = Desk::with_brawler();
        let line = desk.edit(file, from, to);
        let ran = desk.run(&format!("check {file}"));
        assert!(ran.status == 1 && ran.out.contains("1 error"), "{to}: {}", ran.out);
        assert!(ran.err.contains(&format!("{file}:{line}:")) && ran.err.contains(suggestion), "{}", ran.err);
    }
}

#[test]
fn a_warning_does_not_fail_the_check() {
    let desk = Desk::with_brawler();
    let line = desk.edit("enemy.scxml", r#"<final id="Die"/>"#, r#"<final id="Die"/><state id="Nap"/>"#);
    let problems = desk.json("check enemy.scxml");
    assert_eq!(
        (&problems[0]["severity"], &problems[0]["excerpt"]["line"]),
        (&"warning".into(), &line.into())
    );
}

#[test]
fn a_new_class_is_a_row_and_a_chart() {
    let desk = Desk::with_brawler();
    desk.write(
        "coward.scxml",
        r#"<scxml><state id="Lurk"><onentry><do action="taunt()"/></onentry></state></scxml>"#,
    );
    let row = "[classes.coward]\ntitle = 'C'\nlook = 'fast'\nchart = 'coward.scxml'\nhealth = 9\nspeed = 1\nstun = 1\nmoves = []\nhit_score = 1\ndemolish_score = 1\n";
    desk.edit("brawler.toml", "[classes.standard]", &format!("{row}[classes.standard]"));
    let played =
        desk.json("match brawler --rules brawler.toml --set classic.class=coward --set tick_limit=2000");
    assert_eq!(played["scores"][1], 0, "a coward hurts nobody");
}

#[test]
fn files_that_cannot_be_checked_are_named() {
    let desk = Desk::with_brawler();
    desk.refused("check missing.scxml", "missing.scxml");
    desk.refused("check brawler-vocabulary.md", "not a kind of file");
    desk.refused("check --game brawlr enemy.scxml", "did you mean `brawler`?");
}
