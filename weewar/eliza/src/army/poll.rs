//! Reading one account's list of games, answering its invitations, and creating what is missing.

use std::sync::atomic::Ordering::Relaxed;

use tempi_rules::Map;
use tracing::info;

use super::context::{Context, Session};
use super::matchmaking::Created;
use crate::ClientError;
use crate::wire::{Command, Listing, Phase};

pub(super) struct Poll {
    /// As the list was before any invitation was answered.
    pub games: Vec<Listing>,
    /// The invitations to which an answer was sent, or could not be.
    pub answers: Vec<(u32, Result<(), ClientError>)>,
    /// How it went, if a game was asked for.
    pub creation: Option<Result<(), ClientError>>,
    /// Why the server would not create one.
    pub refusal: Option<String>,
    /// The army's other accounts that now have something new in their lists.
    pub concerned: Vec<usize>,
}

/// What has been failing.
pub(super) struct FailingGames {
    /// The games that are not due for another try.
    pub backing_off: Vec<u32>,
    /// Those of which the server keeps making a mess.
    pub broken: Vec<u32>,
    /// Whether a new game is not due for another try.
    pub no_new_game: bool,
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
    // Only one poll of an account runs at a time, so nothing waits for this lock.
    let mut matchmaker = session
        .matchmaker
        .as_ref()
        .map(|it| it.lock().unwrap_or_else(std::sync::PoisonError::into_inner));
    let is_own = |game: &Listing| matchmaker.as_ref().is_some_and(|it| it.is_own(game));
    let unstarted: Vec<_> =
        games.iter().filter(|it| it.phase == Phase::Lobby && is_own(it)).collect();
    let mut taken = games.iter().filter(|game| game.is_live() && !game.invited).count();
    let (mut answers, mut concerned) = (Vec::new(), Vec::new());
    for game in games.iter().filter(|game| game.invited) {
        if context.stopping.load(Relaxed) {
            break;
        }
        // For the same reason, an invitation goes before younger games that it has created itself.
        let younger = unstarted.iter().filter(|own| own.id > game.id).count();
        let answer = if failing.backing_off.contains(&game.id) {
            Ok(Answer::Later)
        } else {
            answer(
                context,
                session,
                game,
                taken.saturating_sub(younger) < session.account.max_games,
            )
        };
        taken += usize::from(match answer {
            Ok(Answer::Accepted) => true,
            Ok(Answer::Declined) => false,
            // One that is still open keeps its place.
            _ => !failing.broken.contains(&game.id),
        });
        if !matches!(answer, Ok(Answer::Later)) {
            concerned.extend(own_players(context, session, game.id));
            answers.push((game.id, answer.map(drop)));
        }
    }
    let has_room = taken < session.account.max_games;
    let may_create = has_room && !failing.no_new_game && !context.stopping.load(Relaxed);
    let created =
        matchmaker.as_mut().and_then(|it| it.top_up(context, session, &games, may_create));
    if let Some(Ok(Created::Against(opponent))) = &created {
        concerned.extend(context.account_named(opponent));
    }
    let (creation, refusal) =
        (created.map(|it| it.map(drop)), matchmaker.and_then(|it| it.problem()));
    Ok(Poll { games, answers, creation, refusal, concerned })
}

/// The army's accounts in a game, as far as that can be read. Their own polls would find it anyway.
fn own_players(context: &Context, session: &Session, game: u32) -> Vec<usize> {
    if context.sessions.len() == 1 {
        return Vec::new();
    }
    let factions = context.ask(session, |client| client.game_state(game)).map(|it| it.factions);
    let players = factions.into_iter().flatten().filter_map(|faction| faction.player);
    players.filter_map(|name| context.account_named(&name)).collect()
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
    let mut reason = game.map.map_or(Ok(None), |id| wrong_map(context, session, id))?;
    if reason.is_none() && !room {
        return Ok(Answer::Later);
    }
    let needs_state =
        account.accept_from.is_some() || (account.maps.is_some() && game.map.is_none());
    if reason.is_none() && needs_state {
        let state = context.ask(session, |client| client.game_state(game.id))?;
        let others = state.factions.iter().filter(|faction| !faction.is_played_by(name));
        let others: Vec<_> = others.filter_map(|faction| faction.player.as_deref()).collect();
        reason = wrong_map(context, session, state.map)?.or_else(|| {
            let accept_from = account.accept_from.as_ref()?;
            let listed = |player: &str| accept_from.contains(&player.to_lowercase());
            match others.iter().find(|it| !listed(it) && context.account_named(it).is_none()) {
                Some(stranger) => Some(format!("{stranger} is not in `accept_from`")),
                None if others.iter().any(|it| listed(it)) => None,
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

/// Why the account does not play on a map, if it does not.
fn wrong_map(context: &Context, session: &Session, id: u32) -> Result<Option<String>, ClientError> {
    let Some(maps) = &session.account.maps else { return Ok(None) };
    let (ids, names): (Vec<_>, Vec<_>) = maps.iter().partition(|map| map.parse::<u32>().is_ok());
    if ids.iter().any(|listed| listed.parse() == Ok(id)) {
        return Ok(None);
    } else if names.is_empty() {
        return Ok(Some(format!("map {id} is not in `maps`")));
    }
    let title = context.map(session, id)?.title();
    let is_it = |name: &&String| {
        let meant = Map::bundled(name).map_or_else(|_| (*name).clone(), |map| map.title());
        meant.to_lowercase() == title.to_lowercase()
    };
    Ok((!names.iter().any(is_it)).then(|| format!("map {id}, {title}, is not in `maps`")))
}
