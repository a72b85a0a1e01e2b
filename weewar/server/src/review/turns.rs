//! One player's turns, cut out of a game's history.

use serde::Serialize;
use tempi_rules::{Action, Event, Game, Refusal, Seat};

use super::outcome::{Damage, chance};

/// The most turns of one player that are read.
const MAX_TURNS: usize = 1000;
/// The most that the bot looks at. Of more, it takes those after which the chance to win fell most.
const MAX_EXAMINED: usize = 60;

/// A turn that its player finished.
pub(crate) struct Turn {
    /// The index of its first event in the game.
    pub first: usize,
    pub start: Game,
    /// Its actions.
    pub events: Vec<Event>,
}

/// How the whole game went for a player.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Overview {
    /// Each round, and their chance to win as their turn in it began.
    pub chances: Vec<(u32, f32)>,
    /// The battles that they fought, in anybody's turn.
    pub battles: u32,
    /// How much better than on average those went for them, in credits' worth of units.
    pub luck: f32,
}

pub(super) fn read(
    mut game: Game,
    events: &[Event],
    from: usize,
    seat: Seat,
) -> Result<(Overview, Vec<Turn>), Refusal> {
    let (before, events) = events.split_at(from.min(events.len()));
    before.iter().try_for_each(|&event| game.apply(event))?;
    let (mut overview, mut turns) = (Overview::default(), Vec::new());
    let mut open: Option<Turn> = None;
    for (index, &event) in (from..).zip(events) {
        let is_new = overview.chances.last().is_none_or(|last| last.0 < game.round());
        if game.current() == seat && is_new {
            if overview.chances.len() == MAX_TURNS {
                break;
            }
            overview.chances.push((game.round(), chance(&game, seat)));
            open = Some(Turn { first: index, start: game.clone(), events: Vec::new() });
        }
        match event {
            Event::Act { .. } => {
                overview.count_battle(&game, event, seat);
                open.iter_mut().for_each(|turn| turn.events.push(event));
            }
            // What a departure changes is nobody's move on the board.
            Event::Leave { .. } => open = None,
            _ => {}
        }
        game.apply(event)?;
        let is_over = matches!(event, Event::Act { action, .. }
            if action == Action::EndTurn || game.current() != seat || game.ending().is_some());
        turns.extend(open.take_if(|_| is_over));
    }
    let fall = |turn: &Turn| {
        let index = overview.chances.partition_point(|it| it.0 < turn.start.round());
        let next = overview.chances.get(index + 1).map_or(chance(&game, seat), |it| it.1);
        overview.chances[index].1 - next
    };
    let mut falls: Vec<_> = turns.into_iter().map(|turn| (fall(&turn), turn)).collect();
    falls.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok((overview, falls.into_iter().take(MAX_EXAMINED).map(|it| it.1).collect()))
}

impl Overview {
    fn count_battle(&mut self, game: &Game, event: Event, seat: Seat) {
        let Some(Damage { defender, mean, rolled }) = Damage::of(game, event) else { return };
        let attackers_luck = (rolled.dealt - mean.dealt) - (rolled.taken - mean.taken);
        if game.current() == seat || defender == seat {
            self.battles += 1;
            self.luck += if defender == seat { -attackers_luck } else { attackers_luck };
        }
    }
}
