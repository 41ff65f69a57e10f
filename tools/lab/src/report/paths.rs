//! Reports are shared, so they name no file by its absolute path.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::{Cell, Report};

/// Each absolute path that a job was given, longest first, and the name that stands for it.
pub struct ShortNames(Vec<(String, String)>);

impl ShortNames {
    /// Names are relative to the folder `here`, so that they still open there, unless that would spell the path out.
    pub fn new(paths: &BTreeSet<String>, here: &Path) -> ShortNames {
        let mut taken: BTreeSet<String> = BTreeSet::new();
        let mut names = Vec::new();
        for text in paths.iter().filter(|text| Path::new(text).has_root()) {
            let path = Path::new(text);
            let mut name = relative(path, here).unwrap_or_else(|| {
                let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let numbered = (2..).map(|number| format!("{number}/{file}"));
                let is_free = |name: &String| !paths.contains(name) && !taken.contains(name);
                [file.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
            });
            // Two spellings of one path may be two entrants, which must not come to share a name.
            while paths.contains(&name) || taken.contains(&name) {
                name.insert_str(0, "./");
            }
            taken.insert(name.clone());
            names.push((text.clone(), name));
        }
        names.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        ShortNames(names)
    }

    fn apply(&self, text: &mut String) {
        let (mut shortened, mut rest) = (String::new(), text.as_str());
        while let Some(letter) = rest.chars().next() {
            match self.0.iter().find(|(path, _)| rest.starts_with(path)) {
                Some((path, name)) => {
                    shortened += name;
                    rest = &rest[path.len()..];
                }
                None => {
                    shortened.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        *text = shortened;
    }

    fn apply_to_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.apply(text),
            Value::Array(list) => list.iter_mut().for_each(|value| self.apply_to_json(value)),
            Value::Object(fields) => fields.values_mut().for_each(|value| self.apply_to_json(value)),
            _ => {}
        }
    }
}

/// `None` if the two have only the root in common.
fn relative(path: &Path, here: &Path) -> Option<String> {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    let path = folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name));
    let shared: Vec<_> = path.components().zip(here.components()).take_while(|(a, b)| a == b).collect();
    let up = here.components().skip(shared.len()).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(path.components().skip(shared.len())).collect();
    shared.iter().any(|part| matches!(part.0, Component::Normal(_))).then(|| relative.display().to_string())
}

impl Report {
    pub(crate) fn shorten_paths(&mut self, names: &ShortNames) {
        if names.0.is_empty() {
            return;
        }
        let mut texts = vec![&mut self.title, &mut self.headline];
        for table in &mut self.tables {
            texts.extend([&mut table.title].into_iter().chain(&mut table.columns));
            texts.extend(table.rows.iter_mut().flatten().filter_map(|cell| match cell {
                Cell::Text(text) => Some(text),
                _ => None,
            }));
        }
        texts.extend(self.plots.iter_mut().flat_map(|plot| plot.texts_mut()));
        texts.extend(self.matches.iter_mut().flat_map(|it| [&mut it.lineup, &mut it.result, &mut it.replay]));
        texts.into_iter().for_each(|text| names.apply(text));
        names.apply_to_json(&mut self.facts);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_become_relative_or_bare_and_stay_distinct() {
        let given = [
            "/no/here/a b.asl",
            "/no/there/b.asl",
            "/far/one/c.asl",
            "/far/two/c.asl",
            "d.asl",
            "/no/here/d.asl",
        ];
        let names = ShortNames::new(&given.map(str::to_owned).into(), Path::new("/no/here"));
        let mut text = given.join(" v ");
        names.apply(&mut text);
        assert_eq!(text, "a b.asl v ../there/b.asl v c.asl v 2/c.asl v d.asl v ./d.asl");
    }
}
