//! The game has no window, so these layers are all its graphics.

use cunning_runtime::Shape;

use crate::museum::MUSEUM;
use crate::person::{Person, Role};
use crate::vector::Vector;
use crate::world::{STEP, THIEF, World};

type Layer = (&'static str, fn(&World) -> Vec<Shape>);

/// The lowest first.
pub const LAYERS: [Layer; 6] = [
    ("sight", sight),
    ("walls", walls),
    ("routes", routes),
    ("loot", loot),
    ("people", people),
    ("words", words),
];

const AMBER: u32 = 0xffd166;
const RED: u32 = 0xff5a5a;
const GREEN: u32 = 0x6fdc9a;
const BLUE: u32 = 0x6cc7ff;
const PINK: u32 = 0xff8ae2;
const GREY: u32 = 0x8d83a3;
/// A guard's sight is drawn as this many thin cones, so that walls cast shadows in it.
const RAYS: u32 = 24;

fn everyone(world: &World) -> impl Iterator<Item = (u64, &Person)> {
    (0..).zip(&world.people)
}

fn colour_of(person: &Person) -> u32 {
    match person.role {
        Role::Thief => GREEN,
        Role::Guard => AMBER,
        Role::Captain | Role::Radio => BLUE,
    }
}

fn square(at: Vector, half: f64) -> Shape {
    let corner = Vector::new(half, half);
    Shape::boxed((at - corner).place(), (at + corner).place())
}

/// The studio widens its view to take in whatever is drawn.
fn indoors(at: Vector) -> Vector {
    Vector::new(at.x.clamp(0.0, MUSEUM.width as f64), at.y.clamp(0.0, MUSEUM.height as f64))
}

fn sight(world: &World) -> Vec<Shape> {
    let angle = world.rules.angle.to_radians();
    let (width, range) = (angle / f64::from(RAYS), world.guards_sight());
    let guards = everyone(world).filter(|(_, person)| person.role == Role::Guard);
    let rays = guards.flat_map(|guard| (0..RAYS).map(move |ray| (guard, f64::from(ray) + 0.5)));
    let cone = |((who, guard), ray): ((u64, &Person), f64)| {
        let towards = Vector::from_angle(ray * width - angle / 2.0).turned(guard.facing);
        let mut along = (1..).map(|step| f64::from(step) * 0.1).take_while(|&metres| metres < range);
        let wall = along.find(|&metres| MUSEUM.is_wall(MUSEUM.tile(guard.at + towards * metres)));
        let colour = if guard.senses.sees(THIEF as u64) { RED } else { AMBER };
        let reach = wall.unwrap_or(range) as f32;
        Shape::cone(guard.at.place(), towards.place(), width as f32, reach).colour(colour).of(who)
    };
    rays.map(cone).collect()
}

fn walls(_: &World) -> Vec<Shape> {
    let (width, height) = (MUSEUM.width as f32, MUSEUM.height as f32);
    let cells = MUSEUM.tiles().map(|tile| MUSEUM.is_wall(tile));
    let mut shapes = vec![Shape::grid([0.0, 0.0], [width, height], MUSEUM.width as u32, cells)];
    for exit in MUSEUM.marked(b'E') {
        shapes.extend(
            [square(exit, 0.5), Shape::label((exit + Vector::new(0.0, 1.0)).place(), "exit")]
                .map(|it| it.colour(GREEN)),
        );
    }
    shapes
}

fn routes(world: &World) -> Vec<Shape> {
    let route = |(who, person): (u64, &Person)| {
        let places = person.route.iter().chain([&person.at]).copied().map(Vector::place);
        let is_routine = person.role == Role::Guard && !person.is_running;
        Shape::path(places).colour(if is_routine { GREY } else { colour_of(person) }).of(who)
    };
    everyone(world).filter(|(_, person)| !person.route.is_empty()).map(route).collect()
}

fn loot(world: &World) -> Vec<Shape> {
    let cases = MUSEUM.marked(b'*').into_iter().map(|case| square(case, 0.42).colour(GREY));
    cases.chain(world.jewels.iter().map(|&jewel| Shape::point(jewel.place(), 0.25).colour(PINK))).collect()
}

fn people(world: &World) -> Vec<Shape> {
    let body = |(who, person): (u64, &Person)| {
        Shape::point(person.at.place(), 0.38).colour(colour_of(person)).of(who)
    };
    let mut shapes: Vec<Shape> = everyone(world).map(body).collect();
    let thief = &world.people[THIEF];
    for carried in 0..MUSEUM.marked(b'*').len() - world.jewels.len() {
        let at = thief.at - thief.facing * 0.55 + thief.facing.left() * (carried as f64 - 1.0) * 0.3;
        shapes.push(Shape::point(at.place(), 0.14).colour(PINK));
    }
    if let Some((at, time)) = world.noise.filter(|(_, time)| world.time() - time < 0.4) {
        let radius = world.rules.guard.hearing * (world.time() - time + STEP) / 0.4;
        let round = (0..=32).map(|step| Vector::from_angle(f64::from(step) * std::f64::consts::TAU / 32.0));
        shapes.push(Shape::path(round.map(|out| indoors(at + out * radius).place())).colour(GREY));
    }
    shapes
}

fn words(world: &World) -> Vec<Shape> {
    let above = |person: &Person| (person.at + Vector::new(0.0, 1.1)).place();
    let speech = |(who, person): (u64, &Person)| {
        let (line, _) = person.speech.as_ref().filter(|(_, time)| world.time() - time < 2.0)?;
        Some(Shape::label(above(person), line).of(who))
    };
    let mut shapes: Vec<Shape> = everyone(world).filter_map(speech).collect();
    if world.cracked > 0.0 {
        let share = (100.0 * world.cracked / world.rules.cracking).min(100.0);
        shapes.push(Shape::label(above(&world.people[THIEF]), format!("{share:.0}%")).colour(PINK));
    }
    let banner = match world.outcome {
        Some(outcome) => Some((outcome.to_string().to_uppercase(), AMBER)),
        None => world.is_alarm_on().then(|| ("ALARM".to_owned(), RED)),
    };
    let top = [MUSEUM.width as f32 / 2.0, MUSEUM.height as f32 - 0.5];
    shapes.extend(banner.map(|(text, colour)| Shape::label(top, text).colour(colour)));
    shapes
}
