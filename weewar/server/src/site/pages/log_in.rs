//! Signing up, logging in and logging out.

use axum::extract::{Query, State};
use axum::response::{IntoResponse, Redirect};
use axum::{Extension, Form};
use maud::html;
use serde::Deserialize;

use crate::model::Account;
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, art, error_message};
use crate::site::problem::{Problem, Reply};
use crate::site::{Site, forms};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Credentials {
    name: String,
    password: String,
    next: String,
}

impl Credentials {
    /// Where to go afterwards, which must be a page of this site.
    fn next(&self) -> &str {
        let is_path = self.next.starts_with('/') && !self.next.starts_with("//");
        let is_plain = self.next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        if is_path && is_plain { &self.next } else { "/" }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    LogIn,
    SignUp,
}

pub async fn page(
    Extension(visitor): Extension<Visitor>,
    Query(given): Query<Credentials>,
) -> Page {
    form(Purpose::LogIn, &visitor, &given, None)
}

pub async fn sign_up_page(
    Extension(visitor): Extension<Visitor>,
    Query(given): Query<Credentials>,
) -> Page {
    form(Purpose::SignUp, &visitor, &given, None)
}

pub async fn log_in(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Form(given): Form<Credentials>,
) -> Reply {
    let account = async {
        site.limits.guess(visitor.peer.ip, &given.name)?;
        Ok(site.log_in(&given.name, &given.password).await?)
    };
    enter(Purpose::LogIn, &site, &visitor, &given, account.await).await
}

pub async fn sign_up(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Form(given): Form<Credentials>,
) -> Reply {
    let account = async {
        site.limits.sign_up(visitor.peer.ip)?;
        Ok(site.sign_up(&given.name, &given.password).await?)
    };
    enter(Purpose::SignUp, &site, &visitor, &given, account.await).await
}

async fn enter(
    purpose: Purpose,
    site: &Site,
    visitor: &Visitor,
    given: &Credentials,
    account: Reply<Account>,
) -> Reply {
    match account {
        Ok(account) => {
            end_session(site, visitor).await?;
            let key = site.open_session(account.id).await?;
            Ok((visitor.set_cookie(Some(&key)), Redirect::to(given.next())).into_response())
        }
        Err(problem) => Ok(problem.respond(form(purpose, visitor, given, Some(&problem)))),
    }
}

async fn end_session(site: &Site, visitor: &Visitor) -> Reply<()> {
    match &visitor.session {
        Some(key) => Ok(site.close_session(key).await?),
        None => Ok(()),
    }
}

pub async fn log_out(State(site): State<Site>, Extension(visitor): Extension<Visitor>) -> Reply {
    end_session(&site, &visitor).await?;
    Ok((visitor.set_cookie(None), Redirect::to("/")).into_response())
}

fn form(
    purpose: Purpose,
    visitor: &Visitor,
    given: &Credentials,
    problem: Option<&Problem>,
) -> Page {
    let signing_up = purpose == Purpose::SignUp;
    let (title, path) = if signing_up { ("Sign up", "/signup") } else { ("Log in", "/login") };
    let visitor = &Visitor { back: given.next().into(), ..visitor.clone() };
    let content = html! {
        section.panel.narrow.centred {
            (art(if signing_up { "trooper" } else { "tank" }, "blue"))
            h1 { (title) }
            @if signing_up && !visitor.may_sign_up {
                p { "Sign-up is closed on this server. Ask its owner for an account." }
            } @else {
                form.stack method="post" action=(path) {
                    (error_message(problem))
                    (forms::once())
                    input type="hidden" name="next" value=(given.next());
                    label { "Name" input name="name" value=(given.name) autocomplete="username" autocapitalize="none" required autofocus; }
                    label {
                        "Password"
                        input name="password" type="password" required autocomplete=(if signing_up { "new-password" } else { "current-password" });
                    }
                    button.primary { (title) }
                }
            }
            @if signing_up {
                p.quiet { "Have an account? " a href=(visitor.via("/login")) { "Log in" } }
            } @else if visitor.may_sign_up {
                p.quiet { "New here? " a href=(visitor.via("/signup")) { "Sign up" } }
            }
        }
    };
    layout::page(visitor, title, content)
}
