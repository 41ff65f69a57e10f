use super::{BrainInfo, GameInfo, OptionInfo, OptionValues};
use crate::Problem;

/// A brain as named on the command line, such as `scripted:skill=3` or `mine.scxml`, checked against
/// what the game offers.
#[derive(Clone, Debug)]
pub struct BrainSpec {
    info: &'static BrainInfo,
    file: Option<String>,
    given: Vec<(&'static str, String)>,
}

/// A brain's name or file, and its options. They follow the first colon that is not a part of a path, as one is in
/// `C:\mine.scxml`, `12:30/mine.scxml` and `v2:final.scxml`.
pub fn split_brain(text: &str) -> (&str, Option<&str>) {
    let starts_options = |&at: &usize| {
        let first = text[at + 1..].split(',').next().unwrap_or_default();
        match first.split_once('=') {
            Some((key, _)) => !key.contains(['/', '\\', ':']),
            None => !first.contains(['/', '\\', ':', '.']),
        }
    };
    let colon = text.match_indices(':').map(|(at, _)| at).find(starts_options);
    colon.map_or((text.trim(), None), |at| (text[..at].trim(), Some(&text[at + 1..])))
}

impl BrainSpec {
    /// Reads a name or a file, and the `key=value` options after its colon, which commas separate.
    pub fn parse(game: &GameInfo, text: &str) -> Result<BrainSpec, Problem> {
        let (name, options) = split_brain(text);
        let is_file_for = |brain: &&BrainInfo| {
            name.rsplit_once('.')
                .is_some_and(|(_, extension)| brain.extension == Some(&extension.to_lowercase()))
        };
        let (info, file) = match game.brains.iter().find(|brain| brain.name == name) {
            Some(info) => (info, None),
            None => {
                let info = game.brains.iter().find(is_file_for).ok_or_else(|| unknown_brain(game, name))?;
                (info, Some(name.to_owned()))
            }
        };

        let mut spec = BrainSpec { info, file, given: Vec::new() };
        for option in options.unwrap_or_default().split(',').filter(|option| !option.trim().is_empty()) {
            spec.give(option)?;
        }
        Ok(spec)
    }

    /// The built-in name; for a file, that of the built-in brain which runs such files.
    pub fn name(&self) -> &'static str {
        self.info.name
    }

    /// The file that was named in place of a built-in brain.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The value of a number option. Panics if the brain declares no such option.
    pub fn number(&self, name: &str) -> f64 {
        match self.lookup(name) {
            (OptionValues::Number { default, .. }, given) => {
                given.and_then(|text| text.parse().ok()).unwrap_or(*default)
            }
            _ => panic!("option `{name}` is not a number"),
        }
    }

    /// The value of a word option. Panics if the brain declares no such option.
    pub fn word(&self, name: &str) -> &str {
        match self.lookup(name) {
            (OptionValues::Word { choices }, given) => given.unwrap_or(choices[0]),
            _ => panic!("option `{name}` is not a word"),
        }
    }

    /// Whether an option was written out, and so is not at its default by chance.
    pub fn gives(&self, name: &str) -> bool {
        self.given.iter().any(|given| given.0 == name)
    }

    /// The file that it was told to keep its memory in.
    pub fn memory(&self) -> Option<&str> {
        let option = self.info.options.iter().find(|option| matches!(option.values, OptionValues::Memory))?;
        self.lookup(option.name).1
    }

    fn lookup(&self, name: &str) -> (&'static OptionValues, Option<&str>) {
        let option = self.declared(name).unwrap_or_else(|| panic!("option `{name}` is not declared"));
        (&option.values, self.given.iter().find(|given| given.0 == name).map(|given| given.1.as_str()))
    }

    fn declared(&self, name: &str) -> Option<&'static OptionInfo> {
        self.info.options.iter().find(|option| option.name == name)
    }

    fn give(&mut self, text: &str) -> Result<(), Problem> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let (name, value) = (name.trim(), value.trim());
        let option = self.declared(name).ok_or_else(|| {
            Problem::new(format!("the brain `{}` has no option `{name}`", self.info.name))
                .suggesting(name, self.info.options.iter().map(|option| option.name))
        })?;
        if self.gives(name) {
            return Err(Problem::new(format!("the option `{name}` is given twice")));
        }
        let refusal = Problem::new(format!("the option `{name}` cannot be `{value}`"));
        match option.values {
            OptionValues::Number { least, most, default } => {
                if !value.parse().is_ok_and(|number: f64| (least..=most).contains(&number)) {
                    let help = format!("give a number from {least} to {most}, as in `{name}={default}`");
                    return Err(refusal.with_help(help));
                }
            }
            OptionValues::Word { choices } => {
                if !choices.contains(&value) {
                    return Err(refusal.suggesting(value, choices));
                }
            }
            OptionValues::Memory if value.is_empty() => {
                return Err(refusal.with_help(format!("name a file, as in `{name}=bot.db`")));
            }
            OptionValues::Memory => {}
        }
        self.given.push((option.name, value.to_owned()));
        Ok(())
    }
}

fn unknown_brain(game: &GameInfo, name: &str) -> Problem {
    let files = game.brains.iter().filter_map(|brain| Some(format!("FILE.{}", brain.extension?)));
    let known = game.brains.iter().map(|brain| brain.name.to_owned()).chain(files);
    Problem::new(format!("{} has no brain `{name}`", game.name)).suggesting(name, known)
}
