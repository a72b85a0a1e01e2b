//! The replies of the read routes, in the form that the original site had in 2011.

use cookie::time::{Date, OffsetDateTime};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempi_rules::{Game, Map, Seat, Stage, UnitKind};

use super::xml::Xml;
use crate::host::SEEN_STEP;
use crate::model::{
    Account, AccountId, DAY, Kind, Listing, MINUTE, MapSummary, Match, Millis, Place, Record,
    SECOND, State, now,
};

pub(super) fn headquarters(games: &[Listing], caller: AccountId, origin: &str) -> Xml {
    let entry = |xml: &mut Xml, game: &Listing, place: &Place| {
        // Clients know an invitation by the word `join` in these.
        let link =
            format!("{origin}/game/{}{}", game.id, if game.invites(caller) { "/join" } else { "" });
        xml.field("id", game.id);
        xml.field("name", &game.name);
        xml.field("state", game.state.name());
        if let Some(result) = place.result {
            xml.field("result", result.name());
        }
        xml.field("since", span(now() - game.changed));
        xml.field("rated", game.rated);
        xml.field("link", &link);
        xml.field("url", &link);
        xml.field("map", game.map);
        xml.field("factionState", faction_state(game, place));
    };
    Xml::document(|xml| {
        xml.tag("games").around(|xml| {
            for (game, place) in
                games.iter().filter_map(|game| Some((game, game.place_of(caller)?)))
            {
                xml.tag("game")
                    .flag("inNeedOfAttention", game.waits_for(caller))
                    .around(|xml| entry(xml, game, place));
            }
            xml.field(
                "inNeedOfAttention",
                games.iter().filter(|game| game.waits_for(caller)).count(),
            );
        });
    })
}

fn faction_state(game: &Listing, place: &Place) -> &'static str {
    match game.state {
        _ if place.player.is_none() => "open",
        _ if place.removed => "deleted",
        State::Lobby if place.accepted => "accepted",
        State::Lobby => "created",
        State::Running if place.result.is_none() => "playing",
        _ => "finished",
    }
}

/// `game`, or with a caller `gamestate`.
pub(super) fn game(game: &Match, caller: Option<AccountId>, origin: &str) -> Xml {
    Xml::document(|xml| {
        xml.tag("game").with("id", game.listing.id).around(|xml| {
            summary(xml, game, origin);
            if let Some(caller) = caller {
                xml.tag("factions")
                    .list(&game.listing.seats, |xml, place| faction(xml, game, place, caller));
            }
        });
    })
}

fn summary(xml: &mut Xml, Match { listing: game, settings, .. }: &Match, origin: &str) {
    let basic =
        UnitKind::ALL.iter().all(|kind| kind.is_basic() != settings.disabled.contains(kind));
    let since = now() - game.changed;
    xml.field("id", game.id);
    xml.field("name", &game.name);
    xml.field("round", game.round);
    xml.field("state", game.state.name());
    xml.field("pendingInvites", game.state == State::Lobby);
    xml.field("pace", game.pace);
    xml.field("type", if basic { "Basic" } else { "Pro" });
    xml.field("url", format_args!("{origin}/game/{}", game.id));
    xml.field("rated", game.rated);
    xml.field("since", span(since));
    xml.field("sinceSeconds", since.max(0) / SECOND);
    let joined = game.seats.iter().enumerate().filter(|(_, place)| place.accepted);
    xml.tag("players").list(joined, |xml, (index, place)| {
        let player = xml
            .tag("player")
            .with("index", index)
            .flag("current", game.current == Some(place.seat));
        player.with_some("result", place.result.map(|result| result.name())).text(place.name());
    });
    // One old client crashes on a list of exactly one.
    let again = settings.disabled.first().filter(|_| settings.disabled.len() == 1);
    xml.tag("disabledUnitTypes")
        .list(settings.disabled.iter().chain(again), |xml, kind| xml.field("type", kind));
    xml.field("map", game.map);
    xml.field("mapUrl", format_args!("{origin}/map/{}", game.map));
    xml.field("creditsPerBase", settings.per_base_credits.0);
    xml.field("initialCredits", settings.initial_credits.0);
    xml.field("playingSince", java_date(game.created));
    xml.field("playingSinceMillis", game.created);
    if let Some(last) = settings.round_limit {
        xml.field("roundLimit", last);
    }
}

fn faction(xml: &mut Xml, game: &Match, place: &Place, caller: AccountId) {
    let (listing, board, seat, own) =
        (&game.listing, game.latest(), place.seat, place.is_held_by(caller));
    xml.tag("faction")
        .flag("current", listing.has_started() && board.current() == seat)
        .with_some("credits", own.then(|| board.credits(seat).0))
        .with_some("type", own.then_some("user"))
        .with_some("emailNotify", own.then_some(false))
        .with(
            "playerId",
            place.player.as_ref().map(|player| player.id.to_string()).unwrap_or_default(),
        )
        .with("playerName", place.name())
        .with("offerPeace", board.side(seat).offers_peace)
        .with("state", faction_state(listing, place))
        .with_some("result", place.result.map(|result| result.name()))
        .with_some("waivedRematch", (listing.state == State::Finished).then_some(false))
        .with("colour", seat)
        .around(|xml| pieces(xml, board, seat));
}

fn pieces(xml: &mut Xml, game: &Game, seat: Seat) {
    let board = game.board();
    let mut units: Vec<_> = game.units_of(seat).map(|unit| (board.coord(unit.hex), unit)).collect();
    units.sort_unstable_by_key(|&(at, _)| at);
    for (at, unit) in units {
        let tag = xml.tag("unit").with("x", at.x).with("y", at.y).with("type", unit.kind);
        let tag = tag.with("quantity", unit.quantity).flag("capturing", unit.is_capturing());
        tag.with("finished", unit.stage == Stage::Done).empty();
    }
    let mut buildings: Vec<_> =
        game.buildings_of(seat).map(|hex| (board.coord(hex), hex)).collect();
    buildings.sort_unstable();
    for (at, hex) in buildings {
        let tag =
            xml.tag("terrain").with("x", at.x).with("y", at.y).with("type", board.terrain(hex));
        tag.with("finished", game.has_built(hex)).empty();
    }
}

pub(super) fn open_games(games: &[Listing]) -> Xml {
    Xml::document(|xml| {
        xml.tag("games").list(games, |xml, game| xml.tag("game").with("id", game.id).empty())
    })
}

pub(super) fn map(summary: &MapSummary, map: &Map, origin: &str) -> Xml {
    let terrains = |xml: &mut Xml| {
        xml.tag("terrains").list(map.tiles(), |xml, tile| {
            xml.tag("terrain")
                .with_some("startUnit", tile.unit.map(|(kind, _)| kind))
                .with_some("startUnitOwner", tile.unit.map(|(_, owner)| owner.index()))
                .with_some("startFaction", tile.owner.map(Seat::index))
                .with("x", tile.at.x)
                .with("y", tile.at.y)
                .with("type", tile.terrain)
                .with_some("direction", tile.direction)
                .empty();
        });
    };
    Xml::document(|xml| map_element(xml, summary, origin, terrains))
}

pub(super) fn maps(maps: &[MapSummary], origin: &str) -> Xml {
    Xml::document(|xml| {
        xml.tag("maps").list(maps, |xml, summary| map_element(xml, summary, origin, |_| ()))
    })
}

fn map_element(xml: &mut Xml, summary: &MapSummary, origin: &str, terrains: impl FnOnce(&mut Xml)) {
    let url = format!("{origin}/map/{}", summary.id);
    xml.tag("map").with("id", summary.id).around(|xml| {
        xml.field("name", &summary.title);
        xml.field("initialCredits", summary.initial_credits);
        xml.field("perBaseCredits", summary.per_base_credits);
        xml.field("width", summary.width);
        xml.field("height", summary.height);
        xml.field("maxPlayers", summary.max_players);
        xml.field("url", &url);
        xml.field("thumbnail", format_args!("{url}/thumbnail.svg"));
        xml.field("preview", format_args!("{url}/thumbnail.svg"));
        xml.field("revision", summary.revision);
        xml.field("creator", &summary.maker);
        xml.field("creatorProfile", profile(&summary.maker, origin));
        terrains(xml);
    });
}

pub(super) fn users(accounts: &[Account]) -> Xml {
    Xml::document(|xml| {
        xml.tag("users").list(accounts, |xml, user| {
            xml.tag("user")
                .with("name", &user.name)
                .with("id", user.id)
                .with("rating", user.rating)
                .empty();
        });
    })
}

pub(super) fn user(user: &Account, record: &Record, games: &[Listing], origin: &str) -> Xml {
    let on = user.kind == Kind::House || now() - user.seen < 2 * SEEN_STEP;
    let content = |xml: &mut Xml| {
        xml.field("points", user.rating);
        xml.field("profile", profile(&user.name, origin));
        xml.field("draws", user.rated.draws);
        xml.field("victories", user.rated.victories);
        xml.field("losses", user.rated.losses);
        xml.field("accountType", "Pro");
        xml.field("on", on);
        xml.field("readyToPlay", on);
        xml.field("gamesRunning", games.iter().filter(|game| game.state == State::Running).count());
        xml.field("lastLogin", sql_date(user.seen));
        xml.field("basesCaptured", record.bases_captured);
        xml.field("creditsSpent", record.credits_spent);
        let codes = record.favourites.iter().filter_map(|&kind| profile_code(kind));
        xml.tag("favoriteUnits")
            .list(codes, |xml, code| xml.tag("unit").with("code", code).empty());
        xml.tag("preferredPlayers").empty();
        xml.tag("games")
            .list(games, |xml, game| xml.tag("game").with("name", &game.name).text(game.id));
        xml.tag("maps").list(&record.maps, |xml, map| xml.field("map", map));
    };
    Xml::document(|xml| {
        xml.tag("user").with("name", &user.name).with("id", user.id).around(content)
    })
}

/// A profile has its own names for units. Only these are known.
fn profile_code(kind: UnitKind) -> Option<&'static str> {
    Some(match kind {
        UnitKind::Trooper => "lightInfantry",
        UnitKind::HeavyTrooper => "heavyInfantry",
        UnitKind::Raider => "lighttank",
        UnitKind::Tank => "tank",
        UnitKind::HeavyTank => "heavytank",
        UnitKind::LightArtillery => "lightartillery",
        UnitKind::HeavyArtillery => "heavyartillery",
        UnitKind::Hovercraft => "hovercraft",
        _ => return None,
    })
}

fn profile(name: &str, origin: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
    format!("{origin}/user/{}", utf8_percent_encode(name, RESERVED))
}

/// The day, and the time of day as `18:31:57`.
fn in_utc(at: Millis) -> (Date, String) {
    let at = OffsetDateTime::from_unix_timestamp(at / SECOND).unwrap_or(OffsetDateTime::UNIX_EPOCH);
    (at.date(), format!("{:02}:{:02}:{:02}", at.hour(), at.minute(), at.second()))
}

fn java_date(at: Millis) -> String {
    let (date, time) = in_utc(at);
    let (weekday, month) = (date.weekday().to_string(), date.month().to_string());
    format!("{weekday:.3} {month:.3} {:02} {time} UTC {}", date.day(), date.year())
}

fn sql_date(at: Millis) -> String {
    let (date, time) = in_utc(at);
    format!("{date} {time}.0")
}

/// Such as `17 hours 36 minutes`: the largest unit, and the next if it is not 0.
fn span(time: Millis) -> String {
    const HOUR: Millis = 60 * MINUTE;
    let parts =
        [(time / DAY, "day"), (time % DAY / HOUR, "hour"), (time % HOUR / MINUTE, "minute")];
    let shown = parts
        .into_iter()
        .skip_while(|&(number, _)| number <= 0)
        .take(2)
        .filter(|&(number, _)| number > 0);
    let words: Vec<_> = shown
        .map(|(number, unit)| format!("{number} {unit}{}", if number == 1 { "" } else { "s" }))
        .collect();
    if words.is_empty() { "0 minutes".into() } else { words.join(" ") }
}

#[test]
fn times_are_written_as_the_original_site_wrote_them() {
    assert_eq!(span(6788 * SECOND), "1 hour 53 minutes");
    assert_eq!(span(2 * DAY + 5 * MINUTE), "2 days");
    assert_eq!(span(-1), "0 minutes");
    assert_eq!(java_date(1_321_554_717_285), "Thu Nov 17 18:31:57 UTC 2011");
    assert_eq!(sql_date(1_294_023_845_000), "2011-01-03 03:04:05.0");
}
