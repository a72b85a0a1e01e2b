//! The order of strength, the personalities, and stored results.

use std::path::Path;

use tempi_arena::{Report, Results, Shard, Tournament};
use tempi_rules::{Map, UnitKind};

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
