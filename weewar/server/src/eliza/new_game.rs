//! Creating a game, which is Tempi's addition to ELIZA.

use axum::body::Bytes;
use axum::extract::State;
use tempi_bots::BotSpec;
use tempi_eliza::wire::{self, Reply};

use super::access::Caller;
use super::xml::Xml;
use super::{Answer, Failure};
use crate::error::{Error, Result, sentence};
use crate::host::Host;
use crate::model::{Account, GameId, NewGame, Player};

pub(super) async fn create(
    State(host): State<Host>,
    Caller(caller): Caller,
    body: Bytes,
) -> Answer {
    let request = match wire::NewGame::parse(&body) {
        Ok(request) => request,
        Err(error) => return Ok(Xml::of(&Reply::error(error))),
    };
    // A request that is sent again creates nothing, and so is not limited.
    if let Some(key) = request.key.clone()
        && let Some(game) = host.game_with_key(caller.id, key).await?
    {
        return Ok(Xml::of(&Reply::Created { game }));
    }
    host.creations()
        .check(&caller.person())
        .map_err(|wait| Failure::wait("Too many new games.", wait))?;
    Ok(Xml::of(&match attempt(&host, &caller, request).await {
        Ok(game) => Reply::Created { game },
        Err(error) if error.is_fault() => return Err(error.into()),
        Err(error) => Reply::Error(sentence(error)),
    }))
}

async fn attempt(host: &Host, caller: &Account, request: wire::NewGame) -> Result<GameId> {
    let players = request.players.iter().map(|text| player(text)).collect();
    let mut game = NewGame::new(host.map_named(request.map).await?, players);
    // The game is the owner's, so that a person gains no limit or share of the cores by having bots.
    (game.creator, game.sender) = (Some(caller.person()), Some(caller.id));
    (game.name, game.round_limit) = (request.name, request.round_limit);
    (game.pace, game.rated) = (request.pace.unwrap_or(game.pace), request.rated);
    game.disabled = request.disabled;
    game.credits = Some(request.credits).filter(|credits| !credits.is_empty());
    if let Some(bot) = request.players.iter().find(|name| name.parse::<BotSpec>().is_ok())
        && let Err(Error::NotFound(_)) = host.account(bot).await
    {
        return Err(Error::Invalid(format!(
            "there is no account named {bot:?}; to have the server play that bot, write house:{bot}"
        )));
    }
    match request.key {
        Some(key) => host.new_game_once(game, caller.id, key).await,
        None => host.new_game(game).await,
    }
}

/// A house bot is only ever looked up by its name, as on the site.
fn player(text: &str) -> Player {
    match text.split_once(':') {
        Some((word, bot)) if word.eq_ignore_ascii_case("house") => Player::House(bot.trim().into()),
        Some((word, "")) if word.eq_ignore_ascii_case("open") => Player::Open,
        _ => Player::Account(text.into()),
    }
}
