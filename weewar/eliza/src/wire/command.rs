//! What a client posts to `/api1/eliza`.

use std::fmt;

use tempi_rules::{Action, Coord, UnitKind};

use super::xml::{Element, WireError, escape, xy};

/// One command for one game. `to_string` gives its XML.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The game's id.
    pub game: u32,
    /// What to do there.
    pub command: Command,
}

/// What a client can ask for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Command {
    AcceptInvitation,
    DeclineInvitation,
    FinishTurn,
    Surrender,
    Abandon,
    /// Take a game off the headquarters list.
    RemoveGame,
    /// Nudge the current player.
    SendReminder,
    Chat(String),
    /// `<offerPeace/>`. Tempi's server has it; the original is not known to.
    OfferPeace,
    /// `<withdrawPeace/>`. Tempi's server has it; the original is not known to.
    WithdrawPeace,
    Build {
        at: Coord,
        unit: UnitKind,
    },
    /// Where a unit could go. Old clients send no usable type for units they do not know.
    MovementOptions {
        at: Coord,
        unit: Option<UnitKind>,
    },
    /// What a unit could attack from `at`, having used `moved` actions.
    AttackOptions {
        at: Coord,
        unit: Option<UnitKind>,
        moved: u8,
    },
    /// One action of the unit on `from`. Where it does not move, `to` equals `from`.
    Unit {
        from: Coord,
        to: Coord,
        deed: Option<Deed>,
    },
}

/// What a unit does after its move, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Deed {
    Attack(Coord),
    Capture,
    /// Never with a move: [`Request::parse`] refuses that.
    Repair,
    /// Both in one order, as two old clients send them: the attack if it is legal, or else the capture.
    AttackOrCapture(Coord),
    /// The same the other way round.
    CaptureOrAttack(Coord),
}

impl Deed {
    /// One deed for an order that holds this and then `next`, if they can stand together.
    fn then(self, next: Self) -> Option<Self> {
        match (self, next) {
            (Self::Attack(target), Self::Capture) => Some(Self::AttackOrCapture(target)),
            (Self::Capture, Self::Attack(target)) => Some(Self::CaptureOrAttack(target)),
            _ => None,
        }
    }

    /// The plain deed to try first, and the one to try if that is refused.
    pub fn choices(self) -> (Self, Option<Self>) {
        match self {
            Self::AttackOrCapture(target) => (Self::Attack(target), Some(Self::Capture)),
            Self::CaptureOrAttack(target) => (Self::Capture, Some(Self::Attack(target))),
            plain => (plain, None),
        }
    }
}

impl Request {
    /// The longest request that is read.
    pub const MAX_BYTES: usize = 16_384;

    /// A command for a game.
    pub fn new(game: u32, command: Command) -> Self {
        Self { game, command }
    }

    /// Reads the body of a POST.
    ///
    /// # Errors
    /// If it is too long, is not XML, or is not exactly one command.
    pub fn parse(body: &[u8]) -> Result<Self, WireError> {
        if body.len() > Self::MAX_BYTES {
            return Err(WireError::new(format!("A command is at most {} bytes.", Self::MAX_BYTES)));
        }
        let root = Element::parse(body)?.named("weewar")?;
        let game =
            root.required("game").map_err(|_| WireError::new(super::errors::GAME_NOT_FOUND))?;
        let [command] = &root.children[..] else {
            return Err(WireError::new("Send one command in each request."));
        };
        Ok(Self { game, command: Command::read(command)? })
    }
}

impl Command {
    fn read(element: &Element) -> Result<Self, WireError> {
        let known_unit = || element.optional("type").ok().flatten();
        Ok(match element.name.as_str() {
            "acceptInvitation" => Self::AcceptInvitation,
            "declineInvitation" => Self::DeclineInvitation,
            "finishTurn" => Self::FinishTurn,
            "surrender" => Self::Surrender,
            "abandon" => Self::Abandon,
            "removeGame" => Self::RemoveGame,
            "sendReminder" => Self::SendReminder,
            "chat" => Self::Chat(element.text.clone()),
            "offerPeace" => Self::OfferPeace,
            "withdrawPeace" => Self::WithdrawPeace,
            "build" => Self::Build { at: element.coord()?, unit: element.required("type")? },
            "movementOptions" => Self::MovementOptions { at: element.coord()?, unit: known_unit() },
            "attackOptions" => {
                let moved = element.optional("moved")?.unwrap_or(0);
                Self::AttackOptions { at: element.coord()?, unit: known_unit(), moved }
            }
            "unit" => Self::read_unit(element)?,
            other => return Err(WireError::new(format!("Unknown command <{other}>."))),
        })
    }

    fn read_unit(element: &Element) -> Result<Self, WireError> {
        let from = element.coord()?;
        let (mut to, mut deed) = (None, None::<Deed>);
        let too_much = || WireError::new("A unit makes one move, then one attack or capture.");
        for child in &element.children {
            let next = match child.name.as_str() {
                "move" if to.is_some() => return Err(too_much()),
                "move" => {
                    to = Some(child.coord()?);
                    continue;
                }
                "attack" => Deed::Attack(child.coord()?),
                "capture" => Deed::Capture,
                "repair" => Deed::Repair,
                other => return Err(WireError::new(format!("Unknown order <{other}>."))),
            };
            deed = Some(deed.map_or(Some(next), |first| first.then(next)).ok_or_else(too_much)?);
        }
        let to = to.unwrap_or(from);
        if deed == Some(Deed::Repair) && to != from {
            return Err(WireError::new("A unit cannot move and repair."));
        }
        Ok(Self::Unit { from, to, deed })
    }

    /// The action of the rules that this asks for first. A unit that only stands still has none.
    pub fn action(&self) -> Option<Action<Coord>> {
        match *self {
            Self::FinishTurn => Some(Action::EndTurn),
            Self::Build { at, unit } => Some(Action::Build { at, unit }),
            Self::Unit { from, to, deed } => match deed {
                None => (from != to).then_some(Action::Move { from, to }),
                Some(Deed::Attack(target) | Deed::AttackOrCapture(target)) => {
                    Some(Action::Attack { from, to, target })
                }
                Some(Deed::Capture | Deed::CaptureOrAttack(_)) => {
                    Some(Action::Capture { from, to })
                }
                Some(Deed::Repair) => Some(Action::Repair { at: from }),
            },
            _ => None,
        }
    }
}

impl From<Action<Coord>> for Command {
    fn from(action: Action<Coord>) -> Self {
        let unit = |from, to, deed| Self::Unit { from, to, deed };
        match action {
            Action::Move { from, to } => unit(from, to, None),
            Action::Attack { from, to, target } => unit(from, to, Some(Deed::Attack(target))),
            Action::Capture { from, to } => unit(from, to, Some(Deed::Capture)),
            Action::Repair { at } => unit(at, at, Some(Deed::Repair)),
            Action::Build { at, unit } => Self::Build { at, unit },
            Action::EndTurn => Self::FinishTurn,
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<weewar game="{}">{}</weewar>"#, self.game, self.command)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |unit: Option<UnitKind>| unit.map_or("", UnitKind::name);
        match *self {
            Self::AcceptInvitation => f.write_str("<acceptInvitation/>"),
            Self::DeclineInvitation => f.write_str("<declineInvitation/>"),
            Self::FinishTurn => f.write_str("<finishTurn/>"),
            Self::Surrender => f.write_str("<surrender/>"),
            Self::Abandon => f.write_str("<abandon/>"),
            Self::RemoveGame => f.write_str("<removeGame/>"),
            Self::SendReminder => f.write_str("<sendReminder/>"),
            Self::Chat(ref text) => write!(f, "<chat>{}</chat>", escape(text)),
            Self::OfferPeace => f.write_str("<offerPeace/>"),
            Self::WithdrawPeace => f.write_str("<withdrawPeace/>"),
            Self::Build { at, unit } => write!(f, r#"<build {} type="{unit}"/>"#, xy(at)),
            Self::MovementOptions { at, unit } => {
                write!(f, r#"<movementOptions {} type="{}"/>"#, xy(at), name(unit))
            }
            Self::AttackOptions { at, unit, moved } => {
                write!(f, r#"<attackOptions {} type="{}" moved="{moved}"/>"#, xy(at), name(unit))
            }
            Self::Unit { from, to, deed } => {
                write!(f, "<unit {}>", xy(from))?;
                if to != from {
                    write!(f, "<move {}/>", xy(to))?;
                }
                match deed {
                    Some(Deed::Attack(target)) => write!(f, "<attack {}/>", xy(target))?,
                    Some(Deed::Capture) => f.write_str("<capture/>")?,
                    Some(Deed::Repair) => f.write_str("<repair/>")?,
                    Some(Deed::AttackOrCapture(at)) => write!(f, "<attack {}/><capture/>", xy(at))?,
                    Some(Deed::CaptureOrAttack(at)) => write!(f, "<capture/><attack {}/>", xy(at))?,
                    None => {}
                }
                f.write_str("</unit>")
            }
        }
    }
}
