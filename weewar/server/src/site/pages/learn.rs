//! The list of lessons, and the page on which one is played.

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};
use serde_json::json;
use tempi_bots::Level;
use tempi_rules::Seat;

use crate::lesson::{self, Attempt, Lesson};
use crate::site::board::{CreditsShown, History, Scene};
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, icon};
use crate::site::lessons::{LessonUpdate, find};
use crate::site::problem::Reply;
use crate::site::screen::{self, Mode, Screen};

fn address(lesson: &Lesson) -> String {
    format!("/learn/{}", lesson.name)
}

/// Where a newcomer starts.
pub(super) fn first_lesson() -> String {
    address(&lesson::all()[0])
}

/// The form for a game against the gentlest bot, by way of signing up if that is needed.
fn first_game(visitor: &Visitor) -> String {
    let form = format!("/new?level1={}&pace=", Level::Beginner);
    let visitor = Visitor { back: form.clone(), ..visitor.clone() };
    if visitor.account.is_none() && visitor.may_sign_up { visitor.via("/signup") } else { form }
}

/// A card for each lesson. The browser code marks those that have been solved.
pub(super) fn list() -> Markup {
    html! {
        ol.course {
            @for lesson in lesson::all() {
                li.card data-lesson=(lesson.name) {
                    (layout::art(&lesson.file.picture, "blue"))
                    div {
                        a.whole href=(address(lesson)) { (lesson.number) ". " (lesson.file.title) }
                        p.quiet { (lesson.file.summary) }
                    }
                    span.tag.good hidden { "Solved" }
                }
            }
        }
    }
}

pub async fn index(Extension(visitor): Extension<Visitor>) -> Page {
    let content = html! {
        h1 { "Learn by playing" }
        p.quiet { "Each lesson is a small puzzle on the real board, and takes under a minute. You \
                   need no account, and only this browser remembers how far you have come." }
        (list())
        div.choices {
            a.button.primary href=(first_lesson()) data-next-lesson { "Start the first lesson" }
            a.button href=(first_game(&visitor)) { "Play a gentle bot" }
            a.button href="/rules" { "Read the rules" }
        }
    };
    layout::page(&visitor, "Learn by playing", content)
}

pub async fn page(Extension(visitor): Extension<Visitor>, Path(name): Path<String>) -> Reply<Page> {
    let lesson = find(&name)?;
    let (title, next) = (&lesson.file.title, lesson::all().get(lesson.number));
    let screen = Screen {
        title,
        home: html! { a.home href="/learn" aria-label="All lessons" { (layout::logo()) } },
        mode: Mode::Lesson,
        outcome: None,
        guide: guide(lesson, next),
        over_board: screen::overlays(),
        beside: html! { p.quiet { a href="/learn" { "All lessons" } " · " a href="/rules" { "Rules" } } },
    };
    let shown = CreditsShown::Only(Some(Attempt::LEARNER));
    let history = History::from_round(lesson.start.clone(), &[], 0, shown)?;
    let players = [(Attempt::LEARNER, "You"), (Seat::Red, "Enemy")];
    let news = LessonUpdate::new(lesson, &Attempt::after(lesson, &[])?, 0, 0)?;
    let body = html! {
        (screen.render(&Scene::new(&lesson.start, &players, Some(history))))
        (screen::build_menu())
        (verdict(&visitor, lesson, next))
        (layout::data("lesson", &json!({ "name": name, "flags": lesson.flags(), "news": news })))
    };
    Ok(layout::document(title, screen::links(&visitor, "lesson.js"), body))
}

/// Every tip is in the page, so that the board keeps its size when another is shown.
fn guide(lesson: &Lesson, next: Option<&Lesson>) -> Markup {
    html! {
        section.guide aria-labelledby="task" {
            h2 #task {
                small { "Lesson " (lesson.number) " of " (lesson::all().len()) } " " (lesson.file.task)
            }
            a #onward.button.plain href=(next.map_or("/learn".into(), address)) {
                span { "Skip" span.unseen { " this lesson" } } (icon("forward"))
            }
            div #tips aria-live="polite" {
                @for tip in &lesson.file.tips { p { (tip.text) } }
                p { "Nothing is left to do in this turn. Press End turn, or Take back a move." }
                p #after {}
            }
        }
    }
}

fn verdict(visitor: &Visitor, lesson: &Lesson, next: Option<&Lesson>) -> Markup {
    let onward = next.map_or_else(|| first_game(visitor), address);
    html! {
        dialog #result aria-labelledby="result-title" aria-describedby="result-reason" closedby="any" {
            h2 #result-title.headline {}
            p #result-reason {}
            div #solved.choices {
                a.button.primary href=(onward) { @if next.is_some() { "Next lesson" } @else { "Play your first game" } }
                a.button href="/learn" { "All lessons" }
            }
            form #failed.choices method="dialog" {
                a.button.primary href=(address(lesson)) { "Try again" }
                button { "Look at the board" }
            }
        }
    }
}
