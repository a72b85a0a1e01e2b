//! Orders to units and buildings.

use std::sync::Barrier;

use tempi_rules::{Action, Coord, Event, UnitKind};

use crate::harness::{FINISHED, Hosted, OK, error};
use crate::xml::Node;

#[test]
fn refusals_have_the_original_texts_and_change_nothing() {
    let hosted = Hosted::new();
    let id = hosted.start(&["blue", "red"], |game| game.disabled = [UnitKind::Raider].into());
    let mut blue = hosted.client("blue");
    assert_eq!(blue.send(id, "<build x='0' y='0' type='Trooper'/>"), OK);
    assert_eq!(blue.send(id, "<unit x='2' y='2'><move x='1' y='1'/></unit>"), FINISHED);
    let pieces = || hosted.state(id).children.pop();
    let before = pieces();
    let cases = [
        ("red", "<finishTurn/>", "Not your turn."),
        ("red", "<unit x='5' y='3'><move x='6' y='3'/></unit>", "Not your turn."),
        ("red", "<build x='7' y='0' type='Trooper'/>", "Not your turn."),
        ("other", "<finishTurn/>", "Not your turn."),
        ("other", "<surrender/>", "Can not surrender."),
        ("other", "<chat>hello</chat>", "You are not in this game."),
        ("other", "<acceptInvitation/>", "This game has no seat for you."),
        ("other", "<sendReminder/>", "Can not remind current player."),
        ("blue", "<sendReminder/>", "Can not remind current player."),
        ("blue", "<acceptInvitation/>", "You have already accepted the invitation."),
        ("blue", "<declineInvitation/>", "Cannot decline an invitation."),
        ("blue", "<removeGame/>", "You are still in this game."),
        ("blue", "<build x='7' y='0' type='Trooper'/>", "Not your terrain."),
        ("blue", "<build x='70' y='0' type='Trooper'/>", "Not your terrain."),
        (
            "blue",
            "<build x='1' y='1' type='Jet'/>",
            "This Terrain cannot build the requested unit.",
        ),
        (
            "blue",
            "<build x='0' y='0' type='Trooper'/>",
            "Cannot build any more units in this turn on this coordinate.",
        ),
        ("blue", "<build x='1' y='1' type='Trooper'/>", "Blocked by a unit."),
        ("blue", "<build x='1' y='1' type='Raider'/>", "The Raider is disabled in this game."),
        ("blue", "<unit x='4' y='3'><move x='3' y='3'/></unit>", "Blocked by a unit."),
        ("blue", "<unit x='6' y='6'><move x='5' y='6'/></unit>", "Unit not found"),
        ("blue", "<unit x='-1' y='6'><repair/></unit>", "Unit not found"),
        ("blue", "<unit x='5' y='3'><move x='6' y='3'/></unit>", "Not your Unit."),
        ("blue", "<unit x='5' y='3'/>", "Not your Unit."),
        ("blue", "<unit x='1' y='1'><move x='2' y='1'/></unit>", "Unit is done."),
        ("blue", "<unit x='0' y='0'/>", "Unit is done."),
        // The move alone would be legal.
        (
            "blue",
            "<unit x='4' y='3'><move x='4' y='2'/><attack x='6' y='6'/></unit>",
            "There is no enemy at (6,6).",
        ),
    ];
    for (name, command, text) in cases {
        assert_eq!(hosted.client(name).send(id, command), error(text), "{name}: {command}");
    }
    assert_eq!(blue.send(id + 1, "<finishTurn/>"), error("Game not found"));
    assert_eq!(pieces(), before);

    let other_game = hosted.duel();
    assert_eq!(
        blue.send(other_game, "<build x='0' y='0' type='Heavy Tank'/>"),
        error("Not enough credits.")
    );
}

#[test]
fn a_battle_reports_what_the_defender_has_left() {
    let hosted = Hosted::new();
    let id = hosted.duel();
    let reply = Node::parse(
        &hosted.client("blue").send(id, "<unit x='4' y='3'><attack x='5' y='3'/></unit>"),
    );
    let number = |name| reply.each("attack", name)[0].parse::<u8>().unwrap();
    assert_eq!(reply.each("attack", "target"), ["[5,3]"]);
    assert_eq!(number("remainingQuantity"), 10 - number("damageInflicted"));
    assert_eq!(reply.all("finished").len(), 1);

    let replay = hosted.data.replay(id).unwrap();
    let quantity = |x, y| {
        replay
            .game()
            .unit(replay.game().board().hex(Coord::new(x, y)).unwrap())
            .map_or(0, |it| it.quantity)
    };
    assert_eq!(
        (quantity(5, 3), quantity(4, 3)),
        (number("remainingQuantity"), 10 - number("damageReceived"))
    );
}

#[test]
fn the_same_battle_does_not_always_fall_the_same() {
    let hosted = Hosted::new();
    let fight = |_| {
        hosted.client("blue").send(hosted.duel(), "<unit x='0' y='4'><attack x='0' y='5'/></unit>")
    };
    let first = fight(0);
    assert!((1..100).map(fight).any(|reply| reply != first));
}

#[test]
fn a_move_and_its_attack_or_capture_may_come_apart_even_across_a_restart() {
    let mut hosted = Hosted::new();
    let id = hosted.duel();
    assert_eq!(
        hosted.client("blue").send(id, "<unit x='4' y='3'><move x='5' y='2'/></unit>"),
        FINISHED
    );
    hosted.restart();
    let mut blue = hosted.client("blue");
    assert!(hosted.state(id).each("factions/faction/unit", "finished").contains(&"true"));
    assert_eq!(
        blue.send(id, "<unit x='5' y='2'><attack x='6' y='6'/></unit>"),
        error("There is no enemy at (6,6).")
    );
    assert!(
        blue.send(id, "<unit x='5' y='2'><attack x='5' y='3'/></unit>").starts_with("<ok><attack ")
    );
    assert_eq!(
        blue.send(id, "<unit x='5' y='2'><attack x='5' y='3'/></unit>"),
        error("Unit is done.")
    );
    assert_eq!(blue.send(id, "<unit x='2' y='2'><move x='3' y='2'/></unit>"), FINISHED);
    assert_eq!(blue.send(id, "<unit x='3' y='2'><capture/></unit>"), FINISHED);

    let replay = hosted.data.replay(id).unwrap();
    let [Event::Act { action: attack, .. }, Event::Act { action: capture, .. }] = *replay.events()
    else {
        panic!("{:?}", replay.events());
    };
    let at = Coord::new;
    assert_eq!(attack, Action::Attack { from: at(4, 3), to: at(5, 2), target: at(5, 3) });
    assert_eq!(capture, Action::Capture { from: at(2, 2), to: at(3, 2) });
}

#[test]
fn two_orders_can_do_no_more_than_one() {
    let hosted = Hosted::new();
    let (id, mut blue) = (hosted.duel(), hosted.client("blue"));
    let script = [
        ("<unit x='3' y='3'><move x='4' y='5'/></unit>", FINISHED.into()),
        (
            "<unit x='4' y='5'><attack x='5' y='3'/></unit>",
            error("The Light Artillery cannot attack after moving."),
        ),
        ("<unit x='4' y='3'><move x='5' y='2'/></unit>", FINISHED.into()),
        ("<build x='0' y='0' type='Trooper'/>", OK.into()),
        ("<unit x='5' y='2'><attack x='5' y='3'/></unit>", error("Unit is done.")),
        // An aircraft's second move cannot end in an attack.
        ("<unit x='3' y='6'><move x='5' y='5'/></unit>", OK.into()),
        ("<unit x='5' y='5'><move x='5' y='4'/></unit>", FINISHED.into()),
        (
            "<unit x='5' y='4'><attack x='5' y='3'/></unit>",
            error("The Jet has acted, and this is not its second action."),
        ),
        // Standing still costs nothing.
        ("<unit x='2' y='2'/>", OK.into()),
        ("<unit x='2' y='2'><move x='2' y='2'/></unit>", OK.into()),
        ("<unit x='2' y='2'><move x='3' y='2'/><capture/></unit>", FINISHED.into()),
    ];
    for (command, reply) in script {
        assert_eq!(blue.send(id, command), reply, "{command}");
    }
}

#[test]
fn options_are_for_a_unit_that_need_not_be_there() {
    let hosted = Hosted::new();
    let (id, mut blue) = (hosted.duel(), hosted.client("blue"));
    let target = r#"<ok><coordinate x="5" y="3"/></ok>"#;
    assert_eq!(blue.send(id, "<attackOptions x='6' y='3' type='Tank'/>"), target);
    assert_eq!(blue.send(id, "<attackOptions x='6' y='3' type='Tank' moved='1'/>"), target);
    assert_eq!(blue.send(id, "<attackOptions x='6' y='3' type='Jet' moved='1'/>"), OK);
    assert_eq!(blue.send(id, "<attackOptions x='6' y='3' type='Light Artillery'/>"), OK);
    assert_eq!(blue.send(id, "<attackOptions x='4' y='3' type=''/>"), target);
    // A ship on land can go nowhere, and an empty list would crash an old client.
    assert_eq!(
        blue.send(id, "<movementOptions x='6' y='6' type='Destroyer'/>"),
        r#"<ok><coordinate x="6" y="6"/></ok>"#
    );

    let mut count = |command| Node::parse(&blue.send(id, command)).all("coordinate").len();
    let replay = hosted.data.replay(id).unwrap();
    let trooper = replay.game().unit(replay.game().board().hex(Coord::new(2, 2)).unwrap()).unwrap();
    assert_eq!(
        count("<movementOptions x='2' y='2' type='Unknown'/>"),
        replay.game().reach(trooper).len()
    );
    let first_move = count("<movementOptions x='6' y='6' type='Jet'/>");
    count("<unit x='3' y='6'><move x='6' y='6'/></unit>");
    assert!((2..first_move).contains(&count("<movementOptions x='6' y='6' type='Jet'/>")));
}

#[test]
fn of_commands_that_race_for_a_unit_or_credits_one_wins() {
    let hosted = Hosted::new();
    // There are credits for one Tank, and two Bases.
    let builds = (0..16).map(|i| format!("<build x='{0}' y='{0}' type='Tank'/>", i % 2));
    let attacks = (0..16).map(|_| "<unit x='4' y='3'><attack x='5' y='3'/></unit>".to_owned());
    let commands: Vec<_> = builds.chain(attacks).collect();
    for id in [hosted.duel(), hosted.duel(), hosted.duel()] {
        let start = &Barrier::new(commands.len());
        let won: Vec<_> = std::thread::scope(|scope| {
            let race = |command: &'_ String| {
                let (mut blue, command) = (hosted.client("blue"), command.clone());
                scope.spawn(move || {
                    start.wait();
                    usize::from(blue.send(id, &command).starts_with("<ok"))
                })
            };
            commands
                .iter()
                .map(race)
                .collect::<Vec<_>>()
                .into_iter()
                .map(|racer| racer.join().unwrap())
                .collect()
        });
        assert_eq!([&won[..16], &won[16..]].map(|group| group.iter().sum::<usize>()), [1, 1]);
        assert_eq!(hosted.data.replay(id).unwrap().events().len(), 2);
    }
}

#[test]
fn of_an_attack_and_a_capture_in_one_order_the_first_that_is_legal_is_carried_out() {
    let hosted = Hosted::new();
    // A red Trooper comes to (4,2), beside the Base at (3,2).
    let with_enemy_near = || {
        let id = hosted.duel();
        for walk in ["x='5' y='3'><move x='5' y='2'/>", "x='5' y='2'><move x='4' y='2'/>"] {
            hosted.client("blue").send(id, "<finishTurn/>");
            assert_eq!(hosted.client("red").send(id, &format!("<unit {walk}</unit>")), FINISHED);
            hosted.client("red").send(id, "<finishTurn/>");
        }
        id
    };
    let (attack, miss, capture) = ("<attack x='4' y='2'/>", "<attack x='7' y='7'/>", "<capture/>");
    for (x, y, deeds, fights, captures) in [
        (3, 2, [attack, capture], true, false),
        (3, 2, [capture, attack], false, true),
        (3, 2, [miss, capture], false, true),
        (3, 1, [capture, attack], true, false),
        (3, 1, [miss, capture], false, false),
    ] {
        let id = with_enemy_near();
        let order = format!("<unit x='2' y='2'><move x='{x}' y='{y}'/>{}</unit>", deeds.concat());
        let reply = hosted.client("blue").send(id, &order);
        let state = hosted.client("blue").request("GET", &format!("/api1/gamestate/{id}"), "").body;
        let moved = !state.contains(r#"<unit x="2" y="2""#);
        let outcome = (reply.contains("damageInflicted"), state.contains("capturing"), moved);
        assert_eq!(outcome, (fights, captures, fights || captures), "{order}: {reply}");
        assert_eq!(reply.starts_with("<ok>"), moved);
    }
}
