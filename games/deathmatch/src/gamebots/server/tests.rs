use cunning_core::Seed;
use cunning_core::games::Playable;
use cunning_gamebots::{Lines, Message};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rehearsal::{Rehearsal, rehearse};
use super::world::World;
use crate::Deathmatch;
use crate::body::{Body, Instruction, Look, Order, TARGETS};
use crate::gamebots::commands::{self, Command, Named};
use crate::gamebots::units;
use crate::level::Weapon;
use crate::nav::{Door, Way};
use crate::rules::{Action, Motion, TICK, Trigger};
use crate::tests::{block, entity, give, obey, staged, yard};

const RIVAL: &str = "DM-Test.Player1";

fn stage(map: &str, places: &[f32], skill: f32) -> Rehearsal {
    Rehearsal::new(World::new(staged(map, places)), skill)
}

fn all<'a>(text: &'a str, kind: &str) -> Vec<Message<'a>> {
    text.lines().map(|line| Message::parse(line).unwrap()).filter(|it| it.kind() == kind).collect()
}

fn last_vector(text: &str, kind: &str, key: &str) -> Vec3 {
    all(text, kind).last().unwrap().vector(key).unwrap().unwrap().into()
}

fn move_to(feet: Vec3) -> String {
    let mut lines = Lines::default();
    lines.message("MOVE").with("FirstLocation", units::location_out(feet));
    lines.take()
}

/// Returns how many items have no point.
fn a_straight_run_takes_every_link_of(name: &str, map: &str) -> usize {
    let world = World::new(staged(map, &[0.0]));
    let (graph, start) = (world.graph.clone(), world.game.clone());
    assert!((150..500).contains(&graph.0.node_count()), "{name}: {}", graph.0.node_count());
    // A spawn point may be on a ledge that there is no way back to.
    let hub = graph.points().find(|(_, point)| point.item.is_some()).unwrap().0;
    let leads =
        |from: u32, to: u32| petgraph::algo::has_path_connecting(&graph.0, from.into(), to.into(), None);
    assert!(
        graph.points().all(|(at, point)| leads(at, hub) && (point.item.is_none() || leads(hub, at))),
        "{name}"
    );
    let (mut rehearsal, mut failed) = (Rehearsal::new(world, 3.0), Vec::new());
    for (index, from) in graph.points().filter(|(_, point)| point.is_firm()) {
        for (to, edge) in graph.links(index).filter(|link| link.1.door != Door::Locked) {
            // A gate or a lift is taken to each point beyond it.
            let is_carried =
                !graph.point(to).is_firm() && graph.links(to).all(|link| link.1.way != Way::Walk);
            let beyond = graph.links(to).filter(|link| link.1.door != Door::Locked).map(|link| link.0);
            let is_up =
                |&end: &u32| edge.way != Way::Ride || graph.point(end).position.z > from.position.z + 64.0;
            let ends: Vec<u32> = if is_carried { beyond.filter(is_up).collect() } else { vec![to] };
            for end in ends.into_iter().map(|end| graph.point(end).position) {
                let tick = std::mem::replace(&mut rehearsal.world.game, start.clone()).tick;
                rehearsal.world.game.tick = tick;
                rehearsal.world.game.players[0].motion =
                    Motion { position: from.position, ..Motion::default() };
                rehearsal.play("STOP", 2);
                let jump = if edge.way == Way::Jump { "JUMP\n" } else { "" };
                rehearsal.play(&format!("{jump}{}", move_to(graph.point(to).position)), 0);
                let has_arrived = (0..80).any(|_| {
                    let feet = rehearsal.world.game.players[0].position();
                    let has_left = match edge.way {
                        Way::Ride => feet.z > end.z - 10.0,
                        _ => is_carried && rehearsal.world.game.players[0].motion.velocity.z != 0.0,
                    };
                    rehearsal.play(&if has_left { move_to(end) } else { String::new() }, 6);
                    rehearsal.world.game.players[0].position().distance(end) < 24.0
                });
                if !has_arrived {
                    failed.push((edge.way, from.position, end, rehearsal.world.game.players[0].position()));
                }
            }
        }
    }
    assert!(failed.is_empty(), "{name}: {failed:.0?}");
    start.level.items.len() - graph.points().filter(|(_, point)| point.item.is_some()).count()
}

#[test]
fn on_each_shipped_map_every_item_has_a_point_and_every_link_can_be_taken() {
    for (name, text) in Deathmatch::INFO.files.iter().filter(|file| file.0.ends_with(".map")) {
        assert_eq!(a_straight_run_takes_every_link_of(name, text), 0, "{name}");
    }
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn on_the_public_levels_every_link_can_be_taken() {
    let folder = std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the public data");
    for name in ["dm4", "dm6"] {
        let map = std::fs::read_to_string(format!("{folder}/maps/{name}.map")).unwrap();
        assert!(a_straight_run_takes_every_link_of(name, &map) <= 3);
    }
}

#[test]
fn a_positive_yaw_turns_right_and_a_run_covers_440_a_second() {
    let mut rehearsal = stage(&yard("", ""), &[0.0], 3.0);
    let told = rehearsal.play("ROTATE {Amount 16384}", 60);
    assert!((last_vector(&told, "SLF", "Rotation").y - 16384.0).abs() < 600.0, "{told}");
    assert!(rehearsal.world.game.players[0].aim.y < -0.99, "this game's y is to the left");
    let told = rehearsal.play("CMOVE", 24);
    assert!(last_vector(&told, "UPD", "Vel").distance(Vec3::Y * 440.0) < 5.0, "{told}");

    let told = rehearsal
        .play("MOVE {FirstLocation 300,0,44} {SecondLocation 300,-200,44} {FocusLocation 300,-900,744}", 180);
    assert!(last_vector(&told, "SLF", "Location").distance(Vec3::new(300.0, -200.0, 44.0)) < 12.0, "{told}");
    assert!(
        last_vector(&told, "SLF", "Rotation").distance(Vec3::new(8192.0, 49152.0, 0.0)) < 1200.0,
        "{told}"
    );
}

#[test]
fn nothing_that_is_hidden_changes_what_a_client_is_told() {
    let map = yard(
        &block([200, -200, 0], [220, 200, 200], "wall"),
        &entity("item_armor1", &[("origin", "400 0 0")], ""),
    );
    let told = |rival_at: f32, health: f32, restocked_at: u32| {
        let mut rehearsal = stage(&map, &[0.0, rival_at], 3.0);
        (rehearsal.world.game.players[1].health, rehearsal.world.game.restocked_at[0]) =
            (health, restocked_at);
        rehearsal.play(&format!("GETPATH {{Id 1}} {{Target {RIVAL}}}\nSHOOT {{Target {RIVAL}}}"), 90)
    };
    let behind_the_wall = told(600.0, 100.0, 0);
    assert!(all(&behind_the_wall, "PLR").is_empty() && all(&behind_the_wall, "IPTH").is_empty());
    assert!(
        behind_the_wall == told(700.0, 5.0, 9999),
        "elsewhere behind the wall, hurt, and with the item gone"
    );
    assert!(behind_the_wall == told(-300.0, 100.0, 0), "behind its back");
    assert!(!all(&told(150.0, 100.0, 0), "PLR").is_empty());
}

#[test]
fn a_client_reacts_and_turns_within_its_skill() {
    for (skill, reaction, degrees) in [(1.0, 0.6, 165.0), (8.0, 0.25, 423.0)] {
        let mut rehearsal = stage(&yard("", ""), &[-700.0, 0.0], skill);
        let unseen = (0..60).take_while(|_| all(&rehearsal.play("", 1), "PLR").is_empty()).count();
        assert!((reaction..reaction + 0.2).contains(&((unseen + 1) as f32 * TICK)), "{skill}: {unseen}");

        let turn = |_| {
            let before = rehearsal.world.game.players[0].aim;
            rehearsal.play("ROTATE {Amount 30000}", 1);
            before.xy().angle_to(rehearsal.world.game.players[0].aim.xy()).abs().to_degrees() / TICK
        };
        let turns: Vec<f32> = (0..600).map(turn).collect();
        let mean = turns.iter().sum::<f32>() / 600.0;
        assert!(mean > degrees * 0.5 && mean < degrees * 1.1, "{skill}: {mean}");
        assert!(turns.iter().all(|&speed| speed < 905.0));
    }
}

/// The share of its shots that hit a rival who darts from side to side, for a first player who stands still.
fn accuracy(skill: f32, mut play_a_tick: impl FnMut(&mut Rehearsal)) -> f32 {
    let (mut rehearsal, mut shots, mut hits) = (stage(&yard("", ""), &[-700.0, 300.0], skill), 0, 0);
    for tick in 0..12_000 {
        let (game, phase) = (&mut rehearsal.world.game, (tick % 70 - 35) as f32);
        give(game, 0, Weapon::LightningGun);
        let standing = |x, y| Motion { position: Vec3::new(x, y, 0.1), velocity: Vec3::ZERO, grounded: true };
        let darting = Motion {
            velocity: Vec3::Y * 300.0 * phase.signum(),
            ..standing(300.0, phase.abs() * 5.0 - 90.0)
        };
        (game.players[0].motion, game.players[1].motion, game.players[1].health) =
            (standing(-700.0, 0.0), darting, 1e4);
        play_a_tick(&mut rehearsal);
        let game = &rehearsal.world.game;
        shots += u32::from(game.players[0].fired_at == game.tick);
        hits += u32::from(game.players[1].health < 1e4);
    }
    assert!(shots > 80, "{shots}");
    hits as f32 / shots as f32
}

#[test]
fn a_client_aims_as_well_as_a_bot_of_its_skill() {
    let [poor, good] = [1.0, 5.0].map(|skill| {
        let client = accuracy(skill, |it| _ = it.play(&format!("SHOOT {{Target {RIVAL}}}"), 1));
        let (mut body, order) =
            (Body::new(skill, Seed(1)), Order { target: Some(TARGETS[1].1), ..Order::default() });
        let bot = accuracy(skill, |it| _ = obey(&mut it.world.game, &mut body, order, 1));
        assert!((client - bot).abs() < 0.15, "{skill}: {client} and {bot}");
        client
    });
    assert!(poor + 0.2 < good, "{poor} and {good}");
}

#[test]
fn a_client_is_told_what_befalls_it() {
    let wall = block([-300, -200, 0], [-280, 200, 200], "wall");
    let mut rehearsal =
        stage(&yard(&wall, &entity("weapon_minigun", &[("origin", "100 0 0")], "")), &[0.0, 400.0], 8.0);
    let kinds = |told: &str, wanted: &str| {
        let is_wanted = |kind: &&str| wanted.split(' ').any(|it| it == *kind);
        let mut kinds: Vec<&str> =
            told.lines().filter_map(|line| line.split(' ').next()).filter(is_wanted).collect();
        kinds.dedup();
        assert_eq!(kinds.join(" "), wanted, "{told}");
    };
    kinds(&rehearsal.play("", 0), "SPW AIN WUP CWP BEG PLS SLF INV NAV END UPD");
    let told = rehearsal.play("MOVE {FirstLocation 137,0,44}", 60);
    kinds(&told, "AIN IPK WUP");
    assert!(
        told.contains("AIN {Id DM-Test.Minigun} {Type XWeapons.Minigun} {PickupType XWeapons.MinigunPickup}")
    );
    assert!(
        rehearsal.play("CHANGEWEAPON {Id Best}", 6).contains("CWP {Id DM-Test.Minigun} {PrimaryAmmo 150}")
    );
    kinds(&rehearsal.play(&format!("SHOOT {{Target {RIVAL}}} {{Alt True}}"), 200), "HIT KIL");
    rehearsal.play("STOPSHOOT", 0);

    let highest = |told: &str| {
        all(told, "UPD").iter().map(|it| it.vector("Loc").unwrap().unwrap()[2]).fold(0.0, f32::max)
    };
    let [single, double] =
        ["JUMP", "JUMP {DoubleJump True}"].map(|jump| highest(&rehearsal.play(jump, 120)) - 44.0);
    assert!((55.0..70.0).contains(&single) && double > single * 1.7, "{single} {double}");
    let told = rehearsal.play("MOVE {FirstLocation -900,0,44}", 180);
    assert_eq!(last_vector(&told, "WAL", "Normal"), Vec3::X);
    let told = rehearsal.play("MOVE {FirstLocation -300,-900,44}", 300);
    kinds(&told, "FAL DAM DIE SPW LAND");
    assert!(told.contains(&format!("BMP {{Id {RIVAL}}}")), "both have come back at the one spawn point");
    let told = rehearsal.play("DODGE {Direction 0,1,0}", 6);
    assert!(last_vector(&told, "UPD", "Vel").y > 600.0, "to its right");

    let before = rehearsal.world.game.scores[0].frags;
    let told = rehearsal.play("RESPAWN", 120);
    kinds(&told, "DIE SPW BEG");
    assert_eq!(rehearsal.world.game.scores[0].frags, before - 1);
}

#[test]
fn a_client_hears_a_shot_and_sees_a_rocket_but_not_who_fired_from_behind() {
    for (rival_at, is_seen) in [(700.0, true), (-700.0, false)] {
        let mut rehearsal = stage(&yard("", ""), &[0.0, rival_at], 3.0);
        rehearsal.play("", 60);
        let game = &mut rehearsal.world.game;
        give(game, 1, Weapon::RocketLauncher);
        game.players[1].face(if is_seen { 180.0 } else { 0.0 });
        rehearsal.others = Some(Action { trigger: Trigger::Primary, ..Action::default() });
        let told = rehearsal.play("", 48);
        let (noise, blow) = (&all(&told, "HRN")[0], &all(&told, "DAM")[0]);
        assert!(
            (noise.number("Distance").unwrap().unwrap() - 962.0).abs() < 264.0
                && noise.text("Source") == Some("None")
        );
        assert_eq!(blow.text("DamageType"), Some("XWeapons.DamTypeRocket"));
        assert_eq!(
            (blow.text("Instigator"), told.contains("{Type XWeapons.RocketProj}")),
            (is_seen.then_some(RIVAL), is_seen)
        );
    }
}

#[test]
fn a_path_follows_links_for_at_most_sixteen_points() {
    let sluice = Deathmatch::INFO.files.iter().find(|file| file.0 == "sluice.map").unwrap().1;
    let mut rehearsal = stage(sluice, &[0.0], 3.0);
    rehearsal.world.game.players[0].motion.position = rehearsal.world.game.level.spawns[0].position;
    let (world, mut longest) = (rehearsal.world.clone(), 0);
    for item in &world.item_ids {
        let told = rehearsal.play(&format!("GETPATH {{Id to{item}}} {{Target {item}}}"), 0);
        assert_eq!(all(&told, "SPTH")[0].text("MessageId"), Some(format!("to{item}").as_str()));
        let point = |it: &Message<'_>| {
            world.point_ids.iter().position(|id| it.text("RouteId") == Some(id)).unwrap() as u32
        };
        let points: Vec<u32> = all(&told, "IPTH").iter().map(point).collect();
        assert!(
            points.windows(2).all(|pair| world.graph.link(pair[0], pair[1]).is_some())
                && told.ends_with("EPTH\r\n")
        );
        if let Some(&last) = points.last().filter(|_| points.len() < 16) {
            assert_eq!(world.graph.point(last).item.map(|at| &world.item_ids[at]), Some(item));
        }
        longest = longest.max(points.len());
    }
    assert_eq!(longest, 16);
}

#[test]
fn each_instruction_is_read_as_it_was_written() {
    let (feet, names) = (
        Vec3::new(64.0, -32.0, 16.0),
        [("rival", Named::Player(1)), ("gun", Named::Weapon(Weapon::Minigun))],
    );
    let quarter = std::f32::consts::FRAC_PI_2;
    for instruction in [
        Instruction::Move { first: feet, second: Some(-feet), look: Some(Look::Player(1)) },
        Instruction::Move { first: feet, second: None, look: Some(Look::Toward(feet)) },
        Instruction::RunAhead,
        Instruction::Stop,
        Instruction::Turn(Look::Angles(Vec2::ZERO)),
        Instruction::Turn(Look::Toward(feet)),
        Instruction::Rotate(Vec2::new(quarter, 0.0)),
        Instruction::Rotate(Vec2::new(0.0, -quarter)),
        Instruction::Jump(Some(0.25)),
        Instruction::Dodge(Vec2::Y),
        Instruction::Shoot { player: Some(1), point: Some(feet), is_second: true },
        Instruction::StopShooting,
        Instruction::ChangeWeapon(Some(Weapon::Minigun)),
        Instruction::ChangeWeapon(None),
        Instruction::Suicide,
    ] {
        let mut lines = Lines::default();
        commands::write(instruction, |named| Some(names.iter().find(|it| it.1 == named)?.0), &mut lines);
        let read = Command::read(&Message::parse(lines.as_str()).unwrap(), |id| {
            Some(names.iter().find(|it| it.0 == id)?.1)
        });
        assert_eq!(read, Ok(Command::Instruct(instruction)), "{}", lines.as_str());
    }
}

/// Pogamut's lexer passes over a field whose value is not in the form of its key.
#[test]
fn ids_and_whole_numbers_are_in_the_forms_that_pogamut_takes() {
    let (handshake, told) =
        rehearse(&("CMOVE\nSHOOT\nROTATE {Amount 3000}\nJUMP\n".repeat(40) + "RESPAWN\nSTOP"));
    let ids = "Id BotId Item Mover NavPointId NavPointMarker InventoryId Killer Source Instigator";
    let whole = "Health Armor SmallArmor Amount PrimaryAmmo SecondaryAmmo Flags CollisionR CollisionH Score Deaths Damage \
                 HealthStart HealthMax PriAmmoPerFire PriDamageMin PriDamageMax PriMaxAmount PriInitialAmount";
    let mut checked = 0;
    for line in handshake.lines().chain(told.lines()) {
        for (key, value) in Message::parse(line).unwrap().fields() {
            let is_among = |keys: &str| keys.split_whitespace().any(|it| it == key);
            let is_an_id = value.chars().all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it));
            assert!(
                (is_an_id || !is_among(ids)) && (value.parse::<i32>().is_ok() || !is_among(whole)),
                "{key} in {line}"
            );
            checked += usize::from(is_among(ids) || is_among(whole));
        }
    }
    assert!(checked > 5000 && told.contains("DIE "));
}
