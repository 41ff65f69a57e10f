//! The numbers of `rules.toml`, which explains each.

#[derive(Clone)]
pub struct Rules {
    pub night: f64,
    pub thief: Abilities,
    pub guard: Abilities,
    pub cracking: f64,
    /// A guard's whole field of view, in degrees.
    pub angle: f64,
    pub reach: f64,
    pub alarm_seconds: f64,
    pub alarm_sight: f64,
}

#[derive(Clone)]
pub struct Abilities {
    pub walk: f64,
    pub run: f64,
    pub sight: f64,
    pub hearing: f64,
}

impl Rules {
    /// `value` gives a number by its dotted key.
    pub fn read(value: impl Fn(&str) -> Option<f64>) -> Result<Rules, String> {
        let number = |key: &str| {
            value(key)
                .filter(|it| (0.0..=1e4).contains(it))
                .ok_or(format!("the rule `{key}` must be from 0 to 10000"))
        };
        let abilities = |who: &str| {
            let [walk, run, sight, hearing] =
                ["walk", "run", "sight", "hearing"].map(|key| number(&format!("{who}.{key}")));
            Ok::<_, String>(Abilities { walk: walk?, run: run?, sight: sight?, hearing: hearing? })
        };
        Ok(Rules {
            night: number("night.seconds")?,
            thief: abilities("thief")?,
            guard: abilities("guard")?,
            cracking: number("thief.cracking")?,
            angle: number("guard.angle")?.min(360.0),
            reach: number("guard.reach")?,
            alarm_seconds: number("alarm.seconds")?,
            alarm_sight: number("alarm.sight")?,
        })
    }
}
