use tempi_eliza::wire::{AttackReport, Command, Deed, MAX_DEPTH, Reply, Request, errors};
use tempi_rules::{Action, Battle, Coord, Refusal, UnitKind};

const A: Coord = Coord::new(2, 2);
const B: Coord = Coord::new(3, 2);
const C: Coord = Coord::new(4, 2);

fn read(command: &str) -> Result<Command, String> {
    let request = Request::parse(format!("<weewar game='7'>{command}</weewar>").as_bytes());
    request.map(|request| request.command).map_err(|error| error.to_string())
}

#[test]
fn a_new_game_is_read_as_it_was_written() {
    use tempi_eliza::wire::NewGame;
    let mut game = NewGame::new("A <map> & more", ["é", "house:tempi:quick", "open:"]);
    assert_eq!(NewGame::parse(game.to_string().as_bytes()).as_ref(), Ok(&game));
    (game.name, game.key) = (Some("</name>".into()), Some("k".into()));
    (game.pace, game.round_limit, game.rated) = (Some(0), Some(9), true);
    game.disabled.insert(tempi_rules::UnitKind::HeavyTank);
    game.credits = [1, 2, 3].map(tempi_rules::Credits).into();
    assert_eq!(NewGame::parse(game.to_string().as_bytes()), Ok(game));
}

#[test]
fn every_command_survives_the_wire() {
    let actions = [
        Action::Move { from: A, to: B },
        Action::Attack { from: A, to: A, target: B },
        Action::Attack { from: A, to: B, target: C },
        Action::Capture { from: A, to: B },
        Action::Repair { at: A },
        Action::Build { at: A, unit: UnitKind::HeavyTank },
        Action::EndTurn,
    ];
    for action in actions {
        assert_eq!(Command::from(action).action(), Some(action));
    }
    let others = [
        Command::AcceptInvitation,
        Command::DeclineInvitation,
        Command::Surrender,
        Command::Abandon,
        Command::RemoveGame,
        Command::SendReminder,
        Command::OfferPeace,
        Command::WithdrawPeace,
        Command::Chat("</chat> R&D \"ñ\"".into()),
        Command::MovementOptions { at: A, unit: None },
        Command::AttackOptions { at: A, unit: Some(UnitKind::Jet), moved: 1 },
    ];
    for command in actions.map(Command::from).into_iter().chain(others) {
        let request = Request::new(7, command);
        assert_eq!(Request::parse(request.to_string().as_bytes()), Ok(request));
    }
}

#[test]
fn the_habits_of_old_clients_are_understood() {
    let still = Ok(Command::Unit { from: A, to: A, deed: None });
    assert_eq!(read("<unit y='2' x='2' ></unit>"), still);
    assert_eq!(read("<unit x='2' y='2'><move x='2' y='2'/></unit>"), still);
    assert_eq!(
        read("\n<unit  x=\"2\" y='2'> <capture /> <move x='3' y='2'/></unit>"),
        Ok(Command::Unit { from: A, to: B, deed: Some(Deed::Capture) })
    );
    let unknown = read("<movementOptions x='2' y='2' type='Unknown'/>");
    assert_eq!(unknown, Ok(Command::MovementOptions { at: A, unit: None }));
    let marked =
        b"\xEF\xBB\xBF<?xml version='1.0'?>\r\n<weewar game='7'><finishTurn/></weewar>\r\n";
    assert_eq!(Request::parse(marked), Ok(Request::new(7, Command::FinishTurn)));
}

#[test]
fn a_bad_command_is_named() {
    let nested = |depth| format!("<chat>{}{}</chat>", "<a>".repeat(depth), "</a>".repeat(depth));
    assert!(read(&nested(MAX_DEPTH - 2)).is_ok());
    for (command, says) in [
        ("", "one command"),
        ("<finishTurn/><finishTurn/>", "one command"),
        ("<dance/>", "Unknown command <dance>"),
        ("<chat>R&D</chat>", "Malformed XML"),
        ("<chat>&bomb;</chat>", "Malformed XML"),
        ("<build x='1' type='Tank'/>", "<build> has no y"),
        ("<build x='1' y='99999' type='Tank'/>", "Bad y"),
        ("<build x='1' y='1' type='Dragon'/>", "Heavy Trooper"),
        ("<unit x='2' y='2'><attack x='3' y='2'/><repair/></unit>", "one attack or capture"),
        ("<unit x='2' y='2'><move x='3' y='2'/><repair/></unit>", "move and repair"),
        (&nested(MAX_DEPTH - 1), "nest"),
        (&" ".repeat(Request::MAX_BYTES), "at most"),
    ] {
        let error = read(command).unwrap_err();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn replies_survive_the_wire_and_a_cut_one_is_noticed() {
    let attack = Some(AttackReport::new(C, Battle { dealt: 7, taken: 2 }, 3));
    for reply in [
        Reply::Ok,
        Reply::Acted { attack, finished: false },
        Reply::Acted { attack: None, finished: true },
        Reply::Options(vec![A, B]),
        Reply::error("<ok/> & no"),
    ] {
        let text = reply.to_string();
        assert_eq!(Reply::parse(text.as_bytes()), Ok(reply));
        assert!((0..text.len()).all(|cut| Reply::parse(&text.as_bytes()[..cut]).is_err()));
    }
}

#[test]
fn refusals_have_the_original_text_or_a_sentence() {
    assert_eq!(errors::text(Refusal::Occupied(A)), "Blocked by a unit.");
    assert_eq!(errors::text(Refusal::NoEnemy(A)), "There is no enemy at (2,2).");
}
