//! From a command to an order, and from its outcome to the reply.

use tempi_eliza::wire::{AttackReport, Command, Deed, Reply, Request, errors};
use tempi_rules::{Coord, Departure, Game, Hex, Refusal, Stage, Unit, UnitKind};

use crate::error::{Denial, Error, Result, sentence};
use crate::host::{Host, Outcome};
use crate::model::{AccountId, Match, Order, hex};

/// A refusal is a reply like any other. Only a fault of the server is an error.
pub(super) async fn carry_out(host: &Host, by: AccountId, request: Request) -> Result<Reply> {
    let outcome = if let Command::Unit { from, to, deed: Some(deed) } = request.command
        && let (first, Some(second)) = deed.choices()
    {
        let only = |deed| Request::new(request.game, Command::Unit { from, to, deed: Some(deed) });
        // A refused order changes nothing, not even the move.
        match attempt(host, by, &only(first)).await {
            Err(refused) if !refused.is_fault() => attempt(host, by, &only(second))
                .await
                .map_err(|error| if error.is_fault() { error } else { refused }),
            outcome => outcome,
        }
    } else {
        attempt(host, by, &request).await
    };
    match outcome {
        Err(error) if !error.is_fault() => Ok(Reply::Error(refusal(&request.command, &error))),
        reply => reply,
    }
}

async fn attempt(
    host: &Host,
    by: AccountId,
    Request { game, command, .. }: &Request,
) -> Result<Reply> {
    let order = match *command {
        Command::AcceptInvitation => Order::Accept,
        Command::DeclineInvitation => Order::DeclineInvitation,
        Command::Surrender => Order::Leave(Departure::Surrendered),
        Command::Abandon => Order::Leave(Departure::Abandoned),
        Command::RemoveGame => Order::Remove,
        Command::SendReminder => Order::Remind,
        Command::OfferPeace => Order::Peace(true),
        Command::WithdrawPeace => Order::Peace(false),
        Command::Chat(ref text) => Order::Chat(text.clone()),
        Command::MovementOptions { at, unit } => {
            return movement_options(&*host.game(*game).await?, by, at, unit);
        }
        Command::AttackOptions { at, unit, moved } => {
            return attack_options(&*host.game(*game).await?, by, at, unit, moved);
        }
        Command::Unit { from, to, deed: None } if from == to => {
            return stand_still(&*host.game(*game).await?, by, from);
        }
        _ => Order::Step(
            command.action().ok_or_else(|| Error::invalid("this server lacks that command"))?,
        ),
    };
    Ok(report(command, &host.order(*game, by, order).await?))
}

fn report(command: &Command, Outcome { game, battle }: &Outcome) -> Reply {
    let &Command::Unit { to, deed, .. } = command else { return Reply::Ok };
    let board = game.latest();
    let unit = |at| board.unit(board.board().hex(at)?);
    let attack = match (deed, battle) {
        (Some(Deed::Attack(target)), &Some(battle)) => Some(AttackReport::new(
            target,
            battle,
            unit(target).map_or(0, |defender| defender.quantity),
        )),
        _ => None,
    };
    Reply::Acted { attack, finished: unit(to).is_none_or(|unit| unit.stage == Stage::Done) }
}

fn refusal(command: &Command, error: &Error) -> String {
    let needs_turn =
        matches!(command, Command::FinishTurn | Command::Build { .. } | Command::Unit { .. });
    let known = match error {
        Error::NotFound(_) => errors::GAME_NOT_FOUND,
        Error::Refused(Refusal::OffBoard(_)) if matches!(command, Command::Build { .. }) => {
            errors::NOT_YOUR_TERRAIN
        }
        &Error::Refused(Refusal::OffBoard(at)) if matches!(*command, Command::Unit { from, .. } if from == at) => {
            errors::UNIT_NOT_FOUND
        }
        &Error::Refused(refusal) => return errors::text(refusal),
        Error::Denied(denial) => match denial {
            Denial::NotYourTurn | Denial::NotAPlayer | Denial::NotRunning if needs_turn => {
                errors::NOT_YOUR_TURN
            }
            Denial::NotAPlayer | Denial::AlreadyOut if *command == Command::Surrender => {
                errors::CANNOT_SURRENDER
            }
            Denial::NotRunning => errors::NOT_RUNNING,
            Denial::AlreadyAccepted => errors::ALREADY_ACCEPTED,
            Denial::CannotDecline => errors::CANNOT_DECLINE,
            Denial::CannotRemind => errors::CANNOT_REMIND,
            Denial::AlreadyRemoved => errors::ALREADY_DELETED,
            _ => return sentence(error),
        },
        _ => return sentence(error),
    };
    known.to_owned()
}

/// A unit that is told to stay where it is keeps its action.
fn stand_still(game: &Match, by: AccountId, at: Coord) -> Result<Reply> {
    game.check_turn(by)?;
    let board = game.latest();
    match board.unit(hex(board, at)?).ok_or(Refusal::NoUnit(at))? {
        unit if unit.owner != board.current() => Err(Refusal::NotYourUnit(at).into()),
        unit if unit.stage == Stage::Done => Err(Refusal::UnitDone(at).into()),
        _ => Ok(Reply::Ok),
    }
}

/// The caller's unit that a question is about. It need not be there; without a type, it must be.
fn supposed(game: &Match, by: AccountId, at: Coord, kind: Option<UnitKind>) -> Result<Unit> {
    let seat = game.listing.place_of(by).ok_or(Denial::NotAPlayer)?.seat;
    let hex = hex(game.latest(), at)?;
    let kind = kind.or_else(|| Some(game.latest().unit(hex)?.kind)).ok_or(Refusal::NoUnit(at))?;
    Ok(Unit::new(hex, kind, seat))
}

fn options(game: &Game, hexes: impl Iterator<Item = Hex>) -> Vec<Coord> {
    let mut places: Vec<_> = hexes.map(|hex| game.board().coord(hex)).collect();
    places.sort_unstable();
    places
}

fn movement_options(
    game: &Match,
    by: AccountId,
    at: Coord,
    kind: Option<UnitKind>,
) -> Result<Reply> {
    let (mut unit, board) = (supposed(game, by, at, kind)?, game.latest());
    // An aircraft that has acted has only its shorter second move.
    let real =
        board.unit(unit.hex).filter(|real| (real.kind, real.owner) == (unit.kind, unit.owner));
    if real.is_some_and(|real| real.stage == Stage::Second && real.points().0 > 0) {
        unit.stage = Stage::Second;
    }
    let places = options(board, board.reach(&unit).iter().copied());
    // One old client crashes on an empty list. Standing still is a move that every unit may order.
    Ok(Reply::Options(if places.is_empty() { vec![at] } else { places }))
}

fn attack_options(
    game: &Match,
    by: AccountId,
    at: Coord,
    kind: Option<UnitKind>,
    moved: u8,
) -> Result<Reply> {
    let (unit, board) = (supposed(game, by, at, kind)?, game.latest());
    let flies = unit.kind.stats().second_move.0 > 0;
    let may_attack = match moved {
        0 => true,
        // A client that sends move and attack apart counts the move.
        1 => unit.kind.attacks_after_move() && (!flies || game.has_open_move_to(at)),
        _ => false,
    };
    let targets = board.targets(&unit, unit.hex).filter(|_| may_attack);
    Ok(Reply::Options(options(board, targets.map(|target| target.hex))))
}
