//! The order of strength, the personalities, and stored results.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use tempi_arena::{Entrant, Report, Results, Shard, Tournament};
use tempi_bots::Bot;
use tempi_rules::{Action, Fault, Forfeit, Game, Map, UnitKind};

use crate::bot;

fn tournament(bots: &[&str], games: u64, rounds: u32) -> Report {
    let maps = ["lake", "pass", "ridge"].map(|name| (name.to_owned(), Map::bundled(name).unwrap()));
    let mut tournament = Tournament::new(bots.iter().map(|name| bot(name)), maps);
    (tournament.games, tournament.rounds) = (games, rounds);
    let mut results = tournament.results().unwrap();
    tournament.play(&mut results, Shard::default(), |_, _| {}).unwrap();
    results.report()
}

#[test]
fn each_rung_of_the_ladder_beats_the_one_below() {
    for pair in ["tempi:quick", "scripted", "tempi:beginner", "random"].windows(2) {
        let tally = tournament(pair, 12, 100).pairings[0].tally;
        assert!(tally.wins >= 8, "{pair:?}: {tally:?}");
    }
}

#[test]
fn personalities_show_in_what_they_build_and_how_they_fight() {
    let report =
        tournament(&["brawler:quick", "turtle:quick", "gunner:quick", "cavalier:quick"], 4, 14);
    let most = |measure: &dyn Fn(&tempi_arena::Style) -> f64| {
        report
            .bots
            .iter()
            .max_by(|a, b| measure(&a.style).total_cmp(&measure(&b.style)))
            .unwrap()
            .name
            .as_str()
    };
    let builder = |kinds: &[UnitKind]| {
        most(&|style| kinds.iter().filter_map(|kind| style.built.get(kind)).sum::<u64>() as f64)
    };
    assert_eq!(builder(&[UnitKind::Tank]), "brawler:quick");
    assert_eq!(builder(&[UnitKind::HeavyTrooper]), "turtle:quick");
    assert_eq!(builder(&[UnitKind::LightArtillery, UnitKind::AssaultArtillery]), "gunner:quick");
    assert_eq!(builder(&[UnitKind::Raider]), "cavalier:quick");
    let recklessness = |name: &str| {
        let style = &report.bots.iter().find(|bot| bot.name == name).unwrap().style;
        style.taken as f64 / style.dealt as f64
    };
    assert!(recklessness("brawler:quick") > 1.4 * recklessness("turtle:quick"));
}

#[test]
fn results_of_version_1_open() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/results-v1.jsonl");
    let report = Results::read(&path).unwrap().report();
    assert_eq!((report.games, report.missing, report.pairings[0].tally.wins), (2, 0, 2));
    assert!(report.bots[0].style.built[&UnitKind::Trooper] > 0);
}

/// Fails at once, after it has set a flag if it has one.
struct Failing(Option<&'static AtomicBool>);

impl Bot for Failing {
    fn act(&mut self, _: &Game) -> Action {
        unreachable!("the arena calls try_act")
    }

    fn try_act(&mut self, _: &Game) -> Result<Action, Forfeit> {
        self.0.inspect(|flag| flag.store(true, Ordering::Relaxed));
        Err(Forfeit::new(Fault::Crash, "broken"))
    }
}

#[test]
fn each_copy_of_a_failing_bot_forfeits_unless_the_tournament_was_stopped() {
    static STOP: AtomicBool = AtomicBool::new(false);
    for (flag, games) in [(None, 3), (Some(&STOP), 0)] {
        let bots = [bot("random").into(), Entrant::new("failing", move |_| Failing(flag))];
        let mut tournament =
            Tournament::new(bots, [("triad".into(), Map::bundled("triad").unwrap())]);
        (tournament.players, tournament.games) = (3, 3);
        let mut results = tournament.results().unwrap();
        tournament.play_until(&mut results, Shard::default(), &STOP, |_, _| {}).unwrap();
        let report = results.report();
        assert_eq!((report.games, report.bots[0].tally.wins), (games, games));
        assert_eq!((report.bots[0].forfeits, report.bots[1].forfeits), (0, 2 * games));
    }
}
