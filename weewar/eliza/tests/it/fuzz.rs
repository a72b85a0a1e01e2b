//! Every parser on damaged input. It must refuse with a short, plain message, or give something
//! that can be written again and played on.

use std::sync::Arc;

use tempi_bots::BotSpec;
use tempi_eliza::Army;
use tempi_eliza::wire::{GameState, Listing, Reply, Request};
use tempi_fuzz::parser as fuzz;
use tempi_rules::{Action, Departure, Event, Game, Map, Replay, SeededDice, Settings};

use crate::mock::TOKEN;

const JSON_MAP: &str = r#"{"id":7,"name":"Ca&ntilde;on","creator":"ana","initialCredits":900,"perBaseCredits":100,
"width":3,"height":2,"players":3,"revision":1,"terrain":[
{"x":0,"y":0,"type":"city","startFaction":"blue"},
{"x":1,"y":0,"type":"bridge","direction":"ew","unit":"trooper","unitOwner":"blue"},
{"x":2,"y":0,"type":"harbor","startFaction":"red"},
{"x":0,"y":1,"type":"airfield","unit":"jet","unitOwner":"blue"},
{"x":1,"y":1,"type":"city","startFaction":"purple"},
{"x":2,"y":1,"type":"plain","unit":"heavyTank","unitOwner":"red"}]}"#;

const XML_MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map id="7"><name>A &amp; B</name><initialCredits>300</initialCredits><perBaseCredits>100</perBaseCredits>
<width>3</width><height>1</height><maxPlayers>2</maxPlayers><url>/map/7</url><terrains>
<terrain startUnit="Heavy Tank" startUnitOwner="1" x="2" y="0" type="Plains"/>
<terrain x='0' y='0' type='Base' startFaction='0'/>
<terrain x="1" y="0" type="Bridge" direction="ew"></terrain>
</terrains></map>"#;

const GAME_STATE: &str = r#"<game id="1"><name>Duel</name><round>3</round><state>running</state><type>Pro</type>
<disabledUnitTypes><type>DFA</type></disabledUnitTypes><map>7</map><creditsPerBase>100</creditsPerBase>
<roundLimit>9</roundLimit><factions>
<faction current="true" credits="400" playerName="a" offerPeace="false" colour="blue">
<unit x="0" y="1" type="Jet" quantity="4" finished="false"/>
<unit x="1" y="1" type="Trooper" quantity="10" capturing="true" finished="true"/>
<terrain x="0" y="0" type="Base" finished="false"/>
</faction><faction playerName="b" colour="red"><unit x="1" y="0" type="Tank" quantity="2"/></faction>
<faction playerName="c" colour="purple" result="surrendered"><terrain x="1" y="1"/></faction>
</factions></game>"#;

/// The scripted bot's first actions, each of which the rules must allow.
fn play(mut game: Game, actions: usize) -> Vec<Event> {
    let (mut bot, mut dice) = ("scripted".parse::<BotSpec>().unwrap().build(0), SeededDice::new(0));
    let mut events = Vec::new();
    while game.ending().is_none() && events.len() < actions {
        let action = bot.act(&game.seen_by(game.current()));
        let battle = game.play(action, &mut dice).unwrap();
        events.push(Event::Act { action: action.coords(game.board()), battle });
    }
    events
}

fn small_map() -> Arc<Map> {
    Map::parse(JSON_MAP.as_bytes()).unwrap().into()
}

#[test]
fn maps() {
    fuzz(4000, &[JSON_MAP, XML_MAP], |input| {
        let as_reply = Map::parse_reply(input);
        Map::parse(input).map(|map| {
            assert_eq!(as_reply.as_ref(), Ok(&map));
            assert_eq!(Map::parse(map.to_json().as_bytes()), as_reply);
            let settings = Settings::new(&map);
            let playable = map.check_playable();
            assert_eq!(Game::new(map.into(), &settings).map(|game| drop(play(game, 8))), playable);
        })
    });
}

#[test]
fn replays() {
    let map = small_map();
    let mut replay = Replay::new(map.clone(), Settings::new(&map), vec!["a".into(); 3]).unwrap();
    let seat = replay.game().current();
    replay.push(Event::Peace { seat, offered: true }).unwrap();
    play(replay.game().clone(), 12).into_iter().for_each(|event| replay.push(event).unwrap());
    replay.push(Event::Leave { seat, how: Departure::Surrendered }).unwrap();
    let text = replay.to_text();
    // Without its checks, a changed game is played on to its end.
    let unchecked = |line: &str| {
        line.split_once(r#","check""#).map_or(line.into(), |(event, _)| format!("{event}}}"))
    };
    let unchecked = text.lines().map(unchecked).collect::<Vec<_>>().join("\n");
    assert!(
        replay
            .events()
            .iter()
            .any(|it| matches!(it, Event::Act { action: Action::Attack { .. }, .. }))
    );
    fuzz(4000, &[&text, &unchecked], |input| {
        Replay::parse(input).map(|replay| {
            let again = Replay::parse(replay.to_text().as_bytes()).unwrap();
            assert_eq!(again.game().position(), replay.game().position());
        })
    });
}

#[test]
fn configs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("army.toml");
    let creating = format!(
        "[[account]]\nname = 'a'\ntoken = '{TOKEN}'\nmaps = ['lake', 8]\nopponents = ['b']\n\
         keep_games = 2\nrated = false\n[account.personality]\ngreed = 3\nfavourites = ['Tank']"
    );
    fuzz(2000, &[include_str!("../stored/army-1.toml"), &creating], |input| {
        std::fs::write(&path, input).unwrap();
        // Only a token that has strayed into another setting may be quoted.
        let lines = input.split(|&byte| byte == b'\n').map(String::from_utf8_lossy);
        let strayed =
            lines.filter(|line| line.contains(TOKEN)).any(|line| !line.starts_with("token"));
        let army = Army::from_config(&path);
        assert!(strayed || !format!("{army:?}").contains(TOKEN));
        army.map(drop)
    });
}

#[test]
fn new_games() {
    let sample = "<?xml version='1.0' encoding='ISO-8859-1'?><newGame><map>lake</map><pace>60</pace>\
        <players><player>a</player><player>open:</player></players><rated>true</rated><key>k</key>\
        <disabledUnitTypes><type>Jet</type></disabledUnitTypes><credits><seat>5</seat></credits></newGame>";
    fuzz(2000, &[sample], |input| tempi_eliza::wire::NewGame::parse(input).map(drop));
}

#[test]
fn requests() {
    let commands = [
        "<unit x='2' y='2'><move x='3' y='2'/><attack x='4' y='2'/></unit>",
        "<unit x='2' y='2'><repair/></unit>",
        "<build x='0' y='0' type='Heavy Tank'/>",
        "<attackOptions x='1' y='1' type='Jet' moved='1'/>",
        "<chat>R&amp;D</chat>",
    ];
    let samples = commands.map(|command| format!(r#"<weewar game="1">{command}</weewar>"#));
    fuzz(4000, &samples.each_ref().map(String::as_str), |input| {
        Request::parse(input).map(|request| {
            let again = Request::parse(request.to_string().as_bytes()).unwrap();
            assert_eq!(
                (again.game, again.command.action()),
                (request.game, request.command.action())
            );
        })
    });
}

#[test]
fn replies_and_lists_of_games() {
    let samples = [
        "<ok><attack target='[3,4]' damageReceived='2' damageInflicted='7'/><finished/></ok>",
        "<ok><coordinate x='3' y='2'/><coordinate x='4' y='2'/></ok>",
        "<error>Not your turn.</error>",
        "<games><game inNeedOfAttention='true'><id>1</id><name>Duel</name><state>lobby</state>\
         <link>http://localhost/game/1/join</link><map>7</map></game></games>",
    ];
    fuzz(4000, &samples, |input| match Listing::parse_all(input) {
        Ok(games) => {
            assert!(games.iter().all(|game| !game.name.contains(char::is_control)));
            Ok(())
        }
        Err(_) => Reply::parse(input).map(|reply| {
            Reply::parse(reply.to_string().as_bytes()).unwrap();
        }),
    });
}

#[test]
fn game_states() {
    let map = small_map();
    fuzz(4000, &[GAME_STATE], |input| {
        play(GameState::parse(input)?.game(&map)?, 8);
        Ok::<_, Box<dyn std::error::Error>>(())
    });
}
