use crate::*;

fn spawn<E: Engine>(app: &mut App, name: &str, text: &str) -> Entity {
    let brain = Brain::<E>::new(file(app, name, text), Seed(1));
    app.world_mut().spawn((Health(20.0), brain)).id()
}

fn tell<E: Engine>(app: &mut App, orc: Entity, news: E::News) {
    app.world_mut().get_mut::<Brain<E>>(orc).unwrap().tell(news);
}

#[test]
fn an_agent_perceives_waits_and_takes_goals() {
    use cunning_bevy::bdi::*;
    let words = Vocabulary::<Of<Orc>>::new().percept("health(Points)", "");
    let words = words.action("say(Word)", "", |orc, (word,): (Symbol,)| orc.act(word.to_string()));
    let mut app = app(BrainPlugin::new(Bdi::new(words, |orc| {
        vec![Term::literal("health", (f64::from(orc.senses.0),))]
    })));
    let orc = spawn::<Bdi<Orc>>(
        &mut app,
        "orc.asl",
        "+health(H) : H < 30 <- .wait(25); say(ouch). +!greet <- say(hello).",
    );
    tell::<Bdi<Orc>>(&mut app, orc, "greet".into());
    assert_eq!([(); 4].map(|()| frame(&mut app).concat()), ["hello", "", "", "ouch"]);
}

#[test]
fn a_lottery_keeps_to_its_choice_until_it_is_told() {
    use cunning_bevy::lottery::*;
    let words = Vocabulary::<Of<Orc>>::new().fact("health", "", |orc| orc.senses.0);
    let mut app = app(BrainPlugin::new(
        Lottery::new(words, "tactic", |orc, option| orc.act(option.into())).level(|_| 2.0),
    ));
    let weights = "abilities = { rage = 2 }\n[tactic]\nuntil = ['bell']\nhide = { base = 'health < 30 ? 1 : 0' }\nrush = { needs = 'rage', base = 'health < 30 ? 0 : 1' }";
    let orc = spawn::<Lottery<Orc>>(&mut app, "orc.toml", weights);
    assert_eq!(frame(&mut app), ["hide"], "{:?}", drain::<Fault>(&mut app));
    app.world_mut().get_mut::<Health>(orc).unwrap().0 = 90.0;
    assert_eq!(frame(&mut app), ["hide"]);
    tell::<Lottery<Orc>>(&mut app, orc, "bell");
    assert_eq!(frame(&mut app), ["rush"]);
}

#[test]
fn a_learner_gives_up_a_case_that_fails() {
    use cunning_bevy::cases::*;
    let mut learning = Learning::new(Seed(0));
    learning.window = Some(2);
    let cases = Cases::<Orc>::new(learning, |orc, solution| orc.act(solution.into()));
    let mut app = app(BrainPlugin::new(cases.feature("health", 0.0..=100.0, 1.0, |orc| orc.senses.0)));
    let orc = spawn::<Cases<Orc>>(&mut app, "orc.csv", "solution,health\ncharge,20\nsnipe,50\nhide,90");
    let tried = [(); 30].map(|()| {
        let solution = frame(&mut app).concat();
        assert!(frame(&mut app).is_empty());
        tell::<Cases<Orc>>(&mut app, orc, if solution == "charge" { -1.0 } else { 1.0 });
        solution
    });
    assert!(
        tried.contains(&"charge".into()) && tried[20..].iter().all(|solution| solution == "snipe"),
        "{tried:?}"
    );
}

#[test]
fn a_centre_serves_a_waiting_request_when_a_reaction_frees_the_token() {
    use cunning_bevy::tuples::*;
    let mut app = app(BrainPlugin::new(Centre::<Orc>::new(|centre, who, tuple| {
        centre.act(format!("{who}: {}", tuple.unwrap()))
    })));
    let centre = spawn::<Centre<Orc>>(
        &mut app,
        "yard.rsp",
        "reaction(out(fell), completion, (in(fell), out(token))).",
    );
    tell::<Centre<Orc>>(&mut app, centre, (Symbol::new("elf"), "in(token)".parse().unwrap()));
    assert!(frame(&mut app).is_empty());
    tell::<Centre<Orc>>(&mut app, centre, (Symbol::new("orc"), "out(fell)".parse().unwrap()));
    assert_eq!(frame(&mut app), ["orc: fell", "elf: token"]);
    let runner = app.world().get::<Brain<Centre<Orc>>>(centre).unwrap().runner().unwrap();
    assert!(runner.instance_as::<runtime::CentresInstance>().unwrap().tuples().is_empty());
}
