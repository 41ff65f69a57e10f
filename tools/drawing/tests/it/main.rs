//! Drawings and their edits, from outside.

mod charts;
mod layout;
mod random_edits;
mod trees;
mod weights;

use std::path::{Path, PathBuf};

use cunning_core::{Problem, Source};
use cunning_drawing::{Diagram, Drawing, Edit};
use serde_json::Value;

fn diagram(source: &Source) -> Diagram {
    match cunning_drawing::draw(source, &[]).unwrap_or_else(|problem| panic!("{problem}\n{}", source.text()))
    {
        Drawing::Diagram { diagram, .. } => *diagram,
        Drawing::Table { .. } => panic!("a table"),
    }
}

fn edited(source: &Source, edit: &Edit) -> Result<Source, Problem> {
    Ok(Source::new(source.name(), &cunning_drawing::edit(source, &[], edit)?.text))
}

/// A file that is edited as the page does it, but with `@Name` for the number of an item's element.
struct File(Source);

impl File {
    fn new(name: &str, text: &str) -> File {
        File(Source::new(name, text))
    }

    fn try_edit(&mut self, edit: Value) -> Result<&mut File, Problem> {
        let mut json = edit.to_string();
        for item in json.contains("\"@").then(|| diagram(&self.0).items).into_iter().flatten() {
            json = json.replace(&format!("\"@{}\"", item.name), &item.element.to_string());
        }
        self.0 = edited(&self.0, &serde_json::from_str(&json).unwrap())?;
        Ok(self)
    }

    fn edit(&mut self, edit: Value) -> &mut File {
        self.try_edit(edit).unwrap_or_else(|problem| panic!("{problem}"))
    }

    fn refusal(&mut self, edit: Value) -> String {
        self.try_edit(edit).map(|file| file.text().to_owned()).unwrap_err().message
    }

    fn text(&self) -> &str {
        self.0.text()
    }
}

fn files_in(folder: &Path) -> Vec<Source> {
    let entries =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let brains = entries.filter(|path| path.extension().is_some_and(|it| it == "scxml" || it == "xml"));
    brains.map(|path| Source::read(path).unwrap()).collect()
}

fn shipped() -> Vec<Source> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    ["games/brawler/assets", "examples/heist/brains"]
        .iter()
        .flat_map(|it| files_in(&repository.join(it)))
        .collect()
}

/// But for the file that holds only a model of nodes.
fn public(folder: &str) -> Vec<Source> {
    let data = PathBuf::from(std::env::var_os("CUNNING_DATA").expect("CUNNING_DATA names the public data"));
    let mut files = files_in(&data.join(folder));
    files.retain(|file| !file.name().ends_with("nav2_tree_nodes.xml"));
    assert!(files.len() >= 8);
    files
}
