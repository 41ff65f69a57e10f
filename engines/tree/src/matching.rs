//! Finds each node of a tree again after an edit. Most nodes have no name, so it goes by what they are and hold.

use std::collections::BTreeMap;

use crate::model::ROOT;
use crate::shape::Shape;

type Key = fn(&Shape) -> Option<(u32, u32)>;

const BY_NAME: Key = |shape| (shape.name != 0).then_some((shape.kind, shape.name));
const BY_WHOLE: Key = |shape| Some((shape.kind, shape.whole));
/// Nodes of different names are different nodes.
const BY_PORTS: Key = |shape| Some((shape.kind, shape.ports ^ shape.name));
const BY_KIND: Key = |shape| Some((shape.kind, shape.name));

/// For each node, its children in order.
pub fn children(shapes: &[Shape]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); shapes.len()];
    shapes
        .iter()
        .enumerate()
        .skip(1)
        .for_each(|(node, shape)| children[usize::from(shape.parent)].push(node));
    children
}

struct Matching<'a> {
    shapes: [&'a [Shape]; 2],
    /// For each old node its new one, and for each new node its old one.
    partners: [Vec<Option<usize>>; 2],
}

impl Matching<'_> {
    /// Pairs those that are still free and have the same key: in order, or else only where the key is unique.
    fn pair(&mut self, nodes: [&[usize]; 2], key: Key, only_unique: bool) {
        let mut groups = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (side, nodes) in nodes.into_iter().enumerate() {
            for &node in nodes.iter().filter(|&&node| self.partners[side][node].is_none()) {
                key(&self.shapes[side][node])
                    .into_iter()
                    .for_each(|key| groups.entry(key).or_default()[side].push(node));
            }
        }
        for [old, new] in
            groups.into_values().filter(|[old, new]| !only_unique || old.len() == 1 && new.len() == 1)
        {
            for (old, new) in old.into_iter().zip(new) {
                (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
            }
        }
    }
}

/// For each old node, the new one that it has become. Every parent comes before its children.
pub fn pair_nodes(old: &[Shape], new: &[Shape]) -> Vec<Option<usize>> {
    if old == new {
        return (0..old.len()).map(Some).collect();
    }
    let mut matching =
        Matching { shapes: [old, new], partners: [vec![None; old.len()], vec![None; new.len()]] };
    let ([all_old, all_new], [old_children, new_children]) =
        ([old, new].map(|shapes| Vec::from_iter(0..shapes.len())), [old, new].map(children));
    // A node may have been moved or wrapped, so the whole tree is searched before each family is.
    for keys in [&[BY_NAME, BY_WHOLE][..], &[BY_PORTS]] {
        keys.iter().for_each(|&key| matching.pair([&all_old, &all_new], key, true));
        matching.pair([&[ROOT], &[ROOT]], BY_KIND, false);
        // One whose contents have changed is where its children have gone.
        for child in (1..old.len()).rev() {
            if let Some(partner) = matching.partners[0][child].filter(|&partner| partner != ROOT) {
                matching.pair([&[old[child].parent.into()], &[new[partner].parent.into()]], BY_KIND, false);
            }
        }
        for (parent, children) in old_children.iter().enumerate() {
            if let Some(partner) = matching.partners[0][parent] {
                for key in [BY_WHOLE, BY_PORTS, BY_KIND] {
                    matching.pair([children, &new_children[partner]], key, false);
                }
            }
        }
    }
    let [partners, _] = matching.partners;
    partners
}
