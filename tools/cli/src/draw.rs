use std::io::Write;
use std::path::PathBuf;

use cunning_core::games::Output;
use cunning_core::{Problem, Source};
use cunning_drawing::Drawing;

use crate::failure::Done;
use crate::host::Host;
use crate::output::stdout;

/// Draw a chart or a behaviour tree as SVG, as the studio does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cunning draw enemy.scxml > enemy.svg\n  cunning draw --host game.json --out guard.svg guard.xml"
)]
pub struct Draw {
    #[command(flatten)]
    host: Host,
    /// Write it to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A chart (.scxml) or a tree (.xml)
    file: PathBuf,
}

impl Draw {
    pub fn run(&self) -> Done {
        let is_own =
            |start: &[u8]| start.starts_with(b"<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"d-sheet\"");
        let output = self.out.as_ref().map(|path| Output::claim(path, "drawing", is_own)).transpose()?;
        let words: Vec<_> = self.host.kinds()?.into_iter().flatten().flat_map(|kind| kind.words).collect();
        let source = Source::read(&self.file)?;
        let refusal = |message: &str| Problem::new(message).in_file(source.name());
        let Drawing::Diagram { diagram, .. } = cunning_drawing::draw(&source, &words)? else {
            return Err(refusal("only charts (.scxml) and trees (.xml) can be drawn as SVG").into());
        };
        if diagram.items.iter().all(|item| item.parent == 0 && !item.kind.is_state()) {
            return Err(refusal("there is no state or node in this file").into());
        }
        match output {
            Some(output) => Ok(output.write(diagram.svg.as_bytes())?),
            None => Ok(write!(stdout(), "{}", diagram.svg)?),
        }
    }
}
