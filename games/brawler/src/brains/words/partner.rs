use super::{Happening, Words, befell};
use crate::rules::{CueKind, Deed};

pub const EVENTS: &[Happening] = &[
    Happening {
        name: "lifted",
        about: "An enemy picked her up.",
        happened: |view, me| befell(view, CueKind::Lifted, me.id),
    },
    Happening {
        name: "dropped",
        about: "He was hit, and let go.",
        happened: |view, me| befell(view, CueKind::Dropped, me.id),
    },
    Happening {
        name: "left",
        about: "He carried her out.",
        happened: |view, me| befell(view, CueKind::CarriedOut, me.id),
    },
];

pub fn add(words: Words) -> Words {
    words
        .fact("riskLevel", "The hero's health below which she worries, drawn for each game.", |s| {
            s.view.risk_level.unwrap_or(0)
        })
        .fact("seated", "On the bench.", |s| s.me.pose.is_seated())
        .action("sit()", "Sits calmly, as soon as she is at the bench.", |s, ()| s.perform(Deed::Sit))
        .action("toss()", "Lobs a bottle from the bench, if none is out.", |s, ()| s.perform(Deed::Toss))
        .action("cry()", "Weeps on the bench.", |s, ()| s.perform(Deed::Cry))
        .action("struggle()", "Kicks while she is carried.", |s, ()| s.perform(Deed::Struggle))
}
