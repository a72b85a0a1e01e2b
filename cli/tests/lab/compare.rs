use std::path::Path;

use crate::{json, run};

const QUICK: &str = "compare --frames 900 --seeds 2 --techniques lock,coop-queue";

fn here() -> &'static Path {
    Path::new(".")
}

#[test]
fn the_defaults_give_the_totals_of_openbw() {
    let rows = json(here(), "compare --techniques BUILTIN,Lock,timed");
    let totals: Vec<_> = rows
        .iter()
        .map(|row| (row["technique"].as_str().unwrap(), row["minerals"].as_f64().unwrap()))
        .collect();
    assert_eq!(totals, [("builtin", 4494.4), ("lock", 5472.0), ("timed", 5664.0)]);
    assert_eq!(rows[0]["workers"], 18);
    assert!((rows[0]["minerals_sd"].as_f64().unwrap() - 37.7).abs() < 0.05);
}

#[test]
fn the_result_does_not_depend_on_threads_and_every_option_changes_it() {
    let minerals = |options: &str| {
        let rows = json(here(), &format!("{QUICK} {options}"));
        Vec::from_iter(rows.iter().map(|row| row["walking"].clone()))
    };
    let plain = minerals("--threads 1");
    assert_eq!(plain, minerals("--threads 3"));
    let options = "--race ZERG,--latency 6,--seed 7,--grow,--disturb,--reported-latency 1,--drop 20%,\
                   --gas 3,--turn-size 3,--building,--borrow,--deplete,--wrong-terrain";
    for option in options.split(',') {
        assert_ne!(plain, minerals(option), "{option}");
    }
}

#[test]
fn tables_csv_and_reports_are_written() {
    let folder = tempfile::tempdir().unwrap();
    let (table, errors) =
        run(folder.path(), &format!("{QUICK} --workers 4,9 --report out.html"), 0);
    assert_eq!((table.matches("coop-queue").count(), errors.as_str()), (2, ""));
    assert!(table.starts_with("python_start1 (9 patches)") && table.contains("vs builtin"));
    assert!(std::fs::read_to_string(folder.path().join("out.html")).unwrap().contains("ceiling"));
    let (csv, errors) = run(folder.path(), &format!("{QUICK} --csv --report no/out.html"), 1);
    assert!(errors.contains("cannot write no/out.html"));
    assert!(csv.starts_with("base,technique,workers,minerals,minerals_sd,"));
    assert_eq!(csv.lines().count(), 3);
}

#[test]
fn a_folder_gives_means_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    for (file, name) in [("a.json", "python_start1"), ("b.JSON", "tau_cross_exp4")] {
        let mut base = tempi_lab::bundled_base(name).unwrap();
        base.name = format!("={name}");
        std::fs::write(folder.path().join(file), base.to_json()).unwrap();
    }
    let count = |options| json(folder.path(), &format!("{QUICK} . {options}")).len();
    assert_eq!(
        [count("--seed 1"), count("--per-base"), count("--per-base --patches 9")],
        [2, 4, 2]
    );
    let (csv, _) = run(folder.path(), &format!("{QUICK} . --per-base --csv"), 0);
    assert!(csv.contains("\n'=python_start1,lock"));
}

#[test]
fn wrong_calls_say_what_is_right() {
    for (words, code, hint) in [
        ("--techniques fast", 2, "builtin, lock, queue"),
        ("--race elf", 2, "protoss"),
        ("--workers 9,0", 2, "needs --gas"),
        ("--workers 9,201", 2, "0..=200"),
        ("--drop 101", 2, "0 to 100"),
        ("--seed 4294967295", 2, "seeds end at"),
        ("--csv --json", 2, "--json"),
        ("--base 2", 2, "picks from a map"),
        ("lost_temple", 2, "astral_mineral_start1"),
        ("missing.json", 1, "cannot read missing.json"),
        ("Cargo.toml", 1, "line 1"),
        ("--patches 3", 1, "3 patches"),
    ] {
        let (output, errors) = run(here(), &format!("compare {words}"), code);
        assert!(output.is_empty() && errors.to_lowercase().contains(hint), "{words}: {errors}");
    }
}

#[test]
fn gas_is_in_every_kind_of_output() {
    let words = "compare --gas 3 --workers 0 --techniques builtin --seeds 1";
    let rows = json(here(), words);
    assert_eq!((rows[0]["gas"].as_f64(), rows[0]["minerals"].as_f64()), (Some(1512.0), Some(0.0)));
    assert!(run(here(), words, 0).0.contains(" 1512 "));
    assert!(run(here(), &format!("{words} --csv"), 0).0.contains(",3,1512.0,"));
    assert!(run(here(), "compare --turn-size 4", 2).1.contains("--latency of at least 4"));
}

#[test]
fn a_base_without_a_geyser_is_left_out_of_a_comparison_of_gas() {
    let folder = tempfile::tempdir().unwrap();
    let mut dry = tempi_lab::bundled_base("python_start1").unwrap();
    (dry.name, dry.geysers) = ("dry".into(), Vec::new());
    std::fs::write(folder.path().join("dry.json"), dry.to_json()).unwrap();
    let words = "compare --gas 1 --techniques builtin --frames 200 dry.json";
    assert!(run(folder.path(), words, 1).1.contains("dry: there is no geyser"));
    let (table, notes) = run(folder.path(), &format!("{words} python_start1"), 0);
    assert!(table.starts_with("python_start1") && notes.contains("dry is left out"));
}
