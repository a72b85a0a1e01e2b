//! The editor's screen: the frame that the browser code fills.

use axum::Extension;
use maud::{Markup, html};
use serde_json::json;
use tempi_bots::Level;
use tempi_rules::{Map, Seat, Terrain, UnitKind};

use crate::site::board::Facts;
use crate::site::fairness;
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, art, emblem, icon, menu};
use crate::site::screen::{canvas, symbol};

pub async fn page(Extension(visitor): Extension<Visitor>) -> Page {
    let setup = json!({
        "seats": Seat::ALL,
        "buildings": Vec::from_iter(Terrain::ALL.into_iter().filter(|it| it.is_building())),
        "facts": Facts::new(),
        "log_in": visitor.account.is_none().then(|| visitor.via("/login")),
    });
    let tabs = [("paint", "Paint"), ("map", "Map"), ("check", "Check"), ("try", "Try")];
    let body = html! {
        div #editor data-tab="paint" {
            (top_bar())
            main {
                div.stage {
                    (canvas())
                    div.zoom {
                        (symbol("zoom-in", "plus", "Zoom in"))
                        (symbol("zoom-out", "minus", "Zoom out"))
                        (symbol("zoom-fit", "fit", "Show the whole map"))
                    }
                    p #notice role="alert" {}
                    p #pointed {}
                }
                div.tabs role="group" aria-label="Panels" {
                    @for (tab, label) in tabs {
                        button type="button" data-tab=(tab) aria-pressed=(tab == "paint") { (label) @if tab == "check" { span #flaw-count.tag hidden {} } }
                    }
                }
                div.panels {
                    div.side.left { (palette()) }
                    div.side.right { (checks()) (trial()) (settings()) }
                }
                p #spoken.unseen aria-live="polite" {}
                (dialogs())
            }
        }
        (layout::data("setup", &setup))
    };
    let head = html! {
        (layout::links(&visitor, "editor.css", "editor/main.js"))
        link rel="stylesheet" href="/assets/css/fairness.css";
    };
    layout::document("Map editor", head, body)
}

fn top_bar() -> Markup {
    html! {
        header {
            a href="/editor" aria-label="All drafts" title="All drafts" { (layout::logo()) }
            h1.unseen { "Map editor" }
            input #name aria-label="Name of the map" placeholder="Name of the map" maxlength="100" autocomplete="off";
            span #saved role="status" {}
            (symbol("undo", "undo", "Undo"))
            (symbol("redo", "edit-redo", "Redo"))
            button #play type="button" title="Play it against the bot" { (icon("play")) span { "Play" } }
            button #publish.primary type="button" title="Put it in the library" { (icon("edit-publish")) span { "Publish" } }
        }
    }
}

/// One of a group of radio buttons, shown as a picture.
fn choice(group: &str, value: &str, label: &str, picture: Markup) -> Markup {
    html! {
        label.choice title=(label) {
            input type="radio" name=(group) value=(value);
            (picture) span.unseen { (label) }
        }
    }
}

fn palette() -> Markup {
    let tools = [
        ("brush", "Brush (B)"),
        ("fill", "Fill (F)"),
        ("pick", "Pick from the map (I)"),
        ("hand", "Move the map (H)"),
    ];
    let bridges = [
        ("ew", "bridge", "level"),
        ("nwse", "bridge-nwse", "falling"),
        ("nesw", "bridge-nesw", "rising"),
    ];
    html! {
        form #palette data-pane="paint" aria-label="Palette" autocomplete="off" {
            div.tools {
                fieldset {
                    legend.unseen { "Tool" }
                    @for (tool, label) in tools { (choice("tool", tool, label, icon(&format!("edit-{tool}")))) }
                }
                fieldset {
                    legend.unseen { "Size of the brush" }
                    @for (size, hexes) in [(0, "1 hex"), (1, "7 hexes"), (2, "19 hexes")] {
                        (choice("size", &size.to_string(), &format!("Brush of {hexes}"), html! {
                            svg.icon viewBox="0 0 24 24" aria-hidden="true" { circle cx="12" cy="12" r=(2 + 4 * size) fill="currentColor" {} }
                        }))
                    }
                }
            }
            fieldset.colours {
                legend { "Owner" }
                @for seat in Seat::ALL { (choice("seat", seat.name(), &format!("{seat} ({})", seat.index() + 1), emblem(seat))) }
                (choice("seat", "", "Nobody (N)", icon("edit-nobody")))
            }
            fieldset.swatches {
                legend { "Terrain " span #terrain-name {} }
                @for terrain in Terrain::ALL.into_iter().filter(|&it| it != Terrain::Bridge) {
                    (choice("brush", &format!("terrain:{terrain}"), terrain.name(), art(terrain.name(), "blue")))
                }
                @for (direction, picture, slope) in bridges {
                    (choice("brush", &format!("terrain:Bridge:{direction}"), &format!("Bridge, {slope}"), art(picture, "blue")))
                }
                (choice("brush", "terrain:", "No hex", art("hole", "blue")))
                (choice("brush", "owner", "Change the owner", icon("edit-flag")))
            }
            fieldset.swatches {
                legend { "Units " span #unit-name {} }
                @for kind in UnitKind::ALL { (choice("brush", &format!("unit:{kind}"), kind.name(), art(kind.name(), "blue"))) }
                (choice("brush", "unit:", "No unit", icon("edit-eraser")))
            }
        }
        section data-pane="map" aria-labelledby="symmetry-title" {
            h2 #symmetry-title { "Symmetry" }
            select #symmetry aria-labelledby="symmetry-title" {}
            button #copy-share type="button" { "Copy blue’s side to all" }
        }
    }
}

fn checks() -> Markup {
    html! {
        section data-pane="check" aria-labelledby="problems-title" {
            h2 #problems-title { "Problems" }
            p #verdict role="status" {}
            ul #flaws {}
            label.check { input #races type="checkbox"; "Show who gets there first" }
            div #race-totals hidden {}
        }
    }
}

fn trial() -> Markup {
    html! {
        section data-pane="try" aria-label="Is it fair?" { (fairness::panel()) }
        form #trial data-pane="try" aria-labelledby="trial-title" {
            h2 #trial-title { "When you play it" }
            div.row {
                label { "Your seat" select name="seat" {} }
                label { "The bot’s level" (menu("level", Level::Easy.name(), Level::ALL.iter().map(|it| (it.name(), it)))) }
            }
            label #evened.check hidden { input name="evened" type="checkbox" checked; "With the credits that even it out" }
        }
    }
}

fn settings() -> Markup {
    const KEYS: [(&str, &str); 12] = [
        ("Arrows", "Point at a hex"),
        ("Enter", "Paint it; hold it to draw a line"),
        ("B F I H", "Brush, fill, pick, move the map"),
        ("T U", "Next terrain or unit; with Shift, the one before"),
        ("1–6 N", "Owner, or nobody"),
        ("[ ]", "Smaller or larger brush"),
        ("Delete", "Remove the unit, or else the hex"),
        ("R", "Who gets there first"),
        ("Ctrl Z", "Undo; with Shift, redo"),
        ("+ − 0", "Zoom"),
        ("Shift Arrows", "Move the map, as the middle button or two fingers do"),
        ("Right click", "Pick from the map"),
    ];
    html! {
        form #settings data-pane="map" aria-labelledby="settings-title" autocomplete="off" {
            h2 #settings-title { "The map" }
            p #credit.quiet {}
            div.row {
                label { "Players" (menu("players", "2", ["1", "2", "3", "4", "5", "6"].map(|it| (it, it)))) }
                label { "Credits" input name="initial_credits" type="number" min="0" max=(u32::MAX) required; }
                label { "Per Base" input name="per_base_credits" type="number" min="0" max=(u32::MAX) required; }
            }
            div.choices {
                button #resize type="button" {}
                button #duplicate type="button" { "Duplicate" }
            }
            div.choices {
                button data-export="json" type="button" { (icon("download")) span.unseen { "Export as " } "JSON" }
                button data-export="xml" type="button" { (icon("download")) span.unseen { "Export as " } "XML" }
            }
            details.keys {
                summary { "Keys" }
                dl { @for (key, effect) in KEYS { dt { kbd { (key) } } dd { (effect) } } }
            }
        }
    }
}

fn dialogs() -> Markup {
    let places = [
        "top left",
        "top",
        "top right",
        "left",
        "middle",
        "right",
        "bottom left",
        "bottom",
        "bottom right",
    ];
    html! {
        dialog #resizing aria-labelledby="resizing-title" {
            form method="dialog" {
                h2 #resizing-title { "Resize the map" }
                div.row {
                    label { "Width" input name="width" type="number" min="1" max=(Map::MAX_SIDE) required; }
                    label { "Height" input name="height" type="number" min="1" max=(Map::MAX_SIDE) required; }
                    label { "New hexes" (menu("terrain", "Plains", [("Plains", "Plains"), ("Water", "Water"), ("", "None")])) }
                }
                fieldset.anchors {
                    legend { "Keep what is drawn at the" }
                    @for (index, place) in places.iter().enumerate() {
                        label.choice { input type="radio" name="anchor" value=(index) checked[index == 4]; (place) }
                    }
                }
                p.quiet { "Rows come and go in pairs at the top, so that the hexes keep their neighbours." }
                div.choices { button.primary value="resize" { "Resize" } button formnovalidate { "Cancel" } }
            }
        }
        dialog #published aria-labelledby="published-title" {
            form method="dialog" {
                h2 #published-title { "It is in the library" }
                p {}
                div.choices { a.button.primary href="/maps" { "See its page" } button { "Keep editing" } }
            }
        }
        dialog #missing aria-labelledby="missing-title" {
            h2 #missing-title { "This browser has no such draft" }
            p { "A draft stays in the browser in which it was made. To move one, export it there and open the file here." }
            a.button.primary href="/editor" { "All drafts" }
        }
    }
}
