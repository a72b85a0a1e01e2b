//! One `[[account]]` of a config.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use tempi_bots::{BotSpec, Personality, ProgramOptions};
use toml::{Spanned, Table, Value};

use super::value::{Mistake, Setting, as_whole, at, flag, list, number, string, whole};
use crate::{Account, Login, Matchmaking};

/// What a personality that is written inside the config is called.
const INLINE_PERSONALITY: &str = "custom";
const MAX_PACE: u32 = 30 * 86_400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub name: Setting,
    token: Setting,
    token_env: Setting,
    bot: Setting,
    bot_timeout_seconds: Setting,
    personality: Option<BTreeMap<String, Spanned<Value>>>,
    accept_from: Setting,
    maps: Setting,
    max_games: Setting,
    opponents: Setting,
    keep_games: Setting,
    rated: Setting,
    rounds: Setting,
    pace: Setting,
}

pub(super) fn read(
    entry: &Spanned<Entry>,
    name: &Spanned<Value>,
    folder: &Path,
    programs: &ProgramOptions,
) -> Result<Account, Mistake> {
    let Entry { token, token_env, accept_from, maps, max_games, .. } = entry.get_ref();
    let name = Login::check_name(string(name, "name")?).map_err(|error| at(name, error))?;
    let (place, token) = match (token, token_env) {
        (Some(token), None) => (token, string(token, "token")?.to_owned()),
        (None, Some(variable)) => {
            let unset = |_| at(variable, "the environment variable named here is not set");
            (variable, std::env::var(string(variable, "token_env")?).map_err(unset)?)
        }
        (Some(_), Some(second)) => return Err(at(second, "give `token` or `token_env`, not both")),
        (None, None) => return Err(at(entry, "this account has no `token` or `token_env`")),
    };
    let login = Login::new(name, &token).map_err(|error| at(place, error))?;
    let mut account = Account::new(login, bot(entry.get_ref(), folder, programs.clone())?);
    if let Some(players) = accept_from {
        let wrong = || at(players, r#"write `accept_from` as a list of names: ["ann", "bob"]"#);
        let name =
            |item: &Value| Some(item.as_str().filter(|name| !name.contains(','))?.to_owned());
        account = account.with_accept_from(list(players, name).ok_or_else(wrong)?);
    }
    if let Some(maps) = maps {
        let wrong = || at(maps, r#"write `maps` as a list of names or numbers: ["lake", 8]"#);
        let map = |item: &Value| as_whole(item).map(|id| id.to_string()).or_else(|| one_name(item));
        account = account.with_named_maps(list(maps, map).ok_or_else(wrong)?);
    }
    if let Some(games) = max_games {
        account = account.with_max_games(whole(games, "max_games", 0..=1_000_000)? as usize);
    }
    if let Some(games) = matchmaking(entry.get_ref(), name)? {
        account = account.with_matchmaking(games);
    }
    Ok(account)
}

fn bot(entry: &Entry, folder: &Path, mut options: ProgramOptions) -> Result<BotSpec, Mistake> {
    let named = match &entry.bot {
        Some(bot) => {
            BotSpec::load_in(folder, string(bot, "bot")?).map_err(|error| at(bot, error))?
        }
        None => BotSpec::default(),
    };
    if let Some(timeout) = &entry.bot_timeout_seconds {
        if !named.is_program() {
            return Err(at(
                timeout,
                r#"this is only for a program, such as bot = "cmd:python3 mybot.py""#,
            ));
        }
        options.timeout =
            Some(Duration::from_secs_f64(number(timeout, "bot_timeout_seconds", 0.01..=86_400.0)?));
    }
    let named = named.with_program_options(&options);
    let Some(keys) = &entry.personality else { return Ok(named) };
    let (mut personality, name) = (personality(keys)?, named.to_string());
    match (name.split_once(':').unwrap_or((&name, "")), &entry.bot) {
        (("tempi", ""), _) | (_, None) => {}
        (("tempi", _), _) => personality.level = named.level().unwrap_or(personality.level),
        (_, Some(bot)) => {
            return Err(at(bot, r#"with a `personality`, leave out `bot` or write "tempi:LEVEL""#));
        }
    }
    Ok(BotSpec::with_personality(INLINE_PERSONALITY, personality))
}

/// Has the keys read as a personality file, with one more each time, so that a mistake has a line.
fn personality(keys: &BTreeMap<String, Spanned<Value>>) -> Result<Personality, Mistake> {
    let mut keys: Vec<_> = keys.iter().collect();
    keys.sort_by_key(|(_, value)| value.span().start);
    let (mut file, mut personality) = (Table::new(), Personality::default());
    for (key, value) in keys {
        file.insert(key.clone(), value.get_ref().clone());
        personality = Personality::parse(file.to_string().as_bytes()).map_err(|error| {
            let error = error.to_string();
            let without_line = error.split_once(": ").filter(|_| error.starts_with("line "));
            let problem = without_line.map_or(&*error, |(_, problem)| problem);
            at(value, match problem.split_once("; choose from ").filter(|_| problem.starts_with("unknown key")) {
                Some((_, known)) => format!(
                    "unknown setting; those of a personality are {known}. The account's own go above [account.personality]"
                ),
                None => format!("in the personality, {problem}"),
            })
        })?;
    }
    Ok(personality)
}

fn matchmaking(entry: &Entry, own_name: &str) -> Result<Option<Matchmaking>, Mistake> {
    let Entry { opponents, keep_games, rated, rounds, pace, maps, .. } = entry;
    let Some(opponents) = opponents else {
        return match [keep_games, rated, rounds, pace].into_iter().flatten().next() {
            Some(setting) => Err(at(
                setting,
                "this is for the games that an account creates, so it needs `opponents`",
            )),
            None => Ok(None),
        };
    };
    let wrong =
        || at(opponents, r#"write `opponents` as a list of names: ["ann", "house:scripted"]"#);
    let mut games = Matchmaking::against(list(opponents, one_name).ok_or_else(wrong)?);
    if games.opponents.iter().all(|name| name.to_lowercase() == own_name.to_lowercase()) {
        return Err(at(opponents, "name an opponent other than the account itself"));
    } else if let Some(maps) =
        maps.as_ref().filter(|it| it.get_ref().as_array().is_some_and(Vec::is_empty))
    {
        return Err(at(maps, "an account with `opponents` needs a map to play on"));
    }
    if let Some(count) = keep_games {
        games.games = whole(count, "keep_games", 0..=Matchmaking::MAX_GAMES as u32)? as usize;
    }
    if let Some(rated) = rated {
        games.rated = flag(rated, "rated")?;
    }
    if let Some(rounds) = rounds {
        games.round_limit = Some(whole(rounds, "rounds", 0..=100_000)?).filter(|&last| last > 0);
    }
    if let Some(pace) = pace {
        games.pace = whole(pace, "pace", 0..=MAX_PACE)?;
    }
    Ok(Some(games))
}

/// A text with a comma is more likely a list that lacks its quotes.
fn one_name(item: &Value) -> Option<String> {
    let is_one =
        |name: &&str| !name.is_empty() && !name.contains(|c: char| c == ',' || c.is_control());
    item.as_str().map(str::trim).filter(is_one).map(str::to_owned)
}
