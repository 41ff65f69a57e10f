//! Leaves out what an editor or a compiler would: TrenchBroom's layers that are omitted from export, and `_omitbrushes`.

use std::collections::BTreeMap;

use super::read::Entity;

/// Older files number their layers and their groups apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder<'a> {
    DefaultLayer,
    Layer(&'a str),
    Group(&'a str),
}

fn is_set(entity: &Entity<'_>, key: &str) -> bool {
    entity.text(key).is_some_and(|value| !["", "0"].contains(&value))
}

/// The layer or the group that an entity stands for.
fn as_holder<'a>(entity: &Entity<'a>) -> Option<Holder<'a>> {
    match entity.text("_tb_type") {
        _ if entity.class() == "worldspawn" => Some(Holder::DefaultLayer),
        Some("_tb_layer") => Some(Holder::Layer(entity.text("_tb_id").unwrap_or_default())),
        Some("_tb_group") => entity.text("_tb_id").map(Holder::Group),
        _ => None,
    }
}

fn holder_of<'a>(entity: &Entity<'a>) -> Holder<'a> {
    let named = entity.text("_tb_group").map(Holder::Group).or(entity.text("_tb_layer").map(Holder::Layer));
    let own = as_holder(entity).filter(|own| !matches!(own, Holder::Group(_)));
    own.or(named).unwrap_or(Holder::DefaultLayer)
}

/// The world stays even if its layer is omitted, since it holds the level's settings.
pub fn exported<'a>(entities: Vec<Entity<'a>>) -> Vec<Entity<'a>> {
    let mut members = BTreeMap::<_, Vec<usize>>::new();
    entities.iter().enumerate().for_each(|(index, it)| members.entry(holder_of(it)).or_default().push(index));
    let layers = entities.iter().filter(|entity| is_set(entity, "_tb_layer_omit_from_export"));
    let (mut open, mut is_omitted): (Vec<_>, _) =
        (layers.filter_map(as_holder).collect(), vec![false; entities.len()]);
    while let Some(holder) = open.pop() {
        for index in members.remove(&holder).unwrap_or_default() {
            is_omitted[index] = true;
            open.extend(as_holder(&entities[index]));
        }
    }
    let export = |(mut entity, is_omitted): (Entity<'a>, bool)| {
        let is_kept = !is_omitted || as_holder(&entity) == Some(Holder::DefaultLayer);
        if is_omitted || is_set(&entity, "_omitbrushes") {
            entity.brushes.clear();
        }
        is_kept.then_some(entity)
    };
    entities.into_iter().zip(is_omitted).filter_map(export).collect()
}
