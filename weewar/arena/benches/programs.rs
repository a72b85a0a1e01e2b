//! The actions a second of a random bot in Python on `lake`, with its start-up and its opponent.
//!
//! The bot also counts the processor time that it takes itself, which no protocol could save.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use tempi_bots::BotSpec;
use tempi_rules::{Map, Settings};

const GAMES: u64 = 10;
const BOT: &str = r#"
import json, random, sys, time
if "reuse" in sys.argv:
    print('{"type":"hello","reuse":true}', flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
    if message["type"] == "act":
        print(json.dumps(random.choice(message["actions"])), flush=True)
print(time.process_time(), file=open("seconds", "a"))
"#;

/// Plays the games, and counts the program's actions.
fn play(folder: &Path, bots: [&str; 2]) -> Result<f64, Box<dyn Error>> {
    let bots = [BotSpec::load_in(folder, bots[0])?, BotSpec::load_in(folder, bots[1])?];
    let (map, mut actions) = (Map::bundled("lake")?, 0.0);
    let mut settings = Settings::new(&map);
    settings.round_limit = Some(100);
    for seed in 1..=GAMES {
        let replay = tempi_arena::play(map.clone(), settings.clone(), &bots, seed)?;
        assert!(replay.players().all(|(seat, _)| replay.forfeit(seat).is_none()));
        let mut game = replay.start().clone();
        for &event in replay.events() {
            actions += f64::from(bots[game.current().index()].is_program());
            game.apply(event)?;
        }
    }
    Ok(actions)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let seconds = folder.path().join("seconds");
    std::fs::write(folder.path().join("bot.py"), BOT)?;
    let (plain, reused) = ("cmd:python3 bot.py", "cmd:python3 bot.py reuse");
    for bots in [[plain, "random"], [plain, "scripted"], [reused, "scripted"]] {
        std::fs::write(&seconds, "")?;
        let start = Instant::now();
        let actions = play(folder.path(), bots)?;
        let rate = actions / start.elapsed().as_secs_f64();
        let own = std::fs::read_to_string(&seconds)?;
        let most = actions / own.lines().map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        println!("{bots:?}: {actions} actions, {rate:.0} a second; Python alone {most:.0}");
    }
    Ok(())
}
