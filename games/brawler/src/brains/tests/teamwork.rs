//! In waves, the gang takes turns through its tuple centre.

use cunning_core::Source;

use super::*;

/// Four hoods round a hero who stands in the middle.
fn brawl(seed: u64) -> (Show, [AgentId; 4]) {
    let mut show = Show::of(Gym::closed(seed, &["hero.health=10000", "mode=waves"]), seed);
    let gang = [3.0, 4.0, 5.0, 6.0].map(|x| show.gym.place("standard", x, -1.7));
    (show, gang)
}

fn holders(show: &Show, gang: &[AgentId]) -> Vec<AgentId> {
    gang.iter().copied().filter(|&id| show.gang.huddle.as_ref().unwrap().holding(id).has_token).collect()
}

/// The most that attack at one time, and how many ever do.
fn attackers(show: &mut Show, gang: &[AgentId]) -> (usize, usize) {
    let (mut most, mut ever) = (0, std::collections::BTreeSet::<AgentId>::new());
    for _ in 0..2400 {
        show.gym.hero_mut().position.x = 0.0;
        show.play(NOTHING, 1);
        let striking: Vec<_> = gang.iter().filter(|&&id| show.gym.body(id).pose == Pose::Strike).collect();
        most = most.max(striking.len());
        ever.extend(striking);
    }
    (most, ever.len())
}

#[test]
fn two_take_the_places_and_share_one_token() {
    let (mut show, gang) = brawl(1);
    assert_eq!(attackers(&mut show, &gang), (1, 2));
    let mut places = gang.map(|id| show.gang.huddle.as_ref().unwrap().holding(id).place as i32);
    places.sort();
    assert_eq!(places, [-1, 0, 0, 1]);
}

#[test]
fn a_reaction_gives_back_the_token_of_one_who_is_knocked_down() {
    let after_a_fall = |edit: fn(&str) -> String| {
        let (mut show, gang) = brawl(1);
        let laws = edit(show.files.open("gang.rsp").unwrap().text());
        show.files.insert("gang.rsp", Source::new("gang.rsp", &laws));
        show.gang.reload(&show.gym.game.view(GANG_SEAT), &mut show.files).unwrap();
        show.play(NOTHING, 100);
        let [holder] = holders(&show, &gang)[..] else { panic!("one must hold the token") };
        show.gym.enemy_mut(holder).pose = Pose::Down;
        show.play(NOTHING, 1);
        assert!(!holders(&show, &gang).contains(&holder));
        holders(&show, &gang).len()
    };
    assert_eq!(after_a_fall(str::to_owned), 1);
    assert_eq!(after_a_fall(|laws| laws.replace("out(down(Who))", "out(never(Who))")), 0);
}

#[test]
fn a_gang_saved_in_waves_goes_on_identically() {
    let (mut show, gang) = brawl(2);
    show.play(NOTHING, 300);
    let (mut twin, _) = brawl(2);
    twin.gym.game = show.gym.game.clone();
    twin.gang.restore(&twin.gym.game.view(GANG_SEAT), &show.gang.save()).unwrap();
    twin.partner.restore(&twin.gym.game.view(PARTNER_SEAT), &show.partner.save()).unwrap();
    for _ in 0..900 {
        show.play(NOTHING, 1);
        twin.play(NOTHING, 1);
        assert_eq!(holders(&show, &gang), holders(&twin, &gang));
    }
}
