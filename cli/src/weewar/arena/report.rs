//! A tournament's report, as tables and as JSON.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::json;
use tempi_arena::{Group, Report, Standing, Tally, Trial, Verdict};

use super::super::programs;
use crate::output::{self, Output, printable};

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
    let name = |bot: usize| printable(&report.bots[bot].name);
    let cells = |tally| cells(tally, report.players);
    let share = if report.players == 2 { "Score" } else { "Won %" };
    let groups = |title: &str, groups: &[Group]| {
        let rows = groups
            .iter()
            .map(|group| [printable(&group.name)].into_iter().chain(cells(group.tally)));
        output::table(&[title, "Won", "Lost", "Drawn", share], 1, rows)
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
    parts.extend(forfeits(report));
    if let Some(stalled @ 1..) = report.stalled {
        parts.push(format!(
            "{} held twice the Bases, or more, in {stalled} of its games that reached the round limit.",
            name(0)
        ));
    }
    if let [pairing] = &report.pairings[..] {
        let Tally { wins, losses, draws, .. } = pairing.tally;
        let (copies, even) = match report.players {
            2 => Default::default(),
            players => (
                format!("{} × ", players - 1),
                format!(" (an equal scores {:.1}%)", 100.0 / f64::from(players)),
            ),
        };
        parts.push(format!(
            "{} against {copies}{}: {wins} won, {losses} lost, {draws} drawn\nScore {:.1}%{even}, Elo {:+.0} ± {:.0} (95%)",
            name(0),
            name(1),
            100.0 * pairing.score,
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
            &["Bot", "Against", "Won", "Lost", "Drawn", share, "Elo"],
            2,
            pairings,
        ));
        let mut ranked: Vec<_> = report.bots.iter().collect();
        ranked.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        let rows = ranked.iter().map(|bot| {
            [printable(&bot.name)]
                .into_iter()
                .chain(cells(bot.tally))
                .chain([elo(bot.elo, bot.elo_error)])
        });
        parts.push(output::table(
            &["Standings", "Won", "Lost", "Drawn", share, "Elo (95%)"],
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

/// For each bot and cause, how often it failed so, and the first such game.
fn forfeits(report: &Report) -> impl Iterator<Item = String> {
    let mut kinds = BTreeMap::new();
    for game in &report.forfeits {
        kinds.entry((game.bot, game.forfeit.cause)).or_insert((0, game)).0 += 1;
    }
    kinds.into_values().map(|(count, first)| {
        let times = if count == 1 { "once,".into() } else { format!("{count} times, first") };
        format!(
            "{} forfeited {times} in game {} ({}, {}, round {}):\n{}",
            printable(&report.bots[first.bot].name),
            first.game,
            printable(&first.map),
            first.seat,
            first.round,
            programs::describe(&first.forfeit),
        )
    })
}

/// With more than two players a draw is not half a win, so the last cell is the share of wins.
fn cells(tally: Tally, players: u8) -> [String; 4] {
    let wins = tally.wins as f64 / tally.games().max(1) as f64;
    let share = format!("{:.1}%", 100.0 * if players == 2 { tally.score() } else { wins });
    [tally.wins.to_string(), tally.losses.to_string(), tally.draws.to_string(), share]
}

fn style(Standing { name, seats, style, .. }: &Standing) -> [String; 6] {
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
        printable(name),
        most.join(", "),
        per(style.attacks, style.turns),
        per(style.dealt, style.taken),
        per(style.captures, *seats),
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
