//! Which rules files can be played.

use cunning_core::Problem;
use cunning_core::games::{Limit, RuleError, RuleValues};

use super::figures::{Rows, Rules};

/// The most enemies that the rules file can put on the stage; the numeric view has a slot for each.
pub const MOST_ENEMIES: usize = 8;
/// The most moves in one class; the numeric actions have a choice for each.
pub const MOST_MOVES: usize = 8;
const MOST_CLASSES: usize = 64;
const LONGEST_LINEUP: usize = 100;

impl RuleValues for Rules {
    const LIMITS: &'static [Limit] = &[
        Limit("tick_limit", 1.0, 1e6),
        Limit("stage.half_width", 3.0, 50.0),
        Limit("stage.half_depth", 1.0, 10.0),
        Limit("stage.entrance_x", -50.0, 50.0),
        Limit("stage.entrance_width", 1.0, 20.0),
        Limit("stage.porch", 0.5, 10.0),
        Limit("stage.bench_x", -50.0, 50.0),
        Limit("bodies.gravity", 1.0, 200.0),
        Limit("bodies.slide", 0.0, 0.99),
        Limit("bodies.depth_speed", 0.1, 2.0),
        Limit("bodies.width", 0.0, 3.0),
        Limit("bodies.throw_speed", 0.0, 30.0),
        Limit("hero.power_fill", 1.0, 3600.0),
        Limit("hero.jump_speed", 1.0, 30.0),
        Limit("*.health", 1.0, 1e6),
        Limit("*.speed", 0.1, 20.0),
        Limit("waking.drain", 0.0, 10.0),
        Limit("waking.*", 0.0, 1.0),
        Limit("bottles.flight", 1.0, 600.0),
        Limit("gang.most", 1.0, MOST_ENEMIES as f64),
        Limit("gang.carry_speed", 0.1, 20.0),
        Limit("waves.boss_every", 1.0, 1000.0),
        Limit("classes.*.health", 1.0, 1e6),
        Limit("classes.*.speed", 0.1, 20.0),
        Limit("moves.*.active", 1.0, 600.0),
        Limit("moves.*.push", -30.0, 30.0),
        Limit("moves.*.lunge", -30.0, 30.0),
        Limit("moves.*.drain", 0.0, 1.0),
    ];

    fn errors(&self) -> Vec<RuleError> {
        let mut found = Found(Vec::new());
        self.check_stage(&mut found);
        self.check_hero_and_partner(&mut found);
        self.check_gang(&mut found);
        found.0
    }
}

impl Rules {
    fn check_stage(&self, found: &mut Found) {
        let stage = &self.stage;
        let entrance_fits = stage.entrance_x.abs() + stage.entrance_width / 2.0 <= stage.half_width;
        found.unless(entrance_fits, "stage.entrance_x", "the entrance reaches past the end of the wall");
        found.unless(stage.bench_x.abs() <= stage.half_width, "stage.bench_x", "the bench is off the floor");
    }

    fn check_hero_and_partner(&self, found: &mut Found) {
        let (hero, partner, bottles) = (&self.hero, &self.partner, &self.bottles);
        found.unless(!hero.chain.is_empty(), "hero.chain", "the chain needs at least one move");
        found.names("hero.chain", &hero.chain, "move", &self.moves);
        found.name("hero.air_move", &hero.air_move, "move", &self.moves);
        found.name("hero.power_move", &hero.power_move, "move", &self.moves);

        let lowest_ceiling = partner.risk_ceilings.iter().min();
        found.unless(
            lowest_ceiling.is_some_and(|&ceiling| ceiling > partner.risk_floor),
            "partner.risk_ceilings",
            "there must be at least one ceiling, and each must be above `risk_floor`",
        );
        found.unless(
            (1..partner.toss.0).contains(&partner.toss_release.0),
            "partner.toss_release",
            "the bottle must leave her hand after the toss begins and before it ends",
        );
        for (size, [least, most]) in
            [("small", bottles.small), ("medium", bottles.medium), ("large", bottles.large)]
        {
            found.unless(least <= most, &format!("bottles.{size}"), "the smaller amount must come first");
        }
    }

    fn check_gang(&self, found: &mut Found) {
        found.name("classic.class", &self.classic.class, "class", &self.classes);
        found.name("waves.boss", &self.waves.boss, "class", &self.classes);
        found.unless(!self.waves.lineups.is_empty(), "waves.lineups", "there must be at least one line-up");
        for (index, lineup) in self.waves.lineups.iter().enumerate() {
            let key = format!("waves.lineups.{index}");
            let message = format!("a line-up has from 1 to {LONGEST_LINEUP} enemies");
            found.unless((1..=LONGEST_LINEUP).contains(&lineup.len()), &key, &message);
            found.names(&key, lineup, "class", &self.classes);
        }
        let message = format!("there can be at most {MOST_CLASSES} classes");
        found.unless(self.classes.iter().count() <= MOST_CLASSES, "classes", &message);
        for (name, class) in self.classes.iter() {
            let key = format!("classes.{name}.moves");
            found.unless(
                class.moves.len() <= MOST_MOVES,
                &key,
                &format!("a class has at most {MOST_MOVES} moves"),
            );
            found.names(&key, &class.moves, "move", &self.moves);
            found.names(&format!("classes.{name}.allies"), &class.allies, "class", &self.classes);
        }
    }
}

struct Found(Vec<RuleError>);

impl Found {
    fn unless(&mut self, holds: bool, key: &str, message: &str) {
        if !holds {
            self.0.push(RuleError { key: key.to_owned(), problem: Problem::new(message) });
        }
    }

    fn name<T: Clone>(&mut self, key: &str, name: &str, kind: &str, rows: &Rows<T>) {
        const MOST_SUGGESTIONS: usize = 20;
        if rows.find(name).is_none() && self.0.len() < MOST_SUGGESTIONS {
            let problem = Problem::new(format!("there is no {kind} `{name}`")).suggesting(name, rows.names());
            self.0.push(RuleError { key: key.to_owned(), problem });
        }
    }

    fn names<T: Clone>(&mut self, key: &str, names: &[String], kind: &str, rows: &Rows<T>) {
        for (index, name) in names.iter().enumerate() {
            self.name(&format!("{key}.{index}"), name, kind, rows);
        }
    }
}
