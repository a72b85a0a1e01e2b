//! A bot of your own, rated against two of the built-in ones.

use tempi_arena::{Entrant, Shard, Tournament};
use tempi_bots::{Bot, BotSpec};
use tempi_rules::{Action, Game, Ground, Map, UnitKind};

/// Builds Troopers, and sends each by the quickest way to a building that is not yet ours.
struct Marcher;

impl Bot for Marcher {
    fn act(&mut self, game: &Game) -> Action {
        let (board, me) = (game.board(), game.current());
        let wanted = board.buildings().iter().copied().filter(|&hex| game.owner(hex) != Some(me));
        let way = Ground::terrain(board, UnitKind::Trooper).turns_to(wanted);
        let turns = |hex| way.fractional_turns(hex).unwrap_or(99.0);
        let appeal = |action: &Action| match *action {
            Action::Capture { .. } => 100.0,
            Action::Attack { .. } => match game.check(*action) {
                Ok(Some(fight)) => (fight.dealt.mean() - fight.taken.mean()) as f32 + 1.0,
                _ => -1.0,
            },
            Action::Move { from, to } => turns(from) - turns(to),
            Action::Build { unit: UnitKind::Trooper, .. } => 0.1,
            Action::EndTurn => 0.0,
            _ => -1.0,
        };
        let actions = game.actions().into_iter();
        actions.max_by(|a, b| appeal(a).total_cmp(&appeal(b))).unwrap_or(Action::EndTurn)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bots = [
        Entrant::new("marcher", |_seed| Marcher),
        "random".parse::<BotSpec>()?.into(),
        "scripted".parse::<BotSpec>()?.into(),
    ];
    let tournament = Tournament::new(bots, [("lake".into(), Map::bundled("lake")?)]);
    let mut results = tournament.results()?;
    tournament.play(&mut results, Shard::default(), |_, _| {})?;
    for bot in results.report().bots {
        println!("{:10} {:+5.0} ± {:.0}", bot.name, bot.elo, bot.elo_error);
    }
    Ok(())
}
