//! Views and actions as numbers. The second seat's map is turned half round, so that both learn from one corner.

use super::{Action, Cell, Kind, View};

/// Rock, buildable and dark; then the health of each of four kinds, own and enemy.
const PLANES: usize = 11;

fn cell_count(view: &View<'_>) -> usize {
    (view.terrain.width * view.terrain.height) as usize
}

/// Its own inverse.
fn turned(view: &View<'_>, index: usize) -> usize {
    if view.side == 0 { index } else { cell_count(view) - 1 - index }
}

fn place(view: &View<'_>, plane: usize, cell: Cell) -> usize {
    plane * cell_count(view) + turned(view, view.terrain.index(cell))
}

pub fn observe(view: &View<'_>) -> Vec<f32> {
    let mut numbers = vec![0.0; PLANES * cell_count(view)];
    view.terrain.rocks().for_each(|cell| numbers[place(view, 0, cell)] = 1.0);
    view.sites().into_iter().for_each(|cell| numbers[place(view, 1, cell)] = 1.0);
    for structure in &view.board.structures {
        numbers[place(view, 2, structure.cell)] = f32::from(!structure.is_powered());
        let plane =
            3 + structure.kind as usize + if structure.side == view.side { 0 } else { Kind::ALL.len() };
        numbers[place(view, plane, structure.cell)] =
            structure.health as f32 / view.rules.of(structure.kind).health as f32;
    }
    numbers.extend([view.resources, view.recharge.0, view.tick.0].map(|number| number as f32));
    numbers
}

pub fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
    let mut legal = vec![false; 1 + 4 * cell_count(view)];
    legal[0] = true;
    let builds = view
        .sites()
        .into_iter()
        .flat_map(|cell| (0..3).map(move |plane| (plane, cell, Action::Build(Kind::BUILT[plane], cell))));
    let scraps = view.board.of(view.side).map(|own| (3, own.cell, Action::Scrap(own.cell)));
    builds
        .chain(scraps)
        .for_each(|(plane, cell, action)| legal[1 + place(view, plane, cell)] = view.check(action).is_ok());
    vec![legal]
}

pub fn action(view: &View<'_>, chosen: usize) -> Action {
    let Some(chosen) = chosen.checked_sub(1) else { return Action::Wait };
    let index = turned(view, chosen % cell_count(view)) as i32;
    let cell = Cell { x: index % view.terrain.width, y: index / view.terrain.width };
    Kind::BUILT.get(chosen / cell_count(view)).map_or(Action::Scrap(cell), |&kind| Action::Build(kind, cell))
}
