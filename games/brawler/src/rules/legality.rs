//! Which actions are refused.

use cunning_core::games::{AgentId, Seat};

use super::action::{Action, Order};
use super::view::View;
use super::{GANG_SEAT, HERO_SEAT, PARTNER_SEAT};

impl Action {
    pub(super) fn check(&self, seat: Seat, view: &View<'_>) -> Result<(), String> {
        match (seat, self) {
            (HERO_SEAT, Action::Hero(pad)) if pad.x.unsigned_abs().max(pad.z.unsigned_abs()) > 1 => {
                Err("a direction is -1, 0 or 1".to_owned())
            }
            (HERO_SEAT, Action::Hero(_)) => Ok(()),
            (PARTNER_SEAT, Action::Partner(order)) => check_order(view.partner.id, *order, view),
            (GANG_SEAT, Action::Gang(orders)) => {
                if !orders.is_sorted_by(|a, b| a.0 < b.0) {
                    return Err("give each enemy one order, in order of id".to_owned());
                }
                orders.iter().try_for_each(|&(id, order)| {
                    match view.enemies.iter().any(|enemy| enemy.id == id) {
                        true => check_order(id, order, view),
                        false => Err(format!("there is no enemy {}", id.0)),
                    }
                })
            }
            _ => Err("that action belongs to another seat".to_owned()),
        }
    }
}

fn check_order(id: AgentId, order: Order, view: &View<'_>) -> Result<(), String> {
    if order.walk.iter().any(|part| part.unsigned_abs() > Order::FULL_SPEED.unsigned_abs()) {
        return Err("nobody walks faster than full speed".to_owned());
    }
    match (order.deed, view.body(id)) {
        (Some(deed), Some(body)) if !view.knows(body, deed) => Err(format!("agent {} cannot {deed:?}", id.0)),
        _ => Ok(()),
    }
}
