//! Cuts a few seconds of one seat's play from the folder's replays, for a guess at whether it is a person's.

use std::ops::Range;
use std::sync::Arc;

use cunning_core::games::{GameDescriptor, Match, PERSON, Replay, Seat};
use cunning_core::{Problems, Stream, Ticks};
use cunning_debugger::{REMOTE, player_of};
use serde_json::Value;

use crate::file_guard::FileGuard;
use crate::folder::{Folder, REPLAYS};
use crate::messages::Clip;

const SECONDS: u32 = 8;
/// A clip in which the controls change less often than once a second is of someone who has left the keyboard.
const LEAST_CHANGES: u32 = SECONDS;
/// So many clips are tried before an idle one is shown after all.
const TRIES: usize = 6;

/// A seat's time with one player, which is long enough for a clip.
#[derive(Clone)]
struct Stint {
    name: String,
    replay: Arc<Replay>,
    seat: Seat,
    player: String,
    ticks: Range<u32>,
}

/// A person's clip is as likely as a bot's. `None` unless the folder has both.
pub fn cut(game: GameDescriptor, folder: &Folder, stream: &mut Stream) -> Result<Option<Clip>, Problems> {
    let length = SECONDS * game.info().ticks_per_second;
    let guard = FileGuard::new(REPLAYS, folder.limits);
    let _working = guard.working();
    let sides = find_sides(game, length, (folder, &guard), stream);
    guard.cancellation.check()?;
    let Some(sides) = sides else { return Ok(None) };
    let (side, mut clip) = (&sides[stream.below(2)], None);
    for _ in 0..TRIES {
        let stint = &side[stream.below(side.len())];
        let first = stint.ticks.start + stream.below(stint.ticks.len() + 1 - length as usize) as u32;
        let mut playing = game.play_back(stint.replay.clone())?;
        (0..first).try_for_each(|_| playing.step().map(drop))?;
        let changes;
        (clip, changes) = film(&mut playing, stint, length).map(|(clip, changes)| (Some(clip), changes))?;
        if changes >= LEAST_CHANGES {
            break;
        }
    }
    Ok(clip)
}

/// The people and the bots of one replay, so that its map and rules give nothing away. If that has only people, the
/// bots are another's.
fn find_sides(
    game: GameDescriptor,
    length: u32,
    (folder, guard): (&Folder, &FileGuard),
    stream: &mut Stream,
) -> Option<[Vec<Stint>; 2]> {
    let mut names: Vec<String> = folder.replays().into_iter().map(|listing| listing.name).collect();
    names.retain(|name| name.ends_with(".replay"));
    names.sort_by_cached_key(|_| stream.below(usize::MAX));
    let (mut people, mut bots) = (Vec::new(), Vec::new());
    for name in names.into_iter().take_while(|_| guard.cancellation.check().is_ok()) {
        // One that cannot be read says so when it is opened from the home page.
        let Some(replay) =
            folder.open_replay(&name, guard).ok().filter(|replay| replay.game() == game.info().name)
        else {
            continue;
        };
        let Ok(opened) = game.play_back(replay.clone()) else { continue };
        let stints = replay.players().into_iter().map(|(seat, player, ticks)| Stint {
            name: name.clone(),
            replay: replay.clone(),
            seat,
            player: if player_of(opened.setup(), seat) == REMOTE { REMOTE } else { player }.to_owned(),
            ticks: ticks.start.0..ticks.end.0,
        });
        let (its_people, its_bots): (Vec<Stint>, Vec<Stint>) = stints
            .filter(|stint| stint.ticks.len() >= length as usize)
            .partition(|stint| stint.player == PERSON);
        let is_chosen = people.is_empty() && !its_people.is_empty();
        if bots.is_empty() || is_chosen && !its_bots.is_empty() {
            bots = its_bots;
        }
        if is_chosen {
            people = its_people;
        }
        if !people.is_empty() && !bots.is_empty() {
            return Some([people, bots]);
        }
    }
    None
}

/// Also returns how often the seat's action changed.
fn film(playing: &mut Match, stint: &Stint, length: u32) -> Result<(Clip, u32), Problems> {
    let Stint { name, seat, player, .. } = stint.clone();
    let (first, scenery) = (playing.tick() + Ticks::ONE, playing.scenery().unwrap_or_default());
    let (mut scenes, mut changes, mut last) = (Vec::new(), 0, Value::Null);
    for _ in 0..length {
        playing.step()?;
        scenes.push(playing.scene(Some(seat)));
        let action =
            serde_json::from_str::<Value>(&playing.last_actions()).unwrap_or_default()[seat.0].take();
        changes += u32::from(action != last);
        last = action;
    }
    Ok((Clip { replay: name, seat, player, first, scenery, scenes }, changes))
}
