//! The files of a small game of the user's own, for `cunning new --project`.

use std::path::Path;

use cunning_core::Problem;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Language {
    #[default]
    Rust,
    Python,
}

/// Where a starter gets Cunning from, since that is on no registry.
pub enum Origin {
    /// A checkout, by its absolute path.
    Path(String),
    Git(String),
}

macro_rules! files {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../starter/", $folder, "/", $name)))),*]
    };
}

const SHARED: [(&str, &str); 6] = files!("shared": "README.md", "cunning.toml", "brains/guard.scxml",
    "brains/thief.asl", "tests/guard-tires.test.toml", "tests/manifest.json");
const RUST: [(&str, &str); 3] = files!("rust": "src/main.rs", "src/words.rs", "src/world.rs");
const PYTHON: [(&str, &str); 3] = files!("python": "game.py", "words.py", "world.py");
/// Under its own name, Cargo would take its folder for another package.
const CARGO_TOML: &str = include_str!("../starter/rust/Cargo.toml.in");

impl Origin {
    /// With none `given`, it is the checkout that this command was built from, if that is still there.
    pub fn find(given: Option<&str>) -> Result<Origin, Problem> {
        let help = "give --cunning the folder of a checkout of Cunning, or its git URL with a scheme such as `https://`";
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
        let folder = match given {
            Some(url) if url.contains("://") && !url.contains(char::is_whitespace) => {
                return Ok(Origin::Git(url.to_owned()));
            }
            Some(path) => std::path::absolute(path).ok(),
            None => built_from.map(Path::to_owned),
        };
        let checkout = folder.filter(|folder| folder.join("crates/runtime/Cargo.toml").is_file());
        let path = checkout.as_deref().and_then(Path::to_str).map(|path| Origin::Path(path.to_owned()));
        path.ok_or_else(|| {
            Problem::new(match given {
                Some(path) => format!("`{path}` is not a checkout of Cunning"),
                None => {
                    "the starter needs Cunning's source, and the checkout that built this command is gone"
                        .into()
                }
            })
            .with_help(help)
        })
    }

    pub fn as_str(&self) -> &str {
        let (Origin::Path(place) | Origin::Git(place)) = self;
        place
    }

    /// The key that tells Cargo where the crate in this folder of the repository is.
    fn cargo_key(&self, folder: &str) -> String {
        match self {
            Origin::Path(root) => {
                format!("path = {}", quoted(&Path::new(root).join(folder).to_string_lossy()))
            }
            Origin::Git(url) => format!("git = {}", quoted(url)),
        }
    }

    fn pip_requirement(&self) -> String {
        match self {
            Origin::Path(root) => format!("{}\n", Path::new(root).join("bindings/python").display()),
            Origin::Git(url) => format!("cunning @ git+{url}#subdirectory=bindings/python\n"),
        }
    }
}

/// A string of JSON is also one of TOML.
fn quoted(text: &str) -> String {
    serde_json::json!(text).to_string()
}

impl Language {
    /// The file that says where Cunning comes from.
    pub fn dependency_file(self) -> &'static str {
        match self {
            Language::Rust => "Cargo.toml",
            Language::Python => "requirements.txt",
        }
    }

    /// Each with its name.
    pub fn starter(self, origin: &Origin) -> Vec<(&'static str, String)> {
        let python = if cfg!(windows) { "python" } else { "python3" };
        let (code, ignored, dependencies, start, run) = match self {
            Language::Rust => {
                let manifest = CARGO_TOML.replace("{{runtime}}", &origin.cargo_key("crates/runtime"));
                let manifest = manifest.replace("{{serve}}", &origin.cargo_key("crates/serve"));
                (RUST, "/target", manifest, "cargo run --quiet --".to_owned(), "cargo run".to_owned())
            }
            Language::Python => {
                let activate = if cfg!(windows) { r".venv\Scripts\activate" } else { ". .venv/bin/activate" };
                let run = format!(
                    "{python} -m venv .venv\n{activate}    # in each terminal that you use\n\
                     pip install -r requirements.txt    # builds Cunning, for which it needs Rust\n{python} game.py"
                );
                (PYTHON, "/.venv\n__pycache__", origin.pip_requirement(), format!("{python} game.py"), run)
            }
        };
        let command: Vec<String> = start.split(' ').chain(["--lab"]).map(quoted).collect();
        let (command, [main, words, world]) = (format!("[{}]", command.join(", ")), code.map(|file| file.0));
        let blanks = [
            ("command", &*command),
            ("run", &run),
            ("start", &start),
            ("main", main),
            ("words", words),
            ("world", world),
        ];
        let fill = |text: &str| {
            blanks
                .iter()
                .fold(text.to_owned(), |text, (blank, with)| text.replace(&format!("{{{{{blank}}}}}"), with))
        };
        (SHARED.into_iter().map(|(name, text)| (name, fill(text))))
            .chain(code.map(|(name, text)| (name, text.to_owned())))
            .chain([
                (self.dependency_file(), dependencies),
                (".gitignore", format!("{ignored}\n/.cunning\n/*.db*\n/*.html\n")),
            ])
            .collect()
    }
}
