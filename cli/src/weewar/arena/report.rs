//! A tournament's report, as tables and as JSON.

use anyhow::Result;
use serde_json::json;
use tempi_arena::{Group, Report, Standing, Tally, Trial, Verdict};

use crate::output::{self, Output};

pub fn print(report: &Report, out: &Output) -> Result<()> {
    let mut value = serde_json::to_value(report)?;
    if let [pairing] = &report.pairings[..] {
        let Tally { wins, losses, draws, .. } = pairing.tally;
        (value["wins"], value["losses"], value["draws"]) =
            (json!(wins), json!(losses), json!(draws));
        (value["elo"], value["elo_error"]) = (json!(pairing.elo), json!(pairing.elo_error));
        value["ms_per_turn"] = json!(report.bots[0].style.ms_per_turn());
    }
    out.result(&value, || text(report))
}

fn text(report: &Report) -> String {
    let name = |bot: usize| plain(&report.bots[bot].name);
    let groups = |title: &str, groups: &[Group]| {
        let rows =
            groups.iter().map(|group| [plain(&group.name)].into_iter().chain(cells(group.tally)));
        output::table(&[title, "Won", "Lost", "Drawn", "Score"], 1, rows)
    };
    let mut parts = vec![
        groups(&format!("{} on", name(0)), &report.maps),
        groups("Kind of map", &report.kinds),
        output::table(
            &[
                "Bot",
                "Builds most",
                "Attacks a turn",
                "Dealt per taken",
                "Captures a game",
                "ms a turn",
            ],
            2,
            report.bots.iter().map(style),
        ),
    ];
    if let [pairing] = &report.pairings[..] {
        let Tally { wins, losses, draws, .. } = pairing.tally;
        parts.push(format!(
            "{} against {}: {wins} won, {losses} lost, {draws} drawn\nScore {:.1}%, Elo {:+.0} ± {:.0} (95%)",
            name(0),
            name(1),
            100.0 * pairing.tally.score(),
            pairing.elo,
            pairing.elo_error,
        ));
    } else {
        let elo = |elo: f64, error: f64| format!("{elo:+.0} ± {error:.0}");
        let pairings = report.pairings.iter().map(|pairing| {
            pairing
                .bots
                .map(name)
                .into_iter()
                .chain(cells(pairing.tally))
                .chain([elo(pairing.elo, pairing.elo_error)])
        });
        parts.push(output::table(
            &["Bot", "Against", "Won", "Lost", "Drawn", "Score", "Elo"],
            2,
            pairings,
        ));
        let mut ranked: Vec<_> = report.bots.iter().collect();
        ranked.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        let rows = ranked.iter().map(|bot| {
            [plain(&bot.name)]
                .into_iter()
                .chain(cells(bot.tally))
                .chain([elo(bot.elo, bot.elo_error)])
        });
        parts.push(output::table(
            &["Standings", "Won", "Lost", "Drawn", "Score", "Elo (95%)"],
            1,
            rows,
        ));
    }
    if let Some(trial) = report.sprt {
        parts.push(verdict(trial, &name(0), &name(1), report.games));
    }
    if report.missing > 0 {
        parts.push(format!(
            "This is {} of the tournament's {} games.",
            report.games,
            report.games + report.missing
        ));
    }
    parts.join("\n\n")
}

/// A name from a file, with nothing in it that a terminal would obey.
fn plain(name: &str) -> String {
    name.replace(char::is_control, " ")
}

fn cells(tally: Tally) -> [String; 4] {
    let score = format!("{:.1}%", 100.0 * tally.score());
    [tally.wins.to_string(), tally.losses.to_string(), tally.draws.to_string(), score]
}

fn style(Standing { name, tally, style, .. }: &Standing) -> [String; 6] {
    let mut spent: Vec<_> = style
        .built
        .iter()
        .map(|(kind, &count)| (count as f64 * f64::from(kind.cost().0), kind))
        .collect();
    spent.sort_by(|a, b| b.0.total_cmp(&a.0));
    let total: f64 = spent.iter().map(|spent| spent.0).sum();
    let most: Vec<_> = spent
        .iter()
        .take(3)
        .map(|(credits, kind)| format!("{kind} {:.0}%", 100.0 * credits / total))
        .collect();
    let per = |count: u64, whole: u64| format!("{:.1}", count as f64 / whole.max(1) as f64);
    [
        plain(name),
        most.join(", "),
        per(style.attacks, style.turns),
        per(style.dealt, style.taken),
        per(style.captures, tally.games()),
        format!("{:.1}", style.ms_per_turn()),
    ]
}

fn verdict(
    Trial { sprt, llr, bound, verdict, .. }: Trial,
    first: &str,
    second: &str,
    games: u64,
) -> String {
    let (low, high) = sprt.claims();
    let finding = match verdict {
        Verdict::Stronger if low == 0.0 => format!("{first} is stronger than {second}"),
        Verdict::Stronger => format!("{first} leads {second} by more than {low} Elo"),
        Verdict::NotStronger => format!("{first} is not {high} Elo stronger than {second}"),
        Verdict::Undecided => "none yet; it needs more games".into(),
    };
    format!(
        "Verdict after {games} games: {finding} (log-likelihood ratio {llr:.2}, bounds ±{bound:.2})"
    )
}
