//! The pages on which an admin looks after accounts, games, maps and chat.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::{Extension, Form};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::pager;
use crate::model::{Account, ChatLine, GameId, Listing, MapOrder, MapQuery, MapSummary};
use crate::site::Site;
use crate::site::forms::{self, NoticeQuery};
use crate::site::guard::{Member, Visitor};
use crate::site::layout::{self, Page, confirmed, user_link};
use crate::site::problem::{Problem, Reply};
use crate::store::{accounts, maps, moderation};

const PER_PAGE: u32 = 50;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Tab {
    #[default]
    Accounts,
    Games,
    Maps,
    Chat,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    tab: Tab,
    q: String,
    page: u32,
}

impl View {
    fn address(&self) -> String {
        format!("/admin?{}", serde_urlencoded::to_string(self).unwrap_or_default())
    }

    /// A form that does one task and comes back to this view.
    fn form(&self, task: &str, subject: &str, fields: Markup) -> Markup {
        html! {
            form.row method="post" action=(self.address()) {
                (forms::once())
                input type="hidden" name="task" value=(task);
                input type="hidden" name="subject" value=(subject);
                (fields)
            }
        }
    }

    /// The same for a task that cannot be undone.
    fn final_form(&self, task: &str, subject: &str, label: &str, warning: &str) -> Markup {
        confirmed(
            label,
            warning,
            self.form(task, subject, html! { button.danger { "Yes, " (label.to_lowercase()) } }),
        )
    }
}

fn check_admin(me: &Account) -> Reply<()> {
    let advice = "this page is for admins. The server's host makes one with \
                  `tempi weewar account promote NAME`";
    me.admin.then_some(()).ok_or_else(|| Problem::new(StatusCode::FORBIDDEN, advice))
}

pub async fn page(
    State(site): State<Site>,
    Member(me): Member,
    Extension(visitor): Extension<Visitor>,
    Query(view): Query<View>,
    Query(noticed): Query<NoticeQuery>,
) -> Reply<Page> {
    check_admin(&me)?;
    let page = view.page.max(1);
    let (offset, limit) = ((page - 1).saturating_mul(PER_PAGE), PER_PAGE + 1);
    let (search, rows): (_, Vec<_>) = match view.tab {
        Tab::Accounts => {
            let found = site.find_accounts(&view.q, offset, limit).await?;
            (Some("Name"), found.iter().map(|it| account(&view, it)).collect())
        }
        Tab::Games => {
            let found = site.unfinished_games(offset, limit).await?;
            (None, found.iter().map(|it| game(&view, it)).collect())
        }
        Tab::Maps => {
            // The uploads are listed, and a search finds imported maps too.
            let (text, uploaded, order) = (view.q.clone(), view.q.is_empty(), MapOrder::Newest);
            let query = MapQuery { text, uploaded, order, offset, limit, ..MapQuery::default() };
            let found = site.search_maps(query).await?.maps;
            (Some("Title, maker or number"), found.iter().map(|it| map(&view, it)).collect())
        }
        Tab::Chat => {
            let found = site.latest_chat(view.q.trim().parse().ok(), offset, limit).await?;
            (Some("Number of a game"), found.iter().map(|it| chat_line(&view, it)).collect())
        }
    };
    let tabs = [
        (Tab::Accounts, "Accounts"),
        (Tab::Games, "Games"),
        (Tab::Maps, "Maps"),
        (Tab::Chat, "Chat"),
    ];
    let content = html! {
        h1 { "Admin" }
        nav.choices aria-label="Admin" {
            @for (tab, label) in tabs {
                a.button.primary[tab == view.tab] aria-current=[(tab == view.tab).then_some("page")]
                    href=(View { tab, ..View::default() }.address()) { (label) }
            }
        }
        (site.forms.notice(me.id, noticed))
        @if let Some(label) = search {
            form.row role="search" action="/admin" {
                @for (tab, name) in tabs { @if tab == view.tab { input type="hidden" name="tab" value=(name.to_lowercase()); } }
                label { (label) input type="search" name="q" value=(view.q) maxlength="100"; }
                button { "Search" }
            }
        }
        @if rows.is_empty() { p.quiet { "There is nothing here." } } @else {
            ul.panel.entries { @for row in rows.iter().take(PER_PAGE as usize) { li { (row) } } }
        }
        (pager(page, rows.len() > PER_PAGE as usize, |page| View { page, ..view.clone() }.address()))
    };
    Ok(layout::page(&visitor, "Admin", content))
}

fn account(view: &View, account: &Account) -> Markup {
    let name = &account.name;
    let (task, label) =
        if account.suspended { ("resume", "Let back in") } else { ("suspend", "Suspend") };
    let rename = html! { input name="new_name" value=(name) aria-label="New name" required; button { "Save" } };
    html! {
        p {
            (user_link(name)) " " span.tag { (account.kind.name()) } " "
            @if account.admin { span.tag.good { "admin" } " " }
            @if account.suspended { span.tag.due { "suspended" } }
        }
        div.choices {
            (view.form(task, name, html! { button { (label) } }))
            (confirmed("Rename", "A bot must log in with its new name.", view.form("rename", name, rename)))
            (view.final_form("delete", name, "Delete", "Its bots, chat and maps go too. Its games can still be replayed."))
        }
    }
}

fn game(view: &View, game: &Listing) -> Markup {
    html! {
        p {
            a href={ "/game/" (game.id) } { bdi { (game.name) } } " "
            span.tag { "game " (game.id) } " " span.tag { (game.state.name()) }
            small.quiet { @for (index, (_, name)) in layout::players(game).into_iter().enumerate() { @if index > 0 { ", " } bdi { (name) } } }
        }
        (view.final_form("cancel_game", &game.id.to_string(), "Cancel the game", "It ends at once, with no result for anyone."))
    }
}

fn map(view: &View, map: &MapSummary) -> Markup {
    html! {
        p {
            a href={ "/map/" (map.id) } { bdi { (super::maps::title(map)) } } " " span.tag { "map " (map.id) }
            small.quiet { (super::maps::credit(map)) (super::maps::uploader(map)) }
        }
        @if !map.bundled {
            (view.final_form("remove_map", &map.id.to_string(), "Remove", "It leaves the library. Games that use it go on."))
        }
    }
}

fn chat_line(view: &View, line: &ChatLine) -> Markup {
    html! {
        p { bdi { (line.text) } small.quiet { bdi { (line.name) } ", in " a href={ "/game/" (line.game) } { "game " (line.game) } } }
        (view.final_form("remove_line", &format!("{} {}", line.game, line.id), "Remove", "Its players no longer see it."))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Task {
    Suspend,
    Resume,
    Rename,
    Delete,
    CancelGame,
    RemoveMap,
    RemoveLine,
}

#[derive(Deserialize)]
pub struct TaskForm {
    task: Task,
    /// An account's name, or the numbers of a game, a map or a line.
    subject: String,
    #[serde(default)]
    new_name: String,
}

pub async fn act(
    State(site): State<Site>,
    Member(me): Member,
    Query(view): Query<View>,
    Form(TaskForm { task, subject, new_name }): Form<TaskForm>,
) -> Reply<Redirect> {
    check_admin(&me)?;
    // What is no number becomes one that nothing has.
    let mut numbers = subject.split(' ').map(|it| it.parse().unwrap_or(GameId::MAX));
    let [id, line] = [(); 2].map(|()| numbers.next().unwrap_or(GameId::MAX));
    let done = match task {
        Task::Suspend => format!("{subject} is suspended."),
        Task::Resume => format!("{subject} can log in again."),
        Task::Rename => format!("{subject} is now called {}.", new_name.trim()),
        Task::Delete => format!("{subject} is deleted."),
        Task::CancelGame => format!("Game {id} is cancelled."),
        Task::RemoveMap => format!("Map {id} is removed."),
        Task::RemoveLine => "The line is removed.".into(),
    };
    site.moderate(move |db, now| match task {
        Task::Suspend => moderation::set_suspended(db, &subject, true).map(drop),
        Task::Resume => moderation::set_suspended(db, &subject, false).map(drop),
        Task::Rename => moderation::rename(db, &subject, &new_name).map(drop),
        Task::Delete => moderation::delete_account(db, &accounts::player(db, &subject)?, now),
        Task::CancelGame => moderation::cancel_game(db, id, now),
        Task::RemoveMap => maps::withdraw(db, id),
        Task::RemoveLine => moderation::remove_chat_line(db, id, line),
    })
    .await?;
    Ok(site.forms.redirect_with(&view.address(), me.id, forms::done(&done)))
}
