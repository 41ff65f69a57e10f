//! A client's commands, read and written.

use cunning_gamebots::{Lines, Message, ParseError};
use glam::{Vec3, Vec3Swizzles};

use super::{printable, units};
use crate::body::{Instruction, Look};
use crate::level::{WAIST, Weapon};

/// Unreal's own figures: the seconds until a second jump, and the force above which one is made.
const USUAL_DELAY: f64 = 0.5;
const SINGLE_JUMP: f64 = 340.0;

#[derive(Debug, PartialEq)]
pub enum Command {
    Ready,
    /// The skill is from 1 to 8.
    Init {
        name: Option<String>,
        skill: Option<f32>,
        is_manual: bool,
    },
    /// With the seconds between batches.
    Configure {
        name: Option<String>,
        vision_time: Option<f64>,
    },
    Ping,
    Quit,
    GetPath {
        id: String,
        goal: Option<Named>,
    },
    Instruct(Instruction),
}

/// What an id stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Player(usize),
    /// An item or a navigation point, by where the feet would be.
    Place(Vec3),
    Weapon(Weapon),
}

/// Why a command is ignored.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    Unknown,
    Malformed(ParseError),
    /// What it needs, and lacks.
    Lacks(&'static str),
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Refusal {
        Refusal::Malformed(error)
    }
}

impl Named {
    fn look(self) -> Option<Look> {
        match self {
            Named::Player(seat) => Some(Look::Player(seat)),
            Named::Place(feet) => Some(Look::Toward(feet)),
            Named::Weapon(_) => None,
        }
    }
}

impl Command {
    pub fn read(message: &Message<'_>, named: impl Fn(&str) -> Option<Named>) -> Result<Command, Refusal> {
        let name = message.text("Name").map(printable);
        Ok(match message.kind().to_ascii_uppercase().as_str() {
            "READY" => Command::Ready,
            "INIT" => {
                let skill = message.number("DesiredSkill")?.map(|skill| skill.clamp(0.0, 7.0) as f32 + 1.0);
                Command::Init { name, skill, is_manual: message.flag("ManualSpawn")? }
            }
            "CONF" => Command::Configure { name, vision_time: message.number("VisionTime")? },
            "PING" => Command::Ping,
            "QUIT" | "DISCONNECT" => Command::Quit,
            "GETPATH" => {
                let place = message.vector("Location")?.map(|it| Named::Place(units::location_in(it)));
                let goal = message.text("Target").and_then(named).or(place);
                Command::GetPath { id: message.text("Id").unwrap_or("None").to_owned(), goal }
            }
            kind => Command::Instruct(read_instruction(kind, message, named)?),
        })
    }
}

fn read_instruction(
    kind: &str,
    message: &Message<'_>,
    named: impl Fn(&str) -> Option<Named>,
) -> Result<Instruction, Refusal> {
    let location = |key| message.vector(key).map(|it| it.map(units::location_in));
    let named = |key| message.text(key).and_then(&named);
    Ok(match kind {
        "MOVE" => Instruction::Move {
            first: location("FirstLocation")?.ok_or(Refusal::Lacks("a `FirstLocation`"))?,
            second: location("SecondLocation")?,
            look: named("FocusTarget").and_then(Named::look).or(location("FocusLocation")?.map(Look::Toward)),
        },
        "CMOVE" => Instruction::RunAhead,
        "STOP" => Instruction::Stop,
        "TURNTO" => {
            let rotation = message.vector("Rotation")?.filter(|&it| it != [0.0; 3]).map(units::rotation_in);
            let look = named("Target").and_then(Named::look).or(rotation.map(Look::Angles));
            let lack = Refusal::Lacks("a known `Target`, a `Rotation` that is not all zero, or a `Location`");
            Instruction::Turn(look.or(location("Location")?.map(Look::Toward)).ok_or(lack)?)
        }
        "ROTATE" => {
            let amount = message.number("Amount")?.ok_or(Refusal::Lacks("an `Amount`"))? as f32;
            let is_pitch = message.text("Axis").is_some_and(|axis| axis.eq_ignore_ascii_case("Vertical"));
            Instruction::Rotate(units::rotation_in(if is_pitch {
                [amount, 0.0, 0.0]
            } else {
                [0.0, amount, 0.0]
            }))
        }
        "JUMP" => {
            let is_gentle = message.number("Force")?.is_some_and(|force| force > 0.0 && force <= SINGLE_JUMP);
            let delay = message.number("Delay")?.filter(|&delay| delay > 0.0).unwrap_or(USUAL_DELAY);
            Instruction::Jump((message.flag("DoubleJump")? && !is_gentle).then_some(delay as f32))
        }
        "DODGE" => {
            let way = message.vector("Direction")?.and_then(|it| units::vector_in(it).xy().try_normalize());
            Instruction::Dodge(way.ok_or(Refusal::Lacks("a `Direction` along the ground"))?)
        }
        "SHOOT" => {
            let (is_second, point) =
                (message.flag("Alt")?, message.vector("Location")?.map(units::vector_in));
            match named("Target") {
                Some(Named::Player(seat)) => Instruction::Shoot { player: Some(seat), point, is_second },
                Some(Named::Place(feet)) => {
                    Instruction::Shoot { player: None, point: Some(feet + WAIST), is_second }
                }
                _ => Instruction::Shoot { player: None, point, is_second },
            }
        }
        "STOPSHOOT" => Instruction::StopShooting,
        "CHANGEWEAPON" => match named("Id") {
            Some(Named::Weapon(weapon)) => Instruction::ChangeWeapon(Some(weapon)),
            _ if message.text("Id").is_some_and(|id| id.eq_ignore_ascii_case("Best")) => {
                Instruction::ChangeWeapon(None)
            }
            _ => return Err(Refusal::Lacks("an `Id` from the inventory, or `Best`")),
        },
        "RESPAWN" => Instruction::Suicide,
        _ => return Err(Refusal::Unknown),
    })
}

/// `id` gives the server's id of a player or of a weapon in the inventory.
pub fn write<'a>(instruction: Instruction, id: impl Fn(Named) -> Option<&'a str>, lines: &mut Lines) {
    let player = |look: Option<Look>| match look {
        Some(Look::Player(seat)) => id(Named::Player(seat)),
        _ => None,
    };
    let place = |look: Option<Look>| match look {
        Some(Look::Toward(feet)) => Some(units::location_out(feet)),
        _ => None,
    };
    match instruction {
        Instruction::Move { first, second, look } => {
            (lines.message("MOVE").with("FirstLocation", units::location_out(first)))
                .with_some("SecondLocation", second.map(units::location_out))
                .with_some("FocusTarget", player(look))
                .with_some("FocusLocation", place(look));
        }
        Instruction::Turn(Look::Angles(angles)) => {
            // The roll is not used, but keeps the rotation from counting as absent.
            let [pitch, yaw, _] = units::rotation_out(angles);
            lines.message("TURNTO").with("Rotation", [pitch, yaw, 1.0]);
        }
        Instruction::Turn(look) => {
            lines
                .message("TURNTO")
                .with_some("Target", player(Some(look)))
                .with_some("Location", place(Some(look)));
        }
        Instruction::Rotate(by) => {
            let [pitch, yaw, _] = units::rotation_out(by);
            let is_pitch = pitch != 0.0;
            (lines.message("ROTATE").with("Amount", if is_pitch { pitch } else { yaw }))
                .with_some("Axis", is_pitch.then_some("Vertical"));
        }
        Instruction::Jump(second) => {
            lines.message("JUMP").with("DoubleJump", second.is_some()).with_some("Delay", second);
        }
        Instruction::Dodge(way) => {
            _ = lines.message("DODGE").with("Direction", units::direction_out(way.extend(0.0)))
        }
        Instruction::Shoot { player: seat, point, is_second } => {
            (lines.message("SHOOT").with_some("Target", player(seat.map(Look::Player))))
                .with_some("Location", point.map(units::vector_out))
                .with("Alt", is_second);
        }
        Instruction::ChangeWeapon(weapon) => {
            if let Some(id) = weapon.map_or(Some("Best"), |weapon| id(Named::Weapon(weapon))) {
                lines.message("CHANGEWEAPON").with("Id", id);
            }
        }
        Instruction::RunAhead => _ = lines.message("CMOVE"),
        Instruction::Stop => _ = lines.message("STOP"),
        Instruction::StopShooting => _ = lines.message("STOPSHOOT"),
        Instruction::Suicide => _ = lines.message("RESPAWN"),
    }
}
