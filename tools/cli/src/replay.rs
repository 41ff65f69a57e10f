use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::Problem;
use cunning_core::games::{GameDescriptor, Progress};
use serde_json::json;

use crate::failure::{Done, print_json};
use crate::limit_options::LimitOptions;
use crate::output::stdout;
use crate::studio::Serve;

/// Open a replay in the studio, or check that it plays as recorded
#[derive(clap::Args)]
#[command(about = "Open a replay in the studio, or check that it plays as recorded")]
#[command(after_help = "Example:\n  cunning replay r.replay --verify")]
pub struct Open {
    /// Written by `cunning match --record`, by the studio or by your own game; or RESULTS@MATCH, from a report of the lab
    file: PathBuf,
    /// Re-run its actions by the rules, and compare the checksums on the way. For your own game, re-run its brains
    #[arg(long)]
    verify: bool,
    /// Print the verification as JSON
    #[arg(long, requires = "verify")]
    json: bool,
    /// Print one line of JSON for each tick: an array with each seat's action, or null
    #[arg(long, conflicts_with = "verify")]
    actions: bool,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    studio: Serve,
}

impl Open {
    pub fn run(&self) -> Done {
        let watchdog = self.limits.watch(&self.file);
        if let Some(recording) = crate::recording::open(&self.file)? {
            if self.verify {
                return crate::recording::verify(&recording, self.json);
            } else if self.actions {
                let problem =
                    Problem::new("a recording of your own game has no seats, and so no actions of seats");
                return Err(problem.with_help("`cunning why` shows what its brains decided").into());
            }
            drop(watchdog);
            let mut studio = self.studio.bind(self.limits)?;
            studio.show_recording(&self.file.file_name().unwrap_or_default().to_string_lossy(), recording);
            return self.studio.serve(studio);
        }
        let replay = cunning_lab::open_replay(GAMES, &self.file.to_string_lossy(), |name| Ok(name.into()))?;
        let game = GameDescriptor::find(GAMES, replay.game())?;
        if self.actions {
            let (mut playing, mut out) = (game.play_back(Arc::new(replay))?, BufWriter::new(stdout()));
            while playing.step()? == Progress::Played {
                writeln!(out, "{}", playing.last_actions())?;
            }
            return Ok(out.flush()?);
        }
        if !self.verify {
            drop(watchdog);
            let mut studio = self.studio.bind(self.limits)?;
            studio.show_replay(&self.file.file_name().unwrap_or_default().to_string_lossy(), replay);
            return self.studio.serve(studio);
        }

        let mut playing = game.play_back(Arc::new(replay))?;
        playing.run()?;
        let (name, seed, ticks) = (game.info().name, playing.setup().seed.0, playing.tick());
        let checksum = format!("{:016x}", playing.checksum());
        if self.json {
            return print_json(
                &json!({ "game": name, "seed": seed, "ticks": ticks, "checksum": checksum, "verified": true }),
            );
        }
        Ok(writeln!(stdout(), "verified: {name}, seed {seed}, {ticks} ticks, checksum {checksum}")?)
    }
}
