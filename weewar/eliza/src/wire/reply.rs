//! What a server answers to a command.

use std::fmt;

use tempi_rules::{Battle, Coord};

use super::xml::{Element, WireError, escape, plain, xy};

/// The answer to a command. `to_string` gives its XML, without a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// `<ok/>`. An empty list of options, and an action with nothing to report, read as this too.
    Ok,
    /// A unit has acted.
    Acted {
        /// Its battle, if it fought one.
        attack: Option<AttackReport>,
        /// Whether it has no action left.
        finished: bool,
    },
    /// The hexes that a unit could move to, or attack.
    Options(Vec<Coord>),
    /// A [`NewGame`](super::NewGame) has been created, now or by an earlier request with its key.
    Created {
        /// Its id.
        game: u32,
    },
    /// The command was refused, with one of the [`errors`](super::errors) or another sentence.
    Error(String),
}

/// How a battle went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttackReport {
    /// The defender's hex.
    pub target: Coord,
    /// What each side lost.
    pub battle: Battle,
    /// What the defender has left. In 2008 it was the attacker, so a client should not use it.
    pub remaining: u8,
}

impl AttackReport {
    /// The report of a battle that left the defender with `remaining`.
    pub fn new(target: Coord, battle: Battle, remaining: u8) -> Self {
        Self { target, battle, remaining }
    }

    fn read(attack: &Element) -> Result<Self, WireError> {
        let dealt = attack.required("damageInflicted")?;
        let battle = Battle { dealt, taken: attack.required("damageReceived")? };
        let remaining = attack.optional("remainingQuantity").ok().flatten().unwrap_or(0);
        Ok(Self { target: attack.required("target")?, battle, remaining })
    }
}

impl Reply {
    /// A refusal.
    pub fn error(text: impl fmt::Display) -> Self {
        Self::Error(text.to_string())
    }

    /// Reads the body of a reply.
    ///
    /// # Errors
    /// If it is neither `<ok>` nor `<error>`, or is cut short.
    pub fn parse(body: &[u8]) -> Result<Self, WireError> {
        let root = Element::parse(body)?;
        if root.name == "error" {
            return Ok(Self::Error(plain(root.text.trim())));
        }
        // The name of the root around a list of options is not known.
        let options: Vec<_> =
            root.all("coordinate").map(Element::coord).collect::<Result<_, _>>()?;
        if !options.is_empty() {
            return Ok(Self::Options(options));
        }
        let root = root.named("ok")?;
        if let Some(game) = root.all("game").next() {
            return Ok(Self::Created { game: game.required("id")? });
        }
        let attack = root.all("attack").next().map(AttackReport::read).transpose()?;
        let finished = root.all("finished").next().is_some();
        Ok(if attack.is_some() || finished { Self::Acted { attack, finished } } else { Self::Ok })
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Old clients search for exactly these five characters.
            Self::Ok | Self::Acted { attack: None, finished: false } => f.write_str("<ok/>"),
            Self::Acted { attack, finished } => {
                f.write_str("<ok>")?;
                if let Some(AttackReport { target: Coord { x, y }, battle, remaining }) = attack {
                    let Battle { dealt, taken } = battle;
                    write!(f, r#"<attack target="[{x},{y}]" damageReceived="{taken}" "#)?;
                    write!(f, r#"damageInflicted="{dealt}" remainingQuantity="{remaining}"/>"#)?;
                }
                f.write_str(if *finished { "<finished/></ok>" } else { "</ok>" })
            }
            Self::Options(hexes) if hexes.is_empty() => f.write_str("<ok/>"),
            Self::Options(hexes) => {
                f.write_str("<ok>")?;
                hexes.iter().try_for_each(|&at| write!(f, "<coordinate {}/>", xy(at)))?;
                f.write_str("</ok>")
            }
            Self::Created { game } => write!(f, r#"<ok><game id="{game}"/></ok>"#),
            Self::Error(text) => write!(f, "<error>{}</error>", escape(text)),
        }
    }
}
