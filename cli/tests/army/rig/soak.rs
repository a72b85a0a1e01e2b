//! Games played through the faulty proxy while the server and the runner are killed in turn.

use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use tempi_rules::{Event, Map, Replay};
use tempi_server::State;

use super::Rig;
use super::proxy::{Proxy, Traffic};

pub struct Soak<'a> {
    pub accounts: usize,
    pub games: usize,
    pub maps: &'a [Arc<Map>],
    pub rounds: u32,
    /// Seconds on the turn clock.
    pub pace: u32,
    /// How often each of the two is killed.
    pub kills: u32,
    pub bot: &'a str,
    /// The runner's timeout. A third of the delays are longer.
    pub timeout: Duration,
}

#[derive(Debug)]
#[allow(dead_code, reason = "read through Debug")]
pub struct Report {
    pub traffic: Traffic,
    pub turns_before_the_last_kill: u32,
    pub won: usize,
    pub events: usize,
}

impl Soak<'_> {
    /// Panics unless every kill falls during play, every game ends by play, and each replays.
    pub fn run(&self) -> Report {
        let rig = Rig::new(self.accounts);
        rig.add_games(self.games, self.maps, self.rounds, self.pace);
        let (mut server, address) = rig.serve();
        let proxy = Proxy::start(address, self.timeout * 3 / 2);
        rig.configure(
            proxy.address,
            self.bot,
            &format!("timeout_seconds = {}", self.timeout.as_secs_f64()),
        );
        let mut runner = rig.run("run --until-idle");

        // Spread over as many turns as the games have if each is decided at half time.
        let (turns, kills) = (self.games as u32 * self.rounds, 2 * self.kills);
        for kill in 1..=kills {
            while proxy.shared().traffic.turns < turns * kill / kills {
                assert!(runner.0.try_wait().unwrap().is_none(), "ended early:\n{}", rig.log());
                sleep(Duration::from_millis(5));
            }
            if kill % 2 == 0 {
                drop(runner);
                runner = rig.run("run --until-idle");
            } else {
                proxy.shared().server = None;
                drop(server);
                let address;
                (server, address) = rig.serve();
                proxy.shared().server = Some(address);
            }
        }
        let turns_before_the_last_kill = proxy.shared().traffic.turns;
        assert!(runner.0.wait().unwrap().success(), "{}", rig.log());
        drop(server);

        let (games, mut won, mut events) = (rig.data.games().unwrap(), 0, 0);
        assert_eq!(games.len(), self.games);
        for game in games {
            assert_eq!(game.state, State::Finished, "game {}:\n{}", game.id, rig.log());
            let saved = rig.data.replay(game.id).unwrap().to_text();
            let replay = Replay::parse(saved.as_bytes()).unwrap();
            assert!(
                replay.events().iter().all(|event| matches!(event, Event::Act { .. })),
                "{saved}"
            );
            won += usize::from(replay.game().ending().unwrap().winner().is_some());
            events += replay.events().len();
        }
        assert!(!rig.log().contains("passed the turn"), "{}", rig.log());
        let traffic = proxy.shared().traffic;
        Report { traffic, turns_before_the_last_kill, won, events }
    }
}
