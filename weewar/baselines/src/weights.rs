//! Every number that shapes the bots' play, each declared once.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use tempi_files::{text, whole};
use tempi_rules::UnitKind;

use crate::network::{Network, Networks, Topic};
use crate::sense::{KINDS, Worth};

/// One of the [`Weights`], as a tuner sees it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tunable {
    /// Its key in a weights file.
    pub name: String,
    /// The least value that makes sense.
    pub least: f32,
    /// The greatest.
    pub most: f32,
    /// A change big enough to show in play; 0 for a weight that the tuner leaves alone.
    pub step: f32,
}

/// The leanings of a personality.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style<'a> {
    /// From 0, which shuns every risk, to 10. 5 is neutral.
    pub aggression: f32,
    /// From 0 to 10: how much it gives for a base. 5 is neutral.
    pub greed: f32,
    /// Units that it builds whenever they are a reasonable choice.
    pub favourites: &'a [UnitKind],
    /// Units that it builds only when nothing else will do.
    pub dislikes: &'a [UnitKind],
}

/// Why a weights file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightsError(String);

/// Version 1 is the same without the end mark.
const VERSION: i64 = 2;

/// An empty table that ends the file. Without it a cut file would be sound TOML.
const END_MARK: &str = "[end]";

/// The key of a kind's entry in the table `taste` or `worth`.
pub fn weight_name(table: &str, kind: UnitKind) -> String {
    format!("{table}_{}", kind.name().to_lowercase().replace(' ', "_"))
}

macro_rules! weights {
    (
        $($(#[doc = $doc:literal])+ $name:ident = $default:expr, $least:literal..$most:literal, $step:literal;)+
        by kind:
        $($(#[doc = $kind_doc:literal])+ $table:ident = $all:expr, $low:literal..$high:literal, $stride:literal;)+
    ) => {
        /// The numbers that shape the play of the script and the search. The default is `tempi1`'s.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Weights {
            $($(#[doc = $doc])+ pub(crate) $name: f32,)+
            $($(#[doc = $kind_doc])+ pub(crate) $table: [f32; KINDS],)+
            pub(crate) networks: Option<Arc<Networks>>,
            /// By kind: a personality's liking, which the networks must not talk it out of.
            pub(crate) liking: [f32; KINDS],
        }

        impl Weights {
            /// The scripted bot's numbers, from which tuning starts.
            pub const SCRIPTED: Self = Self { $($name: $default,)+ $($table: $all,)+ networks: None, liking: [0.0; KINDS] };

            /// What each weight is, in the order of [`Weights::values_mut`].
            pub(crate) fn tunables() -> Vec<Tunable> {
                let tunable = |name: String, least, most, step| Tunable { name, least, most, step };
                let mut all = vec![$(tunable(stringify!($name).into(), $least, $most, $step)),+];
                $(all.extend(UnitKind::ALL.map(|kind| {
                    tunable(weight_name(stringify!($table), kind), $low, $high, $stride)
                }));)+
                all
            }

            /// Every weight.
            pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
                [$(&mut self.$name),+].into_iter()$(.chain(&mut self.$table))+
            }
        }
    };
}

// Each line: the scripted bot's value, the range, and the tuner's step. Sums are in credits.
weights! {
    /// Added to a unit's price, for the turn of a building that it took.
    slot = 30.0, 0.0..200.0, 15.0;
    /// The share of a unit's worth that is lost only with its last point.
    life = 0.25, 0.0..0.7, 0.07;
    /// The turns of income that a Base is worth.
    horizon = 6.0, 1.0..20.0, 1.5;
    /// How much more an enemy's building is worth than an unowned one.
    conquest = 1.5, 0.5..4.0, 0.3;
    /// A first Airfield or Harbor, as a share of a Base.
    port = 0.5, 0.1..2.0, 0.15;
    /// What a turn nearer to the front is worth, as a share of the unit.
    pace = 0.06, 0.005..0.5, 0.02;
    /// The same for artillery, relative to other units.
    gun_pace = 1.0, 0.2..4.0, 0.3;
    /// What a turn nearer to its building is worth to a capturer, as a share of the building.
    errand = 0.14, 0.02..0.6, 0.04;
    /// How much of a building's appeal is left for each turn on the way to it.
    patience = 0.78, 0.5..0.95, 0.04;
    /// How much of a building's appeal is left where the enemy has the upper hand.
    daring = 0.25, 0.0..1.0, 0.1;
    /// How much more a building appeals when both sides can get it.
    contest = 0.0, -0.5..2.0, 0.2;
    /// How much less a building appeals when a new capturer would soon get there anyway.
    stretch = 0.0, 0.0..0.95, 0.2;
    /// How much a fighter is drawn to the buildings where it would tip the balance.
    presence = 0.0, 0.0..3.0, 0.2;
    /// The turns that a fighter goes out of its way to stop a capture.
    alarm = 1.5, 0.0..5.0, 0.6;
    /// The turns that a unit goes out of its way to get round its own army.
    detour = 2.0, 0.0..6.0, 0.8;
    /// How much the enemy's next turn counts beside our own.
    caution = 0.8, 0.05..2.0, 0.12;
    /// How fast caution falls where we are the stronger.
    courage = 1.5, 0.0..5.0, 0.4;
    /// How fast the pace rises with our lead over the whole board.
    urge = 1.0, 0.0..4.0, 0.35;
    /// How much the pace has risen by round 50.
    impatience = 1.0, 0.0..6.0, 0.5;
    /// How fast caution falls with each unit that is stuck in the queue.
    restlessness = 0.05, 0.0..0.5, 0.03;
    /// How much damage dealt counts beside damage taken.
    zeal = 1.1, 0.4..3.0, 0.12;
    /// The gain from each friend that can follow an attack up, as a share of the target.
    follow_up = 0.04, 0.0..0.2, 0.02;
    /// How much a repaired point counts.
    repair = 0.8, 0.1..2.0, 0.18;
    /// The cost of standing on our own building, as a share of what it could build.
    block = 0.4, 0.0..2.0, 0.15;
    /// The gain from standing on an enemy's building, as a share of a Base's pay.
    siege = 0.5, 0.0..3.0, 0.3;
    /// The gain from standing beside a capturer under threat, as a share of its building.
    screen = 0.06, 0.0..0.3, 0.03;
    /// How much of the fire that could reach a capturer in two turns is expected to.
    peril = 0.7, 0.0..2.0, 0.2;
    /// Building: how much firepower counts.
    offence = 0.75, 0.2..1.5, 0.08;
    /// Building: how much toughness counts.
    defence = 0.9, 0.0..1.5, 0.1;
    /// Building: how much less a target counts for each turn on the way to it.
    haste = 0.2, 0.0..1.5, 0.08;
    /// Building: how much more a target counts when our army has no answer to it.
    need = 0.5, 0.0..2.0, 0.2;
    /// Building: what killing a capturer adds while buildings are unowned, in a Base's pay.
    harass = 0.0, 0.0..8.0, 0.8;
    /// Building: how much cheaper a unit seems for each turn of income that lies idle.
    splurge = 0.0, 0.0..200.0, 25.0;
    /// Building: how much less a kind appeals when the army is made of it.
    variety = 1.0, 0.0..5.0, 0.4;
    /// Building: the share of enemy fire that reaches artillery behind a full screen.
    shelter = 0.5, 0.05..1.0, 0.1;
    /// Building: what a new unit costs in room, for each one that is stuck in the queue.
    crowding = 25.0, 0.0..150.0, 10.0;
    /// Building: how much a hex of range counts in a full queue.
    range = 0.3, 0.0..1.5, 0.12;
    /// Building: how much a hex of range counts in a long game, where guns must break the front.
    deadlock = 0.0, 0.0..2.0, 0.0;
    /// Building: what a saved credit is worth beside one well spent.
    thrift = 0.7, 0.0..1.0, 0.08;
    /// Building: how much of an unclaimed building's appeal goes to a new capturer.
    recruit = 0.7, 0.0..3.0, 0.2;
    /// Search: how much the enemy's reply counts, relative to `caution`.
    wariness = 1.0, 0.2..3.0, 0.2;
    /// Search: how much damage dealt counts beside damage taken.
    plan_zeal = 1.1, 0.4..3.0, 0.12;
    /// Search: how much of what a ranged unit threatens counts as gained.
    overwatch = 0.2, 0.0..1.5, 0.1;
    /// Search: the cost of letting a capturer step onto a building, as a share of it.
    deny = 0.2, 0.0..1.0, 0.1;
    /// Search: how much the reply to a new capture counts, relative to that to other orders.
    capture_risk = 0.6, 0.0..2.0, 0.25;
    /// Advice: how much that on where to go counts.
    heed_ground = 1.0, 0.0..3.0, 0.15;
    /// Advice: how much that on battles and their risks counts.
    heed_battle = 1.0, 0.0..3.0, 0.25;
    /// Advice: how much that on errands counts.
    heed_errands = 1.0, 0.0..3.0, 0.25;
    /// Advice: how much that on starting captures counts.
    heed_captures = 1.0, 0.0..3.0, 0.25;
    /// Advice: how much that on builds counts.
    heed_builds = 1.0, 0.0..3.0, 0.2;
    /// Evaluation: having the move, in turns of both sides' income.
    value_tempo = 0.0, -999.0..999.0, 0.0;
    /// Evaluation: the army, by price and health.
    value_army = 8.0, -999.0..999.0, 0.0;
    /// Evaluation: the points that units could still repair.
    value_wounds = 2.0, -999.0..999.0, 0.0;
    /// Evaluation: the number of units, whatever their price.
    value_heads = 2.0, -999.0..999.0, 0.0;
    /// Evaluation: what the army can do to the kinds that it faces.
    value_firepower = 0.0, -999.0..999.0, 0.0;
    /// Evaluation: income.
    value_income = 40.0, -999.0..999.0, 0.0;
    /// Evaluation: Airfields and Harbors.
    value_ports = 5.0, -999.0..999.0, 0.0;
    /// Evaluation: captures under way.
    value_captures = 5.0, -999.0..999.0, 0.0;
    /// Evaluation: who gets to the unowned buildings first, in turns.
    value_reach = 15.0, -999.0..999.0, 0.0;
    /// Evaluation: who has the upper hand at the owned ones.
    value_front = 10.0, -999.0..999.0, 0.0;
    /// Evaluation: credits in hand.
    value_credits = 5.0, -999.0..999.0, 0.0;
    /// Search: the rounds of a playout at the quick level, times the units on the board.
    foresight = 25.0, 0.0..1000.0, 0.0;
    /// Search: the share of the playouts' work that goes into drafting the turns to try.
    drafting = 0.35, 0.0..1.0, 0.0;
    /// Search: how far those turns stray from these weights.
    moodiness = 1.0, 0.0..10.0, 0.0;
    /// Search: what each level's work is multiplied by.
    effort = 1.0, 0.0..1000.0, 0.0;
    /// Search: the loss that annealing at first accepts readily, as a share of a unit.
    heat = 0.08, 0.0..1.0, 0.0;
    /// Search: how much of that is left when it plans again after a battle.
    reheat = 0.5, 0.0..1.0, 0.0;
    /// Search: the share of a turn's work that goes into its first plan.
    first = 0.5, 0.0..1.0, 0.0;
    by kind:
    /// Building: a liking for the kind, as a logarithm.
    taste = [0.0; KINDS], -2.0..2.0, 0.18;
    /// What the kind is worth on the board, relative to its price.
    worth = [1.0; KINDS], 0.3..3.0, 0.0;
}

impl Weights {
    /// The size of the largest weights file that is read.
    pub const MAX_BYTES: usize = 1_000_000;

    pub(crate) fn shipped() -> &'static Arc<Self> {
        static SHIPPED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            Arc::new(
                Weights::parse(include_bytes!("../weights.toml"))
                    .expect("the shipped file is sound"),
            )
        });
        &SHIPPED
    }

    /// What a unit of a kind is worth, leaving captures aside.
    #[inline]
    pub(crate) fn worth_of(&self, kind: UnitKind) -> Worth {
        let whole = (kind.cost().0 as f32 + self.slot) * self.worth[kind.index()];
        Worth { point: whole * (1.0 - self.life) / 10.0, life: whole * self.life }
    }

    /// These weights, bent to a personality.
    #[must_use]
    pub fn with_style(mut self, style: &Style) -> Self {
        self.add_aggression(style.aggression / 5.0 - 1.0);
        self.add_greed(style.greed / 5.0 - 1.0);
        for kind in UnitKind::ALL {
            let liking = f32::from(style.favourites.contains(&kind))
                - 2.0 * f32::from(style.dislikes.contains(&kind));
            self.taste[kind.index()] += 0.7 * liking;
            self.liking[kind.index()] = liking;
        }
        self
    }

    /// Leans towards attack, or for a negative amount away from it. 1 is as far as makes sense.
    pub(crate) fn add_aggression(&mut self, by: f32) {
        self.caution *= libm::powf(0.3, by);
        self.pace *= libm::powf(2.0, by);
        self.zeal *= libm::powf(1.4, by);
        self.plan_zeal *= libm::powf(1.4, by);
    }

    /// Leans towards taking buildings, or for a negative amount away from it.
    pub(crate) fn add_greed(&mut self, by: f32) {
        self.horizon *= libm::powf(2.0, by);
        self.recruit *= libm::powf(1.6, by);
        self.peril *= libm::powf(0.5, by);
        self.daring = (self.daring + 0.25 * by).clamp(0.0, 1.0);
    }

    /// Reads a weights file. A weight that it leaves out keeps the scripted bot's value.
    ///
    /// # Errors
    /// Names the line or the weight that is wrong, or says that the file is cut short.
    pub fn parse(bytes: &[u8]) -> Result<Self, WeightsError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(WeightsError(format!(
                "the file is over the limit of {} kB",
                Self::MAX_BYTES / 1000
            )));
        }
        let mut table = read_table(bytes)?;
        let mut weights = Self::SCRIPTED;
        for (weight, Tunable { name, least, most, .. }) in
            weights.values_mut().zip(Self::tunables())
        {
            if let Some(value) = table.remove(&name) {
                let value = value.try_into().ok().filter(|value| (least..=most).contains(value));
                let wrong =
                    || WeightsError(format!("{name} must be a number from {least} to {most}"));
                *weight = value.ok_or_else(wrong)?;
            }
        }
        if let Some(networks) = table.remove("networks") {
            weights.networks = Some(Arc::new(read_networks(&networks)?));
        }
        match table.keys().next() {
            Some(name) => {
                Err(WeightsError(text::quotable(format!("there is no weight named {name:?}"))))
            }
            None => Ok(weights),
        }
    }

    /// The contents of a weights file.
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {VERSION}\n");
        for (weight, tunable) in self.clone().values_mut().zip(Self::tunables()) {
            writeln!(text, "{} = {weight:.4}", tunable.name).expect("a string takes any text");
        }
        if let Some(networks) = &self.networks {
            text += "\n# In thousandths.\n[networks]\n";
            for (topic, network) in Topic::ALL.into_iter().zip(networks.iter()) {
                let number = |weight: &f32| format!("{},", (1000.0 * weight).round() as i32);
                let line = |row: &[f32]| row.iter().map(number).collect::<String>() + "\n";
                let rows: String = network.weights.chunks(24).map(line).collect();
                writeln!(text, "{} = [\n{rows}]", topic.key()).expect("a string takes any text");
            }
        }
        text + "\n" + END_MARK + "\n"
    }
}

/// The file's keys, without its version and end mark.
fn read_table(bytes: &[u8]) -> Result<toml::Table, WeightsError> {
    let wrong = |problem: &str| WeightsError(problem.into());
    let cut_short = || WeightsError(format!("the file is cut short: {END_MARK} is missing"));
    let text = text::decode(bytes).map_err(|error| wrong(&error.to_string()))?;
    let mut table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        if text.starts_with(&format!("version = {VERSION}")) && !text.contains(END_MARK) {
            return cut_short();
        }
        let line = text::line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
        WeightsError(format!("line {line}: {}", text::quotable(error.message())))
    })?;
    let version = table.remove("version").and_then(|version| version.try_into().ok());
    match (version.and_then(whole::from_float), table.remove("end")) {
        (Some(VERSION), None) => Err(cut_short()),
        (Some(1..=VERSION), Some(end)) if end != toml::Table::new().into() => {
            Err(WeightsError(format!("{END_MARK} must be the last line; move the rest above it")))
        }
        (Some(1..=VERSION), _) => Ok(table),
        _ => Err(WeightsError(format!(
            "weights for tempi1 begin with `version = 1` or `version = {VERSION}`, and those for tempi with `version = 3`"
        ))),
    }
}

fn read_networks(table: &toml::Value) -> Result<Networks, WeightsError> {
    let read = |topic: Topic| {
        let numbers =
            table.get(topic.key()).and_then(|list| list.clone().try_into::<Vec<i16>>().ok());
        let weights = numbers.into_iter().flatten().map(|number| f32::from(number) / 1000.0);
        Network::new(topic, weights.collect()).ok_or_else(|| {
            let (key, size) = (topic.key(), Network::size(topic));
            WeightsError(format!(
                "networks.{key} must be a list of {size} whole numbers, each within 32767 of 0"
            ))
        })
    };
    let networks = Topic::ALL.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    Ok(networks.try_into().expect("there is one for each topic"))
}

impl Default for Weights {
    fn default() -> Self {
        Self::clone(Self::shipped())
    }
}
