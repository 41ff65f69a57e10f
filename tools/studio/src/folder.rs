//! The folder that the studio was opened on: its edited files, its replays and its tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use cunning_core::games::{Files, GameDescriptor, Match, Output, Replay, Setup};
use cunning_core::{BrainKind, Problem, Problems, Source};
use cunning_debugger::{BrainTest, FileLimits};
use cunning_lab::{Program, ProgramOutline};
use cunning_runtime::recording::{self, Recording};

use crate::attached::GameAddress;
use crate::broadcast::Broadcast;
use crate::file_guard::FileGuard;
use crate::messages::{ReplayListing, Update};
use crate::subfolders::Subfolders;

pub const REPLAYS: &str = "replays";
/// Where the studio keeps what it remembers.
pub const OWN_FOLDER: &str = ".cunning";
/// Starts the name of a file that came from the page, and so is not looked for among the folder's own.
pub const PICKED: &str = "picked/";
const MOST_LISTED: usize = 100;

pub struct Folder {
    pub games: &'static [GameDescriptor],
    /// Where a game of the user's own is, and the words of its manifest.
    pub attached: Option<GameAddress>,
    pub host: Option<Vec<BrainKind>>,
    pub broadcast: Option<Arc<Broadcast>>,
    pub limits: FileLimits,
    pub subfolders: Subfolders,
    path: PathBuf,
    offered: Option<(String, Replay)>,
    pub offered_recording: Option<(String, Recording)>,
}

impl Folder {
    pub fn new(games: &'static [GameDescriptor], path: PathBuf, limits: FileLimits) -> Folder {
        Folder {
            games,
            attached: None,
            host: None,
            broadcast: None,
            limits,
            subfolders: Subfolders::default(),
            path,
            offered: None,
            offered_recording: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn offer_replay(&mut self, name: &str, replay: Replay) {
        self.offered = Some((name.to_owned(), replay));
    }

    pub fn home(&self) -> Update {
        let games: Vec<_> = self.games.iter().map(GameDescriptor::info).collect();
        let is_a_games = |name: &String| {
            games.iter().any(|game| {
                let extensions = game.brains.iter().filter_map(|brain| brain.extension);
                let extensions = extensions.filter(|&kind| kind != "toml");
                game.files.iter().any(|shipped| shipped.0 == name)
                    || extensions.into_iter().any(|kind| name.ends_with(&format!(".{kind}")))
            })
        };
        let program =
            self.stored(Program::MANIFEST).and_then(|it| it.as_ref().map(ProgramOutline::read).transpose());
        Update::Home {
            program_problem: program.as_ref().err().cloned(),
            program: program.ok().flatten(),
            folder: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            files: names_in(&self.path).into_iter().filter(is_a_games).collect(),
            replays: self.replays(),
            has_own_game: self.attached.is_some() || self.host.is_some(),
            broadcast: self.broadcast.as_ref().map(|broadcast| broadcast.game.info()),
            games,
        }
    }

    /// Starts a recorded match on the set-up's files. If they are broken it starts on the last good ones,
    /// or as shipped, and the first reload then reports what is wrong.
    pub fn start(
        &self,
        game: GameDescriptor,
        mut setup: Setup,
        last_good: Option<&Files>,
    ) -> Result<Match, Problems> {
        game.record(setup.clone()).or_else(|problems| {
            for (name, text) in game.info().files {
                setup.files.insert(name, Source::new(name, text));
            }
            for (name, source) in
                last_good.into_iter().flat_map(Files::opened).filter(|(name, _)| !name.starts_with(PICKED))
            {
                setup.files.insert(name, source.clone());
            }
            game.record(setup).map_err(|_| problems)
        })
    }

    pub fn open_replay(&self, name: &str, guard: &FileGuard) -> Result<Arc<Replay>, Problems> {
        let locate = |file: &str| {
            self.files()
                .path_in_folder(file)?
                .ok_or_else(|| Problem::new(format!("there is no replay `{name}`")))
        };
        let replay = match &self.offered {
            Some((offered, replay)) if offered == name => replay.clone(),
            _ => cunning_lab::open_replay(self.games, name, locate)?,
        };
        Ok(Arc::new(replay.with_cancellation(guard.cancellation.clone())))
    }

    pub fn open_recording(&self, name: &str, guard: &FileGuard) -> Result<Recording, Problem> {
        let mut recording = match &self.offered_recording {
            Some((offered, recording)) if offered == name => recording.clone(),
            _ => {
                let path = self.files().path_in_folder(name)?;
                let path = path.ok_or_else(|| Problem::new(format!("there is no recording `{name}`")))?;
                Recording::read(&path).map_err(|problem| problem.in_file(name))?
            }
        };
        recording.cancellation = guard.cancellation.clone();
        Ok(recording)
    }

    /// Writes a replay under a name that is not yet taken, and returns that.
    pub fn save_replay(&self, replay: &Replay) -> Result<String, Problem> {
        let replays = self.make_inner(REPLAYS)?;
        let output = Output::claim_new(|number| replays.join(format!("{}-{number}.replay", replay.game())))?;
        output.write(&replay.to_bytes())?;
        Ok(format!("{REPLAYS}/{}", output.path().file_name().unwrap_or_default().display()))
    }

    /// Makes a folder inside this one, if it is not there, and gives its path.
    pub fn make_inner(&self, inner: &str) -> Result<PathBuf, Problem> {
        // A step at a time, so that nothing is made beyond a link that leads out.
        inner.split('/').try_fold(self.path.clone(), |parent, name| {
            let folder = parent.join(name);
            let real = fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
            match real.map_err(|error| Problem::new(format!("cannot make the folder `{inner}`: {error}")))? {
                real if real.starts_with(&self.path) => Ok(real),
                _ => Err(Problem::new(format!("`{inner}` is a link that leads out of the studio's folder"))),
            }
        })
    }

    /// Where a file of the folder is, or would be written. A file that names a command is never written.
    pub fn place_for(&self, name: &str) -> Result<PathBuf, Problem> {
        self.subfolders.path_of(name)?;
        let local = &self.local(name);
        let path = self.path.join(local);
        let parent = path.parent().and_then(|parent| parent.canonicalize().ok());
        let is_new_here =
            parent.is_some_and(|parent| parent.starts_with(&self.path)) && path.symlink_metadata().is_err();
        let found = self.files().path_in_folder(local)?.or(is_new_here.then_some(path));
        let manifest = self.path.join(Program::MANIFEST).canonicalize().ok();
        let is_manifest =
            |path: &Path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(Program::MANIFEST));
        if is_manifest(Path::new(local))
            || found.as_deref().is_some_and(|it| is_manifest(it) || manifest.as_deref() == Some(it))
        {
            return Err(
                Problem::new("this file names a command, so the studio does not write it").in_file(name)
            );
        }
        found.ok_or_else(|| Problem::new("this must be a file in the studio's folder").in_file(name))
    }

    /// A file as it is in the folder, if it is there.
    pub fn stored(&self, name: &str) -> Result<Option<Source>, Problem> {
        let path = self.files().path_in_folder(&self.local(name))?;
        let read = |path| {
            Source::read(path).map(|source| source.renamed(name)).map_err(|problem| problem.in_file(name))
        };
        path.map(read).transpose()
    }

    /// The files that an engine might read.
    pub fn brains(&self) -> Vec<Source> {
        let is_brain = |name: &String| {
            cunning_runtime::engine_for(name).is_ok()
                && !name.ends_with(BrainTest::ENDING)
                && !["Cargo.toml", Program::MANIFEST].contains(&name.as_str())
        };
        names_in(&self.path)
            .into_iter()
            .filter(is_brain)
            .filter_map(|name| self.stored(&name).ok()?)
            .collect()
    }

    /// A user's game may call a file by its whole path, or by its path within a folder below this one.
    pub fn local(&self, name: &str) -> String {
        let inside = Path::new(name).strip_prefix(&self.path).ok().and_then(Path::to_str);
        let below = self.subfolders.path_of(name).ok().flatten();
        below.unwrap_or_else(|| inside.unwrap_or(name).trim_start_matches("./").to_owned())
    }

    pub fn files(&self) -> Files {
        Files::in_folder(&self.path)
    }

    pub fn replays(&self) -> Vec<ReplayListing> {
        let saved = names_in(&self.path.join(REPLAYS)).into_iter().map(|name| format!("{REPLAYS}/{name}"));
        let names = names_in(&self.path)
            .into_iter()
            .chain(saved)
            .filter(|name| name.ends_with(".replay") || name.ends_with(recording::ENDING));
        let listing = |name: String| {
            let modified = self.files().path_in_folder(&name).ok()??.metadata().ok()?.modified().ok()?;
            Some(ReplayListing { name, modified: modified.duration_since(UNIX_EPOCH).ok()?.as_secs_f64() })
        };
        let mut replays: Vec<_> = names.filter_map(listing).collect();
        replays.sort_by(|a, b| b.modified.total_cmp(&a.modified));
        replays.truncate(MOST_LISTED);
        replays
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn no_name_for_a_programs_manifest_can_be_written() {
        let temporary = tempfile::tempdir().unwrap();
        let path = temporary.path().canonicalize().unwrap();
        let folder = Folder::new(&[], path.clone(), FileLimits::USUAL);
        let is_refused =
            |name: &str| folder.place_for(name).is_err_and(|it| it.message.contains("names a command"));
        assert!(is_refused("cunning.toml") && is_refused("./Cunning.TOML"));

        fs::write(path.join("real.toml"), "").unwrap();
        assert!(folder.place_for("real.toml").is_ok());
        std::os::unix::fs::symlink("real.toml", path.join("cunning.toml")).unwrap();
        std::os::unix::fs::symlink("cunning.toml", path.join("guard.scxml")).unwrap();
        assert!(["cunning.toml", "real.toml", "guard.scxml"].into_iter().all(is_refused));
    }
}
