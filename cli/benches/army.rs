//! The runner's figures: `cargo bench -p tempi --bench army -- soak`, or `-- memory`.

#[path = "../tests/army/rig/mod.rs"]
mod rig;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use tempi_rules::Map;
use tempi_server::State;

use rig::Rig;
use rig::soak::Soak;

#[derive(Clone, Copy, ValueEnum)]
enum Figure {
    /// 50 games through a faulty proxy, with the server and the runner each killed 20 times
    Soak,
    /// The most memory that a runner takes for 200 accounts in 500 games (Linux only)
    Memory,
}

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["soak", "memory"])]
    figures: Vec<Figure>,
    #[arg(long, default_value = "scripted")]
    bot: String,
    #[arg(long, default_value_t = 40)]
    rounds: u32,
    /// Multiplies the accounts and games
    #[arg(long, default_value_t = 1)]
    scale: usize,
    /// A folder of maps [default: the bundled maps]
    #[arg(long)]
    maps: Option<PathBuf>,
    /// Passed by `cargo bench`; without it nothing is measured
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Args { figures, bot, rounds, scale, maps, bench } = Args::parse();
    let maps: Vec<_> = match maps {
        None => Map::bundled_names().map(|name| Map::bundled(name).unwrap()).collect(),
        Some(folder) => {
            let files = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name();
            let maps = files.into_iter().map(|file| std::fs::read(file.unwrap().path()).unwrap());
            let maps = maps.map(|bytes| Arc::new(Map::parse(&bytes).unwrap()));
            maps.filter(|map| map.check_playable().is_ok()).collect()
        }
    };
    for figure in figures.into_iter().filter(|_| bench) {
        let start = Instant::now();
        match figure {
            Figure::Soak => {
                let (accounts, games, timeout) = (20 * scale, 50 * scale, Duration::from_secs(1));
                let soak = Soak {
                    accounts,
                    games,
                    maps: &maps,
                    rounds,
                    pace: 120,
                    kills: 20,
                    bot: &bot,
                    timeout,
                };
                println!("{games} games ended by play and replay: {:#?}", soak.run());
            }
            Figure::Memory => memory(200 * scale, 500 * scale, &maps, rounds, &bot),
        }
        println!("{bot}, {} maps, {rounds} rounds, {:.0?}", maps.len(), start.elapsed());
    }
}

fn memory(accounts: usize, games: usize, maps: &[Arc<Map>], rounds: u32, bot: &str) {
    let rig = Rig::new(accounts);
    rig.add_games(games, maps, rounds, 0);
    let (_server, address) = rig.serve();
    rig.configure(address, bot, "requests_per_second = 100000");
    let mut runner = rig.run("run --until-idle");
    let (status, mut peak) = (format!("/proc/{}/status", runner.0.id()), 0.0);
    while runner.0.try_wait().unwrap().is_none() {
        // The kernel keeps the high-water mark, so only the last moments can be missed.
        let status = std::fs::read_to_string(&status).unwrap();
        let mark = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = mark.map_or(peak, |kib| kib.trim().parse::<f64>().unwrap() * 1024.0 / 1e6);
        std::thread::sleep(Duration::from_millis(100));
    }
    let log = rig.log();
    assert!(rig.data.games().unwrap().iter().all(|game| game.state == State::Finished), "{log}");
    let warnings: Vec<_> = log.lines().filter(|line| line.contains("WARN")).collect();
    println!("{accounts} accounts played {games} games to their end in at most {peak:.1} MB");
    println!("{} warnings {:#?}", warnings.len(), &warnings[..warnings.len().min(5)]);
}
