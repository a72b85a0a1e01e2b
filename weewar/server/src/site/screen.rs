//! The screen on which a game is played or watched: the frame that the browser code fills.

use maud::{Markup, PreEscaped, html};
use serde_json::json;
use tempi_rules::{CAPTURE_TURNS, Replay};

use super::assets;
use super::board::{CreditsShown, History, Scene, why_it_ended};
use super::guard::Visitor;
use super::layout::{self, icon};

/// A replay as one HTML file, which opens in a browser with no server and no network.
///
/// ```
/// use tempi_rules::{Map, Replay, Settings};
///
/// let map = Map::bundled("lake")?;
/// let replay = Replay::new(map.clone(), Settings::new(&map), vec!["one".into(), "two".into()])?;
/// assert!(tempi_server::replay_page(&replay).starts_with("<!DOCTYPE html>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn replay_page(replay: &Replay) -> String {
    const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; \
                          style-src 'unsafe-inline'; img-src data:";
    let history =
        History::from_round(replay.start().clone(), replay.events(), 0, CreditsShown::Everyone);
    let players: Vec<_> = replay.players().collect();
    let scene =
        Scene::new(replay.game(), &players, Some(history.expect("a replay has passed the rules")));
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        link rel="icon" href=(assets::data_url("image/svg+xml", assets::text("art/logo.svg")));
        style { @for sheet in ["css/base.css", "css/screen.css"] { (PreEscaped(assets::text(sheet))) } }
        script type="importmap" { (layout::json(&json!({ "imports": assets::modules("offline.js") }))) }
        script type="module" { (PreEscaped("import 'tempi/offline.js';")) }
    };
    let title = replay.game().map().title();
    let title = if title.is_empty() { "Replay" } else { &title };
    let screen = Screen {
        title,
        home: layout::logo(),
        mode: Mode::Replay,
        outcome: why_it_ended(replay.game(), &players),
        guide: html! {},
        over_board: html! {},
        beside: html! {},
    };
    layout::document(title, head, screen.render(&scene)).0
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Lobby,
    Playing,
    Lesson,
    Watching,
    Replay,
    Review,
}

impl Mode {
    fn gives_orders(self) -> bool {
        matches!(self, Self::Playing | Self::Lesson)
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Playing => {
                "Win by taking every enemy building and destroying every enemy unit. Choose a unit \
                 on a bright disc to move it, or a building with a plus to build."
            }
            Self::Lesson => "Point at a hex, or tap it, to see what is on it.",
            Self::Watching => "You are watching. Choose a unit to see its reach.",
            Self::Lobby | Self::Replay | Self::Review => "Point at a hex to see what is on it.",
        }
    }
}

pub(super) struct Screen<'a> {
    pub title: &'a str,
    pub home: Markup,
    pub mode: Mode,
    /// Why the game ended, if it has.
    pub outcome: Option<String>,
    /// What a lesson or a review has to say.
    pub guide: Markup,
    pub over_board: Markup,
    pub beside: Markup,
}

impl Screen<'_> {
    pub fn render(&self, scene: &Scene) -> Markup {
        html! {
            div.screen.replay[self.mode == Mode::Replay].lesson[self.mode == Mode::Lesson].review[self.mode == Mode::Review] {
                header.top {
                    (self.home)
                    h1 { bdi { (self.title) } }
                    span #round {}
                    span #turn role="status" {}
                    span #clock role="timer" aria-label="Time left" hidden {}
                    button #drawer.plain type="button" aria-label="Log, chat and more" aria-expanded="false" aria-controls="side" { (icon("menu")) }
                }
                main.arena {
                    (self.guide)
                    ul #players aria-label="Players" {}
                    div.stage {
                        (canvas())
                        div.zoom {
                            (symbol("zoom-in", "plus", "Zoom in"))
                            (symbol("zoom-out", "minus", "Zoom out"))
                            (symbol("zoom-fit", "fit", "Show the whole map"))
                            @if self.mode.gives_orders() { (symbol("help", "help", "How to win")) }
                        }
                        p #outcome role="status" { @if let Some(outcome) = &self.outcome { (outcome) } }
                        (self.over_board)
                    }
                    section #look aria-labelledby="look-title" { p.quiet { (self.mode.advice()) } }
                    h2 #look-title.unseen { "The hex pointed at" }
                    div.tools {
                        @match self.mode {
                            Mode::Lobby => {}
                            Mode::Replay => (replay_tools()),
                            Mode::Review => (review_tools()),
                            mode => (commands(mode)),
                        }
                    }
                    div #side {
                        div #plots {}
                        section.log {
                            h2 { "Log" }
                            ol #log tabindex="0" aria-label="Latest moves" {}
                        }
                        (self.beside)
                        @if self.mode != Mode::Review { (keys(self.mode)) }
                    }
                    p #spoken.unseen aria-live="polite" {}
                }
            }
            @if self.mode.gives_orders() { (how_to_win()) }
            (layout::data("scene", scene))
        }
    }
}

/// The head of a page that shows a lesson or a review.
pub(super) fn links(visitor: &Visitor, script: &str) -> Markup {
    html! {
        (layout::links(visitor, "screen.css", script))
        link rel="stylesheet" href="/assets/css/learn.css";
    }
}

/// What floats over a board on which a game is going on.
pub(super) fn overlays() -> Markup {
    html! {
        div #banner aria-hidden="true" {}
        div #card aria-live="polite" hidden {}
        button #skip type="button" hidden { "Skip" (icon("forward-turn")) }
        div.messages {
            p #offline role="status" hidden {}
            p #notice role="alert" {}
            section #dropped role="alert" hidden {
                h2 { "Not carried out" }
                ul #dropped-orders {}
                button #dismiss type="button" { "OK" }
            }
        }
    }
}

pub(super) fn build_menu() -> Markup {
    html! {
        dialog #build aria-labelledby="build-title" closedby="any" {
            form.heading method="dialog" {
                h2 #build-title {}
                button.plain aria-label="Close" { (icon("close")) }
            }
            p.quiet.legend { "The row of numbers is a unit’s attack against each class of target." }
            div #offers {}
            p.quiet.key-help { kbd { "Arrows" } " choose · " kbd { "Enter" } " build · " kbd { "N" } " next unit · " kbd { "Esc" } " close" }
        }
    }
}

fn how_to_win() -> Markup {
    let point =
        |picture, seat, text: Markup| html! { li { (layout::art(picture, seat)) p { (text) } } };
    html! {
        dialog #how-to-win aria-labelledby="how-to-win-title" closedby="any" {
            form.heading method="dialog" {
                h2 #how-to-win-title { "How to win" }
                button.plain aria-label="Close" { (icon("close")) }
            }
            ul {
                (point("tank", "blue", html! {
                    "Destroy every enemy unit and capture every enemy building. A player with neither \
                     is out, and the last one left wins."
                }))
                (point("base", "blue", html! {
                    "Each of your Bases pays at the start of your turn. Choose an empty one to build a unit."
                }))
                (point("trooper", "blue", html! {
                    "A Trooper, Heavy Trooper or Hovercraft can capture a building. That takes " (CAPTURE_TURNS)
                    " turns, in which it cannot fire back, and it uses the unit up."
                }))
            }
            div.choices { a.button href="/learn" { "Lessons" } a.button href="/rules" { "All the rules" } }
        }
    }
}

pub(super) fn canvas() -> Markup {
    html! {
        canvas #board tabindex="0" role="application" aria-label="The board" aria-busy="true" {}
        noscript { p.complaint { "The board needs JavaScript." } }
    }
}

pub(super) fn symbol(id: &str, picture: &str, label: &str) -> Markup {
    html! { button id=(id) type="button" aria-label=(label) title=(label) { (icon(picture)) } }
}

fn replay_tools() -> Markup {
    html! {
        div.transport {
            (symbol("to-start", "start", "To the start"))
            (symbol("back-turn", "back-turn", "Back a turn"))
            (symbol("back", "back", "Back a step"))
            button #play.primary type="button" aria-label="Play" { (icon("play")) }
            (symbol("forward", "forward", "Forward a step"))
            (symbol("forward-turn", "forward-turn", "Forward a turn"))
            (symbol("to-end", "end", "To the end"))
        }
        div.scrubber {
            input #position type="range" min="0" value="0" aria-label="Step";
            span #step {}
            select #speed aria-label="Speed" {
                @for speed in ["0.5", "1", "2", "4", "8"] { option value=(speed) selected[speed == "1"] { (speed) "×" } }
            }
        }
    }
}

fn review_tools() -> Markup {
    html! {
        div.transport {
            (symbol("to-start", "start", "Show the whole turn"))
            (symbol("back", "back", "The order before"))
            button #play.primary type="button" aria-label="Play" { (icon("play")) }
            (symbol("forward", "forward", "The next order"))
            (symbol("to-end", "end", "To the end of the turn"))
        }
    }
}

fn commands(mode: Mode) -> Markup {
    let playing = mode.gives_orders();
    let command = |id: &str, picture, label: &str, badge: Option<&str>, shown: bool| {
        html! {
            button.command id=(id) type="button" hidden[!shown] {
                (icon(picture)) span { (label) }
                @if let Some(badge) = badge { span.badge id=(badge) {} }
            }
        }
    };
    html! {
        (command("next", "next-unit", "Next unit", Some("yet-to-act"), playing))
        (command("threats", "threat", "Threats", None, true))
        (command("hint", "hint", "Hint", None, playing))
        span.gap {}
        (command("take-back", "undo", "Take back", None, playing))
        (command("confirm", "check", "Confirm", Some("unconfirmed"), mode == Mode::Playing))
        @if mode == Mode::Lesson { (command("retry", "retry", "Retry", None, true)) }
        button #end-turn.primary type="button" hidden[!playing] { "End turn" }
    }
}

pub(super) fn keys(mode: Mode) -> Markup {
    const POINTING: &[(&str, &str)] = &[
        ("Arrows", "Point at a hex"),
        ("Enter", "Choose it"),
        ("Esc", "Cancel"),
        ("T", "Threats"),
        ("S", "Skip the animation"),
    ];
    const ORDERS: &[(&str, &str)] = &[
        ("N", "Next unit"),
        ("A", "Give the order on the card"),
        ("U", "Take back"),
        ("C", "Confirm"),
        ("H", "Hint"),
        ("E", "End turn"),
    ];
    const REPLAY: &[(&str, &str)] = &[
        ("Space", "Play or pause"),
        ("← →", "A step"),
        ("↑ ↓", "A turn"),
        ("Home End", "Start or end"),
    ];
    const REVIEW: &[(&str, &str)] = &[
        ("1 2 3", "Choose a turn"),
        ("B", "The bot’s orders, or the player’s"),
        ("← →", "An order"),
        ("Space", "Play or pause"),
        ("Home End", "Start or end"),
    ];
    const VIEW: &[(&str, &str)] = &[("+ − 0", "Zoom"), ("Shift Arrows", "Pan")];
    let groups: &[_] = match mode {
        Mode::Lobby => &[VIEW],
        Mode::Playing | Mode::Lesson => &[POINTING, ORDERS, VIEW],
        Mode::Watching => &[POINTING, VIEW],
        Mode::Replay => &[REPLAY, VIEW],
        Mode::Review => &[REVIEW, VIEW],
    };
    html! {
        details.keys {
            summary { "Keys" }
            dl { @for (key, effect) in groups.concat() { dt { kbd { (key) } } dd { (effect) } } }
        }
    }
}
