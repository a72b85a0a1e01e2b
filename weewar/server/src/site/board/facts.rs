//! The figures of units and terrain, read from the rules.

use serde::{Serialize, Serializer};
use tempi_rules::{
    CAPTURE_TURNS, CAPTURING_DEFENCE, Class, Credits, Fighter, Points, Terrain, UnitKind,
};

/// Pairs that are written as a JSON object.
struct Table<K, V>(Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Table<K, V> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
pub(in crate::site) struct Facts {
    classes: [Class; Class::ALL.len()],
    units: Table<UnitKind, UnitFacts>,
    /// By each class that can enter.
    terrains: Table<Terrain, Table<Class, Effects>>,
    capture_turns: u8,
    /// What every unit counts as while it captures.
    capturing_class: Class,
    capturing_defence: u8,
}

#[derive(Serialize)]
struct UnitFacts {
    class: Class,
    cost: Credits,
    mobility: Points,
    defence: u8,
    range: String,
    attack: Table<Class, u8>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Effects {
    cost: Points,
    attack: i8,
    defence: i8,
}

impl Facts {
    pub fn new() -> Self {
        let unit = |kind: UnitKind| UnitFacts {
            class: kind.class(),
            cost: kind.cost(),
            mobility: kind.stats().mobility,
            defence: kind.stats().defence,
            range: range(kind),
            attack: Table(Class::ALL.map(|class| (class, kind.attack(class))).into()),
            notes: notes(kind),
        };
        let effects = |terrain: Terrain, class| {
            let (attack, defence) = (terrain.attack_bonus(class), terrain.defence_bonus(class));
            Some((class, Effects { cost: terrain.move_cost(class)?, attack, defence }))
        };
        let terrain = |terrain| {
            Table(Class::ALL.into_iter().filter_map(|class| effects(terrain, class)).collect())
        };
        let mut capturing = Fighter::new(UnitKind::Hovercraft, 1, Terrain::Base);
        capturing.capturing = true;
        Self {
            classes: Class::ALL,
            units: Table(UnitKind::ALL.map(|kind| (kind, unit(kind))).into()),
            terrains: Table(Terrain::ALL.map(|it| (it, terrain(it))).into()),
            capture_turns: CAPTURE_TURNS,
            capturing_class: capturing.class(),
            capturing_defence: CAPTURING_DEFENCE,
        }
    }
}

pub(in crate::site) fn range(kind: UnitKind) -> String {
    match (kind.stats().range_min, kind.stats().range_max) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}–{most}"),
    }
}

/// What is special about a kind of unit.
pub(in crate::site) fn notes(kind: UnitKind) -> Vec<String> {
    let stats = kind.stats();
    let mut notes = Vec::new();
    let mut note = |holds: bool, text: String| notes.extend(holds.then_some(text));
    note(kind.can_capture(), "captures".into());
    note(!kind.attacks_after_move(), "moves or fires".into());
    note(kind.attacks_twice(), "fires twice".into());
    note(stats.second_move.0 > 0, format!("second move of {}", stats.second_move));

    let ranges =
        Class::ALL.into_iter().filter_map(|class| Some((class, *kind.range(class)?.end())));
    let (full, short): (Vec<_>, Vec<_>) = ranges.partition(|&(_, most)| most == stats.range_max);
    match (&full[..], &short[..]) {
        (&[(class, _)], &[(_, most), ..]) => {
            note(true, format!("range {most} except against {class}"))
        }
        _ => short
            .iter()
            .for_each(|(class, most)| note(true, format!("range {most} against {class}"))),
    }
    notes
}
