//! The frame of every page, and the small pieces that pages share.

use std::fmt::Display;

use axum::response::Html;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use tempi_rules::{Seat, UnitKind};

use super::assets;
use super::guard::Visitor;
use super::problem::Problem;
use crate::model::Listing;

pub(super) type Page = Html<String>;

/// The art is in the page, so that anything can show it with `<use>`.
pub(super) fn document(title: &str, head: Markup, body: Markup) -> Page {
    let embedded = |name| PreEscaped(assets::text(name));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Tempi" }
                (head)
            }
            body {
                (body)
                div hidden {
                    svg #art { (embedded("art/units.svg")) (embedded("art/terrain.svg")) }
                    (embedded("art/icons.svg"))
                }
            }
        }
    };
    Html(page.into_string())
}

/// The head of a page that the server serves.
pub(super) fn links(visitor: &Visitor, style: &str, script: &str) -> Markup {
    html! {
        @if let Some(id) = visitor.id() { meta name="account" content=(id); }
        link rel="icon" href="/assets/art/logo.svg";
        link rel="stylesheet" href="/assets/css/base.css";
        link rel="stylesheet" href={ "/assets/css/" (style) };
        script type="module" src={ "/assets/js/" (script) } {}
    }
}

/// A page under the site's menu.
pub(super) fn page(visitor: &Visitor, title: &str, content: Markup) -> Page {
    let link = |path: &str, label: Markup| {
        html! { a href=(path) aria-current=[(visitor.path == path).then_some("page")] { (label) } }
    };
    let is_admin = visitor.account.as_ref().is_some_and(|account| account.admin);
    let menu = [
        ("/", "Games"),
        ("/learn", "Learn"),
        ("/maps", "Maps"),
        ("/ladder", "Ladder"),
        ("/rules", "Rules"),
    ];
    let menu = menu.into_iter().chain(is_admin.then_some(("/admin", "Admin")));
    let body = html! {
        header.masthead {
            a.brand href="/" { (logo()) "Tempi" }
            nav aria-label="Site" { @for (path, label) in menu { (link(path, html! { (label) })) } }
            nav.who aria-label="Account" {
                @if let Some(account) = &visitor.account {
                    (link("/account", html! { bdi { (account.name) } }))
                    a.button.primary href="/new" { "New game" }
                } @else {
                    a href=(visitor.via("/login")) { "Log in" }
                    @if visitor.may_sign_up { a.button.primary href=(visitor.via("/signup")) { "Sign up" } }
                }
            }
        }
        main.page { (content) }
    };
    document(title, links(visitor, "pages.css", "pages.js"), body)
}

pub(super) fn logo() -> Markup {
    html! { span.logo aria-hidden="true" { (PreEscaped(assets::text("art/logo.svg"))) } }
}

/// JSON for a script to read. Without `<`, no text in it can end the element.
pub(super) fn json(value: &impl Serialize) -> PreEscaped<String> {
    let text = serde_json::to_string(value).expect("it is strings and numbers");
    PreEscaped(text.replace('<', "\\u003c"))
}

pub(super) fn data(id: &str, value: &impl Serialize) -> Markup {
    html! { script type="application/json" id=(id) { (json(value)) } }
}

fn picture(class: &str, view_box: &str, id: &str) -> Markup {
    html! { svg class=(class) viewBox=(view_box) aria-hidden="true" { use href={ "#" (id) } {} } }
}

pub(super) fn icon(name: &str) -> Markup {
    picture("icon", "0 0 24 24", &format!("icon-{name}"))
}

/// A unit or a terrain, in the colour of a seat or of `nobody`.
pub(super) fn art(name: &str, seat: &str) -> Markup {
    let is_unit = name.parse::<UnitKind>().is_ok();
    let (class, frame) =
        if is_unit { ("art unit", "-33 -35 66 66") } else { ("art", "-36 -38 72 76") };
    picture(&format!("{class} seat-{seat}"), frame, &name.to_lowercase().replace(' ', "-"))
}

pub(super) fn emblem(seat: Seat) -> Markup {
    picture(&format!("emblem seat-{seat}"), "-14 -14 28 28", &format!("emblem-{seat}"))
}

pub(super) fn thumbnail(map: u32) -> Markup {
    html! { img.thumbnail src={ "/map/" (map) "/thumbnail.svg" } alt="" loading="lazy"; }
}

pub(super) fn user_link(name: &str) -> Markup {
    html! { a href={ "/user/" (utf8_percent_encode(name, NON_ALPHANUMERIC)) } { bdi { (name) } } }
}

/// A game's seats, with the names to show for them.
pub(super) fn players(game: &Listing) -> Vec<(Seat, &str)> {
    let seats = game.seats.iter();
    seats.map(|it| (it.seat, it.player.as_ref().map_or("Open seat", |it| &it.name))).collect()
}

/// A button that only opens a warning, with the form that does the deed under it.
pub(super) fn confirmed(label: &str, warning: &str, form: Markup) -> Markup {
    html! { details.confirmed { summary.button { (label) } p.quiet { (warning) } (form) } }
}

/// The switch for notifications. The browser code shows it where they are possible.
pub(super) fn notification_switch() -> Markup {
    html! { button #notifications type="button" hidden { "Turn notifications on" } }
}

/// What was wrong with a form.
pub(super) fn error_message(problem: Option<&Problem>) -> Markup {
    html! { @if let Some(problem) = problem { p.complaint role="alert" { (problem.message) } } }
}

pub(super) fn count(number: impl Display, one: &str, many: &str) -> String {
    let number = number.to_string();
    format!("{number} {}", if number == "1" { one } else { many })
}

/// A length of time, to its largest whole unit.
pub(super) fn span(seconds: i64) -> String {
    let units = [(86_400, "day", "days"), (3600, "hour", "hours"), (60, "minute", "minutes")];
    let largest = units.into_iter().find(|&(unit, ..)| seconds >= unit);
    let (unit, one, many) = largest.unwrap_or((1, "second", "seconds"));
    count(seconds.max(0) / unit, one, many)
}

/// A `<select>` of values and their labels.
pub(super) fn menu<V: AsRef<str>, L: Display>(
    name: &str,
    chosen: &str,
    choices: impl IntoIterator<Item = (V, L)>,
) -> Markup {
    html! {
        select name=(name) {
            @for (value, label) in choices {
                option value=(value.as_ref()) selected[value.as_ref() == chosen] { (label) }
            }
        }
    }
}
