use super::*;

#[test]
fn each_mistake_is_placed_and_the_nearest_name_suggested() {
    let mistakes = [
        ("[l]\na.x = '2 * helth'", "helth", "`health`"),
        ("abilities.feint = 1\nl.a.needs = 'faint'", "'faint'", "`feint`"),
        ("abilities.feint = 1\nl.a.when = \"can('faint')\"", "faint", "`feint`"),
        ("[l]\nuntil = ['bel']\na.x = 1", "'bel'", "`bell`"),
        ("[l]\nflor = 1\na.x = 1", "flor", "`floor`"),
        ("[l]\na.boosts = { tnak = 1 }\ntank.x = 1", "tnak", "`tank`"),
        ("[l]\na.wen = 'health > 1'", "'health > 1'", "`when`"),
        ("[l]\na.x = -1", "-1", "0 or more"),
        ("[l]\na.x = nan", "nan", "0 or more"),
        ("[l]\na.x = 'score'", "score", "unknown name"),
        ("dials.d = []\nl.a.x = 1", "[]", "level 0"),
        ("[l]\nquestion = 'Why?'", "l", "no options"),
        ("[l]\nscenarios.a = 0\na.x = 1", "scenarios", "above 0"),
        ("l = 3", "3", "a table"),
        ("[l]\npick = 'bset'\na.x = 1", "'bset'", "`best`"),
        ("[l]\ninerta = 1\na.x = 1", "inerta", "`inertia`"),
        ("[l]\ninertia = -1\na.x = 1", "-1", "0 or more"),
        ("l.a.hurt = { to = 2 }", "hurt", "needs an `input`"),
        ("l.a.x = { input = 'helth' }", "helth", "`health`"),
        ("l.a.x = { input = 'health > 1' }", "'health > 1'", "must be a number"),
        ("l.a.x = { input = 'health', curve = 'logistik' }", "'logistik'", "did you mean `logistic`"),
        ("l.a.x = { input = 'health', exponent = 2 }", "exponent", "a linear curve has no `exponent`"),
        ("l.a.hurt = { input = 'health', curve = 'power' }", "hurt", "needs an `exponent`"),
        ("l.a.x = { input = 'health', curve = 'power', exponent = -2 }", "-2", "above 0"),
        ("l.a.x = { input = 'health', curve = 'logistic', steepness = 0 }", "0", "above 0"),
        ("l.a.x = { input = 'health', curve = 'logistic', midpoint = 30 }", "30", "which are 0 and 1"),
        ("l.a.x = { input = 'health', from = 1.0 }", "1.0", "must differ"),
        ("l.a.x = { input = 'health', to = inf }", "inf", "finite"),
        ("l.a.x = { input = 'health', low = -1 }", "-1", "0 or more"),
        ("l.a.x = { input = 'health', points = [[0, 1]] }", "[[0, 1]]", "from 2 to 1024"),
        ("l.a.x = { input = 'health', points = [[0, 1], [2]] }", "[2]", "`[input, factor]`"),
        ("l.a.x = { input = 'health', points = [[3, 1], [2, 0]] }", "2", "2 follows 3"),
        ("l.a.x = { input = 'health', points = [[nan, 1], [2, 0]] }", "nan", "finite"),
        ("l.a.cooldown = { second = 3 }", "second", "did you mean `seconds`"),
        ("l.a.cooldown = { seconds = nan }", "nan", "0 or more"),
        ("l.a.cooldown = { seconds = 1, from = 'stop' }", "'stop'", "`start`, `end`"),
    ];
    for (text, marked, advice) in mistakes {
        let problem = try_compile(text).unwrap_err().0.remove(0);
        let Some(excerpt) = &problem.excerpt else { panic!("{problem}") };
        let at: String =
            excerpt.text.chars().skip(excerpt.column as usize - 1).take(excerpt.length as usize).collect();
        assert!(at.contains(marked) && problem.to_string().contains(advice), "{problem}");
    }
}

#[test]
fn a_file_cut_off_anywhere_loads_or_gives_a_placed_error() {
    let text = "\u{feff}abilities = { 'é' = 1 }\r\n[l]\r\nuntil = ['bell']\r\n[l.a]\r\nx = \"can('é') ? \\u0032 : health\"\r\n";
    assert_eq!(draw(text, 1.0, 0.0).tickets[0].weight, 2.0);
    for (end, _) in text.char_indices() {
        assert!(try_compile(&text[..end]).err().is_none_or(|problems| problems.0[0].excerpt.is_some()));
    }
}

#[test]
fn a_host_can_refuse_options_that_it_does_not_know() {
    let weights = compile("[l]\njab.x = 1\nhoook.x = 0");
    let problem = weights.lottery("l").unwrap().restrict(&["jab", "hook"], &[]).unwrap_err();
    assert_eq!((problem.excerpt.unwrap().line, problem.help.unwrap()), (3, "did you mean `hook`?".into()));
    assert_eq!(weights.warnings()[0].message, "`hoook` can never be drawn");
    assert!(weights.lottery("m").is_err());
}
