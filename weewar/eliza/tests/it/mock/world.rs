//! The mock's games, and replies that hold no more than the original server's did in 2008.

use std::collections::BTreeSet;

use tempi_eliza::wire::{AttackReport, Command, Reply, Request, errors};
use tempi_rules::{Action, Battle, Coord, Game, Seat, SeededDice, Stage};

pub struct Match {
    pub game: Game,
    pub players: Vec<String>,
    pub invited: BTreeSet<String>,
    pub declined: bool,
    pub played: Vec<Action<Coord>>,
    pub name: String,
    /// The account that created it, and the key of its request.
    pub key: Option<(String, String)>,
    /// The pace, and the seconds that the turn has lasted.
    pub clock: Option<(u32, u32)>,
    /// Whether it is in no account's list.
    pub removed: bool,
    /// Whether every battle harms nobody.
    pub harmless: bool,
    dice: SeededDice,
}

impl Match {
    pub fn new(game: Game, players: &[&str]) -> Self {
        let players = players.iter().map(|&name| name.to_owned()).collect();
        let (invited, dice) = (BTreeSet::new(), SeededDice::new(1));
        Self {
            game,
            players,
            invited,
            declined: false,
            played: Vec::new(),
            name: "Café".into(),
            key: None,
            clock: None,
            removed: false,
            harmless: false,
            dice,
        }
    }

    pub fn inviting(mut self, name: &str) -> Self {
        self.invited.insert(name.to_owned());
        self
    }

    pub fn state(&self) -> &'static str {
        match self {
            _ if self.declined || self.game.ending().is_some() => "finished",
            _ if self.invited.is_empty() => "running",
            _ => "lobby",
        }
    }

    fn is_turn_of(&self, account: &str) -> bool {
        self.state() == "running" && self.players[self.game.current().index()] == account
    }

    fn result(&self, seat: Seat) -> Option<&'static str> {
        match self.game.ending().map(|ending| ending.winner()) {
            _ if !self.game.is_playing(seat) => Some("defeat"),
            Some(winner) => Some(if winner.is_some() { "victory" } else { "draw" }),
            None => None,
        }
    }

    /// A map's id is that of its game.
    pub fn listing(&self, id: usize, account: &str) -> Option<String> {
        let seat = Seat::ALL
            [self.players.iter().position(|name| name == account).filter(|_| !self.removed)?];
        let name = &self.name;
        let invited = self.state() == "lobby" && self.invited.contains(account);
        let flag =
            if invited || self.is_turn_of(account) { " inNeedOfAttention='true'" } else { "" };
        let result =
            self.result(seat).map(|it| format!("<result>{it}</result>")).unwrap_or_default();
        let (state, join) = (self.state(), if invited { "/join" } else { "" });
        Some(format!(
            "<game{flag}><id>{id}</id><name>{name}</name><state>{state}</state>{result}<map>{id}</map>\
             <link>http://joiners.test/game/{id}{join}</link></game>"
        ))
    }

    pub fn game_state(&self, id: usize, account: &str) -> String {
        let (position, state) = (self.game.position(), self.state());
        let mut xml = format!("<game><id>{id}</id><round>{}</round>", position.round);
        xml.extend(
            self.clock.map(|(pace, used)| {
                format!("<pace>{pace}</pace><sinceSeconds>{used}</sinceSeconds>")
            }),
        );
        xml += &format!("<state>{state}</state><map>{id}</map><factions>");
        for (seat, name) in Seat::ALL.into_iter().zip(&self.players) {
            xml += &format!("<faction playerName='{name}' current='{}'", seat == position.current);
            xml.extend(self.result(seat).map(|result| format!(" result='{result}'")));
            xml.extend(
                (name == account).then(|| format!(" credits='{}'", self.game.credits(seat))),
            );
            xml += ">";
            for unit in position.units.iter().filter(|unit| unit.owner == seat) {
                let (Coord { x, y }, kind, quantity) = (unit.hex, unit.kind, unit.quantity);
                xml += &format!("<unit x='{x}' y='{y}' type='{kind}' quantity='{quantity}' ");
                let (finished, capturing) = (unit.stage == Stage::Done, unit.is_capturing());
                xml += &format!("finished='{finished}' capturing='{capturing}'/>");
            }
            for building in position.buildings.iter().filter(|building| building.owner == seat) {
                let (Coord { x, y }, built) = (building.at, building.built);
                xml += &format!("<terrain x='{x}' y='{y}' finished='{built}'/>");
            }
            xml += "</faction>";
        }
        xml + "</factions></game>"
    }

    pub fn obey(&mut self, account: &str, request: &Request) -> Reply {
        match request.command {
            Command::AcceptInvitation if self.invited.remove(account) => Reply::Ok,
            Command::AcceptInvitation => Reply::error(errors::ALREADY_ACCEPTED),
            Command::DeclineInvitation => {
                self.declined = true;
                Reply::Ok
            }
            _ if !self.is_turn_of(account) => Reply::error(errors::NOT_YOUR_TURN),
            ref command => self.play(command.action().expect("an army sends nothing else")),
        }
    }

    fn play(&mut self, order: Action<Coord>) -> Reply {
        let action = order.hexes(self.game.board()).unwrap();
        let played = if self.harmless {
            let battle = self.game.check(action).map(|fight| fight.map(|_| Battle::default()));
            battle.inspect(|_| self.game.play_unchecked(action, Battle::default()))
        } else {
            self.game.play(action, &mut self.dice)
        };
        let battle = match played {
            Ok(battle) => battle,
            Err(refusal) => return Reply::error(errors::text(refusal)),
        };
        self.played.push(order);
        let done = |hex| self.game.unit(hex).is_none_or(|unit| unit.stage == Stage::Done);
        match action {
            Action::Attack { to, target, .. } => {
                let report = AttackReport::new(self.game.board().coord(target), battle.unwrap(), 0);
                Reply::Acted { attack: Some(report), finished: done(to) }
            }
            Action::Move { to, .. } => Reply::Acted { attack: None, finished: done(to) },
            _ => Reply::Ok,
        }
    }
}
