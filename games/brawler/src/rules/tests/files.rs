use cunning_core::Problem;

use super::*;

fn edited(edits: &[(&str, &str)]) -> Setup {
    let mut setup = shipped_setup(1, &[]);
    let mut text = setup.files.open(RULES_FILE).unwrap().text().to_owned();
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    setup.files.insert(RULES_FILE, Source::new(RULES_FILE, &text));
    setup
}

fn refusal(mut setup: Setup) -> Problem {
    Brawler::start(&mut setup).unwrap_err().0.remove(0)
}

#[test]
fn a_mistake_in_the_rules_file_is_marked_and_explained() {
    let mistakes = [
        ("jump_speed = 7.8", "jump_sped = 7.8", "jump_sped", "did you mean `jump_speed`?"),
        (r#""cross", "hook""#, r#""cross", "hok""#, r#""hok""#, "did you mean `hook`?"),
        (r#"mode = "classic""#, r#"mode = "wave""#, r#""wave""#, "did you mean `waves`?"),
        ("gravity = 22.0", "gravity = nan", "nan", "must be from 1 to 200"),
        ("most = 4", "most = 400", "400", "must be from 1 to 8"),
        ("lie = 40", "lie = -4", "-4", "a whole number, 0 or more"),
        ("small = [5, 10]", "small = [50, 10]", "[50, 10]", "the smaller amount must come first"),
        ("entrance_x = 5.5", "entrance_x = 8.5", "8.5", "past the end of the wall"),
    ];
    for (from, to, marked, advice) in mistakes {
        let problem = refusal(edited(&[(from, to)]));
        let excerpt = problem.excerpt.as_ref().unwrap();
        assert_eq!(&excerpt.text[excerpt.column as usize - 1..][..excerpt.length as usize], marked);
        assert!(problem.to_string().contains(advice), "{problem}");
    }
}

#[test]
fn a_mistake_in_a_setting_names_the_setting() {
    let mistakes = [
        ("hero.helth=5", "did you mean `health`?"),
        ("heros.health=5", "did you mean `hero`?"),
        ("hero.health=0", "must be from 1"),
        ("hero.health", "KEY=VALUE"),
        ("classic.class=heavi", "did you mean `heavy`?"),
        ("hero.chain=[]", "at least one move"),
    ];
    for (setting, advice) in mistakes {
        let text = refusal(shipped_setup(1, &[setting])).to_string();
        assert!(text.contains(&format!("`{setting}`")) && text.contains(advice), "{text}");
    }
}

#[test]
fn a_file_saved_on_windows_gives_the_same_rules() {
    let rules = |edits| format!("{:?}", Brawler::start(&mut edited(edits)).unwrap().rules);
    assert_eq!(rules(&[]), rules(&[("\n", "  \r\n\r\n"), ("# The brawler's", "\u{feff}# The brawler's")]));
}

#[test]
fn a_reload_keeps_each_fighters_class_and_move_by_name() {
    let mut gym = Gym::new();
    let enemy = gym.place("heavy", 3.0, 0.0);
    gym.play(ATTACK, 1);
    let renamings = [
        ("[classes.fast]", "[classes.zippy]"),
        ("\"fast\"", "\"zippy\""),
        ("look = \"zippy\"", "look = \"fast\""),
    ];
    let more = [
        ("\nboot ", "\nzboot "),
        ("\"boot\"", "\"zboot\""),
        ("health = 100\nspeed = 1.7", "health = 70\nspeed = 1.7"),
    ];
    gym.game.reload(&mut edited(&[renamings, more].concat())).unwrap();
    assert_eq!(gym.game.rules.appearance(gym.body(enemy).role).1, "Big Dumpling");
    assert_eq!((gym.body(enemy).health, gym.hero_move()), (70, Some("jab")));
}

#[test]
fn a_reload_that_removes_a_class_or_a_move_in_use_carries_on() {
    let mut gym = Gym::new();
    let enemy = gym.place("boss", 3.0, 0.0);
    gym.strike(enemy, "quake");
    gym.play(NOTHING, 1);
    let edits = [
        ("[classes.boss]", "[classes.chief]"),
        ("boss = \"boss\"", "boss = \"chief\""),
        ("\nquake ", "\nstamp "),
        ("\"quake\", \"stomp\"", "\"stomp\""),
    ];
    gym.game.reload(&mut edited(&edits)).unwrap();
    gym.play(NOTHING, 1);
    assert_eq!((gym.body(enemy).pose, gym.body(enemy).health), (Pose::Stand, 55));
}
