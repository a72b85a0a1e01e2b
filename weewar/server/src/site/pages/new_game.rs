//! The form for a new game.

use std::collections::BTreeMap;

use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Redirect};
use axum::{Extension, Form};
use maud::{Markup, html};
use tempi_bots::{BotSpec, Level};
use tempi_rules::{Credits, Seat, UnitKind};

use super::maps::credit;
use crate::error::Error;
use crate::model::{
    Account, GameId, Kind, MapId, MapQuery, MapSummary, Match, NewGame, Player, house_bot_of,
};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, Page, art, emblem, error_message, menu, span, thumbnail};
use crate::site::problem::{Problem, Reply};
use crate::site::{Site, forms};

/// The turn clocks on offer, in seconds.
const PACES: [i64; 7] = [120, 300, 900, 3600, 86_400, 3 * 86_400, 7 * 86_400];

/// What the form holds: as it was sent, or as a link fills it in.
#[derive(serde::Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, String>);

impl Fields {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    fn number(&self, name: &str, what: &str) -> Reply<Option<u32>> {
        let text = Some(self.get(name)).filter(|text| !text.is_empty());
        text.map(str::parse)
            .transpose()
            .map_err(|_| Problem::invalid(&format!("{what} must be a whole number")))
    }

    /// Who a seat is for, how well a bot plays in it, and whom it invites.
    fn seat(&self, index: usize) -> [&str; 3] {
        let or = |field: &str, usual| {
            Some(self.get(&format!("{field}{index}"))).filter(|it| !it.is_empty()).unwrap_or(usual)
        };
        [
            or("seat", if index == 0 { "me" } else { "tempi" }),
            or("level", Level::Easy.name()),
            or("name", ""),
        ]
    }

    fn player(&self, index: usize, me: &Account) -> Reply<Option<Player>> {
        Ok(Some(match self.seat(index) {
            ["nobody", ..] => return Ok(None),
            ["me", ..] => Player::Account(me.name.clone()),
            ["open", ..] => Player::Open,
            ["invite", _, ""] => return Err(Problem::invalid("name the player to invite")),
            ["invite", _, name] => Player::Account(name.into()),
            [bot, level, _] if has_levels(bot) => Player::House(format!("{bot}:{level}")),
            [bot, ..] => Player::House(bot.into()),
        }))
    }

    async fn game(&self, site: &Site, me: &Account) -> Reply<NewGame> {
        let map = self.map()?.ok_or(Error::NotFound("map"))?;
        let summary = site.map_summary(map).await?;
        let seats = 0..summary.players.into();
        let players = seats.filter_map(|index| self.player(index, me).transpose());
        let mut game = NewGame::new(map, players.collect::<Reply<_>>()?);
        game.name = Some(self.get("title").into());
        game.creator = Some(me.id);
        game.pace = self.number("pace", "the turn clock")?.unwrap_or(0);
        game.round_limit = self.number("rounds", "the round limit")?;
        game.credits = self.credits(&summary, game.players.len())?;
        game.rated = self.0.contains_key("rated") && self.get("credits") != "own";
        game.disabled.extend(UnitKind::ALL.into_iter().filter(|&kind| self.bans(kind)));
        Ok(game)
    }

    /// The map's own credits stand in for suggested ones that there are not, or that are for more seats.
    fn credits(&self, map: &MapSummary, players: usize) -> Reply<Option<Vec<Credits>>> {
        let typed = |index| {
            let amount = self.number(&format!("credits{index}"), "a seat's credits")?;
            Ok(Credits(amount.unwrap_or(map.initial_credits)))
        };
        match self.get("credits") {
            "even" => Ok(map.even_credits.clone().filter(|credits| credits.len() == players)),
            "own" => (0..players).map(typed).collect::<Reply<_>>().map(Some),
            _ => Ok(None),
        }
    }

    fn map(&self) -> Reply<Option<MapId>> {
        self.number("map", "the map")
    }

    /// The address of the same form for another map.
    fn on_map(&self, map: MapId) -> String {
        let mut fields = self.0.clone();
        fields.insert("map".into(), map.to_string());
        fields.remove("once");
        format!("/new?{}", serde_urlencoded::to_string(fields).unwrap_or_default())
    }

    /// The form for another game like this one. `seats` and `even` credits are those of its map.
    fn like(game: &Match, seats: &[Seat], even: Option<Vec<Credits>>, me: &Account) -> Self {
        let (listing, mut fields) = (&game.listing, BTreeMap::new());
        let mut set =
            |name: &str, value: &dyn ToString| fields.insert(name.to_owned(), value.to_string());
        for (index, &seat) in seats.iter().enumerate() {
            let place = listing.seats.iter().find(|place| place.seat == seat);
            let [who, level, name] = match place.map(|place| &place.player) {
                None => ["nobody", "", ""],
                Some(None) => ["open", "", ""],
                Some(Some(player)) if player.id == me.id => ["me", "", ""],
                Some(Some(player)) if player.kind != Kind::House => ["invite", "", &player.name],
                Some(Some(bot)) => match house_bot_of(&bot.name).split_once(':') {
                    Some((name, level)) if has_levels(name) => [name, level, ""],
                    _ => [house_bot_of(&bot.name), "", ""],
                },
            };
            for (field, value) in [("seat", who), ("level", level), ("name", name)] {
                set(&format!("{field}{index}"), &value);
            }
        }
        let credits: Vec<_> = game.settings.seat_credits.values().copied().collect();
        for (index, amount) in credits.iter().enumerate() {
            set(&format!("credits{index}"), amount);
        }
        let unusual = if even.as_ref() == Some(&credits) { "even" } else { "own" };
        set("credits", &if credits.is_empty() { "map" } else { unusual });
        set("pace", &listing.pace);
        set("title", if listing.name == listing.map_title { &"" } else { &listing.name });
        game.settings.round_limit.map(|rounds| set("rounds", &rounds));
        game.settings.disabled.iter().for_each(|kind| drop(set(&format!("ban {kind}"), &"on")));
        listing.rated.then(|| set("rated", &"on"));
        Self(fields)
    }

    /// A new form has the box ticked. One that has been filled in always has a turn clock.
    fn is_rated(&self) -> bool {
        self.0.contains_key("rated") || !self.0.contains_key("pace")
    }

    fn bans(&self, kind: UnitKind) -> bool {
        self.0.contains_key(&format!("ban {kind}"))
    }
}

fn has_levels(name: &str) -> bool {
    BotSpec::catalogue().iter().any(|bot| bot.name == name && bot.has_levels)
}

/// Leads to the form, filled in with the players and settings of an earlier game.
pub async fn again(
    State(site): State<Site>,
    Member(me): Member,
    Path(id): Path<GameId>,
) -> Reply<Redirect> {
    let game = site.game(id).await?;
    let map = site.map_successor(game.listing.map).await?.unwrap_or(game.listing.map);
    let even = site.map_summary(game.listing.map).await?.even_credits;
    Ok(Redirect::to(&Fields::like(&game, &game.game.map().seats(), even, &me).on_map(map)))
}

pub async fn page(
    State(site): State<Site>,
    _: Member,
    Extension(visitor): Extension<Visitor>,
    Query(fields): Query<Fields>,
) -> Reply<Page> {
    form(&site, &visitor, &fields, None).await
}

pub async fn make(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Form(fields): Form<Fields>,
) -> Reply {
    let made = async {
        let game = fields.game(&site, &me).await?;
        site.limits.creation(me.id)?;
        Reply::Ok(site.new_game(game).await?)
    };
    Ok(match made.await {
        Ok(id) => Redirect::to(&format!("/game/{id}")).into_response(),
        Err(problem) => problem.respond(form(&site, &visitor, &fields, Some(&problem)).await?),
    })
}

async fn form(
    site: &Site,
    visitor: &Visitor,
    fields: &Fields,
    problem: Option<&Problem>,
) -> Reply<Page> {
    let bundled = site.search_maps(MapQuery { bundled: true, ..MapQuery::default() }).await?.maps;
    let id = fields.map()?.or(bundled.first().map(|map| map.id)).ok_or(Error::NotFound("map"))?;
    let (map, seats) = (site.map_summary(id).await?, site.map(id).await?.seats());
    let own_pace = fields.get("pace").parse().ok().filter(|&seconds| seconds > 0);
    let paces = PACES.into_iter().chain(own_pace.filter(|pace| !PACES.contains(pace)));
    let paces = paces.map(|seconds| (seconds.to_string(), format!("{} a turn", span(seconds))));
    let content = html! {
        h1 { "New game" }
        div.columns {
            section.panel.chosen aria-label="Map" {
                (thumbnail(id))
                h2 { bdi { (map.title) } }
                p.quiet { (credit(&map)) }
                ul.shelf {
                    @for other in &bundled {
                        li {
                            a data-map=(other.id) href=(fields.on_map(other.id)) aria-current=[(other.id == id).then_some("true")] {
                                (thumbnail(other.id)) span { (other.title) }
                            }
                        }
                    }
                }
                a href="/maps" { "Browse all maps" }
            }
            form #new-game.panel.stack method="post" action="/new" {
                (forms::once())
                (error_message(problem))
                input type="hidden" name="map" value=(id);
                @for (index, &colour) in seats.iter().enumerate() { (seat(site, fields, index, colour)) }
                (about_bots())
                div.row {
                    label { "Turn clock" (menu("pace", fields.get("pace"), [(String::new(), "None".into())].into_iter().chain(paces))) }
                    label { "Round limit" input name="rounds" type="number" min="1" placeholder="None" value=(fields.get("rounds")); }
                }
                (starting_credits(fields, &map, &seats))
                label { "Name of the game" input name="title" maxlength="100" placeholder=(map.title) value=(fields.get("title")); }
                details open[UnitKind::ALL.into_iter().any(|kind| fields.bans(kind))] {
                    summary { "Units that cannot be built" }
                    div.bans {
                        @for kind in UnitKind::ALL {
                            label.check { input type="checkbox" name={ "ban " (kind) } checked[fields.bans(kind)]; (art(kind.name(), "blue")) (kind) }
                        }
                    }
                }
                label.check { input type="checkbox" name="rated" checked[fields.is_rated()]; "Counts for the ladder" }
                button.primary { "Start the game" }
            }
        }
    };
    Ok(layout::page(visitor, "New game", content))
}

fn seat(site: &Site, fields: &Fields, index: usize, colour: Seat) -> Markup {
    let [who, level, name] = fields.seat(index);
    let people = [
        ("me", "Me"),
        ("invite", "Invite by name"),
        ("open", "Open to anyone"),
        ("nobody", "Nobody"),
    ];
    html! {
        fieldset.seat {
            legend { (emblem(colour)) (colour) }
            label {
                span.unseen { (colour) " is played by" }
                select name={ "seat" (index) } {
                    @for (value, label) in &people[..if index < 2 { 3 } else { 4 }] {
                        option value=(value) selected[*value == who] { (label) }
                    }
                    optgroup label="House bots" {
                        @for bot in BotSpec::catalogue() {
                            option.levelled[bot.has_levels] value=(bot.name) selected[bot.name == who] { "Bot: " (bot.name) }
                        }
                        @for (name, _) in &site.options().house {
                            option value=(name) selected[name == who] { "Bot: " (name) }
                        }
                        // One of the host's own personalities, from an earlier game.
                        @if who.contains(':') { option value=(who) selected { "Bot: " (who) } }
                    }
                }
            }
            label.level {
                span.unseen { "Level of " (colour) }
                (menu(&format!("level{index}"), level, Level::ALL.iter().map(|it| (it.name(), format!("Level: {it}")))))
            }
            label.invited {
                span.unseen { "Player to invite as " (colour) }
                input name={ "name" (index) } value=(name) placeholder="Their name";
            }
        }
    }
}

fn starting_credits(fields: &Fields, map: &MapSummary, seats: &[Seat]) -> Markup {
    let usual = format!("The map's: {} each", map.initial_credits);
    // The first choice has one value on every map, so that it carries over when another is picked.
    let mut choices = match &map.even_credits {
        None => vec![("even", usual)],
        Some(credits) => {
            let amounts = seats.iter().zip(credits).map(|(seat, it)| format!("{seat} {it}"));
            vec![
                ("even", format!("Evened out: {}", Vec::from_iter(amounts).join(", "))),
                ("map", usual),
            ]
        }
    };
    choices.push(("own", "Set for each seat (unrated)".into()));
    html! {
        div.starting-credits {
            label { "Starting credits" (menu("credits", fields.get("credits"), choices)) }
            @if map.even_credits.is_some() && seats.len() > 2 { small.quiet { "They are evened out only if every seat is played." } }
            div.amounts {
                @for (index, seat) in seats.iter().enumerate() {
                    @let name = format!("credits{index}");
                    label { "Credits of " (seat) input name=(name) type="number" min="0" max=(u32::MAX) placeholder=(map.initial_credits) value=(fields.get(&name)); }
                }
            }
        }
    }
}

fn about_bots() -> Markup {
    html! {
        details {
            summary { "About the bots and their levels" }
            dl { @for bot in BotSpec::catalogue() { dt { (bot.name) } dd { (bot.description) } } }
            dl { @for level in Level::ALL { dt { (level) } dd { (level.description()) } } }
        }
    }
}
