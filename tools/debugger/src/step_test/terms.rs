//! How a test spells terms. One that its language cannot write, such as `sees(NaN)`, has its bytes after it.

use base64::prelude::{BASE64_STANDARD, Engine};
use cunning_core::{Problem, Source};
use cunning_engine::{decode, encode};
use cunning_logic::prolog::{Reader, Spelt};
use cunning_runtime::{Term, answer};

const EXACTLY: &str = " %exactly ";

#[derive(Clone, Copy)]
pub enum Syntax {
    AgentSpeak,
    Prolog,
    /// The arguments alone, in AgentSpeak's spelling: `orc, 3`.
    Row,
}

/// With its variables numbered in the order written, as reading numbers them.
pub fn renumbered(term: &Term) -> Term {
    let mut slots = Vec::new();
    term.renumbered(&mut |slot| {
        let known = slots.iter().position(|&it| it == slot);
        known.unwrap_or_else(|| {
            slots.push(slot);
            slots.len() - 1
        }) as u32
    })
}

impl Syntax {
    pub fn spell(self, term: &Term) -> String {
        let (shown, bytes) = (self.show(term), encode(&renumbered(term)));
        match self.read(&shown) {
            Ok(read) if encode(&renumbered(&read)) == bytes => shown,
            _ => format!("{shown}{EXACTLY}{}", BASE64_STANDARD.encode(encode(term))),
        }
    }

    pub fn read(self, text: &str) -> Result<Term, Problem> {
        let exact = text.rsplit_once(EXACTLY).and_then(|(shown, bytes)| {
            Some((shown, decode::<Term>(&BASE64_STANDARD.decode(bytes).ok()?).ok()?))
        });
        match exact {
            Some((shown, term)) if self.show(&term) == shown => Ok(term),
            Some(_) => Err(Problem::new("this term has been edited, but the bytes after it have not")
                .with_help(format!("delete from `{}` on", EXACTLY.trim()))),
            None => self
                .parse(text)
                .map_err(|problem| Problem::new(format!("cannot read `{text:.80}`: {}", problem.message))),
        }
    }

    fn show(self, term: &Term) -> String {
        match self {
            Syntax::AgentSpeak => term.to_string(),
            Syntax::Prolog => Spelt(term).to_string(),
            Syntax::Row => term.arguments().iter().map(Term::to_string).collect::<Vec<_>>().join(", "),
        }
    }

    fn parse(self, text: &str) -> Result<Term, Problem> {
        match self {
            Syntax::AgentSpeak => text.parse(),
            Syntax::Prolog => Ok(Reader::new(&Source::new("term", text))?.only_term()?.term),
            Syntax::Row => match format!("[{text}\n]").parse::<Term>()? {
                row if row.is_list() && row.ending().is_nil() => Ok(answer(row.items().cloned())),
                _ => Err(Problem::new("expected terms with commas between them")),
            },
        }
    }
}
