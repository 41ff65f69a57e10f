//! A game with no picture: guards walk round a yard, and a thief runs round it the other way.

use cunning_core::Shape;
use std::f32::consts::TAU;
use std::time::Duration;

use cunning_attach::Link;
use cunning_statechart::{
    Agent, Chart, Detail, Event, Host, Problems, Scratch, Seed, Source, Trail, Vocabulary,
};

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK: Duration = Duration::from_micros(1_000_000 / TICKS_PER_SECOND as u64);
/// Metres round the yard.
const ROUND: f32 = 120.0;

pub struct Body {
    place: f32,
    distance: f32,
    pace: f32,
    stamina: f32,
}

impl Host for Body {
    type Context<'a> = Body;
}

pub fn words() -> Vocabulary<Body> {
    Vocabulary::<Body>::new()
        .fact("distance", "Metres to the thief.", |body| body.distance)
        .fact("stamina", "From 0 to 100.", |body| body.stamina)
        .action("pace(speed)", "Sets his speed, in metres a second.", |body, speed: f32| body.pace = speed)
        .event("noise", &[], "The thief has knocked something over.")
}

pub struct Yard {
    pub chart: Chart<Body>,
    guards: Vec<(Agent, Body)>,
    scratch: Scratch,
}

impl Yard {
    pub fn new(count: u64) -> Result<Yard, Problems> {
        let chart = Chart::compile(&Source::new("guard.scxml", include_str!("../guard.scxml")), &words())?;
        let (mut guards, mut scratch) = (Vec::new(), Scratch::new());
        for id in 0..count {
            let mut body =
                Body { place: id as f32 * 37.0 % ROUND, distance: ROUND, pace: 0.0, stamina: 100.0 };
            guards.push((chart.start(Seed(id), &mut body, &mut scratch)?, body));
        }
        Ok(Yard { chart, guards, scratch })
    }

    pub fn step(&mut self, tick: u32, mut link: Option<&mut Link>) {
        let is_noisy = tick % (5 * TICKS_PER_SECOND) == 60;
        if let Some(link) = &mut link {
            link.frame(tick);
            link.roster(|| (0..self.guards.len() as u64).map(|id| (id, format!("guard-{id}"))));
            for source in link.reloads() {
                match self.reload(&source) {
                    Ok(()) => link.offer(&source, self.chart.parts()),
                    Err(problems) => link.refuse(problems),
                }
            }
            if is_noisy {
                link.mark("the thief knocks something over");
            }
            let on_the_wall = |place: f32| [f32::cos, f32::sin].map(|axis| 50.0 * axis(place / ROUND * TAU));
            let guards = (0..20).zip(&self.guards);
            link.draw("guards", || {
                guards.map(|(id, guard): (u64, _)| Shape::point(on_the_wall(guard.1.place), 1.5).of(id))
            });
        }
        let (Yard { chart, guards, scratch }, link) = (self, link.as_deref());
        let thief = ROUND - (tick as f32 * 0.25) % ROUND;
        for (id, (agent, body)) in (0..).zip(guards) {
            body.place = (body.place + body.pace / 60.0) % ROUND;
            body.distance = (body.place - thief).abs().min(ROUND - (body.place - thief).abs());
            body.stamina = (body.stamina + (1.5 - body.pace) / 8.0).clamp(0.0, 100.0);

            let trace = link.and_then(|link| link.trace(id));
            scratch.detail = if trace.is_some() { Detail::Decisions } else { Detail::Nothing };
            let heard =
                if is_noisy { chart.send(agent, &Event::new("noise"), body, scratch) } else { Ok(()) };
            // A guard whose chart loops stands still until the next reload, and the game goes on.
            if let Err(problem) = heard.and_then(|()| chart.advance(agent, TICK, body, scratch)) {
                body.pace = 0.0;
                link.inspect(|link| link.report_fault(&problem));
            }
            if let Some(mut trace) = trace {
                trace.decided(scratch.drain_decisions()).entered(scratch.drain_entered());
                trace.doing(|| chart.doing(agent)).knows(|| chart.facts(body));
                trace.mind("statechart", || {
                    chart.picture(agent, &Trail::default(), |handle| handle.0.to_string())
                });
            }
        }
    }

    fn reload(&mut self, source: &Source) -> Result<(), Problems> {
        let (edited, mut guards) = (Chart::compile(source, &words())?, Vec::new());
        self.scratch.detail = Detail::Nothing;
        for (agent, body) in &mut self.guards {
            let mut agent = agent.clone();
            edited.adopt(&mut agent, &self.chart, body, &mut self.scratch)?;
            guards.push(agent);
        }
        self.guards.iter_mut().zip(guards).for_each(|(guard, agent)| guard.0 = agent);
        self.chart = edited;
        Ok(())
    }
}
