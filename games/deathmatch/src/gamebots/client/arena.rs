//! All that a client knows of a level, which is what the server's handshake said.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::{Problem, Source};
use cunning_gamebots::{Message, ParseError};

use crate::gamebots::{classes, link_flags, printable, units};
use crate::level::{Item, Level};
use crate::nav::{Atlas, Door, Edge, Graph, Point, Way};
use crate::rules::is_in_reach;

/// The largest of Unreal's own levels has about 2,000 points.
const MOST_POINTS: usize = 4096;
const MOST_ITEMS: usize = 1024;
const MOST_LINKS: usize = 64;
const UNUSABLE: u32 = link_flags::FLY | link_flags::LADDER | link_flags::FORBIDDEN | link_flags::PLAYERS_ONLY;

pub struct Arena {
    /// Its source is the handshake.
    pub level: Arc<Level>,
    pub graph: Graph,
    pub atlas: Arc<Atlas>,
    pub facts: Facts,
}

/// The handshake's figures and ids.
#[derive(Default)]
pub struct Facts {
    pub name: String,
    pub frag_limit: Option<f64>,
    pub minutes: Option<f64>,
    pub weapons_stay: bool,
    /// Each id and name, the bot's own first.
    pub players: Vec<(String, String)>,
    /// By the id of an item, or of the point where it lies.
    pub items: BTreeMap<String, usize>,
    /// By their ids: each one's number, and its height in the handshake.
    pub movers: BTreeMap<String, (usize, f32)>,
}

#[derive(Default)]
struct Reader<'a> {
    facts: Facts,
    points: Vec<Point>,
    point_ids: BTreeMap<&'a str, u32>,
    /// The point that each starts from, the id that it leads to, and its flags.
    links: Vec<(u32, &'a str, u32)>,
    /// Each with its id and that of its point.
    items: Vec<(Item, &'a str, Option<&'a str>)>,
}

impl Arena {
    pub fn read(handshake: &Source) -> Result<Arena, Problem> {
        let (mut reader, mut start) = (Reader::default(), 0);
        reader.facts.players.push(Default::default());
        for line in handshake.text().split_inclusive('\n') {
            let refuse = |why: String| handshake.error(start..start + line.trim_end().len(), why);
            Message::parse(line)
                .and_then(|it| reader.read(&it))
                .map_err(|error| refuse(error.to_string()))?;
            for (count, limit, what) in [
                (reader.points.len(), MOST_POINTS, "navigation points"),
                (reader.items.len(), MOST_ITEMS, "items"),
            ] {
                if count > limit {
                    return Err(refuse(format!("this is past the limit of {limit} {what}")));
                }
            }
            start += line.len();
        }
        Ok(reader.finish(handshake))
    }
}

impl<'a> Reader<'a> {
    fn mover(&mut self, id: &str) -> &mut (usize, f32) {
        let number = self.facts.movers.len();
        self.facts.movers.entry(id.to_owned()).or_insert((number, 0.0))
    }

    fn read(&mut self, message: &Message<'a>) -> Result<(), ParseError> {
        let (id, location) = (message.text("Id").unwrap_or_default(), message.vector("Location")?);
        let name = || printable(message.text("Name").unwrap_or(id));
        match (message.kind(), location) {
            ("NFO", _) => {
                let facts = &mut self.facts;
                facts.name = printable(message.text("Level").unwrap_or_default());
                (facts.frag_limit, facts.minutes) =
                    (message.number("FragLimit")?, message.number("TimeLimit")?);
                facts.weapons_stay = message.flag("WeaponStay")?;
            }
            ("NAV", Some(location)) => {
                let mover = message.text("Mover").map(|id| self.mover(id).0);
                self.point_ids.insert(id, self.points.len() as u32);
                self.points.push(Point {
                    position: units::location_in(location),
                    is_teleporter: message.flag("Teleporter")?,
                    is_pad: message.flag("JumpPad")?,
                    lift_centre: mover.filter(|_| message.flag("LiftCenter") == Ok(true)),
                    ..Point::default()
                });
            }
            ("INGP", _) if !self.points.is_empty() => {
                let flags = message.number("Flags")?.unwrap_or(0.0) as u32;
                self.links.push((self.points.len() as u32 - 1, id, flags));
            }
            ("MOV", Some(location)) => self.mover(id).1 = units::vector_in(location).z,
            ("INV", Some(location)) if !message.flag("Dropped")? => {
                let goods = message.text("Type").and_then(classes::goods_named);
                let item = goods.map(|goods| Item { goods, position: units::location_in(location) });
                self.items.extend(item.map(|item| (item, id, message.text("NavPointId"))));
            }
            ("PLR", _) => self.facts.players.push((id.to_owned(), name())),
            ("CONFCH", _) => self.facts.players[0].1 = name(),
            ("INITED", _) => self.facts.players[0].0 = message.text("BotId").unwrap_or_default().to_owned(),
            _ => {}
        }
        Ok(())
    }

    fn finish(self, handshake: &Source) -> Arena {
        let Reader { mut facts, mut points, point_ids, links, items } = self;
        for (index, &(item, id, point_id)) in items.iter().enumerate() {
            facts.items.extend([id].into_iter().chain(point_id).map(|id| (id.to_owned(), index)));
            let beside = || points.iter().position(|point| is_in_reach(point.position, item.position));
            if let Some(at) = point_id.and_then(|id| point_ids.get(id)).map(|&at| at as usize).or_else(beside)
            {
                points[at].item = Some(index);
            }
        }
        let mut graph = Graph::default();
        // A bot must have somewhere to go.
        if points.iter().any(Point::is_firm) {
            points.iter().for_each(|&point| _ = graph.0.add_node(point));
            for (from, id, flags) in links.into_iter().filter(|link| link.2 & UNUSABLE == 0) {
                if let Some(&to) = point_ids.get(id).filter(|_| graph.links(from).count() < MOST_LINKS) {
                    let [start, end] = [from, to].map(|at| points[at as usize]);
                    let edge = Edge::new(start.position, end.position, way(&start, &end, flags), Door::None);
                    graph.0.add_edge(from.into(), to.into(), edge);
                }
            }
        }
        let items: Vec<Item> = items.into_iter().map(|item| item.0).collect();
        let atlas = Arc::new(Atlas::of_graph(&graph, &items));
        Arena { level: Arc::new(Level::without_walls(handshake.clone(), items)), graph, atlas, facts }
    }
}

fn way(from: &Point, to: &Point, flags: u32) -> Way {
    match flags {
        _ if from.lift_centre.or(to.lift_centre).is_some() => Way::Ride,
        _ if from.is_pad => Way::Pad,
        _ if from.is_teleporter && to.is_teleporter && flags & link_flags::SPECIAL != 0 => Way::Teleport,
        _ if flags & link_flags::SWIM != 0 => Way::Swim,
        _ if flags & link_flags::JUMP != 0 => Way::Jump,
        _ => Way::Walk,
    }
}
