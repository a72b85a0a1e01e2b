//! `odds`: the exact chances of one fight.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempi_rules::{Class, Fight, Fighter, Fire, MAX_QUANTITY, Terrain, UnitKind};

use crate::output::{self, Output, WrongCall};

/// Print the exact chances of a fight
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tempi weewar odds --attacker tank:8 --defender 'heavy trooper:5@woods'"
)]
pub struct Args {
    /// The attacking unit; by default it has 10 health and is on Plains, or a ship on Water
    #[arg(long, value_name = "TYPE[:HP][@TERRAIN]")]
    attacker: Combatant,
    /// The unit that it attacks
    #[arg(long, value_name = "TYPE[:HP][@TERRAIN]")]
    defender: Combatant,
    /// Hexes between them [default: the attacker's least range]
    #[arg(long, value_name = "N")]
    distance: Option<u32>,
    /// The attacker's bonus from earlier attacks in this turn
    #[arg(long, value_name = "N", default_value_t = 0)]
    gang_up: u8,
    /// The defender is capturing a building
    #[arg(long)]
    capturing: bool,
}

#[derive(Clone)]
struct Combatant {
    kind: UnitKind,
    quantity: u8,
    terrain: Option<Terrain>,
}

impl FromStr for Combatant {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        fn split(text: &str, at: char) -> (&str, Option<&str>) {
            text.split_once(at).map_or((text, None), |(before, after)| (before, Some(after)))
        }
        let (unit, terrain) = split(text, '@');
        let (kind, quantity) = split(unit, ':');
        let kind: UnitKind = kind.parse()?;
        let quantity = quantity.map_or(Some(MAX_QUANTITY), |number| number.trim().parse().ok());
        let quantity = quantity
            .filter(|number| (1..=MAX_QUANTITY).contains(number))
            .context("health is 1 to 10")?;
        let terrain: Option<Terrain> = terrain.map(str::parse).transpose()?;
        if let Some(terrain) = terrain {
            ensure!(
                terrain.move_cost(kind.class()).is_some(),
                "the {kind} cannot stand on {terrain}"
            );
        }
        Ok(Self { kind, quantity, terrain })
    }
}

impl Combatant {
    fn fighter(&self, capturing: bool) -> Fighter {
        let usual = match self.kind.class() {
            _ if capturing => Terrain::Base,
            Class::Speedboat | Class::Boat | Class::Sub => Terrain::Water,
            _ => Terrain::Plains,
        };
        let mut fighter = Fighter::new(self.kind, self.quantity, self.terrain.unwrap_or(usual));
        fighter.capturing = capturing;
        fighter
    }
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let (attacker, defender) =
            (self.attacker.fighter(false), self.defender.fighter(self.capturing));
        if self.capturing && !(defender.kind.can_capture() && defender.terrain.is_building()) {
            return Err(WrongCall(format!(
                "the {} cannot be capturing on {}",
                defender.kind, defender.terrain
            ))
            .into());
        }
        let range = attacker.kind.range(defender.class());
        let range = range.with_context(|| {
            format!("the {} cannot attack the {}", attacker.kind, defender.kind)
        })?;
        let distance = self.distance.unwrap_or((*range.start()).into());
        let fight = Fight::new(attacker, defender, distance, self.gang_up).with_context(|| {
            let (least, most) = range.into_inner();
            let range =
                if least == most { format!("{least}") } else { format!("{least} to {most}") };
            format!(
                "the {} hits the {} at distance {range}, not {distance}",
                attacker.kind, defender.kind
            )
        })?;
        let chances = |fire: Fire| fire.chances().collect::<Vec<_>>();
        let result = json!({
            "dealt": chances(fight.dealt), "taken": chances(fight.taken),
            "mean_dealt": fight.dealt.mean(), "mean_taken": fight.taken.mean(), "distance": distance,
        });
        out.result(&result, || {
            let side = |it: Fighter| format!("{} ({}) on {}", it.kind, it.quantity, it.terrain);
            let silent =
                if fight.taken.is_fired() { "" } else { " The defender cannot fire back." };
            format!(
                "{} attacks {} at distance {distance}.{silent}\n\n{}",
                side(attacker),
                side(defender),
                table(fight)
            )
        })
    }
}

fn table(fight: Fight) -> String {
    let percent = |chance: f64| match chance {
        0.0 => "-".into(),
        ..0.000_000_5 => "<0.0001%".into(),
        _ => format!("{:.4}%", 100.0 * chance),
    };
    let row =
        |label: String, of: &dyn Fn(Fire) -> String| [label, of(fight.dealt), of(fight.taken)];
    let possible = |&loss: &u8| fight.dealt.chance_of(loss) + fight.taken.chance_of(loss) > 0.0;
    let losses = (0..=MAX_QUANTITY)
        .filter(possible)
        .map(|loss| row(loss.to_string(), &|fire| percent(fire.chance_of(loss))));
    let sums = [
        row("mean".into(), &|fire| format!("{:.4}", fire.mean())),
        row("destroyed".into(), &|fire| percent(fire.kill_chance())),
    ];
    output::table(&["damage", "dealt", "taken"], 1, losses.chain(sums))
}
