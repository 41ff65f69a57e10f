//! The centres as an AgentSpeak character has them: its own copy, filled from its view, so that it can read nothing else.

use std::fmt::Write;
use std::sync::LazyLock;

use cunning_bdi::{Host, Vocabulary};
use cunning_core::Seed;
use cunning_tuples::{
    Access, Centres, Client, Laws, Primitive, Reply, Request, Symbol, Term, with_primitives,
};
use serde::{Deserialize, Serialize};

use crate::rules::{Floor, View, WORDS, Way};

pub static ACTIONS: LazyLock<Vocabulary<Senses>> =
    LazyLock::new(|| with_primitives(Vocabulary::new().closed()));
static PERCEPTS: LazyLock<[Symbol; 6]> =
    LazyLock::new(|| ["turn", "me", "sees", "trap", "alive", "move"].map(Symbol::new));

#[derive(Clone, Serialize, Deserialize)]
pub struct Senses {
    centres: Centres,
    client: Client,
    floor: Floor,
    /// Until it has moved.
    legal: Vec<Way>,
    pub moved: Option<Way>,
}

impl Host for Senses {
    type Context<'a> = Senses;
}

impl Senses {
    pub fn new(seed: Seed) -> Senses {
        let mut centres = Centres::new(seed);
        for name in [WORDS.hell, WORDS.arena] {
            centres.install(name.name(), &Laws::default());
        }
        Senses { centres, client: Client::new("me"), floor: Floor::default(), legal: Vec::new(), moved: None }
    }

    pub fn begin_turn(&mut self, view: &View<'_>) -> Result<(), cunning_core::Problem> {
        let ([turn, me, sees, trap, alive, _], words) = (*PERCEPTS, &*WORDS);
        self.client.withdraw_unwanted(&mut self.centres)?;
        let mut set = |centre, tuples: Vec<Term>| {
            self.centres.request(me, centre, Request::new(Primitive::Set, tuples.into())).map(drop)
        };
        if self.floor != *view.floor {
            self.floor = view.floor.clone();
            let walls = view
                .floor
                .cells()
                .filter(|&cell| !view.floor.is_open(cell))
                .map(|cell| Term::literal(words.wall, (cell.x, cell.y)));
            set(
                words.hell,
                [Term::literal(words.dungeon, (view.floor.width, view.floor.height))]
                    .into_iter()
                    .chain(walls)
                    .collect(),
            )?;
        }
        let mut percepts = vec![Term::literal(turn, (view.round,))];
        percepts.extend(view.seen.iter().flatten().map(|figure| {
            Term::literal(
                if figure.seat == view.seat { me } else { sees },
                (words.characters[figure.seat], figure.cell.x, figure.cell.y, figure.life),
            )
        }));
        percepts.extend(view.traps.iter().map(|cell| Term::literal(trap, (cell.x, cell.y))));
        percepts.extend(
            words
                .characters
                .into_iter()
                .zip(view.living)
                .filter(|pair| pair.1)
                .map(|pair| Term::literal(alive, (pair.0,))),
        );
        (self.legal, self.moved) = (Way::ALL.into_iter().filter(|&way| view.allows(way)).collect(), None);
        set(words.arena, percepts)
    }
}

impl Access for Senses {
    fn ask(&mut self, centre: Symbol, request: Request) -> Reply {
        use Primitive::*;
        match request.primitive() {
            Out if centre == WORDS.arena && self.moved.is_none() => {
                let is_meant = |way: &Way| *request.term() == Term::literal(PERCEPTS[5], (way.name(),));
                self.moved = self.legal.iter().copied().find(is_meant);
                self.moved.map_or(Reply::Failed, |_| Reply::Done(request.term().clone()))
            }
            Rd | Rdp | Urd | Urdp | RdAll | No | Nop | Uno | Unop | NoAll => {
                self.client.ask(&mut self.centres, centre, request).unwrap_or(Reply::Failed)
            }
            In | Inp | Uin | Uinp | InAll if centre == WORDS.arena => {
                self.client.ask(&mut self.centres, centre, request).unwrap_or(Reply::Failed)
            }
            _ => Reply::Failed,
        }
    }
}

pub fn reference() -> String {
    let mut page = include_str!("reference.md").to_owned();
    for word in ACTIONS.words() {
        let _ = writeln!(page, "| `{}` | {} |", word.signature, word.about);
    }
    page
}
