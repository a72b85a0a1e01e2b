//! The page of a comparison.

use maud::{Markup, html};
use tempi_gather::Technique;
use tempi_sim::LOAD;

use super::animation::animation;
use super::chart::{Chart, Line};
use super::{card, key, page, signed};
use crate::compare::distinct;
use crate::describe::{count, place};
use crate::run::{FRAMES_PER_MINUTE, SAMPLES};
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
    ("at-patch", "waiting at a patch", |row| row.waiting_at_patch),
    ("at-depot", "waiting at the depot", |row| row.waiting_at_depot),
    ("idle", "idle", |row| row.idle),
];

impl Experiment {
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
        (self.workers.len() < CURVE_POINTS && !workers.is_empty()).then(|| Self {
            workers,
            seeds,
            ..self.clone()
        })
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
        let workers = experiment.workers.iter().copied().min_by_key(from_two).expect("it was run");
        let main: Vec<&Row> = rows.iter().filter(|row| row.workers == workers).collect();
        let best =
            main.iter().max_by(|a, b| a.minerals.total_cmp(&b.minerals)).expect("it was run");
        let sweep = experiment.sweep().map(|sweep| sweep.run(&progress)).transpose()?;
        let filmed = experiment.filmed();
        let rival = filmed.iter().copied().find(|&technique| technique != best.technique);
        let pair = [rival.unwrap_or(best.technique), best.technique];
        let animation = animation(experiment, &filmed, pair, workers, &progress)?;
        let crew = count(workers as usize, "worker", "workers");
        let legend = html! { p.legend { @for row in &main { (technique_key(row)) } } };
        let activities = html! {
            @for (class, label, share) in ACTIVITIES {
                @if main.iter().any(|row| share(row) >= 0.005) { (key(class, label)) }
            }
        };
        let ceiling = experiment.ceiling()?;
        let of_ceiling = format!("{:.0}%", 100.0 * best.minerals / ceiling.max(1.0));
        let body = html! {
            .cards {
                (card(format!("Best with {crew}"), best.technique.name(), &format!("{:.0} minerals", best.minerals)))
                (card("Over builtin", &signed(best.gain_over_builtin), "the game's own behaviour"))
                (card("Over lock", &signed(best.gain_over_lock), "one patch for each worker"))
                (card("Of the ceiling", &of_ceiling, "if no patch ever stood free"))
            }
            section { h2 { "Minerals delivered" } (table(&rows, experiment.seed_count() > 1)) }
            section {
                h2 { "Side by side" }
                p.note { (crew) " on " (experiment.bases[0].name) ". A dim patch stands free, and a worker with a blue rim carries minerals." }
                p.legend { (activities) }
                (animation)
            }
            section {
                h2 { "Income over time" }
                p.note { "With " (crew) "." }
                (legend)
                .pair { (self.income_over_time(workers, &main)) }
            }
            section {
                h2 { "Income against the number of workers" }
                p.note {
                    "The ceiling is a load every " (FRAMES_PER_LOAD) " frames from every patch, from the first frame until it runs out."
                    @if sweep.is_some() { " Numbers of workers that are not in the table were played with one seed." }
                }
                (legend)
                .pair { (income_by_workers(experiment, ceiling, [rows.clone(), sweep.map(|s| s.rows()).unwrap_or_default()].concat())) }
            }
            section {
                h2 { "Where workers' frames go" }
                p.note { "With " (crew) ". Only mining earns." }
                p.legend { (activities) }
                (time_use(&main))
            }
        };
        let title = match &experiment.bases[..] {
            [base] if !base.map.is_empty() => base.map.clone(),
            bases => place(bases),
        };
        Ok(page("Gathering techniques compared", &title, &experiment.to_string(), body))
    }

    fn income_over_time(&self, workers: u32, rows: &[&Row]) -> Markup {
        let experiment = self.experiment();
        let income = |technique| -> Vec<f64> {
            self.total(0..experiment.bases.len(), workers, technique)
                .income(crate::tally::Cargo::Minerals)
                .collect()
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
                y_label: "minerals",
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

fn technique_key(row: &Row) -> Markup {
    key(row.technique.name(), row.technique.name())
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

fn table(rows: &[Row], has_spread: bool) -> Markup {
    let most = rows.iter().map(|row| row.minerals).fold(1.0, f64::max);
    let plans = rows.iter().any(|row| row.prediction_rate.is_some());
    html! {
        .scroll { table {
            thead { tr {
                th.text { "Technique" } th { "Workers" } th.wide {} th { "Minerals" } @if has_spread { th { "Spread" } }
                th { "Over builtin" } th { "Over lock" } th { "Commands" } th { "Per trip" }
                @if plans { th { "Predictions held" } }
            } }
            @for group in rows.chunk_by(|a, b| a.workers == b.workers) { tbody {
                @for row in group { tr {
                    th.text scope="row" { (technique_key(row)) }
                    td { (row.workers) }
                    td.wide { div class={ "fill " (row.technique) } style=(width(row.minerals / most)) {} }
                    td.strong { (format!("{:.0}", row.minerals)) }
                    @if has_spread { td.note { (format!("± {:.0}", row.minerals_sd)) } }
                    td { (signed(row.gain_over_builtin)) }
                    td { (signed(row.gain_over_lock)) }
                    td { (format!("{:.0}", row.commands)) }
                    td { @if let Some(commands) = row.commands_per_trip { (format!("{commands:.2}")) } }
                    @if plans {
                        td { @if let Some(rate) = row.prediction_rate { (format!("{:.1}%", 100.0 * rate)) } }
                    }
                } }
            } }
        } }
    }
}

fn width(share: f64) -> String {
    format!("width:{:.2}%", 100.0 * share)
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
