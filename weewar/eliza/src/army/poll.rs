//! Reading one account's list of games, and answering its invitations.

use std::sync::atomic::Ordering::Relaxed;

use tracing::info;

use super::context::{Context, Session};
use crate::ClientError;
use crate::wire::{Command, Listing};

pub(super) struct Poll {
    /// As the list was before any invitation was answered.
    pub games: Vec<Listing>,
    /// The invitations to which an answer was sent, or could not be.
    pub answers: Vec<(u32, Result<(), ClientError>)>,
}

/// The games in which something has been failing.
pub(super) struct FailingGames {
    /// Those that are not due for another try.
    pub backing_off: Vec<u32>,
    /// Those of which the server keeps making a mess.
    pub broken: Vec<u32>,
}

pub(super) fn poll(
    context: &Context,
    session: &Session,
    failing: &FailingGames,
) -> Result<Poll, ClientError> {
    let mut games = context.ask(session, |client| client.headquarters())?;
    // Oldest first on every account, or two that have room for one game each could pick different
    // ones and wait for each other for ever.
    games.sort_by_key(|game| game.id);
    games.dedup_by_key(|game| game.id);
    let joined = games.iter().filter(|game| game.is_live() && !game.invited).count();
    let mut room = session.account.max_games.saturating_sub(joined);
    let mut answers = Vec::new();
    for game in games.iter().filter(|game| game.invited) {
        if context.stopping.load(Relaxed) {
            break;
        }
        let answer = if failing.backing_off.contains(&game.id) {
            Ok(Answer::Later)
        } else {
            answer(context, session, game, room > 0)
        };
        let takes_room = match answer {
            Ok(Answer::Accepted) => true,
            Ok(Answer::Declined) => false,
            // One that is still open keeps its place, for the same reason.
            _ => !failing.broken.contains(&game.id),
        };
        if takes_room {
            room = room.saturating_sub(1);
        }
        if !matches!(answer, Ok(Answer::Later)) {
            answers.push((game.id, answer.map(drop)));
        }
    }
    Ok(Poll { games, answers })
}

enum Answer {
    Accepted,
    Declined,
    Later,
}

fn answer(
    context: &Context,
    session: &Session,
    game: &Listing,
    room: bool,
) -> Result<Answer, ClientError> {
    let (account, name) = (&session.account, session.client.name());
    let wrong_map = |id| {
        let wrong = account.maps.as_ref().is_some_and(|maps| !maps.contains(&id));
        wrong.then(|| format!("map {id} is not in `maps`"))
    };
    let mut reason = game.map.and_then(wrong_map);
    if reason.is_none() && !room {
        return Ok(Answer::Later);
    }
    let needs_state =
        account.accept_from.is_some() || (account.maps.is_some() && game.map.is_none());
    if reason.is_none() && needs_state {
        let state = context.ask(session, |client| client.game_state(game.id))?;
        let others = state.factions.iter().filter(|faction| !faction.is_played_by(name));
        let others: Vec<_> = others.filter_map(|faction| faction.player.as_deref()).collect();
        reason = wrong_map(state.map).or_else(|| {
            let accept_from = account.accept_from.as_ref()?;
            let friend = |player: &str| accept_from.contains(&player.to_ascii_lowercase());
            match others.iter().find(|it| !friend(it) && context.account_named(it).is_none()) {
                Some(stranger) => Some(format!("{stranger} is not in `accept_from`")),
                None if others.iter().any(|it| friend(it)) => None,
                None => Some("nobody in `accept_from` plays in it".to_owned()),
            }
        });
    }
    let command =
        if reason.is_some() { Command::DeclineInvitation } else { Command::AcceptInvitation };
    context.ask(session, |client| client.send(game.id, command))?;
    Ok(if let Some(reason) = reason {
        info!("{name} declines game {}: {reason}", game.id);
        Answer::Declined
    } else {
        info!("{name} joins game {}", game.id);
        Answer::Accepted
    })
}
