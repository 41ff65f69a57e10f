//! The manual, as a reader meets it: its links, and its pages followed in an empty folder.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

#[cfg(unix)]
mod following;

struct Page {
    path: PathBuf,
    text: String,
}

/// The folders that have pages. Another may be a reader's own, since the README has them run `cunning new` here.
const FOLDERS: [&str; 8] = ["bindings", "crates", "docs", "editors", "engines", "examples", "games", "tools"];

/// Every Markdown file of the repository.
fn pages() -> Vec<Page> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        match entry.depth() {
            0 => true,
            1 => entry.file_type().is_file() || FOLDERS.contains(&&*name),
            _ => !name.starts_with('.') && !["target", "node_modules", "dist", "build"].contains(&&*name),
        }
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap();
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_ours);
    let paths = entries.flatten().map(DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).map(Page::read).collect()
}

impl Page {
    fn read(path: PathBuf) -> Page {
        Page { text: fs::read_to_string(&path).unwrap(), path }
    }

    /// The lines outside its blocks of code.
    fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("```").step_by(2).flat_map(str::lines)
    }

    /// Those of its headings, as GitHub spells them.
    fn anchors(&self) -> Vec<String> {
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
        };
        self.prose().filter(|line| line.starts_with('#')).map(anchor).collect()
    }

    fn relative_links(&self) -> impl Iterator<Item = &str> {
        let outside_code = self.prose().flat_map(|line| line.split('`').step_by(2));
        let links = outside_code.flat_map(|text| text.split("](").skip(1));
        links.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|link| !link.contains("://"))
    }

    fn can_follow(&self, link: &str) -> bool {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let path = if file.is_empty() { self.path.clone() } else { self.path.parent().unwrap().join(file) };
        path.exists() && (anchor.is_empty() || Page::read(path).anchors().iter().any(|it| it == anchor))
    }
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let pages = pages();
    let links = Vec::from_iter(pages.iter().flat_map(|page| page.relative_links().map(move |it| (page, it))));
    let broken = links.iter().filter(|(page, link)| !page.can_follow(link));
    let broken = Vec::from_iter(broken.map(|(page, link)| format!("{}: {link}", page.path.display())));
    assert!(links.len() > 100 && broken.is_empty(), "of {} links: {broken:#?}", links.len());
}

#[test]
fn the_readme_lists_every_page() {
    let (pages, readme) = (pages(), include_str!("../../../../README.md"));
    let manual = pages.iter().filter(|page| page.path.parent().unwrap().ends_with("docs"));
    let links = manual.map(|page| format!("(docs/{})", page.path.file_name().unwrap().display()));
    let table = readme.split_once("## Manual").unwrap().1;
    assert_eq!(Vec::from_iter(links.filter(|link| !table.contains(link))), [""; 0]);
}
