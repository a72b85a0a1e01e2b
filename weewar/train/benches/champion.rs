//! What each part of the champion adds, and how the time of a turn grows with the number of units.
//!
//! `cargo bench -p tempi-train --features unstable --bench champion -- features|search FOLDER GAMES`
//! plays the bot without each part against the whole one, on the maps in a folder. `-- size` times turns.

use std::sync::Arc;
use std::time::Instant;

use tempi_arena::{Entrant, Shard, Tournament};
use tempi_bots::BotSpec;
use tempi_champion::features::{Features, Order, Purchase};
use tempi_champion::model::Model;
use tempi_champion::search::{Champion, Skill, Style};
use tempi_rules::{
    Action, Coord, Game, Map, MapInfo, Seat, SeededDice, Settings, Terrain, Tile, UnitKind,
};

/// Each part of the policy, with the beginnings of the names of its features in orders and in builds.
const PARTS: &[(&str, &[&str], &[&str])] = &[
    ("danger", &["danger."], &["danger."]),
    ("shielding friends", &["shield."], &[]),
    ("friends and enemies near", &["friends.", "enemies."], &["enemies."]),
    ("turns to each sort of place", &["ways."], &[]),
    ("turns to a unit's own goals", &["goals."], &["prospects."]),
    ("terrain and buildings", &["ground."], &[]),
    ("follow-up attacks", &["attack.follow_up", "attack.blocks_follow_up", "attack.sets_up"], &[]),
    (
        "match-ups in building",
        &[],
        &["offence", "vulnerability", "trade", "can_hit", "fills_gap", "local_"],
    ),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let whole = Model::shipped();
    match words[..] {
        ["features", folder, games] => {
            for &(name, orders, builds) in PARTS {
                let without = Arc::new(without(whole, orders, builds));
                compare(name, (without, Skill::HARD), Skill::HARD, folder, games);
            }
        }
        ["search", folder, games] => {
            let skill = Skill { longest_playout: 0, ..Skill::QUICK };
            compare("playouts", (whole.clone(), skill), Skill::QUICK, folder, games);
        }
        _ => size(),
    }
}

fn without(model: &Model, orders: &[&str], builds: &[&str]) -> Model {
    let mut model = model.clone();
    let parts = [
        (&mut model.orders, Order::names(), orders),
        (&mut model.builds, Purchase::names(), builds),
    ];
    for (policy, names, gone) in parts {
        for index in (0..names.len()).filter(|&at| gone.iter().any(|it| names[at].starts_with(it)))
        {
            policy.choice.weights.chunks_mut(policy.choice.outputs).nth(index).unwrap().fill(0.0);
            policy
                .direct
                .weights
                .chunks_mut(policy.direct.outputs)
                .for_each(|row| row[index] = 0.0);
        }
    }
    model
}

fn compare(part: &str, less: (Arc<Model>, Skill), whole: Skill, folder: &str, games: &str) {
    let entrant = |name: &str, (model, skill): (Arc<Model>, Skill)| {
        Entrant::new(name, move |seed| {
            Champion::new(model.clone(), skill, Style::default(), None, seed)
        })
    };
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let maps = paths.iter().map(|path| {
        (path.display().to_string(), Arc::new(Map::parse(&std::fs::read(path).unwrap()).unwrap()))
    });
    let bots = [entrant("whole", (Model::shipped().clone(), whole)), entrant("less", less)];
    let mut tournament = Tournament::new(bots, maps);
    tournament.games = games.parse().unwrap();
    let mut results = tournament.results().unwrap();
    tournament.play(&mut results, Shard::default(), |_, _| {}).unwrap();
    println!("{part}: {}", serde_json::to_string(&results.report().pairings[0].tally).unwrap());
}

/// A square of Plains with a Base on every 20th hex of every 20th row, and a unit on two hexes in three.
fn packed(side: i16) -> Arc<Map> {
    let kinds = [UnitKind::Trooper, UnitKind::Tank, UnitKind::LightArtillery, UnitKind::Raider];
    let tile = |(x, y): (i16, i16)| {
        let (seat, is_base) =
            ([Seat::Blue, Seat::Red][usize::from(x >= side / 2)], x % 20 == 2 && y % 20 == 2);
        let mut tile =
            Tile::new(Coord::new(x, y), if is_base { Terrain::Base } else { Terrain::Plains });
        tile.owner = is_base.then_some(seat);
        tile.unit = ((x + 2 * y) % 3 > 0).then_some((kinds[(x + y) as usize % kinds.len()], seat));
        tile
    };
    let tiles = (0..side).flat_map(|x| (0..side).map(move |y| (x, y))).map(tile).collect();
    Arc::new(Map::new(MapInfo::new("packed", side as u16, side as u16), tiles).unwrap())
}

fn size() {
    for (side, name) in [25, 50, 100, 200]
        .into_iter()
        .flat_map(|side| [(side, "tempi:quick"), (side, "tempi1:quick")])
    {
        let map = packed(side);
        let mut game = Game::new(map.clone(), &Settings::new(&map)).unwrap();
        let (mut bot, mut dice) = (name.parse::<BotSpec>().unwrap().build(1), SeededDice::new(1));
        let (units, mut seconds, mut actions) = (game.units().len(), 0.0, 0);
        while game.current() == Seat::Blue {
            let start = Instant::now();
            let action = bot.act(&game);
            seconds += start.elapsed().as_secs_f64();
            game.play(action, &mut dice).unwrap();
            actions += u32::from(action != Action::EndTurn);
        }
        assert!(actions > 0);
        println!("{name}, {units} units: {actions} actions in {seconds:.3} s");
    }
}
