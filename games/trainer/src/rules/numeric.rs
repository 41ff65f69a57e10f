//! Views and actions as numbers. `docs/trainer.md` gives the layout.

use super::{Action, Order, Question, Sighting, TEAM_SIZE, View};
use crate::data::{Element, Move};

const ORDERS: [Order; 7] = [
    Order::Fast,
    Order::Wait,
    Order::Charged(0),
    Order::Charged(1),
    Order::Switch(0),
    Order::Switch(1),
    Order::Switch(2),
];
/// The ways to pick three of six, in order.
const PICKS: usize = 6 * 5 * 4;
const EACH_OWN: usize = 20;
const EACH_FOE: usize = 10;
const OF_THE_BATTLE: usize = 10 + TEAM_SIZE * (EACH_OWN + EACH_FOE);

fn picks() -> impl Iterator<Item = [usize; TEAM_SIZE]> {
    (0..216)
        .map(|number| [number / 36, number / 6 % 6, number % 6])
        .filter(|[a, b, c]| a != b && b != c && a != c)
}

fn numbered(element: Element) -> f32 {
    f32::from(element as u8)
}

pub fn observe(view: &View<'_>) -> Vec<f32> {
    let mut numbers = Vec::with_capacity(OF_THE_BATTLE + 2 * 6);
    numbers.extend([
        view.question().map_or(0.0, |question| f32::from(question as u8) + 1.0),
        view.time().1 as f32 / 1e3,
    ]);
    if let Some((own, foe)) = view.own().zip(view.foe()) {
        for (active, shields, in_flight, clock) in [
            (own.active, own.shields, own.in_flight, own.switch_clock),
            (foe.active, foe.shields, foe.in_flight, foe.switch_clock),
        ] {
            numbers.extend([active as f32, shields.into(), in_flight.into(), clock as f32 / 1e3]);
        }
        for fighter in &own.team {
            numbers.extend(fighter.types.map(numbered));
            numbers.extend([
                fighter.health() as f32,
                fighter.energy as f32,
                fighter.stages[0].into(),
                fighter.stages[1].into(),
            ]);
            numbers.extend([
                fighter.attack as f32,
                fighter.defence as f32,
                fighter.full_hp as f32,
                fighter.fast.turns.into(),
                f32::from(fighter.is_shadow),
            ]);
            let figures = |blow: &Move| [numbered(blow.element), blow.power as f32, blow.energy as f32];
            numbers.extend(
                [Some(&fighter.fast), fighter.charged().first(), fighter.charged().get(1)]
                    .into_iter()
                    .flat_map(|blow| blow.map_or([0.0; 3], figures)),
            );
        }
        let (mut gained, mut spent) = ([0.0; TEAM_SIZE], [0.0; TEAM_SIZE]);
        let energy = |id| view.league().named_move(id).figures.energy as f32;
        for seen in view.sightings().filter(|seen| seen.0 != view.side) {
            match seen.2 {
                Sighting::Landed(id) => gained[seen.1] += energy(id),
                Sighting::Threw(id) => spent[seen.1] += energy(id),
                _ => {}
            }
        }
        for (glimpse, (gained, spent)) in foe.team.iter().zip(gained.into_iter().zip(spent)) {
            numbers.extend(glimpse.map_or([0.0; EACH_FOE], |seen| {
                let (species, [attack, defence]) =
                    (view.league().species(seen.species), seen.stages.map(f32::from));
                let [first, second] = species.types.map(numbered);
                [
                    1.0,
                    seen.species.0.into(),
                    first,
                    second,
                    f32::from(species.is_shadow),
                    seen.health as f32,
                    attack,
                    defence,
                    gained,
                    spent,
                ]
            }));
        }
    }
    numbers.resize(OF_THE_BATTLE, 0.0);
    let rosters = [view.roster().iter().map(|fighter| fighter.species).collect(), view.foe_roster()];
    numbers.extend(
        rosters
            .iter()
            .flat_map(|roster: &Vec<_>| (0..6).map(|place| roster.get(place).map_or(-1.0, |id| id.0.into()))),
    );
    numbers
}

/// A list that is not being asked about has its first choice alone.
pub fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
    let (question, own) = (view.question(), view.own());
    let battle = own.and_then(|own| view.battle_against(*own));
    let is_legal = |order: Order| match (question, battle, order) {
        (Some(Question::Order), Some(battle), _) => battle.refusal(view.side, order).is_none(),
        (Some(Question::Replace), _, Order::Switch(place)) => {
            own.is_some_and(|own| own.reserves().any(|reserve| reserve == place))
        }
        (Some(Question::Replace), ..) => false,
        _ => order == Order::Fast,
    };
    let can_shield = question == Some(Question::Shield) && own.is_some_and(|own| own.shields > 0);
    let mut picks = vec![question == Some(Question::Pick); PICKS];
    picks[0] = true;
    vec![ORDERS.map(is_legal).into(), vec![true, can_shield], picks]
}

pub fn action(view: &View<'_>, chosen: &[usize]) -> Action {
    match (view.question(), ORDERS[chosen[0]]) {
        (Some(Question::Roster), _) => Action::Roster(view.stock_roster()),
        (Some(Question::Pick), _) => Action::Pick(picks().nth(chosen[2]).unwrap_or_default()),
        (Some(Question::Charge), _) => Action::Charge(100),
        (Some(Question::Shield), _) => Action::Shield(chosen[1] == 1),
        (Some(Question::Replace), Order::Switch(place)) => Action::Replace { place, pause: 0 },
        (Some(Question::Proceed), _) => Action::Proceed,
        (_, order) => Action::Order(order),
    }
}
