//! The HTML pages.

use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tempi_gather::Technique::*;
use tempi_lab::Survey;

use crate::{experiment, python};

fn pages(frames: u32) -> [String; 2] {
    let mut base = python();
    (base.name, base.map) = ("</script><b>\u{FFFF}".into(), "\"><b>\0".into());
    let mut survey = Survey::new(vec![base.clone()]);
    (survey.seeds, survey.setup.frames) = (1..=1, frames);
    let comparison = experiment(base, &[Builtin, Lock], frames, 1).run(|| ()).unwrap();
    let games = AtomicU64::new(0);
    let page = comparison.report(|| _ = games.fetch_add(1, Relaxed)).unwrap();
    assert_eq!(games.into_inner(), comparison.report_games());
    [page, survey.run(|| ()).unwrap().report()]
}

#[test]
fn pages_stand_alone_and_keep_names_as_text() {
    for page in [pages(1), pages(600)].concat() {
        assert!(page.contains("&lt;/script&gt;&lt;b&gt;"));
        for bad in ["<b>", "\u{FFFF}", "\0", "http", "src=", "NaN", "inf%"] {
            assert!(!page.contains(bad), "{bad}");
        }
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_animation_draws_the_workers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    let [page, _] = pages(2400);
    std::fs::write(&path, &page).unwrap();
    let browser = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND")
        .arg(format!("--user-data-dir={}", folder.path().display()))
        .arg(&path)
        .output();
    let shown = String::from_utf8(browser.unwrap().stdout).unwrap();
    assert_eq!(shown.matches("<circle").count() - page.matches("<circle").count(), 2 * 18);
}

#[test]
fn the_ceiling_counts_only_minerals_that_are_there() {
    let ceiling = |depletion| {
        let mut experiment = experiment(python(), &[Lock], 803, 1);
        experiment.setup.disturbances.depletion = depletion;
        let page = experiment.run(|| ()).unwrap().report(|| ()).unwrap();
        page.split(">ceiling ").nth(1).unwrap()[..3].parse::<u32>().unwrap()
    };
    assert_eq!(ceiling(false), 9 * 10 * 8);
    assert!((4 * 80..4 * 80 + 5 * 35).contains(&ceiling(true)));
}

#[test]
fn a_page_of_several_bases_names_them_all_and_has_rows_for_each() {
    let pages = |names: &[&str]| {
        let bases: Vec<_> =
            names.iter().map(|name| tempi_lab::bundled_base(name).unwrap()).collect();
        let mut experiment = experiment(python(), &[Lock], 300, 1);
        (experiment.bases, experiment.workers) = (bases.clone(), vec![1, 2, 3, 4, 5]);
        let mut survey = Survey::new(bases);
        (survey.seeds, survey.setup.frames) = (1..=1, 300);
        [experiment.run(|| ()).unwrap().report(|| ()).unwrap(), survey.run(|| ()).unwrap().report()]
    };
    for (names, title) in [
        (&["python_start1", "python_start1"][..], "(4)Python.scx"),
        (&["python_start1", "destination_start1"], "(4)Python.scx and (2)Destination.scx"),
        (&["python_start1", "destination_start1", "tau_cross_exp4"], "3 bases on 3 maps"),
    ] {
        let [comparison, balance] = pages(names);
        for page in [&comparison, &balance] {
            assert!(page.contains(&format!("<h1>{title}</h1>")), "{title}");
            assert!(names.iter().all(|name| page.contains(&format!("<h3>{name}</h3>"))));
        }
        assert_eq!(comparison.matches("scope=\"row\"").count(), 5 * (1 + names.len()));
    }
}

#[test]
fn a_page_of_gas_alone_says_nothing_of_minerals() {
    let mut experiment = experiment(python(), &[Lock], 600, 1);
    (experiment.workers, experiment.setup.gas_workers) = (vec![0], 2);
    let page = experiment.run(|| ()).unwrap().report(|| ()).unwrap();
    assert!(page.contains("Best with 2 on gas") && page.contains("<th>Gas</th>"));
    assert!(!page.contains("<th>Minerals</th>") && !page.contains("NaN"));
}
