//! The page of a comparison.

use maud::{Markup, html};
use tempi_gather::Technique;
use tempi_sim::{GAS_TIMER, LOAD};

use super::animation::animation;
use super::chart::{Chart, Line};
use super::results::{Columns, technique_key, width};
use super::{card, key, page, signed};
use crate::compare::distinct;
use crate::describe::count;
use crate::run::{FRAMES_PER_MINUTE, SAMPLES};
use crate::tally::Cargo;
use crate::{Comparison, Experiment, Game, Row, Setup, SetupError};

/// A patch whose queue never empties yields a load this often, on average over the resets.
const FRAMES_PER_LOAD: f64 = 80.3;
/// With fewer numbers of workers than this, more are played to draw a curve.
const CURVE_POINTS: usize = 5;
/// Those are these many workers for every nine patches.
const SWEEP: [f64; 8] = [4.0, 9.0, 12.0, 16.0, 18.0, 21.0, 24.0, 27.0];

/// A class, a label and a row's share of frames.
type Share = (&'static str, &'static str, fn(&Row) -> f64);
const ACTIVITIES: [Share; 5] = [
    ("mining", "mining", |row| row.mining),
    ("walking", "walking", |row| row.walking),
    ("at-patch", "waiting at a resource", |row| row.waiting_at_patch),
    ("at-depot", "waiting at the depot", |row| row.waiting_at_depot),
    ("idle", "idle", |row| row.idle),
];

impl Experiment {
    fn has_miners(&self) -> bool {
        self.workers.iter().any(|&workers| workers > 0)
    }

    fn mean_patches(&self) -> f64 {
        self.bases.iter().map(|base| base.patches.len() as f64).sum::<f64>()
            / self.bases.len() as f64
    }

    /// What the patches would yield if they never stood free.
    fn ceiling(&self) -> Result<f64, SetupError> {
        let most = f64::from(LOAD * self.setup.frames) / FRAMES_PER_LOAD;
        let mut sum = 0.0;
        for base in &self.bases {
            // The seed decides how much is left in patches that are to run out.
            for seed in self.seeds.clone() {
                let game = Game::new(base, &self.setup, 1, seed)?;
                let patches = game.observation().patches.iter();
                sum += patches.map(|patch| most.min(patch.amount.into())).sum::<f64>();
            }
        }
        Ok(sum / self.bases.len() as f64 / f64::from(self.seed_count()))
    }

    /// The further games that a curve over the number of workers needs, with one seed.
    fn sweep(&self) -> Option<Self> {
        let scaled = |n: f64| {
            ((n * self.mean_patches() / 9.0).round() as u32).clamp(1, *Setup::WORKERS.end())
        };
        let mut workers = distinct(SWEEP.map(scaled));
        workers.retain(|workers| !self.workers.contains(workers));
        let seeds = *self.seeds.start()..=*self.seeds.start();
        (self.has_miners() && self.workers.len() < CURVE_POINTS && !workers.is_empty())
            .then(|| Self { workers, seeds, ..self.clone() })
    }

    /// The techniques asked for. One alone is shown beside the game's own behaviour.
    fn filmed(&self) -> Vec<Technique> {
        let asked = distinct(self.techniques.iter().copied());
        if asked.len() > 1 { asked } else { distinct([Technique::Builtin, asked[0]]) }
    }
}

impl Comparison {
    /// How many more games [`report`](Self::report) plays.
    pub fn report_games(&self) -> u64 {
        let experiment = self.experiment();
        experiment.sweep().map_or(0, |sweep| sweep.games()) + experiment.filmed().len() as u64
    }

    /// One self-contained HTML page, with plots and an animation. It plays some more games, and
    /// calls `progress` after each.
    ///
    /// # Errors
    ///
    /// If one of those cannot be set up.
    pub fn report(&self, progress: impl Fn() + Sync) -> Result<String, SetupError> {
        let experiment = self.experiment();
        let rows = self.rows();
        // Most of the page is about one number of workers: that nearest to two a patch.
        let from_two = |workers: &u32| workers.abs_diff((2.0 * experiment.mean_patches()) as u32);
        let order = |workers: &u32| (*workers == 0, from_two(workers));
        let workers = experiment.workers.iter().copied().min_by_key(order).expect("it was run");
        let gas_workers = experiment.setup.gas_workers;
        let cargoes = [(Cargo::Minerals, workers), (Cargo::Gas, gas_workers)];
        let cargoes: Vec<_> = cargoes.iter().filter(|it| it.1 > 0).map(|it| it.0).collect();
        let main: Vec<&Row> = rows.iter().filter(|row| row.workers == workers).collect();
        let best = best_at(cargoes[0], &main);
        let sweep = experiment.sweep().map(|sweep| sweep.run(&progress)).transpose()?;
        let filmed = experiment.filmed();
        let rival = filmed.iter().copied().find(|&technique| technique != best.technique);
        let pair = [rival.unwrap_or(best.technique), best.technique];
        let animation = animation(experiment, &filmed, pair, workers, &progress)?;
        let crew = match (count(workers as usize, "worker", "workers"), gas_workers) {
            (miners, 0) => miners,
            _ if workers == 0 => count(gas_workers as usize, "worker on gas", "workers on gas"),
            (miners, _) => format!("{miners} and {gas_workers} on gas"),
        };
        let columns = Columns::of(experiment, &rows);
        let legend = html! { p.legend { @for row in &main { (technique_key(row)) } } };
        let activities = html! {
            @for (class, label, share) in ACTIVITIES {
                @if main.iter().any(|row| share(row) >= 0.005) { (key(class, label)) }
            }
        };
        let ceiling = experiment.ceiling()?;
        let body = html! {
            @if workers > 0 { (mineral_cards(best, ceiling)) }
            @if gas_workers > 0 { (gas_cards(best_at(Cargo::Gas, &main), &experiment.setup)) }
            section {
                h2 { "Delivered" }
                @if experiment.bases.len() > 1 { p.note { "These are means over all bases. Each base has its own rows at the end." } }
                (columns.table(&rows))
            }
            section {
                h2 { "Side by side" }
                p.note { (crew) " on " (experiment.bases[0].name) ". A dim patch stands free, and a worker with a blue rim has cargo." }
                p.legend { (activities) }
                (animation)
            }
            section {
                h2 { "Income over time" }
                p.note { "With " (crew) "." }
                (legend)
                @for &cargo in &cargoes { .pair { (self.income_over_time(cargo, workers, &main)) } }
            }
            @if workers > 0 { section {
                h2 { "Income against the number of workers" }
                p.note {
                    "The ceiling is a load every " (FRAMES_PER_LOAD) " frames from every patch, from the first frame until it runs out."
                    @if sweep.is_some() { " Numbers of workers that are not in the table were played with one seed." }
                }
                (legend)
                .pair { (income_by_workers(experiment, ceiling, [rows.clone(), sweep.map(|s| s.rows()).unwrap_or_default()].concat())) }
            } }
            section {
                h2 { "Where workers' frames go" }
                p.note { "With " (crew) ". Only mining earns." }
                p.legend { (activities) }
                (time_use(&main))
            }
            @if experiment.bases.len() > 1 { section {
                h2 { "Base by base" }
                @for (base, rows) in experiment.bases.iter().zip(self.rows_by_base().chunks(rows.len())) {
                    h3 { (base.name) }
                    (columns.table(rows))
                }
            } }
        };
        Ok(page("Gathering techniques compared", &experiment.bases, &experiment.to_string(), body))
    }

    fn income_over_time(&self, cargo: Cargo, workers: u32, rows: &[&Row]) -> Markup {
        let experiment = self.experiment();
        let income = |technique| -> Vec<f64> {
            self.total(0..experiment.bases.len(), workers, technique).income(cargo).collect()
        };
        let minutes = f64::from(experiment.setup.frames) / FRAMES_PER_MINUTE / f64::from(SAMPLES);
        let chart = |title, baseline: &[f64]| {
            let line = |row: &&Row| {
                let lead =
                    income(row.technique).into_iter().zip(baseline).map(|(own, other)| own - other);
                let times = (0..).map(|sample| f64::from(sample) * minutes);
                Line { name: row.technique.name(), points: times.zip(lead).collect() }
            };
            let lines = rows.iter().map(line).collect();
            Chart {
                title,
                x_label: "minutes",
                y_label: cargo.name(),
                lines,
                dots: false,
                ceiling: None,
            }
            .render()
        };
        html! {
            (chart("Delivered so far", &[0.0; SAMPLES as usize + 1]))
            (chart("Lead over builtin", &income(Technique::Builtin)))
        }
    }
}

/// Of equals, this takes the first, so that a tie goes to the older technique.
fn best_at<'a>(cargo: Cargo, rows: &[&'a Row]) -> &'a Row {
    let amount = |row: &Row| if cargo == Cargo::Gas { row.gas } else { row.minerals };
    rows.iter().rev().max_by(|a, b| amount(a).total_cmp(&amount(b))).expect("it was run")
}

fn percent_of(amount: f64, ceiling: f64) -> String {
    format!("{:.0}%", 100.0 * amount / ceiling.max(1.0))
}

fn mineral_cards(best: &Row, ceiling: f64) -> Markup {
    let crew = count(best.workers as usize, "worker", "workers");
    html! { .cards {
        (card(format!("Best with {crew}"), best.technique.name(), &format!("{:.0} minerals", best.minerals)))
        (card("Over builtin", &signed(best.gain_over_builtin), "the game's own behaviour"))
        (card("Over lock", &signed(best.gain_over_lock), "one patch for each worker"))
        (card("Of the ceiling", &percent_of(best.minerals, ceiling), "if no patch ever stood free"))
    } }
}

fn gas_cards(best: &Row, setup: &Setup) -> Markup {
    let ceiling = f64::from(LOAD * setup.frames) / f64::from(GAS_TIMER);
    html! { .cards {
        (card(format!("Best with {} on gas", best.gas_workers), best.technique.name(), &format!("{:.0} gas", best.gas)))
        (card("Gas over builtin", &signed(best.gas_gain_over_builtin), "the game's own behaviour"))
        (card("Of the ceiling for gas", &percent_of(best.gas, ceiling), "if the refinery never stood free or ran low"))
    } }
}

fn income_by_workers(experiment: &Experiment, ceiling: f64, mut rows: Vec<Row>) -> Markup {
    rows.sort_by_key(|row| row.workers);
    let chart = |title, y_label, ceiling, value: fn(&Row) -> Option<f64>| {
        let line = |technique: Technique| {
            let own = rows.iter().filter(|row| row.technique == technique);
            let points = own.filter_map(|row| Some((row.workers.into(), value(row)?)));
            Line { name: technique.name(), points: points.collect() }
        };
        let lines = distinct(experiment.techniques.iter().copied()).into_iter().map(line).collect();
        Chart { title, x_label: "workers", y_label, lines, dots: true, ceiling }.render()
    };
    html! {
        (chart("Delivered in the game", "minerals", Some(ceiling), |row| Some(row.minerals)))
        (chart("Gain over builtin", "percent", None, |row| Some(100.0 * row.gain_over_builtin?)))
    }
}

fn time_use(rows: &[&Row]) -> Markup {
    html! {
        .stacks {
            @for row in rows {
                span { (row.technique) }
                .stack {
                    @for (class, label, share) in ACTIVITIES {
                        @let share = share(row);
                        div class=(class) style=(width(share)) title=(format!("{label}: {:.1}%", 100.0 * share)) {
                            @if share >= 0.04 { span { (format!("{:.0}%", 100.0 * share)) } }
                        }
                    }
                }
            }
        }
    }
}
