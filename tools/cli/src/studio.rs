use std::io::{self, Write};
use std::num::NonZeroU16;
use std::str::FromStr;
use std::time::Duration;

use cunning_catalog::GAMES;
use cunning_core::Problem;
use cunning_studio::Studio;

use crate::failure::{Done, Failure};
use crate::host::Host;
use crate::limit_options::LimitOptions;

/// The same port each time keeps bookmarks and the links in reports working.
const USUAL_PORT: u16 = 4747;
/// How long a browser has to read the file that leads it to the studio.
const REDIRECT_LASTS: Duration = Duration::from_secs(120);

/// Play, watch, replay and debug in the browser. Game files in the current folder reload when saved
#[derive(clap::Args, Default)]
#[command(after_help = "Example:\n  cunning studio --port 8000 --no-open")]
pub struct Open {
    /// Show the agents of your own game, which listens on this port of 127.0.0.1. For one in JavaScript, write `web`
    #[arg(long, value_name = "PORT")]
    attach: Option<Attach>,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    server: Serve,
}

#[derive(Clone, Copy)]
enum Attach {
    Port(NonZeroU16),
    Web,
}

impl FromStr for Attach {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Attach, Self::Err> {
        match text {
            "web" => Ok(Attach::Web),
            _ => text.parse().map(Attach::Port).map_err(|_| "expected a port from 1 to 65535, or `web`"),
        }
    }
}

#[derive(clap::Args, Default)]
pub struct Serve {
    /// The port on 127.0.0.1; 0 takes any free one [default: 4747, or any if that is busy]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Open {
    pub fn run(&self) -> Done {
        let (kinds, mut studio) = (self.host.kinds()?, self.server.bind(self.limits)?);
        kinds.into_iter().for_each(|kinds| studio.host(kinds));
        match self.attach {
            Some(Attach::Port(port)) => studio.attach(port.get()),
            Some(Attach::Web) => eprintln!("Give your game this address: {}", studio.attach_web()),
            None => {}
        }
        self.server.serve(studio)
    }
}

impl Serve {
    /// On the usual port, or on any if that is busy.
    pub fn usual(no_open: bool) -> Serve {
        Serve { port: None, no_open }
    }

    pub fn bind(&self, options: LimitOptions) -> Result<Studio, Failure> {
        let bind = |port| Studio::bind(GAMES, ".".into(), port, options.limits());
        let Some(port) = self.port else { return Ok(bind(USUAL_PORT).or_else(|_| bind(0))?) };
        bind(port).map_err(|error| {
            let problem = Problem::new(format!("cannot listen on port {port}: {error}"));
            problem.with_help("leave out --port to take a free one").into()
        })
    }

    pub fn serve(&self, studio: Studio) -> Done {
        writeln!(io::stdout(), "{}", studio.address())?;
        eprintln!("The studio is running. Press Ctrl+C to stop it.");
        eprintln!(
            "If no page opens, open the address above. Keep it to yourself: it gives access to this folder."
        );
        if !self.no_open
            && let Ok(redirect) = studio.write_redirect()
        {
            // A text browser would hold the thread until it is closed.
            std::thread::spawn(move || {
                if webbrowser::open(&redirect.to_string_lossy()).is_err() {
                    eprintln!("No browser could be started: open the address above in one.");
                }
                std::thread::sleep(REDIRECT_LASTS);
                std::fs::remove_file(redirect)
            });
        }
        Ok(studio.serve()?)
    }
}
