//! The rules. Every figure on the page is read from the engine.

use axum::Extension;
use maud::{Markup, html};
use tempi_rules::{
    CAPTURE_TURNS, CAPTURING_DEFENCE, Class, Coord, DICE_PER_QUANTITY, Fight, Fighter,
    HITS_PER_LOSS, MAX_QUANTITY, Terrain, UnitKind, gang_up,
};

use crate::site::board::{notes, range};
use crate::site::guard::Visitor;
use crate::site::layout::{self, Page, art, count};

pub async fn page(Extension(visitor): Extension<Visitor>) -> Page {
    let content = html! {
        h1 { "Rules" }
        div.lessons { (lessons()) }
        h2 { "Units" }
        p.quiet { "A unit's attack depends on the class of its target. With a dash, it cannot attack that class." }
        div.panel.table tabindex="0" role="region" aria-label="Units" { (units()) }
        h2 { "Terrain" }
        p.quiet { "The movement points that it costs to enter, and what it adds to the attack and the defence of a unit on it." }
        div.panel.table tabindex="0" role="region" aria-label="Terrain" { (terrains()) }
    };
    layout::page(&visitor, "Rules", content)
}

fn kinds(wanted: impl Fn(UnitKind) -> bool) -> String {
    let names: Vec<_> =
        UnitKind::ALL.into_iter().filter(|&kind| wanted(kind)).map(UnitKind::name).collect();
    names.join(", ")
}

/// The fire of one fresh Trooper on another, on open ground.
fn even_fight(gang_up: u8) -> Fight {
    let trooper = Fighter::new(UnitKind::Trooper, MAX_QUANTITY, Terrain::Plains);
    Fight::new(trooper, trooper, 1, gang_up).expect("a Trooper can hit a Trooper")
}

fn lessons() -> Markup {
    let lesson = |picture, seat, title: &str, text: Markup| html! { section.panel { (art(picture, seat)) h2 { (title) } (text) } };
    let (even, flanking) = (even_fight(0).dealt, even_fight(1).dealt);
    let (target, near, far) = (Coord::new(2, 2), Coord::new(1, 2), Coord::new(0, 2));
    let [from_beside, from_flank, from_behind, from_afar] =
        [(1, 1), (2, 1), (3, 2), (4, 2)].map(|earlier| gang_up(target, earlier.into(), near));
    let at_range = gang_up(target, near, far);
    let percent = |share: f64| format!("{:.0}%", share * 100.0);
    html! {
        (lesson("base", "blue", "Win the map", html! {
            p { "A player with no units and no buildings is out, and the last one left wins. \
                 The game is drawn if all offer peace, or at its round limit." }
            p { "Each of your Bases pays at the start of your turn. Spend the credits at an empty Base, \
                 Airfield or Harbor. A new unit acts from your next turn." }
        }))
        (lesson("raider", "blue", "Move", html! {
            p { "Each unit acts once a turn: it moves, and may then attack or capture. Or it stays and repairs." }
            p { "Units pass through friends, never through enemies. A move ends next to an enemy \
                 that could hit the mover at close range." }
        }))
        (lesson("tank", "red", "Fight", html! {
            p { "Both sides fire at once, if they have the range. Between equals each shot hits "
                (percent(even.hit_chance())) " of the time. Each point of attack over the target's defence adds "
                (percent(flanking.hit_chance() - even.hit_chance())) ", terrain included." }
            p { "A unit fires " (DICE_PER_QUANTITY) " shots for each point of its health. Every " (HITS_PER_LOSS)
                " hits cost the target one point, and hits left over do nothing. So two Troopers at health "
                (MAX_QUANTITY) " each lose " (format!("{:.1}", even.mean())) " on average." }
        }))
        (lesson("light-artillery", "blue", "Gang up", html! {
            p { "Every earlier attack on the same unit in this turn adds to your attack: +" (from_beside)
                " if it came from the hex beside you, +" (from_flank) " from the flank, +" (from_behind)
                " from the opposite side, and +" (from_afar) " from a distance. If you fire from a distance yourself, \
                 each adds +" (at_range) "." }
            p { "The bonuses add up, so open with artillery and close in from both sides." }
        }))
        (lesson("trooper", "blue", "Capture", html! {
            p { "Only these can capture a building: " (kinds(UnitKind::can_capture)) ". It takes "
                (count(CAPTURE_TURNS, "turn", "turns")) " and uses the unit up." }
            p { "Meanwhile the unit is a soft target with a defence of " (CAPTURING_DEFENCE)
                " that cannot fire back. Destroy it, and the capture fails." }
        }))
        (lesson("repairshop", "nobody", "Repair", html! {
            p { "A repair is free and takes the unit's whole turn. On a Repairshop it restores "
                (Terrain::Repairshop.repair(UnitKind::Tank)) ", but the unit is easy to hit there." }
            p { "Aircraft repair only on an Airfield that is yours or nobody's." }
        }))
    }
}

fn units() -> Markup {
    let built_at =
        |kind| Terrain::ALL.into_iter().filter(move |it| it.builds(kind)).map(Terrain::name);
    html! {
        table.units.stacked {
            thead {
                tr {
                    th.text rowspan="2" { "Unit" }
                    @for name in ["Cost", "Move", "Defence", "Range", "Repair"] { th rowspan="2" { (name) } }
                    th colspan=(Class::ALL.len()) scope="colgroup" { "Attack against" }
                    th.text rowspan="2" { "Notes" }
                }
                tr { @for class in Class::ALL { th scope="col" { (class) } } }
            }
            tbody {
                @for kind in UnitKind::ALL {
                    @let stats = kind.stats();
                    tr {
                        th.text scope="row" {
                            span.named {
                                (art(kind.name(), "blue"))
                                span { (kind) small { (stats.class) " · " (built_at(kind).collect::<Vec<_>>().join(", ")) } }
                            }
                        }
                        td data-label="Cost" { (stats.cost) } td data-label="Move" { (stats.mobility) }
                        td data-label="Defence" { (stats.defence) } td data-label="Range" { (range(kind)) }
                        td data-label="Repair" { (stats.repair) }
                        @for class in Class::ALL {
                            @let attack = kind.attack(class);
                            td data-label=(class) class={ "attack heat-" (attack.div_ceil(4)) } { @if attack == 0 { "–" } @else { (attack) } }
                        }
                        td.text.quiet { (notes(kind).join("; ")) }
                    }
                }
            }
        }
    }
}

fn terrains() -> Markup {
    let bonus = |what: &str, by: i8| html! { @if by != 0 { small class=(if by > 0 { "good" } else { "bad" }) { (what) (format!(" {by:+}")) } } };
    html! {
        table.terrains.stacked {
            thead { tr { th.text { "Terrain" } @for class in Class::ALL { th { (class) } } } }
            tbody {
                @for terrain in Terrain::ALL {
                    tr {
                        th.text scope="row" { span.named { (art(terrain.name(), "nobody")) (terrain) } }
                        @for class in Class::ALL {
                            @match terrain.move_cost(class) {
                                Some(cost) => td data-label=(class) {
                                    (cost)
                                    (bonus("attack", terrain.attack_bonus(class)))
                                    (bonus("defence", terrain.defence_bonus(class)))
                                },
                                None => td.quiet data-label=(class) { "–" },
                            }
                        }
                    }
                }
            }
        }
    }
}
