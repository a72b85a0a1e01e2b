//! Everything that was recorded from OpenBW.

use std::collections::BTreeMap;

use serde_json::Value;
use tempi_sim::{Base, Point, Race, Simulation, SolidId, Trace};

use crate::{read, read_base, shared};

fn bases() -> BTreeMap<String, Base> {
    let files = shared("bases").read_dir().expect("the reference data is in ../shared");
    files
        .map(|file| read_base(&file.unwrap().path()))
        .map(|base| (base.name.clone(), base))
        .collect()
}

/// The rows of a CSV file without quoted cells.
fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(',').collect())
}

#[test]
#[ignore = "needs ../shared"]
fn every_trace_is_exact_until_workers_collide() {
    let (bases, index) = (bases(), read(&shared("traces/index.csv")));
    let mut exact = 0;
    for row in rows(&index) {
        let trace = Trace::parse(&read(&shared("traces").join(row[0]))).unwrap();
        let has_collisions =
            ["collision/", "last_patch", "whole_base"].iter().any(|name| row[0].contains(name));
        match trace.verify(&bases[trace.base()]).unwrap() {
            None => exact += 1,
            Some(difference) => {
                assert!(has_collisions && difference.frame > 300, "{}: {difference}", row[0])
            }
        }
    }
    assert_eq!(exact, 319);
}

#[test]
#[ignore = "needs ../shared"]
fn every_path_is_exact() {
    let (bases, text) = (bases(), read(&shared("traces/paths.csv.gz")));
    let spaced =
        |numbers: Vec<i32>| numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
    let mut games = BTreeMap::new();
    let mut wrong = Vec::new();
    for row in rows(&text) {
        let (base, race) = (&bases[row[0]], row[1].parse::<Race>().unwrap());
        let game = games
            .entry((row[0], race))
            .or_insert_with(|| Simulation::from_base(base, race, 0, 1).unwrap());
        let target =
            if row[4] == "100" { base.depot_id() } else { SolidId(row[4].parse().unwrap()) };
        let start = Point::new(row[2].parse().unwrap(), row[3].parse().unwrap());
        let leg = game.field().first_leg(start, target).unwrap();
        let route = game.field().route(start, game.solid(target).unwrap().position).unwrap();
        let answer = [
            u8::from(leg.reaches_goal()).to_string(),
            u8::from(leg.is_stuck()).to_string(),
            leg.nodes().to_string(),
            spaced(route.into_iter().map(i32::from).collect()),
            spaced(leg.points().iter().flat_map(|point| [point.x, point.y]).collect()),
        ];
        if answer != row[5..] {
            wrong.push(format!("{row:?} came out as {answer:?}"));
        }
    }
    assert_eq!(rows(&text).count(), 8676);
    assert!(
        wrong.is_empty(),
        "{} paths differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(10)].join("\n")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_layout_is_written_as_it_was_read() {
    for (name, base) in bases() {
        let mut original: Value =
            serde_json::from_str(&read(&shared(&format!("bases/{name}.json")))).unwrap();
        original["version"] = 1.into();
        let written: Value = serde_json::from_str(&base.to_json()).unwrap();
        for (field, value) in original.as_object().unwrap() {
            assert_eq!(&written[field], value, "{name}: {field}");
        }
    }
}

/// With all workers sent to one patch, these runs reach ties between patches that no trace does.
#[test]
#[ignore = "needs ../shared"]
fn a_crowd_spreads_out_as_it_did_in_the_game() {
    let (bases, text) = (bases(), read(&shared("rates_by_seed.csv")));
    let runs: Vec<_> = rows(&text).filter(|row| row[2] == "builtin_one").collect();
    assert!(runs.len() >= 90);
    for row in runs {
        let (base, race) = (&bases[row[0]], row[1].parse::<Race>().unwrap());
        let mut game =
            Simulation::from_base(base, race, row[3].parse().unwrap(), row[4].parse().unwrap())
                .unwrap();
        crate::send_to_nearest(&mut game, base, 1);
        let totals = [1440, 3600, 7200].map(|frame| {
            (game.frame()..frame).for_each(|_| game.step());
            game.minerals().to_string()
        });
        assert_eq!(totals, row[5..8], "{row:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_gas_trace_without_random_movement_is_exact() {
    let (bases, index) = (bases(), read(&shared("traces/gas/index.csv")));
    let runs: Vec<_> = rows(&index).filter(|row| row[7] == "0").collect();
    assert_eq!(runs.len(), 74);
    let difference = |row: &Vec<&str>| {
        let trace = Trace::parse(&read(&shared("traces").join(row[0]))).unwrap();
        let difference = trace.verify(&bases[trace.base()]).unwrap()?;
        Some(format!("{}: {difference}", row[0]))
    };
    let wrong: Vec<_> = runs.iter().filter_map(difference).collect();
    assert!(wrong.is_empty(), "{} traces differ:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn gas_comes_in_as_it_did_in_the_game() {
    let (bases, text) = (bases(), read(&shared("gas_rates.csv")));
    let runs: Vec<_> = rows(&text).filter(|row| row[7] == "0").collect();
    assert_eq!(runs.len(), 946);
    let difference = |row: &Vec<&str>| {
        let (base, race) = (&bases[row[0]], row[1].parse::<Race>().unwrap());
        let (workers, seed) = (row[2].parse().unwrap(), row[3].parse().unwrap());
        let mut game = Simulation::from_base(base, race, workers, seed).unwrap();
        crate::send_to_gas(&mut game, base, race);
        let totals = [1440, 3600, 7200].map(|frame| {
            (game.frame()..frame).for_each(|_| game.step());
            game.gas().to_string()
        });
        (totals != row[4..7]).then(|| format!("{row:?} came out as {totals:?}"))
    };
    let wrong: Vec<_> = runs.iter().filter_map(difference).collect();
    assert!(wrong.is_empty(), "{} runs differ:\n{}", wrong.len(), wrong.join("\n"));
}
