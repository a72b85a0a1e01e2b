//! The HTML pages.

use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tempi_gather::Technique::*;
use tempi_lab::Survey;

use crate::{experiment, python};

fn pages(frames: u32) -> [String; 2] {
    let mut base = python();
    (base.name, base.map) = ("</script><b>".into(), "\"><b>".into());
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
        for bad in ["<b>", "http", "src=", "NaN", "inf%"] {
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
