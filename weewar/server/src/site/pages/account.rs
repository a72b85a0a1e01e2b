//! One's own account: its password, and the accounts of one's bots.

use axum::extract::{Query, State};
use axum::response::{IntoResponse, Redirect};
use axum::{Extension, Form};
use maud::{Markup, html};
use serde::Deserialize;

use crate::model::Account;
use crate::site::Site;
use crate::site::forms::{self, NoticeQuery};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, confirmed, error_message, user_link};
use crate::site::problem::{Problem, Reply};
use crate::store::moderation;

#[derive(Deserialize)]
pub struct Bot {
    name: String,
}

#[derive(Deserialize)]
pub struct Passwords {
    old: String,
    new: String,
}

pub async fn page(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Query(noticed): Query<NoticeQuery>,
) -> Reply {
    show(&site, &visitor, &me, Ok(site.forms.notice(me.id, noticed))).await
}

/// Leads back to the page with a notice, or shows it with what went wrong.
async fn answer(site: &Site, visitor: &Visitor, me: &Account, result: Reply<Markup>) -> Reply {
    match result {
        Ok(notice) => Ok(site.forms.redirect_with("/account", me.id, notice).into_response()),
        Err(problem) => show(site, visitor, me, Err(problem)).await,
    }
}

pub async fn add_bot(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Form(bot): Form<Bot>,
) -> Reply {
    let made = async {
        site.limits.creation(me.id)?;
        let (bot, token) = site.add_bot(me.id, &bot.name).await?;
        Ok(new_token(&visitor, &bot.name, &token))
    };
    answer(&site, &visitor, &me, made.await).await
}

pub async fn renew_token(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Form(bot): Form<Bot>,
) -> Reply {
    let bot = site.account(&bot.name).await?;
    let token = site.renew_token(me.id, bot.id).await?;
    answer(&site, &visitor, &me, Ok(new_token(&visitor, &bot.name, &token))).await
}

pub async fn change_password(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Form(given): Form<Passwords>,
) -> Reply {
    let changed = async {
        site.limits.guess(visitor.peer.ip, &me.name)?;
        site.log_in(&me.name, &given.old).await?;
        site.set_password(me.id, &given.new).await?;
        Ok(site.open_session(me.id).await?)
    };
    match changed.await {
        Ok(key) => {
            let done =
                forms::done("Your password is changed, and every other browser is logged out.");
            Ok((visitor.set_cookie(Some(&key)), answer(&site, &visitor, &me, Ok(done)).await?)
                .into_response())
        }
        Err(problem) => show(&site, &visitor, &me, Err(problem)).await,
    }
}

#[derive(Deserialize)]
pub struct Password {
    password: String,
}

pub async fn delete(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Form(given): Form<Password>,
) -> Reply {
    let deleted = async {
        site.limits.guess(visitor.peer.ip, &me.name)?;
        let me = site.log_in(&me.name, &given.password).await?;
        site.moderate(move |db, now| moderation::delete_account(db, &me, now)).await?;
        Ok::<_, Problem>(())
    };
    match deleted.await {
        Ok(()) => Ok((visitor.set_cookie(None), Redirect::to("/")).into_response()),
        Err(problem) => show(&site, &visitor, &me, Err(problem)).await,
    }
}

/// What `tempi weewar run` needs to play on one account.
fn runner_config(server: &str, name: &str, token: &str) -> String {
    // A JSON string is a TOML string too.
    let [server, name, token] = [server, name, token].map(serde_json::Value::from);
    format!(
        "version = 1\nserver = {server}\n\n[[account]]\nname = {name}\ntoken = {token}\nbot = \"tempi\"\n\n\
         # To have it start games of its own, take away the # below.\n\
         # opponents = [\"house:scripted\", \"house:tempi\"]\n"
    )
}

fn new_token(visitor: &Visitor, name: &str, token: &str) -> Markup {
    let copyable = |id: &str, text: &str| {
        html! { div.copyable { pre id=(id) { (text) } button type="button" data-copies=(id) { "Copy" } } }
    };
    html! {
        section.panel.fresh.stack {
            h2 { "The token of " bdi { (name) } }
            p { "Copy it now: it is shown for ten minutes, and only its hash is stored. Whoever has it can play on this account." }
            (copyable("token", token))
            p { "To set a bot playing, save this as " code { "army.toml" } " and run " code { "tempi weewar run --config army.toml" } "." }
            (copyable("config", &runner_config(&visitor.peer.origin, name, token)))
        }
    }
}

/// The page, under the result of whatever was just asked for.
async fn show(site: &Site, visitor: &Visitor, me: &Account, result: Reply<Markup>) -> Reply {
    let bots = site.bots_of(me.id).await?;
    let content = html! {
        div.heading {
            div {
                h1 { bdi { (me.name) } }
                p.quiet { "Rating " (me.rating) " · your public page: " (user_link(&me.name)) }
            }
            @if visitor.session.is_some() { form method="post" action="/logout" { button { "Log out" } } }
        }
        @match &result { Ok(news) => (news), Err(problem) => (error_message(Some(problem))) }
        div.columns {
            section.panel.stack {
                h2 { "Your bots" }
                p.quiet { "A bot account lets a program play here over ELIZA, Weewar's bot protocol. It has its own place on the ladder." }
                @for bot in &bots {
                    form.heading method="post" action="/account/token" {
                        (forms::once())
                        span { (user_link(&bot.name)) " " span.tag { (bot.rating) } }
                        button name="name" value=(bot.name) title="The old token stops working" { "New token" }
                    }
                }
                form.row method="post" action="/account/bots" {
                    (forms::once())
                    label { "Name of a new bot" input name="name" placeholder="ai_something" autocapitalize="none" required; }
                    button.primary { "Make bot account" }
                }
            }
            @if visitor.session.is_some() { (password_form(me)) } @else { (local_note(visitor)) }
            section.panel.stack {
                h2 { "Notifications" }
                p.quiet { "While a page of this site is open, this browser can tell you of your turn, an invitation, \
                           a new message, and a clock that is running out." }
                (layout::notification_switch())
            }
            @if visitor.session.is_some() { (delete_form()) }
        }
    };
    let page = layout::page(visitor, "Account", content);
    Ok(match result {
        Ok(_) => page.into_response(),
        Err(problem) => problem.respond(page),
    })
}

fn password_form(me: &Account) -> Markup {
    html! {
        form.panel.stack method="post" action="/account/password" {
            (forms::once())
            h2 { "Password" }
            input hidden autocomplete="username" value=(me.name);
            label { "Present password" input type="password" name="old" autocomplete="current-password" required; }
            label { "New password" input type="password" name="new" autocomplete="new-password" required; }
            button { "Change password" }
        }
    }
}

fn delete_form() -> Markup {
    let form = html! {
        form.row method="post" action="/account/delete" {
            (forms::once())
            label { "Your password" input type="password" name="password" autocomplete="current-password" required; }
            button.danger { "Delete for good" }
        }
    };
    html! {
        section.panel.stack {
            h2 { "Leaving" }
            p.quiet { "Your name, your bots, your chat and your maps are removed, and you lose the games that you are \
                       playing. The others can still replay the games that you had with them." }
            (confirmed("Delete my account", "This cannot be undone.", form))
        }
    }
}

fn local_note(visitor: &Visitor) -> Markup {
    html! {
        section.panel.stack {
            h2 { "No log-in needed" }
            p.quiet { "This server runs on your own computer, so you play without a password. \
                       To play under another name, use an account." }
            div.choices {
                a.button href="/login" { "Log in" }
                @if visitor.may_sign_up { a.button href="/signup" { "Sign up" } }
            }
        }
    }
}
