//! The actions a second of a random bot in Python on `lake`, with its start-up and its opponent.
//!
//! The bot also counts the processor time that it takes itself, which no protocol could save.

use std::error::Error;
use std::time::Instant;

use tempi_bots::BotSpec;
use tempi_rules::{Map, Settings};

const GAMES: u64 = 10;
const BOT: &str = r#"
import json, random, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
    if message["type"] == "act":
        print(json.dumps(random.choice(message["actions"])), flush=True)
print(time.process_time(), file=open("seconds", "a"))
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, map) = (tempfile::tempdir()?, Map::bundled("lake")?);
    std::fs::write(folder.path().join("bot.py"), BOT)?;
    let python = BotSpec::load_in(folder.path(), "cmd:python3 bot.py")?;
    let mut settings = Settings::new(&map);
    settings.round_limit = Some(100);
    for opponent in [python.clone(), "random".parse()?, "scripted".parse()?] {
        std::fs::write(folder.path().join("seconds"), "")?;
        let (bots, start, mut actions) = ([python.clone(), opponent], Instant::now(), 0.0);
        for seed in 1..=GAMES {
            let replay = tempi_arena::play(map.clone(), settings.clone(), &bots, seed)?;
            assert!(replay.players().all(|(seat, _)| replay.forfeit(seat).is_none()));
            let mut game = replay.start().clone();
            for &event in replay.events() {
                actions += f64::from(bots[game.current().index()].is_program());
                game.apply(event)?;
            }
        }
        let wall = start.elapsed().as_secs_f64();
        let own = std::fs::read_to_string(folder.path().join("seconds"))?;
        let own = own.lines().map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        let (rate, most) = (actions / wall, actions / own);
        println!(
            "against {}: {actions} actions, {rate:.0} a second; Python alone {most:.0}",
            bots[1]
        );
    }
    Ok(())
}
