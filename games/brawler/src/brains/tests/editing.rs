use cunning_core::{Problems, Source};

use super::*;

impl Show {
    fn edit(&mut self, from: &str, to: &str) -> Result<(), Problems> {
        let text = self.files.open("enemy.scxml").unwrap().text().replace(from, to);
        self.files.insert("enemy.scxml", Source::new("enemy.scxml", &text));
        self.gang.reload(&self.gym.game.view(GANG_SEAT), &mut self.files)
    }
}

const HEAD: &str = r#"<state id="Move" initial="Choose">"#;

#[test]
fn an_edit_changes_a_living_enemy() {
    let mut show = Show::new(1);
    let enemy = show.enemy_at("standard", 8.0, 0.0);
    show.edit(HEAD, &format!(r#"{HEAD}<transition cond="timeInState > 0" target="Taunt"/>"#)).unwrap();
    assert!(show.is_in(enemy, "Move") && show.reaches(enemy, "Taunt", 1));
}

#[test]
fn a_move_that_the_class_lacks_is_an_error() {
    let problems = Show::new(1).edit("strike('boot')", "strike('slam')").unwrap_err();
    assert!(problems.to_string().contains("no move called `slam`"), "{problems}");
}

#[test]
fn an_enemy_whose_chart_loops_stands_still_until_it_is_mended() {
    let mut show = Show::new(1);
    let enemy = show.enemy_at("standard", 8.0, 0.0);
    let looping = format!(r#"{HEAD}<transition target="Move"/>"#);
    show.edit(HEAD, &looping).unwrap();
    show.play(NOTHING, 60);
    assert_eq!(show.gym.body(enemy).position.x, 8.0);
    show.edit(&looping, HEAD).unwrap();
    assert!(show.reaches(enemy, "Attack", 900));
}

#[test]
fn numbers_that_are_not_numbers_never_reach_the_rules() {
    let mut show = Show::new(1);
    let wild =
        r#"<transition cond="timeInState > 0.1" target="Move"><do action="pace(0 / 0)"/></transition>"#;
    show.edit(HEAD, &format!("{HEAD}{wild}")).unwrap();
    show.edit("flank * 1.1", "1 / 0").unwrap();
    show.edit("flank * 1.8", "1e38").unwrap();
    let enemy = show.enemy_at("standard", 8.0, 0.0);
    show.play(NOTHING, 300);
    assert!(show.gym.body(enemy).position.is_finite());
}
